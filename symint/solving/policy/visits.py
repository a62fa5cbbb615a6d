"""What a task's searches did with each goal, in the form that the policy learns from."""

from collections.abc import Callable, Iterator, Mapping
from typing import TypedDict

from symint.core.expression import Expression
from symint.core.syntax.printing import to_text
from symint.solving.rules.moves import Move
from symint.solving.search.best_first import Goal, Search

MAX_SIZE = 400  # nodes
UNVERIFIED = "?"


class Visit(TypedDict):
    goal: str
    is_generic: bool
    origin: str
    tried: dict[str, tuple[bool, float]]  # by id: whether the rule had a move, and its milliseconds
    solved_by: str | None  # a rule of the verified derivation, or `UNVERIFIED`
    proposals: list[tuple[str, str, str, str, str]]  # the kind, the form, its two pieces, and what came of it


def visits_of(searches: Mapping[Search, bool], is_wanted: Callable[[Expression], bool]) -> list[Visit]:
    """Returns what the searches did with each goal. A goal that several searches met is one visit."""
    visits: dict[tuple[str, bool], Visit] = {}
    for visit in (each for search, is_accepted in searches.items() for each in _visits(search, is_accepted, is_wanted)):
        earlier = visits.setdefault((visit["goal"], visit["is_generic"]), visit)
        earlier["tried"] = visit["tried"] | earlier["tried"]  # the first time, nothing was remembered
        if visit is not earlier:
            earlier["proposals"] += visit["proposals"]
        if earlier["solved_by"] in (None, UNVERIFIED):
            earlier["solved_by"] = visit["solved_by"]
    return list(visits.values())


def _visits(search: Search, is_accepted: bool, is_wanted: Callable[[Expression], bool]) -> Iterator[Visit]:
    root = next(iter(search.goals.values()))
    verified = {integrand for integrand, _ in search.derivation(root)} if is_accepted else set()
    for integrand, goal in search.goals.items():
        if goal.seconds and integrand.size <= MAX_SIZE and is_wanted(integrand):
            is_failure = goal is root or not goal.solution  # a root whose answer was refused is one too
            yield Visit(
                goal=to_text(integrand),
                is_generic=search.samples.is_generic,
                origin=goal.origin.id if goal.origin else "",
                tried={
                    rule: (bool(goal.moves.get(rule)), round(1000 * seconds, 2))
                    for rule, seconds in goal.seconds.items()
                },
                solved_by=_solver_of(goal, search) if integrand in verified else None if is_failure else UNVERIFIED,
                proposals=[
                    (kind, form, to_text(first), to_text(second), _outcome(goal, moves, integrand in verified))
                    for (kind, (form, first, second)), moves in goal.choices.items()
                ],
            )


def _outcome(goal: Goal, moves: list[Move], is_verified: bool) -> str:
    if goal.solution and goal.solution.move in moves:
        return "verified" if is_verified else "solved"
    return "move" if moves else "no move"


def _solver_of(goal: Goal, search: Search) -> str | None:
    """Returns the id of the rule that solved a goal, or None if a model guessed its answer."""
    return goal.solution.rule if goal.solution and search.entry(goal.solution.rule) else None
