"""Finds a table's header, and the column that holds the integrands."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple, TypeAlias

from symint.core.expression import Symbol
from symint.core.syntax.parser import parse_whole
from symint.errors import InputError, Notice
from symint.jobs.spreadsheets.table import (
    OPENING_ROWS,
    Converted,
    Row,
    Table,
    Wanted,
    as_text,
    is_blank,
    tidy_name,
    unique_names,
    unnamed,
    unreadable,
)

# Surest first. Names in one group are equally likely, so a header with two of them is ambiguous.
_NAMES = (
    ("integrand",),
    ("expression", "expr", "function", "f(x)", "formula", "integral"),
    ("problem", "exercise", "question", "input", "f"),
)

_DECIMAL_COMMA = re.compile(r"-?[0-9.]+,[0-9]+")
_VARIABLE_NAMES = ("variable", "var", "wrt")
QUESTION_RANK = 2  # a column with a name of that group may number the questions, or hold them in words

Line: TypeAlias = tuple[int, Sequence[Any]]  # its number, and its cells


class Header(NamedTuple):
    """A row that may hold the headings. Of two such rows, the one that sorts first is the likelier."""

    rank: int
    narrowness: int
    row: int


def choose_column(table: str, headings: Sequence[str], wanted: Wanted) -> int:
    if wanted.chooses_columns:
        return 0
    ranks = [_rank(heading, wanted) for heading in headings]
    listed = ", ".join(repr(heading) for heading in headings[:20] if heading)
    if (best := min((rank for rank in ranks if rank is not None), default=None)) is not None:
        first, *others = (index for index, rank in enumerate(ranks) if rank == best)
        if others:
            rivals = " or ".join(f"{index + 1} ({headings[index]!r})" for index in (first, *others))
            raise unreadable(f"{table}: the integrands could be in column {rivals}: say which with --column NUMBER")
        return first
    if wanted.column is None:
        if len(headings) == 1:
            return 0
        raise unreadable(f"{table} has no column named 'integrand': choose one of {listed} with --column")
    if wanted.column.isdecimal() and 1 <= int(wanted.column) <= len(headings):
        return int(wanted.column) - 1
    raise unreadable(f"{table} has no column {wanted.column!r}; it has {listed or 'no header'}")


def _rank(heading: Any, wanted: Wanted) -> int | None:
    name = tidy_name(heading)
    if wanted.column is not None and not wanted.column.isdecimal():
        return (0 if heading == wanted.column else 1) if name == tidy_name(wanted.column) else None
    if wanted.column is not None:
        return None
    return rank_of_name(name)


def rank_of_name(heading: str) -> int | None:
    """Returns how sure it is that this heading names the integrands, with 0 for the surest, or None if it does not."""
    return next((rank for rank, group in enumerate(_NAMES) if tidy_name(heading).removesuffix("s") in group), None)


def variable_column(table: Table) -> str:
    """A JSON record far down may be the first to have one, so there is always a name to look for."""
    for name in _VARIABLE_NAMES:
        found = [key for key, heading in table.headings.items() if tidy_name(heading) == name]
        if len({table.headings[key] for key in found}) < len(found):
            raise unreadable(f"{table.name} has {len(found)} columns named {name!r}: keep one")
        if found:
            return found[0]
    return _VARIABLE_NAMES[0]


def find_header(opening: Sequence[Line], wanted: Wanted) -> Header | None:
    """The row that names the integrands' column. None is looked for below a formula, which it would hide."""
    by_name = wanted._replace(column=None) if wanted.column and wanted.column.isdecimal() else wanted
    found = []
    for index, (_, cells) in enumerate(opening):
        if wanted.count_headings and wanted.chooses_columns:
            ranks = [-count] if (count := wanted.count_headings(cells)) else []
        else:
            ranks = [rank for cell in cells if (rank := _rank(cell, by_name)) is not None]
        if ranks:
            found.append(Header(min(ranks), -_width(cells), index))
        elif any(map(is_formula, cells)):
            break
    # A lone word above a wider row is a title, such as "Integrands".
    wide = [header for header in found if header.narrowness < -1]
    if wanted.chooses_columns:
        return min(wide or found, default=None)
    return min(wide or found, key=lambda header: (*header[:2], -header.row), default=None)


def is_formula(cell: Any) -> bool:
    """Whether it is plainly mathematics, and not a word, a label, a number or a date."""
    text, doubts = as_text(cell).strip().lstrip("'="), list[Notice]()
    if not isinstance(cell, str | Converted) or re.fullmatch(r"[\d\s./:-]*|\(?\d+ ?[a-w]\)?|[A-Z]\W?[\d.]+", text):
        return False
    try:
        whole = parse_whole(text[:500], (), doubts)
    except InputError:
        return False
    has_words = any(doubt["code"] in ("long_name", "run_together") for doubt in doubts)
    is_name = isinstance(whole.integrand, Symbol) and text != "x"
    is_mathematics = whole.limits or whole.variable or (whole.integrand.symbols and not is_name)
    return bool(is_mathematics) and not (has_words and not re.search(r"x\b.*[\^)]|\*", text))


def from_grid(name: str, lines: Iterable[Line], wanted: Wanted, *, delimiter: str | None = None) -> Table:
    """A table from rows of cells. With a `delimiter`, a cell beyond the header shows that one was split by mistake."""
    filled = ((number, cells) for number, cells in lines if not all(map(is_blank, cells)))
    if not (opening := list(islice(filled, OPENING_ROWS))):
        raise InputError("empty", f"{name} is empty")
    header, remarks = find_header(opening, wanted), []
    start = header.row + 1 if header else 0 if wanted.bare else _below_words(opening)
    body = opening[start:]
    if start:
        headings = [as_text(cell) for cell in opening[start - 1][1]]
        column = choose_column(name, headings[: _width(headings)], wanted)
        if start > 1:
            remarks.append(f"{name}: the header is on line {opening[start - 1][0]}, and what is above was left out")
    elif wanted.bare:
        return Table(name, {each: each for each in wanted.bare}, wanted.bare[0], _bare(chain(body, filled), wanted))
    else:
        headings = [""] * max(_width(cells) for _, cells in body)
        column = _guess_column(name, body, len(headings), wanted)
        headings[column] = "integrand"
    names = unique_names(headings)
    if not header and (not wanted.chooses_columns if start else len(headings) > 1):
        remarks.append(f"{name}: the integrands are taken from column {column + 1} ({headings[column]!r})")
    used = [bool(heading) or any(_has(cells, index) for _, cells in body) for index, heading in enumerate(headings)]
    shown = {key: heading if start else key for key, heading, use in zip(names, headings, used, strict=True) if use}
    rows = _rows(chain(body, filled), names, shown, headings if start else None, delimiter)
    has_commas = any(_DECIMAL_COMMA.fullmatch(as_text(cell).strip()) for _, cells in body for cell in cells)
    title = " ".join(as_text(cell) for _, cells in opening[: max(start - 1, 0)] for cell in cells if cell)
    above = dict(
        zip(names, (as_text(cell).strip() for cell in (opening[start - 2][1] if start > 1 else ())), strict=False)
    )
    return Table(name, shown, names[column], rows, {}, remarks, delimiter, has_commas, title, above)


def _below_words(opening: Sequence[Line]) -> int:
    """Where the data start, if the row above the first formula is a header of unknown names; else 0."""
    first = next((index for index, (_, cells) in enumerate(opening) if any(map(is_formula, cells))), 1)
    widest = max(_width(cells) for _, cells in opening)
    for index, (_, cells) in reversed(list(enumerate(opening[:first]))):
        if _width(cells) == widest and all(is_blank(cell) or _is_words(cell) for cell in cells):
            return index + 1 if any(len(as_text(cell)) > 2 for cell in cells) else 0
    return 0


def _is_words(cell: Any) -> bool:
    return isinstance(cell, str) and re.fullmatch(r"#|[^\W\d][\w .:#'-]*", cell.strip()) is not None


def _guess_column(name: str, body: Sequence[Line], width: int, wanted: Wanted) -> int:
    if wanted.column is not None or width == 1:
        return choose_column(name, [""] * width, wanted._replace(column=wanted.column or "1"))
    columns = [
        [as_text(cells[index]).strip() if index < len(cells) else "" for _, cells in body] for index in range(width)
    ]
    counts = [sum(is_formula(cell) for cell in column if cell != "x") for column in columns]
    likely = [index for index, count in enumerate(counts) if count and 4 * count >= max(counts)]
    if len(likely) != 1:
        where = f"column {' or '.join(str(index + 1) for index in likely)}" if likely else "any column"
        raise unreadable(
            f"{name} has no header, and the integrands could be in {where}: say which with --column NUMBER"
        )
    for index, column in enumerate(columns):
        pairs = zip(column, columns[likely[0]], strict=True)
        if set(column) != {"x"} and all(len(cell) == 1 and cell.isalpha() and cell in text for cell, text in pairs):
            message = f"{name} has no header, and column {index + 1} may hold the variables"
            raise unreadable(f"{message}: add a header with 'integrand' and 'variable', or pass --column NUMBER")
    return likely[0]


def _rows(
    lines: Iterable[Line],
    names: Sequence[str],
    shown: dict[str, str],
    header: Sequence[str] | None,
    delimiter: str | None,
) -> Iterator[Row]:
    for number, values in lines:
        if values == header:  # files were joined end to end
            continue
        cells, typed, fault = {}, {}, None
        for index, value in enumerate(values):
            if (name := names[index] if index < len(names) else unnamed(index)) in shown or not is_blank(value):
                cells[name] = value
                if isinstance(value, Converted):
                    cells[name], typed[name] = value.value, value.typed
        if delimiter and len(values) > len(names) and _width(values) > len(names):
            fault = f"more cells than the header has; put quotes round one that holds {delimiter!r}"
        yield Row(number, cells, fault, typed)


def _bare(lines: Iterable[Line], wanted: Wanted) -> Iterator[Row]:
    for number, values in lines:
        if _width(values) == len(wanted.bare):
            yield Row(number, dict(zip(wanted.bare, values, strict=False)))
        else:
            yield Row(number, {}, f"there is no header that names {' and '.join(wanted.bare)}")


def _has(cells: Sequence[Any], index: int) -> bool:
    return index < len(cells) and not is_blank(cells[index])


def _width(cells: Sequence[Any]) -> int:
    """Counts the cells up to the last one that holds something."""
    return max((index + 1 for index, cell in enumerate(cells) if not is_blank(cell)), default=0)
