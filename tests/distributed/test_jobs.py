import json

import pytest

from symint.corpus.generate import generate_corpus
from symint.corpus.storage import read_manifest, read_pairs
from tests.support import run_symint

LSTM = "lstm-string-polish"


@pytest.mark.slow
@pytest.mark.ray
def test_a_corpus_is_the_same_on_any_number_of_workers(machine, cluster, tmp_path):
    generate_corpus(tmp_path / "alone", max_factors=4, pairs=1300, seed=3)
    for name in ("one", "two"):
        options = ["--max-factors", 4, "--pairs", 1300, "--seed", 3, "--address", cluster.address]
        done = machine.symint("generate", "--output", tmp_path / name, *options)
        assert done.returncode == 0, done.stderr
        assert read_manifest(tmp_path / name) == read_manifest(tmp_path / "alone")
        assert read_pairs(tmp_path / name, "train", "test") == read_pairs(tmp_path / "alone", "train", "test")
        if name == "one":
            cluster.ask("add")


@pytest.mark.slow
@pytest.mark.ray
def test_folds_on_ray_equal_folds_in_turn(machine, small_corpus, tmp_path):
    cards = []
    machine.environment["OMP_NUM_THREADS"] = "1"
    for where in ([], ["--no-ray"]):
        options = ["--model", LSTM, "--folds", 3, "--epochs", 12, "--width", 32, "--batch-size", 8, *where]
        done = machine.symint("train", "--data", small_corpus, "--output", tmp_path / str(len(cards)), *options)
        assert (done.returncode, done.stdout.startswith("3 folds: mean")) == (0, True), done.stderr
        cards.append(json.loads((tmp_path / str(len(cards)) / LSTM / "model.json").read_text())["card"])
    summary = cards[0]["cross_validation"]
    assert summary == cards[1]["cross_validation"]
    assert summary["accuracies"][cards[0]["data"]["validation_fold"]] == max(summary["accuracies"]) > 0
    assert summary["mean"] == pytest.approx(sum(summary["accuracies"]) / 3)
    machine.assert_clean()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--address", "127.0.0.1:1"], "cannot join"),
        (["--address", "ray://127.0.0.1:1"], "HOST:PORT"),
        (["--preset", "best"], "preset must be"),
        (["--time-budget", "soon"], "time budget"),
        (["--data", "nowhere"], "not a corpus"),
        (["--study-storage", "nosuch://user:secret@127.0.0.1/db"], "cannot open the study storage"),
    ],
)
def test_bad_options_are_found_before_ray_starts(small_corpus, tmp_path, options, cause):
    done = run_symint("tune", "--data", small_corpus, "--output", tmp_path, *options)
    assert (done.returncode, cause in done.stderr, "secret" in done.stderr) == (2, True, False), done.stderr


def test_a_search_never_moves_into_someone_elses_folder(small_corpus, tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    done = run_symint("tune", "--data", small_corpus, "--output", tmp_path)
    assert (done.returncode, [path.name for path in tmp_path.iterdir()]) == (2, ["thesis.tex"])
