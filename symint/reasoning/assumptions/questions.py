"""Answers questions about expressions under assumptions. No answer comes from samples alone."""

import math
from collections.abc import Iterable
from enum import Enum, auto
from fractions import Fraction
from typing import NoReturn

from symint.caching import cached_property
from symint.core.algebra.factoring import factor
from symint.core.algebra.field import Field
from symint.core.algebra.kernels import Rewriter, WholeAngleRewriter
from symint.core.expression import (
    PI,
    ZERO,
    Call,
    Expression,
    Number,
    Power,
    Product,
    Sum,
    Symbol,
    fold,
    nodes,
    substitute,
    terms_of,
)
from symint.core.expression.collecting import distribute
from symint.core.expression.derivative import primitive_derivative
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import bases, has_step, has_unknown_function, to_primitives
from symint.core.expression.sharing import shared
from symint.core.expression.signs import Sign, Signs
from symint.core.numerics.balls import Evaluator, sign_of
from symint.reasoning.assumptions.boundaries import boundaries, univariate
from symint.reasoning.assumptions.cells import Cells
from symint.reasoning.assumptions.facts import Facts
from symint.reasoning.assumptions.projection import discriminant
from symint.reasoning.assumptions.relations import Relation, bearing_on, has_thin_parts, is_linear, symbol_signs

MAX_SIZE = 200  # of an expression whose sign is sought in cells
MAX_SETTINGS = 48

# The first zero of cos(u) plus a number, and the step to the next, in units of pi.
_COSINE_ZEROS = {-1: (Fraction(0), 2), 0: (Fraction(1, 2), 1), 1: (Fraction(1), 2)}


class Truth(Enum):
    TRUE = auto()  # for all values that the assumptions allow, wherever the expression is defined
    FALSE = auto()  # for none of them
    UNKNOWN = auto()  # for some only, or it could not be decided

    def __bool__(self) -> NoReturn:
        raise TypeError("compare with Truth.TRUE, since the answer may be unknown")


class Assumptions(Facts):
    """Tries an expression's shape, then interval arithmetic, and then one rigorous value in each of its cells."""

    @staticmethod
    def of(relations: Iterable[Relation] = ()) -> "Assumptions":
        return _assumptions(tuple(relations))

    def __init__(self, relations: tuple[Relation, ...]) -> None:
        super().__init__(relations)
        self.decided_signs = _DecidedSigns(self)
        self._signs: dict[Expression, Sign] = {}
        self._nonzero: dict[Expression, bool] = {}

    def given(self, *relations: Relation) -> "Assumptions":
        return Assumptions.of((*self.relations, *relations))

    def ask(self, relation: Relation) -> Truth:
        if relation in self.relations:
            return Truth.TRUE
        expression = to_primitives(relation.expression)
        if relation.operator == "integer":
            return Truth.TRUE if self.is_integer(expression) else Truth.UNKNOWN
        if not relation.is_comparison:
            return Truth.TRUE if self.sign(expression) is not Sign.UNKNOWN else Truth.UNKNOWN
        if self._may_leave_its_definition(relation.expression):
            return Truth.UNKNOWN
        if not self._has_vanishing_sign(expression) and _is_zero(expression):
            return Truth.FALSE if relation.excludes_zero else Truth.TRUE
        if not relation.side:
            return Truth.TRUE if self._is_nonzero(expression) else Truth.UNKNOWN
        if not (side := self.sign(expression).value):
            return Truth.UNKNOWN
        # An expression with the right sign, zero included, can only fail a strict relation, and the other way round.
        if (side == relation.side) == relation.excludes_zero and not self._is_nonzero(expression):
            return Truth.UNKNOWN
        return Truth.TRUE if side == relation.side else Truth.FALSE

    def is_integer(self, expression: Expression) -> bool:
        def visit(node: Expression, parts: list[bool]) -> bool:
            match node:
                case Number(value):
                    return isinstance(value, int)
                case Symbol(name):
                    return name in self.integers
                case Power(_, exponent):
                    return all(parts) and self.sign(exponent) is Sign.POSITIVE
                case Call():
                    return node.function.is_step and self.signs.is_real(node)
            return isinstance(node, Sum | Product) and all(parts)

        return fold(expression, visit)

    def sign(self, expression: Expression) -> Sign:
        if (sign := self._signs.get(expression)) is None:
            sign = self._sign(to_primitives(expression))
            if sign.value and self._may_leave_its_definition(expression):
                sign = Sign.REAL
            self._signs[expression] = sign
        return sign

    def _may_leave_its_definition(self, expression: Expression) -> bool:
        """Whether a function such as `acot` may be taken at zero, where it has a value that its definition lacks."""
        special = (node for node in nodes(expression) if isinstance(node, Call) and node.function.at_zero)
        return not all(self._is_nonzero(to_primitives(node.argument)) for node in special if node.symbols)

    def _has_vanishing_sign(self, primitive: Expression) -> bool:
        """Whether it holds a sign whose argument may be zero. Algebra would take the square of that sign for 1."""
        signs = (node for node in nodes(primitive) if isinstance(node, Call) and node.label == "sign")
        return not all(self._is_nonzero(node.argument) for node in signs if node.symbols)

    def _sign(self, expression: Expression) -> Sign:
        if (sign := self.signs.of(expression)).value:
            return sign
        if interval := self.bounds(expression):
            sign = interval.sign
        if sign.value or not expression.symbols or expression.size > MAX_SIZE:
            return sign
        if has_unknown_function(expression):
            return sign  # its values are those of one example
        if has_step(expression):
            return sign  # a step can have another sign on the border between two cells
        return self._sign_in_cells(expression) or sign

    def _sign_in_cells(self, expression: Expression) -> Sign | None:
        if any(map(has_thin_parts, self._about(expression).comparisons)):
            return None
        cells = self._cells_of(expression)
        evaluate, sides = Evaluator(expression), set()
        for point in cells.points():
            (ball,) = evaluate(point, cells.bits)
            if not (ball.imag.is_zero() and ball.is_finite() and cells.are_valid_at(point)):
                return None
            sides.add(sign_of(ball.real))
        if not cells.is_exact or not sides:
            return None
        return Sign(sides.pop()) if len(sides) == 1 else Sign.REAL

    def _cells_of(self, expression: Expression) -> Cells:
        return Cells([expression], self._about(expression), max(expression.symbols), limit=MAX_SETTINGS)

    def _about(self, expression: Expression) -> "Assumptions":
        return Assumptions.of(bearing_on(expression.symbols, self.comparisons))

    def _is_nonzero(self, expression: Expression) -> bool:
        if (interval := self.bounds(expression)) and interval.is_nonzero:
            return True
        if has_unknown_function(expression):
            return False
        return all(part in self._excluded or self._has_nonzero_boundaries(part) for part in _factors(expression))

    @cached_property
    def _excluded(self) -> set[Expression]:
        """The factors of whatever is assumed not to be zero."""
        return {part for each in self.comparisons if each.excludes_zero for part in _factors(each.expression)}

    def _has_nonzero_boundaries(self, expression: Expression) -> bool:
        if (interval := self.bounds(expression)) and interval.is_nonzero:
            return True
        try:
            factors = boundaries(expression, self.signs, crossings=False)
        except GIVES_UP:
            return False
        # With roots or signs in it, the expression could vanish on a whole cell, which no boundary shows.
        is_plain = bool(factors) and not _has_conjugates(expression)
        return (is_plain or self._is_nonzero_in_cells(expression)) and all(map(self._never_vanishes, factors))

    def _is_nonzero_in_cells(self, expression: Expression) -> bool:
        if not expression.symbols or has_step(expression):
            return False
        cells, evaluate = self._cells_of(expression), Evaluator(expression)
        return all(not evaluate(point, cells.bits)[0].contains(0) for point in cells.points()) and cells.is_exact

    def _never_vanishes(self, boundary: Expression) -> bool:
        if boundary not in self._nonzero:
            try:
                self._nonzero[boundary] = boundary in self._excluded or self._has_no_zero(boundary)
            except GIVES_UP:
                self._nonzero[boundary] = False
        return self._nonzero[boundary]

    def _rules_out(self, name: str, value: Expression) -> bool:
        """Whether one assumption alone forbids this value of a symbol."""
        if name in self.integers and isinstance(value.label, Fraction):
            return True
        relations = (each for each in self.comparisons if name in each.expression.symbols)
        at_value = (each.mapped(lambda side: substitute(side, {name: value})) for each in relations)
        return any(Assumptions.of().ask(each) is Truth.FALSE for each in at_value)

    def _is_between_its_zeros(self, boundary: Expression) -> bool:
        """Whether it is cos(u), or that plus or minus 1, and bounds keep u strictly between two of its zeros."""
        wave, level = (*terms_of(boundary), ZERO)[:2]
        if wave.label != "cos" or len(terms_of(boundary)) > 2 or level.label not in _COSINE_ZEROS or not wave.arguments:
            return False
        first, step = _COSINE_ZEROS[level.label]
        turns = self.bounds((wave.arguments[0] / PI - first) / step)
        if not (turns and turns.high - turns.low < 2 and is_linear(angle := wave.arguments[0])):
            return False
        below = first + step * math.floor((turns.low + turns.high) / 2)
        sides = (Relation(distribute(angle - end * PI), side) for end, side in ((below, ">"), (below + step, "<")))
        return all(self.ask(each) is Truth.TRUE for each in sides)

    def _has_no_zero(self, boundary: Expression) -> bool:
        """Whether a boundary cannot touch zero."""
        if (interval := self.bounds(boundary)) and interval.is_nonzero:
            return True
        if self._is_between_its_zeros(boundary):
            return True
        about = self._about(boundary)
        for name in sorted(boundary.symbols):
            form = univariate(boundary, name)
            if (root := form.sole_root) and self._rules_out(name, root):
                return True
            is_free = not any(name in each.symbols for each in about.compared)
            if is_free and len(form.coefficients) % 2 == 0 and isinstance(form.generator, Symbol):
                return False  # its degree is odd
        if not about.sign(boundary).value or not all(each.excludes_zero for each in about.relations):
            return False
        # The region is open and the sign never changes. So a zero would be one of every partial derivative too.
        if isinstance(form.generator, Symbol) and all(isinstance(each, Number) for each in form.coefficients):
            return not _is_zero(discriminant(boundary, name))
        partials = (primitive_derivative(boundary, name) for name in sorted(boundary.symbols))
        return any(each.size < boundary.size and about._is_nonzero(each) for each in partials)


class _DecidedSigns(Signs):
    """Signs for the rewriter that take all of the assumptions' work, and not only an expression's shape."""

    def __init__(self, assumptions: Assumptions) -> None:
        super().__init__(symbol_signs(assumptions.relations))
        self.key, self._assumptions = ("decided", assumptions.relations), assumptions

    def of(self, expression: Expression) -> Sign:
        return self._assumptions.sign(expression)


@shared
def _assumptions(relations: tuple[Relation, ...]) -> Assumptions:
    return Assumptions(relations)


def _factors(expression: Expression) -> list[Expression]:
    """Returns factors such that the expression is zero only where one of them is."""
    if any(node.label == "sign" and node.arguments for node in nodes(to_primitives(expression))):
        parts = bases([expression])  # Algebra would take the square of a sign for 1, and so lose its zeros.
    else:
        try:
            field = Field.of(kernels := WholeAngleRewriter()(expression))
            factored = factor(field, field.convert(kernels), fully=True)
        except GIVES_UP:
            return [expression]
        parts = bases(base for base, count in factored.factors() if count > 0) if factored.coefficient else [ZERO]
    return [part.argument if isinstance(part, Call) and part.label in ("Abs", "sign") else part for part in parts]


def _has_conjugates(expression: Expression) -> bool:
    """Whether its boundaries are also those of other expressions, with other signs for its roots and moduli."""
    return any(
        isinstance(node.exponent.label, Fraction) if isinstance(node, Power) else node.label in ("Abs", "sign")
        for node in nodes(expression)
        if node.arguments and node.symbols
    )


def _is_zero(expression: Expression) -> bool:
    try:
        return Field.of(kernels := Rewriter()(expression)).convert(kernels).numerator.is_zero()
    except GIVES_UP:
        return False
