"""The scheduler, with jobs that end only when they are stopped."""

import asyncio
import math
import sys
from contextlib import suppress

import pytest
from flint import ctx

import symint
from symint.budget import Budget, OutOfTimeError, check_time
from symint.core.numerics.precision import precision
from symint.serving.scheduling import Scheduler


@pytest.fixture
def scheduler():
    interval = sys.getswitchinterval()
    yield Scheduler()
    sys.setswitchinterval(interval)


def test_a_job_paused_in_ball_arithmetic_holds_up_no_other_and_keeps_its_precision(scheduler):
    seen, ended = {}, set()

    def endless(bits):
        with suppress(OutOfTimeError), Budget(math.inf), precision(bits):
            while True:
                check_time()
                seen.setdefault(bits, set()).add(ctx.prec)
        ended.add(bits)

    async def run():
        hard = [asyncio.create_task(scheduler.run(lambda bits=bits: endless(bits))) for bits in range(100, 120)]
        while len(seen) < len(hard):
            await asyncio.sleep(0.01)
        verdict = await scheduler.run(lambda: symint.verify("sign(x^3 - 2)", "Abs(x - 2^(1/3))", timeout=30).verdict)
        assert (verdict in ("proved", "numeric"), ended) == (True, set())
        for job in hard:
            job.cancel()
        while len(ended) < len(hard):
            await asyncio.sleep(0.01)

    asyncio.run(asyncio.wait_for(run(), 60))
    assert (seen, ctx.prec) == ({bits: {bits} for bits in range(100, 120)}, 53)
