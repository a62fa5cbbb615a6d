"""The fundamental theorem for a periodic integrand, between limits that may be any number of periods apart.

The breaks between such limits cannot be listed. But an antiderivative that is continuous on one period, and rises by
the same amount in each, is continuous everywhere.
"""

import math

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, linear_coefficient, varies
from symint.core.expression import MINUS_ONE, ONE, PI, ZERO, Expression, X
from symint.core.expression.collecting import collect, distribute, replaced
from symint.core.expression.primitives import cuts, poles, to_primitives
from symint.reasoning.assumptions.periods import common_period
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.calculus.cases import Case, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.convergence import DivergesError
from symint.reasoning.calculus.fundamental import continuous_parts, rise_over
from symint.reasoning.calculus.integrals import Integral, at
from symint.verification.values.outcomes import Question


def open_period(question: Question) -> Expression | None:
    """Returns the period, up to its sign, of an integrand that has breaks, if no bound is known on some limit."""
    integrand, low, high = integral = question.integral
    if not (integral.is_finite and question.wants_all_signs) or question.principal_value:
        return None
    primitive = to_primitives(integrand)
    if not any(map(varies, (*poles(primitive), *cuts(primitive)))) or not (period := common_period([primitive], "x")):
        return None
    is_open = any(_is_unbounded(together(end / period), question.assumptions) for end in (low, high))
    return collect(period) if is_open else None


def _is_unbounded(count: Expression, assumptions: Assumptions) -> bool:
    """Whether a count of periods has no known bound. If only whole numbers make it up, the periods are summed."""
    if count.symbols <= assumptions.integers:
        return False
    interval = assumptions.bounds(to_primitives(count))
    return interval is None or math.isinf(interval.high - interval.low)


def rise_between(antiderivative: Expression, low: Expression, high: Expression, case: Case) -> Expression:
    """Returns its value at `high` less that at `low`. Over whole periods, that does not depend on where they start."""
    if not varies(rise := together(_shifted(antiderivative, distribute(high - low)) - antiderivative)):
        return rise
    heights = {end: at(antiderivative, end) for end in (low, high)}
    heights |= {end: simplify(height, case) for end, height in heights.items() if not end.symbols}
    return distribute(heights[high] - heights[low])


def _shifted(function: Expression, shift: Expression) -> Expression:
    """Returns the function at x + shift. Whole numbers come out of each `floor`, and half turns out of each angle."""
    images: dict[Expression, Expression] = {X: X + shift}
    for node in calls(function, "floor", "sin", "cos", "tan"):
        if slope := linear_coefficient(node.argument):
            count = together(slope * shift / (ONE if node.label == "floor" else PI))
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
