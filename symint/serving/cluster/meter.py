"""Gathers the metrics of every replica, and of any job on the same cluster."""

import os
import urllib.request
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import ray

from symint.distributed.meter import RayRecorder

_EXPOSED = ("ray_symint_", "ray_serve_deployment_", "ray_serve_autoscaling_")


class RayMeter(RayRecorder):
    def expose(self) -> str:
        """Every node's share, as one page. So Prometheus needs one target, and never holds Ray's token."""
        families: dict[str, dict[str, None]] = defaultdict(dict)  # the format wants a family's lines together
        for node in (node for node in ray.nodes() if node["Alive"]):
            family = ""
            for line in _scrape(node["NodeManagerAddress"], node["MetricsExportPort"]):
                family = line.split()[2] if line.startswith(("# HELP ", "# TYPE ")) else family
                if family.startswith(_EXPOSED):
                    families[family][line] = None
        return "".join(f"{line}\n" for lines in families.values() for line in lines)


def _scrape(host: str, port: int) -> list[str]:
    address = f"[{host}]" if ":" in host else host
    request = urllib.request.Request(f"http://{address}:{port}/metrics")
    if token := _ray_token():
        request.add_header("Authorization", f"Bearer {token}")
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))  # the token must not reach a proxy
    with suppress(OSError), direct.open(request, timeout=5) as response:  # one lost node must not hide the rest
        return list(response.read().decode().splitlines())
    return []


def _ray_token() -> str:
    """From where Ray itself looks."""
    file = Path(os.environ.get("RAY_AUTH_TOKEN_PATH") or Path.home() / ".ray" / "auth_token")
    return os.environ.get("RAY_AUTH_TOKEN") or (file.read_text().strip() if file.is_file() else "")
