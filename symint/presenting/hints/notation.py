"""Writes formulas and conditions inside a sentence, as a textbook does."""

import re
from collections.abc import Sequence

from symint.core.expression import Expression
from symint.core.syntax.textbook import to_textbook
from symint.reasoning.assumptions.relations import Relation

MAX_QUOTED = 60  # characters; a longer formula is hard to read inside a sentence

_SIGNS = {"pi": "π", "oo": "∞", "theta": "θ", "EulerGamma": "Euler's constant", "I": "i", "Max": "max", "Min": "min"}
_OPERATORS = {">=": "≥", "<=": "≤", "!=": "≠"}
_KINDS = {"integer": "a whole number", "nonreal": "not real"}


def written(expression: Expression) -> str:
    text = re.sub(r"[A-Za-z]+", lambda word: _SIGNS.get(word[0], word[0]), to_textbook(expression))
    return re.sub(r"\*(?=[(|])", " ", text).replace("*", " · ")


def is_quotable(text: str) -> bool:
    """Whether a written formula is short, and needs none of a program's notation."""
    return len(text) <= MAX_QUOTED and not re.search(r"Piecewise|RootSum|Derivative|Subs|[a-z]{2}_", text)


def written_relation(relation: Relation) -> str:
    left, operator, right = relation.solved()
    if not relation.is_comparison:
        return f"{written(left)} is {_KINDS.get(operator, operator)}"
    return f"{written(left)} {_OPERATORS.get(operator, operator)} {written(right)}"


def listed(parts: Sequence[str]) -> str:
    """Returns "a", "a and b", or "a, b and c"."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
