"""Substitutions that make an integral elementary, though its curve is of positive genus."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import product

from symint.core.algebra.quotients import together
from symint.core.algebra.scalars import null_space, solve
from symint.core.algebra.shapes import degree, is_polynomial, is_rational, radicals
from symint.core.algebra.univariate import Poly, Ring
from symint.core.expression import (
    HALF,
    ONE,
    ZERO,
    Expression,
    Number,
    Power,
    X,
    add,
    factors_of,
    multiply,
    nodes,
    number,
    split_exponent,
)
from symint.core.expression.collecting import collect, distribute, split_constant
from symint.core.expression.derivative import derivative
from symint.core.expression.values import common_measure
from symint.solving.rules.formal import composed
from symint.solving.rules.moves import Context, Move, Moves, filled, parts_of
from symint.solving.rules.powers import Algebraic, Powers, constant_factor, formal_powers, product_of
from symint.solving.rules.rational.splitting import any_root

MAX_PERIOD = 12
MAX_MULTIPLIER_TERMS = 5
MAX_EXPONENT, MAX_OUTER_DEGREE = 12, 30


def rational_over_the_root(integrand: Expression, _: Context) -> Moves:
    """u = r(x)/y for the integrand's one root y, if that leaves a rational function of u. The choices of r are
    built from the factors in sight, and linear algebra decides."""
    return _over_the_root(integrand, _multipliers)


def by_undetermined_coefficients(integrand: Expression, _: Context) -> Moves:
    """The same, where r is solved for, since the integrand is zero wherever u is stationary."""
    if (found := Algebraic.of(integrand)) and found.has_curved_poles:
        yield from _over_the_root(integrand, _stationary_multipliers)


def _over_the_root(
    integrand: Expression, multipliers: Callable[[Expression, Expression, int], Iterator[Expression]]
) -> Moves:
    roots = radicals(integrand)
    if len(roots) != 1 or max(roots.values()) > 6:
        return
    ((radicand, order),) = roots.items()
    root = collect(radicand ** Fraction(1, order))
    count = next((count for count in range(1, order) if is_rational(collect(integrand * root**count))), None)
    if count is None or not is_rational(radicand):
        return
    rational = collect(integrand * root**count)
    for multiplier in multipliers(rational, radicand, order):
        # The integrand over u' is u**(count - 1) times a rational function of x, which must be one of u**order.
        inner = collect(multiplier**order / radicand)
        growth = collect(derivative(inner, "x") / (order * inner))
        if outer := _outer_function(collect(rational / (multiplier**count * growth)), inner, order):
            yield Move(ZERO, parts_of(X ** (count - 1) * outer, at=collect(multiplier / root)))
            return


def _stationary_multipliers(rational: Expression, radicand: Expression, order: int) -> Iterator[Expression]:
    solved = (*_by_exponents(rational, radicand, order), *_by_coefficients(rational, radicand, order))
    return iter(dict.fromkeys([X, ONE, *solved]))


def _by_coefficients(rational: Expression, radicand: Expression, order: int) -> Iterator[Expression]:
    """r = p/x**k, for a polynomial p with too few coefficients to make u stationary at those zeros by chance."""
    ring, powers = Ring(X, radicand, rational), formal_powers(rational)
    above, below = ring.fraction(collect(derivative(radicand, "x") / (order * radicand)))
    simple = [base for base, count in powers.items() if count is ONE and base not in (X, *formal_powers(radicand))]
    for zeros in map(ring.polynomial, dict.fromkeys([multiply(*simple), *simple])):
        for shift in range(3):
            exponents = range(min(zeros.degree, MAX_MULTIPLIER_TERMS))
            growths = ((below * (each - shift) - above * ring.x) * ring.x**each % zeros for each in exponents)
            if weights := next(null_space((dict(each.terms()) for each in growths), ring.constants.one), None):
                terms = (ring.constants.express(weight) * X ** (each - shift) for each, weight in weights.items())
                yield split_constant(together(add(*terms)), X)[1]


def _by_exponents(rational: Expression, radicand: Expression, order: int) -> Iterator[Expression]:
    """r is a product of powers of x and of the radicand's factors. The condition is linear in their exponents."""
    branches, powers = formal_powers(radicand), formal_powers(rational)
    bases = list(dict.fromkeys([*branches, X]))
    zeros = [base for base, count in powers.items() if count.label > 0 and base not in bases]
    ring, whole = Ring(X, radicand, rational), product_of(dict.fromkeys(bases, ONE))
    for zero in map(ring.polynomial, zeros):
        growths = (ring.polynomial(collect(derivative(base, "x") * whole / base)) % zero for base in bases)
        for relation in null_space((dict(each.terms()) for each in growths), ring.constants.one):
            yield from _with_exponents(
                {bases[index]: ring.constants.express(each) for index, each in relation.items()}, branches, order
            )


def _with_exponents(weights: Powers, branches: Powers, order: int) -> Iterator[Expression]:
    """Each r for which r**order over the radicand has exponents in the ratios of the weights."""
    if not all(isinstance(each, Number) for each in weights.values()):
        return
    unit = common_measure(each.label for each in weights.values())
    for scale in (side * size / unit for size in range(1, order) for side in (1, -1)):
        totals = {
            base: scale * weights.get(base, ZERO).label + branches.get(base, ZERO).label for base in weights | branches
        }
        if all(each % order == 0 and abs(each) <= MAX_EXPONENT * order for each in totals.values()):
            yield product_of({base: number(each // order) for base, each in totals.items()})


def _multipliers(rational: Expression, radicand: Expression, _: int) -> Iterator[Expression]:
    factors = [split_exponent(factor)[0] for each in (rational, radicand) for factor in factors_of(together(each))]
    usual = map(filled, ("x", "x + 1", "x - 1", "x**2 + 1", "x**2 - 1"))
    pool = [each for each in dict.fromkeys([X, *factors, *usual]) if 1 <= degree(each) <= 2]
    lines = [each for each in pool if degree(each) == 1]
    above = [*pool, ONE, *(collect(first * second) for first, second in product(lines, lines))]
    return iter(dict.fromkeys(collect(each / below) for below in (ONE, *lines) for each in above))


def _outer_function(whole: Expression, inner: Expression, order: int, limit: int = 8) -> Expression | None:
    """S(x**order), for the rational S with whole = S(inner)."""
    ring = Ring(X, whole, inner)
    (above, below), (inner_above, inner_below) = ring.fraction(whole), ring.fraction(inner)
    degree, rest = divmod(max(above.degree, below.degree), max(inner_above.degree, inner_below.degree, 1))
    if rest or degree > limit:
        return None
    powers = [dict((inner_above**each * inner_below ** (degree - each)).terms()) for each in range(degree + 1)]
    sides = [solve(dict(side.terms()), powers, ring.constants.one) for side in (above, below)]
    if not (sides[0] and sides[1]):
        return None
    zero = ring.constants.zero
    polynomials = (Poly((side.get(each, zero) for each in range(degree + 1)), zero) for side in sides if side)
    above, below = (each(ring.x**order) for each in polynomials)
    return ring.express_over(above, below)


def by_continued_fraction(integrand: Expression, _: Context) -> Moves:
    """Abel: if a² - b²*y² is constant for polynomials a and b, then ∫(a'/b)/y = log(a + b*y). The continued
    fraction of y finds them."""
    for radicand, order in radicals(integrand).items():
        above = collect(integrand * (y := collect(radicand**HALF)))
        if order != 2 or degree(radicand) not in (4, 6, 8) or not is_polynomial(above) or integrand.symbols != {"x"}:
            continue
        ring = Ring(X, above, radicand)
        square, numerator = ring.polynomial(radicand), ring.polynomial(above)
        leading, square = square.leading, square / square.leading
        whole = ring.x ** (square.degree // 2)
        for _step in range(square.degree):  # Newton's method, for the polynomial part of the root
            whole += (square - whole**2) // (whole * 2)
        shift, scale, (a, earlier_a), (b, earlier_b) = whole * 0, ring.one, (ring.one, whole * 0), (whole * 0, ring.one)
        for _step in range(MAX_PERIOD):
            term = (whole + shift) // scale
            a, earlier_a, b, earlier_b, shift = term * a + earlier_a, a, term * b + earlier_b, b, term * scale - shift
            if (scale := (square - shift**2) // scale).degree <= 0:
                break
        if scale.degree == 0 and (weight := divmod(numerator * b, a.derivative()))[0].degree == 0 and not weight[1]:
            values = dict(zip("abw", map(ring.express, (a / a.leading, b / a.leading, weight[0])), strict=True))
            yield Move(filled("w*log(a + b*y/sqrt(c))/sqrt(c)", y=y, c=ring.constants.express(leading), **values))


def by_symmetry(integrand: Expression, context: Context) -> Moves:
    """u = x + k/x, if x -> k/x leaves the integral as it is. The same holds with any power of x in place of x."""
    found = Algebraic.of(integrand)
    if not found or found.branch_count < 4 or not all(isinstance(each, Number) for each in found.branches.values()):
        return
    ring = Ring(X, whole := product_of({base: ONE for base in found.branches if base is not X}))
    radicand = ring.polynomial(whole)
    step = math.gcd(*(power for power, _ in radicand.terms()))
    for power in (each for each in range(step, 0, -1) if step % each == 0 and radicand.degree % (2 * each) == 0):
        ratio = ring.constants.express(radicand[0] / radicand.leading)
        size = (
            any_root(ratio, radicand.degree // (2 * power), context.samples) if radicand.degree > 2 * power else ratio
        )
        for k in (size, distribute(-size)):
            if not any(isinstance(node, Power) and not isinstance(node.exponent.label, int) for node in nodes(k)) and (
                move := _through(integrand, found, collect(X**power + k / X**power))
            ):
                yield move
                return


def _through(integrand: Expression, found: Algebraic, u: Expression) -> Move | None:
    """Each power of the integrand over du/dx that is rational in x must be rational in u."""
    order = math.lcm(*(each.label.denominator for each in found.branches.values()))
    powers = formal_powers(collect(integrand / together(derivative(u, "x"))))
    raised = product_of({base: collect(count * order) for base, count in powers.items()})
    if (outer := _outer_function(raised, u, 1, MAX_OUTER_DEGREE)) is None:
        return None
    changed = product_of({base: collect(count / order) for base, count in formal_powers(together(outer)).items()})
    lost = constant_factor(collect(integrand / (composed(changed, u) * together(derivative(u, "x")))))
    return Move(ZERO, parts_of(changed, coefficient=lost, at=u))
