"""A head and a worker as an operator starts them, with the service, the manifests' jobs and a real Prometheus."""

import math
import shlex
import shutil
import sys
import time
from pathlib import Path

import httpx
import pyarrow.parquet as pq
import pytest
import yaml

from symint.distributed.monitoring.dashboards import dashboards
from tests.distributed.conftest import TINY_SEARCH
from tests.operations.support import load, program
from tests.serving.support import EASY, free_port
from tests.support import ROOT, answers, wait_until

pytestmark = [pytest.mark.slow, pytest.mark.ray, pytest.mark.alone]
SCRIPTS = Path(sys.executable).parent
ROWS = 1_500  # enough for a few scrapes


def start_ray(machine, client):
    """Returns the dashboard's address. The CPUs are logical ones, enough for the cluster's config."""
    port, dashboard, agents = free_port(), free_port(), (free_port(), free_port())
    head = [SCRIPTS / "ray", "start", "--head", "--block", "--port", port, "--dashboard-port", dashboard]
    head += ["--temp-dir", machine.temporary, "--num-cpus", 0, "--dashboard-agent-listen-port"]
    worker = [sys.executable, "-m", "tests.operations.worker", f"127.0.0.1:{port}", 12]
    pod = load("cluster/kuberay/rayservice.yaml")["spec"]["rayClusterConfig"]["headGroupSpec"]["template"]["spec"]
    for command, agent in zip((head, worker), agents, strict=True):
        node = machine.start(*command, agent, stdout=None, stderr=None, cwd=ROOT)
        probe = f"http://127.0.0.1:{agent}{pod['containers'][0]['livenessProbe']['httpGet']['path']}"
        wait_until(lambda: node.poll() is not None or answers(client, probe), 120)  # noqa: B023
        assert node.poll() is None
    return f"http://127.0.0.1:{dashboard}"


def start_prometheus(machine, folder, service_port):
    shutil.copytree(ROOT / "deployments/prometheus", folder)
    config, port = load(folder / "prometheus.yml"), free_port()
    config["global"]["scrape_interval"] = "3s"  # each scrape costs Ray's agents and the service most of a second
    config["scrape_configs"][0] |= {
        "static_configs": [{"targets": [f"127.0.0.1:{service_port}"]}],
        "authorization": {"credentials": machine.environment["SYMINT_TOKEN"]},
    }
    (folder / "prometheus.yml").write_text(yaml.safe_dump(config))
    options = {
        "config.file": folder / "prometheus.yml",
        "storage.tsdb.path": folder,
        "web.listen-address": f"127.0.0.1:{port}",
    }
    machine.start(program("prometheus"), *(f"--{name}={value}" for name, value in options.items()))
    return f"http://127.0.0.1:{port}/api/v1"


def run(machine, script, *arguments):
    process = machine.start(SCRIPTS / script, *arguments)
    output = process.communicate(timeout=600)
    assert process.returncode == 0, "".join(output)[-4000:]


def test_it_serves_tunes_and_runs_a_batch_and_every_panel_has_data(machine, small_corpus, tmp_path):
    program("prometheus")
    machine.confine_ray()
    machine.environment |= {"SYMINT_TOKEN": "s3cret", "RAY_metrics_report_interval_ms": "1000", "SPT_NOENV": "1"}
    machine.environment["PATH"] = f"{SCRIPTS}:{machine.environment['PATH']}"
    headers, started = {"Authorization": "Bearer s3cret"}, time.time()
    with machine.joined(), httpx.Client(headers=headers, timeout=120, trust_env=False) as client:
        dashboard, config, port = start_ray(machine, client), load("deployments/cluster.yaml"), free_port()
        # Both nodes are on one host here, so only one of them can hold the port.
        config |= {"proxy_location": "HeadOnly", "http_options": {"host": "127.0.0.1", "port": port}}
        (tmp_path / "serve.yaml").write_text(yaml.safe_dump(config))
        run(machine, "serve", "deploy", tmp_path / "serve.yaml", "--address", dashboard)
        service, prometheus = f"http://127.0.0.1:{port}", start_prometheus(machine, tmp_path / "prometheus", port)
        wait_until(lambda: answers(client, f"{service}/healthz"), 300)

        shutil.copytree(small_corpus, tmp_path / "corpus")
        (tmp_path / "tiny.yaml").write_text(TINY_SEARCH.replace("epochs: 3", "epochs: 30"))
        (tmp_path / "integrands").mkdir()
        (tmp_path / "integrands/all.txt").write_text(f"{EASY}\n" * ROWS)
        shrunk = {
            "tune": f"--model lstm-string-polish --trials 2 --config {tmp_path}/tiny.yaml --gpus-per-trial 0",
            "batch": "--max-workers 1 --strategy all",
        }
        for job, options in shrunk.items():
            for _ in range(20):  # a rate needs one replica's series to rise twice
                assert client.post(f"{service}/v1/integrate", json={"integrand": EASY}).json()["status"] == "solved"
                assert client.post(f"{service}/v1/calculate", json={"expression": "1+2"}).json()["value"] == "3"
            entrypoint = load(f"cluster/kuberay/rayjob-{job}.yaml")["spec"]["entrypoint"].replace(
                "/data/", f"{tmp_path}/"
            )
            run(machine, "ray", "job", "submit", "--address", dashboard, "--", *shlex.split(f"{entrypoint} {options}"))
        assert (tmp_path / "search/lstm-string-polish/model.json").exists()
        assert pq.read_table(tmp_path / "results")["symint_status"].to_pylist() == ["solved"] * ROWS

        def has_data(query):
            span = {"start": started, "end": time.time(), "step": 1}
            found = client.get(
                f"{prometheus}/query_range", params=span | {"query": query.replace("$__rate_interval", "1m")}
            )
            return any(
                math.isfinite(float(value)) for each in found.json()["data"]["result"] for _, value in each["values"]
            )

        queries = [
            each["expr"] for board in dashboards().values() for panel in board["panels"] for each in panel["targets"]
        ]
        # No `learn` has run, but Prometheus refuses a query that it cannot read.
        assert [query for query in queries if not has_data(query) and "symint_learning_" not in query] == []
        (group,) = client.get(f"{prometheus}/rules").json()["data"]["groups"]
        assert {rule["health"] for rule in group["rules"]} == {"ok"}
