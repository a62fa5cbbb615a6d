"""Proves how two antiderivatives of one function differ.

They always differ by a constant on each interval, so that is all that is said unless exact algebra shows more.
"""

from collections import defaultdict
from contextlib import suppress
from enum import Enum

from symint.core.algebra.field import Field
from symint.core.algebra.kernels import Rewriter
from symint.core.algebra.quotients import express, rationalised
from symint.core.algebra.shapes import calls, varies
from symint.core.expression import (
    ONE,
    ZERO,
    Expression,
    Rational,
    X,
    add,
    call,
    multiply,
    replace,
    split_coefficient,
    terms_of,
)
from symint.core.expression.collecting import distribute, expand, split_constant
from symint.core.expression.formulas import formula
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import to_primitives
from symint.core.expression.signs import Signs
from symint.core.expression.values import common_measure
from symint.presenting.classroom.answers import certain_side, is_proved_real
from symint.solving.rules.samples import Samples

MAX_EXPONENT = 12  # of an argument, when logarithms are joined

# Each of these holds wherever the logarithm's argument is positive.
AS_LOGARITHMS = {
    "asinh": "log(u + sqrt(u**2 + 1))",
    "acosh": "log(u + sqrt(u**2 - 1))",
    "atanh": "log((1 + u)/(1 - u))/2",
    "acoth": "log((u + 1)/(u - 1))/2",
}


class Difference(Enum):
    """How two antiderivatives of one function differ. The value is what a step's name then ends in."""

    NONE = ""
    CONSTANT = ", up to a constant"
    STEPS = ", up to a constant on each interval"


def difference_of(first: Expression, second: Expression, integrand: Expression, samples: Samples) -> Difference:
    """Returns the most that is proved of their difference, wherever both are defined and the integrand is real."""
    gap = distribute(first - second)
    if varies(gap):
        with suppress(*GIVES_UP):
            gap = _Reducer(integrand, samples).reduced(gap)
    return Difference.STEPS if varies(gap) else Difference.NONE if gap is ZERO else Difference.CONSTANT


class _Reducer:
    def __init__(self, integrand: Expression, samples: Samples) -> None:
        self._integrand, self._samples = integrand, samples
        # Assumptions on x say nothing of an integral in a new variable.
        self._rewrite = Rewriter(samples.assumptions.signs if integrand is samples.integrand else Signs())

    def reduced(self, gap: Expression) -> Expression:
        """Returns an equal expression, which is free of x if algebra and the laws of logarithms can make it so."""
        if not varies(plain := self._by_algebra(gap)):
            return plain
        inverses = calls(gap, *AS_LOGARITHMS)
        logarithms = {each: formula(AS_LOGARITHMS[each.label], u=each.argument) for each in inverses}
        if not all(self._is_a_logarithm(each, image) for each, image in logarithms.items()):
            return gap
        images: dict[Expression, Expression] = {each: _with_bars(image) for each, image in logarithms.items()}
        return self._by_algebra(self._with_known_signs(self._joined(replace(gap, images))))

    def _by_algebra(self, expression: Expression) -> Expression:
        field = Field.of(kernels := self._rewrite(to_primitives(expression)))
        ratio = field.convert(kernels)
        return ZERO if ratio.numerator.is_zero() else express(field, rationalised(field, ratio), fully=False)

    def _is_positive(self, expression: Expression) -> bool:
        return expression.label == "Abs" or certain_side(expression, self._integrand, self._samples) > 0

    def _is_a_logarithm(self, inverse: Expression, logarithm: Expression) -> bool:
        if inverse.label == "asinh" and is_proved_real(inverse.arguments[0], self._integrand, self._samples):
            return True
        return self._is_positive(split_coefficient(logarithm)[1].arguments[0])

    def _with_known_signs(self, gap: Expression) -> Expression:
        images: dict[Expression, Expression] = {}
        for each in calls(gap, "Abs", "sign"):
            if side := certain_side(each.argument, self._integrand, self._samples):
                images[each] = side * (each.argument if each.label == "Abs" else ONE)
        return replace(gap, images)

    def _joined(self, gap: Expression) -> Expression:
        """Joins the real logarithms whose weights have rational ratios, if that leaves one of a constant."""
        groups: dict[Expression, list[tuple[Rational, Expression]]] = defaultdict(list)
        others = []
        for term in terms_of(expand(gap, "x")):
            weight, core = split_constant(term, X)
            if core.label == "log" and self._is_positive(core.arguments[0]):
                count, unit = split_coefficient(weight)
                groups[unit].append((count, core))
            else:
                others.append(term)
        return add(*others, *(unit * self._as_a_constant(members) for unit, members in groups.items()))

    def _as_a_constant(self, members: list[tuple[Rational, Expression]]) -> Expression:
        """Σ c*ln|g| is ln(Π g**(2*c))/2 for real g, and the squares remove every doubt about a sign."""
        measure = common_measure(count for count, _ in members)
        if all(abs(int(count / measure)) <= MAX_EXPONENT for count, _ in members):
            powers = (self._without_bars(each.arguments[0]) ** int(2 * count / measure) for count, each in members)
            if not varies(square := self._by_algebra(multiply(*powers))):
                return measure * call("log", square) / 2
        return add(*(count * logarithm for count, logarithm in members))

    def _without_bars(self, argument: Expression) -> Expression:
        """Returns what has the same square."""
        is_needless = argument.label == "Abs" and is_proved_real(argument.arguments[0], self._integrand, self._samples)
        return argument.arguments[0] if is_needless else argument


def _with_bars(logarithm: Expression) -> Expression:
    weight, core = split_coefficient(logarithm)
    return weight * call("log", call("Abs", core.arguments[0]))
