"""The last resort for an elliptic integral or a hypergeometric series that is complex where the integrand is real.

Its imaginary part is then constant on each interval, so the real part is an antiderivative too. That serves where no
one real formula does: for all signs of the parameters, or for several intervals at once.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, varies
from symint.core.expression import (
    IMAGINARY_UNIT,
    ONE,
    ZERO,
    Call,
    Expression,
    Sum,
    add,
    call,
    factors_of,
    multiply,
    nodes,
    terms_of,
)
from symint.core.expression.collecting import base_and_exponent, collect, distribute, expand
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import to_primitives
from symint.core.expression.signs import Sign, Signs
from symint.core.expression.tidy import with_common_factor
from symint.core.numerics.floats import evaluate
from symint.presenting.simplify.spelling import shortest
from symint.reasoning.assumptions.questions import Assumptions
from symint.solving.rules.amplitudes import ELLIPTIC, terms_by_function
from symint.solving.rules.powers import is_whole
from symint.solving.rules.samples import Samples, is_real
from symint.verification.claim import Claim
from symint.verification.real_equations import without_real_parts

HIGHER = (*ELLIPTIC, "hyper2f1", "appellf1")
MAX_SAMPLES = 400
MAX_GROWTH = 1.6  # of the answer's size, where sums must be multiplied out


def with_real_parts(answer: Expression, samples: Samples, assumptions: Assumptions) -> Expression | None:
    """Returns the answer with `re` around as little as possible, if algebra shows that its derivative is the same."""
    integrand = samples.integrand
    if IMAGINARY_UNIT in nodes(integrand) or calls(answer, "re") or not calls(answer, *HIGHER):
        return None
    with suppress(*GIVES_UP):
        for form in _Forms(samples, assumptions.signs).of(answer):
            if form.size <= MAX_GROWTH * answer.size and without_real_parts(
                Claim.of(integrand, form, "x", assumptions.relations)
            ):
                return form
    return None


def with_real_third_kinds(answer: Expression, samples: Samples) -> Expression | None:
    """Returns the answer with real parts, if it has no parameters and takes Π beyond a pole or a branch point.

    Π is complex there, so this spares the proof of a form that would only get a warning.
    """
    if not (integrals := calls(answer, "elliptic_pi")) or answer.symbols != {"x"}:
        return None
    places = np.r_[drawn := samples.scattered()["x"][:MAX_SAMPLES], 8 * drawn]
    places = places[is_real(samples.values(samples.integrand, places))]
    for integral in integrals:
        n, angle, m = (samples.values(each, places) for each in integral.arguments)
        with np.errstate(all="ignore"):
            reached = np.where(abs(angle.real) > np.pi / 2, 1, np.sin(angle) ** 2)
            if not (is_real(angle) & ((n * reached).real < 1) & ((m * reached).real < 1)).all():
                return with_real_parts(answer, samples, samples.assumptions)
    return None


class _Forms:
    def __init__(self, samples: Samples, signs: Signs) -> None:
        self._samples, self._signs = samples, signs
        powers = factors_of(self._not_real(samples.integrand))
        self._roots = multiply(*(each for each in powers if _is_root(each)))

    def of(self, answer: Expression) -> Iterator[Expression]:
        """Yields `re` around the functions alone, then around all but the integrand's roots, and then around all."""
        terms = list(terms_by_function(answer, *HIGHER))
        functions = [multiply(*(each for each in factors_of(term) if each.label in HIGHER)) for term in terms]
        pairs = list(zip(terms, functions, strict=True))
        kept = [term for term in terms if _has_inverse(term) and self._looks_real(term)]
        if all(self._is_real_with_the_integrand(collect(term / each)) for term, each in pairs if term not in kept):
            yield self._sum([self._wrapped(term, each) for term, each in pairs])
        for wrap in (self._beside_the_roots, self._whole):
            yield self._sum([term if term in kept else wrap(term) for term in terms])

    def _looks_real(self, term: Expression) -> bool:
        """Returns whether an elementary term is real at each sample at which the integrand is."""
        point = {name: values[:MAX_SAMPLES] for name, values in self._samples.scattered().items()}
        own, given = (evaluate(each, point, {}) for each in (term, self._samples.integrand))
        return bool((is_real(own) | ~np.isfinite(own))[is_real(given)].all())

    def _sum(self, terms: list[Expression]) -> Expression:
        total = distribute(add(*terms))
        return shortest([total, with_common_factor(total)])

    def _not_real(self, product: Expression) -> Expression:
        """Returns the product of those factors that are not real by their shape."""
        return multiply(*(each for each in factors_of(product) if not self._signs.is_real(to_primitives(each))))

    def _is_real(self, product: Expression) -> bool:
        roots = self._not_real(collect(product))
        return roots is ONE or self._signs.of(to_primitives(together(roots**2))) is Sign.POSITIVE

    def _is_real_with_the_integrand(self, product: Expression) -> bool:
        return self._is_real(product) or self._is_real(product / self._roots)

    def _whole(self, term: Expression) -> Expression:
        is_plain = not calls(term, *HIGHER) and self._is_real_with_the_integrand(term)
        return term if is_plain else self._wrapped(term, self._not_real(term))

    def _beside_the_roots(self, term: Expression) -> Expression:
        """Returns the term as a real multiple of the integrand's roots, times a real part if one is needed."""
        if not calls(term, *HIGHER) and self._is_real(term / self._roots):
            return term
        roots = self._roots
        for root in factors_of(roots):
            base, exponent = base_and_exponent(root)
            spellings = (base_and_exponent(each)[0] for each in factors_of(self._not_real(term)))
            alike = (each for each in spellings if each.symbols == base.symbols and not calls(each, *HIGHER))
            if varies(base) and (own := next((each for each in alike if together(each - base) is ZERO), None)):
                roots = collect(roots / root * own**exponent)
        return self._wrapped(term, self._not_real(collect(term / roots)))

    def _wrapped(self, term: Expression, inside: Expression) -> Expression:
        """Takes the real part of some factors of a term. SymPy would write out that of a sum among them at great
        length, so such a sum is multiplied out first."""
        if inside is ONE:
            return term
        outside = collect(term / inside)
        if any(isinstance(each, Sum) for each in factors_of(inside)):  # It may cancel against another spelling.
            special = multiply(*(each for each in factors_of(inside) if each.label in HIGHER))
            if (joined := collect(together(inside / special) * special)).size < inside.size:
                outside, inside = collect(outside * joined / self._not_real(joined)), self._not_real(joined)
        sums = multiply(*(each for each in factors_of(inside) if isinstance(each, Sum)))
        if sums is ONE:
            return collect(outside * call("re", inside))
        weights: dict[Expression, list[Expression]] = defaultdict(list)
        for part in (collect(inside / sums * each) for each in terms_of(expand(sums, powers=False))):
            weights[core := self._not_real(part)].append(part / core)
        parts = (together(add(*each)) * (core if core is ONE else call("re", core)) for core, each in weights.items())
        return collect(outside * distribute(add(*parts)))


def _is_root(factor: Expression) -> bool:
    """Returns whether it is an exponential, or a power whose exponent is not whole."""
    return not is_whole(base_and_exponent(factor)[1])


def _has_inverse(term: Expression) -> bool:
    """Returns whether a logarithm or an inverse function is a factor of an elementary term."""
    factors = (each for each in factors_of(term) if isinstance(each, Call) and varies(each))
    return not calls(term, *HIGHER) and any(each.label == "log" or each.label.startswith("a") for each in factors)
