import json
from dataclasses import replace

import numpy as np
import pytest

import symint
from symint.calculator.problems import split_of
from symint.calculator.solver import VOCABULARY
from symint.learning.training.arithmetic import Drills
from symint.learning.training.loop import Trainer
from symint.learning.training.settings import DEFAULTS, Plan
from symint.models.vocabulary import PAD_INDEX
from tests.support import run_symint

pytestmark = pytest.mark.slow


def course(**changes):
    return Drills().course(
        Plan("solver", replace(DEFAULTS["solver"], width=16, layers=1, epochs=1, updates=30, **changes))
    )


def test_training_sees_only_its_own_split_and_two_levels():
    batches = course().training_batches(np.random.default_rng(0))
    rows = [row[row[:, 0] != PAD_INDEX] for batch in batches for row in batch.source]
    texts = ["".join(VOCABULARY.tokens[index] for index in row[:, 0]) for row in rows]
    assert len(texts) == 30 * 64
    assert {(split_of(text), text.count("(")) for text in texts} == {("train", 1), ("train", 2)}


@pytest.mark.parametrize(
    ("positions", "labelled"),
    [("sinusoidal", [False, False]), ("encoder-label", [True, False]), ("label", [True, True])],
)
def test_positions_rise_and_only_labels_leap(positions, labelled):
    batch = course(positions=positions).training_batches(np.random.default_rng(0))[0]
    gaps = [np.concatenate([np.diff(row[row[:, 0] != PAD_INDEX, 1]) for row in part]) for part in batch]
    assert [(part.min() >= 1, part.max() > 1) for part in gaps] == [(True, leaps) for leaps in labelled]


def test_it_learns_with_teacher_forcing_and_more_slowly_without():
    forced, free = (next(Trainer(course(teacher_forcing=choice, learning_rate=0.02)).run()) for choice in (True, False))
    assert forced.training_loss < free.training_loss < np.log(len(VOCABULARY))


def test_the_command_trains_the_papers_network_into_a_folder_for_arithmetic_alone(tmp_path):
    options = ["--model", "paper-small", "--width", 16, "--epochs", 1, "--updates", 5]
    done = run_symint("train", "--task", "arithmetic", "--output", tmp_path, *options)
    assert done.returncode == 0, done.stderr
    (card,) = json.loads(run_symint("models", "--task", "arithmetic", "--models", tmp_path, "--json").stdout)
    assert [card["settings"][name] for name in ("positions", "teacher_forcing", "layers")] == ["label", False, 1]
    assert symint.calculate("(1+2)*3", models=tmp_path).value == 9
    with pytest.raises(symint.InputError, match="for arithmetic, not for integration"):
        symint.integrate("x", models=tmp_path / "paper-small")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--task", "arithmetic", "--data", "corpus"], "does not go with --data"),
        (["--task", "arithmetic", "--folds", 3], "no folds"),
        (["--task", "arithmetic", "--model", "lstm-string-polish"], "no arithmetic model"),
        (["--model", "lstm-string-polish"], "--data is missing"),
    ],
)
def test_options_of_the_other_task_are_refused(tmp_path, options, cause):
    done = run_symint("train", "--output", tmp_path, *options)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
