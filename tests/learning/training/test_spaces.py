from dataclasses import asdict

import optuna
import pytest

from symint import InputError
from symint.learning.training.loop import Epoch
from symint.learning.training.spaces import Range, Space, preset_path, read_space
from symint.learning.training.studies import Study, objective
from symint.models.folders import ModelSet
from symint.models.variants import VARIANTS
from tests.support import ROOT

LSTM = "lstm-string-polish"


@pytest.mark.parametrize(
    ("model", "tuned"),
    [
        ("lstm-string-polish", (1.83e-3, 0.14, 4.12, 929, 3, 8.6e-7)),
        ("lstm-string-irpp", (5.5e-4, 0.04, 8.2, 813, 5, 8.2e-4)),
        ("lstm-subtree-irpp", (9.8e-5, 0.197, 4.53, 1022, 3)),
    ],
)
def test_the_paper_preset_holds_the_papers_tuned_values(model, tuned):
    space = read_space(model, preset_path("integration", "paper"))
    for name, value in zip(
        ("learning_rate", "dropout", "clip", "width", "layers", "weight_decay"), tuned, strict=False
    ):
        assert space.searched[name].low <= value <= space.searched[name].high


def test_every_preset_reads_for_every_model():
    epochs = {
        preset: [read_space(each, preset_path("integration", preset)).epochs for each in VARIANTS]
        for preset in ("quick", "cpu", "general", "paper")
    }
    assert epochs["paper"] == [200] * 4 + [600, 600, 300, 300]


@pytest.mark.parametrize("name", ["paper", "general"])
def test_a_shipped_set_has_the_settings_of_its_recipe(name):
    for model, folder in ModelSet.open(name).models.items():
        settings = asdict(read_space(model, ROOT / "recipes" / f"{name}.yaml").settings({}))
        assert settings | folder.card["settings"] == settings


def test_the_large_recipe_gives_each_model_more_width_than_the_shipped_one():
    for model, folder in ModelSet.open("general").models.items():
        large = read_space(model, ROOT / "recipes" / "general-large.yaml").settings({})
        assert large.width > folder.card["settings"]["width"]


def test_a_file_overrides_the_preset_and_a_model_its_network(tmp_path):
    (tmp_path / "mine.yaml").write_text(
        "learning_rate: 1e-3\nlstm: {width: 10, layers: [1, 2]}\nlstm-string-polish: {width: 12}"
    )
    space = read_space(LSTM, preset_path("integration", "cpu"), tmp_path / "mine.yaml")
    assert [space.dimensions[name] for name in ("learning_rate", "width", "layers")] == [0.001, 12, [1, 2]]
    assert "weight_decay" in space.searched


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("widht: 3", "unknown key"),
        ("width: 3.5", "whole number"),
        ("epochs: [1, 2]", "whole number"),
        ("dropout: {low: 0, high: 1}", "dropout must be"),
        ("clip: {low: 0, high: 1, log: true}", "log: true"),
        ("width: {low: 32, high: 64}", "multiple of"),
        ("- a", "lines such as"),
        ("a: [", "cannot read"),
        ("width: !!python/name:os.getcwd", "cannot read"),
    ],
)
def test_a_bad_file_is_a_clear_error(tmp_path, content, cause):
    (tmp_path / "bad.yaml").write_text(content)
    with pytest.raises(InputError, match=cause):
        read_space("transformer-string-polish", tmp_path / "bad.yaml")


def epoch(accuracy, loss=1.0):
    return Epoch(1, 0.0, loss, accuracy, 0.0)


def test_loss_only_breaks_ties():
    assert objective(epoch(0.5 + 1e-6, loss=1e9)) > objective(epoch(0.5, loss=0.1)) > objective(epoch(0.5, loss=0.2))


def test_tpe_guides_most_trials_however_large_the_cluster():
    storage, space = optuna.storages.InMemoryStorage(), Space(LSTM, {"learning_rate": Range(1e-4, 1.0, log=True)})
    study = Study(storage, "study", space, seed=0)
    while not study.is_finished:
        started = []
        while study.may_start():
            started.append(study.start())
        study = Study(storage, "study", space, seed=0)  # as after a crash
        assert [study.start().params for _ in started] == [trial.params for trial in started]
        for trial in started:
            study.record(trial.number, epoch(trial.params["learning_rate"]), {})
            study.finish(trial.number, stopped_early=False)
    assert [trial.user_attrs["sampler"] for trial in study.trials()] == ["random"] * 4 + ["TPE"] * 8
    assert len({trial.params["learning_rate"] for trial in study.trials()}) == 12


def test_random_search_never_waits_and_never_consults_tpe():
    space = Space("solver", {"positions": ["label", "sinusoidal"], "learning_rate": Range(1e-4, 1.0)}, trials=9)
    study = Study(optuna.storages.InMemoryStorage(), "solver", space, seed=0, sampler="random")
    while study.may_start():
        study.start()
    assert [trial.user_attrs["sampler"] for trial in study.trials()] == ["random"] * 9
    assert {trial.params["positions"] for trial in study.trials()} == {"label", "sinusoidal"}


@pytest.mark.parametrize("preset", ["quick", "cpu", "paper"])
def test_arithmetic_has_presets_of_its_own(preset):
    assert "width" in read_space("solver", preset_path("arithmetic", preset)).searched


@pytest.mark.parametrize(
    ("model", "text", "cause"),
    [
        ("solver", "max_pairs: 5", "other task"),
        (LSTM, "window: 3", "other task"),
        ("solver", "positions: [label, rotary]", "positions must be one of"),
        ("solver", "positions: {low: 1, high: 2}", "must be a word"),
        ("solver", "teacher_forcing: 0", "true or false"),
        ("solver", "focus: 6", "from 0 to 5"),
    ],
)
def test_settings_are_checked_against_the_model(tmp_path, model, text, cause):
    (tmp_path / "bad.yaml").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_space(model, tmp_path / "bad.yaml")
