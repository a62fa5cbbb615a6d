"""Scores arithmetic systems on the test split, by nesting, as the paper does."""

import statistics
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from random import Random
from typing import Any, Literal, NamedTuple, TypeAlias, TypedDict, cast

import numpy as np

from symint.calculator.combiners import COMBINERS, filter_then_vote
from symint.calculator.hybrid import solve_unchecked
from symint.calculator.problems import Problem, draw_problem
from symint.calculator.solver import Solver, SolverCodec
from symint.calculator.solvers import load_solver
from symint.errors import InputError
from symint.models.folders import ModelFolder

SAMPLE_COUNTS = (1, 20, 40, 60, 80, 100)
SAMPLES = SAMPLE_COUNTS[-1]
CHARACTERS_AT_ONCE = 2_000  # attention grows with the square of the length, and each sample may need its own row

# From texts, each one's output. None is a halt.
Answerer: TypeAlias = Callable[[Sequence[str], np.random.Generator], Sequence[str | None]]
Goal: TypeAlias = Literal["step", "value"]  # the first rewrite, or the whole expression's value


class Spread(NamedTuple):
    """Holds a score's mean and deviation over the batches, in percent."""

    mean: float
    deviation: float


class Score(TypedDict):
    goal: Goal
    model: str
    variant: str
    nesting: int
    problems: int
    sequence: Spread
    character: Spread
    halted: Spread


def restore_scores(document: Mapping[str, Any], origin: object) -> list[Score]:
    """Reads scores back from their JSON."""
    try:
        spreads = [
            {name: Spread(*each[name]) for name in ("sequence", "character", "halted")} for each in document["scores"]
        ]
        scores = [{name: each[name] for name in Score.__annotations__} for each in document["scores"]]
    except (KeyError, TypeError) as error:
        raise InputError("damaged_file", f"{origin} is damaged: {error!r}") from None
    if not scores:
        raise InputError("damaged_file", f"{origin} holds no scores")
    return [cast(Score, each | spread) for each, spread in zip(scores, spreads, strict=True)]


@dataclass(frozen=True)
class System:
    goal: Goal
    model: str
    variant: str
    answer: Answerer
    side: str = "left"


@dataclass(frozen=True)
class _Remembering(Solver):
    """Gives both combiners the same samples of a text, which makes their comparison exact, and halves its cost."""

    drawn: dict[tuple[str, int], Counter[str]] = field(default_factory=dict)

    def sample(self, texts: Sequence[str], count: int, random: np.random.Generator) -> list[Counter[str]]:
        if new := [text for text in texts if (text, count) not in self.drawn]:
            self.drawn.update(zip(((text, count) for text in new), super().sample(new, count, random), strict=True))
        return [self.drawn[text, count] for text in texts]


def systems_of(folders: Mapping[str, ModelFolder[SolverCodec]], featured: str) -> Iterator[System]:
    """Each model alone and under both combiners; the featured one also with each N, and on the other sides."""
    for name, folder in folders.items():
        solver = _Remembering(folder.codec, load_solver(folder).backend)
        if folder.codec.end_to_end:
            yield System("value", name, "greedy", solver.likeliest)
            continue
        yield System("step", name, "N=1", partial(_one_sample, solver))
        yield System("step", name, f"N={SAMPLES}", partial(_voted_step, solver))
        yield System("value", name, f"N={SAMPLES}", hybrid := partial(_hybrid, solver, SAMPLES, "filter-first"))
        yield System("value", name, f"N={SAMPLES}, vote first", partial(_hybrid, solver, SAMPLES, "vote-first"))
        if name == featured:
            for count in SAMPLE_COUNTS[:-1]:
                yield System("value", name, f"N={count}", partial(_hybrid, solver, count, "filter-first"))
            yield System("value", name, f"N={SAMPLES}, right-nested", hybrid, "right")
            yield System("value", name, f"N={SAMPLES}, mixed sides", hybrid, "mixed")


def score(system: System, nesting: int, batches: int, size: int, seed: int) -> Score:
    """Every system meets the same problems, and no model's score depends on which others are asked for."""
    random, rows = np.random.default_rng([seed, nesting]), max(1, CHARACTERS_AT_ONCE // (5 * nesting))
    measures = []
    for batch in range(batches):
        problems = _test_batch(seed, nesting, batch, size, system.side)
        texts = [problem.text for problem in problems]
        outputs = [out for first in range(0, size, rows) for out in system.answer(texts[first : first + rows], random)]
        targets = [problem.rewrite if system.goal == "step" else str(problem.value) for problem in problems]
        measures.append(measure(outputs, targets))
    sequence, character, halted = (
        Spread(statistics.fmean(each), statistics.pstdev(each)) for each in zip(*measures, strict=True)
    )
    return Score(
        goal=system.goal,
        model=system.model,
        variant=system.variant,
        nesting=nesting,
        problems=batches * size,
        sequence=sequence,
        character=character,
        halted=halted,
    )


def measure(outputs: Sequence[str | None], targets: Sequence[str]) -> tuple[float, float, float]:
    """Sequence accuracy, character accuracy and the halted share, in percent. Characters are compared place by
    place over the longer text, and a halt has none right."""
    pairs = [(output or "", target) for output, target in zip(outputs, targets, strict=True)]
    matching = sum(one == other for pair in pairs for one, other in zip(*pair, strict=False))
    return (
        100 * sum(output == target for output, target in pairs) / len(pairs),
        100 * matching / sum(max(map(len, pair)) for pair in pairs),
        100 * sum(output is None for output in outputs) / len(pairs),
    )


@cache
def _test_batch(seed: int, nesting: int, batch: int, size: int, side: str) -> list[Problem]:
    random = Random(f"{seed} {nesting} {batch}")
    return [draw_problem(random, nesting, "test", side) for _ in range(size)]


def _one_sample(solver: Solver, texts: Sequence[str], random: np.random.Generator) -> list[str]:
    return [output for (output,) in solver.sample(texts, 1, random)]


def _voted_step(solver: Solver, texts: Sequence[str], random: np.random.Generator) -> list[str | None]:
    rewrites = map(filter_then_vote, texts, solver.sample(texts, SAMPLES, random))
    return [f"{rewrite.value}_{rewrite.target}" if rewrite else None for rewrite in rewrites]


def _hybrid(
    solver: Solver, samples: int, combiner: str, texts: Sequence[str], random: np.random.Generator
) -> list[str | None]:
    traces = solve_unchecked(solver, texts, samples, COMBINERS[combiner], random)
    return [None if trace.halted else trace.text for trace in traces]
