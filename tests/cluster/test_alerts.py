"""`symint serve` on one machine, with Ray and without, under a real Prometheus. The two go through each fault together.

SymintModelDown needs a cluster, and is in test_kubernetes.py.
"""

from contextlib import ExitStack, suppress
from typing import NamedTuple

import httpx
import psutil
import pytest

from tests.cluster.network import Host
from tests.cluster.prometheus import EASY, SUM, Prometheus, calling, hard, panels
from tests.support import SYMINT, answers, wait_until

_WORKER = "symint.serving.workers.program"


class Watched(NamedTuple):
    host: Host
    server: psutil.Popen
    prometheus: Prometheus

    def log(self):
        return (self.host.data / "serve.log").read_text()

    def lose_a_worker(self):
        """Kills the workers that have a job, which gives them a second thread. Says whether the server has noticed."""
        with suppress(psutil.Error):
            forked = {each.pid: each for each in self.host.processes() if _WORKER in each.cmdline()}
            for process in forked.values():
                if process.ppid() in forked and process.num_threads() > 1:
                    process.kill()
        return "worker_lost" in self.log()


def serve(host, *options):
    server = host.start(*SYMINT, "serve", "--max-queue", 4, *options, log="serve.log")  # one slow integral at a time
    with host.joined(), httpx.Client(trust_env=False) as client:
        wait_until(lambda: server.poll() is not None or answers(client, "http://127.0.0.1:8000/healthz"), 300, 0.5)
    assert server.poll() is None, (host.data / "serve.log").read_text()
    return Watched(host, server, Prometheus(host))


@pytest.fixture(scope="module")
def services(network):
    """Both have had easy requests for a while, and go on getting them. No alert is pending or has fired."""
    services = {"ray": serve(network.add_host("ray")), "no ray": serve(network.add_host("alone"), "--no-ray")}
    with ExitStack() as stack:
        for each in services.values():
            stack.enter_context(calling(each.host, EASY, SUM))
        for each in services.values():
            each.prometheus.wait_until_quiet()
        yield services


def wait_until_fired(services, *alerts):
    def silent():
        return {(name, alert) for name, each in services.items() for alert in set(alerts) - each.prometheus.fired()}

    with suppress(AssertionError):
        wait_until(lambda: not silent(), 200, pause=1)
    assert silent() == set()


def test_a_flood_of_hard_integrals_raises_the_alerts_for_latency_refusals_and_the_solve_rate(services):
    with ExitStack() as stack:
        for each in services.values():
            stack.enter_context(calling(each.host, hard(1.2), hard(1.2), pause=0.7))
        wait_until_fired(services, "SymintRefusingRequests", "SymintLatencyHigh", "SymintSolveRateFalling")


def test_a_worker_that_is_killed_shows_on_the_dashboard(services):
    lost = f'({panels("service")["Workers ended"][0]}) and on (cause) {{cause="worker_lost"}}'
    for each in services.values():
        assert not each.prometheus.history(lost)
        with calling(each.host, hard(3), pause=0.1):
            wait_until(each.lose_a_worker, pause=0.5)
    for each in services.values():
        wait_until(lambda each=each: any(each.prometheus.history(lost)), pause=1)


def test_the_services_dashboard_has_data_but_for_serves_replicas_without_ray(services):
    empty = {name: each.prometheus.empty_panels("service") for name, each in services.items()}
    assert empty == {"ray": set(), "no ray": {"Replicas"}}


def test_a_server_that_has_stopped_raises_its_alert(services):
    for each in services.values():
        assert each.prometheus.fired().isdisjoint({"SymintUnreachable", "SymintModelDown"})
        each.server.terminate()
    wait_until_fired(services, "SymintUnreachable")
