"""Writes a value as briefly as the case allows."""

from contextlib import suppress
from functools import partial

from symint.core.algebra.quotients import together
from symint.core.expression import (
    IMAGINARY_UNIT,
    ONE,
    Call,
    Expression,
    Number,
    Power,
    add,
    call,
    fold,
    multiply,
    nodes,
    split_exponent,
    terms_of,
)
from symint.core.expression.collecting import collect, distribute, expand, recollect
from symint.core.expression.formulas import formula
from symint.core.expression.values import primes
from symint.core.syntax.printing import to_text
from symint.reasoning.calculus.cases import FAILS, Case, Findings
from symint.reasoning.calculus.constants import in_real_form, simplify, without_roots_below
from symint.reasoning.calculus.gammas import with_fewer_gammas

MAX_SIZE = 1_500

# `c` is 1 - u, and `w` is u/(u - 1).
_SPELLINGS = {
    "atanh": "(log(1 + u) - log(c))/2",
    "elliptic_k": "elliptic_k(w)/sqrt(c)",
    "elliptic_e": "elliptic_e(w)*sqrt(c)",
}


def tidied(value: Expression, case: Case) -> Expression:
    value = distribute(in_real_form(simplify(with_fewer_gammas(value, case), case), case))
    forms = {value: Findings()}
    for respell in (
        (expand, together, _rationalised, partial(_respelled, case=case)) if 1 < value.size < MAX_SIZE else ()
    ):
        with suppress(*FAILS), case.attempt() as findings:
            forms.setdefault(respell(value), findings)
    shortest = min(forms, key=lambda form: (IMAGINARY_UNIT in nodes(form), len(to_text(form))))
    case.adopt(forms[shortest])
    return shortest


def shortened(value: Expression, case: Case) -> Expression:
    """Does what `tidied` does, for a product of constants that were not simplified. It may also leave it as it is."""
    with suppress(*FAILS):
        return tidied(_with_whole_bases(simplify(value, case)), case)
    return collect(value)


def _with_whole_bases(value: Expression) -> Expression:
    """Writes a symbolic power of a positive fraction in powers of primes, so that 4**n*(1/2)**n is 2**n."""

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        node = recollect(node, arguments)
        if not (isinstance(node, Power) and isinstance(node.base, Number) and node.base.label > 0 and node.symbols):
            return node
        return collect(multiply(*(prime ** (count * node.exponent) for prime, count in primes(node.base.label))))

    return min(value := collect(value), fold(value, visit), key=lambda form: form.size)


def _rationalised(value: Expression) -> Expression:
    return expand(add(*map(without_roots_below, terms_of(expand(value)))))


def _respelled(value: Expression, case: Case) -> Expression:
    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        text = _SPELLINGS.get(node.label) if isinstance(node, Call) else None
        if text and (node.label == "atanh" or case.compare(arguments[0], ONE) < 0):
            return collect(
                formula(text, u=arguments[0], c=together(1 - arguments[0]), w=together(1 / (1 - 1 / arguments[0])))
            )
        if node.label == "log" and arguments and (square := split_exponent(arguments[0]))[1] == 2:
            return collect(2 * call("log", case.sign(square[0]) * square[0]))
        return recollect(node, arguments)

    return value if (other := fold(value, visit)) is value else together(simplify(other, case))
