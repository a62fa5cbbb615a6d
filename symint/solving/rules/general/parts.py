"""Integration by parts."""

from collections.abc import Iterator
from itertools import islice

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import ALGEBRAIC, degree, is_exponential, is_polynomial, varies
from symint.core.expression import MINUS_ONE, ONE, Call, Expression, Sum, X, factors_of, multiply, nodes
from symint.core.expression.angles import FAMILIES, family_of
from symint.core.expression.collecting import base_and_exponent, collect, split_constant
from symint.core.expression.derivative import derivative
from symint.core.expression.functions.unknown import MARK
from symint.solving.rules.moves import Context, Move, Moves, parts_of


def usual_choice(integrand: Expression, context: Context) -> Moves:
    """∫u dv = u*v - ∫v du, for u a logarithm or an inverse function, or else a polynomial."""
    factors = factors_of(integrand)
    chosen = [factor for factor in factors if _simplifies(factor)]
    if is_of_polynomial := not chosen and degree(integrand) > ALGEBRAIC:
        chosen = [factor for factor in factors if is_polynomial(factor)]
    if chosen and (move := with_u(integrand, multiply(*chosen), context)):
        own, left = _inverses(integrand), _inverses(*(part.integrand for part in move.parts))
        trades_one_for_two = (context.samples.is_generic or is_of_polynomial) and left & own and left - own
        brings_a_series = not own and any(each.label in ("hyper2f1", "appellf1") for each in left)
        if not (trades_one_for_two or brings_a_series):
            yield move


def _inverses(*integrands: Expression) -> set[Expression]:
    return {node for node in nodes(*integrands) if isinstance(node, Call) and _simplifies(node)}


def any_choice(integrand: Expression, context: Context) -> Moves:
    """The same, for u any one factor that is not algebraic."""
    for factor in factors_of(integrand):
        if degree(factor) > ALGEBRAIC and (move := with_u(integrand, factor, context)):
            yield move


def _simplifies(factor: Expression) -> bool:
    base, count = base_and_exponent(factor)
    if isinstance(base, Sum) and len(inner := list(filter(varies, base.arguments))) == 1:
        base = split_constant(inner[0], X)[1]
    is_inverse = isinstance(base, Call) and varies(base) and base.label not in (*FAMILIES, "Abs", "sign", "floor")
    return is_inverse and not base.label.startswith(MARK) and isinstance(count.label, int) and count.label > 0


def with_u(integrand: Expression, u: Expression, context: Context) -> Move | None:
    if (v := context.solve(dv := collect(integrand / u))) is None:
        return None
    du = collect(derivative(u, "x"))
    du = min(du, together(du), key=lambda each: each.size) if du.size > 8 else du
    return Move(collect(u * v), parts_of(v * du, coefficient=MINUS_ONE), (dv,))


def with_a_cycle(integrand: Expression, context: Context) -> Moves:
    """If parts, twice, give I = g + c*I for a constant c, then I = g/(1 - c)."""
    for first, second, ratio in islice(cycles(integrand, context), 1):
        known = collect((first.known + first.parts[0].coefficient * second.known) / together(collect(ONE - ratio)))
        yield Move(known, (), (*first.lemmas, *second.lemmas))


def cycles(integrand: Expression, context: Context) -> Iterator[tuple[Move, Move, Expression]]:
    """The two moves, and c."""
    for u in _sinusoids(integrand):
        if not (first := with_u(integrand, u, context)) or len(first.parts) != 1:
            continue
        scale, middle, _ = first.parts[0]
        for second in filter(None, (with_u(middle, sinusoid, context) for sinusoid in _sinusoids(middle))):
            if len(second.parts) == 1:
                other_scale, last, _ = second.parts[0]
                if not varies(ratio := collect(scale * other_scale * last / integrand)) and ratio is not ONE:
                    yield first, second, ratio


def _repeats(other: Expression, sinusoid: Expression) -> bool:
    return is_exponential(other) or family_of(other) not in (None, family_of(sinusoid))


def _sinusoids(integrand: Expression) -> Iterator[Expression]:
    """A sine or cosine that stands alone, or with powers of x and exponentials."""
    factors = factors_of(integrand)
    for factor in factors:
        others = (other for other in factors if other is not factor)
        if factor.label in ("sin", "cos", "sinh", "cosh") and isinstance(factor, Call):
            is_inner = degree(factor.argument) > ALGEBRAIC
            if all(base_and_exponent(each)[0] is X if is_inner else _repeats(each, factor) for each in others):
                yield factor
