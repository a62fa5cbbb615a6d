"""Gathers the metrics of every replica, and of any job on the same cluster."""

import os
import re
import urllib.request
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import ray
from prometheus_client import CollectorRegistry, Metric, generate_latest
from prometheus_client.parser import text_string_to_metric_families
from prometheus_client.registry import Collector

from symint.distributed.meter import RayRecorder

# Most of a node's page is Ray's own series, which would be slow to parse.
_EXPOSED = re.compile(r"^(?:# \w+ )?ray_(?:symint|serve_deployment|serve_autoscaling)_.*\n", re.MULTILINE)


class RayMeter(RayRecorder):
    def expose(self) -> str:
        """Every node's share, as one page. So Prometheus needs one target, and never holds Ray's token."""
        registry = CollectorRegistry()
        registry.register(_AllNodes())
        return generate_latest(registry).decode()


class _AllNodes(Collector):
    def collect(self) -> Iterable[Metric]:
        families: dict[str, Metric] = {}
        for node in (node for node in ray.nodes() if node["Alive"]):
            page = _scrape(node["NodeManagerAddress"], node["MetricsExportPort"])
            for family in text_string_to_metric_families("".join(_EXPOSED.findall(page))):
                if families.setdefault(family.name, family) is not family:
                    families[family.name].samples += family.samples
        return families.values()


def _scrape(host: str, port: int) -> str:
    address = f"[{host}]" if ":" in host else host
    request = urllib.request.Request(f"http://{address}:{port}/metrics")
    if token := _ray_token():
        request.add_header("Authorization", f"Bearer {token}")
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))  # the token must not reach a proxy
    with suppress(OSError), direct.open(request, timeout=5) as response:  # one lost node must not hide the rest
        return str(response.read().decode())
    return ""


def _ray_token() -> str:
    """Reads Ray's token from where Ray itself looks for it."""
    file = Path(os.environ.get("RAY_AUTH_TOKEN_PATH") or Path.home() / ".ray" / "auth_token")
    return os.environ.get("RAY_AUTH_TOKEN") or (file.read_text().strip() if file.is_file() else "")
