"""Integer relations among real numbers, by lattice reduction. A relation that is found is only a guess."""

import math
from collections.abc import Sequence

from flint import arb, fmpz_mat

from symint.core.numerics.precision import precision

SPARE_BITS = 40  # a relation must explain this many more bits than its coefficients hold


def integer_relation(numbers: Sequence[arb], bits: int) -> list[int] | None:
    """Small whole weights, the first of them not zero, whose sum with the numbers vanishes to so many bits."""
    with precision(bits + 64):
        largest = max(abs(each).mid() for each in numbers)
        if not (largest > 0 and all(each.is_finite() for each in numbers)):
            return None
        scaled = [int((each * arb(2) ** bits / largest).mid().floor().unique_fmpz() or 0) for each in numbers]
    count = len(numbers)
    lattice = fmpz_mat([[int(row == column) for column in range(count)] + [scaled[row]] for row in range(count)])
    for *weights, error in (list(map(int, row)) for row in lattice.lll().tolist()):
        cost = sum(math.log2(1 + 2 * abs(weight)) for weight in weights)
        if weights[0] and abs(error) <= 4 * sum(map(abs, weights)) and cost + count + SPARE_BITS <= bits:
            return weights
    return None
