"""Closed forms of the sums that an integration term by term leaves. Each holds under the assumptions as they stand."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from symint.budget import at_most
from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import is_polynomial, linear_coefficient
from symint.core.algebra.univariate import coefficients_in
from symint.core.expression import (
    INFINITY,
    MINUS_ONE,
    ONE,
    ZERO,
    Expression,
    X,
    add,
    call,
    factors_of,
    multiply,
    rename,
    substitute,
    symbol,
    terms_of,
)
from symint.core.expression.binders import Summation, has_sums
from symint.core.expression.collecting import base_and_exponent, collect, distribute, expand, split_constant
from symint.core.expression.piecewise import branches
from symint.core.expression.primitives import has_unknown_function
from symint.core.syntax.names import standard_names
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.refine import refine
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS, Case, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.integrals import at
from symint.reasoning.calculus.summation import infinite_sum
from symint.reasoning.calculus.sums import antidifference
from symint.verification.exchange import in_some_case, range_of

SHARE = 0.4  # of the time that is left


def in_closed_form(series: Summation, known: Sequence[Relation]) -> Expression:
    """Returns the value of a convergent sum, or else the call of `Sum`."""
    series = replace(series, term=collect(refine(series.term, Assumptions.of([*known, *range_of(series)]))))
    if series.term is ZERO:
        return ZERO
    constant, varying = split_constant(series.term, symbol(series.index))
    series = replace(series, term=varying)
    with at_most(SHARE), suppress(*FAILS):
        if value := _sifted(series, Assumptions.of(known)) or _summed(series, known):
            return constant * value
    return constant * series.closed()


def _sifted(series: Summation, known: Assumptions) -> Expression | None:
    """Returns the one term that is not zero, as an orthogonality relation leaves it."""
    for factor in (each for each in factors_of(series.term) if each.label == "Piecewise" and each.arguments):
        (value, condition), *others = branches(factor.arguments)
        if others != [(ZERO, ONE)] or condition.label != "Eq":
            continue
        line = coefficients_in(distribute(condition.arguments[0] - condition.arguments[1]), symbol(series.index))
        if not (line and len(line) == 2 and line[1] in (ONE, MINUS_ONE) and known.is_integer(line[0])):
            continue
        place = distribute(-line[0] * line[1])
        rest = multiply(value, *(each for each in factors_of(series.term) if each is not factor))
        pairs = [(place, series.low), *[(series.high, place)] * (series.high is not INFINITY)]
        truths = [known.ask(Relation(distribute(above - below), ">=")) for above, below in pairs]
        if Truth.FALSE in truths:
            return ZERO
        tests = [call("Ge", *pair) for pair, truth in zip(pairs, truths, strict=True) if truth is Truth.UNKNOWN]
        term = substitute(rest, {series.index: place})
        return call("Piecewise", term, call("And", ONE, *tests), ZERO, ONE) if tests else term
    return None


def _summed(series: Summation, known: Sequence[Relation]) -> Expression | None:
    if has_unknown_function(series.term) or has_sums(series.term):
        return None
    index = symbol(series.index)
    if series.high is not INFINITY:
        is_plain = is_polynomial(rename(series.term, {"x": "x'", series.index: "x"})) or series.term.symbols == {
            series.index
        }
        if not (is_plain and (partial := antidifference(series.term, index))):
            return None
        return together(
            substitute(partial, {series.index: series.high}) - substitute(partial, {series.index: series.low - 1})
        )
    shifted, found = series.at(index + series.low), list[Expression]()

    def evaluate(term: Expression, case: Case) -> bool:
        found[:] = [simplify(_infinite(term, case), case)]
        return True

    if in_some_case(shifted, series.index, known, evaluate) != []:
        return None
    parameters = (each.expression.symbols for each in known if series.index not in each.expression.symbols)
    names = standard_names(shifted.symbols.union(*parameters), series.index)
    return rename(found[0], {new: name for name, new in names.items()})


def _infinite(term: Expression, case: Case) -> Expression:
    """A convergent series may be summed in pairs, which removes an alternating sign."""
    constant, varying = split_constant(term, X)
    base, exponent = base_and_exponent(varying)
    slope = None if "x" in exponent.symbols else linear_coefficient(base)
    if slope and case.sign(slope) > 0 and case.sign(start := distribute(at(base, ZERO) / slope)) > 0:
        return constant * slope**exponent * call("hurwitz_zeta", distribute(-exponent), start)
    with suppress(UndecidedError):
        return infinite_sum(term, case)
    whole = Assumptions.of([Relation(X, "integer")])
    pair = add(*(refine(at(term, 2 * X + step), whole) for step in (0, 1)))
    if len(terms_of(expand(pair))) > 2 * len(terms_of(expand(term))):
        raise UndecidedError
    return infinite_sum(together(pair), case)
