"""Writes the fundamental theorem: the antiderivative between its limits, then F(b) - F(a), then any limit."""

from collections.abc import Sequence
from typing import NamedTuple

from symint.core.expression import ONE, ZERO, Expression, symbol
from symint.core.expression.collecting import distribute
from symint.core.syntax.bounds import Bounds
from symint.presenting.definite.breaks import Gap
from symint.presenting.definite.chain import Chain, Ending
from symint.presenting.definite.limits import LimitTaker
from symint.presenting.definite.scope import Scope
from symint.presenting.limit_notation import between, difference, put_in
from symint.presenting.result import Step
from symint.presenting.steps import Written, integral
from symint.reasoning.calculus.integrals import Integral


class Theorem(NamedTuple):
    """Continues a chain whose last line is `factor` times an integral."""

    scope: Scope
    chain: Chain
    factor: Expression
    antiderivative: Expression  # It is continuous between the limits.
    steps: Sequence[Step] = ()  # those that found it

    def between_plain_ends(self, piece: Integral) -> Ending:
        scope, ends = self.scope, piece.ends[::-1]
        self.chain.include(self.steps)
        self._then("fundamental theorem", between(scope.shown(self.antiderivative), scope.bounds(*piece.ends)))
        self._then("put in the limits", difference(*(scope.put_in(self.antiderivative, end) for end in ends)))
        upper, lower = (scope.value_at(self.antiderivative, end) for end in ends)
        if lower is not ZERO or self.factor is not ONE:
            self._then("work out each value", difference(scope.write(upper), scope.write(lower)))
        return Ending(distribute(self.factor * (upper - lower)))

    def with_a_limit(self, piece: Integral, gap: Gap) -> Ending:
        """Puts a letter in place of one end, and lets it tend to that end."""
        scope, shown = self.scope, self.scope.shown(self.antiderivative)
        moving = scope.in_variable(scope.free_letter(*"tbsc"))
        taker, fixed = LimitTaker(moving, gap.place, gap.side), piece.ends[gap.side > 0]
        bounds = Bounds(scope.variable, *(symbol(moving.variable), scope.shown(fixed))[:: gap.side])
        rule = f"{'improper integral' if gap.is_improper else 'use a limit'}: {gap.reason}"
        self._then(rule, taker.write(integral(scope.shown(piece.integrand), bounds)))
        self.chain.include(self.steps)
        self._then("fundamental theorem", taker.write(between(shown, bounds)))
        ends = (put_in(shown, scope.variable, end) for end in (bounds.high, bounds.low))
        self._then("put in the limits", taker.write(difference(*ends)))
        rise = distribute(gap.side * (scope.value_at(self.antiderivative, fixed) - self.antiderivative))
        self._then("simplify", taker.write(moving.write(rise)))
        return taker.ending(self.chain, rise, self.factor)

    def _then(self, rule: str, line: Written) -> None:
        self.chain.then(rule, self.scope.times(self.factor, line))
