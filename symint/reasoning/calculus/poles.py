"""The poles of a rational function, with what is needed to take its residues."""

from collections.abc import Iterator

from symint.core.algebra.shapes import factored
from symint.core.expression import ONE, Expression, X, add, multiply
from symint.core.expression.collecting import collect, expand
from symint.core.expression.derivative import derivative
from symint.reasoning.calculus.cases import EPSILON, Case, UndecidedError
from symint.reasoning.calculus.constants import real_and_imaginary
from symint.reasoning.calculus.integrals import at
from symint.reasoning.calculus.roots import roots_of

MAX_ORDER = 12


def poles_of(rational: Expression, case: Case) -> Iterator[tuple[Expression, int, Expression]]:
    """Yields each pole p with its order k, and the function times (x - p)**k."""
    ring, numerator, factors = factored(rational)
    polynomials = [(ring.express(factor), order) for factor, order in factors]
    for index, (factor, order) in enumerate(factors):
        if order > MAX_ORDER:
            raise UndecidedError
        others = multiply(*(each**-count for each, count in polynomials[:index] + polynomials[index + 1 :]))
        for root in roots_of([ring.constants.express(each) for each in factor], case):
            taylor, current = [], factor
            for degree in range(min(order, factor.degree)):
                current = current.derivative() / (degree + 1)
                taylor.append(expand(at(ring.express(current), root)) * ((X - root) ** degree if degree else ONE))
            if others.symbols - {"x"}:
                case.exclude(collect(add(*(part**2 for part in real_and_imaginary(at(1 / others, root), case)))))
            yield root, order, collect(ring.express(numerator) * others / add(*taylor) ** order)


def differentiated(expression: Expression, count: int, by: Expression = EPSILON) -> Expression:
    for _ in range(count):
        expression = collect(derivative(expression, by.label))
    return expression
