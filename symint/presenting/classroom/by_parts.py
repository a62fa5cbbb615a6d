"""Integration by parts as a course does it, also where the integral comes back and is solved for."""

from collections.abc import Iterator, Sequence
from itertools import islice, permutations

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import ALGEBRAIC, calls, coefficients, degree, is_polynomial, varies, varying_nodes
from symint.core.expression import (
    MINUS_ONE,
    ONE,
    ZERO,
    Expression,
    X,
    add,
    call,
    factors_of,
    multiply,
    split_exponent,
    symbol,
    terms_of,
)
from symint.core.expression.angles import in_sines
from symint.core.expression.collecting import collect, distribute, expand, split_constant
from symint.presenting.classroom.monomials import PARTNERS, monomial_of, square_of, stated
from symint.presenting.classroom.substitutions import slope_of
from symint.presenting.classroom.writer import SIMPLIFY, Stage, StepWriter, explained, labelled
from symint.presenting.narration import scaled, shown, write_sum
from symint.presenting.simplify.spelling import spelled
from symint.presenting.steps import Written, integral
from symint.solving.rules.general import parts
from symint.solving.rules.moves import Context, Move, Moves, Part, filled, parts_of

SOLVE = "solve for the integral"

_FIRST, _SECOND = symbol("first"), symbol("second")  # the u and the v of the formula


def _choice(writer: StepWriter, integrand: Expression, dv: Expression) -> list[Written]:
    """Writes the formula, u and dv, and then du and v."""
    pair = next((each for each in ("uv", "fg", "pq") if not set(each) & {*writer.names.values()}), "uv")
    writer = writer.naming(first=pair[0], second=pair[1])
    u, (first, second) = collect(integrand / dv), (writer.names[each.label] for each in (_FIRST, _SECOND))
    right = write_sum(_FIRST * _SECOND, [(MINUS_ONE, integral(symbol(second), first))], writer.names)
    return [
        labelled("formula", writer.equation(integral(symbol(first), second), right)),
        writer.equation(_FIRST, u),
        writer.equation(writer.times_d(ONE, _SECOND), writer.times_d(dv, X)),
        writer.equation(writer.times_d(ONE, _FIRST), writer.times_d(slope_of(u), X)),
        writer.equation(_SECOND, writer.integral(dv), writer.answer_to(dv)),
    ]


def explain(writer: StepWriter) -> Iterator[Stage]:
    """Writes u*v - ∫v du as it is put in, and then simplifies it, if more than constants come together."""
    (dv,), move = writer.move.lemmas, writer.move
    lines, factors = (
        _choice(writer, writer.integrand, dv),
        (writer.answer_to(dv), slope_of(collect(writer.integrand / dv))),
    )
    literal = {each for factor in factors for each in factors_of(spelled(factor)) if varies(each)}
    if not move.parts or literal == set(factors_of(spelled(move.parts[0].integrand))) - {ONE} != set():
        yield Stage(lines)
        return
    left = writer.integral_of_product(*map(spelled, factors))
    yield Stage(lines, write_sum(move.known, [(MINUS_ONE, left)], writer.names))
    yield Stage(rule=SIMPLIFY)


def on_a_pole(integrand: Expression, context: Context) -> Moves:
    """Integrates by parts with 1/(a*x + b)**n for dv, as in ∫x*exp(x)/(1 + x)**2."""
    for factor in factors_of(integrand) if degree(integrand) > ALGEBRAIC else ():
        base, count = split_exponent(factor)
        is_pole = count < -1 and coefficients(base, 1)
        if is_pole and (move := parts.with_u(integrand, collect(integrand / factor), context)):
            yield move._replace(parts=parts_of(*(together(each.coefficient * each.integrand) for each in move.parts)))


def anyhow(integrand: Expression, context: Context) -> Moves:
    """Integrates by parts with each factor for u in turn, for a caller who insists on parts."""
    for factor in factors_of(integrand):
        if move := parts.with_u(integrand, collect(factor), context):
            yield move


def of_an_arcsecant(integrand: Expression, context: Context) -> Moves:
    """Takes an arcsecant or an arccosecant beside a power of x for u. The bars in its derivative leave a sign."""
    for u in (each for each in calls(integrand, "asec", "acsc") if degree(each.argument) == 1):
        dv, line = collect(integrand / u), u.argument
        if (dv is ONE or split_exponent(dv)[0] is X) and (move := parts.with_u(integrand, u, context)):
            slope = filled("1/(u*sqrt(u**2 - 1))", u=line) * slope_of(line)
            sign = call("sign", line) * (-1 if u.label == "asec" else 1)
            yield move._replace(parts=parts_of(move.known / u * slope, coefficient=sign))


def with_a_factor_saved(integrand: Expression, context: Context) -> Moves:
    """Leaves as much of a power of x in dv as a substitution needs, as in ∫x²·x·exp(x²)."""
    for base, count in map(split_exponent, factors_of(integrand)):
        inner = (each for each in varying_nodes(collect(integrand / base**count)) if is_polynomial(each))
        saved = max(map(degree, inner), default=0) - 1 if base is X and count.denominator == 1 else 0
        if 0 < saved < count and (move := parts.with_u(integrand, collect(X ** int(count - saved)), context)):
            yield move


def _solved(known: Expression, others: Sequence[Part], ratio: Expression, lemmas: tuple[Expression, ...]) -> Move:
    """Solves I = known + others + ratio*I."""
    weight = together(ONE - ratio)
    left = tuple(each._replace(coefficient=collect(each.coefficient / weight)) for each in others)
    return Move(collect(known / weight), left, lemmas)


def _solving(writer: StepWriter, rest: Move, ratio: Expression) -> Stage:
    gathered = scaled(shown(distribute(ONE - ratio), writer.names), writer.integral(writer.integrand))
    return Stage([writer.equation(gathered, writer.right_side(rest))], rule=SOLVE)


def once(integrand: Expression, context: Context) -> Moves:
    """Integrates by parts once, after which the integral has come back, as ∫ln(x)/x does."""
    for u in (each for each in factors_of(integrand) if degree(each) > ALGEBRAIC):
        move = parts.with_u(integrand, collect(u), context)
        if move and [each.integrand for each in move.parts] == [integrand] and move.parts[0].coefficient is not ONE:
            yield _once(integrand, move)
            return


def _once(integrand: Expression, move: Move) -> Move:
    ratio = move.parts[0].coefficient

    def explain_return(writer: StepWriter) -> Iterator[Stage]:
        yield Stage(_choice(writer, integrand, move.lemmas[0]), writer.right_side(move))
        yield _solving(writer, Move(move.known), ratio)

    return explained(_solved(move.known, (), ratio, move.lemmas), explain_return)


def twice(integrand: Expression, context: Context) -> Moves:
    """Integrates by parts twice, after which the integral has come back, as ∫exp(x)*sin(x) does."""
    for first, second, ratio in islice(parts.cycles(integrand, context), 1):
        yield _twice(integrand, first, second, ratio)


def _twice(integrand: Expression, first: Move, second: Move, ratio: Expression) -> Move:
    scale, middle, _ = first.parts[0]
    known = distribute(first.known + scale * second.known)

    def explain_both(writer: StepWriter) -> Iterator[Stage]:
        yield Stage(_choice(writer, integrand, first.lemmas[0]), writer.right_side(first))
        again = writer.equation(writer.integral(middle), writer.right_side(second))
        returned = Move(known, (Part(ratio, integrand, X),))
        yield Stage([*_choice(writer, middle, second.lemmas[0])[1:], again], writer.right_side(returned))
        yield _solving(writer, Move(known), ratio)

    return explained(_solved(known, (), ratio, (*first.lemmas, *second.lemmas)), explain_both)


def of_a_cubed_secant(integrand: Expression, context: Context) -> Moves:
    """Does for the cube of a secant or a cosecant what books do, if that is the exercise itself.

    Within another derivation, parts could lead back to the integral that left it, so the reduction formula serves.
    """
    monomial, is_the_exercise = monomial_of(integrand), integrand is split_constant(context.samples.integrand, X)[1]
    if is_the_exercise and monomial and monomial.sines + monomial.cosines == -3:
        yield from of_a_trigonometric_power(integrand, context)


def of_a_trigonometric_power(integrand: Expression, context: Context) -> Moves:
    """Integrates a power of a sine, cosine, secant or cosecant by parts. An identity then brings the integral back."""
    monomial = monomial_of(integrand)
    if not (monomial and (found := monomial.as_power())):
        return
    function, count = found
    dv = collect(function ** (1 if monomial.sines + monomial.cosines > 0 else 2))
    if (
        (u := collect(function**count / dv)) is ONE
        or count < 2
        or not (first := parts.with_u(function**count, u, context))
    ):
        return
    partner = call(PARTNERS[function.label], monomial.angle)
    scale, identity = first.parts[0].coefficient, square_of(partner)
    lower = collect(function ** (count - 2))
    literal = multiply(lower, identity[1])
    if in_sines(collect(lower * partner**2)) is not in_sines(first.parts[0].integrand):
        return
    split = parts_of(*terms_of(expand(literal)), coefficient=scale)
    (ratio,) = (each.coefficient for each in split if each.integrand is not lower)
    others = [each for each in split if each.integrand is lower]

    def explain_return(writer: StepWriter) -> Iterator[Stage]:
        yield Stage(_choice(writer, collect(function**count), dv), writer.right_side(first))
        put_in = writer.equation(first.parts[0].integrand, writer.verbatim(literal), expand(literal))
        lines = [stated(writer, identity), *([put_in] if lower is not ONE else [])]
        yield Stage(lines, writer.right_side(Move(first.known, split)), "trigonometric identity")
        yield _solving(writer, Move(first.known, tuple(others)), ratio)

    yield explained(_solved(first.known, others, ratio, first.lemmas), explain_return)


def with_cancelling(integrand: Expression, context: Context) -> Moves:
    """Integrates one of two terms by parts, where the integral that this leaves cancels the other term."""
    terms = terms_of(expand(integrand, "x", powers=False))
    for term, other in permutations(terms) if len(terms) == 2 else ():
        for u in (each for each in factors_of(term) if varies(each)):
            move = parts.with_u(term, u, context)
            if move and together(add(other, *(each.coefficient * each.integrand for each in move.parts))) is ZERO:
                yield _cancelling(term, other, move)
                return


def _cancelling(term: Expression, other: Expression, move: Move) -> Move:
    def explain_cancelling(writer: StepWriter) -> Iterator[Stage]:
        yield Stage([], writer.right_side(Move(ZERO, (Part(ONE, term, X), *parts_of(other)))), "term by term")
        after = writer.right_side(Move(move.known, move.parts + parts_of(other)))
        yield Stage(_choice(writer, term, move.lemmas[0]), after)
        yield Stage(rule="the integrals cancel")

    return explained(Move(move.known, (), move.lemmas), explain_cancelling)
