"""Proof by exact algebra: F' - f is rewritten into kernels and reduced in their field. If it comes to zero, it is zero
at every point where the proof's guards are not."""

from contextlib import suppress
from typing import NamedTuple

from symint.core.algebra import grouping
from symint.core.algebra.factoring import factor
from symint.core.algebra.field import Field
from symint.core.algebra.holonomic import LADDERS, Kernels, cancels
from symint.core.algebra.kernels import LiteralRewriter, Rewriter
from symint.core.algebra.traces import norm
from symint.core.expression import ZERO, Call, Expression, Number, nodes, rename
from symint.core.expression.collecting import base_and_exponent, collect
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import bases, poles, to_primitives
from symint.core.expression.sharing import lasting
from symint.core.numerics.balls import value_at
from symint.core.numerics.points import generic_setting
from symint.core.syntax.names import standard_names
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.refine import refine
from symint.reasoning.calculus.towers import NoTowerError, Tower
from symint.verification.claim import Claim
from symint.verification.contiguity import lowered
from symint.verification.guards import are_harmless

_WITH_RECURRENCES = frozenset({*LADDERS, "jn", "yn", "hankel1", "hankel2", "pcfd", "pcfu"})
PLAIN_SIZE = 400  # nodes of a derivative, past which the literal proof goes first


class Reduction(NamedTuple):
    """`residual` equals F' - f wherever no guard is zero. It is None if algebra gave up."""

    proved: bool
    residual: Expression | None = None
    guards: tuple[Expression, ...] = ()


def reduce_difference(claim: Claim, deeply: bool = False) -> Reduction:
    """`deeply` works out the sign of each factor under a root or a modulus, where else only its shape is looked at."""
    is_plain = len(claim.parameters) < 2 and claim.derivative.size < PLAIN_SIZE
    rewrite = Rewriter(claim.assumptions.decided_signs if deeply else claim.assumptions.signs)
    is_long_exp_log = not (is_plain or claim.parameters) and {node.label for node in claim.calls} <= {"exp", "log"}
    if is_long_exp_log and not deeply and (in_a_tower := _in_a_tower(rewrite, claim)):
        return in_a_tower
    if not (is_plain or deeply) and (literal := _literally(claim)):
        return literal
    reduction = reduce_with(rewrite, claim)
    if reduction.proved or deeply:
        return reduction
    return (
        _by_recurrences(rewrite, claim)
        or (is_plain and claim.cuts and _literally(claim))
        or (not is_long_exp_log and _has_exponentials(claim) and _in_a_tower(rewrite, claim))
        or reduction
    )


def _by_recurrences(rewrite: Rewriter, claim: Claim) -> Reduction | None:
    """Writes each Bessel function and classical polynomial in the lowest of its neighbours, and that one's derivative.

    The recurrences divide by the argument z, by z - 1 or z + 1, and by polynomials in the parameters. The first three
    are guards. Both sides are analytic in the parameters, so the identity extends to the zeros of the others.
    """
    named = [node for node in nodes(*claim.written) if node.label in _WITH_RECURRENCES and node.arguments]
    if not (places := [node.arguments[-1] for node in named if claim.variable in node.symbols]):
        return None
    with suppress(*GIVES_UP):
        kernels = Kernels(claim.written, claim.parameters | {claim.variable})
        integrand, candidate = map(kernels, claim.written)
        if cancels(kernels.derivative(candidate, claim.variable) - integrand):
            own = (to_primitives(place + shift) for place in places for shift in (-1, 0, 1))
            guards = (*_difference(claim)[1], *bases(own))
            return Reduction(True, ZERO, guards) if are_harmless(rewrite, guards, claim) else None
    return None


def _has_exponentials(claim: Claim) -> bool:
    exponents = (base_and_exponent(node)[1] for node in nodes(claim.integrand, claim.derivative))
    return sum(claim.variable in each.symbols for each in exponents) > 1


def _in_a_tower(rewrite: Rewriter, claim: Claim) -> Reduction | None:
    """A tower knows every relation among exponentials, such as exp(x/(x + 1)) = exp(1 - 1/(x + 1))."""
    with suppress(NoTowerError, *GIVES_UP):
        difference, guards = _difference(claim)
        rational = Tower().rewrite(rename(difference, standard_names(difference.symbols, claim.variable)))
        if Field.of(rational).convert(rational).numerator.is_zero() and are_harmless(rewrite, guards, claim):
            return Reduction(True, ZERO, guards)
    return None


def _literally(claim: Claim) -> Reduction | None:
    """A proof that needs no identity between different roots or logarithms."""
    has_angles = any(node.label in ("sin", "cos") for node in claim.calls)
    for rewrite in map(LiteralRewriter, (True, False) if has_angles else (False,)):
        with suppress(*GIVES_UP):
            difference, guards = _difference(claim)
            if grouping.is_zero(rewrite(difference)):
                is_proved = are_harmless(rewrite, guards, claim)
                return Reduction(True, ZERO, guards) if is_proved else None
    return None


def reduce_with(rewrite: Rewriter, claim: Claim) -> Reduction:
    try:
        difference, guards = _difference(claim)
        difference = rewrite(difference)
        field = Field.of(difference)
        ratio = field.convert(difference)
        residual = ZERO if ratio.numerator.is_zero() else factor(field, ratio, fully=False).expression()
    except GIVES_UP:
        return Reduction(proved=False)
    proved = ratio.numerator.is_zero() and are_harmless(rewrite, guards, claim)
    return Reduction(proved, residual, guards)


def _difference(claim: Claim) -> tuple[Expression, tuple[Expression, ...]]:
    """F' - f, and its guards."""
    derivative, divisors = lowered(claim.derivative, claim.candidate)
    guards = (*poles(claim.integrand, claim.candidate, derivative), *claim.cuts, *bases(divisors))
    difference = claim.write_out(derivative - claim.integrand) if claim.write_out else derivative - claim.integrand
    return _with_integers(difference, claim.assumptions), tuple(dict.fromkeys(map(norm, guards)))


def _with_integers(difference: Expression, assumptions: Assumptions) -> Expression:
    """sin(pi*n) becomes 0, and cos(pi*n) becomes (-1)**n. The second pass takes (-1)**(2*n) to 1."""
    if not assumptions.integers:
        return difference
    whole = Assumptions.of(assumptions.memberships)
    return to_primitives(refine(refine(collect(difference), whole), whole))


@lasting
def is_undefined(expression: Expression) -> bool:
    """Whether algebra shows that an expression of primitives has a pole everywhere."""
    rewrite = Rewriter()
    for pole in dict.fromkeys(map(norm, poles(expression))):
        try:
            kernels = rewrite(pole)
            if Field.of(kernels).convert(kernels).numerator.is_zero() or _is_at_a_pole_of_gamma(kernels, expression):
                return True
        except GIVES_UP:
            continue
    return False


def _is_at_a_pole_of_gamma(pole: Expression, expression: Expression) -> bool:
    """Among an expression's poles, gamma(u) stands for u = 0, -1, -2 and so on. Some orders remove them, as in
    zeta(-1, u), so the expression must also have no value."""
    match pole:
        case Call("gamma", Number(int(value))) if value <= 0:
            return not value_at(expression, generic_setting(expression.symbols), 128).is_finite()
    return False
