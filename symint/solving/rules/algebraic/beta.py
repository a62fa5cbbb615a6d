"""Incomplete beta integrals that are elliptic, although their roots are cube, fourth or sixth roots.

A product of two powers has three branch points. Its curve has genus one if their orders are (2, 4, 4), (2, 3, 6) or
(3, 3, 3). Most such products come down to a power of a quadratic, whose amplitude is counted from the vertex.
"""

from fractions import Fraction
from typing import NamedTuple

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import coefficients, degree, radicals, varies, varying_nodes
from symint.core.expression import (
    HALF,
    ONE,
    ZERO,
    Expression,
    Number,
    X,
    add,
    multiply,
    number,
    split_exponent,
    symbol,
    terms_of,
)
from symint.core.expression.angles import family_of
from symint.core.expression.collecting import collect, distribute, expand
from symint.core.expression.derivative import derivative
from symint.solving.rules.algebraic.compression import best_power, in_the_power
from symint.solving.rules.algebraic.legendre_forms import root_of_constant, short
from symint.solving.rules.formal import composed
from symint.solving.rules.moves import Context, Move, Moves, filled, parts_of
from symint.solving.rules.powers import Algebraic, constant_factor
from symint.solving.rules.rational import hermite
from symint.solving.rules.samples import Samples, is_real

# Each is ∫v**p*dr for v = 1 + e*r**2, by p and e. With r = tan(θ) or sin(θ), v is a power of cos(θ).
_QUARTERS = {
    (Fraction(-3, 4), 1): "2*elliptic_f(atan(r)/2, 2)",
    (Fraction(-1, 4), 1): "2*r/v**(1/4) - 2*legendre_e(atan(r)/2, 2)",
    (Fraction(-3, 4), -1): "2*elliptic_f(asin(r)/2, 2)",
    (Fraction(-1, 4), -1): "2*legendre_e(asin(r)/2, 2)",
}
# The same by p, with u = v**(1/3). Then r**2 is a cubic in u with one real root, and f and g are its F and E.
_THIRDS = {
    Fraction(-2, 3): "3**(3/4)*f/2",
    Fraction(-1, 3): "3**(3/4)*(1 + e*sqrt(3))*f/2 - 3**(5/4)*e*g + 3*e*r/w",
    Fraction(-4, 3): "3*r/(2*u) - 3**(3/4)*(1 + e*sqrt(3))*f/4 + 3**(5/4)*e*g/2 - 3*e*r/(2*w)",
}


def of_two_powers(integrand: Expression, found: Algebraic, context: Context) -> Moves:
    """Yields the moves for an integrand of that kind. That of a circular or hyperbolic function keeps its series,
    which is far shorter."""
    exponents = [each.label for each in found.branches.values() if isinstance(each, Number)]
    orders = {Fraction(each).denominator for each in exponents}
    if len(exponents) < len(found.branches) or not orders <= {2, 3, 4, 6} or orders == {2}:
        return
    if any(map(family_of, varying_nodes(context.samples.integrand))):
        return
    if orders == {3} and X in found.branches and 3 in map(degree, radicals(context.samples.integrand)):
        return  # The variable stands for a cube. Legendre's form would then fill a page, and jump where that is 0.
    compressed = best_power(integrand)[1]
    changed = Algebraic.of(compressed.parts[0].integrand) if compressed else found
    if not changed or changed.has_poles or changed.finite_count != 2 or changed.branch_count != 3:
        return
    power = split_exponent(compressed.parts[0].at)[1] if compressed else 1
    if not (method := _method(found, changed, power)):
        return
    if hermite.applies(integrand):
        yield from hermite.of_a_product(integrand, context)
    elif method == "vertex" and not varies(found.rational):
        yield _about_the_vertex(integrand, found, context.samples)
    elif method == "root" and compressed:
        yield from in_the_power(integrand, Fraction(power, 2))
    elif method == "root" and not varies(found.rational):
        yield _about_the_square_root(integrand, found, context.samples)
    elif method == "quotient":
        yield _by_the_quotient(integrand, changed, power)


def _method(found: Algebraic, changed: Algebraic, power: Fraction | int) -> str | None:
    """Names the way to Legendre's form. `changed` is the integrand in u = x**power."""
    parts = {base: Fraction(each.label) % 1 for base, each in changed.branches.items()}
    own = {Fraction(each.label) % 1 for each in found.branches.values()}
    if found.finite_count == 2 and len(own) == 1:
        return "vertex" if len(found.branches) == 1 or own.pop().denominator < 6 else None
    halves = [base for base, part in parts.items() if part.denominator == 2]
    # A higher root of x beside a square root is left to the substitution that gives the root of a cubic or a quartic.
    if len(parts) == 2 and len(halves) == 1 and (X not in parts or halves == [X]):
        return "root"
    is_binomial = power != 1 and X in parts and len(set(parts.values())) == 1
    return "quotient" if is_binomial and parts[X].denominator == 4 else None


def _about_the_square_root(integrand: Expression, found: Algebraic, samples: Samples) -> Move:
    """Integrates a power of one line over the square root of another. The first is a quadratic in that root."""
    line, other = sorted(found.branches, key=lambda base: found.branches[base].label.denominator)
    (a, b), (c, _) = (coefficients(each, 1) or [] for each in (line, other))
    level = together(composed(other, together(-b / a)))
    side = samples.usual_sign(ratio := together(c / (a * level)), 1)
    parabola = _Parabola(line**HALF, a / (2 * line**HALF), collect(side * ratio), side, together(other / level))
    return parabola.integrated(integrand, Fraction(found.branches[other].label), samples)


def _by_the_quotient(integrand: Expression, changed: Algebraic, power: Fraction | int) -> Move:
    """With u**4 = x**n/(a + b*x**n), only the square root of 1 - b*u**4 is left."""
    (line,) = (base for base in changed.branches if base is not X)
    b, _ = coefficients(line, 1) or []
    first, second = changed.branches[X], changed.branches[line]
    plain = collect(X ** (4 * first + 3) * (1 - b * X**4) ** (-first - second - 2))
    at = collect(X ** Fraction(power, 4) / composed(line, collect(X**power)) ** Fraction(1, 4))
    lost = collect(integrand / (composed(plain, at) * together(derivative(at, "x"))))
    return Move(ZERO, parts_of(plain, coefficient=constant_factor(lost), at=at))


def _about_the_vertex(integrand: Expression, found: Algebraic, samples: Samples) -> Move:
    """Integrates a power of a quadratic, whose exponent is between -1 and 0."""
    quadratic, p = expand(multiply(*found.branches), "x"), Fraction(next(iter(found.branches.values())).label)
    a, b, c = coefficients(quadratic, 2) or []
    offset, level = short(X + b / (2 * a)), together(c - b**2 / (4 * a))
    if p.denominator < 6 and _is_real_only_outside(integrand, offset, together(level / a), samples):
        # With u the root itself, the offset is the square root of u**n plus a constant.
        order, side = p.denominator, samples.usual_sign(a, 1)
        a, level, quadratic = (distribute(side * each) for each in (a, level, quadratic))
        plain = collect(X ** (order * (p + 1) - 1) / (X**order - level) ** HALF)
        lost = order * integrand / quadratic**p * distribute(quadratic - level) ** HALF / (2 * a * offset)
        return Move(ZERO, parts_of(plain, coefficient=collect(lost), at=collect(quadratic ** Fraction(1, order))))
    side = samples.usual_sign(ratio := together(a / level), 1)
    return _Parabola(offset, ONE, collect(side * ratio), side, short(quadratic / level)).integrated(
        integrand, p, samples
    )


class _Parabola(NamedTuple):
    """Describes v = 1 + side*bend*offset**2, where the offset is a function of x with the given slope."""

    offset: Expression
    slope: Expression
    bend: Expression
    side: int
    v: Expression

    def integrated(self, integrand: Expression, p: Fraction, samples: Samples) -> Move:
        """The integrand is slope*v**p, but for a factor that is constant on intervals."""
        offset, slope, bend, side, v = self
        if side == {3: -1, 6: 1}.get(p.denominator) and not samples.assumptions.sign(bend).value:
            # With the other sign of the bend, this form's amplitude would pass a pole. The other form's never does.
            bend, side = collect(-bend), -side
        r = collect(root_of_constant(bend, samples) * offset)
        if p.denominator == 4:
            integral = filled(_QUARTERS[p, side], r=r, v=v)
        else:
            if p.denominator == 6:  # With r/√v, the branch point at infinity changes places with the zeros of v.
                r, slope, side = collect(offset * together(bend / v) ** HALF), slope / v, -side
                p, u = p + Fraction(3, 2), collect(v ** Fraction(-1, 3))
                exponent = -p
            else:
                exponent, u = p, collect(v ** Fraction(1, 3))
            if radicals(offset):  # The vertex is an end of the domain, so r may have a corner there.
                r = filled("sqrt(w)*sqrt(u**2 + u + 1)", w=distribute(side * (u - 1)), u=u)
            integral = _in_thirds(exponent, r, u, side)
        factor = constant_factor(collect(integrand * offset / (v**p * r * slope)))
        return Move(distribute(add(*(factor * term for term in terms_of(integral)))))


def _is_real_only_outside(integrand: Expression, offset: Expression, level: Expression, samples: Samples) -> bool:
    """Returns whether a power of offset**2 + level is real beyond its zeros, and not between them.

    With a parameter of unknown sign, the vertex may be in the domain after all.
    """
    signs = (samples.assumptions.sign(each).value for each in (level, *map(symbol, samples.integrand.symbols - {"x"})))
    if next(signs) != -1 or not all(signs):
        return False
    vertex = samples.values(distribute(X - offset))[:1]
    return not is_real(samples.values(integrand, vertex))[0]


def _in_thirds(p: Fraction, r: Expression, u: Expression, side: int) -> Expression:
    e = number(side)
    q, w = filled("u**2 + u + 1", u=u), distribute(filled("sqrt(3) + e*(u - 1)", u=u, e=e))
    values = {"a": filled("2*atan(r/(3**(1/4)*sqrt(q)))", r=r, q=q), "m": filled("1/2 - e*sqrt(3)/4", e=e)}
    sign = filled("sqrt(q)/(w*sqrt(q/w**2))", q=q, w=w)
    f, g = (sign * filled(f"{name}(a, m)", **values) for name in ("elliptic_f", "legendre_e"))
    return filled(_THIRDS[p], f=f, g=g, e=e, r=r, u=u, w=w)
