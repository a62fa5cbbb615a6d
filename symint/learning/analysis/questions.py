"""The problems to be scored: a user's file, or a corpus's test split."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

from symint.core.expression import Expression, rename
from symint.core.expression.real_roots import with_principal_roots, with_roots_like
from symint.core.syntax.names import standard_names
from symint.core.syntax.parser import has_limits, parse
from symint.core.syntax.vocabulary import Vocabulary
from symint.errors import InputError
from symint.jobs.spreadsheets.locations import Location
from symint.jobs.spreadsheets.problems import Entry, Problems
from symint.jobs.spreadsheets.reading import STANDARD_INPUT
from symint.jobs.spreadsheets.references import REFERENCE_NAMES, reference_of, unread_answers
from symint.jobs.spreadsheets.table import Row, Wanted
from symint.learning.corpus.omissions import Omission, Omissions, place_of_row
from symint.learning.corpus.skeleton import skeleton
from symint.verification.problem import read_claim, read_problem


class Question(NamedTuple):
    text: str
    variable: str
    integrand: Expression
    reference: Expression | None
    kind: str | None = None  # in a corpus that has kinds
    parts: tuple[str, ...] = ()  # its tier and its section, in a file that has them
    prediction: str = ""  # someone else's answer
    functions: tuple[str, ...] = ()  # the unknown functions that its row declares


class DefiniteQuestion(NamedTuple):
    text: str
    variable: Any  # with its limits, unless the text has them
    assume: tuple[str, ...]
    reference: str  # a closed form, a decimal, "diverges", or nothing
    functions: tuple[str, ...] = ()


class Given(NamedTuple):
    """A row's cells, before its formulas are read."""

    place: str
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
    functions: tuple[str, ...] = ()
    unread_answers: Sequence[str] = ()  # why each was lost when the row was taken from its source

    @classmethod
    def of(cls, source: str, entry: Entry, predictions: str | None) -> "Given":
        row = Row(entry.line, entry.cells)
        return cls(
            place=place_of_row(source, entry.file, entry.line),
            text=entry.integrand,
            variable=entry.variable,
            reference=reference_of(row),
            fault=entry.fault,
            limits=entry.limits,
            assume=row.text("assume"),
            value=next(filter(None, map(row.text, ("value", *REFERENCE_NAMES[1:]))), ""),
            parts=_parts(row.text),
            prediction=row.text(predictions),
            functions=entry.functions,
            unread_answers=unread_answers(row),
        )

    @property
    def is_answered(self) -> bool:
        """Whether the source gives an answer, even one that cannot be read. A row that cannot be read may have one."""
        return bool(self.reference or (self.limits and self.value) or self.unread_answers or self.fault)


@dataclass(frozen=True)
class Examination:
    name: str
    questions: list[Question]
    remarks: list[str]  # on what was guessed or left out
    definite: list[DefiniteQuestion] = field(default_factory=list)
    omissions: Omissions = field(default_factory=Omissions)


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

    With `rows`, it takes a seeded sample of that many. `predictions` names a column. Each row of the file becomes a
    question, or is counted among the omissions.
    """
    given, remarks = _read(where, wanted, predictions)
    if predictions and not any(row.prediction for row in given):
        raise InputError("bad_option", f"{where} has no column named {predictions!r}, or it is empty")
    omissions = Omissions()
    if answered:
        omissions.rows += Counter("no reference answer (--answered)" for row in given if not row.is_answered)
        if not (given := [row for row in given if row.is_answered]):
            columns = " or ".join(REFERENCE_NAMES)
            raise InputError("empty", f"no row of {where} has an answer in a column named {columns}")
    if rows and rows < len(given):
        remarks.append(f"a sample of {rows:,} of {len(given):,} rows, with seed {seed}")
        omissions.rows["not in the sample (--rows)"] = len(given) - rows
        given = [given[index] for index in sorted(Random(seed).sample(range(len(given)), rows))]
    read = [question for row in given if (question := read_question(row, variable, omissions))]
    if not read:
        raise InputError("empty", f"no row of {where} can be read; the first is {omissions.examples()[0]}")
    if len(read) < len(given):
        remarks.append(f"left out as unreadable: {len(given) - len(read):,} of {len(given):,} rows")
    remarks += omissions.examples()
    questions = [each for each in read if isinstance(each, Question)]
    definite = [each for each in read if isinstance(each, DefiniteQuestion)]
    if questions and definite:
        fewer, kind = (questions, "no limits") if len(questions) <= len(definite) else (definite, "limits")
        remarks.append(f"left out, since they have {kind} and the others differ: {len(fewer):,} of {len(given):,} rows")
        omissions.rows[f"{kind}, unlike the other rows"] = len(fewer)
        fewer.clear()
    name = "standard input" if where == STANDARD_INPUT else Location.of(where).name
    return Examination(name, questions, remarks, definite, omissions)


def read_question(row: Given, variable: str | None, omissions: Omissions) -> Question | DefiniteQuestion | None:
    """Reads a row's formulas. A row or a reference answer that cannot be read is added to `omissions`."""
    try:
        question, faults = _question(row, variable)
    except InputError as error:
        omissions.add(Omission("row", row.place, error.message, row.text))
        return None
    for cause in (*row.unread_answers, *faults):
        omissions.add(Omission("answer", row.place, cause, row.text))
    return question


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
            groups[
                f"skeleton: {'in training' if skeleton(with_principal_roots(integrand)) in known else 'new'}"
            ].append(row)
    return dict(sorted(groups.items()))


def _read(where: str, wanted: Wanted, predictions: str | None) -> tuple[list[Given], list[str]]:
    if where != STANDARD_INPUT and (Location.of(where) / "corpus.json").is_file():
        from symint.learning.corpus.storage import read_pairs

        if not (pairs := read_pairs(where, "test")):
            raise InputError("empty", f"the corpus {where} has no test split")
        return [Given(where, pair.integrand, "x", pair.antiderivative, kind=pair.kind) for pair in pairs], []
    with Problems(where, wanted) as problems:
        if predictions and len(problems.columns) < 2:
            raise InputError("bad_option", f"{where} needs a column of integrands, and one named {predictions!r}")
        return [Given.of(where, entry, predictions) for entry in problems], problems.remarks


def _parts(cell: Callable[[str], str]) -> tuple[str, ...]:
    """Returns a row's tier and section. Without a column of sections, an id such as 4.1.2-17 is in section 4.1."""
    numbered = re.match(r"([0-9]+(\.[0-9]+)?)[.\w]*-", cell("id"))
    found = {"tier": cell("tier"), "section": cell("section") or (numbered and numbered[1])}
    return tuple(f"{name}: {value}" for name, value in found.items() if value)


def _question(row: Given, variable: str | None) -> tuple[Question | DefiniteQuestion, list[str]]:
    """Returns the question, and the cause if its reference answer cannot be read."""
    if row.fault:
        raise InputError("unreadable_file", row.fault)
    vocabulary = Vocabulary.of((), row.functions)
    over = (row.variable or variable, *row.limits) if row.limits else row.variable or variable
    is_definite = bool(row.limits) or has_limits(row.text)
    assume = tuple(filter(str.strip, row.assume.split(";"))) if is_definite else ()
    answer = row.value if is_definite else row.reference
    problem, reference, faults = None, None, []
    if answer and answer != "diverges":
        try:
            # The apostrophe is what keeps a spreadsheet from taking -cos(x) for a formula.
            problem, reference = read_claim(row.text, answer := answer.removeprefix("'"), over, assume, vocabulary)
        except InputError as error:
            faults.append(error.message.removeprefix("in the candidate: "))
    problem = problem or read_problem(row.text, over, assume, vocabulary)
    if is_definite:
        return DefiniteQuestion(row.text, over, assume, answer, row.functions), faults
    reference = reference and with_roots_like(reference, problem.integrand)
    details = row.kind, row.parts, row.prediction, row.functions
    return Question(row.text, problem.variable, problem.integrand, reference, *details), faults
