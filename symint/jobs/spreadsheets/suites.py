"""Reads a test suite that lists its problems as Rubi's does, such as `{Sin[x], x, 1, -Cos[x]}`, as a table.

The suite may be in Mathematica's, Maple's, Maxima's or MuPAD's syntax. The table is in symint's own.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath

from symint.core.expression import ZERO, Expression
from symint.core.syntax.printing import to_text
from symint.errors import InputError
from symint.jobs.spreadsheets.references import SEPARATOR, UNREAD_COLUMN, tier_of
from symint.jobs.spreadsheets.suite_formulas import RowReader
from symint.jobs.spreadsheets.suite_lists import Listed, find_rows, names_a_variable, without_comments
from symint.jobs.spreadsheets.suite_spellings import MAPLE, MATHEMATICA, MAXIMA, MUPAD, for_latest_version
from symint.jobs.spreadsheets.table import FUNCTIONS_COLUMN, Row, Table, unreadable

_DIALECTS_BY_ENDING = {".mac": MAXIMA, ".mpl": MAPLE, ".maple": MAPLE, ".mu": MUPAD, ".mupad": MUPAD}
ENDINGS = (".m", ".wl", *_DIALECTS_BY_ENDING)
COLUMNS = ("id", "tier", "integrand", "variable", "antiderivative")
FURTHER_COLUMNS = (FUNCTIONS_COLUMN, "renamed", "other_antiderivatives", UNREAD_COLUMN)

# Each pattern is something that only those systems write. The first that a file holds decides. Maple's names come
# last, since the suites for Maxima and MuPAD use them for the functions that those systems lack.
_SIGNS_OF_DIALECTS = (
    (r"%(?:e|i|pi)\b|\A\s*\w+\s*:\s*'?\s*\[|\]\s*\$|\b(?:elliptic|expintegral|bessel|fresnel)_", [MAXIMA]),
    (r"\bPI\b|\b(?:elliptic(?:[FEK]|Pi)|igamma|fresnel[SC]|lambertW)\(|\b[0-9]+i\b", [MUPAD]),
    (r"\bPi\b|\b(?:Elliptic(?:[FEK]|Pi)|GAMMA|Fresnel[SC]|LambertW)\(", [MAPLE]),
    (r":=", [MAPLE, MUPAD]),
)
_NO_ANSWER = re.compile(r"Unintegrable|CannotIntegrate|\b(?:[Ii]nt|[Ii]ntegrate\w*|Defer)\s*[(\[]|\$Failed|\$Aborted")
_STEPS = re.compile(r"[-+]?\s*[0-9]+")


class Suite(Table):
    """A table that was read from a suite."""


def read_suite(name: str, ending: str, text: str, opener: str) -> Suite:
    """Reads a suite whose rows start with `opener`. A row that cannot be read stays in the table, with its fault."""
    code, unclosed_line = without_comments(text, opener)
    if unclosed_line:
        raise unreadable(f"{name}, line {unclosed_line}: a comment is never closed, which hides every row below it")
    listed = list(find_rows(code, opener))
    remarks = []
    if others := [each for each in listed if not each.is_row]:
        first = f"the first is line {others[0].line}, {others[0].text[:60]!r}"
        remarks.append(f"{name}: lines that are not problems were left out: {len(others):,}; {first}")
    label = (PurePosixPath(name.removesuffix(".gz")).stem.split() or ["row"])[0]
    rows = _rows(label, (each for each in listed if each.is_row), _dialects(ending, code, opener))
    return Suite(name, {column: column for column in (*COLUMNS, *FURTHER_COLUMNS)}, "integrand", rows, remarks=remarks)


def _dialects(ending: str, code: str, opener: str) -> Sequence[str]:
    """Returns the systems that the file may have been written for."""
    if opener == "{":
        return [MATHEMATICA]
    if ending in _DIALECTS_BY_ENDING:
        return [_DIALECTS_BY_ENDING[ending]]
    shown = (dialects for pattern, dialects in _SIGNS_OF_DIALECTS if re.search(pattern, code))
    return next(shown, [MAXIMA, MAPLE, MUPAD])


def _rows(label: str, listed: Iterable[Listed], dialects: Sequence[str]) -> Iterator[Row]:
    rows_on_line = Counter[int]()
    for each in listed:
        rows_on_line[each.line] += 1
        identity = f"{label}-{each.line}" + (f".{rows_on_line[each.line]}" if rows_on_line[each.line] > 1 else "")
        try:
            yield Row(each.line, {"id": identity} | _agreed_cells(each, dialects))
        except InputError as error:
            yield Row(each.line, {"id": identity, "integrand": " ".join(each.text.split())}, error.message)


def _agreed_cells(listed: Listed, dialects: Sequence[str]) -> dict[str, str]:
    """Returns the row's cells. Where the system is in doubt, all that can read a formula must read it alike."""
    if listed.fault:
        raise InputError("syntax", listed.fault)
    readings, errors = [], []
    for dialect in dialects:
        try:
            readings.append(_cells(listed.parts, dialect))
        except InputError as error:
            errors.append(error)
    if not readings:
        raise errors[0]
    cells = max(readings, key=lambda reading: bool(reading["antiderivative"]))
    advice = "depends on the system: end the file's name in .mac for Maxima, .mpl for Maple or .mu for MuPAD"
    if any(reading["integrand"] != cells["integrand"] for reading in readings):
        raise InputError("ambiguous", f"the integrand's meaning {advice}")
    if any(reading["antiderivative"] not in ("", cells["antiderivative"]) for reading in readings):
        lost = dict.fromkeys(("tier", "antiderivative", "other_antiderivatives"), "")
        return cells | lost | {UNREAD_COLUMN: f"the answer's meaning {advice}"}
    return cells


def _cells(parts: Sequence[str], dialect: str) -> dict[str, str]:
    # A backslash at the end of a line joins it to the next, even inside a number.
    parts = [for_latest_version(re.sub(r"\\\n\s*", "", part)) for part in parts]
    if len(parts) < 2 or not names_a_variable(parts[1]):
        raise InputError("syntax", "a row must hold an integrand and its variable, and then any steps and answers")
    integrand_text, variable, *given = parts
    if given and _STEPS.fullmatch(given[0]):
        given = given[1:]
    # The suites write 0, or leave an integral in the answer, where they know of no antiderivative.
    closed_forms = [text for text in given if text and text != "0" and not _NO_ANSWER.search(text)]
    reader = RowReader([integrand_text, variable, *closed_forms], variable, dialect)
    integrand, answers, faults = reader.read(integrand_text), list[Expression](), []
    for text in closed_forms:
        try:
            answers.append(reader.read(text))
        except InputError as error:
            faults.append(error.message)
    if integrand is ZERO and "0" in given:
        answers.append(ZERO)
    return {
        "tier": tier_of(answers[0], reader.variable) if answers else "none" if given and not faults else "",
        "integrand": _cell(integrand),
        "variable": reader.variable,
        "antiderivative": _cell(answers[0]) if answers else "",
        FUNCTIONS_COLUMN: " ".join(reader.functions),
        "renamed": ", ".join(f"{old} to {new}" for old, new in reader.renamed.items()),
        "other_antiderivatives": SEPARATOR.join(map(_cell, answers[1:])),
        UNREAD_COLUMN: SEPARATOR.join(faults),
    }


def _cell(expression: Expression) -> str:
    """A spreadsheet would take a leading minus for the start of a formula."""
    return f"({text})" if (text := to_text(expression)).startswith("-") else text
