"""python-flint keeps one working precision for the whole process, so one thread at a time may set it."""

import threading

from flint import ctx

from symint.budget import check_time

MAX_PRECISION = 65_536  # bits; asking for more gives this, which makes balls wider and never wrong


class _Holder(threading.local):
    has_lock = False


_lock, _holder = threading.Lock(), _Holder()


class precision:  # noqa: N801 (a class, as contextlib's are, since a generator costs as much as a short evaluation)
    def __init__(self, bits: int) -> None:
        self._bits = min(bits, MAX_PRECISION)

    def __enter__(self) -> None:
        self._is_outermost = not _holder.has_lock
        while self._is_outermost and not _lock.acquire(timeout=0.01):
            check_time()
        self._previous, ctx.prec = ctx.prec, self._bits
        _holder.has_lock = True

    def __exit__(self, *exception: object) -> None:
        ctx.prec = self._previous
        if self._is_outermost:
            _holder.has_lock = False
            _lock.release()
