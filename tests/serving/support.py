"""A running service, and the checks that hold with Ray and without."""

import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress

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
        wait_until(self._is_healthy, 300)

    def _is_healthy(self):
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


@contextmanager
def serving(*options, **environment):
    with new_machine() as machine, machine.joined():
        # Ray clears a process's environment as it sets its title, and the machine knows its own by that.
        machine.environment |= environment | {"SPT_NOENV": "1"}
        port = free_port()
        server = Server(machine, [*SYMINT, "serve", "--port", port, *options], port)
        with closing(server.client):
            yield server


def timeless(result):
    return result | {"seconds": None}


def assert_answers_as_the_library(server, integrands, **options):
    expected = [timeless(result.to_dict()) for result in symint.integrate_many(integrands, **options)]
    with ThreadPoolExecutor(16) as clients:
        responses = clients.map(lambda each: server.post("integrate", integrand=each, **options), integrands)
        assert [timeless(response.json()) for response in responses] == expected
    batch = server.post("integrate/batch", integrands=integrands, **options).json()["results"]
    assert [timeless(result) for result in batch] == expected


def assert_schemathesis_finds_no_fault(server, folder, examples):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json", "--checks", checks]
    command += ["--max-examples", str(examples), "--seed", "0", "--phases", "examples,coverage,fuzzing"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=folder, env=os.environ | {"NO_PROXY": "*"})
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr


def start_slow_request(server, client, timeout):
    """Returns once the server has it."""
    before = server.metric("batch_size_count", stage="slow lane")
    in_flight = client.submit(server.integrate, HANGS, timeout=timeout)
    wait_until(lambda: server.metric("batch_size_count", stage="slow lane") > before)
    assert not in_flight.done()
    return in_flight


def assert_sigterm_finishes_work_and_leaves_nothing(server):
    with ThreadPoolExecutor(1) as client:
        in_flight = start_slow_request(server, client, timeout=5)
        server.process.terminate()
        assert (in_flight.result()["status"], in_flight.result()["warnings"]) == ("timeout", [])
    assert server.process.wait(120) == 0, server.log.read_text()
    assert "Traceback" not in server.log.read_text()
    server.machine.assert_clean()
