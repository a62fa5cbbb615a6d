"""Integrands with the square root, y, of a quadratic."""

from typing import NamedTuple

from symint.core.algebra.quotients import together
from symint.core.algebra.scalars import solve
from symint.core.algebra.shapes import coefficients, is_rational, radicals, varying_nodes
from symint.core.algebra.univariate import Ring
from symint.core.expression import HALF, ZERO, Expression, X, split_exponent
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.derivative import derivative
from symint.solving.rules.formal import change_variable, constant_root
from symint.solving.rules.moves import Context, Move, Moves, U, filled, parts_of
from symint.solving.rules.samples import Samples


class Quadratic(NamedTuple):
    radicand: Expression
    a: Expression
    b: Expression
    c: Expression

    @property
    def discriminant(self) -> Expression:
        return together(self.fill("b**2 - 4*a*c"))

    def fill(self, text: str, **more: Expression) -> Expression:
        return filled(text, a=self.a, b=self.b, c=self.c, y=collect(self.radicand**HALF), **more)


def _quadratics(integrand: Expression) -> list[Quadratic]:
    roots = [(base, coefficients(base, 2)) for base, order in radicals(integrand).items() if order == 2]
    return [Quadratic(base, *found) for base, found in roots if found]


def standard_form(integrand: Expression, context: Context) -> Moves:
    """∫1/y and ∫1/((x - p)*y), by completing the square. For a quadratic q, ∫(A*x + B)/(q*y) by u = (x + m)/y."""
    for quadratic in _quadratics(integrand):
        rational = collect(integrand * quadratic.radicand**HALF)
        if not is_rational(rational) or quadratic.discriminant is ZERO:
            continue
        ring = Ring(X, rational, quadratic.radicand)
        above, factors = ring.factored(rational)
        if not factors and above.degree == 0:
            yield Move(collect(ring.express(above) * _over_the_root(quadratic, context.samples)))
        elif len(factors) == 1 and factors[0][1] == 1 and above.degree < (below := factors[0][0]).degree:
            if below.degree == 1:
                scale, pole = map(ring.constants.express, (above[0] / below[1], -below[0] / below[1]))
                if answer := _over_a_line(quadratic, pole, context.samples):
                    yield Move(collect(scale * answer))
            elif below.degree == 2:
                yield from _over_a_quadratic(quadratic, ring.express(above), ring.express(below), context.samples)
        elif quadratic.b is ZERO and above.degree == 0 and [(each.degree, n) for each, n in factors] == [(1, 1)] * 2:
            # Two opposite poles under an even root need one logarithm together, and two if they are taken apart.
            below = factors[0][0] * factors[1][0]
            if not below[1]:
                yield from _over_a_quadratic(quadratic, ring.express(above), ring.express(below), context.samples)


def _over_the_root(quadratic: Quadratic, samples: Samples) -> Expression:
    side, spread = samples.usual_sign(quadratic.a, unknown=1), samples.usual_sign(quadratic.discriminant)
    root = constant_root(side * quadratic.a, 2, samples)
    if side > 0 and spread >= 0:
        return quadratic.fill("log(x + b/(2*a) + y/r)/r", r=root)
    width = constant_root(-side * quadratic.discriminant, 2, samples)
    return quadratic.fill("asinh((2*a*x + b)/w)/r" if side > 0 else "asin((-2*a*x - b)/w)/r", r=root, w=width)


def _over_a_line(quadratic: Quadratic, pole: Expression, samples: Samples) -> Expression | None:
    """With h the radicand's value at the pole, line² - 4*h*y² is the discriminant times a square."""
    if (height := together(quadratic.fill("a*p**2 + b*p + c", p=pole))) is ZERO:
        return None
    side = samples.usual_sign(height, unknown=1)
    line = quadratic.fill("2*h + (2*a*p + b)*(x - p)", h=height, p=pole)
    ratio = quadratic.fill("v/(2*r*y)", v=line, r=(root := constant_root(side * height, 2, samples)))
    if side > 0 and (spread := samples.usual_sign(quadratic.discriminant)):
        return filled("-atanh(u)/r", u=collect(ratio ** (-spread)), r=root)
    if side > 0:
        return quadratic.fill("-log((v + 2*r*y)/(x - p))/r", v=line, r=root, p=pole)
    return filled("-atan(1/u)/r" if "x" not in together(line).symbols else "atan(u)/r", u=ratio, r=root)


def _over_a_quadratic(quadratic: Quadratic, above: Expression, below: Expression, samples: Samples) -> Moves:
    """For two values of k, below = k*y² + m*line². Then u = line/y has du/(k + m*u²) = partner*dx/(below*y)."""
    values = dict(zip("pqr", coefficients(below, 2) or (), strict=True))
    middle = quadratic.fill("b*q - 2*a*r - 2*c*p", **values)
    spread = together(filled("m**2 - d*(q**2 - 4*p*r)", m=middle, d=quadratic.discriminant, **values))
    if spread is ZERO:
        return
    root = constant_root(spread, 2, samples)
    ring = Ring(X, above, below, quadratic.radicand, root)
    radicand, partners, changes = ring.polynomial(quadratic.radicand), [], []
    for signed in (root, distribute(-root)):
        k = ring.constants.of(collect(middle + signed)) / ring.constants.of(quadratic.discriminant)
        square = ring.polynomial(below) - radicand * k
        line = ring.x + square[1] / (square[2] * 2) if square.degree == 2 else ring.one
        partners.append(dict((line.derivative() * radicand - line * radicand.derivative() / 2).terms()))
        changed = collect(ring.express(ring.x**2 * square.leading + k) ** (-1))
        changes.append((changed, quadratic.fill("v/y", v=ring.express(line))))
    if weights := solve(dict(ring.polynomial(above).terms()), partners, ring.constants.one):
        scales = {index: ring.constants.express(weight) for index, weight in weights.items()}
        parts = (
            parts_of(changes[index][0], coefficient=scale, at=changes[index][1]) for index, scale in scales.items()
        )
        yield Move(ZERO, tuple(part for each in parts for part in each))


def trigonometric(integrand: Expression, context: Context) -> Moves:
    """x + b/(2*a) = w*sin(u), w*tan(u) or w*sec(u), whichever makes the radicand a square."""
    for quadratic in _quadratics(integrand):
        if (square := together(quadratic.fill("d/(4*a**2)", d=quadratic.discriminant))) is ZERO:
            continue
        side = context.samples.usual_sign(square, unknown=1)
        name = "tan" if side < 0 else "sin" if context.samples.usual_sign(quadratic.a) < 0 else "sec"
        width = constant_root(side * square, 2, context.samples)
        at, image = (quadratic.fill(text, w=width) for text in (f"a{name}((x + b/(2*a))/w)", f"w*{name}(u) - b/(2*a)"))
        dx_du = collect(derivative(image, "u"))
        yield from change_variable(integrand, context.samples, at, {at: U, X: image}, dx_du, at.arguments)


def euler(integrand: Expression, context: Context) -> Moves:
    """u = y + √a*x, or u = (y - √c)/x, makes both x and y rational."""
    for quadratic in _quadratics(integrand):
        if context.samples.usual_sign(quadratic.a) >= 0:
            root, texts = quadratic.a, ("y + r*x", "(u**2 - c)/(2*r*u + b)", "u - r*v")
        elif context.samples.usual_sign(quadratic.c) >= 0 and quadratic.c is not ZERO:
            root, texts = quadratic.c, ("(y - r)/x", "(2*r*u - b)/(a - u**2)", "u*v + r")
        else:
            continue
        root = constant_root(root, 2, context.samples)
        at, image = (quadratic.fill(text, r=root) for text in texts[:2])
        y = together(quadratic.fill(texts[2], r=root, v=image))
        powers = ((node, *split_exponent(node)) for node in varying_nodes(integrand))
        images = {node: collect(y ** (2 * count)) for node, base, count in powers if base is quadratic.radicand}
        yield from change_variable(integrand, context.samples, at, images | {X: image}, collect(derivative(image, "u")))
