"""A table of results, which is shown as Markdown or in the report."""

from collections.abc import Sequence
from typing import NamedTuple


class Grid(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""

    def markdown(self) -> str:
        lines = [[cell.replace("|", r"\|") for cell in line] for line in (self.header, *self.rows)]
        widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
        lines.insert(1, ["-" * width for width in widths])
        table = "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
        return "\n\n".join(filter(None, [f"## {self.title}", table, self.note])) + "\n"


def to_markdown(grids: Sequence[Grid]) -> str:
    return "\n".join(grid.markdown() for grid in grids if grid.rows)
