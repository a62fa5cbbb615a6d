"""Pictures of an evaluation: the integration paper's Figures 2 and 3, and its supplement's on time and length."""

from typing import get_args

import numpy as np
from matplotlib.figure import Figure

from symint.learning.analysis import published
from symint.learning.analysis.evaluation import Evaluation
from symint.learning.analysis.mistakes import Kind


def draw_accuracy(evaluation: Evaluation) -> Figure:
    scores = [*evaluation["models"], evaluation["sources"][-1], *evaluation["peers"]]
    figure = Figure(figsize=(10.5, 1.3 + 0.3 * len(scores)), layout="constrained")
    accuracy, time = figure.subplots(1, 2, sharey=True)
    names, percents = [score["system"] for score in scores], np.array([score["percent"] for score in scores])
    margins = np.abs(np.transpose([score["interval"] for score in scores]) - percents)
    accuracy.errorbar(percents, names, xerr=margins, fmt="o", capsize=2, label="measured, with its 95% interval")
    for axes, figures in ((accuracy, published.ACCURACY), (time, published.MILLISECONDS)):
        shown = [name for name in names if figures.get(name)]
        axes.plot([figures[name] for name in shown], shown, "x", color="black", label="published")
    time.plot([score["mean_ms"] for score in scores], names, "o", label="mean")
    time.plot([score["median_ms"] for score in scores], names, "|", markersize=10, label="median")
    accuracy.set(xlabel="solved, %")
    time.set(xlabel="milliseconds an integral", xscale="log")
    accuracy.invert_yaxis()
    for axes in (accuracy, time):
        axes.grid(alpha=0.25)
        axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, fontsize=8, frameon=False)
    return figure


def draw_overlap(evaluation: Evaluation) -> Figure:
    overlap = evaluation["overlap"]
    figure = Figure(figsize=(10.5, 4.6), layout="constrained")
    pairs, times = figure.subplots(1, 2, width_ratios=(3, 2))
    names, counts = list(overlap["pairs"]), np.array([list(row.values()) for row in overlap["pairs"].values()])
    pairs.imshow(counts, cmap="Blues", vmin=0, vmax=1.6 * max(1, counts.max()), aspect="auto")
    for (row, column), count in np.ndenumerate(counts):
        pairs.text(column, row, str(count), ha="center", va="center", fontsize=8)
    pairs.set_xticks(range(len(names)), names, rotation=35, ha="right", fontsize=8)
    pairs.set_yticks(range(len(names)), names, fontsize=8)
    pairs.set_title("problems that both models miss", fontsize=10)
    times.bar_label(times.bar(list(map(str, overlap["missed_by"])), list(overlap["missed_by"].values())))
    times.set(xlabel="models that miss it", ylabel="problems", ylim=(0, None))
    times.yaxis.get_major_locator().set_params(integer=True)
    return figure


def draw_mistakes(evaluation: Evaluation) -> Figure:
    figure = Figure(figsize=(10.5, 4), layout="constrained")
    lengths, counts = figure.subplots(1, 2)
    groups = [("all problems", evaluation["shapes"], ".", "lightgrey")] + [
        (kind, [mistake for mistake in evaluation["mistakes"] if mistake["kind"] == kind], marker, f"C{index}")
        for index, (kind, marker) in enumerate(zip(get_args(Kind), "x+12", strict=True))
    ]
    for label, shapes, marker, colour in groups:
        answered = [shape for shape in shapes if shape["answer_length"]]
        across, up = [shape["length"] for shape in answered], [shape["answer_length"] or 0 for shape in answered]
        lengths.plot(across, up, marker, color=colour)
        across, up = [shape["operators"] for shape in shapes], [shape["constants"] for shape in shapes]
        counts.plot(across, up, marker, color=colour, label=label)
    lengths.set(xlabel="tokens in the integrand", ylabel="tokens in the answer")
    counts.set(xlabel="operators in the integrand", ylabel="constants in the integrand")
    counts.legend(fontsize=8)
    return figure
