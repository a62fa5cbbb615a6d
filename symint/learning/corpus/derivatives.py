"""Long derivatives: a random tree is differentiated by the chain and product rules, and only partly tidied.

The trees are drawn as Lample and Charton describe: every shape is as likely as any other, and the operators have their
published weights. A few further functions, and a parameter, are added.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from random import Random

from symint.core.expression import (
    Expression,
    Rational,
    Sum,
    X,
    add,
    call,
    divide,
    factors_of,
    fold,
    multiply,
    number,
    power,
    split_exponent,
    subtract,
    symbol,
    terms_of,
)
from symint.core.expression.collecting import collect, expand, recollect
from symint.core.expression.derivative import derivative
from symint.learning.corpus.random_functions import pick
from symint.models.pointers.monomials import factored, factored_throughout

_BINARY: dict[Callable[[Expression, Expression], Expression], float] = {add: 10, subtract: 3, multiply: 10, divide: 5}
_UNARY: dict[str | Rational, float] = {Fraction(1, 2): 4, 2: 4, 3: 2, 4: 1, 5: 1}
_UNARY |= dict.fromkeys(("log", "exp", "sin", "cos", "tan"), 4)
_UNARY |= dict.fromkeys(("asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh"), 1)
_FURTHER: dict[str | Rational, float] = {Fraction(1, 3): 0.4, "cot": 0.3, "sec": 0.3, "csc": 0.2, "coth": 0.1}
_FURTHER |= {"Abs": 1.5, "erf": 0.3}
MAX_MULTIPLIED_OUT = 60  # nodes


def random_derivative(random: Random, operators: int, *, further: bool = False) -> tuple[Expression, Expression]:
    """Returns an integrand and its antiderivative. Raises `InputError` if the tree divides by zero."""
    function = collect(_tree(random, operators, further))
    integrand = collect(derivative(function, "x"))
    if further and random.random() < 0.5:
        integrand = fold(integrand, _with_sign_as_a_quotient)
    spelling = pick(random, {"raw": 10, "outermost": 2, "together": 3, "polynomials": 4, "multiplied out": 2})
    if spelling in ("polynomials", "multiplied out"):
        integrand = fold(integrand, _with_polynomials_multiplied_out)
    if spelling == "outermost":
        return factored(integrand), function
    if spelling != "raw":
        integrand = factored_throughout(integrand)
    if spelling == "multiplied out":
        integrand = collect(multiply(*map(_multiplied_out, factors_of(integrand))))
    return integrand, function


@cache
def _shapes(operators: int) -> int:
    """Returns the number of trees with this many unary and binary operators."""
    if not operators:
        return 1
    return _shapes(operators - 1) + sum(_shapes(left) * _shapes(operators - 1 - left) for left in range(operators))


def _tree(random: Random, operators: int, further: bool) -> Expression:
    if not operators:
        if random.random() < 0.75:
            return X
        is_parameter = further and random.random() < 0.3
        return symbol("n") if is_parameter else number(random.randint(1, 5) * random.choice((1, -1)))
    rest = operators - 1
    shares: dict[int | None, float] = {left: _shapes(left) * _shapes(rest - left) for left in range(operators)}
    if (share := pick(random, shares | {None: _shapes(rest)})) is None:
        inner, name = _tree(random, rest, further), pick(random, _UNARY | _FURTHER if further else _UNARY)
        return call(name, inner) if isinstance(name, str) else power(inner, name)
    left, right = _tree(random, share, further), _tree(random, rest - share, further)
    return pick(random, _BINARY)(left, right)


def _with_sign_as_a_quotient(node: Expression, arguments: list[Expression]) -> Expression:
    if node.label == "sign" and arguments:
        return collect(arguments[0] / call("Abs", arguments[0]))
    return recollect(node, arguments)


def _multiplied_out(factor: Expression) -> Expression:
    return expand(factor, "x", powers=False) if factor.size <= MAX_MULTIPLIED_OUT else factor


def _with_polynomials_multiplied_out(node: Expression, arguments: list[Expression]) -> Expression:
    """Multiplies out those terms of a sum that hold only x, and sums of its powers."""
    if not isinstance(node := recollect(node, arguments), Sum):
        return node
    return collect(add(*(expand(term, "x", powers=False) if _is_plain(term) else term for term in node.arguments)))


def _is_plain(expression: Expression) -> bool:
    factors = (factor for term in terms_of(expression) for factor in factors_of(term) if "x" in factor.symbols)
    return all(split_exponent(each)[0] is X or (isinstance(each, Sum) and _is_plain(each)) for each in factors)
