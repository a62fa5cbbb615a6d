"""Rechecks each kind of certificate whose value the verifier derives exactly, other than by antiderivatives."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from symint.core.expression import Expression
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.calculus.cases import Case, Findings, UndecidedError
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.tidying import shortened
from symint.verification.values.certificates import ByDefinitions, ByEquation, ByTelescoping
from symint.verification.values.differentiation import Flow, proved_by_equation
from symint.verification.values.euler import proved_by_definitions
from symint.verification.values.induction import Family, proved_value
from symint.verification.values.outcomes import Check, Outcome


class Derived(NamedTuple):
    value: Expression
    check: Check  # that of the weakest integral on which it rests
    rule: str


def derived(
    certificate: ByDefinitions | ByEquation | ByTelescoping,
    integral: Integral,
    pieces: Sequence[Integral] | None,
    case: Case,
    related: Callable[[Integral, Assumptions], Outcome],
) -> Derived:
    """Returns the value, and records its conditions in the case. Raises one of `FAILS` if a step does not hold."""
    match certificate:
        case ByDefinitions():
            if not pieces:
                raise UndecidedError
            value = proved_by_definitions(pieces, certificate, case)
            return Derived(value, "proved", "substitution in a defining integral")
        case ByEquation(name, remainders, telescoper, claimed):
            flow = Flow(integral, name, remainders, case)
            value, needed, check = proved_by_equation(flow, telescoper, claimed, related)
            rule = "differential equation"
        case ByTelescoping(induction, telescoper, solution):
            value, needed, check = proved_value(Family(integral, induction, case), telescoper, solution, related)
            rule = "recurrence" if induction.name else "Sturm-Liouville identity"
    case.adopt(Findings(needed))
    return Derived(shortened(value, case), check, rule)
