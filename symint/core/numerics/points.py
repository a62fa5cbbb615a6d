"""Points that are special in no way, and the intervals that they are drawn from."""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import count
from random import Random
from typing import NamedTuple, cast

_SCALES = [Fraction(2) ** bits for bits in (-1, 0, 1, -2, 2, 3, -4, 5, 8, -9, 13, 20, -20)]
_RANDOM_BITS = 36  # enough to rule out a coincidence such as a + d = b + c, and few enough for a float
_FAR_INTEGER, _ORDINARY = 19, Fraction(2)


@lru_cache(maxsize=64)
def generic_setting(names: frozenset[str]) -> Mapping[str, Fraction]:
    """Values of an ordinary size that rise in alphabetical order, with no simple relation among them."""
    random = Random(0)
    starts = (Fraction(5 + 2 * rank, 4) for rank in count())
    return {name: _part_way(start, Fraction(1, 4), random) for name, start in zip(sorted(names), starts, strict=False)}


class Piece(NamedTuple):
    """An open interval on one side of zero. A missing end is infinite."""

    low: Fraction | None
    high: Fraction | None

    @property
    def inner_end(self) -> Fraction:
        """The end that is nearer to zero."""
        low, high = self
        if low is None or high is None:
            return cast(Fraction, high if low is None else low)
        (a, b), (c, d) = low.as_integer_ratio(), high.as_integer_ratio()  # Whole numbers are quicker than fractions.
        return low if abs(a) * d <= abs(c) * b else high

    @property
    def side(self) -> int:
        return 1 if self.inner_end is self.low else -1

    def holds(self, place: Fraction) -> bool:
        return (self.low is None or self.low < place) and (self.high is None or place < self.high)

    def inside(self, random: Random) -> Fraction:
        """A generic place of an ordinary size."""
        start = self.inner_end
        reach = abs(start) / 4 if abs(start.numerator) > 8 * start.denominator else _ORDINARY
        if self.low is not None and self.high is not None:
            reach = min(reach, self.high - self.low)
        return _part_way(start, reach if start is self.low else -reach, random)

    def across(self, random: Random) -> list[Fraction]:
        """Places all over it: two of an ordinary size, then one for each magnitude, then one close to each end."""
        scattered = [_part_way(Fraction(0), self.side * scale, random) for scale in _SCALES]
        ends = [(end, inward) for end, inward in zip(self, (1, -1), strict=True) if end is not None]
        close = [_part_way(end, inward * Fraction(abs(end) or 1, 2**36), random) for end, inward in ends]
        return [self.inside(random), self.inside(random), *filter(self.holds, scattered + close)]

    def integers(self) -> list[Fraction]:
        """Its ends if they are whole, the whole numbers next to them, and one that is further in."""
        ends = [end for end in self if end is not None]
        near = {Fraction(round(end) + step) for end in ends for step in range(-2, 3)}
        near.add(Fraction(round(self.inner_end) + self.side * _FAR_INTEGER))
        return sorted((whole for whole in near if self.holds(whole) or whole in ends), key=lambda each: abs(each - 2))


PROBES = [Fraction(numerator, 2**12) for numerator in (2987, 9571, -1789)]  # the first values of x to try


def _part_way(start: Fraction, reach: Fraction, random: Random) -> Fraction:
    """From 1/4 to 7/8 of the way from `start` to `start + reach`. Its denominator is a power of 2."""
    # In whole numbers, which are far quicker than fractions.
    (a, b), (c, d), (e, f) = (each.as_integer_ratio() for each in (start, reach, random.uniform(0.25, 0.875)))
    above, below, shift = a * d * f + b * c * e, b * d * f, _RANDOM_BITS + d.bit_length() - c.bit_length()
    if shift < 0:
        return Fraction((above // (below << -shift) | 1) << -shift)
    return Fraction((above << shift) // below | 1, 1 << shift)
