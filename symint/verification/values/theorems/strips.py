"""Reads off a product of gamma functions in S what kind of function has it for its Mellin transform, and where.

By Stirling's formula, its modulus at S = c + I*t is about |t|**order * exp(-decay*pi*|t|/2). If `decay` is positive,
the inversion integral converges absolutely. If it is zero, the function oscillates at one end, or is cut off at 1.
"""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from symint.core.expression import (
    HALF,
    ZERO,
    Call,
    Expression,
    Number,
    add,
    factors_of,
    nodes,
    split_exponent,
    substitute,
)
from symint.core.expression.collecting import distribute, expand
from symint.core.expression.derivative import derivative
from symint.reasoning.calculus.barnes import S
from symint.reasoning.calculus.cases import EPSILON, Case, UndecidedError
from symint.reasoning.calculus.constants import real_and_imaginary
from symint.reasoning.calculus.mellin.kernels import DELTA


class Strip(NamedTuple):
    """The transform converges where the real part of S is above each of `lower` and below each of `upper`."""

    lower: list[Expression]
    upper: list[Expression]
    constants: list[Expression]  # the arguments of the gamma functions above the line that lack S
    decay: Fraction
    excess: Fraction  # if it is positive, the residues on the left have a sum for every argument
    order: Expression  # at S = 0; it rises by `excess` with each unit of S

    @classmethod
    def of(cls, transform: Expression) -> "Strip":
        """Returns the strip between the poles. A pole that a zero cancels still counts, which only narrows it."""
        lower, upper, constants, orders = (list[Expression]() for _ in range(4))
        decay = excess = Fraction(0)
        for base, count in map(split_exponent, factors_of(transform)):
            if not (isinstance(base, Call) and base.label == "gamma"):
                if any(node.label == "gamma" and S.label in node.symbols for node in nodes(base)):
                    raise UndecidedError
                continue
            slope = expand(derivative(base.argument, S.label))
            if not (isinstance(slope, Number) and isinstance(count, int)):
                raise UndecidedError
            offset = expand(substitute(base.argument, {S.label: ZERO}))
            if slope is ZERO:
                constants += [offset] * (count > 0)
                continue
            if count > 0:
                (lower if slope.label > 0 else upper).append(distribute(-offset / slope))
            rate = Fraction(slope.label)
            decay, excess = decay + count * abs(rate), excess + count * rate
            orders.append(count * (offset - HALF))
        return cls(lower, upper, constants, decay, excess, expand(add(*orders)))

    @property
    def oscillates(self) -> bool:
        return self.decay == 0 != self.excess

    def with_its_wave(self) -> "Strip":
        """Returns it narrowed to where the wave's amplitude falls to zero, which is where the order is below 1/2."""
        bound = [distribute((HALF - self.order) / self.excess)]
        return self._replace(upper=self.upper + bound) if self.excess > 0 else self._replace(lower=self.lower + bound)

    def gaps(self, other: "Strip") -> list[Expression]:
        """Returns the exponents whose real parts are positive if the two functions' product is integrable."""
        pairs = ((self, other), (other, self))
        return [high - low for first, second in pairs for low in first.lower for high in second.upper]


def are_positive(numbers: Iterable[Expression], case: Case) -> bool:
    """Whether all of their real parts are, without the small shifts that stand for logarithms."""
    plain = (expand(substitute(each, {EPSILON.label: ZERO, DELTA.label: ZERO})) for each in numbers)
    return all(case.sign(real_and_imaginary(each, case)[0]) > 0 for each in plain)


def is_positive(constant: Expression, case: Case) -> bool:
    return case.shows_real(constant) and case.sign(constant) > 0
