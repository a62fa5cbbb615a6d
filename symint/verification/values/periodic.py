"""The fundamental theorem for a periodic integrand, between limits that may be any number of periods apart.

The breaks between such limits cannot be listed. But an antiderivative that is continuous on one period, and rises by
the same amount in each, is continuous everywhere.
"""

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, linear_coefficient, varies
from symint.core.expression import MINUS_ONE, ONE, PI, ZERO, Expression, X
from symint.core.expression.collecting import collect, distribute, replaced
from symint.core.expression.primitives import cuts, poles, to_primitives
from symint.reasoning.assumptions.periods import common_period
from symint.reasoning.calculus.cases import Case, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.convergence import DivergesError
from symint.reasoning.calculus.fundamental import continuous_parts, rise_over
from symint.reasoning.calculus.integrals import Integral, at
from symint.verification.values.outcomes import Question


def open_period(question: Question) -> Expression | None:
    """Returns the period, up to its sign, of an integrand that has breaks, if no bound is known on the interval."""
    integrand, low, high = integral = question.integral
    if not (integral.is_finite and question.wants_all_signs) or question.principal_value:
        return None
    primitive = to_primitives(integrand)
    if not any(map(varies, (*poles(primitive), *cuts(primitive)))) or not (period := common_period([primitive], "x")):
        return None
    count = together((high - low) / period)
    if not count.symbols or count.symbols <= question.assumptions.integers:
        return None
    interval = question.assumptions.bounds(to_primitives(count))
    return None if interval and interval.high - interval.low < float("inf") else collect(period)


def _shifted(function: Expression, period: Expression) -> Expression:
    """Returns the function at x + period. Whole numbers come out of each `floor`, and half turns out of each angle."""
    images: dict[Expression, Expression] = {X: X + period}
    for node in calls(function, "floor", "sin", "cos", "tan"):
        if slope := linear_coefficient(node.argument):
            count = together(slope * period / (ONE if node.label == "floor" else PI))
            if isinstance(count.label, int):
                side = ONE if node.label == "tan" else MINUS_ONE**count
                images[node] = node + count if node.label == "floor" else side * node
    return replaced(function, images)


def require_continuous(integral: Integral, antiderivative: Expression, period: Expression, case: Case) -> None:
    """Raises one of `FAILS` unless the antiderivative is defined and continuous on the whole line."""
    period = collect(case.sign(period) * period)
    if varies(together(_shifted(antiderivative, period) - antiderivative)):
        raise UndecidedError
    divisors = list(filter(varies, poles(to_primitives(antiderivative))))
    for part in continuous_parts(Integral(antiderivative, ZERO, period), case):
        try:
            limits = rise_over(part.of(integral.integrand), antiderivative, [part], case).limits
        except DivergesError:  # The limits may still stay clear of this pole.
            raise UndecidedError from None
        for end, taken in zip(part.ends, limits, strict=True):
            for divisor in divisors:
                case.exclude(simplify(at(divisor, end), case))
            if not case.is_zero(simplify(distribute(at(antiderivative, end) - taken.limit.value), case)):
                raise UndecidedError
