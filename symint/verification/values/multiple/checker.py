"""Judges plans for a multiple integral. It trusts nothing in a plan but the choice of what to try."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import TypeAlias

from symint.budget import at_most
from symint.core.expression import INFINITIES, ONE, ZERO, Expression, add, factors_of, multiply, nodes, number
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.functions import IMPULSE_NAMES
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation, bearing_on
from symint.reasoning.calculus.cases import FAILS, UndecidedError
from symint.verification.problem import Problem
from symint.verification.values.evaluations import Evaluation, Iterated, Remainder, Rewriting
from symint.verification.values.multiple.cases import in_each_case
from symint.verification.values.multiple.cells import Cell, cells_of
from symint.verification.values.multiple.digits import digits_of, is_finite
from symint.verification.values.multiple.domains import Domain, collected, domain_of
from symint.verification.values.multiple.gaussians import gaussian_integral
from symint.verification.values.multiple.inequalities import shortest
from symint.verification.values.multiple.integrability import is_bounded, keeps_one_sign, majorant
from symint.verification.values.multiple.parameters import Parameters
from symint.verification.values.multiple.plans import Plan, Planner, Pyramids, carried_out
from symint.verification.values.regions import settings_of

MAX_PLANS = 8
PLAN_SHARE, PROMISING_SHARE = 0.6, 0.8  # of the time that is left, for one plan
BEFORE_DIGITS = 0.35  # of the time that is left, for the plans of an integral that may get digits

Levels: TypeAlias = Callable[[Problem, int], Evaluation]  # it keeps the order given, and takes the bits of an estimate


def evaluate_multiple(problem: Problem, levels: Levels, planner: Planner, bits: int, uses_formulas: bool) -> Evaluation:
    """Tries the promising plans, the order that was given, the other plans, and then digits."""
    if any(node.label in IMPULSE_NAMES for node in nodes(problem.integrand)):
        return Evaluation() if problem.is_over_region else levels(problem, bits)
    checker, found = _Checker(problem, levels, planner), Evaluation()
    bits = 0 if problem.parameters else bits
    with at_most(0.3), suppress(*FAILS):
        found = checker.as_gaussian() if uses_formulas else found
    if not found.is_settled:
        with at_most((0.6 if bits else 1) if problem.is_over_region else BEFORE_DIGITS if bits else 0.5):
            found = checker.by_plans(None if problem.is_over_region else True)
    is_orthant = not problem.is_over_region and all(
        end is ZERO or end in INFINITIES for _, *ends in problem.limits for end in ends
    )
    if found.value is not None and found.conditions and found.levels and is_orthant:
        with at_most(0.3):  # the order that was given may need fewer conditions
            other = levels(problem, 0)
            found = other if other.value is not None and len(other.conditions) <= len(found.conditions) else found
    if not (found.is_settled or problem.is_over_region):
        found = levels(problem, bits)
        checker.remainders[:0] = found.remainders
        if not found.is_settled:
            with at_most(BEFORE_DIGITS if bits else 0.8):
                found = other if (other := checker.by_plans(False)).is_settled else found
    if found.is_settled or not bits:
        return found
    return Evaluation(estimate=digits_of(checker.remainders, bits, found.estimate))


class _Checker:
    def __init__(self, problem: Problem, levels: Levels, planner: Planner) -> None:
        self._problem, self._levels, self._planner = problem, levels, planner
        self._variables = [each.variable for each in problem.limits]
        self.remainders: list[Remainder] = []  # each equals the integral
        # Every sign that is decided here is that of a real number.
        self._real = [each._replace(operator="real") for each in problem.assumptions if each.operator == "complex"]
        self._assumptions = [each for each in problem.assumptions if each.operator != "complex"]
        is_nonreal = any(each.operator == "nonreal" for each in problem.assumptions)
        self._applies = not is_nonreal and problem.parameters.isdisjoint(self._variables)

    def as_gaussian(self) -> Evaluation:
        problem = self._problem
        if not self._applies or any((low, high) != INFINITIES for _, low, high in problem.limits):
            raise UndecidedError
        value, pivots = gaussian_integral(collected(problem.integrand), self._variables)
        known = Assumptions.of(self._assumptions)
        if not all(known.signs.is_real(each) for each in pivots):
            raise UndecidedError
        relations = (Relation(each, ">") for each in pivots)
        definite = known.given(*(each for each in relations if known.ask(each) is not Truth.TRUE))
        names = problem.parameters.union(*(each.symbols for each in known.compared))
        for setting in settings_of(definite, names, [])[0][:1] if names else [{}]:
            parameters = Parameters(self._assumptions, setting)
            if all(parameters.sign(each) > 0 for each in pivots):
                conditions = [*parameters.conditions, *self._real]
                rewriting = Rewriting("Gaussian integral, by completing the squares")
                return Evaluation(value=parameters.real_form(value), conditions=conditions, rewriting=rewriting)
        raise UndecidedError

    def by_plans(self, promising: bool | None) -> Evaluation:
        """Tries the plans that are promising, or those that are not, or all of them."""

        def settle(parameters: Parameters) -> Evaluation:
            domain = domain_of(self._problem.integrand, self._problem.limits, parameters)
            plans = (each for each in self._planner(domain, parameters) if promising in (None, each.is_promising))
            for plan in islice(plans, MAX_PLANS):
                if self._problem.is_over_region or plan.changes or plan.order != domain.variables:
                    with (
                        at_most(PROMISING_SHARE if plan.is_promising else PLAN_SHARE),
                        suppress(*FAILS),
                        parameters.attempt(),
                    ):
                        return self._by_plan(plan, domain, parameters)
            return Evaluation()

        with suppress(*FAILS):
            if self._applies:
                found = in_each_case(settle, self._assumptions, self._problem.parameters)
                return replace(found, conditions=list(dict.fromkeys([*found.conditions, *self._real])))
        return Evaluation()

    def _by_plan(self, plan: Plan, domain: Domain, parameters: Parameters) -> Evaluation:
        """Returns a settled evaluation, or raises one of `FAILS`."""
        parts = carried_out(plan, domain, parameters)
        cells = [(part, cell) for part in parts for cell in cells_of(part.constraints, plan.order, parameters)]
        conditions: list[Relation] = []
        if not keeps_one_sign(domain, parameters):
            conditions = [each for part, cell in cells for each in self._integrable_if(part, cell, parameters)]
        counts = Counter(Iterated(part.integrand, cell) for part, cell in cells)
        integrals = [each._replace(integrand=collect(count * each.integrand)) for each, count in counts.items()]
        known = [*self._assumptions, *parameters.conditions]
        self._note(Remainder(ZERO, tuple(integrals), any(isinstance(each, Pyramids) for each in plan.changes)))
        values: list[Evaluation] = []
        for index, integral in enumerate(integrals):
            values.append(found := self._by_groups(integral, [*known, *conditions]))
            conditions += found.conditions
            if found.diverges_at:
                break
            if found.value is None and (self._problem.parameters or not found.remainders):
                raise UndecidedError
            self._note(_sum_of(values, integrals[index + 1 :]))
        levels = [level for each in values for level in each.levels]
        rewriting = Rewriting(str(plan), tuple(integrals), plan.changes)
        if values and (place := values[-1].diverges_at):
            return Evaluation(levels, None, place, conditions, rewriting=rewriting)
        if any(each.value is None for each in values):
            raise UndecidedError
        value = parameters.tidied(shortest(add(*(each.value or ZERO for each in values))))
        return Evaluation(levels, value, None, conditions, rewriting=rewriting)

    def _note(self, remainder: Remainder) -> None:
        if remainder.integrals and not self._problem.parameters:
            self.remainders.append(remainder)

    def _integrable_if(self, domain: Domain, cell: Cell, parameters: Parameters) -> list[Relation]:
        """Returns conditions under which the integral over a cell converges absolutely, or raises `UndecidedError`."""
        in_bounded_cell = is_bounded(cell, domain, parameters)
        bound = Iterated(majorant(domain.integrand, domain, parameters, in_bounded_cell), cell)
        if in_bounded_cell and bound.integrand.symbols.isdisjoint(domain.variables):
            return []
        if not self._problem.parameters and is_finite(Remainder(ZERO, (bound,)), is_hasty=True):
            return []
        found = self._by_groups(bound, [*self._assumptions, *parameters.conditions])
        if found.value is None and (found.diverges_at or not any(map(is_finite, found.remainders[::-1]))):
            raise UndecidedError
        return found.conditions

    def _by_groups(self, integral: Iterated, known: Sequence[Relation]) -> Evaluation:
        """Multiplies the integrals over groups of variables that have nothing to do with each other."""
        variables = frozenset(each.variable for each in integral.limits)
        value = multiply(*(each for each in factors_of(integral.integrand) if each.symbols.isdisjoint(variables)))
        product = Evaluation()
        for group in groups if len(groups := list(_groups(integral))) > 1 else ():
            found = self._in_order(group, [*known, *product.conditions])
            if found.value is None:
                break
            value, product.levels = value * found.value, product.levels + found.levels
            product.conditions += found.conditions
        else:
            if len(groups) > 1:
                return replace(product, value=distribute(value))
        return self._in_order(integral, known)

    def _in_order(self, integral: Iterated, known: Sequence[Relation]) -> Evaluation:
        problem = replace(self._problem, integrand=integral.integrand, limits=integral.limits, is_over_region=False)
        assumptions = tuple(bearing_on(problem.parameters, known))
        return self._levels(replace(problem, variable=integral.limits[0].variable, assumptions=assumptions), 0)


def _groups(integral: Iterated) -> Iterator[Iterated]:
    variables = frozenset(each.variable for each in integral.limits)
    factors = factors_of(integral.integrand)
    ties = [each.symbols & variables for each in factors]
    ties += [(each.symbols & variables) | {each.variable} for each in integral.limits]
    left = set(variables)
    for first in (each.variable for each in integral.limits if each.variable in left):
        group = {first}
        for _ in variables:
            group = group.union(*(each for each in ties if each & group))
        left -= group
        own = multiply(ONE, *(each for each in factors if each.symbols & group))
        yield Iterated(own, tuple(each for each in integral.limits if each.variable in group))


def _sum_of(tried: Sequence[Evaluation], untried: Sequence[Iterated]) -> Remainder:
    """Returns the values that were found, and the shortest integrals that are left of the others."""
    known: Expression = add(number(0), *(each.value for each in tried if each.value is not None))
    left = (integral for each in tried if each.value is None for integral in each.remainders[-1].integrals)
    return Remainder(known, (*left, *untried))
