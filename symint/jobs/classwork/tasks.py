"""Reads the integral that a cell or a heading sets, with the variable and the limits in the columns beside it."""

from collections.abc import Sequence
from functools import partial

from symint.core.syntax.vocabulary import Vocabulary
from symint.errors import InputError
from symint.jobs.classwork.headings import Role, holds_questions, plain_name, role_of
from symint.jobs.classwork.prose import Task, is_prose, read_task
from symint.jobs.spreadsheets.cells import CellReader
from symint.jobs.spreadsheets.columns import QUESTION_RANK, rank_of_name, variable_column
from symint.jobs.spreadsheets.labels import are_labels
from symint.jobs.spreadsheets.limits import LimitColumns, usual_limit_columns
from symint.jobs.spreadsheets.table import Row, Table, Wanted, unreadable

_ASSUMPTION_NAMES = ("assume", "assumption", "assumptions", "conditions")
_DOUBTFUL_LIMITS = ({"a", "b"}, {"low", "high"}, {"limits"}, {"bounds"}, {"interval"})


def with_limit_columns(table: Table, wanted: Wanted, advice: str) -> Wanted:
    """Takes the columns of limits by their names, since an answer would be marked wrongly without them."""
    if limits := wanted.limits or usual_limit_columns(table):
        return wanted._replace(limits=limits)
    headings = set(map(plain_name, table.headings.values()))
    if doubtful := next((names for names in _DOUBTFUL_LIMITS if names <= headings), None):
        listed = " and ".join(map(repr, sorted(doubtful)))
        raise unreadable(f"{table.name} may have limits under {listed}: {advice}, or else choose other headings")
    return wanted


def problem_column(table: Table, rows: Sequence[Row], advice: str) -> str | None:
    """Returns the column that holds the problems, if any does. One that only numbers them is passed over."""
    ranks = {
        name: QUESTION_RANK if (rank := rank_of_name(heading)) is None else rank
        for name, heading in table.headings.items()
        if role_of(heading) == Role.PROBLEM
        and not (holds_questions(heading) and are_labels(row.text(name) for row in rows))
    }
    best = [name for name, each in ranks.items() if each == min(ranks.values())]
    if len(best) > 1:
        raise unreadable(f"{table.name}: the integrands could be in column {' or '.join(map(repr, best))}: {advice}")
    return best[0] if best else None


class TaskReader:
    """`opening` holds the first problems, which may be a numbered list."""

    def __init__(self, table: Table, wanted: Wanted, vocabulary: Vocabulary, opening: Sequence[str] = ()) -> None:
        self._headings, self._vocabulary = table.headings, vocabulary
        self._cells, self._limits = CellReader(table, wanted, opening), LimitColumns(table, wanted)
        self._variable = variable_column(table)
        self.conditions = next((name for name in table.headings if plain_name(name) in _ASSUMPTION_NAMES), None)
        self._questions: dict[str, Task] = {}

    @property
    def columns(self) -> list[str]:
        """Returns the columns of the variable, the limits and the conditions."""
        return [self._variable, *self._limits.names, *filter(None, [self.conditions])]

    @property
    def remarks(self) -> list[str]:
        return [*self._limits.remarks, *self._cells.remarks]

    def of_question(self, question: str, line: int) -> Task:
        if question not in self._questions:
            as_meant = partial(self._cells.sheet.as_meant, line=line)
            self._questions[question] = read_task(question, self._vocabulary, as_meant)
        return self._questions[question]

    def of_cell(self, row: Row, column: str) -> Task:
        """A column with a name such as "Integrand" holds formulas, in which a long name is a symbol and not a word."""
        try:
            text = self._cells.as_typed(row, column, "integrand")
            if text == "-":  # Moodle writes this for a question that the student never saw.
                return Task(text)
            if holds_questions(self._headings.get(column, column)) or is_prose(text):
                return self.of_question(text.removeprefix("'").removeprefix("="), row.line)
            return Task(self._cells.sheet.as_meant(text, row.line))
        except InputError as error:
            return Task(row.text(column), fault=error.message)

    def in_row(self, task: Task, row: Row) -> Task:
        """Returns the task with the row's variable, limits and conditions, or with a fault if they contradict it."""
        (limits, fault), variable = self._limits.read(row), row.text(self._variable) or None
        if variable and task.variable not in (None, variable):
            fault = f"the question's variable is {task.variable}, and the row's is {variable}"
        if limits and task.limits not in (None, limits):
            fault = "the limits in the row are not those in the key"
        fault = row.fault or task.fault or fault
        assume = task.assume if (fact := row.text(self.conditions)) in ("", "-") else (*task.assume, fact)
        return task._replace(
            variable=variable or task.variable, limits=limits or task.limits, assume=assume, fault=fault
        )
