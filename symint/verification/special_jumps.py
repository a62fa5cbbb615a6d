"""Conditions that leave out the values of the parameters at which an answer jumps, though it does so in no cell."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product

from symint.core.algebra import polynomials
from symint.core.expression import (
    IMAGINARY_UNIT,
    ZERO,
    Call,
    Expression,
    Number,
    Product,
    Sum,
    factors_of,
    nodes,
    split_exponent,
    symbol,
    terms_of,
)
from symint.core.expression.collecting import collect
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import bases, poles
from symint.core.expression.sharing import lasting
from symint.reasoning.assumptions.boundaries import field_of
from symint.reasoning.assumptions.projection import meeting
from symint.reasoning.assumptions.relations import Relation
from symint.verification.claim import Claim
from symint.verification.conditions import parameter_factors
from symint.verification.jumps import JumpFinder, cells_for_jumps, jump_sources
from symint.verification.loci import edges, not_excluded, onto
from symint.verification.special_cases import Values, case_of
from symint.verification.stand_ins import StandIns

_ELLIPTIC = ("elliptic_f", "legendre_e", "elliptic_pi", "jacobi_f", "jacobi_e", "jacobi_pi")


def jumps_between_steps(claim: Claim) -> Iterator[Relation]:
    """Yields the conditions that a parameter is not zero, where an elliptic integral would then jump.

    Such an integral may change its parameter m by a step at a branch point of the integrand. When a coefficient
    vanishes, that branch point can vanish too, as it does for sqrt(a + b*sec(x)) at b = 0. The step then remains.
    """
    moduli = (node.arguments[-1] for node in claim.calls if node.label in _ELLIPTIC)
    stepped = [each for each in moduli if claim.variable in each.symbols]
    for name in sorted({name for each in stepped for name in each.symbols} & claim.parameters):
        if _jumps_at(claim, {name: ZERO}):
            yield Relation(symbol(name), "!=")


def jumps_at_special_values(claim: Claim, known: Sequence[Relation]) -> list[Relation]:
    """Returns the conditions without which a jump counts that is excused for all other values of the parameters.

    An antiderivative of x*acsch(x + b) may jump at -b, where that is infinite. At b = 0 the factor x makes it bounded.
    A complex integrand can likewise become real. The conditions that are `known` already are left out.
    """
    if not claim.parameters or any(root.symbols for root in claim.roots):
        return []
    vanishing = _cancelling_a_pole(claim)
    if IMAGINARY_UNIT in (parts := nodes(claim.integrand)) and jump_sources(claim.candidate, claim.variable):
        imaginary = (node for node in parts if isinstance(node, Product) and IMAGINARY_UNIT in node.arguments)
        vanishing += (each for node in imaginary for each in node.arguments if claim.variable not in each.symbols)
    if not vanishing:
        return []
    suspects = not_excluded(parameter_factors(vanishing, claim.variable), narrowed := claim.given(*known))
    return [Relation(part, "!=") for part in suspects if (values := onto(part)) and _jumps_at(narrowed, values)]


def _cancelling_a_pole(claim: Claim) -> list[Expression]:
    """Returns expressions at whose zeros the integrand may lose a pole at which the candidate may jump."""
    variable, terms = claim.variable, terms_of(claim.integrand)
    own_poles = [pole for pole in poles(claim.integrand) if variable in pole.symbols]
    factors = [each for each in bases(terms) if variable in each.symbols and each not in own_poles]
    # One term of a sum can take its pole away with it.
    scales = [each for term in terms if len(terms) > 1 and poles(term) for each in factors_of(term)]
    found = [each for each in scales if variable not in each.symbols]
    if not (own_poles and (factors or found) and (switches := switches_of(claim))):
        return []
    singular = _varying_edges(own_poles, claim)
    places = [each for each in switches if any(_share_a_zero(each, other, variable) for other in singular)]
    if not places:
        return []
    for place, zero in product(places, _varying_edges(factors, claim)):
        with suppress(*GIVES_UP):
            found += meeting(place, zero, variable)
    return found


def switches_of(claim: Claim) -> list[Expression]:
    """Returns the boundaries at which the candidate may jump: those of its steps, of the poles inside its functions,
    and of its radicands' double zeros. Both x*sqrt(1 + 1/x**2) and sqrt(x**2 + x**4)/x act as a step at 0."""
    variable = claim.variable
    sources, periodic = jump_sources(claim.candidate, variable), list[Expression]()
    for node in (each for each in nodes(claim.candidate) if variable in each.symbols):
        base, count = split_exponent(node)
        if isinstance(node, Call) and node.label not in ("log", "Abs"):
            sources += poles(*node.arguments)
        elif isinstance(count, Fraction):
            sources += [*poles(base), base] if _has_a_repeated_factor(base, variable) else poles(base)
            periodic += [base] if any(each.label in ("sin", "cos") for each in nodes(base)) else []
    return [*_varying_edges(sources, claim), *filter(_only_touches_zero, _varying_edges(periodic, claim))]


def _only_touches_zero(boundary: Expression) -> bool:
    match boundary:
        case Sum((Call("cos" | "sin"), Number(1 | -1))) | Call("cos"):  # The second is the boundary of 1 - sin(x).
            return True
    return False


@lasting
def _has_a_repeated_factor(radicand: Expression, variable: str) -> bool:
    with suppress(*GIVES_UP):
        field = field_of(radicand)
        if (index := field.index.get(("symbol", symbol(variable)))) is not None:
            above = field.convert(radicand).numerator
            return bool(polynomials.gcd(above, above.derivative(index)).degrees()[index] > 0)
    return False


def _jumps_at(claim: Claim, values: Values) -> bool:
    if (case := case_of(claim, values)) is None:
        return False
    cells = cells_for_jumps(case)
    finder = JumpFinder(case, cells, StandIns.of(case.candidate))
    return any(next(finder.jumps(cells.line(setting), setting), None) for setting in cells.settings)


def _varying_edges(expressions: Iterable[Expression], claim: Claim) -> list[Expression]:
    varying = (each for each in expressions if claim.variable in each.symbols)
    return [edge for edge in edges(varying, claim) if claim.variable in edge.symbols]


def _share_a_zero(first: Expression, second: Expression, variable: str) -> bool:
    """Two different boundaries can, as x and exp(x) - 1 do, or two in different multiples of one angle."""
    if first is second:
        return True
    with suppress(*GIVES_UP):
        field = field_of(first, second)
        if not polynomials.gcd(*(field.convert(each).numerator for each in (first, second))).is_constant():
            return True
        return ZERO in map(collect, meeting(first, second, variable))
    return False
