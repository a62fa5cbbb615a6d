"""A set of relations, in the forms that are quick to use: signs, bounds, and a test of one point."""

from symint.core.expression.primitives import to_primitives
from symint.core.expression.signs import Signs
from symint.core.numerics.balls import Evaluator, Point, sign_of
from symint.reasoning.assumptions.intervals import Bounds
from symint.reasoning.assumptions.relations import Relation, symbol_signs


class Facts:
    def __init__(self, relations: tuple[Relation, ...]) -> None:
        self.relations = relations
        self.comparisons = [relation.mapped(to_primitives) for relation in relations if relation.is_comparison]
        self.memberships = [relation for relation in relations if not relation.is_comparison]
        self.compared = [relation.expression for relation in self.comparisons]
        self.integers = frozenset(each.expression.label for each in relations if each.operator == "integer")
        self.signs = Signs(symbol_signs(relations))
        self.bounds = Bounds(relations)
        self._tests = [(relation, Evaluator(relation.expression)) for relation in self.comparisons]

    def allow(self, point: Point, bits: int, newest: str | None = None) -> bool:
        """Whether the point meets each comparison whose symbols it gives. `newest` leaves out those that lack it."""
        for relation, evaluate in self._tests:
            symbols = relation.expression.symbols
            if symbols <= point.keys() and (newest is None or newest in symbols or not symbols):
                (ball,) = evaluate(point, bits)
                if not ball.is_finite() or (ball.contains(0) and relation.excludes_zero):
                    return False
                if relation.side and (not ball.imag.contains(0) or sign_of(ball.real) == -relation.side):
                    return False
        return True
