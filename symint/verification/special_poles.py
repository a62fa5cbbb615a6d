"""Conditions that leave out values of the parameters at which an answer is undefined, though no factor shows it.

Such a value fills no cell, so the verdict does not look at it. The suspects are read off the answer, and each is then
tried. A condition is never wrong, so a sample is reason enough for one.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice, product

from flint import acb, arb

from symint.core.expression import (
    ONE,
    Call,
    Expression,
    Power,
    Product,
    nodes,
    substitute,
    symbol,
)
from symint.core.expression.collecting import collect
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import cuts, poles, to_primitives
from symint.core.numerics.balls import Evaluator, Point, value_at
from symint.core.numerics.points import PROBES, generic_setting
from symint.reasoning.assumptions.relations import Relation
from symint.verification.claim import Claim
from symint.verification.conditions import parameter_factors
from symint.verification.jumps import cells_for_jumps
from symint.verification.loci import edges, not_excluded, onto, writable
from symint.verification.special_cases import Values, case_of, with_values

BITS = 128
MAX_UNSIGNED = 3  # parameters in one pole, for each pattern of their signs to be tried
_PLACES = [place * scale for scale in (2, 9, 1, 100) for place in PROBES]


def undefined_values(claim: Claim, known: Sequence[Relation]) -> list[Relation]:
    """Returns the conditions without which the candidate is undefined on a whole interval where the integrand is not.

    Those that are `known` already are left out.
    """
    if not claim.candidate.symbols - {claim.variable}:
        return []
    excluded = {each.expression for each in known if each.excludes_zero}
    found = [Relation(part, "!=") for part in dict.fromkeys(_vanishing_poles(claim, excluded))]
    return found + [Relation(part, "!=") for part in _infinite_elliptic_integrals(claim, [*known, *found])]


def _vanishing_poles(claim: Claim, excluded: set[Expression]) -> Iterator[Expression]:
    """Yields b for the pole sqrt(b*x + 1) - 1, and for LambertW(b/x). A polynomial shows such a factor itself."""
    variable, shared = claim.variable, poles(claim.integrand)
    for pole in poles(claim.candidate):
        if variable not in pole.symbols or len(pole.symbols) == 1 or pole in shared:
            continue
        kernels = [node for node in nodes(pole) if variable in node.symbols and _is_kernel(node)]
        # With a root, even a line such as c*x + b - sqrt(b**2 - c) can vanish without a common factor.
        suspects = [*_rates([pole] if cuts(pole) else kernels, variable), *_differences(kernels, variable)]
        if any(variable in cut.symbols for cut in cuts(pole)):
            suspects += (edge for edge in edges([pole], claim) if variable not in edge.symbols)
            suspects += map(symbol, sorted(pole.symbols - {variable}))  # Its roots may be too many to eliminate.
        for part in writable(each for each in suspects if each not in excluded):
            if (values := onto(part)) and _is_zero_on_an_interval(pole, claim, values):
                yield part


def _is_kernel(node: Expression) -> bool:
    return isinstance(node, Call) or (isinstance(node, Power) and not isinstance(node.exponent.label, int))


def _differences(kernels: Sequence[Expression], variable: str) -> Iterator[Expression]:
    """Yields the expressions in the parameters at whose zeros two calls of one function become equal."""
    for first, second in combinations(kernels, 2):
        if isinstance(first, Call) and first.label == second.label:
            yield from parameter_factors([first.arguments[-1] - second.arguments[-1]], variable)


def _rates(kernels: Sequence[Expression], variable: str) -> Iterator[Expression]:
    """Yields the expressions in the parameters at whose zeros a part of one of the kernels no longer varies."""
    for node in (each for each in nodes(*kernels) if variable in each.symbols and isinstance(each, Product | Power)):
        constants = [each for each in node.arguments if each.symbols and variable not in each.symbols]
        is_exponential = isinstance(node, Power) and node.base in constants
        yield from parameter_factors([each - ONE for each in constants] if is_exponential else constants, variable)


def _is_zero_on_an_interval(pole: Expression, claim: Claim, values: Values) -> bool:
    """Whether it is zero at a generic point where the integrand is real, or everywhere while that is finite."""
    evaluate, variable = Evaluator(pole), claim.variable
    for generic in _settings(pole, claim, values):
        if (setting := with_values(generic, values)) is None:
            continue
        places = [{variable: place} for place in PROBES if claim.assumptions.allow({variable: place}, BITS)]
        zeros = [place for place in places if _is_zero(*evaluate({**setting, **place}, BITS))]
        # One that seems to be zero for other values too is only too small to be seen, as 1 - tanh(1000*x) is.
        if zeros and not _is_zero(*evaluate({**generic, **zeros[0]}, BITS)):
            balls = (_integrand_at(claim, values, {**setting, **place}) for place in zeros)
            if any(map(acb.is_finite if zeros == places else _is_real, balls)):
                return True
    return False


def _settings(pole: Expression, claim: Claim, values: Values) -> Iterator[Point]:
    """Yields generic values of the parameters. Their signs vary if a constant root makes those matter."""
    signs, sizes = claim.assumptions.signs, generic_setting(claim.parameters)
    yield (first := {name: size * (signs.of(symbol(name)).value or 1) for name, size in sizes.items()})
    rooted = frozenset[str]().union(*(cut.symbols for cut in cuts(pole) if claim.variable not in cut.symbols))
    unsigned = sorted(name for name in rooted - values.keys() if not signs.of(symbol(name)).value)[:MAX_UNSIGNED]
    for sides in islice(product((1, -1), repeat=len(unsigned)), 1, None):
        generic = first | {name: side * first[name] for name, side in zip(unsigned, sides, strict=True)}
        if claim.assumptions.allow(with_values(generic, values) or generic, BITS):
            yield generic


def _integrand_at(claim: Claim, values: Values, point: Point) -> acb:
    """A function such as `acoth` has a value at zero that its definition lacks."""
    integrand, written = claim.integrand, claim.written[0]
    if any(isinstance(node, Call) and node.function.at_zero for node in nodes(written)):
        with suppress(*GIVES_UP):
            integrand = to_primitives(collect(substitute(written, values)))
    return value_at(integrand, point, BITS)


def _infinite_elliptic_integrals(claim: Claim, known: Sequence[Relation]) -> Iterator[Expression]:
    """Yields expressions that vanish where an elliptic integral of the first or third kind has the parameter 1.

    There it is infinite for every amplitude beyond a right angle.
    """
    integrals = (node for node in claim.calls if node.label in ("elliptic_f", "elliptic_pi"))
    own = [node.arguments for node in integrals if claim.variable in node.symbols]
    pairs = dict.fromkeys((amplitude, each) for *before, amplitude, modulus in own for each in (*before, modulus))
    narrowed = claim.given(*known) if pairs else claim
    for amplitude, parameter in pairs:
        suspects = (edge for edge in edges([parameter - ONE], claim) if claim.variable not in edge.symbols)
        for part in not_excluded(suspects, narrowed):
            if values := onto(part):
                case = case_of(narrowed, values)
                at_values = (substitute(each, values) for each in (amplitude, parameter))
                is_infinite = case is not None and _passes_a_right_angle(case, *at_values)
            else:  # A sum of squares has too few zeros to matter, and any other is left out on suspicion.
                changes_sign = not narrowed.assumptions.sign(part).value
                is_infinite = changes_sign and _passes_a_right_angle(narrowed, amplitude, ONE)
            if is_infinite:
                narrowed = narrowed.given(Relation(part, "!="))
                yield part


def _passes_a_right_angle(case: Claim, amplitude: Expression, parameter: Expression) -> bool:
    """Whether the amplitude does so at a point where the parameter is 1 and the integrand is real."""
    cells, evaluate = cells_for_jumps(case), Evaluator(case.integrand, amplitude, parameter)

    def passes(point: Point) -> bool:
        integrand, angle, modulus = evaluate(point, BITS)
        return _is_real(integrand) and modulus.is_finite() and modulus.contains(1) and abs(angle.real) > arb.pi() / 2

    points = ({**setting, case.variable: place} for setting in cells.settings for place in _PLACES)
    return any(passes(point) and case.assumptions.allow(point, BITS) for point in points)


def _is_zero(ball: acb) -> bool:
    return bool(ball.contains(0) and abs(ball) < 2.0 ** (-BITS // 4))


def _is_real(ball: acb) -> bool:
    return bool(ball.is_finite() and ball.imag.contains(0))
