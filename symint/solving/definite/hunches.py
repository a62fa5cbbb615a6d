"""The case in which the methods work. It takes short cuts, since the verifier rechecks what they lead to."""

from symint.core.expression import IMAGINARY_UNIT, Expression, nodes
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import Case, UndecidedError


class Hunch(Case):
    """Believes what the setting suggests, where that cannot be shown. Nothing that it decides is a fact."""

    def shows_real(self, expression: Expression) -> bool:
        if self.assumptions.signs.is_real(expression):
            return True
        if "x" in expression.symbols and "x" not in self.setting and IMAGINARY_UNIT not in nodes(expression):
            return self._sign_along is None or super().shows_real(expression)
        return bool(self.ball(expression).imag.contains(0))

    def _on_unproved_zero(self, expression: Expression) -> None:
        """Whole numbers make coincidences, so it must be zero at larger ones too."""
        if whole := sorted(self.assumptions.integers & self.setting.keys() & expression.symbols):
            moved = {name: self.setting[name] * 7 + 11**rank for rank, name in enumerate(whole)}
            if not Case(self.assumptions, {**self.setting, **moved}).ball(expression).contains(0):
                raise UndecidedError

    def _on_unstatable(self, relation: Relation) -> None:
        pass
