"""The labels that number questions, such as `3`, `Q3` and `Question 3(b)`, and captions such as `Total`."""

import re
from collections.abc import Iterable

from symint.core.syntax.parser import parse_whole
from symint.errors import InputError, Notice

LABEL_WORD = r"(?:question|problem|exercise|task|item|prob|ques|qn|ex|no|nr|q|#)[ ._#]*"
LABEL_NUMBER = r"[0-9]{1,9}(?:\.[0-9]{1,2})?(?:[a-h](?![\w^(])| ?\([a-h]\))?"
_LABEL = re.compile(rf"(?:{LABEL_WORD})?\(?({LABEL_NUMBER}|[a-h])\)?[.:]?", re.IGNORECASE)
_ONLY_WORDS = re.compile(r"[A-Za-z ]{3,200}(?:\([A-Za-z0-9 ]*\))?[ :.]*")
_CAPTIONS_LIKE_FORMULAS = ("N/A", "n/a", "Max")


def is_caption(text: str, variable: str) -> bool:
    """Whether a cell holds only words, such as `Total` or `Part A`, which the parser would take for symbols."""
    if not _ONLY_WORDS.fullmatch(text) or text in _CAPTIONS_LIKE_FORMULAS:
        return text in _CAPTIONS_LIKE_FORMULAS
    doubts = list[Notice]()
    try:
        whole = parse_whole(text, [variable], doubts)
    except InputError:
        return False
    has_variable = bool(whole.variable) or variable in whole.integrand.symbols
    return not has_variable and any(doubt["code"] == "long_name" for doubt in doubts)


def label_of(text: str) -> str | None:
    """Returns one spelling for all the ways to write a label, such as `3b`, or None if the text is no label."""
    match = _LABEL.fullmatch(re.sub(r"(?<=[0-9])[ .](?=[a-h]$)", "", text.strip()))
    return match and (re.sub(r"[ ()]|\.0$", "", match[1].lower()).lstrip("0") or "0")


def are_labels(texts: Iterable[str]) -> bool:
    """Whether most of the filled cells of a column are labels."""
    filled = [text for text in texts if text]
    return 2 * sum(label_of(text) is not None for text in filled) > len(filled)
