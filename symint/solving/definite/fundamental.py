"""The fundamental theorem of calculus, applied between the breaks of the integrand and of its antiderivative."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TypeAlias

from symint.core.expression import INFINITIES, ZERO, Expression, Root, RootSum, X, add, nodes, symbol
from symint.core.expression.collecting import collect
from symint.core.expression.derivative import derivative
from symint.core.expression.primitives import cuts, poles, to_primitives
from symint.core.numerics.balls import is_nonzero
from symint.presenting.simplify.polish import Polisher
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS, Case, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.convergence import DivergesError
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.limits import limit
from symint.reasoning.calculus.pieces import pieces_of
from symint.reasoning.calculus.places import is_approximate
from symint.solving.definite.moves import Context, Move, Moves, Taken
from symint.solving.rules.samples import Samples
from symint.solving.search.best_first import Frontier, Search
from symint.solving.search.quick import NEAR, SHORT_SEARCH
from symint.verification.claim import Claim
from symint.verification.exact import reduce_difference

Finder: TypeAlias = Callable[[Expression, Samples], Expression | None]  # of an antiderivative, which is not yet checked


def by_search(reach: float, effort: float = float("inf")) -> Finder:
    def find(integrand: Expression, samples: Samples) -> Expression | None:
        search = Search(samples, (), 0, effort)
        Frontier(search, root := search.goal(integrand)).advance(reach)
        return root.solution and root.solution.answer

    return find


class Theorem:
    """For the pieces of one integral. The case stays exact only if each antiderivative is proved."""

    def __init__(self, find: Finder, case: Case, wants_proof: bool = True) -> None:
        self._find, self._case, self._wants_proof = find, case, wants_proof
        self._found: dict[Expression, Expression | None] = {}

    def apply(self, piece: Integral) -> Move:
        """Raises `UndecidedError` if no antiderivative or no limit is found, and `DivergesError` on a proof."""
        if piece.integrand is ZERO:
            return Move("the integrand is zero")
        if any(map(is_approximate, piece.ends)):
            raise UndecidedError
        antiderivative = self._antiderivative(piece)
        own = poles(to_primitives(piece.integrand))
        for pole in poles(to_primitives(antiderivative)):
            if pole.symbols and "x" not in pole.symbols and pole not in own:
                self._case.exclude(pole)
        taken = [
            Taken(part.integrand, end, side, limit(part.integrand, end, side, self._case))
            for part in self._continuous_parts(piece.of(antiderivative))
            for end, side in zip(part.ends, (1, -1), strict=True)
        ]
        for each in (each for each in taken if each.limit.kind != "finite"):
            raise (
                DivergesError(each.place)
                if self._case.findings.is_exact and each.place in piece.ends
                else UndecidedError
            )
        value = simplify(add(*(-each.side * each.limit.value for each in taken)), self._case)
        if any(isinstance(node, Root) for node in nodes(value)):
            raise UndecidedError
        return Move("fundamental theorem", value, antiderivative=antiderivative, limits=tuple(taken))

    def _continuous_parts(self, antiderivative: Integral) -> list[Integral]:
        """If its breaks are not found it is taken to have none, and quadrature must then confirm the value."""
        with suppress(*FAILS):
            if not any(isinstance(node, RootSum) for node in nodes(antiderivative.integrand)):
                parts = pieces_of(antiderivative, self._case)
                if not any(is_approximate(part.low) for part in parts):
                    return parts
        self._case.findings.is_exact = False
        return [antiderivative]

    def _antiderivative(self, piece: Integral) -> Expression:
        sides = zip(piece.ends, "><", strict=True)
        within = [Relation(X - end, side) for end, side in sides if end not in INFINITIES]
        known = [*self._case.assumptions.relations, *(each for each in within if each.expression.symbols == {"x"})]
        for integrand in self._forms(piece):
            samples = Samples(integrand, [*known, *self._signs(piece)])
            if integrand not in self._found or self._fails(self._found[integrand], piece):
                self._found[integrand] = self._find(integrand, samples)
            if (raw := self._found[integrand]) is not None:
                break
        else:
            raise UndecidedError
        polisher = Polisher(integrand, samples)
        short = polisher.short(raw)
        for candidate in dict.fromkeys([collect(polisher.real(short)), short, raw]) if self._wants_proof else ():
            claim = Claim.of(piece.integrand, candidate, "x", known)
            if reduce_difference(claim).proved or reduce_difference(claim, deeply=True).proved:
                return candidate
        if self._fails(short, piece):
            raise UndecidedError
        self._case.findings.is_exact = False
        return short

    def _fails(self, candidate: Expression | None, piece: Integral) -> bool:
        """It may hold on another piece only, and quadrature does not feel a piece that adds little."""
        return candidate is not None and is_nonzero(
            piece.sample(self._case).ball(derivative(candidate, "x") - piece.integrand)
        )

    def _forms(self, piece: Integral) -> Iterator[Expression]:
        """On one piece, a root or a logarithm can often be taken apart."""
        yield piece.integrand
        if cuts(to_primitives(piece.integrand)):
            yield piece.simplified(self._case).integrand

    def _signs(self, piece: Integral) -> Sequence[Relation]:
        """They steer the search to the form that is real in this case."""
        names = sorted(piece.integrand.symbols & self._case.setting.keys() - {"x"})
        return [Relation(symbol(name), "<") for name in names if self._case.setting[name] < 0]


def by_antiderivative(integral: Integral, context: Context) -> Moves:
    theorem = Theorem(by_search(NEAR, SHORT_SEARCH), context.case, wants_proof=False)
    if context.pieces(integral) == [integral]:
        with suppress(DivergesError):
            yield theorem.apply(integral)
