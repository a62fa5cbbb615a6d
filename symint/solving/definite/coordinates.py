"""Proposes orders and coordinates for a multiple integral. The verifier carries each plan out, and justifies it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count, islice, permutations, product
from typing import TypeAlias

from symint.core.expression import (
    HALF,
    MINUS_ONE,
    ONE,
    ZERO,
    Call,
    Expression,
    Power,
    Product,
    Sum,
    add,
    factors_of,
    multiply,
    nodes,
    rename,
    split_exponent,
    substitute,
    symbol,
    terms_of,
)
from symint.core.expression.collecting import collect, distribute, expand
from symint.core.expression.monomials import coefficients_by_degree
from symint.core.expression.primitives import cuts, poles, to_primitives
from symint.reasoning.calculus.cases import FAILS
from symint.verification.values.multiple.domains import Domain
from symint.verification.values.multiple.inequalities import shortest
from symint.verification.values.multiple.parameters import Parameters
from symint.verification.values.multiple.plans import Change, Fold, Plan, Polar, Pyramids, Stretch

MAX_ORDERS, MAX_FORMS = 6, 3

_End: TypeAlias = tuple[Expression, Expression]  # a limit, and the side of it on which the region lies


def plans(domain: Domain, parameters: Parameters) -> Iterator[Plan]:
    """Yields the plans, likeliest first."""
    planner = _Planner(domain, parameters)
    rounded = list(islice(dict.fromkeys(planner.round()), MAX_FORMS))
    by_form: dict[object, Plan] = {}  # symmetry makes some orders the same
    for order in islice(permutations(domain.variables), MAX_ORDERS):
        names = dict(zip(order, domain.variables, strict=True))
        integrand, *constraints = (distribute(rename(each, names)) for each in (domain.integrand, *domain.constraints))
        by_form.setdefault((integrand, frozenset(constraints)), Plan((), order))
    orders = list(by_form.values())
    yield from (each for each in rounded if each.is_promising)
    yield from planner.from_a_corner()
    yield from orders[:2]
    yield from (each for each in rounded if not each.is_promising)
    yield from islice(dict.fromkeys(planner.along_a_level()), MAX_FORMS)
    yield from orders[2:]


class _Planner:
    def __init__(self, domain: Domain, parameters: Parameters) -> None:
        self._domain, self._parameters, self._variables = domain, parameters, frozenset(domain.variables)

    def _names(self, *wanted: str) -> list[str]:
        used = {*self._variables, *self._parameters.setting}
        names = []
        for name in wanted:
            spellings = (f"{name}_{rank}" if rank else name for rank in count())
            names.append(next(each for each in spellings if each not in used))
            used.add(names[-1])
        return names

    def _arguments(self) -> list[Expression]:
        """Returns what the integrand takes a function, a root or a reciprocal of, if that has several variables."""
        outer = (node for node in nodes(self._domain.integrand) if isinstance(node, Call | Power))
        inner = (each for node in outer for each in node.arguments)
        return [each for each in dict.fromkeys(inner) if len(each.symbols & self._variables) > 1]

    def round(self) -> Iterator[Plan]:
        """Yields polar or spherical coordinates for each definite quadratic form in the region or the integrand."""
        boundaries = [_without_root(each) for each in self._domain.constraints]
        inside = [each for each in nodes(*self._domain.constraints) if isinstance(each, Sum)]
        is_cone = all(collect(substitute(each, dict.fromkeys(self._variables, ZERO))) is ZERO for each in boundaries)
        found = []
        for form in dict.fromkeys([*boundaries, *self._arguments(), *inside]):
            with suppress(*FAILS):
                if len(form.symbols & self._variables) > 1 and (squares := self._squares(form)):
                    is_promising = is_cone or form in boundaries
                    found.append(self._polar(*squares)._replace(is_promising=is_promising))
        if is_cone and not found and len(self._variables) < 4:  # it leaves one infinite range in place of several
            found.append(self._polar([], list(self._domain.variables), {}))
        if is_cone:  # the origin is on every boundary, so a form that needs no shift has the plainest limits
            found.sort(key=lambda plan: any(isinstance(each, Stretch) for each in plan.changes))
        # A form in all the variables goes first. So does a shift of the centre, unless the integrand has its own.
        has_centre = any(not each.is_promising for each in found)
        for plan in sorted(found, key=lambda each: -sum(isinstance(change, Polar) for change in each.changes)):
            is_shifted = any(isinstance(each, Stretch) for each in plan.changes)
            yield plan._replace(is_promising=False) if has_centre and is_shifted else plan

    def _squares(self, form: Expression) -> tuple[list[Change], list[str], dict[str, str]] | None:
        """Completes the squares that have the commonest sign.

        Returns the changes, the variables whose squares then have equal weights, and the new name of each variable.
        """
        names = [each for each in self._domain.variables if each in form.symbols]
        fresh = dict(zip(names, self._names(*"uvwpqs"[: len(names)]), strict=True))
        found: list[tuple[str, Expression, Expression]] = []
        for name in names:
            by_degree = coefficients_by_degree(form, symbol(name))
            if max(by_degree) == 2 and by_degree[2].symbols.isdisjoint(self._variables):
                weight = shortest(by_degree[2])
                found.append((name, weight, centre := shortest(-by_degree.get(1, ZERO) / (2 * weight))))
                form = expand(by_degree.get(0, ZERO) - weight * centre**2)
        sides = [self._side(weight) for _, weight, _ in found]
        side = 1 if sides.count(1) > sides.count(-1) else -1
        kept = [each for each, own in zip(found, sides, strict=True) if own == side]
        if len(kept) < 2:
            return None
        changes: list[Change] = []
        is_round = len({weight for _, weight, _ in kept}) == 1
        for name, weight, centre in kept:
            scale = ONE if is_round else self._parameters.simplified(shortest(side / weight) ** HALF)
            if scale is not ONE or centre is not ZERO:
                changes.append(Stretch(name, fresh[name], scale, centre))
        renamed = {each.old: each.new for each in changes if isinstance(each, Stretch)}
        return changes, [renamed.get(name, name) for name, _, _ in kept], renamed

    def _side(self, weight: Expression) -> int:
        """Returns the sign at the setting, and leaves no condition."""
        return Parameters(self._parameters.assumptions, self._parameters.setting).sign(weight)

    def _polar(self, changes: list[Change], squares: list[str], renamed: dict[str, str]) -> Plan:
        """The pole is on the axis of the variable that the integrand singles out, or else on that of the last."""
        rest = [name for each in self._domain.variables if (name := renamed.get(each, each)) not in squares]
        parts = [rename(each, renamed) for each in (self._domain.integrand, *self._domain.constraints)]
        alone = [each.symbols & set(squares) for each in nodes(*parts) if _is_linear_in(each, frozenset(squares))]
        first, *others = sorted(squares, key=lambda name: ({name} in alone and len(squares) > 2, name))
        radii = self._names(*["rho"] * (len(others) - 1), "r")
        angles = self._names(*["phi"] * (len(others) > 1), *["theta"] * max(1, len(others) - 1))
        for index, (name, radius, angle) in enumerate(zip(others, radii, angles, strict=True)):
            changes.append(Polar((name, radii[index - 1]) if index else (first, name), radius, angle))
        is_azimuth_free = len(angles) > 1
        order = (*angles[:is_azimuth_free], *rest, radii[-1], *angles[is_azimuth_free:][::-1])
        return Plan(tuple(changes), order)

    def along_a_level(self) -> Iterator[Plan]:
        """Takes a sum or a product of variables, on which the integrand depends, as the outermost variable."""
        for level in self._arguments():
            core = level if isinstance(level, Sum) else _varying_part(level, self._variables)
            core = add(*(each for each in terms_of(core) if each.symbols & self._variables))
            for name in (each for each in self._domain.variables if each in core.symbols):
                with suppress(*FAILS):
                    if max(by_degree := coefficients_by_degree(core, symbol(name))) == 1:
                        (new,), slope = self._names("u"), by_degree[1]
                        change = Stretch(name, new, collect(1 / slope), distribute(-by_degree.get(0, ZERO) / slope))
                        yield Plan((change,), (*(each for each in self._domain.variables if each != name), new))
                        break

    def from_a_corner(self) -> Iterator[Plan]:
        """Yields Duffy's change at a corner of a box where a denominator or a radicand vanishes."""
        primitive = to_primitives(self._domain.integrand)
        for guard in dict.fromkeys([*poles(primitive), *cuts(primitive)]):
            names = [each for each in self._domain.variables if each in guard.symbols]
            if 1 < len(names) < 4 and (found := self._singular_corner(guard, names)):
                folds, corner = found
                stretched = self._names(*"pqs"[: len(names)])
                changes = [
                    Stretch(name, new, side, place)
                    for name, new, (place, side) in zip(names, stretched, corner, strict=True)
                    if (place, side) != (ZERO, ONE)
                ]
                renamed = {each.old: each.new for each in changes}
                news = tuple(self._names(*"ruv"[: len(names)]))
                pyramids = Pyramids(tuple(renamed.get(each, each) for each in names), news)
                rest = (each for each in self._domain.variables if each not in names)
                is_homogeneous = len({_degree(each, self._variables) for each in terms_of(guard)}) == 1
                yield Plan((*folds, *changes, pyramids), (*news, *rest), is_homogeneous and len(names) > 2)
                return

    def _singular_corner(self, guard: Expression, names: Sequence[str]) -> tuple[list[Change], list[_End]] | None:
        """Returns folds that bring the guard's zeros at corners, or at the centre, to one corner, and that corner."""
        ends = [self._ends(name) for name in names]

        def vanishes(places: Iterable[Expression]) -> bool:
            return collect(substitute(guard, dict(zip(names, places, strict=True)))) is ZERO

        zeros = [corner for corner in product(*ends) if vanishes(place for place, _ in corner)]
        if len(zeros) == 1 or any(len(each) != 2 for each in ends):
            return ([], list(zeros[0])) if zeros else None
        middles = [distribute((first[0] + second[0]) / 2) for first, second in ends]
        folds: list[Change] = list(map(Fold, names, middles))
        if zeros:
            return folds, [first if first[1] is ONE else second for first, second in ends]
        return (folds, [(each, MINUS_ONE) for each in middles]) if vanishes(middles) else None

    def _ends(self, name: str) -> list[_End]:
        own = (each for each in self._domain.constraints if each.symbols & self._variables == {name})
        ends = ((distribute(symbol(name) - side * each), side) for each in own for side in (ONE, MINUS_ONE))
        return [each for each in ends if name not in each[0].symbols]


def _without_root(constraint: Expression) -> Expression:
    """Returns a**2*c - b**2 for a*sqrt(c) + b, which has the same boundary."""
    for term in terms_of(constraint):
        if any(split_exponent(each)[1] == HALF.label and each.symbols for each in factors_of(term)):
            with suppress(*FAILS):
                return expand(term**2 - (constraint - term) ** 2)
    return constraint


def _varying_part(term: Expression, variables: frozenset[str]) -> Expression:
    return multiply(*(each for each in factors_of(term) if each.symbols & variables))


def _is_linear_in(node: Expression, names: frozenset[str]) -> bool:
    """Whether it is a sum, a product or a call with one of these variables itself among its arguments."""
    return isinstance(node, Sum | Product | Call) and any(each.label in names for each in node.arguments)


def _degree(term: Expression, variables: frozenset[str]) -> object:
    """Returns the degree of a monomial, and for anything else the term itself."""
    powers = [split_exponent(each) for each in factors_of(term) if each.symbols & variables]
    return sum(exponent for _, exponent in powers) if all(base.label in variables for base, _ in powers) else term
