"""Python runs this as it starts. In Ray's workers it makes each piece of a job wait at the `Gate` of its host."""

import itertools
import socket
import sys
import time
from pathlib import Path

GATE = Path.home() / "gate"


def gated(work, every=1):
    calls = itertools.count()

    def wait_and_work(*arguments):
        if next(calls) % every == 0 and GATE.exists():
            with (GATE / "arrived").open("ab") as arrived:
                arrived.write(b"|")
                number = arrived.tell()
            while not (GATE / "open").exists() and (GATE / "passed").stat().st_size < number:
                time.sleep(0.1)
        return work(*arguments)

    wait_and_work.__name__ = work.__name__  # a method is pickled by its name
    return wait_and_work


if socket.gethostname().startswith("worker") and "default_worker" in " ".join(sys.orig_argv):
    from symint.jobs.batch.chunks import ChunkSolver
    from symint.learning.corpus.pairs import PairMaker

    ChunkSolver._solve_as_declared = gated(ChunkSolver._solve_as_declared)
    PairMaker.from_function = gated(PairMaker.from_function, every=400)  # once in each shard
