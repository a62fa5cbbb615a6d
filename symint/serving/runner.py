"""Takes jobs through a pool of workers, and sees that each item gets an answer, whatever becomes of its worker."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

from symint.distributed.monitoring.metrics import Recorder
from symint.errors import InputError
from symint.serving.jobs import Job, Kind, ModelQuestion, Setback, SympyQuestion, UnavailableError
from symint.serving.replies import Reply, notice_of, stand_in
from symint.serving.settings import Limits
from symint.serving.workers.messages import Equipment
from symint.serving.workers.pool import Lane, Pool
from symint.serving.workers.turns import Account, Relay, SetbackError, Turn

LARGEST_BATCH = 64  # integrands that a model is asked about together

AskModel: TypeAlias = Callable[[ModelQuestion], Awaitable[Any]]


class Runner:
    def __init__(
        self, limits: Limits, equipment: Equipment, meter: Recorder, ask_model: AskModel | None = None
    ) -> None:
        """`ask_model` is for workers that have no models of their own."""
        self.pool, self._limits, self._ask_model = Pool(limits, equipment, meter), limits, ask_model
        # Integrals alone could fill the slow lane for minutes, so an eighth of it is kept for the other kinds of work.
        self._integrating = asyncio.Semaphore(max(1, self.pool.slow.size * 7 // 8))

    def quick_turn(self) -> AbstractAsyncContextManager[Turn]:
        return Turn.taken(self.pool, self.pool.quick, Account())

    async def run_quickly(self, turn: Turn, job: Job) -> list[Reply | None]:
        """Returns None for each integral that is left, which includes all that a lost worker had not settled."""
        replies: list[Reply | None] = []
        self._note_sets(job)
        with suppress(SetbackError):
            await turn.run(job, replies.append, partial(self._relay, turn.account, is_quick=True), len(job.items))
        return replies + [None] * (len(job.items) - len(replies))

    async def run(self, job: Job) -> list[Reply] | InputError:
        """Bad input is returned, since Ray would log a raised error as a fault."""
        replies: dict[int, Reply] = {}
        account = Account(job.age)
        self._note_sets(job)
        is_capped = job.kind in (Kind.INTEGRATE, Kind.VERIFY_BATCH)
        try:
            async with (
                asyncio.timeout(self._limits.max_batch_seconds if is_capped else None),
                self._integrating if job.kind is Kind.INTEGRATE else nullcontext(),
            ):
                if job.kind is Kind.INTEGRATE and len(job.items) > 1:
                    await self._first_round(job, replies, account)
                await self._finish(job, replies, account)
        except TimeoutError:
            pass
        except InputError as error:
            return error
        late = partial(stand_in, job, setback=Setback.OVER_THE_CAP, seconds=0.0, limits=self._limits)
        return [replies.get(row) or late(item) for row, item in enumerate(job.items)]

    async def _first_round(self, job: Job, replies: dict[int, Reply], account: Account) -> None:
        """Settles a batch's easy rows first, so that hard ones cannot use up their time."""
        for first in range(0, len(job.items), LARGEST_BATCH):
            rows = range(len(job.items))[first : first + LARGEST_BATCH]
            with suppress(SetbackError):
                await self._run_rows(replace(job, kind=Kind.FIRST_ROUND), rows, replies, account)

    async def _finish(self, job: Job, replies: dict[int, Reply], account: Account) -> None:
        """A setback costs only the row that was in hand. The others go on in another worker."""

        def left() -> list[int]:
            return [row for row in range(len(job.items)) if row not in replies]

        while (rows := left()) or not job.items:  # A job without items still has its options checked.
            try:
                return await self._run_rows(job, rows, replies, account)
            except SetbackError as error:
                if not (rows := left()):
                    return None
                replies[rows[0]] = await self._after(error, job, rows[0], account)
        return None

    async def _after(self, error: SetbackError, job: Job, row: int, account: Account) -> Reply:
        """A row whose worker was lost is tried once more, in what is left of its time."""
        setback, seconds = error.setback, error.seconds
        if setback is Setback.WORKER_LOST and seconds < job.timeout:
            again: dict[int, Reply] = {}
            try:
                await self._run_rows(replace(job, timeout=job.timeout - seconds), [row], again, account)
            except SetbackError as second:
                setback = setback if second.setback is Setback.TIMEOUT else second.setback
                seconds += second.seconds
            else:
                return self._explained(again[row], setback, job)
        return stand_in(job, job.items[row], setback, seconds, self._limits)

    async def _run_rows(self, job: Job, rows: Sequence[int], replies: dict[int, Reply], account: Account) -> None:
        upcoming = iter(rows)
        setbacks: list[Setback] = []  # of the SymPy workers that the row in hand has asked

        async def relay(question: ModelQuestion | SympyQuestion) -> Any:
            outcome = await self._relay(account, question)
            if isinstance(outcome, Setback) and outcome is not Setback.TIMEOUT:
                setbacks.append(outcome)
            return outcome

        def keep(reply: Reply | None) -> None:
            row = next(upcoming)
            if reply:
                replies[row] = self._explained(reply, setbacks[0], job) if setbacks else reply
            setbacks.clear()

        await self._run(self.pool.slow, replace(job, items=[job.items[row] for row in rows]), keep, relay, account)

    def _explained(self, reply: Reply, setback: Setback, job: Job) -> Reply:
        """A setback is worth a warning only if the work was left incomplete."""
        return reply if reply.is_complete else reply.with_warning(notice_of(setback, job, self._limits))

    async def _run(self, lane: Lane, job: Job, on_row: Callable[[Any], None], relay: Relay, account: Account) -> None:
        async with Turn.taken(self.pool, lane, account) as turn:
            await turn.run(job, on_row, relay)

    async def _relay(self, account: Account, question: ModelQuestion | SympyQuestion, is_quick: bool = False) -> Any:
        if isinstance(question, SympyQuestion):
            return await self._ask_sympy(question, account)
        return await self._ask_model(question._replace(is_quick=is_quick)) if self._ask_model else None

    async def _ask_sympy(self, question: SympyQuestion, account: Account) -> list[str] | Setback:
        """SymPy cannot be interrupted, so it gets a worker of its own, which is killed when its time is up."""
        answers: list[list[str]] = []
        job, setback = Job(Kind.SYMPY, [question.request], {}, question.seconds), Setback.WORKER_LOST
        try:
            async with asyncio.timeout(question.seconds):
                for _attempt in range(2):
                    try:
                        await self._run(self.pool.sympy, job, answers.append, partial(self._relay, account), account)
                        return answers[0]
                    except SetbackError as error:
                        if (setback := error.setback) is not Setback.WORKER_LOST:
                            break
        except TimeoutError:
            return Setback.TIMEOUT
        except UnavailableError:
            return Setback.WORKER_LOST
        return setback

    def _note_sets(self, job: Job) -> None:
        """A promoted set is loaded once, before the next fork, and not by each new worker."""
        held = self.pool.equipment.sets
        if any(key not in held for key in job.sets):
            latest = {key.name: key for key in (*held, *job.sets)}
            self.pool.equipment = self.pool.equipment._replace(sets=tuple(latest.values()))
