"""Indefinite sums of polynomials, and of polynomials times an exponential or a sine."""

from symint.core.algebra.quotients import together
from symint.core.algebra.univariate import coefficients_in
from symint.core.expression import (
    MINUS_ONE,
    ONE,
    ZERO,
    Call,
    Expression,
    Symbol,
    add,
    factors_of,
    multiply,
    nodes,
    split_exponent,
    terms_of,
)
from symint.core.expression.collecting import collect, expand, replaced, split_constant
from symint.core.expression.formulas import formula
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.refine import refine
from symint.reasoning.assumptions.relations import Relation

MAX_DEGREE = 12


def antidifference(term: Expression, index: Symbol) -> Expression | None:
    """Returns S with S(k) - S(k - 1) = term(k) for every whole k, or None if none is found."""
    whole = Assumptions.of([Relation(index, "integer")])
    sums = []
    for part in terms_of(expand(_linear_in_parity(refine(collect(term), whole), index), index.label)):
        constant, varying = split_constant(part, index)
        degree = next((count for base, count in map(split_exponent, factors_of(varying)) if base is index), 0)
        rest = multiply(*(factor for factor in factors_of(varying) if split_exponent(factor)[0] is not index))
        if degree not in range(MAX_DEGREE) or (found := _of_product(int(degree), rest, index)) is None:
            return None
        sums.append(constant * found)
    return refine(collect(add(*sums)), whole)


def _linear_in_parity(term: Expression, index: Symbol) -> Expression:
    """Writes a function of (-1)**k, such as log(2 + (-1)**k), as a constant plus a multiple of (-1)**k."""
    parity = collect(MINUS_ONE**index)
    if not any(isinstance(node, Call) and parity in nodes(node) for node in nodes(term)):
        return term
    even, odd = (replaced(term, {parity: side}) for side in (ONE, MINUS_ONE))
    return collect((even + odd + parity * (even - odd)) / 2)


def _of_product(degree: int, rest: Expression, index: Symbol) -> Expression | None:
    """Sums index**degree*rest by parts: the first guess is off by terms of a lower degree, which are summed next."""
    if rest is ONE:
        guess = collect(index ** (degree + 1) / (degree + 1))
        error = expand(guess - replaced(guess, {index: index - 1}) - index**degree)
    elif (inner := _of_exponential_or_sinusoid(rest, index)) is not None:
        guess = collect(index**degree * inner)
        error = expand((index**degree - (index - 1) ** degree) * replaced(inner, {index: index - 1}), index.label)
    else:
        return None
    if error is ZERO:
        return guess
    return None if (lower := antidifference(error, index)) is None else guess - lower


def _of_exponential_or_sinusoid(function: Expression, index: Symbol) -> Expression | None:
    if function.label in ("sin", "cos") and function.arguments:
        if (line := coefficients_in(function.arguments[0], index)) is None or len(line) != 2:
            return None
        text = "-cos(t + h/2)" if function.label == "sin" else "sin(t + h/2)"
        return formula(f"{text}/(2*sin(h/2))", t=function.arguments[0], h=line[1])
    ratio = together(replaced(function, {index: index - 1}) / function)
    return None if index.label in ratio.symbols or ratio is ONE else function / (1 - ratio)
