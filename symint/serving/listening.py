"""Opens a port, and serves the application on it with uvicorn."""

import errno
import math
import socket
from collections.abc import Callable
from typing import NamedTuple

import uvicorn
from starlette.types import ASGIApp

from symint.errors import InputError
from symint.serving.service import Service


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"http://{f'[{self.host}]' if ':' in self.host else self.host}:{self.port}/"

    def listen(self, shared: bool = False) -> socket.socket:
        """Processes that share a port each get some of its connections."""
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            return socket.create_server(self, family=family, backlog=2048, reuse_port=shared)
        except (OSError, TypeError, ValueError) as error:
            place = f"port {self.port} of {self.host}"
            if getattr(error, "errno", None) == errno.EADDRINUSE:
                raise InputError("port_in_use", f"{place} is in use: choose another with --port") from None
            raise InputError("bad_address", f"cannot listen on {place}: {error}") from None


class HttpServer(uvicorn.Server):
    def __init__(self, app: ASGIApp, service: Service, on_ready: Callable[[], None] = lambda: None) -> None:
        super().__init__(
            uvicorn.Config(
                app,
                log_level="warning",
                proxy_headers=False,
                ws="none",
                lifespan="off",
                timeout_keep_alive=90,  # longer than clients keep theirs, or one may send on a connection just closed
                timeout_graceful_shutdown=math.ceil(service.limits.max_drain_seconds) + 1,  # for a slow reader
            )
        )
        self.service, self._on_ready = service, on_ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.service.close()
        await super().shutdown(sockets)
