"""Lets the steps of one batch share what they work out about a subexpression, such as the text of `cos(x)**2`.

Only pure functions of a node are kept, never a verdict or an answer, and nothing outlives the batch.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar, TypeVarTuple

Arguments = TypeVarTuple("Arguments")
Value = TypeVar("Value")

MAX_ENTRIES = 50_000  # in one memo; a long search must not fill memory
MAX_MEMOS = 2_000

_memos: ContextVar[dict[Hashable, dict[Any, Any]] | None] = ContextVar("memos", default=None)


@contextmanager
def sharing() -> Iterator[None]:
    """Opens a batch, or joins the one that is open."""
    outer = _memos.set({} if (memos := _memos.get()) is None else memos)
    try:
        yield
    finally:
        _memos.reset(outer)


def memo(purpose: Hashable) -> dict[Any, Any]:
    """The batch's dictionary for this purpose. Outside a batch it is a new one."""
    if (memos := _memos.get()) is None:
        return {}
    found = memos.get(purpose)
    if found is None or len(found) > MAX_ENTRIES:
        if len(memos) > MAX_MEMOS:
            memos.clear()
        found = memos[purpose] = {}
    return found


def shared(function: Callable[[*Arguments], Value]) -> Callable[[*Arguments], Value]:
    """Within a batch, a pure function is worked out once for the same arguments."""

    @wraps(function)
    def remembering(*arguments: *Arguments) -> Value:
        known: dict[tuple[*Arguments], Value] = memo(function)
        if (value := known.get(arguments)) is None:
            value = known[arguments] = function(*arguments)
        return value

    return remembering
