"""Raises the precision of a quadrature until it makes up for the cancellation within the integral."""

from collections.abc import Callable
from typing import TypeVar

from symint.core.numerics.balls import Point
from symint.core.numerics.quadrature import Estimate

Integrals = TypeVar("Integrals")

MAX_CANCELLED = 1_024  # bits by which a value may lie below the integral of the modulus
SPARE_BITS = 6  # a value that lacks no more than these is accepted


def relative(
    quadrature: Callable[[Integrals, Point, int], Estimate | None], integrals: Integrals, setting: Point, bits: int
) -> Estimate | None:
    """Returns the quadrature's result with about `bits` correct bits of the value itself.

    If the value is too close to zero for that, the finest result is returned, and its ball may hold zero. For an
    iterated integral, call `relative(partial(enclose_iterated, inner), outer, setting, bits)`.
    """
    found, extra = quadrature(integrals, setting, bits), 0
    while found and (accuracy := found.value.rel_accuracy_bits()) < bits - SPARE_BITS:
        if extra >= MAX_CANCELLED:
            break
        extra = min(MAX_CANCELLED, extra + (max(bits, 2 * extra) if found.value.contains(0) else bits - accuracy))
        if (finer := quadrature(integrals, setting, bits + extra)) is None:
            break
        found = finer
    return found
