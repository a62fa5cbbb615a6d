"""Recognises the dates that spreadsheets make of fractions, such as `2-Jan` for 1/2."""

import re

from symint.errors import InputError

# The short names in English, German, French, Spanish, Portuguese, Italian, Dutch and Russian.
MONTHS = tuple(
    names.split()
    for names in (
        "jan january jän janv ene gen янв",
        "feb february févr fév fev фев",
        "mar march mär mrz mars mrt мар",
        "apr april avr abr апр",
        "may mai mag mei май",
        "jun june juin giu июн",
        "jul july juil lug июл",
        "aug august août ago авг",
        "sep sept september set сен",
        "oct october okt out ott окт",
        "nov november ноя",
        "dec december dez déc dic дек",
    )
)
_NUMBERS = {name: number for number, names in enumerate(MONTHS, 1) for name in names}
_MONTH = rf"(?P<month>{'|'.join(_NUMBERS)})\.?"
_DAY_FIRST = re.compile(rf"(?P<day>[0-9]{{1,2}})[-./ ]+{_MONTH}(?P<year>[-./ ]+[0-9]{{2,4}})?", re.IGNORECASE)
_MONTH_FIRST = re.compile(rf"{_MONTH}[-./ ]+[0-9]{{1,4}}(?:,? [0-9]{{4}})?", re.IGNORECASE)
_IN_DIGITS = re.compile(
    r"(?:\d\d?([-/.])\d\d?\1(?:19|20)?\d\d|(?:19|20)\d\d([-/.])\d\d?\2\d\d?)(?:[ T]\d\d?:[\d:]+(?: [AP]M)?)?"
)


def date_error(role: str, shown: object, advice: str = "") -> InputError:
    message = f"the spreadsheet has turned the {role} into a date, {shown}: "
    return InputError("bad_row", f"{message}{advice}format the column as text and type it again")


def is_date_in_digits(text: str) -> bool:
    return _IN_DIGITS.fullmatch(text) is not None


def undo_date(text: str, role: str, order: str | None) -> str:
    """Returns `text`, or the fraction that became this date. `order` is `month-first`, `day-first` or unknown."""
    match = _DAY_FIRST.fullmatch(text)
    if _MONTH_FIRST.fullmatch(text) or (match and match["year"]):  # In `Jan-16`, the number may be a day or a year.
        raise date_error(role, text)
    if not match:
        return text
    day, month = int(match["day"]), _NUMBERS[match["month"].casefold()]
    fractions = {"month-first": f"{month}/{day}", "day-first": f"{day}/{month}"}
    if order is None:
        choices = " or ".join(f"--date-order {name} if it was {each}" for name, each in fractions.items())
        raise date_error(role, text, f"pass {choices}, or ")
    return fractions[order]
