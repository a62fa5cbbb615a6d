"""Time limits that work from any thread: long loops call `check_time`, and nothing relies on signals."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import perf_counter

_now = perf_counter


class OutOfTimeError(Exception):
    """The budget in force is spent."""


class Budget:
    """Seconds that one piece of work may use. It is in force, and its clock runs, only inside `with budget:`.

    That lets the integrals of a batch take turns, each charged for its own work alone.
    """

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.spent = 0.0
        self.was_cut_short = False  # whether the clock ended some of the work early
        self.started = self.deadline = math.inf

    @property
    def remaining(self) -> float:
        return self.seconds - self.spent

    def resume(self) -> None:
        self.started = _now()
        self.deadline = self.started + self.remaining

    def pause(self) -> None:
        self.spent += _now() - self.started
        self.deadline = math.inf

    def __enter__(self) -> "Budget":
        self._outer = _in_force.set(self)
        self.resume()
        return self

    def __exit__(self, *exception: object) -> None:
        self.pause()
        _in_force.reset(self._outer)


_in_force: ContextVar[Budget | None] = ContextVar("budget", default=None)


def check_time() -> None:
    if (budget := _in_force.get()) and _now() > budget.deadline:
        raise OutOfTimeError


def time_left() -> float:
    """Seconds until the deadline in force; infinite if there is none."""
    budget = _in_force.get()
    return max(0.0, budget.deadline - _now()) if budget else math.inf


def has_time(reserve: float) -> bool:
    """Whether `reserve` seconds are still left. The caller stops if not, so the budget then counts as cut short."""
    budget = _in_force.get()
    if budget is None or time_left() >= reserve:
        return True
    budget.was_cut_short = True
    return False


@contextmanager
def watched() -> Iterator[Budget]:
    """Yields the budget in force. Inside, its `was_cut_short` tells of the work inside alone."""
    budget = _in_force.get() or Budget(math.inf)
    earlier, budget.was_cut_short = budget.was_cut_short, False
    try:
        yield budget
    finally:
        budget.was_cut_short |= earlier


def note_cut_short() -> None:
    """Records that the work in hand rests on earlier work, which the clock ended."""
    if budget := _in_force.get():
        budget.was_cut_short = True


@contextmanager
def at_most(share: float, seconds: float = math.inf) -> Iterator[None]:
    """Lets the work inside use a share of the time that is left. If that runs out, the work after it goes on."""
    budget = _in_force.get() or Budget(math.inf)
    withheld = max(0.0, time_left() - min(share * time_left(), seconds)) if _in_force.get() else 0.0
    budget.seconds, budget.deadline = budget.seconds - withheld, budget.deadline - withheld
    try:
        yield
    except OutOfTimeError:
        budget.was_cut_short = True
    finally:
        budget.seconds, budget.deadline = budget.seconds + withheld, budget.deadline + withheld
    check_time()


def charge(seconds: float) -> None:
    """Counts work that another process did."""
    if budget := _in_force.get():
        budget.spent += seconds
        budget.deadline -= seconds


@contextmanager
def uncounted() -> Iterator[None]:
    """Stops the clock. Loading a model or SymPy is no integral's fault."""
    budget = _in_force.get() or Budget(math.inf)
    budget.pause()
    try:
        yield
    finally:
        budget.resume()


def use_clock(clock: Callable[[], float]) -> None:
    """Sets the clock of all this process's budgets. None may be in force meanwhile."""
    global _now
    _now = clock
