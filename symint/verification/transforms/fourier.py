"""The Fourier transform, with the kernel exp(-I*k*x), for every real k.

Where the integral does not converge, the function is taken as a tempered distribution. Algebra then splits it into
integrable terms and multiples of three functions whose transforms are known: 1, sign(x) and the principal value of 1/x.
"""

import math
from collections.abc import Iterator
from contextlib import suppress

from symint.budget import at_most
from symint.core.algebra.exact_zeros import is_exactly_zero
from symint.core.algebra.shapes import calls, coefficients, factored, is_polynomial, is_rational, varies
from symint.core.algebra.univariate import partial_fractions
from symint.core.expression import (
    IMAGINARY_UNIT,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    PI,
    ZERO,
    Call,
    Expression,
    X,
    add,
    call,
    factors_of,
    fold,
    multiply,
    nodes,
    number,
    rebuild,
    split_exponent,
    substitute,
    terms_of,
)
from symint.core.expression.collecting import collect, distribute, expand, split_constant
from symint.core.expression.derivative import derivative
from symint.core.expression.formulas import formula
from symint.core.expression.functions import IMPULSE_NAMES
from symint.core.expression.primitives import cuts, poles, to_primitives
from symint.errors import InputError
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS
from symint.reasoning.calculus.integrals import at
from symint.verification.transforms.images import Domain, Image, total
from symint.verification.transforms.linearity import without_special_points
from symint.verification.values.outcomes import weakest

MAX_DEGREE = 19  # of a derivative of an impulse
_OF_A_LINE = {
    "sin": "(exp(I*u) - exp(-I*u))/(2*I)",
    "cos": "(exp(I*u) + exp(-I*u))/2",
    "Heaviside": "(1 + sign(u))/2",
    "Abs": "u*sign(u)",
    "sinc": "(exp(I*u) - exp(-I*u))/(2*I*u)",
}


def fourier(function: Expression, domain: Domain) -> Image | None:
    """In the value, a pole on the real line stands for a principal value or a finite part."""
    constant, rest = split_constant(collect(function), X)
    image = None
    is_plain = all(is_rational(core) for _, _, core in _modulated_terms(rest, domain))
    if not is_plain:
        with at_most(0.6):
            image = _by_integral(rest, domain)
    if image is None:
        with suppress(*FAILS):
            image = _as_distribution(rest, domain)
    return image and image.times(constant)


def inverse_fourier(function: Expression, domain: Domain) -> Image | None:
    image = fourier(_reflected(function), domain)
    return image and image.times(1 / (2 * PI))


def _reflected(function: Expression) -> Expression:
    return collect(substitute(function, {"x": -X}))


def _by_integral(function: Expression, domain: Domain) -> Image | None:
    """Returns the integral if it converges for all k but isolated values. If need be, each sign of k is taken alone."""
    k, mirror = domain.to, _reflected(function)
    has_impulses = bool(calls(function, *IMPULSE_NAMES))
    parity = 0 if has_impulses else next((side for side in (1, -1) if is_exactly_zero(mirror - side * function)), 0)

    def integral(part: Expression, domain: Domain) -> Image | None:
        if parity:
            image = domain.integral(part * call("cos" if parity > 0 else "sin", k * X), ZERO, INFINITY)
            image = image and image.times(number(2) if parity > 0 else -2 * IMAGINARY_UNIT)
        else:
            image = domain.integral(part * call("exp", -IMAGINARY_UNIT * k * X), MINUS_INFINITY, INFINITY)
        is_confined = image and any(each.side and k.label in each.expression.symbols for each in image.conditions)
        return None if is_confined else image

    with at_most(0.6):
        if image := integral(function, domain):
            return image
    if any(k.label in each.expression.symbols for each in domain.assumptions if each.is_comparison):
        return None
    positive = domain.given(Relation(k, ">"))
    if (right := integral(function, positive)) is None:
        return None
    if parity:
        image = right.at(k.label, call("Abs", k)).times(ONE if parity > 0 else call("sign", k))
    elif (left := integral(mirror, positive)) and (image := total([right, left := left.at(k.label, -k)])):
        image = image._replace(value=call("Piecewise", right.value, call("Gt", k, ZERO), left.value, ONE))
    else:
        return None
    with at_most(0.5), suppress(InputError):
        region = domain.given(*(each for each in image.conditions if k.label not in each.expression.symbols))
        middle = region.integral(function, MINUS_INFINITY, INFINITY)
        if middle and not middle.conditions and is_exactly_zero(image.at(k.label, ZERO).value - middle.value):
            return image._replace(check=weakest(image.check, middle.check))
    return image.given(Relation(k, "!="))


def _as_distribution(function: Expression, domain: Domain) -> Image | None:
    lines = [node for node in calls(function, *_OF_A_LINE, "sign", "exp") if coefficients(node.argument, 1)]
    below = (pole for pole in poles(to_primitives(function)) if varies(pole) and coefficients(pole, 1))
    real = domain.realness(*(each for each in lines if each.label != "exp" or IMAGINARY_UNIT in nodes(each)), *below)
    real = [each for each in real if domain.may_be_real(each.expression.symbols)]
    domain, images = domain.given(*real), []
    cores: dict[Expression, Image | None] = {}
    for constant, frequency, core in _modulated_terms(function, domain):
        if core not in cores:
            cores[core] = _of_core(core, domain.without(domain.to))
        if (image := cores[core]) is None:
            return None
        images.append(image.at(domain.to.label, distribute(domain.to - frequency)).times(constant))
    image = total(images)
    return image and image.given(*real)


def _modulated_terms(function: Expression, domain: Domain) -> Iterator[tuple[Expression, Expression, Expression]]:
    """Yields c, w and g for each term c*exp(I*w*x)*g(x), where w is real and each step in g is a sign."""

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        node = rebuild(node, arguments)
        if not (isinstance(node, Call) and node.label in _OF_A_LINE and (line := coefficients(node.argument, 1))):
            return node
        return formula(_OF_A_LINE[node.label], u=node.argument) if all(map(domain.is_real, line)) else node

    for term in terms_of(expand(fold(function, visit), "x")):
        (constant, rest), others = split_constant(term, X), []
        frequency: Expression = ZERO
        for factor in factors_of(rest):
            base, count = split_exponent(factor)
            if base.label != "exp" or not isinstance(count, int):
                others.append(factor)
                continue
            for part in terms_of(expand(count * base.arguments[0])):
                if not varies(rate := collect(part / (IMAGINARY_UNIT * X))) and domain.is_real(rate):
                    frequency += rate
                else:
                    others.append(call("exp", part))
        further, core = split_constant(collect(multiply(*others)), X)
        yield constant * further, collect(frequency), core


def _of_core(core: Expression, domain: Domain) -> Image | None:
    if is_rational(core):
        return _of_rational(core, domain)
    for step in (each for each in factors_of(core) if each.label == "sign"):
        line, (base, count) = coefficients(step.arguments[0], 1), split_exponent(collect(core / step))
        is_monomial = base is ONE or (base is X and count in range(MAX_DEGREE))
        if line and is_monomial and all(map(domain.is_real, line)):
            value = formula("2*exp(I*k*b/a)/(I*k)", k=domain.to, a=line[0], b=line[1]) * call("sign", line[0])
            for _ in range(0 if base is ONE else int(count)):
                value = collect(IMAGINARY_UNIT * derivative(value, domain.to.label))
            return Image(value, () if domain.implies(line[0], "!=") else (Relation(line[0], "!="),))
    with at_most(0.6):
        if image := _by_integral(core, domain):
            return image
    return _by_derivative(core, domain)


def _of_rational(rational: Expression, domain: Domain) -> Image | None:
    ring, numerator, factors = factored(rational)
    whole, fractions = partial_fractions(numerator, factors)
    if whole.degree > MAX_DEGREE:
        return None
    k, terms, others = domain.to, [], []
    for degree, each in whole.terms():
        impulse = call("delta_derivative", k, number(degree)) if degree else call("DiracDelta", k)
        terms.append(2 * PI * IMAGINARY_UNIT**degree * ring.constants.express(each) * impulse)
    weights = [ring.express(each) for each in (whole, *fractions)]
    for (factor, count), above in zip(factors, fractions, strict=True):
        place = collect(-ring.constants.express(factor[0] / factor.leading))
        if factor.degree > 1 or not domain.is_real(place):
            others.append(ring.express_over(above, factor, count))
            continue
        weights.append(place)
        for degree, each in (above.shifted(factor[0] / factor.leading) / factor.leading**count).terms():
            order = count - degree - 1
            wave = formula("-I*pi*(-I*k)**n*sign(k)*exp(-I*k*a)", k=k, n=number(order), a=place)
            terms.append(ring.constants.express(each) * wave / math.factorial(order))
    known = Image(add(*terms), tuple(domain.denominators(add(*weights), "x")))
    if len(others) == len(factors) and not whole:
        return _by_integral(rational, domain)
    return total([known, _by_integral(collect(add(*others)), domain.given(*known.conditions))]) if others else known


def _by_derivative(function: Expression, domain: Domain) -> Image | None:
    """A smooth function is the mean of its limits at both ends, plus its derivative convolved with sign(x)/2."""
    primitive = to_primitives(function)
    guards = (each for each in (*poles(primitive), *cuts(primitive)) if varies(each))
    if (
        calls(function, *IMPULSE_NAMES)
        or is_polynomial(function)
        or not all(domain.implies(each, ">") for each in guards)
    ):
        return None
    slope = collect(derivative(function, "x"))
    rises = (domain.integral(slope, ZERO, end) for end in (INFINITY, MINUS_INFINITY))
    if (ends := total(rises)) is None or (image := _by_integral(slope, domain)) is None:
        return None
    mean = collect(at(function, ZERO) + ends.value / 2)
    return total(
        [
            without_special_points(image, domain).times(1 / (IMAGINARY_UNIT * domain.to)),
            ends._replace(value=2 * PI * mean * call("DiracDelta", domain.to)),
        ]
    )
