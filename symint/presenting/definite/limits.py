"""The last step of an improper integral: its limit, with the limit of each term beside it."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from symint.core.algebra.shapes import varies
from symint.core.expression import INFINITIES, ONE, ZERO, Expression, factors_of, multiply, terms_of
from symint.core.expression.collecting import collect, distribute, expand, looks_negative
from symint.core.expression.derivative import derivative
from symint.presenting.definite.chain import Chain, Ending
from symint.presenting.definite.scope import Scope, listed
from symint.presenting.limit_notation import limit_of, sentence
from symint.presenting.steps import Written
from symint.reasoning.calculus.cases import FAILS
from symint.reasoning.calculus.limits import Limit, limit

MAX_TERMS = 6  # whose limits are listed
MAX_ROUNDS = 4  # of l'Hopital's rule


class LimitTaker:
    """Takes limits at one place, from one side. The scope's variable is the one that tends to the place."""

    def __init__(self, scope: Scope, place: Expression, side: int) -> None:
        self._scope, self._place, self._side = scope, place, side

    def write(self, body: Written) -> Written:
        return limit_of(body, self._scope.variable, self._scope.shown(self._place), self._side)

    def of(self, function: Expression) -> Limit:
        return limit(function, self._place, self._side, self._scope.case)

    def value(self, found: Limit) -> Expression:
        return distribute(found.value) if found.kind == "finite" else INFINITIES[self._scope.case.sign(found.value) > 0]

    def ending(self, chain: Chain, function: Expression, factor: Expression = ONE) -> Ending:
        """Ends a chain that has reached a factor times the limit of this function."""
        found, working = self.of(function), list(self._working(function))
        found = found._replace(value=collect(factor * found.value))
        if found.kind == "finite":
            return Ending(self.value(found), "take the limit", working)
        if found.kind == "oscillating":
            swings = sentence(self._scope.write(function), " oscillates")
            return Ending(None, "the limit does not exist, so the integral diverges", [swings])
        chain.then("take the limit", self._scope.write(self.value(found)), working)
        return Ending(None, "the limit is infinite, so the integral diverges")

    def _working(self, function: Expression) -> Iterator[Written]:
        scope = self._scope
        terms = list(filter(varies, terms_of(expand(function, "x", powers=False))))
        terms = [collect(-each) if looks_negative(each) else each for each in terms]
        limits = [scope.surely(partial(self.of, term)) for term in terms]
        known = [(term, found) for term, found in zip(terms, limits, strict=True) if found]
        # Infinite terms may cancel, and their own limits then explain nothing.
        if len(known) == len(terms) <= MAX_TERMS and sum(found.kind != "finite" for _, found in known) < 2:
            for term, found in (each for each in known if each[1].kind != "oscillating"):
                forms = [self.write(scope.write(each)) for each in (term, *self._by_lhopital(term))]
                line = scope.equation(*forms, self.value(found))
                if forms[1:]:
                    yield sentence(line, ", by l'Hopital's rule")
                elif term is not function:
                    yield line
        if relations := scope.relations_on(function):
            yield sentence("given that ", listed(relations))

    def _by_lhopital(self, term: Expression) -> list[Expression]:
        """Returns the quotients of derivatives that lead from 0 times infinity to a plain limit, if some do."""
        forms: list[Expression] = []
        with self._scope.case.attempt(), suppress(*FAILS):
            while len(forms) <= MAX_ROUNDS:
                if (parts := self._indeterminate(term)) is None:
                    return forms
                quotients = (
                    collect(derivative(above, "x") / collect(derivative(collect(1 / below), "x")))
                    for above, below in (parts, parts[::-1])
                )
                term = min(quotients, key=lambda each: each.size)
                if self.of(term).kind == "oscillating":
                    break
                forms.append(term)
        return []

    def _indeterminate(self, term: Expression) -> tuple[Expression, Expression] | None:
        """Splits a product into a factor that grows without bound and one that vanishes, if it can be."""
        large = multiply(*(each for each in factors_of(term) if varies(each) and self.of(each).kind == "infinite"))
        small = collect(term / large)
        return (large, small) if varies(large) and self.of(small) == Limit("finite", ZERO) else None
