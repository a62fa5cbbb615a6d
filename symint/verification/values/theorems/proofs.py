"""Proves a value throughout a region, from a chain of exact steps at one setting in each of its cells.

The steps hold under strict inequalities, and so on an open set around the setting. The integral and the value are
analytic on the cell, so they agree on all of it. Whole numbers fill no cell. So a whole parameter is taken to be real
in the proof, and the region must imply each inequality that was used.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from symint.core.expression import Expression
from symint.core.expression.collecting import expand
from symint.core.numerics.balls import Point
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS, Case
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.gammas import with_fewer_gammas
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.tidying import tidied
from symint.verification.values.certificates import ByTheorems
from symint.verification.values.regions import between_wholes, holds
from symint.verification.values.respelling import region_of, rewritten
from symint.verification.values.theorems.chains import Chain, can_follow

SLACK = 1.25  # the verifier's own spelling of a value may be this many times as long as the solver's


class Proof(NamedTuple):
    """Under the conditions, the integral has the certificate's value."""

    certificate: ByTheorems
    integral: Integral
    conditions: Sequence[Relation]

    @property
    def value(self) -> Expression:
        return self.certificate.value

    def holds_throughout(self, region: Assumptions, cells: Sequence[Point]) -> bool:
        """Whether it extends to a region with a setting in each cell. It was made at the first of them."""
        if not region.integers.isdisjoint(cells[0]):
            # An excluded value of a real parameter is a limit of others, and both sides are continuous.
            return all(region.ask(each) is Truth.TRUE for each in self.conditions if each.side)
        others = (proof_near(self.certificate, self.integral, region, each) for each in cells[1:])
        return all(other is not None and other.value is self.value for other in others)


def proof_near(certificate: ByTheorems, integral: Integral, known: Assumptions, setting: Point) -> Proof | None:
    """Returns the value that a convergent integral has near the setting, in the certificate's spelling if it can."""
    if not can_follow(certificate.moves):
        return None
    has_wholes = not known.integers.isdisjoint(setting)
    relaxed = Assumptions.of(each for each in known.relations if each.operator != "integer")
    case, claimed = Case(relaxed, between_wholes(setting, known)), certificate.value
    with suppress(*FAILS):
        value = Chain(certificate.moves, case).value(integral, integral)
        with suppress(*FAILS):
            value = tidied(value, case)
        if not case.ball(value).is_finite():
            return None
        if certificate.origin is None and _are_equal(value, claimed, case):
            return Proof(certificate, integral, case.findings.conditions)
        if (origin := certificate.origin) and holds(needed := certificate.conditions, case.setting):
            region = region_of([*relaxed.relations, *needed])
            if _are_equal(value, origin, case) and rewritten(origin, [certificate.rewrites], region) is claimed:
                return Proof(certificate, integral, [*case.findings.conditions, *needed])
            return None
        if value.size <= SLACK * claimed.size and not (has_wholes or certificate.origin):
            return Proof(certificate._replace(value=value), integral, case.findings.conditions)
    return None


def _are_equal(first: Expression, second: Expression, case: Case) -> bool:
    if first is second:
        return True
    if not case.ball(first - second).contains(0):
        return False
    for difference in (first / second - 1, expand(first - second)):
        with suppress(*FAILS):
            if case.is_zero(with_fewer_gammas(simplify(difference, case), case)):
                return True
    return False
