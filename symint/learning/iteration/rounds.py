"""Expert iteration. Each stage of a round keeps what it has done, so the same call goes on after a kill."""

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from random import Random
from typing import Protocol

from symint.core.syntax.printing import to_text
from symint.files import atomic_folder
from symint.learning.corpus.generate import Mapper, write_corpus
from symint.learning.corpus.pairs import PairMaker
from symint.learning.corpus.skeleton import likeness
from symint.learning.corpus.sources import found_source
from symint.learning.corpus.storage import MANIFEST
from symint.learning.iteration.ledger import Ledger, Round
from symint.learning.iteration.practice import Exercise, Explorer, Match, Player, drawn, standing
from symint.learning.training.course import Material
from symint.learning.training.data import Data
from symint.learning.training.experience import SHARDS, Experience, write_shard
from symint.learning.training.integration import Integrals
from symint.learning.training.policy import Lessons
from symint.learning.training.search import Stock, begun_with, space_key
from symint.learning.training.settings import Holdout
from symint.learning.training.sketches import accuracy_of
from symint.learning.training.spaces import Space
from symint.models.folders import Described, ModelFolder, ModelSet, locate_set, model_in, portable_place
from symint.models.variants import POLICY
from symint.solving.search.quick import antiderivative

SHARD_PROBLEMS = 16
PAIR_SECONDS = 1.0
FEW_TRIALS = 10  # up to so many are all drawn at random, so that none waits for the result of another


class Tuner(Protocol):
    def __call__(
        self,
        stock: Stock,
        prepare: Callable[[bool], Material],
        spaces: Sequence[Space],
        output: Path,
        *,
        seed: int,
        sampler: str,
    ) -> dict[str, ModelFolder[Described] | None]:
        """Searches each space, or goes on with that, and exports the best trials."""


@dataclass(frozen=True)
class Syllabus:
    seed: int
    afresh: bool  # the first round searches in the fixed order, and is compared with that
    problems: int  # generated, in each round
    given: Sequence[tuple[str, str]]  # the user's own, with their variables
    seconds: float  # for each
    pairs: int  # generated for the eight, beside those that the search found
    held_out: int
    held_out_seconds: float
    excluded: frozenset[str]  # likenesses
    spaces: Sequence[Space]


class Learning:
    def __init__(
        self,
        ledger: Ledger,
        syllabus: Syllabus,
        mapper: Mapper,
        tuner: Tuner,
        send_set: Callable[[str], str | os.PathLike[str]],
        on_progress: Callable[[str, int, int], None],
    ) -> None:
        """`send_set` turns the place of a set on this node into one that the workers of `mapper` can open."""
        self._send = send_set
        self._ledger, self._syllabus, self._map, self._tune, self._show = ledger, syllabus, mapper, tuner, on_progress
        seeds = (f"held out:{syllabus.seed}:{number}" for number in range(syllabus.held_out))
        self._held_out = [drawn(seed, syllabus.excluded) for seed in seeds]
        self._unseen = syllabus.excluded.union(map(likeness, self._held_out))

    def run(self, rounds: int) -> Iterator[Round]:
        """Until that many are finished."""
        for number in range(len(self._ledger.rounds) + 1, rounds + 1):
            (folder := self._ledger.folder(number)).mkdir(parents=True, exist_ok=True)
            place = portable_place(locate_set(self._ledger.path))
            has_policy = bool(self._ledger.promotions) or not self._syllabus.afresh
            self._explore(number, incumbent := Player(self._send(place), has_policy))
            winners = self._train(number, place)
            _assemble(models := folder.resolve() / "models", place, winners)
            candidate = Player(self._send(str(models)))
            self._ledger.finish(outcome := self._compare(number, incumbent, candidate, list(winners)))
            yield outcome

    def _experience(self, last: int) -> Experience:
        return Experience.under(*map(self._ledger.folder, range(1, last + 1)))

    def _explore(self, number: int, player: Player) -> None:
        syllabus, folder = self._syllabus, self._ledger.folder(number)
        earlier = self._experience(number - 1) if number > 1 and syllabus.given else ()
        solved = {(each["integrand"], each["variable"]) for each in earlier if each["antiderivative"]}
        given = [*(each for each in syllabus.given if each not in solved), *[None] * syllabus.problems]
        exercises = [Exercise(f"{syllabus.seed}:{number}:{index}", each) for index, each in enumerate(given)]
        parts = {first: exercises[first : first + SHARD_PROBLEMS] for first in range(0, len(given), SHARD_PROBLEMS)}
        shards = {folder / SHARDS.replace("*", f"{first:08}-{len(own)}"): own for first, own in parts.items()}
        missing = {path: own for path, own in shards.items() if not path.is_file()}
        for path in folder.iterdir() if missing else ():  # what an attempt with other problems has left
            if path not in shards:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        jobs = [exercise for own in missing.values() for exercise in own]
        done = len(exercises) - len(jobs)
        with closing(self._map(Explorer(player, syllabus.seconds, self._unseen), jobs)) as episodes:
            for path, own in missing.items():
                write_shard(path, list(islice(episodes, len(own))))
                self._show("searching", done := done + len(own), len(exercises))

    def _train(self, number: int, incumbent: str) -> dict[str, Path]:
        """The folders of the models that are to be replaced."""
        experience, winners = self._experience(number), {}
        if spaces := [space for space in self._syllabus.spaces if space.model == POLICY]:
            if not self._syllabus.afresh:  # else it would forget what it learnt elsewhere
                spaces = [spaces[0].starting_from(incumbent)]
            trained = self._search(number, "policy-search", experience, lambda _: Lessons.of(experience), spaces)
            if policy := trained[POLICY]:
                winners[POLICY] = policy.path
        if spaces := [each.starting_from(incumbent) for each in self._syllabus.spaces if each.model != POLICY]:
            old = ModelSet.open(incumbent).models
            points = any(each.codec.points for each in old.values())
            material = Integrals(data := self._corpus(number, experience, points))
            trained = self._search(number, "search", data.manifest, lambda _: material, spaces)
            for space in spaces:
                holdout = Holdout.usual(space.model, data.manifest.count("validation") > 0)
                before = accuracy_of(old[space.model], data, holdout)
                if (new := trained[space.model]) and new.card["scores"]["validation_accuracy"] > before:
                    winners[space.model] = new.path
        return winners

    def _search(
        self, number: int, name: str, stock: Stock, prepare: Callable[[bool], Material], spaces: Sequence[Space]
    ) -> dict[str, ModelFolder[Described] | None]:
        """Runs one of a round's searches. One that has begun keeps its seed and its sampler."""
        begun = begun_with(output := self._ledger.folder(number) / name)
        seed = Random(f"trials:{self._syllabus.seed}:{number}").getrandbits(31)
        sampler = "random" if all(space.trials <= FEW_TRIALS for space in spaces) else "tpe"
        seed, sampler = begun.get("seed", seed), begun.get("sampler", sampler)
        # The networks train with that seed too, unless the user has set one or their search began without.
        spaces = [
            replace(space, dimensions={"seed": seed} | space.dimensions)
            if "seed" in begun.get(space_key(space), ["seed"])
            else space
            for space in spaces
        ]
        return self._tune(stock, prepare, spaces, output, seed=seed, sampler=sampler)

    def _corpus(self, number: int, experience: Experience, points: bool) -> Data:
        if not ((corpus := self._ledger.folder(number) / "corpus") / MANIFEST).is_file():
            found = [
                (each["integrand"], each["antiderivative"], each["variable"])
                for each in experience
                if each["antiderivative"]
            ]
            maker = PairMaker(self._syllabus.seed, 0, PAIR_SECONDS)
            source = found_source(maker, antiderivative, found, self._syllabus.pairs, number, self._unseen, points)
            write_corpus(
                corpus,
                source,
                set(),
                None,
                self._map,
                lambda done, _: self._show("making pairs", done, source.size or 0),
            )
        return Data.read(corpus)

    def _compare(self, number: int, incumbent: Player, candidate: Player, replaced: list[str]) -> Round:
        limit, timings = self._syllabus.held_out_seconds, []
        for both in self._map(Match((incumbent, candidate), limit), enumerate(map(to_text, self._held_out))):
            timings.append(both)
            self._show("comparing", len(timings), len(self._held_out))
        before, after = (standing(each, limit) for each in zip(*timings, strict=True))
        solved = [
            (bool(each["antiderivative"]), each["is_given"]) for each in Experience.under(self._ledger.folder(number))
        ]
        return Round(
            number=number,
            problems=len(solved),
            solved=sum(is_solved for is_solved, _ in solved),
            given_solved=sum(map(all, solved)),
            replaced=replaced,
            held_out=len(timings),
            before=before,
            after=after,
            is_promoted=bool(replaced) and after["score"] > before["score"],
        )


def _assemble(path: Path, incumbent: str, winners: dict[str, Path]) -> None:
    """A whole set, which does not change with symint's shipped ones."""
    with atomic_folder(path) as temporary:
        for name in (*ModelSet.open(incumbent).models, POLICY):
            shutil.copytree(winners.get(name) or model_in(incumbent, name), temporary / name)
