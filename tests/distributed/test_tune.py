import csv
import json
import os
import signal
import sqlite3
from contextlib import closing, suppress

import optuna
import psutil
import pytest

from symint.learning.corpus import storage
from symint.learning.corpus.generate import generate_corpus
from symint.models.variants import VARIANTS
from tests.distributed.autoscaling import AutoscalingCluster
from tests.support import ROOT, SYMINT, wait_until

pytestmark = [pytest.mark.slow, pytest.mark.ray]
LSTM = "lstm-string-polish"


def table(output):
    with (output / "trials.csv").open() as file:
        return list(csv.DictReader(file))


def recorded(output):
    """Each trial's state and epochs so far, read without disturbing the search."""
    query = "SELECT trial_id, state, value_json FROM trials JOIN trial_user_attributes USING (trial_id)"
    query += " WHERE key = 'epochs'"
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"file:{output}/optuna.db?mode=ro", uri=True)) as database:
        return {trial: (state, json.loads(epochs)) for trial, state, epochs in database.execute(query)}
    return {}


def unfinished(output):
    return {trial: epochs for trial, (state, epochs) in recorded(output).items() if state == "RUNNING"}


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

    driver = machine.start(*SYMINT, *command, "--gpus-per-trial", 1)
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
    assert {row["gpus"] for row in rows} == {"1.0"}
    assert optuna.get_all_study_names(f"sqlite:///{output}/optuna.db") == list(VARIANTS)
    assert (output / "search.png").read_bytes().startswith(b"\x89PNG")
    assert [card["name"] for card in json.loads(machine.symint("models", "--models", output, "--json").stdout)] == list(
        VARIANTS
    )


def test_a_private_ray_refuses_what_it_can_never_have(machine, tmp_path):
    done = machine.symint("tune", "--task", "arithmetic", "--output", tmp_path / "search", "--gpus-per-trial", 300)
    assert (done.returncode, "can ever have" in done.stderr) == (2, True)


def test_a_trial_goes_on_from_its_checkpoint_when_its_node_is_removed(
    machine, pretended_gpus, cluster, small_corpus, tmp_path
):
    workers, output = {cluster.ask("add"), cluster.ask("add")}, tmp_path / "search"
    (tmp_path / "long.yaml").write_text("epochs: 40\nwidth: 16\n")
    options = ["--model", LSTM, "--trials", 1, "--preset", "quick", "--config", tmp_path / "long.yaml"]
    machine.environment["RAY_ADDRESS"] = cluster.address
    driver = machine.start(
        *SYMINT, "tune", "--data", small_corpus, "--output", output, *options, "--gpus-per-trial", 0.5
    )
    (epochs,) = wait_until(lambda: unfinished(output), 300).values()
    cluster.ask(lost := epochs[0]["node"])
    _, errors = driver.communicate(timeout=300)
    assert driver.returncode == 0, errors

    ((state, epochs),) = recorded(output).values()
    assert (state, [epoch["number"] for epoch in epochs]) == ("COMPLETE", list(range(1, 41)))
    assert (epochs[0]["node"], {epochs[-1]["node"]}, epochs[-1]["gpus"]) == (lost, workers - {lost}, 0.5)
    # The model's own record of its time is the sum of the same epochs, so none of them was trained again.
    card = json.loads((output / LSTM / "model.json").read_text())["card"]
    assert card["training"]["seconds"] == round(sum(epoch["seconds"] for epoch in epochs), 1)


def test_the_chain_from_an_empty_folder_on_a_private_ray(machine, tmp_path):
    corpus, output = tmp_path / "corpus", tmp_path / "search"
    assert machine.symint("generate", "--output", corpus, "--pairs", 2500).returncode == 0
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
    answer = machine.symint("integrate", "(x*cos(x) + sin(x))/n", "--models", output, "--using", "models")
    assert answer.stdout == "x*sin(x)/n\n"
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
        if not before:
            assert "another search is running" in machine.symint(*command).stderr
        (os.killpg if stop == signal.SIGINT else os.kill)(driver.pid, stop)  # a terminal signals the whole group
        _, errors = driver.communicate(timeout=120)
        assert (driver.returncode, "Traceback" in errors) == (130, False), errors
        machine.assert_clean()
        assert epochs()[: len(before)] == before
        before = epochs()

    done = machine.symint(*command, "--time-budget", "1s")
    assert (done.returncode, "time budget is spent" in done.stderr) == (0, True), done.stderr
    assert [row["state"] for row in table(output)] == ["interrupted"]
    assert "another seed" in machine.symint(*command, "--seed", 1).stderr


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
