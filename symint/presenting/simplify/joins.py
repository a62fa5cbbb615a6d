"""Proposes forms of an antiderivative that are continuous, and right at the points where their pieces meet."""

from collections.abc import Iterator
from contextlib import suppress

from symint.core.algebra.shapes import calls
from symint.core.expression import ZERO, Expression, X, nodes, split_exponent
from symint.core.expression.collecting import collect, distribute, replaced
from symint.core.expression.limits import GIVES_UP
from symint.presenting.simplify.continuity import without_jumps
from symint.presenting.simplify.entire import with_entire_series
from symint.presenting.simplify.polish import Polisher
from symint.presenting.simplify.steps import into_branches
from symint.presenting.simplify.switches import (
    with_one_step_per_join,
    with_periodic_signs_in_floors,
    with_phases_apart,
    without_branches,
)
from symint.presenting.simplify.tangents import split_off_tangents
from symint.reasoning.assumptions.questions import Assumptions


def continuous_forms(answer: Expression, assumptions: Assumptions, polisher: Polisher) -> Iterator[Expression]:
    """Yields the forms in order of preference. None of them is trusted: the verifier says which one serves."""
    if calls(answer, "appellf1"):
        return  # the verifier has no values for it at a join, so none of these forms could be confirmed
    if (unfolded := _unfolded(answer)) is not answer:
        yield unfolded
    smooth: Expression = ZERO
    rest = answer = distribute(answer)
    with suppress(*GIVES_UP):
        smooth, rest = split_off_tangents(with_entire_series(answer), assumptions)
    if calls(rest, "Piecewise"):
        with suppress(*GIVES_UP):
            yield into_branches(polisher.short(collect(smooth + without_jumps(rest, assumptions))))
    with suppress(*GIVES_UP):
        rest = with_one_step_per_join(without_branches(rest), assumptions)
    # The answer as it came is the last choice: steps cancel its jumps, though it may stay undefined at its joins.
    stepped_forms = with_periodic_signs_in_floors(rest, assumptions), with_phases_apart(rest, assumptions)
    choices = [*((smooth, each) for each in stepped_forms), (ZERO, answer)]
    for continuous, stepped in dict.fromkeys(choices):
        with suppress(*GIVES_UP):
            if (mended := distribute(continuous + without_jumps(stepped, assumptions))) is not answer:
                short = polisher.short(mended)
                yield polisher.real(short) if calls(continuous, "log") else short


def _unfolded(answer: Expression) -> Expression:
    """Writes x for sqrt(x**2). The substitution u = x**2 mirrors the formula for x > 0, which may hold as it is."""
    square = collect(X**2)
    powers = ((node, *split_exponent(node)) for node in nodes(answer))
    images = {node: X ** int(2 * count) for node, base, count in powers if base is square and count.denominator == 2}
    return replaced(answer, images) if images else answer
