"""Substitutions that remove roots of any order."""

import math
from fractions import Fraction
from itertools import chain

from symint.core.algebra.shapes import coefficients, degree, radicals, varying_nodes
from symint.core.expression import HALF, ONE, ZERO, Expression, X, number, split_exponent
from symint.core.expression.collecting import collect
from symint.core.expression.derivative import derivative
from symint.solving.rules.algebraic import quadratic_roots
from symint.solving.rules.formal import Formal, change_variable, reference_place
from symint.solving.rules.moves import Context, Moves, U, filled

MAX_ORDER = 60


def simplify_roots(integrand: Expression, context: Context) -> Moves:
    """√(u²*v) = ±u*√v, and √u*√v = ±√(u*v)."""
    if radicals(integrand):
        formal = Formal(context.samples, reference_place(integrand, X, context.samples))
        if _weight_of_roots(formal(integrand)) < _weight_of_roots(integrand):
            yield from change_variable(integrand, context.samples, X, {X: U}, ONE)


def _weight_of_roots(integrand: Expression) -> tuple[int, float]:
    return len(found := radicals(integrand)), sum(map(degree, found))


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


def of_a_square_under_nested_roots(integrand: Expression, context: Context) -> Moves:
    """u = x**2, where a root is within another and its radicand is a quadratic in x**2. Euler's substitution then
    removes the inner root."""
    inner = [each for radicand in radicals(integrand) for each in radicals(radicand)]
    if any((found := coefficients(each, 4)) and found[1] is found[3] is ZERO for each in inner):
        root = collect(U**HALF)
        yield from change_variable(integrand, context.samples, collect(X**2), {X: root}, collect(1 / (2 * root)))


def innermost_root(integrand: Expression, context: Context) -> Moves:
    """Nested roots are removed from the inside: by u = (a*x + b)**(1/n), or by Euler's substitution."""
    if any(map(radicals, before := radicals(integrand))):
        moves = chain(root_of_a_line(integrand, context), quadratic_roots.euler(integrand, context))
        yield from (each for each in moves if all(len(radicals(part.integrand)) < len(before) for part in each.parts))
