"""The arithmetic scores as tables beside the paper's, and as its Figure 2."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias

from symint.learning.analysis.arithmetic_scores import SAMPLES, Goal, Score, Spread
from symint.learning.analysis.grids import Grid

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Tables 1 to 5 of Petruzzellis et al., "A Hybrid System for Systematic Generalization in Simple Arithmetic Problems".
PUBLISHED = Path(__file__).with_name("arithmetic_published.csv")

Measure: TypeAlias = Literal["sequence", "character", "halted"]
Rows: TypeAlias = dict[str, dict[int, Spread]]  # by system, then by nesting

_GOALS: dict[Goal, str] = {"value": "Whole expression", "step": "First step"}
_MEASURES: dict[Measure, str] = {
    "sequence": "sequence accuracy",
    "character": "character accuracy",
    "halted": "halted share",
}


def measured_rows(scores: Sequence[Score], goal: Goal, measure: Measure) -> Rows:
    rows: Rows = {}
    for score in scores:
        if score["goal"] == goal:
            rows.setdefault(f"{score['model']}, {score['variant']}", {})[score["nesting"]] = score[measure]
    return rows


def published_rows(goal: Goal, measure: Measure) -> Rows:
    _, *lines = csv.reader(PUBLISHED.read_text(encoding="utf-8").splitlines())
    return {
        f"published: {system}": {nesting: Spread(*map(float, cell.split("±"))) for nesting, cell in enumerate(cells, 1)}
        for *kind, system, cells in ((*line[:3], line[3:]) for line in lines)
        if kind == [goal, measure]
    }


def arithmetic_grids(scores: Sequence[Score]) -> list[Grid]:
    """A cell is the mean and the standard deviation over the batches, in percent."""
    nestings = sorted({score["nesting"] for score in scores})
    return [
        _grid(f"{goal_title}: {measure_title}, %", rows | published_rows(goal, measure), nestings)
        for goal, goal_title in _GOALS.items()
        for measure, measure_title in _MEASURES.items()
        if (rows := measured_rows(scores, goal, measure))
    ]


def _grid(title: str, rows: Rows, nestings: Sequence[int]) -> Grid:
    lines = [
        [name, *("{:.1f}±{:.1f}".format(*cells[nesting]) if nesting in cells else "" for nesting in nestings)]
        for name, cells in rows.items()
        if cells.keys() & nestings
    ]
    return Grid(title, ["nesting", *map(str, nestings)], lines)


def draw_figure(scores: Sequence[Score]) -> "Figure":
    """Sequence accuracy against nesting: the solvers alone on the left, and whole systems on the right."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(13, 6.4), layout="constrained")
    nestings = sorted({score["nesting"] for score in scores})
    colours = {model: f"C{index}" for index, model in enumerate(dict.fromkeys(score["model"] for score in scores))}
    styles = {"N=1": ":", f"N={SAMPLES}": "-", f"N={SAMPLES}, vote first": "--", "greedy": "-."}
    for axes, goal in zip(figure.subplots(1, 2, sharey=True), reversed(_GOALS), strict=True):
        lines = [
            (name, cells, colours[model], styles[variant])
            for name, cells in measured_rows(scores, goal, "sequence").items()
            for model, _, variant in [name.partition(", ")]
            if variant in styles
        ]
        name = f"published: large, N={1 if goal == 'step' else SAMPLES}"
        for label, cells, colour, style in [*lines, (name, published_rows(goal, "sequence")[name], "black", "-")]:
            shown = [nesting for nesting in nestings if nesting in cells]
            places = [nestings.index(nesting) for nesting in shown]
            means, deviations = ([cells[nesting][part] for nesting in shown] for part in range(2))
            axes.errorbar(
                places, means, deviations, label=label, color=colour, linestyle=style, elinewidth=0.6, marker="."
            )
        axes.set_xticks(range(len(nestings)), map(str, nestings))
        axes.set(title=_GOALS[goal], xlabel="nesting", ylabel="sequence accuracy, %", ylim=(-3, 103))
        axes.grid(alpha=0.25)
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.12), ncols=2, fontsize=8, frameon=False)
    return figure
