"""Turns an answer's sketch into terms in the integrand's own parts."""

import math
from fractions import Fraction
from itertools import product

from symint.core.algebra import polynomials
from symint.core.algebra.factoring import factor
from symint.core.algebra.polynomials import Ratio
from symint.core.expression import Call, Expression, Product, Sum, Symbol, fold, multiply, number, rebuild
from symint.core.expression.angles import in_sines
from symint.core.expression.collecting import collect
from symint.models.sketches.kernels import UnsketchableError, varies
from symint.models.sketches.parts import UNARY_TOKENS, Sketch, X

MAX_TERMS = 80


def fill(sketch: Sketch, answer: Expression) -> list[Expression]:
    """Returns the terms that a sketched answer stands for, each with the coefficient 1.

    Raises `UnsketchableError` if the answer names a part that is not there.
    """

    def terms(node: Expression) -> list[Expression]:
        if isinstance(node, Sum):
            return [term for each in node.arguments for term in terms(each)]
        if isinstance(node, Product):
            found = [terms(each) for each in node.arguments]
            if math.prod(map(len, found)) > MAX_TERMS:
                raise UnsketchableError
            return [collect(multiply(*each)) for each in product(*found)]
        if node.label in UNARY_TOKENS and node.label[0] == "p":
            return [collect(value_of(sketch, node.arguments[0]) ** count) for count in range(int(node.label[1:]) + 1)]
        return [value_of(sketch, node)]

    return [term for term in dict.fromkeys(terms(answer)) if varies(term)]


def value_of(sketch: Sketch, placeholder: Expression) -> Expression:
    def part(name: str) -> Expression:
        if not (name[1:].isdigit() and 0 < int(name[1:]) <= len(sketch.parts)):
            raise UnsketchableError
        return sketch.parts[int(name[1:]) - 1]

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        if isinstance(node, Symbol) and node is not X:
            return sketch.kernels.reveal(part(node.label))
        if isinstance(node, Call) and node.label in UNARY_TOKENS:
            if node.label[0] != "z":
                raise UnsketchableError
            return _standardised(sketch, part(node.label), collect(arguments[0]))
        return rebuild(node, arguments)

    return collect(fold(placeholder, visit))


def _standardised(sketch: Sketch, part: Expression, variable: Expression) -> Expression:
    """(2*a*k + b)/sqrt(|b² - 4*a*c|), where the part's numerator is a*k² + b*k + c."""
    field = sketch.field_with(hidden := sketch.kernels.hide(in_sines(variable)))
    monomial, polynomial = field.absorb(hidden), field.absorb(part).numerator
    used = [(index, int(count)) for index, count in enumerate(monomial.numerator.degrees()) if count > 0]
    if len(monomial.numerator) != 1 or len(used) != 1:
        raise UnsketchableError
    ((index, step),) = used
    if (relation := field.relations.get(index)) is not None and polynomial.degrees()[index] <= 0:
        # The part is in the root's radicand, or in the cosine. Eliminating that brings it into the root or the sine.
        shared = [each for each, count in enumerate(relation.degrees()) if count > 0 and polynomial.degrees()[each] > 0]
        if not (shared := [each for each in shared if varies(field.generators[each].core)]):
            raise UnsketchableError
        polynomial = polynomials.norm(polynomial, relation, shared[0])
        polynomial = max(
            (each for each, _ in factor(field, Ratio(polynomial, field.one), fully=False).polynomials),
            key=len,
            default=polynomial,
        )
    columns = [field.one * 0] * 3
    for exponents, coefficient in polynomial.terms():
        degree, rest = divmod(int(exponents[index]), step)
        if rest or degree > 2:
            raise UnsketchableError
        columns[degree] = columns[degree] + field.context.term(coefficient, exponents).subs({index: 1})
    c, b, a = columns
    if a.is_zero() or (discriminant := field.reduce(b * b - 4 * a * c)).is_zero():
        raise UnsketchableError
    factored = factor(field, Ratio(discriminant, field.one), fully=False)
    outside, inside = [collect(number(abs(factored.coefficient)) ** Fraction(1, 2))], []
    for base, count in factored.factors():
        if count % 2 and varies(base):
            raise UnsketchableError
        outside.append(collect((base := sketch.kernels.reveal(base)) ** (count // 2)))
        inside.append(collect(base ** (count % 2)))
    above = sketch.kernels.reveal(field.express(2 * a * field.variables[index] ** step + b))
    return collect(above / multiply(*outside, multiply(*inside) ** Fraction(1, 2)))
