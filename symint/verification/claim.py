"""The statement that the verifier judges."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

from symint.caching import cached_property
from symint.core.algebra.traces import with_traces
from symint.core.expression import (
    MINUS_ONE,
    PI,
    Call,
    Expression,
    Power,
    Root,
    RootSum,
    add,
    call,
    nodes,
    substitute,
    terms_of,
)
from symint.core.expression import replace as replace_nodes
from symint.core.expression.angles import CIRCULAR, add_angles
from symint.core.expression.collecting import collect, expand
from symint.core.expression.derivative import derivative, primitive_derivative
from symint.core.expression.primitives import cuts, to_primitives
from symint.core.expression.signs import Signs
from symint.core.numerics.faintness import fineness
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.relations import Relation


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
        both = to_primitives(integrand), to_primitives(candidate)
        slope = _traced_derivative(candidate, variable) or primitive_derivative(both[1], variable)
        if powers := alternating_powers(both[1]):
            slope = replace_nodes(slope, {node: _as_a_sign(node) for node in powers if variable in node.symbols})
        return cls(*both, slope, variable, Assumptions.of(relations), tuple(cuts(*both)), (integrand, candidate))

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


def alternating_powers(expression: Expression) -> list[Power]:
    """Returns the powers (-1)**floor(u) of real u."""
    powers = (node for node in nodes(expression) if isinstance(node, Power) and node.base is MINUS_ONE)
    return [
        node
        for node in powers
        if isinstance(node.exponent, Call) and node.exponent.label == "floor" and Signs().is_real(node.exponent)
    ]


def _as_a_sign(power: Power) -> Expression:
    """The two agree unless sin(pi*u) is zero, which is a cut of the `floor`. Unlike the power, the sign is periodic
    by its shape, and algebra can relate it to other signs."""
    terms = terms_of(expand(PI * power.exponent.arguments[0]))
    phase = add(*(term for term in terms if not term.symbols))
    sine, _ = add_angles(CIRCULAR, [add(*(term for term in terms if term.symbols)), phase])
    return call("sign", to_primitives(collect(sine)))
