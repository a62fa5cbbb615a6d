"""Substitution as a course does it: which u is taken, and the lines that lead to the new integral."""

from collections.abc import Iterator, Sequence
from itertools import islice

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import (
    calls,
    coefficients,
    degree,
    factored,
    is_polynomial,
    is_rational,
    radicals,
    varies,
    varying_nodes,
)
from symint.core.expression import (
    ONE,
    ZERO,
    Call,
    Expression,
    Power,
    Product,
    Sum,
    X,
    add,
    call,
    factors_of,
    multiply,
    rename,
    replace,
    split_exponent,
    terms_of,
)
from symint.core.expression.angles import family_of, in_sines
from symint.core.expression.collecting import (
    base_and_exponent,
    collect,
    distribute,
    looks_negative,
    split_constant,
)
from symint.core.expression.derivative import derivative
from symint.core.expression.formulas import formula
from symint.core.expression.functions import QUOTIENTS
from symint.presenting.classroom.monomials import PARTNERS, monomial_of, square_of, stated
from symint.presenting.classroom.writer import SIMPLIFY, Stage, StepWriter, side_by_side
from symint.presenting.narration import write_sum
from symint.presenting.simplify.spelling import shortest, spelled, spellings
from symint.presenting.steps import Written
from symint.solving.rules.algebraic.radicals import root_of_a_line
from symint.solving.rules.formal import composed
from symint.solving.rules.general import substitution
from symint.solving.rules.moves import Context, Move, Moves, Part, U, filled, parts_of

HIGH_POWER = 3  # of a line, from which on u is that line, and nothing is multiplied out or split

_SLOPES = {
    "sin": "cos(u)",
    "cos": "-sin(u)",
    "tan": "sec(u)**2",
    "sec": "sec(u)*tan(u)",
    "cot": "-csc(u)**2",
    "csc": "-csc(u)*cot(u)",
    "sinh": "cosh(u)",
    "cosh": "sinh(u)",
    "tanh": "sech(u)**2",
    "sech": "-sech(u)*tanh(u)",
    "coth": "-csch(u)**2",
    "csch": "-csch(u)*coth(u)",
}
_INVERSES = substitution.INVERSES | {"exp": "log"}


def slope_of(expression: Expression) -> Expression:
    """Returns the derivative as a table of derivatives has it."""
    if family_of(expression):
        (angle,) = expression.arguments
        return collect(formula(_SLOPES[expression.label], u=angle) * slope_of(angle))
    if expression.label in ("asec", "acsc") and isinstance(expression, Call):
        slope = filled("1/(Abs(u)*sqrt(u**2 - 1))", u=expression.argument) * slope_of(expression.argument)
        return collect(slope if expression.label == "asec" else -slope)
    slope = collect(derivative(expression, "x"))
    return slope if is_polynomial(slope) else shortest(spellings(slope))


def trigonometric_powers(integrand: Expression, _: Context) -> Moves:
    """Saves a factor for du, and writes the even power that is left in terms of u."""
    monomial = monomial_of(integrand)
    if not monomial or monomial.rest is not ONE:
        return
    rooted = {base for base, count in map(split_exponent, factors_of(integrand)) if count.denominator > 1}
    choices = []
    for name in ("sin", "cos", "tan", "sec", "cot", "csc"):
        at, partner = monomial.function(name), monomial.function(PARTNERS[name])
        scale, saved = split_constant(slope_of(at), X)
        if rooted - {at} or not (taken := monomial_of(saved)):
            continue
        sines, cosines = monomial.sines - taken.sines, monomial.cosines - taken.cosines
        (a, b), (c, d) = QUOTIENTS[name], QUOTIENTS[PARTNERS[name]]
        own, others = (each * (a * d - b * c) for each in (sines * d - cosines * c, cosines * a - sines * b))
        if others >= 0 and others % 2 == 0:
            changed = X**own * replace(square_of(partner)[1], {at: X}) ** (others // 2)
            choices.append(((own < 0 < others, others, own < 0), parts_of(changed, coefficient=1 / scale, at=at)))
    if choices:
        yield Move(ZERO, min(choices, key=lambda choice: choice[0])[1])


def power_of_a_line(integrand: Expression, _: Context) -> Moves:
    """Takes u = a*x + b, where a polynomial multiplies a root or a high power of that line."""
    for factor in sorted(factors_of(integrand), key=lambda each: (is_polynomial(each), -degree(each))):
        (line, exponent), rest = base_and_exponent(factor), collect(integrand / factor)
        found, is_low = coefficients(line, 1), isinstance(exponent.label, int) and abs(exponent.label) < HIGH_POWER
        if found and found[1] is not ZERO and not (is_low or varies(exponent)) and is_polynomial(rest):
            if not is_polynomial(factor) or degree(factor) > degree(rest):
                changed = composed(rest, filled("(x - b)/a", a=found[0], b=found[1])) * X**exponent
                yield Move(ZERO, parts_of(changed, coefficient=1 / found[0], at=line))
            return


def gather_the_exponent(integrand: Expression, _: Context) -> Moves:
    """Writes exp(-s*x - 2*x) as exp((-s - 2)*x). Parts give it back so, and it is then seen to have come back."""
    for factor in factors_of(integrand) if len(factors_of(integrand)) > 1 else ():
        line = coefficients(factor.arguments[0], 1) if factor in calls(factor, "exp") else None
        if line and isinstance(rate := distribute(line[0]), Sum):
            gathered = collect(call("exp", rate * X + line[1]))
            if gathered is not factor:
                yield Move(ZERO, parts_of(replace(integrand, {factor: gathered})))


def root_of_an_exponential(integrand: Expression, context: Context) -> Moves:
    """Takes u = √(a*exp(k*x) + b) at once, and not exp(k*x) and then the root."""
    if list((roots := radicals(integrand)).values()) != [2] or len(calls(next(iter(roots)), "exp")) != 1:
        return
    for move in substitution.exponential(integrand, context):
        scale, middle, inner = move.parts[0]
        for scale_again, changed, at in (each.parts[0] for each in root_of_a_line(middle, context)):
            if is_rational(changed) and not varies(scale * scale_again):
                yield Move(ZERO, (Part(collect(scale * scale_again), changed, composed(at, inner)),))


def linear(integrand: Expression, context: Context) -> Moves:
    """Takes a line for u, unless it is under a root. The root itself is then the better choice."""
    return (move for move in substitution.linear(integrand, context) if move.parts[0].at not in radicals(integrand))


def by_inspection(integrand: Expression, context: Context) -> Moves:
    """Substitutes a u whose derivative is a factor. A u that is the whole answer comes last."""
    moves = sorted(substitution.by_inspection(integrand, context), key=lambda move: move.parts[0].integrand is ONE)
    for move in islice((move for move in moves if not _is_for_partial_fractions(integrand, move.parts[0])), 1):
        scale, changed, at = move.parts[0]
        # A book takes u = 4 - x² at once, and not x² and then 4 - u.
        shifts = [each.parts[0] for each in power_of_a_line(changed, context) if changed.size > 5 and varies(changed)]
        yield next(
            (Move(ZERO, (Part(collect(scale * more), inner, composed(line, at)),)) for more, inner, line in shifts),
            move,
        )


def _is_for_partial_fractions(integrand: Expression, part: Part) -> bool:
    """Whether a course would split a rational function, as it does 1/(x*(x² + 1)), and not substitute in it."""
    if not is_rational(integrand) or is_polynomial(integrand):
        return False
    if not is_polynomial(part.at):
        return True
    return (
        degree(part.at) == 2
        and len(factored(part.integrand)[2]) > 1
        and any(factor.degree == 1 and not factor[0] for factor, _ in factored(integrand)[2])
    )


def _inverse(at: Expression) -> Expression | None:
    """Solves u = at for x, and returns that with x in place of u."""
    image: Expression = X
    while at is not X:
        inner = [each for each in at.arguments if varies(each)]
        others = [each for each in at.arguments if not varies(each)]
        if len(inner) > 1:
            lines = [coefficients(base, 1) for base, _ in sorted(map(split_exponent, inner), key=lambda each: -each[1])]
            if not (
                isinstance(at, Product) and sorted(split_exponent(each)[1] for each in inner) == [-1, 1] and all(lines)
            ):
                return None
            values = dict(zip("abcd", (each for line in lines for each in line or ()), strict=True))
            return together(filled("(d*u - b)/(a - c*u)", u=image / multiply(*others), **values))
        if isinstance(at, Sum | Product):
            image = image - add(*others) if isinstance(at, Sum) else image / multiply(*others)
        elif isinstance(at, Power) and not varies(at.base):
            image = call("log", image) / call("log", at.base)
        elif isinstance(at, Power) and isinstance(order := collect(1 / at.exponent).label, int):
            image = image**order
        elif isinstance(at, Call) and at.label in _INVERSES:
            image = call(_INVERSES[at.label], image)
        else:
            return None
        at = inner[0]
    return collect(image)


def _is_a_factor(slope: Expression, integrand: Expression) -> bool:
    """Whether each factor of du stands in the integrand, on the same side of the line."""

    def sides(product: Expression) -> set[tuple[Expression, bool]]:
        powers = map(base_and_exponent, factors_of(split_constant(product, X)[1]))
        return {(base, looks_negative(exponent)) for base, exponent in powers if base is not ONE}

    return sides(slope) <= sides(integrand)


def _shows_the_powers_of(slope: Expression, integrand: Expression) -> bool:
    """Whether the integrand has each factor of du, at least to the same power."""
    own = dict(map(split_exponent, factors_of(integrand)))
    wanted = map(split_exponent, factors_of(split_constant(slope, X)[1]))
    return all(own.get(base, 0) / count >= 1 for base, count in wanted)


def differential(writer: StepWriter, at: Expression) -> Iterator[Written]:
    """Writes u and du, and what the integrand's own share of du comes to."""
    scale, core = split_constant(slope := slope_of(at), X)
    yield writer.equation(U, at)
    du = writer.equation(writer.times_d(ONE, U), writer.times_d(slope, X))
    share = writer.equation(writer.times_d(core, X), writer.times_d(collect(1 / scale), U))
    yield du if scale is ONE else side_by_side(du, share)


def solved_for_the_rest(writer: StepWriter, at: Expression) -> Iterator[Written]:
    """Writes x = u - 1 for u = x + 1, or x² = 4 - u for u = 4 - x², if that is needed for the rest of the integrand."""
    inner = [term for term in terms_of(at) if varies(term)]
    rest = collect(writer.integrand / slope_of(at))
    if isinstance(at, Sum) and len(inner) == 1 and varies(replace(rest, {at: U})):
        scale, core = split_constant(inner[0], X)
        image = distribute(X + inner[0] - at) / scale
        yield writer.equation(core, writer.new.write(distribute(image) if scale.label == -1 else collect(image)))


def explain(writer: StepWriter) -> Iterator[Stage]:
    """Writes du if that stands in the integrand, and x and dx if it does not, or if a root leaves an x beside it."""
    scale, changed, at = writer.move.parts[0]
    slope = slope_of(at)
    is_left_over = split_exponent(at)[1].denominator > 1 and varies(replace(collect(writer.integrand / slope), {at: U}))
    if (is_left_over or not _is_a_factor(slope, writer.integrand)) and (image := _inverse(at)):
        dx_du = slope_of(image)
        lines = [writer.equation(U, at), *change_of_x(writer, image, dx_du)]
        yield from put_in(writer, lines, _in_new_variable(writer.integrand, at, image), dx_du)
        return
    lines = []
    regrouped = multiply(scale, replace(spelled(changed), {X: at}), spelled(slope))
    if in_sines(collect(regrouped)) is not in_sines(writer.integrand) and not is_polynomial(at):
        lines += [stated(writer, square_of(call(PARTNERS[at.label], *at.arguments)))] if family_of(at) else []
        lines.append(writer.equation(writer.integrand, writer.verbatim(regrouped)))
    elif family_of(at) and not _shows_the_powers_of(spelled(slope), spelled(writer.integrand)):
        lines.append(writer.equation(writer.integrand, writer.verbatim(regrouped)))
    yield Stage([*lines, *differential(writer, at), *solved_for_the_rest(writer, at)])


def change_of_x(writer: StepWriter, image: Expression, dx_du: Expression) -> Iterator[Written]:
    """Writes x and dx in the new variable, for which x stands in `image` and `dx_du`."""
    yield writer.equation(X, writer.new.write(image))
    yield writer.equation(writer.times_d(ONE, X), writer.new.times_d(dx_du, X))


def _in_new_variable(integrand: Expression, at: Expression, image: Expression) -> Expression:
    """Puts powers of u for those of `at`, and `image` for any other x. Nothing is simplified."""
    (base, exponent), integrand = base_and_exponent(at), spelled(integrand)
    images = {X: rename(spelled(image), {"x": "u"})} | {spelled(at): U}
    for node in varying_nodes(integrand):
        other_base, other_exponent = base_and_exponent(node)
        if collect(other_base) is base and isinstance(count := collect(other_exponent / exponent).label, int):
            images[node] = U**count
    return rename(replace(integrand, images), {"u": "x"})


def put_in(
    writer: StepWriter, lines: list[Written], literal: Expression, dx_du: Expression, reasons: Sequence[Written] = ()
) -> Iterator[Stage]:
    """Yields the substitution just as it is put in, and then the line that simplifies it, with its `reasons`."""
    scale, _, at = writer.move.parts[0]
    if varies(scale):  # The literal form holds only for one sign.
        yield Stage(lines)
        return
    inner = writer.taken_at(writer.new.integral_of_product(literal, spelled(dx_du)), at)
    yield Stage(lines, write_sum(ZERO, [(ONE, inner)], writer.names))
    yield Stage(reasons, rule=SIMPLIFY)


def explain_half_angle(writer: StepWriter) -> Iterator[Stage]:
    at = writer.move.parts[0].at
    if not (family := family_of(at)):
        yield Stage()
        return
    above, below = ("-", "+")[:: -family.sign]
    sine, cosine, dx_du = (formula(f"{text}/(1 {below} x**2)") for text in ("2*x", f"(1 {above} x**2)", "2"))
    images: dict[Expression, Expression] = {call(family.sine, X): sine, call(family.cosine, X): cosine}
    lines = [writer.equation(U, at), *(writer.equation(old, writer.new.write(new)) for old, new in images.items())]
    lines.append(writer.equation(writer.times_d(ONE, X), writer.new.times_d(dx_du, X)))
    if varies(replace(sines := in_sines(writer.integrand), dict.fromkeys(images, U))):
        yield Stage(lines)
    else:
        yield from put_in(writer, lines, replace(sines, images), dx_du)
