"""The Risch algorithm as rules for the search, and as a source of proofs that there is no elementary integral."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from symint.caching import cached_property
from symint.core.algebra.risch_equation import solve_with
from symint.core.algebra.shapes import ALGEBRAIC, calls, degree, varies
from symint.core.expression import (
    IMAGINARY_UNIT,
    Expression,
    X,
    add,
    factors_of,
    multiply,
    nodes,
    split_exponent,
    terms_of,
)
from symint.core.expression.collecting import collect, split_constant
from symint.core.expression.derivative import derivative
from symint.core.expression.functions import QUOTIENTS
from symint.core.expression.primitives import has_unknown_function, to_primitives
from symint.core.expression.sharing import shared
from symint.core.numerics.balls import Point, is_nonzero, value_at
from symint.reasoning.calculus.towers import NoTowerError, Tower
from symint.solving.risch import binomials
from symint.solving.risch.antiderivatives import as_move
from symint.solving.risch.liouvillian import in_special_functions
from symint.solving.risch.risch import reduce
from symint.solving.risch.specialisation import BITS, holds_for_the_constants
from symint.solving.rules.classical import is_classical
from symint.solving.rules.moves import Context, Move, Moves
from symint.solving.rules.samples import Samples

LONG, VERY_LONG = 35, 120  # nodes

# For each kind of obstruction. {0} is the place.
_REASONS = {
    "residue": "by the Risch algorithm, since its residue at the zeros of {0} is not constant",
    "equation": "by the Risch algorithm, since the differential equation for the coefficient of {0} has no solution",
    "primitive": "by the Risch algorithm, since the coefficient of {0} has no integral of the form that it would need",
}


class Proof(NamedTuple):
    reason: str  # the end of a sentence, in which {0} stands for the place
    place: Expression = X


class _Analysis:
    """One run of the algorithm."""

    def __init__(self, integrand: Expression, tower: Tower) -> None:
        self.tower, self._is_real = tower, IMAGINARY_UNIT not in nodes(integrand)
        self._has_unknowns = has_unknown_function(integrand)
        rational = tower.rewrite(integrand)
        self.field = field = tower.field(rational)
        self.found = reduce(field.of(rational) * field.derive(field.of(X)), field.levels[-1])

    @cached_property
    def elementary(self) -> Move | None:
        return None if self.found.obstructions else as_move(self.found, self.tower, self.field, self._is_real)

    @cached_property
    def special(self) -> Move | None:
        if self._has_unknowns:
            return None  # the tower has an exponential in its place, whose special integrals are not its own
        if not self.found.obstructions or not (whole := in_special_functions(self.found, self.tower, self.field)):
            return None
        move = as_move(whole[0], self.tower, self.field, is_real=False)
        return move._replace(parts=move.parts + whole[1])

    def proof(self, parameters: Point) -> Proof | None:
        if self.found.obstructions and self.tower.is_exact and holds_for_the_constants(self.field, parameters):
            kind, _, place = self.found.obstructions[0]
            return Proof(_REASONS[kind], self.tower.express(place))
        return None


@shared
def _analysed(integrand: Expression, point: tuple[tuple[str, Fraction], ...]) -> list[_Analysis]:
    with suppress(NoTowerError):
        return [_Analysis(integrand, Tower(dict(point) or None))] if degree(integrand) > ALGEBRAIC else []
    return []


def _analyses(integrand: Expression, samples: Samples, whole: Expression | None = None) -> Iterator[_Analysis]:
    """Yields an analysis that holds on the whole line.

    If some logarithms are related, one follows that holds on an interval where the integrand is real, or else where the
    `whole` that it is a factor of is real.
    """
    for analysis in _analysed(integrand, ()):
        yield analysis
        if analysis.tower.offsets and (place := samples.real_place(whole or integrand)) is not None:
            yield from _analysed(integrand, (("x", place), *samples.setting.items()))


def by_risch(integrand: Expression, context: Context) -> Moves:
    """Risch's algorithm, for any rational function of exponentials, logarithms, sines and arctangents."""
    if move := next(filter(None, (each.elementary for each in _analyses(integrand, context.samples))), None):
        yield move


def at_once(integrand: Expression, context: Context) -> Moves:
    """Risch's algorithm goes before any other rule if the integrand is too long for those to see its parts."""
    if context.samples.integrand.size <= LONG:
        return  # the search has made it long, and that is a wrong turn
    longest, has_parameters = max(each.size for each in terms_of(integrand)), integrand.symbols != {"x"}
    is_nested = not has_parameters and integrand.size > LONG and not is_classical(integrand)
    if is_nested or longest > (VERY_LONG if has_parameters else LONG):
        yield from by_risch(integrand, context)
    if is_nested:
        yield from by_special_functions(integrand, context)


def early(integrand: Expression, context: Context) -> Moves:
    """Risch's algorithm follows the simplest rules if the integrand is of no kind that the others are for."""
    if integrand.symbols == {"x"} and not is_classical(integrand):
        yield from by_risch(integrand, context)


def by_special_functions(integrand: Expression, context: Context) -> Moves:
    """What Risch's algorithm leaves may be the derivative of Ei, li, erf, an incomplete gamma function or a
    dilogarithm, at an argument from the tower."""
    if move := next(filter(None, (each.special for each in _analyses(integrand, context.samples))), None):
        yield move


def beside_a_root(integrand: Expression, _: Context) -> Moves:
    """∫R*H = S*H, if the Risch differential equation S' + S*H'/H = R has a solution in the tower of R. H is a product
    of roots."""
    roots = {
        base: count
        for base, count in map(split_exponent, factors_of(integrand))
        if count.denominator > 1 and varies(base)
    }
    if roots and degree(integrand) > ALGEBRAIC and not calls(integrand, *QUOTIENTS):
        with suppress(NoTowerError):
            tower, kernel = Tower(), multiply(*(base**count for base, count in roots.items()))
            growth = add(*(count * derivative(base, "x") / base for base, count in roots.items()))
            field = tower.field(*(both := [tower.rewrite(collect(each)) for each in (growth, integrand / kernel)]))
            f, g = (field.of(each) * field.derive(field.of(X)) for each in both)
            if solution := solve_with(f, g, [], field.levels[-1]):
                yield Move(collect(tower.express(solution.y) * kernel))


def proof_of_none(integrand: Expression, samples: Samples) -> Proof | None:
    """Returns a proof that there is no elementary antiderivative, for general values of the parameters."""
    constant, core = split_constant(integrand, X)
    if samples.assumptions.integers or not is_nonzero(value_at(to_primitives(constant), samples.setting, BITS)):
        return None
    if degree(core) == ALGEBRAIC:
        reason = binomials.by_chebyshev(core) or binomials.by_absence_of_residues(core)
        return Proof(reason) if reason else None
    return next(filter(None, (each.proof(samples.setting) for each in _analyses(core, samples, integrand))), None)


def may_be_special(integrand: Expression, samples: Samples) -> bool:
    """Whether any rule might integrate it in special functions, given that it has no elementary integral."""
    if integrand.symbols != {"x"} or degree(integrand) == ALGEBRAIC or is_classical(integrand):
        return True
    integrand = split_constant(integrand, X)[1]
    return any(
        each.special or all(is_classical(each.tower.express(term)) for _, term, _ in each.found.obstructions)
        for each in _analyses(integrand, samples)
    )
