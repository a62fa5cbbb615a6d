"""The problems to be scored: a user's file, or a corpus's test split."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from symint.corpus.skeleton import skeleton
from symint.errors import InputError
from symint.expression import Expression, rename
from symint.integration.problem import read_claim, read_problem
from symint.syntax.names import standard_names
from symint.syntax.parser import parse
from symint.tables.locations import Location
from symint.tables.problems import Problems
from symint.tables.reading import STANDARD_INPUT
from symint.tables.table import Row, Wanted

REFERENCE_NAMES = ("antiderivative", "answer", "primitive", "solution", "reference")


class Question(NamedTuple):
    text: str
    variable: str
    integrand: Expression
    reference: Expression | None
    kind: str | None = None  # in a corpus that has kinds


class _Given(NamedTuple):
    text: str
    variable: str | None
    reference: str
    fault: str | None = None
    kind: str | None = None


@dataclass(frozen=True)
class Examination:
    name: str
    questions: list[Question]
    remarks: list[str]  # on what was left out


def read_examination(
    where: str, wanted: Wanted, variable: str | None, *, answered: bool, rows: int | None, seed: int
) -> Examination:
    """With `answered`, only the rows that have a reference answer. With `rows`, a seeded sample of that many."""
    given, remarks = _read(where, wanted)
    if answered and not (given := [row for row in given if row.reference]):
        raise InputError("empty", f"no row of {where} has an answer in a column named {' or '.join(REFERENCE_NAMES)}")
    if rows and rows < len(given):
        remarks.append(f"a sample of {rows:,} of {len(given):,} rows, with seed {seed}")
        given = [given[index] for index in sorted(Random(seed).sample(range(len(given)), rows))]
    questions, faults = [], []
    for row in given:
        try:
            questions.append(_question(row, variable))
        except InputError as error:
            faults.append(f"{row.text[:60]!r}: {error}")
    if not questions:
        raise InputError("empty", f"no row of {where} can be read; the first is {faults[0]}")
    if faults:
        remarks.append(f"left out as unreadable: {len(faults):,} of {len(given):,} rows, such as {faults[0]}")
    return Examination("standard input" if where == STANDARD_INPUT else Location.of(where).name, questions, remarks)


def groups_of(questions: Sequence[Question], trained_on: str | None) -> dict[str, list[int]]:
    """The rows of each kind, and those whose skeleton is, and is not, among a corpus's training pairs."""
    groups = defaultdict(list)
    for row, question in enumerate(questions):
        if question.kind:
            groups[f"kind: {question.kind}"].append(row)
    if trained_on:
        from symint.corpus.storage import read_shards

        known = {
            row.get("skeleton") or skeleton(parse(row["integrand"]))
            for _, table in read_shards(trained_on, "train")
            for row in table.to_pylist()
        }
        for row, question in enumerate(questions):
            integrand = rename(question.integrand, standard_names(question.integrand.symbols, question.variable))
            groups[f"skeleton: {'in training' if skeleton(integrand) in known else 'new'}"].append(row)
    return dict(sorted(groups.items()))


def _read(where: str, wanted: Wanted) -> tuple[list[_Given], list[str]]:
    if where != STANDARD_INPUT and (Location.of(where) / "corpus.json").is_file():
        from symint.corpus.storage import read_pairs

        if not (pairs := read_pairs(where, "test")):
            raise InputError("empty", f"the corpus {where} has no test split")
        return [_Given(pair.integrand, "x", pair.antiderivative, kind=pair.kind) for pair in pairs], []
    with Problems(where, wanted) as problems:
        given = [_Given(entry.integrand, entry.variable, _reference(entry.cells), entry.fault) for entry in problems]
        return given, problems.remarks


def _reference(cells: dict[str, object]) -> str:
    return next(filter(None, map(Row(0, cells).text, REFERENCE_NAMES)), "")


def _question(row: _Given, variable: str | None) -> Question:
    if row.fault:
        raise InputError("unreadable_file", row.fault)
    try:
        problem, reference = read_claim(row.text, row.reference, row.variable or variable, ())
    except InputError:  # without a reference there is no size to compare with, and nothing more is lost
        problem, reference = read_problem(row.text, row.variable or variable, ()), None
    return Question(row.text, problem.variable, problem.integrand, reference, row.kind)
