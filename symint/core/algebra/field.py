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
from functools import cache, reduce
from itertools import compress
from typing import NamedTuple, TypeAlias, cast

from flint import fmpz_mpoly_ctx

from symint.core.algebra import polynomials
from symint.core.algebra.polynomials import Key, Polynomial, Ratio
from symint.core.expression import (
    IMAGINARY_UNIT,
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
from symint.core.expression.limits import TooLargeError, UndefinedError
from symint.core.expression.sharing import lasting, memo, table

MAX_GENERATORS = 40
MAX_EXPANDED_MULTIPLE = 16  # sin(16*x) is written in sin(x) and cos(x); sin(17*x) alone is its own generator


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
_NO_KERNELS = frozenset[Expression]()

_Kernel: TypeAlias = tuple[str, Expression, Rational]


@lasting
def _classify(node: Expression) -> _Kernel | None:
    """The kind and core of a kernel, and which multiple or power of the core it is."""
    kind = type(node)
    if kind is Product or kind is Sum or kind is Number:
        return None
    if kind is Symbol:
        return "symbol", node, 1
    if kind is Power and type(node.arguments[1]) is Number:
        base, exponent = node.arguments[0], node.arguments[1].label
        return None if type(exponent) is int else ("symbol" if type(base) is Symbol else "root", base, exponent)
    if node.label in ("exp", "sin", "cos"):
        multiple, core = split_coefficient(node.arguments[0])
        return node.label, core, multiple
    return "sign" if node.label == "sign" else "imaginary" if node is IMAGINARY_UNIT else "other", node, 1


def _common_unit(kind: str, multiples: list[Rational], max_multiple: int) -> Rational:
    denominator = math.lcm(*(multiple.denominator for multiple in multiples))
    numerator = math.gcd(*(multiple.numerator for multiple in multiples))
    is_low = denominator == 1 and all(abs(multiple.numerator) <= max_multiple for multiple in multiples)
    if is_low or kind in ("symbol", "root"):
        numerator = 1
    return numerator if denominator == 1 else Fraction(numerator, denominator)


def _kernels_of(expression: Expression, known: dict[Expression, frozenset[Expression]]) -> frozenset[Expression]:
    def visit(node: Expression, inner: list[frozenset[Expression]]) -> frozenset[Expression]:
        if (kernel := _classify(node)) is None:
            return _NO_KERNELS.union(*inner)
        return inner[0] | {node} if kernel[0] == "root" else frozenset([node])

    return known[expression] if expression in known else fold(expression, visit, known)


@lasting
def _generators_for(kernels: frozenset[Expression], max_multiple: int) -> tuple[Generator, ...]:
    multiples: dict[tuple[str, Expression], list[Rational]] = defaultdict(list)
    for kind, core, multiple in filter(None, map(_classify, kernels)):
        for member in ("sin", "cos") if kind in ("sin", "cos") else (kind,):
            multiples[member, core].append(multiple)
    if len(multiples) > MAX_GENERATORS:
        raise TooLargeError
    order = sorted(multiples, key=lambda key: (_KINDS.index(key[0]), -key[1].size, key[1].digest))
    return tuple(
        [Generator(kind, core, _common_unit(kind, multiples[kind, core], max_multiple)) for kind, core in order]
    )


@cache
def _ring(count: int) -> tuple[fmpz_mpoly_ctx, tuple[Polynomial, ...], Polynomial]:
    context = fmpz_mpoly_ctx.get(("g", count), "lex")
    return context, context.gens(), context.constant(1)


class Field:
    """The field that holds the given expressions.

    Its relations hold wherever no denominator vanishes and each `sign` has a real argument that is not zero.
    """

    @staticmethod
    def of(*expressions: Expression, max_multiple: int = MAX_EXPANDED_MULTIPLE) -> "Field":
        """Within a batch, expressions with the same generators get the same field, and share its work.

        With `max_multiple` 0, each angle and exponent is the greatest that the expressions have in common.
        """
        known, fields = table("kernels of"), memo(("fields", max_multiple))
        kernels = _NO_KERNELS.union(*[_kernels_of(expression, known) for expression in expressions])
        if (field := fields.get(kernels)) is None:
            generators = _generators_for(kernels, max_multiple)
            field = fields.get(generators) or Field(generators)
            field._admit(kernels)
            fields[kernels] = fields[generators] = field
        return cast(Field, field)

    def __init__(self, generators: tuple[Generator, ...]) -> None:
        self.generators = generators
        self.index = {(kind, core): index for index, (kind, core, _) in enumerate(generators)}
        self.sines = [index for index, generator in enumerate(generators) if generator.kind == "sin"]
        self.context, self.variables, self.one = _ring(max(1, len(generators)))
        self.relations: dict[int, Polynomial] = {}
        self.nonzero: list[Polynomial] | None = None  # if a list, each element that tests as not zero joins it
        self._known: dict[Expression, Ratio] = {}
        self._introduced: dict[int, Ratio] = {}
        self._values: dict[tuple[int, int], Expression] = {}
        self._converted: dict[Expression, Ratio] = {}
        self._expressed: dict[Key, Expression] = {}

    def _admit(self, kernels: Iterable[Expression]) -> None:
        members = defaultdict(list)
        for kernel in kernels:
            if kernel not in self._known:
                kind, core, multiple = cast(_Kernel, _classify(kernel))
                members[self.index[kind, core]].append((kernel, multiple))
        for index in reversed(range(len(self.generators))):  # a root needs the generators of its base, which follow it
            if index not in self._introduced:
                self._introduced[index] = self._introduce(index)
            for kernel, multiple in members.get(index, ()):
                count = multiple // self.generators[index].unit
                self._known[kernel] = self._multiple(index, self._introduced[index], count)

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
        if type(node) is Product:
            above, below = zip(*ratios, strict=True)
            is_whole = below.count(self.one) == len(below)
            return Ratio(polynomials.product_of(above), self.one if is_whole else polynomials.product_of(below))
        if type(node) is Number:
            return Ratio(self.one * node.label.numerator, self.one * node.label.denominator)
        if type(node) is Power and type(node.exponent.label) is int:
            return self._power(ratios[0], node.exponent.label)
        if type(node) is Sum:
            return reduce(Ratio.plus, ratios)
        raise TooLargeError  # a kernel that the field was not made for

    def reduce(self, polynomial: Polynomial) -> Polynomial:
        if not self.relations or polynomial.total_degree() < 2:
            return polynomial
        degrees = polynomial.degrees()
        for index, relation in reversed(self.relations.items()):
            if degrees[index] > 1:  # no relation is linear
                polynomial = polynomials.remainder(polynomial, relation, index)
                degrees = polynomial.degrees()
        return polynomial

    def convert(self, expression: Expression) -> Ratio:
        """One of the field's expressions as a fraction, reduced and in lowest terms."""
        if (ratio := self._converted.get(expression)) is None:
            ratio = self._converted[expression] = self.lowest_terms(*fold(expression, self._visit, self._known))
        return ratio

    def lowest_terms(self, numerator: Polynomial, denominator: Polynomial) -> Ratio:
        if self.relations:
            numerator, denominator = self.reduce(numerator), self.reduce(denominator)
        if denominator.is_zero():
            raise UndefinedError
        return Ratio(numerator, denominator).cancelled()

    def absorb(self, expression: Expression) -> Ratio:
        """Like `convert`, for an expression that may have other powers and multiples of the same generators."""
        kernels = _kernels_of(expression, table("kernels of"))
        for kind, core, multiple in filter(None, map(_classify, kernels.difference(self._known))):
            if (kind, core) not in self.index or multiple % self.generators[self.index[kind, core]].unit:
                raise TooLargeError
        self._admit(kernels)
        return self.convert(expression)

    def value(self, index: int, exponent: int = 1) -> Expression:
        """A power of one variable, as an expression."""
        if (value := self._values.get((index, exponent))) is None:
            generator = self.generators[index]
            value = generator.raised(exponent)
            if generator.kind == "root" and not (scale := self.convert(generator.core).denominator).is_one():
                value = multiply(value, power(self.express(scale), exponent))
            self._values[index, exponent] = value
        return value

    def express(self, polynomial: Polynomial) -> Expression:
        """A polynomial as a sum of products."""
        if (known := self._expressed.get(key := Key(polynomial))) is not None:
            return known
        terms, indices = [], range(len(self.variables))
        for exponents, coefficient in zip(polynomial.monoms(), polynomial.coeffs(), strict=True):
            factors = [*map(self.value, compress(indices, exponents), map(int, filter(None, exponents)))]
            terms.append(multiply(number(int(coefficient)), *reversed(factors)))
        return self._expressed.setdefault(key, add(*terms))
