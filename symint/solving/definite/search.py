"""The table of methods for definite integrals, and their use in the search. What it finds is not yet checked."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from symint.core.expression import ZERO, Expression, add
from symint.reasoning.calculus.cases import FAILS, Case, Findings, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.moves import Move
from symint.reasoning.calculus.pieces import pieces_of
from symint.solving.definite import (
    abel_plana,
    elliptic,
    faddeeva,
    fourier,
    fundamental,
    gaussians,
    logarithms,
    mellin,
    occupations,
    reductions,
    residues,
    sinusoids,
    substitutions,
    symmetry,
    termwise,
    turning_points,
)
from symint.solving.definite.moves import Method
from symint.solving.search.depth_first import DepthFirstSearch

MAX_SIZE = 400


class Entry(NamedTuple):
    method: Method
    cost: int = 0  # how much of a chain's allowance it takes, if it leaves other integrals


def _id_of(method: Method) -> str:
    return f"{method.__module__.rpartition('.')[2]}.{method.__name__}"


def by_id(*entries: Entry) -> dict[str, Entry]:
    return {_id_of(entry.method): entry for entry in entries}


# The methods are tried in this order.
CATALOGUE = {
    _id_of(entry.method): entry
    for entry in (
        Entry(symmetry.by_reflection, 1),
        Entry(gaussians.by_completing_the_square),
        Entry(gaussians.with_error_functions),
        Entry(mellin.by_transforms),
        Entry(termwise.by_series),
        Entry(residues.along_the_line),
        Entry(logarithms.along_the_line),
        Entry(residues.around_the_circle),
        Entry(residues.around_the_keyhole),
        Entry(turning_points.between_turning_points),
        Entry(fourier.by_coefficients),
        Entry(reductions.by_frullani),
        Entry(occupations.by_lerchs_function),
        Entry(abel_plana.by_abel_plana),
        Entry(sinusoids.by_anger_and_weber),
        Entry(sinusoids.by_mehler_and_dirichlet),
        Entry(faddeeva.by_faddeevas_function, 1),
        Entry(fundamental.by_antiderivative),
        Entry(elliptic.of_three_lines, 1),
        Entry(substitutions.by_glasser, 1),
        Entry(symmetry.by_lobachevsky, 1),
        Entry(symmetry.by_periodicity, 1),
        Entry(symmetry.by_doubling, 1),
        Entry(substitutions.of_an_exponential, 2),
        Entry(symmetry.by_halving, 1),
        Entry(substitutions.to_standard_limits, 1),
        Entry(reductions.piece_by_piece, 1),
        Entry(substitutions.of_an_angle, 2),
        Entry(substitutions.of_a_logarithm, 2),
        Entry(substitutions.of_a_power, 2),
        Entry(substitutions.from_the_other_end, 2),
        Entry(substitutions.to_the_centre, 2),
        Entry(symmetry.by_averaging, 2),
        Entry(reductions.term_by_term, 2),
        Entry(reductions.by_parts, 3),
        Entry(substitutions.to_an_angle, 3),
        Entry(reductions.under_the_sign, 3),
    )
}


class Derivation(NamedTuple):
    value: Expression
    moves: tuple[tuple[Integral, Move], ...]
    findings: tuple[Findings, ...]  # what the moves decided about the parameters


class _Noted(NamedTuple):
    """A move, with what was decided about the parameters in order to make it."""

    move: Move
    findings: Findings


class Search(DepthFirstSearch[Integral, _Noted]):
    """Applies the methods in one case of the parameters. It is also the `Context` that a method is given."""

    catalogue = CATALOGUE

    def __init__(self, case: Case, may_nest: bool = True) -> None:
        super().__init__()
        self.case, self._may_nest = case, may_nest
        self._pieces: dict[Integral, tuple[list[Integral], Findings]] = {}

    def pieces(self, integral: Integral) -> list[Integral]:
        if integral not in self._pieces:
            with self.case.attempt() as findings:
                self._pieces[integral] = pieces_of(integral, self.case), findings
        self.case.adopt(self._pieces[integral][1])
        return self._pieces[integral][0]

    def simplified(self, integral: Integral) -> Expression:
        form = integral.simplified(self.case).integrand
        pieces = [] if form is integral.integrand else self.pieces(integral)
        if any(piece != integral and piece.simplified(self.case).integrand is not form for piece in pieces):
            raise UndecidedError
        return form

    def value(self, integral: Integral, case: Case) -> Expression | None:
        inner = Search(case, may_nest=False)
        if not self._may_nest or (found := next(inner.derivations(integral, 2), None)) is None:
            return None
        for findings in found.findings:
            self.case.adopt(findings)
        return simplify(found.value, case)

    def derivations(self, integral: Integral, allowance: int, skip: Method | None = None) -> Iterator[Derivation]:
        """Yields one derivation after another. None starts with the method `skip`."""
        if _vanishes(integral):
            yield Derivation(ZERO, (), ())
            return
        for solution in self.solutions(integral, allowance, skip=_id_of(skip) if skip else None):
            steps = [(given, step.move) for given, step in self.steps(integral, solution)]
            moves = tuple((given, noted.move) for given, noted in steps)
            yield Derivation(solution.answer, moves, tuple(noted.findings for _, noted in steps))

    def rules_for(self, key: Integral) -> list[tuple[str, int]]:
        return [(rule, entry.cost) for rule, entry in self.catalogue.items()] if key.integrand.size <= MAX_SIZE else []

    def apply(self, rule: str, key: Integral) -> Iterator[_Noted]:
        """A method's later moves rest on what it decided for its earlier ones, so their findings include those."""
        moves, earlier = self.catalogue[rule].method(key, self), Findings()
        while True:
            move = None
            with self.case.attempt() as findings, suppress(*FAILS):
                move = next(moves, None)
                self.case.adopt(earlier)
            if move is None:
                return
            yield _Noted(move, earlier := findings)

    def parts(self, move: _Noted) -> list[Integral]:
        return [part for _, part in move.move.parts if not _vanishes(part)]

    def assemble(self, move: _Noted, answers: Sequence[Expression]) -> Expression:
        weights = [weight for weight, part in move.move.parts if not _vanishes(part)]
        return add(move.move.known, *(weight * answer for weight, answer in zip(weights, answers, strict=True)))


def _vanishes(integral: Integral) -> bool:
    return integral.integrand is ZERO or integral.low is integral.high
