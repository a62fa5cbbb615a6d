"""Draws exercises at random, and makes on each the mistakes that students make. SymPy alone does the calculus."""

from typing import NamedTuple

import sympy
from sympy import Rational, atan, cos, exp, log, pi, sin, sqrt

x, u, X = sympy.symbols("x u X", positive=True)


class Mistake(NamedTuple):
    words: str  # that the hint must have
    integrand: sympy.Expr
    answer: sympy.Expr
    right: sympy.Expr  # an antiderivative
    limits: tuple = ()


def _outer(random):
    """Returns a function of u, and its antiderivative."""
    n = random.randint(3, 7)
    return random.choice(
        [(cos(u), sin(u)), (sin(u), -cos(u)), (exp(u), exp(u)), (u**n, u ** (n + 1) / (n + 1)), (1 / u, log(u))]
    )


def _wave(random):
    """Returns a sine, a cosine or an exponential, and its first two integrals."""
    k = random.randint(1, 5)
    second = random.choice([sin, cos, exp])(k * x) / k**2
    return second.diff(x, 2), second.diff(x), second


def _powers(random):
    n = random.choice([2, 3, 4, 5, 7, -2, -3, Rational(1, 2), Rational(3, 2), Rational(-1, 2)]) * sympy.S.One
    c = random.randint(1, 6)
    other, integral, _ = _wave(random) if random.random() < 0.5 else (0, 0, 0)
    for words, result in [
        ("not divided by the new exponent", x ** (n + 1)),
        ("divided by the old exponent", x ** (n + 1) / n),
        ("lowered by one instead of raised", x ** (n - 1) / (n - 1)),
        *([("multiplied by the new exponent", (n + 1) * x ** (n + 1))] if n != -2 else []),
    ]:
        yield Mistake(words, c * x**n + other, c * result + integral, c * x ** (n + 1) / (n + 1) + integral)
    yield Mistake("every exponent except -1", c / x + other, -c / (2 * x**2) + integral, c * log(x) + integral)
    b = random.randint(2, 9)
    yield Mistake("the variable is in the exponent", b**x, b ** (x + 1) / (x + 1), b**x / log(b))
    yield Mistake("like a power of e", c * b**x + other, c * b**x + integral, c * b**x / log(b) + integral)


def _chains(random):
    (outer, integral), k, c = _outer(random), random.randint(2, 7), random.randint(1, 5)
    line, curve = k * x + random.randint(1, 5), x ** random.randint(2, 4) + random.randint(1, 5)
    f, whole = c * outer.subs(u, line), c * integral.subs(u, line)
    yield Mistake("the chain rule's factor was forgotten", f, whole, whole / k)
    yield Mistake("multiplied in, instead of divided out", f, whole * k, whole / k)
    scale, rate = curve.diff(x).as_coeff_Mul()
    f, right = rate * outer.subs(u, curve), integral.subs(u, curve) / scale
    yield Mistake("the chain rule's factor was forgotten", f, right * scale, right)
    yield Mistake("u was not substituted back", f, integral / scale, right)
    yield Mistake("it uses the letter X", f, right.subs(x, X), right)
    whole = exp(-k * x**2) / (2 * k)
    yield Mistake("the minus sign in the chain rule's factor", x * exp(-k * x**2), whole, -whole)
    n = random.randint(2, 3)
    f, whole = curve**n, curve ** (n + 1) / (n + 1)
    right = sympy.Poly(f, x).integrate().as_expr()
    yield Mistake("the chain rule was ignored", f, whole, right)
    yield Mistake("works only if that is a constant", f, whole / curve.diff(x), right)


def _products(random):
    (wave, first, second), c, a = _wave(random), random.randint(1, 5), random.randint(1, 5)
    f, right = c * x * wave, c * (x * first - second)
    yield Mistake("each factor was integrated separately", f, c * x**2 / 2 * first, right)
    yield Mistake("the minus sign was lost in integration by parts", f, c * x * first + c * second, right)
    yield Mistake("the second integral was left out", f, c * x * first, right)
    yield Mistake("the product rule", f, c * (x**2 / 2 * wave + x * first), right)
    k = random.randint(1, 4)
    whole = exp(a * x) * (a * sin(k * x) - k * cos(k * x))
    yield Mistake("was not solved", exp(a * x) * sin(k * x), whole / a**2, whole / (a**2 + k**2))
    yield Mistake("not divided by the new exponent", c * log(x) / x, c * log(x) ** 2, c * log(x) ** 2 / 2)
    n = random.randint(1, 4)
    power = x ** (n + 1) / (n + 1)
    yield Mistake(
        "the minus sign was lost",
        x**n * log(x),
        power * log(x) + power / (n + 1),
        power * (log(x) - Rational(1, n + 1)),
    )
    yield Mistake("integrated separately", (x**2 + a) / x, (x**3 / 3 + a * x) / (x**2 / 2), x**2 / 2 + a * log(x))
    yield Mistake("the logarithm of the denominator", c / (x**2 + a**2), c * log(x**2 + a**2), c * atan(x / a) / a)
    yield Mistake("the logarithm of the denominator", c / sqrt(x + a), c * log(sqrt(x + a)), 2 * c * sqrt(x + a))
    yield Mistake("the two are not equal", (x + a) ** 2, x**3 / 3 + a**2 * x, (x + a) ** 3 / 3)


def _wholes(random):
    parts = [random.randint(1, 5) * x ** random.randint(3, 6), _wave(random)[1], random.randint(2, 9) * x]
    f = (right := sum(parts)).diff(x)
    yield Mistake("differentiated instead of integrated", f, f.diff(x), right)
    yield Mistake("it is the integrand itself", f, f, right)
    yield Mistake("its derivative is 0", f, sympy.S.Zero, right)
    yield Mistake("its sign is wrong", f, -right, right)
    yield Mistake("constant factor", f, random.randint(2, 5) * right, right)
    yield Mistake("one term is missing", f, right - random.choice(parts), right)
    yield Mistake("was not integrated", f, right - parts[2], right)
    yield Mistake("has the wrong sign", f, right - 2 * random.choice(parts), right)
    yield Mistake("should not be there", f, right + atan(x), right)


def _values(random):
    right = random.randint(1, 5) * x ** random.randint(3, 5) + random.choice([exp(x), sin(x), log(x)])
    low, f = random.randint(2, 4), right.diff(x)
    ends = low, high = low, low + random.randint(1, 3)
    first, last = (right.subs(x, end) for end in ends)
    for words, answer in [
        ("the limits were exchanged", first - last),
        ("the lower limit was left out", last),
        ("the upper limit was left out", -first),
        ("the values at the two limits were added", last + first),
        ("the limits were not put in", right),
        ("the limits were put into the integrand", f.subs(x, high) - f.subs(x, low)),
        ("brackets were lost", last + first - 2 * right.args[0].subs(x, low)),
        ("no + C", last - first + sympy.Symbol("C")),
        ("it is off by a constant factor", (last - first) * random.choice([2, 3, Rational(1, 2)])),
        ("it is too large", last - first + Rational(1, 7)),
    ]:
        yield Mistake(words, f, answer, right, ends)
    (outer, integral), curve = _outer(random), x**2 + random.randint(1, 5)
    kept = integral.subs(u, high) - integral.subs(u, low)
    yield Mistake("the old limits were kept", 2 * x * outer.subs(u, curve), kept, integral.subs(u, curve), ends)
    k, c = random.randint(2, 5), random.randint(1, 5)
    whole = sin(k * x)
    yield Mistake("the chain rule's factor", cos(k * x), whole.subs(x, high) - whole.subs(x, low), whole / k, ends)
    angle = sympy.Integer(random.choice([30, 45, 60]))
    yield Mistake("degrees", c / (1 + x**2), c * angle, c * atan(x), (0, sympy.tan(angle * pi / 180)))
    yield Mistake("degrees", c * cos(x), c * sin(high * pi / 180), c * sin(x), (0, high))
    right = -c / (x - low) ** random.choice([1, 3])
    ends = low - random.randint(1, 3), high
    yield Mistake("diverges there", right.diff(x), right.subs(x, high) - right.subs(x, ends[0]), right, ends)


ANTIDERIVATIVES = (_powers, _chains, _products, _wholes)
VALUES = (_values,)
