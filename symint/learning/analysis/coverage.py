"""How much of a file an evaluation rests on. Every kind of evaluation stores and prints this."""

from typing import TypedDict

from symint.learning.analysis.grids import Grid
from symint.learning.analysis.questions import Examination
from symint.learning.corpus.omissions import commonest


class Coverage(TypedDict):
    problems: str  # the file's name
    rows: int  # that were scored; every rate has this denominator
    rows_in_file: int
    dropped_rows: dict[str, int]  # by cause; with `rows` they add up to `rows_in_file`
    dropped_answers: dict[str, int]  # reference answers of scored rows, by cause
    remarks: list[str]


def coverage_of(examination: Examination) -> Coverage:
    scored = len(examination.questions) + len(examination.definite)
    return Coverage(
        problems=examination.name,
        rows=scored,
        rows_in_file=scored + examination.omissions.rows.total(),
        dropped_rows=dict(examination.omissions.rows),
        dropped_answers=dict(examination.omissions.answers),
        remarks=examination.remarks,
    )


def coverage_title(coverage: Coverage) -> str:
    title = f"{coverage['problems']}: {coverage['rows']:,} problems"
    return f"{title}, of {coverage['rows_in_file']:,} rows" if coverage["dropped_rows"] else title


def coverage_grid(coverage: Coverage) -> Grid:
    """Returns a table of what was left out. It has no rows if nothing was."""
    rows = [
        [kind, f"{count:,}", cause]
        for kind, counts in (("rows", coverage["dropped_rows"]), ("reference answers", coverage["dropped_answers"]))
        for cause, count in commonest(counts)
    ]
    scored, in_file = coverage["rows"], coverage["rows_in_file"]
    note = f"Each rate is over the {scored:,} problems that were scored, which are {scored / in_file:.1%} of the rows."
    return Grid("Left out", ["what", "count", "cause"], rows, note)
