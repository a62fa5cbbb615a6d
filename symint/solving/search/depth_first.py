"""Walks the graph of goals depth first, within an allowance, and yields one solution after another.

This order suits methods that are slow and answers that may be refused: a move is worked out only when it is wanted,
and a move is dropped at the first of its parts that fails.
"""

from abc import abstractmethod
from collections.abc import Iterable, Iterator

from symint.solving.search.graph import AnyMove, Graph, Key, Node, Solution


class DepthFirstSearch(Graph[Key, AnyMove, Node[AnyMove]]):
    def __init__(self) -> None:
        super().__init__()
        self._unmade: dict[tuple[Key, str], Iterator[AnyMove]] = {}  # the moves that each rule has yet to make

    @abstractmethod
    def rules_for(self, key: Key) -> Iterable[tuple[str, int]]:
        """Returns the id and the cost of each rule to try on a goal, in order."""

    @abstractmethod
    def apply(self, rule: str, key: Key) -> Iterator[AnyMove]:
        """Yields a rule's moves for a goal."""

    def new_goal(self, key: Key) -> Node[AnyMove]:
        return Node()

    def solutions(
        self, key: Key, allowance: int, path: tuple[Key, ...] = (), skip: str | None = None
    ) -> Iterator[Solution[AnyMove]]:
        """Yields the solutions in which no chain of rules costs more than the allowance.

        `path` holds the goals that led to this one. The rule `skip` is left out for this goal, but not for its parts.
        """
        for rule, cost in () if key in path else self.rules_for(key):
            for move in self._moves(key, rule) if cost <= allowance and rule != skip else ():
                is_solved = all(self._solve(part, allowance - cost, (*path, key)) for part in self.parts(move))
                if is_solved and (solution := self.solution_by(rule, move)):
                    yield solution

    def _solve(self, key: Key, allowance: int, path: tuple[Key, ...]) -> bool:
        if not (goal := self.goal(key)).solution:
            goal.solution = next(self.solutions(key, allowance, path), None)
        return goal.solution is not None

    def _moves(self, key: Key, rule: str) -> Iterator[AnyMove]:
        """Yields the moves that a rule has made for a goal already, and then asks it for more."""
        made = self.goal(key).moves.setdefault(rule, [])
        if (key, rule) not in self._unmade:
            self._unmade[key, rule] = self.apply(rule, key)
        index = 0
        while True:
            if index == len(made):
                if (move := next(self._unmade[key, rule], None)) is None:
                    return
                made.append(move)
            yield made[index]
            index += 1
