import os
import signal
from contextlib import suppress

import optuna
import psutil
import pytest

import symint
from symint.learning.corpus import storage
from symint.learning.corpus.generate import generate_corpus
from symint.models.folders import ModelSet
from symint.models.variants import VARIANTS
from tests.distributed.autoscaling import AutoscalingCluster
from tests.distributed.records import recorded, table, unfinished
from tests.support import ROOT, SYMINT, wait_until

pytestmark = [pytest.mark.slow, pytest.mark.ray]
LSTM = "lstm-string-polish"


def test_all_eight_get_gpu_workers_from_the_autoscaler_and_survive_a_killed_driver(
    machine, pretended_gpus, tiny_search, tmp_path, monkeypatch
):
    cluster = AutoscalingCluster(machine, gpu=({"CPU": 1, "GPU": 1}, 2))
    corpus, output = tmp_path / "corpus", tmp_path / "search"
    monkeypatch.setattr(storage, "SHARD_ROWS", 100)  # Ray Data prepares a corpus of several shards
    generate_corpus(corpus, max_factors=2)
    (corpus / "test-00000.parquet").unlink()  # a search must never need it
    command = ["tune", "--data", corpus.as_uri(), "--output", output, "--trials", 2, *tiny_search]
    command += ["--address", cluster.address, "--storage", (tmp_path / "shared").as_uri()]
    assert cluster.workers() == []

    driver = machine.start(*SYMINT, *command, "--gpus-per-trial", 0.5)
    wait_until(lambda: len(recorded(output)) >= 6 and unfinished(output), 300)
    driver.kill()
    assert ("waiting for an autoscaler" in driver.communicate()[1], cluster.workers()) == (True, ["gpu", "gpu"])
    before = recorded(output)
    assert len(before) < 16

    done = machine.symint(*command)  # now that there are GPUs, it takes them unasked
    assert done.returncode == 0, done.stderr
    after = recorded(output)
    for trial, (state, epochs) in before.items():
        assert after[trial][1][: len(epochs)] == epochs  # with their timings, so none was run again
        assert state == "RUNNING" or after[trial] == (state, epochs)
    assert done.stderr.count(" ended at ") == 16 - sum(state != "RUNNING" for state, _ in before.values())
    rows = table(output)
    assert [(row["model"], row["sampler"]) for row in rows] == [
        (name, by) for name in VARIANTS for by in ("random", "TPE")
    ]
    assert {row["state"] for row in rows} <= {"complete", "stopped"}
    for trial, (_, epochs) in after.items():
        earlier = len(before[trial][1]) if trial in before else 0
        assert [epoch["gpus"] for epoch in epochs] == [0.5] * earlier + [1] * (len(epochs) - earlier)
    assert optuna.get_all_study_names(f"sqlite:///{output}/optuna.db") == list(VARIANTS)
    assert (output / "search.png").read_bytes().startswith(b"\x89PNG")
    assert list(ModelSet.open(output).models) == list(VARIANTS)


def test_a_private_ray_refuses_what_it_can_never_have(machine, tmp_path):
    done = machine.symint("tune", "--task", "arithmetic", "--output", tmp_path / "search", "--gpus-per-trial", 300)
    assert (done.returncode, "can ever have" in done.stderr) == (2, True)


def test_the_chain_from_an_empty_folder_on_a_private_ray(machine, tmp_path):
    corpus, output = tmp_path / "corpus", tmp_path / "search"
    generate_corpus(corpus, pairs=2500)
    # The second model's trials diverge, and the third's run out of memory.
    (tmp_path / "faults.yaml").write_text(
        "lstm-string-irpp: {learning_rate: 1.0e+30}\nlstm-subtree-polish: {width: 2000000000000}\n"
    )
    models = [part for name in list(VARIANTS)[:3] for part in ("--model", name)]
    options = ["--preset", "quick", "--trials", 2, "--config", tmp_path / "faults.yaml", "--study-storage", "journal"]
    done = machine.symint("tune", "--data", corpus, "--output", output, *models, *options)
    assert (done.returncode, done.stdout.startswith(f"{LSTM}: trial")) == (1, True), done.stderr
    states, failures = ([row[column] for row in table(output)] for column in ("state", "failure"))
    assert (states[0], states[2:]) == ("complete", ["failed"] * 4)
    assert "diverged" in failures[2]
    assert "allocate" in failures[4]
    answer = symint.integrate("(x*cos(x) + sin(x))/n", models=output, using=["models"], timeout=60)
    assert answer.antiderivative == "x*sin(x)/n"
    machine.assert_clean()


def test_a_trial_that_keeps_dying_is_given_up(machine, small_corpus, tiny_search, tmp_path):
    options = ["--model", LSTM, "--trials", 1, *tiny_search]
    driver = machine.start(*SYMINT, "tune", "--data", small_corpus, "--output", tmp_path / "search", *options)

    def kill_trials():
        for process in machine.processes():
            with suppress(psutil.Error):
                if "ray::ImplicitFunc" in " ".join(process.cmdline()):
                    process.kill()
        return driver.poll() is not None

    wait_until(kill_trials, 300)
    assert (driver.returncode, "gave up after 3 restarts" in driver.communicate()[1]) == (1, True)
    assert [row["state"] for row in table(tmp_path / "search")] == ["failed"]


def heed_ctrl_c():
    """A shell has its background jobs ignore it, and children inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_stopping_leaves_nothing_running_and_loses_nothing(machine, small_corpus, tmp_path):
    output = tmp_path / "search"
    (tmp_path / "endless.yaml").write_text("epochs: 100000\nwidth: 16\n")
    command = ["tune", "--data", small_corpus, "--output", output, "--model", LSTM, "--trials", 1]
    command += ["--preset", "quick", "--config", tmp_path / "endless.yaml"]

    def epochs():
        return [epoch for trial in unfinished(output).values() for epoch in trial]

    before = []
    for stop in (signal.SIGINT, signal.SIGTERM):
        driver = machine.start(*SYMINT, *command, start_new_session=True, preexec_fn=heed_ctrl_c)
        wait_until(lambda before=before: len(epochs()) > len(before), 300)
        (os.killpg if stop == signal.SIGINT else os.kill)(driver.pid, stop)  # a terminal signals the whole group
        _, errors = driver.communicate(timeout=120)
        assert (driver.returncode, "Traceback" in errors) == (130, False), errors
        machine.assert_clean()
        assert epochs()[: len(before)] == before
        before = epochs()

    done = machine.symint(*command, "--time-budget", "1s")
    assert (done.returncode, "time budget is spent" in done.stderr) == (0, True), done.stderr
    assert [row["state"] for row in table(output)] == ["interrupted"]


# Python runs this as it starts. Ray gives a worker's last trial 2 s to end, and otherwise drops the next one.
SLOW_TO_UNWIND = """
import sys, time

if "default_worker" in " ".join(sys.orig_argv):
    from ray import tune

    def report(metrics, report=tune.report):
        try:
            report(metrics)
        except SystemExit:
            time.sleep(5)
            raise

    tune.report = report
"""


def test_a_random_search_for_a_solver_outlives_trials_that_are_slow_to_unwind(machine, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(SLOW_TO_UNWIND)
    machine.environment["PYTHONPATH"] = os.pathsep.join([str(tmp_path), str(ROOT)])
    (tmp_path / "tiny.yaml").write_text("{epochs: 1, updates: 20, layers: 1, teacher_forcing: [true, false]}")
    options = ["--preset", "quick", "--config", tmp_path / "tiny.yaml", "--trials", 2, "--sampler", "random"]
    options += ["--cpus-per-trial", len(os.sched_getaffinity(0))]  # so that both need the one worker
    done = machine.symint("tune", "--task", "arithmetic", "--output", tmp_path / "search", *options)
    assert done.returncode == 0, done.stderr
    rows = table(tmp_path / "search")
    assert [(row["model"], row["sampler"], row["state"]) for row in rows] == [("solver", "random", "complete")] * 2
    assert machine.symint("calculate", "((21-6)*2)", "--models", tmp_path / "search").stdout.endswith("\n30\n")
