"""What stands beside a formula on paper and is no part of it: the label of a question's part, or a unit."""

import re
from collections.abc import Collection

from symint.core.syntax.answers.markup import blanked

_NUMERAL = r"[a-h]|i{1,3}|iv|vi{0,3}"
_LABEL = re.compile(
    rf"\s*(?:(?:(?:Q|(?i:question|problem|exercise)\s)\s*[0-9]{{1,3}}\s*(?:\(?(?:{_NUMERAL})\)|[a-h])?"
    rf"|(?i:part)\s+\(?(?:{_NUMERAL}|[A-H]|[0-9]{{1,2}})\)?)[.:)]"
    rf"|(?i:part)\s+\((?:{_NUMERAL})\)|(?:[0-9]{{1,2}}[a-h]?|{_NUMERAL}|[A-H])\)[.:]?"
    rf"|\((?P<letter>{_NUMERAL})\):?)\s+(?![\s*/^+!]|\Z)"
)
_UNIT_NAME = (
    r"[kcm]?m|k?g|m?s|sec|min|hr?|ft|in|mi|yd|lbs?|k?[NJW]|Nm|m?L|rad"
    r"|(?:kilo|centi|milli)?(?:met(?:er|re)|lit(?:er|re)|gram|joule|newton|watt|second)s?"
    r"|(?:minute|hour|mile|yard|pound|gallon|radian|dollar)s?|foot|feet|inch(?:es)?"
)
_BLANK = r"(?:\s|~|\\[,;: ])"
_ONE_UNIT = rf"(?:{_UNIT_NAME})(?![A-Za-z])\}}?(?:\s?\^\{{?-?[23]\}}?|[²³])?"
_UNIT = re.compile(
    rf"(?<=[0-9A-Za-z)}}π.]){_BLANK}{{0,12}}(?:(?<![A-Za-z])(?:square|cubic)\s+)?"
    rf"(?:\\(?:text|mathrm)\s*\{{{_BLANK}{{0,3}})?(?<![A-Za-z])"
    rf"(?P<unit>{_ONE_UNIT}(?:(?:[-/*·\s]|\sper\s){_ONE_UNIT}){{0,2}})\}}?\Z"
)


def without_label(text: str, symbols: Collection[str]) -> str:
    """Blanks a label such as `a)` or `(ii)`. One that could be a factor stays, as `(e)` does, or `(a)` beside an a."""
    if not (match := _LABEL.match(text)):
        return text
    may_be_a_factor = match["letter"] in ("e", "i", *symbols) and ":" not in match[0]
    return text if may_be_a_factor else blanked(text, 0, match.end())


def split_unit(text: str, symbols: Collection[str]) -> tuple[str, str | None]:
    """Returns a value without the unit at its end, and that unit. The problem's own symbols are never one."""
    start = max(0, len(text) - 80)
    while match := _UNIT.search(text, start):
        value, start = text[: match.start()], match.start() + 1
        last = re.search(r"[A-Za-z]*\Z", value[-20:])
        ends_a_value = last and (last[0] == "pi" or set(last[0]) <= {"e", *symbols} or last[0] in symbols)
        words = re.findall("[A-Za-z]+", match["unit"])
        if ends_a_value and not any(word in symbols or set(word) <= {*symbols} for word in words):
            return value, " ".join(re.sub(r"[{}]|\s+(?=\^)", "", match["unit"]).split())
    return text, None
