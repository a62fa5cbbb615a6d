"""Solves an inequality for one variable, in terms of the others. The solution is exact, apart from a null set."""

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from symint.core.algebra.exact_zeros import is_zero_in_kernels
from symint.core.algebra.quotients import together
from symint.core.expression import (
    HALF,
    ZERO,
    Call,
    Expression,
    Number,
    Power,
    Sum,
    call,
    factors_of,
    nodes,
    split_exponent,
    symbol,
)
from symint.core.expression.collecting import collect, distribute, expand, replaced
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.monomials import coefficients_by_degree
from symint.core.expression.primitives import cuts
from symint.core.expression.signs import Signs
from symint.reasoning.calculus.cases import UndecidedError
from symint.verification.values.multiple.parameters import Parameters

MAX_BRANCHES, MAX_SIZE = 128, 300

_KERNEL = symbol("kernel'")
_ENTIRE = ("exp", "sin", "cos")


class Branch(NamedTuple):
    """Where the `conditions` are positive, the variable lies above each of `lows` and below each of `highs`."""

    conditions: tuple[Expression, ...] = ()
    lows: tuple[Expression, ...] = ()
    highs: tuple[Expression, ...] = ()


def both(firsts: list[Branch], seconds: list[Branch]) -> list[Branch]:
    if len(firsts) * len(seconds) > MAX_BRANCHES:
        raise UndecidedError
    return [Branch(*(a + b for a, b in zip(*pair, strict=True))) for pair in product(firsts, seconds)]


def shortest(expression: Expression) -> Expression:
    """Returns the shortest of its collected, multiplied out and factored forms, of those with the fewest symbols."""
    forms = [distribute(expression)]
    for form in (expand, together) if expression.size < MAX_SIZE and expression.symbols else ():
        with suppress(*GIVES_UP):
            forms.append(form(expression))
    return min(forms, key=lambda each: (len(each.symbols), each.size))


class Solver:
    """Each method returns disjoint branches whose union is the solution.

    A point that is left out is a zero of something whose sign was asked for. That is a finite set on each line, since
    the signs of leading coefficients are asked for too. An expression that is identically zero raises `UndecidedError`.
    """

    def __init__(self, variable: str, variables: frozenset[str], parameters: Parameters, side: int = 0) -> None:
        """`side` is the sign of the variable, or 0 if it may have either."""
        self._variable, self._variables, self._parameters, self._side = symbol(variable), variables, parameters, side

    def all_positive(self, *expressions: Expression) -> list[Branch]:
        branches = [Branch()]
        for each in expressions:
            branches = branches and both(branches, self._positive(distribute(each)))
        return branches

    def _varies(self, expression: Expression) -> bool:
        return self._variable.label in expression.symbols

    def _positive(self, expression: Expression) -> list[Branch]:
        if expression.symbols.isdisjoint(self._variables):
            if not (side := self._parameters.sign(expression)):
                raise UndecidedError
            return [Branch()] * (side > 0)
        if not self._varies(expression):
            return [Branch((expression,))]
        if expression.size > MAX_SIZE:
            raise UndecidedError
        if modulus := next((each for each in nodes(expression) if each.label == "Abs" and self._varies(each)), None):
            insides = (side * modulus.arguments[0] for side in (1, -1))
            return self._any((each, replaced(expression, {modulus: each})) for each in insides)
        return self._by_factors(together(expression))

    def _any(self, alternatives: Iterable[tuple[Expression, ...]]) -> list[Branch]:
        return [branch for each in alternatives for branch in self.all_positive(*each)]

    def _by_factors(self, factored: Expression) -> list[Branch]:
        by_sign = {1: [Branch()], -1: list[Branch]()}
        for base, exponent in map(split_exponent, factors_of(factored)):
            if base.label == "exp" or (exponent % 2 != 1 and self._has_few_zeros(base)):
                continue  # an even power, or a root that is real, is positive
            above, below = (self._of_factor(distribute(side * base), base, side) for side in (1, -1))
            if exponent % 2 != 1:
                above, below = above + below * (exponent % 2 == 0), []
            by_sign = {side: both(by_sign[side], above) + both(by_sign[-side], below) for side in (1, -1)}
        return by_sign[1]

    def _has_few_zeros(self, base: Expression) -> bool:
        """Whether it is shown to vanish only on a null set. A step or a root can be zero on a whole stretch."""
        varying = (node for node in nodes(base) if node.symbols)
        is_analytic = not cuts(base) and all(node.label in _ENTIRE for node in varying if isinstance(node, Call))
        return is_analytic and base.symbols <= self._variables and not is_zero_in_kernels(base, Signs())

    def _of_factor(self, signed: Expression, base: Expression, side: int) -> list[Branch]:
        if base is self._variable and self._side:
            return [Branch()] * (side == self._side)
        if not self._varies(signed):
            return self._positive(signed)
        with suppress(*GIVES_UP):
            if max(by_degree := coefficients_by_degree(signed, self._variable)) in (1, 2):
                return self._of_polynomial(*(by_degree.get(degree, ZERO) for degree in (2, 1, 0)))
        return self._by_kernel(expand(signed, self._variable.label))

    def _of_polynomial(self, a: Expression, b: Expression, c: Expression) -> list[Branch]:
        if a is ZERO:
            root = (shortest(-c / b),)
            return both(self.all_positive(b), [Branch(lows=root)]) + both(self.all_positive(-b), [Branch(highs=root)])
        centre = shortest(-b / (2 * a))
        square = shortest(centre**2 - c / a)
        left, right = ((distribute(centre + side * square**HALF),) for side in (-1, 1))
        return [
            *both(self.all_positive(-a, square), [Branch(lows=left, highs=right)]),
            *both(self.all_positive(a, square), [Branch(highs=left), Branch(lows=right)]),
            *self.all_positive(a, -square),
        ]

    def _by_kernel(self, expression: Expression) -> list[Branch]:
        """Solves a*k + b > 0, where k is a square root, or else a monotonic function that alone holds the variable."""
        terms = expression.arguments if isinstance(expression, Sum) else (expression,)
        factors = (each for term in terms for each in factors_of(term) if self._varies(each))
        for kernel in dict.fromkeys(each for each in factors if isinstance(each, Call | Power)):
            with suppress(*GIVES_UP):
                by_degree = coefficients_by_degree(replaced(expression, {kernel: _KERNEL}), _KERNEL)
                if max(by_degree) != 1:
                    continue
                a, b = by_degree[1], by_degree.get(0, ZERO)
                if split_exponent(kernel)[1] == Fraction(1, 2) and b is not ZERO:
                    excess = expand(a**2 * kernel.arguments[0] - b**2)
                    return self._any([(a, b), (a, -b, excess), (-a, b, -excess)])
                if not (self._varies(a) or self._varies(b)):
                    level = shortest(-b / a)
                    sides = (both(self.all_positive(side * a), self._beyond(kernel, level, side)) for side in (1, -1))
                    return [branch for each in sides for branch in each]
        raise UndecidedError

    def _beyond(self, kernel: Call | Power, level: Expression, side: int) -> list[Branch]:
        """Solves kernel > level if `side` is 1, and kernel < level if it is -1."""
        inside = kernel.arguments[0]
        if kernel.label == "log":
            return self.all_positive(side * (inside - call("exp", level)))
        if kernel.label == "exp":
            return self._any([(level, side * (inside - call("log", level))), *[(-level,)] * (side > 0)])
        if not (isinstance(kernel, Power) and isinstance(kernel.exponent, Number) and kernel.exponent.label > 0):
            raise UndecidedError
        exponent = kernel.exponent.label
        root, opposite = (collect(distribute(each) ** (1 / Fraction(exponent))) for each in (level, -level))
        if exponent % 2 == 1:
            return self._any([(level, side * (inside - root)), (-level, side * (inside + opposite))])
        if side < 0:
            return self.all_positive(level, root - inside, *[root + inside] * (exponent % 2 == 0))
        return self._any([(level, inside - root), (-level,), *[(level, -inside - root)] * (exponent % 2 == 0)])
