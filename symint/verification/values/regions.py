"""Regions of the parameters: their cells, settings near and far within them, and the equalities at their edges."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice, product
from random import Random

from symint.core.algebra.quotients import together
from symint.core.algebra.univariate import coefficients_in
from symint.core.expression import (
    IMAGINARY_UNIT,
    PI,
    ZERO,
    Call,
    Expression,
    Number,
    Rational,
    Symbol,
    nodes,
    replace,
    substitute,
    symbol,
)
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.derivative import primitive_derivative
from symint.core.expression.formulas import formula
from symint.core.expression.primitives import bases, cuts, has_step, has_unknown_function, poles, to_primitives
from symint.core.expression.signs import Sign
from symint.core.numerics.balls import Point, is_nonzero, value_at
from symint.core.numerics.points import generic_setting
from symint.reasoning.assumptions.cells import Cells
from symint.reasoning.assumptions.periods import common_period
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.relations import Relation, bearing_on, is_linear
from symint.reasoning.calculus.cases import Case, Findings, UndecidedError
from symint.reasoning.calculus.constants import real_and_imaginary
from symint.reasoning.oracle import Oracle
from symint.verification.surveys import MAX_SCANS

MAX_CELLS = 12  # of one region, each of which quadrature must confirm
MAX_BEYOND = 3  # settings outside a theorem's hypotheses, each of which quadrature must confirm
SCALES: tuple[Rational, ...] = (
    24,
    6,
    3,
    Fraction(5, 4),
    Fraction(33, 32),
)  # by which a far setting may differ from a near one
DRAWS = 10  # at each scale
MAX_WHOLE = 200  # the largest whole number that is tried as an exception
BITS = 192


def settings_of(
    assumptions: Assumptions, names: Iterable[str], edges: Iterable[Expression]
) -> tuple[list[Point], bool]:
    """Returns a setting in each cell that the edges cut, positive ones first, and whether those are all the cells."""
    edges = [to_primitives(edge) for edge in edges]
    cells = Cells(edges, assumptions, "", list(map(symbol, names)), scans=MAX_SCANS)
    off_the_edges = Assumptions.of(Relation(edge, "!=") for edge in edges)
    return [setting for setting in cells.settings if off_the_edges.allow(setting, cells.bits)], cells.is_exact


def holds(conditions: Iterable[Relation], setting: Point) -> bool:
    return Assumptions.of(conditions).allow(setting, BITS)


def with_signs(conditions: Iterable[Relation], oracle: Oracle) -> list[Relation]:
    """Returns the conditions with each `!=` narrowed to the side that the oracle's setting is on.

    A complex expression that is not zero keeps the sign of its real or its imaginary part.
    """
    case = oracle.case
    with case.attempt() as findings:
        for each in conditions:
            if each.side or each.expression.symbols <= case.assumptions.integers:
                case.adopt(Findings([each]))
            elif case.shows_real(each.expression):
                case.sign(each.expression)
            elif not any(map(case.sign, real_and_imaginary(each.expression, case))):
                raise UndecidedError
    return findings.conditions


def connected(
    conditions: Sequence[Relation], subjects: Sequence[Expression], oracle: Oracle
) -> tuple[list[Relation], list[Point]]:
    """Returns further conditions, and a setting in each connected part of the region that they all leave.

    `subjects` are the functions to be compared there. Raises `UndecidedError` if the parts cannot be found.
    """
    case = oracle.case
    whole = case.assumptions.integers
    signed = [each for each in (*case.assumptions.comparisons, *conditions) if each.side]
    signed = [each for each in signed if not each.expression.symbols <= whole]
    further, repeating = _within_half_a_turn(signed, subjects, case)
    signed += further + repeating
    if not (curved := _curved(signed, case)):
        return further, [case.setting]
    names = frozenset[str]().union(*(each.expression.symbols for each in curved))
    signs = [each for name in sorted(names) for each in oracle.ask(Relation(symbol(name), ">")).conditions]
    for narrowing in ([], signs):
        related = bearing_on(names, [*signed, *narrowing])
        symbols = frozenset[str]().union(*(each.expression.symbols for each in related))
        memberships = [each for each in case.assumptions.memberships if each.expression.label in symbols]
        settings, is_exact = settings_of(Assumptions.of([*related, *memberships]), symbols, ())
        if is_exact and len(settings) <= MAX_CELLS:
            others = [{**case.setting, **each} for each in settings] if len(settings) > 1 else []
            return further + narrowing, [case.setting, *others]
        if not _curved([*signed, *signs], case):
            return further + signs, [case.setting]
    raise UndecidedError


def beyond(dropped: Sequence[Relation], region: Assumptions, setting: Point) -> list[Point]:
    """Returns a few settings of the region that between them violate as many of the inequalities as they can."""
    left, found = [each for each in dropped if each.side], list[Point]()
    others = settings_of(region, setting, [each.expression for each in left])[0] if left else []
    while others and len(found) < MAX_BEYOND:
        best = min(others, key=lambda point: sum(holds([each], point) for each in left))
        if len(met := [each for each in left if holds([each], best)]) == len(left):
            break
        left, found = met, [*found, best]
    return found


def _within_half_a_turn(
    signed: Sequence[Relation], subjects: Sequence[Expression], case: Case
) -> tuple[list[Relation], list[Relation]]:
    """A condition on a sine cuts endlessly many cells, so its angle is confined to the setting's half turn.

    The second list confines an angle to one period, which stands for all because the subjects repeat too.
    """
    waves = nodes(*(to_primitives(each.expression) for each in signed))
    angles = dict.fromkeys(each.arguments[0] for each in waves if each.label in ("sin", "cos") and each.arguments)
    everything = [_in_waves(to_primitives(each)) for each in (*subjects, *(each.expression for each in signed))]
    repeating = []
    with case.attempt() as findings:
        for angle in (angle for angle in angles if angle.symbols):
            period = common_period(everything, name := min(angle.symbols)) if len(angle.symbols) == 1 else None
            if period is None or period.symbols:
                case.floor(distribute(angle / PI))
            else:
                turns = collect(symbol(name) / period)
                start = math.floor(case.approximately(turns))
                repeating += [Relation(turns - start, ">"), Relation(turns - start - 1, "<")]
    return findings.conditions, repeating


def _in_waves(primitive: Expression) -> Expression:
    """Writes exp(I*u) as cos(u) + I*sin(u), which shows its period."""
    exponentials = (node for node in nodes(primitive) if isinstance(node, Call) and node.label == "exp")
    angles = {node: collect(node.argument / IMAGINARY_UNIT) for node in exponentials}
    real = {node: angle for node, angle in angles.items() if IMAGINARY_UNIT not in nodes(angle)}
    return replace(primitive, {node: formula("cos(u) + I*sin(u)", u=angle) for node, angle in real.items()})


def _curved(signed: Sequence[Relation], case: Case) -> list[Relation]:
    """Returns the relations that may cut the region in two. Linear ones leave it convex.

    A symbol can also be set aside, with its relations, if it meets them all by growing, or all by falling.
    """
    left, known = list(dict.fromkeys(signed)), case.assumptions.given(*signed)
    while curved := [each for each in left if not is_linear(each.expression)]:
        names = sorted(frozenset[str]().union(*(each.expression.symbols for each in curved)))
        if (name := next((name for name in names if _is_one_sided(name, left, known)), None)) is None:
            break
        left = [each for each in left if name not in each.expression.symbols]
        known = Assumptions.of(left)
    return curved


def _is_one_sided(name: str, relations: Sequence[Relation], known: Assumptions) -> bool:
    """Whether each relation on the symbol is a polynomial in it that rises without bound, or else each one falls."""
    sides = set()
    for relation in (each for each in relations if name in each.expression.symbols):
        if (found := coefficients_in(relation.expression, symbol(name))) is None or len(found) < 2:
            return False
        if cuts(*map(to_primitives, found)) or (len(found) > 2 and known.signs.of(symbol(name)) is not Sign.POSITIVE):
            return False
        others = Assumptions.of(each for each in relations if name not in each.expression.symbols).bounds
        slopes = [to_primitives(each) for each in found[1:] if each is not ZERO]
        if not all(map(others.keeps_one_sign, slopes)):
            return False
        sides |= {relation.side * (1 if interval.low >= 0 else -1) for interval in filter(None, map(others, slopes))}
    return len(sides) == 1


def far_settings(setting: Point, region: Assumptions, largest: Rational = SCALES[0]) -> Iterator[Iterator[Point]]:
    """Yields a run of settings towards small values, one towards large ones, and one across zero for each parameter.

    Each run starts with the farthest setting that the region allows, and comes closer to the given one.
    """
    if not setting:
        return
    yield _run(setting, region, -1, SCALES)
    yield _run(setting, region, 1, [scale for scale in SCALES if scale <= largest])
    for name in (name for name, value in setting.items() if value and not region.signs.of(symbol(name)).value):
        yield _run(setting, region, 0, SCALES[2:], name)


def between_wholes(setting: Point, known: Assumptions) -> Point:
    """Returns the setting with each whole parameter moved off the whole numbers."""
    wholes = enumerate(sorted(known.integers & setting.keys()))
    return {**setting, **{name: setting[name] + Fraction(5_303 + 2_048 * rank, 2**15) for rank, name in wholes}}


def neighbours(setting: Point, region: Assumptions) -> Iterator[Point]:
    """Yields settings that give each whole parameter, in turn, its other remainders on division by 4."""
    for name, step in product(sorted(region.integers & setting.keys()), (1, 2, 3)):
        points = ({**setting, name: setting[name] + each} for each in (step, step - 4))
        yield from islice((point for point in points if region.allow(point, BITS)), 1)


def likely_exceptions(setting: Point, region: Assumptions, subjects: Sequence[Expression]) -> Iterator[Point]:
    """Yields settings that give each whole parameter its three smallest values, and those that the subjects hold."""
    own = {abs(node.label) for node in nodes(*subjects) if isinstance(node.label, int) and abs(node.label) <= MAX_WHOLE}
    for name in sorted(region.integers & setting.keys()):

        def allowed(wholes: Iterable[int], name: str = name) -> Iterator[Point]:
            points = (
                {**setting, name: Fraction(side * whole)} for whole in wholes for side in (1, -1)[: 1 + bool(whole)]
            )
            return (point for point in points if region.allow(point, BITS))

        yield from islice(allowed(range(min(MAX_WHOLE, int(abs(setting[name])) + 3))), 3)
        yield from islice(allowed(sorted(own, reverse=True)), 3)


def _run(
    setting: Point, region: Assumptions, direction: int, scales: Sequence[Rational], flipped: str = ""
) -> Iterator[Point]:
    random = Random(0)
    for scale in scales:
        for draw in range(DRAWS):
            point = {}
            for name, value in setting.items():
                # The parameters move by different amounts, since many integrals depend only on their ratios.
                share = random.uniform(0.7, 1) if len(setting) == 1 else random.uniform(-draw / DRAWS, 1)
                moved = value * Fraction(float(scale) ** (share * direction if direction else share * draw / 4))
                moved = -moved / (1 + draw**2) if name == flipped else moved
                point[name] = Fraction(round(moved)) if name in region.integers else _short(moved)
            if point != setting and region.allow(point, BITS):
                yield point
                break


def _short(value: Fraction) -> Fraction:
    """Returns a fraction near the value, with 20 bits of which the last is set, so that it is special in no way."""
    unit = Fraction(2) ** (abs(value.numerator).bit_length() - value.denominator.bit_length() - 20)
    return (round(value / unit) | 1) * unit


def solved(edge: Expression, assumptions: Assumptions) -> dict[str, Expression] | None:
    """Returns the value of one symbol that makes the edge zero, if the edge is linear in some symbol.

    The slope must be known not to vanish, and one that is a number is preferred.
    """
    names = sorted(sorted(edge.symbols), key=lambda name: name not in assumptions.integers)[::-1]
    lines = {name: line for name in names if (line := coefficients_in(edge, symbol(name))) and len(line) == 2}
    for name, (offset, slope) in sorted(lines.items(), key=lambda each: bool(each[1][1].symbols)):
        bounds = assumptions.bounds
        if not slope.symbols or (bounds.keeps_one_sign(to_primitives(slope)) and bounds(to_primitives(offset))):
            value = distribute(-offset / slope)
            if name not in assumptions.integers or assumptions.is_integer(value):
                return {name: value}
    return None


def zeros_in_a_turn(edge: Expression) -> list[Expression]:
    """Returns the zeros between 0 and 2*pi of the sine or the cosine of a symbol, or of one of those less 1 or -1.

    For any other edge, the list is empty.
    """
    wave, _, level = Relation(edge, "!=").solved()
    if not (isinstance(wave, Call) and isinstance(wave.argument, Symbol) and isinstance(level, Number)):
        return []
    heights = {"sin": (0, 1, 0, -1), "cos": (1, 0, -1, 0)}.get(wave.label, ())
    return [distribute(quarters * PI / 2) for quarters, height in enumerate(heights) if height == level.label]


def on_edge(known: Assumptions, values: Mapping[str, Expression]) -> Assumptions | None:
    """Returns what is known of the other symbols once these have values, or None if nothing is left of the region.

    Raises `InputError` if a relation divides by zero there.
    """
    relations = [each.mapped(lambda side: distribute(substitute(side, values))) for each in known.comparisons]
    if not holds(relations, {}):
        return None
    memberships = (each for each in known.memberships if each.expression.label not in values)
    return Assumptions.of([*(each for each in relations if each.expression.symbols), *memberships])


def linear_poles(value: Expression, assumptions: Assumptions) -> Iterator[Relation]:
    """Yields that the value's linear denominators are not zero. Each such equality is a case of its own."""
    for pole in poles(to_primitives(value)):
        for factor in bases([together(pole)]) if pole.symbols and _is_algebraic(pole) else ():
            if is_linear(factor) and solved(factor, assumptions) and not assumptions.bounds.keeps_one_sign(factor):
                yield Relation(factor, "!=")


def _is_algebraic(expression: Expression) -> bool:
    return not any(isinstance(node, Call) and node.symbols for node in nodes(expression))


def as_negligible(edge: Expression, variables: frozenset[str], known: Assumptions) -> list[Relation] | None:
    """Returns conditions on the other symbols under which the edge is zero only on a null set of the variables.

    Returns None if no such conditions are found.
    """
    if edge.symbols.isdisjoint(variables):
        return [Relation(edge, "!=")] if edge.symbols else [] if holds([Relation(edge, "!=")], {}) else None
    primitive = to_primitives(edge)
    if has_unknown_function(edge):
        return None
    for name in sorted(edge.symbols & variables):
        if not has_step(primitive) and known.bounds.keeps_one_sign(primitive_derivative(primitive, name)):
            return []
        if (found := coefficients_in(edge, symbol(name))) and len(found) > 1:
            return as_negligible(found[-1], variables, known)
    is_analytic = edge.symbols <= variables and not any(cut.symbols for cut in cuts(primitive))
    return [] if is_analytic and is_nonzero(value_at(primitive, generic_setting(edge.symbols), BITS)) else None
