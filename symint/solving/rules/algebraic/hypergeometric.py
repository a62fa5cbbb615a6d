"""Products of powers whose integrals are hypergeometric (DLMF 8.17.7 and 16.15.1)."""

import numpy as np

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import coefficients, degree, is_polynomial, split_rational
from symint.core.expression import ZERO, Expression, Number, X, add, call, multiply
from symint.core.expression.collecting import base_and_exponent, collect, distribute, expand, split_constant
from symint.core.expression.monomials import coefficients_by_degree
from symint.solving.rules.algebraic import inverse_sines
from symint.solving.rules.algebraic.compression import best_power, by_parity, by_quotient, in_the_highest_power
from symint.solving.rules.algebraic.elliptic import in_cubes
from symint.solving.rules.formal import composed
from symint.solving.rules.moves import Context, Move, Moves, filled, parts_of, rewritten
from symint.solving.rules.powers import (
    ENDLESS,
    Algebraic,
    Powers,
    constant_factor,
    formal_powers,
    is_whole,
    product_of,
    with_conjugates_joined,
)
from symint.solving.rules.rational import hermite
from symint.solving.rules.rational.splitting import roots_of, simple_fractions
from symint.solving.rules.samples import Samples

HIGH_ORDER = 4  # of a pole


def by_series(integrand: Expression, context: Context) -> Moves:
    """∫x**p*(1 - a*x)**q*(1 - b*x)**r is x**(p + 1)/(p + 1) times Appell's F1, or for r = 0 times Gauss's 2F1."""
    if not (found := Algebraic.of(integrand)):
        yield from inverse_sines.beside_a_power(integrand, context)
        return
    if found.difficulty == 0:
        return
    difficulty, compressed = best_power(integrand)
    if compressed and not found.is_elliptic:
        yield compressed
    elif cubed := in_cubes(integrand, found):
        yield cubed
    elif joined := next(of_conjugate_lines(integrand, context), None):
        yield joined
    elif (found.difficulty > 2 or _has_even_poles(found)) and (halves := by_parity(integrand, found)):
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


def of_conjugate_lines(integrand: Expression, _: Context) -> Moves:
    """x**m*(1 + x)**p*(1 - x)**(p + k) is x**m*(1 - x**2)**p times a polynomial, if k is whole.

    Its even and odd parts need only Gauss's series, where the three lines would need Appell's.
    """
    if not (found := Algebraic.of(integrand)) or found.difficulty <= 2:
        return
    joined = with_conjugates_joined(powers := formal_powers(integrand))
    whole = {base: count for base, count in joined.items() if base is not X and is_whole(count)}
    if joined == powers or len(joined.keys() - whole.keys() - {X}) != 1 or any(n.label < 0 for n in whole.values()):
        return
    kernel = product_of({base: count for base, count in joined.items() if base not in whole})
    terms = coefficients_by_degree(expand(product_of(whole), "x"), X)
    halves = (distribute(add(*(each * X ** (n - odd) for n, each in terms.items() if n % 2 == odd))) for odd in (0, 1))
    parts = [half * X**odd * kernel for odd, half in enumerate(halves)]
    move = Move(ZERO, parts_of(*parts, coefficient=constant_factor(collect(integrand / product_of(joined)))))
    if move.parts[0].integrand is not integrand:
        yield move


def _has_even_poles(found: Algebraic) -> bool:
    """Whether it is a power of x times a fraction whose denominator is a polynomial in x**2."""
    poles = [base for base, count in formal_powers(found.rational).items() if count.label < 0 and base is not X]
    return found.branches.keys() == {X} and bool(poles) and all(composed(each, collect(-X)) is each for each in poles)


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
    if len(powers) == 1 and count == 2 and (series := _about_the_vertex(integrand, samples)):
        yield Move(series)
    elif (count == 2 and not is_elementary) or (count == 3 and found.difficulty > 2 and found.branches_at_infinity):
        yield Move(_series(integrand, _split(powers, samples), samples))
    elif hermite.applies(integrand):
        if count == len(powers) == 3 and next(hermite.of_a_product(integrand, context)).parts:
            yield from _beside_a_high_pole(integrand, found)
    elif not found.branches_at_infinity:
        first, second, *_ = sorted(branches, key=lambda line: (isinstance(branches[line], Number), line.size))
        yield by_quotient(integrand, found._replace(branches=branches), first, second)
    elif fractions := simple_fractions(found.rational, samples):
        rest, line = collect(integrand / found.rational), min(branches, key=lambda each: each.size)
        terms = [residue / distribute(X - pole) for pole, residue in fractions.residues.items()]
        terms += _in_powers_of(fractions.polynomial, line)
        if len(terms) > 1:
            yield rewritten(*(term * rest for term in terms))


def _beside_a_high_pole(integrand: Expression, found: Algebraic) -> Moves:
    """For two lines with symbolic exponents, their quotient u leaves a few terms u**m/(1 - c*u)**k.

    Each is one series. Hermite's reduction would instead take k - 1 steps, whose coefficients grow with each.
    """
    exponents = formal_powers(integrand).values()
    is_symbolic = any(each.symbols for each in found.branches.values())
    if len(found.branches) != 2 or found.branches_at_infinity or not is_symbolic:
        return
    order, spare = -sum(each.label for each in exponents if is_whole(each)), -2 - expand(add(*exponents)).label
    if order >= HIGH_ORDER and 0 <= spare < order:
        first, second = sorted(found.branches, key=lambda line: line.size)
        ((factor, changed, at),) = by_quotient(integrand, found, first, second).parts
        powers = formal_powers(changed)
        polynomial = product_of({base: n for base, n in powers.items() if is_whole(n) and n.label > 0})
        rest = product_of({base: n for base, n in powers.items() if not is_whole(n) or n.label < 0})
        scale = factor * together(changed / (polynomial * rest))
        yield Move(ZERO, parts_of(*(each * rest for each in _in_powers_of(polynomial, X)), coefficient=scale, at=at))


def _about_the_vertex(integrand: Expression, samples: Samples) -> Expression | None:
    """Integrates a power of a quadratic that is positive at its vertex. The series is then real on the whole domain."""
    quadratic, exponent = base_and_exponent(integrand)
    if not (found := coefficients(quadratic, 2)):
        return None
    a, b, c = found
    if samples.usual_sign(level := together(c - b**2 / (4 * a))) <= 0:
        return None
    values = {"f": integrand, "p": exponent, "v": together(X + b / (2 * a)), "a": a, "h": level, "q": quadratic}
    scale = filled("f*(q/h)**-p" if level.symbols else "h**p", **values)
    return collect(scale * filled("v*hyper2f1(1/2, -p, 3/2, -a*v**2/h)", **values))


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
        constant, varying = split_constant(collect(integrand * scale), X)
        rational, rest = split_rational(varying)
        answer = collect(constant * min(rational, together(rational), key=lambda each: each.size) * rest * series)
        return round(beyond * 2), line is not X, answer.size, answer

    return min((about(line) for line in powers if not is_whole(powers[line])), key=lambda each: each[:3])[3]
