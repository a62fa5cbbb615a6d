"""Takes parameters that stand only in one product, as `D` and `t` do in `exp(-x**2/(D*t))`, for a single parameter."""

from dataclasses import replace
from fractions import Fraction
from itertools import permutations
from typing import NamedTuple

from symint.core.expression import (
    ONE,
    Expression,
    Product,
    Symbol,
    factors_of,
    nodes,
    split_exponent,
    substitute,
    symbol,
)
from symint.core.expression.collecting import collect, distribute
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.moves import Move, Taken
from symint.verification.values.outcomes import Outcome, Question


class Merger(NamedTuple):
    """The parameter `kept` stands for its product with a whole power of the parameter `dropped`."""

    kept: str
    dropped: str
    power: int

    def of(self, question: Question) -> Question:
        parts = (collect(substitute(part, {self.dropped: ONE})) for part in question.integral)
        return question._replace(integral=Integral(*parts))

    def undone(self, outcome: Outcome) -> Outcome:
        """Returns the outcome with the product written out again."""
        return replace(
            outcome,
            value=self._optional(outcome.value),
            diverges_at=self._optional(outcome.diverges_at),
            conditions=[each.mapped(lambda side: distribute(self._back(side))) for each in outcome.conditions],
            moves=[(self._integral(given), self._move(move)) for given, move in outcome.moves],
            antiderivative=self._optional(outcome.antiderivative),
        )

    def _back(self, expression: Expression) -> Expression:
        return collect(substitute(expression, {self.kept: symbol(self.kept) * symbol(self.dropped) ** self.power}))

    def _optional(self, expression: Expression | None) -> Expression | None:
        return None if expression is None else self._back(expression)

    def _integral(self, integral: Integral) -> Integral:
        return Integral(*map(self._back, integral))

    def _move(self, move: Move) -> Move:
        limits = (
            Taken(
                self._back(function), self._back(place), side, limit._replace(value=self._back(limit.value)), is_value
            )
            for function, place, side, limit, is_value in move.limits
        )
        return move._replace(
            known=self._back(move.known),
            parts=tuple((self._back(weight), self._integral(part)) for weight, part in move.parts),
            substitution=self._optional(move.substitution),
            antiderivative=self._optional(move.antiderivative),
            limits=tuple(limits),
        )


def merger_of(question: Question) -> Merger | None:
    """Returns two parameters that can be merged. Nothing may be assumed of them, so their product is any number."""
    assumed = (each.expression.symbols for each in question.assumptions.relations)
    names = question.integral.symbols.difference(*assumed)
    if len(names) < 2 or not question.wants_all_signs or question.antiderivatives is not None:
        return None
    powers = {name: _powers(name, question.integral) for name in sorted(names)}
    for (kept, mine), (dropped, theirs) in permutations(powers.items(), 2):
        if mine and mine.keys() == theirs.keys():
            ratio, *others = {Fraction(theirs[product], mine[product]) for product in mine}
            if not others and ratio.denominator == 1:
                return Merger(kept, dropped, int(ratio))
    return None


def _powers(name: str, integral: Integral) -> dict[Expression, int]:
    """Returns the parameter's whole exponent in each product, or nothing if it also stands in any other way."""

    def exponent(factor: Expression) -> int:
        base, count = split_exponent(factor)
        return count if isinstance(base, Symbol) and base.label == name and isinstance(count, int) else 0

    others = [node for node in nodes(*integral) if not (isinstance(node, Product) or exponent(node))]
    if any(map(exponent, (*integral, *(part for node in others for part in node.arguments)))):
        return {}
    products = (node for node in nodes(*integral) if isinstance(node, Product))
    return {product: count for product in products if (count := sum(map(exponent, factors_of(product))))}
