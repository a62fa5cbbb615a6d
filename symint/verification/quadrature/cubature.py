"""Encloses an integral over a box of two or more dimensions, by Gauss's product rule on smaller boxes.

The error of a product rule is at most a sum of one error for each variable. Each of those is bounded by the integrand's
size on a Bernstein ellipse in that variable, while the others keep to their real ranges (Trefethen, 2008, theorem 4.5).
A box beside a singular or infinite end is bounded by an expansion. So the result holds the value, and proves that the
integral converges absolutely. Samples choose only the tolerance.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import NamedTuple, TypeAlias

from flint import acb, arb, ctx

from symint.core.expression import (
    INFINITIES,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    ZERO,
    Expression,
    nodes,
    substitute,
    symbol,
)
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.primitives import to_primitives
from symint.core.expression.sharing import memo
from symint.core.numerics.balls import UNDEFINED
from symint.core.numerics.curves import Curve
from symint.core.numerics.effort import EXPANSION_COST, Effort, NoEstimateError
from symint.core.numerics.ends import End, integral_over, region_beyond
from symint.core.numerics.precision import precision
from symint.core.numerics.quadrature import Estimate, with_error
from symint.core.numerics.tails.coefficients import UnboundedError
from symint.core.numerics.tails.expander import Expander
from symint.core.numerics.tight import TightCurve
from symint.reasoning.assumptions.relations import Relation
from symint.verification.quadrature.boxes import Box
from symint.verification.quadrature.conditioning import (
    with_bounded_factors,
    without_cancelling_cosines,
    without_removable_zeros,
)

SPARE_BITS = 5  # by which each box is more accurate than the sum must be
MAX_NODES = 28  # for one variable in one box
MAX_DEPTH = 200  # halvings or doublings of a side
ELLIPSES = (2, 3, 4.5, 8, 20)  # sums of the half axes, for a side of length 2
SHARP_FROM = 40  # bits; beyond them each node is dear, and a sharper bound on the error pays
FEW_NODES = 32  # take as long in balls as a whole grid does in floating point
NEAR = 4  # an infinite range is cut here first


class Side(NamedTuple):
    """A part of one variable's range. Its ends are dyadic, so they are exact as balls, or else infinite."""

    low: Fraction | float
    high: Fraction | float

    @property
    def is_finite(self) -> bool:
        return self.high - self.low < math.inf

    def halves(self) -> tuple["Side", "Side"]:
        low, high = self
        middle = (low + high) / 2 if self.is_finite else 2 * (low if high == math.inf else high)
        return Side(low, middle), Side(middle, high)

    def centre_and_radius(self) -> tuple[arb, arb]:
        return _exact((self.low + self.high) / 2), _exact((self.high - self.low) / 2)


Sides: TypeAlias = tuple[Side, ...]
Rectangle: TypeAlias = tuple[float, float, float, float]  # the centre and the half sides, in radii of a side


def cubature(box: Box, bits: int, effort: Effort) -> Estimate:
    """Returns the integral over a box with constant rising limits and no steps. Raises `NoEstimateError`."""
    with precision(2 * bits + 64):
        return _Cubature(box, bits, effort).compute()


def _exact(dyadic: Fraction | float) -> arb:
    above, below = dyadic.as_integer_ratio()
    return arb(above) / below


def _is_even(integrand: Expression, name: str) -> bool:
    return collect(substitute(integrand, {name: -symbol(name)})) is collect(integrand)


def _volume(sides: Sides) -> arb:
    return math.prod((_exact(high - low) for low, high in sides), start=arb(1))


@lru_cache(maxsize=512)
def _rule(count: int, bits: int) -> list[tuple[arb, arb]]:
    with precision(bits):
        return [arb.legendre_p_root(count, index, weight=True) for index in range(count)]


class _Cubature:
    def __init__(self, box: Box, bits: int, effort: Effort) -> None:
        # The parts that lack the first variable are computed once for each line of nodes.
        parts = list(nodes(box.integrand))
        ranges = sorted(box.ranges, key=lambda each: sum(each.variable in part.symbols for part in parts))
        box = box._replace(ranges=tuple(ranges))
        self._bits, self._effort, self._names = bits, effort, [each.variable for each in box.ranges]
        self._is_unit = [INFINITY is not high and MINUS_INFINITY is not low for _, low, high in box.ranges]
        integrand, self._starts = box.integrand, []
        for name, low, high in box.ranges:  # each range becomes (0, 1), (0, oo) or the whole line
            outwards = [Side(Fraction(0), Fraction(NEAR)), Side(Fraction(NEAR), math.inf)]
            if low in INFINITIES and high in INFINITIES and _is_even(integrand, name):
                integrand, low = 2 * integrand, ZERO
            if low in INFINITIES and high in INFINITIES:
                self._starts.append([*outwards, *(Side(-each.high, -each.low) for each in outwards)])
            elif low in INFINITIES or high in INFINITIES:
                image = low + symbol(name) if high is INFINITY else high - symbol(name)
                integrand = substitute(integrand, {name: image})
                self._starts.append(outwards)
            else:
                width = distribute(high - low)
                integrand = substitute(integrand, {name: low + width * symbol(name)}) * width
                self._starts.append([Side(Fraction(0), Fraction(1))])
        self._integrand = without_cancelling_cosines(collect(integrand))
        self._tight = TightCurve(self._integrand, {}, self._names[0], self._names)
        positive = []
        for index, name in enumerate(self._names):
            if min(self._starts[index]).low == 0:
                positive.append(Relation(symbol(name), ">"))
                if self._is_singular_face(index, 0):
                    self._integrand = without_removable_zeros(self._integrand, symbol(name))
        self._tamed, self._bounded = with_bounded_factors(to_primitives(self._integrand), positive)
        self._curve = Curve(self._integrand, {}, self._names[0], self._names)
        self._tight = TightCurve(self._integrand, {}, self._names[0], self._names)
        self._far: dict[tuple[Expression, tuple[End | None, ...]], Expression] = {}
        self._faces = [
            {end for end in (0, 1)[: 1 + is_unit] if self._is_singular_face(index, end)}
            for index, is_unit in enumerate(self._is_unit)
        ]
        self._tolerance = arb(0)
        # These bounds hold at any precision, so a later run for more digits takes them over.
        self._heights: dict[tuple[Sides, int, float], arb | None] = memo(
            ("heights", self._integrand, *self._names, bits > SHARP_FROM)
        )
        self._expansions: dict[tuple[object, ...], acb] = memo(("expansions", self._integrand, *self._names))

    def compute(self) -> Estimate:
        waiting: list[Sides] = list(product(*self._starts))
        samples = (self._gauss(each, [4] * len(each), True) for each in waiting if all(s.is_finite for s in each))
        size = sum((each.real.mid() for each in samples if each.is_finite()), arb(0)).mid()
        if not size > 0:
            raise NoEstimateError
        self._tolerance, value = size * arb(2) ** -(self._bits + SPARE_BITS), acb(0)
        while waiting:
            sides = waiting.pop()
            if isinstance(found := self._enclosure_or_split(sides), acb):
                value += found
            elif self._depth(sides[found]) > MAX_DEPTH:
                raise NoEstimateError
            else:
                waiting += [(*sides[:found], half, *sides[found + 1 :]) for half in sides[found].halves()]
        return Estimate(value, size.max(abs(value.mid())), "rigorous")

    def _at(self, balls: Sequence[acb]) -> acb:
        """Returns a ball that is not finite unless the integrand is holomorphic there in all of its variables."""
        self._effort.spend(3)
        return self._tight.given(dict(zip(self._names, balls, strict=True))).analytic(balls[0])

    def _is_singular_face(self, index: int, end: int) -> bool:
        places = [acb(0.4427 + rank / 19) for rank in range(len(self._names))]
        places[index] = acb(arb(end, 2**-40), arb(0, 2**-40))
        return not self._at(places).is_finite()

    @staticmethod
    def _depth(side: Side) -> int:
        """Returns how often the side was halved, or how often an infinite one's end was doubled."""
        near, far = sorted(abs(float(end)) for end in side)
        return round(math.log2(max(1.0, far) / float(side.high - side.low) if side.is_finite else near))

    def _enclosure_or_split(self, sides: Sides) -> acb | int:
        """Returns the integral over a box, or the index of the side to split."""
        edges = [index for index, side in enumerate(sides) if not side.is_finite or self._faces[index] & {*side}]
        if edges:
            return self._beside_ends(sides, edges)
        volume = _volume(sides)
        if (crude := self._at(self._balls(sides)) * volume).is_finite() and crude.rad() <= self._tolerance:
            return crude
        counts, errors = [], arb(0)
        for index in range(len(sides)):
            if (found := self._nodes_needed(sides, index, volume)) is None:
                return self._to_blame(sides, index) if crude.is_finite() else self._at_a_corner(sides, index)
            counts.append(found[0])
            errors += found[1]
        if errors > self._tolerance * len(sides) or not (value := self._sum(sides, counts)).is_finite():
            raise NoEstimateError
        # The integrand is analytic on the box, so if it is real on a part of it, it is real throughout.
        is_real = self._at(self._balls(sides, shrunk=2**-30)).imag.is_zero()
        return with_error(acb(value.real), errors) if is_real else value + acb(arb(0, errors), arb(0, errors))

    def _to_blame(self, sides: Sides, failed: int) -> int:
        """Returns the side that had no bound, or else a much wider one, if a narrow part of that does have a bound."""
        widest = self._widest(sides)
        if self._depth(sides[failed]) <= self._depth(sides[widest]) + 1:
            return failed
        narrow = tuple(
            each if index == failed else each.halves()[1].halves()[0].halves()[0] for index, each in enumerate(sides)
        )
        return failed if self._height(narrow, failed, ELLIPSES[0]) is None else widest

    @staticmethod
    def _balls(sides: Sides, shrunk: float = 1) -> list[acb]:
        return [acb(arb(centre, radius * shrunk)) for centre, radius in map(Side.centre_and_radius, sides)]

    def _widest(self, sides: Sides) -> int:
        return min(range(len(sides)), key=lambda index: self._depth(sides[index]))

    def _end_of(self, side: Side, index: int) -> End | None:
        """Returns the end that a side touches, if it is narrow enough there for an expansion."""
        if not side.is_finite:
            return End(INFINITY, -1) if side.high == math.inf else End(MINUS_INFINITY, 1)
        if side.high - side.low > Fraction(1, 4):
            return None
        if 0 in side:
            return End(ZERO, 1 if side.low == 0 else -1)
        return End(ONE, -1) if side.high == 1 and self._is_unit[index] else None

    def _at_a_corner(self, sides: Sides, failed: int) -> acb | int:
        """Handles a box on which ball arithmetic gave no bound, and which may touch a singular edge or corner."""
        touching = [index for index, side in enumerate(sides) if self._end_of(side, index)]
        depths = [self._depth(sides[index]) for index in touching]
        if len(touching) > 1 and min(depths) == max(depths) and max(depths) % 4 == 0:
            bound = self._expanded(sides, touching)
            if bound.is_finite() and bound.rad() <= self._tolerance:
                return bound
        self._effort.spend()
        balls = self._balls(sides)
        bounded = self._tight.given(dict(zip(self._names, balls, strict=True)))(balls[0]) * _volume(sides)
        if bounded.is_finite() and bounded.rad() <= self._tolerance:
            return bounded
        widest = self._widest(sides)
        return widest if self._depth(sides[widest]) < self._depth(sides[failed]) else failed

    def _beside_ends(self, sides: Sides, edges: list[int]) -> acb | int:
        """Handles a box that touches a singular face, or reaches infinity."""
        if wide := [index for index in edges if not self._end_of(sides[index], index)]:
            return wide[0]
        nearest = min(edges, key=lambda index: self._depth(sides[index]))
        if self._sampled(sides) > self._tolerance:
            return nearest
        bound = self._covered(sides, edges, 2 * (len(sides) - len(edges)))
        if bound.is_finite():
            return bound if bound.rad() <= self._tolerance else nearest
        others = [index for index in range(len(sides)) if index not in edges]
        widest = min(others, key=lambda index: self._depth(sides[index]), default=nearest)
        return widest if 3 * self._depth(sides[widest]) < self._depth(sides[nearest]) else nearest

    def _sampled(self, sides: Sides) -> arb:
        """Returns about the size of the integral over a box beside some ends, so that no expansion is wasted on it."""
        finite = [side if side.is_finite else next(filter(lambda s: s.is_finite, side.halves())) for side in sides]
        return self._gauss(tuple(finite), [1] * len(sides), True).real.mid()

    def _covered(self, sides: Sides, edges: list[int], splits: int) -> acb:
        """Returns `_expanded`, and splits the other sides so many times if that is not finite."""
        if (bound := self._expanded(sides, edges)).is_finite():
            return bound
        # A ball that ends at zero reaches a little beyond it, and so hides the sign that an expansion there shows.
        at_zero = [index for index, side in enumerate(sides) if 0 in side and self._end_of(side, index)]
        if set(at_zero) - set(edges) and (bound := self._expanded(sides, sorted({*edges, *at_zero}))).is_finite():
            return bound
        if not splits:
            return bound
        index = min((each for each in range(len(sides)) if each not in edges), key=lambda i: self._depth(sides[i]))
        bound = acb(0)
        for half in sides[index].halves():
            part = (*sides[:index], half, *sides[index + 1 :])
            if not (bound := bound + self._covered(part, edges, splits - 1)).is_finite():
                break
        return bound

    def _expanded(self, sides: Sides, edges: Sequence[int]) -> acb:
        """Encloses the integral over a box by an expansion in the variables that are at their ends."""
        if self._bounded and (crude := self._expansion_of(self._tamed, sides, edges)).is_finite():
            if (
                crude.rad() <= self._tolerance
                or not (sharp := self._expansion_of(self._integrand, sides, edges)).is_finite()
            ):
                return crude
            return sharp
        return self._expansion_of(self._integrand, sides, edges)

    def _expansion_of(self, integrand: Expression, sides: Sides, edges: Sequence[int]) -> acb:
        ends = tuple(self._end_of(side, index) if index in edges else None for index, side in enumerate(sides))
        if (key := (integrand, sides, ends)) not in self._expansions:
            self._expansions[key] = self._expansion_at(integrand, sides, ends)
        return self._expansions[key]

    def _expansion_at(self, integrand: Expression, sides: Sides, ends: tuple[End | None, ...]) -> acb:
        self._effort.spend(EXPANSION_COST)
        edges = [index for index, end in enumerate(ends) if end]
        if (key := (integrand, ends)) not in self._far:
            for name, end in zip(self._names, ends, strict=True):
                integrand = end.sent_to_infinity(integrand, name) if end else integrand
            self._far[key] = integrand
        rest = {name: side for name, side, end in zip(self._names, sides, ends, strict=True) if not end}
        balls = dict(zip(rest, self._balls(tuple(rest.values())), strict=True))
        volume = _volume(tuple(rest.values()))
        region = region_beyond({self._names[index]: self._depth(sides[index]) for index in edges})
        with suppress(UnboundedError):
            return integral_over(region, Expander(region, {**balls, **self._bounded}, 3)(self._far[key])) * volume
        return UNDEFINED

    def _nodes_needed(self, sides: Sides, index: int, volume: arb) -> tuple[int, arb] | None:
        """Returns the number of nodes for one variable, with a bound on their error. None if it is too large."""
        best = None
        for ellipse in ELLIPSES:
            if (height := self._height(sides, index, ellipse)) is None:
                break
            rho = arb(ellipse)
            error = volume * height * 32 / 15 / (rho * rho - 1)  # of one node; each further one divides it by rho**2
            excess = float((error / self._tolerance).max(arb(1)).log().mid())
            count = 1 + math.ceil(excess / (2 * math.log(ellipse)) + 1e-6)
            if best and count >= best[0]:
                break
            best = count, (error / rho ** (2 * count - 2)).upper()
            if count <= 3:
                break
        return best if best and best[0] <= MAX_NODES else None

    def _height(self, sides: Sides, index: int, ellipse: float) -> arb | None:
        """Returns a bound on the modulus while one variable lies in a Bernstein ellipse, if it is holomorphic there."""
        if (key := (sides, index, ellipse)) not in self._heights:
            self._heights[key] = self._height_by_balls(sides, index, ellipse)
        return self._heights[key]

    def _height_by_balls(self, sides: Sides, index: int, ellipse: float) -> arb | None:
        whole: list[Rectangle] = [(0, 0, 1, 0)] * len(sides)
        major, minor = (math.ceil(32 * (ellipse + side / ellipse) + 0.01) / 64 for side in (1, -1))
        whole[index] = (0, 0, major, minor)
        scales = [side.centre_and_radius() for side in sides]
        most_splits = len(sides) + 2 + (len(sides) - 1) * self._bits // 28 * (self._bits > SHARP_FROM)
        height, allowed = arb(0), 2**most_splits
        waiting = [(whole, 0)]
        while waiting:
            rectangles, splits = waiting.pop()
            pairs = zip(scales, rectangles, strict=True)
            value = self._at([c + r * acb(arb(x, dx), arb(y, dy)) for (c, r), (x, y, dx, dy) in pairs])
            allowed -= 1
            if value.is_finite():
                height = height.max(value.abs_upper())
            elif allowed < 0 or splits > most_splits:
                return None
            else:
                waiting += [(each, splits + 1) for each in _halved(rectangles)]
        return height.upper()

    def _sum(self, sides: Sides, counts: Sequence[int]) -> acb:
        """Returns Gauss's sum, from floating point if that is accurate enough."""
        from symint.core.numerics import grids  # It needs NumPy, which is slow to import.

        if self._bits <= grids.MAX_BITS and math.prod(counts) > FEW_NODES:
            ranges = [(float(low), float(high)) for low, high in sides]
            value = grids.product_rule(self._curve.expression, self._names, ranges, counts)
            if value.is_finite() and value.rad() <= 8 * self._tolerance:
                self._effort.spend(FEW_NODES)
                return value
        return self._gauss(sides, counts)

    def _gauss(self, sides: Sides, counts: Sequence[int], of_modulus: bool = False) -> acb:
        self._effort.spend(math.prod(counts))
        scaled = []
        for side, count in zip(sides, counts, strict=True):
            centre, radius = side.centre_and_radius()
            scaled.append([(acb(centre + radius * node), radius * weight) for node, weight in _rule(count, ctx.prec)])
        inner, *outer = scaled
        total = acb(0)
        for chosen in product(*outer):
            curve = self._curve.given({name: place for name, (place, _) in zip(self._names[1:], chosen, strict=True)})
            terms = (curve(place) * weight for place, weight in inner)
            line = sum(map(abs, terms) if of_modulus else terms, acb(0))
            total += math.prod((weight for _, weight in chosen), start=line)
        return total


def _halved(rectangles: list[Rectangle]) -> Iterator[list[Rectangle]]:
    """Halves the longest side of any of them. All numbers are short dyadic ones, so floats hold them exactly."""
    index = max(range(len(rectangles)), key=lambda each: max(rectangles[each][2:]))
    x, y, dx, dy = rectangles[index]
    for side in (-0.5, 0.5):
        half = (x + side * dx, y, dx / 2, dy) if dx >= dy else (x, y + side * dy, dx, dy / 2)
        yield [*rectangles[:index], half, *rectangles[index + 1 :]]
