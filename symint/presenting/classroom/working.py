"""The lines that a student writes beside a step: u and dv, the form with A and B, the identity used."""

from collections.abc import Callable, Iterator, Mapping
from itertools import count
from typing import NamedTuple

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, coefficients, degree, factored, varying_nodes
from symint.core.expression import (
    ONE,
    ZERO,
    Call,
    Expression,
    Sum,
    X,
    add,
    call,
    factors_of,
    multiply,
    nodes,
    replace,
    split_exponent,
    symbol,
)
from symint.core.expression.angles import family_of, in_sines
from symint.core.expression.collecting import collect, distribute, expand, replaced, split_constant
from symint.core.expression.derivative import derivative
from symint.core.expression.formulas import formula
from symint.presenting.classroom import methods
from symint.presenting.narration import scaled, shown
from symint.presenting.simplify.spelling import shortest, spellings
from symint.presenting.steps import Written, integral
from symint.solving.rules.moves import Move, U, filled

_CAPITALS = "ABCDFGHJKLMNPQRS"  # E and I would be read as constants

# The angles are u and v.
_PRODUCTS: dict[tuple[str, ...], str] = {
    ("sin", "sin"): "(cos(u - v) - cos(u + v))/2",
    ("cos", "cos"): "(cos(u - v) + cos(u + v))/2",
    ("cos", "sin"): "(sin(u + v) - sin(u - v))/2",
}
_HALF_ANGLES = {
    "sin": "(1 - cos(2*u))/2",
    "cos": "(1 + cos(2*u))/2",
    "sinh": "(cosh(2*u) - 1)/2",
    "cosh": "(cosh(2*u) + 1)/2",
}
# With the first for u, the identity that removes the other function.
_PYTHAGORAS = {
    "sin": ("cos", "1 - sin(u)**2"),
    "cos": ("sin", "1 - cos(u)**2"),
    "tan": ("sec", "1 + tan(u)**2"),
    "sinh": ("cosh", "1 + sinh(u)**2"),
    "cosh": ("sinh", "cosh(u)**2 - 1"),
    "tanh": ("sech", "1 - tanh(u)**2"),
}
_SIDES = {"asin": "cos", "atan": "sec", "asec": "tan"}  # what the root becomes


class Board(NamedTuple):
    """One step. Its expressions are in x, and `names` leads to the names that are shown."""

    integrand: Expression
    move: Move
    names: Mapping[str, str]
    new_variable: str
    answer_to: Callable[[Expression], Expression]  # of a lemma

    def write(self, expression: Expression) -> Written:
        """U stands for the new variable."""
        return Written.of(shown(expression, {**self.names, U.label: self.new_variable}))

    def equation(self, *sides: Expression | Written) -> Written:
        written = (each if isinstance(each, Written) else self.write(each) for each in sides)
        return Written(*(" = ".join(dict.fromkeys(column)) for column in zip(*written, strict=True)))

    def times_d(self, coefficient: Expression, variable: Expression) -> Written:
        text, latex = self.write(variable)
        names = {**self.names, U.label: self.new_variable}
        return scaled(shown(coefficient, names), Written(f"d{text}", rf"\, d{latex}"))

    def free(self, *wanted: str) -> Iterator[str]:
        """Those of the letters that name nothing else, and then numbered ones."""
        taken = {*self.names.values()}
        numbered = (f"{wanted[0]}{index}" for index in count(1))
        return (each for letters in (wanted, numbered) for each in letters if each not in taken)


def working(rule: str, board: Board) -> list[Written]:
    return list(_WORKING[rule](board)) if rule in _WORKING else []


def _slope(expression: Expression) -> Expression:
    return shortest(spellings(collect(derivative(expression, "x"))))


def _differential(board: Board, at: Expression) -> Iterator[Written]:
    yield board.equation(U, at)
    yield board.equation(board.times_d(ONE, U), board.times_d(_slope(at), X))


def _of_a_line(board: Board) -> Iterator[Written]:
    """A standard form may take a linear substitution in its stride."""
    lines = [each for each in varying_nodes(board.integrand) if degree(each) == 1]
    if lines and lines[-1] is not X and not isinstance(board.integrand, Sum) and lines[-1] is not board.integrand:
        yield from _differential(board, lines[-1])


def _substitution(board: Board) -> Iterator[Written]:
    at = board.move.parts[0].at
    if isinstance(at, Call) and at.label in _PYTHAGORAS:
        other, square = _PYTHAGORAS[at.label]
        rest = together(in_sines(board.integrand) / in_sines(_slope(at)))
        is_sine = at.label in ("sin", "cos", "sinh", "cosh")
        if calls(in_sines(collect(board.integrand / _slope(at))), other) if is_sine else rest is not ONE:
            yield board.equation(formula(f"{other}(u)**2", u=at.argument), formula(square, u=at.argument))
    yield from _differential(board, at)
    base, exponent = split_exponent(at)
    if exponent.numerator == 1 and exponent.denominator > 1 and (line := coefficients(base, 1)):
        image = distribute((U**exponent.denominator - line[1]) / line[0])
        yield board.equation(X, image)
        yield board.equation(board.times_d(ONE, X), board.times_d(collect(derivative(image, U.label)), U))


def _trigonometric_substitution(board: Board) -> Iterator[Written]:
    at = board.move.parts[0].at
    inverse = split_constant(at, X)[1]
    width = together(X / inverse.arguments[0])
    image = filled(f"w*{inverse.label[1:]}(u)", w=width)
    yield board.equation(X, image)
    yield board.equation(board.times_d(ONE, X), board.times_d(collect(derivative(image, U.label)), U))
    for base in dict.fromkeys(split_exponent(node)[0] for node in varying_nodes(board.integrand)):
        if isinstance(base, Sum) and coefficients(base, 2):
            side = formula(f"{_SIDES[inverse.label]}(u)**2")
            if not (scale := together(in_sines(collect(replaced(base, {X: image}) / side)))).symbols & {U.label}:
                yield board.equation(base, collect(scale * side))
    yield board.equation(U, at)


def _half_angle(board: Board) -> Iterator[Written]:
    at = board.move.parts[0].at
    yield board.equation(U, at)
    if family := family_of(at):
        above, below = ("-", "+")[:: -family.sign]
        yield board.equation(formula(f"{family.sine}(x)"), formula(f"2*u/(1 {below} u**2)"))
        yield board.equation(formula(f"{family.cosine}(x)"), formula(f"(1 {above} u**2)/(1 {below} u**2)"))
        yield board.equation(board.times_d(ONE, X), board.times_d(formula(f"2/(1 {below} u**2)"), U))


def _parts(board: Board) -> Iterator[Written]:
    (dv,), letters = board.move.lemmas, board.free(*"uvfgpq")
    first, second = symbol("first"), symbol("second")
    board = board._replace(names={**board.names, first.label: next(letters), second.label: next(letters)})
    u = collect(board.integrand / dv)
    yield board.equation(first, u)
    yield board.equation(board.times_d(ONE, second), board.times_d(dv, X))
    yield board.equation(board.times_d(ONE, first), board.times_d(_slope(u), X))
    yield board.equation(second, integral(shown(dv, board.names), board.names["x"]), board.answer_to(dv))


def _long_division(board: Board) -> Iterator[Written]:
    quotient, remainder, divisor = methods.divided(board.integrand)
    yield board.equation(board.integrand, quotient if remainder is ZERO else add(quotient, remainder / divisor))


def _partial_fractions(board: Board) -> Iterator[Written]:
    ring, numerator, factors = factored(board.integrand)
    product = multiply(*(ring.express(factor) ** power for factor, power in factors))
    is_factored = set(factors_of(collect(1 / product))) <= set(factors_of(board.integrand))
    if not is_factored and expand(product) is not collect(product):
        yield board.equation(expand(product), product)
    letters, names, terms, values = (
        board.free(*_CAPITALS),
        dict(board.names),
        list[Expression](),
        list[tuple[Expression, Expression]](),
    )
    for above, factor, power in methods.fractions_of(board.integrand):
        unknowns = []
        for order in reversed(range(factor.degree)):
            names[(letter := symbol(f"unknown{len(values)}")).label] = next(letters)
            unknowns.append(letter * X**order if order else letter)
            values.append((letter, ring.constants.express(above[order])))
        terms.append(add(*unknowns) / ring.express(factor) ** power)
    if len(values) > 1:
        board = board._replace(names=names)
        yield board.equation(ring.express(numerator) / product, add(*terms))
        equations = (board.equation(*each) for each in values)
        texts, formulas = zip(*equations, strict=True)
        yield Written(", ".join(texts), r", \quad ".join(formulas))


def _completed_square(board: Board) -> Iterator[Written]:
    if found := methods.square_in(board.integrand):
        quadratic, line, completed = found
        yield board.equation(quadratic, replace(completed, {U: line}))
        yield from _differential(board, line)


def _identities(board: Board) -> Iterator[Written]:
    if base := methods.tangent_in(board.integrand):
        yield board.equation(base**2, formula(methods.SQUARES[base.label], u=base.arguments[0]))
        return
    powers = [split_exponent(node) for node in varying_nodes(in_sines(board.integrand))]
    for base in dict.fromkeys(base for base, exponent in powers if exponent > 1 and base.label in _HALF_ANGLES):
        yield board.equation(base**2, _with_angles(_HALF_ANGLES[base.label], base))
    pair = sorted((each for each in factors_of(board.integrand) if family_of(each)), key=lambda each: each.label)
    if text := _PRODUCTS.get(tuple(each.label for each in pair)):
        yield board.equation(multiply(*pair), _with_angles(text, *pair))


def _with_angles(text: str, *sinusoids: Expression) -> Expression:
    """The formula keeps its shape, and only its angles are worked out."""
    result = formula(text, **{name: each.arguments[0] for name, each in zip("uv", sinusoids, strict=False)})
    return replace(
        result, {node: call(node.label, distribute(node.arguments[0])) for node in nodes(result) if family_of(node)}
    )


def _rewritten(board: Board) -> Iterator[Written]:
    yield board.equation(
        board.integrand, add(*(collect(part.coefficient * part.integrand) for part in board.move.parts))
    )


_WORKING: dict[str, Callable[[Board], Iterator[Written]]] = {
    **dict.fromkeys(("power rule", "logarithm rule", "standard form"), _of_a_line),
    **dict.fromkeys(("multiply out", "rationalise", "common denominator", "factor the denominator"), _rewritten),
    "substitution": _substitution,
    "trigonometric substitution": _trigonometric_substitution,
    "tangent half-angle substitution": _half_angle,
    "parts": _parts,
    "long division": _long_division,
    "partial fractions": _partial_fractions,
    "complete the square": _completed_square,
    "trigonometric identity": _identities,
}
