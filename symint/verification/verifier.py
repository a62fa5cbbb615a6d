"""Decides whether a candidate is an antiderivative. docs/verification.md says what each verdict means."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from symint.budget import OutOfTimeError, at_most
from symint.core.expression import Expression, Root, nodes, symbol
from symint.core.expression.primitives import to_primitives
from symint.core.expression.sharing import sharing
from symint.core.numerics.balls import Point
from symint.errors import InputError, Notice
from symint.reasoning.assumptions.cells import Cells
from symint.reasoning.assumptions.facts import Facts
from symint.reasoning.assumptions.questions import Truth
from symint.reasoning.assumptions.relations import Relation
from symint.verification import special_cases
from symint.verification.alternation import alternating_powers
from symint.verification.cautions import cautions, described
from symint.verification.claim import Claim
from symint.verification.conditions import complex_exclusions, complex_parameters, exclusions, realness, without_implied
from symint.verification.conjugates import has_conjugate
from symint.verification.exact import is_undefined, reduce_difference
from symint.verification.examination import Outcome, examine
from symint.verification.gamma_poles import off_the_poles
from symint.verification.numeric import Comparison
from symint.verification.special_jumps import jumps_at_special_values, jumps_between_steps
from symint.verification.special_poles import undefined_values
from symint.verification.step_jumps import step_jump
from symint.verification.surveys import MAX_SCANS
from symint.verification.verdict import Verification

STEP_JUMP = "uncancelled_jump"
CAUTIONS_SHARE = 0.5  # of the time that is left
MAX_RESTRICTIONS = 3  # rounds of narrowing the parameters and checking afresh


@sharing()
def judge(
    integrand: Expression,
    candidate: Expression,
    variable: str,
    assumptions: Sequence[Relation] = (),
    provided: Sequence[Relation] = (),
    *,
    is_draft: bool = False,
    may_narrow: bool = True,
) -> Verification:
    """The verdict, with its conditions, `provided` among them, and warnings. Raises `OutOfTimeError` if the budget
    ends before a verdict.

    A draft is a candidate whose jumps have yet to be cancelled. If its own steps make it jump, it is not refuted but
    gets the warning `STEP_JUMP`, and it must then not be given out as an answer.

    Unless it `may_narrow` the claim, no restriction is tried, and a wrong candidate may be left undecided.
    """
    if provided:
        require_satisfiable((*assumptions, *provided))
    outcome, claim = _decide(Claim.of(integrand, candidate, variable, (*assumptions, *provided)), may_narrow)
    if not outcome.is_accepted:
        return Verification(outcome.verdict, _plain_point(outcome.witness))
    jump = step_jump(claim)
    if jump and not is_draft:
        if (narrowed := _without_step_jumps(claim, jump)) is None:
            return Verification("refuted", _plain_point(jump), hint=_jumps_at(jump, claim))
        claim, jump = narrowed, None
    needed = [
        *claim.assumptions.relations[len(assumptions) :],
        *exclusions(claim, integrand, candidate),
        *(() if jump else jumps_between_steps(claim)),
        *(off_poles := off_the_poles(claim)),
        *_realness(claim, outcome),
    ]
    needed += undefined_values(claim, needed)
    if off_poles and not _has_solutions(Facts((*assumptions, *needed))):
        return Verification("undecided")  # the assumptions leave no room for those conditions
    if any(isinstance(node, Root) for each in needed for node in nodes(each.expression)):
        return Verification("undecided")  # such a condition cannot be written
    if (conditions := without_implied(needed, assumptions)) is None:
        return Verification("undecided")
    warnings = [Notice(code="timeout", message="time ran out before the answer was checked for jumps")]
    with suppress(OutOfTimeError), at_most(CAUTIONS_SHARE):
        found = cautions(claim)
        if not (jump or any(each["code"] == "discontinuous" for each in found)):
            conditions += jumps_at_special_values(claim, conditions)
        warnings = found
    # So far each parameter was taken for real, and a pole such as that of 1/(b**2 + 1) needed no condition.
    if names := complex_parameters(claim, known := [*assumptions, *conditions]):
        conditions += complex_exclusions(integrand, candidate, variable, known, names)
    if jump:
        message = f"found a formula with the right slope, but could not cancel its jump at {described(jump, claim)}"
        if not any(each["code"] == "discontinuous" for each in warnings):
            warnings.append(Notice(code="discontinuous", message=_jumps_at(jump, claim)))
        warnings.append(Notice(code=STEP_JUMP, message=message))
    return Verification(outcome.verdict, None, list(map(str, conditions)), warnings, tuple(conditions))


@sharing()
def accepts(integrand: Expression, candidate: Expression) -> bool:
    """Whether `judge` accepts a draft in `x`, without the cost of describing it."""
    return _decide(Claim.of(integrand, candidate, "x", ()))[0].is_accepted


def proves(integrand: Expression, candidate: Expression) -> bool:
    """Whether exact algebra alone accepts a candidate in `x`, for generic parameters."""
    return reduce_difference(Claim.of(integrand, candidate, "x", ())).proved


def require_defined(integrand: Expression) -> None:
    if is_undefined(to_primitives(integrand)):
        raise InputError("undefined", "the integrand is undefined: it divides by zero, or takes its logarithm")


@lru_cache(maxsize=64)  # a batch repeats its assumptions on every row
def require_satisfiable(assumptions: tuple[Relation, ...]) -> None:
    if not _has_solutions(Facts(assumptions)):
        stated = ", ".join(map(str, assumptions))
        raise InputError("bad_assumption", f"found no interval on which the assumptions all hold: {stated}")


def _has_solutions(facts: Facts) -> bool:
    return facts.allow({}, 256) and bool(Cells((), facts, variable="", scans=MAX_SCANS).settings)


def _realness(claim: Claim, outcome: Outcome) -> list[Relation]:
    """A real part may serve only where the integrand is real, and (-1)**floor(u) was taken for real u."""
    takes_parts = has_conjugate(claim.candidate) and not has_conjugate(claim.integrand)
    needed = realness(claim, not (outcome.skipped_nonreal_cells or takes_parts))
    if powers := alternating_powers(claim.candidate):
        names = frozenset[str]().union(*(power.symbols for power in powers))
        needed += [each for each in realness(claim, False) if each.expression.label in names]
    return needed


def _decide(claim: Claim, may_narrow: bool = True) -> tuple[Outcome, Claim]:
    """The outcome, and the claim with whatever restrictions it turned out to need."""
    first = outcome = examine(claim, seeks_a_reason=may_narrow)
    for _ in range(MAX_RESTRICTIONS if may_narrow else 0):
        if not outcome.restriction:
            break
        outcome = examine(claim := claim.given(*outcome.restriction))
    if not outcome.is_accepted:
        return (first if first.witness else outcome), claim
    return _with_special_cases(outcome, claim) if outcome.skipped_nonreal_cells or claim.branching else (outcome, claim)


def _with_special_cases(outcome: Outcome, claim: Claim) -> tuple[Outcome, Claim]:
    """Checks the values between the cells. A condition can leave out a zero, but not all whole numbers."""
    for values in special_cases.whole_exponents(claim) if outcome.skipped_nonreal_cells else ():
        if (failure := _failure_at(claim, values)) is not None:
            return _with_values(failure, values), claim
    loci = _vanishing_steps(claim, is_proved=outcome.verdict == "proved")
    loci += special_cases.vanishing_poles(claim)
    if outcome.skipped_nonreal_cells:
        loci += special_cases.vanishing_coefficients(claim)
    failing = [locus for locus in loci if locus.values is None or _failure_at(claim, locus.values)]
    for values in filter(None, (locus.values for locus in failing)):
        positive = claim.given(*_positivity(claim, claim.parameters))
        if (failure := _failure_at(positive, values)) and failure.witness:
            case = special_cases.case_of(positive, values)
            if case and Comparison(case).is_candidate_real(failure.witness):
                return _with_values(failure, values), claim
    return outcome, claim.given(*dict.fromkeys(locus.exclusion for locus in failing))


def _with_values(failure: Outcome, values: special_cases.Values) -> Outcome:
    """Turns the failure of a special case into that of the whole claim."""
    witness = failure.witness and special_cases.with_values(failure.witness, values)
    return Outcome("refuted", witness) if witness else Outcome("undecided")


def _positivity(claim: Claim, names: Iterable[str]) -> list[Relation]:
    """Returns the conditions that these parameters are positive, less those that the assumptions decide."""
    relations = (Relation(symbol(name), ">") for name in sorted(names))
    return [each for each in relations if claim.assumptions.ask(each) is Truth.UNKNOWN]


def _without_step_jumps(claim: Claim, jump: Point) -> Claim | None:
    """Returns the claim for positive parameters, if its steps make it jump only where some are not."""
    while relations := _positivity(claim, (name for name in claim.parameters if jump.get(name, 1) < 0)):
        if not _has_solutions((claim := claim.given(*relations)).assumptions):
            return None
        if (found := step_jump(claim)) is None:
            return claim
        jump = found
    return None


def _vanishing_steps(claim: Claim, is_proved: bool) -> list[special_cases.Locus]:
    """A proof takes sign(u)**2 to be 1, and may not need the signs of constants. It assumes nothing of `floor`,
    unless that is the exponent of -1."""
    if not is_proved or alternating_powers(claim.candidate):
        return special_cases.vanishing_steps(claim, ["sign", "floor"])
    if loci := special_cases.vanishing_steps(claim, ["sign"]):
        freed = special_cases.with_free_signs(claim)
        return special_cases.vanishing_steps(freed, ["sign"]) if reduce_difference(freed).proved else loci
    return []


def _failure_at(claim: Claim, values: special_cases.Values) -> Outcome | None:
    if (case := special_cases.case_of(claim, values)) is None or (outcome := examine(case)).is_accepted:
        return None
    return outcome if outcome.witness or _has_solutions(case.assumptions) else None


def _jumps_at(point: Point, claim: Claim) -> str:
    return f"it jumps at {described(point, claim)}, where the integrand is bounded"


def _plain_point(point: Point | None) -> dict[str, float | Fraction] | None:
    return {name: _plain(value) for name, value in point.items()} if point else None


def _plain(value: Fraction) -> float | Fraction:
    return float(value) if abs(value) < 2**1000 and float(value) == value else value
