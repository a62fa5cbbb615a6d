"""Whether an integral converges at one of its limits, by comparison and by Dirichlet's test."""

from collections.abc import Iterable
from contextlib import suppress

from flint import acb, arb

from symint.core.algebra.quotients import together
from symint.core.expression import (
    IMAGINARY_UNIT,
    INFINITIES,
    INFINITY,
    ZERO,
    Call,
    Expression,
    X,
    add,
    factors_of,
    nodes,
    split_exponent,
    terms_of,
)
from symint.core.expression.angles import products_to_sums
from symint.core.expression.collecting import collect, replaced
from symint.core.expression.derivative import derivative
from symint.core.expression.formulas import formula
from symint.core.numerics.balls import is_nonzero, sign_of, to_ball
from symint.core.numerics.curves import Curve
from symint.core.numerics.precision import precision
from symint.reasoning.assumptions.questions import Truth
from symint.reasoning.calculus.cases import FAILS, Case
from symint.reasoning.calculus.constants import in_real_waves, real_and_imaginary
from symint.reasoning.calculus.integrals import Integral, at
from symint.reasoning.calculus.limits import Limit, is_continuous_at, limit
from symint.reasoning.calculus.places import APPROXIMATE, SCAN_BITS, is_approximate

_HANKEL = {
    "besselj": "sqrt(2/pi)*cos(u - pi*n/2 - pi/4)/sqrt(u)",
    "bessely": "sqrt(2/pi)*sin(u - pi*n/2 - pi/4)/sqrt(u)",
}
_MONOTONIC = ("log", "sinh", "cosh", "tanh", "atan", "asinh", "erf", "Ei", "besselk", "besseli")  # for large arguments


class DivergesError(Exception):
    """It is proved that the integral diverges at this place."""

    def __init__(self, place: Expression) -> None:
        super().__init__()
        self.place = place


def require_convergence(pieces: Iterable[Integral], case: Case) -> bool:
    """Raises `DivergesError` if one diverges. False if that is not decided at some limit."""
    is_decided = True
    for piece in pieces:
        for end, side in zip(piece.ends, (1, -1), strict=True):
            with case.attempt() as findings:
                truth = converges_at(piece.integrand, end, side, case)
            if truth is Truth.FALSE and findings.is_exact:
                case.adopt(findings)
                raise DivergesError(end)
            if truth is Truth.TRUE:
                case.adopt(findings)
            is_decided &= truth is Truth.TRUE
    return is_decided


def converges_at(integrand: Expression, end: Expression, side: int, case: Case) -> Truth:
    """On the right of the end (side 1), or on its left. The integrand has no step there."""
    with suppress(*FAILS):
        if is_approximate(end):
            return Truth.FALSE if _is_pole(integrand, end, case) else Truth.UNKNOWN
        if end in INFINITIES:
            far = integrand if end is INFINITY else at(integrand, -X)
        elif is_continuous_at(integrand, end, case):
            return Truth.TRUE
        else:
            far = collect(at(integrand, end + side / X) / X**2)
        truth = _by_comparison(far, case)
        return _by_parts(far, case) if truth is Truth.UNKNOWN else truth
    return Truth.UNKNOWN


def _far_limit(function: Expression, case: Case) -> Limit | None:
    """What a failed attempt decided is not noted."""
    with case.attempt() as findings:
        try:
            found = limit(function, INFINITY, -1, case)
        except FAILS:
            return None
    if found.kind != "oscillating":
        case.adopt(findings)
    return found


def _vanishes(found: Limit | None, case: Case) -> bool:
    return found is not None and found.kind == "finite" and case.is_zero(found.value)


def _by_comparison(far: Expression, case: Case) -> Truth:
    """With 1/(x*log(x)**(9/8)), which converges at infinity, and 1/(x*log(x)), which does not."""
    if (found := _far_limit(far * formula("x*log(x)**(9/8)"), case)) is None or found.kind == "oscillating":
        return Truth.UNKNOWN
    if found.kind == "finite":
        return Truth.TRUE
    found = _far_limit(far * formula("x*log(x)"), case)
    if found is None or found.kind == "oscillating" or _vanishes(found, case):
        return Truth.UNKNOWN
    case.exclude(found.value)
    return Truth.FALSE


def _by_parts(far: Expression, case: Case) -> Truth:
    """Takes out each term g*sin(p) with a growing phase p. It converges just if g/p' vanishes, for monotonic g/p'."""
    calls = [node for node in nodes(far) if isinstance(node, Call) and "x" in node.symbols]
    growing = [node for node in calls if node.label in ("sin", "cos", "exp", *_HANKEL) and _phase_grows(node, case)]
    forms: dict[Expression, Expression] = {
        node: formula(_HANKEL[node.label], n=node.argument, u=node.arguments[1])
        for node in growing
        if node.label in _HANKEL
    }
    is_approximated = bool(forms)
    amplitudes: dict[Expression | None, list[Expression]] = {}
    for term in terms_of(products_to_sums(in_real_waves(replaced(far, forms), case), "x")) if growing else ():
        waves = (each for each in factors_of(term) if each.label in ("sin", "cos") and "x" in each.symbols)
        wave = next((each for each in waves if _phase_grows(each, case)), None)
        amplitudes.setdefault(wave, []).append(collect(term / wave) if wave else term)
    truths = [_of_wave(wave, collect(add(*parts)), case) for wave, parts in amplitudes.items()]
    if truths and all(truth is Truth.TRUE for truth in truths):
        return Truth.TRUE
    is_proof = not is_approximated and truths.count(Truth.FALSE) == 1 and Truth.UNKNOWN not in truths
    return Truth.FALSE if is_proof else Truth.UNKNOWN


def _phase_grows(wave: Expression, case: Case) -> bool:
    phase = wave.arguments[-1]
    if wave.label == "exp":
        phase = real_and_imaginary(phase, case)[1] if IMAGINARY_UNIT in nodes(phase) else ZERO
    with case.attempt():  # its direction does not matter
        return (found := _far_limit(phase, case)) is not None and found.kind == "infinite" and case.is_real(found.value)


def _of_wave(wave: Expression | None, amplitude: Expression, case: Case) -> Truth:
    if wave is None:
        return _by_comparison(amplitude, case)
    calls = (node for node in nodes(amplitude) if isinstance(node, Call) and "x" in node.symbols)
    if any(node.label not in _MONOTONIC and _phase_grows(node, case) for node in calls):
        return Truth.UNKNOWN
    rate = collect(derivative(wave.arguments[0], "x"))
    if (found := _far_limit(amplitude / rate, case)) is None or found.kind == "oscillating":
        return Truth.UNKNOWN
    if "x" not in rate.symbols and _by_comparison(amplitude, case) is not Truth.TRUE:
        case.exclude(rate)
    if _vanishes(found, case):
        return Truth.TRUE
    case.exclude(found.value)
    return Truth.FALSE


def _is_pole(integrand: Expression, place: Expression, case: Case) -> bool:
    """Whether one factor below the line changes its sign close to the place, and all others keep clear of zero."""
    factors = [
        (Curve(base, case.setting), count) for base, count in map(split_exponent, factors_of(together(integrand)))
    ]
    with precision(SCAN_BITS):
        middle, radius = to_ball(place.label), arb(1) / APPROXIMATE
        vanishing = [each for each in factors if not is_nonzero(each[0](middle + acb(arb(0, 2) * radius)))]
        if len(vanishing) != 1 or vanishing[0][1] > -1 or integrand.symbols != {"x"}:
            return False
        curve = vanishing[0][0]
        around = curve.analytic(middle + acb(arb(0, 2) * radius))
        left, right = curve(middle - radius), curve(middle + radius)
        return around.is_finite() and around.imag.is_zero() and sign_of(left.real) * sign_of(right.real) < 0
