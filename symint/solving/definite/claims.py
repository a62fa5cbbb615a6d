"""Judges anyone's value of a definite integral, against quadrature and against symint's own value."""

from contextlib import suppress
from itertools import islice

from symint.budget import at_most
from symint.core.expression import Expression
from symint.core.expression.primitives import branch_boundaries, to_primitives
from symint.core.expression.sharing import sharing
from symint.core.syntax.printing import to_text
from symint.errors import Notice
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.calculus.cases import FAILS, Case, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.integrals import Integral
from symint.solving.definite.iterated import Evaluation, evaluate_problem, standardised
from symint.solving.definite.survey import settings_of
from symint.verification.definite import CONFIRMING_BITS, Quadratures, other_settings
from symint.verification.problem import Problem
from symint.verification.verdict import Verdict, Verification

OTHER_SETTINGS = 2
AGREEING_BITS = 200
MOST_BITS = 400  # of quadrature

_BY_QUADRATURE: dict[Truth, Verdict] = {Truth.TRUE: "numeric", Truth.FALSE: "refuted", Truth.UNKNOWN: "undecided"}
_SHARE_FOR_A_PROOF = {Truth.TRUE: 0.5, Truth.FALSE: 0.2, Truth.UNKNOWN: 0.8}  # of the time that quadrature leaves


@sharing()
def judge_value(problem: Problem, value: Expression, principal_value: bool) -> Verification:
    by_quadrature = Truth.UNKNOWN
    if not (
        problem.parameters or value.symbols or principal_value or problem.limits[1:] or problem.has_unknown_functions
    ):
        integral, _ = standardised(problem.integrand, problem.limits[0])
        with at_most(0.4), suppress(*FAILS):
            by_quadrature = _by_quadrature(integral, value)
    own = Evaluation()
    with at_most(_SHARE_FOR_A_PROOF[by_quadrature]):
        own = evaluate_problem(problem, principal_value, bits=0)
    if own.diverges_at:
        notice = Notice(
            code="diverges", message=f"the integral diverges at {own.diverges_at[0]} = {to_text(own.diverges_at[1])}"
        )
        return Verification("refuted", warnings=[notice])
    if own.value is not None and by_quadrature is not Truth.FALSE:
        with suppress(*FAILS):
            found = compared(value, own.value, Assumptions.of([*problem.assumptions, *own.conditions]))
            if not found:
                return found
            if found.verdict == "proved" or not problem.has_unknown_functions:
                verdict = found.verdict if own.is_proved else "numeric"
                return Verification(verdict, None, list(map(str, own.conditions)), [], tuple(own.conditions))
    return Verification(_BY_QUADRATURE[by_quadrature])


def _by_quadrature(integral: Integral, value: Expression) -> Truth:
    quadratures = Quadratures([integral])
    if (truth := quadratures.agree(value, {}, CONFIRMING_BITS)) is not Truth.TRUE:
        return truth
    bits = integral.revealing_bits(Case(Assumptions.of([]), {}))
    return quadratures.agree(value, {}, max(bits, CONFIRMING_BITS)) if bits <= MOST_BITS else Truth.UNKNOWN


def compared(value: Expression, right: Expression, known: Assumptions) -> Verification:
    """In each cell of the parameters on which both are analytic."""
    try:
        return _compared(value, right, known)
    except UndecidedError:
        return Verification("undecided")


def _compared(value: Expression, right: Expression, known: Assumptions) -> Verification:
    difference = to_primitives(value - right)
    watched = [cut for cut in branch_boundaries(difference) if cut.symbols]
    settings, is_exact = settings_of(known, difference.symbols, watched)
    is_proved = is_sharp = True
    for setting in settings:
        for point in (setting, *islice(other_settings(setting, known), OTHER_SETTINGS)):
            if not ((ball := Case(known, point).ball(difference)).is_finite() and ball.contains(0)):
                return Verification("refuted", {name: float(each) for name, each in point.items()} or None)
            is_sharp &= bool(ball.rad() * 2**AGREEING_BITS <= Case(known, point).ball(right).abs_lower())
        case = Case(known, setting)
        is_proved &= case.is_zero(simplify(value - right, case)) and case.findings.is_exact
    if not (is_exact and settings and (is_proved or is_sharp)):  # a wide ball holds zero whatever the values are
        return Verification("undecided")
    return Verification("proved" if is_proved else "numeric")
