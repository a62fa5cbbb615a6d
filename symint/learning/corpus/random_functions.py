"""Random expressions for the `general` corpus. Each takes its own seeded generator, so any worker can make any one."""

from collections.abc import Mapping
from fractions import Fraction
from random import Random
from typing import TypeVar

from symint.core.expression import ONE, Expression, Rational, add, call, multiply, number, power, symbol
from symint.core.expression.functions import FUNCTIONS
from symint.models.known_functions import VERSION_1

Choice = TypeVar("Choice")

X = symbol("x")
_COMMON = {"exp": 40, "log": 30, "sin": 30, "cos": 30, "tan": 10, "atan": 8, "asin": 6, "sec": 6, "cot": 4, "csc": 4}
_COMMON |= {"sinh": 3, "cosh": 3, "acos": 2, "tanh": 2}
# A step has no derivative to learn from, and the conjugate of a real function is itself.
_WHOLE_TABLE = {name: _COMMON.get(name, 0.1 if FUNCTIONS[name].family else 0.6) for name in VERSION_1}
_WHOLE_TABLE |= dict.fromkeys(("floor", "sign", "conjugate"), 0)
_EXPONENTS: dict[Rational, float] = {-1: 10, 2: 6, Fraction(1, 2): 7, Fraction(-1, 2): 5, -2: 3, 3: 2, -3: 1}
_EXPONENTS |= {
    Fraction(above, below): 0.4 for above, below in ((3, 2), (1, 3), (-1, 3), (2, 3), (1, 4), (5, 2), (-5, 2))
}
_EXPONENTS |= {Fraction(-3, 2): 1.2, Fraction(-2, 3): 0.3, Fraction(1, 5): 0.1, Fraction(3, 4): 0.1, 4: 0.5, -4: 0.3}
_INNER_EXPONENTS: dict[Rational, float] = {2: 5, 3: 1, -1: 1, Fraction(1, 2): 3, Fraction(1, 3): 0.5}


def pick(random: Random, weights: Mapping[Choice, float]) -> Choice:
    return random.choices(list(weights), list(weights.values()))[0]


def coefficient(random: Random) -> Expression:
    if random.random() < 0.015:
        return symbol("n")
    size = random.randint(1, pick(random, {1: 5, 5: 4, 12: 1.5, 100: 0.5}))
    return number(Fraction(size * pick(random, {1: 2, -1: 1}), pick(random, {1: 12, 2: 1, 3: 0.3})))


def polynomial(random: Random, degree: int, variable: Expression = X) -> Expression:
    """The terms between its first and its last are often missing."""
    density = random.choice((0.0, 0.6, 1.0))
    middle = [count for count in range(1, degree) if random.random() < density]
    return add(
        *(multiply(coefficient(random), power(variable, count)) for count in (degree, *middle)), coefficient(random)
    )


def inner(random: Random) -> Expression:
    """What usually stands inside a function."""
    match pick(random, {"x": 50, "multiple": 20, "line": 10, "power": 14, "polynomial": 5}):
        case "x":
            return X
        case "multiple":
            return multiply(coefficient(random), X)
        case "line":
            return polynomial(random, 1)
        case "power":
            return multiply(coefficient(random), power(X, pick(random, _INNER_EXPONENTS)))
    return polynomial(random, pick(random, {2: 4, 3: 1}))


def random_function(random: Random, operators: int) -> Expression:
    """A tree over the whole operator table."""
    if not operators:
        return inner(random)
    match pick(random, {"call": 10, "power": 4, "shift": 2, "product": 6, "quotient": 2, "sum": 2.5}):
        case "call":
            return call(pick(random, _WHOLE_TABLE), random_function(random, operators - 1))
        case "power":
            return power(random_function(random, operators - 1), pick(random, _EXPONENTS))
        case "shift":
            return add(random_function(random, operators - 1), coefficient(random))
        case joint:
            share = random.randrange(operators)
            left, right = random_function(random, share), random_function(random, operators - 1 - share)
            if joint == "sum":
                return add(left, multiply(coefficient(random), right))
            return multiply(left, power(right, -1 if joint == "quotient" else 1))


def short_integrand(random: Random) -> Expression:
    """A product of a few simple factors. Its functions mostly share one argument, as the solvable ones do."""
    argument = inner(random)
    family = random.choice(
        (("sin", "cos"), ("sin", "cos", "tan", "sec", "cot", "csc"), tuple(_COMMON), ("exp",), ("log",))
    )

    def function() -> Expression:
        name = random.choice(family) if random.random() < 0.8 else pick(random, _WHOLE_TABLE)
        return call(name, argument if random.random() < 0.85 else inner(random))

    def factor(kind: str) -> Expression:
        match kind:
            case "power of x":
                return power(
                    X,
                    pick(
                        random,
                        {1: 12, 2: 8, 3: 5, 4: 2, 5: 1.5, 6: 0.5, 7: 0.3}
                        | {e: w / 3 for e, w in _EXPONENTS.items() if e < 1},
                    ),
                )
            case "polynomial":
                return polynomial(random, pick(random, {1: 6, 2: 5, 3: 3, 4: 1.5, 5: 0.5, 6: 0.2}))
            case "power of a polynomial":
                return power(polynomial(random, pick(random, {1: 8, 2: 8, 3: 0.7, 4: 0.7})), pick(random, _EXPONENTS))
            case "denominator":
                return power(
                    polynomial(random, pick(random, {1: 3, 2: 2})), pick(random, {-1: 8, -2: 3, -3: 1, -5: 0.1})
                )
            case "function":
                return power(
                    function(), pick(random, {1: 20, 2: 6, 3: 4, 4: 2, 5: 1, 6: 0.7, -1: 2, -2: 1.5, -3: 0.5, -4: 0.5})
                )
        core = function() if random.random() < 0.75 else power(X, pick(random, {Fraction(1, 2): 3, Fraction(1, 3): 1}))
        if kind == "nested":
            return call(pick(random, _COMMON), core if random.random() < 0.6 else polynomial(random, 1, core))
        return power(polynomial(random, pick(random, {1: 3, 2: 1}), core), pick(random, _EXPONENTS))

    algebraic = {"power of x": 3, "polynomial": 3, "power of a polynomial": 3, "denominator": 4}
    mixed = {"power of x": 4, "polynomial": 1, "power of a polynomial": 0.7, "function": 9, "nested": 0.6, "sum": 1.6}
    kinds = algebraic if random.random() < 0.4 else mixed
    count = pick(random, {1: 1, 2: 6, 3: 4, 4: 1} if kinds is algebraic else {1: 2, 2: 8, 3: 2})
    return multiply(
        coefficient(random) if random.random() < 0.3 else ONE, *(factor(pick(random, kinds)) for _ in range(count))
    )
