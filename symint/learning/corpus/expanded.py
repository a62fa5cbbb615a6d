"""Hard integrands with known answers: a random expression is differentiated, multiplied out and put over one
denominator, so that none of its parts can be seen. The idea is Waldek Hebisch's."""

from fractions import Fraction
from random import Random

from symint.core.algebra.field import Field
from symint.core.expression import Expression, Rational, X, call, number
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.derivative import derivative
from symint.learning.corpus.random_functions import pick

# How often each operator is drawn.
EXP_LOG: dict[str, float] = {"+": 5, "-": 4, "*": 4, "/": 4, "square": 1, "exp": 3, "log": 3}
RADICAL = {"+": 5, "-": 4, "*": 4, "/": 4, "square": 1, "sqrt": 3, "cbrt": 0.5, "log": 1, "atan": 0.5}
_POWERS: dict[str, Rational] = {"square": 2, "sqrt": Fraction(1, 2), "cbrt": Fraction(1, 3)}


def random_tree(random: Random, operators: int, weights: dict[str, float]) -> Expression:
    """Draws a tree whose leaves are x and the numbers 1 to 5. Raises `InputError` if it divides by zero."""
    if not operators:
        return X if random.random() < 0.6 else number(random.randint(1, 5))
    name = pick(random, weights)
    if name.isalpha():
        inner = random_tree(random, operators - 1, weights)
        return inner ** _POWERS[name] if name in _POWERS else call(name, inner)
    share = random.randrange(operators)
    left, right = (random_tree(random, count, weights) for count in (share, operators - 1 - share))
    return {"+": left + right, "-": left - right, "*": left * right}[name] if name != "/" else left / right


def over_one_denominator(expression: Expression) -> Expression:
    """Writes an expression as one fraction in lowest terms, with both sides multiplied out."""
    field = Field.of(expression := collect(expression))
    above, below = (distribute(field.express(side)) for side in field.convert(expression))
    return collect(above / below)


def expanded_pair(random: Random, operators: int, weights: dict[str, float]) -> tuple[Expression, Expression]:
    """An integrand and its antiderivative."""
    function = collect(random_tree(random, operators, weights))
    return over_one_denominator(derivative(function, "x")), function
