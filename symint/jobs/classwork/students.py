"""Tells students apart by every column that identifies them, and gives each a name that no other has."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple
from unicodedata import normalize

from symint.jobs.classwork.headings import NAMES, Role, plain_name, role_of
from symint.jobs.spreadsheets.table import Row, Table, find_column, tidy_name

_NO_NAME = ("", "-", "anonymous")


class Student(NamedTuple):
    name: str  # as this row spells it
    details: tuple[str, ...]  # what the other identifying columns hold
    cells: Mapping[str, str]  # every identifying column

    @property
    def identity(self) -> tuple[str, ...]:
        return folded(self.name), *map(folded, filter(None, self.details))


def folded(name: str) -> str:
    """A name's case and spacing do not matter."""
    return " ".join(normalize("NFKC", name).casefold().split())


class StudentColumns:
    """`named` holds the columns that the user has named. Without any, the headings decide, apart from `answers`."""

    def __init__(self, table: Table, named: Sequence[str], answers: str | None) -> None:
        roles = {name: role_of(each) for name, each in table.headings.items() if tidy_name(each) != tidy_name(answers)}
        self._names = [find_column(table, name) for name in named] or [
            name for role in NAMES for name in roles if roles[name] == role
        ]
        self._details = [] if named else [name for name, role in roles.items() if role == Role.IDENTIFIER]
        self._surnames = [name for name in self._names if roles.get(name) == Role.LAST_NAME]
        # A class or a section can tell two students apart, but cannot stand for one.
        kinds = (Role.DETAIL, Role.GROUP) if self.columns else (Role.DETAIL,)
        self._groups = [] if named else [name for name, role in roles.items() if role in kinds]
        if "completion time" in map(plain_name, table.headings.values()):  # Microsoft Forms numbers its responses.
            self._groups = [name for name in self._groups if plain_name(name) != "id"]

    @property
    def columns(self) -> list[str]:
        return [*self._names, *self._details]

    def add_groups(self, rows: Sequence[Row], questions: Sequence[str] | None = None) -> None:
        """Takes a column such as "Section" or "ID" as identifying, if it tells two students of one name apart.

        It does if it parts two answers to one question, or if it is the same in all the rows of most names.
        `questions` holds each row's question. Without it, each row answers them all.
        """
        for group in self._groups:
            by_name, by_question = defaultdict(list), defaultdict(set)
            for index, row in enumerate(rows):
                if value := folded(row.text(group)):
                    by_name[identity := self.read(row).identity].append(value)
                    by_question[identity, questions and questions[index]].add(value)
            varies = [len(set(values)) > 1 for values in by_name.values() if len(values) > 1]
            belongs_to_students = any(varies) and 2 * sum(varies) <= len(varies)
            parts_rivals = any(len(values) > 1 for values in by_question.values())
            numbers_rows = len(set(questions or ())) > 1 and len({row.text(group) for row in rows}) == len(rows)
            is_an_id = questions is None and plain_name(group) == "id"
            if is_an_id or belongs_to_students or (parts_rivals and not numbers_rows):
                self._details.append(group)

    def read(self, row: Row) -> Student:
        cells = {name: row.text(name) for name in self.columns}
        known = {name: "" if text.casefold() in _NO_NAME else text for name, text in cells.items()}
        # A form may ask again for the name that it records, but a surname may be the same as a first name.
        parts = dict.fromkeys((known[name], name in self._surnames) for name in self._names)
        name = " ".join(part for part, _ in parts if part)
        details = tuple(known[name] for name in self._details)
        return Student(name or next(filter(None, details), ""), details, cells)


def shared_names(students: Iterable[Student]) -> set[str]:
    """Returns the folded names that more than one student has."""
    identities = defaultdict(set)
    for student in students:
        identities[folded(student.name)].add(student.identity)
    return {name for name, owners in identities.items() if len(owners) > 1}


def unique_name(student: Student, shared: set[str]) -> str:
    details = ", ".join(each for each in student.details if each and each != student.name)
    return f"{student.name} ({details})" if details and folded(student.name) in shared else student.name
