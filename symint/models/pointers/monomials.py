"""Reads a term as powers of x, of functions and of sums, and writes such terms without their coefficients."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from symint.core.expression import (
    ONE,
    Call,
    Expression,
    Number,
    Power,
    Rational,
    Sum,
    X,
    add,
    call,
    factors_of,
    fold,
    multiply,
    power,
    split_coefficient,
    split_exponent,
    terms_of,
)
from symint.core.expression.collecting import collect, recollect
from symint.core.expression.sharing import lasting
from symint.models.known_functions import VERSION_1
from symint.models.sketches import UnsketchableError
from symint.models.sketches.parts import MAX_DEGREE

Powers: TypeAlias = dict[Expression, Rational]

_RECIPROCALS = {"sec": "cos", "csc": "sin", "cot": "tan", "sech": "cosh", "csch": "sinh", "coth": "tanh"}
_SQUARES: dict[tuple[str, Rational], str] = {
    ("tan", 1): "cos",
    ("cot", 1): "sin",
    ("tanh", -1): "cosh",
    ("coth", -1): "sinh",
}


class Monomial(NamedTuple):
    degree: Rational  # in x
    rest: Expression  # of placeholders


@lasting
def powers_in(term: Expression) -> Powers:
    """Returns the bases in a collected term that hold x, with their exponents. Do not change the result.

    Spellings of one derivative are made alike: `1 + tan(u)**2` and `sec(u)**2` are both `cos(u)**-2`, and the
    exponential of a sum is a product.
    """
    powers: Powers = defaultdict(int)
    for factor in factors_of(term):
        if "x" in factor.symbols:
            base, exponent = split_exponent(factor)
            for own, count in _bases(base) if isinstance(exponent, int) else [(base, 1)]:
                powers[own] += count * exponent
    for base in powers:
        is_unknown = isinstance(base, Call) and base.label not in VERSION_1
        if is_unknown or (isinstance(base, Power) and not isinstance(base.exponent, Number)):
            raise UnsketchableError
    return {base: exponent for base, exponent in powers.items() if exponent}


def _bases(base: Expression) -> Iterator[tuple[Expression, int]]:
    if isinstance(base, Call) and base.label == "exp":
        yield from ((call("exp", term), 1) for term in terms_of(base.argument) if "x" in term.symbols)
    elif isinstance(base, Call) and base.label in _RECIPROCALS:
        yield call(_RECIPROCALS[base.label], base.argument), -1
    elif isinstance(base, Sum) and len(base.arguments) == 2 and isinstance(constant := base.arguments[1], Number):
        coefficient, core = split_coefficient(base.arguments[0])
        function, exponent = split_exponent(core)
        name = _SQUARES.get((function.label, Fraction(coefficient) / constant.label)) if exponent == 2 else None
        yield (call(name, function.arguments[0]), -2) if name else (base, 1)
    else:
        yield base, 1


def gathered(monomials: Iterable[Monomial]) -> list[Expression]:
    """Writes the terms that differ only in a whole power of x as one, with a polynomial of any coefficients."""
    groups: dict[Monomial, set[Rational]] = defaultdict(set)
    for degree, rest in monomials:
        groups[Monomial(degree % 1, rest)].add(degree)
    terms = []
    for (fraction, rest), degrees in groups.items():
        lowest = min(*degrees, fraction)
        if len(degrees) > 1 and (span := max(degrees) - lowest) <= MAX_DEGREE:
            terms.append(multiply(_power_of_x(lowest), call(f"p{span}", X), rest))
        else:
            terms += [multiply(_power_of_x(degree), rest) for degree in sorted(degrees, reverse=True)]
    return terms


def factored(expression: Expression) -> Expression:
    """Takes the lowest power of each factor out of a sum, which also brings it over one denominator."""
    if not isinstance(expression, Sum) or "x" not in expression.symbols:
        return expression
    terms = [
        dict(split_exponent(factor) for factor in factors_of(term) if "x" in factor.symbols)
        for term in expression.arguments
    ]
    lowest = {base: min(each.get(base, 0) for each in terms) for term in terms for base in term}
    common = multiply(*(power(base, exponent) for base, exponent in lowest.items() if exponent))
    inverse = multiply(*(power(base, -exponent) for base, exponent in lowest.items() if exponent))
    return collect(common * add(*(term * inverse for term in expression.arguments)))


def factored_throughout(expression: Expression) -> Expression:
    return fold(expression, lambda node, arguments: factored(recollect(node, arguments)))


def _power_of_x(degree: Rational) -> Expression:
    return power(X, degree) if degree else ONE
