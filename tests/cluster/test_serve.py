"""`symint serve` on workers that fail under load, with a set that they do not have on their disks."""

import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import cycle

import httpx
import psutil
import pytest
import yaml

from symint.models.folders import SHIPPED
from tests.cluster.nodes import Cluster
from tests.serving.support import EASY, HANGS, load
from tests.support import ROOT, SYMINT, answers, wait_until

LSTM = "lstm-string-polish"
TOKEN = "s3cret"
# Each goes to another deployment: its route, its body, and a field of the right reply.
REQUESTS = [
    ("integrate", {"integrand": EASY, "timeout": 30}, "antiderivative", "x*sin(x)"),
    ("verify", {"integrand": "2x", "candidate": "x^2", "timeout": 30}, "verdict", "proved"),
    ("calculate", {"expression": "(1+2)*4"}, "value", "12"),
]


class Service:
    def __init__(self, cluster, client):
        self.cluster, self.client, self._requests = cluster, client, cycle(REQUESTS)

    def ask(self):
        """Sends the next request, and returns whether it was answered. Any reply must be right or a refusal."""
        route, body, field, right = next(self._requests)
        response = self.client.post(f"/v1/{route}", json=body)
        time.sleep(0.3)  # a light load
        if is_refusal(response):
            return False
        assert response.json()[field] == right, response.text
        return True

    def host_of(self, deployment):
        title = f"ray::ServeReplica:symint:{deployment}"
        return wait_until(lambda: [host for host in self.cluster.workers if host.processes(title)], 120, pause=1)[0]

    def start_a_long_request(self, thread):
        """Returns its future, once the slow lane has been at work on it for a second."""
        host = self.host_of("slow-lane")
        earlier = job_threads(host)
        long = thread.submit(self.client.post, "/v1/integrate", json={"integrand": HANGS, "timeout": 10})

        def is_at_work():
            begun = job_threads(host) - earlier
            time.sleep(1)
            return begun & job_threads(host)

        wait_until(is_at_work)
        assert not long.done()
        return long

    def has_recovered(self):
        health = self.client.get("/healthz")
        return not is_refusal(health) and health.json() == {"status": "ok", "down": []}

    def assert_the_set_answers(self, name):
        body = {"integrand": EASY, "using": ["models"], "models": name, "timeout": 30}
        result = self.client.post("/v1/integrate", json=body).json()
        assert (result["antiderivative"], result["model_set"].partition("@")[0]) == ("x*sin(x)", name), result


def job_threads(host):
    """A worker process has a second thread while it has a job."""
    found = set()
    for process in host.processes():
        with suppress(psutil.Error):
            if "symint.serving.workers.program" in process.cmdline():
                found |= {thread.id for thread in process.threads()} - {process.pid}
    return found


def is_refusal(response):
    assert response.status_code in (200, 429, 503), (response.status_code, response.text)
    if response.status_code != 200 and response.url.path != "/healthz":
        assert (bool(response.json()["error"]["code"]), "retry-after" in response.headers) == (True, True)
    return response.status_code != 200


@contextmanager
def serving(network, cluster, *command):
    head = cluster.head
    server = head.start(*command, log="serve.log")
    url, headers = f"http://{head.address}:8000", {"Authorization": f"Bearer {TOKEN}"}
    with network.joined(), httpx.Client(base_url=url, headers=headers, timeout=180, trust_env=False) as client:
        wait_until(lambda: server.poll() is not None or answers(client, "/healthz"), 300, pause=1)
        assert server.poll() is None, (head.data / "serve.log").read_text()
        yield Service(cluster, client)
    server.send_signal(signal.SIGINT)
    assert server.wait(120) == 0, (head.data / "serve.log").read_text()


@pytest.fixture(scope="module")
def nodes(network, bucket):
    bucket.upload(SHIPPED / "paper" / LSTM, f"sets/ours/{LSTM}")
    return Cluster(network, environment={"SYMINT_TOKEN": TOKEN})


@pytest.fixture(autouse=True)
def log_shown_on_failure(nodes):
    yield
    print((nodes.head.data / "serve.log").read_text()[-5_000:])


@pytest.fixture(scope="class")
def service(network, bucket, nodes):
    shutil.copytree(SHIPPED / "paper" / LSTM, nodes.head.data / "mine" / LSTM)
    options = ["--host", nodes.head.address, "--models", "mine", "--models", bucket.uri("sets/ours")]
    with serving(network, nodes, *SYMINT, "serve", *options) as service:
        yield service


@contextmanager
def under_load(service, deployment):
    """Yields the host of a deployment, while it has a long request and others keep coming. Then all must be well."""
    wait_until(service.has_recovered, 180, pause=1)
    with load(service.ask, clients=3) as answered, ThreadPoolExecutor(1) as thread:
        wait_until(lambda: sum(answered) >= len(REQUESTS), 120)
        host, long = service.host_of(deployment), service.start_a_long_request(thread)
        yield host
        assert is_refusal(long.result()) or long.result().json()["status"] in ("timeout", "not_found")
        wait_until(service.has_recovered, 180, pause=1)
        count = len(answered)
        wait_until(lambda: len(answered) >= count + 9 and all(answered[-6:]), 120)
    print(f"{sum(answered)} of {len(answered)} requests were answered; the long one got {long.result().status_code}")
    for name in ("mine", "ours"):
        service.assert_the_set_answers(name)


class TestTheCommand:
    """Tests of `symint serve` that share one service, which is stopped after them."""

    def test_a_short_cut_of_the_slow_lane(self, service, cluster):
        with under_load(service, "slow-lane") as host, cluster.cut_briefly(host):
            pass

    def test_the_ensembles_node_is_killed(self, service, cluster):
        with under_load(service, "ensemble") as host, cluster.killed(host):
            pass

    def test_the_slow_lanes_node_is_cut_off_until_ray_gives_it_up(self, service, cluster):
        with under_load(service, "slow-lane") as host, cluster.cut_until_dead(host):
            pass


def test_a_config_names_a_set_in_the_bucket_and_a_lost_ensemble_gives_503(network, bucket, cluster):
    config = yaml.safe_load((ROOT / "deployments/cluster.yaml").read_text())
    (application,) = config["applications"]
    application["args"]["models"] = bucket.uri("sets/ours")
    del application["deployments"]  # They ask for more cores than these nodes have.
    (cluster.head.data / "config.yaml").write_text(yaml.safe_dump(config))
    with serving(network, cluster, "serve", "run", "config.yaml") as service:
        service.assert_the_set_answers("ours")
        with ThreadPoolExecutor(1) as thread:
            long = service.start_a_long_request(thread)
            for replica in service.host_of("ensemble").processes("ray::ServeReplica:symint:ensemble"):
                replica.kill()
            assert (is_refusal(long.result()), long.result().status_code) == (True, 503)
