"""Marks a student's answer: the verifier's verdict, and a hint, which may also be about a right answer's form."""

from typing import Any, Literal, NamedTuple, TypeAlias

from symint.core.expression import Call, Expression, nodes, terms_of
from symint.engine.claims import Examiner
from symint.engine.options import Options
from symint.errors import InputError
from symint.verification.problem import Problem
from symint.verification.verdict import Verdict, Verification

Outcome: TypeAlias = Verdict | Literal["blank", "unreadable", "invalid"]  # the last is a fault of the problem itself

_NO_ANSWER = {"", "-", "--", "?", "n/a", "na"}


class Mark(NamedTuple):
    verdict: Outcome
    hint: str | None


def mark(integrand: str, answer: str, variable: Any, options: Options) -> Mark:
    if answer.strip().lower() in _NO_ANSWER:
        return Mark("blank", "the answer is blank")
    try:
        verification, claim = Examiner(integrand, variable, options).examine(answer)
    except InputError as error:
        return Mark("invalid", error.message)
    if verification.error:
        reason = verification.error["message"].removeprefix("in the candidate: ")
        return Mark("unreadable", f"the answer is unreadable: {reason}")
    hints = [verification.hint, *(_remarks(verification, *claim) if claim else ())]
    if verification.verdict == "undecided":
        hints.append("it could be neither confirmed nor refuted: mark it by hand")
    return Mark(verification.verdict, "; ".join(filter(None, hints)) or None)


def _remarks(verification: Verification, problem: Problem, answer: Expression) -> list[str]:
    """Returns remarks on the form of a right answer, or on how a wrong one was read."""
    if not verification:
        return [each["message"] for each in verification.warnings if each["code"] != "timeout"]
    codes = {each["code"]: each["message"] for each in verification.warnings}
    remarks = []
    if "not_real" in codes:
        remarks.append("a logarithm has no absolute value bars" if _lacks_bars(problem, answer) else codes["not_real"])
    if "discontinuous" in codes:
        remarks.append(codes["discontinuous"])
    if not problem.limits and not _has_a_constant(problem, answer):
        remarks.append("there is no + C")
    if verification.conditions:
        remarks.append(f"it holds provided that {' and '.join(verification.conditions)}")
    return remarks


def _lacks_bars(problem: Problem, answer: Expression) -> bool:
    logarithms = (node for node in nodes(answer) if isinstance(node, Call) and node.label == "log")
    return any(problem.variable in each.symbols and each.argument.label != "Abs" for each in logarithms)


def _has_a_constant(problem: Problem, answer: Expression) -> bool:
    """Returns whether some term is free of the variable and holds a letter that the problem does not."""
    given = problem.integrand.symbols | {problem.variable}
    return any(term.symbols - given and problem.variable not in term.symbols for term in terms_of(answer))
