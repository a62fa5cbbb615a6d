"""Searches the methods for a value, with ever longer chains of them. What it finds is not yet checked."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from symint.core.expression import ZERO, Expression, add
from symint.reasoning.calculus.cases import FAILS, Case, Findings, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.pieces import pieces_of
from symint.solving.definite import (
    fourier,
    fundamental,
    gaussians,
    mellin,
    reductions,
    residues,
    substitutions,
    symmetry,
    termwise,
)
from symint.solving.definite.moves import Method, Move

MAX_SIZE = 400


class Entry(NamedTuple):
    method: Method
    cost: int = 0  # of the chain's allowance, for a method that leaves other integrals


CATALOGUE = (
    Entry(symmetry.by_reflection, 1),
    Entry(gaussians.by_completing_the_square),
    Entry(mellin.by_transforms),
    Entry(termwise.by_series),
    Entry(residues.along_the_line),
    Entry(residues.around_the_circle),
    Entry(residues.around_the_keyhole),
    Entry(fourier.by_coefficients),
    Entry(reductions.by_frullani),
    Entry(fundamental.by_antiderivative),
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


class Derivation(NamedTuple):
    value: Expression
    moves: tuple[tuple[Integral, Move], ...]
    findings: tuple[Findings, ...]  # what the moves decided about the parameters


class _Lazy:
    """One method's moves for one integral, each worked out when it is first wanted."""

    def __init__(self, moves: Iterator[Move], case: Case) -> None:
        self._moves, self._case = moves, case
        self._found: list[tuple[Move, Findings]] = []

    def __iter__(self) -> Iterator[tuple[Move, Findings]]:
        index = 0
        while index < len(self._found) or self._advance():
            yield self._found[index]
            index += 1

    def _advance(self) -> bool:
        with self._case.attempt() as findings, suppress(*FAILS):
            for move in self._moves:
                self._case.adopt(self._found[-1][1] if self._found else Findings())
                self._found.append((move, findings))
                return True
        return False


class Search:
    def __init__(self, case: Case, may_nest: bool = True) -> None:
        self.case, self._may_nest = case, may_nest
        self._moves: dict[tuple[Integral, Method], _Lazy] = {}
        self._pieces: dict[Integral, tuple[list[Integral], Findings]] = {}
        self._best: dict[Integral, Derivation] = {}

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

    def derivations(
        self, integral: Integral, allowance: int, path: tuple[Integral, ...] = (), skip: Method | None = None
    ) -> Iterator[Derivation]:
        if integral.integrand is ZERO or integral.low is integral.high:
            yield Derivation(ZERO, (), ())
            return
        for method, cost in CATALOGUE if integral.integrand.size <= MAX_SIZE and integral not in path else ():
            if cost <= allowance and method is not skip:
                if (integral, method) not in self._moves:
                    self._moves[integral, method] = _Lazy(method(integral, self), self.case)
                for move, findings in self._moves[integral, method]:
                    if found := self._completed(integral, move, allowance - cost, (*path, integral)):
                        yield found._replace(findings=(findings, *found.findings))

    def _completed(
        self, integral: Integral, move: Move, allowance: int, path: tuple[Integral, ...]
    ) -> Derivation | None:
        terms, moves, findings = [move.known], [(integral, move)], list[Findings]()
        for coefficient, part in move.parts:
            if (found := self._best.get(part) or next(self.derivations(part, allowance, path), None)) is None:
                return None
            self._best[part] = found
            terms.append(coefficient * found.value)
            moves += found.moves
            findings += found.findings
        return Derivation(add(*terms), tuple(moves), tuple(findings))
