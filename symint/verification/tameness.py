"""Shows from its shape alone that an answer needs no warning: where the integrand is real, the answer is real, and
continuous if it is bounded. That is far quicker than to look in every cell."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product
from operator import xor

from symint.core.algebra import polynomials
from symint.core.algebra.field import Field
from symint.core.expression import (
    Call,
    Expression,
    Power,
    Product,
    Rational,
    Sum,
    Symbol,
    factors_of,
    fold,
    nodes,
    split_exponent,
    symbol,
)
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import poles
from symint.core.expression.sharing import table
from symint.core.expression.signs import Sign, Signs
from symint.core.numerics.balls import value_at
from symint.core.numerics.points import generic_setting
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.domain import exponent_symbols
from symint.verification.claim import Claim

MAX_RADICANDS = 3
_LEFT = Fraction(-2987, 2**12)


def is_tame(claim: Claim) -> bool:
    return _Phases(claim, {}).of(claim.candidate) == 0 or _lives_on_the_right(claim) or _has_tame_roots(claim)


def _lives_on_the_right(claim: Claim) -> bool:
    """The common case of `log(x)` and roots of `x`: nothing happens but at 0, the integrand is not real to the left
    of it, and the answer is real to the right."""
    variable = claim.variable
    if claim.cuts != (symbol(variable),) or not Signs({variable: Sign.POSITIVE}).is_real(claim.candidate):
        return False
    if claim.parameters and exponent_symbols(claim.integrand, variable):
        return False  # at a whole exponent it is real on the left too
    ball = value_at(claim.integrand, {**generic_setting(claim.parameters), variable: _LEFT}, 64)
    return ball.is_finite() and not ball.imag.contains(0)


def _has_tame_roots(claim: Claim) -> bool:
    """If the radicands change sign one at a time, and each change takes the integrand off the real axis, then it is
    real only between their zeros. So the answer need be tame only for the signs that make the integrand real."""
    powers = map(split_exponent, nodes(claim.integrand))
    radicands = [*{base: 0 for base, count in powers if type(count) is Fraction and claim.variable in base.symbols}]
    if not 0 < len(radicands) <= MAX_RADICANDS or claim.assumptions.integers:
        return False
    real: list[tuple[bool, ...]] = []
    for are_negative in product((False, True), repeat=len(radicands)):
        phases = _Phases(claim, dict(zip(radicands, are_negative, strict=True)))
        if (phase := phases.of(claim.integrand)) is None:
            return False
        if phase == 0:
            has_real_neighbour = any(sum(map(xor, each, are_negative)) == 1 for each in real)
            if has_real_neighbour or phases.of(claim.candidate) != 0:
                return False
            real.append(are_negative)
    return _have_simple_zeros(radicands, claim.variable)


def _have_simple_zeros(radicands: Sequence[Expression], variable: str) -> bool:
    """Whether they are polynomials whose zeros, for generic parameters, are all distinct."""
    with suppress(*GIVES_UP):
        field = Field.of(*radicands)
        if all(each.kind == "symbol" and each.unit == 1 for each in field.generators):
            above, below = map(polynomials.product_of, zip(*map(field.convert, radicands), strict=True))
            index = field.index["symbol", symbol(variable)]
            repeated = polynomials.gcd(above, above.derivative(index))
            return bool(below.degrees()[index] == repeated.degrees()[index] == 0)
    return False


class _Phases:
    """An expression's phase is its argument in half turns, less the whole ones, so a real one has phase 0. It is None
    unless it is constant, and the expression is analytic but for poles and the infinities of real logarithms."""

    def __init__(self, claim: Claim, is_negative: Mapping[Expression, bool]) -> None:
        """`is_negative` gives the signs of some radicands, which are then not zero."""
        self._variable, self._assumptions, self._is_negative = claim.variable, claim.assumptions, is_negative
        given = claim.variable, claim.assumptions.relations, *is_negative.items()
        self._known: dict[Expression, Rational | None] = table("phases", *given)

    def of(self, expression: Expression) -> Rational | None:
        return fold(expression, self._visit, self._known)

    def _visit(self, node: Expression, inner: list[Rational | None]) -> Rational | None:
        if type(node) is Symbol or (self._variable not in node.symbols and self._assumptions.signs.is_real(node)):
            return 0
        if node.label == "log" and (modulus := node.arguments[0]).label == "Abs" and modulus.arguments:
            return None if self._known[modulus.arguments[0]] is None else 0
        if len(phases := [each for each in inner if each is not None]) < len(inner):
            return None
        if type(node) is Product:
            return sum(phases) % 1
        if type(node) is Sum:
            return phases[0] if phases.count(phases[0]) == len(phases) else None
        if type(node) is Power and type(node.exponent.label) is int:
            return phases[0] * node.exponent.label % 1
        if type(node) is Power and self._is_negative.get(node.base):
            return node.exponent.label % 1 if type(node.exponent.label) is Fraction else None
        return 0 if not any(phases) and self._keeps_real(node) else None

    def _keeps_real(self, node: Expression) -> bool:
        """Whether a power or a function is tame, if its arguments are."""
        match node:
            case Power(base, exponent):
                return self._is_positive(base) and not self._has_pole(exponent)
            case Call("log", argument):
                return self._is_positive(argument) or all(map(self._is_never_negative, factors_of(argument)))
            case Call(name):
                is_smooth = name in ("atan", "asinh") or not node.function.cuts
                may_hide_pole = all(node.function.bounds) or name in ("exp", "asinh")
                return is_smooth and not (may_hide_pole and self._has_pole(node.argument))
        return False

    def _is_never_negative(self, factor: Expression) -> bool:
        base, exponent = split_exponent(factor)
        return self._known[base] == 0 and (exponent % 2 == 0 or self._is_positive(base))

    def _is_positive(self, expression: Expression) -> bool:
        if expression in self._is_negative:
            return not self._is_negative[expression]
        if self._has_pole(expression):
            return False
        is_assumed = Relation(expression, ">") in self._assumptions.comparisons
        interval = None if is_assumed else self._assumptions.bounds(expression)
        return is_assumed or (interval is not None and interval.is_nonzero and interval.sign is Sign.POSITIVE)

    def _has_pole(self, expression: Expression) -> bool:
        varying = (pole for pole in poles(expression) if self._variable in pole.symbols)
        return not all(pole in self._is_negative or self._assumptions.bounds.keeps_one_sign(pole) for pole in varying)
