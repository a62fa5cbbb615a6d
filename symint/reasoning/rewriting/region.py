"""A region of the symbols, in which the guards of rewrites are decided."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import TypeVar
from zlib import crc32

from symint.caching import cached_property
from symint.core.expression import (
    IMAGINARY_UNIT,
    ZERO,
    Call,
    Expression,
    Number,
    call,
    fold,
    nodes,
    rebuild,
    rename,
    symbol,
)
from symint.core.expression.collecting import collect, distribute, expand
from symint.core.expression.primitives import has_unknown_function, to_primitives
from symint.core.numerics.balls import Point, sign_of, value_at
from symint.reasoning.assumptions.cells import Cells
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation, bearing_on
from symint.reasoning.calculus.cases import FAILS, Case
from symint.reasoning.calculus.constants import real_and_imaginary
from symint.reasoning.identities.rows import MAX_SMALL
from symint.reasoning.oracle import Oracle

Found = TypeVar("Found")

MAX_ASKED = 60  # nodes, in an expression whose sign is asked
BITS = 64

_NOT_X = "variable'"  # The oracle takes x for the variable of an integral, and here it is a symbol like the others.
_hidden, _shown = partial(rename, names={"x": _NOT_X}), partial(rename, names={_NOT_X: "x"})


class Region:
    """All values of the symbols that meet the assumptions.

    `heights` gives the imaginary part of each complex symbol. In the assumptions, its own name means its real part.
    """

    def __init__(self, assumptions: Assumptions, heights: Mapping[str, Expression] | None = None) -> None:
        self.assumptions, self.heights = assumptions, heights or {}
        self._truths: dict[tuple[Expression, str], bool] = {}

    def given(self, *relations: Relation) -> "Region":
        return Region(self.assumptions.given(*relations), self.heights) if relations else self

    def entered(self, expression: Expression) -> Expression:
        """Returns it collected, with a wrapper around all that `collect` must not touch.

        That takes every symbol to be real, and the square of a sign to be 1 even where its argument is zero.
        """

        def visit(node: Expression, arguments: list[Expression]) -> Expression:
            is_sign = isinstance(node, Call) and node.label == "sign"
            return call("exact_sign", *arguments) if is_sign else rebuild(node, arguments)

        wrapped: dict[Expression, Expression] = {
            symbol(name): call("complex_symbol", symbol(name), height) for name, height in self.heights.items()
        }
        return collect(fold(expression, visit, wrapped))

    @staticmethod
    def left(expression: Expression) -> Expression:
        """Returns it without the wrappers of `entered`."""

        def visit(node: Expression, arguments: list[Expression]) -> Expression:
            if isinstance(node, Call) and node.label in ("exact_sign", "complex_symbol"):
                return call("sign", *arguments) if node.label == "exact_sign" else arguments[0]
            return rebuild(node, arguments)

        return fold(expression, visit)

    def holds(self, expression: Expression, predicate: str) -> bool:
        """Whether a clause of a guard is shown to be true throughout the region, wherever its expression is defined."""
        if (truth := self._truths.get(key := (expression, predicate))) is None:
            truth = False
            with suppress(*FAILS):
                truth = self._decide(distribute(expression), predicate)
            self._truths[key] = truth
        return truth

    def _decide(self, expression: Expression, predicate: str) -> bool:
        if predicate == "varies":
            return bool(expression.symbols)
        if predicate == "small":
            return isinstance(expression.label, int) and abs(expression.label) <= MAX_SMALL
        if predicate == "integer":
            return self.assumptions.is_integer(expression)
        if predicate == "real" and self.assumptions.signs.is_real(to_primitives(expression)):
            return True
        relation = Relation(expression, predicate)
        if isinstance(expression, Number):
            if expression is ZERO:
                return not relation.excludes_zero
            return relation.side * expression.label >= 0
        if expression.size > MAX_ASKED or self._fails_at_the_setting(relation):
            return False
        if self.assumptions.ask(relation) is Truth.TRUE:
            return True
        if predicate == "!=" and IMAGINARY_UNIT in nodes(primitive := to_primitives(expression)):
            parts = self.throughout(real_and_imaginary, primitive) or ()
            return any(self.holds(_shown(part), "!=") for part in parts)
        if (oracle := self._oracle(expression)) is None:
            return False
        answer = oracle.ask(relation.mapped(_hidden))
        return answer.truth is Truth.TRUE and self._imply(*answer.conditions)

    def _fails_at_the_setting(self, relation: Relation) -> bool:
        """One setting can show that a guard is not always true, and that spares most questions."""
        if (setting := self.setting(relation.expression)) is None or has_unknown_function(relation.expression):
            return False
        ball = value_at(to_primitives(relation.expression), setting, BITS)
        if relation.operator == "!=":
            return bool(ball.is_zero())
        return not ball.imag.contains(0) or (bool(relation.side) and sign_of(ball.real) == -relation.side)

    def setting(self, expression: Expression) -> Point | None:
        """Returns a point of the region that gives values to the expression's symbols, if one is found."""
        if (point := self._plain_setting) is None:
            return None
        free = sorted(expression.symbols - point.keys())
        return {**point, **{name: Fraction(300 + crc32(name.encode()) % 500, 397) for name in free}}

    @cached_property
    def _plain_setting(self) -> Point | None:
        with suppress(*FAILS):
            return next(iter(Cells([], self.assumptions, "", limit=4).settings), None)
        return None

    @cached_property
    def _without_x(self) -> Assumptions:
        return Assumptions.of(each.mapped(_hidden) for each in self.assumptions.relations)

    def _oracle(self, expression: Expression) -> Oracle | None:
        if (setting := self.setting(expression)) is None:
            return None
        return Oracle(self._without_x, {_NOT_X if name == "x" else name: each for name, each in setting.items()})

    def _imply(self, *conditions: Relation) -> bool:
        """Whether the oracle's conditions hold throughout the region, so that its case is the whole of it."""
        for each in conditions:
            own = Assumptions.of(bearing_on(each.expression.symbols, self._without_x.relations))
            if own.ask(each) is not Truth.TRUE and own.ask(each.mapped(expand)) is not Truth.TRUE:
                return False
        return True

    def throughout(self, work: Callable[[Expression, Case], Found], expression: Expression) -> Found | None:
        """Returns what some work in one case gives, if that case is the whole region. x has another name in it."""
        with suppress(*FAILS):
            if oracle := self._oracle(expression):
                found = work(_hidden(expression), oracle.case)
                return found if self._imply(*oracle.case.findings.conditions) else None
        return None

    def rewritten(self, work: Callable[[Expression, Case], Expression | None], node: Expression) -> Expression | None:
        """Does what `throughout` does, for work that returns an expression, which gets x back."""
        found = self.throughout(work, node)
        return found and collect(_shown(found))
