"""Generators of functions to differentiate. Each is a plain function from an index, so any worker can make any one."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement
from random import Random

from symint.core.expression import Expression, Rational, call, multiply, number, power, symbol

CORPORA = ("paper", "general", "wide", "expanded", "long")
PAPER_MAX_FACTORS = 5
MAX_FACTORS = 16

Exponents = tuple[Rational, ...]

# The paper's nine factors, in families that cannot cancel each other. Each is given by its exponents.
_FAMILIES: tuple[tuple[Exponents, ...], ...] = (
    ((1,),),  # n
    ((1,), (Fraction(1, 2),), (Fraction(1, 3),)),  # x, sqrt(x), cbrt(x)
    ((1,),),  # exp(x)
    ((1,),),  # log(x)
    ((1, 0), (0, 1), (1, -1)),  # sin(x), cos(x), tan(x)
)


def paper_space_size(max_factors: int) -> int:
    """How many distinct products there are of up to `max_factors` factors or their reciprocals."""
    return sum(_count(0, factors) for factors in range(1, max_factors + 1))


def paper_function(index: int) -> Expression:
    """The products in order of how few factors they need. The powers of `n` alone are among them."""
    factors = 1
    while index >= _count(0, factors):
        index, factors = index - _count(0, factors), factors + 1
    chosen: list[Rational] = []
    for family in range(len(_FAMILIES)):
        for exponents, used in _products(family, factors):
            if index < (completions := _count(family + 1, factors - used)):
                chosen += exponents
                factors -= used
                break
            index -= completions
    of_n, of_x, of_exp, of_log, of_sin, of_cos = chosen
    x = symbol("x")
    powers = (
        (symbol("n"), of_n),
        (x, of_x),
        (call("exp", multiply(number(of_exp), x)), int(of_exp != 0)),
        (call("log", x), of_log),
        (call("sin", x), of_sin),
        (call("cos", x), of_cos),
    )
    return multiply(*(power(base, exponent) for base, exponent in powers if exponent))


def scattered(size: int, seed: int) -> Iterator[int]:
    """Each index below `size` once, in constant memory. Any first part is spread evenly over all of them."""
    stride = round(size * 0.618)
    while math.gcd(stride, size) != 1:
        stride += 1
    start = Random(seed).randrange(size)
    return ((start + step * stride) % size for step in range(size))


@cache
def _products(family: int, limit: int) -> list[tuple[Exponents, int]]:
    """A family's distinct products of up to `limit` factors, each with the fewest factors that make it."""
    choices = [tuple(side * exponent for exponent in factor) for factor in _FAMILIES[family] for side in (1, -1)]
    shortest: dict[Exponents, tuple[int, ...]] = {(0,) * len(choices[0]): ()}
    for count in range(1, limit + 1):
        for picks in combinations_with_replacement(range(len(choices)), count):
            shortest.setdefault(tuple(map(sum, zip(*(choices[pick] for pick in picks), strict=True))), picks)
    ordered = sorted(shortest.items(), key=lambda item: (*item[1], len(choices)))
    return [(exponents, len(picks)) for exponents, picks in ordered]


@cache
def _count(family: int, factors: int) -> int:
    """How many products of this family and the later ones need exactly that many factors."""
    if family == len(_FAMILIES):
        return int(factors == 0)
    return sum(_count(family + 1, factors - used) for _, used in _products(family, factors))
