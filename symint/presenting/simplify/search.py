"""The simplifier: a best-first search over exact rewrites, against the one measure.

The rewrites are the rows in `reasoning/identities`, and the steps of algebra in `reasoning/rewriting`. The search is
bounded by counts of steps, so its result does not depend on the clock.
"""

import heapq
from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from symint.core.expression import Expression, add, terms_of
from symint.presenting.simplify.measure import cost
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.calculus.cases import FAILS
from symint.reasoning.rewriting.poles import is_defined_wherever
from symint.reasoning.rewriting.region import Region
from symint.reasoning.rewriting.rewrites import Step, images, open_nodes, rules_for
from symint.verification.values.respelling import region_of

MAX_SIZE = 1_500  # nodes
MAX_WORK = 12_000  # nodes, in all the subexpressions whose rewrites are worked out
MAX_PATIENCE = 24  # forms in a row that are opened, although none is better than the best
MAX_GROWTH = 1.6  # of the cost, on the way from the best form to a better one


def simplify(expression: Expression, assumptions: Assumptions, variable: str | None = None) -> Expression:
    """Returns the plainest form that was found, collected. It is equal to the expression, and is defined, wherever
    the assumptions hold and the expression is defined.

    If a variable is named, the expression is an antiderivative in it, and may also lose a constant term.
    """
    with suppress(*FAILS):
        region = region_of(assumptions.relations)
        form = region.entered(expression)
        for step in derivation(form, region):
            form = step.applied_to(form)
        if variable is not None:
            form = add(*(term for term in terms_of(form) if variable in term.symbols))
        return region.left(form)
    return expression


def derivation(start: Expression, region: Region) -> list[Step]:
    """Returns the steps from a form that has entered the region to the plainest one that was found."""
    return _Search(start, region).run() if start.size <= MAX_SIZE else []


class _Search:
    def __init__(self, start: Expression, region: Region) -> None:
        self._start, self._region, self._work = start, region, 0
        self._steps: dict[Expression, list[Step]] = {}  # that rewrite each node
        self._origins: dict[Expression, tuple[Expression, Step] | None] = {start: None}
        self._queue: list[tuple[float, int, Expression, Step]] = []
        self._order = count()

    def run(self) -> list[Step]:
        best, in_vain = self._start, 0
        self._open(best)
        for form in self._forms():
            if cost(form) < cost(best):
                best, in_vain = form, 0
            elif (in_vain := in_vain + 1) > min(MAX_PATIENCE, best.size // 2):
                break
            if self._work > MAX_WORK:
                break
            if cost(form) <= MAX_GROWTH * cost(best):
                self._open(form)
        steps = []
        while origin := self._origins[best]:
            best, step = origin
            steps.append(step)
        return steps[::-1]

    def _forms(self) -> Iterator[Expression]:
        """Yields each new form that has no new pole, and first those that promise most."""
        while self._queue:
            _, _, parent, step = heapq.heappop(self._queue)
            with suppress(*FAILS):
                form = step.applied_to(parent)
                if form not in self._origins and is_defined_wherever(form, self._start, self._region):
                    self._origins[form] = parent, step
                    yield form

    def _open(self, form: Expression) -> None:
        for node in open_nodes(form):
            for step in self._steps_at(node):
                with suppress(*FAILS):
                    if (made := step.applied_to(form)) not in self._origins:
                        heapq.heappush(self._queue, (cost(made), next(self._order), form, step))

    def _steps_at(self, node: Expression) -> list[Step]:
        if node not in self._steps:
            self._work += node.size
            found = {image: rule for rule in rules_for(node)[::-1] for image in images(rule, node, self._region)}
            self._steps[node] = [Step(rule, node, image) for image, rule in found.items()]
        return self._steps[node]
