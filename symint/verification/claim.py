"""The statement that the verifier judges."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

from symint.caching import cached_property
from symint.core.algebra.traces import with_traces
from symint.core.expression import (
    Call,
    Expression,
    Root,
    RootSum,
    call,
    nodes,
    substitute,
)
from symint.core.expression import replace as replace_nodes
from symint.core.expression.derivative import derivative, primitive_derivative
from symint.core.expression.primitives import cuts, to_primitives
from symint.core.expression.sharing import shared
from symint.core.numerics.faintness import fineness
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.relations import Relation
from symint.verification.alternation import alternating_powers, keeps_moving, sine_of, taking_out


@dataclass(frozen=True)
class Claim:
    """The candidate's `derivative` equals the integrand. All three are made of primitives."""

    integrand: Expression
    candidate: Expression
    derivative: Expression
    variable: str
    assumptions: Assumptions
    cuts: tuple[Expression, ...]  # of the integrand and the candidate
    written: tuple[Expression, Expression]  # the integrand and the candidate, before they were made of primitives
    write_out: Callable[[Expression], Expression] | None = None  # rewrites the difference exactly, before a proof

    @classmethod
    def of(cls, integrand: Expression, candidate: Expression, variable: str, relations: Iterable[Relation]) -> "Claim":
        return cls._of(integrand, candidate, variable, tuple(relations))

    @staticmethod
    @shared
    def _of(integrand: Expression, candidate: Expression, variable: str, relations: tuple[Relation, ...]) -> "Claim":
        both = to_primitives(integrand), to_primitives(candidate)
        slope = _traced_derivative(candidate, variable) or primitive_derivative(both[1], variable)
        sines = {node: sine_of(node) for node in alternating_powers(both[1]) if keeps_moving(node, variable)}
        if sines:
            slope = replace_nodes(slope, {node: call("sign", sine) for node, sine in sines.items()})
        write_out = taking_out(next(iter(sines.values())), *both) if len(sines) == 1 else None
        known = Assumptions.of(relations)
        return Claim(*both, slope, variable, known, tuple(cuts(*both)), (integrand, candidate), write_out)

    def given(self, *relations: Relation) -> "Claim":
        return replace(self, assumptions=self.assumptions.given(*relations))

    def over_the_reals(self) -> "Claim":
        """Without the assumption that any parameter is whole."""
        return replace(self, assumptions=Assumptions.of(self.assumptions.comparisons))

    def at(self, values: Mapping[str, Expression]) -> "Claim":
        """With values for some parameters. Raises `InputError` if that divides by zero."""
        relations = [each.mapped(lambda side: substitute(side, values)) for each in self.assumptions.comparisons]
        relations += [each for each in self.assumptions.memberships if each.expression.label not in values]
        case = Claim.of(
            substitute(self.integrand, values), substitute(self.candidate, values), self.variable, relations
        )
        return replace(case, derivative=substitute(self.derivative, values)) if self.roots else case

    @cached_property
    def roots(self) -> list[Root]:
        return [node for node in nodes(self.candidate) if isinstance(node, Root)]

    @cached_property
    def fineness(self) -> int:
        return fineness(self.integrand, self.candidate, *self.assumptions.compared)

    @property
    def parameters(self) -> frozenset[str]:
        assumed = (each.symbols for each in self.assumptions.compared)
        return self.integrand.symbols.union(self.candidate.symbols, *assumed) - {self.variable}

    @property
    def branching(self) -> frozenset[str]:
        """The parameters under a root, logarithm or the like. The claim is analytic in all others."""
        return frozenset[str]().union(*(cut.symbols for cut in self.cuts)) - {self.variable}

    @cached_property
    def calls(self) -> list[Call]:
        return [node for node in nodes(self.integrand, self.candidate) if isinstance(node, Call)]


def _traced_derivative(candidate: Expression, variable: str) -> Expression | None:
    """That of logarithms summed over roots is rational in them, so it can be written without them, and then proved."""
    has_sums = any(isinstance(node, RootSum) for node in nodes(candidate))
    return to_primitives(with_traces(derivative(candidate, variable))) if has_sums else None
