"""Trigonometric integrals as a course does them: one identity at a time, and each of them stated."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from symint.core.algebra.quotients import factored_in_kernels, together
from symint.core.algebra.shapes import (
    calls,
    degree,
    is_polynomial,
    linear_coefficient,
    varies,
    varying_nodes,
)
from symint.core.expression import (
    ONE,
    ZERO,
    Expression,
    Number,
    Rational,
    Sum,
    X,
    call,
    factors_of,
    multiply,
    replace,
    split_exponent,
    symbol,
    terms_of,
)
from symint.core.expression.angles import family_of, in_sines, products_to_sums
from symint.core.expression.collecting import collect, distribute, expand, replaced, split_constant
from symint.core.expression.formulas import formula
from symint.presenting.classroom.monomials import PARTNERS, Identity, monomial_of, square_of, stated
from symint.presenting.classroom.writer import StepWriter, with_working
from symint.presenting.steps import Written
from symint.solving.rules.moves import Context, Move, Moves, rewritten

MAX_HALVED = 12  # the highest degree that is lowered one identity at a time

_HALF_ANGLES = {
    "sin": "(1 - cos(v))/2",
    "cos": "(1 + cos(v))/2",
    "sinh": "(cosh(v) - 1)/2",
    "cosh": "(cosh(v) + 1)/2",
}
_DOUBLE_ANGLES = {
    "sin": ("2*sin(u)*cos(u)",),
    "cos": ("2*cos(u)**2 - 1", "1 - 2*sin(u)**2", "cos(u)**2 - sin(u)**2"),
    "sinh": ("2*sinh(u)*cosh(u)",),
    "cosh": ("2*cosh(u)**2 - 1", "1 + 2*sinh(u)**2"),
}
_EXPONENTIALS = {"sinh": "(exp(u) - exp(-u))/2", "cosh": "(exp(u) + exp(-u))/2"}
# The product of the two functions, at angles whose sum is s and whose difference is d.
_PRODUCTS = {
    ("sin", "sin"): "(cos(d) - cos(s))/2",
    ("cos", "cos"): "(cos(d) + cos(s))/2",
    ("sin", "cos"): "(sin(d) + sin(s))/2",
    ("sinh", "sinh"): "(cosh(s) - cosh(d))/2",
    ("cosh", "cosh"): "(cosh(s) + cosh(d))/2",
    ("sinh", "cosh"): "(sinh(s) + sinh(d))/2",
}


def _by_identities(identities: Sequence[Identity], literal: Expression, is_rising: bool = False) -> Move:
    """Returns the move to the terms of `literal`, which is the integrand with the identities put in."""
    terms = terms_of(expand(literal, "x"))

    def write(writer: StepWriter) -> Iterator[Written]:
        yield from (stated(writer, each) for each in identities)
        if in_sines(collect(identities[0][0])) is not in_sines(writer.integrand):
            yield writer.equation(writer.integrand, writer.verbatim(literal))

    return with_working(rewritten(*(terms[::-1] if is_rising else terms)), write)


def pythagorean_identity(integrand: Expression, _: Context) -> Moves:
    """Removes the square of a tangent, or of a sine above a cosine, and likewise for the cotangent and the cosine."""
    monomial = monomial_of(integrand)
    if not (monomial and monomial.is_whole and monomial.has_a_plain_rest):
        return
    sides = (
        (monomial.sines, monomial.cosines, "tan", "sin", "sec"),
        (monomial.cosines, monomial.sines, "cot", "cos", "csc"),
    )
    for above, below, *names in sides:
        tangent, sine, secant = map(monomial.function, names)
        if above < 2 or below >= 0:
            continue
        if above == -below:
            identity = square_of(tangent)
            kept, count = tangent ** (above - 2) if above > 2 else ONE, 1
        elif above % 2 == 0 and above > -below:
            identity, kept, count = square_of(sine), secant**-below, above // 2
        elif above % 2 == 0 and below % 2:
            identity, kept, count = square_of(tangent), secant ** (-below - above), above // 2
        else:
            continue
        yield _by_identities([identity], monomial.rest * kept * identity[1] ** count)


def squares_that_cancel(integrand: Expression, _: Context) -> Moves:
    """Uses sin² + cos² = 1 in a sum that has both, also where multiplying out brings them."""
    if not (calls(integrand, "sin", "sinh") and calls(integrand, "cos", "cosh")):
        return
    base, count = split_exponent(integrand)
    terms = terms_of(whole := expand(integrand, "x") if count == 2 else integrand) if isinstance(base, Sum) else ()
    weights = {core: weight for weight, core in (split_constant(term, X) for term in terms)}
    for sine in calls(integrand, "sin", "sinh"):
        cosine, side = call(PARTNERS[sine.label], sine.argument), 1 if sine.label == "sin" else -1
        if (weight := weights.get(cosine**2)) and weights.get(sine**2) is collect(side * weight):
            one = cosine**2 + side * sine**2
            rest = distribute(whole - weight * cosine**2 - weight * side * sine**2 + weight)
            yield _through(integrand, (one, ONE), whole, rest)
            return


def _through(integrand: Expression, identity: Identity, middle: Expression, result: Expression) -> Move:
    """Returns the move to the terms of `result`, whose working passes through one form on the way."""

    def write(writer: StepWriter) -> Iterator[Written]:
        yield stated(writer, identity)
        if integrand is not collect(identity[0]):
            yield writer.equation(integrand, writer.verbatim(middle), result)

    return with_working(rewritten(*terms_of(result)), write)


def _as_one_square(total: Expression) -> Identity | None:
    """Finds the identity by which a sum is a multiple of a square, as 4 - 4*cos(x)**2 is."""
    for wave in filter(family_of, varying_nodes(total)) if len(terms_of(total)) == 2 else ():
        square, rest = square_of(call(PARTNERS[wave.label], wave.arguments[0]))
        if not varies(together(total / rest)):
            return rest, square
    return None


def pythagoras_under_a_root(integrand: Expression, _: Context) -> Moves:
    """√(1 + tan(x)²) is |sec(x)|, and so on."""
    for base, count in map(split_exponent, factors_of(integrand)):
        if count.denominator == 2 and isinstance(base, Sum) and (identity := _as_one_square(base)):
            scale, wave = together(base / identity[0]), identity[1].arguments[0]
            if isinstance(scale, Number) and scale.label > 0:
                root = collect(scale**count) * (wave if wave.label == "cosh" else call("Abs", wave)) ** (2 * count)
                yield _with_identity(integrand, identity, collect(integrand / base**count) * root)


def hyperbolic_definition(integrand: Expression, _: Context) -> Moves:
    """Writes sinh and cosh as exponentials, where one multiplies them."""
    monomial = monomial_of(integrand)
    if not (monomial and monomial.family.sign > 0 and monomial.is_whole and monomial.has_a_plain_rest):
        return
    if min(monomial.sines, monomial.cosines) >= 0 and calls(monomial.rest, "exp"):
        waves = calls(sines := in_sines(integrand), *_EXPONENTIALS)
        images = [(wave, formula(_EXPONENTIALS[wave.label], u=wave.argument)) for wave in waves]
        yield _by_identities(images, replace(sines, dict(images)))


def one_as_two_squares(integrand: Expression, _: Context) -> Moves:
    """Writes the 1 above a product of sines and cosines as cos² + sin²."""
    monomial = monomial_of(integrand)
    if monomial and monomial.is_whole and monomial.rest is ONE and max(monomial.sines, monomial.cosines) < 0:
        one = monomial.function("cos") ** 2 - monomial.family.sign * monomial.function("sin") ** 2
        yield _by_identities([(ONE, one)], one * in_sines(integrand))


def half_angle_identity(integrand: Expression, _: Context) -> Moves:
    """Halves even powers of a sine and a cosine, or their product beside another factor, by doubling their angle."""
    monomial = monomial_of(integrand)
    if not (monomial and monomial.has_a_plain_rest):
        return
    counts = monomial.sines, monomial.cosines
    is_even = min(counts) >= 0 and counts[0] % 2 == counts[1] % 2 == 0 and 0 < sum(counts) <= MAX_HALVED
    if not (is_even or (counts == (1, 1) and monomial.rest is not ONE)):
        return
    sine, cosine, double = monomial.function("sin"), monomial.function("cos"), distribute(2 * monomial.angle)
    powers: list[tuple[Identity, Rational]] = []
    if shared := min(counts):
        powers.append(((sine * cosine, call(sine.label, double) / 2), shared))
    if extra := max(counts) - shared:
        higher = sine if counts[0] > counts[1] else cosine
        powers.append(((higher**2, formula(_HALF_ANGLES[higher.label], v=double)), extra // 2))
    literal = multiply(monomial.rest, *(identity[1] ** count for identity, count in powers))
    yield _by_identities([identity for identity, _ in powers], literal, is_rising=True)


def square_under_a_root(integrand: Expression, _: Context) -> Moves:
    """√(1 + cos(2*x)) is √2*|cos(x)|, and √(1 - cos(2*x)) is √2*|sin(x)|."""
    for base, count in map(split_exponent, factors_of(integrand)):
        for wave in calls(base, "cos") if count.denominator == 2 and isinstance(base, Sum) else ():
            for name, side in (("cos", 1), ("sin", -1)):
                scale, half = together(base / (1 + side * wave)), call(name, distribute(wave.argument / 2))
                if isinstance(scale, Number) and scale.label > 0:
                    root = collect((2 * scale) ** count) * call("Abs", half) ** (2 * count)
                    identity = 1 + side * wave, 2 * half**2
                    yield _with_identity(integrand, identity, collect(integrand / base**count) * root)


def product_to_sum(integrand: Expression, _: Context) -> Moves:
    """Writes a product of two sines or cosines of different linear angles as a sum."""
    waves = [each for each in factors_of(integrand) if each.label in _HALF_ANGLES and degree(each.arguments[0]) == 1]
    others = (split_exponent(each) for each in factors_of(integrand) if each not in waves)
    if any(
        (count < 0 and family_of(base)) or (isinstance(base, Sum) and not is_polynomial(base)) for base, count in others
    ):
        return
    for pair in combinations(waves, 2):
        first, second = sorted(pair, key=lambda each: (not each.label.startswith("sin"), _frequency(each) * -1))
        (one,), (other,) = first.arguments, second.arguments
        if one is not other and (text := _PRODUCTS.get((first.label, second.label))):
            yield _as_a_sum(integrand, first, second, text)
            return


def _frequency(wave: Expression) -> Rational:
    slope = linear_coefficient(wave.arguments[0])
    return slope.label if slope and not slope.arguments and isinstance(slope.label, Rational) else 0


def _as_a_sum(integrand: Expression, first: Expression, second: Expression, text: str) -> Move:
    (one,), (other,) = first.arguments, second.arguments
    total = formula(text, s=distribute(one + other), d=distribute(one - other))

    def write(writer: StepWriter) -> Iterator[Written]:
        a, b = symbol("a"), symbol("b")
        general = call(first.label, a) * call(second.label, b), formula(text, s=a + b, d=a - b)
        yield stated(writer.naming(a="APM", b="BQN"), general)
        yield writer.equation(*map(writer.verbatim, (first * second, total)))

    return with_working(rewritten(*terms_of(expand(integrand / first / second * total, "x"))), write)


def powers_to_sums(writer: StepWriter) -> Iterator[Written]:
    """States what each power of a sine or a cosine is in multiple angles, and then what the integrand is."""
    for node in varying_nodes(in_sines(writer.integrand)):
        if family_of(split_exponent(node)[0]) and split_exponent(node)[1] > 1:
            yield stated(writer, (node, products_to_sums(node, "x")))
    yield writer.equation(writer.integrand, products_to_sums(writer.integrand, "x"))


def double_angle_identity(integrand: Expression, _: Context) -> Moves:
    """Removes a double angle that stands beside its single one."""
    sines = in_sines(integrand)
    waves = [node for node in varying_nodes(sines) if family_of(node)]
    for wave in waves:
        half = distribute(wave.arguments[0] / 2)
        if any(each.arguments[0] is half for each in waves):
            images = [formula(text, u=half) for text in _DOUBLE_ANGLES[wave.label]]
            literals = {image: replace(sines, {wave: image}) for image in images}
            for image, literal in literals.items():
                if _has_a_sum_below(sines) and not _has_a_sum_below(cancelled := factored_in_kernels(literal)):
                    yield _through(sines, (wave, image), literal, expand(cancelled, "x"))
                    return
            yield from (_with_identity(sines, (wave, image), literal) for image, literal in literals.items())
            return


def _has_a_sum_below(quotient: Expression) -> bool:
    return any(count < 0 and isinstance(base, Sum) for base, count in map(split_exponent, factors_of(quotient)))


def _with_identity(integrand: Expression, identity: Identity, literal: Expression) -> Move:
    def write(writer: StepWriter) -> Iterator[Written]:
        yield stated(writer, identity)
        yield writer.equation(writer.integrand, writer.verbatim(literal))

    is_a_factor = identity[0] in factors_of(integrand)
    return with_working(rewritten(*terms_of(expand(literal, "x") if is_a_factor else literal)), write)


def multiply_out_in_sines(integrand: Expression, _: Context) -> Moves:
    """Multiplies out a sum that has only trigonometric factors beside it, as (1 - tan(x)**2)/sec(x)**2 has."""
    terms = terms_of(expand(in_sines(integrand), "x"))
    monomials = [monomial_of(split_constant(term, X)[1]) for term in terms if varies(term)]
    if len(terms) > 1 and not isinstance(integrand, Sum) and all(each and each.rest is ONE for each in monomials):
        yield rewritten(*terms)


def by_the_conjugate(integrand: Expression, _: Context) -> Moves:
    """Multiplies above and below by 1 + sin(x) where 1 - sin(x) is below, and likewise for the other three."""
    for base, count in map(split_exponent, factors_of(integrand)):
        waves = [node for node in varying_nodes(base) if node.label in ("sin", "cos")]
        if not (isinstance(base, Sum) and count == -1 and len(waves) == 1):
            continue
        (wave,) = waves
        conjugate, partner = replaced(base, {wave: -wave}), call(PARTNERS[wave.label], wave.arguments[0])
        rest = collect(integrand * base)
        scale = collect(replaced(base, {wave: ZERO}) ** 2)
        if expand(base * conjugate) is expand(scale * (1 - wave**2)) and rest in (ONE, wave, collect(wave**2)):
            yield _over_a_square(rest * conjugate, base * conjugate, scale, partner)


def _over_a_square(above: Expression, below: Expression, scale: Expression, partner: Expression) -> Move:
    result = above / (scale * partner**2)

    def write(writer: StepWriter) -> Iterator[Written]:
        yield stated(writer, square_of(partner)[::-1])
        yield writer.equation(writer.integrand, *map(writer.verbatim, (above / below, result)))

    return with_working(rewritten(*terms_of(expand(result, "x"))), write)
