"""Circular and hyperbolic functions of a linear argument."""

from typing import NamedTuple

import numpy as np

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import degree, is_rational, linear_coefficient, radicals, varies, varying_nodes
from symint.core.expression import (
    ZERO,
    Expression,
    Number,
    X,
    add,
    call,
    factors_of,
    fold,
    number,
    replace,
    split_coefficient,
    split_exponent,
    terms_of,
)
from symint.core.expression.angles import CIRCULAR, Family, family_of, in_sines, in_single_angles, products_to_sums
from symint.core.expression.collecting import collect, expand, replaced
from symint.core.expression.derivative import derivative
from symint.core.expression.values import common_measure
from symint.solving.rules.formal import change_variable, composed
from symint.solving.rules.moves import Context, Move, Moves, U, filled, parts_of, rewritten
from symint.solving.rules.rational import hermite
from symint.solving.rules.samples import PLACES, Samples, are_close

HIGH_ORDER = 3  # of a pole

# What u stands for; then the sine, the cosine and dx/du in u, where cosine**2 = 1 + k*sine**2.
_SUBSTITUTIONS = {
    "sine": ("{0}(x)", "u", "sqrt(1 + k*u**2)", "1/sqrt(1 + k*u**2)"),
    "cosine": ("{1}(x)", "sqrt(k*u**2 - k)", "u", "k/sqrt(k*u**2 - k)"),
    "tangent": ("{2}(x)", "u/sqrt(1 - k*u**2)", "1/sqrt(1 - k*u**2)", "1/(1 - k*u**2)"),
    "cotangent": ("1/{2}(x)", "1/sqrt(u**2 - k)", "u/sqrt(u**2 - k)", "1/(k - u**2)"),
    "half": ("{2}(x/2)", "2*u/(1 - k*u**2)", "(1 + k*u**2)/(1 - k*u**2)", "2/(1 - k*u**2)"),
}


class Monomial(NamedTuple):
    family: Family
    sines: int
    cosines: int

    def expression(self, more_sines: int = 0, more_cosines: int = 0) -> Expression:
        sine, cosine = collect(call(self.family.sine, X)), collect(call(self.family.cosine, X))
        return collect(sine ** (self.sines + more_sines) * cosine ** (self.cosines + more_cosines))


def _monomial(integrand: Expression) -> Monomial | None:
    counts = dict(map(split_exponent, factors_of(split_coefficient(in_sines(integrand))[1])))
    family = family_of(next(iter(counts)))
    if family is None or not all(isinstance(count, int) for count in counts.values()):
        return None
    sines, cosines = (int(counts.pop(collect(call(name, X)), 0)) for name in family[:2])
    return None if counts else Monomial(family, sines, cosines)


def _trigonometric_calls(integrand: Expression) -> list[Expression]:
    return [node for node in varying_nodes(integrand) if family_of(node)]


def powers(integrand: Expression, context: Context) -> Moves:
    """sin**m*cos**n is rational in cos if m is odd, in sin if n is odd, and in tan if m + n is even."""
    is_low = all(node.arguments[0] in (X, collect(2 * X)) for node in _trigonometric_calls(integrand))
    if is_low and (monomial := _monomial(in_single_angles(integrand))):
        _, sines, cosines = monomial
        odd = sorted((count, name) for count, name in ((sines, "cosine"), (cosines, "sine")) if count % 2)
        names = [name for count, name in odd if count > 0]
        if (sines + cosines) % 2 == 0 and min(sines, cosines) < 0:
            names.append("tangent")
        names += [name for count, name in odd if count == -1]
        if names:
            yield from _substitute(integrand, context, names[0])


def reduction_formula(integrand: Expression, _: Context) -> Moves:
    """(n + 1)*I(m, n) = (m + n + 2)*I(m, n + 2) - sin**(m + 1)*cos**(n + 1), where I(m, n) = ∫sin**m*cos**n, and its
    twin that raises m."""
    if not (monomial := _monomial(integrand)) or min(monomial[1:]) >= -1:
        return
    family, sines, cosines = monomial
    step, scale = ((0, 2), -1 - cosines) if cosines < -1 else ((2, 0), sines + 1)
    weight = -(sines + cosines + 2) * (1 if cosines < -1 else family.sign)
    rest = collect(number(weight) / scale * monomial.expression(*step))
    yield Move(collect(number(scale) ** (-1) * monomial.expression(1, 1)), parts_of(rest))


def product_to_sum(integrand: Expression, _: Context) -> Moves:
    """2*sin(a)*cos(b) = sin(a + b) + sin(a - b), and its like, which also lower a square."""
    bases = [(base, count) for base, count in map(split_exponent, varying_nodes(in_sines(integrand)))]
    is_polynomial = all(
        (isinstance(count, int) and count > 0) or not _trigonometric_calls(base) for base, count in bases
    )
    if not (_trigonometric_calls(integrand) and is_polynomial):
        return
    if (lowered := products_to_sums(integrand, "x")) is not expand(in_sines(integrand), "x"):
        yield rewritten(*terms_of(lowered))


def _common_frequency(integrand: Expression) -> Expression | None:
    """The greatest a such that each angle is a whole multiple of a*x, plus a constant."""
    frequencies = [linear_coefficient(node.arguments[0]) for node in _trigonometric_calls(integrand)]
    if not (frequencies and all(frequencies)):
        return None
    multiples, cores = zip(*map(split_coefficient, filter(None, frequencies)), strict=True)
    return collect(common_measure(multiples) * cores[0]) if len(set(cores)) == 1 else None


def is_in_a_multiple_angle(integrand: Expression, beyond: int = 2) -> bool:
    """Then `common_angle` must go first: multiplying out cos(9*x) raises the degree ninefold. A double angle does no
    harm, since tan(x) is its half-angle tangent."""
    frequency = _common_frequency(integrand)
    return isinstance(frequency, Number) and frequency.label > beyond


def common_angle(integrand: Expression, _: Context) -> Moves:
    """u = a*x, where each angle is a whole multiple of that, plus a constant."""
    if (frequency := _common_frequency(integrand)) and (angle := collect(frequency * X)) is not X:
        inverse = collect(X * X / angle)
        yield Move(ZERO, parts_of(composed(integrand, inverse), coefficient=collect(X / angle), at=angle))


def by_symmetry(integrand: Expression, context: Context) -> Moves:
    """Bioche's rules: u = sin(x), cos(x) or tan(x), whichever brings in no new root."""
    allowed, ruled_out = len(radicals(integrand)), _broken_symmetries(integrand, context.samples)
    names = [name for name in ("sine", "cosine", "tangent") if name not in ruled_out]
    if any(_is_in_the_cotangent(radicand) for radicand in radicals(integrand)):
        names.append("cotangent")
    moves = [move for name in names for move in _substitute(integrand, context, name)]
    fitting = [move for move in moves if move.parts and len(radicals(move.parts[0].integrand)) <= allowed]
    # sqrt(sin(x)) is better written sqrt(u) than (1 - u**2)**(1/4).
    order = max(radicals(integrand).values(), default=1)
    fitting = [
        move for move in fitting if max(radicals(move.parts[0].integrand).values(), default=1) <= order
    ] or fitting
    yield from sorted(fitting, key=lambda move: (varies(move.parts[0].coefficient), move.parts[0].integrand.size))


def _is_in_the_cotangent(radicand: Expression) -> bool:
    """Whether it is a sum that has a pole where the sine vanishes. With u = tan(x), its root would lose a sign."""
    powers = map(split_exponent, varying_nodes(in_sines(radicand)))
    return len(terms_of(radicand)) > 1 and any(base.label in ("sin", "sinh") and count < 0 for base, count in powers)


def _broken_symmetries(integrand: Expression, samples: Samples) -> list[str]:
    """The substitutions that must bring a root into a rational function of the sine and the cosine."""
    found = _trigonometric_calls(integrand)
    if not found or len(families := set(map(family_of, found))) > 1:
        return []
    if not is_rational(replace(integrand, dict.fromkeys(found, X))):
        return []
    place, half_turn = PLACES[0], np.pi * (1 if CIRCULAR in families else 1j)
    value, *images = samples.values(integrand, np.array([place, half_turn - place, -place, half_turn + place]))
    tests = zip(("sine", "cosine", "tangent"), images, (-value, -value, value), strict=True)
    return [name for name, image, wanted in tests if np.isfinite(image) and not are_close(image, wanted)]


def half_angle(integrand: Expression, context: Context) -> Moves:
    """u = tan(x/2) makes both the sine and the cosine rational.

    It doubles the degree of each pole, so Hermite's reduction goes first where one of high order has parameters.
    """
    if radicals(integrand) and all(node.label in ("tanh", "coth") for node in _trigonometric_calls(integrand)):
        return  # u = tanh(x) or coth(x) leaves roots of half the degree.
    powers = map(split_exponent, factors_of(integrand))
    has_high_pole = any(count <= -HIGH_ORDER and varies(base) and len(base.symbols) > 2 for base, count in powers)
    reduced = list(_with_simple_poles(integrand, context)) if has_high_pole else []
    yield from reduced or _substitute(integrand, context, "half")


def _with_simple_poles(integrand: Expression, context: Context) -> Moves:
    """∫R(u) dx = S(u)*u' + ∫T(u) dx, for u = sin(x) or cos(x), where the rational function T has simple poles."""
    found = _trigonometric_calls(integrand)
    if not found or any(node.arguments[0] is not X for node in found) or not (family := family_of(found[0])):
        return
    for name in ("sine", "cosine"):
        at, sine, cosine, dx_du = (filled(text.format(*family), k=number(family.sign)) for text in _SUBSTITUTIONS[name])
        images = {collect(call(family.sine, X)): sine, collect(call(family.cosine, X)): cosine}
        if varies(changed := replaced(in_sines(integrand), images)):
            return
        rational, dx_du = (replaced(each, {U: X}) for each in (changed, dx_du))
        if is_rational(rational := together(rational)):
            for move in hermite.of_a_product(collect(rational * dx_du), context):
                left = add(*(part.coefficient * part.integrand for part in move.parts))
                known, rest = (composed(together(each), at) for each in (move.known * dx_du, left / dx_du))
                yield Move(collect(known * derivative(at, "x")), parts_of(rest))
            return


def _substitute(integrand: Expression, context: Context, name: str) -> Moves:
    found = _trigonometric_calls(integrand)
    has_bare_x = fold(integrand, lambda node, inner: node is X or any(inner), dict.fromkeys(found, False))
    if has_bare_x or not found or any(degree(node.arguments[0]) != 1 for node in found):
        return
    if not (family := family_of(found[0])) or is_in_a_multiple_angle(integrand, 1 if name == "half" else 2):
        return
    at, sine, cosine, dx_du = (filled(text.format(*family), k=number(family.sign)) for text in _SUBSTITUTIONS[name])
    images = {collect(call(family.sine, X)): sine, collect(call(family.cosine, X)): cosine}
    yield from change_variable(in_single_angles(integrand), context.samples, at, images, dx_du, list(images))
