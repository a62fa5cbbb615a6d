"""Problems without answers, from every generator, for the search to practise on."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from itertools import count
from random import Random

from symint.core.expression import Expression, X, call, number
from symint.core.expression.collecting import collect, replaced
from symint.core.expression.derivative import derivative
from symint.core.expression.limits import GIVES_UP
from symint.learning.corpus.expanded import EXP_LOG, RADICAL, expanded_pair, over_one_denominator
from symint.learning.corpus.families import family_integrand
from symint.learning.corpus.random_functions import coefficient, pick, polynomial, random_function, short_integrand

SIZES = range(3, 200)  # nodes


def practice_problem(seed: str) -> Expression:
    """An integrand in x. Most have an antiderivative in closed form."""
    for attempt in count():
        random = Random(f"{seed}:{attempt}")
        with suppress(*GIVES_UP):
            integrand = collect(pick(random, _GENERATORS)(random))
            if "x" in integrand.symbols and integrand.size in SIZES:
                break
    return integrand


def _backward(random: Random) -> Expression:
    return derivative(collect(random_function(random, pick(random, {2: 4, 3: 5, 4: 3}))), "x")


def _expanded(random: Random) -> Expression:
    return expanded_pair(random, random.randint(4, 10), random.choice([EXP_LOG, RADICAL]))[0]


def _substituted(random: Random) -> Expression:
    """f(u)*u', where f is short. Over one denominator, u is hidden."""
    inner = collect(random_function(random, pick(random, {0: 1, 1: 4, 2: 2})))
    integrand = replaced(collect(short_integrand(random)), {X: inner}) * derivative(inner, "x")
    return over_one_denominator(integrand) if random.random() < 0.5 else integrand


def _pseudo_elliptic(random: Random) -> Expression:
    """A rational function of u = root/x**k, or of u = x + c/x and one root, times u'."""
    order = pick(random, {2: 5, 3: 2, 4: 2})
    if random.random() < 0.7:
        inner = polynomial(random, random.randint(3, 6)) ** Fraction(1, order) / X ** random.randint(1, 2)
        outer = inner ** random.randrange(order + 1) / (inner**order + coefficient(random)) ** random.randrange(2)
    else:
        inner = X + coefficient(random) / X
        outer = polynomial(random, 2, inner) ** Fraction(random.choice([-1, 1]), order) / inner ** random.randrange(3)
    return over_one_denominator(outer * derivative(inner, "x"))


def _inverse_times_algebraic(random: Random) -> Expression:
    name = random.choice(["log", "atan", "asin", "asec"])
    root = (X**2 * random.choice([-1, 1]) + number(random.randint(1, 2))) ** Fraction(1, 2)
    argument = random.choice([X, root, X + root, X * root, X / root, X ** Fraction(1, 2), polynomial(random, 2)])
    return call(name, argument) * X ** random.randint(-2, 3) * root ** random.randint(-3, 1)


_GENERATORS: dict[Callable[[Random], Expression], float] = {
    family_integrand: 70,
    short_integrand: 14,
    _backward: 3,
    _expanded: 3,
    _substituted: 5,
    _pseudo_elliptic: 4,
    _inverse_times_algebraic: 1,
}
