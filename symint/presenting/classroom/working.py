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


class StepWriter(NamedTuple):
    """Writes the lines of one step. Its expressions are in x, and `names` maps their symbols to those shown."""

    integrand: Expression
    move: Move
    names: Mapping[str, str]
    new_variable: str
    answer_to: Callable[[Expression], Expression]  # gives the answer to a lemma

    def write(self, expression: Expression) -> Written:
        """Writes an expression in which U stands for the new variable."""
        return Written.of(shown(expression, {**self.names, U.label: self.new_variable}))

    def equation(self, *sides: Expression | Written) -> Written:
        written = (each if isinstance(each, Written) else self.write(each) for each in sides)
        return Written(*(" = ".join(dict.fromkeys(column)) for column in zip(*written, strict=True)))

    def times_d(self, coefficient: Expression, variable: Expression) -> Written:
        text, latex = self.write(variable)
        names = {**self.names, U.label: self.new_variable}
        return scaled(shown(coefficient, names), Written(f"d{text}", rf"\, d{latex}"))

    def free(self, *wanted: str) -> Iterator[str]:
        """Yields the wanted letters that name nothing else, and then numbered ones."""
        taken = {*self.names.values()}
        numbered = (f"{wanted[0]}{index}" for index in count(1))
        return (each for letters in (wanted, numbered) for each in letters if each not in taken)


def _slope(expression: Expression) -> Expression:
    return shortest(spellings(collect(derivative(expression, "x"))))


def _differential(writer: StepWriter, at: Expression) -> Iterator[Written]:
    yield writer.equation(U, at)
    yield writer.equation(writer.times_d(ONE, U), writer.times_d(_slope(at), X))


def of_a_line(writer: StepWriter) -> Iterator[Written]:
    """Writes u and du if a standard form was applied to a linear function of x."""
    lines = [each for each in varying_nodes(writer.integrand) if degree(each) == 1]
    if lines and lines[-1] is not X and not isinstance(writer.integrand, Sum) and lines[-1] is not writer.integrand:
        yield from _differential(writer, lines[-1])


def substitution(writer: StepWriter) -> Iterator[Written]:
    at = writer.move.parts[0].at
    if isinstance(at, Call) and at.label in _PYTHAGORAS:
        other, square = _PYTHAGORAS[at.label]
        rest = together(in_sines(writer.integrand) / in_sines(_slope(at)))
        is_sine = at.label in ("sin", "cos", "sinh", "cosh")
        if calls(in_sines(collect(writer.integrand / _slope(at))), other) if is_sine else rest is not ONE:
            yield writer.equation(formula(f"{other}(u)**2", u=at.argument), formula(square, u=at.argument))
    yield from _differential(writer, at)
    base, exponent = split_exponent(at)
    if exponent.numerator == 1 and exponent.denominator > 1 and (line := coefficients(base, 1)):
        image = distribute((U**exponent.denominator - line[1]) / line[0])
        yield writer.equation(X, image)
        yield writer.equation(writer.times_d(ONE, X), writer.times_d(collect(derivative(image, U.label)), U))


def trigonometric_substitution(writer: StepWriter) -> Iterator[Written]:
    at = writer.move.parts[0].at
    inverse = split_constant(at, X)[1]
    width = together(X / inverse.arguments[0])
    image = filled(f"w*{inverse.label[1:]}(u)", w=width)
    yield writer.equation(X, image)
    yield writer.equation(writer.times_d(ONE, X), writer.times_d(collect(derivative(image, U.label)), U))
    for base in dict.fromkeys(split_exponent(node)[0] for node in varying_nodes(writer.integrand)):
        if isinstance(base, Sum) and coefficients(base, 2):
            side = formula(f"{_SIDES[inverse.label]}(u)**2")
            if not (scale := together(in_sines(collect(replaced(base, {X: image}) / side)))).symbols & {U.label}:
                yield writer.equation(base, collect(scale * side))
    yield writer.equation(U, at)


def half_angle(writer: StepWriter) -> Iterator[Written]:
    at = writer.move.parts[0].at
    yield writer.equation(U, at)
    if family := family_of(at):
        above, below = ("-", "+")[:: -family.sign]
        yield writer.equation(formula(f"{family.sine}(x)"), formula(f"2*u/(1 {below} u**2)"))
        yield writer.equation(formula(f"{family.cosine}(x)"), formula(f"(1 {above} u**2)/(1 {below} u**2)"))
        yield writer.equation(writer.times_d(ONE, X), writer.times_d(formula(f"2/(1 {below} u**2)"), U))


def parts(writer: StepWriter) -> Iterator[Written]:
    (dv,), letters = writer.move.lemmas, writer.free(*"uvfgpq")
    first, second = symbol("first"), symbol("second")
    writer = writer._replace(names={**writer.names, first.label: next(letters), second.label: next(letters)})
    u = collect(writer.integrand / dv)
    yield writer.equation(first, u)
    yield writer.equation(writer.times_d(ONE, second), writer.times_d(dv, X))
    yield writer.equation(writer.times_d(ONE, first), writer.times_d(_slope(u), X))
    yield writer.equation(second, integral(shown(dv, writer.names), writer.names["x"]), writer.answer_to(dv))


def long_division(writer: StepWriter) -> Iterator[Written]:
    quotient, remainder, divisor = methods.divided(writer.integrand)
    yield writer.equation(writer.integrand, quotient if remainder is ZERO else add(quotient, remainder / divisor))


def partial_fractions(writer: StepWriter) -> Iterator[Written]:
    ring, numerator, factors = factored(writer.integrand)
    product = multiply(*(ring.express(factor) ** power for factor, power in factors))
    is_factored = set(factors_of(collect(1 / product))) <= set(factors_of(writer.integrand))
    if not is_factored and expand(product) is not collect(product):
        yield writer.equation(expand(product), product)
    letters, names, terms, values = (
        writer.free(*_CAPITALS),
        dict(writer.names),
        list[Expression](),
        list[tuple[Expression, Expression]](),
    )
    for above, factor, power in methods.fractions_of(writer.integrand):
        unknowns = []
        for order in reversed(range(factor.degree)):
            names[(letter := symbol(f"unknown{len(values)}")).label] = next(letters)
            unknowns.append(letter * X**order if order else letter)
            values.append((letter, ring.constants.express(above[order])))
        terms.append(add(*unknowns) / ring.express(factor) ** power)
    if len(values) > 1:
        writer = writer._replace(names=names)
        yield writer.equation(ring.express(numerator) / product, add(*terms))
        equations = (writer.equation(*each) for each in values)
        texts, formulas = zip(*equations, strict=True)
        yield Written(", ".join(texts), r", \quad ".join(formulas))


def completed_square(writer: StepWriter) -> Iterator[Written]:
    if found := methods.square_in(writer.integrand):
        quadratic, line, completed = found
        yield writer.equation(quadratic, replace(completed, {U: line}))
        yield from _differential(writer, line)


def identities(writer: StepWriter) -> Iterator[Written]:
    if base := methods.tangent_in(writer.integrand):
        yield writer.equation(base**2, formula(methods.SQUARES[base.label], u=base.arguments[0]))
        return
    powers = [split_exponent(node) for node in varying_nodes(in_sines(writer.integrand))]
    for base in dict.fromkeys(base for base, exponent in powers if exponent > 1 and base.label in _HALF_ANGLES):
        yield writer.equation(base**2, _with_angles(_HALF_ANGLES[base.label], base))
    pair = sorted((each for each in factors_of(writer.integrand) if family_of(each)), key=lambda each: each.label)
    if text := _PRODUCTS.get(tuple(each.label for each in pair)):
        yield writer.equation(multiply(*pair), _with_angles(text, *pair))


def _with_angles(text: str, *sinusoids: Expression) -> Expression:
    """Fills in a formula, keeping its shape and working out only its angles."""
    result = formula(text, **{name: each.arguments[0] for name, each in zip("uv", sinusoids, strict=False)})
    return replace(
        result, {node: call(node.label, distribute(node.arguments[0])) for node in nodes(result) if family_of(node)}
    )


def rewritten(writer: StepWriter) -> Iterator[Written]:
    yield writer.equation(
        writer.integrand, add(*(collect(part.coefficient * part.integrand) for part in writer.move.parts))
    )
