"""Removes the poles of a tangent that a substitution has brought into an antiderivative.

With T = tan(t), `atan(k*T)` jumps at each pole of T, and `T/(T**2 + 3)` is undefined there. The first becomes Jeffrey's
continuous form, which is t plus the arctangent of a bounded quotient. Fractions and logarithms are written in sines and
cosines.
"""

from typing import NamedTuple

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, coefficients, degree, is_rational, varies, varying_nodes
from symint.core.algebra.traces import with_traces
from symint.core.expression import (
    HALF,
    IMAGINARY_UNIT,
    ONE,
    ROOT,
    ZERO,
    Call,
    Expression,
    RootSum,
    X,
    add,
    call,
    factors_of,
    multiply,
    nodes,
    number,
    replace,
    root_sum,
    split_exponent,
    terms_of,
)
from symint.core.expression.angles import family_of, in_single_angles
from symint.core.expression.collecting import collect, distribute, expand, replaced, split_constant
from symint.core.expression.primitives import poles, to_primitives
from symint.core.numerics.balls import sign_of, value_at
from symint.presenting.simplify.factoring import slowest_angle
from symint.presenting.simplify.switches import never_vanishes, sign_of_constant
from symint.reasoning.assumptions.questions import Assumptions
from symint.solving.rules.formal import composed
from symint.solving.rules.moves import U, filled

# Each row divides the angle by a number, and gives the angle's sine and cosine in u, the tangent of that part.
_IN_TANGENTS = ((1, "u/sqrt(1 + u**2)", "1/sqrt(1 + u**2)"), (2, "2*u/(1 + u**2)", "(1 - u**2)/(1 + u**2)"))


class _InTangent(NamedTuple):
    """A function as the quotient of two polynomials in x, where x stands for the tangent of `angle`."""

    above: Expression
    below: Expression
    angle: Expression


def split_off_tangents(answer: Expression, assumptions: Assumptions) -> tuple[Expression, Expression]:
    """Returns the terms that held a tangent, in their new forms, and then the other terms.

    Between the poles of each tangent, their sum differs from the answer by a constant.
    """
    if not _has_tangent(answer):
        return ZERO, answer
    smooth, kept, fractions = [], [], []
    for term in terms_of(expand(answer, "x", powers=False)):
        weight, core = split_constant(term, X)
        if not _has_tangent(core):
            kept.append(term)
        elif _is_rational_in_sines(core):
            fractions.append(term)
        elif image := _of_a_function(core, assumptions):
            smooth.append(weight * image)
        else:
            kept.append(term)
    if fractions and (found := _in_tangent(distribute(add(*fractions)))):
        smooth.append(_in_sines(found))
    else:
        kept += fractions
    return expand(add(*smooth), "x", powers=False), distribute(add(*kept))


def _has_tangent(function: Expression) -> bool:
    return any(pole.label in ("sin", "cos") and varies(pole) for pole in poles(to_primitives(function)))


def _is_rational_in_sines(function: Expression) -> bool:
    circular = [node for node in varying_nodes(function) if family_of(node)]
    has_bare_x = varies(replace(function, dict.fromkeys(circular, U)))
    return not has_bare_x and is_rational(replace(function, dict.fromkeys(circular, X)))


def _in_tangent(function: Expression) -> _InTangent | None:
    """Writes a rational function of sines and cosines in the tangent of its slowest angle, or else of half of that."""
    if not (_is_rational_in_sines(function) and (found := slowest_angle(function))):
        return None
    angle, inverse = found
    plain = in_single_angles(composed(function, inverse))
    for share, sine, cosine in _IN_TANGENTS:
        changed = replaced(plain, {filled("sin(x)"): filled(sine), filled("cos(x)"): filled(cosine)})
        if not varies(changed) and is_rational(fraction := together(replaced(changed, {U: X}))):
            return _split(fraction, distribute(angle / share))
    return None


def _split(fraction: Expression, angle: Expression) -> _InTangent:
    below = multiply(*(each for each in factors_of(fraction) if split_exponent(each)[1] < 0))
    return _InTangent(collect(fraction / below), collect(1 / below), angle)


def _of_a_function(node: Expression, assumptions: Assumptions) -> Expression | None:
    if not isinstance(node, Call):
        return _over_roots(node) if isinstance(node, RootSum) else None
    argument = node.argument
    if node.label == "atanh":
        found = _in_tangent(filled("(1 + u)/(1 - u)", u=argument))
        return found and _logarithm(found, has_modulus=True) / 2
    if node.label == "log":
        has_modulus = argument.label == "Abs"
        found = _in_tangent(argument.arguments[0] if has_modulus else argument)
        return found and _logarithm(found, has_modulus)
    found = _in_tangent(argument) if node.label == "atan" else None
    return found and _arctangent(found, assumptions)


def _over_roots(total: RootSum) -> Expression | None:
    """Returns a continuous form of the sum of r(z)*log(tan(t) - z) over the roots z of a polynomial.

    With n = floor(t/pi), the point (-1)**n*(sin(t) - z*cos(t)) goes from -z through 1 to z in each period, and never
    crosses the cut of the logarithm. So each period adds log(z) - log(-z), whichever way n is rounded at its ends.
    """
    if len(logarithms := calls(total.body, "log")) != 1 or varies(weight := collect(total.body / logarithms[0])):
        return None
    found = _in_tangent(distribute(logarithms[0].argument + ROOT))
    if not found or (found.above, found.below) != (X, ONE):
        return None
    values = {"t": found.angle, "z": ROOT, "n": filled("floor(t/pi)", t=found.angle)}
    bounded = filled("log((-1)**n*(sin(t) - z*cos(t))) + n*(log(z) - log(-z))", **values)
    smooth, weights = (
        root_sum(total.label, each, *total.arguments[1:]) for each in (collect(weight * bounded), weight)
    )
    return smooth - together(with_traces(weights)) * filled("log(Abs(cos(t)))", t=found.angle)


def _logarithm(function: _InTangent, has_modulus: bool) -> Expression:
    """Splits off the logarithm of the cosine, which cancels between the terms if the integrand is bounded."""
    above, below, angle = function
    quotient = _by_factors(above, angle) / _by_factors(below, angle)
    cosines = int(degree(below) - degree(above)) * filled("log(Abs(cos(t)))", t=angle)
    return call("log", call("Abs", quotient) if has_modulus else quotient) + cosines


def _arctangent(function: _InTangent, assumptions: Assumptions) -> Expression | None:
    """Returns a continuous function with the same derivative as the arctangent, if one of a few forms serves."""
    above, below, angle = function
    if max(degree(above), degree(below)) == 1:
        return _arctangent_of_lines(function, assumptions)
    # Subtracting atan(s/c) may leave a quotient with no pole. That angle is either constant, or it is ±t.
    for sine, cosine, turns in ((ONE, ZERO, 0), (ONE, ONE, 0), (-ONE, ONE, 0), (X, ONE, 1), (-X, ONE, -1)):
        rest = _split(together((above * cosine - below * sine) / (below * cosine + above * sine)), angle)
        if degree(rest.above) <= degree(rest.below) and never_vanishes(rest.below, assumptions):
            return turns * angle + call("atan", _in_sines(rest))
    return None


def _arctangent_of_lines(function: _InTangent, assumptions: Assumptions) -> Expression:
    """atan((a*T + b)/(c*T + d)) is the argument of a point that goes round an ellipse, p*exp(I*t) + q*exp(-I*t).

    If |p| > |q|, that is t + arg(1 + q*exp(-2*I*t)/p) plus a constant, and this last point stays in the right
    half-plane. The sign of a*d - b*c says whether p or q is the greater.
    """
    (a, b), (c, d) = (coefficients(each, 1) or (ZERO, each) for each in function[:2])
    determinant = together(a * d - b * c)
    # The real part of a principal square root is never negative, so such a root of a complex number has no say.
    deciding = (each for each in factors_of(determinant) if not _is_complex_root(each))
    side = sign_of_constant(multiply(*deciding), assumptions)
    if not determinant.symbols:  # for a complex multiple of the tangent, the sign of its real part serves
        side = number(sign_of(value_at(to_primitives(determinant / (c**2 + d**2)), {}, 128).real) or 1)
    values = {
        "m": a**2 + b**2 + c**2 + d**2 + 2 * U * determinant,
        "p": d**2 - a**2 + b**2 - c**2,
        "q": 2 * (a * b + c * d),
    }
    quotient = filled("(q*cos(x) - p*sin(x))/(m + p*cos(x) + q*sin(x))", **values)
    bounded = composed(together(replaced(quotient, {U: side})), distribute(2 * function.angle))
    return side * (function.angle + call("atan", bounded))


def _is_complex_root(factor: Expression) -> bool:
    return abs(split_exponent(factor)[1]) == HALF.label and IMAGINARY_UNIT in nodes(factor)


def _in_sines(function: _InTangent) -> Expression:
    above, below, angle = function
    order = int(max(degree(above), degree(below)))
    cosines = filled("cos(t)", t=angle) ** (order - int(degree(below)))
    return collect(_homogeneous(above, order, angle) / (_by_factors(below, angle) * cosines))


def _by_factors(polynomial: Expression, angle: Expression) -> Expression:
    powers = map(split_exponent, factors_of(polynomial))
    return multiply(*(_homogeneous(base, int(degree(base)), angle) ** count for base, count in powers))


def _homogeneous(polynomial: Expression, order: int, angle: Expression) -> Expression:
    """Returns cos(t)**order times the polynomial at tan(t). For an even order it is written in the double angle."""
    terms = []
    for term in terms_of(expand(polynomial, "x")):
        weight, monomial = split_constant(term, X)
        sines = int(degree(monomial))
        text = "sin(t)**i*cos(t)**j"
        counts = {"i": sines, "j": order - sines}
        if order % 2 == 0:
            text = "((1 - cos(2*t))/2)**i*((1 + cos(2*t))/2)**j*(sin(2*t)/2)**k"
            counts = {"i": sines // 2, "j": (order - sines) // 2, "k": sines % 2}
        terms.append(weight * filled(text, t=angle, **{name: number(count) for name, count in counts.items()}))
    return expand(add(*terms), "x")
