"""Steps with too many choices for a rule to try them all. The policy picks a few, and exact code applies each."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import combinations, permutations
from typing import NamedTuple

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import coefficients, degree, is_rational, varies, varying_nodes
from symint.core.expression import (
    ONE,
    ZERO,
    Call,
    Expression,
    Power,
    Product,
    Sum,
    X,
    add,
    call,
    factors_of,
    multiply,
    rename,
    split_exponent,
)
from symint.core.expression.angles import in_sines
from symint.core.expression.collecting import base_and_exponent, collect, replaced, split_constant
from symint.core.expression.derivative import derivative
from symint.solving.rules.formal import change_variable
from symint.solving.rules.general.parts import with_u
from symint.solving.rules.general.substitution import INVERSES
from symint.solving.rules.moves import Context, Move, Moves, filled, parts_of
from symint.solving.rules.transcendental import risch_norman

MAX_PIECES, MAX_FACTORS = 8, 4
_INVERSES = {name: f"{inverse}(u)" for pair in INVERSES.items() for name, inverse in (pair, pair[::-1])}
_INVERSES["LambertW"] = "u*exp(u)"


class Choice(NamedTuple):
    """An expression that is made of one or two pieces of the goal."""

    form: str
    first: Expression
    second: Expression = ONE

    @property
    def expression(self) -> Expression:
        return filled(self.form, a=self.first, b=self.second)


class Kind(NamedTuple):
    id: str
    name: str  # as a step shows it
    choices: Callable[[Expression], Iterator[Choice]]
    apply: Callable[[Expression, Choice, Context], Moves]
    tries: int  # choices, for one goal


def _pieces(goal: Expression) -> list[Expression]:
    """Returns x, and the smallest of the goal's functions, roots and sums."""
    found = []
    for node in varying_nodes(goal)[:-1]:
        base, exponent = split_exponent(node)
        if not isinstance(exponent, int):
            found.append(collect(base ** Fraction(1, exponent.denominator)))
        elif exponent == 1 and not isinstance(node, Product):
            found.append(node)
    return sorted(dict.fromkeys(found), key=lambda each: (each.size, each.digest))[:MAX_PIECES]


def _substitutions(goal: Expression) -> Iterator[Choice]:
    pieces = _pieces(goal)
    for piece in pieces:
        yield from (Choice(form, piece) for form in ("a", "1/a") if degree(piece) != 1 or form != "a")
    for first, second in permutations((each for each in pieces if not isinstance(each, Sum) or is_rational(each)), 2):
        if not is_rational(first) or (is_rational(second) and degree(first) == degree(second) == 1):
            forms = ("a/b",) if is_rational(first) else ("a*b", "a/b", "a + b", "a - b", "a/b**2")
            yield from (Choice(form, first, second) for form in forms)


_SOLVED_FOR_FIRST = {"a": "u", "1/a": "1/u", "a*b": "u/b", "a/b": "u*b", "a + b": "u - b", "a - b": "u + b"}
_SOLVED_FOR_FIRST["a/b**2"] = "u*b**2"


def _substitute(goal: Expression, choice: Choice, context: Context) -> Moves:
    """Makes a substitution, if x can be written in u, or cancels once the first piece is written in u."""
    at, image = choice.expression, filled(_SOLVED_FOR_FIRST[choice.form], b=choice.second)
    if (
        images := _inverted(choice.first, image)
        if choice.second is ONE
        else _through_two_lines(choice.first, choice.second)
    ):
        dx_du = collect(derivative(images[X], "u"))
        yield from change_variable(goal, context.samples, at, images, dx_du, [each for each in images if each is not X])
        return
    base, count = base_and_exponent(choice.first)
    quotient = collect(goal / derivative(at, "x"))
    powers = (node for node in varying_nodes(quotient) if base_and_exponent(node)[0] is base)
    ratios = {node: collect(base_and_exponent(node)[1] / count) for node in powers}
    changed = replaced(quotient, {node: image**ratio for node, ratio in ratios.items() if type(ratio.label) is int})
    if not varies(changed := together(in_sines(changed))):
        yield Move(ZERO, parts_of(collect(rename(changed, {"u": "x"})), at=at))


def _through_two_lines(first: Expression, second: Expression) -> dict[Expression, Expression] | None:
    """Returns x in terms of u, where u is the quotient of two lines."""
    if not ((above := coefficients(first, 1)) and (below := coefficients(second, 1))):
        return None
    return {X: filled("(d*u - b)/(a - c*u)", a=above[0], b=above[1], c=below[0], d=below[1])}


def _inverted(node: Expression, image: Expression) -> dict[Expression, Expression] | None:
    """Writes in u each node on the way from this one down to x. Returns None unless x occurs once."""
    images = {node: image}
    while node is not X:
        inner, *others = filter(varies, node.arguments)
        rest = [part for part in node.arguments if not varies(part)]
        if others or (isinstance(node, Call) and node.label not in _INVERSES):
            return None
        if isinstance(node, Sum):
            image = image - add(*rest)
        elif isinstance(node, Product):
            image = image / multiply(*rest)
        elif isinstance(node, Power):
            image = image ** (1 / rest[0]) if inner is node.base else call("log", image) / call("log", rest[0])
        else:
            image = filled(_INVERSES[node.label], u=image)
        node = inner
        images[node] = image = collect(image)
    return images


def _splits(goal: Expression) -> Iterator[Choice]:
    """Yields choices of dv: some of the factors, perhaps with the derivative of what stands inside one."""
    factors = [factor for factor in factors_of(goal) if varies(factor)]
    for count in range(min(len(factors), 3) if len(factors) <= MAX_FACTORS else 0):
        yield from (Choice("a", multiply(*chosen)) for chosen in combinations(factors, count))
    for factor in factors[:MAX_FACTORS]:
        base = base_and_exponent(factor)[0]
        for inner in (
            base,
            *base.arguments[-1:] * isinstance(base, Call),
            *factor.arguments[-1:] * (base is not factor),
        ):
            if degree(inner) > 1 and inner is not factor:
                yield Choice("a*b", factor, split_constant(collect(derivative(inner, "x")), X)[1])


def _by_parts(goal: Expression, choice: Choice, context: Context) -> Moves:
    if varies(u := collect(goal / choice.expression)) and (move := with_u(goal, u, context)):
        yield move


def _logarithms(goal: Expression) -> Iterator[Choice]:
    """Yields arguments for logarithms, unless there are several parameters, when the ansatz takes seconds to solve."""
    pieces = [piece for piece in _pieces(goal) if not isinstance(piece, Sum) and len(goal.symbols) <= 2]
    for first in (piece for piece in pieces if not is_rational(piece)):
        yield from (Choice("a + b", first, second) for second in (ONE, X**2, *pieces) if second is not first)


def _with_logarithms(goal: Expression, choice: Choice, _: Context) -> Moves:
    return risch_norman.with_logarithms(goal, [choice.expression, collect(choice.first - choice.second)])


KINDS = (
    Kind("proposed.substitution", "substitution", _substitutions, _substitute, 8),
    Kind("proposed.parts", "parts", _splits, _by_parts, 4),
    Kind("proposed.logarithms", "Risch-Norman", _logarithms, _with_logarithms, 2),
)
