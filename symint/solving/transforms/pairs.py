"""A table of inverse Laplace transforms of single functions. Each rule returns None for an image of another shape."""

from collections.abc import Callable
from fractions import Fraction

from symint.core.algebra.shapes import calls, coefficients, is_rational, varies
from symint.core.expression import (
    EULER,
    HALF,
    ONE,
    ZERO,
    Expression,
    Power,
    X,
    add,
    call,
    factors_of,
    fold,
    multiply,
    rebuild,
    split_exponent,
    substitute,
    symbol,
    terms_of,
)
from symint.core.expression.collecting import base_and_exponent, collect, distribute, expand
from symint.core.expression.derivative import derivative
from symint.core.expression.formulas import formula
from symint.solving.transforms.fractions import of_rational_in_root
from symint.solving.transforms.originals import TIME, Guesses, impulse

MAX_LOGARITHMS = 4
_ORDER = symbol("n'")
_HALF_ORDERS = {
    ("besselj", Fraction(-1, 2)): "cos",
    ("besselj", Fraction(1, 2)): "sin",
    ("besseli", Fraction(-1, 2)): "cosh",
    ("besseli", Fraction(1, 2)): "sinh",
}


def _over_a_power(image: Expression) -> tuple[Expression, Expression]:
    """Returns n and g, for the image g/x**n."""
    powers = [each for each in factors_of(image) if base_and_exponent(each)[0] is X]
    order = distribute(-add(*(base_and_exponent(each)[1] for each in powers)))
    return (
        (ZERO, image)
        if varies(order)
        else (order, multiply(*(each for each in factors_of(image) if each not in powers)))
    )


def _bessel(name: str, order: Expression, argument: Expression) -> Expression:
    order = distribute(order)
    if wave := _HALF_ORDERS.get((name, order.label)):
        return formula("sqrt(2)*w/(sqrt(pi)*sqrt(u))", w=call(wave, argument), u=argument)
    if order.label == -1:
        return call(name, ONE, argument) * (-1 if name == "besselj" else 1)
    return call(name, order, argument)


def _square_in(base: Expression, guesses: Guesses) -> tuple[str, Expression] | None:
    """Returns the Bessel function and the a that go with x**2 + a**2, or with x**2 - a**2."""
    if not (found := coefficients(base, 2)) or found[0] is not ONE or found[1] is not ZERO:
        return None
    is_modified = guesses.is_negative(found[2])
    return "besseli" if is_modified else "besselj", guesses.real_root(-found[2] if is_modified else found[2])


def of_power(image: Expression, guesses: Guesses) -> Expression | None:
    """log(x)**m/x**n. The original for an n that is not positive is formal, and right only in a sum that converges."""
    order, rest = _over_a_power(image)
    base, count = split_exponent(rest)
    if rest is not ONE and not (base is call("log", X) and count in range(MAX_LOGARITHMS + 1) and order is not ZERO):
        return None
    if order.symbols:
        guesses.require_positive(order)
    found = formula("t**(n - 1)/gamma(n)", n=_ORDER, t=TIME)
    for _ in range(0 if rest is ONE else int(count)):
        found = collect(-derivative(found, _ORDER.label))
    return substitute(found, {_ORDER.label: order})


def of_root(image: Expression, guesses: Guesses) -> Expression | None:
    """R(sqrt(x))*exp(-k*sqrt(x)), for a rational function R."""

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        if isinstance(node, Power) and node.base is X:
            return X ** collect(2 * node.exponent)
        return X**2 if node is X else rebuild(node, arguments)

    squared = collect(fold(image, visit))
    waves = [each for each in factors_of(squared) if base_and_exponent(each)[0] is EULER]
    exponent = expand(add(*(base_and_exponent(each)[1] for each in waves)))
    depth, rest = collect(-exponent / X), collect(squared / multiply(*waves))
    if varies(depth) or not is_rational(rest):
        return None
    if depth is not ZERO:
        guesses.require_positive(depth)
    return of_rational_in_root(rest, depth, guesses)


def of_reciprocal_exponent(image: Expression, guesses: Guesses) -> Expression | None:
    """exp(-a/x)/x**n."""
    order, rest = _over_a_power(image)
    if rest.label != "exp" or varies(scale := collect(-rest.arguments[0] * X)):
        return None
    name = "besseli" if guesses.is_negative(scale) else "besselj"
    guesses.require_positive(scale := collect(-scale) if name == "besseli" else scale)
    if order is not ZERO:
        guesses.require_positive(order)
    wave = _bessel(name, order - 1, 2 * scale**HALF * TIME**HALF)
    half = distribute((order - 1) / 2)
    return TIME**half * scale**-half * wave + (impulse(0) if order is ZERO else ZERO)


def of_quadratic_power(image: Expression, guesses: Guesses) -> Expression | None:
    """1/(x**2 + a**2)**n."""
    base, exponent = base_and_exponent(image)
    if varies(exponent) or (found := _square_in(base, guesses)) is None:
        return None
    (name, root), order = found, distribute(-exponent - HALF)
    guesses.require_positive(-exponent)
    if not isinstance(order.label, int):
        guesses.require_positive(root)
    scale = formula("sqrt(pi)*t**n/(gamma(n + 1/2)*(2*a)**n)", n=order, a=root, t=TIME)
    return scale * _bessel(name, order, root * TIME)


def of_surd(image: Expression, guesses: Guesses) -> Expression | None:
    """(x + r)**(-n), and that over r, where r = sqrt(x**2 + a**2). A power of r - x is one of x + r too."""
    for factor in factors_of(image):
        base, exponent = base_and_exponent(factor)
        for root in (each for each in _varying_factors(base) if split_exponent(each)[1] == Fraction(1, 2)):
            found, rest = _square_in(split_exponent(root)[0], guesses), collect(image / factor)
            if found is None or varies(exponent) or rest not in (ONE, collect(1 / root)):
                continue
            name, size = found
            if base is distribute(root + X):
                order, weight = distribute(-exponent), size**exponent
            elif base is distribute(root - X if name == "besselj" else X - root):
                order, weight = exponent, size**exponent
            else:
                continue
            guesses.require_positive(order if rest is ONE else order + 1)
            return weight * _bessel(name, order, size * TIME) * (order / TIME if rest is ONE else ONE)
    return None


def _varying_factors(base: Expression) -> list[Expression]:
    return [factor for term in terms_of(base) for factor in factors_of(term) if varies(factor)]


def of_two_powers(image: Expression, guesses: Guesses) -> Expression | None:
    """1/(x**m*(x + a)**n)."""
    first, rest = _over_a_power(image)
    base, exponent = base_and_exponent(rest)
    if first is ZERO or varies(exponent) or not (line := coefficients(base, 1)) or line[0] is not ONE:
        return None
    guesses.require_positive(both := distribute(first - exponent))
    if first is ONE:
        guesses.require_positive(-exponent)
        guesses.require_positive(line[1])
        return formula("lowergamma(n, a*t)/(a**n*gamma(n))", n=collect(-exponent), a=line[1], t=TIME)
    if both is distribute(2 * first):
        order, half = distribute(first - HALF), collect(line[1] / 2)
        size = collect(-half) if guesses.is_negative(half) else half
        scale = formula("sqrt(pi)*t**n*exp(-h*t)/(gamma(n + 1/2)*(2*a)**n)", n=order, h=half, a=size, t=TIME)
        return scale * _bessel("besseli", order, size * TIME)
    return formula("t**(c - 1)*hyper1f1(n, c, -a*t)/gamma(c)", c=both, n=-exponent, a=line[1], t=TIME)


def of_logarithm(image: Expression, guesses: Guesses) -> Expression | None:
    """log(x + a)/x and log(x**2 + a**2)/x."""
    order, rest = _over_a_power(image)
    if order is not ONE or rest.label != "log":
        return None
    if (line := coefficients(rest.arguments[0], 1)) and line[0] is ONE:
        guesses.require_positive(line[1])
        return formula("log(a) - Ei(-a*t)", a=line[1], t=TIME)
    if (found := _square_in(rest.arguments[0], guesses)) is None or found[0] != "besselj":
        return None
    guesses.require_positive(found[1])
    return formula("2*log(a) - 2*Ci(a*t)", a=found[1], t=TIME)


def of_special_function(image: Expression, guesses: Guesses) -> Expression | None:
    """besselk(0, a*x), besselk(0, a*sqrt(x)) and exp(a*x)*expint(n, a*x)."""
    for node in calls(image, "besselk", "expint"):
        order, argument = node.arguments
        for shape, form, text in _SPECIAL[node.label]:
            size = collect(argument / formula(shape))
            if not varies(size) and not varies(order) and image is collect(formula(form, a=size, n=order)):
                guesses.require_positive(size)
                return formula(text, a=size, n=order, t=TIME)
    return None


# For each function: its argument over a, the image, and the original.
_SPECIAL = {
    "besselk": [
        ("x", "besselk(0, a*x)", "Heaviside(t - a)/sqrt(t**2 - a**2)"),
        ("sqrt(x)", "besselk(0, a*sqrt(x))", "exp(-a**2/(4*t))/(2*t)"),
        ("sqrt(x)", "besselk(1, a*sqrt(x))/sqrt(x)", "exp(-a**2/(4*t))/a"),
    ],
    "expint": [
        ("x", "exp(a*x)*expint(n, a*x)", "a**(n - 1)/(t + a)**n"),
        ("x", "expint(n, a*x)", "a**(n - 1)*Heaviside(t - a)/t**n"),
    ],
}

PAIRS: tuple[Callable[[Expression, Guesses], Expression | None], ...] = (
    of_power,
    of_root,
    of_reciprocal_exponent,
    of_quadratic_power,
    of_surd,
    of_two_powers,
    of_logarithm,
    of_special_function,
)
