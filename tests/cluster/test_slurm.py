"""cluster/slurm.sh, submitted with sbatch to a real Slurm."""

import json
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from tests.cluster.slurm import Slurm
from tests.support import wait_until

_COUNT_NODES = "import ray; ray.init(logging_level='ERROR'); print(sum(node['Alive'] for node in ray.nodes()), 'nodes')"


@pytest.fixture(scope="module")
def slurm(network, tmp_path_factory):
    return Slurm(network, tmp_path_factory.mktemp("slurm"))


def write_rows(path, count, factor):
    rows = [f"{number}*{factor}" for number in range(1, count + 1)]
    path.write_text("\n".join(["integrand", *rows]))
    return rows


def assert_solved_once(path, rows):
    table = pq.read_table(path)
    assert table["integrand"].to_pylist() == rows
    assert set(table["symint_status"].to_pylist()) == {"solved"}


def assert_nothing_is_left(slurm):
    try:
        wait_until(lambda: not slurm.leftovers(), 30, pause=0.3)
    except AssertionError:
        pytest.fail(f"the job left {slurm.leftovers()}")


def test_a_job_works_on_several_nodes_and_after_scancel_leaves_nothing_and_resumes(slurm):
    rows, busy = write_rows(slurm.folder / "integrands.csv", 2_000, "cos(x)"), set()
    for node in slurm.nodes:  # a user's home is the same on every node
        (node.home / ".aws").mkdir()
        (node.home / ".aws/config").write_text("[default]")
    command = ["symint", "batch", "integrands.csv", "--output", "results.parquet", "--ray", "--json"]
    job = slurm.submit(["--nodes=3", "--mem-per-cpu=1G"], *command, "--min-workers", 3)

    def has_worked_on_several_nodes():
        assert not slurm.outcome(job), slurm.output(job)
        for node in slurm.nodes:  # a worker's title names its task only while it runs one
            if node.processes("ray::MapWorker(Map(Worker)).submit"):
                busy.add(node)
        return len(busy) > 1 and any((slurm.folder / ".results.parquet.symint/results").glob("*.jsonl"))

    wait_until(has_worked_on_several_nodes, 400, pause=0.3)
    (raylet,) = (process for process in slurm.nodes[1].processes() if process.name() == "raylet")
    share = " ".join(raylet.cmdline())
    assert ("CPU,1," in share, f"memory,{922 * 2**20}" in share, f"memory={102 * 2**20}" in share) == (True,) * 3
    settings = Path(raylet.environ()["HOME"]) / ".aws/config"
    assert slurm.nodes[1].run("cat", settings).stdout == "[default]"

    slurm.ask("scancel", job)
    assert slurm.wait(job)[0] == "CANCELLED"
    assert_nothing_is_left(slurm)
    assert not (slurm.folder / "results.parquet").exists()

    job = slurm.submit(["--nodes=2", "--mem-per-cpu=512M"], *command)
    assert slurm.wait(job) == ("COMPLETED", 0), slurm.output(job)
    (summary,) = (json.loads(line) for line in slurm.output(job).splitlines() if line.startswith("{"))
    assert 0 < summary["resumed"] < summary["rows"]
    assert_solved_once(slurm.folder / "results.parquet", rows)
    assert_nothing_is_left(slurm)


def test_two_jobs_share_nodes_and_one_fails_with_its_commands_status_without_hurting_the_other(slurm):
    rows = {name: write_rows(slurm.folder / f"{name}.csv", 20, f"{name}(x)") for name in ("sin", "exp")}
    together = "touch $0.up; until [ -e sin.up -a -e exp.up ]; do sleep 0.2; done"
    together += "; symint batch $0.csv --output $0.parquet --ray"
    options = ["--nodes=2", "--nodelist=node2,node3", "--mem-per-cpu=1G"]
    failing = slurm.submit(options, "sh", "-c", f"{together}; symint batch missing.csv -o none.csv", "sin")
    afterwards = f'until [ -e alone ]; do sleep 0.2; done; {sys.executable} -c "{_COUNT_NODES}"'
    lasting = slurm.submit(options, "sh", "-c", f"{together}; {afterwards}", "exp")

    assert slurm.wait(failing) == ("FAILED", 2), slurm.output(failing)
    assert "missing.csv" in slurm.output(failing)
    (slurm.folder / "alone").touch()
    assert slurm.wait(lasting) == ("COMPLETED", 0), slurm.output(lasting)
    assert slurm.output(lasting).endswith("\n2 nodes\n")  # and no complaint as Ray is stopped
    for name, expected in rows.items():
        assert_solved_once(slurm.folder / f"{name}.parquet", expected)
    assert_nothing_is_left(slurm)


def test_a_job_whose_command_or_ray_cannot_start_fails_at_once_and_says_why(slurm):
    job = slurm.submit(["--nodes=2"], "simint", "batch")
    assert (slurm.wait(job), "simint is not on the path of node1" in slurm.output(job)) == (("FAILED", 127), True)
    job = slurm.submit(["--nodes=2"], "true", environment={"PATH": "/usr/bin:/bin"})
    assert (slurm.wait(job), "Ray did not start on node1" in slurm.output(job)) == (("FAILED", 3), True)
    (logs,) = slurm.leftovers()
    assert logs.name in slurm.output(job)
    logs.rmdir()
