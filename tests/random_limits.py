"""Puts random limits on integrands, and judges each result with mpmath. It shares no code with symint."""

from collections import Counter
from contextlib import suppress
from itertools import pairwise
from random import Random

import mpmath
import sympy

import symint
from tests import referee

GRID = 400
_X = sympy.Symbol("x")
_WAVES = {sympy.tan: sympy.cos, sympy.sec: sympy.cos, sympy.cot: sympy.sin, sympy.csc: sympy.sin}
_ARCS = (sympy.asin, sympy.acos, sympy.atanh, sympy.acosh, sympy.asec, sympy.acsc, sympy.acoth, sympy.asech)


def problems(rows, count, seed):
    """Each is an integrand in x, with numbers for its parameters, and its limits in either order."""
    random = Random(seed)

    def limit():
        share = sympy.Rational(random.randint(-16, 16), random.choice([2, 3, 4, 5]))
        return random.choice(
            [share, share, abs(share), sympy.Integer(random.randint(-3, 4)), share.round() * sympy.pi / 4]
        )

    for _ in range(count):
        row = random.choice(rows)
        integrand = referee.read(row["integrand"])
        others = sorted(integrand.free_symbols - {sympy.Symbol(row["variable"])}, key=str)
        numbers = {
            each: sympy.Rational(random.choice([-5, -3, 3, 4, 5, 7, 9]), random.choice([1, 2])) for each in others
        }
        integrand = integrand.subs(numbers).subs(sympy.Symbol(row["variable"]), _X)
        if not integrand.has(sympy.zoo, sympy.nan):
            yield integrand, limit(), limit()


def verdict(integrand, low, high, result):
    """One of right, wrong, missed, and unchecked if mpmath's own quadrature does not settle."""
    if result.status not in ("solved", "approximate", "diverges"):
        return "missed"
    with mpmath.workdps(40):
        function = _guarded(integrand)
        ends = [mpmath.mpf(each.evalf(45)) for each in (low, high)]
        places = _breaks(integrand, *sorted(ends))
        has_pole = any(_blows_up(function, *pair) for pair in (*pairwise(places), *pairwise(places[::-1])))
        if has_pole or result.status == "diverges":
            return "right" if has_pole == (result.status == "diverges") else "wrong"
        value, error = mpmath.quad(function, places, error=True)
        value *= 1 if ends[1] > ends[0] else -1
        shown = [result.decimal] if result.value is None else [result.decimal, result.value]
        gap = max(abs(mpmath.mpmathify(referee.number(referee.read(text), {})) - value) for text in shown)
        if gap <= 1e-13 * abs(value) + 1e-25:
            return "right"
        is_rough = error > 1e-30 * abs(value) and gap < 1e-3 * abs(value) + 1e4 * error
        return "unchecked" if is_rough or error >= 1 else "wrong"  # mpmath's estimate of its error stops at 1


def run(rows, count, seed, report=print):
    counts = Counter()
    for integrand, low, high in problems(rows, count, seed):
        (result,) = symint.integrate_many([str(integrand)], ("x", str(low), str(high)), using=["rules"])
        counts[judged := verdict(integrand, low, high, result), result.status] += 1
        if judged != "right":
            report(f"{judged}: {integrand} from {low} to {high}: {result}")
    return counts


def _guarded(expression):
    function = sympy.lambdify(_X, expression, "mpmath")

    def value(place):
        with suppress(ZeroDivisionError, ValueError):
            return found if mpmath.isfinite(found := function(place)) else mpmath.mpf(0)
        return mpmath.mpf(0)

    return value


def _guards(integrand):
    """Parts at whose zeros it may have a pole, a bend or a jump."""
    for part in sympy.preorder_traversal(integrand):
        if part.is_Pow and not (part.exp.is_Integer and part.exp > 0):
            yield from sympy.Mul.make_args(sympy.factor(part.base, deep=False))
        elif part.func in _WAVES:
            yield _WAVES[part.func](part.args[0])
        elif part.is_Function and part.func not in (sympy.exp, sympy.sin, sympy.cos):
            yield from (part.args[0] + shift for shift in ((-1, 0, 1) if part.func in _ARCS else (0,)))


def _breaks(integrand, low, high):
    """The limits, and between them each place where a guard or its derivative changes sign."""
    guards = {each.as_base_exp()[0] if each.is_Pow else each for each in _guards(integrand) if each.has(_X)}
    grid = [low + (high - low) * (index + mpmath.mpf(1) / 7) / GRID for index in range(GRID)]
    places = [low + (high - low) * share / 4 for share in range(5)] if low < high else []
    for guard in map(_guarded, guards | {each.diff(_X) for each in guards if not each.has(sympy.Abs)}):
        for part in (mpmath.re, mpmath.im):
            signs = [mpmath.sign(part(guard(place))) for place in grid]
            for (left, first), (right, second) in pairwise(zip(grid, signs, strict=True)):
                for _ in range(140 if first != second else 0):
                    middle = (left + right) / 2
                    left, right = (middle, right) if mpmath.sign(part(guard(middle))) == first else (left, middle)
                if first != second and all(abs(right - each) > 1e-9 for each in places):
                    places.append(right)
    return sorted(places) or [low, high]


def _blows_up(function, place, towards):
    """Whether distance*function fails to fall away, as the place is neared."""
    far, near = ((towards - place) * mpmath.mpf(10) ** -digits for digits in (6, 12))
    return abs(near * function(place + near)) > abs(far * function(place + far)) / 3 > 0
