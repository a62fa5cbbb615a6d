"""The case in which the methods work. It takes short cuts, since the verifier rechecks what they lead to."""

from flint import acb

from symint.core.expression import IMAGINARY_UNIT, Expression, nodes
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import Case
from symint.verification.values.regions import between_wholes


class Hunch(Case):
    """Believes what the setting suggests, where that cannot be shown. Nothing that it decides is a fact.

    What holds at one whole number says nothing about the next, so it must hold between them too.
    """

    def shows_real(self, expression: Expression) -> bool:
        if self.assumptions.signs.is_real(expression):
            return True
        if "x" in expression.symbols and "x" not in self.setting and IMAGINARY_UNIT not in nodes(expression):
            return self._sign_along is None or super().shows_real(expression)
        if not self.ball(expression).imag.contains(0):
            return False
        return bool(self._between_wholes(expression).imag.contains(0)) or super().shows_real(expression)

    def cancels(self, coefficient: Expression, is_singular: bool) -> bool:
        """The poles of a convergent integral's terms must cancel, so digits are enough for those, and for no others."""
        if super().cancels(coefficient, is_singular):
            return True
        balls = (ball(coefficient) for ball in (self.ball, self._between_wholes))
        return is_singular and all(each.is_finite() and each.contains(0) for each in balls)

    def _between_wholes(self, expression: Expression) -> acb:
        if expression.symbols.isdisjoint(self.assumptions.integers):
            return self.ball(expression)
        return Case(Assumptions.of(), between_wholes(self.setting, self.assumptions)).ball(expression)

    def _on_unstatable(self, relation: Relation) -> None:
        pass
