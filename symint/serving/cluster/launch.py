"""Runs the application until it is told to stop. Import this only inside `distributed.cluster.connect`."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from ray import serve
from ray.exceptions import RayError
from ray.serve.context import _get_global_client
from ray.serve.exceptions import RayServeException

from symint.errors import InputError
from symint.serving.cluster.application import ENSEMBLE, QUIET, bind
from symint.serving.cluster.proxy import CONTROLLER_OPTIONS
from symint.serving.listening import Address
from symint.serving.settings import Access, Limits

NAME = "symint"


def serve_on_ray(
    where: Address,
    places: Sequence[str],
    limits: Limits,
    access: Access,
    on_ready: Callable[[], None],
    *,
    behind_proxy: bool,
) -> None:
    """Serve's proxy finds the ensemble on any node. On one machine the ensemble can hold the port itself, which is
    much faster. On a shared cluster, stopping takes away only this application."""
    logging.getLogger("ray.serve").setLevel(logging.ERROR)
    application = bind(places, limits, access, None if behind_proxy else where)
    if NAME in serve.status().applications:
        raise InputError("in_use", f"this cluster already serves an application named {NAME}")
    if behind_proxy:
        _start_proxy(where)
    else:
        serve.start(proxy_location="Disabled", logging_config=QUIET)
    try:
        serve.run(application, name=NAME, logging_config=QUIET)
        on_ready()
        while NAME in serve.status().applications:
            time.sleep(5)
    except KeyboardInterrupt:
        pass
    finally:
        asyncio.run(_stop(limits.max_drain_seconds + 1, is_private=not behind_proxy))


def _start_proxy(where: Address) -> None:
    serve.start(
        proxy_location="HeadOnly",
        http_options=where._asdict(),
        logging_config=QUIET,
        controller_options=CONTROLLER_OPTIONS,
    )
    # Serve keeps the address that it was first started with, and has no public call that tells it.
    if (client := _get_global_client()) and (used := (client.http_config.host, client.http_config.port)) != where:
        raise InputError("in_use", f"Serve already runs on this cluster: pass its --host {used[0]} --port {used[1]}")


async def _stop(seconds: float, is_private: bool) -> None:
    await _drain(seconds)
    logging.getLogger("ray").setLevel(logging.CRITICAL)  # it would report each actor that it ends as a failure
    if is_private:  # the whole of Ray ends next, much sooner than Serve would end its replicas
        return
    if serve.status().applications.keys() - {NAME}:
        serve.delete(NAME)
    else:
        await serve.shutdown_async()


async def _drain(seconds: float) -> None:
    """Serve's own shutdown would cut the connections of the requests in flight."""
    application = serve.status().applications.get(NAME)
    ensemble = application.deployments.get(ENSEMBLE) if application else None
    if ensemble and "RUNNING" in ensemble.replica_states:
        with suppress(TimeoutError, RayError, RayServeException):
            await serve.get_app_handle(NAME).broadcast("drain").results_async(timeout_s=seconds)
        await asyncio.sleep(0.2)  # for the last answers to reach their callers
