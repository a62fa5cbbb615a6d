"""Diagnoses an antiderivative that was worked out rightly, but typed without the brackets that it needs."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, pairwise

from symint.core.syntax.parser import parse
from symint.errors import InputError
from symint.presenting.hints.exercise import Attempt
from symint.presenting.hints.notation import listed

MAX_CHARACTERS = 200
MAX_PLACES = 5  # at which brackets are tried, in every combination

_LETTER, _END = r"[a-z](?![A-Za-z(])", r"(?![\w.(])"
_SHIFTED = rf"{_LETTER} ?[-+] ?\d+{_END}"  # n + 1
# What a student may mean as one exponent, or as one denominator, though the parser takes only its first part.
_UNBRACKETED = [
    re.compile(rf"(?P<sign>{sign})(?P<part>{part})")
    for sign, part in (
        (r"\^", rf"-?(?:\d+|{_LETTER})/\d+{_END}"),
        (r"\^", rf"-?\d+{_LETTER}(?:[-+]\d+{_END})?"),
        (r"\^", rf"-?\d+{_LETTER}"),
        (r"\^", _SHIFTED),
        ("/", rf"\d+ ?(?:{_LETTER}|(?:sqrt|ln)?\([^()]*\))(?:\^\d+)?"),
        ("/", _SHIFTED),
    )
]


def missing_brackets(attempt: Attempt) -> Iterator[str]:
    text, problem = attempt.typed, attempt.exercise.problem
    if len(text) > MAX_CHARACTERS or problem.halves:
        return
    places = {match.span(): match for pattern in _UNBRACKETED for match in pattern.finditer(text)}
    places = {span: match for span, match in places.items() if not _would_cancel(match["part"])}
    matches = [places[span] for span in sorted(places)][:MAX_PLACES]
    for chosen in (each for count in range(len(matches)) for each in combinations(matches, count + 1)):
        if any(first.end() > second.start() for first, second in pairwise(chosen)):
            continue
        mended = text
        for match in reversed(chosen):
            mended = mended[: match.start()] + _bracketed(match) + mended[match.end() :]
        with suppress(InputError):
            other = Attempt(attempt.exercise, parse(mended, set(attempt.exercise.names)))
            if other.scope_of(other.answer) is not None:
                changes = dict.fromkeys(f"{_bracketed(match)} in place of {match[0]}" for match in chosen)
                yield f"brackets are missing: write {listed(list(changes))}"


def _would_cancel(part: str) -> bool:
    """Nobody means an exponent such as 2/2 or 4/2, so x^2/2 is no misspelling of x."""
    found = re.fullmatch(r"-?(\d+)/(\d+)", part)
    return found is not None and math.gcd(*map(int, found.groups())) > 1


def _bracketed(match: re.Match[str]) -> str:
    return f"{match['sign']}({match['part']})"
