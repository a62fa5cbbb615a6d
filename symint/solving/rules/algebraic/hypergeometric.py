"""Products of powers whose integrals are hypergeometric (DLMF 8.17.7 and 16.15.1)."""

import numpy as np

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import coefficients, degree, is_polynomial
from symint.core.expression import ZERO, Expression, Number, X, add, call, multiply
from symint.core.expression.collecting import collect, distribute, expand
from symint.solving.rules.algebraic.compression import best_power, by_parity, by_quotient, in_the_highest_power
from symint.solving.rules.algebraic.elliptic import in_cubes
from symint.solving.rules.formal import composed
from symint.solving.rules.moves import Context, Move, Moves, rewritten
from symint.solving.rules.powers import ENDLESS, Algebraic, Powers, formal_powers, is_whole
from symint.solving.rules.rational import hermite
from symint.solving.rules.rational.splitting import roots_of, simple_fractions
from symint.solving.rules.samples import Samples


def by_series(integrand: Expression, context: Context) -> Moves:
    """∫x**p*(1 - a*x)**q*(1 - b*x)**r is x**(p + 1)/(p + 1) times Appell's F1, or for r = 0 times Gauss's 2F1."""
    if not (found := Algebraic.of(integrand)) or found.difficulty == 0:
        return
    difficulty, compressed = best_power(integrand)
    if compressed and not found.is_elliptic:
        yield compressed
    elif cubed := in_cubes(integrand, found):
        yield cubed
    elif found.difficulty > 2 and (halves := by_parity(integrand, found)):
        yield halves
    elif difficulty < ENDLESS and not found.is_elliptic:
        yield from _of_lines(integrand, found, context)


def by_one_series(integrand: Expression, context: Context) -> Moves:
    """The same for any product of powers of up to three lines in x**n, without first reducing its exponents."""
    if not Algebraic.of(integrand):
        return
    if compressed := in_the_highest_power(integrand):
        yield compressed
    elif 2 <= len(powers := formal_powers(integrand)) <= 3 and all(degree(base) == 1 for base in powers):
        yield Move(_series(integrand, powers, context.samples))


def _of_lines(integrand: Expression, found: Algebraic, context: Context) -> Moves:
    samples = context.samples
    branches, powers = _split(found.branches, samples), formal_powers(integrand)
    is_product = all(map(is_polynomial, powers)) and not any(
        is_whole(powers[each]) and degree(each) > 1 for each in powers
    )
    count = sum(map(degree, powers)) if is_product else ENDLESS
    is_elementary = (
        count == len(powers) == 2 and not found.branches_at_infinity and expand(add(*powers.values())).label < -1
    )
    if (count == 2 and not is_elementary) or (count == 3 and found.difficulty > 2 and found.branches_at_infinity):
        yield Move(_series(integrand, _split(powers, samples), samples))
    elif hermite.applies(integrand):
        return
    elif not found.branches_at_infinity:
        first, second, *_ = sorted(branches, key=lambda line: (isinstance(branches[line], Number), line.size))
        yield by_quotient(integrand, found._replace(branches=branches), first, second)
    elif fractions := simple_fractions(found.rational, samples):
        rest, line = collect(integrand / found.rational), min(branches, key=lambda each: each.size)
        terms = [residue / distribute(X - pole) for pole, residue in fractions.residues.items()]
        terms += _in_powers_of(fractions.polynomial, line)
        if len(terms) > 1:
            yield rewritten(*(term * rest for term in terms))


def _split(powers: Powers, samples: Samples) -> Powers:
    lines = (
        {base: count} if degree(base) == 1 else {distribute(X - root): count for root in roots_of(base, samples)}
        for base, count in powers.items()
    )
    return {line: count for each in lines for line, count in each.items()}


def _in_powers_of(polynomial: Expression, line: Expression) -> list[Expression]:
    a, b = coefficients(line, 1) or []
    shifted = expand(composed(polynomial, distribute((X - b) / a)), "x")
    found = coefficients(shifted, order := int(degree(shifted))) or []
    return [together(each) * line ** (order - index) for index, each in enumerate(found) if each is not ZERO]


def _series(integrand: Expression, powers: Powers, samples: Samples) -> Expression:
    """About the zero of whichever line keeps the arguments below 1, where the series is real.

    Among those, x itself comes first. It may stand for a power of the variable, whose zero is within the domain.
    """
    domain = samples.domain(integrand, whole_exponents=False)

    def about(line: Expression) -> tuple[float, bool, int, Expression]:
        a, b = coefficients(line, 1) or []
        ratios = {other: together(other / composed(other, together(-b / a))) for other in powers if other is not line}
        arguments, p = [together(1 - ratio) for ratio in ratios.values()], powers[line]
        negated = [-powers[other] for other in ratios]
        if len(ratios) == 1:
            series = call("hyper2f1", *negated, p + 1, p + 2, *arguments)
        else:
            series = call("appellf1", p + 1, *negated, p + 2, *arguments)
        scale = multiply(line / (a * (p + 1)), *(ratio ** -powers[other] for other, ratio in ratios.items()))
        beyond = sum(np.mean(samples.values(each)[domain].real > 1) for each in arguments)
        answer = collect(integrand * scale * series)
        return round(beyond * 2), line is not X, answer.size, answer

    return min((about(line) for line in powers if not is_whole(powers[line])), key=lambda each: each[:3])[3]
