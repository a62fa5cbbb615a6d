"""The last lines of a chain, which lead from the literal answer to the final one, and say how each differs."""

from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

import numpy as np

from symint.core.algebra.shapes import calls, varies, varying_nodes
from symint.core.expression import (
    ONE,
    ZERO,
    Expression,
    Sum,
    add,
    call,
    replace,
    split_coefficient,
    split_exponent,
    terms_of,
)
from symint.core.expression.angles import add_angles, family_of, in_sines
from symint.core.expression.collecting import collect, distribute, expand
from symint.core.expression.formulas import formula
from symint.core.expression.values import common_measure
from symint.core.numerics.floats import evaluate
from symint.presenting.classroom.answers import AnswerForms, are_alike
from symint.presenting.classroom.monomials import Identity, stated
from symint.presenting.classroom.writer import SIMPLIFY, StepWriter, labelled
from symint.presenting.simplify.spelling import spelled
from symint.presenting.steps import Written
from symint.solving.rules.samples import Samples, is_real

FACTOR = "factor"
MAX_MULTIPLE = 8  # of an angle, for its identity to be worth stating

_AS_LOGARITHMS = {
    "asinh": "log(u + sqrt(u**2 + 1))",
    "acosh": "log(u + sqrt(u**2 - 1))",
    "atanh": "log((1 + u)/(1 - u))/2",
    "acoth": "log((u + 1)/(u - 1))/2",
}
_JUMPING = ("floor", "sign", "atan", "Piecewise")
_ANGLES = ("asin", "acos", "atan", "acot", "asec", "acsc")


class Difference(Enum):
    """How two antiderivatives of one function differ. The value is what a step's name then ends in."""

    NONE = ""
    CONSTANT = ", up to a constant"
    STEPS = ", up to a constant on each interval"


class Change(NamedTuple):
    rule: str
    form: Expression
    working: Sequence[Written] = ()
    is_exact: bool = True


def closing(
    writer: StepWriter, literal: Expression, simplified: Expression, wanted: Expression | None
) -> Iterator[Change]:
    """Yields the changes from a literal answer to the simplified one, and from that to the one that is `wanted`."""
    if wanted is None:
        yield Change(SIMPLIFY, spelled(simplified))
        return
    integrand, samples = writer.integrand, writer.context.samples
    difference = _difference(simplified, wanted, integrand, samples)
    # To multiply a constant in, and then take it out again, would be a circle.
    is_factored = not (isinstance(literal, Sum) or isinstance(wanted, Sum)) and difference is Difference.NONE
    is_a_detour = (
        is_factored and distribute(literal) is simplified and _reason(simplified, wanted, difference)[0] == FACTOR
    )
    if are_alike(literal, wanted) or is_a_detour:
        simplified = literal
    else:
        yield Change(SIMPLIFY, spelled(simplified))
    if difference is not Difference.NONE:
        plain, identities = AnswerForms(integrand, samples).without_constants(simplified)
        if (dropped := _difference(simplified, plain, integrand, samples)) is not Difference.NONE:
            working = [writer.equation(*each) for each in identities] or _changed_terms(
                writer, simplified, plain, dropped
            )
            yield Change(SIMPLIFY + dropped.value, spelled(plain), working, is_exact=False)
            simplified, difference = plain, _difference(plain, wanted, integrand, samples)
    rule, identities = _reason(*_exchanged(simplified, wanted), difference)
    working = [*(stated(writer, each) for each in identities), *_changed_terms(writer, simplified, wanted, difference)]
    yield Change(rule + difference.value, wanted, working, difference is Difference.NONE)


def _exchanged(old: Expression, new: Expression) -> tuple[Expression, Expression]:
    """Returns the terms that only the old form has, and those that only the new one has."""
    before, after = terms_of(distribute(old)), terms_of(distribute(new))
    return add(*(each for each in before if each not in after)), add(*(each for each in after if each not in before))


def _changed_terms(writer: StepWriter, old: Expression, new: Expression, difference: Difference) -> list[Written]:
    """Writes what becomes of the terms that change, if others stay as they are."""
    gone, come = _exchanged(old, new)
    if come is ZERO and gone is not ZERO:
        return [labelled("part of the constant of integration", writer.write(gone))]
    if not (varies(gone) and varies(come)) or len(terms_of(gone)) == len(terms_of(distribute(old))):
        return []
    text, latex = line = writer.equation(gone, come)
    return [line if difference is Difference.NONE else Written(f"{text} + constant", rf"{latex} + \text{{constant}}")]


def _reason(gone: Expression, come: Expression, difference: Difference) -> tuple[str, list[Identity]]:
    """Returns the rule by which some terms became others, and the identities that it rests on."""
    if brought := [each for each in calls(come, *_AS_LOGARITHMS) if not calls(gone, each.label)]:
        definitions: list[Identity] = [(each, formula(_AS_LOGARITHMS[each.label], u=each.argument)) for each in brought]
        return "shorten by an inverse hyperbolic function", definitions
    if difference is Difference.STEPS and calls(gone + come, *_JUMPING):
        return "remove the jumps", [] if calls(come, *_JUMPING) else list(_between_angles(gone, come))
    if _trigonometric(gone) != _trigonometric(come):
        return "rewrite by trigonometric identities", list(_between_angles(gone, come))
    if set(calls(gone, "log")) != set(calls(come, "log")):
        return "laws of logarithms", []
    if len(terms_of(come)) < len(terms_of(gone)):
        return "common denominator" if _has_fractions(gone) else FACTOR, []
    return SIMPLIFY, []


def _between_angles(gone: Expression, come: Expression) -> Iterator[Identity]:
    """Yields the identities that bring both sides to one angle, and then Pythagoras's if that is not enough."""
    waves = [node for node in varying_nodes(in_sines(gone + come)) if family_of(node)]
    multiples = {wave: split_coefficient(wave.arguments[0]) for wave in waves}
    if len({core for _, core in multiples.values()}) != 1 or not (family := family_of(waves[0])):
        return
    unit = common_measure(multiple for multiple, _ in multiples.values())
    angle, images = collect(unit * multiples[waves[0]][1]), dict[Expression, Expression]()
    for wave, (multiple, _) in multiples.items():
        if 1 < (count := int(multiple / unit)) <= MAX_MULTIPLE:
            images[wave] = add_angles(family, [angle] * count)[wave.label == family.cosine]
    yield from images.items()
    if varies(expand(replace(in_sines(gone - come), images))):
        yield call(family.cosine, angle) ** 2 - family.sign * call(family.sine, angle) ** 2, ONE


def _trigonometric(expression: Expression) -> set[Expression]:
    return {node for node in varying_nodes(expression) if family_of(node) or node.label in _ANGLES}


def _has_fractions(expression: Expression) -> bool:
    return any(split_exponent(node)[1] < 0 for node in varying_nodes(expression))


def _difference(first: Expression, second: Expression, integrand: Expression, samples: Samples) -> Difference:
    """Compares them at some thousands of points, with positive parameters where the assumptions allow those."""
    if not varies(gap := distribute(first - second)):
        return Difference.NONE if gap is ZERO else Difference.CONSTANT
    point = samples.scattered(reach=3)
    with np.errstate(all="ignore"):
        terms = [evaluate(term, point, {}) for term in terms_of(gap)]
        total, scale = np.asarray(sum(terms)), np.asarray(sum(map(abs, terms)))
        inside = is_real(evaluate(integrand, point, {})) & np.isfinite(total)
        usual = inside & np.all([inside, *(each.real > 0 for name, each in point.items() if name != "x")], axis=0)
        inside = usual if usual.any() else inside if inside.any() else np.isfinite(total)
        if inside.any() and (abs(total) <= 1e-7 * (scale + 1e-3))[inside].all():
            return Difference.NONE
        values = samples.values(gap)[samples.domain(integrand)]
        values = values[np.isfinite(values)]
        is_one = len(values) and np.mean(abs(values - values[0]) <= 1e-5 * (1 + abs(values[0]))) > 0.9
    return Difference.CONSTANT if is_one else Difference.STEPS
