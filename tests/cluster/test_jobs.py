"""`generate`, `batch` and `grade` on workers that share only a bucket with the head, and fail in the middle."""

import io
import json
import shutil
from contextlib import contextmanager

import pyarrow.parquet as pq
import pytest

from symint.models.folders import SHIPPED
from tests.cluster.gates import ENVIRONMENT, Gate
from tests.cluster.network import DATA
from tests.cluster.nodes import Cluster
from tests.support import SYMINT, wait_until

LSTM = "lstm-string-polish"
ON_BOTH_WORKERS = ["--min-workers", 2, "--max-workers", 2]
PATIENT = ["--timeout", 120]  # so that no row depends on the machine's load


@pytest.fixture(scope="module")
def nodes(network, bucket):
    return Cluster(network, environment=ENVIRONMENT)


@contextmanager
def gated_job(cluster, *arguments):
    """Yields the workers' gates, and a function that waits for a condition while the job runs. Then the job ends."""
    log, gates = cluster.head.data / "job.log", [Gate(worker) for worker in cluster.workers]
    log.unlink(missing_ok=True)
    driver = cluster.head.start(*SYMINT, *arguments, log=log.name)

    def wait(condition):
        wait_until(lambda: driver.poll() is not None or condition(), 150, pause=0.3)
        assert driver.poll() is None, log.read_text()

    try:
        yield gates, wait
    finally:
        print(log.read_text(), "pieces of work on each worker:", [gate.arrived for gate in gates])
        for gate in gates:
            gate.open()
    assert driver.wait(300) == 0, log.read_text()


def run_through_every_fault(cluster, bucket, *arguments, saved=None):
    """Each fault strikes a worker that has finished some of the job, and holds more of it. `saved` counts the chunks
    that the driver has stored."""
    with gated_job(cluster, *arguments) as (gates, wait):
        (first, second), (first_gate, second_gate) = cluster.workers, gates
        wait(lambda: first_gate.holds_work and second_gate.holds_work)
        for gate in gates:
            gate.let_through()
        wait(lambda: first_gate.holds_work and second_gate.holds_work and (not saved or saved() == 2))

        with cluster.cut_briefly(first):
            first_gate.let_through()
        wait(lambda: first_gate.holds_work and (not saved or saved() == 3))

        assert second_gate.holds_work
        with cluster.killed(second):
            second_gate.let_through()
        wait(lambda: second_gate.holds_work)  # The new node is put to work.

        with cluster.cut_until_dead(first):
            first_gate.let_through()  # It goes on with work that Ray gives to another.
        first_gate.let_through()
        wait(lambda: first_gate.holds_work)

        bucket.host.kill()
        try:
            for gate in gates:
                gate.open()
            wait(lambda: "the store does not answer" in (cluster.head.data / "job.log").read_text())
        finally:
            bucket.start()


def succeed(host, *arguments):
    done = host.symint(*arguments)
    assert done.returncode == 0, done.stderr
    return done


def without_times(rows):
    return [{name: value for name, value in row.items() if name != "symint_seconds"} for row in rows]


def test_generate_makes_the_same_corpus_through_every_fault(cluster, bucket):
    command = ["generate", "--pairs", 3_000, "--seed", 3, "--pair-timeout", 120, "--output"]
    run_through_every_fault(cluster, bucket, *command, bucket.uri("corpus/faults"))
    succeed(cluster.head, *command, bucket.uri("corpus/calm"), "--no-ray")

    faults, calm = (
        {path.rpartition("/")[2]: bucket.read(path) for path in bucket.files(f"corpus/{run}/")}
        for run in ("faults", "calm")
    )
    assert faults == calm
    shards = [pq.read_table(io.BytesIO(content)) for name, content in faults.items() if name.endswith(".parquet")]
    integrands = [text for shard in shards for text in shard["integrand"].to_pylist()]
    assert len(integrands) == len(set(integrands)) == 3_000


def test_batch_gives_each_row_once_through_every_fault_with_models_that_only_the_driver_has(cluster, bucket):
    shutil.copytree(SHIPPED / "paper" / LSTM, cluster.head.data / "mine" / LSTM)
    assert cluster.workers[0].run("test", "-e", DATA / "mine").returncode == 1
    forms = ["x*cos(x) + sin(x)", "x^{}", "sin({}", "exp({}*x)"]
    bucket.write("in.csv", "id,integrand\n" + "".join(f"{row},{forms[row % 4].format(row)}\n" for row in range(320)))
    command = ["batch", bucket.uri("in.csv"), "--models", "mine", "--strategy", "all", *PATIENT, "--output"]

    def saved():
        return len(bucket.files("batch/.faults.symint/results/"))

    run_through_every_fault(cluster, bucket, *command, bucket.uri("batch/faults"), *ON_BOTH_WORKERS, saved=saved)
    succeed(cluster.head, *command, bucket.uri("batch/calm"), "--no-ray")

    faults, calm = (
        pq.read_table(io.BytesIO(bucket.read(f"batch/{run}/part-00000.parquet"))).to_pylist()
        for run in ("faults", "calm")
    )
    assert [row["id"] for row in faults] == list(map(str, range(320)))
    assert without_times(faults) == without_times(calm)
    assert [row["symint_status"] for row in faults] == ["solved", "solved", "invalid", "solved"] * 80
    assert faults[0]["symint_model_set"].startswith("mine@")
    assert [(each["model"], each["verdict"]) for each in faults[0]["symint_candidates"]] == [(LSTM, "proved")]


def write_class(bucket, students):
    """Student n has the first n % 4 of three answers right."""
    lines = ["student,integrand,lower,upper,answer"]
    for number in range(students):
        questions = [("2x,,", f"x^2 + {number}", "x"), ("cos x,,", "sin x + C", "-sin x"), ("x^2,0,1", "1/3", "1/2")]
        for index, (question, right, wrong) in enumerate(questions):
            lines.append(f"S{number},{question},{right if index < number % 4 else wrong}")
    bucket.write("class.csv", "\n".join(lines))


def test_grade_gives_the_same_marks_through_every_fault(cluster, bucket):
    write_class(bucket, 100)

    def command(run):
        outputs = ["--output", bucket.uri(f"{run}/marks.csv"), "--gradebook", bucket.uri(f"{run}/book.jsonl")]
        return ["grade", bucket.uri("class.csv"), *PATIENT, *outputs]

    def saved():
        return len(bucket.files("faults/.marks.csv.symint/results/"))

    run_through_every_fault(cluster, bucket, *command("faults"), *ON_BOTH_WORKERS, saved=saved)
    succeed(cluster.head, *command("calm"), "--no-ray")

    for name in ("marks.csv", "book.jsonl"):
        assert bucket.read(f"faults/{name}") == bucket.read(f"calm/{name}")
    assert len(bucket.read("faults/marks.csv").splitlines()) == 1 + 300
    book = map(json.loads, bucket.read("faults/book.jsonl").splitlines())
    assert [(row["student"], row["symint_total"]) for row in book] == [(f"S{n}", n % 4) for n in range(100)]


def test_grade_stops_when_the_store_stays_away_and_then_resumes_without_ray(cluster, bucket):
    write_class(bucket, 40)
    command = ["grade", bucket.uri("class.csv"), *PATIENT, "--output", bucket.uri("resumed/marks.csv"), "--json"]
    gates = [Gate(worker) for worker in cluster.workers]
    driver = cluster.head.start(*SYMINT, *command, *ON_BOTH_WORKERS, environment={"SYMINT_STORE_PATIENCE": "1"})
    try:
        wait_until(lambda: all(gate.holds_work for gate in gates), 240)
        gates[0].let_through()
        wait_until(lambda: bucket.files("resumed/.marks.csv.symint/results/"), pause=0.3)
        bucket.host.kill()
    finally:
        for gate in gates:
            gate.open()
    errors = driver.communicate(timeout=240)[1]
    bucket.start()
    assert (driver.returncode, "the store does not answer" in errors, "resumes" in errors) == (3, True, True), errors

    done = succeed(cluster.head, *command)
    assert "resuming: 16 rows are done" in done.stderr
    assert json.loads(done.stdout)["students"] == {f"S{n}": {"right": n % 4, "rows": 3} for n in range(40)}


def test_the_workers_use_a_set_from_the_bucket_or_from_the_drivers_disk(cluster, bucket):
    bucket.upload(SHIPPED / "paper" / LSTM, f"sets/ours/{LSTM}")
    shutil.copytree(SHIPPED / "paper" / LSTM, cluster.head.data / "local" / LSTM)
    (cluster.head.data / "in.csv").write_text("integrand\nx*cos(x) + sin(x)\n")
    options = ["--using", "models", *PATIENT, "--address", cluster.address]

    succeed(cluster.head, "batch", "in.csv", "--output", "out.jsonl", "--models", bucket.uri("sets/ours"), *options)
    row = json.loads((cluster.head.data / "out.jsonl").read_text())
    assert (row["symint_antiderivative"], row["symint_model_set"].partition("@")[0]) == ("x*sin(x)", "ours")

    done = succeed(cluster.head, "evaluate", "in.csv", "--models", "local", "--json", *options)
    assert json.loads(done.stdout)["whole"]["solved"] == 1
