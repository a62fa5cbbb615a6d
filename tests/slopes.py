"""Judges an antiderivative by its numerical derivative, with SymPy and mpmath, and with none of symint's code."""

import signal
from contextlib import contextmanager, suppress
from random import Random

import mpmath
import sympy

from tests import derivations, referee

SETTINGS, PLACES, TRIES = 3, 2, 12
DIGITS = (50, 400)  # the second is for terms that cancel
LARGEST = mpmath.mpf(10) ** 10_000  # beyond it, a function may grow too fast for a difference to give its slope
SMALLEST = mpmath.mpf(10) ** -250  # a smaller slope is lost beside a constant term, even at the most digits
_TIERS = (
    ("polylog", "erf", "Ei", "Si", "Ci", "hi(", "fresnel", "gamma", "li("),
    ("elliptic",),
    ("hyper",),
    ("appell",),
)
_FAILURES = (ArithmeticError, TypeError, ValueError, NotImplementedError, mpmath.libmp.NoConvergence)


def size(text):
    """Rubi's arctangent may have two arguments, which SymPy's refuses."""
    return sum(1 for _ in sympy.preorder_traversal(referee.read(text.replace("atan(", "arctangent("))))


def tier(text):
    """The highest class of function in it, from 0 for an elementary one."""
    return max((rank for rank, names in enumerate(_TIERS, 1) if any(name in text for name in names)), default=0)


@contextmanager
def limited(seconds):
    def stop(*_):
        raise KeyboardInterrupt

    signal.signal(signal.SIGALRM, stop)
    signal.setitimer(signal.ITIMER_REAL, seconds, 1)  # it repeats, since a finaliser would swallow the exception
    try:
        with suppress(KeyboardInterrupt):
            yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def verdict(integrand, antiderivative, variable, conditions):
    """One of right, unchecked (mpmath has no values for it), and wrong with a place."""
    if "RootSum" in antiderivative:
        settings = derivations.settings_for(integrand, variable, conditions)
        wrong = (each for each in settings if not derivations.is_right(integrand, antiderivative, variable, each))
        return next((f"wrong at {each}" for each in wrong), "right")
    given, found = referee.read(integrand), referee.read(antiderivative)
    x, random, checked = sympy.Symbol(variable), Random(0), 0
    names = sorted((given.free_symbols | found.free_symbols) - {x}, key=str)
    function, answer = (sympy.lambdify([x, *names], each, "mpmath") for each in (given, found))
    for setting in referee.settings_for(names, conditions)[:SETTINGS]:
        values = [setting[name] for name in names]
        places = [sympy.Rational(random.randint(-999, 999), random.choice([331, 997, 3001])) for _ in range(TRIES)]
        heights = {place: height for place in places if (height := _height(function, place, values))}
        real = [place for place, height in heights.items() if abs(mpmath.im(height)) < 1e-40 * abs(height)]
        for place in (real or list(heights) * given.has(sympy.I))[:PLACES]:
            slopes = (_slope(answer, place, values, digits) for digits in DIGITS)
            agreements = (None if each is None else abs(each / heights[place] - 1) < 1e-8 for each in slopes)
            if (agrees := next((each for each in agreements if each is not False), False)) is False:
                return f"wrong at {place}, {setting}"
            checked += bool(agrees)
    return "right" if checked else "unchecked"


def _value(function, place, values, digits):
    with mpmath.workdps(digits), suppress(*_FAILURES):
        value = function(*(mpmath.mpf(each.p) / each.q for each in (place, *values)))
        return value if mpmath.isfinite(value) and abs(value) < LARGEST else None
    return None


def _height(function, place, values):
    """None if it is only the rounding of a zero, or too small to compare."""
    rough, fine = (_value(function, place, values, digits) for digits in (50, 80))
    return fine if rough and fine and abs(fine) > SMALLEST and abs(rough / fine - 1) < 1e-8 else None


def _slope(function, place, values, digits):
    step = sympy.Rational(1, 10 ** (digits // 4))
    left, right = (_value(function, place + side * step, values, digits) for side in (-1, 1))
    with mpmath.workdps(digits):
        return None if left is None or right is None else (right - left) * step.q / 2
