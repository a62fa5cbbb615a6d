"""Reads public test suites that list problems as Rubi's does: {integrand, variable, steps, antiderivative}."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from symint.core.expression import Call, Expression, nodes, rename
from symint.core.expression.functions import ELEMENTARY_NAMES
from symint.core.syntax.parser import parse
from symint.core.syntax.printing import to_text
from symint.core.syntax.vocabulary import Vocabulary
from symint.errors import InputError
from symint.jobs.spreadsheets.text import decode

SUFFIXES = (".m", ".wl", ".mac")
_COMMENT = re.compile(r"\(\*.*?\*\)|/\*.*?\*/", re.DOTALL)
_NO_ANSWER = re.compile(r"Unintegrable|CannotIntegrate|\bInt[(\[]")
_SPELLINGS = {"hypergeometric": "hyper", "HypergeometricPFQ": "hyper", "expintegral_": "", "fresnel_": "fresnel"}
_TIERS = {"appell": "appell", "hyper": "hypergeometric", "elliptic": "elliptic"}  # hardest first
_E = Vocabulary.of(["e"], [])  # a parameter in these suites


class Problem(NamedTuple):
    id: str
    tier: str
    integrand: str
    variable: str
    antiderivative: str


class Skipped(NamedTuple):
    place: str
    reason: str


def read_suite(path: Path) -> Iterator[Problem | Skipped]:
    """One file, or all under a folder."""
    files = [path] if path.is_file() else sorted(each for each in path.rglob("*") if each.suffix in SUFFIXES)
    if not files:
        raise InputError("not_found", f"{path} is neither a file nor a folder with files named *{', *'.join(SUFFIXES)}")
    for file in files:
        with file.open("rb") as stream:
            text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), decode(str(file), stream).read())
        for line, entry in enumerate(map(str.strip, text.splitlines()), 1):
            if len(entry) > 1 and entry[0] in "[{":
                try:
                    yield _problem(f"{file.stem.split()[0]}-{line}", _arguments(entry)[0])
                except InputError as error:
                    yield Skipped(f"{file}, line {line}", error.message)


def _problem(name: str, parts: list[str]) -> Problem:
    if len(parts) < 3 or not parts[1].isidentifier():
        raise InputError("syntax", "expected an integrand, a variable, and then an antiderivative")
    variable, given = parts[1], parts[min(3, len(parts) - 1)]
    integrand, answer = _read(parts[0], variable), None
    if not _NO_ANSWER.search(given):
        with suppress(InputError):  # it serves only to compare sizes
            answer = _read(given, variable)
    taken = integrand.symbols | (answer.symbols if answer else set())
    names = {"e": next(each for each in (*"kjlwz", "e_1") if each not in taken)}
    tier = _tier(answer, variable) if answer else "none" if _NO_ANSWER.search(given) else ""
    texts = _cell(rename(integrand, names)), names.get(variable, variable)
    return Problem(name, tier, *texts, _cell(rename(answer, names)) if answer else "")


def _cell(expression: Expression) -> str:
    """A spreadsheet would take a leading minus for the start of a formula."""
    return f"({text})" if (text := to_text(expression)).startswith("-") else text


def _read(text: str, variable: str) -> Expression:
    while (start := text.find(name := "Hypergeometric2F1")) >= 0:
        parts, length = _arguments(text[start + len(name) :])
        if len(parts) != 4:
            raise InputError("syntax", f"{name} takes four arguments")
        text = text[:start] + "hyper(({}, {}), ({},), {})".format(*parts) + text[start + len(name) + length :]
    for theirs, ours in _SPELLINGS.items():
        text = text.replace(theirs, ours)
    return parse(text.translate(str.maketrans("{}", "[]")), [variable], None, _E)


def _arguments(text: str) -> tuple[list[str], int]:
    """Between the bracket that the text starts with and its partner, with the length of all that."""
    depth, cuts = 0, [0]
    for place, character in enumerate(text):
        depth += (character in "([{") - (character in ")]}")
        if not depth or (character == "," and depth == 1):
            cuts.append(place)
        if not depth:
            return [text[start + 1 : end].strip() for start, end in pairwise(cuts)], place + 1
    raise InputError("syntax", "a bracket is not closed on its line")


def _tier(answer: Expression, variable: str) -> str:
    names = {node.label for node in nodes(answer) if isinstance(node, Call) and variable in node.symbols}
    found = (tier for start, tier in _TIERS.items() if any(name.startswith(start) for name in names))
    return next(found, "elementary" if names <= set(ELEMENTARY_NAMES) else "special")
