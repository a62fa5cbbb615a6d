"""`tune` and `learn` on nodes that share nothing but a bucket, with faults in the middle of their work."""

import json
import shutil

import pytest

import symint
from symint.core.syntax.printing import to_text
from symint.jobs.spreadsheets.locations import Location
from symint.learning.corpus.skeleton import likeness
from symint.learning.iteration.ledger import Ledger
from symint.learning.iteration.practice import drawn
from symint.learning.training.experience import Experience
from symint.learning.training.policy import Lessons
from symint.learning.training.run import Run
from symint.learning.training.search import begun_with, open_search
from symint.learning.training.spaces import preset_path, read_space
from symint.models.folders import SHIPPED, ModelSet
from tests.cluster.nodes import Cluster
from tests.cluster.search import gates
from tests.cluster.search.job import Job
from tests.distributed.records import recorded, table, unfinished
from tests.support import DATA, wait_until

LSTM = "lstm-string-polish"


@pytest.fixture(scope="module")
def nodes(network, bucket):
    # A worker that cannot reach the head would otherwise end itself after a minute.
    settings = {"RAY_gcs_rpc_server_reconnect_timeout_s": "600", "RAY_worker_niceness": "0"}
    return Cluster(network, environment=gates.ENVIRONMENT | settings)


@pytest.fixture(scope="module")
def corpus(bucket, small_corpus):
    bucket.upload(small_corpus, "corpus")
    return bucket.uri("corpus")


@pytest.fixture
def job(cluster, bucket, request):
    return Job(cluster, bucket, request.node.name[5:35])


def assert_each_trial_ran_once(search, model, trials, epochs, earlier=()):
    """`earlier` holds records of running trials, taken along the way."""
    found = recorded(search)
    assert [(row["trial"], row["state"]) for row in table(search)] == [(str(n), "complete") for n in range(trials)]
    assert [[each["number"] for each in own] for _, own in found.values()] == [[*range(1, epochs + 1)]] * trials
    for trial, own in (item for record in earlier for item in record.items()):
        assert found[trial][1][: len(own)] == own  # with their timings, so none was run again
    # The model's own record of its time is the sum of the same epochs, so it comes from the run that was recorded.
    card = json.loads((search / model / "model.json").read_text())["card"]
    _, best = found[card["search"]["trial"] + 1]
    assert card["training"]["seconds"] == round(sum(each["seconds"] for each in best), 1)
    curve = (search / "metrics" / model / "epochs.csv").read_text().splitlines()[1:]
    assert [float(line.rpartition(",")[2]) for line in curve] == [each["seconds"] for each in best]


def test_tune_outlives_each_fault(job, cluster, bucket, corpus):
    first, second = cluster.workers
    options = job.configure("{epochs: 12, grace_epochs: 12, width: 32, batch_size: 4}")
    options += ["--model", LSTM, "--preset", "quick", "--trials", 2, "--sampler", "random", *job.storage]
    job.gates.allow("epoch", 1)
    job.start("tune", "--data", corpus, *options)
    seen = [job.train_until(job.output, 1)]
    with cluster.killed(first):
        pass
    seen.append(job.train_until(job.output, 2))
    with cluster.cut_briefly(second):
        job.gates.allow("epoch", 3)
    seen.append(job.train_until(job.output, 3))
    with cluster.cut_until_dead(second):
        job.gates.allow("epoch", 4)
    seen.append(job.train_until(job.output, 4))
    with job.store_away():
        job.gates.allow("epoch", 5)
        for process in first.processes("ray::ImplicitFunc"):  # so that one trial also starts during the outage
            process.kill()
        job.wait_until(lambda: "the store does not answer" in job.log)
    seen.append(job.train_until(job.output, 5))
    # A cloud announces that it will take a node back. Tune restarts such a trial by itself.
    notice = ["--reason", "DRAIN_NODE_REASON_PREEMPTION", "--reason-message", "spot", "--deadline-remaining-seconds", 1]
    assert cluster.head.run("ray", "drain-node", "--node-id", cluster.alive()[first.name], *notice).returncode == 0
    with cluster.killed(first):
        pass
    seen.append(job.train_until(job.output, 6))
    job.kill_and_resume()
    job.gates.open("epoch")
    job.finish()

    assert_each_trial_ran_once(job.output, LSTM, trials=2, epochs=12, earlier=seen)
    assert job.log.count(" ended at epoch 12") == 2
    assert len(bucket.files(job.name)) == 1  # the best trial's checkpoint
    pairs = ["cos(x)", "sin(x)", "exp(x)", "x", "x*cos(x) + sin(x)", "1/x", "n*x", "2*x"]
    assert "solved" in {each.status for each in symint.integrate_many(pairs, "x", models=job.output, using=["models"])}


def test_a_worker_that_was_given_up_cannot_spoil_its_trial(job, cluster, bucket, corpus):
    options = job.configure("{epochs: 4, grace_epochs: 4, width: 16}")
    command = ["tune", "--data", corpus, "--model", LSTM, "--preset", "quick", "--trials", 1, *options, *job.storage]
    job.gates.allow("epoch", 1)
    job.start(*command, environment={"TEST_CLOCK_SPEED": "100"})
    before = job.wait_until(lambda: unfinished(job.output))
    (lost,) = job.wait_until(lambda: [worker for worker in cluster.workers if job.gates.holds("epoch", worker)])
    job.wait_until(lambda: "an epoch for 10 minutes (running: 1, waiting for a worker: 0)" in job.log)

    def stored():
        return {path: bucket.read(path) for path in bucket.files(job.name)}

    route = ["blackhole", cluster.head.address]  # it still reaches the bucket
    assert lost.run("ip", "route", "add", *route).returncode == 0
    try:
        job.gates.open("epoch", *(worker for worker in cluster.workers if worker is not lost))
        job.finish()
        finished = stored()
        job.gates.open("epoch", lost)
        wait_until(lambda: stored() != finished)  # it has saved the second epoch of a trial that has finished
    finally:
        lost.kill()
        lost.run("ip", "route", "delete", *route)
    job.start(*command)  # exports the best trial again
    job.finish()
    assert_each_trial_ran_once(job.output, LSTM, trials=1, epochs=4, earlier=[before])
    assert stored() == finished


def test_learn_outlives_each_fault(job, cluster, bucket):
    first, second = cluster.workers
    shutil.copytree(SHIPPED / "general" / LSTM, cluster.head.data / "own" / LSTM)  # no worker has this set
    options = job.configure(f"policy: {{epochs: 6, grace_epochs: 6}}\n{LSTM}: {{epochs: 1}}\n")
    options += ["--models", "own", "--problems", 80, "--timeout", 0.2, "--pairs", 100, "--trials", 3, "--seed", 7]
    job.gates.allow("problem", 18)
    job.gates.allow("epoch", 1)
    job.start("learn", *options, "--held-out", 16, "--held-out-timeout", 0.3, *job.storage)

    def search_until(problem):
        """Waits until the problems before it are stored, and both workers are in the middle of later ones."""
        job.gates.allow("problem", problem)
        job.wait_until(lambda: len(list(job.output.glob("rounds/1/experience-*"))) == problem // 16)
        job.wait_until_held("problem")

    search_until(18)
    with cluster.killed(first):
        pass
    search_until(34)
    with cluster.cut_until_dead(second):
        job.gates.allow("problem", 50)
    search_until(50)
    job.gates.open("problem")

    search = job.output / "rounds/1/policy-search"
    seen = [job.train_until(search, 1)]  # so the policy's trials run side by side
    with cluster.killed(second):
        pass
    seen.append(job.train_until(search, 2))
    with cluster.cut_until_dead(first):
        job.gates.allow("epoch", 3)
    seen.append(job.train_until(search, 3))
    with job.store_away():
        job.gates.allow("epoch", 4)
    seen.append(job.train_until(search, 4))
    job.gates.make_trials_slow_to_unwind()
    job.kill_and_resume()
    job.gates.open("epoch")
    job.finish()

    assert job.gates.has_tune_dropped_a_trial
    assert_each_trial_ran_once(search, "policy", trials=3, epochs=6, earlier=seen)
    assert_each_trial_ran_once(job.output / "rounds/1/search", LSTM, trials=3, epochs=1)
    held_out = frozenset(likeness(drawn(f"held out:7:{number}", frozenset())) for number in range(16))
    problems = [to_text(drawn(f"7:1:{index}", held_out)) for index in range(80)]
    assert [each["integrand"] for each in Experience.under(job.output)] == problems
    (outcome,) = Ledger(job.output).rounds
    assert (outcome["problems"], outcome["held_out"], "policy" in outcome["replaced"]) == (80, 16, True)
    assert min(outcome["before"]["solved"], outcome["after"]["solved"]) > 0
    for source in ("policy", "models"):
        result = symint.integrate("x*cos(x)", models=job.output / "rounds/1/models", using=[source, "fit"], timeout=60)
        assert result.status == "solved"


def test_a_released_folder_resumes_within_its_round_and_moves_to_a_bucket(job, cluster):
    if not (released := DATA.parent / "released/431da3d/learnt").exists():
        pytest.skip("the files of that release are not beside this checkout")
    shutil.copytree(released, job.output)
    for path in (job.output, *job.output.rglob("*")):
        path.chmod(0o700)
    options = job.configure("policy: {epochs: 2, grace_epochs: 2, trials: 1}")
    # That release, killed in its first trial, left a search with seed 0, TPE and one checkpoint for each trial.
    (job.output / "rounds/1/round.json").unlink()
    space = read_space("policy", preset_path("policy", "cpu"), job.output.with_suffix(".yaml")).starting_from("general")
    experience, folder = Experience.under(job.output), job.output / "rounds/1/policy-search"
    with open_search(
        experience, folder, [space], storage=None, study_storage="sqlite", seed=0, sampler="tpe"
    ) as search:
        plan = search.plan("policy", search.studies["policy"].start())
        run = Run(Lessons.of(experience).course(plan), Location.of(folder / "checkpoints/policy.0.pt"), gpu=False)
        search.studies["policy"].record(0, next(run.epochs()), {"node": "earlier", "gpus": 0})
    before = unfinished(folder)

    command = ["learn", *options, "--model", "policy", "--problems", 30, "--timeout", 0.2, "--rounds", 2]
    command += ["--held-out", 4, "--held-out-timeout", 0.3]
    refused = cluster.head.symint(*command)
    assert (refused.returncode, "--storage must be" in refused.stderr) == (2, True), refused.stderr
    job.start(*command, *job.storage)
    job.finish()
    assert_each_trial_ran_once(folder, "policy", trials=1, epochs=2, earlier=[before])
    assert [each["number"] for each in Ledger(job.output).rounds] == [1, 2]
    assert begun_with(folder)["seed"] == 0 != begun_with(job.output / "rounds/2/policy-search")["seed"]
    assert ModelSet.open(job.output / "rounds/2/models").policy.card["started_from"]
