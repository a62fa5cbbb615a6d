"""Rules that split an integrand, or spell it another way."""

from collections import defaultdict

from symint.core.algebra.polynomials import Ratio
from symint.core.algebra.quotients import as_fraction, express, rationalised, together
from symint.core.algebra.shapes import (
    degree,
    factored,
    is_exponential,
    is_polynomial,
    is_rational,
    split_rational,
    varies,
    varying_nodes,
)
from symint.core.algebra.univariate import partial_fractions
from symint.core.expression import ONE, ZERO, Call, Expression, Power, Sum, X, add, terms_of
from symint.core.expression.angles import in_sines
from symint.core.expression.collecting import base_and_exponent, collect, distribute, expand, split_constant
from symint.solving.rules.moves import Context, Moves, rewritten
from symint.solving.rules.transcendental.trigonometric import is_in_a_multiple_angle

MAX_SURE_POWER = 60
_ENTIRE = ("", "exp", "sin", "cos", "sinh", "cosh")  # a power has no name


def constant_factor(integrand: Expression, _: Context) -> Moves:
    """∫c*f = c*∫f."""
    if varies(integrand) and split_constant(integrand, X)[0] is not ONE:
        yield rewritten(integrand)


def term_by_term(integrand: Expression, _: Context) -> Moves:
    """∫(f + g) = ∫f + ∫g."""
    if isinstance(integrand, Sum):
        yield rewritten(*integrand.arguments)


def multiply_out_surely(integrand: Expression, context: Context) -> Moves:
    """As `multiply_out`, where that leaves only powers of x, or those times exponentials and sines."""
    inner = varying_nodes(integrand)
    powers = [base_and_exponent(node) for node in inner if isinstance(node, Power) and not is_exponential(node)]
    functions = [node for node in inner if isinstance(node, Call) or is_exponential(node)]
    if not all((base is X and not functions) or exponent.label in range(MAX_SURE_POWER) for base, exponent in powers):
        return
    are_plain = all(node.label in _ENTIRE and degree(node.arguments[-1]) == 1 for node in functions)
    if not functions or (are_plain and any(isinstance(node, Sum) and not is_polynomial(node) for node in inner)):
        yield from multiply_out(integrand, context)


def multiply_out(integrand: Expression, _: Context) -> Moves:
    """∫(f + g)*h = ∫f*h + ∫g*h."""
    if (expanded := expand(integrand, "x")) is not integrand:
        yield rewritten(*terms_of(expanded))


def set_aside_easy_terms(integrand: Expression, context: Context) -> Moves:
    """∫(f + g + h) = ∫f + ∫(g + h), for g and h that may have an integral only together."""
    if isinstance(integrand, Sum):
        easy = [term for term in integrand.arguments if context.solve(term) is not None]
        if easy and len(hard := [term for term in integrand.arguments if term not in easy]) > 1:
            yield rewritten(*easy, distribute(add(*hard)))


def one_fraction(integrand: Expression, _: Context) -> Moves:
    """Cancels what a common denominator and sin² + cos² = 1 allow."""
    if is_rational(integrand) or is_in_a_multiple_angle(integrand):
        return
    if (joined := together(integrand)) not in (integrand, in_sines(integrand)):
        yield rewritten(joined)


def of_a_sum_as_one_fraction(integrand: Expression, context: Context) -> Moves:
    """The same, for a sum only."""
    if isinstance(integrand, Sum):
        yield from one_fraction(integrand, context)


def split_rational_factor(integrand: Expression, _: Context) -> Moves:
    """∫(p/q)*g, term by term in the partial fractions of p/q."""
    rational, rest = split_rational(integrand)
    if rest is ONE or is_polynomial(rational):
        return
    ring, numerator, factors = factored(rational)
    whole, numerators = partial_fractions(numerator, factors)
    terms = [ring.express_over(above, *below) for above, below in zip(numerators, factors, strict=True)]
    if len(terms := [term for term in (ring.express(whole), *terms) if term is not ZERO]) > 1:
        yield rewritten(*(collect(term * rest) for term in terms))


def rationalise(integrand: Expression, _: Context) -> Moves:
    """p/(a + b*√r) = p*(a - b*√r)/(a² - b²*r), with one term for each product of roots and other functions."""
    if is_rational(integrand) or is_in_a_multiple_angle(integrand):
        return
    field, ratio = as_fraction(integrand)
    if any(generator.kind == "root" for generator in field.generators):
        ratio = rationalised(field, ratio)
    kernels = [index for index, each in enumerate(field.generators) if varies(each.core) and each.kind != "symbol"]
    groups: dict[tuple[int, ...], dict[tuple[int, ...], int]] = defaultdict(dict)
    for exponents, coefficient in ratio.numerator.terms():
        groups[tuple(int(exponents[index]) for index in kernels)][tuple(map(int, exponents))] = int(coefficient)
    numerators = map(field.context.from_dict, groups.values())
    terms = [express(field, Ratio(numerator, ratio.denominator).cancelled()) for numerator in numerators]
    if terms != [integrand]:
        yield rewritten(*terms)
