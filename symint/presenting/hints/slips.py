"""The faulty methods that students use. Each takes one term of an integrand, and yields what it makes of that term.

A method only proposes. Its words are told once the student's answer is confirmed to be its result.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, is_exponential, is_polynomial, linear_coefficient, varies
from symint.core.expression import (
    EULER,
    IMAGINARY_UNIT,
    MINUS_ONE,
    ONE,
    ZERO,
    Call,
    Expression,
    Power,
    Sum,
    X,
    add,
    call,
    factors_of,
    multiply,
    nodes,
    split_exponent,
    substitute,
    symbol,
    terms_of,
)
from symint.core.expression.collecting import (
    base_and_exponent,
    collect,
    distribute,
    looks_negative,
    replaced,
    split_constant,
)
from symint.core.expression.derivative import derivative
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import to_primitives
from symint.core.expression.signs import Sign, Signs
from symint.presenting.hints.exercise import antiderivative, without_bars

EFFORT = 150  # rules tried, in integrating one part of a term
MAX_FACTORS = 3
MAX_INSIDES = 4
MAX_ROUNDS = 3  # of integration by parts

_U = symbol("inside'")
_DIFFERENTIATED_IN_PARTS = ("log", "asin", "acos", "atan", "asec")


class Slip(NamedTuple):
    """`words` has a pair of braces for each of the `quoted` formulas."""

    result: Expression
    words: str
    quoted: tuple[Expression, ...] = ()
    needs_other_terms: bool = False  # whether it has a diagnosis of its own where the term is the whole integrand


def slips_in(term: Expression) -> list[Slip]:
    """Returns what each faulty method makes of a term, the likeliest first."""
    scale, core = split_constant(term, X)
    if not varies(core):
        words = "the constant term {} was not integrated: a constant k integrates to k{}"
        return [Slip(ZERO, words, (term, X), True)]
    found = list[Slip]()
    for method in METHODS:
        with suppress(*GIVES_UP):
            found += (slip._replace(result=scale * slip.result) for slip in method(core) if varies(slip.result))
    if collect(scale) not in (ONE, MINUS_ONE) and (right := _integral(core)):
        found.append(Slip(right, "the constant factor {} in {} was lost", (scale, term)))
    if varies(slope := _slope(term)):
        found.append(Slip(slope, "the term {} was differentiated instead of integrated", (term,), True))
    found.append(Slip(term, "the term {} was copied instead of integrated", (term,), True))
    return [*found, Slip(ZERO, "the term {} of the integrand was left out", (term,), True)]


def _integral(function: Expression) -> Expression | None:
    return antiderivative(collect(function), EFFORT)


def _slope(function: Expression) -> Expression:
    return distribute(derivative(function, "x"))


def _is_logarithm(function: Expression) -> bool:
    return function.label == "log" and isinstance(function, Call)


def insides(core: Expression) -> list[Expression]:
    """Returns the arguments of functions, the bases and the exponents that vary."""
    outer = (node for node in nodes(core) if isinstance(node, Call | Power))
    return [each for each in dict.fromkeys(part for node in outer for part in node.arguments) if varies(each)]


def compositions(core: Expression) -> Iterator[tuple[Expression, Expression, Expression]]:
    """Yields each inside u with the h and the g for which the core is h(x) g(u). g is a function of x."""
    core = collect(core)
    for inside in [each for each in insides(core) if each is not X][-MAX_INSIDES:]:
        rest, outer = split_constant(replaced(core, {inside: _U}), _U)
        if not varies(outer):
            yield inside, rest, substitute(outer, {_U.label: X})
    for factor, rest in _splits(core):  # In sin(x) cos(x), the inside is a factor, and g is the first power.
        if isinstance(factor, Call) and not varies(together(rest / _slope(factor))):
            yield factor, rest, X


def _chain_rule(core: Expression) -> Iterator[Slip]:
    is_quotient = core in calls(core, "tan", "cot")  # it is integrated as a quotient of a sine and a cosine
    for inside, rest, outer in [*compositions(core), *(compositions(to_primitives(core)) if is_quotient else ())]:
        if (integral := _integral(outer)) is None:
            continue
        whole, rate = substitute(integral, {"x": inside}), _slope(inside)
        if not varies(scale := together(rest / rate)):
            yield from _without_its_factor(whole, scale, inside)
        elif not _is_logarithm(integral):
            words = "the chain rule was ignored: the inside, {}, was treated as if it were just {}"
            yield from [] if varies(rest) else [Slip(rest * whole, words, (inside, X))]
        if varies(rate) and varies(scale):
            words = "it was divided by {}, the derivative of the inside, which works only if that is a constant"
            yield Slip(rest * whole / rate, words, (rate,))
            words = "it was multiplied by {}, the derivative of the inside, which is the chain rule for derivatives"
            yield Slip(rest * whole * rate, words, (rate,))
        if varies(rest):
            yield Slip(rest * whole, _KEPT_OUTSIDE, (rest, X))
            if rest_integral := _integral(rest):
                yield Slip(rest_integral * whole, _FACTOR_BY_FACTOR)


def _without_its_factor(whole: Expression, scale: Expression, inside: Expression) -> Iterator[Slip]:
    """The right answer is `scale` times `whole`."""
    reason, quoted = ": the inside, {}, has the derivative {}", (inside, _slope(inside))
    yield Slip(whole, f"the chain rule's factor was forgotten{reason}", quoted)
    if looks_negative(collect(scale)) and IMAGINARY_UNIT not in nodes(scale):
        yield Slip(-whole, f"the chain rule's factor was forgotten, but for its sign{reason}", quoted)
        if collect(scale) is not MINUS_ONE:
            yield Slip(-scale * whole, f"the minus sign in the chain rule's factor was lost{reason}", quoted)
    yield Slip(whole / scale, f"the chain rule's factor was multiplied in, instead of divided out{reason}", quoted)


def _inside_integrated(core: Expression) -> Iterator[Slip]:
    """The inside is integrated in its place, with the outer function integrated too, or left as it is."""
    for inside, rest, outer in compositions(core):
        if not varies(rest) and (inner := _integral(inside)):
            words = "the inside, {}, was integrated where it stands, but there is no such rule"
            for function in dict.fromkeys(filter(None, [outer, _integral(outer)])):
                yield Slip(rest * substitute(function, {"x": inner}), words, (inside,))


def _function_as_a_power(core: Expression) -> Iterator[Slip]:
    if isinstance(core, Call) and core.label != "Abs":
        yield Slip(core**2 / 2, "the power rule was used on {}, but that is not a power of {}", (core, X))


def _waves(core: Expression) -> Iterator[Slip]:
    """Yields the integral of a sine or cosine with the wrong sign.

    A bare sin(x) or cos(x) is left out, since the same answer comes from differentiating, and that hint is given.
    """
    if core in calls(core, "sin", "cos") and core.arguments[0] is not X and (right := _integral(core)):
        yield Slip(-right, "the signs for sine and cosine were mixed up: it is cos whose derivative has the minus sign")


def _inverse_functions(core: Expression) -> Iterator[Slip]:
    """The inside of an arctangent or an arcsine shows only in the answer, as 2x does for 1/(1 + 4x^2)."""
    if (right := _integral(core)) is None:
        return
    arc = split_constant(right, X)[1]
    if arc in calls(right, "atan", "asin") and (rate := linear_coefficient(arc.arguments[0])):
        yield from _without_its_factor(right * rate, 1 / rate, arc.arguments[0])
        if arc.label == "atan":
            yield Slip(arc, "the factor 1/a was left out of the formula ∫ 1/(u^2 + a^2) du = (1/a) arctan(u/a)")
        else:
            yield Slip(right * rate, "the arcsine was given a factor 1/a, which only the arctangent's formula has")


def _power_rule(core: Expression) -> Iterator[Slip]:
    powers = [(X, ONE, collect(core)), *compositions(core)]
    for inside, rest, outer in powers:
        base, old = base_and_exponent(collect(outer))
        if base is not X or varies(old) or varies(scale := together(rest / _slope(inside))):
            continue
        new, lower, quoted = distribute(old + 1), distribute(old - 1), (inside**old,)
        if old is MINUS_ONE:
            words = "the power rule was used on {}, but it works for every exponent except -1"
            yield from (Slip(scale * inside**-2 / each, words, quoted) for each in (-2, 2))
            continue
        for result, fault in (
            (inside**new, "the exponent was raised by one, but the result was not divided by the new exponent"),
            *([] if old is ONE else [(inside**new / old, "the result was divided by the old exponent, not the new")]),
            (inside**new * new, "the result was multiplied by the new exponent instead of divided by it"),
            (inside**old / new, "the exponent was not raised by one"),
            *([] if lower is ZERO else [(inside**lower / lower, "the exponent was lowered by one instead of raised")]),
        ):
            yield Slip(scale * result, f"the power rule went wrong on {{}}: {fault}", quoted)


def _exponential(core: Expression) -> Iterator[Slip]:
    base, exponent = base_and_exponent(core := collect(core))
    if not varies(exponent):
        return
    words = "the power rule was used on {}, but it does not apply when the variable is in the exponent"
    yield Slip(base ** (exponent + 1) / (exponent + 1), words, (core,))
    yield Slip(exponent * base ** (exponent - 1), words, (core,))
    if base is not EULER and not varies(base) and (rate := linear_coefficient(exponent)):
        words = "{} was integrated like a power of e: the base {} brings a factor {} into the derivative"
        yield Slip(core / rate, words, (core, base, call("log", base)))


def _fraction(core: Expression) -> tuple[Expression, Expression]:
    below = [each for each in factors_of(core) if split_exponent(each)[1] < 0]
    powers = map(split_exponent, below)
    above = multiply(*(each for each in factors_of(core) if each not in below))
    return above, multiply(*(base**-exponent for base, exponent in powers))


def _only_raises_the_power(factor: Expression, integral: Expression) -> bool:
    """Whether the factor is a power of the integral, as ln(x)^2 is of ln|x|. Their product is then the power rule's."""
    base = split_exponent(split_constant(collect(factor), X)[1])[0]
    return varies(base) and not varies(collect(without_bars(base) / without_bars(integral)))


def _quotient(core: Expression) -> Iterator[Slip]:
    above, below = _fraction(core)
    if not varies(below):
        return
    if varies(together(above / _slope(below))):
        logarithm = call("log", call("Abs", below))
        words = (
            "the logarithm of the denominator {} was taken, which works only if the numerator is the derivative "
            "of the denominator"
        )
        for factor in dict.fromkeys([ONE, above, above / _slope(below)]):
            if not _only_raises_the_power(factor, logarithm):
                yield Slip(factor * logarithm, words, (below,))
    if (top := _integral(above)) and (bottom := _integral(below)):
        words = "the numerator and the denominator were integrated separately, which does not work for a quotient"
        yield Slip(top / bottom, words)
        yield Slip(1 / bottom, "only the denominator was integrated, which does not work for a quotient")


_KEPT_OUTSIDE = "the factor {} was treated as a constant, though it depends on {}"
_FACTOR_BY_FACTOR = "each factor was integrated separately, which does not work for a product"


def _splits(core: Expression) -> Iterator[tuple[Expression, Expression]]:
    """Yields each factor of a short product with the rest of it."""
    factors = factors_of(core)
    for index, factor in enumerate(factors if 1 < len(factors) <= MAX_FACTORS else ()):
        yield factor, multiply(*factors[:index], *factors[index + 1 :])


def _product(core: Expression) -> Iterator[Slip]:
    for factor, rest in _splits(core):
        if (rest_integral := _integral(rest)) is None:
            continue
        if is_exponential(factor) or not _only_raises_the_power(factor, rest_integral):
            yield Slip(factor * rest_integral, _KEPT_OUTSIDE, (factor, X))
        if integral := _integral(factor):
            yield Slip(integral * rest_integral, _FACTOR_BY_FACTOR)
            words = "the product rule for derivatives was used, but integrals have no such rule"
            yield Slip(integral * rest + factor * rest_integral, words)


def _choices_for_parts(core: Expression) -> Iterator[tuple[Expression, Expression]]:
    """Yields the u and the dv that a textbook would choose."""
    for u, dv in [(core, ONE), *_splits(core)]:
        is_simplified = split_exponent(u)[0] in calls(u, *_DIFFERENTIATED_IN_PARTS)
        is_lowered = is_polynomial(u) and (calls(dv, "sin", "cos", "sec", "csc", "sinh", "cosh") or _is_growth(dv))
        if is_simplified or is_lowered or (u in calls(u, "sin", "cos") and _is_growth(dv)):
            yield u, dv


def _is_growth(function: Expression) -> bool:
    return varies(base_and_exponent(function)[1])


def _parts(core: Expression, rounds: int = MAX_ROUNDS) -> Iterator[Slip]:
    formula = "∫ u dv = uv - ∫ v du"
    for u, dv in _choices_for_parts(collect(core)):
        if (v := _integral(dv)) is None or (second := _integral(left := collect(v * _slope(u)))) is None:
            continue
        yield Slip(u * v + second, f"the minus sign was lost in integration by parts: {formula}")
        if rounds == MAX_ROUNDS:
            yield Slip(u * v, f"the second integral was left out in integration by parts: {formula}")
        if varies(left):
            yield Slip(u * v - left, f"v du was not integrated in integration by parts: {formula}")
        scale, inner = split_constant(left, X)
        further = [*(_parts(inner, rounds - 1) if rounds > 1 else ()), *(() if calls(dv, "log") else _in_line(inner))]
        yield from (slip._replace(result=u * v - scale * slip.result) for slip in further)
        if is_polynomial(u) and rounds == MAX_ROUNDS:
            for slip in _in_line(dv):
                if wrong := _integral(slip.result * _slope(u)):
                    yield slip._replace(result=u * slip.result - wrong)


def _circular_parts(core: Expression) -> Iterator[Slip]:
    """Parts twice on e^(ax) sin(bx) gives I = S - k I, where k is (b/a)^2 or its inverse. The student stops at S."""
    for wave, growth in _splits(core := collect(core)):
        if wave in calls(wave, "sin", "cos") and growth in calls(growth, "exp") and (right := _integral(core)):
            a, b = (linear_coefficient(each.arguments[0]) for each in (growth, wave))
            words = "integration by parts led back to the same integral, and that equation was not solved for it"
            yield from (Slip(right * (1 + ratio**2), words) for ratio in ((b / a, a / b) if a and b else ()))


def _in_line(core: Expression) -> Iterator[Slip]:
    """Yields the slips in the chain rule's factor for a function of a line alone, such as cos(3x)."""
    for inside, rest, outer in compositions(core):
        if not varies(rest) and (rate := linear_coefficient(inside)) and (integral := _integral(outer)):
            yield from _without_its_factor(rest * substitute(integral, {"x": inside}), 1 / rate, inside)


def _algebra(core: Expression) -> Iterator[Slip]:
    for factor in factors_of(core):
        base, exponent = split_exponent(factor)
        rest = multiply(*(each for each in factors_of(core) if each is not factor))
        if isinstance(base, Sum) and exponent != 1 and len(base.arguments) == 2:
            split = add(*(_power_of_term(term, exponent * ONE) for term in terms_of(base)))
            if result := _integral(rest * split):
                yield Slip(result, "{} was taken to be {}, but the two are not equal", (factor, distribute(split)))
        if exponent == 2 and base in calls(base, "sin", "cos") and not varies(rest):
            other = call("sin" if base.label == "cos" else "cos", *base.arguments)
            if result := _integral(other**2):
                yield Slip(result, "the half-angle formulas for sin^2 and cos^2 were mixed up: they differ in a sign")


def _power_of_term(term: Expression, exponent: Expression) -> Expression:
    """Raises a term to a power as a student would: the sign stays in front, and the root of x^2 is x."""
    scale, core = split_constant(collect(term), X)
    sign = -1 if Signs().of(scale) is Sign.NEGATIVE else 1
    base, own = split_exponent(core)
    return collect(sign * (sign * scale) ** exponent * base ** (own * exponent))


METHODS: tuple[Callable[[Expression], Iterator[Slip]], ...] = (
    _power_rule,
    _exponential,
    _quotient,
    _circular_parts,
    _parts,
    _chain_rule,
    _waves,
    _inverse_functions,
    _product,
    _algebra,
    _inside_integrated,
    _function_as_a_power,
)
