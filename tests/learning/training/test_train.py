import json
from dataclasses import replace

import pytest
import torch

import symint
from symint.learning.corpus.storage import read_pairs
from symint.learning.training import run
from symint.learning.training.integration import Integrals
from symint.learning.training.loop import Trainer
from symint.learning.training.settings import Holdout, IntegratorSettings, Plan
from symint.models.variants import VARIANTS
from tests.support import run_symint

pytestmark = pytest.mark.slow

TINY = IntegratorSettings(width=16, layers=1, epochs=4, learning_rate=1e-2, dropout=0.1)
LSTM = VARIANTS["lstm-string-polish"]


def train_model(corpus, *arguments, **options):
    return run.train_model(Integrals.read(corpus), *arguments, **options)


def plan(name=LSTM.name, **changes):
    return Plan(name, replace(TINY, **changes), Holdout(0))


def test_runs_into_one_folder_form_a_set_that_integrates(small_corpus, tmp_path):
    names = ["lstm-subtree-irpp", "transformer-string-polish"]
    for name in names:
        options = ["--model", name, "--fold", 0, "--epochs", 30, "--batch-size", 8, "--width", 64]
        done = run_symint("train", "--data", small_corpus, "--output", tmp_path, *options)
        assert (done.returncode, "epoch 30/30" in done.stderr) == (0, True), done.stderr
    cards = json.loads(run_symint("models", "--models", tmp_path, "--json").stdout)
    assert [card["name"] for card in cards] == names

    pairs = read_pairs(small_corpus, "train")
    for card in cards:
        results = symint.integrate_many(
            [pair.integrand for pair in pairs], "x", models=tmp_path, model=card["name"], beam=1
        )
        solved = [result.status == "solved" for result in results]
        validated = [right for right, pair in zip(solved, pairs, strict=True) if pair.fold == 0]
        assert sum(solved) > len(solved) / 2
        assert card["scores"]["validation_accuracy"] == sum(validated) / len(validated)


@pytest.mark.parametrize(("name", "muon"), [("lstm-string-irpp", False), ("transformer-subtree-polish", True)])
def test_a_resumed_run_equals_an_unbroken_one(small_corpus, tmp_path, name, muon):
    def interrupt(epoch):
        if epoch.number == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_model(small_corpus, tmp_path / "broken", plan(name, muon=muon), on_epoch=interrupt)
    epochs = []
    resumed = train_model(small_corpus, tmp_path / "broken", plan(name, muon=muon), on_epoch=epochs.append)
    assert [epoch.number for epoch in epochs] == [3, 4]
    assert resumed.digest == train_model(small_corpus, tmp_path / "whole", plan(name, muon=muon)).digest


def test_bfloat16_trains_on_any_processor(small_corpus):
    first, *_, last = Trainer(Integrals.read(small_corpus).course(plan(bfloat16=True))).run()
    assert last.validation_loss < first.validation_loss


def scaling_trainer(corpus):
    """A trainer that scales its loss on any device, as it does on a GPU."""
    trainer = Trainer(Integrals.read(corpus).course(plan(muon=True)))
    trainer.scaler = torch.GradScaler(trainer.device.type)
    return trainer


@pytest.mark.parametrize("overflow", [torch.inf, torch.nan])
def test_an_overflow_in_one_optimiser_skips_the_step_of_both(small_corpus, overflow):
    trainer = scaling_trainer(small_corpus)
    before = [weight.clone() for weight in trainer.network.parameters()]
    trainer.network.output.bias.register_hook(lambda gradient: gradient + overflow)
    next(trainer.run())
    assert all(map(torch.equal, before, trainer.network.parameters()))


def test_the_loss_scale_is_resumed(small_corpus):
    first, second = scaling_trainer(small_corpus), scaling_trainer(small_corpus)
    first.network.output.bias.register_hook(lambda gradient: gradient + torch.inf)
    next(first.run())
    assert first.scaler.get_scale() < second.scaler.get_scale()
    second.load_state_dict(first.state_dict())
    assert first.scaler.get_scale() == second.scaler.get_scale()


def test_the_best_epoch_is_kept(small_corpus, tmp_path):
    epochs = []
    chosen = plan(width=48, epochs=25, batch_size=8, dropout=0.0)
    card = train_model(small_corpus, tmp_path, chosen, on_epoch=epochs.append).card
    best = max(epochs, key=lambda epoch: (epoch.validation_accuracy, -epoch.validation_loss))
    assert card["training"]["best_epoch"] == best.number
    assert card["scores"]["validation_accuracy"] == best.validation_accuracy > 0


def test_nothing_is_replaced_unasked(small_corpus, tmp_path):
    first = train_model(small_corpus, tmp_path, plan())
    with pytest.raises(symint.InputError, match="other seed"):
        train_model(small_corpus, tmp_path, plan(seed=1))
    checkpoint = tmp_path / "checkpoints" / f"{LSTM.name}.pt"
    checkpoint.write_bytes(checkpoint.read_bytes()[:1000])
    with pytest.raises(symint.InputError, match="damaged"):
        train_model(small_corpus, tmp_path, plan())
    checkpoint.unlink()
    with pytest.raises(symint.InputError, match="already holds a model"):
        train_model(small_corpus, tmp_path, plan())
    assert train_model(small_corpus, tmp_path, plan(seed=1), overwrite=True).digest != first.digest


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--model", "gpt"], "no integration model 'gpt'"),
        (["--model", LSTM.name, "--epochs", 0], "epochs must be"),
        (["--model", LSTM.name, "--fold", 10], "not in the range"),
        (["--model", "transformer-string-irpp", "--width", 30], "multiple of"),
        (["--model", LSTM.name, "--data", "nowhere"], "not a corpus"),
    ],
)
def test_bad_options(small_corpus, tmp_path, options, cause):
    done = run_symint("train", "--data", small_corpus, "--output", tmp_path, *options)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
