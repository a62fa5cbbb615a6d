"""A real Prometheus beside the service, with the shipped configuration, and callers that keep the service busy."""

import json
import math
import re
import threading
import time
from contextlib import contextmanager, suppress

import httpx

from tests.cluster.network import DATA, require
from tests.serving.support import HANGS
from tests.support import ROOT, answers, wait_until

SHIPPED = ROOT / "deployments/prometheus"
SPEEDUP = 12  # The shortest window of a rate, five minutes, must still hold two scrapes.
EASY = ("/v1/integrate", {"integrand": "x*exp(x)"})
SUM = ("/v1/calculate", {"expression": "(1+2)*4"})
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


def hard(timeout):
    """Returns a request that takes its whole timeout."""
    return "/v1/integrate", {"integrand": HANGS, "timeout": timeout}


def _hastened(text):
    """Divides each rule's windows, its `for` and the time between evaluations. Thresholds and scrapes stay."""

    def divide(found):
        return f"{found[1]}{int(found[2]) * _SECONDS[found[3]] * 1000 // SPEEDUP}ms"

    return re.sub(r"(\[|\bfor: |\bevaluation_interval: )(\d+)([smhd])\b", divide, text)


def panels(board):
    """Returns the queries of a shipped dashboard's panels, by title."""
    shipped = json.loads((ROOT / f"deployments/grafana/symint-{board}.json").read_text())
    return {panel["title"]: [target["expr"] for target in panel["targets"]] for panel in shipped["panels"]}


class Prometheus:
    """A real Prometheus that scrapes port 8000 of its own host, and sends `token` as the shipped configuration says."""

    def __init__(self, host, token=None):
        require("prometheus")
        self._host, self._started = host, time.time()
        configuration = _hastened((SHIPPED / "prometheus.yml").read_text())
        if token:
            (host.data / "symint_token").write_text(token)
            configuration = configuration.replace("# authorization", "authorization").replace("/run/secrets", str(DATA))
        (host.data / "prometheus.yml").write_text(configuration)
        (host.data / "alerts.yml").write_text(_hastened((SHIPPED / "alerts.yml").read_text()))
        options = ["--config.file=prometheus.yml", "--web.listen-address=127.0.0.1:9090"]
        server = host.start("prometheus", *options, f"--storage.tsdb.path={DATA}/series", log="prometheus.log")
        self._client = httpx.Client(base_url="http://127.0.0.1:9090", timeout=60, trust_env=False)
        with host.joined():
            wait_until(lambda: server.poll() is not None or answers(self._client, "/-/ready"), 120)
        assert server.poll() is None, (host.data / "prometheus.log").read_text()

    def _get(self, path, **parameters):
        with self._host.joined():
            return self._client.get(f"/api/v1/{path}", params=parameters).raise_for_status().json()

    def _series(self, query):
        span = {"start": self._started, "end": time.time(), "step": 2}
        return self._get("query_range", query=query, **span)["data"]["result"]

    def history(self, query):
        """Returns the finite values that a query has had. Grafana would fill in its variable with a minute."""
        found = self._series(query.replace("$__rate_interval", "1m"))
        return [float(value) for series in found for _, value in series["values"] if math.isfinite(float(value))]

    def fired(self):
        """Returns the alerts that have fired. The wait for the first scrape is left out, since it is not hastened."""
        found = self._series('ALERTS{alertstate="firing"} and on () up offset 10s')
        return {series["metric"]["alertname"] for series in found}

    def empty_panels(self, *boards):
        """Returns the titles of the panels with a query that has never returned data."""
        return {
            title for board in boards for title, queries in panels(board).items() if not all(map(self.history, queries))
        }

    def alerts(self, state):
        """Returns the labels of each alert that is "pending" or "firing", by its name."""
        alerts = self._get("alerts")["data"]["alerts"]
        return {each["labels"]["alertname"]: each["labels"] for each in alerts if each["state"] == state}

    def wait_until_quiet(self):
        """Waits until the rules have had healthy traffic to judge, and no alert is pending. None may have fired."""
        wait_until(lambda: len(self.history("symint:solved:ratio10m")) >= 5, 180, pause=1)
        wait_until(lambda: not self.alerts("pending"), 120, pause=1)
        assert self.fired() == set(), self.fired()
        assert {rule["health"] for group in self._get("rules")["data"]["groups"] for rule in group["rules"]} == {"ok"}


@contextmanager
def calling(host, *requests, pause=1, headers=None):
    """Sends each request again and again, from a thread of its own, to port 8000 of the host."""

    def call(route, body):
        with host.joined(), httpx.Client(headers=headers, timeout=60, trust_env=False) as client:
            while not ended.wait(pause):
                with suppress(httpx.TransportError):
                    client.post(f"http://127.0.0.1:8000{route}", json=body)

    ended = threading.Event()
    threads = [threading.Thread(target=call, args=request, daemon=True) for request in requests]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        ended.set()
        for thread in threads:
            thread.join()
