"""Methods that leave other integrals: splitting, parts, Frullani's formula and differentiation under the sign."""

from contextlib import suppress
from fractions import Fraction

from symint.core.algebra.shapes import calls, linear_coefficient, varies, varying_nodes
from symint.core.expression import (
    INFINITY,
    MINUS_ONE,
    ONE,
    ZERO,
    Expression,
    Sum,
    X,
    add,
    call,
    factors_of,
    split_exponent,
    symbol,
    terms_of,
)
from symint.core.expression.collecting import collect, distribute, expand, replaced, split_constant
from symint.core.expression.derivative import derivative
from symint.reasoning.calculus.cases import FAILS
from symint.reasoning.calculus.integrals import Integral, at, is_approximate
from symint.reasoning.calculus.limits import limit
from symint.reasoning.calculus.moves import Move, taken_at
from symint.solving.definite.moves import Context, Moves
from symint.solving.search.quick import antiderivative

MAX_TERMS = 8

_SIMPLER_DERIVATIVES = ("log", "atan", "acot", "asin", "acos", "asinh", "acosh", "atanh", "erf", "Si", "Ei", "polylog2")
_ZERO_AT_ZERO = ("atan", "asin", "asinh", "atanh", "erf", "Si", "sin")
_T = symbol("t'")


def piece_by_piece(integral: Integral, context: Context) -> Moves:
    pieces = context.pieces(integral)
    if pieces != [integral] and not any(is_approximate(piece.low) for piece in pieces[1:]):
        yield Move("split at the breaks", parts=tuple((ONE, piece) for piece in pieces))


def term_by_term(integral: Integral, context: Context) -> Moves:
    forms = [integral.integrand]
    if calls(integral.integrand, "log") and context.pieces(integral) == [integral]:
        forms.append(integral.simplified(context.case).integrand)
    for terms in dict.fromkeys(terms_of(expand(form, "x")) for form in forms):
        if 1 < len(terms) <= MAX_TERMS:
            parts = (split_constant(term, X) for term in terms)
            yield Move("term by term", parts=tuple((constant, integral.of(core)) for constant, core in parts))


def by_parts(integral: Integral, context: Context) -> Moves:
    """Differentiates a logarithm, an inverse function or a power of x, in that order."""
    case, factors = context.case, factors_of(integral.integrand)
    chosen = [each for each in factors if varies(each) and split_exponent(each)[0].label in _SIMPLER_DERIVATIVES]
    chosen.sort(key=lambda each: -each.size)
    chosen += [each for each in factors if split_exponent(each)[0] is X and split_exponent(each)[1] > 0]
    for factor in chosen[:2] if context.pieces(integral) == [integral] else ():
        if (rest := antiderivative(collect(integral.integrand / factor))) is None:
            continue
        own = [limit(rest, end, side, case) for end, side in zip(integral.ends, (1, -1), strict=True)]
        for shifted in dict.fromkeys([rest, *(distribute(rest - each.value) for each in own if each.kind == "finite")]):
            whole = collect(shifted * factor)
            sides = zip(integral.ends, (1, -1), strict=True)
            taken = tuple(taken_at(whole, end, side, case) for end, side in sides)
            if all(each.limit.kind == "finite" for each in taken):
                left = (MINUS_ONE, integral.of(shifted * derivative(factor, "x")))
                yield Move("parts", taken[1].limit.value - taken[0].limit.value, (left,), limits=taken)
                break


def by_frullani(integral: Integral, context: Context) -> Moves:
    """(f(a*x) - f(b*x))/x from 0 to infinity is (f(0) - f(oo))*log(b/a). More terms go in the same way."""
    case, rates, shapes = context.case, [], set[Expression]()
    terms = terms_of(expand(integral.integrand * X, "x", powers=False)) if integral.ends == (ZERO, INFINITY) else ()
    for weight, function in (split_constant(term, X) for term in terms):
        line = next((node for node in varying_nodes(function)[::-1] if linear_coefficient(node)), None)
        if line is None or (rate := linear_coefficient(line)) is None:
            return
        rates.append((weight, rate := distribute(case.sign(rate) * rate)))
        shapes.add(at(function, X / rate))
    if len(shapes) == 1 and case.is_zero(distribute(add(*(weight for weight, _ in rates)))):
        (shape,) = shapes
        taken = tuple(taken_at(shape, end, side, case) for end, side in ((ZERO, 1), (INFINITY, -1)))
        if all(each.limit.kind == "finite" for each in taken):
            rise = taken[1].limit.value - taken[0].limit.value
            yield Move(
                "Frullani's formula", rise * add(*(weight * call("log", rate) for weight, rate in rates)), limits=taken
            )


def under_the_sign(integral: Integral, context: Context) -> Moves:
    """Puts a factor t into a function, differentiates by t, and integrates the resulting value from t = 0 to 1."""
    found = [(node, call(node.label, _T * node.argument)) for node in calls(integral.integrand, *_ZERO_AT_ZERO)]
    for node in calls(integral.integrand, "log"):
        for term in node.argument.arguments[:2] if isinstance(node.argument, Sum) else ():
            found.append((node, call("log", node.argument + (_T - 1) * term)))
    found.sort(key=lambda pair: pair[0].label == "sin")
    for node, scaled in found[:3]:
        with suppress(*FAILS):
            family = replaced(integral.integrand, {node: expand(scaled)})
            inner = context.case.extended(**{_T.label: Fraction(65_239, 2**16 + 2**9)})
            if rate := context.value(integral.of(derivative(family, _T.label)), inner):
                start = integral.of(replaced(family, {_T: ZERO}))
                parts = [
                    (ONE, each)
                    for each in (start, Integral(replaced(rate, {_T: X}), ZERO, ONE))
                    if each.integrand is not ZERO
                ]
                yield Move("differentiation under the integral sign", parts=tuple(parts))
