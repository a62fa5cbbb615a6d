"""A best-first search over the rules. An integral is solved once all the parts of any one of its moves are."""

import heapq
import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from time import perf_counter
from typing import Any, NamedTuple, Protocol, TypeAlias

from symint.budget import has_time
from symint.core.algebra.shapes import degree, is_rational, varying_nodes
from symint.core.expression import Expression, add, terms_of
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.limits import GIVES_UP, is_too_large
from symint.solving.rules.catalogue import Entry, in_order
from symint.solving.rules.formal import composed
from symint.solving.rules.moves import Move, Part
from symint.solving.rules.samples import Samples
from symint.solving.search.amplitudes import with_plain_amplitudes

EASY = 7.5  # how far a rule's own sub-search goes
SURE = 3  # the longest delay of a rule that succeeds whenever it applies
MAX_NESTING = 2  # of such sub-searches
MAX_SIZE = 4_000
MANY_TERMS = 30
NODES_PER_DELAY = 12  # an integrand that has grown by this many nodes waits one step longer

# For each integrand, a verified antiderivative with its source, or None.
Guesser: TypeAlias = Callable[[Sequence[Expression]], Sequence[tuple[Expression, str] | None]]


class Solution(NamedTuple):
    rule: str
    source: str
    move: Move
    answer: Expression


class Turn(NamedTuple):
    """When a rule is tried on a goal. The numbers mean what they do in the catalogue."""

    delay: float
    risk: float
    rule: int  # its place in the search's catalogue


@dataclass(eq=False)
class Goal:
    integrand: Expression
    solution: Solution | None = None
    moves: dict[int, list[Move]] = field(default_factory=dict)  # by the rule's place in the catalogue
    seconds: dict[int, float] = field(default_factory=dict)  # that each rule took, likewise
    users: list[tuple["Goal", Entry, Move]] = field(default_factory=list)
    origin: Entry | None = None  # the rule that first left it, or first asked for it
    turns: Sequence[Turn] | None = None  # the policy's, once it has been asked
    choices: dict[tuple[str, Any], list[Move]] = field(default_factory=dict)  # that the policy proposed, by kind


class Policy(Protocol):
    entries: list[Entry]  # its own rules, which join the catalogue

    def rank(self, goal: Goal, search: "Search", first: int) -> Sequence[Turn]:
        """The order of the catalogue's rules from `first` on."""


class Search:
    """`banned` holds pairs of an integrand and a rule's name, whose step the verifier has refused. The search stops
    when only `reserve` seconds are left, or when it has tried `effort` rules. Without a `policy`, every goal meets the
    rules in the catalogue's order."""

    def __init__(
        self,
        samples: Samples,
        banned: Collection[tuple[Expression, str]],
        reserve: float,
        effort: float = math.inf,
        policy: Policy | None = None,
    ) -> None:
        self.samples, self._banned, self.reserve, self.effort = samples, banned, reserve, effort
        self._policy, self._at_work = policy, list[Entry]()
        self.catalogue = [*in_order(samples.is_generic), *(policy.entries if policy else ())]
        self.goals: dict[Expression, Goal] = {}
        self._nesting = self._refusals = 0
        self.was_too_large = False  # whether a size bound stopped a step that would most likely have succeeded

    @property
    def may_go_on(self) -> bool:
        return self.effort > 0 and has_time(self.reserve)

    def goal(self, integrand: Expression) -> Goal:
        if (goal := self.goals.get(integrand)) is None:
            goal = self.goals[integrand] = Goal(integrand, origin=self._at_work[-1] if self._at_work else None)
        return goal

    def turn(self, goal: Goal, place: int) -> Turn | None:
        """The rules without a delay cost less than a question to the policy, so they go first in any case."""
        if place == len(self.catalogue):
            return None
        if not (self._policy and self.catalogue[place].delay):
            return Turn(self.catalogue[place].delay, self.catalogue[place].risk, place)
        if goal.turns is None:
            goal.turns = self._policy.rank(goal, self, place)
        return goal.turns[place - len(self.catalogue)]

    def solve(self, integrand: Expression) -> Expression | None:
        goal = self.goal(integrand)
        if self._nesting == MAX_NESTING:
            self._refusals += 1
        else:
            self._nesting += 1
            try:
                Frontier(self, goal).advance(EASY)
            finally:
                self._nesting -= 1
            self._refusals += not self.may_go_on
        return goal.solution.answer if goal.solution else None

    def moves(self, goal: Goal, index: int) -> list[Move]:
        entry, refusals = self.catalogue[index], self._refusals
        if index in goal.moves or (goal.integrand, entry.name) in self._banned:
            return goal.moves.get(index, [])
        moves = goal.moves[index] = []
        self.effort -= 1
        self._at_work.append(entry)
        started = perf_counter()
        try:
            moves += entry.rule(goal.integrand, self)
            for move in moves:
                for part in move.parts:
                    self.goal(part.integrand)
        except GIVES_UP as error:
            self.was_too_large |= is_too_large(error) and entry.delay <= SURE
        finally:
            goal.seconds[index] = perf_counter() - started
            self._at_work.pop()
        if not moves and self._refusals > refusals and (self._nesting or not self.may_go_on):
            del goal.moves[index]  # nearer the surface, or in a later round, it may be allowed its sub-search
        for move in moves:
            for part in move.parts:
                self.goal(part.integrand).users.append((goal, entry, move))
            self.settle(goal, entry.name, move, entry.source)
        return moves

    def settle(self, goal: Goal, rule: str, move: Move, source: str = "rules") -> None:
        """If the move is complete, it solves its goal, and perhaps those that wait for that."""
        waiting = [(goal, rule, move, source)]
        while waiting:
            goal, rule, move, source = waiting.pop()
            solutions = [solution for part in move.parts if (solution := self.goals[part.integrand].solution)]
            if goal.solution or len(solutions) < len(move.parts):
                continue
            try:
                terms = [_undone(part, solution.answer) for part, solution in zip(move.parts, solutions, strict=True)]
                goal.solution = Solution(rule, source, move, distribute(add(move.known, *terms)))
            except GIVES_UP as error:
                self.was_too_large |= is_too_large(error)
                continue
            waiting += [(user, entry.name, move, entry.source) for user, entry, move in goal.users]

    def derivation(self, root: Goal) -> Iterator[tuple[Expression, Solution]]:
        """Each integrand that the solution rests on, once, in the order in which a person would meet it."""
        waiting, seen = [root], set[Goal]()
        while waiting:
            if (goal := waiting.pop()) not in seen and goal.solution:
                seen.add(goal)
                yield goal.integrand, goal.solution
                needed = [*goal.solution.move.lemmas, *(part.integrand for part in goal.solution.move.parts)]
                waiting += [self.goals[integrand] for integrand in reversed(needed)]


def _undone(part: Part, answer: Expression) -> Expression:
    whole = collect(part.coefficient * composed(answer, part.at))
    return whole if degree(part.at) == 1 else with_plain_amplitudes(whole)


class Frontier:
    """The rules still to be tried for one root. Each open goal waits with the next rule of the catalogue."""

    def __init__(self, search: Search, root: Goal) -> None:
        self._search, self._root = search, root
        self._heap: list[tuple[float, int, float, int, Turn, Goal]] = []
        self._order = count(0, -1)  # among equals the newest goes first, which finishes one line before another
        self.distances: dict[Goal, float] = {}
        self._admit(root, 0)

    def _admit(self, goal: Goal, distance: float) -> None:
        fits = max(term.size for term in terms_of(goal.integrand)) <= MAX_SIZE
        self._search.was_too_large |= not fits and goal is self._root
        if goal not in self.distances and not goal.solution and fits:
            self.distances[goal] = distance
            self._queue(goal, distance, 0)

    def _queue(self, goal: Goal, distance: float, place: int) -> None:
        if not goal.solution and (turn := self._search.turn(goal, place)):
            heapq.heappush(self._heap, (distance + turn.delay, next(self._order), distance, place, turn, goal))

    def advance(self, limit: float) -> None:
        while self._heap and self._heap[0][0] <= limit and not self._root.solution and self._search.may_go_on:
            _, _, distance, place, turn, goal = heapq.heappop(self._heap)
            if not self.is_wanted(goal):
                del self.distances[goal]
                continue
            entry, moves = self._search.catalogue[turn.rule], self._search.moves(goal, turn.rule)
            if not moves:
                is_cut_short = turn.rule not in goal.moves and not self._search.may_go_on
                self._queue(goal, distance, place + (not is_cut_short))
                continue
            if not entry.is_final:
                is_long_sum = any(len(move.parts) > MANY_TERMS for move in moves)  # its terms go first
                self._queue(goal, distance + SURE * is_long_sum, place + 1)
            for part in (part for move in moves[::-1] for part in move.parts[::-1]):
                growth = max(0, self._size(part.integrand) - self._size(goal.integrand)) / NODES_PER_DELAY
                further = 0 if is_rational(part.integrand) or entry.is_final else turn.risk + growth
                self._admit(self._search.goal(part.integrand), distance + further)

    def _size(self, integrand: Expression) -> int:
        """With many parameters, coefficients grow at each step that is right."""
        return len(varying_nodes(integrand)) // 2 if self._search.samples.is_generic else integrand.size

    def is_wanted(self, goal: Goal) -> bool:
        """Whether a chain of unsolved goals leads from it to the root."""
        waiting = [goal]
        seen: set[Goal] = set()
        while waiting:
            if (goal := waiting.pop()) not in seen and not goal.solution:
                if goal is self._root:
                    return True
                seen.add(goal)
                waiting += [user for user, _, _ in goal.users]
        return False

    def open_goals(self) -> list[Goal]:
        """Nearest first, without the root."""
        return sorted(
            (goal for goal in self.distances if goal is not self._root and self.is_wanted(goal)),
            key=self.distances.__getitem__,
        )
