"""Takes the typesetting off an answer. It puts blanks for what it removes, so that errors keep their columns."""

import re
from collections.abc import Collection
from itertools import accumulate, pairwise
from typing import NamedTuple

from symint.core.syntax import dialects, names
from symint.core.syntax.typography import flatten

_DELIMITERS = re.compile(r"\$\$?|(?<!\\)\\(?:[()\]]|\[(?![A-Z][A-Za-z]+\]))|`(?![0-9])(?<![0-9.]`)|\\displaystyle\b")
_BOLD = re.compile(r"(?:^\s*|(?<=[:.]\s)|(?<=\sis\s))(\*\*)(?=\S)(?:(?!\*\*).){1,200}(?<=\S)(\*\*)(?=[\s.:]|$)", re.M)
_TEXT = re.compile(r"(\\(?:text(?:rm|bf|it|normal)?|mathrm|mbox)\s*\{)([^{}\\]*)(\})")
_APOSTROPHE = re.compile(r"(?<=[a-z]{2})\u2019(?=[st]\b)|(?<=It)\u2019")
_ALIGNED = re.compile(r"\\(?:begin|end)\s*\{(?:align|aligned|equation|gather|split)\*?\}")
_BOX = re.compile(r"\\(?:boxed|fbox)\s*\{")
_BINDS_FROM_THE_LEFT = re.compile(r"(?:[-*/^_0-9)}\]]|(?<![A-Za-z'])[A-Za-z]|\\(?!approx|q?quad)[A-Za-z]+)\Z")
_BINDS_FROM_THE_RIGHT = re.compile(r"\s*(?:[*/^!0-9{]|\\(?!approx|q?quad|text)[A-Za-z]|\((?![≈a-z]{2})|[A-Za-z]\b)")
_BRACKET = re.compile(r"[(\[{]|\\begin\b|(?P<closing>[)\]}]|\\end\b)")
_SIDE_BY_SIDE = re.compile(r"\\[)\]]\s*\\[(\[]|[^\s$]\$+\s+\$+[^\s$]")
_CONSTANT_FIRST = re.compile(r"\s*[+=]|\s*\\approx")


class Unwrapped(NamedTuple):
    text: str
    boxes: list[tuple[int, int]]  # the start and the end of each one's contents
    has_adjacent_formulas: bool  # whether two formulas have nothing between them but their delimiters


def blanked(text: str, start: int, end: int) -> str:
    return text[:start] + " " * (end - start) + text[end:]


def depths_in(text: str) -> list[int]:
    """Returns how many brackets are open before each character."""
    changes = [0] * (len(text) + 1)
    for match in _BRACKET.finditer(text):
        changes[match.end()] += -1 if match["closing"] else 1
    return list(accumulate(changes))


def unwrapped(text: str, symbols: Collection[str]) -> Unwrapped:
    """Removes dollars, bold type, `\\text` around words, and `\\boxed`. A box that is an operand becomes brackets."""
    text = _APOSTROPHE.sub("'", flatten(text))
    if not re.search(r"[\\$`]|\*\*", text):
        return Unwrapped(text, [], False)
    joints = [match.end() - match[0].endswith(tuple("+=")) for match in _SIDE_BY_SIDE.finditer(text)]
    is_adjacent = any(not _CONSTANT_FIRST.match(text, joint) for joint in joints)
    spans = [match.span(group) for match in _BOLD.finditer(text) for group in (1, 2)]
    spans += [match.span() for match in _DELIMITERS.finditer(text)]
    if text.count("`") == 2 and text.strip()[0] == "`":
        spans.append((text.rindex("`"), text.rindex("`") + 1))
    spans += [match.span(group) for match in _TEXT.finditer(text) if _is_prose(match[2], symbols) for group in (1, 3)]
    if _ALIGNED.search(text) and "cases" not in text:
        spans += [match.span() for match in _ALIGNED.finditer(text)]
        text = text.replace("&", " ").replace("\\\\", " \n")
    for span in spans:
        text = blanked(text, *span)
    boxes, depths = [], depths_in(text)
    for box in list(_BOX.finditer(text)):
        ends = (place - 1 for place in range(box.end() + 1, len(text) + 1) if depths[place] < depths[box.end()])
        if (end := next(ends, None)) is not None:
            boxes.append((box.end(), end))
    for (_, end), (start, _) in pairwise(boxes):
        is_adjacent |= bool(re.fullmatch(r"\}(?:[ \t]|\\[,; ]|\\q?quad)*\\[a-z]+\s*\{", text[end:start]))
    for start, end in boxes:
        opening = text.rindex("\\", 0, start)
        before = text[:opening].rsplit("\n", 1)[-1].rstrip()[-20:]
        is_operand = _BINDS_FROM_THE_LEFT.search(before) or _BINDS_FROM_THE_RIGHT.match(text[end + 1 :].split("\n")[0])
        left, right = "()" if is_operand else "  "
        text = f"{text[:opening]}{left.rjust(start - opening)}{text[start:end]}{right}{text[end + 1 :]}"
    return Unwrapped(text, boxes, is_adjacent)


def _is_prose(contents: str, symbols: Collection[str]) -> bool:
    """Whether upright text holds words, and is not the name of a symbol or a function."""
    word = contents.strip()
    is_name = word in symbols or names.is_plain_symbol(word) or word in names.CONSTANTS
    return not word.isalnum() or not (
        is_name or (word[0] == "d" and len(word) == 2) or dialects.is_typeset_function(word)
    )
