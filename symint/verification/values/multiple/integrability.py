"""The hypotheses of Tonelli's and Fubini's theorems, under which every order and all coordinates give one value."""

from fractions import Fraction

from symint.core.expression import (
    IMAGINARY_UNIT,
    INFINITIES,
    ONE,
    Call,
    Expression,
    Number,
    Power,
    Product,
    Sum,
    add,
    call,
    factors_of,
    multiply,
    nodes,
    split_exponent,
    terms_of,
)
from symint.core.expression.collecting import collect, distribute, expand
from symint.core.expression.primitives import has_unknown_function, poles, to_primitives
from symint.verification.values.multiple.cells import Cell
from symint.verification.values.multiple.domains import Domain
from symint.verification.values.multiple.parameters import Parameters

_BOUNDED = ("sin", "cos", "atan", "tanh", "erf", "erfc", "sign", "sinc", "Si", "Heaviside")  # for a real argument
# These are bounded on bounded sets, away from their poles.
_TAME = (*_BOUNDED, "exp", "log", "Abs", "floor", "asin", "asinh", "erfi", "airyai")
_SMALL = Fraction(1, 16)  # the modulus of log(u) is below a multiple of u**c + u**-c, for every c > 0


def keeps_one_sign(domain: Domain, parameters: Parameters) -> bool:
    """Whether the integrand is a constant times a function that is shown never to be negative in the region."""
    factors = (each for each in factors_of(domain.integrand) if not each.symbols.isdisjoint(domain.variables))
    return all(_side(each, domain, parameters) for each in factors)


def _side(factor: Expression, domain: Domain, parameters: Parameters) -> int:
    """Returns the sign that a factor is shown to keep where it is not zero, or else 0."""
    if not domain.is_real(factor, parameters):
        return 0
    if (interval := domain.known(parameters).bounds(to_primitives(factor))) and interval.sign.value:
        return int(interval.sign.value)
    base, exponent = split_exponent(factor)
    if exponent % 2 != 1 or base.label in ("exp", "Abs") or isinstance(base, Power):
        return 1  # the base of a real power is positive, unless its exponent is a whole number
    return next((side for side in (1, -1) if domain.is_positive(distribute(side * base), parameters)), 0)


def is_bounded(cell: Cell, domain: Domain, parameters: Parameters) -> bool:
    ends = (end for _, *both in cell for end in both)
    return all(end not in INFINITIES and _is_locally_bounded(end, domain, parameters) for end in ends)


def _is_locally_bounded(expression: Expression, domain: Domain, parameters: Parameters) -> bool:
    """Whether it is bounded on each bounded part of the region. Its denominators must keep clear of zero."""
    primitive = to_primitives(expression)
    varying = [node for node in nodes(primitive) if not node.symbols.isdisjoint(domain.variables)]
    if has_unknown_function(primitive) or not all(_is_tame(node) for node in varying if isinstance(node, Call)):
        return False
    bounds = domain.known(parameters).bounds
    below = (bounds(each) for each in poles(primitive) if not each.symbols.isdisjoint(domain.variables))
    logarithms = (bounds(node.arguments[0]) for node in varying if node.label == "log" and node.arguments)
    return all(each and (each.low > 0 or each.high < 0) for each in (*below, *logarithms))


def _is_tame(node: Call) -> bool:
    return node.label in _TAME or (node.label in ("besselj", "besseli") and isinstance(node.argument.label, int))


def majorant(expression: Expression, domain: Domain, parameters: Parameters, in_bounded_cell: bool) -> Expression:
    """Returns a function that is never negative, and of which some constant multiple exceeds the modulus."""

    def of(part: Expression) -> Expression:
        if part.symbols.isdisjoint(domain.variables) or (
            in_bounded_cell and _is_locally_bounded(part, domain, parameters)
        ):
            return ONE
        if isinstance(part, Product):
            return multiply(*map(of, part.arguments))
        if isinstance(part, Sum):
            return add(*dict.fromkeys(map(of, part.arguments)))
        if isinstance(part, Power) and isinstance(part.exponent, Number) and part.exponent.label > 0:
            return of(part.base) ** part.exponent
        if isinstance(part, Call) and _is_bounded_on_the_line(part) and domain.is_real(part.arguments[-1], parameters):
            return ONE
        if isinstance(part, Call) and part.label == "log" and domain.is_real(part, parameters):
            return of(collect(part.argument**_SMALL)) + part.argument**-_SMALL
        if isinstance(part, Call) and part.label == "exp" and IMAGINARY_UNIT in nodes(part):
            turns = [term for term in terms_of(expand(part.argument)) if IMAGINARY_UNIT in factors_of(term)]
            if turns and domain.is_real(distribute(add(*(each / IMAGINARY_UNIT for each in turns))), parameters):
                return of(collect(call("exp", expand(part.argument - add(*turns)))))
        return side * part if (side := _side(part, domain, parameters)) else call("Abs", part)

    return collect(of(expression))


def _is_bounded_on_the_line(node: Call) -> bool:
    return node.label in _BOUNDED or (node.label == "besselj" and isinstance(node.argument.label, int))
