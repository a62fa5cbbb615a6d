"""Derives a whole problem: each case of its parameters, and in each case one integral at a time."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from symint.core.algebra.shapes import is_polynomial, varies
from symint.core.expression import (
    INFINITIES,
    ONE,
    ZERO,
    Expression,
    Number,
    add,
    call,
    factors_of,
    rename,
    substitute,
    symbol,
)
from symint.core.expression.collecting import collect, distribute, expand
from symint.core.expression.derivative import derivative
from symint.core.syntax.bounds import Bounds, free_symbols
from symint.core.syntax.names import standard_names
from symint.errors import InputError
from symint.presenting.definite.chain import Chain, Ending
from symint.presenting.definite.coordinates import describe, write_problem
from symint.presenting.definite.course import Course, Teacher
from symint.presenting.definite.principal import derive_principal_value, marked
from symint.presenting.definite.scope import Scope, case_for, listed
from symint.presenting.definite.single import Lesson
from symint.presenting.limit_notation import DIVERGES, sum_of
from symint.presenting.narration import shown
from symint.presenting.result import Step
from symint.presenting.simplify.spelling import shortest, spellings
from symint.presenting.steps import Written, integral, joined, sentence
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.refine import refine
from symint.reasoning.assumptions.relations import Relation, bearing_on
from symint.reasoning.calculus.cases import FAILS, UndecidedError
from symint.reasoning.rewriting.branches import branches_of
from symint.verification.problem import Problem
from symint.verification.ranges import with_ranges
from symint.verification.values.evaluations import Iterated, Rewriting
from symint.verification.values.standard_forms import standardised

MAX_SPLITS = 2  # of the parameters into cases, one within another


class Verified(NamedTuple):
    """What the verifier concluded, which a derivation must end in."""

    value: Expression | None  # None if the integral diverges
    conditions: Sequence[Relation]
    rewritings: Iterable[Rewriting]  # other orders or variables that it accepts for a multiple integral
    is_principal_value: bool
    diverges_in: str | None  # the variable whose integral diverges, if one does


class _OpenQuestionError(Exception):
    """The derivation depends on a sign that the assumptions leave open."""

    def __init__(self, relation: Relation) -> None:
        super().__init__()
        self.relation = relation


class Derived(NamedTuple):
    steps: list[Step]
    uses_the_method: bool
    is_elementary: bool


def derive_steps(problem: Problem, verified: Verified, teacher: Teacher, method: str | None) -> Derived | None:
    """Returns a derivation by the methods of a course, if there is one. One without special functions is preferred."""
    first = None
    for derived in _derivations(problem, verified, teacher, method):
        if derived.is_elementary:
            return derived
        first = first or derived
    return first


def _derivations(problem: Problem, verified: Verified, teacher: Teacher, method: str | None) -> Iterator[Derived]:
    """Yields those of the integral as it is given, and then those in another order or in other variables."""

    def derive(rewriting: Rewriting | None, is_principal_value: bool) -> Iterator[Derived]:
        course, start = Course(teacher, method), write_problem(problem)
        chain = Chain([], marked(start) if is_principal_value else start)
        if verified.conditions:
            chain.remark(f"assume that {listed(verified.conditions).text}")
        known = (*problem.assumptions, *verified.conditions)
        writer = _Writer(course, chain, known, verified.value, is_principal_value, verified.diverges_in)
        try:
            if rewriting:
                ending = writer.rewritten(*describe(rewriting, problem))
            else:
                ending = writer.in_cases(Iterated(problem.integrand, problem.limits), MAX_SPLITS)
        except FAILS:
            return
        chain.end(ending, DIVERGES if verified.value is None else Written.of(verified.value))
        yield Derived(chain.steps, course.pending_method is None, course.is_elementary)

    # That an integral diverges says nothing about its principal value.
    if not (problem.is_over_region and problem.limits[1:]) and (verified.value or not verified.is_principal_value):
        yield from derive(None, False)
    if verified.is_principal_value and not problem.limits[1:]:
        yield from derive(None, True)
    for rewriting in verified.rewritings:
        yield from derive(rewriting, False)


@dataclass(frozen=True)
class _Writer:
    """Writes the derivation of a whole problem with limits. All expressions use the caller's own symbols."""

    course: Course
    chain: Chain
    known: tuple[Relation, ...]
    value: Expression | None
    is_principal_value: bool
    diverges_in: str | None

    def rewritten(self, rule: str, working: list[Written], parts: list[Iterated]) -> Ending:
        """Follows the verifier's change of order or of variables, which leaves a sum of iterated integrals."""
        lines = [integral(each.integrand, *each.limits) for each in parts]
        self.chain.then(rule, joined("+", lines), working)
        try:
            if len(parts) == 1:
                return self._checked(self._by_levels(parts[0]))
            values = []
            for part, line in zip(parts, lines, strict=True):
                below = replace(self, chain=self.chain.below(line), value=ONE)
                values.append(below._finished(below._by_levels(part)))
        except _OpenQuestionError:
            raise UndecidedError from None
        self.chain.then("add the parts", sum_of([Written.of(each) for each in values]))
        return self._checked(Ending(add(*values)))

    def in_cases(self, given: Iterated, splits: int) -> Ending:
        """Derives the integral. If that depends on a sign, it derives it for each sign that is possible."""
        method = self.course.pending_method
        try:
            with self.chain.attempt():
                return self._checked(self._by_levels(given))
        except _OpenQuestionError as error:
            question, self.course.pending_method = error.relation, method
        if not splits or not question.expression.symbols <= free_symbols(*given):
            raise UndecidedError
        for relation, special, writer in self._cases(question, given):
            chain = self.chain.below(integral(given.integrand, *given.limits))
            chain.remark(f"the case {relation}")
            if special is not given:
                chain.then(f"put in {relation}", integral(special.integrand, *special.limits))
            writer = replace(writer, chain=chain)
            writer._finished(writer.in_cases(special, splits - 1))
        return Ending(self.value, "put the cases together" if self.value else "it diverges in each case")

    def _cases(self, question: Relation, given: Iterated) -> Iterator[tuple[Relation, Iterated, "_Writer"]]:
        subject, known = question.expression, Assumptions.of(self.known)
        for operator in (">", "<") if question.side else ("!=",):
            if known.ask(relation := Relation(subject, operator)) is not Truth.FALSE:
                yield relation, given, replace(self, known=(*self.known, relation))
        if known.ask(Relation(subject, "!=")) is Truth.TRUE:
            return
        slopes = {name: collect(derivative(subject, name)) for name in sorted(subject.symbols)}
        name = next((name for name, slope in slopes.items() if isinstance(slope, Number) and slope is not ZERO), None)
        if name is None or any(each.variable == name for each in given.limits):
            raise UndecidedError
        image = {name: distribute(symbol(name) - subject / slopes[name])}

        def there(expression: Expression) -> Expression:
            return expression if expression in INFINITIES else distribute(substitute(expression, image))

        limits = tuple(Bounds(own, there(low), there(high)) for own, low, high in given.limits)
        relations = (
            each.mapped(there) for each in self.known if each.is_comparison or name not in each.expression.symbols
        )
        writer = replace(self, known=tuple(each for each in relations if each.expression.symbols))
        special = Iterated(shown(there(given.integrand), {}), limits)
        yield Relation(subject, "="), special, replace(writer, value=self.value and _branch_at(self.value, image))

    def _finished(self, ending: Ending, variable: str = "") -> Expression:
        """Ends the chain of a part in its value, and returns that. It may be the next integral's integrand."""
        value = _plain(ending.value or ZERO, variable)
        self.chain.end(ending, Written.of(value))
        return value

    def _checked(self, ending: Ending) -> Ending:
        """Raises `UndecidedError` unless the derivation has reached the verified value, or verdict."""
        if ending.value is not None and self.value is not None:
            gap = ending.value - self.value
            if (ball := case_for(self.known, gap.symbols).ball(gap)).is_finite() and ball.contains(0):
                return ending
        elif ending.value is self.value:
            return ending
        raise UndecidedError

    def _by_levels(self, given: Iterated) -> Ending:
        """Derives the innermost integral below the step that uses its value, and so on outwards."""
        integrand, limits = given
        taken = integrand.symbols.union(*({each.variable, *each.symbols} for each in limits))
        for index, bounds in enumerate(limits[:-1]):
            outer = limits[index + 1 :]
            chain = Chain([], integral(integrand, bounds), self.chain.depth + 1)
            inner = replace(self, chain=chain, value=ONE, is_principal_value=False)
            held = " and ".join(each.variable for each in outer)
            rule = f"inner integral: over {bounds.variable}, with {held} held constant"
            if bounds.variable == self.diverges_in:
                self.chain.remark(rule)
                chain.end(replace(inner, value=None)._one_level(integrand, bounds, outer, taken), DIVERGES)
                if chain.steps[-1]["after"] != DIVERGES.text:
                    raise UndecidedError
                self.chain.steps += chain.steps
                return Ending(None, "the inner integral diverges, so the whole integral diverges")
            if (ending := inner._one_level(integrand, bounds, outer, taken)).value is None:
                raise UndecidedError
            integrand = inner._finished(ending, outer[0].variable)
            self.chain.then(rule, integral(integrand, *outer))
            self.chain.steps += chain.steps
        return self._one_level(integrand, limits[-1], (), taken)

    def _one_level(
        self, integrand: Expression, bounds: Bounds, outer: Sequence[Bounds], taken: frozenset[str]
    ) -> Ending:
        relations = with_ranges(list(self.known), outer)
        relations = bearing_on((integrand.symbols - {bounds.variable}) | bounds.symbols, relations)
        used = frozenset[str]().union(*(each.expression.symbols for each in relations))
        given, standard = standardised(integrand, bounds, used)
        names = {new: name for name, new in standard.items()} | {"x": bounds.variable}
        widths = [] if {*given.ends} & {*INFINITIES} else [distribute(given.high - given.low)]
        relations = [each.mapped(lambda side: rename(side, standard)) for each in relations]
        case = case_for(relations, given.symbols, [each for each in widths if each.symbols])
        scope = Scope(case, names, taken | used, {given.integrand: integrand})
        if (refined := refine(given.integrand, case.assumptions)) is not given.integrand:
            self.chain.then("simplify the integrand", scope.integral(given := given.of(refined)))
        if self.is_principal_value:
            ending = derive_principal_value(given, self.course, scope, self.chain)
        else:
            ending = Lesson(self.course, scope, self.chain, diverges=self.value is None).derive(given)
        variables = {each.variable for each in outer}
        for condition in (each for each in case.findings.conditions if not scope.is_assumed(each)):
            question = condition.mapped(lambda side: rename(side, names))
            # An inner integral may be wrong at single values of an outer variable, which change no outer integral.
            if question.side or not question.expression.symbols <= variables:
                raise _OpenQuestionError(question)
            ending = ending._replace(working=[*ending.working, sentence("for ", listed([question]))])
        return ending._replace(value=ending.value and rename(ending.value, names))


def _plain(value: Expression, variable: str) -> Expression:
    """Returns a short spelling, in which the factors that hold the variable come last."""
    names = standard_names(value.symbols, variable)
    plainest = shortest(spellings(standard := distribute(rename(value, names))))
    # A polynomial is integrated term by term, unless it is one power that a substitution takes.
    if is_polynomial(plainest) and len([each for each in factors_of(plainest) if varies(each)]) > 1:
        plainest = expand(standard)
    return shown(plainest, {new: own for own, new in names.items()})


def _branch_at(value: Expression, image: dict[str, Expression]) -> Expression:
    """Puts a special value of a parameter in. A branch that is not chosen may be undefined there."""
    defined = []
    for branch in branches_of(value):
        with suppress(InputError):
            defined.append([substitute(each, image) for each in branch])
    if not defined:
        raise UndecidedError
    *others, (last, _) = defined
    return call("Piecewise", *(each for branch in others for each in branch), last, ONE) if others else last
