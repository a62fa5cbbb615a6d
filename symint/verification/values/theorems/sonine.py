"""Hankel transforms of functions of a distance r = sqrt(x**2 + k**2), by the integrals of Sonine and Gegenbauer.

They hold Sommerfeld's identity, and the Fourier transforms of a relativistic gas (Watson, section 13.47).
"""

from collections.abc import Iterator

from symint.core.algebra.shapes import coefficients, varies, varying_nodes
from symint.core.expression import (
    HALF,
    INFINITY,
    ONE,
    PI,
    ZERO,
    Expression,
    Power,
    X,
    add,
    factors_of,
    multiply,
    nodes,
    substitute,
    symbol,
    terms_of,
)
from symint.core.expression.collecting import collect, distribute, expand, replaced
from symint.core.expression.derivative import derivative
from symint.core.expression.formulas import formula
from symint.reasoning.calculus.cases import Case, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.mellin.kernels import MAX_TERMS, Factors, Kernel
from symint.reasoning.calculus.mellin.table import EXPONENTIAL
from symint.reasoning.calculus.poles import differentiated
from symint.verification.values.theorems.strips import are_positive, is_positive

MAX_DERIVATIVES = 4

_A, _B = symbol("outer'"), symbol("inner'")
_HALF_ORDERS = {"sin": HALF, "cos": distribute(-HALF)}  # each is sqrt(pi*u/2) times Bessel's J of this order
# The integral of x**(m + 1)*besselj(m, b*x)*Z(n, a*r)/r**n, where w is the root of a**2 + b**2, or of a**2 - b**2.
_TRANSFORM = "b**m*a**-n*(w/k)**(n - m - 1)*{}(n - m - 1, k*w)"


def by_sonine(integral: Integral, case: Case) -> Iterator[Expression]:
    """Yields the value of a convergent integral."""
    if integral.ends != (ZERO, INFINITY):
        return
    roots = (node for node in varying_nodes(integral.integrand) if isinstance(node, Power) and node.exponent is HALF)
    for base in dict.fromkeys(node.base for node in roots):
        if not (found := coefficients(base, 2)) or found[1] is not ZERO or not is_positive(found[0], case):
            continue
        terms = terms_of(expand(integral.integrand, "x", powers=False))
        if len(terms) <= MAX_TERMS and is_positive(found[2], case):
            values = [_of_a_term(term, base, found[0], found[2], case) for term in terms]
            yield simplify(add(*values), case)


def _of_a_term(term: Expression, base: Expression, lead: Expression, rest: Expression, case: Case) -> Expression:
    radial = multiply(*(factor for factor in factors_of(term) if base in nodes(factor)))
    if varies(radial_part := replaced(radial, {base: _A})):
        raise UndecidedError
    outer = Factors(replaced(radial_part, {_A: lead * X**2}), (ZERO, INFINITY), case)
    inner = Factors(collect(term / radial), (ZERO, INFINITY), case)
    if any(len(each.kernels) != 1 or each.kernels[0].power is not ONE or each.logarithms for each in (outer, inner)):
        raise UndecidedError
    (name, a, _, _, _), (wave, b, _, _, _), k = outer.kernels[0], inner.kernels[0], (rest / lead) ** HALF
    if wave not in ("besselj", *_HALF_ORDERS) or not (is_positive(a, case) and is_positive(b, case)):
        raise UndecidedError
    m, shift, scale = as_bessel(inner.kernels[0], _B)
    # A further r beside an exponential is a derivative by its rate, and a further x**2 is Bessel's operator.
    count = distribute(outer.power + 1).label if name == EXPONENTIAL else 0
    n: Expression
    n, fall, factor = HALF, -HALF, (2 * _A / PI) ** HALF
    if name != EXPONENTIAL:
        n, fall, factor = as_bessel(outer.kernels[0], _A)
        fall += outer.power
    squares = distribute((inner.power + shift - m - 1) / 2).label
    n = distribute(-n) if name == "besselk" and distribute(n - fall) is ZERO else n
    if distribute(n + fall) is not ZERO or any(each not in range(MAX_DERIVATIVES + 1) for each in (count, squares)):
        raise UndecidedError
    decays = name in ("besselk", EXPONENTIAL)
    # The term must converge alone: at 0 in any case, and at infinity if it does not decay.
    if not are_positive([m + 1 + squares, *[n - m - 2 * squares][decays:]], case) or not (decays or case.compare(a, b)):
        raise UndecidedError
    if not decays and case.compare(a, b) < 0:
        return ZERO
    w = (_A**2 + (1 if decays else -1) * _B**2) ** HALF
    value = formula(_TRANSFORM.format("besselk" if decays else "besselj"), a=_A, b=_B, k=k, m=m, n=n, w=w)
    value = (-1) ** count * differentiated(collect(factor * value), count, _A)
    for _ in range(squares):
        value = m**2 * value / _B**2 - derivative(_B * derivative(value, _B.label), _B.label) / _B
    return outer.constant * inner.constant * substitute(scale * value, {_A.label: a, _B.label: b})


def as_bessel(kernel: Kernel, rate: Expression) -> tuple[Expression, Expression, Expression]:
    """Returns the order of the kernel's Bessel function, the power of x beside that, and a constant factor."""
    if kernel.name in _HALF_ORDERS:
        return _HALF_ORDERS[kernel.name], HALF, (PI * rate / 2) ** HALF
    if kernel.name not in ("besselj", "besselk"):
        raise UndecidedError
    return kernel.orders[0], ZERO, ONE
