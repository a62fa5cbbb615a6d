"""Reads derivatives: `f''(x)`, `Derivative(f(x), (x, 2))`, and `Subs(Derivative(f(z), z), z, 2*x)` for f'(2*x)."""

from collections.abc import Callable, Iterable

from symint.core.expression import ONE, Call, Expression, Symbol, call, nodes, substitute
from symint.core.expression.collecting import collect
from symint.core.expression.derivative import derivative
from symint.core.expression.functions.unknown import MAX_ORDER, Unknown
from symint.core.expression.limits import MAX_CHARACTERS, too_long
from symint.core.expression.primitives import to_primitives
from symint.core.syntax.cursor import Cursor, build
from symint.core.syntax.tokens import Token
from symint.errors import InputError

OPERATORS = ("Derivative", "diff", "Subs")


def differentiated(expression: Expression, orders: Iterable[tuple[Expression, Expression]]) -> Expression:
    """Differentiates an expression by each symbol, as many times as its order says."""
    for variable, order in orders:
        if not isinstance(variable, Symbol) or order.label not in range(MAX_ORDER + 1):
            raise InputError("unsupported", f"a derivative needs a symbol, and a whole order of at most {MAX_ORDER}")
        for _ in range(order.label):
            steps = (
                node for node in nodes(to_primitives(expression)) if isinstance(node, Call) and node.function.is_step
            )
            if any(variable.label in step.symbols for step in steps):
                raise InputError("unsupported", "the derivative of a step is a delta function, which symint lacks")
            if (expression := collect(derivative(expression, variable.label))).size > MAX_CHARACTERS:
                raise too_long()
    return expression


class DerivativeReader:
    def __init__(self, cursor: Cursor, read_sum: Callable[[int], Expression]) -> None:
        self._cursor, self._sum = cursor, read_sum

    def unknown(self, token: Token, depth: int) -> Expression:
        """A call of one of the caller's functions, with any primes. `f^2(x)` is a square."""
        cursor, primes, exponent = self._cursor, 0, None
        while mark := cursor.accept("prime"):
            primes += len(mark.text)
        if cursor.accept("**"):
            exponent = self._exponent(token)
        if cursor.ahead.kind != "(":
            raise InputError("syntax", f"{token.text} needs an argument, as in {token.text}(x)", token.column)
        arguments = [group[0] for group in self._arguments(depth, may_group=False)]
        if primes > MAX_ORDER or (primes and len(arguments) > 1):
            message = (
                f"primes need a function of one argument, and at most {MAX_ORDER}; else write Derivative(f(x, y), x)"
            )
            raise InputError("syntax", message, token.column)
        value = call(Unknown(token.text, (primes,) * len(arguments)).label, *arguments)
        return value if exponent is None else value**exponent

    def _exponent(self, function: Token) -> int:
        opening = self._cursor.take() if self._cursor.ahead.text == "{" else None
        if not (digits := self._cursor.take().text).isdigit() or len(digits) > 3:
            raise InputError(
                "syntax", f"write a power as {function.text}(x)^n, and a derivative with primes", function.column
            )
        if opening:
            self._cursor.close(opening)
        return int(digits)

    def operator(self, token: Token, depth: int) -> Expression:
        (expression, *extra), *groups = self._arguments(depth, may_group=True)
        parts = [part for group in groups for part in group]
        if token.text == "Subs":
            old, new = parts[: len(parts) // 2], parts[len(parts) // 2 :]
            if (
                extra
                or len(groups) != 2
                or len(groups[0]) != len(groups[1])
                or not all(type(each) is Symbol for each in old)
            ):
                raise InputError("syntax", "write it as Subs(expression, symbol, value)", token.column)
            return build(
                token, substitute, expression, {each.label: value for each, value in zip(old, new, strict=True)}
            )
        orders: list[tuple[Expression, Expression]] = []
        for index, part in enumerate(parts):
            if index and not part.symbols and parts[index - 1].symbols:
                orders[-1] = orders[-1][0], part
            else:
                orders.append((part, ONE))
        if extra or not orders or any(each.symbols for group in groups for each in group[1:]):
            raise InputError("syntax", f"write it as {token.text}(f(x), x) or {token.text}(f(x), (x, 2))", token.column)
        return build(token, differentiated, expression, orders)

    def _arguments(self, depth: int, may_group: bool) -> list[list[Expression]]:
        """Each as a list, which is longer than one for a tuple such as `(x, 2)`."""
        cursor, found = self._cursor, list[list[Expression]]()
        opening = cursor.open("a bracket is missing")
        while not found or cursor.accept(","):
            if may_group and found and self._is_tuple():
                found.append([group[0] for group in self._arguments(depth + 1, may_group=False)])
            else:
                found.append([self._sum(depth + 1)])
        cursor.leave(opening)
        return found

    def _is_tuple(self) -> bool:
        """Whether a bracket comes next, with a comma directly in it."""
        return self._cursor.ahead.kind == "(" and "," in self._cursor.kinds_inside(1)
