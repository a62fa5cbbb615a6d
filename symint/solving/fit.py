"""The source `fit`: pools the terms of the models' candidates, and solves for their coefficients."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from flint import arb

from symint.core.algebra.field import Field
from symint.core.algebra.kernels import Rewriter
from symint.core.algebra.scalars import Constants
from symint.core.expression import Expression, add, number, symbol, terms_of
from symint.core.expression.collecting import collect, distribute, expand, split_constant
from symint.core.expression.derivative import primitive_derivative
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import to_primitives
from symint.core.expression.signs import Sign, Signs
from symint.core.numerics.balls import midpoint
from symint.core.numerics.spans import weights_of

MAX_TERMS = 64
X = symbol("x")


def fit(integrand: Expression, candidates: Iterable[Expression]) -> Expression | None:
    """Finds a sum of the candidates' terms whose derivative is the integrand where x is small and positive.

    Earlier candidates are preferred.
    """
    with suppress(*GIVES_UP):
        terms = list(dict.fromkeys(term for candidate in candidates for term in _terms(candidate)))[:MAX_TERMS]
        derivatives = [primitive_derivative(to_primitives(term), "x") for term in terms]
        # Most pools have no solution, and exact algebra on a whole pool would be slow to say so.
        if weights := weights_of(to_primitives(integrand), derivatives):
            exact = _exact_weights(to_primitives(integrand), [derivatives[index] for index in weights])
            chosen = zip(exact or map(_as_fraction, weights.values()), weights, strict=True)
            return distribute(add(*(weight * terms[index] for weight, index in chosen)))
    return None


def needs_no_fitting(integrand: Expression, candidate: Expression) -> bool:
    """Whether the candidate is right as it stands where x is small and positive, for one setting of the parameters."""
    with suppress(*GIVES_UP):
        weights = weights_of(to_primitives(integrand), [primitive_derivative(to_primitives(candidate), "x")])
        return bool(weights and weights[0].contains(1))
    return False


def _terms(candidate: Expression) -> list[Expression]:
    with suppress(*GIVES_UP):
        terms = terms_of(expand(collect(candidate), "x", powers=False))
        return [split_constant(term, X)[1] for term in terms if "x" in term.symbols]
    return []


def _exact_weights(integrand: Expression, derivatives: Sequence[Expression]) -> list[Expression] | None:
    rewrite = Rewriter(Signs(dict.fromkeys(integrand.symbols | {"x"}, Sign.POSITIVE)))
    with suppress(*GIVES_UP):
        field = Field.of(*(kernels := [rewrite(each) for each in (integrand, *derivatives)]))
        target, *parts = map(field.convert, kernels)
        constants = Constants(field, "x")
        if weights := constants.combination(target, parts):
            return [constants.express(weights.get(index, constants.zero)) for index in range(len(derivatives))]
    return None


def _as_fraction(weight: arb) -> Expression:
    """Rounds a weight to a fraction, for terms that are related in a way that exact algebra does not know."""
    return number(midpoint(weight).limit_denominator(10**6))
