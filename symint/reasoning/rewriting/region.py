"""A region of the symbols, in which the guards of rewrites are decided."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import count, islice
from typing import TypeVar
from zlib import crc32

from symint.caching import cached_property
from symint.core.expression import (
    IMAGINARY_UNIT,
    ZERO,
    Call,
    Expression,
    Number,
    Product,
    Sum,
    call,
    fold,
    nodes,
    rebuild,
    rename,
    replace,
    symbol,
)
from symint.core.expression.collecting import collect, distribute, expand
from symint.core.expression.functions import PIECEWISE_NAMES
from symint.core.expression.primitives import cut_sides, has_unknown_function, to_primitives
from symint.core.expression.signs import Sign
from symint.core.numerics.balls import Evaluator, Point, sign_of
from symint.reasoning.assumptions.cells import Cells
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation, bearing_on
from symint.reasoning.calculus.cases import FAILS, Case, UndecidedError
from symint.reasoning.calculus.constants import real_and_imaginary
from symint.reasoning.identities.rows import MAX_SMALL
from symint.reasoning.oracle import Oracle

Found = TypeVar("Found")

MAX_ASKED = 60  # nodes, in an expression whose sign is asked
BITS = 64
SETTINGS, MAX_DRAWS = 6, 40

_SCALES = (1, Fraction(1, 3), 5, Fraction(1, 17))
_STEPS = (PIECEWISE_NAMES | {"sign", "exact_sign"}) - {"Max", "Min", "sinc"}
_NOT_X = "variable'"  # The oracle takes x for the variable of an integral, and here it is a symbol like the others.
_hidden, _shown = partial(rename, names={"x": _NOT_X}), partial(rename, names={_NOT_X: "x"})


class Region:
    """All values of the symbols that meet the assumptions.

    `heights` gives the imaginary part of each complex symbol. In the assumptions, its own name means its real part.
    """

    def __init__(self, assumptions: Assumptions, heights: Mapping[str, Expression] | None = None) -> None:
        self.assumptions, self.heights = assumptions, heights or {}
        self._truths: dict[tuple[Expression, str], bool] = {}
        self._unrefuted: set[tuple[Expression, str]] = set()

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
        if (truth := self._truths.get(key := (expression, predicate))) is None and self.may_hold(*key):
            truth = False
            with suppress(*FAILS):
                truth = self._truths.get(key) or self._is_proved(Relation(distribute(expression), predicate))
            self._truths[key] = truth
        return bool(truth)

    def may_hold(self, expression: Expression, predicate: str) -> bool:
        """Whether nothing quick refutes a clause. That shows nothing, but it spares the proof of most false ones."""
        if (key := (expression, predicate)) not in self._truths and key not in self._unrefuted:
            truth = Truth.FALSE
            with suppress(*FAILS):
                truth = self._at_a_glance(distribute(expression), predicate)
            if truth is Truth.UNKNOWN:
                self._unrefuted.add(key)
            else:
                self._truths[key] = truth is Truth.TRUE
        return self._truths.get(key, True)

    def may_be_on_a_cut(self, node: Expression) -> bool:
        """Whether some setting puts a function of one real argument on its cut. It is complex there, without an I."""
        if not (isinstance(node, Call) and node.function.real_on and len(node.arguments) == 1):
            return False
        is_real = self.may_hold(node.argument, "real")
        return is_real and not all(
            self.may_hold(side * cut, ">=") for cut, side in cut_sides(node) if cut.size <= MAX_ASKED - 2
        )

    def _at_a_glance(self, expression: Expression, predicate: str) -> Truth:
        """Here FALSE means only that the clause will not be shown to hold everywhere."""
        relation = Relation(expression, predicate)
        if predicate == "varies":
            is_true = bool(expression.symbols)
        elif predicate == "small":
            is_true = isinstance(expression.label, int) and abs(expression.label) <= MAX_SMALL
        elif predicate == "integer":
            is_true = self.assumptions.is_integer(expression)
        elif isinstance(expression, Number):
            is_true = not relation.excludes_zero if expression is ZERO else relation.side * expression.label >= 0
        elif predicate == "real" and self.assumptions.signs.is_real(to_primitives(expression)):
            is_true = True
        elif expression.size <= MAX_ASKED and not self._fails_at_a_setting(relation):
            return Truth.UNKNOWN
        else:
            is_true = False
        return Truth.TRUE if is_true else Truth.FALSE

    def _is_proved(self, relation: Relation) -> bool:
        expression = relation.expression
        if self._follows_from_one_assumption(relation) or self.assumptions.ask(relation) is Truth.TRUE:
            return True
        if relation.operator == "!=" and IMAGINARY_UNIT in nodes(primitive := to_primitives(expression)):
            parts = self.throughout(real_and_imaginary, primitive) or ()
            return any(self.holds(_shown(part), "!=") for part in parts)
        if all(not node.arguments or isinstance(node, Sum | Product) for node in nodes(expression)):
            return False  # the oracle could only name it as a condition
        expression = replace(expression, self._names_of_steps(expression))
        if (oracle := self._oracle(expression)) is None:
            return False
        answer = oracle.ask(Relation(_hidden(expression), relation.operator))
        return answer.truth is Truth.TRUE and self._imply(*answer.conditions)

    def _follows_from_one_assumption(self, relation: Relation) -> bool:
        """Whether it adds something that is not negative to a multiple of a strict inequality that is assumed."""
        for known in (each for each in self.assumptions.comparisons if each.side and each.excludes_zero):
            if relation.side and known.expression.symbols <= relation.expression.symbols:
                for scale in (1, 2, Fraction(1, 2)):
                    excess = distribute(relation.side * relation.expression - scale * known.side * known.expression)
                    if self.assumptions.signs.of(to_primitives(excess)) is Sign.POSITIVE:
                        return True
        return False

    def _fails_at_a_setting(self, relation: Relation) -> bool:
        if has_unknown_function(relation.expression):
            return False
        evaluate = Evaluator(to_primitives(relation.expression))
        for setting in self.settings(relation.expression):
            (ball,) = evaluate(setting, BITS)
            if relation.operator == "!=":
                if ball.is_zero():
                    return True
            elif not ball.imag.contains(0) or (relation.side and sign_of(ball.real) == -relation.side):
                return True
        return False

    def settings(self, expression: Expression) -> Iterator[Point]:
        """Yields a few scattered points of the region, which give values to the expression's symbols."""
        for index, point in enumerate(self._points if expression.symbols else [{}]):
            yield {**point, **{name: self._drawn(name, index) for name in expression.symbols - point.keys()}}

    def _drawn(self, name: str, index: int) -> Fraction:
        """Returns the same value for the same name and index. The first ones are positive and near 1."""
        chance = crc32(f"{index}{name}{index}".encode()) * 2_654_435_761 >> 16
        side = self.assumptions.signs.of(symbol(name)).value or (-1 if index and chance % 5 < 2 else 1)
        if name in self.assumptions.integers:
            return Fraction(side * (chance // 5 % 6 + (index == 0)))
        return side * Fraction(300 + chance // 5 % 500, 397) * _SCALES[chance // 2_500 % len(_SCALES) if index else 0]

    @cached_property
    def _points(self) -> list[Point]:
        known = self.assumptions
        names = known.integers.union(*(each.symbols for each in known.compared))
        drawn = ({name: self._drawn(name, index) for name in names} for index in range(MAX_DRAWS))
        points: list[Point] = list(islice((each for each in drawn if known.allow(each, BITS)), SETTINGS))
        if len(points) < 2:
            with suppress(*FAILS):
                points += Cells([], known, "", limit=SETTINGS).settings
        return points

    @cached_property
    def _without_x(self) -> Assumptions:
        return Assumptions.of(each.mapped(_hidden) for each in self.assumptions.relations)

    def _oracle(self, expression: Expression) -> Oracle | None:
        if (setting := next(self.settings(expression), None)) is None:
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
        """Returns what some work in one case gives, if that case is the whole region.

        x has another name in it, and each step is a symbol.
        """
        with suppress(*FAILS):
            expression = replace(expression, self._names_of_steps(expression))
            if oracle := self._oracle(expression):
                found = work(_hidden(expression), oracle.case)
                return found if self._imply(*oracle.case.findings.conditions) else None
        return None

    def rewritten(self, work: Callable[[Expression, Case], Expression | None], node: Expression) -> Expression | None:
        """Does what `throughout` does, for work that returns an expression, which gets x and its steps back."""
        if (found := self.throughout(work, node)) is None:
            return None
        return collect(replace(_shown(found), {name: step for step, name in self._names_of_steps(node).items()}))

    def _names_of_steps(self, expression: Expression) -> dict[Expression, Expression]:
        """Returns a new real symbol for each step. The oracle's algebra would take the square of a sign for 1.

        Raises `UndecidedError` if a step may not be real.
        """
        steps = [node for node in nodes(expression) if isinstance(node, Call) and node.label in _STEPS]
        if not all(self.assumptions.signs.is_real(to_primitives(each)) for each in steps):
            raise UndecidedError
        names = (symbol(name) for index in count() if (name := f"step{index}'") not in expression.symbols)
        return dict(zip(steps, names, strict=False))
