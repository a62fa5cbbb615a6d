"""Reads text: one integrand a line, or cells between commas, semicolons, tabs or bars."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import BinaryIO, TextIO

import charset_normalizer

from symint.errors import InputError
from symint.jobs.spreadsheets.columns import Line, find_header, from_grid
from symint.jobs.spreadsheets.table import OPENING_ROWS, Row, Table, Wanted, unreadable

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# No Western language has such words, and Cyrillic, Greek or Hebrew that is read as Windows-1252 has no others.
_GARBLED = re.compile(r"[À-ÖØ-öø-ÿ]{4,}|\b[À-ÖØ-öø-ÿ]{3}\b")
_NAME_THE_ENCODING = "save it in UTF-8, or name its encoding, as in --encoding cp1251"
_DELIMITERS = ",;\t|"
_OPENING_LINES = 20 * OPENING_ROWS  # some are empty
_FENCE = re.compile(r"```\w*\s*")
_GROUPED = re.compile(r'"[^"]*"|\\.|\([^()]*\)|\[[^][]*\]|\{[^{}]*\}')

csv.field_size_limit(2**31 - 1)  # a huge cell is its own row's problem


def decode(name: str, file: BinaryIO, encoding: str | None = None) -> TextIO:
    # No sample is judged as prose: formulas look garbled to charset-normalizer, which then misreads clean UTF-8.
    allowed = [encoding] if encoding else _ENCODINGS
    match = charset_normalizer.from_fp(file, steps=1, chunk_size=0, cp_isolation=allowed).best()
    if match is None or "\0" in str(match):
        known = encoding or "an encoding that symint knows"
        raise unreadable(f"{name} is neither text in {known}, xlsx nor Parquet: {_NAME_THE_ENCODING}")
    if match.encoding == "cp1252" and not encoding and (word := _GARBLED.search(str(match))):
        raise unreadable(f"{name} is not in UTF-8, and Windows-1252 gives {word[0][:20]!r}: {_NAME_THE_ENCODING}")
    file.seek(0)
    return io.TextIOWrapper(file, "utf-8-sig" if match.encoding == "utf_8" else match.encoding, newline="")


def is_unicode(file: BinaryIO) -> bool:
    """Whether the file is text in UTF-8, or has the byte-order mark of UTF-16."""
    content = bytes(file.read())
    file.seek(0)
    with suppress(UnicodeDecodeError):
        return "\0" not in content.decode("utf-8")
    return content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def remarks_on_encoding(name: str, text: TextIO, wanted: Wanted) -> list[str]:
    """Nothing tells Windows-1252 from its siblings reliably, so the user is shown how a word came out."""
    if wanted.encoding or text.encoding != "cp1252":
        return []
    words = (word[:30] for line in text if not line.isascii() for word in re.split(r"[\s,;]", line))
    shown = ", ".join(map(repr, islice((word for word in words if not word.isascii()), 3)))
    text.seek(0)
    return [f"{name} was read as Windows-1252, which gives {shown}: if that is wrong, {_NAME_THE_ENCODING}"]


def read_text(name: str, text: Iterator[str], wanted: Wanted, *, has_cells: bool) -> Table:
    """`has_cells` says that the file's name promises a CSV or the like. Other text needs a header to be split."""
    opening, delimiters = list(islice(text, _OPENING_LINES)), _DELIMITERS
    if opening and _FENCE.fullmatch(opening[0]):  # The table was copied from Markdown with its fences.
        text = ("\n" if _FENCE.fullmatch(line) else line for line in chain(opening, text))
        opening = list(islice(text, _OPENING_LINES))
    if opening and (declared := re.fullmatch(r"sep=(.)\s*", opening[0])):  # Excel's hint
        opening[0], delimiters = "\n", declared[1]
    sample = [line[:20_000] for line in opening if line.strip()][:OPENING_ROWS]
    lines = chain(opening, text)
    headers = {each: header for each in delimiters if (header := find_header(_trial(sample, each), wanted))}
    if headers:
        widths = {each: 0 if wanted.chooses_columns else header.narrowness for each, header in headers.items()}
        delimiter = min(headers, key=lambda each: (widths[each], headers[each]))
        heading = sample[min(headers[delimiter].row, len(sample) - 1)]
        if delimiter in heading:
            return from_grid(
                name, _split(name, lines, delimiter, f"{delimiter} " in heading), wanted, delimiter=delimiter
            )
    elif wanted.bare:
        return from_grid(name, enumerate((line.strip().split("\t") for line in lines), 1), wanted)
    elif delimiter := _common_delimiter(sample, delimiters.replace("|", "") if has_cells else "\t"):
        return from_grid(name, _split(name, lines, delimiter, False), wanted, delimiter=delimiter)
    elif not has_cells and wanted.column is None:
        if not sample:
            raise InputError("empty", f"{name} is empty")
        rows = (Row(number, {"integrand": line.rstrip("\r\n")}) for number, line in enumerate(lines, 1) if line.strip())
        return Table(name, {"integrand": "integrand"}, "integrand", rows)
    return from_grid(name, enumerate(([_unquoted(line)] for line in lines), 1), wanted)


def _split(name: str, lines: Iterable[str], delimiter: str, is_padded: bool) -> Iterator[Line]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=is_padded, strict=True)
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:  # after a stray quote, no later row can be trusted
        raise unreadable(f"{name}, line {start}: a quotation mark is out of place ({error})") from None


def _trial(sample: Sequence[str], delimiter: str) -> list[Line]:
    """Line by line, so that a quote in a title spoils nothing else."""
    rows: list[Line] = []
    for number, line in enumerate(sample):
        with suppress(csv.Error):
            rows.append((number, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))))
    return rows


def _common_delimiter(sample: Sequence[str], delimiters: str) -> str:
    """One that most lines have outside quotes and brackets, so not the comma of `log(x, 2)`."""
    bare = []
    for line in sample:
        while (shorter := _GROUPED.sub("", line[:1000])) != line:
            line = shorter
        bare.append(line)
    return next((each for each in delimiters[::-1] if 2 * sum(each in line for line in bare) > len(bare)), "")


def _unquoted(line: str) -> str:
    """The only cell of a line, where a comma needs no quotes."""
    line = line.rstrip("\r\n")
    if quoted := re.fullmatch(r'\s*"((?:[^"]|"")*)"\s*', line):
        return quoted[1].replace('""', '"')
    return line if line.strip(",; \t") else ""
