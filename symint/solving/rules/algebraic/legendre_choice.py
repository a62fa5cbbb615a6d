"""Chooses the Legendre form whose amplitude is real and continuous where a square root is real.

The choice rests on values at a few points between the roots. It only steers: the verifier judges what comes of it.
"""

from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

import numpy as np

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import coefficients, degree, varying_nodes
from symint.core.expression import (
    HALF,
    MINUS_ONE,
    ONE,
    ZERO,
    Call,
    Expression,
    Power,
    X,
    call,
    factors_of,
    multiply,
    nodes,
    number,
    split_exponent,
    symbol,
)
from symint.core.expression.angles import CIRCULAR, family_of
from symint.core.expression.collecting import collect, expand, split_constant
from symint.core.expression.derivative import derivative
from symint.core.expression.limits import TooLargeError
from symint.core.expression.signs import Sign, Signs
from symint.core.numerics.floats import Values, evaluate
from symint.solving.rules.algebraic.legendre_forms import (
    SIDE,
    Form,
    OneComplexPair,
    Place,
    RealRoots,
    Tangent,
    TwoComplexPairs,
    root_of_constant,
    short,
)
from symint.solving.rules.formal import composed, constant_root
from symint.solving.rules.moves import filled
from symint.solving.rules.powers import Powers
from symint.solving.rules.rational.splitting import any_root, roots_of
from symint.solving.rules.samples import Samples, is_real

USUAL, OTHERS = 12, 60  # settings of the parameters: positive ones, and ones of any sign


class Choice(NamedTuple):
    form: Form
    side: Expression = ONE  # what `SIDE` stands for
    is_folded: bool = False  # whether the form is for Abs(x), which is SIDE*x


def choose_form(branches: Powers, kernel: Expression, samples: Samples, is_square: bool, has_poles: bool) -> Choice:
    """`is_square` says that x stands for an even power of the variable, so that it turns back at 0."""
    roots, pairs = _split(branches, samples)
    if len(pairs) == 2 and all(_is_negative(_discriminant(each), samples) for each in pairs):
        return Choice(_two_complex_pairs(pairs[0], pairs[1], samples))
    # Beside two other roots, a quadratic with open signs is split too. The form for a pair would be slow to prove.
    is_open = len(roots) == 2 and any(
        each in branches and samples.usual_sign(_discriminant(each)) == 0 for each in pairs
    )
    while len(pairs) > (0 if is_open else 1):
        roots += roots_of(pairs.pop(), samples)
    chooser = _Chooser(roots, pairs[0] if pairs else None, kernel, samples, is_square)
    return chooser.with_a_pair(has_poles) if pairs else chooser.with_real_roots()


def _discriminant(quadratic: Expression) -> Expression:
    a, b, c = coefficients(quadratic, 2) or []
    return together(b**2 - 4 * a * c)


def _is_negative(constant: Expression, samples: Samples) -> bool:
    return samples.assumptions.sign(constant) is Sign.NEGATIVE


def _split(branches: Powers, samples: Samples) -> tuple[list[Expression], list[Expression]]:
    """Returns the roots that are taken one by one, and the quadratics whose roots are complex, or may be."""
    roots, pairs = list[Expression](), list[Expression]()
    for base in branches:
        square = _discriminant(base) if degree(base) == 2 else ONE
        if is_real(samples.values(square))[0] and samples.usual_sign(square) <= 0:
            pairs.append(base)
        elif (cubic := coefficients(base, 3)) and cubic[1:3] == [ZERO, ZERO]:
            roots.append(root := _real_cube_root(together(-cubic[3] / cubic[0]), samples))
            pairs.append(filled("x**2 + r*x + r**2", r=root))
        else:
            roots += roots_of(base, samples)
    return roots, pairs


def _real_cube_root(constant: Expression, samples: Samples) -> Expression:
    """Returns a cube root that is real for each sign of the constant, unless the integrand holds a principal one."""
    if side := samples.assumptions.sign(constant).value:
        return collect(side * any_root(together(side * constant), 3, samples))
    powers = (node for node in nodes(samples.integrand) if isinstance(node, Power) and "x" not in node.symbols)
    if any(each.symbols and split_exponent(each)[1].denominator == 3 for each in powers):
        return collect(-any_root(together(-constant), 3, samples))
    return filled("c*(c**-2)**(1/3)", c=constant)


def _two_complex_pairs(first: Expression, second: Expression, samples: Samples) -> TwoComplexPairs:
    """With x on a line in tan(θ), the first quadratic is sec(θ)², and the second is that times a sinusoid in 2*θ."""
    first, second = sorted((first, second), key=lambda each: constant_root(-_discriminant(each), 2, samples).size)
    a, b, _ = coefficients(first, 2) or []
    centre, width = together(-b / (2 * a)), constant_root(together(-_discriminant(first) / (4 * a**2)), 2, samples)
    p, q, r = (together(each) for each in coefficients(expand(composed(second, centre + width * X)), 2) or [])
    if q is ZERO:
        raise TooLargeError  # the two have one centre, so a shift makes the quartic even
    half = together((r - p) / (2 * p))
    swing = constant_root(together(half**2 + (q / (2 * p)) ** 2), 2, samples)
    turn, line = short(2 * p * (half - swing) / q), short((X - centre) / width)
    return TwoComplexPairs(
        short(-1 / turn),
        short(centre - width * turn),
        short(centre + width / turn),
        short(2 * swing / (half + 1 + swing)),
        filled("atan(v) + atan(g)", v=line, g=turn),
        (short(line + turn), short(1 - turn * line)),
    )


class _Chooser:
    """Holds one point in each interval between the roots, for many settings, and whether the kernel is real there."""

    def __init__(
        self, roots: list[Expression], pair: Expression | None, kernel: Expression, samples: Samples, is_square: bool
    ) -> None:
        self._roots, self._pair, self._samples, self._is_square = roots, pair, samples, is_square
        families = set(map(family_of, varying_nodes(samples.integrand))) - {None}
        self._is_circular, parameters = CIRCULAR in families, samples.integrand.symbols - {"x"}
        # With parameters, a hyperbolic function keeps the short form in an imaginary angle.
        self._has_angle = self._is_circular or bool(families and parameters)
        self._has_open_signs = not all(samples.assumptions.sign(symbol(name)).value for name in parameters)
        self._setting, self._is_usual = samples.settings(USUAL, OTHERS)
        with np.errstate(all="ignore"):
            ends = np.sort([self._value(each).real for each in roots], axis=0)
            reach = 1 + abs(ends).max(axis=0)
            self._places = np.array([ends[0] - reach, *(ends[1:] + ends[:-1]) / 2, ends[-1] + reach]) + 0j
            allowed = self._places.real > 0 if is_square else np.ones(self._places.shape, dtype=bool)
            real = allowed & is_real(self._value(kernel, self._places))
        self._domain = real if real.any() else allowed

    def _value(self, expression: Expression, places: Values | None = None) -> Values:
        values = evaluate(expression, {**self._setting, "x": places}, {})
        return np.broadcast_to(values, self._is_usual.shape if places is None else places.shape)

    def _must_start_at_zero(self) -> bool:
        """Returns whether the domain reaches the turning point of a square. F must vanish there, or it would jump."""
        if not (self._is_square and ZERO in self._roots):
            return False
        nearest = np.where(self._places.real > 0, self._places.real, np.inf).min(axis=0)
        return self._has_open_signs or bool((self._domain & (self._places.real == nearest)).any())

    def with_real_roots(self) -> Choice:
        roots = self._roots
        others = [each for each in roots if each not in (ZERO, ONE, MINUS_ONE)]
        if self._has_angle and self._is_square and {ZERO, ONE} <= set(roots) and len(roots) == 3:
            return Choice(RealRoots.of(ZERO, ONE, next(each for each in roots if each not in (ZERO, ONE)), None))
        has_turns = self._has_angle and not self._is_square and {ONE, MINUS_ONE} <= set(roots)
        if has_turns and len(roots) == 3:
            return Choice(RealRoots.of(ONE, MINUS_ONE, (others or [ZERO])[0], None))
        if has_turns and self._is_circular and len(others) == 1:
            # On each side of its zero, a cosine turns back at one of ±1, and the amplitude is counted from there.
            return Choice(RealRoots.of(ONE, ZERO, SIDE * others[0], MINUS_ONE), call("sign", X), is_folded=True)
        starts = [ZERO] if self._must_start_at_zero() else [ONE] if has_turns else roots
        places: list[Place] = [*roots, None][:4]
        orders = [each for each in permutations(places) if each[0] in starts]
        values = {each: self._value(each) for each in roots}
        faults = {
            order: self._faults(values[order[0] or ZERO], [values.get(each) if each else None for each in order])
            for order in orders
        }
        least = min(faults.values())
        is_quick = len(roots) == 3 or not self._has_open_signs
        if least[0] and is_quick and len(lines := [each for each in roots if each not in starts[:1]]) >= 2:
            # Every such amplitude meets its branch cut. That of the other form never does.
            self._roots, self._pair = [starts[0], *lines[2:]], collect((X - lines[0]) * (X - lines[1]))
            return self.with_a_pair(has_poles=True)
        best = [order for order in orders if faults[order] == least]
        best = [order for order in best if order[3] is None] or best
        forms = [RealRoots.of(order[0] or ZERO, *order[1:]) for order in best[:8]]
        form = min(forms, key=lambda form: 2 * together(form.variable).size + form.m.size)
        return Choice(replace(form, has_one_interval=least[1] == -8))

    def _faults(self, zero: Values, order: list[Values | None]) -> tuple[bool, int, bool]:
        """Returns whether φ meets its branch cut for positive parameters, less the eighths of their domain on which
        φ and the integrals are real, and whether it meets the cut for any parameters."""
        _, at_one, at_reciprocal, pole = order

        def ratio(place: Values | None) -> Values:
            return (
                np.ones(1, dtype=complex) if place is None else (place - zero) / (1 if pole is None else place - pole)
            )

        with np.errstate(all="ignore"):
            w, mw = (ratio(self._places) / ratio(each) for each in (at_one, at_reciprocal))
            real, usual = is_real(w) & is_real(mw), self._domain & self._is_usual
            is_on_the_cut = self._domain & real & (w.real > 1) & (mw.real > 1)
            is_plain = usual & real & (w.real > 0) & (w.real < 1) & (mw.real < 1)
        share = round(8 * is_plain.sum() / max(usual.sum(), 1))
        return bool((is_on_the_cut & usual).any()), -share, bool(is_on_the_cut.any())

    def with_a_pair(self, has_poles: bool) -> Choice:
        pair = expand(self._pair or ONE)
        is_of_sinh = self._has_angle and not (self._is_circular or self._is_square) and pair is filled("x**2 + 1")
        if is_of_sinh and len(self._roots) == 1:
            return Choice(RealRoots.of(filled("-I"), filled("I"), self._roots[0], None))
        zero, *others = sorted(self._roots, key=lambda each: (each is not ZERO, each.size))
        pole = others[0] if others else None
        a, b, c = coefficients(pair, 2) or []
        near = together(composed(pair, zero))
        if pole is None:
            middle, far = together(composed(collect(derivative(pair, "x")), zero) / 2), a
            if self._is_circular and not (self._is_square or has_poles) and (zero, middle, near) == (ZERO, ZERO, a):
                return Choice(Tangent(ONE, ZERO, None, number(2)))
        else:
            middle, far = together(-a * zero * pole - b * (zero + pole) / 2 - c), together(composed(pair, pole))
        size = root_of_constant(together(far / near), self._samples)
        ratio = Form(ONE, zero, pole, ONE).variable
        side, meaning = self._side(ratio, size)
        quadratic = pair / near * (1 if pole is None else ((zero - pole) / (X - pole)) ** 2)
        m = HALF - side * middle / (2 * size * near)
        spelling = short(side * size * ratio)
        if side is SIDE and isinstance(signed := split_constant(meaning, X)[1], Call):
            rest = collect(size * together(ratio * meaning / (signed * signed.argument)))
            spelling = collect(rest * signed * signed.argument) if rest.size < spelling.size else spelling
        return Choice(OneComplexPair(collect(side * size), zero, pole, m, quadratic, spelling), meaning)

    def _side(self, ratio: Expression, size: Expression) -> tuple[Expression, Expression]:
        """Returns the sign that makes w positive on the domain, or `SIDE` and what that stands for."""
        signs = set(np.sign(self._value(collect(size * ratio), self._places).real[self._domain]))
        if len(signs) == 1 and not self._has_open_signs:
            return number(int(signs.pop()) or 1), ONE
        # A square root is positive or imaginary, but the factors that were taken out of it may be negative.
        outside = multiply(*(each for each in factors_of(size) if each.symbols and Signs().is_real(each)))
        argument = together(outside * (ratio / X if self._must_start_at_zero() else ratio))
        if "x" not in argument.symbols and (known := self._samples.assumptions.sign(argument).value):
            return number(known), ONE
        return SIDE, collect(call("sign", short(argument)))
