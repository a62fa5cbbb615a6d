"""An evaluation as tables, beside the published figures."""

from collections.abc import Sequence
from statistics import mean
from typing import get_args

from symint.learning.analysis import published
from symint.learning.analysis.evaluation import ABLATION, Evaluation
from symint.learning.analysis.findings import Finding
from symint.learning.analysis.grids import Grid
from symint.learning.analysis.mistakes import Kind, Shape, of_side
from symint.learning.analysis.peers import OUTCOMES
from symint.learning.analysis.scores import Score
from symint.models.folders import ModelSet

SIDES = ("lstm", "transformer", "string", "subtree", "polish", "irpp")
_ACCURACY = ("solved", "%", "95% interval")
_TIME = ("mean ms", "median ms")
_SIZE = ("median size", "under 2 times")
_SIZE_NOTE = "Size is an answer's nodes over the reference answer's."
_PUBLISHED_NOTE = "Published figures are the paper's, on its own test set, and were not measured here."


def models_grid(evaluation: Evaluation) -> Grid:
    rows = [
        [
            name := score["system"],
            *_accuracy(score),
            _number(published.ACCURACY.get(name), ".2f"),
            _time(score)[0],
            _number(published.MILLISECONDS.get(name), ",.0f"),
        ]
        for score in evaluation["models"]
    ]
    header = ["model", *_ACCURACY, "published %", "mean ms", "published ms"]
    return Grid("Each model, greedy", header, rows, f"{_PUBLISHED_NOTE} Its times are on a GPU, and unverified.")


def sources_grid(evaluation: Evaluation) -> Grid:
    rows = [[score["system"], *_accuracy(score), *_time(score), *_size(score)] for score in evaluation["sources"]]
    note = f"Times include verification, and are for a batch in all rows but the last. {_SIZE_NOTE}"
    return Grid("Each source added in turn", ["sources", *_ACCURACY, *_TIME, *_SIZE], rows, note)


def parts_grid(scores: Sequence[Score]) -> Grid:
    rows = [
        [each["system"], f"{sum(each['outcomes'].values()):,}", *_accuracy(each), *_time(each), *_size(each)]
        for each in scores
    ]
    return Grid("By tier and section", ["part", "problems", *_ACCURACY, *_TIME, *_SIZE], rows, _SIZE_NOTE)


def groups_grid(evaluation: Evaluation) -> Grid:
    rows = [
        [score["system"], f"{sum(score['outcomes'].values()):,}", *_accuracy(score)] for score in evaluation["groups"]
    ]
    return Grid("The models with fit, on parts of the problems", ["part", "problems", *_ACCURACY], rows)


def peers_grid(evaluation: Evaluation) -> Grid:
    others = OUTCOMES[1:]
    header = ["system", *_ACCURACY, *(outcome.replace("_", " ") for outcome in others), *_TIME, _SIZE[0]]
    rows = [
        [
            score["system"],
            *_accuracy(score),
            *(f"{score['outcomes'].get(outcome, 0):,}" for outcome in others),
            *_time(score),
            _size(score)[0],
        ]
        for score in (evaluation["sources"][-1], *evaluation["peers"])
    ]
    for name, percent in published.PEER_ACCURACY.items():
        figure = f"{percent:.2f}" if percent else f"under {published.BEST_MODEL:.2f}"
        rows.append([f"{name} (published)", "", figure, *[""] * (len(header) - 3)])
    note = (
        f"Each has {evaluation['timeout']:g} s for an integral. A peer's time leaves out its start, its printing and "
        "our check. Its parameters are positive. 'Unjudged' answers are those that the verifier cannot read or "
        f"decide. {_PUBLISHED_NOTE} Its text gives no exact figure for Matlab or Rubi."
    )
    return Grid("Against other integrators", header, rows, note)


def ablation_grid(evaluation: Evaluation) -> Grid:
    (ablated,) = ModelSet.open(ABLATION).cards()
    rows = [[score["system"], *_accuracy(score)] for score in evaluation["ablation"]]
    rows.append([f"{ablated['name']} (published)", "", _number(published.ACCURACY[ablated["name"]], ".2f"), ""])
    note = (
        "These are two shipped models with the same settings and pairs. The second was trained on SymPy's simplified "
        "spelling of each integrand, and reads each problem as it is written. On its own test split, in that spelling, "
        f"it solves {ablated['scores']['test_accuracy']:.2%}. That is like the paper's task, whose training "
        "and test problems were both in Mathematica's spelling."
    )
    return Grid("With and without the normal form", ["model", *_ACCURACY], rows, note)


def overlap_grid(evaluation: Evaluation) -> Grid:
    rows = []
    for factor, counts in evaluation["overlap"]["groups"].items():
        sides = ", ".join(f"{side}: {count:,}" for side, count in counts.items() if side != "both")
        rows.append([factor, sides, f"{counts['both']:,}"])
    note = f"In the paper no such count is above {published.MOST_SHARED}."
    return Grid("Problems that all models of a kind miss", ["by", "on each side", "on both"], rows, note)


def kinds_grid(evaluation: Evaluation) -> Grid:
    kinds, mistakes = get_args(Kind), evaluation["mistakes"]
    groups = {side: of_side(mistakes, side) for side in SIDES}
    groups |= {kind: [mistake for mistake in mistakes if mistake["kind"] == kind] for kind in kinds}
    rows = [
        [name, *(f"{sum(mistake['kind'] == kind for mistake in group):,}" for kind in kinds), *_mean_shape(group)]
        for name, group in groups.items()
        if group
    ]
    rows.append(["all problems", *[""] * len(kinds), *_mean_shape(evaluation["shapes"])])
    header = ["mistakes of", *kinds, "length", "answer's length", "operators", "constants"]
    note = (
        "The last four are means, in tokens. A model does not read what is too long or has a token that is new to it."
    )
    return Grid("Kinds of mistake", header, rows, note)


def findings_grid(findings: Sequence[Finding]) -> Grid:
    note = "Samples are compared by a one-sided permutation test at 5%. What is said of attention rests on one example."
    return Grid("The paper's findings, on these models", ["the paper", "here", "verdict"], findings, note)


def _mean_shape(shapes: Sequence[Shape]) -> list[str]:
    columns = zip(*((s["length"], s["answer_length"], s["operators"], s["constants"]) for s in shapes), strict=True)
    known = ([value for value in column if value is not None] for column in columns)
    return [f"{mean(values):.1f}" if values else "" for values in known]


def _accuracy(score: Score) -> list[str]:
    return [f"{score['solved']:,}", f"{score['percent']:.2f}", "{:.2f} to {:.2f}".format(*score["interval"])]


def _time(score: Score) -> list[str]:
    return [f"{score['mean_ms']:,.2f}", f"{score['median_ms']:,.2f}"]


def _size(score: Score) -> list[str]:
    return [_number(score["median_size"], ".2f"), _number(score["under_twice"], ".1f", "%")]


def _number(value: float | None, style: str, unit: str = "") -> str:
    return "" if value is None else f"{value:{style}}{unit}"
