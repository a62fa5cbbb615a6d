"""A double-exponential rule in floats, which evaluates an elementary integrand at all of its nodes at once.

It takes about a millisecond, so a value is compared with it first. Where they agree, no slower rule need look for a
contradiction. Rounding may spoil it, so a disagreement shows nothing, and it never confirms a value or gives a digit.
"""

from collections.abc import Iterable
from contextlib import suppress

import numpy as np
from flint import acb, arb
from numpy.typing import NDArray

from symint.core.algebra.shapes import varying_nodes
from symint.core.expression import INFINITY, MINUS_INFINITY, ZERO, Call, Expression, terms_of
from symint.core.expression.functions import ELEMENTARY_NAMES
from symint.core.expression.primitives import has_step, to_primitives
from symint.core.numerics.balls import Point
from symint.core.numerics.floats import Values, evaluate
from symint.core.numerics.quadrature import Estimate
from symint.reasoning.calculus.cases import FAILS, PointCase
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.pieces import pieces_of

_STEP = 1 / 128
_TIMES = np.arange(-640, 641) * _STEP
_OFFSETS = np.exp(np.pi / 2 * np.sinh(_TIMES))  # These are the nodes on the half line from 0.
_WEIGHTS = _OFFSETS * np.pi / 2 * np.cosh(_TIMES) * _STEP
_EDGE = 8  # The terms at this many outermost nodes must be negligible.


class _UnsettledError(Exception):
    """The rule did not converge, or the integrand is not one for it."""


def screen(integrals: Iterable[Integral], setting: Point, bits: int) -> Estimate | None:
    """Returns the sum of the integrals to `bits` bits of the integral of the modulus, or None."""
    case, tolerance = PointCase(setting), 2.0**-bits
    with suppress(_UnsettledError, OverflowError, *FAILS), np.errstate(all="ignore"):
        point = {name: np.complex128(value) for name, value in setting.items()}
        pieces = [piece for integral in integrals for piece in _pieces(integral, case)]
        rows = [row for piece in pieces for row in _weighted_terms(piece, point, tolerance)]
        if size := float(sum(abs(row).sum() for row in rows)):
            value, blur = complex(sum(row.sum() for row in rows)), arb(0, size * tolerance)
            return Estimate(acb(value) + acb(blur, blur), arb(size), "double-exponential")
    return None


def _pieces(integral: Integral, case: PointCase) -> list[Integral]:
    """Cuts the interval at each step and corner, since the nodes could miss a narrow stretch between two of them."""
    is_reversed = integral.low is INFINITY or integral.high is MINUS_INFINITY
    primitive = to_primitives(integral.integrand)
    names = {node.label for node in varying_nodes(primitive) if isinstance(node, Call)}
    if is_reversed or not names <= ELEMENTARY_NAMES:
        raise _UnsettledError
    if not (has_step(primitive) or "Abs" in names):
        return [integral]
    if integral.is_finite and case.sign(integral.high - integral.low) <= 0:
        raise _UnsettledError
    return list(pieces_of(integral, case))


def _weighted_terms(piece: Integral, point: dict[str, np.complex128], tolerance: float) -> list[Values]:
    """Returns the rule's terms for the piece, once the rule has converged on each term of the integrand.

    A narrow peak that is a term of its own is thereby not lost beside the others.
    """
    if piece.integrand is ZERO:
        return []
    places, weights = _nodes(piece, point)
    known: dict[Expression, Values] = {}
    whole = _trimmed(evaluate(piece.integrand, {**point, "x": places + 0j}, known) * weights)
    terms = terms_of(piece.integrand)
    parts = (_trimmed(evaluate(term, {**point, "x": places + 0j}, known) * weights) for term in terms[1:] and terms)
    if not all(_has_converged(row, tolerance) for row in (whole, *parts)):
        raise _UnsettledError
    return [whole]


def _nodes(piece: Integral, point: dict[str, np.complex128]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    if piece.low is MINUS_INFINITY and piece.high is INFINITY:
        return _OFFSETS - 1 / _OFFSETS, _WEIGHTS * (1 + _OFFSETS**-2)
    low, high = (0j if end in (MINUS_INFINITY, INFINITY) else complex(evaluate(end, point, {})) for end in piece.ends)
    if low.imag or high.imag:
        raise _UnsettledError
    if piece.high is INFINITY:
        return low.real + _OFFSETS, _WEIGHTS
    if piece.low is MINUS_INFINITY:
        return high.real - _OFFSETS, _WEIGHTS
    width = (high - low).real
    places = np.where(_OFFSETS < 1, low.real + width / (1 + 1 / _OFFSETS), high.real - width / (1 + _OFFSETS))
    return places, width * _WEIGHTS / (1 + _OFFSETS) ** 2


def _trimmed(row: Values) -> Values:
    """Returns the terms with zeros beyond the first that overflows on each side, if those before it are negligible."""
    lost, middle = np.flatnonzero(~np.isfinite(row)), len(row) // 2
    first, last = max(lost[lost <= middle], default=-1) + 1, min(lost[lost >= middle], default=len(row))
    kept = abs(row[first:last])
    if len(kept) < 4 * _EDGE or not max(kept[:_EDGE].max(), kept[-_EDGE:].max()) < 1e-13 * kept.sum():
        raise _UnsettledError
    return np.concatenate([np.zeros(first), row[first:last], np.zeros(len(row) - last)])


def _has_converged(row: Values, tolerance: float) -> bool:
    """Whether the rule with twice the step agrees."""
    return bool(abs(row[::2].sum() - row[1::2].sum()) < tolerance * abs(row).sum())
