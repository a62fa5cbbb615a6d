"""A class's answers, as a job's rows: one for each answer, in reading order, whatever the layout of the file."""

import re
from functools import partial
from pathlib import Path
from typing import Any

from symint.jobs.classwork.headings import count_headings, with_repeats_numbered, with_upper_headings
from symint.jobs.classwork.layout import Answer, Marking
from symint.jobs.classwork.long import LongLayout
from symint.jobs.classwork.prose import names_an_integral
from symint.jobs.classwork.students import shared_names, unique_name
from symint.jobs.classwork.wide import WideLayout
from symint.jobs.spreadsheets.problems import Problems
from symint.jobs.spreadsheets.table import Table, Wanted, unreadable

_NO_LIMITS = "the question asks for a definite integral, and gives no limits"
_INSTRUCTION = re.compile(
    r"\bdifferentiate\b|\bwith respect to \w+|\b(?:integrate|evaluate)\b[^.]* (?:from \S+ to|between \S+ and) \S+",
    re.IGNORECASE,
)


def _check_title(table: Table, answers: list[Answer]) -> None:
    """Stops if the text above the header says what to do with questions that are formulas alone."""
    if (instruction := _INSTRUCTION.search(table.title)) and not any(
        task.variable or task.limits or " from " in task.text or names_an_integral(f"{task.text} {question}")
        for task, question in ((answer.task, answer.question) for answer in answers)
    ):
        message = f"{table.name}: above the header it says {instruction[0][:60]!r}, which may change the questions"
        raise unreadable(f"{message}: move that into the questions or into options, and remove it there")


class ClassSheet(Problems):
    """`answers` has the file and the `Answer` of each row."""

    def __init__(self, where: str | Path, wanted: Wanted, marking: Marking) -> None:
        self._marking = marking
        self.answers: list[tuple[str | None, Answer]] = []
        named = list(filter(None, (marking.answer_column, *marking.student_columns)))
        super().__init__(where, wanted._replace(count_headings=partial(count_headings, named, bool(marking.key))))

    @property
    def has_attempts(self) -> bool:
        return bool(self.with_attempts)

    @property
    def with_attempts(self) -> list[str]:
        """Returns the names of the students who have a second attempt."""
        return list(dict.fromkeys(answer.student.name for _, answer in self.answers if answer.attempt > 1))

    def _take(self, table: Table, wanted: Wanted, file: str | None) -> None:
        if not (rows := list(table.rows)):
            return
        table = with_repeats_numbered(with_upper_headings(table))
        long = LongLayout(table, rows, wanted, self._marking)
        layout = long if long.fits else WideLayout(table, rows, wanted, self._marking)
        answers = layout.answers()
        _check_title(table, answers)
        self._declare(table, table.headings if long.fits or not answers else answers[0].cells)
        self.remarks += [*table.remarks, *layout.remarks]
        self.answers += [(file, answer) for answer in answers]

    def _finish_reading(self) -> None:
        if key := self._marking.key:
            self.remarks += key.remarks
            if key.unused:
                self.remarks.append(f"the key has questions that the sheet does not: {', '.join(key.unused)}")
        shared = shared_names(answer.student for _, answer in self.answers)
        self._store((self._fields(file, answer, shared), answer.line) for file, answer in self.answers)

    def _fields(self, file: str | None, answer: Answer, shared: set[str]) -> tuple[Any, ...]:
        task = answer.task
        fault = task.fault or (
            _NO_LIMITS if task.lacks_limits and not (task.limits or self._marking.has_limits) else None
        )
        fields = task.text, task.variable, fault, answer.cells, file, task.limits, answer.text
        precision = task.precision
        # These are left out where they can be, so that the digest of a sheet without them stays as it was stored.
        rare: tuple[Any, ...] = (task.assume, answer.fault) if task.assume or answer.fault or precision else ()
        rare += (precision,) if precision else ()
        return *fields, unique_name(answer.student, shared), *rare
