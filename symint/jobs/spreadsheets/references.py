"""The columns in which a file of problems gives its own answers, and the tier that such an answer is in."""

from symint.core.expression import Call, Expression, nodes
from symint.core.expression.functions import ELEMENTARY_NAMES
from symint.jobs.spreadsheets.table import Row

REFERENCE_NAMES = ("antiderivative", "answer", "primitive", "solution", "reference")
UNREAD_COLUMN = "unread_answers"  # It holds the cause for each answer of the source that could not be read.
SEPARATOR = " | "  # It stands between several answers, or several causes, in one cell.

# Each tier comes with the starts of its functions' names. The hardest is first.
_TIERS = {
    "appell": ("appell",),
    "hypergeometric": ("hyper",),
    "elliptic": ("elliptic", "legendre_e", "jacobi_"),
}


def reference_of(row: Row) -> str:
    """Returns the row's reference answer, or an empty text if it has none."""
    return next(filter(None, map(row.text, REFERENCE_NAMES)), "")


def unread_answers(row: Row) -> list[str]:
    """Returns the cause for each answer that the row had in its source, and lost because it could not be read."""
    return list(filter(None, row.text(UNREAD_COLUMN).split(SEPARATOR)))


def tier_of(answer: Expression, variable: str) -> str:
    """Returns the hardest kind of function that the answer applies to the variable."""
    names = {node.label for node in nodes(answer) if isinstance(node, Call) and variable in node.symbols}
    tiers = (tier for tier, starts in _TIERS.items() if any(name.startswith(starts) for name in names))
    return next(tiers, "elementary" if names <= set(ELEMENTARY_NAMES) else "special")
