"""Integrals that are put together from verified parts: those of a sum, of impulses, and beside an unknown function."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from symint.budget import OutOfTimeError, time_left
from symint.core.algebra.shapes import calls
from symint.core.expression import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    ZERO,
    Expression,
    add,
    call,
    factors_of,
    multiply,
    nodes,
    split_exponent,
    symbol,
    terms_of,
)
from symint.core.expression.binders import Summation, has_sums, is_sum
from symint.core.expression.collecting import collect, distribute, expand
from symint.core.expression.functions import IMPULSE_NAMES
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import has_unknown_function
from symint.core.numerics.decimals import decimal_of
from symint.engine.task import Task
from symint.errors import Notice
from symint.presenting.result import Result, Step
from symint.presenting.steps import Written, integral, step
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.relations import Relation
from symint.verification import exchange
from symint.verification.closed_sums import in_closed_form
from symint.verification.conditions import without_implied
from symint.verification.gamma_poles import without_rows
from symint.verification.impulses import separated
from symint.verification.values.outcomes import Check, weakest

MAX_FIRST_TERMS = 3  # of a sum, that may be integrated on their own
MAX_UNKNOWN_TERMS = 12

Solver: TypeAlias = Callable[[Task], None]  # it takes a part through the strategy


class _NoAnswerError(Exception):
    """A part has no verified integral, or an exchange could not be justified."""


def has_a_sum(task: Task) -> bool:
    return has_sums(task.problem.integrand)


def has_loose_impulses(task: Task) -> bool:
    return task.problem.has_impulses and not task.has_limits


def has_an_unknown_part(task: Task) -> bool:
    return task.problem.has_unknown_functions and not task.is_part


@dataclass
class _Assembly:
    """Works out parts of one task. Each is solved under the conditions of those before it."""

    task: Task
    solve: Solver
    conditions: list[Relation] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)  # of the parts that the answer uses

    @property
    def known(self) -> list[Relation]:
        overruled = [each._replace(operator="complex") for each in self.conditions if each.operator == "real"]
        return [each for each in (*self.task.problem.assumptions, *self.conditions) if each not in overruled]

    @property
    def variables(self) -> frozenset[str]:
        problem = self.task.problem
        return frozenset([problem.variable, *(each.variable for each in problem.limits)])

    def require(self, conditions: Sequence[Relation] | None) -> None:
        if conditions is None:
            raise _NoAnswerError
        self.conditions += conditions

    def require_real(self, names: frozenset[str]) -> None:
        self.require(exchange.as_real(names, self.known, self.task.problem.parts))

    def split(self, product: Expression) -> tuple[Expression, Expression]:
        """Returns the factors without a variable, and those with one."""
        fixed = [each for each in factors_of(product) if self.variables.isdisjoint(each.symbols)]
        return multiply(*fixed), multiply(*(each for each in factors_of(product) if each not in fixed))

    def result(
        self, integrand: Expression, share: float, *further: Relation, only_rules: bool = False
    ) -> Result | None:
        """Returns the result for another integrand over the same limits, if it is solved."""
        task = self.task
        used = integrand.symbols.union(*(each.symbols for each in task.problem.limits))
        # A relation such as n <= N only multiplies the cases. The result holds all the more if it holds without that.
        idle = {name for node in nodes(task.problem.integrand) if is_sum(node) for name in node.arguments[3].symbols}
        assumptions = tuple(each for each in (*self.known, *further) if not each.expression.symbols & (idle - used))
        using = tuple(each for each in task.options.using if each == "rules" or not only_rules)
        options = replace(task.options, using=using, timeout=time_left() * share)
        problem = replace(task.problem, integrand=integrand, assumptions=assumptions, warnings=[], halves={})
        part = Task(problem, None, options, None if only_rules else task.policy)
        part.is_part = only_rules
        task.budget.pause()  # The part's own clock leaves out the loading of models.
        try:
            self.solve(part)
        finally:
            task.budget.spent += part.budget.spent
            task.budget.resume()
        if not part.is_complete:
            task.note_lack_of_time()
        return found if (found := part.result(None)).status == "solved" else None

    def value(self, integrand: Expression, share: float) -> Expression:
        if integrand is ZERO:
            return ZERO
        if (found := self.result(integrand, share)) is None:
            raise _NoAnswerError
        return self.adopt(found)

    def adopt(self, found: Result) -> Expression:
        self.results.append(found)
        self.conditions += found._relations
        return found._expression or ZERO

    def of_sums(self) -> Expression:
        self.require_real(exchange.branching_symbols(self.task.problem.integrand))
        terms, values = terms_of(_with_sums_exposed(self.task.problem.integrand)), list[Expression]()
        for term in filter(has_sums, terms):
            own = (each for each, power in map(split_exponent, factors_of(term)) if is_sum(each) and power in range(9))
            if (node := next(own, None)) is None or any(self.variables & each.symbols for each in node.arguments[2:]):
                raise _NoAnswerError
            taken = self.task.problem.parameters.union(
                self.variables, *(each.expression.symbols for each in self.known)
            )
            series = Summation.of(node, taken)
            self.require(exchange.for_the_bounds(series, self.known))
            if exchange.has_an_undefined_term(series):
                raise _NoAnswerError
            if series.low is MINUS_INFINITY or series.high is INFINITY:  # A majorant is for real parameters.
                moving = self.split(term / node)[1].symbols | node.symbols
                self.require_real(moving.union(*(each.symbols for each in self.task.problem.limits)))
            values += map(self.of_series, _from_the_left(replace(series, term=collect(term / node) * series.term)))
        return add(*values, self.value(add(*(term for term in terms if not has_sums(term))), 1))

    def of_series(self, series: Summation) -> Expression:
        """The first few terms are integrated on their own, if the general term's integral does not serve for them."""
        first: list[Expression] = []
        while (general := self.general_term(series)) is None or _has_early_case(general[0], series):
            if len(first) == MAX_FIRST_TERMS:
                raise _NoAnswerError
            first.append(series.at(series.low))
            series = replace(series, low=distribute(series.low + 1))
            if series.high is not INFINITY:
                self.require(exchange.for_the_bounds(replace(series, low=series.low - 1), self.known))
        value, conditions, found = general
        self.results.append(found)
        self.conditions += conditions
        if series.high is INFINITY:
            self.justify(series, value)
        total = in_closed_form(replace(series, term=value), self.known)
        return add(self.value(collect(add(*first)), 0.7), total)

    def general_term(self, series: Summation) -> tuple[Expression, list[Relation], Result] | None:
        """Returns the term's integral and its conditions, or None if those fail for some index."""
        constant, core = self.split(collect(series.term))
        within = exchange.range_of(series)
        found = self.result(core, 0.6, *within)
        # An antiderivative is checked where its integrand is real, and a factor that is not real moves that place.
        has_real_part = found and not self.task.has_limits and calls(found._expression or ZERO, "re", "im")
        if has_real_part and not Assumptions.of([*self.known, *within]).signs.is_real(constant):
            constant, found = ONE, self.result(collect(series.term), 0.6, *within)
        if found is None or found._expression is None:
            raise _NoAnswerError
        variable = "" if self.task.has_limits else self.task.problem.variable
        own = replace(series, term=found._expression)
        # The term's own poles are looked for at every index, so the rows that its result lists are not needed.
        needed = found._relations if self.task.has_limits else without_rows(found._relations)
        conditions = exchange.for_every_index(own, needed, self.known, variable)
        return None if conditions is None else (collect(constant * own.term), conditions, found)

    def justify(self, series: Summation, value: Expression) -> None:
        problem = self.task.problem
        if problem.has_impulses or problem.principal_value or self.task.options.principal_value:
            raise _NoAnswerError
        if not problem.limits:
            for term in (series.term, value):
                self.require(exchange.converges_absolutely(replace(series, term=term), self.known, problem.variable))
            return

        def of_majorant(bound: Expression) -> tuple[Expression, list[Relation]] | None:
            try:
                general = self.general_term(replace(series, term=bound))
            except _NoAnswerError:
                return None
            self.results += [replace(general[2], steps=[])] if general else []
            return general and general[:2]

        self.require(exchange.may_exchange(series, problem.limits, self.known, of_majorant))

    def of_impulses(self) -> Expression:
        if (parts := separated(self.task.problem.integrand, self.task.problem.variable, self.known)) is None:
            raise _NoAnswerError
        if any(node.label in IMPULSE_NAMES for node in nodes(parts.rest)):
            raise _NoAnswerError  # an impulse in a parameter has no values
        self.conditions += parts.conditions
        return add(self.value(parts.rest, 1), parts.antiderivative)

    def beside_unknowns(self) -> Expression:
        """The terms with an unknown function are tried together, and then one by one."""
        problem = self.task.problem
        self.require_real(exchange.branching_symbols(problem.integrand))
        terms = terms_of(expand(problem.integrand, problem.variable))
        unknown = [term for term in terms if has_unknown_function(self.split(term)[1])]
        if len(terms) < 2 or len(unknown) not in range(1, MAX_UNKNOWN_TERMS):
            raise _NoAnswerError
        values, left = [self.value(add(*(term for term in terms if term not in unknown)), 0.6)], []
        if len(unknown) < len(terms) and (together := self.result(add(*unknown), 0.4, only_rules=True)):
            return add(*values, self.adopt(together))
        for term in unknown:
            if len(unknown) > 1 and (found := self.result(term, 0.5 / len(unknown), only_rules=True)):
                values.append(self.adopt(found))
            else:
                left.append(term)
        # An `Integral` cannot say that it is a principal value.
        if len(left) == len(terms) or (left and (problem.principal_value or self.task.options.principal_value)):
            raise _NoAnswerError
        # Terms that are left stay under one sign, since each might diverge on its own.
        constant, core = self.split(add(*left)) if len(left) == 1 else (ONE, add(*left))
        for name, *ends in problem.limits or [(problem.variable,)]:
            core = call("Integral", core, symbol(name), *ends)
        return add(*[constant * core] * bool(left), *values)

    def fields(self, answer: Expression, rule: str) -> dict[str, Any]:
        """Returns the fields of the task's result."""
        problem = self.task.problem
        written, whole = Written.of(answer), integral(problem.integrand, *(problem.limits or [problem.variable]))
        conditions = list(dict.fromkeys(self.conditions))
        comparisons = [each for each in conditions if each.is_comparison]
        others = [each for each in conditions if not each.is_comparison]
        if (kept := without_implied(comparisons, [*problem.assumptions, *others])) is None:
            raise _NoAnswerError
        conditions = [*others, *kept]
        warnings: list[Notice] = [each for found in self.results for each in found.warnings]
        if is_partial := any(node.label == "Integral" and node.arguments for node in nodes(answer)):
            warnings.append(
                Notice(code="unevaluated", message="a part that holds an unknown function stays an Integral")
            )
        checks: list[Check] = [found.verification for found in self.results if found.verification]
        source = next((found.source for found in self.results if found.source != "rules"), None) or "rules"
        steps: list[Step] = [each for found in self.results for each in found.steps]
        has_digits = problem.limits and not (
            answer.symbols or is_partial or has_sums(answer) or has_unknown_function(answer)
        )
        return {
            "status": "solved",
            "value" if problem.limits else "antiderivative": written.text,
            "latex": written.latex,
            "decimal": decimal_of(answer, self.task.options.digits) if has_digits else None,
            "verification": weakest(*checks),
            "source": source,
            "steps": [*steps, step(rule, whole, written, "rules")],
            "conditions": list(map(str, conditions)),
            "warnings": [each for place, each in enumerate(warnings) if each not in warnings[:place]],
            "_expression": answer,
            "_relations": tuple(conditions),
        }


def _with_sums_exposed(integrand: Expression) -> Expression:
    """Multiplies out only if a sum stands inside a bracket."""
    bases = (split_exponent(each)[0] for term in terms_of(collect(integrand)) for each in factors_of(term))
    return collect(integrand) if all(is_sum(each) or not has_sums(each) for each in bases) else expand(integrand)


def _from_the_left(series: Summation) -> list[Summation]:
    """Returns sums with a finite lower bound that add up to this one."""
    if series.low is not MINUS_INFINITY:
        return [series]
    mirrored = replace(series, term=series.at(-symbol(series.index)), high=INFINITY)
    if series.high is INFINITY:
        return [replace(series, low=ZERO), replace(mirrored, low=ONE)]
    return [replace(mirrored, low=distribute(-series.high))]


def _has_early_case(value: Expression, series: Summation) -> bool:
    """Whether a `Piecewise` has a branch for the first index alone."""
    cases = (set(node.arguments) for node in nodes(value) if node.label == "Eq")
    return isinstance(series.low.label, int) and {symbol(series.index), series.low} in cases


def assemble(task: Task, solve: Solver) -> None:
    """Settles the task if its parts can be. No other source can take a sum or a loose impulse, so it then gives up."""
    assembly, is_final = _Assembly(task, solve), has_a_sum(task) or has_loose_impulses(task)
    try:
        if has_a_sum(task):
            task.definite = assembly.fields(distribute(assembly.of_sums()), "term by term")
        elif has_loose_impulses(task):
            task.definite = assembly.fields(assembly.of_impulses(), "sifting property")
        else:
            task.definite = assembly.fields(assembly.beside_unknowns(), "term by term")
    except (_NoAnswerError, *GIVES_UP):
        if is_final and not task.is_complete:
            raise OutOfTimeError from None
        if is_final:
            task.give_up()
