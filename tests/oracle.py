"""An mpmath check that shares no code with symint: Python evaluates the text, and differences give the slope."""

import re
from fractions import Fraction
from functools import lru_cache
from itertools import dropwhile

import mpmath

DIGITS = 150
PLACES = [Fraction(place) for place in ["0.3713", "0.8291", "1.2917", "2.7193", "4.1311", "7.5377", "23.117"]]
PLACES += [-place for place in PLACES]

_CIRCULAR = ["sin", "cos", "tan", "cot", "sec", "csc"]
FUNCTIONS = ["exp", "log", "sqrt", "cbrt", "sign"] + [
    f"{inverse}{name}{hyperbolic}" for name in _CIRCULAR for inverse in ("", "a") for hyperbolic in ("", "h")
]
_NAMES = {name: getattr(mpmath, name) for name in FUNCTIONS} | {
    "Abs": abs,
    "conjugate": mpmath.conj,
    **{name: getattr(mpmath, name.lower()) for name in ("floor", "erf", "erfi", "fresnels", "fresnelc")},
    **{name: getattr(mpmath, name.lower()) for name in ("Ei", "li", "Si", "Ci")},
    "polylog": lambda order, argument: mpmath.polylog(int(order), argument),
    "RootSum": lambda polynomial, body: sum(map(body, _roots(polynomial))),
    "pi": mpmath.pi,
    "E": mpmath.e,
    "I": mpmath.j,
    "mpf": mpmath.mpf,
}


@lru_cache(maxsize=256)
def _compiled(text):
    text = re.sub(r"RootSum\(([^,]*), Lambda\((\w+), ", r"RootSum(lambda \2: \1, (lambda \2: ", text)
    return compile(re.sub(r"(?<![\w.])(\d+\.?\d*)", r"mpf('\1')", text), "<expression>", "eval")


def _roots(polynomial):
    coefficients = [mpmath.nint(each) for each in mpmath.taylor(polynomial, 0, 24)][::-1]
    return mpmath.polyroots(list(dropwhile(lambda each: not each, coefficients)), maxsteps=500, extraprec=200)


def _exact(number):
    if isinstance(number, mpmath.mpf | mpmath.mpc):
        return number
    return mpmath.mpf(Fraction(number).numerator) / Fraction(number).denominator


def value(text, point, digits=DIGITS):
    """None where the expression is undefined."""
    with mpmath.workdps(digits):
        try:
            result = +eval(_compiled(text), _NAMES | {name: _exact(number) for name, number in point.items()})
        except (ZeroDivisionError, OverflowError, ValueError):
            return None
        return result if mpmath.isfinite(result) else None


def slope(text, point, variable="x", digits=DIGITS):
    with mpmath.workdps(digits):
        step = mpmath.mpf(10) ** -(digits // 3)
        places = (point | {variable: _exact(point[variable]) + side} for side in (-step, step))
        before, after = (value(text, place, digits) for place in places)
        return (after - before) / (2 * step)


def is_real(text, point):
    result = value(text, point)
    return result is not None and abs(mpmath.im(result)) <= abs(result) * mpmath.mpf(10) ** -100


def differs(integrand, candidate, point, variable="x"):
    """Whether the candidate is undefined at the point, or its slope is not the integrand."""
    # A function that grows or turns very fast needs a second look, with a far smaller step.
    return all(_differs(integrand, candidate, point, variable, digits) for digits in (DIGITS, 8 * DIGITS))


def _differs(integrand, candidate, point, variable, digits):
    with mpmath.workdps(digits):
        step = mpmath.mpf(10) ** -(digits // 3)
        before, after = (
            value(candidate, point | {variable: _exact(point[variable]) + side}, digits) for side in (-step, step)
        )
        if before is None or after is None:
            return True
        expected = value(integrand, point, digits)
        return abs((after - before) / (2 * step) - expected) > (1 + abs(expected) + abs(after)) * mpmath.mpf(10) ** -45


def is_antiderivative(integrand, candidate, variable="x", **parameters):
    points = [parameters | {variable: place} for place in PLACES]
    defined = [point for point in points if value(integrand, point) is not None]
    real = [point for point in defined if is_real(integrand, point)]
    return not any(differs(integrand, candidate, point, variable) for point in real or defined)


def same_value(first, second, point):
    with mpmath.workdps(DIGITS):
        left, right = value(first, point), value(second, point)
        return left is None or (right is not None and abs(left - right) <= (1 + abs(left)) * mpmath.mpf(10) ** -40)
