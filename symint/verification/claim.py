"""The statement that the verifier judges."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from symint.assumptions.relations import Relation
from symint.expression import Expression, Number, nodes
from symint.expression.derivative import derivative
from symint.expression.primitives import cuts, to_primitives


@dataclass(frozen=True)
class Claim:
    """The candidate's derivative, `slope`, equals the integrand. All three are made of primitives."""

    integrand: Expression
    candidate: Expression
    slope: Expression
    variable: str
    assumptions: tuple[Relation, ...]
    edges: tuple[Expression, ...]  # of the integrand and the candidate

    @classmethod
    def of(
        cls, integrand: Expression, candidate: Expression, variable: str, assumptions: Sequence[Relation]
    ) -> "Claim":
        both = to_primitives(integrand), to_primitives(candidate)
        return cls(*both, derivative(both[1], variable), variable, tuple(assumptions), tuple(cuts(*both)))

    @cached_property
    def fineness(self) -> int:
        return fineness(self.integrand, self.candidate, *(relation.expression for relation in self.assumptions))

    @property
    def parameters(self) -> frozenset[str]:
        assumed = (relation.expression.symbols for relation in self.assumptions)
        return self.integrand.symbols.union(self.candidate.symbols, *assumed) - {self.variable}

    @property
    def branching(self) -> frozenset[str]:
        """The parameters under a root, logarithm or the like. The claim is analytic in all others."""
        return frozenset[str]().union(*(edge.symbols for edge in self.edges)) - {self.variable}


def fineness(*expressions: Expression) -> int:
    """The bits in the longest number, and so how narrow a feature the expressions can describe."""
    numbers = (node.label for node in nodes(*expressions) if isinstance(node, Number))
    return max((abs(value.numerator) | value.denominator for value in numbers), default=0).bit_length()
