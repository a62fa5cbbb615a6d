"""Products of powers of the trigonometric functions of one angle, and the identities for their squares."""

from typing import NamedTuple

from symint.core.algebra.shapes import (
    degree,
    is_exponential,
    is_polynomial,
    varying_nodes,
)
from symint.core.expression import (
    ONE,
    Expression,
    Rational,
    call,
    factors_of,
    multiply,
    split_exponent,
)
from symint.core.expression.angles import Family, family_of
from symint.core.expression.formulas import formula
from symint.core.expression.functions import QUOTIENTS
from symint.presenting.classroom.writer import StepWriter, labelled
from symint.presenting.steps import Written

# For each function, its square in terms of its partner.
SQUARES = {
    "sin": "1 - cos(u)**2",
    "cos": "1 - sin(u)**2",
    "tan": "sec(u)**2 - 1",
    "sec": "1 + tan(u)**2",
    "cot": "csc(u)**2 - 1",
    "csc": "1 + cot(u)**2",
    "sinh": "cosh(u)**2 - 1",
    "cosh": "1 + sinh(u)**2",
    "tanh": "1 - sech(u)**2",
    "sech": "1 - tanh(u)**2",
    "coth": "1 + csch(u)**2",
    "csch": "coth(u)**2 - 1",
}
_PAIRS = [
    (f"{one}{kind}", f"{other}{kind}")
    for one, other in (("sin", "cos"), ("tan", "sec"), ("cot", "csc"))
    for kind in ("", "h")
]
PARTNERS = dict(_PAIRS) | {other: one for one, other in _PAIRS}

Identity = tuple[Expression, Expression]


class Monomial(NamedTuple):
    """`rest` times powers of the sine and the cosine of one linear angle."""

    family: Family
    angle: Expression
    sines: Rational
    cosines: Rational
    rest: Expression

    def function(self, name: str) -> Expression:
        """Returns the function of the angle that has this circular name, or its hyperbolic twin."""
        return call(name + "h" * (self.family.sign > 0), self.angle)

    @property
    def is_whole(self) -> bool:
        return self.sines.denominator == self.cosines.denominator == 1

    @property
    def has_a_plain_rest(self) -> bool:
        return all(is_polynomial(each) or is_exponential(each) for each in factors_of(self.rest))

    def as_power(self) -> tuple[Expression, int] | None:
        """Returns the function and its exponent, if it is a power of a sine, a cosine or the reciprocal of one."""
        if self.rest is not ONE or not self.is_whole or bool(self.sines) == bool(self.cosines):
            return None
        count = int(self.sines + self.cosines)
        return self.function((("sin", "csc") if self.sines else ("cos", "sec"))[count < 0]), abs(count)


def monomial_of(integrand: Expression) -> Monomial | None:
    powers = [(base, count) for base, count in map(split_exponent, factors_of(integrand)) if family_of(base)]
    rest = multiply(*(each for each in factors_of(integrand) if not family_of(split_exponent(each)[0])))
    kinds = {(family_of(base), base.arguments[0]) for base, _ in powers}
    if len(kinds) != 1 or any(map(family_of, varying_nodes(rest))):
        return None
    ((family, angle),) = kinds
    if family is None or degree(angle) != 1:
        return None
    sines, cosines = (
        sum(count * QUOTIENTS[base.label.removesuffix("h")][side] for base, count in powers) for side in (0, 1)
    )
    return Monomial(family, angle, sines, cosines, rest)


def square_of(function: Expression) -> Identity:
    return function**2, formula(SQUARES[function.label], u=function.arguments[0])


def stated(writer: StepWriter, identity: Identity) -> Written:
    return labelled("identity", writer.equation(*map(writer.verbatim, identity)))
