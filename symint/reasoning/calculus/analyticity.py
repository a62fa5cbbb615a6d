"""Records the conditions under which a value, or an integral, is an analytic function of its parameters.

Two such functions that agree near one setting agree on the whole connected region around it. Poles do no harm, since
they do not cut a region in two for complex parameters.
"""

from contextlib import suppress
from fractions import Fraction

from symint.core.algebra.shapes import varies, varying_nodes
from symint.core.expression import HALF, INFINITIES, INFINITY, Call, Expression, Power, Root, call, nodes
from symint.core.expression.collecting import collect, distribute, expand
from symint.core.expression.primitives import cut_sides, cuts, poles, to_primitives
from symint.reasoning.calculus.cases import FAILS, Case, UndecidedError
from symint.reasoning.calculus.constants import avoids_cut
from symint.reasoning.calculus.convergence import amplitudes_of, at_infinity, growing_waves, is_steady
from symint.reasoning.calculus.integrals import Integral, at
from symint.reasoning.calculus.limits import Limit, dominant_coefficient, is_continuous_at, limit
from symint.reasoning.calculus.vertical_lines import decays_by_stirling

_SMALL_RATE = Fraction(1, 2**30)


def require_analytic(expression: Expression, case: Case) -> None:
    """Keeps each part that lacks x from crossing a cut or a step. Raises `UndecidedError` if no condition does."""
    for node in nodes(expression):
        if isinstance(node, Call) and node.function.at_zero and node.symbols and not varies(node):
            case.exclude(node.argument)  # A function such as `acot` has a value there that its definition lacks.
    for node in nodes(to_primitives(expression)):
        if varies(node) or not node.symbols or _has_whole_order(node, case):
            continue
        if isinstance(node, Root):
            raise UndecidedError
        if isinstance(node, Call) and node.label == "floor":
            case.floor(node.argument)
            continue
        for cut, side in ((distribute(cut), side) for cut, side in cut_sides(node) if cut.symbols):
            if case.shows_real(cut):
                case.sign(cut)
            elif node.label in ("Abs", "sign"):
                case.exclude(cut)
            elif not avoids_cut(cut, side, case):
                raise UndecidedError


def _has_whole_order(node: Expression, case: Case) -> bool:
    """A whole power has no cut, and nor has a Bessel function of the first kind and of a whole order."""
    if isinstance(node, Power):
        return case.assumptions.is_integer(node.exponent)
    return node.label in ("besselj", "besseli") and case.assumptions.is_integer(node.arguments[0])


def require_analytic_integral(piece: Integral, case: Case) -> None:
    """The piece converges, and has no break. What is left is how its integrand behaves at the limits."""
    for part in piece:
        require_analytic(part, case)
    primitive = to_primitives(piece.integrand)
    guards = [guard for guard in (*poles(primitive), *cuts(primitive)) if varies(guard)]
    for end, side in zip(piece.ends, (1, -1), strict=True):
        if end in INFINITIES and decays_by_stirling(piece.integrand, case):
            continue  # the decay is exponential for all nearby complex parameters too
        for guard in (guard for guard in guards if guard.symbols - {"x"} or end.symbols):
            _keep_singularities_away(guard, end, side, case)
        if end in INFINITIES or not is_continuous_at(primitive, end, case):
            _keep_frequencies_apart(at_infinity(piece.integrand, end, side), case)


def _keep_singularities_away(guard: Expression, end: Expression, side: int, case: Case) -> None:
    """A complex zero of the guard reaches the limit only where the guard's dominant term there vanishes."""
    if isinstance(guard, Call) and not guard.function.has_zeros:
        return
    if end not in INFINITIES and is_continuous_at(guard, end, case) and not case.is_zero(value := at(guard, end)):
        case.exclude(value)
    else:
        case.exclude(dominant_coefficient(guard, end, side, case))


def _keep_frequencies_apart(far: Expression, case: Case) -> None:
    """An argument that grows must go on growing. Unless the decay is exponential, so must each sum of the phases."""
    waves = growing_waves(far, case)
    arguments = (node.arguments[-1] for node in varying_nodes(to_primitives(far)) if isinstance(node, Call))
    for argument in (each for each in arguments if varies(each) and each.symbols - {"x"}):
        limit(argument, INFINITY, -1, case)  # if it is infinite, this records the sign of its dominant term
    for power in (node for node in varying_nodes(far) if isinstance(node, Power) and varies(node.exponent)):
        if far.symbols - {"x"} and not is_steady(power, case):
            raise UndecidedError
        limit(power.exponent * call("log", power.base), INFINITY, -1, case)
    phases = list(map(_phase_bound, waves))
    if not any(phase.symbols - {"x"} for phase in phases) or all(_outweighs(far, phase, case) for phase in phases):
        return
    for wave, amplitude in amplitudes_of(far, case).items():
        if not is_steady(amplitude, case):
            raise UndecidedError
        if wave is not None:
            limit(wave.arguments[0], INFINITY, -1, case)


def _phase_bound(wave: Call) -> Expression:
    """Returns a function that grows at least as fast as the wave's phase, and has the same parameters."""
    argument = wave.arguments[-1]
    if wave.function.tuples:
        return collect((-argument) ** HALF)
    return collect(argument**2) if wave.label.startswith(("airy", "fresnel")) else argument


def _outweighs(far: Expression, phase: Expression, case: Case) -> bool:
    """Whether the decay of the function is at least exponential in the phase."""
    with case.attempt(), suppress(*FAILS):
        size = expand(phase / dominant_coefficient(phase, INFINITY, -1, case))
        return limit(far * call("exp", _SMALL_RATE * size), INFINITY, -1, case) == Limit("finite")
    return False
