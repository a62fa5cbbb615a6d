"""Installs the data source, the folder and the dashboards in a Grafana, changing only what differs."""

from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import urlsplit

from grafana_client.api import GrafanaApi
from grafana_client.client import GrafanaException

from symint.distributed.monitoring.dashboards import DATA_SOURCE, dashboards
from symint.errors import InputError

FOLDER = "symint"
LOCAL_PROMETHEUS = "http://localhost:9090"
SECONDS = 15


def install(url: str, token: str, prometheus: str | None) -> Iterator[str]:
    """Yields a line for each thing. Without `prometheus`, a data source that exists keeps its address."""
    parts = _checked("--url", url)
    if prometheus:
        _checked("--prometheus", prometheus)
    if not (token.isascii() and token.isprintable()):
        raise InputError("bad_token", "the token holds characters that no Grafana token has")
    # The client puts "api" straight after the path.
    grafana = GrafanaApi.from_url(parts._replace(path=parts.path.rstrip("/") + "/").geturl(), token, SECONDS)
    try:
        health = _find(grafana.client.GET, "/health")  # the client's own check uses an undocumented route
        if not health or "database" not in health:
            raise _not_grafana(url)
        yield f"data source {DATA_SOURCE['uid']}: {_install_data_source(grafana, prometheus)}"
        yield f"folder {FOLDER}: {_install_folder(grafana)}"
        for uid, model in dashboards().items():
            yield f"dashboard {uid}: {_install_dashboard(grafana, model)}"
    except GrafanaException as error:
        causes = {
            0: f"cannot reach Grafana at {url}: no answer in {SECONDS} s",
            401: f"Grafana at {url} refused the token: it is wrong or has expired",
            403: f"Grafana at {url} does not let this token make the change: its service account needs the Admin role",
        }
        cause = causes.get(error.status_code, f"Grafana at {url} answered: {str(error).replace(token, '***')[:300]}")
        raise InputError("grafana", cause) from None
    except (ValueError, TypeError, KeyError) as error:
        raise (error if isinstance(error, InputError) else _not_grafana(url)) from None
    except OSError as error:
        raise InputError("grafana", f"cannot reach Grafana at {url}: {type(error).__name__}") from None


def _checked(option: str, url: str) -> Any:
    """The message leaves the address out, since it may hold a password."""
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and "@" not in parts.netloc:
            return parts
    except ValueError:
        pass
    raise InputError("bad_option", f"{option} must look like http://HOST:PORT, with no user or password")


def _not_grafana(url: str) -> InputError:
    return InputError("grafana", f"{url} answers, but not as Grafana does: give the address of its home page")


def _find(get: Callable[..., Any], *arguments: str) -> dict[str, Any] | None:
    try:
        return dict(get(*arguments))
    except GrafanaException as error:
        if error.status_code == 404:
            return None
        raise


def _install_data_source(grafana: Any, url: str | None) -> str:
    uid = DATA_SOURCE["uid"]
    if (found := _find(grafana.datasource.get_datasource_by_uid, uid)) is None:
        grafana.datasource.create_datasource(
            DATA_SOURCE | {"name": uid, "access": "proxy", "url": url or LOCAL_PROMETHEUS}
        )
        return "created"
    if url in (None, found["url"]):
        return "unchanged"
    grafana.datasource.update_datasource_by_uid(uid, found | {"url": url})
    return "updated"


def _install_folder(grafana: Any) -> str:
    if _find(grafana.folder.get_folder, FOLDER):
        return "unchanged"
    grafana.folder.create_folder(FOLDER, FOLDER)
    return "created"


def _install_dashboard(grafana: Any, model: dict[str, Any]) -> str:
    found = _find(grafana.dashboard.get_dashboard, model["uid"])
    if (
        found
        and found["meta"].get("folderUid") == FOLDER
        and all(found["dashboard"].get(key) == model[key] for key in model)
    ):
        return "unchanged"
    grafana.dashboard.update_dashboard({"dashboard": model, "folderUid": FOLDER, "overwrite": True})
    return "updated" if found else "created"
