"""The one measure of how plain an expression is: its leaves, the class of its functions, and whether it holds I."""

from fractions import Fraction
from typing import NamedTuple

from symint.core.expression import (
    IMAGINARY_UNIT,
    MINUS_ONE,
    PI,
    Call,
    Expression,
    Number,
    Power,
    Product,
    RootSum,
    Sum,
    factors_of,
    fold,
    nodes,
    split_coefficient,
    split_exponent,
)
from symint.core.expression.angles import HYPERBOLIC, family_of
from symint.core.expression.functions import ELEMENTARY_NAMES
from symint.core.expression.sharing import lasting, table
from symint.reasoning.rewriting.region import Region

ELEMENTARY, SPECIAL, HYPERGEOMETRIC, APPELL, ROOT_SUM = range(5)
PRICE = 2  # A form of a lower class, or without I, is better unless it is more than this many times as long.
OFFSET = 4  # leaves that are added to each form, so that the price also tells between very short ones

_ALSO_ELEMENTARY = ("re", "im", "exact_sign", "complex_symbol")
_ELLIPTIC = ("elliptic_k", "elliptic_e", "elliptic_f", "legendre_e")
_OUT_OF_RANGE = 6  # leaves, for each function whose argument is outside the range that tables use
SURCHARGES = (0, 1, 8, 16, 16)  # for each function, by its class, so that removing one of several counts too


class Measure(NamedTuple):
    leaves: float  # as in tests of integrators, where a fraction and I count three; long numbers and functions add some
    kind: int  # the highest class of function
    is_complex: bool


def measure(expression: Expression) -> Measure:
    known: dict[Expression, Measure] = table("measures")
    return known.get(expression) or fold(expression, _measure, known)


def leaves(expression: Expression) -> float:
    return measure(expression).leaves


def cost(expression: Expression, region: Region | None = None) -> float:
    """Returns the measure as one number. The lower it is, the plainer is the form.

    In a region, a function that is taken on its cut counts as complex too.
    """
    size, kind, is_complex = measure(expression)
    size += 1.5 * (isinstance(expression, Product) and split_coefficient(expression)[0] < 0)  # a minus in front
    for node in _branched_calls(expression) if region else ():
        is_on_a_cut = bool(region and region.may_be_on_a_cut(node))
        is_imaginary_modulus = node.label in _ELLIPTIC and bool(region and region.may_hold(node.arguments[-1], "<"))
        size, is_complex = size + _OUT_OF_RANGE * (is_on_a_cut or is_imaginary_modulus), is_complex or is_on_a_cut
    return float((size + OFFSET) * PRICE ** (kind + is_complex))


@lasting
def _branched_calls(expression: Expression) -> list[Expression]:
    return [node for node in nodes(expression) if isinstance(node, Call) and node.function.real_on]


def _measure(node: Expression, inner: list[Measure]) -> Measure:
    if isinstance(node, Number):
        digits = sum(max(0, part.bit_length() - 7) for part in node.label.as_integer_ratio()) / 3.3
        return Measure((3 if isinstance(node.label, Fraction) else 1) + digits / 2, ELEMENTARY, False)
    if not inner or node.label == "complex_symbol":
        return Measure(4 if node is IMAGINARY_UNIT else 1, ELEMENTARY, node is IMAGINARY_UNIT)
    if isinstance(node, Power) and node.exponent.label == -1 and family_of(node.base):
        return inner[0]  # it is printed as a secant or the like
    own = class_of(node)
    size = 1 + SURCHARGES[own] + isinstance(node, Call) / 4 + sum(each.leaves for each in inner)
    size += _for_reading(node)
    is_complex = any(each.is_complex for each in inner)
    return Measure(size, max(own, *(each.kind for each in inner)), is_complex)


def _for_reading(node: Expression) -> float:
    """Returns what the leaves miss. A minus between two terms is hardly longer than a plus. Brackets take reading, and
    more so within brackets or after a minus. So does a fraction below the line."""
    if isinstance(node, Call) and node.label in ("elliptic_f", "legendre_e"):
        turns, unit = split_coefficient(node.arguments[0])
        return 2 * _OUT_OF_RANGE * (unit is PI and turns % Fraction(1, 2) == 0)  # tables have the complete integral
    if isinstance(node, Product):
        sums = [each for each in node.arguments if isinstance(each, Sum)]
        return len(sums) + (split_coefficient(node)[0] < 0) * (1 if sums else 0.05)
    if isinstance(node, Call):
        return 8 * (family_of(node) is HYPERBOLIC and isinstance(node.argument, Number))  # tables keep E + 1/E
    if not isinstance(node, Sum):
        base, count = split_exponent(node)
        return 2 * (count < 0 and any(split_exponent(each)[1] < 0 for each in factors_of(base)))
    extra = float(all(split_coefficient(term)[0] < 0 for term in node.arguments))
    for term in node.arguments:
        if isinstance(term, Product) and term.arguments[0] is MINUS_ONE:
            extra -= 0.9 + (len(term.arguments) == 2)
        extra += sum(
            1 + 2 * (count != 1) for base, count in map(split_exponent, factors_of(term)) if isinstance(base, Sum)
        )
    return extra


def class_of(node: Expression) -> int:
    """Returns the class of the node's own function."""
    if not isinstance(node, Call):
        return ROOT_SUM if isinstance(node, RootSum) else ELEMENTARY
    if node.label in ELEMENTARY_NAMES or node.label in _ALSO_ELEMENTARY:
        return ELEMENTARY
    return APPELL if node.label == "appellf1" else HYPERGEOMETRIC if node.function.tuples else SPECIAL
