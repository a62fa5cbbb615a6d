"""Reads the arguments of a function that is called by its name, and builds the call."""

from collections.abc import Callable, Sequence

from symint.core.expression import (
    Call,
    Expression,
    call,
    root_sums,
)
from symint.core.expression.formulas import formula, special_case
from symint.core.expression.functions import ARGUMENTS, FUNCTIONS, MAX_ORDER, SHORTHANDS, hyper_name
from symint.core.expression.real_roots import real_root
from symint.core.expression.tree import ONE
from symint.core.syntax import dialects, names
from symint.core.syntax.cursor import Cursor, build
from symint.core.syntax.tokens import Token
from symint.errors import InputError

SLOT = "#"  # the symbol that stands for the argument of one of Mathematica's pure functions


def polylogarithm(order: Expression, argument: Expression) -> Expression:
    if order.label not in range(1, MAX_ORDER + 1):
        return call("polylogarithm", order, argument)
    return formula("-log(1 - u)", u=argument) if order.label == 1 else call(f"polylog{order.label}", argument)


def hyper(above: Sequence[Expression], below: Sequence[Expression], argument: Expression) -> Expression:
    if (name := hyper_name(len(above), len(below))) not in FUNCTIONS:
        raise InputError("unsupported", f"hyper with {len(above)} and {len(below)} parameters is not supported")
    return call(name, *above, *below, argument)


def with_impulses_shown(node: Call) -> Expression:
    """Returns a `SingularityFunction` of a negative order as the impulse that it is, and any other call unchanged."""
    return (node.label == "SingularityFunction" and special_case(node)) or node


def called(token: Token, arguments: list[Expression], dialect: str, name: str | None = None) -> Expression:
    """Returns the call of the function that `token` spells, or else of the one that is named."""
    values = dict(zip(ARGUMENTS, arguments, strict=False))
    text = None if name else dialects.formula_for(token, len(arguments), dialect)
    name = name or names.function_called(token.text) or ""
    if text == "real_root(u, v)" or (not text and (name, len(arguments)) == ("real_root", 2)):
        if not isinstance(arguments[1].label, int):
            raise InputError("unsupported", f"the degree of {token.text} must be a whole number", token.column)
        return build(token, real_root, *arguments)
    if not text and name in ("cbrt", "CubeRoot") and len(arguments) == 1:
        return build(token, real_root, arguments[0], ONE + 2)
    if text := text or SHORTHANDS.get((name, len(arguments))):
        return build(token, lambda: formula(text, **values))
    if name in ("polylog", "Li") and len(arguments) == 2:
        return build(token, polylogarithm, *arguments[:: 1 if name == "polylog" else -1])
    if (function := FUNCTIONS.get(name)) and function.is_associative:
        return call(name, *arguments) if len(arguments) > 1 else arguments[0]
    if function and len(arguments) == function.arity:
        return with_impulses_shown(call(name, *arguments))
    raise InputError("syntax", f"wrong number of arguments for {token.text}: {len(arguments)}", token.column)


class ListReader:
    """Reads the calls whose arguments are more than expressions."""

    def __init__(self, cursor: Cursor, read_sum: Callable[[int], Expression]) -> None:
        self._cursor, self._sum = cursor, read_sum

    def hyper(self, token: Token, depth: int) -> Expression:
        """Reads `hyper((a, b), (c,), z)`, with lists or tuples. MATLAB needs no brackets around one parameter."""
        cursor, usage, lists = self._cursor, "write it as hyper((a, b), (c,), z)", list[list[Expression]]()
        opening = cursor.open(usage)
        for _ in range(2):
            is_bare = token.text == "hypergeom" and cursor.ahead.text != "["
            lists.append([self._sum(depth + 1)] if is_bare else self._list(usage, depth))
            if not cursor.accept(","):
                raise InputError("syntax", usage, token.column)
        argument = self._sum(depth + 1)
        cursor.leave(opening)
        return build(token, hyper, *lists, argument)

    def _list(self, usage: str, depth: int) -> list[Expression]:
        cursor, items = self._cursor, list[Expression]()
        opening = cursor.open(usage)
        while cursor.ahead.kind != ")" and (not items or cursor.last.kind == ","):
            items.append(self._sum(depth + 1))
            cursor.accept(",")
        cursor.leave(opening)
        return items

    def root_sum(self, token: Token, depth: int) -> Expression:
        """Reads `RootSum(p, Lambda(z, body))`, perhaps with `z` after it; `RootSum(p, z ↦ body)`, as it is typeset;
        or Mathematica's `RootSum[p &, body &]`."""
        cursor, usage = self._cursor, "write it as RootSum(z**3 + z + 1, Lambda(z, ...))"

        def expect(*kinds: str) -> list[Token]:
            taken = [cursor.take() for _ in kinds]
            if tuple(each.kind for each in taken) != kinds:
                raise InputError("syntax", usage, token.column)
            return taken

        opening = cursor.open(usage)
        polynomial = self._sum(depth + 1)
        if cursor.accept("&"):
            expect(",")
            bound, body = SLOT, self._sum(depth + 1)
            expect("&")
        else:
            expect(",")
            is_lambda = cursor.ahead.kind == "binder"
            bound = (expect("binder", "(", "symbol", ",")[2] if is_lambda else expect("symbol", "maps")[0]).text
            body = self._sum(depth + 1)
            if is_lambda:
                expect(")")
            if cursor.ahead.kind == "," and expect(",", "symbol")[1].text != bound:
                raise InputError("syntax", "a RootSum's polynomial must be in the variable of its Lambda", token.column)
        cursor.leave(opening)
        return build(token, root_sums.bind, polynomial, bound, body)
