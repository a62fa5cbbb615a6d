"""Other deployments, as the ensemble sees them: handles that know when they are down."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ray.exceptions import RayError
from ray.serve.exceptions import RayServeException
from ray.serve.handle import DeploymentHandle

from symint.distributed.monitoring.metrics import Metric, Recorder
from symint.serving.jobs import ModelQuestion, UnavailableError

PATIENCE = 1.0  # seconds without an answer, after which a deployment is asked whether it is there
MODEL_PING_SECONDS = 3.0  # short, since other models can stand in
PING_SECONDS = 60.0  # long enough for a replica to be replaced on a busy machine
ATTEMPTS = 3  # a replica may die at work, and nothing here has side effects

_FAILURES = (RayError, RayServeException)


class Link:
    """Serve holds a call until there is a replica for it, however long that takes. A link gives up on a deployment
    that cannot even answer a ping, fails at once while it is down, and keeps pinging until it is back."""

    def __init__(self, handle: DeploymentHandle[Any], ping_seconds: float = PING_SECONDS) -> None:
        self.name = handle.deployment_name
        self._handle, self._ping_seconds = handle, ping_seconds
        self._pinging: asyncio.Task[bool] | None = None
        self._watching: asyncio.Task[None] | None = None

    @property
    def is_down(self) -> bool:
        return self._watching is not None and not self._watching.done()

    async def call(self, *arguments: Any) -> Any:
        for attempt in range(ATTEMPTS):
            # For a moment Serve still routes to a replica that has died, so a retry waits until a ping gets through.
            if self.is_down or (attempt and not await self.check()):
                break
            with suppress(*_FAILURES):
                return await self._attempt(arguments)
        raise UnavailableError(f"the deployment {self.name} is not answering")

    async def _attempt(self, arguments: tuple[Any, ...]) -> Any:
        response: Any = self._handle.remote(*arguments)
        answer = asyncio.ensure_future(response)
        try:
            while not (await asyncio.wait([answer], timeout=PATIENCE))[0]:
                checking = asyncio.ensure_future(self.check())
                await asyncio.wait([answer, checking], return_when=asyncio.FIRST_COMPLETED)
                if not answer.done() and self.is_down:
                    raise RayServeException(f"{self.name} is down")
            return answer.result()
        finally:
            if not answer.done():
                answer.cancel()
                response.cancel()

    async def check(self) -> bool:
        """Whether it is up. Callers share one ping."""
        if self.is_down:
            return False
        if self._pinging is None or self._pinging.done():
            self._pinging = asyncio.create_task(self._ping())
        if not await asyncio.shield(self._pinging) and not self.is_down:
            self._watching = asyncio.create_task(self.wait_until_up())
        return not self.is_down

    async def wait_until_up(self) -> None:
        while not await self._ping():
            pass

    async def _ping(self) -> bool:
        """Whether the deployment answers. Only silence shows that it is down.

        An error comes from one replica, which Serve will replace.
        """
        with suppress(TimeoutError):
            async with asyncio.timeout(self._ping_seconds):
                while not await self._ping_once():
                    await asyncio.sleep(0.2)
                return True
        return False

    async def _ping_once(self) -> bool:
        response: Any = self._handle.ping.remote()
        try:
            await asyncio.ensure_future(response)
        except _FAILURES:
            return False
        except asyncio.CancelledError:
            response.cancel()
            raise
        return True


class RemoteModels:
    """A deployment holds the model of its name from every set, so another set costs no more processes."""

    def __init__(self, handles: Mapping[str, DeploymentHandle[Any]], meter: Recorder) -> None:
        self.links, self._meter = {name: Link(handle, MODEL_PING_SECONDS) for name, handle in handles.items()}, meter

    async def ask(self, question: ModelQuestion) -> Any:
        """Returns None if the model is down, or if it came with a promoted set and has no deployment."""
        if link := self.links.get(question.model):
            with suppress(UnavailableError):
                return await link.call(question)
        self._meter.record(Metric.MODEL_MISSES, 1, question.model)
        return None
