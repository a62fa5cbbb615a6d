"""Cuts the space of the symbols into open cells on which given expressions do not vanish, and picks a point in each."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import zip_longest
from random import Random

from symint.caching import cached_property
from symint.core.expression import Call, Expression, Number, Power, nodes, replace, symbol
from symint.core.expression.limits import GIVES_UP, UndefinedError
from symint.core.expression.primitives import branch_boundaries, cuts, gamma_argument, poles
from symint.core.expression.signs import Signs
from symint.core.numerics.balls import Evaluator, Point, value_at
from symint.core.numerics.faintness import fineness
from symint.core.numerics.points import Piece
from symint.reasoning.assumptions.boundaries import LEVEL, boundaries, univariate
from symint.reasoning.assumptions.facts import Facts
from symint.reasoning.assumptions.lines import Line, locate, with_scanned
from symint.reasoning.assumptions.periods import common_period
from symint.reasoning.assumptions.projection import projection

MAX_SETTINGS = 96
SPARE_SCANS = 3  # times the usual number, for expressions in which other roots have become complex
MAX_BOUNDARIES = 20  # in one symbol; with more, the projection is not attempted


class Cells:
    """A *setting* gives values to all symbols but the variable. Over each setting, the variable's line is in pieces.

    No watched expression vanishes, or crosses the real axis, within a cell. If `is_exact` still holds after the
    settings and their lines have been drawn, then every cell that the facts allow has a piece.
    """

    def __init__(
        self,
        watched: Iterable[Expression],
        facts: Facts,
        variable: str,
        within: Sequence[Expression] = (),
        limit: int = MAX_SETTINGS,
        scans: int = 0,
        compared: Sequence[Expression] = (),
    ) -> None:
        """`within` are the expressions that will be evaluated in the cells. `limit` bounds the number of settings.

        Where zeros cannot be located exactly, up to `scans` searches look for them. That never makes the cells exact.
        If the caller looks only at `compared` expressions, and those and the cells repeat, a line is one period long.
        """
        self.facts, self.variable, self.is_exact = facts, variable, True
        self._watched, self._limit, self._scans = list(dict.fromkeys(watched)), limit, scans
        self._spare_scans, self._scanned = SPARE_SCANS * scans, set[tuple[Expression, frozenset[Expression]]]()
        everything = [*self._watched, *within, *facts.compared]
        self._names = facts.integers.union(*(each.symbols for each in everything)) - {variable}
        self._angles = [node.arguments[0] for node in nodes(*within) if node.label in ("sin", "cos") and _is_call(node)]
        self._period = common_period([*compared, *self._watched, *facts.compared], variable) if compared else None
        self.bits = 192 + 4 * fineness(*everything)
        self.random = Random(0)  # seeded, so that a verdict never changes from run to run
        self._edges: dict[Expression, list[Expression]] = {}  # each boundary, with the expressions that need it
        self._unsolved: list[Expression] = []  # expressions whose boundaries are not known
        for relation in facts.comparisons:
            # To leave out the poles of a gamma function takes no cut, since a cell may reach across a pole.
            if relation.side or gamma_argument(relation.expression) is None:
                self._add(relation.expression, is_required=True)
        for expression in self._watched:
            self._add(expression)

    def _add(self, expression: Expression, is_required: bool = False) -> None:
        for part in dict.fromkeys([*poles(expression), *branch_boundaries(expression), expression]):
            is_limit = is_required and part is expression
            if not part.symbols or (not is_limit and self.facts.bounds.keeps_one_sign(part)):
                continue
            try:
                signs = Signs() if is_limit else self.facts.signs
                crossings = is_limit or not self._is_real_by_assumption(part)
                found = (part,) if self._is_line_with_roots(part) else boundaries(part, signs, crossings)
            except UndefinedError:
                continue
            except GIVES_UP:
                self._unsolved.append(part)
                self.is_exact = False
                continue
            for edge in found:
                if is_limit or not self.facts.bounds.keeps_one_sign(edge):
                    self._edges.setdefault(edge, []).append(part)

    def _is_real_by_assumption(self, expression: Expression) -> bool:
        """Returns whether it holds roots of expressions that are assumed to be positive, and is otherwise real."""
        positive = [each.expression for each in self.facts.comparisons if each.operator == ">"]
        roots = (node for node in nodes(expression) if isinstance(node, Power) and isinstance(node.exponent, Number))
        images: dict[Expression, Expression] = {root: LEVEL for root in roots if root.base in positive}
        return bool(images) and self.facts.signs.is_real(replace(expression, images))

    def _is_line_with_roots(self, expression: Expression) -> bool:
        """Such as x - sqrt(a**2 + 1). It has one zero, and eliminating the root would only add others."""
        inner = cuts(expression)
        if not inner or self.variable not in expression.symbols or any(self.variable in cut.symbols for cut in inner):
            return False
        with suppress(*GIVES_UP):
            is_polynomial = not any(self.variable in pole.symbols for pole in poles(expression))
            return (
                is_polynomial and self.facts.signs.is_real(expression) and univariate(expression, self.variable).is_line
            )
        return False

    @cached_property
    def _levels(self) -> dict[str, list[Expression]]:
        """The parameters in the order in which they get values, each with the boundaries that it completes."""
        levels: dict[str, list[Expression]] = {}
        name: str | None = self.variable
        while name is not None:
            edges = [edge for edge in self._edges if name in edge.symbols and edge.symbols.isdisjoint(levels)]
            levels[name] = edges
            self.is_exact &= len(edges) <= MAX_BOUNDARIES or all(edge.symbols == {name} for edge in edges)
            for projected in projection(edges[:MAX_BOUNDARIES], name):
                if projected is None:
                    self.is_exact = False
                else:
                    self._add(projected)
            rest = [edge for edge in self._edges if edge.symbols.isdisjoint(levels)]
            name = min(sorted(self._names - levels.keys())[::-1], key=lambda each: self._cost(each, rest), default=None)
        return dict(reversed(list(levels.items())[1:]))

    def _cost(self, name: str, edges: Sequence[Expression]) -> tuple[bool, bool, int]:
        """Ranks a symbol for projection. Whole numbers go last, so that the other symbols adapt to their values."""
        mixed = [edge for edge in edges if name in edge.symbols and len(edge.symbols) > 1]
        inside_kernel = any(_is_call(node) and name in node.symbols for node in nodes(*mixed))
        powers = (node for node in nodes(*mixed) if node.arguments[:1] == (symbol(name),) and len(node.arguments) == 2)
        degree = max((label for node in powers if isinstance(label := node.arguments[1].label, int)), default=1)
        return name in self.facts.integers, inside_kernel, degree

    @property
    def edges(self) -> list[Expression]:
        """The boundaries that have been found so far."""
        return list(self._edges)

    @property
    def dividers(self) -> list[Expression]:
        """The boundaries between the settings."""
        return sorted((edge for edges in self._levels.values() for edge in edges), key=lambda edge: edge.size)

    @cached_property
    def settings(self) -> list[Point]:
        """Returns one setting in each cell. Those with positive values come first."""
        settings: list[Point] = [{}]
        for name, edges in self._levels.items():
            settings = [
                point
                for others in settings
                for value in self._values(name, edges, others)
                if self.facts.allow(point := {**others, name: value}, self.bits, name)
            ]
            if len(settings) > self._limit:
                settings, self.is_exact = _varied(settings)[: self._limit], False
        return settings

    def _values(self, name: str, edges: Sequence[Expression], others: Point) -> Iterable[Fraction]:
        if not edges and name not in self.facts.integers:
            return [Piece(Fraction(0), None).inside(self.random)]
        pieces = self._locate(edges, name, others, self.bits).pieces()
        if name in self.facts.integers:
            return dict.fromkeys(whole for piece in pieces for whole in piece.integers())
        return [piece.inside(self.random) for piece in pieces]

    def line(self, setting: Point, hints: Iterable[Expression] = (), bits: int = 0) -> Line:
        """Returns the variable's line. It is also cut at such zeros of the hints as are easy to find."""
        edges = [edge for edge in self._edges if self.variable in edge.symbols]
        extra: list[Expression] = []
        for hint in hints:
            try:
                extra += boundaries(hint, self.facts.signs, crossings=False)
            except GIVES_UP:
                continue
        extra = [edge for edge in dict.fromkeys(extra) if self.variable in edge.symbols and edge not in self._edges]
        line = self._locate(edges, self.variable, setting, max(bits, self.bits), extra)
        if self._period and (period := value_at(self._period, setting, 64)).imag.is_zero():
            return line.within(abs(period.real))
        return line

    def _locate(
        self, edges: Sequence[Expression], name: str, others: Point, bits: int, extra: Sequence[Expression] = ()
    ) -> Line:
        given = {name, *others}
        angles = [angle for angle in self._angles if name in angle.symbols and angle.symbols <= given]
        line = locate(edges, name, others, bits, angles, extra)
        unlocated = ((edge, source) for edge in edges if edge in line.unlocated for source in self._edges[edge])
        missed = [source if source.symbols <= given else edge for edge, source in unlocated]
        missed += [each for each in self._unsolved if name in each.symbols and each.symbols <= given]
        self.is_exact &= not missed
        missed = sorted(dict.fromkeys(missed), key=lambda each: each.size)
        scanned = [each for each in missed if self._takes_a_scan(each, name, others)]
        return with_scanned(line, scanned, name, others, bits)._replace(unlocated=frozenset(missed))

    def _takes_a_scan(self, expression: Expression, name: str, others: Point) -> bool:
        """Spends a scan on it, if one is left.

        An expression crosses the real axis at new places once a root of the parameters is complex. The positive
        settings come first, so spare scans are kept for that.
        """
        if not (self._scans or self._spare_scans):
            return False
        powers = (node for node in nodes(expression) if isinstance(node, Power) and name not in node.symbols)
        roots = (node for node in powers if node.symbols and not isinstance(node.exponent.label, int))
        complex_roots = frozenset(root for root in roots if not value_at(root, others, 64).imag.contains(0))
        if self._scans:
            self._scans -= 1
        elif complex_roots and (expression, complex_roots) not in self._scanned:
            self._spare_scans -= 1
        else:
            return False
        self._scanned.add((expression, complex_roots))
        return True

    def pieces(self, line: Line, setting: Point) -> list[Piece]:
        """Returns the pieces of the line that the facts allow."""
        if not any(self.variable in each.symbols for each in self.facts.compared):
            return line.pieces()
        points = ((piece, {**setting, self.variable: piece.inside(self.random)}) for piece in line.pieces())
        return [piece for piece, point in points if self.facts.allow(point, self.bits, self.variable)]

    def points(self) -> list[Point]:
        """Returns one point in each cell, or none if the cells are not exact."""
        points: list[Point] = []
        for setting in self.settings if self.is_exact else ():
            line = self.line(setting)
            if not self.is_exact:
                return []
            points += [{**setting, self.variable: piece.inside(self.random)} for piece in self.pieces(line, setting)]
        return points

    def are_valid_at(self, point: Point) -> bool:
        """The boundaries were found by taking kernels, and the arguments of moduli, to be real. Are they, here?"""
        return all(ball.imag.contains(0) for ball in self._taken_as_real(point, self.bits))

    @cached_property
    def _taken_as_real(self) -> Evaluator:
        kernels = [node for node in nodes(*self._edges) if _is_call(node)]
        moduli = [node for node in nodes(*self._watched) if _is_call(node) and node.label in ("Abs", "sign")]
        return Evaluator(*kernels, *(node.arguments[0] for node in moduli if node.symbols))


def _is_call(node: Expression) -> bool:
    return isinstance(node, Call)


def _varied(settings: Collection[Point]) -> list[Point]:
    """The same settings, in an order that takes each pattern of signs in turn."""
    patterns = defaultdict(list)
    for setting in settings:
        patterns[tuple(value > 0 for value in setting.values())].append(setting)
    shuffler, (first, *others) = Random(0), patterns.values()
    groups = [
        [head, *shuffler.sample(tail, len(tail))] for head, *tail in (first, *shuffler.sample(others, len(others)))
    ]
    return [setting for layer in zip_longest(*groups) for setting in layer if setting]
