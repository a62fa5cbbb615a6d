"""Settles a task that has limits, and writes its result."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from symint.budget import at_most
from symint.core.expression import INFINITIES, INFINITY, Expression, X, rename
from symint.core.expression.collecting import collect, split_constant
from symint.core.numerics.decimals import bits_for, decimal_of, to_decimal
from symint.core.syntax.printing import to_text
from symint.engine.options import Options
from symint.engine.task import Answer, Task
from symint.errors import Notice
from symint.presenting.definite.scope import case_for
from symint.presenting.definite_steps import write_steps
from symint.presenting.limit_notation import DIVERGES
from symint.presenting.simplify.joins import continuous_forms
from symint.presenting.simplify.polish import Polisher
from symint.presenting.simplify.real_forms import RealForms
from symint.presenting.simplify.search import derivation
from symint.presenting.simplify.spelling import spelled
from symint.presenting.simplify.values import plainest_value
from symint.presenting.steps import Written
from symint.reasoning.assumptions.questions import Truth
from symint.reasoning.calculus.cases import FAILS
from symint.reasoning.calculus.convergence import DivergesError, require_convergence
from symint.reasoning.calculus.integrals import Integral, is_approximate, order
from symint.reasoning.calculus.pieces import pieces_of
from symint.reasoning.calculus.principal import folded
from symint.solving.definite.attempt import solve
from symint.solving.definite.coordinates import plans
from symint.solving.rules.samples import Samples
from symint.verification.problem import Problem
from symint.verification.values.complexes.evaluation import evaluate_complex
from symint.verification.values.continuity import needed_conditions
from symint.verification.values.evaluations import Evaluation
from symint.verification.values.iterated import evaluate_problem
from symint.verification.values.real_radicands import with_real_radicands

GUARD_BITS = 16
FINISHING_SHARE = 0.04  # of the time, which is kept for writing the result
PRINCIPAL_SHARE = 0.3  # of the time that is left, for deciding whether a divergent integral has a principal value


def _spellings(antiderivative: Expression, integrand: Expression, samples: Samples) -> list[Expression]:
    polisher = Polisher(integrand, samples)
    short = polisher.short(antiderivative)
    return [collect(polisher.real(short)), short, antiderivative]


def _continuous(antiderivative: Expression, integrand: Expression, samples: Samples) -> Iterator[Expression]:
    polisher = Polisher(integrand, samples)
    yield (short := polisher.short(antiderivative))
    yield from RealForms(short, samples, samples.assumptions, is_wanted=True).with_half_angles()
    yield from continuous_forms(short, samples.assumptions, polisher)


SOLVER = partial(solve, spell=_spellings, mend=_continuous, simplify=derivation)


def settle(problem: Problem, bits: int = 0, given: Sequence[Expression] | None = None) -> Evaluation:
    """Returns what the verifier accepts about an integral, whose parameters and limits may be complex."""
    problem, confinement = with_real_radicands(problem)
    found = evaluate_complex(
        problem, lambda real: evaluate_problem(real, SOLVER, real.principal_value, bits, given, planner=plans)
    )
    return found.under(confinement)


def ask(task: Task, share: float = 1, antiderivative: Answer | None = None) -> None:
    """Settles the task's integral. If an antiderivative from another source is given, only that is tried."""
    problem, options = task.problem, task.options
    given = [antiderivative.expression] if antiderivative else None if options.asks_rules else []
    bits = 0 if task.definite else bits_for(options.digits) + GUARD_BITS
    found = Evaluation()
    with at_most(share * (1 - FINISHING_SHARE)):
        found = settle(replace(problem, principal_value=True) if options.principal_value else problem, bits, given)
    source = antiderivative.source if antiderivative else "rules"
    if fields := _fields(problem, found, source, options):
        task.definite, task.evaluation = fields, found


def _fields(problem: Problem, found: Evaluation, source: str, options: Options) -> dict[str, Any] | None:
    """Returns the fields of the result, or None if nothing was found."""
    method = found.estimate and found.estimate.method
    if not found.is_settled:
        if not (found.estimate and (decimal := to_decimal(found.estimate.value, options.digits))):
            return None
        written = Written(decimal, re.sub(r"e\+?(-?\d+)", r" \\cdot 10^{\1}", decimal).replace("*I", r" \mathrm{i}"))
        steps = write_steps(problem, found, written, f"{method} quadrature", "quadrature")
        steps[-1]["latex"] = r" \approx ".join(steps[-1]["latex"].rsplit(" = ", 1))
        return {
            "status": "approximate",
            "decimal": decimal,
            "latex": written.latex,
            "quadrature": method,
            "source": "quadrature",
            "steps": steps,
        }
    fields: dict[str, Any] = {
        "verification": found.check,
        "source": source,
        "conditions": list(map(str, found.conditions)),
        "_relations": tuple(found.conditions),
    }
    if found.value is None:
        notices = list(_divergence(problem, found, options.principal_value or problem.principal_value))
        steps = write_steps(problem, found, DIVERGES, notices[0]["message"], source)
        return fields | {"status": "diverges", "warnings": notices, "steps": steps}
    value = plainest_value(found.value, [*problem.assumptions, *problem.parts, *found.conditions], found.check)
    if not options.principal_value:
        needed = needed_conditions(problem, found, value)
        fields |= {"conditions": list(map(str, needed)), "_relations": tuple(needed)}
    written = Written.of(value)
    if len(problem.limits) == 1 and (first := found.levels[0]).outcome.antiderivative:
        fields["antiderivative"] = to_text(rename(spelled(first.outcome.antiderivative), first.names))
    return fields | {
        "status": "solved",
        "value": written.text,
        "latex": written.latex,
        "decimal": None if value.symbols or problem.has_unknown_functions else decimal_of(value, options.digits),
        "quadrature": method,
        "steps": write_steps(problem, found, written, "put together and simplify", source),
        "_expression": value,
    }


def _divergence(problem: Problem, found: Evaluation, asked_for_principal_value: bool) -> Iterator[Notice]:
    variable, place = found.diverges_at or (problem.variable, INFINITY)
    where = (
        f"near {variable} = {decimal_of(place, 15)}" if is_approximate(place) else f"at {variable} = {to_text(place)}"
    )
    where += f" ({found.rewriting.rule})" if found.rewriting else ""
    yield Notice(code="diverges", message=f"the integral diverges {where}")
    if not (asked_for_principal_value or found.rewriting or problem.limits[1:]) and _has_principal_value(
        problem, found
    ):
        message = "it has a Cauchy principal value: ask for that with principal_value=True (--principal-value)"
        yield Notice(code="principal_value", message=message)


def _has_principal_value(problem: Problem, found: Evaluation) -> bool:
    """Whether a single integral is shown to converge once the two sides of each pole are folded onto each other."""
    given, names, outcome = found.levels[-1]
    if outcome.diverges_at in given.ends and set(given.ends) != set(INFINITIES):
        return False
    given = given.of(split_constant(given.integrand, X)[1])  # The sign of a constant factor does not matter.
    standard = {own: name for name, own in names.items()}
    known = [each.mapped(lambda side: rename(side, standard)) for each in (*problem.assumptions, *found.conditions)]
    with at_most(PRINCIPAL_SHARE), suppress(DivergesError, *FAILS):
        case = case_for(known, given.symbols)
        rising = given if order(given.high, given.low, case) > 0 else Integral(given.integrand, given.high, given.low)
        require_convergence(folded(pieces_of(rising, case), case), case)
        return all(case.assumptions.ask(each) is Truth.TRUE for each in case.findings.conditions)
    return False
