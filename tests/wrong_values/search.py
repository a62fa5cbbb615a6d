"""Has symint integrate a generated problem, and has the judge look at the result."""

import time

import symint
from tests.wrong_values.judge import judge


def examine(problem, timeout):
    """Returns the problem, the result and the judgement as plain data, with the CPU time of each side."""
    started = time.process_time()
    (result,) = symint.integrate_many(
        [problem.integrand], *problem.limits, assume=problem.assume, using=["rules"], timeout=timeout
    )
    solved = time.process_time()
    judgement = judge(problem, result)
    return {
        "family": problem.family,
        "problem": str(problem),
        **{name: getattr(result, name) for name in ("status", "verification", "value", "decimal", "conditions")},
        **judgement._asdict(),
        "symint_seconds": round(solved - started, 4),
        "judge_seconds": round(time.process_time() - solved, 4),
    }


def described(record):
    answer = record["value"] or record["decimal"] or record["status"]
    return f"{record['problem']}\n    gives {answer[:300]} {record['conditions']}\n    {record['note']}"
