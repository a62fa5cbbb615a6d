"""Substitutions that remove roots of any order."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from symint.domains.quotients import together
from symint.domains.scalars import solve
from symint.domains.univariate import Poly, Ring
from symint.expression import HALF, ONE, ZERO, Expression, X, factors_of, number, split_exponent
from symint.expression.collecting import collect
from symint.expression.derivative import derivative
from symint.integration.rules.formal import Formal, change_variable, reference_place
from symint.integration.rules.moves import Context, Move, Moves, U, filled, parts_of
from symint.integration.rules.shapes import coefficients, degree, is_polynomial, is_rational, radicals, varying_nodes

MAX_ORDER = 60
MAX_PERIOD = 12


def simplify_roots(integrand: Expression, context: Context) -> Moves:
    """√(u²*v) = ±u*√v, and √u*√v = ±√(u*v)."""
    if before := radicals(integrand):
        for move in change_variable(integrand, context.samples, X, {X: U}, ONE):
            after = radicals(move.parts[0].integrand) if move.parts else {}
            if (len(after), sum(map(degree, after))) < (len(before), sum(map(degree, before))):
                yield move


def root_of_a_line(integrand: Expression, context: Context) -> Moves:
    """u = (a*x + b)**(1/n)."""
    for line, order in list(radicals(integrand).items())[:3]:
        if order <= MAX_ORDER and (found := coefficients(line, 1)):
            a, b = found
            image, dx_du = (filled(text, a=a, b=b, n=number(order)) for text in ("(u**n - b)/a", "n*u**(n - 1)/a"))
            powers = ((node, *split_exponent(node)) for node in varying_nodes(integrand))
            images = {node: collect(U ** (order * count)) for node, base, count in powers if base is line}
            at = collect(line ** Fraction(1, order))
            yield from change_variable(integrand, context.samples, at, {X: image} | images, dx_du)


def root_of_a_quotient(integrand: Expression, context: Context) -> Moves:
    """u = ((a*x + b)/(c*x + d))**(1/n), where the radicands hold no other factor. This is Chebyshev's third case."""
    if not radicals(integrand):
        return
    roots = radicals(Formal(context.samples, reference_place(integrand, X, context.samples)).split(integrand))
    lines = [coefficients(base, 1) for base in roots]
    if len(lines) != 2 or not (lines[0] and lines[1]) or (order := math.lcm(*roots.values())) > MAX_ORDER:
        return
    values = dict(zip("abcd", (*lines[0], *lines[1]), strict=True)) | {"n": number(order)}
    at, image = (filled(text, **values) for text in ("((a*x + b)/(c*x + d))**(1/n)", "(d*u**n - b)/(a - c*u**n)"))
    for move in change_variable(integrand, context.samples, at, {X: image}, collect(derivative(image, "u"))):
        if not any(radicals(part.integrand) for part in move.parts):
            yield move


def rational_over_the_root(integrand: Expression, _: Context) -> Moves:
    """u = r(x)/y for the integrand's one root y, if that leaves a rational function of u. The choices of r are
    built from the factors in sight, and linear algebra decides."""
    roots = radicals(integrand)
    if len(roots) != 1:
        return
    ((radicand, order),) = roots.items()
    root = collect(radicand ** Fraction(1, order))
    count = next((count for count in range(1, order) if is_rational(collect(integrand * root**count))), None)
    if count is None or order > 6 or not is_rational(radicand):
        return
    rational = collect(integrand * root**count)
    for multiplier in _multipliers(rational, radicand):
        # The integrand over u' is u**(count - 1) times a rational function of x, which must be one of u**order.
        inner = collect(multiplier**order / radicand)
        growth = collect(derivative(inner, "x") / (order * inner))
        if outer := _outer_function(collect(rational / (multiplier**count * growth)), inner, order):
            yield Move(ZERO, parts_of(X ** (count - 1) * outer, at=collect(multiplier / root)))
            return


def _multipliers(rational: Expression, radicand: Expression) -> Iterator[Expression]:
    factors = [split_exponent(factor)[0] for each in (rational, radicand) for factor in factors_of(together(each))]
    usual = map(filled, ("x", "x + 1", "x - 1", "x**2 + 1", "x**2 - 1"))
    pool = [each for each in dict.fromkeys([X, *factors, *usual]) if 1 <= degree(each) <= 2]
    lines = [each for each in pool if degree(each) == 1]
    above = [*pool, ONE, *(collect(first * second) for first, second in product(lines, lines))]
    return iter(dict.fromkeys(collect(each / below) for below in (ONE, *lines) for each in above))


def _outer_function(whole: Expression, inner: Expression, order: int) -> Expression | None:
    """S(x**order), for the rational S with whole = S(inner)."""
    ring = Ring(X, whole, inner)
    (above, below), (inner_above, inner_below) = ring.fraction(whole), ring.fraction(inner)
    degree, rest = divmod(max(above.degree, below.degree), max(inner_above.degree, inner_below.degree, 1))
    if rest or degree > 6:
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
