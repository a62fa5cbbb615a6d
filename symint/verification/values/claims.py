"""Judges what anyone says of a definite integral, whose parameters and limits may be complex."""

from dataclasses import replace

from flint import acb

from symint.core.expression import Expression, factors_of
from symint.core.expression.sharing import sharing
from symint.reasoning.assumptions.relations import Relation
from symint.verification.problem import Problem
from symint.verification.values.complexes.continuation import Continued, complex_names, continued
from symint.verification.values.complexes.evaluation import bounded_in_parts, in_cartesian_form, real_slice
from symint.verification.values.complexes.paths import on_segments
from symint.verification.values.complexes.plane import from_plane, height, in_plane, plane_relations
from symint.verification.values.evaluations import Evaluation
from symint.verification.values.multiple.plans import Planner
from symint.verification.values.real_claims import RealJudge, Ruling
from symint.verification.values.survey import Solver
from symint.verification.verdict import Verification


class ValueJudge:
    """Judges any number of values of one definite integral, which it works out once."""

    def __init__(self, problem: Problem, solver: Solver, principal_value: bool, planner: Planner | None = None) -> None:
        self._problem = replace(on_segments(problem), principal_value=principal_value)
        real = real_slice(self._problem)
        self._has_real_slice = real is not None
        self._real = RealJudge(real or in_cartesian_form(self._problem), solver, principal_value, planner)

    def worked_out(self) -> Evaluation:
        """Returns what the verifier accepts about the integral, for real values of its parameters."""
        return self._real.worked_out() if self._has_real_slice else Evaluation()

    def enclosure(self, bits: int) -> acb | None:
        """Returns a ball around the value with about so many bits, if it is one number."""
        return None if complex_names(self._problem) else self._real.enclosure(bits)

    def conditions_of_enclosure(self) -> tuple[Relation, ...]:
        return tuple(self.worked_out().conditions) if self._problem.parameters else ()

    def is_never_a_number(self) -> bool:
        """Whether it is known to diverge, or it has parameters, so that a decimal can only be meant exactly."""
        return bool(self._problem.parameters) or self.worked_out().diverges_at is not None

    @sharing()
    def judge_divergence(self, sign: int) -> Ruling:
        """Judges the claim that the integral is infinite with this sign or, if that is 0, only that it diverges."""
        found = self._real.judge_divergence(sign) if self._has_real_slice else None
        if found is None or (found.verification and complex_names(self._problem)):
            return Ruling(Verification("undecided"))
        return found

    @sharing()
    def judge(self, value: Expression) -> Verification:
        problem = self._problem
        if not self._has_real_slice:
            names = bounded_in_parts(problem)
            found = self._real.judge(in_plane(value, names))
            relations = tuple(each.mapped(lambda side: from_plane(side, names)) for each in found.relations)
            labels = {name: f"re({name})" for name in names} | {height(name).label: f"im({name})" for name in names}
            witness = found.witness and {labels.get(name, name): each for name, each in found.witness.items()}
            return replace(found, witness=witness, conditions=list(map(str, relations)), relations=relations)
        found = self._real.judge(value)
        if found.verdict == "refuted" and _may_hold_elsewhere(problem, found):
            return Verification("undecided")
        if not (found and complex_names(problem)):
            return found
        relations = tuple(continued(problem, Continued(value, list(found.relations)), may_respell=False).conditions)
        return replace(found, conditions=list(map(str, relations)), relations=relations)


def _may_hold_elsewhere(problem: Problem, refuted: Verification) -> bool:
    """Whether a refutation for real parameters says nothing about the complex ones that were meant.

    The integral may converge only off the real axis, or an assumption may have been too hard to apply.
    """
    loose = complex_names(problem)
    if not any(each["code"] == "diverges" for each in refuted.warnings):
        return len(plane_relations(problem.parts, loose)) < len(problem.parts)
    variables = {each.variable for each in problem.limits}
    varying = (each.symbols for each in factors_of(problem.integrand) if each.symbols & variables)
    return not loose.isdisjoint(frozenset[str]().union(*varying, *(each.symbols for each in problem.limits)))
