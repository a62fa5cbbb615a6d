"""What the long and the wide layout of a class's sheet share."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from symint.core.syntax.vocabulary import NOTHING_DECLARED, Vocabulary
from symint.errors import InputError
from symint.jobs.classwork.headings import Role, plain_name
from symint.jobs.classwork.key import Key
from symint.jobs.classwork.markup import without_html
from symint.jobs.classwork.prose import Task
from symint.jobs.classwork.students import Student, StudentColumns
from symint.jobs.spreadsheets.cells import CellReader
from symint.jobs.spreadsheets.labels import label_of
from symint.jobs.spreadsheets.table import Row, Table, Wanted, tidy_name, unreadable
from symint.verification.problem import read_problem

_NO_STUDENT = re.compile(
    r"(?:(?:overall|group|class) )?(?:average|mean|median)s?|totals?|points possible"
    r"|maximum|max(?:imum)? (?:points|marks?|score)|out of|(?:%|#|number|percent(?:age)?|total) (?:correct|right)"
    r"|(?:answer )?key|(?:(?:correct|right|model) )?(?:answer|solution)s?"
)
# Moodle's STACK questions export the answer among their own records.
_STACK = re.compile(r"(?:Seed: [0-9]+; )?ans1: ([^;]*) \[(?:score|valid|invalid)\](?:; prt\w*: .*)?", re.DOTALL)


class Marking(NamedTuple):
    """What the user has said of a class's sheet."""

    answer_column: str | None = None
    student_columns: Sequence[str] = ()
    key: Key | None = None
    vocabulary: Vocabulary = NOTHING_DECLARED
    has_limits: bool = False  # whether --from and --to give the limits that a row lacks


class Answer(NamedTuple):
    line: int
    student: Student
    question: str  # its column's heading in a gradebook
    task: Task
    text: str
    fault: str | None  # why the text cannot be trusted
    cells: dict[str, Any]  # for the output
    attempt: int = 1
    is_tried_alone: bool = False  # whether its attempt is at this question, and not at the whole quiz


class Layout:
    """Holds the sheet's rows in memory, since a column's meaning and a student's name depend on all of them."""

    def __init__(self, table: Table, rows: list[Row], wanted: Wanted, marking: Marking) -> None:
        self.table, self.rows, self.wanted, self.marking = table, rows, wanted, marking
        self.students = StudentColumns(table, marking.student_columns, marking.answer_column)
        self.answer_cells = CellReader(table, wanted)
        self.remarks: list[str] = []

    def drop_summaries(self, problems: str | None = None) -> None:
        """Leaves out the rows that hold no student's answers, such as Moodle's "Overall average".

        A row that has a cell in the column `problems` is always kept. A second header stops the reading, since the rows
        below it may answer other questions.
        """
        rows, self.rows = self.rows, []
        columns = self.students.columns or list(self.table.headings)[:1]
        for row in rows:
            owners = [text for name in columns if (text := row.text(name)) not in ("", "-")]
            owners = owners or [row.text(next(iter(self.table.headings)))]
            if self._is_a_header(row):
                if any(tidy_name(row.text(name)) != tidy_name(each) for name, each in self.table.headings.items()):
                    message = f"{self.table.name}, line {row.line} is a second header, which differs from the first"
                    raise unreadable(f"{message}: give each table a file of its own, with one row of headings")
            elif not row.text(problems) and all(_NO_STUDENT.fullmatch(plain_name(owner)) for owner in owners):
                self.remarks.append(f"{self.table.name}, line {row.line}: the row {owners[0]!r} was left out")
            else:
                self.rows.append(row)

    def _is_a_header(self, row: Row) -> bool:
        headings = {name: tidy_name(self.table.headings[name]) for name in self.students.columns}
        return bool(headings) and all(each and tidy_name(row.text(name)) == each for name, each in headings.items())

    def read_answer(self, row: Row, column: str) -> tuple[str, str | None]:
        """Returns an answer's text, and the reason if that cannot be trusted."""
        try:
            text = without_html(self.answer_cells.as_typed(row, column, "answer"))
            return self.answer_cells.sheet.as_meant(
                stack[1] if (stack := _STACK.fullmatch(text)) else text, row.line
            ), None
        except InputError as error:
            return row.text(column), error.message

    def agreed(self, keyed: Task, own: Task) -> Task:
        """Returns the key's task, with a fault if the sheet plainly sets another integral under the same label."""
        if own.fault or keyed.fault or label_of(own.text):
            return keyed
        with suppress(InputError):
            ours, theirs = (
                read_problem(
                    task.text,
                    (task.variable, *task.limits) if task.limits else task.variable,
                    (),
                    self.marking.vocabulary,
                )
                for task in (own, keyed)
            )
            has_other_variable = own.variable not in (None, theirs.variable)
            has_other_limits = ours.limits not in ((), theirs.limits) or ours.principal_value > theirs.principal_value
            if ours.integrand != theirs.integrand or has_other_limits or has_other_variable:
                return keyed._replace(fault=f"the sheet sets {own}, and the key sets {keyed}: correct one of them")
        assume = tuple(dict.fromkeys(keyed.assume + own.assume))
        return keyed._replace(
            assume=assume, points=keyed.points or own.points, precision=keyed.precision or own.precision
        )

    def only_answer_column(self, rivals: dict[str, Role | None], example: str) -> str:
        """Returns the one column that can hold the students' answers. `example` is a value for `--answer-column`."""
        sure = [name for name, role in rivals.items() if role == Role.STUDENT_ANSWER]
        first, *others = sure or rivals
        if others:
            listed = " or ".join(repr(self.table.headings[name]) for name in (first, *others))
            message = f"{self.table.name}: the students' answers could be in column {listed}"
            raise unreadable(f"{message}: say which, as in --answer-column {example!r}")
        return first


def quoted(headings: Sequence[str]) -> str:
    """Lists headings for a message, with the long ones cut short."""
    shown = [repr(each if len(each) <= 60 else f"{each[:28]}...{each[-28:]}") for each in headings]
    return ", ".join(shown)
