"""Takes common factors out of the terms of a sum, as Horner's scheme does, and factors its constant coefficients."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from symint.budget import check_time
from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import varies
from symint.core.expression import (
    ONE,
    ZERO,
    Expression,
    Power,
    Product,
    Rational,
    Sum,
    X,
    add,
    factors_of,
    multiply,
    number,
    split_coefficient,
    split_exponent,
    terms_of,
)
from symint.core.expression.collecting import collect, distribute, recollect, split_constant
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.sharing import lasting
from symint.core.expression.values import common_measure
from symint.presenting.simplify.measure import leaves

MAX_TERMS = 300
TRIALS = 3  # of the most frequent factors, whose exact saving is worked out in each round
MAX_DEPTH = 2  # of brackets within brackets
WORTHWHILE = 0.9  # A sum of plain terms reads better than brackets that leave more than this share of its size.
MIN_SAVING = 3  # leaves, for which a further pair of brackets is worth reading

Powers: TypeAlias = dict[Expression, Rational]


class _Term(NamedTuple):
    coefficient: Rational
    powers: Powers

    @staticmethod
    def of(product: Expression) -> "_Term":
        coefficient, core = split_coefficient(product)
        return _Term(coefficient, {} if core is ONE else dict(map(split_exponent, factors_of(core))))

    def over(self, divisor: "_Term") -> "_Term":
        powers = ((base, count - divisor.powers.get(base, 0)) for base, count in self.powers.items())
        return _Term(Fraction(self.coefficient) / divisor.coefficient, {base: count for base, count in powers if count})

    def expression(self) -> Expression:
        return collect(multiply(number(self.coefficient), *(base**count for base, count in self.powers.items())))


def compact(expression: Expression, kept: frozenset[Expression] = frozenset()) -> Expression:
    """Returns a collected expression with the common factors taken out of its sums.

    The nodes in `kept` stay as they are written, and so do radicands and the arguments of functions.
    """
    if expression in kept:
        return expression
    if isinstance(expression, Product):
        return recollect(expression, [compact(each, kept) for each in expression.arguments])
    if isinstance(expression, Power) and isinstance(expression.exponent.label, int):
        return recollect(expression, [compact(expression.base, kept), expression.exponent])
    if not isinstance(expression, Sum):
        return expression
    if not varies(expression):
        return _constant(expression)
    return gathered(term if term.size < 5 else compact(term, kept) for term in like_terms_added(expression.arguments))


def like_terms_added(terms: Iterable[Expression]) -> list[Expression]:
    """Returns one term for each product of the factors that vary, with the sum of their constant coefficients."""
    alike: dict[Expression, list[Expression]] = defaultdict(list)
    for constant, core in (split_constant(term, X) for term in terms):
        alike[core].append(constant)
    totals = ((core, short_constant(distribute(add(*each)))) for core, each in alike.items())
    return [collect(total * core) for core, total in totals if total is not ZERO]


@lasting
def short_constant(constant: Expression) -> Expression:
    """Returns a constant as it is, factored, or with common factors taken out, whichever is shortest."""
    if isinstance(constant, Sum):
        return _constant(constant)
    if not any(isinstance(split_exponent(factor)[0], Sum) for factor in factors_of(constant)):
        return constant
    return min(compact(constant), _factored(constant), key=leaves)


@lasting
def _constant(total: Sum) -> Expression:
    if len(total.arguments) == 2 and total.size < 8:
        return total
    return min(gathered(map(compact, total.arguments)), _factored(total), key=leaves)


def _factored(constant: Expression) -> Expression:
    with suppress(*GIVES_UP):
        powers = map(split_exponent, factors_of(together(constant)))
        factors = ((gathered(terms_of(base)) if isinstance(count, int) else base) ** count for base, count in powers)
        return collect(multiply(*factors))
    return constant


def gathered(terms: Iterable[Expression]) -> Expression:
    """Returns the sum of collected terms. The factor that saves the most is taken out, for as long as one saves any.

    Each bracket is a factor in later rounds, so that a*u + a*v + b*u + b*v can become (a + b)*(u + v).
    """
    return _gathered(distribute(add(*terms)), MAX_DEPTH)


@lasting
def _gathered(total: Expression, depth: int) -> Expression:
    if not (depth and isinstance(total, Sum)) or len(total.arguments) > MAX_TERMS:
        return total
    terms = [_Term.of(each) for each in total.arguments]
    while found := _best_divisor(terms):
        check_time()
        divisor, places = found
        inner = distribute(add(*(terms[place].over(divisor).expression() for place in places)))
        is_factorable = not varies(inner) and 2 < len(places) < len(terms)
        product = collect(
            divisor.expression() * (short_constant(inner) if is_factorable else _gathered(inner, depth - 1))
        )
        terms = [_Term.of(product), *(term for place, term in enumerate(terms) if place not in places)]
    nested = collect(add(*(term.expression() for term in terms)))
    share = 1 if len(terms) == 1 or not varies(total) else WORTHWHILE
    return nested if leaves(nested) < share * leaves(total) else total


def _cost(base: Expression, count: Rational) -> float:
    """Returns the leaves of a power."""
    return 0 if not count else leaves(base) + (0 if count == 1 else 2 if count.denominator == 1 else 4)


def _best_divisor(terms: Sequence[_Term]) -> tuple[_Term, tuple[int, ...]] | None:
    """Returns the product that is best taken out of some of the terms, and the places of those terms."""
    holders: dict[tuple[Expression, Rational | str], list[int]] = defaultdict(list)
    promise: dict[tuple[int, ...], float] = defaultdict(float)
    for place, term in enumerate(terms):
        for base, count in term.powers.items():
            holders[base, count].append(place)
            holders[base, "+" if count > 0 else "-"].append(place)
    for (base, power), places in holders.items():
        if len(places) > 1:
            promise[tuple(places)] += (len(places) - 1) * _cost(base, 1 if isinstance(power, str) else power)
    likeliest = sorted(promise, key=lambda places: -promise[places])[:TRIALS]
    trials = [(*_divisor_of([terms[place] for place in places]), places) for places in likeliest]
    saving, divisor, chosen = max(trials, key=lambda each: each[0], default=(0, terms[0], ()))
    return (divisor, chosen) if saving >= MIN_SAVING and divisor.powers else None


def _divisor_of(terms: Sequence[_Term]) -> tuple[float, _Term]:
    """Returns the leaves that the best common factor of all these terms saves, and that factor."""
    saving, powers = -2.0, Powers()
    for base in terms[0].powers:
        if all(counts := [term.powers.get(base, 0) for term in terms]):
            before = sum(_cost(base, count) for count in counts)
            ends = [min(counts)] if min(counts) > 0 or varies(base) else [max(counts), min(counts)]
            after, best = min((_cost(base, end) + sum(_cost(base, each - end) for each in counts), end) for end in ends)
            if after < before:
                saving, powers[base] = saving + before - after, best
    numbers = [term.coefficient for term in terms]
    content = common_measure(numbers) * (-1 if max(numbers) < 0 else 1)
    saving += sum(_cost_of_number(each) - _cost_of_number(each / content) for each in numbers)
    return saving - _cost_of_number(content), _Term(content, powers)


def _cost_of_number(value: Rational) -> int:
    return 0 if value == 1 else 1 if value.denominator == 1 else 3
