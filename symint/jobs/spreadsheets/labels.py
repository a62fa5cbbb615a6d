"""The labels that number questions, such as `3`, `Q3` and `Question 3(b)`."""

import re
from collections.abc import Iterable

LABEL_WORD = r"(?:question|problem|exercise|task|item|prob|ques|qn|ex|no|nr|q|#)[ ._#]*"
LABEL_NUMBER = r"[0-9]{1,9}(?:\.[0-9]{1,2})?(?:[a-h](?![\w^(])| ?\([a-h]\))?"
_LABEL = re.compile(rf"(?:{LABEL_WORD})?\(?({LABEL_NUMBER}|[a-h])\)?[.:]?", re.IGNORECASE)


def label_of(text: str) -> str | None:
    """Returns one spelling for all the ways to write a label, such as `3b`, or None if the text is no label."""
    match = _LABEL.fullmatch(re.sub(r"(?<=[0-9])[ .](?=[a-h]$)", "", text.strip()))
    return match and (re.sub(r"[ ()]|\.0$", "", match[1].lower()).lstrip("0") or "0")


def are_labels(texts: Iterable[str]) -> bool:
    """Whether most of the filled cells of a column are labels."""
    filled = [text for text in texts if text]
    return 2 * sum(label_of(text) is not None for text in filled) > len(filled)
