"""The Mellin transform of a power of 1 + 2*c*x + x**2, which is a beta function times Gauss's series at (1 - c)/2."""

from collections.abc import Iterator

from symint.core.algebra.shapes import varies
from symint.core.expression import (
    HALF,
    INFINITY,
    ONE,
    ZERO,
    Expression,
    Power,
    Sum,
    add,
    terms_of,
)
from symint.core.expression.collecting import distribute, expand
from symint.core.expression.formulas import formula
from symint.reasoning.calculus.cases import Case, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.hypergeometric import series_sum
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.mellin.kernels import MAX_TERMS, monomials, powers_apart
from symint.reasoning.calculus.mellin.terms import Term
from symint.verification.values.theorems.strips import are_positive, is_positive


def by_a_trinomial(integral: Integral, case: Case) -> Iterator[Expression]:
    if integral.ends == (ZERO, INFINITY) and len(terms := terms_of(expand(integral.integrand, "x"))) <= MAX_TERMS:
        values = [_of_a_trinomial(Term.of(powers_apart(term)), case) for term in terms]
        yield simplify(add(*values), case)


def _of_a_trinomial(term: Term, case: Case) -> Expression:
    if term.logarithms or not isinstance(power := term.rest, Power) or varies(power.exponent):
        raise UndecidedError
    if not isinstance(power.base, Sum) or len(found := monomials(power.base)) != 3:
        raise UndecidedError
    (low, a), (middle, b), (high, c) = sorted(found.items(), key=lambda each: case.approximately(each[0]))
    if expand(low + high - 2 * middle) is not ZERO or case.sign(a) <= 0 or case.sign(c) <= 0:
        raise UndecidedError
    step, e = distribute(middle - low), power.exponent
    s = expand((term.power + 1 + low * e) / step)
    other, z = expand(-2 * e - s), simplify(formula("1/2 - b/(4*sqrt(a)*sqrt(c))", a=a, b=b, c=c), case)
    if not (all(map(case.shows_real, found)) and is_positive(step, case) and are_positive([s, other], case)):
        raise UndecidedError
    if case.compare(z, ONE) >= 0:  # the trinomial then has a positive zero
        raise UndecidedError
    scale = formula("a**(-t/2)*c**(-s/2)*gamma(s)*gamma(t)/gamma(-2*e)", a=a, c=c, s=s, t=other, e=e)
    return term.constant * scale * series_sum([s, other], [HALF - e], z, case) / step
