"""The source `fit`: pools the terms of the models' candidates, and solves for their coefficients."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from flint import acb

from symint.core.algebra.field import Field
from symint.core.algebra.kernels import Rewriter
from symint.core.algebra.scalars import Constants
from symint.core.expression import IMAGINARY_UNIT, Expression, X, add, terms_of
from symint.core.expression.collecting import collect, distribute, expand, split_constant
from symint.core.expression.derivative import primitive_derivative
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import to_primitives
from symint.core.expression.signs import Sign, Signs
from symint.core.numerics.spans import Stretch, tame_stretch, weights_of
from symint.solving.weights import has_a_complex_constant, recognised

MAX_TERMS = 64
FEW_TERMS = 8  # for exact algebra alone, where the integrand has no usable values


def fit(integrand: Expression, candidates: Iterable[Expression], multiplies_out: bool = True) -> Expression | None:
    """Finds a sum of the candidates' terms whose derivative is the integrand on a short stretch of x.

    Earlier candidates are preferred.
    """
    with suppress(*GIVES_UP):
        terms = list(dict.fromkeys(term for each in candidates for term in _terms(each, multiplies_out)))[:MAX_TERMS]
        if weights := _weights(integrand, terms):
            return distribute(add(*(weight * terms[index] for index, weight in weights.items())))
    return None


def _weights(integrand: Expression, terms: Sequence[Expression]) -> dict[int, Expression] | None:
    """Most pools have no solution, and exact algebra on a whole pool would be slow to say so. So values come first."""
    target = to_primitives(integrand)
    derivatives = [primitive_derivative(to_primitives(term), "x") for term in terms]
    if (stretch := tame_stretch(target)) is None:
        exact = _exact_weights(target, derivatives[:FEW_TERMS])
        return dict(enumerate(exact)) if exact else None
    if not (weights := _numeric_weights(target, derivatives, stretch)):
        return None
    needed = [derivatives[index] for index in weights]
    names = target.symbols.union(*(each.symbols for each in derivatives))
    exact = recognised(list(weights.values()), integrand, needed, names) or _exact_weights(target, needed)
    return dict(zip(weights, exact, strict=True)) if exact else None


def with_neighbours(terms: Iterable[Expression]) -> list[Expression]:
    """Multiplies the terms out, and adds each with x once more and once less, since a model often miscounts those."""
    plain = list(dict.fromkeys(each for term in terms for each in _terms(term, multiplies_out=True)))[: MAX_TERMS // 2]
    return [X, *plain, *(collect(each) for term in plain for each in (term * X, term / X))]


def needs_no_fitting(integrand: Expression, candidate: Expression) -> bool:
    """Whether the candidate is right as it stands on a stretch of positive x, for one setting of the parameters."""
    with suppress(*GIVES_UP):
        weights = weights_of(to_primitives(integrand), [primitive_derivative(to_primitives(candidate), "x")])
        return bool(weights and weights[0].contains(1))
    return False


def _terms(candidate: Expression, multiplies_out: bool) -> list[Expression]:
    with suppress(*GIVES_UP):
        terms = terms_of(expand(candidate, "x", powers=False) if multiplies_out else collect(candidate))
        return [split_constant(term, X)[1] for term in terms if "x" in term.symbols]
    return []


def _numeric_weights(target: Expression, derivatives: Sequence[Expression], stretch: Stretch) -> dict[int, acb] | None:
    """The weights are real, unless the integrand holds a constant that is not, such as acos(2)."""
    if weights := weights_of(target, derivatives, stretch):
        return {index: acb(weight) for index, weight in weights.items()}
    if len(derivatives) > MAX_TERMS // 2 or not has_a_complex_constant(target):
        return None
    both = weights_of(target, [part for each in derivatives for part in (each, IMAGINARY_UNIT * each)], stretch) or {}
    return {index // 2: acb(both.get(index - index % 2, 0), both.get(index | 1, 0)) for index in both}


def _exact_weights(integrand: Expression, derivatives: Sequence[Expression]) -> list[Expression] | None:
    rewrite = Rewriter(Signs(dict.fromkeys(integrand.symbols | {"x"}, Sign.POSITIVE)))
    with suppress(*GIVES_UP):
        field = Field.of(*(kernels := [rewrite(each) for each in (integrand, *derivatives)]))
        target, *parts = map(field.convert, kernels)
        constants = Constants(field, "x")
        if weights := constants.combination(target, parts):
            return [constants.express(weights.get(index, constants.zero)) for index in range(len(derivatives))]
    return None
