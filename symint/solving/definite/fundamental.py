"""The fundamental theorem of calculus, applied between the breaks of the integrand and of its antiderivative."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TypeAlias

from symint.core.expression import ZERO, Expression, symbol
from symint.core.expression.derivative import derivative
from symint.core.expression.primitives import cuts, to_primitives
from symint.core.numerics.balls import is_nonzero
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS, Case, UndecidedError
from symint.reasoning.calculus.convergence import DivergesError
from symint.reasoning.calculus.fundamental import continuous_parts, rise_over
from symint.reasoning.calculus.integrals import Integral, is_approximate
from symint.reasoning.calculus.moves import Move
from symint.solving.definite.moves import Context, Moves
from symint.solving.rules.samples import Samples
from symint.solving.search.best_first import Frontier, Search
from symint.solving.search.quick import NEAR, SHORT_SEARCH

Finder: TypeAlias = Callable[[Expression, Samples], Expression | None]  # of an antiderivative, which is not yet checked
Speller: TypeAlias = Callable[[Expression, Expression, Samples], list[Expression]]  # of one, by preference


def by_search(reach: float, effort: float = float("inf")) -> Finder:
    def find(integrand: Expression, samples: Samples) -> Expression | None:
        search = Search(samples, (), 0, effort)
        Frontier(search, root := search.goal(integrand)).advance(reach)
        return root.solution and root.solution.answer

    return find


class Antiderivatives:
    """Finds antiderivatives for the pieces of one integral, and keeps each for the next piece."""

    def __init__(self, find: Finder, spell: Speller, case: Case) -> None:
        self._find, self._spell, self._case = find, spell, case
        self._found: dict[Expression, Expression | None] = {}

    def spellings(self, piece: Integral) -> list[Expression]:
        """Returns several forms of one antiderivative, the best first. Raises `UndecidedError` if none is found."""
        if piece.integrand is ZERO:
            return [ZERO]
        if any(map(is_approximate, piece.ends)):
            raise UndecidedError
        known = [*self._case.assumptions.relations, *piece.within(), *self._signs(piece)]
        for integrand in self._forms(piece):
            samples = Samples(integrand, known)
            if integrand not in self._found or self._fails(self._found[integrand], piece):
                self._found[integrand] = self._find(integrand, samples)
            if (raw := self._found[integrand]) is not None:
                return list(dict.fromkeys(self._spell(raw, integrand, samples)))
        raise UndecidedError

    def unproved_rise(self, piece: Integral, spellings: Sequence[Expression]) -> Move:
        """Applies the theorem with no proof. If the antiderivative's breaks are not found, it is taken to have none."""
        if piece.integrand is ZERO:
            return Move("the integrand is zero")
        antiderivative = next((each for each in spellings[-2:] if not self._fails(each, piece)), None)
        if antiderivative is None:
            raise UndecidedError
        parts = [piece.of(antiderivative)]
        with suppress(*FAILS):
            parts = continuous_parts(parts[0], self._case)
        try:
            return rise_over(piece, antiderivative, parts, self._case)
        except DivergesError:
            raise UndecidedError from None

    def _fails(self, candidate: Expression | None, piece: Integral) -> bool:
        """Whether an antiderivative is plainly wrong on this piece, as one found for another piece may be."""
        return candidate is not None and is_nonzero(
            piece.sample(self._case).ball(derivative(candidate, "x") - piece.integrand)
        )

    def _forms(self, piece: Integral) -> Iterator[Expression]:
        """Yields the integrand, and then its form with the roots and logarithms taken apart on this piece."""
        yield piece.integrand
        if cuts(to_primitives(piece.integrand)):
            yield piece.simplified(self._case).integrand

    def _signs(self, piece: Integral) -> Sequence[Relation]:
        """Returns the negative parameters, which steer the search to the form that is real in this case."""
        names = sorted(piece.integrand.symbols & self._case.setting.keys() - {"x"})
        return [Relation(symbol(name), "<") for name in names if self._case.setting[name] < 0]


def by_antiderivative(integral: Integral, context: Context) -> Moves:
    if context.pieces(integral) == [integral]:
        found = Antiderivatives(by_search(NEAR, SHORT_SEARCH), lambda raw, *_: [raw], context.case)
        yield found.unproved_rise(integral, found.spellings(integral))
