"""Generators of functions to differentiate. Each is a plain function."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations_with_replacement

from symint.algebra.expression import Expression, Rational, call, multiply, number, power, symbol

PAPER_MAX_FACTORS = 5

# Each of the paper's nine factors, as its exponents of n, x, exp(x), log(x), sin(x) and cos(x).
_FACTORS: dict[str, tuple[Rational, ...]] = {
    "n": (1, 0, 0, 0, 0, 0),
    "x": (0, 1, 0, 0, 0, 0),
    "sqrt(x)": (0, Fraction(1, 2), 0, 0, 0, 0),
    "cbrt(x)": (0, Fraction(1, 3), 0, 0, 0, 0),
    "exp(x)": (0, 0, 1, 0, 0, 0),
    "log(x)": (0, 0, 0, 1, 0, 0),
    "sin(x)": (0, 0, 0, 0, 1, 0),
    "cos(x)": (0, 0, 0, 0, 0, 1),
    "tan(x)": (0, 0, 0, 0, 1, -1),
}


def paper_functions(max_factors: int = PAPER_MAX_FACTORS) -> Iterator[Expression]:
    """Each distinct function of x that is a product of up to `max_factors` factors or their reciprocals."""
    x = symbol("x")
    choices = [tuple(side * exponent for exponent in row) for row in _FACTORS.values() for side in (1, -1)]
    products = (
        tuple(map(sum, zip(*chosen, strict=True)))
        for count in range(1, max_factors + 1)
        for chosen in combinations_with_replacement(choices, count)
    )
    for of_n, of_x, of_exp, of_log, of_sin, of_cos in dict.fromkeys(products):
        powers = (
            (symbol("n"), of_n),
            (x, of_x),
            (call("exp", multiply(number(of_exp), x)), int(of_exp != 0)),
            (call("log", x), of_log),
            (call("sin", x), of_sin),
            (call("cos", x), of_cos),
        )
        function = multiply(*(power(base, exponent) for base, exponent in powers if exponent))
        if "x" in function.symbols:
            yield function
