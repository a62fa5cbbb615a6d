"""Reads a request for an integral transform, has it worked out and verified, and writes its result."""

import math
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from symint.budget import Budget, OutOfTimeError, at_most
from symint.core.expression import INFINITIES, ZERO, Expression, Symbol, rename, substitute, symbol
from symint.core.expression.sharing import sharing
from symint.core.syntax.printing import to_text
from symint.core.syntax.vocabulary import Vocabulary, name_in
from symint.engine.definite import FINISHING_SHARE, settle
from symint.engine.options import checked_assume, checked_timeout, checked_vocabulary
from symint.engine.task import READING_SECONDS
from symint.errors import InputError, Notice
from symint.presenting.conditions import worded
from symint.presenting.result import Result
from symint.presenting.simplify.images import tidy_original
from symint.presenting.simplify.values import WORTHWHILE, plainest_value
from symint.presenting.steps import Written
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS
from symint.solving.transforms.inverse_laplace import propose
from symint.solving.transforms.originals import TIME
from symint.verification.complex_antiderivatives import is_analytic
from symint.verification.problem import Problem, check_variable, read_claim, read_problem
from symint.verification.transforms.fourier import fourier, inverse_fourier
from symint.verification.transforms.images import Domain, Image
from symint.verification.transforms.inversion import judge_inverse
from symint.verification.transforms.laplace import laplace
from symint.verification.transforms.mellin import mellin


def _inverse_laplace(image: Expression, domain: Domain) -> Image | None:
    def integrator(integrand: Expression, provided: list[Relation]) -> Expression | None:
        real = domain.given(*provided, *domain.realness(integrand), Relation(domain.to, ">"))
        with at_most(0.5):
            found = real.integral(substitute(integrand, {TIME.label: domain.to}), ZERO, domain.to)
            return found and substitute(found.value, {domain.to.label: TIME})
        return None

    if not is_analytic(image, frozenset(["x"])):
        return None  # Every Laplace transform is analytic, and the verifier compares only for large real s.
    if (proposal := propose(image, domain.known, integrator)) is None:
        return None
    original = substitute(proposal.original, {TIME.label: domain.to})
    positive = domain.given(*proposal.provided)
    return judge_inverse(image, tidy_original(original, domain.to, positive.known), proposal.provided, domain)


class Kind(NamedTuple):
    work: Callable[[Expression, Domain], Image | None]
    variables: tuple[str, ...]  # the usual names of its variable, and the default first
    to: str  # the default name of the new variable
    is_complex: bool = False  # whether the new variable may be complex


KINDS = {
    "laplace": Kind(laplace, ("t", "x"), "s", is_complex=True),
    "fourier": Kind(fourier, ("x", "t"), "k"),
    "mellin": Kind(mellin, ("x", "t"), "s", is_complex=True),
    "inverse_laplace": Kind(_inverse_laplace, ("s", "p"), "t"),
    "inverse_fourier": Kind(inverse_fourier, ("k", "omega", "w"), "x"),
}


def transform(
    kind: Any, function: Any, variable: Any, to: Any, timeout: Any, assume: Any, symbols: Any, functions: Any
) -> Result:
    name = kind.strip().lower().replace("-", "_") if isinstance(kind, str) else None
    if name is None or name not in KINDS:
        raise InputError("bad_option", f"kind must be one of {', '.join(map(repr, KINDS))}, not {kind!r}")
    timeout, vocabulary = checked_timeout(timeout), checked_vocabulary(symbols, functions)
    assume = checked_assume(assume, vocabulary)
    given = function if isinstance(function, str) else f"<{type(function).__name__}>"
    result, budget = Result(input=given, status="timeout"), Budget(max(timeout, READING_SECONDS))
    try:
        with sharing(), budget:
            problem, new = read_transform(KINDS[name], function, variable, to, assume, vocabulary)
            text = to_text(problem.in_callers_terms(problem.integrand))
            read: dict[str, Any] = {"integrand": text, "variable": problem.variable, "warnings": problem.warnings}
            result = replace(result, input=given if isinstance(function, str) else text, **read)
            with at_most(1, timeout):
                result = _worked_out(name, problem, new, result)
    except OutOfTimeError:
        budget.was_cut_short = True
    status = "timeout" if result.status == "not_found" and budget.was_cut_short else result.status
    return replace(result, status=status, seconds=round(budget.spent, 6), complete=not budget.was_cut_short)


def read_transform(
    kind: Kind, function: Any, variable: Any, to: Any, assume: tuple[str, ...], vocabulary: Vocabulary
) -> tuple[Problem, Symbol]:
    """Returns the function, as the integrand of a problem, and the new variable."""
    used = frozenset[str]()  # the function's symbols, if they choose the variable
    if variable is None:
        used = read_problem(function, ("x_", *INFINITIES), (), vocabulary).integrand.symbols
        variable = next((each for each in kind.variables if each in used), kind.variables[0])
        variable = next((each for each in getattr(function, "free_symbols", ()) if str(each) == variable), variable)
    to = kind.to if to is None else to
    for each in (variable, to):
        if not (getattr(each, "is_Symbol", False) or isinstance(each, str)):
            raise InputError("bad_variable", f"a variable of a transform must be a name such as 's', not {each!r}")
    if isinstance(to, str):
        check_variable(to := name_in(to.strip()) or to.strip())
        vocabulary = vocabulary._replace(symbols=vocabulary.symbols | {to})
    problem, new = read_claim(function, to, (variable, *INFINITIES), assume, vocabulary)
    if len(problem.limits) != 1:
        raise InputError("bad_limits", "give the function to be transformed, without an integral")
    if not isinstance(new, Symbol):
        raise InputError("bad_assumption", f"an assumption cannot give the new variable {to} a value or a parity")
    if new.label == problem.variable or new.label in problem.integrand.symbols:
        raise InputError("bad_variable", f"the new variable {to} is in use already: name another")
    if isinstance(function, str):
        refuse_unit_steps(function, problem.integrand, problem.variable, vocabulary)
    if used and problem.variable not in used:
        message = (
            f"the variable is {problem.variable}, which the function does not have, so it was taken for a constant"
        )
        problem = replace(problem, warnings=[*problem.warnings, Notice(code="constant_function", message=message)])
    return problem, new


def refuse_unit_steps(text: str, read: Expression, variable: str, vocabulary: Vocabulary) -> None:
    """Books on transforms write the unit step as u(t - 2), H(t - 2) or u_2(t). The parser sees a product there."""
    for match in re.finditer(rf"(u|U|H|θ|theta)(_\w+)?(?=\([^)]*{re.escape(variable)})", text):
        name = match[0].replace("θ", "theta")
        stands_alone = re.search(rf"(?<![A-Za-z]){match[0]}(?![\w(])", text)
        if name in read.symbols - vocabulary.symbols - {variable} and not stands_alone:
            advice = f"write Heaviside({variable} - {match[2][1:]})" if match[2] else "did you mean 'Heaviside'?"
            message = f"{match[0]}(...) may be the unit step, or a product, which is written {match[0]}*(...)"
            raise InputError("ambiguous", f"{message}. For the step, {advice}", match.start() + 1)


def _worked_out(name: str, problem: Problem, new: Symbol, result: Result) -> Result:
    swap = {problem.variable: "x", "x": problem.variable}  # the rules call the variable x

    def swapped(relations: Iterable[Relation]) -> tuple[Relation, ...]:
        return tuple(each.mapped(lambda side: rename(side, swap)) for each in relations)

    def usable(relations: Iterable[Relation]) -> tuple[Relation, ...]:
        return swapped(each for each in relations if problem.variable not in each.expression.symbols)

    kind, function, to = KINDS[name], rename(problem.integrand, swap), symbol(swap.get(new.label, new.label))
    domain, stated = Domain(to, usable(problem.assumptions), usable(problem.parts), settle), []
    is_declared = new.label in problem.sympy_symbols
    if kind.is_complex and not is_declared:
        domain = domain.given(Relation(to, "complex"))
    elif not kind.is_complex and (to.label in domain.loose or name == "inverse_laplace"):
        stated = [] if is_declared else domain.realness(to)
        domain = domain.without(to)
    stated += domain.needed_for_algebra(function)
    image = conditions = None
    with at_most(1 - FINISHING_SHARE), suppress(*FAILS):
        image = kind.work(function, domain.given(*stated))
    if image is None or (conditions := domain.pruned([*stated, *image.conditions])) is None:
        return replace(result, status="not_found")
    known = [*domain.assumptions, *domain.parts, *conditions]
    value = plainest_value(image.value, known, image.check, WORTHWHILE if name == "inverse_laplace" else math.inf)
    value = problem.in_callers_terms(rename(value, swap))
    with at_most(0.5):  # the two bounds of a strip stay apart, even if the new variable is real
        conditions = worded(conditions, [*domain.assumptions, *[Relation(to, "complex")][: kind.is_complex]])
    relations = tuple(each.mapped(problem.in_callers_terms) for each in swapped(conditions))
    written = Written.of(value)
    return replace(
        result,
        status="solved",
        value=written.text,
        latex=written.latex,
        verification=image.check,
        source="rules",
        conditions=list(map(str, relations)),
        _expression=value,
        _relations=relations,
        _sympy_symbols=problem.sympy_symbols,
    )
