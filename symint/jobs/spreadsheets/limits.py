"""The two columns of a table that hold each row's limits of integration."""

from datetime import date, time

from symint.core.syntax.worksheets import Worksheet, fault_of_limits
from symint.jobs.spreadsheets.table import Row, Table, Wanted, find_column, tidy_name

USUAL_NAMES = (("lower", "upper"), ("lower limit", "upper limit"), ("from", "to"))


class LimitColumns:
    def __init__(self, table: Table, wanted: Wanted) -> None:
        self.sheet = Worksheet((), has_decimal_commas=table.delimiter == ";")
        headings = set(map(tidy_name, table.headings.values()))
        usual = next((pair for pair in USUAL_NAMES if headings.issuperset(pair)), ())
        chosen = wanted.limits or (usual if wanted.finds_limits and "value" in headings else ())
        self._names = [find_column(table, name) for name in chosen]
        self.remarks: list[str] = []
        if usual and not chosen:
            flags = "--lower-column {!r} --upper-column {!r}".format(*usual)
            self.remarks.append(f"{table.name} seems to have limits, which were not used: for them, pass {flags}")

    def read(self, row: Row) -> tuple[Row] | tuple[Row, tuple[str, ...]]:
        """The row, with any fault that its limits have, and then those limits. Two blank cells mean no limits."""
        ends = tuple(self.sheet.as_meant(row.text(name), row.line) for name in self._names)
        if any(isinstance(row.cells.get(name), date | time) for name in self._names):
            return (row._replace(fault="the spreadsheet has turned a limit into a date: format the column as text"),)
        return (row._replace(fault=row.fault or fault_of_limits(*ends)), ends) if any(ends) else (row,)
