"""The wrong answers that an exercise gets from one or two of the faulty methods."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, product
from typing import NamedTuple

from symint.budget import check_time
from symint.core.expression import Call, Expression, add, fold, rebuild, split_exponent, terms_of
from symint.core.expression.collecting import distribute, expand
from symint.core.expression.derivative import derivative
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.real_roots import with_principal_roots
from symint.core.expression.sharing import memo, shared
from symint.presenting.hints.exercise import Exercise, Profile, are_close
from symint.presenting.hints.notation import is_quotable, listed
from symint.presenting.hints.slips import Slip, slips_in

MAX_TERMS = 6
MAX_SIZE = 60  # of a term; a longer one is no classroom exercise


class Step(NamedTuple):
    """A slip in one term, with the amount by which it changes the answer's derivative at the probes."""

    term: Expression
    slip: Slip
    error: Profile


class Working(NamedTuple):
    """Some terms of the integrand are integrated by faulty methods, and the others rightly."""

    steps: tuple[Step, ...]
    others: tuple[Expression, ...]

    @property
    def slope(self) -> Expression:
        """The derivative of the answer that it gives."""
        return add(*(derivative(step.slip.result, "x") for step in self.steps), *self.others)

    def words(self, exercise: Exercise) -> str | None:
        """Returns None if a formula is too long to quote."""
        slips = [step.slip for step in self.steps]
        quotations = [[exercise.text(each) for each in slip.quoted] for slip in slips]
        if not all(is_quotable(text) for texts in quotations for text in texts):
            return None
        told = list(dict.fromkeys(slip.words.format(*texts) for slip, texts in zip(slips, quotations, strict=True)))
        if len(told) > 1 and len({slip.words for slip in slips}) == 1:
            return f"{told[0]} (and likewise in {listed([exercise.text(step.term) for step in self.steps[1:]])})"
        return "; and as if ".join(told)


def workings(exercise: Exercise) -> Iterator[list[Working]]:
    """Yields the workings with one kind of slip, and then those with two."""
    yield _with_one_kind(exercise)
    yield _with_two_kinds(exercise)


@shared
def _with_one_kind(exercise: Exercise) -> list[Working]:
    found = list[Working]()
    for terms in _spellings(exercise):
        kinds = defaultdict[str, dict[Expression, Step]](dict)
        for step in (step for term in terms for step in _steps(exercise, term, len(terms) > 1)):
            found.append(_working(terms, step))
            kinds[step.slip.words].setdefault(step.term, step)
        for steps in kinds.values():
            groups = (each for count in range(2, len(steps) + 1) for each in combinations(steps.values(), count))
            found += (_working(terms, *group) for group in groups)
    return found


@shared
def _with_two_kinds(exercise: Exercise) -> list[Working]:
    found = list[Working]()
    for terms in _spellings(exercise):
        for pair in combinations(terms, 2):
            check_time()
            both = product(*(_steps(exercise, term, True) for term in pair))
            found += (_working(terms, one, other) for one, other in both if one.slip.words != other.slip.words)
    return found


def _working(terms: tuple[Expression, ...], *steps: Step) -> Working:
    faulty = [step.term for step in steps]
    return Working(steps, tuple(term for term in terms if term not in faulty))


def as_set(integrand: Expression) -> Expression:
    """Writes real roots as the powers that they were in the problem's text: |x|^(2/3) was x^(2/3)."""

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        base, exponent = split_exponent(node := rebuild(node, arguments))
        is_even_power = exponent.denominator > 1 and exponent.numerator % 2 == 0
        return base.argument**exponent if is_even_power and isinstance(base, Call) and base.label == "Abs" else node

    return fold(with_principal_roots(integrand), visit)


@shared
def _spellings(exercise: Exercise) -> list[tuple[Expression, ...]]:
    """Returns the integrand's terms as they were set, and as they are once brackets are multiplied out."""
    spellings = [given := as_set(exercise.integrand), distribute(given)]
    with suppress(*GIVES_UP):
        spellings.append(expand(given, "x"))
    distinct = {frozenset(terms_of(each)): terms_of(each) for each in spellings}
    is_short = (len(set(terms)) == len(terms) <= MAX_TERMS for terms in distinct.values())
    return [terms for terms, fits in zip(distinct.values(), is_short, strict=True) if fits]


def _steps(exercise: Exercise, term: Expression, is_one_of_several: bool) -> list[Step]:
    """A slip that happens to give the right answer is left out. So is one on the whole that other rows tell."""
    if (exercise, term) not in (known := memo("slips in terms")):
        steps, right = [], exercise.profile(term)
        for slip in slips_in(term) if term.size <= MAX_SIZE else ():
            with suppress(*GIVES_UP):
                if not are_close(wrong := exercise.profile(derivative(slip.result, "x")), right):
                    steps.append(Step(term, slip, tuple(one - other for one, other in zip(wrong, right, strict=True))))
        known[exercise, term] = steps
    return [step for step in known[exercise, term] if is_one_of_several or not step.slip.needs_other_terms]
