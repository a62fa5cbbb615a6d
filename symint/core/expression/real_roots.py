"""Real roots of odd degree, which the tree holds as sign(u)*Abs(u)**(1/n), and the principal powers that match them."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from symint.core.expression.signs import Sign, Signs
from symint.core.expression.traversal import fold, nodes
from symint.core.expression.tree import (
    IMAGINARY_UNIT,
    ONE,
    Call,
    Expression,
    Power,
    Product,
    Rational,
    call,
    multiply,
    power,
    rebuild,
    split_exponent,
)


class RealPower(NamedTuple):
    """The real power u**exponent, as it stands among the factors of a product."""

    radicand: Expression
    exponent: Fraction
    factors: tuple[Expression, Expression]  # its sign and its modulus


def real_root(radicand: Expression, degree: Expression) -> Expression:
    """Returns the real root if the degree is odd. Any other root, and one of a complex number, is principal."""
    is_odd = isinstance(degree.label, int) and degree.label % 2 == 1
    if not is_odd or IMAGINARY_UNIT in nodes(radicand):
        return power(radicand, ONE / degree)
    return _real_power(radicand, Fraction(1, degree.label))


def _real_power(base: Expression, exponent: Fraction) -> Expression:
    sign = Signs().of(base)
    if sign is Sign.POSITIVE or exponent.denominator == 1:
        return power(base, exponent)
    if sign is Sign.NEGATIVE:
        return -power(-base, exponent) if exponent.numerator % 2 else power(-base, exponent)
    modulus = power(call("Abs", base), exponent)
    return multiply(call("sign", base), modulus) if exponent.numerator % 2 else modulus


def has_odd_roots(expression: Expression) -> bool:
    """Whether it holds a power whose exponent has an odd denominator."""
    return any(isinstance(each, Power) and _has_odd_degree(split_exponent(each)[1]) for each in nodes(expression))


def principal_odd_roots(expression: Expression) -> list[Expression]:
    """Returns the powers that a textbook would read in another way, if their bases are ever negative."""
    powers = ((each, *split_exponent(each)) for each in nodes(expression) if isinstance(each, Power))
    return [each for each, base, exponent in powers if _has_odd_degree(exponent) and _may_be_negative(base)]


def real_radicands(expression: Expression) -> list[Expression]:
    powers = map(split_exponent, nodes(expression))
    return [base.arguments[0] for base, exponent in powers if _is_call(base, "Abs") and _has_odd_degree(exponent)]


def symbolic_roots(expression: Expression) -> list[Expression]:
    """Returns the powers such as x**(1/n) and x**(n/3), whose bases may be negative."""
    powers = (each for each in nodes(expression) if isinstance(each, Power) and each.exponent.symbols)
    return [each for each in powers if _has_a_denominator(each.exponent) and _may_be_negative(each.base)]


def _has_a_denominator(exponent: Expression) -> bool:
    return any(isinstance(each.label, Fraction) or split_exponent(each)[1] < 0 for each in nodes(exponent))


def _may_be_negative(base: Expression) -> bool:
    return not (_is_call(base, "Abs") or Signs().of(base) is Sign.POSITIVE or IMAGINARY_UNIT in nodes(base))


def with_real_powers(expression: Expression, stays_principal: Callable[[Expression], bool]) -> Expression:
    """Makes each power real whose exponent has an odd denominator, as a textbook reads x**(2/3).

    A power of a complex number stays principal, and so does one whose base `stays_principal`.
    """

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        base, exponent = split_exponent(node := rebuild(node, arguments))
        is_changed = _has_odd_degree(exponent) and _may_be_negative(base) and not stays_principal(base)
        return _real_power(base, Fraction(exponent)) if is_changed else node

    return fold(expression, visit) if has_odd_roots(expression) else expression


def with_plain_powers(expression: Expression) -> Expression:
    """Undoes `with_real_powers`. The result has the same values only if it is read as a textbook reads it."""

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        base, exponent = split_exponent(node := rebuild(node, arguments))
        is_even = _is_call(base, "Abs") and _has_odd_degree(exponent) and exponent.numerator % 2 == 0
        return power(base.arguments[0], exponent) if is_even and IMAGINARY_UNIT not in nodes(base) else node

    return fold(with_principal_roots(expression), visit) if has_odd_roots(expression) else expression


def _has_odd_degree(exponent: Rational) -> bool:
    return exponent.denominator > 1 and exponent.denominator % 2 == 1


def real_powers_in(factors: Sequence[Expression]) -> Iterator[RealPower]:
    signs = [each for each in factors if _is_call(split_exponent(each)[0], "sign")]
    for factor in factors:
        base, exponent = split_exponent(factor)
        for sign in signs if _is_call(base, "Abs") and _has_odd_degree(exponent) else ():
            sign_call, times = split_exponent(sign)
            if sign_call.arguments == base.arguments and (times - exponent.numerator) % 2 == 0:
                signs.remove(sign)
                yield RealPower(base.arguments[0], Fraction(exponent), (sign, factor))
                break


def _is_call(node: Expression, name: str) -> bool:
    return isinstance(node, Call) and node.label == name


def with_principal_roots(expression: Expression) -> Expression:
    """Puts a principal power for each real one. The two agree wherever the radicands are positive."""

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        node = rebuild(node, arguments)
        factors = list(node.arguments) if isinstance(node, Product) else []
        while found := next(real_powers_in(factors), None):
            factors[factors.index(found.factors[1])] = power(found.radicand, found.exponent)
            factors.remove(found.factors[0])
            node = multiply(*factors)
        return node

    return fold(expression, visit)


def with_roots_like(answer: Expression, integrand: Expression) -> Expression:
    """Gives the answer principal roots if the integrand has one of odd degree, as in `cbrt(x)` for `x^(-2/3)/3`."""
    has_principal_root = any(
        base.symbols and not _is_call(base, "Abs") and exponent.denominator.bit_count() > 1
        for base, exponent in map(split_exponent, nodes(integrand))
    )
    return with_principal_roots(answer) if has_principal_root else answer


def with_real_roots(expression: Expression, integrand: Expression) -> Expression:
    """Undoes `with_principal_roots` in an answer, except for the bases that have a principal odd root in the integrand.

    A power such as x**(5/6) is a principal square root times a real cube root.
    """
    kept = {base for base, exponent in map(split_exponent, nodes(integrand)) if _odd_part(exponent.denominator) > 1}

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        base, exponent = split_exponent(node)
        odd = _odd_part(exponent.denominator)
        if odd == 1 or not base.symbols or base in kept:
            return rebuild(node, arguments)
        even = exponent.denominator // odd
        principal = Fraction(exponent.numerator * pow(odd, -1, even) % even, even)
        real = _real_power(arguments[0], exponent - principal)
        return multiply(power(arguments[0], principal), real) if principal else real

    return fold(expression, visit)


def _odd_part(whole: int) -> int:
    return whole // (whole & -whole)


def has_real_roots(expression: Expression) -> bool:
    has_sign = any(each.label == "sign" for each in nodes(expression))
    return has_sign and with_principal_roots(expression) is not expression
