"""The simplifier: a best-first search over exact rewrites, against the one measure.

The rewrites are the rows in `reasoning/identities`, and the steps of algebra in `reasoning/rewriting`. The search is
bounded by counts of steps, so its result does not depend on the clock.
"""

import heapq
from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from symint.core.expression import Call, Expression, Power, Sum, add, nodes, split_exponent, terms_of
from symint.presenting.simplify.measure import cost, measure
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.calculus.cases import FAILS
from symint.reasoning.rewriting import algebra
from symint.reasoning.rewriting.poles import is_defined_wherever
from symint.reasoning.rewriting.region import Region
from symint.reasoning.rewriting.rewrites import Step, open_nodes, rules_for, steps_by
from symint.verification.values.respelling import region_of

SHORT = 24  # leaves
MAX_SIZE = 1_500  # nodes
MAX_WORK = 4_000  # nodes, in all the subexpressions whose rewrites are worked out
MAX_PATIENCE = 12  # forms in a row that are opened, although none is better than the best
MAX_GROWTH = 1.6  # of the cost, on the way from the best form to a better one

# These lead to nothing that they do not show at once, so they are taken only if they help at once.
_FINISHING = (algebra.with_sums_scaled, algebra.with_sums_joined, algebra.completed_squares, algebra.absorbed)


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
    return [] if start.size > MAX_SIZE or is_slow(start, region) or _is_plain(start) else _Search(start, region).run()


def is_slow(form: Expression, region: Region) -> bool:
    """Whether it holds an elliptic integral of the third kind whose arguments may be complex.

    Arb may take many seconds over one, and cannot be interrupted.
    """
    calls = (node for node in nodes(form) if isinstance(node, Call) and node.label == "elliptic_pi")
    return not all(region.holds(argument, "real") for node in calls for argument in node.arguments)


def _is_plain(form: Expression) -> bool:
    """Whether it is too short to gain anything, as pi/4 - log(2)/2 and exp(-a)/sqrt(a) are. Most values end here."""
    if (found := measure(form)).leaves > SHORT or found.kind or found.is_complex:
        return False
    if not form.symbols and found.leaves <= SHORT / 3 and not any(node.label == "log" for node in nodes(form)):
        return True  # such as E - 1/E
    inner = [node for node in nodes(form) if node is not form]
    calls = [node for node in nodes(form) if isinstance(node, Call)]
    sums = [node for node in inner if isinstance(node, Sum)]
    if not (calls or isinstance(form, Sum)) and len(sums) == 1 and len(sums[0].arguments) == 2:
        return (
            all(split_exponent(each)[1] > 0 for each in nodes(sums[0])) and sums[0].size <= SHORT / 3
        )  # a/(a**2 + b**2)
    if sums or len(calls) > 1:
        return False
    if any(isinstance(node, Power) and node.base.arguments for node in nodes(form)):
        return False
    return not (isinstance(form, Sum) and form.symbols)


class _Search:
    """Guards and poles are costly to decide. So that is done only for the steps that lead to a better form."""

    def __init__(self, start: Expression, region: Region) -> None:
        self._start, self._region, self._work = start, region, 0
        self._best = start
        self._steps: dict[Expression, list[Step]] = {}  # that rewrite each node
        self._origins: dict[Expression, tuple[Expression, Step]] = {}
        self._verdicts = {start: True}  # whether the steps to a form are valid
        self._queue: list[tuple[float, int, Expression, Expression, Step]] = []
        self._order = count()

    def run(self) -> list[Step]:
        in_vain = 0
        self._open(self._start)
        for form in self._forms():
            is_better = self._cost(form) < self._cost(self._best)
            if is_better and self._is_valid(form):
                self._best, in_vain = form, 0
            elif (in_vain := in_vain + 1) > self._patience:
                break
            if self._work > MAX_WORK:
                break
            if form is self._best or not is_better:
                self._open(form)
        return [step for _, step in self._path_to(self._best)]

    @property
    def _patience(self) -> int:
        """A long form has more ways to get worse. An elementary number seldom gains by a detour."""
        _, kind, is_complex = measure(self._best)
        return min(MAX_PATIENCE, self._best.size // 3) if kind or is_complex or self._best.symbols else 1

    def _cost(self, form: Expression) -> float:
        return cost(form, self._region)

    def _path_to(self, form: Expression) -> list[tuple[Expression, Step]]:
        """Returns each form after the first on the way to this one, with the step that made it."""
        path = []
        while form is not self._start:
            parent, step = self._origins[form]
            path.append((form, step))
            form = parent
        return path[::-1]

    def _is_valid(self, last: Expression) -> bool:
        for form, step in self._path_to(last):
            if form not in self._verdicts:
                self._verdicts[form] = False
                with suppress(*FAILS):
                    is_exact = step.is_valid_in(self._region)
                    self._verdicts[form] = is_exact and is_defined_wherever(form, self._start, self._region)
            if not self._verdicts[form]:
                return False
        return True

    def _is_refused(self, last: Expression) -> bool:
        return any(self._verdicts.get(form) is False for form, _ in self._path_to(last))

    def _forms(self) -> Iterator[Expression]:
        """Yields the forms that have been reached, and the plainest first."""
        while self._queue:
            price, _, form, parent, step = heapq.heappop(self._queue)
            if price > MAX_GROWTH * self._cost(self._best):
                return
            is_new = form not in self._origins or (self._is_refused(form) and form not in dict(self._path_to(parent)))
            if is_new and not self._is_refused(parent) and all(self._region.may_hold(*each) for each in step.guard):
                self._origins[form] = parent, step
                self._verdicts.pop(form, None)
                yield form

    def _open(self, form: Expression) -> None:
        own, highest = self._cost(form), MAX_GROWTH * self._cost(self._best)
        for node in open_nodes(form):
            for step in self._steps_at(node):
                with suppress(*FAILS):
                    made = step.applied_to(form)
                    price = self._cost(made)
                    if price < (own if step.rule in _FINISHING else highest) and not self._verdicts.get(made):
                        heapq.heappush(self._queue, (price, next(self._order), made, form, step))

    def _steps_at(self, node: Expression) -> list[Step]:
        if node not in self._steps:
            self._work += node.size
            found = (step for rule in rules_for(node) for step in steps_by(rule, node, self._region))
            self._steps[node] = list({(step.image, step.guard): step for step in found}.values())
        return self._steps[node]
