"""The problems to be scored: a user's file, or a corpus's test split."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

from symint.core.expression import Expression, rename
from symint.core.syntax.names import standard_names
from symint.core.syntax.parser import has_limits, parse
from symint.core.syntax.printing import to_text
from symint.errors import InputError
from symint.jobs.spreadsheets.locations import Location
from symint.jobs.spreadsheets.problems import Entry, Problems
from symint.jobs.spreadsheets.reading import STANDARD_INPUT
from symint.jobs.spreadsheets.table import Row, Wanted
from symint.learning.corpus.prefix import is_prefix, parse_either
from symint.learning.corpus.skeleton import skeleton
from symint.verification.problem import read_claim, read_problem

REFERENCE_NAMES = ("antiderivative", "answer", "primitive", "solution", "reference")


class Question(NamedTuple):
    text: str
    variable: str
    integrand: Expression
    reference: Expression | None
    kind: str | None = None  # in a corpus that has kinds
    parts: tuple[str, ...] = ()  # its tier and its section, in a file that has them
    prediction: str = ""  # someone else's answer


class DefiniteQuestion(NamedTuple):
    text: str
    variable: Any  # with its limits, unless the text has them
    assume: tuple[str, ...]
    reference: str  # a closed form, a decimal, "diverges", or nothing


class _Given(NamedTuple):
    text: str
    variable: str | None
    reference: str
    fault: str | None = None
    kind: str | None = None
    limits: tuple[str, str] | None = None
    assume: str = ""
    value: str = ""
    parts: tuple[str, ...] = ()
    prediction: str = ""


@dataclass(frozen=True)
class Examination:
    name: str
    questions: list[Question]
    remarks: list[str]  # on what was left out
    definite: list[DefiniteQuestion] = field(default_factory=list)


def read_examination(
    where: str,
    wanted: Wanted,
    variable: str | None,
    *,
    answered: bool,
    rows: int | None,
    seed: int,
    predictions: str | None = None,
) -> Examination:
    """Reads a file of problems. With `answered`, it keeps only the rows that have a reference answer.

    With `rows`, it takes a seeded sample of that many. `predictions` names a column.
    """
    given, remarks = _read(where, wanted, predictions)
    if predictions and not any(row.prediction for row in given):
        raise InputError("bad_option", f"{where} has no column named {predictions!r}, or it is empty")
    if answered and not (given := [row for row in given if row.reference]):
        raise InputError("empty", f"no row of {where} has an answer in a column named {' or '.join(REFERENCE_NAMES)}")
    if rows and rows < len(given):
        remarks.append(f"a sample of {rows:,} of {len(given):,} rows, with seed {seed}")
        given = [given[index] for index in sorted(Random(seed).sample(range(len(given)), rows))]
    read, faults = [], []
    for row in given:
        try:
            read.append(_question(row, variable))
        except InputError as error:
            faults.append(f"{row.text[:60]!r}: {error}")
    if not read:
        raise InputError("empty", f"no row of {where} can be read; the first is {faults[0]}")
    if faults:
        remarks.append(f"left out as unreadable: {len(faults):,} of {len(given):,} rows, such as {faults[0]}")
    questions = [each for each in read if isinstance(each, Question)]
    definite = [each for each in read if isinstance(each, DefiniteQuestion)]
    if questions and definite:
        fewer, kind = (questions, "no limits") if len(questions) <= len(definite) else (definite, "limits")
        remarks.append(f"left out, since they have {kind} and the others differ: {len(fewer):,} of {len(given):,} rows")
        fewer.clear()
    name = "standard input" if where == STANDARD_INPUT else Location.of(where).name
    return Examination(name, questions, remarks, definite)


def groups_of(questions: Sequence[Question], trained_on: str | None) -> dict[str, list[int]]:
    """The rows of each kind, and those whose skeleton is, and is not, among a corpus's training pairs."""
    groups = defaultdict(list)
    for row, question in enumerate(questions):
        if question.kind:
            groups[f"kind: {question.kind}"].append(row)
    if trained_on:
        from symint.learning.corpus.storage import read_shards

        known = {
            row.get("skeleton") or skeleton(parse(row["integrand"]))
            for _, table in read_shards(trained_on, "train")
            for row in table.to_pylist()
        }
        for row, question in enumerate(questions):
            integrand = rename(question.integrand, standard_names(question.integrand.symbols, question.variable))
            groups[f"skeleton: {'in training' if skeleton(integrand) in known else 'new'}"].append(row)
    return dict(sorted(groups.items()))


def _read(where: str, wanted: Wanted, predictions: str | None) -> tuple[list[_Given], list[str]]:
    if where != STANDARD_INPUT and (Location.of(where) / "corpus.json").is_file():
        from symint.learning.corpus.storage import read_pairs

        if not (pairs := read_pairs(where, "test")):
            raise InputError("empty", f"the corpus {where} has no test split")
        return [_Given(pair.integrand, "x", pair.antiderivative, kind=pair.kind) for pair in pairs], []
    with Problems(where, wanted) as problems:
        if predictions and len(problems.columns) < 2:
            raise InputError("bad_option", f"{where} needs a column of integrands, and one named {predictions!r}")
        return [_given(entry, predictions) for entry in problems], problems.remarks


def _given(entry: Entry, predictions: str | None) -> _Given:
    cell = Row(0, entry.cells).text
    reference = next(filter(None, map(cell, REFERENCE_NAMES)), "")
    value = cell("value") or next(filter(None, map(cell, REFERENCE_NAMES[1:])), "")
    definite = entry.limits, cell("assume"), value
    return _Given(
        entry.integrand, entry.variable, reference, entry.fault, None, *definite, _parts(cell), cell(predictions)
    )


def _parts(cell: Callable[[str], str]) -> tuple[str, ...]:
    """Returns a row's tier and section. Without a column of sections, an id such as 4.1.2-17 is in section 4.1."""
    numbered = re.match(r"([0-9]+(\.[0-9]+)?)[.\w]*-", cell("id"))
    found = {"tier": cell("tier"), "section": cell("section") or (numbered and numbered[1])}
    return tuple(f"{name}: {value}" for name, value in found.items() if value)


def _question(row: _Given, variable: str | None) -> Question | DefiniteQuestion:
    if row.fault:
        raise InputError("unreadable_file", row.fault)
    if row.prediction and is_prefix(row.text):
        row = row._replace(text=to_text(parse_either(row.text, [])))
    over = (row.variable or variable, *row.limits) if row.limits else row.variable or variable
    if row.limits or has_limits(row.text):
        assume = tuple(filter(str.strip, row.assume.split(";")))
        read_problem(row.text, over, assume)
        return DefiniteQuestion(row.text, over, assume, row.value)
    try:
        problem, reference = read_claim(row.text, row.reference, row.variable or variable, ())
    except InputError:  # without a reference there is no size to compare with, and nothing more is lost
        problem, reference = read_problem(row.text, row.variable or variable, ()), None
    return Question(row.text, problem.variable, problem.integrand, reference, row.kind, row.parts, row.prediction)
