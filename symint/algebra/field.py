"""Exact arithmetic on expressions, as rational functions of their kernels.

A kernel is whatever sums, products and whole powers are built from: a symbol, a constant, a root or a call. Kernels
that are powers of one another share a generator (`x`, `sqrt(x)` and `cbrt(x)` are powers of `x**(1/6)`; `sin(2*x)`
is a polynomial in `sin(x)` and `cos(x)`), and algebraic generators are reduced by their relations. Arguments of
calls are compared as written, so `kernels.Rewriter` brings them to one spelling first.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from flint import fmpz_mpoly_ctx

from symint.algebra import polynomials
from symint.algebra.expression import (
    IMAGINARY_UNIT,
    Call,
    Expression,
    Number,
    Power,
    Product,
    Rational,
    Sum,
    Symbol,
    add,
    call,
    fold,
    multiply,
    number,
    power,
    split_coefficient,
)
from symint.algebra.polynomials import Polynomial, Ratio, TooLargeError

MAX_GENERATORS = 40
MAX_EXPANDED_MULTIPLE = 16  # sin(16*x) is written in sin(x) and cos(x); sin(17*x) alone is its own generator


class UndefinedError(Exception):
    """The expression divides by something that is identically zero, or takes its logarithm."""


class Generator(NamedTuple):
    """`core**unit` if the kind is "symbol" or "root"; `kind(unit*core)` for "exp", "sin" and "cos"; else `core`."""

    kind: str
    core: Expression
    unit: Rational

    def raised(self, exponent: int) -> Expression:
        if self.kind in ("symbol", "root"):
            return power(self.core, self.unit * exponent)
        if self.kind == "exp":
            return call("exp", multiply(number(self.unit * exponent), self.core))
        if self.kind in ("sin", "cos"):
            return power(call(self.kind, multiply(number(self.unit), self.core)), exponent)
        return power(self.core, exponent)


# An algebraic generator comes before all that its relation mentions, so one pass of division reduces fully.
_KINDS = ("root", "sign", "imaginary", "sin", "cos", "other", "exp", "symbol")


def _classify(node: Expression) -> tuple[str, Expression, Rational] | None:
    """The kind and core of a kernel, and which multiple or power of the core it is."""
    match node:
        case Number() | Sum() | Product() | Power(_, Number(int())):
            return None
        case Symbol():
            return "symbol", node, 1
        case Power(base, Number(exponent)):
            return "symbol" if isinstance(base, Symbol) else "root", base, exponent
        case Call("exp" | "sin" | "cos" as kind, argument):
            multiple, core = split_coefficient(argument)
            return kind, core, multiple
        case Call("sign"):
            return "sign", node, 1
    return "imaginary" if node is IMAGINARY_UNIT else "other", node, 1


def _common_unit(kind: str, multiples: list[Rational]) -> Rational:
    denominator = math.lcm(*(multiple.denominator for multiple in multiples))
    numerator = math.gcd(*(multiple.numerator for multiple in multiples))
    is_low = denominator == 1 and all(abs(multiple.numerator) <= MAX_EXPANDED_MULTIPLE for multiple in multiples)
    if is_low or kind in ("symbol", "root"):
        numerator = 1
    return numerator if denominator == 1 else Fraction(numerator, denominator)


class Field:
    """The field that holds the given expressions.

    Its relations hold wherever no denominator vanishes and each `sign` has a real argument that is not zero.
    """

    def __init__(self, *expressions: Expression) -> None:
        kernels = self._find_kernels(expressions)
        multiples: dict[tuple[str, Expression], list[Rational]] = defaultdict(list)
        for kind, core, multiple in kernels.values():
            for member in ("sin", "cos") if kind in ("sin", "cos") else (kind,):
                multiples[member, core].append(multiple)
        if len(multiples) > MAX_GENERATORS:
            raise TooLargeError
        order = sorted(multiples, key=lambda key: (_KINDS.index(key[0]), -key[1].size, key[1].digest))
        self.generators = [Generator(kind, core, _common_unit(kind, multiples[kind, core])) for kind, core in order]
        self.index = {key: index for index, key in enumerate(order)}
        self.context = fmpz_mpoly_ctx.get(("g", max(1, len(order))), "lex")
        self.variables = self.context.gens()
        self.one = self.context.constant(1)
        self.relations: dict[int, Polynomial] = {}
        self._known: dict[Expression, Ratio] = {}

        members = defaultdict(list)
        for kernel, (kind, core, multiple) in kernels.items():
            members[self.index[kind, core]].append((kernel, multiple))
        for index in reversed(range(len(order))):  # a root needs the generators of its base, which come after it
            generator = self._introduce(index)
            for kernel, multiple in members[index]:
                self._known[kernel] = self._multiple(index, generator, multiple // self.generators[index].unit)

    @staticmethod
    def _find_kernels(expressions: Iterable[Expression]) -> dict[Expression, tuple[str, Expression, Rational]]:
        kernels, seen, stack = {}, set(), list(expressions)
        while stack:
            if (node := stack.pop()) in seen:
                continue
            seen.add(node)
            if kernel := _classify(node):
                kernels[node] = kernel
            if not kernel or kernel[0] == "root":
                stack.extend(node.arguments)
        return kernels

    def _introduce(self, index: int) -> Ratio:
        """Records a generator's relation, if it has one, and returns its value."""
        kind, core, unit = self.generators[index]
        variable = self.variables[index]
        if kind == "root":
            # The variable stands for the root times its base's denominator, which makes the relation monic.
            numerator, denominator = self.convert(core)
            scaled = polynomials.product(numerator, polynomials.power(denominator, unit.denominator - 1))
            self.relations[index] = polynomials.power(variable, unit.denominator) - scaled
            return Ratio(variable, denominator)
        if kind == "sin":
            self.relations[index] = variable**2 + self.variables[self.index["cos", core]] ** 2 - 1
        elif kind in ("sign", "imaginary"):
            self.relations[index] = variable**2 - (1 if kind == "sign" else -1)
        return Ratio(variable, self.one)

    def _multiple(self, index: int, generator: Ratio, count: int) -> Ratio:
        kind, core, _ = self.generators[index]
        if count == 1:
            return generator
        if kind not in ("sin", "cos"):
            return self._power(generator, count)
        if abs(count) > polynomials.MAX_DEGREE:
            raise TooLargeError
        # Both sin(k*t) and cos(k*t) obey a(k + 1) = 2*cos(t)*a(k) - a(k - 1).
        cosine = self.variables[self.index["cos", core]]
        current, following = (self.one * (kind == "cos"), generator.numerator)
        for _ in range(abs(count)):
            current, following = following, 2 * cosine * following - current
        return Ratio(-current if count < 0 and kind == "sin" else current, self.one)

    def _power(self, base: Ratio, exponent: int) -> Ratio:
        if exponent < 0:
            base = Ratio(self.reduce(base.numerator), base.denominator)
            if base.numerator.is_zero():
                raise UndefinedError
        return base.to_power(exponent)

    def _visit(self, node: Expression, ratios: list[Ratio]) -> Ratio:
        if isinstance(node, Number):
            return Ratio(self.one * node.label.numerator, self.one * node.label.denominator)
        if isinstance(node, Power):
            return self._power(ratios[0], node.exponent.label)
        return reduce(Ratio.plus if isinstance(node, Sum) else Ratio.times, ratios)

    def reduce(self, polynomial: Polynomial) -> Polynomial:
        for index, relation in reversed(self.relations.items()):
            polynomial = polynomials.remainder(polynomial, relation, index)
        return polynomial

    def convert(self, expression: Expression) -> Ratio:
        """One of the field's expressions as a fraction, reduced and in lowest terms."""
        numerator, denominator = fold(expression, self._visit, self._known)
        denominator = self.reduce(denominator)
        if denominator.is_zero():
            raise UndefinedError
        return Ratio(self.reduce(numerator), denominator).cancelled()

    def value(self, index: int, exponent: int = 1) -> Expression:
        """A power of one variable, as an expression."""
        generator = self.generators[index]
        if generator.kind == "root" and not (scale := self.convert(generator.core).denominator).is_one():
            return multiply(generator.raised(exponent), power(self.express(scale), exponent))
        return generator.raised(exponent)

    def express(self, polynomial: Polynomial) -> Expression:
        """A polynomial as a sum of products."""
        terms = []
        for exponents, coefficient in polynomial.terms():
            factors = [self.value(index, int(exponent)) for index, exponent in enumerate(exponents) if exponent]
            terms.append(multiply(number(int(coefficient)), *reversed(factors)))
        return add(*terms)
