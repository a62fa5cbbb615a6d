"""What every request passes first: who may call, how much they may send, and whether they are still there."""

import asyncio
import hmac
import logging
import time
from collections.abc import Awaitable, Collection, Mapping
from typing import Any

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from symint.distributed.monitoring.metrics import Metric
from symint.errors import Failure
from symint.serving.jobs import UnavailableError
from symint.serving.replies import FAULT, Reply, encoded
from symint.serving.service import Service
from symint.serving.settings import TOKEN_VARIABLE, Access, digest, is_loopback

RETRY_AFTER = {"Retry-After": "1"}

_GUARDED = ("/v1/", "/metrics")  # the page, the description of the routes and the health check hold no secret

_log = logging.getLogger(__name__)


def reply(content: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(encoded(content), status, headers, "application/json")


def passed_on(answer: Reply) -> Response:
    return Response(answer.body, answer.status, RETRY_AFTER if answer.status == 503 else None, "application/json")


def refuse(
    status: int, code: str, message: str, column: int | None = None, headers: Mapping[str, str] | None = None
) -> Response:
    return reply({"error": Failure(code=code, message=message, column=column)}, status, headers)


class Guard:
    def __init__(self, app: ASGIApp, service: Service, access: Access, routes: Collection[str]) -> None:
        self._app, self._service, self._access, self._routes = app, service, access, routes
        self._meter, self._max_body_bytes = service.meter, service.limits.max_body_bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "").removeprefix(scope.get("root_path", ""))
        if scope["type"] != "http" or not path.startswith(_GUARDED):
            return await self._app(scope, receive, send)
        started, status = time.perf_counter(), None

        async def noting_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            async with self._service.visit():
                await self._pass_on(scope, receive, noting_status)
        except UnavailableError as error:
            await refuse(503, "unavailable", str(error), headers=RETRY_AFTER)(scope, receive, noting_status)
        except Exception:
            _log.exception("%s failed", path if path in self._routes else "a request")
            if status is None:
                await reply({"error": FAULT}, 500)(scope, receive, noting_status)
        finally:
            route = path if path in self._routes else "other"  # or callers could mint series without end
            self._meter.record(Metric.REQUESTS, 1, route, str(status or "abandoned"))
            self._meter.record(Metric.REQUEST_SECONDS, time.perf_counter() - started, route)

    async def _pass_on(self, scope: Scope, receive: Receive, send: Send) -> None:
        if refusal := self._refusal(scope):
            return await refusal(scope, receive, send)
        body, more = bytearray(), True
        while more:
            if (message := await receive())["type"] != "http.request":
                return None
            body += message.get("body", b"")
            more = message.get("more_body", False)
            if len(body) > self._max_body_bytes:
                cause = f"the body is over this server's cap of {self._max_body_bytes:,} bytes (max_body_bytes)"
                return await refuse(413, "max_body_bytes", cause)(scope, receive, send)
        unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        # A body is JSON whatever its sender calls it, so that a plain `curl -d` works.
        headers = [header for header in scope["headers"] if header[0] != b"content-type"]
        scope = {**scope, "headers": [*headers, (b"content-type", b"application/json")]}
        return await _until_hang_up(self._app(scope, replay, send), receive)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        if self._access.token_digest:
            scheme, _, token = headers.get("authorization", "").partition(" ")
            # The header holds UTF-8, some of whose bytes would count as blanks in Latin-1.
            sent = digest(token.encode("latin-1").strip())
            if scheme.lower() == "bearer" and hmac.compare_digest(sent, self._access.token_digest):
                return None
            cause = "send this server's token in the header 'Authorization: Bearer TOKEN'"
            return refuse(401, "unauthorized", cause, headers={"WWW-Authenticate": "Bearer"})
        if self._access.anonymous:
            return None
        # Serve's own config decides where it listens, so the address cannot be trusted to be loopback.
        if not (scope.get("client") and is_loopback(scope["client"][0])):
            return refuse(403, "forbidden", f"this server answers only its own machine until {TOKEN_VARIABLE} is set")
        if scope["method"] == "POST" and headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
            return refuse(403, "forbidden", "a page from another site may not use this server")
        return None


async def _until_hang_up(answering: Awaitable[None], receive: Receive) -> None:
    """Once the body has been read, the only message that can come says that the client has left."""

    async def watch() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        deadline.reschedule(0)

    try:
        async with asyncio.timeout(None) as deadline:
            watching = asyncio.create_task(watch())
            await answering
    except TimeoutError:
        if not deadline.expired():
            raise
    finally:
        watching.cancel()
