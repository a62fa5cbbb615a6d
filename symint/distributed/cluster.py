"""The one place where Ray is started or joined."""

import logging
import os
import secrets
import signal
import site
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from symint.distributed import reaper
from symint.errors import InputError

# Ray reads some of these as it is imported.
_ALWAYS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "http://127.0.0.1:1/",
    "RAY_ENABLE_AUTO_CONNECT": "0",  # else a Data thread that outlives shutdown starts a Ray with the defaults
    "RAY_DATA_DISABLE_PROGRESS_BARS": "1",
    "TUNE_DISABLE_AUTO_CALLBACK_LOGGERS": "1",
    "TUNE_DISABLE_SIGINT_HANDLER": "1",  # a search resumes from its study, and needs no last snapshot
    "TUNE_WARN_INSUFFICENT_RESOURCE_THRESHOLD_S": "3600",
}
_PRIVATE = "symint-private"  # a label on the node
_CLOUD_SETTINGS = (".aws", ".azure", ".boto", ".config/gcloud", ".hadoop", ".s3cfg")


@contextmanager
def connect(
    address: str | None = None, settings: Mapping[str, str] | None = None, *, forwards_logs: bool = False
) -> Iterator[None]:
    """Joins the cluster at `address` or RAY_ADDRESS, or else starts a private one, which ends with the block.

    A private Ray listens on loopback, contacts nothing outside the machine, and has a home folder of its own.
    `settings` are environment variables for its processes, where the user has not set them. With `forwards_logs`,
    what they write to stderr comes to this process's too.
    """
    address = address or os.environ.get("RAY_ADDRESS") or "local"
    with ExitStack() as stack:
        stack.enter_context(_environment(_ALWAYS))
        stack.enter_context(redirect_stdout(sys.stderr))  # Ray prints, and stdout is for results
        if address == "local":
            home = stack.enter_context(_private_home())
            stack.enter_context(_environment({**(settings or {}), **os.environ, **_make_private(home)}))
            options: dict[str, Any] = {"include_dashboard": False, "labels": {_PRIVATE: "1"}, "_temp_dir": str(home)}
        else:
            _check_reachable(address)
            options = {}

        import ray

        stack.callback(ray.shutdown)
        try:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=forwards_logs, **options)
        except ConnectionError as error:
            raise InputError("no_cluster", f"cannot join the Ray cluster at {address}: {error}") from None
        stack.enter_context(_sigterm_as_interrupt())
        yield


def is_private() -> bool:
    """Whether `connect` started the Ray that is in use."""
    import ray

    return _PRIVATE in ray.get_runtime_context().get_node_labels()


@contextmanager
def _private_home() -> Iterator[Path]:
    """Yields a temporary folder. If this process is killed, the reaper removes it and ends what is left of Ray."""
    # Socket paths are limited to about 100 bytes, and Ray adds 60 to this one.
    parent = "/tmp" if os.name == "posix" and len(tempfile.gettempdir()) > 20 else None
    scratch = tempfile.TemporaryDirectory(prefix="symint-", dir=parent, ignore_cleanup_errors=True)
    command, unheard = [sys.executable, "-I", "-S", reaper.__file__, scratch.name], subprocess.DEVNULL
    # In a session of its own it also outlives a signal to the command's whole process group.
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=unheard, stderr=unheard, start_new_session=True
    ) as process:
        try:
            with scratch:
                yield Path(scratch.name)
        finally:
            process.kill()


def _make_private(home: Path) -> dict[str, str]:
    # Without this file Ray asks cloud metadata addresses where it is, even with usage reports turned off.
    (home / "ray_bootstrap_config.yaml").write_text("{}\n")
    for name in _CLOUD_SETTINGS:
        if (original := Path.home() / name).exists():
            (home / name).parent.mkdir(exist_ok=True)
            with suppress(OSError):  # Windows may forbid links
                (home / name).symlink_to(original)
    return {
        "HOME": str(home),
        "USERPROFILE": str(home),  # the home on Windows
        "PYTHONUSERBASE": site.getuserbase(),  # packages from `pip install --user` stay visible
        "RAY_AUTH_TOKEN": secrets.token_hex(32),
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # binds to loopback, on Linux too
    }


def _check_reachable(address: str) -> None:
    """Ray would retry a wrong address for minutes."""
    if address == "auto":
        return
    try:
        parts = urlsplit(f"//{address}")
        if "://" in address or not parts.hostname or not parts.port:
            raise ValueError("give the head node as HOST:PORT (Ray Data cannot work through ray:// or http://)")
        socket.create_connection((parts.hostname, parts.port), timeout=10).close()
    except (OSError, ValueError) as error:
        raise InputError("no_cluster", f"cannot join the Ray cluster at {address}: {error}") from None


@contextmanager
def _environment(values: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ.get(name) for name in values}
    os.environ.update(values)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value


@contextmanager
def _sigterm_as_interrupt() -> Iterator[None]:
    """Turns SIGTERM into an interrupt, so that a scheduler's stop cleans up as Ctrl-C does."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)
