"""Statements about symbols: what a caller assumes, and what an answer needs."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from symint.core.expression import (
    ZERO,
    Expression,
    Sum,
    Symbol,
    add,
    factors_of,
    multiply,
    number,
    split_coefficient,
    terms_of,
)
from symint.core.expression.collecting import distribute
from symint.core.expression.signs import Sign, Signs
from symint.core.syntax.printing import to_latex, to_text

_LATEX = {">=": r"\ge", "<=": r"\le", "!=": r"\ne"}
COMPARISONS = {"Lt": "<", "Le": "<=", "Gt": ">", "Ge": ">=", "Ne": "!="}  # by their names in `Piecewise`
_SETS = {"integer": "Z", "real": "R", "complex": "C", "nonreal": "C", "even": "", "odd": ""}
_FLIPPED = {">": "<", ">=": "<=", "<": ">", "<=": ">=", "!=": "!=", "=": "="}

_NEGATED = {">": "<=", ">=": "<", "<": ">=", "<=": ">"}


class Relation(NamedTuple):
    """`expression` compared with zero, or a symbol that is "integer", "real", "complex" or "nonreal".

    A symbol is real unless a relation says that it may be complex, or that it is not real. A caller may also
    use "=", "even" and "odd", which become substitutions before any question is asked.
    """

    expression: Expression
    operator: str

    @property
    def side(self) -> int:
        """The sign that the expression must have, or 0 if either will do."""
        return {">": 1, "<": -1}.get(self.operator[0], 0)

    @property
    def is_comparison(self) -> bool:
        return self.operator not in _SETS

    @property
    def excludes_zero(self) -> bool:
        return self.operator in (">", "<", "!=")

    def mapped(self, change: Callable[[Expression], Expression]) -> "Relation":
        return Relation(change(self.expression), self.operator)

    def negated(self) -> "Relation":
        """Returns the opposite of an inequality."""
        return Relation(self.expression, _NEGATED[self.operator])

    def solved(self) -> tuple[Expression, str, Expression]:
        """Left side, operator and right side as a person would write them: `2*n + 1 > 0` is `n > -1/2`."""
        if not self.is_comparison:
            return self.expression, self.operator, ZERO
        terms = sorted(map(split_coefficient, terms_of(self.expression)), key=lambda term: _place(term[1]))
        varying = [term for term in terms if term[1].symbols] or terms
        leading = varying[0][0]
        scale = Fraction(leading if len(varying) == 1 and leading else -1 if leading < 0 else 1)
        left = [term for term in varying if term[0] * scale > 0]
        return (
            add(*(multiply(number(factor / scale), core) for factor, core in left)),
            self.operator if scale > 0 else _FLIPPED[self.operator],
            add(*(multiply(number(-factor / scale), core) for factor, core in terms if (factor, core) not in left)),
        )

    def to_latex(self) -> str:
        left, operator, right = self.solved()
        if operator in ("even", "odd"):
            return rf"{to_latex(left)} \text{{ {operator}}}"
        if not self.is_comparison:
            return rf"{to_latex(left)} \in \mathbb{{{_SETS[operator]}}}"
        return f"{to_latex(left)} {_LATEX.get(operator, operator)} {to_latex(right)}"

    def __str__(self) -> str:
        left, operator, right = self.solved()
        return f"{to_text(left)} {operator} {to_text(right)}" if self.is_comparison else f"{to_text(left)} {operator}"


def _place(core: Expression) -> tuple[int, str]:
    """Orders the terms of a relation. A real part goes first and a modulus last, as in `re(s) > Abs(a)`."""
    return {"re": -1, "Abs": 1}.get(core.label, 0) if core.arguments else 0, to_text(core)


def is_linear(expression: Expression) -> bool:
    """Whether it is a constant plus a constant multiple of each of its symbols."""
    factors = ([each for each in factors_of(term) if each.symbols] for term in terms_of(distribute(expression)))
    return all(len(each) <= 1 and all(map(_is_linear_factor, each)) for each in factors)


def _is_linear_factor(factor: Expression) -> bool:
    return isinstance(factor, Symbol) or (isinstance(factor, Sum) and is_linear(factor))


def has_thin_parts(relation: Relation) -> bool:
    """Whether it may allow points that are far from every open cell, as `a**2*(a - 1) >= 0` allows a = 0."""
    return bool(relation.side) and not relation.excludes_zero and not is_linear(relation.expression)


def bearing_on(symbols: frozenset[str], relations: Sequence[Relation]) -> list[Relation]:
    """The relations that hold one of the symbols, or a symbol of another such relation."""
    kept: list[Relation] = []
    while len(found := [each for each in relations if each.expression.symbols & symbols]) > len(kept):
        symbols, kept = symbols.union(*(each.expression.symbols for each in found)), found
    return kept


def symbol_signs(relations: Iterable[Relation]) -> dict[str, Sign]:
    """The signs that plain bounds give their symbols: `a > 2` makes `a` positive."""
    signs = {}
    for relation in (relation for relation in relations if relation.side):
        left, operator, bound = relation.solved()
        side = Relation(left, operator).side
        if isinstance(left, Symbol) and Signs().of(multiply(number(side), bound)) is Sign.POSITIVE:
            signs[left.label] = Sign(side)
    return signs
