"""Brings a collected expression into a `Field`, and back as one fraction. Unlike the verifier's rewriter, this keeps
roots, logarithms and inverse functions as they are written."""

import math
from collections.abc import Iterable
from fractions import Fraction

from symint.core.algebra.factoring import factor
from symint.core.algebra.field import Field
from symint.core.algebra.polynomials import Polynomial, Ratio, exact_quotient
from symint.core.expression import (
    HALF,
    Call,
    Expression,
    Number,
    Power,
    Product,
    Sum,
    add,
    call,
    divide,
    fold,
    multiply,
    negate,
    power,
    rebuild,
    replace,
    symbol,
    terms_of,
)
from symint.core.expression.angles import CIRCULAR, HYPERBOLIC, add_angles, family_of, in_sines
from symint.core.expression.collecting import collect, expand
from symint.core.expression.limits import TooLargeError
from symint.core.expression.sharing import lasting, table
from symint.core.expression.values import primes


def in_kernels(expression: Expression) -> Expression:
    """Every exponential and sine or cosine gets an argument of one term, and every radicand one spelling."""
    known: dict[Expression, Expression] = table("in kernels")
    return fold(in_sines(expression), _in_kernels, known)


def _in_kernels(node: Expression, arguments: list[Expression]) -> Expression:
    if isinstance(node, Power) and not isinstance(node.exponent, Number):
        terms = terms_of(expand(node.exponent))
        whole = [_power(arguments[0], term) for term in terms if type(term) is Number]
        logarithm = _logarithm(node.base)
        return multiply(*whole, _exponential(collect(term * logarithm) for term in terms if type(term) is not Number))
    if isinstance(node, Power):
        return _power(*arguments)
    if not isinstance(node, Call):
        return rebuild(node, arguments)
    family = family_of(node)
    if node.label != "exp" and family is None:
        return node
    terms = terms_of(expand(node.argument))
    if family is CIRCULAR:
        return add_angles(family, terms)[node.label == "cos"]
    rising = _exponential(terms)
    if family is HYPERBOLIC:
        falling = power(rising, -1)
        return multiply(HALF, add(rising, negate(falling) if node.label == "sinh" else falling))
    return rising


def _power(base: Expression, exponent: Expression) -> Expression:
    if isinstance(exponent.label, int) or not base.arguments:
        return power(base, exponent)
    field = Field.of(base)
    return power(divide(*map(field.express, field.convert(base))), exponent)


def _logarithm(base: Expression) -> Expression:
    """That of 8 is 3*log(2), so that 8**x is a power of 2**x."""
    if not (isinstance(base, Number) and base.label > 0):
        return collect(call("log", base))
    powers = primes(Fraction(base.label))
    order = math.gcd(*(count for _, count in powers))
    return collect(order * call("log", multiply(*(power(prime, count // order) for prime, count in powers))))


def _exponential(terms: Iterable[Expression]) -> Expression:
    return multiply(*(call("exp", term) for term in terms))


def as_fraction(expression: Expression) -> tuple[Field, Ratio]:
    field = Field.of(kernels := in_kernels(expression))
    return field, field.convert(kernels)


@lasting
def together(expression: Expression) -> Expression:
    """One fraction in lowest terms, factored."""
    return express(*as_fraction(collect(expression)))


@lasting
def factored_in_kernels(expression: Expression) -> Expression:
    """Returns one fraction in lowest terms, factored, in which each function and root is left just as it is."""
    names: dict[Expression, Expression] = {}

    def named(node: Expression) -> Expression:
        if isinstance(node, Sum | Product):
            return rebuild(node, [named(each) for each in node.arguments])
        if isinstance(node, Power) and isinstance(node.exponent, Number):
            whole, part = divmod(node.exponent.label, 1)
            if not part or isinstance(node.base, Number):
                return node if part else named(node.base) ** whole
            root = names.setdefault(node.base ** Fraction(1, part.denominator), symbol(f"kernel{len(names)}'"))
            return root**node.exponent.label.numerator
        if isinstance(node, Power) and isinstance(shift := terms_of(node.exponent)[-1].label, int):
            return named(node.base ** (node.exponent - shift)) * named(node.base) ** shift
        return names.setdefault(node, symbol(f"kernel{len(names)}'")) if node.arguments else node

    fraction = together(named(expression))
    return collect(replace(fraction, {name: kernel for kernel, name in names.items()}))


def express(field: Field, ratio: Ratio, fully: bool = True) -> Expression:
    """Factored and collected. A root takes in any powers of its own radicand."""
    absorbed = []
    for index, generator in enumerate(field.generators):
        if generator.kind != "root" or not any(side.term_content().degrees()[index] > 0 for side in ratio):
            continue
        radicand = field.convert(generator.core)
        for count in (1, -1):
            while len(radicand.numerator) > 1 and _divides(radicand.numerator, ratio[count < 0]):
                ratio = ratio.times(radicand.to_power(-count)).cancelled()
                absorbed.append(collect(generator.core**count))
    return collect(multiply(factor(field, ratio, fully).expression(), *absorbed))


def _divides(divisor: Polynomial, polynomial: Polynomial) -> bool:
    """Whether it is known to. A division that is too large to try counts as failing."""
    try:
        return exact_quotient(polynomial, divisor) is not None
    except TooLargeError:
        return False


def rationalised(field: Field, ratio: Ratio) -> Ratio:
    """Clears square roots, sines and I from the denominator."""
    for index, relation in sorted(field.relations.items()):
        if relation.degrees()[index] == 2 and ratio.denominator.degrees()[index] > 0:
            conjugate = 2 * ratio.denominator.subs({index: 0}) - ratio.denominator
            cleared = Ratio(*map(field.reduce, ratio.times(Ratio(conjugate, conjugate))))
            ratio = ratio if cleared.denominator.is_zero() else cleared.cancelled()
    return ratio
