"""Marks a student's answer: the verifier's verdict, and a hint, which may also be about a right answer's form."""

from typing import Any, Literal, NamedTuple, TypeAlias

from symint.engine.claims import Examiner
from symint.engine.options import Options
from symint.errors import InputError
from symint.presenting.hints import BLANK, remarks_on, why_unreadable
from symint.verification.verdict import Verdict

Outcome: TypeAlias = Verdict | Literal["blank", "unreadable", "invalid"]  # the last is a fault of the problem itself

_NO_ANSWER = {"", "-", "--", "?", "n/a", "na"}


class Mark(NamedTuple):
    verdict: Outcome
    hint: str | None


def mark(integrand: str, answer: str, variable: Any, options: Options) -> Mark:
    if answer.strip().lower() in _NO_ANSWER:
        return Mark("blank", BLANK)
    try:
        verification, claim = Examiner(integrand, variable, options).examine(answer)
    except InputError as error:
        return Mark("invalid", error.message)
    if verification.error:
        return Mark("unreadable", why_unreadable(verification.error["message"], answer))
    hints = [verification.hint, *remarks_on(verification, claim)]
    return Mark(verification.verdict, "; ".join(filter(None, hints)) or None)
