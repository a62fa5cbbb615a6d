import json
import shutil

import optuna
import pytest

from symint.learning.corpus.generate import generate_corpus
from symint.learning.corpus.storage import read_manifest, read_pairs
from tests.support import run_symint

pytestmark = pytest.mark.slow

LSTM = "lstm-string-polish"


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


@pytest.mark.ray
def test_a_suite_scores_the_same_on_ray(machine, cluster, tmp_path):
    rows = (f"1.{power % 3}.4-{power},t{power % 2},x^{power}{'^x' * (power == 2)}\n" for power in range(40))
    (tmp_path / "suite.csv").write_text("id,tier,integrand\n" + "".join(rows))
    outcomes = []
    for where in (["--engine-only"], ["--address", cluster.address]):
        done = machine.symint("evaluate", tmp_path / "suite.csv", "--using", "rules", "--timeout", 1, "--json", *where)
        assert done.returncode == 0, done.stderr
        outcomes.append({each["system"]: each["solved"] for each in json.loads(done.stdout)["parts"]})
    expected = {"tier: t0": 19, "tier: t1": 20, "section: 1.0": 14, "section: 1.1": 13, "section: 1.2": 12}
    assert outcomes == [expected, expected]


@pytest.mark.ray
@pytest.mark.skipif(bool(shutil.which("nvidia-smi")), reason="this machine has a GPU")
def test_a_gpu_that_cannot_be_used_is_an_error_and_spends_no_trial(machine, cluster, tmp_path):
    worker, machine.environment["RAY_ADDRESS"] = cluster.ask("add"), cluster.address
    done = machine.symint("tune", "--task", "arithmetic", "--preset", "quick", "--output", tmp_path / "search")
    assert (done.returncode, f"on node-{worker}, torch cannot use the GPU" in done.stderr) == (2, True), done.stderr
    trials = optuna.load_study(study_name="solver", storage=f"sqlite:///{tmp_path}/search/optuna.db").trials
    assert {trial.state.name for trial in trials} == {"RUNNING"}

    (tmp_path / "in.txt").write_text("atan(x)\n")  # the rules solve it, with no model
    done = machine.symint("batch", tmp_path / "in.txt", "--output", tmp_path / "out.csv", "--gpus-per-worker", 1)
    assert (done.returncode, "onnxruntime-gpu" in done.stderr) == (2, True), done.stderr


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
