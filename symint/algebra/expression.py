"""The expression tree, its constructors, and the one way to walk it.

Nodes are immutable and interned: equal trees are the same object, so `is` compares them and a dictionary keyed by
node does shared work once. Build them with the lower-case constructors. Those flatten and fold numbers, but never
drop a part that could be undefined (`0*log(u)` stays), since the verifier has to see it.
"""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeAlias, TypeVar, cast
from weakref import WeakValueDictionary
from zlib import crc32

from symint.algebra.limits import MAX_DIGITS, too_many_digits
from symint.budget import check_time
from symint.errors import InputError

Rational: TypeAlias = int | Fraction
Value = TypeVar("Value")
Node = TypeVar("Node", bound="Expression")

_NUMBER_LIMIT = 10**MAX_DIGITS
_DIGEST_MODULUS = 2**61 - 1


class Expression:
    """`size` counts the nodes as written out. `digest` orders nodes in the same way in every process."""

    __slots__ = ("__weakref__", "arguments", "digest", "label", "size", "symbols")
    label: Any
    arguments: tuple["Expression", ...]
    symbols: frozenset[str]
    size: int
    digest: int

    def __reduce__(self) -> tuple[Any, ...]:
        return _node, (type(self), self.label, self.arguments)

    def __repr__(self) -> str:
        parts = ([] if self.label == "" else [str(self.label)]) + [repr(argument) for argument in self.arguments]
        return f"{type(self).__name__}({', '.join(parts)})"


class Number(Expression):
    __slots__ = ()
    __match_args__ = ("label",)
    label: Rational


class Symbol(Expression):
    __slots__ = ()
    __match_args__ = ("label",)
    label: str


class Constant(Expression):
    """`pi` or `I`. Euler's number is `exp(1)`."""

    __slots__ = ()
    __match_args__ = ("label",)
    label: str


class Sum(Expression):
    """Two or more terms, with at most one number, last."""

    __slots__ = ()
    __match_args__ = ("arguments",)


class Product(Expression):
    """Two or more factors, with at most one number, first."""

    __slots__ = ()
    __match_args__ = ("arguments",)


class Power(Expression):
    """A principal power. Roots and quotients are powers too."""

    __slots__ = ()
    __match_args__ = ("base", "exponent")

    @property
    def base(self) -> Expression:
        return self.arguments[0]

    @property
    def exponent(self) -> Expression:
        return self.arguments[1]


class Call(Expression):
    """A function of the operator table, by name."""

    __slots__ = ()
    __match_args__ = ("label", "argument")
    label: str

    @property
    def argument(self) -> Expression:
        return self.arguments[0]


_interned: WeakValueDictionary[tuple[Any, ...], Any] = WeakValueDictionary()
_interning = threading.RLock()


def _node(kind: type[Node], label: str | Rational, arguments: tuple[Expression, ...] = ()) -> Node:
    key = (kind, label, arguments)
    node: Node | None = _interned.get(key)
    if node is not None:
        return node
    check_time()
    node = kind()
    symbols: frozenset[str] = frozenset([str(label)] if kind is Symbol else ())
    size, digest = 1, crc32(f"{kind.__name__}{label}".encode())
    for argument in arguments:
        symbols |= argument.symbols
        size += argument.size
        digest = (digest * 1_000_003 + argument.digest) % _DIGEST_MODULUS
    node.label, node.arguments, node.symbols, node.size, node.digest = label, arguments, symbols, size, digest
    with _interning:
        return cast(Node, _interned.setdefault(key, node))  # another thread may have been first


def _within_limit(value: Rational) -> Rational:
    if abs(value.numerator) >= _NUMBER_LIMIT or value.denominator >= _NUMBER_LIMIT:
        raise too_many_digits()
    return value


def number(value: Rational) -> Number:
    return _node(Number, _within_limit(value.numerator if value.denominator == 1 else value))


def symbol(name: str) -> Symbol:
    return _node(Symbol, name)


def call(name: str, argument: Expression) -> Call:
    return _node(Call, name, (argument,))


ZERO, ONE, MINUS_ONE, HALF = number(0), number(1), number(-1), number(Fraction(1, 2))
PI, IMAGINARY_UNIT, EULER = _node(Constant, "pi"), _node(Constant, "I"), call("exp", ONE)


def add(*terms: Expression) -> Expression:
    total: Rational = 0
    kept = []
    for term in terms:
        for part in terms_of(term):
            if isinstance(part, Number):
                total = _within_limit(total + part.label)
            else:
                kept.append(part)
    if total or not kept:
        kept.append(number(total))
    return kept[0] if len(kept) == 1 else _node(Sum, "", tuple(kept))


def multiply(*factors: Expression) -> Expression:
    coefficient: Rational = 1
    kept = []
    for factor in factors:
        for part in factors_of(factor):
            if isinstance(part, Number):
                coefficient = part.label if coefficient == 1 else _within_limit(coefficient * part.label)
            else:
                kept.append(part)
    if coefficient != 1 or not kept:
        kept.insert(0, number(coefficient))
    return kept[0] if len(kept) == 1 else _node(Product, "", tuple(kept))


def power(base: Expression, exponent: Expression | Rational) -> Expression:
    if not isinstance(exponent, Expression):
        exponent = number(exponent)
    if exponent is ONE:
        return base
    if base is EULER:
        return call("exp", exponent)
    if isinstance(exponent, Number):
        value = exponent.label
        if isinstance(base, Number):
            return _power_of_number(base, exponent)
        if isinstance(value, int) and value != 0:
            if isinstance(base, Product):
                return multiply(*(power(factor, exponent) for factor in base.arguments))
            # 1/(1/u) keeps its shape, because it is undefined where u is zero.
            if isinstance(base, Power) and isinstance(base.exponent, Number) and max(value, base.exponent.label) > 0:
                return power(base.base, base.exponent.label * value)
    return _node(Power, "", (base, exponent))


def _power_of_number(base: Number, exponent: Number) -> Expression:
    if base is ZERO and exponent.label < 0:
        raise InputError("undefined", "division by zero")
    if base is ONE or (base is ZERO and exponent.label > 0):
        return base
    bits = max(abs(base.label.numerator), base.label.denominator).bit_length() - 1
    if bits * abs(exponent.label.numerator) > _NUMBER_LIMIT.bit_length() * exponent.label.denominator:
        raise too_many_digits()
    if isinstance(exponent.label, int):
        return number(Fraction(base.label) ** exponent.label)
    return _node(Power, "", (base, exponent))


def negate(expression: Expression) -> Expression:
    return multiply(MINUS_ONE, expression)


def subtract(left: Expression, right: Expression) -> Expression:
    return add(left, negate(right))


def divide(numerator: Expression, denominator: Expression) -> Expression:
    return multiply(numerator, power(denominator, MINUS_ONE))


def terms_of(expression: Expression) -> tuple[Expression, ...]:
    return expression.arguments if isinstance(expression, Sum) else (expression,)


def factors_of(expression: Expression) -> tuple[Expression, ...]:
    return expression.arguments if isinstance(expression, Product) else (expression,)


def split_coefficient(expression: Expression) -> tuple[Rational, Expression]:
    """`3*x*y` gives (3, `x*y`), and `3` gives (3, `1`)."""
    first, *others = factors_of(expression)
    return (first.label, multiply(*others)) if isinstance(first, Number) else (1, expression)


def split_exponent(expression: Expression) -> tuple[Expression, Rational]:
    """`u**3` gives (`u`, 3), and anything without a numeric exponent gives (itself, 1)."""
    if isinstance(expression, Power) and isinstance(expression.exponent, Number):
        return expression.base, expression.exponent.label
    return expression, 1


def fold(
    root: Expression,
    visit: Callable[[Expression, list[Value]], Value],
    known: dict[Expression, Value] | None = None,
) -> Value:
    """Computes `visit(node, values of its arguments)` from the leaves up, once for each distinct node.

    Nodes in `known` are not entered, and every new value is added to it. The walk uses no recursion, since
    derivatives of permitted input are deeper than Python's stack, and it honours the time budget.
    """
    values = {} if known is None else known
    stack = [root]
    while stack:
        node = stack[-1]
        if node in values:
            stack.pop()
            continue
        height = len(stack)
        for argument in node.arguments:
            if argument not in values:
                stack.append(argument)
        if len(stack) == height:
            check_time()
            values[stack.pop()] = visit(node, [values[argument] for argument in node.arguments])
    return values[root]


def nodes(*roots: Expression) -> Iterator[Expression]:
    """Each distinct node once, arguments before the nodes that use them."""
    seen: dict[Expression, None] = {}
    for root in roots:
        fold(root, lambda _node, _arguments: None, seen)
    return iter(seen)


def rebuild(node: Expression, arguments: Sequence[Expression]) -> Expression:
    """`node` with other arguments."""
    if tuple(arguments) == node.arguments:
        return node
    if isinstance(node, Sum):
        return add(*arguments)
    if isinstance(node, Product):
        return multiply(*arguments)
    if isinstance(node, Power):
        return power(*arguments)
    return call(node.label, *arguments)


def substitute(expression: Expression, replacements: Mapping[str, Expression]) -> Expression:
    """Replaces symbols, all at once."""
    return fold(expression, rebuild, {symbol(name): value for name, value in replacements.items()})


def rename(expression: Expression, names: Mapping[str, str]) -> Expression:
    changed = {old: symbol(new) for old, new in names.items() if old != new}
    return substitute(expression, changed) if changed else expression
