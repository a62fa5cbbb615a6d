"""The graph of goals that a search builds, for integrals with limits and without.

A goal is an integral. A move rewrites it as a known part plus other integrals, which become goals too. A goal is
solved once all the parts of any one of its moves are. `best_first` and `depth_first` choose which move to try next.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, Self, TypeVar

from symint.core.expression import Expression

Key = TypeVar("Key", bound=Hashable)  # what identifies a goal: an integrand, or an integral with its limits
AnyMove = TypeVar("AnyMove")


class Solution(NamedTuple, Generic[AnyMove]):
    rule: str  # the id of the rule that made the move
    move: AnyMove
    answer: Expression


@dataclass(eq=False, kw_only=True)
class Node(Generic[AnyMove]):
    """What is known about one goal."""

    solution: Solution[AnyMove] | None = None
    moves: dict[str, list[AnyMove]] = field(default_factory=dict)  # by the rule's id
    users: list[tuple[Self, str, AnyMove]] = field(default_factory=list)  # the goals, rules and moves that wait for it


AnyNode = TypeVar("AnyNode", bound=Node[Any])


class Graph(ABC, Generic[Key, AnyMove, AnyNode]):
    """Holds each goal once, so that work on it serves every move that leads to it."""

    def __init__(self) -> None:
        self.goals: dict[Key, AnyNode] = {}

    @abstractmethod
    def new_goal(self, key: Key) -> AnyNode: ...

    @abstractmethod
    def parts(self, move: AnyMove) -> Sequence[Key]:
        """Returns the integrals that a move leaves."""

    def lemmas(self, move: AnyMove) -> Sequence[Key]:
        """Returns the integrals that were solved in order to make a move."""
        return ()

    @abstractmethod
    def assemble(self, move: AnyMove, answers: Sequence[Expression]) -> Expression | None:
        """Returns the answer that a move gives from the answers to its parts, or None if that cannot be worked out."""

    def goal(self, key: Key) -> AnyNode:
        if (goal := self.goals.get(key)) is None:
            goal = self.goals[key] = self.new_goal(key)
        return goal

    def solution_by(self, rule: str, move: AnyMove) -> Solution[AnyMove] | None:
        """Returns the solution that a move gives, if all its parts are solved."""
        solutions = [self.goals[part].solution for part in self.parts(move)]
        if not all(solutions):
            return None
        answer = self.assemble(move, [solution.answer for solution in solutions if solution])
        return None if answer is None else Solution(rule, move, answer)

    def settle(self, goal: AnyNode, rule: str, move: AnyMove) -> None:
        """Solves a goal by a move if its parts are solved, and then any goals that were waiting for that."""
        waiting = [(goal, rule, move)]
        while waiting:
            goal, rule, move = waiting.pop()
            if not goal.solution and (solution := self.solution_by(rule, move)):
                goal.solution = solution
                waiting += goal.users

    def steps(self, key: Key, solution: Solution[AnyMove] | None) -> Iterator[tuple[Key, Solution[AnyMove]]]:
        """Yields a solution and each one that it rests on, once, in the order in which a person would meet them."""
        waiting, seen = [(key, solution)], set[int]()
        while waiting:
            key, solution = waiting.pop()
            if solution and id(solution) not in seen:
                seen.add(id(solution))
                yield key, solution
                needed = [*self.lemmas(solution.move), *self.parts(solution.move)]
                waiting += [(part, self.goals[part].solution) for part in reversed(needed)]
