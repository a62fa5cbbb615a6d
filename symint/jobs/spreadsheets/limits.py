"""The two columns of a table that hold each row's limits of integration."""

from symint.core.syntax.worksheets import fault_of_limits
from symint.jobs.spreadsheets.cells import CellReader
from symint.jobs.spreadsheets.table import Row, Table, Wanted, find_column, tidy_name

USUAL_NAMES = (("lower", "upper"), ("lower limit", "upper limit"), ("from", "to"), ("lower bound", "upper bound"))


def usual_limit_columns(table: Table) -> tuple[str, str] | None:
    headings = {tidy_name(each).replace("_", " "): tidy_name(each) for each in table.headings.values()}
    return next(((headings[low], headings[high]) for low, high in USUAL_NAMES if {low, high} <= headings.keys()), None)


class LimitColumns:
    def __init__(self, table: Table, wanted: Wanted) -> None:
        self._cells, usual = CellReader(table, wanted), usual_limit_columns(table)
        has_values = "value" in map(tidy_name, table.headings.values())
        chosen = wanted.limits or (usual if wanted.finds_limits and has_values else None)
        self.names = [find_column(table, name) for name in chosen or ()]
        self._unused: list[str] = []
        if usual and not chosen:
            flags = "--lower-column {!r} --upper-column {!r}".format(*usual)
            self._unused.append(f"{table.name} seems to have limits, which were not used: for them, pass {flags}")

    @property
    def remarks(self) -> list[str]:
        return [*self._unused, *self._cells.remarks]

    def read(self, row: Row) -> tuple[tuple[str, str] | None, str | None]:
        """Returns the row's limits, and any fault that they have. Two blank cells mean no limits."""
        if not self.names:
            return None, None
        low, low_fault = self._cells.read(row, self.names[0], "lower limit")
        high, high_fault = self._cells.read(row, self.names[1], "upper limit")
        return ((low, high), low_fault or high_fault or fault_of_limits(low, high)) if low or high else (None, None)
