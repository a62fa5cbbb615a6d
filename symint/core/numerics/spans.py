"""Whether one function is a linear combination of others, by elimination on values. This steers; it proves nothing."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from flint import arb, arb_mat

from symint.budget import check_time
from symint.core.expression import Expression
from symint.core.numerics.balls import Evaluator, sign_of
from symint.core.numerics.points import generic_setting
from symint.core.numerics.precision import precision

SPARE_POINTS = 2
LARGEST = 2.0**64


class Stretch(NamedTuple):
    start: Fraction
    width: Fraction


# Each is short, so that a root seldom changes its branch there.
USUAL = Stretch(Fraction(309, 1024), Fraction(1, 4))
OTHERS = [Stretch(Fraction(start, 1024), Fraction(abs(start), 16384)) for start in (1391, 941, 5387, 23, -431, -1723)]


def tame_stretch(function: Expression) -> Stretch | None:
    """Returns the first stretch on which a function of primitives has values that are precise, and not huge or tiny."""
    evaluate, setting = Evaluator(function), generic_setting(function.symbols - {"x"})
    for start, width in (USUAL, *OTHERS):
        values = (evaluate({**setting, "x": start + width * third / 3}, 192)[0] for third in (0, 1, 3))
        if all(value.rel_accuracy_bits() > 100 and 1 / LARGEST < abs(value) < LARGEST for value in values):
            return Stretch(start, width)
    return None


def weights_of(target: Expression, functions: Sequence[Expression], stretch: Stretch = USUAL) -> dict[int, arb] | None:
    """The real weights that are not zero, by index, for fixed positive parameters. Earlier functions are preferred.
    All are made of primitives, in `x`."""
    evaluate = Evaluator(*functions, target)
    names = target.symbols.union(*(each.symbols for each in functions)) - {"x"}
    setting = generic_setting(names)
    last, bits = len(functions), 192 + 16 * len(functions)
    places = (stretch.start + stretch.width * Fraction(row, last + SPARE_POINTS) for row in range(last + SPARE_POINTS))
    values = [evaluate({**setting, "x": place}, bits) for place in places]
    usable = [column for column in range(last + 1) if all(row[column].is_finite() for row in values)]
    if last not in usable:
        return None
    parts = [[each.real for each in row] for row in values]
    parts += [[each.imag for each in row] for row in values if not all(each.imag.is_zero() for each in row)]
    pivots: dict[int, arb_mat] = {}
    with precision(bits):
        rows = [arb_mat([row]) for row in parts]
        for column in usable[:-1]:
            check_time()
            if (place := next((index for index, row in enumerate(rows) if sign_of(row[0, column])), None)) is not None:
                pivot = (first := rows.pop(place)) * (1 / first[0, column])
                rows = [row - pivot * row[0, column] for row in rows]
                pivots = {index: row - pivot * row[0, column] for index, row in pivots.items()} | {column: pivot}
    if any(sign_of(row[0, last]) or not row[0, last].rad() < 1e-15 for row in rows):
        return None
    return {column: row[0, last] for column, row in pivots.items() if sign_of(row[0, last])}
