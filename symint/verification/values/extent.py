"""Finds how far a value holds around one setting of the parameters, and states that as conditions."""

from collections.abc import Sequence
from contextlib import suppress

from symint.budget import at_most
from symint.core.expression import Expression
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation, bearing_on
from symint.reasoning.calculus.cases import FAILS, Findings, UndecidedError
from symint.reasoning.oracle import IsAnalytic, Oracle
from symint.verification.conditions import without_implied
from symint.verification.values.confirmation import Quadratures
from symint.verification.values.preparation import Preparation
from symint.verification.values.regions import beyond, connected, linear_poles, with_signs
from symint.verification.values.spot_checks import SpotChecks
from symint.verification.values.theorems.proofs import Proof

WIDENING_SHARE = 0.6  # of the time that is left, for confirming a value beyond its theorem's hypotheses


class Extent:
    """Each list of conditions that it returns holds those of the integral's preparation too."""

    def __init__(
        self, assumptions: Assumptions, prepared: Preparation, oracle: Oracle, quadratures: Quadratures
    ) -> None:
        self._assumptions, self._prepared, self._oracle, self._quadratures = assumptions, prepared, oracle, quadratures
        self._case, self._setting = oracle.case, oracle.case.setting
        self._spot_checks = SpotChecks(quadratures, prepared.integral, self._setting)

    def conditions(self, *found: Relation) -> list[Relation]:
        """Returns these and the conditions of the preparation, less those that the others imply."""
        prepared = self._case.findings.conditions
        with self._case.attempt() as findings:
            self._case.adopt(Findings([*dict.fromkeys([*prepared, *found])]))
        noted = sorted(findings.conditions, key=lambda each: each.expression.size)
        with at_most(0.2), suppress(*FAILS):
            return kept if (kept := without_implied(noted, self._assumptions.relations)) is not None else noted
        return noted

    def widest(
        self, value: Expression, claimed: Sequence[Relation], convergent: Sequence[Relation], proof: Proof | None = None
    ) -> list[Relation] | None:
        """Returns the conditions under which a theorem's value is confirmed, or None if it is not.

        By the identity theorem, the value holds on the whole connected region where it and the integral are analytic,
        and not only under the theorem's hypotheses. Those on a whole parameter stay, since that fills no cell.
        `claimed` are the hypotheses, and `convergent` the conditions under which the integral converges.
        """
        analytic = [*self._analytic_region(value, convergent), *linear_poles(value, self._assumptions)]
        on_wholes = bearing_on(self._assumptions.integers, [*claimed, *analytic, *self._assumptions.comparisons])
        kept = [each for each in claimed if each in on_wholes]
        known = self._assumptions.given(*kept, *analytic)
        if dropped := [each for each in claimed if each not in kept and known.ask(each) is not Truth.TRUE]:
            with at_most(WIDENING_SHARE), suppress(*FAILS):
                if (wide := self._confirmed_region(value, [*kept, *analytic], dropped, proof)) is not None or proof:
                    return wide  # A proof is not worth a narrower range than quadrature may confirm.
        return self._confirmed_region(value, [*claimed, *analytic], (), proof)

    def _confirmed_region(
        self, value: Expression, needed: Sequence[Relation], dropped: Sequence[Relation], proof: Proof | None
    ) -> list[Relation] | None:
        """Quadrature must confirm each connected part, and also settings at which the dropped hypotheses fail.

        A proof takes the place of that if it extends to each part. Quadrature then only has a veto.
        """
        conditions = self.conditions(*needed)
        further, settings = connected(conditions, [*self._prepared.integral, value], self._oracle)
        conditions = self.conditions(*conditions, *further)
        region = self._assumptions.given(*conditions)
        others = [*settings[1:], *beyond(dropped, region, self._setting)]
        if proof is None:
            is_confirmed = self._spot_checks.is_confirmed_throughout(value, others, region)
        else:
            is_vetoed = any(self._quadratures.contradicts(value, each) for each in others)
            is_confirmed = not is_vetoed and proof.holds_throughout(region, settings)
        if not is_confirmed:
            return None
        unchecked = self._spot_checks.unchecked_exceptions(value, region)
        return None if unchecked is None else conditions + unchecked

    def _analytic_region(self, value: Expression, convergent: Sequence[Relation]) -> list[Relation]:
        found = [*self._case.findings.conditions, *self._prepared.order.conditions, *convergent]
        if self._setting.keys() - self._assumptions.integers:
            for answer in map(self._oracle.ask, [IsAnalytic(value), *map(IsAnalytic, self._prepared.pieces or ())]):
                if answer.truth is not Truth.TRUE:
                    raise UndecidedError
                found += answer.conditions
        return with_signs(found, self._oracle)
