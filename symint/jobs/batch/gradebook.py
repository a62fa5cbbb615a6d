"""Adds up each student's marks, and writes the table that has a row for each student."""

import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from symint.errors import InputError
from symint.jobs.batch.destination import move_in
from symint.jobs.classwork.layout import Answer
from symint.jobs.classwork.sheet import ClassSheet
from symint.jobs.classwork.students import folded
from symint.jobs.spreadsheets.locations import Location
from symint.jobs.spreadsheets.table import unique_names
from symint.jobs.spreadsheets.writing import write_delimited, write_json
from symint.verification.verdict import ACCEPTED

_ENDINGS = (".csv", ".tsv", ".xlsx", ".jsonl", ".json")
NEEDS_A_PERSON = ("undecided", "unreadable", "invalid")


class Marked(NamedTuple):
    question: str
    answer: Answer
    verdict: str


def right_answers(marked: Iterable[Marked]) -> int:
    return sum(each.verdict in ACCEPTED for each in marked)


def marks_by_student(sheet: ClassSheet, verdicts: Sequence[str], attempts: str) -> dict[str, list[Marked]]:
    """Returns the answers that count for each student: those of the `best`, `first` or `last` attempt in each file.

    A student goes by the name as it was first written, whatever its case and spacing.
    """
    names: dict[str, str] = {}
    tried: dict[tuple[str, str | None, str], dict[int, list[Marked]]] = defaultdict(lambda: defaultdict(list))
    for entry, (file, answer), verdict in zip(sheet, sheet.answers, verdicts, strict=True):
        name = names.setdefault(folded(entry.student), entry.student)
        question = f"{file}: {answer.question}" if file else answer.question
        tried[name, file, question if answer.is_tried_alone else ""][answer.attempt].append(
            Marked(question, answer, verdict)
        )
    counted: dict[str, list[Marked]] = defaultdict(list)
    for (name, _, _), by_attempt in tried.items():
        ordered = [by_attempt[number] for number in sorted(by_attempt)]
        counted[name] += {"best": max(ordered, key=right_answers), "first": ordered[0], "last": ordered[-1]}[attempts]
    return dict(counted)


class Gradebook:
    def __init__(self, where: str) -> None:
        self.location = Location.of(where)
        self._ending = PurePosixPath(self.location.name.lower()).suffix
        if self._ending not in _ENDINGS or self.location.is_folder():
            raise InputError("bad_option", f"--gradebook must be a file whose name ends in {', '.join(_ENDINGS)}")

    def write(self, students: dict[str, list[Marked]]) -> None:
        headings, rows = _table(students)
        if folder := self.location.local and self.location.local.parent:
            folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=folder) as temporary:
            draft = Path(temporary) / "gradebook"
            if self._ending == ".xlsx":
                from symint.jobs.spreadsheets.workbooks import write_workbook

                write_workbook(draft, headings, rows)
            elif self._ending in (".csv", ".tsv"):
                write_delimited(draft, headings, rows, "," if self._ending == ".csv" else "\t")
            else:
                write_json(draft, headings, rows, as_list=self._ending == ".json")
            move_in(draft, self.location)


def _table(students: dict[str, list[Marked]]) -> tuple[list[str], list[list[Any]]]:
    everything = [each for marked in students.values() for each in marked]
    identifying = list(dict.fromkeys(name for each in everything for name in each.answer.student.cells))
    questions = list(dict.fromkeys(each.question for each in everything))
    has_points = all(each.answer.task.points is not None for each in everything)
    has_attempts = any(each.answer.attempt > 1 for each in everything)
    totals = ["total", "out_of", *["points", "points_out_of"] * has_points, *["attempt"] * has_attempts, "to_check"]
    rows = []
    for name, marked in students.items():
        by_question = defaultdict(list)
        for each in marked:
            by_question[each.question].append(each)
        row: list[Any] = [marked[0].answer.student.cells.get(column) for column in identifying] or [name]
        row += [right_answers(by_question[question]) if question in by_question else None for question in questions]
        row += [right_answers(marked), len(marked)]
        if has_points:
            row += [_points(each for each in marked if each.verdict in ACCEPTED), _points(marked)]
        if has_attempts:
            row.append(max(each.answer.attempt for each in marked))
        rows.append([*row, sum(each.verdict in NEEDS_A_PERSON for each in marked)])
    return unique_names([*(identifying or ["student"]), *questions, *(f"symint_{name}" for name in totals)]), rows


def _points(marked: Iterable[Marked]) -> float:
    total = round(sum(each.answer.task.points or 0.0 for each in marked), 6)
    return int(total) if total == int(total) else total
