"""The rewrites that no pattern can state: factoring, multiplying out, and gathering terms.

Each takes a collected node, and yields expressions that are equal to it wherever both are defined.
"""

from collections.abc import Iterator
from itertools import combinations, permutations

from symint.core.algebra.quotients import factored_in_kernels, together
from symint.core.expression import (
    IMAGINARY_UNIT,
    Call,
    Expression,
    Number,
    Power,
    Rational,
    Sum,
    add,
    call,
    factors_of,
    multiply,
    nodes,
    number,
    replace,
    split_coefficient,
    split_exponent,
    terms_of,
)
from symint.core.expression.angles import family_of
from symint.core.expression.collecting import base_and_exponent, collect, distribute, expand, replaced
from symint.core.expression.primitives import cut_sides, has_unknown_function, to_primitives
from symint.core.expression.sharing import lasting
from symint.core.expression.tidy import in_prime_powers, shorten, with_common_factor
from symint.core.expression.values import common_measure
from symint.reasoning.assumptions.refine import refine
from symint.reasoning.calculus.cases import Case
from symint.reasoning.calculus.constants import avoids_cut, in_real_form, without_roots_below
from symint.reasoning.calculus.hypergeometric import series_sum
from symint.reasoning.rewriting.region import Region

MAX_FACTORED = 250  # nodes
MAX_TERMS = 10  # of a sum whose pairs of terms are tried
MAX_DEGREE = 6  # of a power that is multiplied out


def _has_sum(node: Expression) -> bool:
    return isinstance(node, Sum) or any(isinstance(split_exponent(each)[0], Sum) for each in factors_of(node))


def _is_modest(node: Expression) -> bool:
    """Whether multiplying it out is quick."""
    powers = map(split_exponent, nodes(node))
    return node.size < MAX_FACTORED and all(
        -MAX_DEGREE <= count <= MAX_DEGREE or base.size == 1 for base, count in powers
    )


def factored(node: Expression, _: Region) -> Iterator[Expression]:
    """Yields it as one fraction in lowest terms, first with its functions as they are and then with their relations."""
    is_flat = not node.symbols and not any(map(_has_sum, terms_of(node)))
    if _has_sum(node) and not is_flat and _is_modest(node):
        yield factored_in_kernels(node)
        kernels = [each for each in nodes(node) if each.label == "exp" or family_of(each) or _is_root(each)]
        if kernels and node.size < MAX_FACTORED // 2 and len(kernels) <= 4:
            yield together(node)


def _is_root(node: Expression) -> bool:
    return isinstance(node, Power) and not isinstance(node.exponent.label, int)


def rationalised(node: Expression, _: Region) -> Iterator[Expression]:
    below = (base for base, count in map(split_exponent, factors_of(node)) if count < 0 and isinstance(base, Sum))
    if any(_is_root(each) or each is IMAGINARY_UNIT for each in nodes(*below)) and node.size < 60 and _is_modest(node):
        yield without_roots_below(node)


def multiplied_out(node: Expression, _: Region) -> Iterator[Expression]:
    if any(map(_has_sum, terms_of(node))) and _is_modest(node):
        yield expand(node, powers=False)
        yield expand(node)


def common_factor(node: Expression, _: Region) -> Iterator[Expression]:
    yield with_common_factor(node)


def with_sums_scaled(node: Expression, _: Region) -> Iterator[Expression]:
    """Moves a number, or a minus sign, into or out of a sum that is a factor."""
    coefficient = split_coefficient(node)[0]
    for factor in factors_of(node):
        base, count = split_exponent(factor)
        if isinstance(base, Sum):
            content = common_measure(split_coefficient(term)[0] for term in base.arguments)
            scales: list[Rational] = [content, -1] if isinstance(count, int) else [content]
            for scale in (number(each) for each in scales if each != 1):
                yield collect(node / factor) * scale**count * distribute(base / scale) ** count
            if abs(count) == 1 and coefficient != 1:
                yield collect(node / (coefficient * factor)) * distribute(base * number(coefficient) ** count) ** count


def absorbed(node: Expression, _: Region) -> Iterator[Expression]:
    """Multiplies one factor into a sum that holds its base, so that exp(-t)*(exp(t) - 1) becomes 1 - exp(-t)."""
    for total in (each for each in factors_of(node) if isinstance(each, Sum)):
        bases = {base_and_exponent(each)[0] for term in total.arguments for each in factors_of(term)}
        for factor in factors_of(node):
            if factor.arguments and factor is not total and base_and_exponent(factor)[0] in bases:
                yield collect(node / (factor * total)) * collect(add(*(factor * term for term in total.arguments)))


def with_sums_joined(node: Expression, _: Region) -> Iterator[Expression]:
    """Multiplies out two sums that have the same whole power, so that (s - a)*(s + a) becomes s**2 - a**2."""
    sums = [pair for pair in map(split_exponent, factors_of(node)) if isinstance(pair[0], Sum) and pair[0].size < 30]
    for (first, count), (second, other) in combinations(sums[:MAX_TERMS], 2):
        if count == other and isinstance(count, int):
            yield collect(node / (first * second) ** count) * expand(first * second, powers=False) ** count


def gathered(node: Expression, _: Region) -> Iterator[Expression]:
    """Gathers the terms that have the same functions, and then those that share any one factor."""
    if len(terms := node.arguments) < 3:
        return
    alike: dict[Expression, list[Expression]] = {}
    sharing: dict[Expression, list[Expression]] = {}
    for term in terms:
        kernel = multiply(*(each for each in factors_of(term) if _is_transcendental(each)))
        alike.setdefault(kernel, []).append(collect(term / kernel))
        for factor in factors_of(term):
            if factor.size > 1 and not isinstance(factor, Number):
                sharing.setdefault(factor, []).append(term)
    if 1 < len(alike) < len(terms):
        yield add(*(kernel * plainest(collect(add(*weights))) for kernel, weights in alike.items()))
    for group in dict.fromkeys(tuple(each) for each in sharing.values() if 1 < len(each) < len(terms)):
        yield add(*(term for term in terms if term not in group), with_common_factor(collect(add(*group))))


def _is_transcendental(factor: Expression) -> bool:
    base = split_exponent(factor)[0]
    return isinstance(base, Power) or (isinstance(base, Call) and base.label != "complex_symbol")


def completed_squares(node: Expression, _: Region | None = None) -> Iterator[Expression]:
    """Writes p**2 + 2*p*q + q**2 as a square. If q is a number, the sum need not hold just its square."""
    if not 3 <= len(terms := node.arguments) <= MAX_TERMS:
        return
    for square, cross in permutations(terms, 2):
        coefficient, core = split_coefficient(square)
        powers = list(map(split_exponent, factors_of(core)))
        if not all(count % 2 == 0 for _, count in powers) or isinstance(cross, Number):
            continue
        side = multiply(*(base ** (count // 2) for base, count in powers))
        other = collect(cross / (2 * coefficient * side))
        if (last := collect(coefficient * other**2)) in terms or (isinstance(last, Number) and len(terms) == 3):
            yield node - square - cross - last + coefficient * (side + other) ** 2


def with_prime_powers(node: Expression, _: Region) -> Iterator[Expression]:
    return in_prime_powers(node)


def is_flat_number(node: Expression) -> bool:
    """Whether it is a sum of products of such numbers as 2/3, pi, sqrt(2), exp(-1) and log(5), with one arc at most."""
    bases = [split_exponent(factor)[0] for term in terms_of(node) for factor in factors_of(term)]
    calls = [base for base in bases if base.arguments]
    return (
        not node.symbols
        and IMAGINARY_UNIT not in bases
        and sum(each.label == "atan" for each in calls) <= 1
        and all(each.label in ("exp", "log", "atan") and isinstance(each.arguments[0], Number) for each in calls)
        and all(each.arguments[0].label > 0 for each in calls if each.label == "log")
    )


def logarithms_joined(node: Expression, _: Region) -> Iterator[Expression]:
    """Writes the rational multiples of logarithms of positive fractions as one, which is that of a number above 1."""
    weights = {
        core: weight
        for weight, core in map(split_coefficient, terms_of(node))
        if isinstance(core, Call) and core.label == "log" and is_flat_number(core)
    }
    if len(weights) > 1:
        unit = common_measure(weights.values())
        if all(-MAX_DEGREE <= each / unit <= MAX_DEGREE for each in weights.values()):
            inside = multiply(*(core.arguments[0] ** (weight / unit) for core, weight in weights.items()))
            side = 1 if inside.label > 1 else -1
            yield (
                node
                - add(*(weight * core for core, weight in weights.items()))
                + side * unit * call("log", inside**side)
            )


def in_quotients(node: Expression, _: Region) -> Iterator[Expression]:
    """Writes sines and cosines of one angle as a tangent, a secant or the like."""
    if any(family_of(split_exponent(each)[0]) for each in factors_of(node)):
        yield shorten(node, "x")


def refined(node: Expression, region: Region) -> Iterator[Expression]:
    if isinstance(node, Call) or any(map(_is_root, factors_of(node))):
        yield refine(node, region.assumptions)


def roots_apart(node: Expression, region: Region) -> Iterator[Expression]:
    """Factors a radicand, and takes out each factor that is not negative."""
    if not (isinstance(node, Power) and _is_root(node) and node.base.symbols and _is_modest(node.base)):
        return
    outside, inside = [], []
    for base, count in map(split_exponent, factors_of(factored_in_kernels(node.base))):
        sides = (1, -1) if count % 2 == 0 else (1,)
        if side := next((each for each in sides if region.holds(each * base, ">=")), 0):
            outside.append(plainest(distribute(side * base)) ** (count * node.exponent))
        else:
            inside.append(base**count)
    if outside:
        yield multiply(*outside, multiply(*inside) ** node.exponent)


def named_series(node: Expression, region: Region) -> Iterator[Expression]:
    """Writes a hypergeometric series in named functions, by the contiguous relations."""

    def summed(series: Expression, case: Case) -> Expression:
        *parameters, z = series.arguments
        return series_sum(parameters[:above], parameters[above:], z, case)

    if isinstance(node, Call) and node.function.tuples:
        above = node.function.tuples[0]
        # The closed forms hold off the cut of the series.
        is_off_cut = not node.function.cuts or region.holds(1 - node.arguments[-1], ">")
        if is_off_cut and not region.heights and (found := region.rewritten(summed, node)):
            yield plainest(refine(found, region.assumptions))


def made_real(node: Expression, region: Region) -> Iterator[Expression]:
    """Separates the parts of a real value, or else writes each pair of conjugate terms as one real part."""
    if IMAGINARY_UNIT not in nodes(node) or region.heights or node.size > MAX_FACTORED or has_unknown_function(node):
        return
    if (real := region.rewritten(in_real_form, node)) and IMAGINARY_UNIT not in nodes(real):
        yield real
        return
    terms = [term for term in terms_of(node) if IMAGINARY_UNIT in nodes(term)]
    mirrors = {term: collect(replace(term, {IMAGINARY_UNIT: -IMAGINARY_UNIT})) for term in terms}
    for first, second in combinations(terms[:MAX_TERMS], 2):
        if (side := _side(mirrors[first], second)) and region.throughout(_is_mirrored_by_conjugation, first):
            part = first if side > 0 else collect(first / IMAGINARY_UNIT)
            real = multiply(*(each for each in factors_of(part) if IMAGINARY_UNIT not in nodes(each)))
            pair = 2 * real * call("re", collect(part / real))
            yield node - first - second + (pair if side > 0 else IMAGINARY_UNIT * pair)


def _side(first: Expression, second: Expression) -> int:
    """Returns 1 if the two are plainly equal, -1 if they are opposite, and else 0."""
    if abs(first.size - second.size) > 8:
        return 0
    ratio = collect(with_plain_arguments(first) / with_plain_arguments(second))
    return int(ratio.label) if isinstance(ratio, Number) and abs(ratio.label) == 1 else 0


def with_plain_arguments(expression: Expression) -> Expression:
    """Returns it with the argument of each function multiplied out."""
    images: dict[Expression, Expression] = {}
    for each in nodes(expression):
        if isinstance(each, Call) and each.label != "Piecewise" and _is_modest(each):
            images[each] = collect(call(each.label, *(expand(replace(part, images)) for part in each.arguments)))
    return collect(replace(expression, images))


def _is_mirrored_by_conjugation(term: Expression, case: Case) -> bool:
    """Whether its conjugate is what -I in place of I makes of it. That holds unless an argument is on a cut."""
    for node in nodes(to_primitives(term)):
        if not case.shows_real(node):
            is_entire = isinstance(node, Call) and node.function.real_on is None and not node.function.cuts
            cuts = cut_sides(node)
            if (isinstance(node, Call) and not cuts and not is_entire) or node.label in ("floor", "conjugate"):
                return False
            if not all(avoids_cut(distribute(cut), side, case) for cut, side in cuts):
                return False
    return True


@lasting
def plainest(expression: Expression) -> Expression:
    """Returns the smallest of an expression, its expanded form and its factored form."""
    if not any(map(_has_sum, nodes(expression))) or not _is_modest(expression):
        return expression
    expanded = expand(expression)
    best = min(expression, expanded, factored_in_kernels(expanded), key=lambda each: each.size)
    sums = (base for base, _ in map(split_exponent, factors_of(best)) if isinstance(base, Sum))
    squares: dict[Expression, Expression] = {
        each: min([each, *map(collect, completed_squares(each))], key=lambda form: form.size) for each in sums
    }
    return replaced(best, squares)
