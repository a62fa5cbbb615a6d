"""Holds each of the integration paper's findings against a model set's own figures."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from statistics import mean
from typing import Any, Literal, NamedTuple

from symint.learning.analysis import published
from symint.learning.analysis.evaluation import Evaluation
from symint.learning.analysis.mistakes import Mistake, of_side
from symint.learning.analysis.statistics import chance_of_excess

SIGNIFICANT = 0.05
NOTICEABLE = 0.1  # as a share of the first layer's value


class Finding(NamedTuple):
    claim: str  # the paper's
    evidence: str
    verdict: Literal["agrees", "differs", "too little evidence"]


def compare_samples(claim: str, measure: str, samples: Mapping[str, Sequence[float]]) -> Finding:
    """The claim is that the first sample's mean is the higher. A permutation test decides."""
    first, second = samples.values()
    parts = [
        f"{name} {mean(each):.3g} (of {len(each):,})" if each else f"{name} none" for name, each in samples.items()
    ]
    evidence = f"{measure}: {', '.join(parts)}"
    if first and second and chance_of_excess(first, second) < SIGNIFICANT:
        return Finding(claim, evidence, "agrees")
    if first and second and chance_of_excess(second, first) < SIGNIFICANT:
        return Finding(claim, evidence, "differs")
    return Finding(claim, evidence, "too little evidence")


def findings_on_mistakes(evaluation: Evaluation) -> Iterator[Finding]:
    made = [mistake for mistake in evaluation["mistakes"] if mistake["kind"] != "not read"]

    def by_side(claim: str, measure: str, sides: Sequence[str], value: Callable[[Mistake], float | None]) -> Finding:
        values = {side: map(value, of_side(made, side)) for side in sides}
        return compare_samples(claim, measure, {side: [v for v in values[side] if v is not None] for side in sides})

    yield compare_samples(
        "LSTMs are more accurate than Transformers.",
        "share of models that miss a problem",
        {network: _missing_shares(evaluation, network) for network in ("transformer", "lstm")},
    )
    yield _on_overlap(evaluation)
    yield by_side(
        "String models write malformed answers.",
        "share of mistakes",
        ("string", "subtree"),
        lambda mistake: mistake["kind"] == "malformed",
    )
    yield compare_samples(
        "They do so on long integrands.",
        "mean length",
        {
            "malformed": [each["length"] for each in of_side(made, "string") if each["kind"] == "malformed"],
            "all problems": [shape["length"] for shape in evaluation["shapes"]],
        },
    )
    yield by_side(
        "Subtree models get one node wrong.",
        "share of mistakes",
        ("subtree", "string"),
        lambda mistake: mistake["kind"] == "one node wrong",
    )
    yield compare_samples(
        "They do so on short integrands.",
        "mean length",
        {
            "all problems": [shape["length"] for shape in evaluation["shapes"]],
            "one node wrong": [each["length"] for each in of_side(made, "subtree") if each["kind"] == "one node wrong"],
        },
    )
    yield by_side(
        "Transformers err where integrand and answer differ in length, and LSTMs where they are alike.",
        "mean difference",
        ("transformer", "lstm"),
        lambda mistake: mistake["answer_length"] and abs(mistake["length"] - mistake["answer_length"]),
    )
    for count in ("operators", "constants"):
        claim = f"IRPP models err on integrands with more {count} than Polish models do."
        yield by_side(claim, f"mean {count}", ("irpp", "polish"), _getter(count))


def _getter(count: Literal["operators", "constants"]) -> Callable[[Mistake], float]:
    return lambda mistake: mistake[count]


def _missing_shares(evaluation: Evaluation, network: str) -> list[float]:
    models = sum(name.startswith(network) for name in evaluation["overlap"]["pairs"])
    misses = Counter(mistake["row"] for mistake in of_side(evaluation["mistakes"], network))
    return [misses[row] / models for row in range(evaluation["rows"])] if models else []


def _on_overlap(evaluation: Evaluation) -> Finding:
    claim = "The models miss different problems, so together they miss far fewer than the best one."
    shared = evaluation["overlap"]
    best = min(row[name] for name, row in shared["pairs"].items())
    by_all = shared["groups"]["network"]["both"]
    evidence = f"missed by any: {sum(shared['missed_by'].values()):,}; by the best: {best:,}; by all: {by_all:,}"
    if not best or len(shared["pairs"]) < 2:
        return Finding(claim, evidence, "too little evidence")
    return Finding(claim, evidence, "agrees" if 2 * by_all <= best else "differs")


def findings_on_attention(studies: Sequence[Mapping[str, Any]]) -> Iterator[Finding]:
    """Yields the findings on attention. Like the paper's, each rests on one example."""
    for study in studies:
        name = study["model"]
        if (units := study["divergence"]) and published.ATTENTION[name] == published.FIGURE_4:
            peak = max(units, key=lambda unit: unit["divergence"])
            yield _observed(
                f"The attention of {name} changes most where it writes the exponent that differs.",
                f"the peak is at '{' | '.join(dict.fromkeys(peak['units']))}', {peak['divergence']:.2g} bits",
                len(set(peak["units"])) == 2,
            )
        if (heads := study["heads"]) and len(heads["entropy"]) > 1:
            within, entropies = heads["divergence_within_layer"], list(map(mean, heads["entropy"]))
            claim = f"The heads of {name} are more alike in deeper layers."
            yield _trend(claim, "divergence", within, -1)
            claim = f"The entropy of {name} rises with the layer."
            yield _trend(claim, "bits", entropies, 1)


def _observed(claim: str, evidence: str, holds: bool) -> Finding:
    return Finding(claim, evidence, "agrees" if holds else "differs")


def _trend(claim: str, measure: str, values: Sequence[float], direction: int) -> Finding:
    evidence = f"{measure} by layer: {', '.join(f'{value:.2f}' for value in values)}"
    if abs(change := values[-1] - values[0]) <= NOTICEABLE * values[0]:
        return Finding(claim, f"{evidence}, which is level", "differs")
    return _observed(claim, evidence, change * direction > 0)
