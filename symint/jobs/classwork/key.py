"""The file that `--key` names, which gives the integral for each question's label."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from symint.core.syntax.vocabulary import Vocabulary
from symint.jobs.classwork.headings import Role, numbered, plain_name, role_of
from symint.jobs.classwork.prose import Task, split_label
from symint.jobs.classwork.students import folded
from symint.jobs.classwork.tasks import TaskReader, problem_column, with_limit_columns
from symint.jobs.spreadsheets.labels import are_labels, label_of
from symint.jobs.spreadsheets.reading import open_table
from symint.jobs.spreadsheets.table import Row, Table, Wanted, as_text, unnamed, unreadable

_LABEL_NAMES = re.compile(
    r"(?:question|problem|exercise|item|task|q)(?: ?(?:number|no|id|label|name|#))?|label|column|heading|number|no|#|id"
)


def label_column(table: Table, rows: Sequence[Row], others: Sequence[str | None]) -> str | None:
    """Returns the column that says which question each row is about. It is none of `others`."""
    named = [name for name, heading in table.headings.items() if _LABEL_NAMES.fullmatch(plain_name(heading))]
    likely = [name for name in named or [unnamed(0)] if name not in others and name in table.headings]
    return min(
        likely,
        key=lambda name: (
            plain_name(name) in ("id", "#", "no", "number"),
            not are_labels(row.text(name) for row in rows),
        ),
        default=None,
    )


class Key:
    def __init__(self, where: str, wanted: Wanted, vocabulary: Vocabulary) -> None:
        self.name, self._tasks, self._used = where, dict[str, Task](), set[str]()
        with open_table(where, wanted := wanted._replace(count_headings=_count_headings)) as table:
            self.remarks = list(table.remarks)
            for label, task in self._read(table, list(table.rows), wanted, vocabulary):
                if self._tasks.setdefault(label_of(label) or folded(label), task) != task:
                    raise unreadable(f"the key {where} has two problems for the question {label!r}: keep one")

    @property
    def unused(self) -> list[str]:
        return [label for label in self._tasks if label not in self._used]

    def find(self, question: str, label: str | None = None) -> Task | None:
        """Looks a question up by its whole text, or else by its label."""
        for each in (folded(question), label or label_of(question) or split_label(question)[0]):
            if each in self._tasks:
                self._used.add(each)
                return self._tasks[each]
        return None

    def _read(
        self, table: Table, rows: list[Row], wanted: Wanted, vocabulary: Vocabulary
    ) -> Iterator[tuple[str, Task]]:
        column = problem_column(table, rows, "keep one of them in the key")
        if column is None and len(rows) == 1 and all(map(numbered, table.headings.values())):
            reader = TaskReader(table, wanted, vocabulary)
            yield from ((heading, reader.of_cell(rows[0], name)) for name, heading in table.headings.items())
            return
        if column is None or not rows:
            message = f"the key {table.name} has no column of integrals"
            raise unreadable(f"{message}: give it the columns 'question' and 'integrand'. It needs no answers")
        reader = TaskReader(
            table, with_limit_columns(table, wanted, "call their columns 'lower' and 'upper'"), vocabulary
        )
        labels = label_column(table, rows, [column])
        # In a sheet of answers these two names may mean something else, but not in a key.
        reader.conditions = reader.conditions or next(
            (name for name in table.headings if plain_name(name) in ("condition", "where")), None
        )
        is_in_order = labels is None and not all(split_label(row.text(column))[0] for row in rows)
        if is_in_order:
            self.remarks.append(f"the key {table.name} has no labels, so its rows are taken as questions 1, 2, 3")
        for number, row in enumerate(rows, 1):
            label = row.text(labels) if labels else str(number) if is_in_order else split_label(row.text(column))[0]
            if not label:
                raise unreadable(f"the key {table.name}, line {row.line}: the problem has no label")
            task = (
                reader.of_cell(row, column) if labels or is_in_order else reader.of_question(row.text(column), row.line)
            )
            yield label, reader.in_row(task, row)
        known = {column, labels, *reader.columns}
        if unknown := [heading for name, heading in table.headings.items() if name not in known]:
            self.remarks.append(f"the key {table.name}: these columns were not used: {', '.join(map(repr, unknown))}")
        self.remarks += reader.remarks


def _count_headings(cells: Sequence[Any]) -> int:
    texts = [text for cell in cells if (text := as_text(cell).strip())]
    if len(texts) > 1 and all(map(numbered, texts)):
        return len(texts)
    return sum(role_of(text) == Role.PROBLEM or bool(_LABEL_NAMES.fullmatch(plain_name(text))) for text in texts)
