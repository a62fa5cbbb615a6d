"""One identity, as it is written in the tables.

Both sides are formulas in SymPy's syntax, and every symbol in them stands for any expression. An identity holds on
principal branches wherever its guard is true and both sides are defined. A divisor that may cancel against a
value of another symbol needs a guard of its own.

| the left side is | it matches |
|---|---|
| a call or a power | one node |
| a product | some factors of a product, or a whole power of them |
| a sum | some terms of a sum, times any common factor |

An argument such as `u + 1/2` or `2*u` is solved for `u`. If a sum or a product holds two new symbols, the last takes
one term or one factor, and the first takes the rest. `rising(u, k)` is the rising factorial.

A guard is a list of clauses, with commas between them. A clause is a comparison with `<`, `<=`, `>`, `>=` or `!=`, or
a formula and one word: `real`, `integer`, `small` (a whole number that is written out, up to `MAX_SMALL` in size) or
`varies` (it holds a symbol). A comparison also says that its sides differ by a real number.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from symint.caching import cached_property
from symint.core.expression import Call, Expression, call, fold, multiply, rebuild
from symint.core.expression.formulas import formula

MAX_SMALL = 8

# `formula` would write the first three out. The rewriter keeps `sign` under another name, so that `collect` leaves it.
_KEPT = {"erfc": "erfc", "re": "re", "im": "im", "sign": "exact_sign"}
_COMPARISON = re.compile(r"(.+?) (<=|>=|!=|<|>) (.+)")


@dataclass(frozen=True)
class Identity:
    left: str
    right: str
    guard: str = ""

    def __str__(self) -> str:
        return f"{self.left} = {self.right}"

    @cached_property
    def pattern(self) -> Expression:
        return _read(self.left)

    @cached_property
    def template(self) -> Expression:
        return _read(self.right)

    @cached_property
    def clauses(self) -> list[tuple[Expression, str]]:
        """Each clause of the guard, as an expression and either a word or how it compares with zero."""
        return [_clause(text) for text in self.guard.split(", ") if text]


def _clause(text: str) -> tuple[Expression, str]:
    if found := _COMPARISON.fullmatch(text):
        return _read(found[1]) - _read(found[3]), found[2]
    subject, _, word = text.rpartition(" ")
    return _read(subject), word


def _read(text: str) -> Expression:
    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        if isinstance(node, Call) and node.label.startswith("kept_"):
            return call(_KEPT[node.label.removeprefix("kept_")], *arguments)
        return rebuild(node, arguments)

    return fold(formula(re.sub(rf"\b({'|'.join(_KEPT)})\(", r"kept_\1(", text)), visit)


def filled(template: Expression, values: Mapping[Expression, Expression]) -> Expression:
    """Returns a side of an identity with values for its symbols. It is not yet collected."""
    return fold(template, with_arguments, dict(values))


def with_arguments(node: Expression, arguments: list[Expression]) -> Expression:
    """Returns a node of a template with other arguments. A rising factorial is written out."""
    if not (isinstance(node, Call) and node.label == "rising"):
        return rebuild(node, arguments)
    start, count = arguments[0], arguments[1].label
    return multiply(*(start + step for step in range(count))) / multiply(*(start + step for step in range(count, 0)))
