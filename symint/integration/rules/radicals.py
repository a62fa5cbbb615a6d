"""Substitutions that remove roots of any order."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from symint.algebra.collecting import collect, quotient, raised, times
from symint.algebra.derivative import derivative
from symint.algebra.expression import ONE, ZERO, Expression, factors_of, number, split_exponent
from symint.algebra.quotients import together
from symint.algebra.scalars import solve
from symint.algebra.univariate import Poly, Ring
from symint.integration.rules.formal import Formal, change_variable, reference_place
from symint.integration.rules.moves import Context, Move, Moves, U, X, filled, parts_of
from symint.integration.rules.shapes import coefficients, degree, is_rational, radicals, varying_nodes

MAX_ORDER = 60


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
            image, slope = (filled(text, a=a, b=b, n=number(order)) for text in ("(u**n - b)/a", "n*u**(n - 1)/a"))
            powers = ((node, *split_exponent(node)) for node in varying_nodes(integrand))
            images = {node: raised(U, order * count) for node, base, count in powers if base is line}
            at = raised(line, Fraction(1, order))
            yield from change_variable(integrand, context.samples, at, {X: image} | images, slope)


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
    root = raised(radicand, Fraction(1, order))
    count = next((count for count in range(1, order) if is_rational(times(integrand, raised(root, count)))), None)
    if count is None or order > 6 or not is_rational(radicand):
        return
    rational = times(integrand, raised(root, count))
    for multiplier in _multipliers(rational, radicand):
        # The integrand over u' is u**(count - 1) times a rational function of x, which must be one of u**order.
        inner = quotient(raised(multiplier, order), radicand)
        growth = quotient(collect(derivative(inner, "x")), times(number(order), inner))
        if outer := _outer_function(quotient(rational, times(raised(multiplier, count), growth)), inner, order):
            yield Move(ZERO, parts_of(times(raised(X, count - 1), outer), at=quotient(multiplier, root)))
            return


def _multipliers(rational: Expression, radicand: Expression) -> Iterator[Expression]:
    factors = [split_exponent(factor)[0] for each in (rational, radicand) for factor in factors_of(together(each))]
    usual = map(filled, ("x", "x + 1", "x - 1", "x**2 + 1", "x**2 - 1"))
    pool = [each for each in dict.fromkeys([X, *factors, *usual]) if 1 <= degree(each) <= 2]
    lines = [each for each in pool if degree(each) == 1]
    above = [*pool, ONE, *(times(first, second) for first, second in product(lines, lines))]
    return iter(dict.fromkeys(quotient(each, below) for below in (ONE, *lines) for each in above))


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
    return ring.express_over(*(each(ring.x**order) for each in polynomials))
