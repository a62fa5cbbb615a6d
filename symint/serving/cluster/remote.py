"""Other deployments, as the ensemble sees them: handles that know when they are down."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ray.exceptions import RayError
from ray.serve.exceptions import RayServeException
from ray.serve.handle import DeploymentHandle

from symint.budget import charge, time_left, uncounted, wait_for
from symint.core.expression import Expression
from symint.distributed.monitoring.metrics import Metric
from symint.engine.proposers import Ensemble, ModelDownError, Proposals
from symint.models.folders import ModelSet
from symint.models.model import Codec
from symint.serving.ensembles import Ensembles
from symint.serving.metrics import Meter
from symint.serving.service import UnavailableError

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


class Question(NamedTuple):
    model_set: tuple[str, str]  # its place and its digest
    integrands: list[Expression]
    beam: int
    seconds: float
    is_quick: bool  # from the quick lane


class RemoteModel:
    """A `Proposer` for the engine's threads. Handles live on the event loop, so each call goes there."""

    def __init__(self, link: Link, model_set: tuple[str, str], codec: Codec, meter: Meter, is_quick: bool) -> None:
        self._link, self._model_set, self._codec, self._meter = link, model_set, codec, meter
        self._loop, self._is_quick = asyncio.get_running_loop(), is_quick

    def ask(self, integrands: Sequence[Expression], beam: int) -> Callable[[], Proposals]:
        proposals: Proposals = [[] for _ in integrands]
        if not (rows := [row for row, each in enumerate(integrands) if self._codec.read(each) is not None]):
            return lambda: proposals  # no hop is needed to learn that
        question = Question(self._model_set, [integrands[row] for row in rows], beam, time_left(), self._is_quick)
        pending = asyncio.run_coroutine_threadsafe(self._link.call(question), self._loop)

        def wait() -> Proposals:
            try:
                with uncounted():  # queueing is no integral's fault, but the model's own work is
                    answers, seconds = wait_for(pending.result, TimeoutError)
            except UnavailableError:
                self._meter.record(Metric.MODEL_MISSES, 1, self._codec.name)
                raise ModelDownError from None
            finally:
                pending.cancel()  # if the work was stopped, so is the model's
            charge(seconds)
            for row, candidates in zip(rows, answers, strict=True):
                proposals[row] = candidates
            return proposals

        return wait


class RemoteSets(NamedTuple):
    """A deployment holds the model of its name from every set, so another set costs no more processes. A policy is
    asked about each goal, in less time than a hop would take, so it runs where the search does."""

    by_place: Mapping[str, ModelSet[Codec]]
    has_specialist: bool
    handles: Mapping[str, Any]  # applications, which Serve turns into handles

    def connect(self, meter: Meter, *, is_quick: bool) -> tuple[Ensembles, list[Link]]:
        links = {name: Link(handle, MODEL_PING_SECONDS) for name, handle in self.handles.items()}

        def through_links(model_set: ModelSet[Codec]) -> Ensemble:
            codecs, known_as = (
                {name: each.codec for name, each in model_set.models.items()},
                (model_set.place, model_set.digest),
            )
            models = {
                name: RemoteModel(links[name], known_as, codec, meter, is_quick) for name, codec in codecs.items()
            }
            return Ensemble.of(model_set.label, models, codecs.values(), model_set.policy)

        (ensembles := Ensembles(self.by_place, through_links, self.has_specialist)).follow()
        return ensembles, list(links.values())
