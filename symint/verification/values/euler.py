"""Proves a value by a substitution that gives the integral which defines the gamma, the beta or the zeta function.

Let u be analytic and real on a piece, stay inside the range of a defining integral, and tend to the ends of that range.
If the integrand has the logarithmic derivative of g(u)*u', it is a constant multiple of that, since both are analytic.
Its integral is then that multiple of the integral of g. The exponents and the multiple are worked out here.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import varies
from symint.core.expression import INFINITY, ONE, ZERO, Call, Expression, add, call, factors_of
from symint.core.expression.collecting import base_and_exponent, collect, distribute
from symint.core.expression.derivative import derivative
from symint.core.expression.formulas import formula
from symint.core.expression.primitives import poles, to_primitives
from symint.reasoning.calculus.cases import FAILS, Case, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.gammas import with_fewer_gammas
from symint.reasoning.calculus.integrals import Integral, is_approximate, is_between
from symint.reasoning.calculus.limits import limit
from symint.reasoning.calculus.pieces import breaks_of, has_steps
from symint.reasoning.calculus.tidying import shortened
from symint.verification.values.certificates import ByDefinitions


class Definition(NamedTuple):
    """The integral of u**(p - 1)*`decay`*`weight` from 0 to `end`, for q > 0 and p > `least`; s is p + q."""

    end: Expression
    decay: str
    weight: str
    value: str
    least: int = 0
    at_one: str | None = None  # a plainer value for q = 1


DEFINITIONS = {
    "beta": Definition(ONE, "(1 - u)**(q - 1)", "1", "gamma(p)*gamma(q)/gamma(s)"),
    "gamma": Definition(INFINITY, "exp(-q*u)", "1", "gamma(p)/q**p"),
    "zeta": Definition(INFINITY, "exp(-q*u)", "1/(1 - exp(-u))", "gamma(p)*zeta(p, q)", 1, "gamma(p)*zeta(p)"),
    "eta": Definition(
        INFINITY,
        "exp(-q*u)",
        "1/(1 + exp(-u))",
        "gamma(p)*(zeta(p, q/2) - zeta(p, (q + 1)/2))/2**p",
        at_one="gamma(p)*(1 - 2**(1 - p))*zeta(p)",
    ),
}


def logarithmic_derivative(product: Expression) -> Expression:
    terms = []
    for factor in filter(varies, factors_of(collect(product))):
        base, exponent = base_and_exponent(factor)
        if isinstance(factor, Call) and factor.label == "exp":
            terms.append(derivative(factor.argument, "x"))
        elif varies(exponent):
            terms.append(derivative(exponent * call("log", base), "x"))
        else:
            terms.append(exponent * derivative(base, "x") / base)
    return add(*terms)


def exponents_of(integrand: Expression, u: Expression, definition: Definition) -> tuple[Expression, Expression] | None:
    """Returns p and q, if the integrand has the logarithmic derivative of the definition's, once u is substituted."""
    slope = collect(derivative(u, "x"))
    rate = logarithmic_derivative(integrand) - logarithmic_derivative(slope * formula(definition.weight, u=u))
    # This is p - 1 - q*u on the half line, and p - 1 - (p + q - 2)*u for the beta function.
    line = together(to_primitives(rate * u * (1 - u if definition.end is ONE else ONE) / slope))
    if varies(fall := together(to_primitives(-derivative(line, "x") / slope))):
        return None
    if varies(p := together(to_primitives(line + fall * u + 1))):
        return None
    return distribute(p), distribute(together(fall + 2 - p)) if definition.end is ONE else fall


def value_by_definition(piece: Integral, name: str, u: Expression, case: Case) -> Expression:
    """Returns the integral over a piece that has no break, and records its conditions. Raises one of `FAILS`."""
    definition = DEFINITIONS[name]
    if has_steps(u) or any(map(is_approximate, piece.ends)) or not u.symbols <= {"x", *case.setting}:
        raise UndecidedError
    if (found := exponents_of(piece.integrand, u, definition)) is None:
        raise UndecidedError
    p, q = found
    if case.sign(distribute(p - definition.least)) <= 0 or case.sign(q) <= 0:
        raise UndecidedError
    inside = 1 / (u * (1 - u)) if definition.end is ONE else 1 / u
    if breaks_of(piece.of(u), case) or breaks_of(piece.of(inside), case) or not piece.interior(case).shows_real(u):
        raise UndecidedError
    ends = list(zip(piece.ends, (1, -1), strict=True))
    reached = [_end_reached(u, end, side, case) for end, side in ends]
    if set(reached) != {ZERO, definition.end}:
        raise UndecidedError
    # As u tends to 0, the decay tends to 1, so it can be left out.
    end, side = ends[reached.index(ZERO)]
    kernel = u ** (p - 1) * formula(definition.weight, u=u) * derivative(u, "x")
    if (multiple := limit(collect(piece.integrand / kernel), end, side, case)).kind != "finite":
        raise UndecidedError
    value = (
        side
        * multiple.value
        * formula(
            definition.at_one if q is ONE and definition.at_one else definition.value,
            p=p,
            q=q,
            s=distribute(together(p + q)),
        )
    )
    for pole in poles(*map(to_primitives, (p, q, u, multiple.value))):
        if not varies(pole):
            case.exclude(pole)
    if name == "eta":
        case.exclude(distribute(p - 1))
    return collect(value)


def proved_by_definitions(pieces: Sequence[Integral], certificate: ByDefinitions, case: Case) -> Expression:
    """Returns the sum over the pieces. A certificate may also cut a lone piece in two, at a place inside it."""
    parts = [part for part, _, _ in certificate.parts]
    if parts != list(pieces):
        (whole, *others), middle = pieces, parts[0].high
        if others or parts != [whole._replace(high=middle), whole._replace(low=middle)]:
            raise UndecidedError
        if not middle.symbols <= case.setting.keys() or not is_between(middle, whole, case):
            raise UndecidedError
    value = shortened(add(*(value_by_definition(*each, case) for each in certificate.parts)), case)
    if (spelling := certificate.spelling) is None or spelling is value:
        return value
    with suppress(*FAILS):
        if case.is_zero(with_fewer_gammas(simplify(spelling / value, case), case) - 1):
            return spelling
    if value.size > 2 * spelling.size:
        raise UndecidedError  # A proof is not worth a much longer form of the value.
    return value


def _end_reached(u: Expression, end: Expression, side: int, case: Case) -> Expression | None:
    if (found := limit(u, end, side, case)).kind == "infinite":
        return INFINITY if case.sign(found.value) > 0 else None
    value = simplify(together(found.value), case)
    return value if found.kind == "finite" else None
