"""Reads the prefix text of Lample and Charton's data sets, such as `mul INT+ 2 cos x`, and their files.

Prefix text is spelled out as infix, which the parser then reads as it does any other cell.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from symint.core.expression.limits import MAX_CHARACTERS, too_long
from symint.core.syntax.lexer import NAME
from symint.core.syntax.names import CALLABLE, CONSTANTS, is_plain_symbol
from symint.errors import InputError
from symint.jobs.spreadsheets.references import REFERENCE_NAMES, UNREAD_COLUMN
from symint.jobs.spreadsheets.table import Row, Table, tidy_name

ENDINGS = (".prefix", ".counts", ".train", ".valid", ".test")
_COLUMNS = ("integrand", "antiderivative")

_SUM, _PRODUCT, _POWER, _ATOM = range(4)  # A higher level binds more tightly.


class _Operator(NamedTuple):
    template: str
    level: int
    operand_levels: tuple[int, ...]  # An operand of a lower level needs parentheses.


_ARITHMETIC = {
    "add": _Operator("{} + {}", _SUM, (_SUM, _SUM)),
    "sub": _Operator("{} - {}", _SUM, (_SUM, _PRODUCT)),
    "mul": _Operator("{}*{}", _PRODUCT, (_PRODUCT, _PRODUCT)),
    "div": _Operator("{}/{}", _PRODUCT, (_PRODUCT, _POWER)),
    "pow": _Operator("{}**{}", _POWER, (_ATOM, _ATOM)),
    "rac": _Operator("{}**(1/{})", _POWER, (_ATOM, _ATOM)),
    "inv": _Operator("1/{}", _PRODUCT, (_POWER,)),
    **{f"pow{exponent}": _Operator(f"{{}}**{exponent}", _POWER, (_ATOM,)) for exponent in range(2, 6)},
}
_OPERATORS = {
    spelling: _Operator(f"{name}({{}})", _ATOM, (_SUM,))
    for lower_case, name in CALLABLE.items()
    for spelling in (lower_case, name)
} | _ARITHMETIC
_OPERATORS["cbrt"] = _Operator("{}**(1/3)", _POWER, (_ATOM,))  # Only in infix is it the real root.
_SIGNS = ("INT+", "INT-")
_WORDS = re.compile(rf"(?:(?:INT[+-]|[+-]?[0-9]+|{NAME}'*)(?: |$))+")
_INTEGER = re.compile(r"INT([+-])((?: [0-9])+)(?= |$)")
# Their files put the number of times that a pair was drawn, and the equation Y' - f = 0, around each integrand f.
_COUNT = re.compile(r"\s*([0-9]+)\s*\|")
_EQUATION = re.compile(r"sub (?:Y'|derivative f x x) ")


def is_prefix(text: str) -> bool:
    """Whether the text can only be prefix text. `cos x sin x` is also a product in infix, so it does not count."""
    words = _without_count(text).split()
    starts_with_an_operator = len(words) > 1 and (words[0] in _OPERATORS or words[0] in _SIGNS)
    # The other words may be anything, since damaged prefix text such as `add x x/2` is no product either.
    return starts_with_an_operator and any(
        (word in _ARITHMETIC or word in _SIGNS) and not following.startswith(("(", "["))
        for word, following in zip(words, [*words[1:], ""], strict=True)
    )


def as_infix(text: str) -> str:
    """Returns a model's output in infix. There `sin x x` is damaged prefix text, and not a product."""
    return spell_out(text) if _looks_like_prefix(_without_count(text).split()) else text


def spell_out(text: str) -> str:
    """Returns prefix text in infix. It may have the count and the equation that stand around an integrand."""
    text = " ".join(_without_count(text).split())
    if equation := _EQUATION.match(text):
        text = text[equation.end() :]
    tokens = _INTEGER.sub(lambda match: match[1] + match[2].replace(" ", ""), text).split()
    if len(tokens) > MAX_CHARACTERS:
        raise too_long()
    stack: list[tuple[str, int]] = []
    for token in reversed(tokens):
        if not (operator := _OPERATORS.get(token)):
            stack.append((_leaf(token), _ATOM))
        elif len(stack) < len(operator.operand_levels):
            raise InputError("syntax", f"in the prefix text, {token} lacks an operand")
        else:
            operands = [_enclosed(*stack.pop(), needed) for needed in operator.operand_levels]
            stack.append((operator.template.format(*operands), operator.level))
    if len(stack) != 1:
        raise InputError("syntax", "the prefix text has operands left over")
    return stack[0][0]


def _without_count(text: str) -> str:
    return text[count.end() :] if (count := _COUNT.match(text)) else text


def _looks_like_prefix(words: Sequence[str]) -> bool:
    """Whether the words start with an operator, and hold no bracket or sign of infix."""
    return len(words) > 1 and (words[0] in _OPERATORS or words[0] in _SIGNS) and bool(_WORDS.fullmatch(" ".join(words)))


def _enclosed(text: str, level: int, needed: int) -> str:
    return text if level >= needed else f"({text})"


def _leaf(token: str) -> str:
    if re.fullmatch(r"[+-]?[0-9]+", token):
        return f"({token})" if token.startswith("-") else token.removeprefix("+")
    if re.fullmatch(r"-?[0-9]+[./][0-9]+", token):
        return f"({token})"
    if token.rstrip("'") == "Y" or token == "derivative":
        raise InputError("unsupported", "the prefix text is a differential equation, and not an integral")
    if token in _SIGNS:
        raise InputError("syntax", f"in the prefix text, {token} needs single digits after it, as in {token} 1 2")
    if token not in CONSTANTS and not (re.fullmatch(NAME, token) and is_plain_symbol(token)):
        raise InputError("syntax", f"in the prefix text, {token!r} is neither an operator, a number nor a symbol")
    return token


def cells_of(line: str) -> list[str]:
    """Splits a line at its tabs, or at the commas or semicolons that a spreadsheet has put between prefix texts."""
    cells = [cell.strip().strip('"') for cell in re.split("[\t,;]", line)]
    if not all(_is_only_words(cell) or not cell for cell in cells):
        cells = [cell.strip() for cell in line.split("\t")]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def is_prefix_line(cells: Sequence[str]) -> bool:
    return bool(cells) and (is_prefix(cells[0]) or any(map(_has_equation, cells)))


def _has_equation(text: str) -> bool:
    return _EQUATION.match(_without_count(text)) is not None


def read_prefix_lines(name: str, lines: Iterable[str]) -> Table:
    """Reads a file that has no header. A line holds an integrand, and perhaps a tab and its antiderivative."""
    rows = (_pair(number, cells) for number, cells in enumerate(map(cells_of, lines), 1) if cells)
    return Table(name, {column: column for column in _COLUMNS}, "integrand", rows)


def _pair(number: int, cells: Sequence[str]) -> Row:
    if len(cells) > 2 or any(map(_has_equation, cells[1:])):
        fault = "expected an integrand and then its antiderivative: for other columns, add a header that names them"
        return Row(number, {"integrand": "\t".join(cells)}, fault)
    return _converted(Row(number, dict(zip(_COLUMNS, cells, strict=False))), "integrand", _COLUMNS[1:], _is_in_prefix)


def _is_in_prefix(text: str) -> bool:
    return _is_only_words(text) or is_prefix(text)


def _is_only_words(text: str) -> bool:
    """Among lines of prefix text, `sin x x` and a title are damaged lines and not products, and `3|x` has a count."""
    return _WORDS.fullmatch(" ".join(_without_count(text).split())) is not None


def with_prefix_cells(table: Table) -> Table:
    """Returns the table with any prefix text among its integrands and reference answers in infix."""
    answers = [
        key
        for key, heading in table.headings.items()
        if tidy_name(heading) in REFERENCE_NAMES and key != table.integrand
    ]
    rows = (_converted(row, table.integrand, answers, is_prefix) for row in table.rows)
    return replace(table, rows=rows)


def _converted(row: Row, integrand: str, answers: Sequence[str], needs_it: Callable[[str], bool]) -> Row:
    """Puts a row's prefix cells in infix. Each original is kept, in a column whose name ends in `_prefix`.

    A damaged integrand is a fault of the row. A damaged answer leaves its cell empty, and its cause is recorded.
    """
    for column in (integrand, *answers):
        if isinstance(text := row.cells.get(column), str) and needs_it(text):
            try:
                changes = {column: spell_out(text), f"{column}_prefix": text}
            except InputError as error:
                if column == integrand:
                    return row._replace(fault=row.fault or error.message)
                changes = {column: "", f"{column}_prefix": text, UNREAD_COLUMN: error.message}
            row = row._replace(cells=row.cells | changes)
    return row
