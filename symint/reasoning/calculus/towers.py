"""Writes functions of x as elements of a tower of transcendental monomials.

Risch's structure theorem (Bronstein, section 9.3) tells whether a new exponential or logarithm is transcendental: it
is, unless the derivative of its logarithm is a rational combination of those that the tower has. A sine or cosine is
written in exp(I*u), so tangents need no case of their own.
"""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from symint.core.algebra.differential import DifferentialField, Monomial
from symint.core.algebra.kernels import Rewriter
from symint.core.algebra.quotients import express, together
from symint.core.algebra.risch_equation import solve_with
from symint.core.algebra.scalars import Element, rational_combination
from symint.core.expression import (
    IMAGINARY_UNIT,
    ONE,
    PI,
    Call,
    Expression,
    Number,
    Power,
    Product,
    Sum,
    Symbol,
    X,
    add,
    call,
    fold,
    multiply,
    nodes,
    number,
    power,
    rebuild,
    replace,
    split_exponent,
    symbol,
)
from symint.core.expression.collecting import collect, replaced
from symint.core.expression.formulas import fill, formula
from symint.core.expression.functions.unknown import Unknown
from symint.core.expression.limits import TooLargeError
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.balls import value_at

MAX_HEIGHT = 12

# For each function, a multiple of it, and the exponential of that multiple.
_LOGARITHMS = {"log": ("1", "u"), "atan": ("2*I", "(1 + I*u)/(1 - I*u)"), "atanh": ("2", "(1 + u)/(1 - u)")}
_PRIMITIVES = {"erf", "erfi", "Ei", "Si", "Ci", "Shi", "Chi", "fresnels", "fresnelc", "polylog2", "polylog3"}
_SINUSOIDS = {"sin": "(u - 1/u)/(2*I)", "cos": "(u + 1/u)/2"}


class NoTowerError(Exception):
    """The function holds a root or a function that is no monomial."""


class Logarithm(NamedTuple):
    """Two elements of the tower, of which the second is the exponential of the first."""

    value: Expression
    argument: Expression

    @property
    def is_real(self) -> bool:
        return IMAGINARY_UNIT not in nodes(self.value)


class Tower:
    """log(x**2) is 2*log(x) plus something that is constant on intervals. That is a new unknown constant, or if a
    `point` is given, the value that it has there."""

    def __init__(self, point: Mapping[str, Fraction] | None = None) -> None:
        self.monomials: list[Monomial] = []
        self.logarithms: list[Logarithm] = []
        # Each unknown constant. In its value, its own symbol stands for the logarithm that brought it.
        self.offsets: dict[Expression, Expression] = {}
        self.circular: set[Symbol] = set()  # the exponentials that came from sines and cosines
        self._is_elementary = True
        self._point, self._constant = point, Rewriter()
        self._values: dict[Expression, Expression] = {}  # in x: of each symbol, or the exponent of an exponential
        self._known: dict[Expression, Expression] = {}
        self._dependent: dict[tuple[str, Expression], Expression] = {}  # by the function and its argument

    @property
    def is_exact(self) -> bool:
        """Whether it is an elementary field with no unknown constants, so that a proof about it holds."""
        return self._is_elementary and not self.offsets

    def rewrite(self, function: Expression) -> Expression:
        """Returns the expression as a rational function of x and the monomials. The tower grows as need be."""
        function = to_primitives(function)
        self._admit_unknowns(function)
        return fold(function, self._visit, self._known)

    def field(self, *expressions: Expression) -> DifferentialField:
        return DifferentialField(self.monomials, *expressions)

    def written(self, expression: Expression) -> Expression:
        """The reverse of `rewrite`."""
        if not expression.symbols.isdisjoint(each.label for each in self.offsets):
            expression = together(replace(expression, self.offsets))
        exponentials = {each.symbol for each in self.monomials if each.is_exponential}
        images = dict(self._values)
        for node in nodes(expression := collect(expression)):
            base, exponent = split_exponent(node)
            if base in exponentials:
                images[node] = call("exp", self._values[base] * exponent)
        return replaced(expression, images)

    def express(self, element: Element) -> Expression:
        return self.written(express(element.field, element.ratio))

    def constant(self, element: Element) -> Expression:
        """For use in an integrand, which rules out one that is constant on intervals only."""
        if "x" in (constant := self.express(element)).symbols:
            raise TooLargeError
        return constant

    def exponent(self, exponential: Symbol) -> Expression:
        return self._values[exponential]

    def _visit(self, node: Expression, arguments: list[Expression]) -> Expression:
        match node:
            case Sum() | Product() | Symbol() | Number() | Power(_, Number(int())):
                return rebuild(node, arguments)
            case _ if "x" not in node.symbols:
                return self._constant(node)
            case Power(Symbol(), Number()):
                return node
            case Power(base, exponent) if not isinstance(exponent, Number):
                logarithm = call("log", base)
                return self._exponential(arguments[1] * self.rewrite(logarithm), exponent * logarithm)
            case Call("exp", argument):
                return self._exponential(arguments[0], argument)
            case Call("sin" | "cos" as name, angle):
                height = len(self.monomials)
                turn = self._exponential(IMAGINARY_UNIT * arguments[0], IMAGINARY_UNIT * angle)
                self.circular.update(each.symbol for each in self.monomials[height:])
                return formula(_SINUSOIDS[name], u=turn)
            case Call(name) if name in _LOGARITHMS:
                return self._logarithm(node, arguments[0])
            case Call(name) if name in _PRIMITIVES:
                return self._primitive(node, arguments[0])
        raise NoTowerError

    def _adjoin(self, value: Expression, argument: Expression, slope: Expression | None = None) -> Symbol:
        """Adds a monomial to the tower. One with no slope is an exponential."""
        if len(self.monomials) == MAX_HEIGHT:
            raise TooLargeError
        t = symbol(f"t#{len(self.monomials)}")
        self.monomials.append(Monomial(t, argument, slope or t))
        self._values[t] = collect(value)
        return t

    def _relation(
        self, argument: Expression, slope: Expression
    ) -> tuple[DifferentialField, dict[int, Fraction] | None]:
        """The rational combination of the tower's logarithms whose derivative is slope*D(argument)."""
        field = self.field(argument, slope, *(part for each in self.logarithms for part in each))
        rates = [field.derive(field.of(each.value)) for each in self.logarithms]
        return field, rational_combination(field.of(slope) * field.derive(field.of(argument)), rates)

    def _exponential(self, exponent: Expression, written: Expression) -> Expression:
        field, weights = self._relation(exponent, ONE)
        if weights is None:
            self.logarithms.append(Logarithm(exponent, t := self._adjoin(written, exponent)))
            return t
        known = [(self.logarithms[index], weight) for index, weight in weights.items()]
        bases = {X, *(each.symbol for each in self.monomials if each.is_exponential)}
        if any(weight.denominator > 1 and each.argument not in bases for each, weight in known):
            raise NoTowerError
        rest = field.of(exponent - add(*(each.value * weight for each, weight in known)))
        constant = self._constant(call("exp", express(field.field, rest.ratio)))
        return multiply(constant, *(power(each.argument, weight) for each, weight in known))

    def _logarithm(self, node: Call, inner: Expression) -> Expression:
        scale, argument = (formula(text, u=inner) for text in _LOGARITHMS[node.label])
        slope = formula(node.function.partials[0], u=inner)
        field, weights = self._relation(inner, scale * slope)
        if weights is None:
            self.logarithms.append(Logarithm(scale * (t := self._adjoin(node, inner, slope)), argument))
            return t
        known = [(self.logarithms[index], weight) for index, weight in weights.items()]
        varying = collect(add(*(each.value * weight for each, weight in known)) / scale)
        offset = node - self.written(varying)
        if "x" not in (known_offset := together(self._constant(to_primitives(offset)))).symbols:
            return varying + self._constant(known_offset)
        if self._point is None:
            return self._with_offset(node, inner, varying)
        order = math.lcm(*(weight.denominator for _, weight in known))
        quotient = argument**order / multiply(*(each.argument ** int(weight * order) for each, weight in known))
        principal = call("log", express(field.field, field.of(quotient).ratio))
        turns = self._half_turns(order * scale * offset - principal)
        return varying + self._constant(collect((principal + turns * IMAGINARY_UNIT * PI) / (order * scale)))

    def _with_offset(self, node: Call, inner: Expression, varying: Expression) -> Expression:
        if (key := (node.label, together(inner))) not in self._dependent:
            offset = symbol(f"c#{len(self.offsets)}")
            self.offsets[offset], self._values[offset] = offset - replace(varying, self.offsets), collect(node)
            self._dependent[key] = varying + offset
        return self._dependent[key]

    def _half_turns(self, difference: Expression) -> Expression:
        """Returns the multiple of pi*I by which two logarithms of one number differ."""
        ball = value_at(to_primitives(difference / (IMAGINARY_UNIT * PI)), self._point or {}, 128)
        if not ball.is_finite() or (whole := ball.real.unique_fmpz()) is None:
            raise NoTowerError
        return number(int(whole))

    def _primitive(self, node: Call, inner: Expression) -> Expression:
        """It is transcendental unless it has an integral in the tower (Bronstein, theorem 5.1.1)."""
        self._is_elementary = False
        slope = self.rewrite(fill(node.function.partials[0], node))
        field = self.field(inner, slope)
        rate = field.of(slope) * field.derive(field.of(inner))
        if found := solve_with(field.zero, rate, [], field.levels[-1]):
            return self._with_offset(node, inner, express(field.field, found.y.ratio))
        return self._adjoin(node, inner, slope)

    def _admit_unknowns(self, function: Expression) -> None:
        """Each derivative of an unknown function is a primitive of the next. An antiderivative does not hold the
        highest, so that may be any function with enough independent integrals. It is taken to be exp(c*u**n)."""
        highest: dict[tuple[str, Expression], int] = {}
        for node in nodes(function):
            if (unknown := Unknown.of(node.label)) and len(node.arguments) == 1 and node not in self._known:
                key = unknown.name, node.arguments[0]
                highest[key] = max(highest.get(key, 0), *unknown.orders)
        for (name, argument), order in highest.items():
            self._is_elementary, inner = False, fold(argument, self._visit, self._known)
            t = self._adjoin(ONE, symbol(f"k#{len(self.monomials)}") * inner ** (order + 2))
            node = call(Unknown(name, (order,)).label, argument)
            self._known[node], self._values[t] = t, call("log", node)
            for count in reversed(range(order)):
                node = call(Unknown(name, (count,)).label, argument)
                self._known[node] = t = self._adjoin(node, inner, t)
