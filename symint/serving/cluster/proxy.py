"""What runs in Serve's proxy, which would answer a bare 500 to the requests that a lost ensemble was working on."""

import json
from dataclasses import dataclass

from starlette.middleware import Middleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from symint.errors import Failure

# The proxy inherits this from Serve's controller. The configs in deployments/ repeat it.
CONTROLLER_OPTIONS = {
    "runtime_env": {
        "env_vars": {
            "RAY_SERVE_HTTP_PROXY_CALLBACK_IMPORT_PATH": f"{__name__}.middlewares",
            # With Serve's 5 s, a proxy that starts slowly on a busy node is killed, and the command fails.
            "RAY_SERVE_PROXY_READY_CHECK_TIMEOUT_S": "30",
        }
    }
}
_LOST = Failure(code="unavailable", message="the replica that had this request was lost: send it again", column=None)


def middlewares() -> list[Middleware]:
    return [Middleware(LostRequests)]


@dataclass
class LostRequests:
    """Answers 503 where the proxy ends a request without any reply."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        has_replied = False

        async def noting_reply(message: Message) -> None:
            nonlocal has_replied
            has_replied = True
            await send(message)

        await self.app(scope, receive, noting_reply)
        if scope["type"] == "http" and not has_replied:
            headers = [(b"content-type", b"application/json"), (b"retry-after", b"1")]
            await send({"type": "http.response.start", "status": 503, "headers": headers})
            await send({"type": "http.response.body", "body": json.dumps({"error": _LOST}).encode()})
