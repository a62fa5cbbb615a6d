"""Keeps what has been worked out about a subexpression, such as the text of `cos(x)**2`, for its next use.

Plain facts about nodes last from call to call, and all threads share them, until the tree sweeps out its unused nodes.
Objects that change, and whatever a rule or the verifier concludes, belong to one batch.
"""

import gc
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, wraps
from typing import Any, TypeVar, TypeVarTuple, cast

Arguments = TypeVarTuple("Arguments")
Value = TypeVar("Value")
Function = TypeVar("Function", bound=Callable[..., Any])

MAX_ENTRIES = 50_000  # in one memo; a long search must not fill memory
MAX_MEMOS = 2_000
GC_THRESHOLD = 20_000  # at Python's own 700, a tenth of all time goes to looking for cycles among nodes

_memos: ContextVar[dict[Hashable, dict[Any, Any]] | None] = ContextVar("memos", default=None)
_clearers: list[Callable[[], None]] = []


def lasting(function: Function) -> Function:
    """A pure function is worked out once for the same arguments. Nobody may change what it returns."""
    remembering = lru_cache(MAX_ENTRIES)(function)
    _clearers.append(remembering.cache_clear)
    return cast(Function, remembering)


@lasting
def table(*_purpose: Hashable) -> dict[Any, Any]:
    """A lasting dictionary, for a `fold` to keep its values in."""
    return {}


def forget() -> None:
    """All that lasts. A walk that is under way keeps the table that it has."""
    for clear in _clearers:
        clear()


@contextmanager
def sharing() -> Iterator[None]:
    """Opens a batch, or joins the one that is open."""
    outer = _memos.set({} if (memos := _memos.get()) is None else memos)
    threshold = gc.get_threshold()[0]
    if is_eager := 0 < threshold < GC_THRESHOLD:
        gc.set_threshold(GC_THRESHOLD)
    try:
        yield
    finally:
        _memos.reset(outer)
        if is_eager:
            gc.set_threshold(threshold)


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
