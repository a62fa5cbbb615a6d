"""Numbers as people write them by hand: rounded, recurring, or as a whole number beside a fraction."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Literal, NamedTuple

from symint.core.expression.limits import MAX_DIGITS

_DECIMAL = re.compile(
    r"(?P<sign>[-+]?)\s*(?=\.?[0-9])(?P<whole>[0-9]*)(?:\.(?P<places>[0-9]*))?\s*(?P<dots>\.{2,4}|…|\\[lc]?dots)?\s*"
    r"(?:[eE](?P<short>[-+]?[0-9]{1,3})|(?:[*x]|\\times|\\cdot)\s*10\s*"
    r"(?:(?:\^|\*\*)\s*[({]?(?P<long>[-+]?[0-9]{1,3})[)}]?|(?P<raised>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3})))?"
)
_ENCLOSED = re.compile(r"\(.*\)|\{.*\}", re.DOTALL)
_INSIDE_A_FORMULA = re.compile(r"(?<![0-9.])([0-9]{0,20})\.([0-9]{1,20})(?![0-9.])")
_LOWERED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_RECURRING = re.compile(
    r"(?<![\w.])(?P<whole>[0-9]{0,20})\.(?P<fixed>[0-9]{0,20}?)(?:\\(?:overline|bar)\s*\{(?P<barred>[0-9]{1,20})\}"
    r"|\\(?:overline|bar|dot)\s*\{?(?P<single>[0-9])\}?(?![0-9\\])|(?P<marked>(?:[0-9][\u0304\u0305]){1,20}|[0-9]\u0307)"
    r"|(?<=\.)\((?P<bracketed>[0-9]{1,20})\)|(?P<last>[0-9])\s+(?:recurring|repeating))"
)
_MIXED = re.compile(
    r"(?P<sign>-?)\s*(?P<whole>[0-9]{1,9})(?:\s+(?P<above>[0-9]{1,9})/(?P<below>[0-9]{1,9})"
    r"|\s*\\[dt]?frac\s*\{(?P<upper>[0-9]{1,9})\}\s*\{(?P<lower>[0-9]{1,9})\})"
)
_GROUPED = re.compile(r"(?<![\w.,^])[1-9][0-9]{0,2}(?:(?:,|\{,\}|\\,)[0-9]{3}){1,12}(?![0-9]|,[0-9])")

FEWEST_FIGURES = 3  # of a decimal that is taken to be rounded


class Precision(NamedTuple):
    """How a question wants its value to be written."""

    kind: Literal["places", "figures", "exact"]
    digits: int = 0

    def count_in(self, decimal: "WrittenDecimal") -> int:
        """Returns how many digits of this kind a decimal has."""
        return decimal.places if self.kind == "places" else decimal.figures

    def __str__(self) -> str:
        name = "decimal place" if self.kind == "places" else "significant figure"
        return "an exact value" if self.kind == "exact" else f"{self.digits} {name}{'s' * (self.digits != 1)}"


class WrittenDecimal(NamedTuple):
    value: Fraction
    places: int  # its last digit is worth 10**-places
    figures: int  # significant ones
    goes_on: bool  # whether it ends in dots, so that its last digit may be cut off instead of rounded
    is_whole: bool  # whether it has no digits after its point, and no negative exponent

    @property
    def unit(self) -> Fraction:
        return Fraction(10) ** -self.places

    def readings(self) -> Iterator["WrittenDecimal"]:
        """Yields it as it is written, and then with fewer figures if it is whole and ends in zeros, as 1720 does."""
        yield (reading := self)
        while self.is_whole and reading.figures > 2 and reading.value / reading.unit % 10 == 0:
            yield (reading := reading._replace(places=reading.places - 1, figures=reading.figures - 1))


def written_decimal(text: str) -> WrittenDecimal | None:
    """Returns the decimal that a text is, such as `-0.785`, `0.333...` or `1.23 x 10^-4`, or else None."""
    enclosed = _ENCLOSED.fullmatch(text := text.strip())
    if not (match := _DECIMAL.fullmatch(text[1:-1].strip() if enclosed else text)):
        return None
    places = match["places"] or ""
    if len(digits := match["whole"] + places) > MAX_DIGITS:
        return None
    exponent = match["short"] or match["long"] or (match["raised"] or "").translate(_LOWERED)
    if match["dots"] and not places:
        return None
    count = len(places) - int(exponent or 0)
    value = int(match["sign"] + digits) * Fraction(10) ** -count
    return WrittenDecimal(value, count, len(digits.lstrip("0")), bool(match["dots"]), not places and count <= 0)


def with_extremes(text: str) -> Iterator[tuple[str, str]]:
    """Yields, for each rounded decimal in a formula, the text with the least and the greatest number that it may be.

    The greatest is a whole unit of its last place more, since its digits may have been cut off.
    """
    for match in _INSIDE_A_FORMULA.finditer(text):
        if len(str(digits := int(match[1] + match[2]))) >= FEWEST_FIGURES:
            places, before, after = len(match[2]) + 1, text[: match.start()], text[match.end() :]
            ends = (divmod(10 * digits + change, 10**places) for change in (-5, 10))
            low, high = (f"{before}{whole}.{part:0{places}}{after}" for whole, part in ends)
            yield low, high


def without_recurring_decimals(text: str) -> str:
    """Writes `0.\\overline{3}` and its like as fractions, which the parser would otherwise read as products."""

    def as_fraction(match: re.Match[str]) -> str:
        written = match["barred"] or match["single"] or match["marked"] or match["bracketed"] or match["last"]
        period, fixed = re.sub("[^0-9]", "", written), match["fixed"]
        tail = Fraction(int(period), 10 ** len(period) - 1)
        return f"({(int(match['whole'] + fixed or 0) + tail) / 10 ** len(fixed)})".ljust(len(match[0]))

    return _RECURRING.sub(as_fraction, text) if "." in text else text


def without_thousands_separators(text: str) -> str:
    """Writes `2,500` as `2500`, except in round or square brackets, where a comma may part two arguments."""

    def joined(match: re.Match[str]) -> str:
        before = text[: match.start()]
        is_enclosed = sum(map(before.count, "([")) > sum(map(before.count, ")]"))
        is_an_index = before.endswith(("_{", "^{"))
        return match[0] if is_enclosed or is_an_index else re.sub("[^0-9]", "", match[0]).rjust(len(match[0]))

    return _GROUPED.sub(joined, text) if "," in text else text


def with_decimal_commas(text: str) -> str:
    """Writes `2,500` as `2.500`, which is what it means in many countries."""
    return re.sub(r"(?<![\w.,])([0-9]{1,3})(?:,|\{,\})(?=[0-9]{3}(?![0-9]|[.,][0-9]))", r"\1.", text)


def mixed_number(text: str) -> Fraction | None:
    """Returns the value of a text such as `2 2/3`, or else None."""
    if not (match := _MIXED.fullmatch(text.strip())):
        return None
    above, below = int(match["above"] or match["upper"]), int(match["below"] or match["lower"])
    return (int(match["whole"]) + Fraction(above, below)) * (-1 if match["sign"] else 1) if above < below else None
