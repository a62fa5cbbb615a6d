"""Whether an integral converges at one of its limits, by comparison and by Dirichlet's test."""

import math
from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, varies, varying_nodes
from symint.core.expression import (
    INFINITIES,
    INFINITY,
    ZERO,
    Call,
    Expression,
    Power,
    X,
    add,
    call,
    factors_of,
    multiply,
    nodes,
    number,
    split_exponent,
    substitute,
    terms_of,
)
from symint.core.expression.angles import products_to_sums
from symint.core.expression.collecting import collect, distribute, expand, replaced
from symint.core.expression.derivative import derivative, primitive_derivative
from symint.core.expression.formulas import formula
from symint.core.expression.functions import ELEMENTARY_NAMES
from symint.core.expression.primitives import bases, gamma_argument, poles, to_primitives
from symint.core.numerics.balls import is_nonzero
from symint.reasoning.assumptions.periods import common_period
from symint.reasoning.assumptions.questions import Truth
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS, Case, Findings, UndecidedError
from symint.reasoning.calculus.constants import in_real_waves, real_and_imaginary
from symint.reasoning.calculus.integrals import Integral, at, is_approximate, order
from symint.reasoning.calculus.isolation import enclosure_near, neighbourhood
from symint.reasoning.calculus.leading_terms import Wave, is_special_wave, wave_of
from symint.reasoning.calculus.limits import Limit, approach, is_continuous_at, limit
from symint.reasoning.calculus.orthogonal import by_monomial, growth, masked
from symint.reasoning.calculus.pieces import cut_at, has_steps, pieces_of, pole_guards, zeros_of
from symint.reasoning.calculus.vertical_lines import decays_by_stirling

_STRETCHES = [Fraction(4) ** count for count in range(-3, 20)]  # the lengths on which a first pole is sought
_FIRST_PIECES = 8
_GENERIC = number(Fraction(61, 97))
_MONOTONIC = ("exp", "sinh", "cosh", "tanh", "atan", "asinh", "erf", "Ei", "besselk", "besseli")  # for large arguments
# With real parameters, each of these solves a differential equation whose solutions do not oscillate far out.
_UNWAVERING = ("hyper1f1", "hyper2f1", "uppergamma", "hyperu", "hermite")


class DivergesError(Exception):
    """It is proved that the integral diverges at this place."""

    def __init__(self, place: Expression) -> None:
        super().__init__()
        self.place = place


def require_convergence(pieces: Iterable[Integral], case: Case) -> None:
    """Returns if each piece converges. Raises `DivergesError` if one diverges, and else `UndecidedError`."""
    is_decided, tried = True, []
    for piece in pieces:
        for end, side in zip(piece.ends, (1, -1), strict=True):
            with case.attempt() as findings:
                truth = converges_at(piece.integrand, end, side, case)
            if truth is not Truth.UNKNOWN:
                case.adopt(findings)
            if truth is Truth.FALSE:
                raise DivergesError(end)
            is_decided &= truth is Truth.TRUE
            tried += findings.conditions
    if not is_decided:
        case.adopt(Findings(tried))  # they tell which case was tried, so that another can be
        raise UndecidedError


def require_convergence_at_poles(integral: Integral, case: Case) -> None:
    """Does what `require_convergence` does, for an integral whose breaks cannot all be listed.

    Steps and branch points leave an integrand bounded, so only its poles and its limits are looked at.
    """
    order(integral.high, integral.low, case)
    if integral.is_finite and not any(map(varies, poles(to_primitives(integral.integrand)))):
        return
    try:
        with case.attempt() as findings:
            pieces = cut_at(_poles_of(integral, case), integral, case)
    except UndecidedError:
        _look_for_divergence(integral, case)
        raise
    case.adopt(findings)
    require_convergence(pieces, case)


def _poles_of(integral: Integral, case: Case) -> list[Expression]:
    primitive, bounds = to_primitives(integral.integrand), case.assumptions.given(*integral.within()).bounds
    places = []
    for guard in (guard for node in varying_nodes(primitive) for guard in pole_guards(node, primitive)):
        if (argument := gamma_argument(guard)) is not None:
            if not ((interval := bounds(argument)) and interval.low >= 0 and interval.is_nonzero):
                raise UndecidedError
            continue
        for factor in (each for each in bases([guard]) if varies(each) and not bounds.keeps_one_sign(each)):
            if isinstance(factor, Call) and not factor.function.has_zeros:
                continue
            if has_steps(factor):
                raise UndecidedError
            places += zeros_of(factor, integral, case)
    return places


def _look_for_divergence(integral: Integral, case: Case) -> None:
    """Raises `DivergesError` if the integral diverges at a limit, or at a pole on a first stretch of its interval."""
    if not case.is_concrete(*integral):
        return
    start = next((end for end in integral.ends if end not in INFINITIES), ZERO)
    width = case.approximately(integral.high - integral.low) if integral.is_finite else math.inf
    for length in (length for length in _STRETCHES if length < width):
        ends = (start - length, start) if start is integral.high else (start, start + length)
        try:
            pieces = pieces_of(Integral(integral.integrand, *map(distribute, ends)), case)
        except FAILS:
            break
        with suppress(UndecidedError):
            require_convergence(pieces[:_FIRST_PIECES], case)
        if len(pieces) > _FIRST_PIECES:
            break


def converges_at(integrand: Expression, end: Expression, side: int, case: Case) -> Truth:
    """Whether the integral converges on the right of the end (side 1), or on its left. No pole lies close to it."""
    with suppress(*FAILS):
        if is_approximate(end):
            return _at_approximate_place(integrand, end, case)
        if _converges_with_polynomials(integrand, end, side, case):
            return Truth.TRUE
        if end not in INFINITIES and is_continuous_at(integrand, end, case):
            return Truth.TRUE
        if end in INFINITIES and decays_by_stirling(integrand, case):
            return Truth.TRUE
        far, tried = at_infinity(integrand, end, side), Findings()
        for test in (_by_comparison, _by_parts, _by_periodic_factor):
            with case.attempt() as findings, suppress(*FAILS):
                if (truth := test(far, case)) is not Truth.UNKNOWN:
                    break
            truth, tried = Truth.UNKNOWN, findings if test is _by_parts else tried
        if truth is Truth.TRUE and test is _by_comparison and findings.conditions and _is_special(integrand):
            with case.attempt() as wider, suppress(*FAILS):  # Dirichlet's test asks less of the parameters
                findings = wider if _by_parts(far, case) is Truth.TRUE else findings
        case.adopt(tried if truth is Truth.UNKNOWN else findings)
        return truth
    return Truth.UNKNOWN


def _converges_with_polynomials(integrand: Expression, end: Expression, side: int, case: Case) -> bool:
    """Whether it converges absolutely, with a bound in place of each polynomial of a symbolic degree."""
    with suppress(*FAILS):
        with case.attempt() as findings:
            plain, named = masked(integrand, case)
            if not named:
                return False
            for monomial, coefficient in by_monomial(plain, named).items():
                bound = collect(coefficient * growth(monomial, named, end, side, case))
                if not converges_absolutely(bound, end, side, case):
                    return False
        case.adopt(findings)
        return True
    return False


def converges_absolutely(integrand: Expression, end: Expression, side: int, case: Case) -> bool:
    """Whether comparison shows that its modulus is integrable at the end. False leaves that open."""
    if end not in INFINITIES and is_continuous_at(integrand, end, case):
        return True
    return _by_comparison(at_infinity(integrand, end, side), case) is Truth.TRUE


def _is_special(integrand: Expression) -> bool:
    return any(isinstance(node, Call) and node.label not in ELEMENTARY_NAMES for node in varying_nodes(integrand))


def at_infinity(integrand: Expression, end: Expression, side: int) -> Expression:
    """Returns the integrand after a substitution that takes this end to plus infinity."""
    moved = at(integrand, approach(end, side))
    return moved if end in INFINITIES else collect(moved / X**2)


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
    """Compares with 1/(x*log(x)**(9/8)), which converges at infinity, and 1/(x*log(x)), which does not."""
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
    if has_steps(far) or not (growing := growing_waves(far, case)):
        return Truth.UNKNOWN
    bessels = [node for node in growing if is_special_wave(node)]
    if bessels and not _has_integrable_remainders(far, bessels, case):
        return Truth.UNKNOWN
    truths = [_of_wave(wave, amplitude, case) for wave, amplitude in amplitudes_of(far, case).items()]
    if all(truth is Truth.TRUE for truth in truths):
        return Truth.TRUE
    is_proof = truths.count(Truth.FALSE) == 1 and Truth.UNKNOWN not in truths
    return Truth.FALSE if is_proof else Truth.UNKNOWN


def growing_waves(far: Expression, case: Case) -> list[Call]:
    """Returns the sines, Bessel functions and the like whose phases grow without bound."""
    waves = [*calls(far, "sin", "cos", "exp"), *filter(is_special_wave, varying_nodes(far))]
    return [node for node in waves if isinstance(node, Call) and _phase_grows(node, case)]


def amplitudes_of(far: Expression, case: Case) -> dict[Expression | None, Expression]:
    """Returns the factor of each growing sine and cosine in the function, and under None the rest of it.

    A Bessel function is replaced by its leading term.
    """
    bessels = (node for node in growing_waves(far, case) if is_special_wave(node))
    forms: dict[Expression, Expression] = {node: _wave(node, case).leading for node in bessels}
    amplitudes: dict[Expression | None, list[Expression]] = {}
    for term in terms_of(products_to_sums(in_real_waves(replaced(far, forms), _for_large_x(case)), "x")):
        waves = (each for each in factors_of(term) if each.label in ("sin", "cos") and "x" in each.symbols)
        wave = next((each for each in waves if _phase_grows(each, case)), None)
        amplitudes.setdefault(wave, []).append(collect(term / wave) if wave else term)
    return {wave: collect(add(*parts)) for wave, parts in amplitudes.items()}


def _wave(node: Expression, case: Case) -> Wave:
    """The expansions need a real argument, and fixed orders."""
    *orders, argument = node.arguments
    side = case.sign(limit(argument, INFINITY, -1, case).value)
    if any(map(varies, orders)) or not (isinstance(node, Call) and _for_large_x(case).shows_real(argument)):
        raise UndecidedError
    return wave_of(node, side, case)


def is_steady(function: Expression, case: Case) -> bool:
    """Whether no part of it oscillates for large x, so that it and its derivatives become monotonic."""
    far = _for_large_x(case)

    def is_steady_node(node: Expression) -> bool:
        if isinstance(node, Power):
            has_real_base = not varies(node.exponent) or far.shows_real(call("log", node.base))
            return has_real_base and far.shows_real(node.exponent)
        if not isinstance(node, Call) or node.label == "log":
            return True
        if (
            node.label in _MONOTONIC
            and far.shows_real(node.arguments[-1])
            and not any(map(varies, node.arguments[:-1]))
        ):
            return True
        if (
            node.label in _UNWAVERING
            and all(map(far.shows_real, (node, *node.arguments)))
            and not any(map(varies, node.arguments[:-1]))
        ):
            return True
        found = (_far_limit(each, case) for each in node.arguments if varies(each))
        return all(each is not None and each.kind == "finite" for each in found)

    return all(map(is_steady_node, varying_nodes(function)))


def _for_large_x(case: Case) -> Case:
    return case.extended(Relation(X - 1, ">"))


def _has_integrable_remainders(far: Expression, bessels: list[Call], case: Case) -> bool:
    """Whether the leading terms of Bessel's functions and their like, with their errors, settle the convergence."""
    for term in terms_of(expand(far, "x")):
        envelope, shares = [], []
        for base, count in map(split_exponent, factors_of(term)):
            is_wave = base in bessels or (base.label in ("sin", "cos") and _for_large_x(case).shows_real(base))
            if not (is_wave and isinstance(count, int) and count > 0):
                envelope.append(base**count)
            elif base in bessels:
                wave = _wave(base, case)
                shares.append(wave.error)
                envelope.append(wave.envelope**count)
        if not set(bessels).isdisjoint(nodes(*envelope)):
            return False
        errors = (collect(multiply(*envelope) * share) for share in shares)
        if not all(_by_comparison(error, case) is Truth.TRUE for error in errors):
            return False
    return True


def _by_periodic_factor(far: Expression, case: Case) -> Truth:
    """A periodic function times a monotonic one diverges if that does not vanish, or if the periodic one keeps its
    sign and the monotonic one diverges alone."""
    periodic = multiply(*(each for each in factors_of(far) if common_period([to_primitives(each)], "x")))
    rest = collect(far / periodic)
    if not (varies(periodic) and case.is_concrete(periodic) and is_continuous_at(periodic, _GENERIC, case)):
        return Truth.UNKNOWN
    case.exclude(at(periodic, _GENERIC))
    if (
        has_steps(rest)
        or not is_steady(rest, case)
        or not case.shows_real(common_period([to_primitives(periodic)], "x") or X)
    ):
        return Truth.UNKNOWN
    if (found := _far_limit(rest, case)) is None or found.kind == "oscillating":
        return Truth.UNKNOWN
    if not _vanishes(found, case):
        case.exclude(found.value)
        return Truth.FALSE
    keeps_its_sign = bool(case.assumptions.sign(periodic).value)
    return Truth.FALSE if keeps_its_sign and _by_comparison(rest, case) is Truth.FALSE else Truth.UNKNOWN


def _phase_grows(wave: Expression, case: Case) -> bool:
    """Whether it grows for most parameters of the case. The caller must rule out the others, where that matters."""
    phase, far = wave.arguments[-1], _for_large_x(case)
    if wave.label == "exp":
        phase = ZERO if far.shows_real(phase) else real_and_imaginary(phase, far)[1]
    with case.attempt():
        found = _far_limit(phase, case)
        grows = found is not None and found.kind == "infinite" and case.shows_real(found.value)
        if found and grows and wave.label.startswith(("airy", "hyper")):
            return case.approximately(found.value) < 0  # these oscillate on the negative axis only
        return grows


def _of_wave(wave: Expression | None, amplitude: Expression, case: Case) -> Truth:
    if wave is None:
        return _by_comparison(amplitude, case)
    phase = wave.arguments[0]
    if not (is_steady(amplitude, case) and is_steady(phase, case) and _for_large_x(case).shows_real(phase)):
        return Truth.UNKNOWN
    rate = collect(derivative(phase, "x"))
    if (found := _far_limit(amplitude / rate, case)) is None or found.kind == "oscillating":
        return Truth.UNKNOWN
    if not _vanishes(found, case):
        case.exclude(found.value)
    with case.attempt() as growing, suppress(*FAILS):
        if limit(phase, INFINITY, -1, case).kind == "infinite" and not growing.conditions:
            return Truth.TRUE if _vanishes(found, case) else Truth.FALSE
    if not (_vanishes(found, case) and _by_comparison(amplitude, case) is Truth.TRUE):
        limit(phase, INFINITY, -1, case)  # this records the conditions under which the phase grows
    return Truth.TRUE if _vanishes(found, case) else Truth.FALSE


def _at_approximate_place(integrand: Expression, place: Expression, case: Case) -> Truth:
    """The integrand may be bounded there. Or one factor has a simple zero, whose exponent then decides."""
    if not case.is_concrete(integrand):
        return Truth.UNKNOWN
    if all(is_nonzero(enclosure_near(pole, place, case)) for pole in poles(to_primitives(integrand))):
        return Truth.TRUE
    powers = map(split_exponent, factors_of(together(integrand)))
    vanishing = [(base, count) for base, count in powers if not is_nonzero(enclosure_near(base, place, case))]
    if len(vanishing) != 1 or has_steps(base := vanishing[0][0]):
        return Truth.UNKNOWN
    slope = enclosure_near(primitive_derivative(to_primitives(base), "x"), place, case)
    left, right = (case.ball(substitute(base, {"x": number(each)})) for each in neighbourhood(place))
    if not (is_nonzero(slope) and slope.imag.is_zero() and left.imag.is_zero() and left.real * right.real < 0):
        return Truth.UNKNOWN
    return Truth.TRUE if vanishing[0][1] > -1 else Truth.FALSE
