"""The search at work on one problem, to learn from or to be timed. Any worker can run these."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from statistics import mean
from typing import NamedTuple

from symint.core.expression import Expression, rename
from symint.core.expression.sharing import sharing
from symint.core.syntax.names import standard_names
from symint.core.syntax.printing import to_text
from symint.engine.engine import solve_all, solve_tasks
from symint.engine.options import Options
from symint.engine.proposers import ensemble_for, local_ensemble
from symint.engine.task import Task
from symint.learning.corpus.mixture import practice_problem
from symint.learning.corpus.skeleton import likeness
from symint.learning.iteration.ledger import Standing
from symint.learning.training.experience import Episode
from symint.solving.policy.guide import Guide
from symint.solving.policy.visits import visits_of

SPAN = 100  # a score covers time limits from the longest over this, up to the longest


class Exercise(NamedTuple):
    seed: str
    given: tuple[str, str] | None = None  # an integrand and its variable; without them, the seed draws one


class Player(NamedTuple):
    models: str | os.PathLike[str]  # a set's place, which may differ from node to node
    has_policy: bool = True  # else the rules keep their fixed order


def likeness_in(integrand: Expression, variable: str) -> str:
    return likeness(rename(integrand, standard_names(integrand.symbols, variable)))


def drawn(seed: str, excluded: frozenset[str]) -> Expression:
    while likeness(integrand := practice_problem(seed)) in excluded:
        seed += "+"
    return integrand


def _options(seconds: float, models: str | os.PathLike[str], *using: str) -> Options:
    return Options.checked(
        timeout=seconds, using=using, models=os.fspath(models), model=None, beam=None, strategy="first", assume=None
    )


@dataclass(frozen=True)
class Explorer:
    """No goal whose likeness is `excluded` is kept, whichever problem led to it."""

    player: Player
    seconds: float
    excluded: frozenset[str]

    @sharing()
    def __call__(self, exercise: Exercise) -> Episode:
        text, variable = exercise.given or (to_text(drawn(exercise.seed, self.excluded)), "x")
        random, known = Random(exercise.seed), local_ensemble(os.fspath(self.player.models)).policy
        guide = known.exploring(random) if known and self.player.has_policy else Guide(None, random)
        task = Task(text, variable, options := _options(self.seconds, self.player.models, "policy"), guide)
        task.searches = {}
        solve_tasks([task], options, None)
        return Episode(
            integrand=text,
            variable=variable,
            antiderivative=task.answer and to_text(task.answer.expression),
            is_given=exercise.given is not None,
            visits=visits_of(task.searches, lambda goal: likeness(goal) not in self.excluded),
        )


class Timing(NamedTuple):
    is_solved: bool
    seconds: float


@dataclass(frozen=True)
class Match:
    """Two sets on the same problem, in one process, taking turns to go first."""

    players: tuple[Player, Player]
    seconds: float

    def __call__(self, job: tuple[int, str]) -> list[Timing]:
        number, integrand = job
        results = {}
        for index in (number % 2, 1 - number % 2):
            models, has_policy = self.players[index]
            options = _options(self.seconds, models, "models", "fit", "policy" if has_policy else "rules")
            (results[index],) = solve_all([integrand], "x", options, ensemble_for(options))
        # It is no gain to be quick with a special function where there is an elementary answer.
        is_elementary = any(each.elementary for each in results.values())
        return [
            Timing(each.status == "solved" and bool(each.elementary) == is_elementary, each.seconds)
            for each in (results[0], results[1])
        ]


def standing(timings: Sequence[Timing], limit: float) -> Standing:
    """The score is the percentage solved, averaged over the time limits on a logarithmic scale."""
    shares = (min(1, max(0, math.log(limit / each.seconds, SPAN))) if each.is_solved else 0 for each in timings)
    return Standing(
        score=100 * mean(shares),
        solved=sum(each.is_solved for each in timings),
        mean_ms=1000 * mean(each.seconds for each in timings),
    )
