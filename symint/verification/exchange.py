"""Decides when a sum may be integrated term by term.

The integral of the general term must be right for every index. An infinite sum must also converge in one of three ways:
- The integrals of a majorant have a finite sum. That is the theorem of Fubini and Tonelli.
- The terms alternate and fall to zero. The first then dominates each partial sum, as Lebesgue's theorem asks.
- Without limits, the series and its integrated series both converge uniformly near each x.

Each function returns the conditions on the parameters that its answer needs, or None if it shows nothing.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from typing import TypeAlias

from flint import fmpq, fmpq_poly

from symint.core.algebra.quotients import together
from symint.core.algebra.univariate import coefficients_in
from symint.core.expression import (
    INFINITIES,
    INFINITY,
    MINUS_INFINITY,
    MINUS_ONE,
    ONE,
    ZERO,
    Expression,
    Number,
    factors_of,
    multiply,
    nodes,
    rename,
    substitute,
    symbol,
    terms_of,
)
from symint.core.expression.binders import Summation, has_sums, name_of_index
from symint.core.expression.collecting import base_and_exponent, collect, distribute, expand, replaced
from symint.core.expression.piecewise import branches
from symint.core.expression.primitives import cuts, has_unknown_function, poles, to_primitives
from symint.core.syntax.bounds import Bounds
from symint.core.syntax.names import standard_names
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS, Case
from symint.reasoning.calculus.majorants import (
    by_ratio,
    majorant,
    passes_the_integral_test,
    tends_to_zero,
    varying_part,
)
from symint.verification.values.regions import settings_of

MAX_TERMS, MAX_SETTINGS = 12, 6

Conditions: TypeAlias = list[Relation] | None
# It returns a verified value for every index, with its conditions.
Integrator: TypeAlias = Callable[[Expression], tuple[Expression, Sequence[Relation]] | None]


def range_of(series: Summation) -> list[Relation]:
    """Returns the relations that put the index between its bounds."""
    index, sides = symbol(series.index), zip((series.low, series.high), (">=", "<="), strict=True)
    within = [Relation(distribute(index - end), side) for end, side in sides if end not in INFINITIES]
    return [Relation(index, "integer"), *within]


def for_the_bounds(series: Summation, known: Sequence[Relation]) -> Conditions:
    """The bounds are whole, and in order."""
    ends = [end for end in (series.low, series.high) if end not in INFINITIES]
    needed = [Relation(symbol(name), "integer") for end in ends for name in sorted(end.symbols)]
    if not all(map(Assumptions.of([*known, *needed]).is_integer, ends)):
        return None
    needed += [Relation(distribute(series.high - series.low), ">=")] * (len(ends) == 2)
    given = Assumptions.of(known)
    return [each for each in dict.fromkeys(needed) if not _follows(each, given)]


def has_an_undefined_term(series: Summation) -> bool:
    """Whether a polynomial in the index alone, which divides the term, is zero at an index that may be reached."""
    for pole in (each for each in poles(to_primitives(series.term)) if each.symbols == {series.index}):
        parts = [each.label for each in coefficients_in(pole, symbol(series.index)) or ()]
        if parts and all(isinstance(each, int | Fraction) for each in parts):
            low, high = (end.label if isinstance(end.label, int) else None for end in (series.low, series.high))
            roots = fmpq_poly([fmpq(*Fraction(each).as_integer_ratio()) for each in parts]).numer().roots()
            places = (int(root) for root, _ in roots if series.low.symbols == frozenset())
            if any((low is None or low <= each) and (high is None or each <= high) for each in places):
                return True
    return False


def branching_symbols(integrand: Expression) -> frozenset[str]:
    """Returns the symbols under a root, a logarithm, a modulus or the like. Collecting takes those to be real."""
    primitive = to_primitives(integrand)
    conjugates = (node for node in nodes(primitive) if node.label == "conjugate" and node.arguments)
    return frozenset[str]().union(*(each.symbols for each in (*cuts(primitive), *conjugates)))


def as_real(names: frozenset[str], known: Sequence[Relation], parts: Sequence[Relation]) -> Conditions:
    """Those of the symbols that may be complex are real. None says that the assumptions rule that out."""
    loose = [each for each in known if each.operator in ("complex", "nonreal") and each.expression.symbols & names]
    names = frozenset[str]().union(*(each.expression.symbols for each in loose))
    on_the_axis = [each.mapped(expand) for each in parts if each.expression.symbols <= names]
    if any(each.operator == "nonreal" for each in loose) or Truth.FALSE in map(Assumptions.of([]).ask, on_the_axis):
        return None
    return [each._replace(operator="real") for each in loose]


def _follows(relation: Relation, known: Assumptions) -> bool:
    if relation.operator == "integer":
        return known.is_integer(relation.expression)
    return relation in known.relations or (relation.is_comparison and known.ask(relation) is Truth.TRUE)


def for_every_index(
    series: Summation, conditions: Sequence[Relation], known: Sequence[Relation], variable: str
) -> Conditions:
    """The term, which is a verified integral, is defined and its conditions hold at every index.

    A pole that moves with the variable is left to the antiderivative's own warnings.
    """
    kept = [each for each in conditions if series.index not in each.expression.symbols]
    needs = [(each, list[Relation]()) for each in conditions if each not in kept]
    needs += [each for each in _definedness(series.term) if variable not in each[0].expression.symbols]
    for need, local in (each for each in needs if series.index in each[0].expression.symbols):
        for further in _sufficient(need, series, variable):
            region = Assumptions.of([*known, *kept, *range_of(series), *further])
            if settings_of(region, need.expression.symbols, ())[0] and _follows(need, region.given(*local)):
                kept += further
                break
        else:
            return None
    return kept


def _definedness(value: Expression) -> Iterator[tuple[Relation, list[Relation]]]:
    """Yields each relation that keeps it defined, with what is known in the branch that needs it."""
    earlier: list[Relation] = []
    for part, condition in branches(value.arguments) if value.label == "Piecewise" else [(value, ONE)]:
        for pole in poles(to_primitives(part)):
            if not any(map(name_of_index, nodes(pole))):  # an inner sum has seen to its own
                guard = Relation(pole.arguments[0], ">") if pole.label == "gamma" else Relation(pole, "!=")
                yield guard, list(earlier)
        if condition.label == "Eq":
            earlier.append(Relation(distribute(condition.arguments[0] - condition.arguments[1]), "!="))


def _sufficient(need: Relation, series: Summation, variable: str) -> Iterator[list[Relation]]:
    """Yields conditions without the index that may imply one with it."""
    yield []
    ends = [end for end in (series.low, series.high) if end not in INFINITIES]
    at_ends = [distribute(substitute(need.expression, {series.index: end})) for end in ends]
    for operator in ([need.operator] if need.side else "><") if need.is_comparison else ():
        if found := [Relation(each, operator) for each in at_ends if each.symbols]:
            yield found[:1]
            yield found
    yield [Relation(symbol(name), ">") for name in sorted(need.expression.symbols - {series.index, variable})]


def in_some_case(
    term: Expression, index: str, known: Sequence[Relation], test: Callable[[Expression, Case], object]
) -> Conditions:
    """Returns the conditions of the first case in which the test passes. It is given the term with x for its index.

    A symbol that may be complex is taken to be real, which is then a condition.
    """
    relations = [each for each in known if index not in each.expression.symbols]
    unreal = [
        each for each in relations if each.operator in ("complex", "nonreal") and each.expression.symbols & term.symbols
    ]
    if any(each.operator == "nonreal" for each in unreal):
        return None
    relations, real = (
        [each for each in relations if each not in unreal],
        [each._replace(operator="real") for each in unreal],
    )
    names = standard_names(term.symbols.union(*(each.expression.symbols for each in relations)), index)
    given = Assumptions.of(each.mapped(lambda side: rename(side, names)) for each in relations)
    own, term = {new: name for name, new in names.items()}, collect(rename(term, names))
    parameters = sorted(term.symbols - {"x"})
    edges = [symbol(name) ** 2 - 1 for name in parameters if len(parameters) <= 2]
    for setting in islice(settings_of(given, parameters, edges)[0], MAX_SETTINGS):
        case = Case(given, setting)
        with suppress(*FAILS):
            if test(term, case):
                return [*real, *(each.mapped(lambda side: rename(side, own)) for each in case.findings.conditions)]
    return None


def _terms(expression: Expression, index: str) -> Sequence[Expression] | None:
    """Returns its terms, as they are for all but a few indices. None stands for too many, or ones without a bound."""
    index_symbol, steps = symbol(index), {}
    for node in (node for node in nodes(expression) if node.label in ("Eq", "KroneckerDelta") and node.arguments):
        line = coefficients_in(distribute(node.arguments[0] - node.arguments[1]), index_symbol)
        if line and len(line) == 2 and isinstance(line[1], Number):
            steps[node] = ZERO
    terms = [each for each in terms_of(expand(replaced(expression, steps), powers=False)) if each is not ZERO]
    is_opaque = any(index in each.symbols and has_unknown_function(each) for term in terms for each in factors_of(term))
    return None if is_opaque or len(terms) > MAX_TERMS or has_sums(*terms) else terms


def converges_absolutely(series: Summation, known: Sequence[Relation], variable: str = "") -> Conditions:
    """With a variable, the convergence is also uniform near each value of it that meets the conditions.

    That holds if the majorant lacks the variable, by Weierstrass's test. It also holds for a power series in any
    function of the variable, inside its circle.
    """
    if (terms := _terms(series.term, series.index)) is None:
        return None
    needed: list[Relation] = []
    for term in terms:
        bound = majorant(term, Assumptions.of([*known, *needed, *range_of(series)]))
        moving = [each for each in factors_of(bound) if {variable, series.index} <= each.symbols]
        if not all(_is_geometric(each, series.index) for each in moving):
            return None

        def test(own: Expression, case: Case, is_uniform: bool = not moving) -> bool:
            side = by_ratio(own := varying_part(own), case)
            return side == -1 or (side == 0 and is_uniform and passes_the_integral_test(own, case))

        if (found := in_some_case(bound, series.index, [*known, *needed], test)) is None:
            return None
        needed += found
    return needed


def _is_geometric(factor: Expression, index: str) -> bool:
    base, exponent = base_and_exponent(factor)
    return index not in base.symbols and len(coefficients_in(exponent, symbol(index)) or ()) == 2


def _region(series: Summation, limits: Sequence[Bounds], known: Sequence[Relation]) -> Assumptions | None:
    """Returns what is known under the integral sign, or None if a limit may not be real, or if the limits of several
    integrals may change places."""
    variables = {each.variable for each in limits}
    if any(each.expression.symbols & variables for each in known) or any(
        each.variable in each.symbols for each in limits
    ):
        return None
    region = Assumptions.of([*known, *range_of(series)])
    for name, low, high in limits[::-1]:
        if not all(_is_real(end, region) for end in (low, high) if end not in INFINITIES):
            return None
        is_rising = (low is MINUS_INFINITY or high is INFINITY) and low is not high
        if is_rising or (
            {low, high}.isdisjoint(INFINITIES) and _follows(Relation(distribute(high - low), ">="), region)
        ):
            sides = zip((low, high), "><", strict=True)
            within = (Relation(distribute(symbol(name) - end), side) for end, side in sides if end not in INFINITIES)
            region = region.given(*within)
        elif len(limits) > 1:
            return None
    return region


def _is_real(end: Expression, known: Assumptions) -> bool:
    return known.signs.is_real(to_primitives(end)) or any(_follows(Relation(end, side), known) for side in (">=", "<="))


def may_exchange(
    series: Summation, limits: Sequence[Bounds], known: Sequence[Relation], integrate: Integrator
) -> Conditions:
    """The integral of an infinite sum of these terms is the sum of their integrals."""
    if (region := _region(series, limits, known)) is None or has_sums(series.term):
        return None
    if len(terms := terms_of(expand(series.term, powers=False))) > MAX_TERMS:
        return None
    needed: list[Relation] = []
    for term in terms:
        for bound in dict.fromkeys(majorant(term, region, by_angles) for by_angles in (False, True)):
            if (integral := integrate(bound)) is None:
                continue
            integrated, given = replace(series, term=integral[0]), [*known, *needed, *integral[1]]
            found = converges_absolutely(integrated, given)
            if found is None and _alternates(term, bound, series.index, region):
                found = in_some_case(integrated.term, series.index, given, tends_to_zero)
            if found is not None:
                needed += [*integral[1], *found]
                break
        else:
            return None
    return needed


def _alternates(term: Expression, bound: Expression, index: str, region: Assumptions) -> bool:
    """Whether it is (-1)**index times a fixed multiple of the bound, and the bound falls as the index rises."""
    following = {index: symbol(index) + 1}
    parts = [each for each in factors_of(collect(term / bound)) if index in each.symbols]
    others = [each for each in factors_of(collect(term / bound)) if each not in parts]
    if (
        any(each.symbols for each in others)
        or together(substitute(sign := multiply(*parts), following) / sign) is not MINUS_ONE
    ):
        return False
    ratio = together(collect(substitute(bound, following) / bound))
    return _follows(Relation(distribute(1 - ratio), ">="), region)
