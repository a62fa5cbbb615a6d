"""The table of diagnoses for a wrong value of a definite integral."""

from symint.core.expression import ZERO, Expression
from symint.core.expression.collecting import distribute
from symint.verification.problem import Problem
from symint.verification.values.evaluations import Evaluation


def hint_for_value(problem: Problem, answer: Expression, worked_out: Evaluation) -> str | None:
    """Says why a value is wrong. `worked_out` is what the verifier accepts about the definite integral."""
    if worked_out.value is not None and distribute(answer + worked_out.value) is ZERO:
        return "its sign is wrong"
    return None
