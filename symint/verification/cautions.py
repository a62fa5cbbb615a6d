"""Warnings about a right answer: it is not real where the integrand is, or it jumps where the integrand is bounded.

They never change a verdict. A jump at one value of a parameter gives a condition instead, in `special_jumps`.
"""

from collections.abc import Hashable, Iterator
from decimal import Context
from fractions import Fraction

from symint.core.algebra.shapes import calls
from symint.core.expression import number, symbol
from symint.core.expression.sharing import memo
from symint.core.numerics.balls import Evaluator, Point
from symint.core.syntax.printing import to_text
from symint.errors import Notice
from symint.reasoning.assumptions.cells import Cells
from symint.verification import special_cases
from symint.verification.alternation import SERIES
from symint.verification.claim import Claim
from symint.verification.jumps import MAX_SETTINGS, JumpFinder, cells_for_jumps, jump_sources, may_vanish
from symint.verification.special_jumps import switches_of
from symint.verification.stand_ins import StandIns
from symint.verification.tameness import is_tame

_INSPECTED = "notices of whole inspections"


def cautions(claim: Claim) -> list[Notice]:
    if is_tame(claim):
        return []
    found: dict[str, Notice] = {}
    if any(root.symbols for root in claim.roots):
        return list({notice["code"]: notice for notice in _inspect_at_settings(claim)}.values())
    inspected = memo(_INSPECTED).get(_statement(claim))
    for notice in _inspect(claim, {}) if inspected is None else inspected:
        found.setdefault(notice["code"], notice)
    for values in _special_values(claim) if claim.parameters and "discontinuous" not in found else ():
        if (case := special_cases.case_of(claim, values)) and _may_jump(case):
            jumps = (notice for notice in _inspect(case, values) if notice["code"] == "discontinuous")
            if jump := next(jumps, None):
                return [*found.values(), jump]
    return list(found.values())


def is_seen_to_be_complex(claim: Claim) -> bool:
    """Whether the candidate, if it is right, gets the warning `not_real`. The search ends as soon as that is known.

    A search that runs to its end is kept, so that `cautions` need not repeat it.
    """
    if _statement(claim) in memo(_INSPECTED) or claim.roots or is_tame(claim):
        return False
    notices = []
    for notice in _inspect(claim, {}):
        if notice["code"] == "not_real":
            return True
        notices.append(notice)
    memo(_INSPECTED)[_statement(claim)] = notices
    return False


def _statement(claim: Claim) -> Hashable:
    """Returns all that an inspection depends on."""
    return claim.integrand, claim.candidate, claim.variable, claim.assumptions.relations


def _may_jump(case: Claim) -> bool:
    """Whether the candidate has a step, something that acts as one, or a function that a whole exponent can carry past
    its branch point.

    That is 0 for an incomplete gamma function, and 1 or infinity for a series.
    """
    has_branch_point = calls(case.candidate, "uppergamma", "expint", "hyper3f2", *SERIES)
    return bool(has_branch_point or jump_sources(case.candidate, case.variable) or switches_of(case))


def _inspect_at_settings(claim: Claim) -> Iterator[Notice]:
    """The roots of a polynomial with parameters have no formula, so the parameters get a few values."""
    parameters = [symbol(name) for name in sorted(claim.parameters)]
    settings = Cells(parameters, claim.assumptions, claim.variable, (), MAX_SETTINGS).settings
    for setting in dict.fromkeys(tuple(each.items()) for each in (*settings[:1], *settings[-1:])):
        values: special_cases.Values = {name: number(value.limit_denominator(1_000)) for name, value in setting}
        if case := special_cases.case_of(claim, values):
            yield from _inspect(case, values)


def _special_values(claim: Claim) -> Iterator[special_cases.Values]:
    """Whole exponents make the domain larger, and a step in the parameters has a value of its own at its break."""
    yield from special_cases.whole_exponents(claim)
    if jump_sources(claim.candidate, claim.variable):
        yield from filter(None, (locus.values for locus in special_cases.vanishing_steps(claim, ["sign"])))


def _inspect(claim: Claim, values: special_cases.Values) -> Iterator[Notice]:
    """`values` are those that have been put into the claim."""
    variable, cells = claim.variable, cells_for_jumps(claim)
    sources, stand_ins = jump_sources(claim.candidate, variable), StandIns.of(claim.candidate)
    integrand, candidate = Evaluator(claim.integrand), Evaluator(claim.candidate)
    finder = JumpFinder(claim, cells, stand_ins)

    def describe(point: Point) -> str:
        return ", ".join([described(point, claim), *(f"{name} = {to_text(value)}" for name, value in values.items())])

    is_real = is_continuous = True
    for setting in cells.settings:
        line = cells.line(setting)
        for piece in cells.pieces(line, setting) if is_real else ():
            point = {**setting, variable: piece.inside(cells.random)}
            # F' is real here, so the imaginary part is constant on the piece, and one point tells.
            (ball,) = integrand(point, cells.bits)
            if not (ball.is_finite() and ball.imag.contains(0)):
                continue
            value, verb = candidate(point, cells.bits)[0], "is not"
            if stand_ins and not value.is_finite():
                value, verb = stand_ins.value(point, cells.bits), "may not be"
            if not value.imag.contains(0):
                message = f"the answer {verb} real at {describe(point)}, though the integrand is"
                yield Notice(code="not_real", message=message)
                is_real = False
                break
        if is_continuous and (jump := next(finder.jumps(line, setting), None)):
            where, verb = describe({**setting, variable: jump.place}), "jumps" if jump.size.is_finite() else "may jump"
            yield Notice(code="discontinuous", message=f"the answer {verb} at {where}, where the integrand is bounded")
            is_continuous = False
        unlocated = (each for each in sources if each in line.unlocated)
        if is_continuous and (
            source := next((each for each in unlocated if may_vanish(each, variable, setting)), None)
        ):
            message = f"the answer may jump where {to_text(source)} is zero, and not all such places were found"
            yield Notice(code="discontinuous", message=message)
            is_continuous = False
        if not (is_real or is_continuous):
            return


def described(point: Point, claim: Claim) -> str:
    """Gives the values of the variable, and of the parameters on which the claim's branches depend."""
    names = [name for name in (claim.variable, *sorted(claim.branching)) if name in point]
    return ", ".join(f"{name} = {_decimal(point[name])}" for name in names)


def _decimal(value: Fraction) -> str:
    return f"{Context(prec=6).divide(value.numerator, value.denominator):g}"
