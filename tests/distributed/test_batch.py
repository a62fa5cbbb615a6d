import json
from contextlib import suppress

import psutil
import pytest

import symint
from tests.distributed.autoscaling import AutoscalingCluster
from tests.jobs.batch.support import POISON, crashing_on_poison, records, saved_chunks
from tests.support import SYMINT, wait_until

pytestmark = [pytest.mark.slow, pytest.mark.ray]
INTEGRANDS = ["x*cos(x) + sin(x)", "exp(x)*(x + 1)", "sin(", "log(x) + 1"]
ROWS = 1_600


def workers(machine):
    found = []
    for process in machine.processes():
        with suppress(psutil.Error):
            found += [process] * "".join(process.cmdline()[:1]).startswith("ray::MapWorker")
    return found


def test_the_pool_grows_and_every_row_outlives_killed_workers_and_a_killed_driver(machine, tmp_path):
    source, output = tmp_path / "in.csv", tmp_path / "out.jsonl"
    integrands = [POISON if row == ROWS - 50 else INTEGRANDS[row % 4] for row in range(ROWS)]
    source.write_text("id,integrand\n" + "".join(f"{row},{text}\n" for row, text in enumerate(integrands)))
    machine.environment |= crashing_on_poison(tmp_path) | {"SPT_NOENV": "1"}
    command = ["batch", source, "--output", output, "--strategy", "all", "--max-workers", 2, "--json"]

    driver = machine.start(*SYMINT, *command)
    wait_until(lambda: len(workers(machine)) == 2 and saved_chunks(output), 300)
    workers(machine)[0].kill()
    count = len(saved_chunks(output))
    wait_until(lambda: len(saved_chunks(output)) > count + 4)
    driver.kill()
    wait_until(lambda: not workers(machine))
    saved = len(saved_chunks(output))
    assert not output.exists()

    done = machine.symint(*command)
    assert done.returncode == 0, done.stderr
    assert 16 * saved <= json.loads(done.stdout)["resumed"] < ROWS
    rows = records(output)
    assert [(row["id"], row["symint_input"]) for row in rows] == [
        (str(row), text) for row, text in enumerate(integrands)
    ]
    assert rows.pop(ROWS - 50)["symint_error"]["code"] == "worker_died"
    expected = {each.input: each.to_dict() for each in symint.integrate_many(INTEGRANDS, strategy="all")}
    for row in rows:
        ours = {name.removeprefix("symint_"): value for name, value in list(row.items())[2:]}
        assert ours == expected[row["integrand"]] | {"seconds": ours["seconds"]}


def test_from_a_head_with_no_workers_the_autoscaler_adds_as_many_as_were_asked_for(machine, tmp_path):
    cluster = AutoscalingCluster(machine, cpu=({"CPU": 1}, 2))
    (tmp_path / "in.txt").write_text("".join(f"x^{power}\n" for power in range(100)))
    assert cluster.workers() == []
    options = ["--ray", "--address", cluster.address, "--min-workers", 2]
    done = machine.symint("batch", tmp_path / "in.txt", "--output", tmp_path / "out.jsonl", *options)
    assert (done.returncode, "100 solved" in done.stdout, "waiting for" in done.stderr) == (0, True, True), done.stderr
    wait_until(lambda: cluster.workers() == ["cpu", "cpu"])
