"""The policy's course: the goals that searches met, each with what its rules and proposals came to."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from symint.core.expression import Expression
from symint.core.expression.collecting import collect
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.sharing import sharing
from symint.core.syntax.parser import parse
from symint.errors import InputError
from symint.learning.training.course import Batch, Course
from symint.learning.training.experience import Episode, Experience
from symint.learning.training.settings import Plan, PolicySettings
from symint.models.folders import SHIPPED_POLICY, ModelFolder, model_in
from symint.models.networks.policy import PolicyNetwork
from symint.models.policy import APPLIES, CHOICE, COST, FEATURES_VERSION, ROWS, PolicyCodec
from symint.models.search import Backend
from symint.models.variants import POLICY
from symint.models.vocabulary import Indices, pad
from symint.solving.catalogue import CATALOGUE
from symint.solving.policy.features import features_of, features_of_a_choice
from symint.solving.policy.proposals import KINDS
from symint.solving.policy.visits import Visit

# The network has a column for each rule. They keep the shipped policy's order, so that training can go on from it.
_SHIPPED_RULES = ModelFolder.open(SHIPPED_POLICY, PolicyCodec).codec.rules
_IDS = (*CATALOGUE, *(kind.id for kind in KINDS))
RULES = tuple(rule for rule in dict.fromkeys((*_SHIPPED_RULES, *_IDS)) if rule in _IDS)
VALIDATING = 20  # one problem in so many
MAX_REPEATS = 3  # of one goal, which many problems may lead to
MAX_FAILURES = 12  # goals from one problem that lead nowhere; a hopeless one has hundreds
WORTH = {"no move": 0, "move": 0.1, "solved": 0.5, "verified": 1}  # of a proposal


class Lesson(NamedTuple):
    features: list[str]
    target: NDArray[np.float16]  # as `PolicyNetwork.loss` reads it


@dataclass(frozen=True)
class Lessons:
    """The task's material."""

    training: Sequence[Lesson]
    validation: Sequence[Lesson]
    origin: dict[str, Any]

    @classmethod
    def of(cls, experience: Experience) -> "Lessons":
        parts, seen, problems = (list[Lesson](), list[Lesson]()), Counter[tuple[str, bool, str]](), 0
        for problems, episode in enumerate(experience, 1):
            with sharing():
                for visit in _worth_learning(episode):
                    seen[key := (visit["goal"], visit["is_generic"], visit["origin"])] += 1
                    with suppress(*GIVES_UP):
                        lessons = list(_lessons(visit)) if seen[key] <= MAX_REPEATS else []
                        parts[problems % VALIDATING == 2].extend(lessons)
        if not all(parts):
            raise InputError("too_few_pairs", f"{problems} problems are too few to train and to validate a policy on")
        counts = {"problems": problems, "training_pairs": len(parts[0]), "validation_pairs": len(parts[1])}
        return cls(*parts, {"digest": experience.digest, **counts})

    def course(self, plan: Plan) -> Course:
        return PolicyCourse(self, plan)


def _worth_learning(episode: Episode) -> list[Visit]:
    visits = episode["visits"]
    failures = [each for each in visits if not (each["solved_by"] or each.get("proposals")) and each["origin"]]
    surplus = set(map(id, failures)) - set(map(id, failures[:: len(failures) // MAX_FAILURES + 1]))
    return [each for each in visits if id(each) not in surplus]


def _read(text: str) -> Expression:
    return collect(parse(text))


def _unknown() -> NDArray[np.float16]:
    target = np.full((ROWS, len(RULES) + 1), -1, dtype=np.float16)
    target[CHOICE] = 1
    return target


def _lessons(visit: Visit) -> Iterator[Lesson]:
    goal, target, solver = _read(visit["goal"]), _unknown(), visit["solved_by"]
    for column, rule in enumerate(RULES):
        if tried := visit["tried"].get(rule):
            target[APPLIES, column], target[COST, column] = tried[0], tried[1] ** 0.5
    if solver is None or solver in RULES:
        target[CHOICE] = np.arange(len(RULES) + 1) == (*RULES, None).index(solver)
    yield Lesson(features_of(goal, visit["is_generic"], visit["origin"]), target)
    for kind, form, first, second, outcome in visit.get("proposals", ()):
        (target := _unknown())[APPLIES, -1] = WORTH[outcome]
        yield Lesson(features_of_a_choice(goal, kind, form, _read(first), _read(second)), target)


def _in_columns(target: NDArray[np.float16], columns: list[int]) -> NDArray[np.float16]:
    """Keeps these columns of a target. If the rule that solved its goal is left out, the right choice is unknown."""
    kept = target[:, columns]
    if not kept[CHOICE].any():
        kept[CHOICE] = 1
    return kept


class PolicyCourse:
    def __init__(self, lessons: Lessons, plan: Plan) -> None:
        self.plan, self.origin = plan, lessons.origin
        start = ModelFolder.open(model_in(plan.start, POLICY), PolicyCodec).codec if plan.start else None
        # A policy that is trained further keeps its columns, so a rule that is newer keeps its fixed place.
        self.codec = PolicyCodec(start.rules if start else RULES, cast(PolicySettings, plan.settings).buckets)
        if start and (start != self.codec or not set(start.rules) <= set(RULES)):
            raise InputError("bad_option", f"the policy of {plan.start} knows other rules: train one afresh")
        columns = [*map(RULES.index, self.codec.rules), len(RULES)]
        self.identity = {"data": lessons.origin["digest"], "features": FEATURES_VERSION, "rules": [*self.codec.rules]}
        self._training, self._validation = (
            [(self.codec.read(each.features), _in_columns(each.target, columns)) for each in part]
            for part in (lessons.training, lessons.validation)
        )

    def new_network(self) -> PolicyNetwork:
        settings = self.plan.settings
        return PolicyNetwork(
            self.codec.buckets, len(self.codec.rules), settings.width, settings.layers, settings.dropout
        )

    def training_batches(self, random: np.random.Generator) -> list[Batch]:
        shuffled = [self._training[index] for index in random.permutation(len(self._training))]
        return _batches(shuffled, self.plan.settings.batch_size)

    def validation_batches(self) -> list[Batch]:
        return _batches(self._validation, 1_024)

    def validation_accuracy(self, backend: Backend) -> float:
        """The share of verified steps whose rule is the policy's first choice."""
        hits: list[bool] = []
        for source, target in self.validation_batches():
            chosen = np.asarray(backend.start(source)[0].tolist())[:, CHOICE, :-1].argmax(1)
            is_solved = target[:, CHOICE, -1] == 0
            hits += (target[np.arange(len(target)), CHOICE, chosen] == 1)[is_solved].tolist()
        return sum(hits) / max(1, len(hits))

    def test_accuracy(self, backend: Backend) -> None:
        """A policy is tested by the searches that it guides."""


def _batches(examples: Sequence[tuple[Indices, NDArray[np.float16]]], size: int) -> list[Batch]:
    groups: Iterable[Any] = (
        zip(*examples[first : first + size], strict=True) for first in range(0, len(examples), size)
    )
    return [Batch(pad(sources), np.stack(targets).astype(np.float32)) for sources, targets in groups]
