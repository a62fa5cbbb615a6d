"""python-flint keeps one working precision for the whole process, so one thread at a time may set it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from flint import ctx

from symint.budget import check_time


class _Holder(threading.local):
    found: int | None = None  # the precision when this thread took the lock, while it holds it


_lock, _holder = threading.Lock(), _Holder()


@contextmanager
def precision(bits: int) -> Iterator[None]:
    if is_outermost := _holder.found is None:
        while not _lock.acquire(timeout=0.01):
            check_time()
        _holder.found = ctx.prec
    previous, ctx.prec = ctx.prec, bits
    try:
        yield
    finally:
        ctx.prec = previous
        if is_outermost:
            _holder.found = None
            _lock.release()


@contextmanager
def precision_released() -> Iterator[None]:
    """For a thread that pauses, so that others can compute meanwhile."""
    if _holder.found is None:
        yield
        return
    bits, ctx.prec = ctx.prec, _holder.found
    _lock.release()
    try:
        yield
    finally:
        _lock.acquire()
        ctx.prec = bits
