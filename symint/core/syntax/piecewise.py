r"""Reads `Piecewise` as SymPy and Mathematica write it, LaTeX's `cases`, and their conditions.

condition   = conjunction {"|" conjunction}
conjunction = negation {"&" negation}
negation    = "~" negation | "(" condition ")" | "True" | "False" | name "(" arguments ")" | sum {comparison sum}
"""

from collections.abc import Callable
from functools import partial
from itertools import chain

from symint.core.expression import ONE, ZERO, Expression, call
from symint.core.expression.functions import CONNECTIVES, spec_of
from symint.core.expression.limits import MAX_NESTING, too_deep
from symint.core.syntax.cursor import Cursor, unexpected
from symint.core.syntax.tokens import Token
from symint.errors import InputError

_USAGE = "write it as Piecewise((x, x > 0), (0, True))"
_CONDITION_ENDS = (",", ")", "&", "|", "And", "Or", "row", ".", ";", "end")


class PiecewiseReader:
    def __init__(self, cursor: Cursor, read_sum: Callable[[int], Expression]) -> None:
        self.cursor, self.read_sum = cursor, read_sum

    def call(self, name: Token, depth: int) -> Expression:
        """Reads `Piecewise((value, condition), ...)`, `Piecewise[{{value, condition}, ...}, default]`, or Maple's
        `piecewise(condition, value, ..., default)`."""
        cursor = self.cursor
        opening = self.cursor.open(_USAGE)
        if opening.text != "[" and name.text == "piecewise" and not self._opens_pair():
            arguments = self._alternating(depth, ZERO)
        elif opening.text == "[":
            inner = self.cursor.open(_USAGE)
            arguments = self._pairs(depth)
            self.cursor.leave(inner)
            arguments += self.read_sum(depth) if cursor.accept(",") else ZERO, ONE
        else:
            arguments = self._pairs(depth)
        self.cursor.leave(opening)
        return _piecewise(name, arguments)

    def choice(self, name: Token, depth: int) -> Expression:
        """Reads `If[condition, a, b]`, `np.where(condition, a, b)` or `Boole[condition]`."""
        opening = self.cursor.open(_USAGE)
        arguments = [ONE, self._condition(depth), ZERO, ONE] if name.text == "Boole" else self._alternating(depth, None)
        self.cursor.leave(opening)
        if len(arguments) != 4 or arguments[-1] is not ONE:
            raise InputError("syntax", f"{name.text} takes a condition and two values", name.column)
        return _piecewise(name, arguments)

    def _opens_pair(self) -> bool:
        """Whether a bracket comes next, with a comma directly in it."""
        return self.cursor.ahead.kind == "(" and "," in self.cursor.kinds_inside(1)

    def _alternating(self, depth: int, default: Expression | None) -> list[Expression]:
        """Reads conditions, each before its value. A last value that has no condition holds elsewhere."""
        cursor, arguments = self.cursor, list[Expression]()
        while not arguments or cursor.accept(","):
            if arguments and "," not in cursor.kinds_inside(0):
                return [*arguments, self.read_sum(depth), ONE]
            condition = self._condition(depth)
            if not cursor.accept(","):
                raise InputError("syntax", _USAGE, cursor.ahead.column)
            arguments += self.read_sum(depth), condition
        return arguments if default is None else [*arguments, default, ONE]

    def cases(self, depth: int) -> Expression:
        r"""`\begin{cases} value & condition \\ ... \end{cases}`."""
        cursor, arguments = self.cursor, list[Expression]()
        opening = self.cursor.open(_USAGE)
        while not arguments or (cursor.accept("row") and cursor.ahead.kind != ")"):
            arguments.append(self.read_sum(depth))
            cursor.accept(",", ";")
            if not cursor.accept("&"):
                raise InputError("syntax", "each case is a value, then '&', then a condition", cursor.ahead.column)
            cursor.accept("if")
            arguments.append(self._condition(depth))
            cursor.accept(",", ";", ".")
        self.cursor.leave(opening)
        return _piecewise(opening, arguments)

    def _pairs(self, depth: int) -> list[Expression]:
        cursor, arguments = self.cursor, list[Expression]()
        while not arguments or (cursor.accept(",") and cursor.ahead.kind != ")"):
            opening = self.cursor.open(_USAGE)
            arguments.append(self.read_sum(depth))
            if not cursor.accept(","):
                raise InputError("syntax", _USAGE, cursor.ahead.column)
            arguments.append(self._condition(depth))
            self.cursor.leave(opening)
        return arguments

    def _condition(self, depth: int) -> Expression:
        cursor, alternatives = self.cursor, [[self._negation(depth)]]
        while joint := cursor.accept("&", "And", "|", "Or"):
            if joint.kind == "|" and joint.touches(cursor.ahead):
                cursor.accept("|")  # Mathematica's `||`
            if joint.kind in ("|", "Or"):
                alternatives.append([])
            alternatives[-1].append(self._negation(depth))
        return _joined("Or", [_joined("And", parts) for parts in alternatives])

    def _negation(self, depth: int) -> Expression:
        cursor = self.cursor
        if depth > MAX_NESTING:
            raise too_deep(cursor.ahead.column)
        if cursor.accept("Not", "!"):
            return call("Not", self._negation(depth + 1))
        if truth := cursor.accept("truth"):
            return ONE if truth.text == "True" else ZERO
        if name := cursor.accept("condition"):
            return self._named(name, depth + 1)
        if self._opens_condition():
            opening = self.cursor.open(_USAGE)
            condition = self._condition(depth + 1)
            self.cursor.leave(opening)
            return condition
        return self._chain(depth)

    def _named(self, name: Token, depth: int) -> Expression:
        """Reads a condition that is written as a call, such as `Eq(a, 0)` or `And(x > 0, x < 1)`."""
        function = spec_of(name.text)
        read = partial(self._condition if name.text in CONNECTIVES else self.read_sum, depth)
        opening = self.cursor.open(_USAGE)
        arguments = [read()]
        while self.cursor.accept(","):
            arguments.append(read())
        self.cursor.leave(opening)
        if function.is_associative:
            return _joined(name.text, arguments)
        if len(arguments) != function.arity:
            raise InputError("syntax", f"wrong number of arguments for {name.text}: {len(arguments)}", name.column)
        return call(name.text, *arguments)

    def _opens_condition(self) -> bool:
        """Whether the next bracket opens a condition, as in `(x > 0) & ...`, and not a sum, as in `(x + 1) > 0`."""
        if self.cursor.ahead.kind != "(":
            return False
        level, is_logical, coming = 0, False, reversed(self.cursor.tokens)
        for token in coming:
            level += (token.kind == "(") - (token.kind == ")")
            is_logical = is_logical or token.kind in ("comparison", "condition", "truth")
            if not level:
                return is_logical and next(coming).kind in _CONDITION_ENDS
        return is_logical

    def _chain(self, depth: int) -> Expression:
        """`0 < x <= 1` is two comparisons."""
        cursor, start, comparisons = self.cursor, self.cursor.ahead, list[Expression]()
        cursor.brackets.append("condition")
        left = self.read_sum(depth)
        while comparison := cursor.accept("comparison"):
            comparisons.append(call(comparison.text, left, left := self.read_sum(depth)))
        cursor.brackets.pop()
        if not comparisons and cursor.ahead.kind not in _CONDITION_ENDS:
            raise unexpected(cursor.ahead)
        if not comparisons:
            raise InputError("syntax", "expected a condition, such as x > 0 or True", start.column)
        return _joined("And", comparisons)


def _joined(name: str, parts: list[Expression]) -> Expression:
    flat = chain.from_iterable(part.arguments if part.label == name and part.arguments else [part] for part in parts)
    return call(name, *flat) if len(parts) > 1 else parts[0]


def _piecewise(start: Token, arguments: list[Expression]) -> Expression:
    if all(condition is ZERO for condition in arguments[1::2]):
        raise InputError("undefined", "no condition of this Piecewise can hold", start.column)
    return call("Piecewise", *arguments)
