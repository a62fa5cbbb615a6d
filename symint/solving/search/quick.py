"""How far a search reaches, and a short search for callers that verify its result themselves."""

from symint.core.expression import Expression
from symint.solving.rules.samples import Samples
from symint.solving.search.best_first import Frontier, Search

NEAR, FAR = 6, 17  # how far a search may reach, in the catalogue's delays
SHORT_SEARCH = 120  # rules tried


def antiderivative(integrand: Expression, effort: int = SHORT_SEARCH) -> Expression | None:
    """Returns an unverified antiderivative of a collected integrand in x, if a short search finds one.

    The clock plays no part in that.
    """
    search = Search(Samples(integrand, ()), (), 0, effort)
    Frontier(search, root := search.goal(integrand)).advance(NEAR)
    return root.solution and root.solution.answer
