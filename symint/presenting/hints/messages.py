"""Rewords the reader's errors and warnings for a student, who cannot set options and has not heard of SymPy."""

import re

# Each pattern, and what takes its place. They are applied in this order.
_REWORDINGS = [
    (re.compile(pattern), words)
    for pattern, words in (
        (r"\Ain the candidate: ", ""),
        (r"\Aa prime needs a function.*", "an apostrophe was not understood: give a formula alone"),
        (r"(?:[;,] (?:or|if [^;,]*,|for a \w+,)) name it in (?:symbols|functions)= \(--\w+\)", ""),
        (r"\Aunknown function ('[^']*')", r"\1 is not a known function"),
        (r"\Adivision by zero", "it divides by zero"),
        (r"\Athe expression (?=ends|is)", "it "),
        (r"\Aan operator is missing", "a sign such as + or * is missing"),
        (r"\Aunexpected ','.*", "a comma was not understood: give one formula, and write decimals with a point"),
        (r"\A(?:unexpected '∫'|give one integral).*", "it still contains an integral, which must be worked out"),
        (r"\Aunexpected ('[^']*')\Z", r"\1 does not belong where it stands"),
        (r"\Athis differential was not understood.*", "it still contains a differential such as dx"),
        (r"\Awrong number of arguments for (\w+): \d+", r"\1 has the wrong number of entries in its brackets"),
        (r"\Aa condition is not a number.*", "it is an inequality, and not a formula"),
        (r"; for the real root, write cbrt.*", "; for the real root, write cbrt(x)"),
        (r"\bone symbol\b", "one name"),
        (r"\bat column (\d+)", r"at character \1"),
        (r"\bAbs\(", "abs("),
        (r"\bsymint (?:lacks|has no|takes no)\b", "the marker does not know"),
    )
]
_ZEROTH_POWER = re.compile(r"(?:\^|\*\*)\s*[({]?\s*(?:0|-\s*1\s*\+\s*1)\s*[)}]?(?![\d.])|⁰")


def in_plain_words(message: str) -> str:
    for pattern, words in _REWORDINGS:
        message = pattern.sub(words, message)
    return message


def why_unreadable(message: str, answer: str) -> str:
    """Returns the hint for an answer that the reader refused with this message."""
    reason = in_plain_words(message)
    if reason.startswith("it divides by zero") and _ZEROTH_POWER.search(answer):
        reason += "; the power rule works for every exponent except -1"
    return f"the answer is unreadable: {reason}"
