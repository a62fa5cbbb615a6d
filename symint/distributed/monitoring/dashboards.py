"""The Grafana dashboards. `symint dashboard --output deployments/grafana` rewrites the shipped copies."""

import json
from typing import Any, NamedTuple

from symint.distributed.monitoring.metrics import Metric

DATA_SOURCE = {"type": "prometheus", "uid": "symint-prometheus"}


class Panel(NamedTuple):
    title: str
    unit: str  # Grafana's name for it
    queries: dict[str, str]  # by legend


def _rate(series: Metric | str, by: str = "", where: str = "") -> str:
    return f"sum{f' by ({by})' if by else ''} (rate({series}{f'{{{where}}}' if where else ''}[$__rate_interval]))"


def _share(metric: Metric, part: str, whole: str = "", by: str = "") -> str:
    """A part that has never been counted has no series, and is then zero."""
    total = _rate(metric, by, whole)
    return f"({_rate(metric, by, part)} or 0 * {total}) / ({total} > 0)"


def _mean(histogram: Metric, by: str) -> str:
    return f"{_rate(f'{histogram}_sum', by)} / ({_rate(f'{histogram}_count', by)} > 0)"


def _latency(quantile: float) -> str:
    buckets = _rate(f"{Metric.REQUEST_SECONDS}_bucket", "le", 'route="/v1/integrate"')
    return f"histogram_quantile({quantile}, {buckets})"


_SERVICE = (
    Panel("Requests", "reqps", {"{{route}}": _rate(Metric.REQUESTS, "route", 'route=~"/v1/.*"')}),
    Panel("Latency of one integral", "s", {"median": _latency(0.5), "95%": _latency(0.95), "99%": _latency(0.99)}),
    Panel(
        "Solved, of valid integrals",
        "percentunit",
        {"solved": _share(Metric.INTEGRALS, 'status=~"solved|diverges"', 'status!="invalid"')},
    ),
    Panel(
        "Refused and failed requests",
        "percentunit",
        {"429": _share(Metric.REQUESTS, 'code="429"'), "5xx": _share(Metric.REQUESTS, 'code=~"5.."')},
    ),
    Panel("Integrals by status", "ops", {"{{status}}": _rate(Metric.INTEGRALS, "status")}),
    Panel("Answers by source", "ops", {"{{source}}": _rate(Metric.INTEGRALS, "source", 'status="solved"')}),
    Panel(
        "Candidates accepted",
        "percentunit",
        {"{{model}}": _share(Metric.CANDIDATES, 'verdict=~"proved|numeric"', by="model")},
    ),
    Panel("Mean batch size", "none", {"{{stage}}": _mean(Metric.BATCH_SIZE, "stage")}),
    Panel("Deployments that answer", "none", {"{{deployment}}": f"min by (deployment) ({Metric.DEPLOYMENT_UP})"}),
    Panel("Replicas", "none", {"{{deployment}}": "sum by (deployment) (ray_serve_deployment_replica_healthy)"}),
    # It shows totals, since a rate would miss the first of each cause.
    Panel("Workers ended", "none", {"{{cause}}": f"sum by (cause) ({Metric.WORKERS_ENDED}) or on () vector(0)"}),
    Panel("Calculations", "ops", {"{{mode}}, {{status}}": _rate(Metric.CALCULATIONS, "mode, status")}),
    Panel("Arithmetic steps by source", "ops", {"{{source}}": _rate(Metric.ARITHMETIC_STEPS, "source")}),
)
_EACH_MODEL = "{{search}}: {{model}}"
_TUNING = (
    Panel("Best validation accuracy", "percentunit", {_EACH_MODEL: f"max by (search, model) ({Metric.BEST_ACCURACY})"}),
    Panel("Trials", "none", {"{{search}}: {{state}}": f"sum by (search, state) ({Metric.TRIALS})"}),
    Panel("Latest validation loss", "none", {_EACH_MODEL: f"min by (search, model) ({Metric.TRIAL_LOSS})"}),
    Panel("Epochs trained", "none", {_EACH_MODEL: f"sum by (search, model) ({Metric.TRIAL_EPOCHS})"}),
)
_ROWS_LEFT = f"min by (output) ({Metric.JOB_ROWS_LEFT})"
_BATCH = (
    Panel("Rows left", "none", {"{{output}}": _ROWS_LEFT}),
    Panel("Time left", "s", {"{{output}}": f"{_ROWS_LEFT} / ({_rate(Metric.JOB_ROWS, 'output')} > 0)"}),
    Panel("Rows by status", "rowsps", {"{{output}}: {{status}}": _rate(Metric.JOB_ROWS, "output, status")}),
    Panel("Busy workers", "none", {"{{output}}": _rate(Metric.JOB_BUSY_SECONDS, "output")}),
)
_LEARNING = (
    Panel("Held-out score", "percent", {"{{output}}: {{when}}": f"max by (output, when) ({Metric.LEARNING_SCORE})"}),
    Panel("Round", "none", {"{{output}}: {{which}}": f"max by (output, which) ({Metric.LEARNING_ROUND})"}),
    Panel("Problems left", "none", {"{{output}}: {{stage}}": f"min by (output, stage) ({Metric.LEARNING_LEFT})"}),
)
_BOARDS = {"service": _SERVICE, "tuning": _TUNING, "batch": _BATCH, "learning": _LEARNING}


def dashboards() -> dict[str, dict[str, Any]]:
    """Each one's JSON model, by its uid."""
    return {
        f"symint-{name}": {
            "uid": f"symint-{name}",
            "title": f"symint {name}",
            "tags": ["symint"],
            "schemaVersion": 39,
            "refresh": "30s",
            "time": {"from": "now-1h" if name == "service" else "now-6h", "to": "now"},
            "panels": [_lay_out(index, panel) for index, panel in enumerate(panels)],
        }
        for name, panels in _BOARDS.items()
    }


def as_files() -> dict[str, str]:
    return {f"{uid}.json": json.dumps(model, indent=1) + "\n" for uid, model in dashboards().items()}


def _lay_out(index: int, panel: Panel) -> dict[str, Any]:
    return {
        "id": index + 1,
        "type": "timeseries",
        "title": panel.title,
        "datasource": DATA_SOURCE,
        "gridPos": {"x": index % 2 * 12, "y": index // 2 * 8, "w": 12, "h": 8},
        "fieldConfig": {"defaults": {"unit": panel.unit, "min": 0}, "overrides": []},
        "targets": [
            {"refId": name, "expr": query, "legendFormat": legend}
            for name, (legend, query) in zip("ABCDEFGH", panel.queries.items(), strict=False)
        ],
    }
