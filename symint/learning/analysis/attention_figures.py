"""Pictures of what `study_attention` measured: the integration paper's Figures 4 to 6."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure


def draw_attention(study: Mapping[str, Any]) -> dict[str, Figure]:
    figures = {"maps": _maps(study)}
    if study["divergence"]:
        figures["divergence"] = _divergence(study)
    if study["heads"]:
        figures |= {"encoder": _encoder(study), "heads": _heads(study), "entropy": _entropy(study)}
    return figures


def _new(study: Mapping[str, Any], width: float, height: float) -> Figure:
    figure = Figure(figsize=(width, height), layout="constrained")
    figure.suptitle(study["model"], fontweight="bold", fontsize=10)
    return figure


def _heat_map(axes: Axes, weights: Any, rows: list[str], columns: list[str], font: float) -> Any:
    axes.set_xticks(range(len(columns)), columns, rotation=90, fontsize=font)
    axes.set_yticks(range(len(rows)), rows, fontsize=font)
    return axes.imshow(weights, cmap="Blues", vmin=0, vmax=1, aspect="auto")


def _maps(study: Mapping[str, Any]) -> Figure:
    readings = study["readings"]
    width = sum(2 + 0.15 * len(reading["source"]) for reading in readings)
    figure = _new(study, width + 1, 2.2 + 0.16 * max(len(reading["target"]) for reading in readings))
    for axes, reading in zip(figure.subplots(1, len(readings), squeeze=False)[0], readings, strict=True):
        image = _heat_map(axes, reading["cross"], reading["target"], reading["source"], 8)
        axes.set_title(reading["integrand"][:70], fontsize=9)
        axes.set(xlabel="read", ylabel="written")
    figure.colorbar(image, ax=figure.axes, label="attention")
    return figure


def _divergence(study: Mapping[str, Any]) -> Figure:
    units = study["divergence"]
    figure = _new(study, 2.5 + 0.3 * len(units), 3.2)
    axes = figure.subplots()
    colours = ["C0" if len(set(unit["units"])) == 1 else "C1" for unit in units]
    axes.bar(range(len(units)), [unit["divergence"] for unit in units], color=colours)
    axes.set_xticks(range(len(units)), [" | ".join(dict.fromkeys(unit["units"])) for unit in units], rotation=90)
    axes.set(xlabel="written (orange where the answers differ)", ylabel="JS divergence, bits")
    return figure


def _encoder(study: Mapping[str, Any]) -> Figure:
    reading = study["readings"][0]
    layers, heads, length, _ = np.shape(reading["encoder"])
    side = 1.2 + 0.075 * length
    figure = _new(study, side * heads, side * layers)
    for (layer, head), axes in np.ndenumerate(figure.subplots(layers, heads, squeeze=False)):
        _heat_map(axes, reading["encoder"][layer][head], reading["source"], reading["source"], 5)
        axes.set_title(f"layer {layer + 1}, head {head + 1}", fontsize=9)
    return figure


def _heads(study: Mapping[str, Any]) -> Figure:
    figure = _new(study, 4.4, 3.6)
    axes = figure.subplots()
    for layer, points in enumerate(study["heads"]["points"], 1):
        axes.scatter(*np.transpose(points), label=f"layer {layer}")
        for head, point in enumerate(points, 1):
            axes.annotate(str(head), point, xytext=(4, 4), textcoords="offset points", fontsize=8)
    axes.set_title("the encoder's heads, placed by JS divergence", fontsize=9)
    axes.margins(0.12)
    axes.legend(fontsize=8)
    return figure


def _entropy(study: Mapping[str, Any]) -> Figure:
    figure = _new(study, 4.4, 3.6)
    axes = figure.subplots()
    entropies = np.array(study["heads"]["entropy"])
    layers = np.arange(1, len(entropies) + 1)
    axes.plot(layers, entropies, ".", color="grey")[0].set_label("one head")
    axes.plot(layers, entropies.mean(1), "o-", label="mean")
    axes.set(xlabel="layer", ylabel="entropy, bits", xticks=layers, ylim=(0, None))
    axes.legend(fontsize=8)
    return figure
