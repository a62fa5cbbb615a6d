"""The names that a caller declares, through the options `symbols` and `functions`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from symint.core.syntax.lexer import NAME, tokenize
from symint.errors import InputError


class Vocabulary(NamedTuple):
    symbols: frozenset[str] = frozenset()
    functions: frozenset[str] = frozenset()

    @classmethod
    def of(cls, symbols: Sequence[str], functions: Sequence[str]) -> "Vocabulary":
        """A name may be typeset, as `ω` and `\\hbar` are."""
        vocabulary = cls(_names("symbols", symbols), _names("functions", functions))
        if both := vocabulary.symbols & vocabulary.functions:
            raise InputError("bad_option", f"{min(both)} is named in both symbols and functions")
        return vocabulary


NOTHING_DECLARED = Vocabulary()


def _names(option: str, texts: Sequence[str]) -> frozenset[str]:
    return frozenset(_name(option, text) for text in texts)


def _name(option: str, text: str) -> str:
    if (name := name_in(text)) is None:
        raise InputError("bad_option", f"{option} must be names such as 'e' or 'omega_0', not {text!r}")
    return name


def name_in(text: str) -> str | None:
    """Returns the name that a text spells, such as `theta` for `θ`, or None if it is not one name."""
    if re.fullmatch(NAME, text):
        return text
    try:
        *tokens, _ = tokenize(text)
    except InputError:
        return None
    return tokens[0].text if len(tokens) == 1 and tokens[0].kind == "word" else None
