"""A rational function times a polynomial in a logarithm θ, where θ' = λ*t'/t for a quotient t of two lines.

For z = t/c, parts give ∫P(θ)*d(log(1 - z)) = P*log(1 - z) + λ*P'*polylog(2, z) - λ²*P''*polylog(3, z) + ...
An inverse tangent is such a logarithm, and so is x itself, in the variable t = exp(x).
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import (
    calls,
    degree,
    exponent_of,
    factored,
    is_exponential,
    is_polynomial,
    is_rational,
    linear_coefficient,
    split_rational,
    varies,
    varying_nodes,
)
from symint.core.algebra.univariate import Poly, Ring
from symint.core.expression import (
    IMAGINARY_UNIT,
    ONE,
    ZERO,
    Expression,
    Number,
    X,
    add,
    call,
    factors_of,
    multiply,
    terms_of,
)
from symint.core.expression.angles import CIRCULAR, in_exponentials
from symint.core.expression.collecting import (
    base_and_exponent,
    collect,
    distribute,
    expand,
    looks_negative,
    replaced,
    split_constant,
)
from symint.core.expression.derivative import derivative
from symint.core.expression.values import common_measure
from symint.solving.rules.formal import composed
from symint.solving.rules.moves import Context, Move, Moves, U, parts_of
from symint.solving.rules.rational import hermite
from symint.solving.rules.rational.splitting import simple_fractions
from symint.solving.rules.samples import Samples

MAX_DEGREE = 8
LOGARITHMS = ("log", "atan", "acot", "atanh", "acoth")


def of_a_logarithm(integrand: Expression, context: Context) -> Moves:
    """∫R(x)*P(θ), for a logarithm or an inverse tangent θ whose derivative has two poles."""
    rational, rest = split_rational(integrand)
    if not (found := calls(rest, *LOGARITHMS)) or varies(polynomial := replaced(rest, {found[-1]: U})):
        return
    if 0 < degree(replaced(polynomial, {U: X})) <= MAX_DEGREE and (
        logarithm := Logarithm.of(found[-1], context.samples)
    ):
        known, left = logarithm.integral(rational, polynomial)
        if calls(known, "polylog2"):
            yield Move(replaced(known, {U: found[-1]}), parts_of(left))


def of_an_exponential(integrand: Expression, context: Context) -> Moves:
    """∫P(x)*R(t), for t = exp(a*x + b). Sines and cosines are rational in a complex exponential."""
    polynomial = multiply(*filter(is_polynomial, factors_of(integrand)))
    if not 0 < degree(polynomial) <= MAX_DEGREE or not (found := _in_one_exponential(collect(integrand / polynomial))):
        return
    rational, t, rate = found
    if any(factor.degree > 1 or factor[0] for factor, _ in factored(rational)[2]):
        logarithm = Logarithm(X, None, collect(1 / rate), context.samples)
        known, left = logarithm.integral(together(rational / (rate * X)), replaced(polynomial, {X: U}))
        if calls(known, "polylog2"):
            whole, simple = hermite.of_rational(left)
            yield Move(replaced(known + whole + logarithm.of_simple_poles(simple, ONE), {X: t, U: X}))


def _in_one_exponential(function: Expression) -> tuple[Expression, Expression, Expression] | None:
    """The rational function, t, and t'/t."""
    function = in_exponentials(in_exponentials(function), CIRCULAR)
    exponents = {node: exponent_of(node) or ZERO for node in varying_nodes(function) if is_exponential(node)}
    rates = [linear_coefficient(each) for each in exponents.values()]
    if not rates or not all(rates):
        return None
    ratios = [together(rate / rates[0]) for rate in rates if rate and rates[0]]
    if not all(isinstance(each, Number) for each in ratios):
        return None
    measure = common_measure(each.label for each in ratios)
    unit = distribute(next(iter(exponents.values())) * measure)
    unit, measure = (distribute(-unit), -measure) if looks_negative(unit) else (unit, measure)
    images = {
        node: U ** (ratio / measure) * call("exp", expand(exponent - ratio / measure * unit))
        for (node, exponent), ratio in zip(exponents.items(), ratios, strict=True)
    }
    if varies(in_u := replaced(function, images)) or not is_rational(rational := replaced(in_u, {U: X})):
        return None
    rational = together(rational)
    if together(composed(rational, distribute(-X)) - rational) is ZERO:
        ring = Ring(X, rational)
        above, below = (ring.express(Poly(side.coefficients[::2], side.zero)) for side in ring.fraction(rational))
        rational, unit = together(above / below), distribute(2 * unit)
    return rational, collect(call("exp", unit)), linear_coefficient(unit) or ONE


class Logarithm(NamedTuple):
    """θ' = scale*t'/t, where t = above/below. θ is written as `U`."""

    above: Expression
    below: Expression | None
    scale: Expression
    samples: Samples

    @staticmethod
    def of(theta: Expression, samples: Samples) -> "Logarithm | None":
        if not is_rational(rate := together(derivative(theta, "x"))):
            return None
        _, numerator, factors = factored(rate)
        if numerator.degree or sum(factor.degree * count for factor, count in factors) not in (1, 2):
            return None
        if not (found := simple_fractions(rate, samples)):
            return None
        (first, scale), *others = found.residues.items()
        return Logarithm(distribute(X - first), distribute(X - others[0][0]) if others else None, scale, samples)

    @property
    def t(self) -> Expression:
        return collect(self.above / (self.below or ONE))

    def integral(self, rational: Expression, polynomial: Expression) -> tuple[Expression, Expression]:
        """All but that of a rational function, and that function."""
        terms, rate = [], together(self.scale * derivative(self.t, "x") / self.t)
        while "u" in polynomial.symbols and rational is not ZERO:
            scale, rational = split_constant(together(rational), X)
            known, simple = hermite.of_rational(rational)
            polynomial = collect(scale * polynomial)
            terms += [known * polynomial, self.of_simple_poles(simple, polynomial)]
            rational, polynomial = together(-known * rate), collect(derivative(polynomial, "u"))
        return distribute(add(*terms)), collect(rational * polynomial) if "u" not in polynomial.symbols else ZERO

    def of_simple_poles(self, rational: Expression, polynomial: Expression) -> Expression:
        own: Expression = ZERO
        weights = defaultdict(list)
        found = simple_fractions(rational, self.samples)
        for pole, residue in found.residues.items() if found else ():
            above, below = (together(composed(line, pole)) for line in (self.above, self.below or ONE))
            if above is ZERO:
                own = residue
            elif below is not ZERO:
                weights[together(self.t * below / above)].append(residue)
            if self.below:
                weights[together(self.t)].append(-residue)
        terms = [together(own / self.scale) * _antiderivative(polynomial)]
        totals = {z: together(add(*parts)) for z, parts in weights.items()}
        for z, weight, scale in _with_imaginary_pairs_joined(totals, self.scale):
            current = polynomial
            for order in count(1):
                if current is ZERO or weight is ZERO:
                    break
                function = call("log", together(1 - z)) if order == 1 else call(f"polylog{order}", z)
                terms.append(weight * current * function)
                weight, current = (
                    collect(weight * scale * (1 if order == 1 else -1)),
                    collect(derivative(current, "u")),
                )
        return add(*terms)


def _with_imaginary_pairs_joined(
    weights: dict[Expression, Expression], scale: Expression
) -> Iterator[tuple[Expression, Expression, Expression]]:
    """Yields each argument z with its weight and its λ. Where z holds I and -z has the same weight, z**2 stands for
    both, with half of λ (DLMF 25.12.5)."""
    left = dict(weights)
    while left:
        weight = left.pop(z := next(iter(left)))
        opposite = together(-z) if IMAGINARY_UNIT in factors_of(z) else None
        if opposite and left.get(opposite) is weight:
            del left[opposite]
            yield together(z**2), weight, scale / 2
        else:
            yield z, weight, scale


def _antiderivative(polynomial: Expression) -> Expression:
    base, exponent = base_and_exponent(split_constant(polynomial, U)[1])
    if "u" in base.symbols and "u" not in (slope := collect(derivative(base, "u"))).symbols:
        return collect(polynomial * base / (slope * (exponent + 1)))
    return (
        add(*map(_antiderivative, terms_of(expand(polynomial, "u")))) if "u" in polynomial.symbols else polynomial * U
    )
