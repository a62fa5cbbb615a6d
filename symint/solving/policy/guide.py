"""Turns a policy network's scores into the order of a search."""

import math
import threading
from collections.abc import Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from symint.budget import uncounted
from symint.core.expression import Expression
from symint.core.expression.limits import GIVES_UP
from symint.models.folders import ModelFolder
from symint.models.policy import APPLIES, CHOICE, COST, PolicyCodec
from symint.models.search import Backend
from symint.models.vocabulary import pad
from symint.solving.policy.features import features_of, features_of_a_choice
from symint.solving.policy.proposals import KINDS, Choice, Kind
from symint.solving.rules.entries import Entry, Trait
from symint.solving.rules.moves import Context, Moves
from symint.solving.search.best_first import Goal, Search, Turn

# A rule waits by the logarithm of its cost over its chance. These were tuned on development rows.
DELAY_SCALE, COST_WEIGHT, RISK_SCALE, FIXED_SHARE = 0.7, 0.5, 0.3, 0.3
LONGEST_WAIT = 7  # beyond its fixed delay, so that a long search still tries every rule
PROPOSAL_DELAY, PROPOSAL_RISK = 9, 1
MAX_SIZE = 150  # of a goal that gets proposals
KEPT = 3  # moves of one kind
SHORTEST_WAIT = 0.5
LEAST_CHANCE = 0.02


class Guide:
    """A `Policy` for the search. It loads its weights when it is first asked. Without any, the rules keep their
    fixed order. With `random` it explores: it also proposes what it thinks little of."""

    def __init__(self, folder: ModelFolder[PolicyCodec] | None, random: Random | None = None) -> None:
        self.folder, self._random = folder, random
        self.entries = [
            Entry(kind.name, _Proposer(kind, self), PROPOSAL_DELAY, risk=PROPOSAL_RISK, source="policy")
            for kind in KINDS
        ]
        self._backend: Backend | None = None
        self._loading = threading.Lock()
        self._layouts: dict[tuple[tuple[str, ...], bool], _Layout] = {}

    def exploring(self, random: Random) -> "Guide":
        other = Guide(self.folder, random)
        other._backend, other._layouts = self._loaded(), self._layouts
        return other

    def rank(self, goal: Goal, search: Search, first: int) -> Sequence[Turn]:
        if self.folder is None:
            fixed = (Turn(entry.delay, entry.risk, place) for place, entry in enumerate(search.catalogue))
            return sorted(list(fixed)[first:], key=lambda turn: turn.delay)
        is_generic = search.samples.is_generic
        key = tuple([entry.id for entry in search.catalogue]), is_generic
        layout = self._layouts.get(key) or self._layouts.setdefault(
            key, _Layout.of(search.catalogue, self.folder.codec)
        )
        scores = self._scores([features_of(goal.integrand, is_generic, goal.origin.id if goal.origin else "")])[0]
        choice, applies, cost = scores[[CHOICE, APPLIES, COST]][:, layout.columns]
        wait = FIXED_SHARE * layout.delays + DELAY_SCALE * (COST_WEIGHT * np.maximum(cost, 0) - choice)
        wait = np.clip(wait, layout.earliest, layout.latest)
        delays = np.where(layout.is_known, wait, layout.delays)
        # Once a rule has a move, what counts is its chance given that.
        risks = np.where(
            layout.is_known, RISK_SCALE * np.clip(-choice - np.logaddexp(0, -applies), 0.2, 8), layout.risks
        )
        order = first + np.argsort(delays[first:], kind="stable")
        return list(map(Turn, delays[order].tolist(), risks[order].tolist(), order.tolist()))

    def choose(self, goal: Expression, kind: Kind) -> list[Choice]:
        """Returns the proposals of one kind that are worth trying on a goal, the likeliest first."""
        choices = list(dict.fromkeys(kind.choices(goal)))
        odds = np.zeros(len(choices))
        if self.folder and choices:
            odds += self._scores([features_of_a_choice(goal, kind.id, *each) for each in choices])[:, APPLIES, -1]
        if self._random:
            odds += [-math.log(self._random.expovariate(1)) for _ in choices]  # Gumbel's noise samples by the odds
        best = np.argsort(-odds, kind="stable")[: kind.tries]
        return [choices[index] for index in best if self._random or odds[index] > math.log(LEAST_CHANCE)]

    def _scores(self, bags: Sequence[Sequence[str]]) -> NDArray[np.float32]:
        codec = cast(ModelFolder[PolicyCodec], self.folder).codec
        scores: NDArray[np.float32] = self._loaded().start(pad([codec.read(bag) for bag in bags]))[0]
        return scores

    def _loaded(self) -> Backend:
        if self._backend is None:
            with uncounted(), self._loading:
                from symint.models.runtime import OnnxBackend

                self._backend = self._backend or OnnxBackend(cast(ModelFolder[PolicyCodec], self.folder).read_graphs())
        return self._backend


class _Layout(NamedTuple):
    """Holds arrays with one element for each rule of a catalogue."""

    columns: NDArray[np.int64]  # in the network's scores
    is_known: NDArray[np.bool_]  # to the network, and allowed by the catalogue
    delays: NDArray[np.float64]
    earliest: NDArray[np.float64]
    latest: NDArray[np.float64]
    risks: NDArray[np.float64]

    @classmethod
    def of(cls, catalogue: Sequence[Entry], codec: PolicyCodec) -> "_Layout":
        columns = np.array(
            [
                codec.rules.index(entry.id) if entry.id in codec.rules and entry.source == "rules" else -1
                for entry in catalogue
            ]
        )
        delays, earliest, latest, risks = np.array([(each.delay, *_leeway(each), each.risk) for each in catalogue]).T
        return cls(columns, (columns >= 0) & np.isfinite(delays), delays, earliest, latest, risks)


def _leeway(entry: Entry) -> tuple[float, float]:
    """Returns the least and the greatest delay that the policy may give a rule.

    The first rules, the final ones and the linear substitutions give the best answers, and often turn on coefficients,
    which the network does not see. So they hardly wait. A last resort is never tried early.
    """
    is_urgent = entry.is_final or entry.delay <= 1 or Trait.LINEAR in entry.traits
    wait = SHORTEST_WAIT if is_urgent and Trait.HIGHER not in entry.traits else LONGEST_WAIT
    return entry.delay if Trait.LAST_RESORT in entry.traits else 0, entry.delay + wait


class _Proposer:
    """Makes one kind of proposal into a rule."""

    def __init__(self, kind: Kind, guide: Guide) -> None:
        self._kind, self._guide, self.id = kind, guide, kind.id

    def __call__(self, integrand: Expression, context: Context) -> Moves:
        tried, kept = cast(Search, context).goal(integrand).choices, 0
        for choice in self._guide.choose(integrand, self._kind) if integrand.size <= MAX_SIZE else ():
            moves = tried[self.id, choice] = []
            with suppress(*GIVES_UP):
                moves += self._kind.apply(integrand, choice, context)
            yield from moves
            if (kept := kept + bool(moves)) == KEPT or any(not move.parts for move in moves):
                return
