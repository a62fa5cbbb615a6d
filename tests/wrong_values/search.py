"""Has symint integrate a generated problem, and has the judge look at the result."""

import time

import symint
from tests.wrong_values import transforms
from tests.wrong_values.judge import judge


def examine(problem, timeout):
    """Returns the problem, the result and the judgement as plain data, with the CPU time of each side.

    An internal error of symint is raised, so that it does not pass for a miss.
    """
    started = time.process_time()
    result = transforms.solve(problem, timeout) if problem.transform else _integrated(problem, timeout)
    solved = time.process_time()
    if result.status == "error":
        raise RuntimeError(f"{problem}: {result.error}")
    is_transformed = problem.transform and result.status == "solved"
    judgement = judge(*transforms.as_integral(problem, result)) if is_transformed else judge(problem, result)
    return {
        "family": problem.family,
        "problem": str(problem),
        **{name: getattr(result, name, None) for name in ("status", "verification", "value", "decimal", "conditions")},
        **judgement._asdict(),
        "symint_seconds": round(solved - started, 4),
        "judge_seconds": round(time.process_time() - solved, 4),
    }


def _integrated(problem, timeout):
    ranges = [variable for variable, _, _ in problem.limits] if problem.over else problem.limits
    options = {"assume": problem.assume, "over": problem.over or None, "using": ["rules"], "timeout": timeout}
    return symint.integrate_many([problem.integrand], *ranges, **options)[0]


def described(record):
    answer = record["value"] or record["decimal"] or record["status"]
    return f"{record['problem']}\n    gives {answer[:300]} {record['conditions']}\n    {record['note']}"
