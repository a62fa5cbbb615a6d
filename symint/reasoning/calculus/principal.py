"""Cauchy's principal value as a sum of ordinary integrals: the two sides of a pole are folded onto each other."""

from itertools import pairwise

from symint.core.expression import INFINITIES, INFINITY, MINUS_INFINITY, ONE, Expression, X
from symint.core.expression.collecting import collect, distribute
from symint.reasoning.assumptions.questions import Truth
from symint.reasoning.calculus.cases import Case
from symint.reasoning.calculus.convergence import converges_at
from symint.reasoning.calculus.integrals import Integral, at, order
from symint.reasoning.calculus.pieces import pieces_of


def folded(pieces: list[Integral], case: Case) -> list[Integral]:
    """The pieces come from left to right. Over the whole line, the two tails are folded too."""
    pieces, folds = list(pieces), []
    for index, (left, right) in enumerate(pairwise(list(pieces))):
        if converges_at(left.integrand, pole := left.high, -1, case) is not Truth.TRUE:
            gaps = [distribute((piece.high - piece.low) / 2) for piece in (left, right) if piece.is_finite] or [ONE]
            radius = gaps[0] if order(gaps[0], gaps[-1], case) <= 0 else gaps[-1]
            both = collect(at(left.integrand, 2 * pole - X) + right.integrand)
            folds.append(Integral(both, pole, distribute(pole + radius)))
            pieces[index] = pieces[index]._replace(high=distribute(pole - radius))
            pieces[index + 1] = right._replace(low=distribute(pole + radius))
    first, last = pieces[0], pieces[-1]
    is_whole_line = first.low is MINUS_INFINITY and last.high is INFINITY
    if is_whole_line and converges_at(last.integrand, INFINITY, -1, case) is not Truth.TRUE:
        reach = _reach([collect(-first.high), last.low], case)
        folds.append(Integral(collect(at(first.integrand, -X) + last.integrand), reach, INFINITY))
        pieces[0] = first._replace(low=collect(-reach))
        pieces[-1] = pieces[-1]._replace(high=reach)
    kept = (each for each in (*pieces, *folds) if order(each.high, each.low, case))
    return [piece for each in kept for piece in pieces_of(each, case)]


def _reach(ends: list[Expression], case: Case) -> Expression:
    """Returns a place that lies beyond each of the ends."""
    reach: Expression = ONE
    for end in (end for end in ends if end not in INFINITIES):
        reach = distribute(end + 1) if order(end, reach, case) >= 0 else reach
    return reach
