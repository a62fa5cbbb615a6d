"""A corpus's pairs, read and brought to normal form, and their division into training and validation."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from symint.core.algebra.normal_form import normal_form
from symint.core.expression import Expression
from symint.core.expression.tidy import order_factors
from symint.core.syntax.parser import parse
from symint.errors import InputError
from symint.jobs.spreadsheets.locations import Location
from symint.learning.corpus.pairs import Pair
from symint.learning.corpus.storage import Manifest, read_manifest, read_pairs
from symint.learning.training.settings import Holdout
from symint.models.pointers import POINTER_VERSION
from symint.models.sketches import SKETCH_VERSION

LEARNING_SPLITS = ("train", "validation")


class Problem(NamedTuple):
    integrand: Expression
    normal: Expression
    antiderivative: Expression
    fold: int | None

    def question(self, normalised: bool) -> Expression:
        return self.normal if normalised else self.integrand

    @classmethod
    def from_pair(cls, pair: Pair) -> "Problem | Pair":
        """A pair of the `general` corpus is ready as it is."""
        if pair.kind:
            return pair
        integrand = parse(pair.integrand)
        return cls(integrand, normal_form(integrand), order_factors(parse(pair.antiderivative), "x"), pair.fold)


@dataclass(frozen=True)
class Data:
    manifest: Manifest
    problems: Sequence[Problem | Pair]

    @classmethod
    def read(cls, corpus: str | Path | Location, splits: Sequence[str] = LEARNING_SPLITS) -> "Data":
        return cls(read_manifest(corpus), [Problem.from_pair(pair) for pair in read_pairs(corpus, *splits)])

    def __post_init__(self) -> None:
        for key, name, current in (("sketch", "sketches", SKETCH_VERSION), ("pointers", "pointers", POINTER_VERSION)):
            if (version := self.manifest.recipe.get(key, current)) != current:
                message = f"the corpus has {name} of version {version}, and this symint has {current}"
                raise InputError("newer_format", f"{message}: upgrade symint")

    def origin(self, training: int, validation: int, holdout: Holdout) -> dict[str, Any]:
        """Describes the training data for a model's card."""
        counts = {"training_pairs": training, "validation_pairs": validation, "validation_fold": holdout.fold}
        return {"recipe": self.manifest.recipe, "digest": self.manifest.digest, **counts}

    def divide(self, holdout: Holdout, max_pairs: int | None = None) -> list[list[Problem | Pair]]:
        """The problems to train on, thinned evenly to `max_pairs`, and those to validate on."""
        validation = [problem for problem in self.problems if holdout.validates(problem.fold)]
        training = [
            problem for problem in self.problems if problem.fold is not None and not holdout.validates(problem.fold)
        ]
        if not training or not validation:
            message = (
                f"fold {holdout.fold} leaves {len(training)} pairs to train on and {len(validation)} to validate on"
            )
            raise InputError("too_few_pairs", f"{message}, and both need some: use a larger corpus")
        count = min(len(training), max_pairs or len(training))
        return [[training[index * len(training) // count] for index in range(count)], validation]
