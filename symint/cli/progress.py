"""Shows how far a long command has come."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count

import click

from symint.cli.support import note

LOG_SECONDS = 30


@contextmanager
def progress(unit: str) -> Iterator[Callable[[int, int | None], None]]:
    """Yields a function that takes how many are done, and the total if it is known. It draws a bar in a terminal,
    and now and then writes a line to a log."""
    bar, first, logged = None, 0, time.monotonic()

    def show(done: int, total: int | None) -> None:
        nonlocal bar, first, logged
        if not sys.stderr.isatty():
            if time.monotonic() > logged + LOG_SECONDS:
                logged = time.monotonic()
                note(f"{done:,} of {total:,} {unit}" if total else f"{done:,} {unit}")
        elif bar is None:  # it counts from here, so that resumed work does not spoil its estimate of the time left
            first, length = done, total and total - done
            bar = stack.enter_context(click.progressbar(count(), length, unit, show_pos=True, file=sys.stderr))
        else:
            bar.update(done - first - bar.pos)

    with ExitStack() as stack:
        yield show
