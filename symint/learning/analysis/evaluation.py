"""Scores a model set, the engine's sources and the peers on one set of questions."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace

from symint.engine.options import SOURCES, Options
from symint.engine.proposers import local_ensemble
from symint.learning.analysis.coverage import Coverage, coverage_of
from symint.learning.analysis.mistakes import Mistake, Overlap, Shape, describe_mistake, overlap, shape_of
from symint.learning.analysis.peers import Peer
from symint.learning.analysis.questions import Examination, Question
from symint.learning.analysis.scores import SOLVED, Attempt, Score, run_singly, run_together, score
from symint.learning.analysis.suite import score_parts
from symint.models.folders import DEFAULT_SET, SHIPPED, SPECIALIST

FORMAT_VERSION = 1
ABLATION = SHIPPED / "ablations" / "no-normal-form"
SAMPLE = 200
SINGLY, FITTED = "symint, one call each", "models + fit"


class Evaluation(Coverage):
    model_set: str
    timeout: float
    models: list[Score]  # each alone and greedy, and then all of them
    sources: list[Score]  # each added in turn, and then all of them in single calls
    groups: list[Score]  # of the models with `fit`, on parts of the problems
    parts: list[Score]  # of all the sources, on each tier and section
    ablation: list[Score]  # with the normal form, and without
    peers: list[Score]
    overlap: Overlap
    mistakes: list[Mistake]
    shapes: list[Shape]  # of every problem


def evaluate(
    examination: Examination,
    options: Options,
    only: Sequence[str],
    peers: Sequence[Peer],
    groups: Mapping[str, Sequence[int]],
    tell: Callable[[str], None],
    models_only: bool = False,
) -> Evaluation:
    """`only` narrows the models that are scored alone. `models_only` leaves out the other sources and sets."""
    questions = examination.questions
    ensemble = local_ensemble(studied := options.models or _suited_set(questions, options))
    names = [name for chosen in only for name in ensemble.choose(chosen)] or list(ensemble.models)
    needed = ("models", "fit") if ensemble.view == "sketch" else ("models",)
    greedy = replace(options, models=studied, using=needed, beam=1)

    def scored(system: str, run: Callable[[], list[Attempt]]) -> Score:
        tell(f"scoring {system}")
        attempts = runs[system] = run()
        for row, attempt in enumerate(attempts):
            answers[row] = answers[row] or attempt.answer
        return score(system, questions, attempts)

    def together(system: str, chosen: Options) -> Score:
        return scored(system, lambda: run_together(questions, chosen)[1])

    runs: dict[str, list[Attempt]] = {}
    answers = [question.reference for question in questions]
    using = [source for source in SOURCES if source in options.using and not models_only]
    sources = [
        together(" + ".join(using[:count]), replace(options, using=tuple(using[:count])))
        for count in range(1, len(using) + 1)
    ]
    if not models_only:
        sources.append(scored(SINGLY, lambda: run_singly(questions, options)))

    if groups and FITTED not in runs:
        together(FITTED, replace(options, using=("models", "fit")))

    models, mistakes = [], []
    for name in dict.fromkeys(names):
        tell(f"scoring {name}")
        results, attempts = run_together(questions, replace(greedy, model=name))
        models.append(score(name, questions, attempts))
        mistakes += [
            describe_mistake(name, row, questions[row], result, answers[row])
            for row, result in enumerate(results)
            if result.status != SOLVED
        ]
    models.append(together("all models", greedy))

    (ablated,) = local_ensemble(ABLATION).models
    compared = {} if models_only else {"with the normal form": SHIPPED / SPECIALIST, "without it": ABLATION}
    ablation = [
        together(f"{ablated}, {words}", replace(greedy, using=("models",), models=place, model=ablated))
        for words, place in compared.items()
    ]
    return Evaluation(
        **coverage_of(examination),
        model_set=ensemble.label,
        timeout=options.timeout,
        models=models,
        sources=sources,
        groups=[
            score(name, [questions[row] for row in rows], [runs[FITTED][row] for row in rows])
            for name, rows in groups.items()
        ],
        parts=score_parts(questions, runs[SINGLY]) if sources else [],
        ablation=ablation,
        peers=[score_peer(peer, questions, options.timeout, tell) for peer in peers],
        overlap=overlap({name: {each["row"] for each in mistakes if each["model"] == name} for name in names}),
        mistakes=mistakes,
        shapes=list(map(shape_of, questions, answers)),
    )


def _suited_set(questions: Sequence[Question], options: Options) -> str:
    """The specialist if it solves most of a sample, and else the default."""
    sample = questions[:: len(questions) // SAMPLE + 1]
    results, _ = run_together(sample, replace(options, models=SPECIALIST, using=("models",), beam=1))
    return SPECIALIST if 2 * sum(result.status == SOLVED for result in results) > len(sample) else DEFAULT_SET


def score_peer(peer: Peer, questions: Sequence[Question], seconds: float, tell: Callable[[str], None]) -> Score:
    tell(f"scoring {peer.title}")
    with closing(peer):
        return score(peer.title, questions, [peer.attempt(question, seconds) for question in questions])
