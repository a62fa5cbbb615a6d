"""The digits of a multiple integral, from whichever of its equal forms can be enclosed in the time that is left."""

from collections.abc import Sequence

from flint import arb

from symint.budget import at_most
from symint.core.expression import ZERO, rename
from symint.core.numerics.balls import Point
from symint.core.numerics.effort import Effort
from symint.core.numerics.quadrature import Estimate, total
from symint.core.syntax.bounds import free_symbols
from symint.verification.quadrature import enclose_iterated, relative
from symint.verification.values.confirmation import ball_of
from symint.verification.values.evaluations import Remainder
from symint.verification.values.standard_forms import standardised

ROUGH_BITS, FAIR_BITS = 12, 28
MAX_FORMS, TRIAL_EVALUATIONS = 6, 5_000


def digits_of(remainders: Sequence[Remainder], bits: int) -> Estimate | None:
    """Returns so many bits, or fewer if time runs out. A few bits come first, and show which form is tractable."""
    best: Estimate | None = None
    forms = sorted(dict.fromkeys(remainders), key=_dimensions)[:MAX_FORMS]
    forms.sort(key=_cost if len(forms) > 1 else _dimensions)
    for form in forms:
        for wanted in sorted({min(bits, ROUGH_BITS), min(bits, FAIR_BITS), bits}):
            if best and best.value.rel_accuracy_bits() >= wanted:
                continue
            found = None
            with at_most(0.95 if form is forms[-1] or best else 0.4):
                found = relative(_enclosure, form, {}, wanted)
            if found is None:
                break
            if wanted == bits:
                return found
            best = found
    return best


def is_finite(remainder: Remainder) -> bool:
    """Whether an enclosure shows that its integrals converge."""
    with at_most(0.5):
        return _enclosure(remainder, {}, ROUGH_BITS) is not None
    return False


def _cost(remainder: Remainder) -> int:
    """Returns the work of a rough product rule. An inner integral's closed form can be harder than the integral."""
    if _dimensions(remainder)[0] == 1:
        return 0
    trial = Effort(TRIAL_EVALUATIONS)
    return TRIAL_EVALUATIONS - (trial.left if _enclosure(remainder, {}, ROUGH_BITS, trial) else 0)


def _dimensions(remainder: Remainder) -> tuple[int, int]:
    dimensions = [len(each.limits) for each in remainder.integrals]
    return max(dimensions), dimensions.count(max(dimensions))


def _enclosure(remainder: Remainder, setting: Point, bits: int, trial: Effort | None = None) -> Estimate | None:
    parts = []
    for integrand, limits in remainder.integrals:
        if free_symbols(integrand, limits):
            return None
        inner, names = standardised(integrand, limits[0], frozenset(each.variable for each in limits[1:]))
        outer = [(names[name], rename(low, names), rename(high, names)) for name, low, high in limits[1:]]
        if (found := enclose_iterated(inner, outer, setting, bits, trial)) is None:
            return None
        parts.append(found)
    if remainder.known is not ZERO:
        parts.append(Estimate(ball_of(remainder.known, {}, bits), arb(0), "rigorous"))
    return total(parts, bits)
