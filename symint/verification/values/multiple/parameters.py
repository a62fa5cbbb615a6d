"""Decides signs for one case of a multiple integral's parameters, in the caller's own names."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from symint.core.expression import MINUS_ONE, ONE, ZERO, Expression, call, rename
from symint.core.expression.collecting import collect, distribute
from symint.core.numerics.balls import Point
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS, Case, UndecidedError
from symint.reasoning.calculus.constants import in_real_form, simplify
from symint.reasoning.calculus.flats import has_flat_sign
from symint.reasoning.calculus.integrals import Integral, is_approximate, order
from symint.reasoning.calculus.pieces import pieces_of
from symint.reasoning.calculus.tidying import tidied

# A case takes x for the variable of integration, so a parameter of that name goes by another.
_HIDDEN, _SHOWN = {"x": "x''"}, {"x''": "x"}


class Parameters:
    """Every answer holds for all parameters that meet the assumptions and `conditions`."""

    def __init__(self, assumptions: Sequence[Relation], setting: Point) -> None:
        self.assumptions, self.setting = tuple(assumptions), setting
        hidden = Assumptions.of(each.mapped(_hidden) for each in assumptions)
        self._case = Case(hidden, {_HIDDEN.get(name, name): value for name, value in setting.items()})

    @property
    def conditions(self) -> list[Relation]:
        known = self._case.assumptions
        noted = (each for each in self._case.findings.conditions if known.ask(each) is not Truth.TRUE)
        return [each.mapped(_shown) for each in noted]

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """What is decided inside leaves conditions only if nothing is raised."""
        earlier = self._case.findings
        with self._case.attempt() as findings:
            self._case.adopt(earlier)
            yield
        self._case.adopt(findings)

    def sign(self, constant: Expression) -> int:
        return self._case.sign(distribute(_hidden(constant)))

    def order(self, first: Expression, second: Expression) -> int:
        """Returns the sign of the difference of two constants, which may be infinite."""
        return order(_hidden(first), _hidden(second), self._case)

    def simplified(self, constant: Expression) -> Expression:
        return _shown(simplify(_hidden(constant), self._case))

    def real_form(self, constant: Expression) -> Expression:
        return self.tidied(_shown(in_real_form(_hidden(constant), self._case)))

    def tidied(self, constant: Expression) -> Expression:
        """Returns a shorter form, unless that would need a further condition."""
        with suppress(*FAILS), self.attempt():
            earlier, shorter = self.conditions, tidied(_hidden(constant), self._case)
            if self.conditions != earlier:
                raise UndecidedError
            return _shown(shorter)
        return constant

    def where_positive(
        self, function: Expression, variable: str, low: Expression, high: Expression
    ) -> list[tuple[Expression, Expression]]:
        """Returns the intervals between the limits on which a real function is positive, isolated points aside."""
        sign: Expression = call("sign", function := rename(function, {**_HIDDEN, variable: "x"}))
        if has_flat_sign(sign) and collect(sign).label != "sign":  # Algebra would overlook a stretch of zeros.
            sign = call("Gt", function, ZERO) - call("Lt", function, ZERO)
        intervals: list[tuple[Expression, Expression]] = []
        for side, start, stop in pieces_of(Integral(collect(sign), _hidden(low), _hidden(high)), self._case):
            if side not in (ONE, MINUS_ONE) or is_approximate(stop):
                raise UndecidedError
            if side is ONE:
                intervals.append((intervals.pop()[0] if intervals and intervals[-1][1] is start else start, stop))
        return [(_shown(start), _shown(stop)) for start, stop in intervals]


def _hidden(expression: Expression) -> Expression:
    return collect(rename(expression, _HIDDEN)) if "x" in expression.symbols else expression


def _shown(expression: Expression) -> Expression:
    return collect(rename(expression, _SHOWN)) if "x''" in expression.symbols else expression
