"""A search's record, without Ray."""

import json
import sys
from contextlib import contextmanager
from dataclasses import replace

import pytest
from optuna.trial import TrialState

from symint import InputError
from symint.jobs.spreadsheets.locations import Location
from symint.learning.training.arithmetic import Drills
from symint.learning.training.loop import Epoch
from symint.learning.training.search import open_search
from symint.learning.training.spaces import preset_path, read_space
from symint.learning.training.studies import epochs_of

MODEL = "solver"


def search_in(folder, epochs=9, storage=None, study_storage="sqlite", seed=0):
    space = read_space(MODEL, preset_path("arithmetic", "quick"))
    space = replace(space, dimensions=space.dimensions | {"epochs": epochs}, trials=9, grace_epochs=1)
    storage = storage and Location.of(storage)
    return open_search(None, folder, [space], storage=storage, study_storage=study_storage, seed=seed, sampler="random")


@contextmanager
def study_in(folder, storage="sqlite", epochs=9):
    with search_in(folder, epochs, study_storage=storage) as search:
        yield search.studies[MODEL]


def record(study, number, epoch, accuracy):
    study.record(number, Epoch(epoch, 1 / 3, 1 / 7, accuracy, 1 / 9), {"node": "0123abcd", "gpus": 0.25})


def epochs_run(study, accuracy):
    number = study.start().number
    for epoch in range(1, 10):
        record(study, number, epoch, accuracy(epoch))
        if epoch == 9 or study.should_stop(number):
            break
    study.finish(number, stopped_early=epoch < 9)
    return epoch


@pytest.mark.parametrize("storage", ["sqlite", "journal"])
@pytest.mark.slow
def test_asha_judges_a_trial_by_those_before_a_resume(tmp_path, storage):
    with study_in(tmp_path, storage) as study:
        assert epochs_run(study, lambda epoch: epoch / 10) == 9
    with study_in(tmp_path, storage) as study:
        assert [epochs_run(study, curve) for curve in (lambda _: 0.05, lambda _: 0.2, lambda _: 1)] == [1, 3, 9]
        assert [trial.state.name for trial in study.trials()] == ["COMPLETE", "PRUNED", "PRUNED", "COMPLETE"]


def test_a_search_is_opened_once_at_a_time_and_with_the_same_seed(tmp_path):
    with search_in(tmp_path), pytest.raises(InputError, match="another search is running"), search_in(tmp_path):
        pass
    with pytest.raises(InputError, match="another seed"), search_in(tmp_path, seed=1):
        pass


def test_only_the_checkpoints_that_may_be_needed_are_kept_and_they_follow_to_new_storage(tmp_path):
    with search_in(tmp_path / "search") as search:
        study = search.studies[MODEL]
        epochs_run(study, lambda _: 0.5)
        epochs_run(study, lambda _: 0.1)
        study.name_checkpoint(running := study.start().number, "solver.2.b.pt")
        for name in ("0", "0.late", "1", "1.a", "2.a", "2.b"):
            (search.scratch / f"solver.{name}.pt").write_bytes(name.encode())
        search.discard_losers(MODEL)
    with search_in(tmp_path / "search", storage=tmp_path / "shared") as search:
        assert search.checkpoint(MODEL, search.trials()[MODEL][running]).read_bytes() == b"2.b"
        with pytest.raises(InputError, match="is damaged; remove the search's folder"):  # tune has no --overwrite
            search.export(MODEL, Drills())
    kept = sorted((path.parent.parent.name, path.name) for path in tmp_path.rglob("*.pt"))
    assert kept == [("shared", f"solver.{name}.pt") for name in ("0", "2.a", "2.b")]
    with pytest.raises(InputError, match="another storage"), search_in(tmp_path / "search"):
        pass


def test_a_long_trials_epochs_fit_mysqls_columns(tmp_path):
    with study_in(tmp_path, "journal", epochs=600) as study:
        number = study.start().number
        for epoch in range(1, 451):
            record(study, number, epoch, 1 / 11)
        record(study, number, 450, 1 / 11)  # a restarted trial reports its last epoch again
        (trial,) = study.trials(TrialState.RUNNING)
    assert [epoch["number"] for epoch in epochs_of(trial)] == list(range(1, 451))
    assert max(len(json.dumps(value)) for value in trial.user_attrs.values()) < 65_535


@pytest.mark.parametrize("name", ["a{b}", "a%25b", "a?b", "a #é"])
def test_the_database_is_in_the_folder_whatever_its_name(tmp_path, name):
    with study_in(tmp_path / name) as study:
        study.start()
    assert [path.parent.name for path in tmp_path.rglob("*.db")] == [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize(("scheme", "driver"), [("postgresql", "psycopg"), ("mysql+pymysql", "pymysql")])
def test_a_missing_driver_names_the_extra_that_has_it(tmp_path, monkeypatch, scheme, driver):
    url = f"{scheme}://user:s3cret@127.0.0.1:1/studies"
    with pytest.raises(InputError, match="OperationalError"), study_in(tmp_path, url):
        pass
    monkeypatch.setitem(sys.modules, driver, None)
    with pytest.raises(InputError, match=rf"{driver} is missing.*\[databases\]") as refusal, study_in(tmp_path, url):
        pass
    assert "s3cret" not in str(refusal.value)
