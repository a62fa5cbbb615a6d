"""A derivation as nested steps. Each integral that a step leaves is worked out below it, one level deeper."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import cast

from symint.core.expression import ONE, Expression, X
from symint.core.expression.collecting import distribute, replaced
from symint.core.expression.limits import GIVES_UP
from symint.presenting.classroom.working import Board, working
from symint.presenting.narration import scaled, shown, unused_letters, write_move
from symint.presenting.result import Line, Step
from symint.presenting.simplify.polish import Polisher
from symint.presenting.steps import Written, integral, step
from symint.solving.rules.general import parts
from symint.solving.rules.moves import Move, Part, U
from symint.solving.search.best_first import Goal, Search, Solution


def write_lesson(
    search: Search, root: Goal, given: Expression, answer: Expression, names: Mapping[str, str]
) -> list[Step]:
    """`given` and `answer` are in the caller's symbols already, which `names` leads back to."""
    whole = integral(given, names["x"]), Written.of(answer)
    steps = list(_Lesson(search, names, root.integrand, *whole).steps(root.integrand, (names["x"],), 0))
    is_finished = steps[-1]["depth"] == 0 and steps[-1]["after"] == whole[1].text
    return steps if is_finished else [*steps, _step("put together and simplify", *whole, 0, [])]


def _step(rule: str, before: Written, after: Written, depth: int, lines: list[Written]) -> Step:
    written = [Line(text=text, latex=latex) for text, latex in lines]
    return step(rule, before, after, "rules") | {"depth": depth, "working": written}


class _Lesson:
    def __init__(
        self, search: Search, names: Mapping[str, str], root: Expression, given: Written, answer: Written
    ) -> None:
        self._search, self._names, self._root, self._given, self._final = search, names, root, given, answer
        self._shown: set[tuple[Expression, str]] = set()

    def steps(self, integrand: Expression, variables: tuple[str, ...], depth: int) -> Iterator[Step]:
        """`variables` are those of this integral and of the ones around it, its own last."""
        if (integrand, variables[-1]) in self._shown:
            return
        self._shown.add((integrand, variables[-1]))
        rule, _, move, _ = self._solution(integrand)
        if rule == "parts, twice":
            yield from self._cycle(integrand, variables, depth)
            return
        board = self._board(rule, integrand, move, variables)
        yield from self._move(rule, board, variables, depth)
        for part in move.parts:
            inner = variables if part.at is X else (*variables, board.new_variable)
            yield from self.steps(part.integrand, inner, depth + 1)
        if len(move.parts) == 1 and (part := move.parts[0]).at is not X:
            changed = integral(shown(part.integrand, {**board.names, "x": board.new_variable}), board.new_variable)
            lines = [
                board.equation(changed, replaced(self._answer(part.integrand), {X: U})),
                board.equation(U, part.at),
            ]
            yield _step("substitute back", self._integral(board), self._result(board), depth, lines)

    def _solution(self, integrand: Expression) -> Solution:
        return cast(Solution, self._search.goals[integrand].solution)

    def _answer(self, integrand: Expression) -> Expression:
        polisher = Polisher(integrand, self._search.samples)
        return polisher.real(polisher.short(self._solution(integrand).answer))

    def _board(self, rule: str, integrand: Expression, move: Move, variables: tuple[str, ...]) -> Board:
        angles = ["theta", "phi"] if rule == "trigonometric substitution" else []
        names = {**self._names, **{f"outer{index}": each for index, each in enumerate(variables)}, "x": variables[-1]}
        letter = next(each for each in (*angles, *unused_letters(names)) if each not in names.values())
        return Board(integrand, move, names, letter, lambda lemma: self._solution(lemma).answer)

    def _integral(self, board: Board) -> Written:
        return self._given if self._is_root(board) else integral(shown(board.integrand, board.names), board.names["x"])

    def _result(self, board: Board) -> Written:
        return self._final if self._is_root(board) else board.write(self._answer(board.integrand))

    def _is_root(self, board: Board) -> bool:
        return board.integrand is self._root and board.names["x"] == self._names["x"]

    def _move(self, rule: str, board: Board, variables: tuple[str, ...], depth: int) -> Iterator[Step]:
        """Its step, and those that find v for parts, if that takes more than one."""
        move, lines = board.move, list[Written]()
        with suppress(*GIVES_UP):
            lines = working(rule, board)
        after = write_move(move, board.names, board.new_variable) if move.parts else self._result(board)
        yield _step(rule, self._integral(board), after, depth, lines)
        for lemma in board.move.lemmas:
            if (solution := self._solution(lemma)).move.parts or solution.move.lemmas:
                yield from self.steps(lemma, variables, depth + 1)

    def _cycle(self, integrand: Expression, variables: tuple[str, ...], depth: int) -> Iterator[Step]:
        """Parts, parts again, and then the equation that the integral has come back in."""
        first, second, ratio = next(parts.cycles(integrand, self._search))
        board = self._board("parts", integrand, first, variables)
        yield from self._move("parts", board, variables, depth)
        scale, middle, _ = first.parts[0]
        yield from self._move("parts", self._board("parts", middle, second, variables), variables, depth + 1)
        whole, known = self._integral(board), distribute(first.known + scale * second.known)
        returned = write_move(Move(known, (Part(ratio, integrand, X),)), board.names, board.new_variable)
        gathered = scaled(shown(distribute(ONE - ratio), board.names), whole)
        lines = [board.equation(whole, returned), board.equation(gathered, known)]
        yield _step("solve for the integral", whole, self._result(board), depth, lines)
