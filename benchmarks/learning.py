"""What more data and time buy: trains one model of the `general` recipe on ever larger samples, and plots their cards'
scores beside the shipped model's.

python -m benchmarks.learning CORPUS OUTPUT
"""

import sys
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from symint.learning.training.integration import Integrals
from symint.learning.training.run import train_model
from symint.learning.training.settings import Plan
from symint.learning.training.spaces import read_space
from symint.models.folders import ModelSet

MODEL, RECIPE = "lstm-string-polish", Path(__file__).parent.parent / "recipes" / "general.yaml"
SAMPLES = (3_000, 10_000, 30_000, 100_000)


def plot(cards: list[dict[str, Any]], file: Path) -> None:
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    accuracies = [card["scores"]["test_accuracy"] for card in cards]
    costs = {
        "training pairs": [card["data"]["training_pairs"] for card in cards],
        "seconds of training, on one core": [card["training"]["seconds"] for card in cards],
    }
    for axes, (label, values) in zip(figure.subplots(1, 2, sharey=True), costs.items(), strict=True):
        axes.semilogx(values, accuracies, marker="o")
        axes.set(xlabel=label, ylim=(0, 1))
        axes.set_xticks(values, [f"{value:,.0f}" for value in values])
        axes.minorticks_off()
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(alpha=0.3)
    figure.suptitle(f"{MODEL}: greedy and fitted, on the test split")
    figure.savefig(file, dpi=110)


def main() -> None:
    material, output, space = Integrals.read(sys.argv[1]), Path(sys.argv[2]), read_space(MODEL, RECIPE)
    plans = {pairs: Plan(MODEL, space.settings({"max_pairs": pairs})) for pairs in SAMPLES}
    cards = [train_model(material, output / str(pairs), plan).card for pairs, plan in plans.items()]
    cards.append(ModelSet.open("general").models[MODEL].card)
    for card in cards:
        print(f"{card['data']['training_pairs']:,} pairs, {card['training']['seconds']:.0f} s: {card['scores']}")
    plot(cards, output / "learning.png")


if __name__ == "__main__":
    main()
