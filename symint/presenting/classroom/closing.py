"""The last lines of a chain, which lead from the literal answer to the final one, and say how each differs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symint.core.algebra.shapes import calls, coefficients, varies, varying_nodes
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
from symint.presenting.classroom.answers import AnswerForms, are_alike, inside_bars
from symint.presenting.classroom.differences import AS_LOGARITHMS, Difference, difference_of
from symint.presenting.classroom.monomials import Identity, stated
from symint.presenting.classroom.writer import SIMPLIFY, StepWriter, labelled
from symint.presenting.simplify.spelling import spelled
from symint.presenting.steps import Written
from symint.solving.rules.moves import filled
from symint.solving.rules.samples import is_real

FACTOR = "factor"
MAX_MULTIPLE = 8  # of an angle, for its identity to be worth stating

_ANGLES = ("asin", "acos", "atan", "acot", "asec", "acsc")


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
    difference = difference_of(simplified, wanted, integrand, samples)
    # To multiply a constant in, and then take it out again, would be a circle.
    is_factored = not (isinstance(literal, Sum) or isinstance(wanted, Sum)) and difference is Difference.NONE
    is_a_detour = (
        is_factored
        and distribute(literal) is simplified
        and _reason(writer, simplified, wanted, difference)[0] == FACTOR
    )
    if are_alike(literal, wanted) or is_a_detour:
        simplified = literal
    else:
        yield Change(SIMPLIFY, spelled(simplified))
    if difference is not Difference.NONE:
        plain, identities = AnswerForms(integrand, samples).without_constants(simplified)
        if (dropped := difference_of(simplified, plain, integrand, samples)) is not Difference.NONE:
            working = [writer.equation(*each) for each in identities] or _changed_terms(
                writer, simplified, plain, dropped
            )
            yield Change(SIMPLIFY + dropped.value, spelled(plain), working, is_exact=False)
            simplified, difference = plain, difference_of(plain, wanted, integrand, samples)
    rule, identities = _reason(writer, *_exchanged(simplified, wanted), difference)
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


def _reason(
    writer: StepWriter, gone: Expression, come: Expression, difference: Difference
) -> tuple[str, list[Identity]]:
    """Returns the rule by which some terms became others, and the identities that it rests on."""
    if brought := [each for each in calls(come, *AS_LOGARITHMS) if not calls(gone, each.label)]:
        definitions: list[Identity] = [(each, formula(AS_LOGARITHMS[each.label], u=each.argument)) for each in brought]
        return "shorten by an inverse hyperbolic function", definitions
    jumps = calls(gone + come, "floor", "Piecewise") or _has_a_jumping_sign(writer, gone if varies(gone) else come)
    if difference is Difference.STEPS and (jumps or _has_a_jumping_angle(gone)):
        return "remove the jumps", list(_undone_tangents(gone, come))
    if _trigonometric(gone) != _trigonometric(come):
        return "rewrite by trigonometric identities", list(_between_angles(gone, come))
    if _logarithms(gone) != _logarithms(come):
        return "laws of logarithms", []
    if len(terms_of(come)) < len(terms_of(gone)):
        return "common denominator" if _has_fractions(gone) else FACTOR, []
    return SIMPLIFY, []


def _has_a_jumping_sign(writer: StepWriter, expression: Expression) -> bool:
    """Whether it holds a sign that may change where the integrand is real. This only chooses a step's name."""
    samples = writer.context.samples
    for each in calls(expression, "sign"):
        line = coefficients(each.argument, 1)
        if not line or is_real(samples.values(writer.integrand, samples.values(-line[1] / line[0]) + 1e-6)).any():
            return True
    return False


def _has_a_jumping_angle(expression: Expression) -> bool:
    """Whether it holds the arctangent of something with a pole."""
    return any(_has_fractions(in_sines(each.argument)) for each in calls(expression, "atan"))


def _undone_tangents(gone: Expression, come: Expression) -> Iterator[Identity]:
    """Yields atan(tan(t)) = t - pi*floor(t/pi + 1/2) for each such term that goes."""
    for each in calls(gone, "atan") if not calls(come, "atan") else ():
        if each.argument.label == "tan":
            yield each, spelled(filled("t - pi*floor(t/pi + 1/2)", t=each.argument.arguments[0]))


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


def _logarithms(expression: Expression) -> set[Expression]:
    """Returns the arguments of its logarithms, without their bars."""
    return {inside_bars(each.argument) for each in calls(expression, "log")}


def _trigonometric(expression: Expression) -> set[Expression]:
    return {node for node in varying_nodes(expression) if family_of(node) or node.label in _ANGLES}


def _has_fractions(expression: Expression) -> bool:
    return any(split_exponent(node)[1] < 0 for node in varying_nodes(expression))
