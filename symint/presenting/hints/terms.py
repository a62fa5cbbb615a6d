"""Diagnoses of an antiderivative in which only some terms are wrong."""

from collections.abc import Iterator
from contextlib import suppress

from flint import acb_mat

from symint.core.algebra.quotients import together
from symint.core.expression import ONE, ZERO, Expression, add, split_coefficient, terms_of
from symint.core.expression.collecting import collect, distribute, expand
from symint.core.expression.derivative import derivative
from symint.core.expression.limits import GIVES_UP
from symint.core.numerics.precision import precision
from symint.presenting.hints.exercise import (
    BITS,
    EFFORT,
    Attempt,
    antiderivative,
    as_rational,
    varying_terms,
    without_bars,
)
from symint.presenting.hints.notation import is_quotable, listed

MAX_TERMS = 20

_FAULTS = {1: "should not be there", 2: "has the wrong sign"}  # by the share of the term that is too much


def _spellings(attempt: Attempt) -> Iterator[list[Expression]]:
    """Yields the answer's terms as given, and with its brackets multiplied out, if there are several."""
    for spelling in dict.fromkeys([distribute(attempt.answer), expand(attempt.answer, "x", powers=False)]):
        if 1 < len(terms := varying_terms(spelling)) <= MAX_TERMS:
            yield terms


def one_coefficient(attempt: Attempt) -> Iterator[str]:
    for term in (term for terms in _spellings(attempt) for term in terms):
        excess = attempt.exercise.ratio(attempt.slope - attempt.integrand, derivative(term, "x"))
        if excess is not None and (scope := attempt.scope_of(attempt.answer - excess * term)) is not None:
            name = text if is_quotable(text := attempt.text(term)) else "it"
            yield f"{scope}one term is wrong: {name} {_FAULTS.get(excess.label, 'has the wrong coefficient')}"


def several_coefficients(attempt: Attempt) -> Iterator[str]:
    """Solves for the multiples of the answer's terms that would be right, as after a slip in partial fractions."""
    exercise = attempt.exercise
    for terms in (each for each in _spellings(attempt) if len(each) < len(exercise.places)):
        places = exercise.places[: len(terms)]
        slopes = [[exercise.value(derivative(term, "x"), place) for term in terms] for place in places]
        heights = [[exercise.value(attempt.integrand, place)] for place in places]
        with precision(BITS):
            solution = acb_mat(slopes).solve(acb_mat(heights), nonstop=True)
            scales = {term: scale for index, term in enumerate(terms) if (scale := as_rational(solution[index, 0]))}
        if len(scales) < len(terms):
            continue
        scope = attempt.scope_of(add(*(scale * term for term, scale in scales.items())))
        if scope is not None and len(wrong := [term for term in terms if scales[term] != 1]) > 1:
            fault = "signs" if all(scales[term] == -1 for term in wrong) else "coefficients"
            names = text if is_quotable(text := listed([attempt.text(term) for term in wrong])) else "some of them"
            yield f"{scope}its terms are of the right kind, but {names} have the wrong {fault}"


def one_term(attempt: Attempt) -> Iterator[str]:
    """The answer is mended by one more term, or by one in place of another.

    Where both would do, both are told, unless a right answer has that very term.
    """
    terms = varying_terms(distribute(attempt.answer))
    if not terms or (right := attempt.exercise.right_answer) is None:
        return
    right, given = without_bars(right), without_bars(collect(attempt.answer))
    missing = _completion(attempt, right, given)
    if missing not in _terms_of(right) and 1 < len(terms) <= MAX_TERMS:
        rests = {term: distribute(given - without_bars(term)) for term in terms}
        sizes = {term: found.size for term, rest in rests.items() if (found := _completion(attempt, right, rest))}
        for term in sorted(sizes, key=sizes.__getitem__):
            words = f"one term is wrong: {text}" if is_quotable(text := attempt.text(term)) else "one term is wrong"
            yield f"either one term is missing, or {words}" if missing else words
    if missing:
        yield "one term is missing"


def _terms_of(right: Expression) -> list[Expression]:
    return [*terms_of(right), *terms_of(expand(right, "x", powers=False))]


def _completion(attempt: Attempt, right: Expression, rest: Expression) -> Expression | None:
    """Returns a term that completes `rest` to a right answer, if there is one.

    A term that is as long as the whole right answer, or that cancels a part of `rest`, undoes it instead.
    """
    exercise, residual = attempt.exercise, attempt.integrand - derivative(rest, "x")
    with suppress(*GIVES_UP):
        whole = max(right.size, expand(right, "x").size)
        for terms in map(varying_terms, _guesses(right, rest, residual)):
            if len(terms) != 1 or (term := terms[0]).size >= whole:
                continue
            is_likely = exercise.ratio(residual, derivative(term, "x")) is ONE and not _cancels(term, rest)
            if is_likely and exercise.integrates(residual, term):
                return term
    return None


def _cancels(term: Expression, rest: Expression) -> bool:
    """Whether the two have a like term once all their brackets are multiplied out."""
    cores = ({split_coefficient(each)[1] for each in varying_terms(expand(side, "x"))} for side in (term, rest))
    return bool(set.intersection(*cores))


def _guesses(right: Expression, rest: Expression, residual: Expression) -> Iterator[Expression]:
    """Yields spellings of what must be added to `rest`, among some wrong guesses."""
    yield from _terms_of(right)
    yield (difference := expand(right - rest, "x", powers=False))
    yield expand(together(difference), "x", powers=False)
    yield expand(without_bars(antiderivative(together(residual), EFFORT // 10) or ZERO), "x", powers=False)
