"""Identities of the circular functions, and of the hyperbolic ones, which differ from them only in a sign."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from symint.core.expression import (
    HALF,
    ONE,
    PI,
    ZERO,
    Call,
    Expression,
    add,
    call,
    factors_of,
    fold,
    multiply,
    split_coefficient,
    split_exponent,
    terms_of,
)
from symint.core.expression.collecting import collect, distribute, expand, recollect
from symint.core.expression.formulas import formula
from symint.core.expression.functions import QUOTIENTS
from symint.core.expression.limits import TooLargeError
from symint.core.expression.sharing import table

MAX_MULTIPLE = 24
MAX_POWER = 400  # of a sine that is written as a sum


class Family(NamedTuple):
    """cosine**2 = 1 + sign*sine**2."""

    sine: str
    cosine: str
    tangent: str
    sign: int


CIRCULAR, HYPERBOLIC = Family("sin", "cos", "tan", -1), Family("sinh", "cosh", "tanh", 1)
FAMILIES = dict.fromkeys(QUOTIENTS, CIRCULAR) | {f"{name}h": HYPERBOLIC for name in QUOTIENTS}


def family_of(node: Expression) -> Family | None:
    return FAMILIES.get(node.label) if isinstance(node, Call) else None


def in_sines(expression: Expression) -> Expression:
    """Writes the four quotients in sines and cosines."""

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        if (family := family_of(node)) is None:
            return recollect(node, arguments)
        counts = zip(family[:2], QUOTIENTS[node.label.removesuffix("h")], strict=True)
        return collect(multiply(*(call(name, *arguments) ** count for name, count in counts if count)))

    known: dict[Expression, Expression] = table("in sines")
    return fold(expression, visit, known)


def in_single_angles(expression: Expression) -> Expression:
    """Writes sines and cosines of sums and whole multiples in those of their parts."""

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        if (family := family_of(node)) is None:
            return recollect(node, arguments)
        angles = []
        for term in terms_of(expand(arguments[0])):
            multiple, core = split_coefficient(term)
            if not (isinstance(multiple, int) and core.symbols):
                angles.append(term)
            elif abs(multiple) <= MAX_MULTIPLE:
                angles += [core if multiple > 0 else distribute(-core)] * abs(multiple)
            else:
                raise TooLargeError
        return add_angles(family, angles)[node.label == family.cosine]

    known: dict[Expression, Expression] = table("in single angles")
    return fold(in_sines(expression), visit, known)


def add_angles(family: Family, angles: Sequence[Expression]) -> tuple[Expression, Expression]:
    """The sine and cosine of their sum."""
    sine: Expression = ZERO
    cosine: Expression = ONE
    for angle in angles:
        other_sine, other_cosine = collect(call(family.sine, angle)), collect(call(family.cosine, angle))
        sine, cosine = (
            expand(sine * other_cosine + cosine * other_sine),
            expand(cosine * other_cosine + family.sign * sine * other_sine),
        )
    return sine, cosine


def shifted_plainly(expression: Expression) -> Expression:
    """Takes whole right angles out of the sines and cosines of x, so that cos(pi/2 - x) becomes sin(x)."""

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        node = recollect(node, arguments)
        if isinstance(node, Call) and node.label in ("sin", "cos") and "x" in node.symbols:
            shift = add(*(term for term in terms_of(node.argument) if "x" not in term.symbols))
            if shift is not ZERO and isinstance(collect(2 * shift / PI).label, int):
                return collect(add_angles(CIRCULAR, [distribute(node.argument - shift), shift])[node.label == "cos"])
        return node

    return fold(expression, visit)


def products_to_sums(expression: Expression, variable: str) -> Expression:
    """Leaves each term with at most one sine or cosine of the variable from each family above the line."""
    done, waiting = [], [expand(in_sines(expression), variable)]
    while waiting:
        lowered = [(term, _lowered(term, variable)) for term in terms_of(distribute(add(*waiting)))]
        done += [term for term, lower in lowered if lower is None]
        waiting = [lower for _, lower in lowered if lower is not None]
    return distribute(add(*done))


def _lowered(term: Expression, variable: str) -> Expression | None:
    """The term with the product of two of its sines and cosines written as a sum, or None if it has no two."""
    for base, count in map(split_exponent, factors_of(term)):
        if family_of(base) and variable in base.symbols and isinstance(count, int) and count > 2:
            rest = collect(term / base**count)
            return distribute(add(*(rest * each for each in _multiple_angles(base, count))))
    for family in (CIRCULAR, HYPERBOLIC):
        sinusoids = [
            base
            for base, count in map(split_exponent, factors_of(term))
            if family_of(base) is family and variable in base.symbols and isinstance(count, int)
            for _ in range(min(count, 2))
        ]
        if len(sinusoids) > 1:
            first, second = sorted(sinusoids[:2], key=lambda each: each.label != family.sine)
            (one,), (other,) = first.arguments, second.arguments
            name = family.cosine if first.label == second.label else family.sine
            signs = (family.sign, -family.sign) if second.label == family.sine else (1, 1)
            rest = collect(HALF * term / first / second)
            angles = collect(one + other), collect(one - other)
            return distribute(
                add(*(sign * rest * call(name, angle) for sign, angle in zip(signs, angles, strict=True)))
            )
    return None


def _multiple_angles(sinusoid: Expression, count: int) -> Iterator[Expression]:
    """The terms of its power, by the binomial theorem in exponentials."""
    if count > MAX_POWER:
        raise TooLargeError
    family = FAMILIES[sinusoid.label]
    is_sine = sinusoid.label == family.sine
    name = family.sine if is_sine and count % 2 else family.cosine
    for index in range(count // 2 + 1):
        sign = (-1) ** index * family.sign ** (count // 2) if is_sine else 1
        weight = Fraction(sign * math.comb(count, index), 2 ** (count - (2 * index < count)))
        yield weight * collect(call(name, (count - 2 * index) * sinusoid.arguments[0]))


_EXPONENTIALS = {
    "sinh": "(exp(u) - exp(-u))/2",
    "cosh": "(exp(u) + exp(-u))/2",
    "sin": "(exp(I*u) - exp(-I*u))/(2*I)",
    "cos": "(exp(I*u) + exp(-I*u))/2",
}


def in_exponentials(expression: Expression, family: Family = HYPERBOLIC) -> Expression:
    """Of the functions of one family that hold x."""

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        if family_of(node) is family and "x" in node.symbols:
            return collect(formula(_EXPONENTIALS[node.label], u=arguments[0]))
        return recollect(node, arguments)

    return fold(in_sines(expression), visit)
