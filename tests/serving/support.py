"""A running service, and the checks that hold with Ray and without."""

import http.client
import json
import os
import select
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from threading import Event

import httpx
import psutil
from prometheus_client.parser import text_string_to_metric_families

import symint
from tests.machine import new_machine
from tests.support import SYMINT, wait_until

EASY = "x*cos(x) + sin(x)"
HANGS = "sin(x)^7*exp(x)*sqrt(tan(x) + x^3)/log(x + cos(x))"  # SymPy takes minutes to give up


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    def __init__(self, machine, command, port):
        self.machine, self.port, self.url = machine, port, f"http://127.0.0.1:{port}"
        self.log = machine.temporary / f"server-{port}.log"
        with self.log.open("w") as log:
            self.process = machine.start(*command, stdout=log, stderr=log)
        limits = httpx.Limits(max_connections=None)
        self.client = httpx.Client(base_url=self.url, timeout=120, limits=limits, trust_env=False)
        wait_until(self.is_healthy, 300)

    def is_healthy(self):
        assert self.process.poll() is None, self.log.read_text()
        with suppress(httpx.TransportError):
            return self.client.get("/healthz").status_code == 200

    def post(self, route, **body):
        return self.client.post(f"/v1/{route}", json=body)

    def integrate(self, integrand, **options):
        response = self.post("integrate", integrand=integrand, **options)
        assert response.status_code == 200, response.text
        return response.json()

    def metric(self, name, **labels):
        families = text_string_to_metric_families(self.client.get("/metrics").text)
        samples = [sample for family in families for sample in family.samples if sample.name == f"ray_symint_{name}"]
        return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())

    def replicas(self, deployment):
        found = []
        for process in self.machine.processes():
            with suppress(psutil.Error):
                title = "".join(process.cmdline()[:1]).split(".")[0]
                found += [process] * (title == f"ray::ServeReplica:symint:{deployment}")
        return found

    def workers(self):
        """The processes that were forked to do the work."""
        parents = {}
        for process in self.machine.processes():
            with suppress(psutil.Error):
                if "symint.serving.workers.program" in process.cmdline():
                    parents[process] = process.ppid()
        return {process for process, parent in parents.items() if parent in {each.pid for each in parents}}

    def busy_workers(self):
        """A worker has a second thread while it has a job."""
        found = []
        for process in self.workers():
            with suppress(psutil.Error):
                found += [process] * (process.num_threads() > 1)
        return found


@contextmanager
def serving(*options, **environment):
    with new_machine() as machine, machine.joined():
        # Ray clears a process's environment as it sets its title, and the machine knows its own by that.
        machine.environment |= environment | {"SPT_NOENV": "1"}
        port = free_port()
        server = Server(machine, [*SYMINT, "serve", "--port", port, *options], port)
        with closing(server.client):
            yield server


@contextmanager
def load(request, clients):
    """Repeats `request` on several threads, and yields the list that their results go to."""
    results, enough = [], Event()

    def repeat():
        while not enough.is_set():
            results.append(request())

    with ThreadPoolExecutor(clients) as threads:
        running = [threads.submit(repeat) for _ in range(clients)]
        try:
            yield results
        finally:
            enough.set()
            for each in running:
                each.result()


def timeless(result):
    return result | {"seconds": None}


def assert_answers_as_the_library(server, integrands, **options):
    expected = [timeless(result.to_dict()) for result in symint.integrate_many(integrands, **options)]
    with ThreadPoolExecutor(16) as clients:
        responses = clients.map(lambda each: server.post("integrate", integrand=each, **options), integrands)
        assert [timeless(response.json()) for response in responses] == expected
    batch = server.post("integrate/batch", integrands=integrands, **options).json()["results"]
    assert [timeless(result) for result in batch] == expected


def assert_schemathesis_finds_no_fault(server, folder, examples, phases="examples,coverage,fuzzing"):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json", "--checks", checks]
    command += ["--max-examples", str(examples), "--seed", "0", "--phases", phases]
    done = subprocess.run(command, capture_output=True, text=True, cwd=folder, env=os.environ | {"NO_PROXY": "*"})
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr


@contextmanager
def admitted(server, route, **body):
    """A request that the server has begun on, which it shows with "100 Continue". Yields a call that sends the body
    and returns the connection. Metrics would show it too, but on Ray they can be seconds late."""
    content = json.dumps(body).encode()

    def send_body():
        connection.send(content)
        return connection

    with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=120)) as connection:
        headers = {"Content-Length": len(content), "Expect": "100-continue"}
        connection.request("POST", f"/v1/{route}", headers=headers)
        assert connection.sock.recv(12, socket.MSG_PEEK) == b"HTTP/1.1 100"
        yield send_body


def send_and_hold(server, route, **body):
    """A connection whose request has been sent, and whose answer nobody reads."""
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request("POST", f"/v1/{route}", json.dumps(body), dict(server.client.headers))
    return connection


def is_at_work(server):
    return bool(server.busy_workers())


def worker_in_a_long_job(server):
    """Waits until a worker has been at one job for longer than a first round lasts."""
    first_seen = {}

    def long_at_work():
        for process in server.busy_workers():
            with suppress(psutil.Error):
                threads = {each.id for each in process.threads()} - {process.pid}
                if any(first_seen.setdefault(each, time.monotonic()) < time.monotonic() - 0.4 for each in threads):
                    return process
        return None

    return wait_until(long_at_work)


def warnings_of(result):
    return [each["code"] for each in result["warnings"]]


def assert_hard_requests_hold_up_none_and_end_with_their_clients(server):
    """Each of the hard ones would go on for two minutes."""
    before = server.metric("batch_size_count", stage="slow lane")
    options = [{"using": "sympy"}] * 3 + [{"beam": 32}] * 3 + [{}] * 6
    held = [send_and_hold(server, "integrate/batch", integrands=[HANGS] * 200, timeout=30, **each) for each in options]
    wait_until(lambda: server.metric("batch_size_count", stage="slow lane") == before + len(held))
    assert server.integrate(EASY)["status"] == server.integrate("x^2", using="sympy")["status"] == "solved"
    assert server.post("integrate/batch", integrands=["x^2"]).json()["results"][0]["status"] == "solved"
    assert server.post("verify", integrand="1/x", candidate="log(x)").json()["verdict"] == "proved"
    assert select.select([connection.sock for connection in held], [], [], 0)[0] == []
    wait_until(lambda: is_at_work(server))

    for connection in held:
        connection.close()
    wait_until(lambda: not is_at_work(server), 20)
    wait_until(lambda: server.metric("requests_total", code="abandoned") >= len(held))


def assert_sigterm_finishes_short_work_and_leaves_nothing(server):
    with (
        admitted(server, "integrate", integrand=HANGS, timeout=30) as send_long,
        admitted(server, "integrate", integrand=HANGS, timeout=1) as send_short,
    ):
        long = send_long()
        wait_until(lambda: is_at_work(server))
        server.process.terminate()
        wait_until(lambda: not server.is_healthy())
        result = json.load(send_short().getresponse())
        assert (result["status"], result["warnings"]) == ("timeout", [])
        refusal = long.getresponse()
        assert (refusal.status, refusal.headers["Retry-After"]) == (503, "1")
    assert server.process.wait(120) == 0, server.log.read_text()
    assert "Traceback" not in server.log.read_text()
    server.machine.assert_clean()
