"""The search for an antiderivative, which walks the graph of goals best first."""

import heapq
import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from time import perf_counter
from typing import Any, NamedTuple, Protocol, TypeAlias

from symint.budget import has_time
from symint.core.algebra.shapes import degree, is_rational, varying_nodes
from symint.core.expression import Expression, add, terms_of
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.limits import GIVES_UP, is_too_large
from symint.solving.catalogue import in_order
from symint.solving.rules.amplitudes import with_plain_amplitudes
from symint.solving.rules.entries import Entry
from symint.solving.rules.formal import composed
from symint.solving.rules.moves import Move, Part
from symint.solving.rules.samples import Samples
from symint.solving.search.graph import Graph, Node, Solution
from symint.solving.search.stopping import StopReason

EASY = 7.5  # how far a rule's own sub-search goes
SURE = 3  # the longest delay of a rule that succeeds whenever it applies
MAX_NESTING = 2  # of such sub-searches
MAX_SIZE = 4_000
MANY_TERMS = 30
NODES_PER_DELAY = 12  # an integrand that has grown by this many nodes waits one step longer

# For each integrand, a verified antiderivative with its source, or None.
Guesser: TypeAlias = Callable[[Sequence[Expression]], Sequence[tuple[Expression, str] | None]]


class Turn(NamedTuple):
    """When a rule is tried on a goal. The numbers mean what they do in the catalogue."""

    delay: float
    risk: float
    rule: int  # its place in the search's catalogue


@dataclass(eq=False)
class Goal(Node[Move]):
    integrand: Expression
    seconds: dict[str, float] = field(default_factory=dict)  # how long each rule took, by its id
    origin: Entry | None = None  # the rule that first left it, or first asked for it
    turns: Sequence[Turn] | None = None  # the policy's, once it has been asked
    choices: dict[tuple[str, Any], list[Move]] = field(default_factory=dict)  # that the policy proposed, by kind


class Policy(Protocol):
    entries: list[Entry]  # its own rules, which join the catalogue

    def rank(self, goal: Goal, search: "Search", first: int) -> Sequence[Turn]:
        """Returns the order in which to try the catalogue's rules from the place `first` on."""


class Search(Graph[Expression, Move, Goal]):
    """Applies rules to goals. It is also the `Context` that a rule is given.

    `banned` holds pairs of an integrand and a rule's id, whose step the verifier has refused. The search stops when
    only `reserve` seconds are left, or when it has tried `effort` rules. Without a `policy`, every goal meets the
    rules in the catalogue's order. `rules` takes the place of the usual catalogue. The moves of an `earlier` search
    with the same samples are not worked out again.
    """

    def __init__(
        self,
        samples: Samples,
        banned: Collection[tuple[Expression, str]],
        reserve: float,
        effort: float = math.inf,
        policy: Policy | None = None,
        rules: Iterable[Entry] | None = None,
        earlier: "Search | None" = None,
    ) -> None:
        super().__init__()
        self.samples, self._banned, self.reserve, self.effort = samples, banned, reserve, effort
        self._policy, self._at_work = policy, list[Entry]()
        proposals = policy.entries if policy else ()
        self.catalogue = [*in_order(samples.is_generic), *proposals] if rules is None else list(rules)
        self._earlier = earlier.goals if earlier else {}
        self._nesting = self._refusals = 0
        self.stop_reasons: set[StopReason] = set()

    @property
    def may_go_on(self) -> bool:
        return self.effort > 0 and has_time(self.reserve)

    def entry(self, rule: str) -> Entry | None:
        """Returns the entry with this id. A goal that a model solved has the model's source for its rule, and none."""
        return next((entry for entry in self.catalogue if entry.id == rule), None)

    def source_of(self, rule: str) -> str:
        return entry.source if (entry := self.entry(rule)) else rule

    def new_goal(self, key: Expression) -> Goal:
        return Goal(key, origin=self._at_work[-1] if self._at_work else None)

    def parts(self, move: Move) -> list[Expression]:
        return [part.integrand for part in move.parts]

    def lemmas(self, move: Move) -> Sequence[Expression]:
        return move.lemmas

    def assemble(self, move: Move, answers: Sequence[Expression]) -> Expression | None:
        try:
            return distribute(add(move.known, *map(_substituted_back, move.parts, answers)))
        except GIVES_UP as error:
            if is_too_large(error):
                self.stop_reasons.add(StopReason.TOO_LARGE)
            return None

    def derivation(self, root: Goal) -> Iterator[tuple[Expression, Solution[Move]]]:
        return self.steps(root.integrand, root.solution)

    def turn(self, goal: Goal, place: int) -> Turn | None:
        """Returns a goal's next rule. Those without a delay cost less than asking the policy, so they go first."""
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

    def moves(self, goal: Goal, entry: Entry) -> list[Move]:
        """Applies a rule to a goal, once, and settles whatever its moves solve."""
        rule, refusals = entry.id, self._refusals
        if rule in goal.moves or (goal.integrand, rule) in self._banned:
            return goal.moves.get(rule, [])
        moves = goal.moves[rule] = []
        self.effort -= 1
        self._at_work.append(entry)
        started = perf_counter()
        try:
            known = self._earlier[goal.integrand].moves.get(rule) if goal.integrand in self._earlier else None
            # A move with lemmas is made afresh, since this search must hold their steps.
            moves += entry.rule(goal.integrand, self) if known is None or any(each.lemmas for each in known) else known
            for move in moves:
                for part in move.parts:
                    self.goal(part.integrand)
        except GIVES_UP as error:
            if is_too_large(error) and entry.delay <= SURE:
                self.stop_reasons.add(StopReason.TOO_LARGE)
        finally:
            goal.seconds[rule] = perf_counter() - started
            self._at_work.pop()
        if not moves and self._refusals > refusals and (self._nesting or not self.may_go_on):
            del goal.moves[rule]  # nearer the surface, or in a later round, it may be allowed its sub-search
        for move in moves:
            for part in move.parts:
                self.goal(part.integrand).users.append((goal, rule, move))
            self.settle(goal, rule, move)
        return moves


def _substituted_back(part: Part, answer: Expression) -> Expression:
    whole = collect(part.coefficient * composed(answer, part.at))
    return whole if degree(part.at) == 1 else with_plain_amplitudes(whole)


class Frontier:
    """Holds the rules that are still to be tried for one root. Each open goal waits with its next rule."""

    def __init__(self, search: Search, root: Goal) -> None:
        self._search, self._root = search, root
        self._heap: list[tuple[float, int, float, int, Turn, Goal]] = []
        self._order = count(0, -1)  # among equals the newest goes first, which finishes one line before another
        self.distances: dict[Goal, float] = {}
        self._admit(root, 0)

    def _admit(self, goal: Goal, distance: float) -> None:
        fits = max(term.size for term in terms_of(goal.integrand)) <= MAX_SIZE
        if not fits and goal is self._root:
            self._search.stop_reasons.add(StopReason.TOO_LARGE)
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
            entry = self._search.catalogue[turn.rule]
            if not (moves := self._search.moves(goal, entry)):
                is_cut_short = entry.id not in goal.moves and not self._search.may_go_on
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
        """A generic search leaves out the coefficients, since they grow even at steps that make progress."""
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
        """Returns the unsolved goals that the root still needs, nearest first."""
        return sorted(
            (goal for goal in self.distances if goal is not self._root and self.is_wanted(goal)),
            key=self.distances.__getitem__,
        )
