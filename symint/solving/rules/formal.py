"""Changes of variable that take roots apart as if every factor were positive, and then mend the sign.

sqrt(u*v) = sqrt(u)*sqrt(v) and sqrt(u**2) = u hold near one chosen place. Elsewhere they can be wrong only by a
factor that is constant on intervals, such as sign(x), and such a factor passes through an integral.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import combinations

import numpy as np

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import ALGEBRAIC, degree, is_rational, radicals, varies
from symint.core.expression import (
    MINUS_ONE,
    ONE,
    ZERO,
    Call,
    Expression,
    Number,
    Power,
    Product,
    Rational,
    Symbol,
    X,
    call,
    factors_of,
    fold,
    multiply,
    number,
    rename,
    split_exponent,
)
from symint.core.expression.angles import in_sines
from symint.core.expression.collecting import base_and_exponent, collect, distribute, expand, recollect, replaced
from symint.core.expression.derivative import derivative
from symint.core.numerics.floats import Values
from symint.solving.rules.moves import Move, Moves, parts_of
from symint.solving.rules.powers import formal_powers
from symint.solving.rules.samples import Samples, are_close, is_real

UNRELIABLE = 0.12  # the share of samples that rounding may spoil


def constant_root(constant: Expression, order: int, samples: Samples) -> Expression:
    """Returns a short root of a constant: `2*a*sqrt(b)` for the square root of `4*a**2*b`."""
    constant, outside, inside = collect(constant), list[Expression](), list[Expression]()
    for factor in factors_of(constant if isinstance(constant, Number) else together(constant)):
        base, count = split_exponent(factor)
        whole = count // order if base.symbols and isinstance(count, int) else 0
        is_negative = whole and order % 2 == 0 and samples.values(base)[0].real < 0
        if isinstance(factor, Number) and factor.label:
            outside.append(collect(number(max(factor.label, -factor.label)) ** Fraction(1, order)))
            inside.append(MINUS_ONE if factor.label < 0 else ONE)
        elif isinstance(base, Symbol) and order > 2 and samples.usual_sign(base) > 0:
            outside.append(collect(base ** Fraction(count, order)))
        else:
            outside.append(collect((distribute(-base) if is_negative else base) ** whole))
            inside.append(collect(base ** (count - whole * order)))
    radicand = collect(multiply(*inside))
    return collect(
        multiply(*outside, min(expand(radicand), radicand, key=lambda each: each.size) ** Fraction(1, order))
    )


class Formal:
    """Simplifies roots in a way that is right near `place`."""

    def __init__(self, samples: Samples, place: complex) -> None:
        self._samples, self._place = samples, np.array([place], dtype=complex)
        self.taken_positive: list[Expression] = []

    def __call__(self, expression: Expression) -> Expression:
        split = self.split(expression)
        if is_rational(split):
            return together(split)
        merged = fold(_shortest(split), _merge_roots)
        return merged if merged is split else _shortest(merged)

    def split(self, expression: Expression) -> Expression:
        """Takes roots apart, so that each radicand is an irreducible factor."""
        return fold(expression, self._visit)

    def _visit(self, node: Expression, arguments: list[Expression]) -> Expression:
        if isinstance(node, Call) and varies(node) and len(arguments) == 1:
            return collect(call(node.label, min(*arguments, together(arguments[0]), key=lambda each: each.size)))
        if not (isinstance(node, Power) and varies(arguments[0])) or isinstance(arguments[1].label, int):
            return recollect(node, arguments)
        constant, powers = [], []
        for factor in factors_of(together(arguments[0])):
            base, count = base_and_exponent(factor)
            if not varies(factor):
                constant.append(factor)
                continue
            if isinstance(count.label, int) and self._samples.values(base, self._place)[0].real < 0:
                base = distribute(-base)
                constant.append(collect(MINUS_ONE**count))
            self.taken_positive.append(base)
            powers.append(collect(base ** (count * arguments[1])))
        return collect(multiply(self._constant_power(collect(multiply(*constant)), arguments[1]), *powers))

    def _constant_power(self, constant: Expression, exponent: Expression) -> Expression:
        if not isinstance(exponent, Number):
            return collect(constant**exponent)
        return collect(constant_root(constant, exponent.label.denominator, self._samples) ** exponent.label.numerator)


def _shortest(expression: Expression) -> Expression:
    joined = together(expression)
    return joined if degree(joined) <= ALGEBRAIC or joined.size <= expression.size else expression


def _merge_roots(node: Expression, arguments: list[Expression]) -> Expression:
    node = recollect(node, arguments)
    if not isinstance(node, Product):
        return node
    others, radicands = [], defaultdict[Rational, list[Expression]](list)
    for factor in node.arguments:
        base, exponent = split_exponent(factor)
        whole, part = divmod(exponent, 1) if varies(base) else (exponent, 0)
        others.append(collect(base**whole))
        if part:
            radicands[part].append(base)
    if all(len(bases) < 2 for bases in radicands.values()):
        return node
    return collect(multiply(*others, *(expand(collect(multiply(*bases))) ** part for part, bases in radicands.items())))


def reference_place(integrand: Expression, at: Expression, samples: Samples) -> complex:
    """Returns a value of `at` at an ordinary point of the domain, and if possible a real one."""
    values, domain = samples.values(at), samples.domain(integrand)
    return complex(values[np.argmax(real if (real := domain & is_real(values)).any() else domain)])


def change_variable(
    integrand: Expression,
    samples: Samples,
    at: Expression,
    images: Mapping[Expression, Expression],
    dx_du: Expression,
    signs: Sequence[Expression] = (),
) -> Moves:
    """Yields the move for the substitution u = `at`.

    `images` gives parts of the integrand in u, and `dx_du` is dx/du. `signs` are the functions of x that the images
    take to be positive.
    """
    changed = collect(replaced(integrand, images) * dx_du)
    if varies(changed):
        return
    formal = Formal(samples, reference_place(integrand, at, samples))
    changed = formal(collect(rename(changed, {"u": "x"})))
    suspects = [X, *signs, *(composed(each, at) for each in formal.taken_positive)]
    if (factor := _lost_factor(integrand, changed, at, suspects, samples)) is not None:
        yield Move(ZERO, parts_of(changed, coefficient=factor, at=at))


def composed(outer: Expression, inner: Expression) -> Expression:
    return outer if inner is X else replaced(outer, {X: inner})


def _lost_factor(
    integrand: Expression, changed: Expression, at: Expression, suspects: Sequence[Expression], samples: Samples
) -> Expression | None:
    """Returns the integrand divided by changed(at)*at', if that is constant on intervals."""
    du_dx = derivative(at, "x")
    with np.errstate(all="ignore"):
        ratios = samples.values(integrand) / (samples.values(changed, samples.values(at)) * samples.values(du_dx))
    usable = samples.domain(integrand) & np.isfinite(ratios) & (ratios != 0)
    reliable = usable & are_close(abs(ratios), 1)
    if reliable.sum() <= (1 - UNRELIABLE) * usable.sum():
        return None
    ratios = np.round(ratios[reliable], 4)
    if samples.is_generic and any(len(each.symbols) > 1 for each in (*radicals(integrand), *suspects[1:])):
        exact = collect(in_sines(integrand) / in_sines(composed(changed, at) * du_dx))  # the samples show one setting
        if not formal_powers(exact):
            return together(exact)
    if (ratios == 1).all():
        return ONE
    suspects = sorted(dict.fromkeys(suspects), key=lambda each: each.size)[:8]
    sides = {each: _sides(samples.values(each)[reliable]) for each in suspects}
    for chosen in (group for count in range(4) for group in combinations(suspects, count)):
        product = np.prod([sides[each] for each in chosen], axis=0)
        for side in (1, -1):
            if (ratios == side * product).all():
                return collect(multiply(number(side), *(call("sign", each) for each in chosen)))
    return together(integrand / (composed(changed, at) * du_dx))


def _sides(values: Values) -> Values:
    return np.where(is_real(values), np.sign(values.real), np.nan)
