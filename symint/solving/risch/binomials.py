"""Proofs that a rational function times roots of polynomials has no elementary integral."""

from fractions import Fraction

from symint.core.algebra.risch_equation import solve_with
from symint.core.algebra.shapes import degree
from symint.core.expression import Expression, Number, X, add, factors_of, split_exponent, terms_of
from symint.core.expression.collecting import split_constant
from symint.core.expression.derivative import derivative
from symint.reasoning.calculus.towers import Tower
from symint.solving.rules.powers import Algebraic


def by_chebyshev(integrand: Expression) -> str | None:
    """Returns the reason if Chebyshev's theorem rules out an elementary antiderivative.

    Chebyshev (1853): for rational exponents, ∫x**m*(a + b*x**n)**p is elementary only if p, (m + 1)/n or their sum is
    whole.
    """
    powers = dict(map(split_exponent, factors_of(integrand)))
    m = powers.pop(X, 0)
    if len(powers) != 1:
        return None
    ((binomial, p),) = powers.items()
    terms = [split_constant(term, X) for term in terms_of(binomial)]
    monomials = [(X, 0) if core.label == 1 else split_exponent(core) for _, core in terms]
    if len(terms) != 2 or any(base is not X for base, _ in monomials) or monomials[0][1] == monomials[1][1]:
        return None
    low, high = sorted(exponent for _, exponent in monomials)
    q = Fraction(m + low * p + 1) / (high - low)
    if any(each.denominator == 1 for each in (p, q, p + q)) or not _are_nonzero(*(c for c, _ in terms)):
        return None
    return f"by Chebyshev's theorem on binomials, since none of {p}, {q} and {p + q} is whole"


def _are_nonzero(*constants: Expression) -> bool:
    tower = Tower()
    field = tower.field(*(kernels := list(map(tower.rewrite, constants))))
    return field.has_decided_constants and all(map(field.of, kernels))


def by_absence_of_residues(integrand: Expression) -> str | None:
    """Returns the reason if an algebraic integrand has no residues, and no elementary antiderivative.

    With no residues there are no logarithms, so an elementary integral of R*H would be S*H for a rational S (Trager,
    *Integration of Algebraic Functions*, 1984). The Risch differential equation decides whether there is one.
    """
    found = Algebraic.of(integrand)
    if not found or not all(isinstance(each, Number) for each in found.branches.values()):
        return None
    growth = add(*(count * derivative(base, "x") / base for base, count in found.branches.items()))
    tower = Tower()
    rational, growth = map(tower.rewrite, (found.rational, growth))
    field = tower.field(rational, growth)
    if not field.has_decided_constants:
        return None
    (level,), r, f = field.levels, field.of(rational), field.of(growth)
    branches = [prime for prime in level.poles(f) if (prime.residue(f)[0].as_rational() or 0).denominator > 1]
    at_infinity = sum(int(degree(base)) * count.label for base, count in found.branches.items()) + level.degree(r)
    has_no_residues = {*level.poles(r), *level.poles(f)} <= set(branches) and (
        at_infinity.denominator > 1 or at_infinity < -1
    )
    if r and branches and has_no_residues and solve_with(f, r, [], level) is None:
        return (
            "since it has no residues, so no logarithm can occur, and it is not the derivative of an algebraic function"
        )
    return None
