"""The digits of a multiple integral, from whichever of its equal forms can be enclosed in the time that is left."""

from collections.abc import Sequence

from flint import arb

from symint.budget import at_most
from symint.core.expression import ZERO, Call, nodes, rename
from symint.core.expression.functions import ELEMENTARY_NAMES
from symint.core.numerics.balls import Point
from symint.core.numerics.effort import Effort
from symint.core.numerics.quadrature import Estimate, total
from symint.core.syntax.bounds import free_symbols
from symint.verification.quadrature import enclose_iterated, relative
from symint.verification.values.confirmation import ball_of
from symint.verification.values.evaluations import Remainder
from symint.verification.values.standard_forms import standardised

ROUGH_BITS = 8
RUNGS = (ROUGH_BITS, 26), (ROUGH_BITS, 18, 28, 40)  # bits that are found first, in two dimensions and in more
UNNEEDED_BITS = 8  # of the guard bits, since each costs much here and the bounds are generous
TRIAL_EVALUATIONS = 5_000
SHARE = 0.95  # of the time that is left


def digits_of(remainders: Sequence[Remainder], bits: int, best: Estimate | None = None) -> Estimate | None:
    """Returns so many bits, or fewer if time runs out. `best` is what the last single integral gave, if anything."""
    bits -= UNNEEDED_BITS
    if best and best.value.rel_accuracy_bits() >= bits:
        return best
    with at_most(SHARE):  # The digits that were found must outlive the attempt that runs out of time.
        forms = _likeliest([each for each in remainders if not best or _dimension(each) > 1])
        for form in forms:
            for wanted in [*(each for each in RUNGS[_dimension(form) > 2] if each < bits), bits]:
                if best and best.value.rel_accuracy_bits() >= wanted:
                    continue
                found = None
                with at_most(1 if form is forms[-1] or best else 0.5):
                    found = relative(_enclosure, form, {}, wanted)
                if found is None:
                    break
                if wanted == bits:
                    return found
                best = max([found, *filter(None, [best])], key=lambda each: each.value.rel_accuracy_bits())
    return best


def is_finite(remainder: Remainder, is_hasty: bool = False) -> bool:
    """Whether an enclosure shows that its integrals converge."""
    with at_most(0.5):
        return _enclosure(remainder, {}, 1, Effort(TRIAL_EVALUATIONS) if is_hasty else None) is not None
    return False


def _likeliest(remainders: Sequence[Remainder]) -> list[Remainder]:
    """Returns a few forms, with the first that a quick trial encloses in front.

    An inner integral's closed form can be harder to bound than the integral, so the largest form is always among them.
    """
    ranked = sorted(remainders, key=_dimension)
    largest = [each for each in remainders if _dimension(each) == _dimension(ranked[-1])]
    smoothed = [each for each in remainders if each.is_smoothed]
    chosen = [*ranked[: _dimension(ranked[0]) < _dimension(ranked[-1])], *smoothed[:1], *largest[:2]] if ranked else []
    forms = list({each[:2]: each for each in chosen}.values())
    for form in forms if len(forms) > 1 else ():
        with at_most(0.2):
            if _enclosure(form, {}, ROUGH_BITS, Effort(TRIAL_EVALUATIONS)):
                return [form, *(each for each in forms if each is not form)]
    return sorted(forms, key=lambda each: (not each.is_smoothed, _has_special_functions(each)))


def _has_special_functions(remainder: Remainder) -> bool:
    parts = nodes(*(each.integrand for each in remainder.integrals))
    return any(isinstance(node, Call) and node.symbols and node.label not in ELEMENTARY_NAMES for node in parts)


def _dimension(remainder: Remainder) -> int:
    return max(len(each.limits) for each in remainder.integrals)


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
