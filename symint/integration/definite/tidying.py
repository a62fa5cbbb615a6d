"""Writes a value as briefly as the case allows."""

from contextlib import suppress

from symint.calculus.cases import FAILS, Case
from symint.calculus.constants import in_real_form, simplify, without_roots_below
from symint.calculus.gammas import with_fewer_gammas
from symint.domains.quotients import together
from symint.expression import IMAGINARY_UNIT, Expression, add, nodes, terms_of
from symint.expression.collecting import distribute, expand
from symint.syntax.printing import to_text

MAX_SIZE = 1_500


def tidied(value: Expression, case: Case) -> Expression:
    value = distribute(in_real_form(simplify(with_fewer_gammas(value, case), case), case))
    forms = [value]
    for respell in (expand, together, _rationalised) if 1 < value.size < MAX_SIZE else ():
        with suppress(*FAILS):
            forms.append(respell(value))
    return min(forms, key=lambda form: (IMAGINARY_UNIT in nodes(form), len(to_text(form))))


def _rationalised(value: Expression) -> Expression:
    return expand(add(*map(without_roots_below, terms_of(expand(value)))))
