"""The rounds of `symint learn`, as a table and a picture."""

from collections.abc import Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from symint.learning.analysis.grids import Grid
from symint.learning.iteration.ledger import Round


def rounds_grid(rounds: Sequence[Round]) -> Grid:
    rows = [
        [
            str(each["number"]),
            f"{each['solved']:,} of {each['problems']:,}",
            *(f"{each['before'][key]:,.{digits}f} to {each['after'][key]:,.{digits}f}" for key, digits in _COLUMNS),  # type: ignore[literal-required]
            ", ".join(each["replaced"]),
            "yes" if each["is_promoted"] else "no",
        ]
        for each in rounds
    ]
    header = ["round", "practice solved", "held-out score", "held-out solved", "mean ms", "new models", "promoted"]
    note = "Each round compares the set in use with its own, in one run. Figures of different rounds do not compare."
    return Grid("Rounds of learning", header, rows, note)


_COLUMNS = (("score", 2), ("solved", 0), ("mean_ms", 0))


def draw_rounds(rounds: Sequence[Round]) -> Figure:
    figure = Figure(figsize=(6, 3), layout="constrained")
    axes, numbers = figure.subplots(), [each["number"] for each in rounds]
    axes.plot(numbers, [each["before"]["score"] for each in rounds], "o", color="tab:gray", label="the set in use")
    axes.plot(numbers, [each["after"]["score"] for each in rounds], "o", color="tab:blue", label="the round's set")
    axes.set(xlabel="round", ylabel="held-out score", xlim=(0.5, len(rounds) + 0.5))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.legend()
    return figure
