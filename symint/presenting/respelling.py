"""Writes an answer from any source as the rules would write it."""

from contextlib import suppress

from symint.core.expression import Expression
from symint.core.expression.collecting import collect
from symint.core.expression.limits import GIVES_UP
from symint.presenting.simplify.polish import Polisher
from symint.presenting.simplify.spelling import spelled
from symint.solving.rules.samples import Samples


def spellings_of(answer: Expression, integrand: Expression) -> list[Expression]:
    """Returns an answer in x as the rules would write it, if they can, and then as it is."""
    with suppress(*GIVES_UP):
        polisher = Polisher(collected := collect(integrand), Samples(collected, ()))
        return [spelled(polisher.real(polisher.short(answer))), answer]
    return [answer]
