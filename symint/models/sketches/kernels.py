"""Hides the arguments of an integrand's functions behind symbols, so that a `Field` takes each as it stands."""

import math
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, product

from symint.core.algebra.field import Field
from symint.core.expression import (
    HALF,
    Call,
    Expression,
    Number,
    Power,
    Rational,
    add,
    call,
    divide,
    fold,
    multiply,
    negate,
    nodes,
    number,
    power,
    rebuild,
    split_coefficient,
    substitute,
    symbol,
    terms_of,
)
from symint.core.expression.angles import CIRCULAR, HYPERBOLIC, add_angles, family_of
from symint.core.expression.collecting import collect, distribute, expand, looks_negative
from symint.core.expression.limits import TooLargeError

MAX_RATIO = 6  # angles that are further apart than this, as multiples of a common one, count as unrelated
MAX_MULTIPLE = 16


class UnsketchableError(TooLargeError):
    """It is outside what a sketch can say."""


def varies(expression: Expression) -> bool:
    return any(name == "x" or name[0] == "_" for name in expression.symbols)


class Kernels:
    """`hidden` maps each symbol, `_0`, `_1`..., to the argument that it stands for."""

    def __init__(self, integrand: Expression) -> None:
        self.hidden: dict[str, Expression] = {}
        self._symbols: dict[Expression, Expression] = {}
        self._units: dict[tuple[str, Expression], list[Rational]] = {}
        self._known: dict[Expression, Expression] = {}
        multiples: dict[tuple[str, Expression], set[Rational]] = defaultdict(set)
        for kind, argument in (each for node in nodes(integrand) if varies(node) for each in _scalable(node)):
            multiple, core = _content(argument)
            multiples[kind, core].add(multiple)
        for key, found in multiples.items():
            above, below = zip(*(each.as_integer_ratio() for each in found), strict=True)
            unit = Fraction(math.gcd(*above), math.lcm(*below)) * (-1 if max(found) < 0 else 1)
            are_related = all(-MAX_RATIO <= each / unit <= MAX_RATIO for each in found)
            self._units[key] = [unit] if are_related else sorted(found, key=lambda each: -each * each)

    def hide(self, expression: Expression) -> Expression:
        """The expression is collected, and in sines and cosines."""
        return fold(expression, self._visit, self._known)

    def reveal(self, expression: Expression) -> Expression:
        return collect(substitute(expression, self.hidden))

    def _symbol(self, argument: Expression) -> Expression:
        if argument not in self._symbols:
            self._symbols[argument] = symbol(name := f"_{len(self.hidden)}")
            self.hidden[name] = argument
        return self._symbols[argument]

    def _visit(self, node: Expression, arguments: list[Expression]) -> Expression:
        if not varies(node):
            return node
        if (family := family_of(node)) is CIRCULAR:
            angles = self._angles(node.arguments[0])
            return call(node.label, *angles) if len(angles) == 1 else add_angles(family, angles)[node.label == "cos"]
        if exponents := [exponent for _, exponent in _scalable(node)]:
            rising = multiply(*(call("exp", self._scaled("exp", each)) for each in exponents))
            rest = _constant_part(node, arguments[0])
            if family is not HYPERBOLIC:
                return multiply(rising, rest)
            falling = power(rising := multiply(rising, rest), -1)
            return multiply(HALF, add(rising, negate(falling) if node.label == "sinh" else falling))
        if isinstance(node, Call):
            return call(node.label, self._symbol(node.argument))
        if isinstance(node, Power) and not isinstance(node.exponent.label, int) and node.base.arguments:
            field = Field.of(arguments[0])  # one spelling for each radicand
            return power(divide(*map(field.express, field.convert(arguments[0]))), node.exponent)
        return rebuild(node, arguments)

    def _scaled(self, kind: str, argument: Expression) -> Expression:
        multiple, core = _content(argument)
        units = self._units.get((kind, core), [])
        highest = MAX_MULTIPLE if len(units) == 1 else MAX_RATIO - 2  # beyond that it is more likely a sum of two
        for denominator, unit in product((1, 2), units):
            count = Fraction(multiple) / unit
            if count.denominator == denominator and abs(count) <= highest:
                return multiply(number(count), self._symbol(distribute(unit * core)))
        raise UnsketchableError

    def _angles(self, angle: Expression) -> list[Expression]:
        """An answer may have the sum or the difference of two of the integrand's angles."""
        try:
            return [self._scaled("sin", angle)]
        except UnsketchableError:
            own = [
                collect(unit * core) for (kind, core), units in self._units.items() for unit in units if kind == "sin"
            ]
            for pair, counts in product(combinations(own, 2), product((1, -1, 2, -2), repeat=2)):
                parts = [distribute(count * each) for count, each in zip(counts, pair, strict=True)]
                if distribute(add(*parts)) is angle:
                    return [self._scaled("sin", part) for part in parts]
            raise


def _scalable(node: Expression) -> Iterator[tuple[str, Expression]]:
    """An angle, or the terms of an exponent: the arguments whose multiples are related."""
    if family_of(node) is CIRCULAR:
        yield "sin", node.arguments[0]
    elif family_of(node) or (isinstance(node, Call) and node.label == "exp"):
        yield from (("exp", term) for term in terms_of(expand(node.arguments[0], powers=False)) if varies(term))
    elif isinstance(node, Power) and not isinstance(node.exponent, Number):
        terms = (term for term in terms_of(expand(node.exponent)) if not isinstance(term, Number))
        yield from (("exp", each) for term in terms if varies(each := collect(term * call("log", node.base))))


def _constant_part(node: Expression, base: Expression) -> Expression:
    """What `_scalable` leaves of an exponential."""
    if isinstance(node, Call):
        return multiply(
            *(call("exp", term) for term in terms_of(expand(node.argument, powers=False)) if not varies(term))
        )
    terms = terms_of(expand(node.arguments[1]))
    return multiply(
        *(power(base, term) for term in terms if type(term) is Number or not (varies(term) or varies(base)))
    )


def _content(argument: Expression) -> tuple[Rational, Expression]:
    above, below = zip(*(split_coefficient(term)[0].as_integer_ratio() for term in terms_of(argument)), strict=True)
    content = Fraction(math.gcd(*above), math.lcm(*below)) * (-1 if looks_negative(argument) else 1)
    return content, distribute(argument / content)
