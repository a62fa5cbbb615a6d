"""The columns of a table that hold students' answers, and their names."""

from datetime import date, time

from symint.core.syntax.worksheets import Worksheet
from symint.jobs.spreadsheets.table import Row, Table, Wanted, find_column, tidy_name, unreadable

ANSWER_NAMES = ("answer", "answers", "student answer", "student's answer", "response", "attempt", "candidate")
KEY_NAMES = ("antiderivative", "solution", "result")  # these hold answers only if no other column does
STUDENT_NAMES = ("student", "student name", "student id", "pupil", "name", "full name", "email")


class AnswerColumns:
    def __init__(self, table: Table, wanted: Wanted) -> None:
        self._sheet = Worksheet([], has_decimal_commas=table.delimiter == ";")
        self._answer: str | None = None
        self._student: str | None = None
        self.remarks: list[str] = []
        if wanted.marking is None:
            if found := _usual(table, ANSWER_NAMES):
                heading = table.headings[found]
                self.remarks.append(
                    f"the column {heading!r} of {table.name} was not checked: for that, run symint grade"
                )
            return
        answer, student = wanted.marking
        self._answer = find_column(table, answer) if answer else _usual(table, (*ANSWER_NAMES, *KEY_NAMES))
        self._student = find_column(table, student) if student else _usual(table, STUDENT_NAMES)
        if self._answer in (None, table.integrand):
            listed = ", ".join(map(repr, list(table.headings.values())[:20]))
            raise unreadable(f"{table.name} has no column of answers: name one with --answer-column; it has {listed}")

    def read(self, row: Row) -> tuple[Row, str, str] | None:
        """The row, with any fault that its answer has, then the answer and the student. None unless marking."""
        if self._answer is None:
            return None
        if isinstance(row.cells.get(self._answer), date | time):
            row = row._replace(fault="the spreadsheet has turned the answer into a date: format the column as text")
        return row, self._sheet.as_meant(row.text(self._answer), row.line), row.text(self._student)


def _usual(table: Table, names: tuple[str, ...]) -> str | None:
    headings = {tidy_name(heading).replace("_", " "): key for key, heading in reversed(table.headings.items())}
    return next((headings[name] for name in names if headings.get(name, table.integrand) != table.integrand), None)
