"""Tells a researcher's file from other text by its content: a suite such as Rubi's, or lines of prefix text."""

import re
from itertools import islice
from typing import TextIO

from symint.jobs.spreadsheets import prefix, suites
from symint.jobs.spreadsheets.columns import find_header
from symint.jobs.spreadsheets.suite_lists import row_opener, without_comments
from symint.jobs.spreadsheets.table import OPENING_ROWS, Table, Wanted

ENDINGS = (*suites.ENDINGS, *prefix.ENDINGS)
_OPENING_CHARACTERS = 200_000  # A suite's first row is looked for in these, unless its name is like a suite's.


def read_research_file(name: str, ending: str, text: TextIO, wanted: Wanted) -> Table | None:
    """Returns the table that the text holds. For any other text it returns None, and goes back to the start."""
    opening = text.read(-1 if ending in suites.ENDINGS else _OPENING_CHARACTERS)
    text.seek(0)
    lines = opening.splitlines()
    filled = list(islice(filter(str.strip, lines), OPENING_ROWS))
    if any(prefix.is_prefix_line(prefix.cells_of(line)) for line in filled):
        cells = [re.split("[\t,;|]", line) for line in filled]
        has_header = find_header(list(enumerate(cells)), wanted)
        return None if has_header else prefix.read_prefix_lines(name, text)
    code = "\n".join(lines)
    opener = row_opener(code)
    # A program that has comments and no rows is a suite without problems. Its lines are not integrands.
    if not opener and ending in suites.ENDINGS and without_comments(code, "[")[0] != code:
        opener = "{" if "(*" in code else "["
    return suites.read_suite(name, ending, "\n".join(text.read().splitlines()), opener) if opener else None
