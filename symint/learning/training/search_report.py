"""A search's table of trials, and its plots."""

import csv
from collections.abc import Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator, PercentFormatter
from optuna.distributions import BaseDistribution, FloatDistribution, IntDistribution
from optuna.trial import FrozenTrial

from symint.files import atomic_file
from symint.learning.training.studies import epochs_of

_STATES = {"COMPLETE": "complete", "PRUNED": "stopped", "FAIL": "failed", "RUNNING": "interrupted"}
_COLOURS = {"random": "tab:gray", "TPE": "tab:blue"}
_PERFECT = 1e-4  # where an error rate of zero is drawn


def write_report(output: Path, studies: Mapping[str, Sequence[FrozenTrial]]) -> None:
    tables = {model: [_row(model, trial) for trial in trials] for model, trials in studies.items()}
    rows = [row for table in tables.values() for row in table]
    with atomic_file(output / "trials.csv") as temporary, temporary.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(name for row in rows for name in row)))
        writer.writeheader()
        writer.writerows(rows)

    searched = {model: trials[0].distributions if trials else {} for model, trials in studies.items()}
    columns = 1 + max(map(len, searched.values()))
    figure = Figure(figsize=(2 + 2.2 * columns, 0.6 + 1.8 * len(studies)), layout="constrained")
    figure.suptitle("Validation error of each trial\ngrey: random, blue: TPE, hollow: stopped early", fontsize=10)
    grid = figure.subplots(len(studies), columns, squeeze=False, sharey="row")
    for axes, (model, table) in zip(grid, tables.items(), strict=True):
        _plot_study(list(axes), searched[model], [row for row in table if row["epochs"]])
        axes[0].set_ylabel(model, fontsize=8)
    with atomic_file(output / "search.png") as temporary:
        figure.savefig(temporary, format="png", dpi=80)


def _row(model: str, trial: FrozenTrial) -> dict[str, Any]:
    epochs = epochs_of(trial)
    best: dict[str, Any] = max(
        epochs, key=lambda epoch: (epoch["validation_accuracy"], -epoch["validation_loss"]), default={}
    )
    return {
        "model": model,
        "trial": trial.number,
        "state": _STATES.get(trial.state.name, "waiting"),
        "sampler": trial.user_attrs.get("sampler"),
        "validation_accuracy": best.get("validation_accuracy"),
        "validation_loss": best.get("validation_loss"),
        "epochs": len(epochs),
        "seconds": round(sum(epoch["seconds"] for epoch in epochs), 1),
        "nodes": " ".join(dict.fromkeys(f"node-{epoch['node']}" for epoch in epochs)),
        "gpus": max((epoch["gpus"] for epoch in epochs), default=None),
        "failure": trial.user_attrs.get("failure"),
        **trial.params,
    }


def _plot_study(axes: list[Axes], searched: Mapping[str, BaseDistribution], rows: list[dict[str, Any]]) -> None:
    """Error against the trial's number, with the best so far, and then against each searched setting."""
    errors = [max(_PERFECT, 1 - row["validation_accuracy"]) for row in rows]
    edges = [_COLOURS.get(row["sampler"], "black") for row in rows]
    fills = [edge if row["state"] == "complete" else "none" for edge, row in zip(edges, rows, strict=True)]
    names = ["trial", *searched]
    for plot, name in zip(axes, names, strict=False):
        plot.scatter([row[name] for row in rows], errors, edgecolors=edges, facecolors=fills)
        plot.set_xlabel(name.replace("_", " "))
        if isinstance(span := searched.get(name), FloatDistribution | IntDistribution) and span.log:
            plot.set(xscale="log", xlim=(span.low / 1.2, span.high * 1.2))
            plot.xaxis.set_minor_locator(NullLocator())
            plot.set_xticks([span.low, span.high], [f"{span.low:g}", f"{span.high:g}"])
    for unused in axes[len(names) :]:
        unused.set_visible(False)
    axes[0].step([row["trial"] for row in rows], list(accumulate(errors, min)), where="post", color="black")
    axes[0].set(yscale="log", ylim=(_PERFECT / 1.5, 1.5))
    axes[0].xaxis.set_major_locator(MaxNLocator(integer=True))
    axes[0].yaxis.set_major_formatter(PercentFormatter(1, decimals=2))
