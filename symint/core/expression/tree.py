"""The expression tree and its constructors.

Nodes are immutable and interned: equal trees are the same object, so `is` compares them and a dictionary keyed by
node does shared work once. Build them with the lower-case constructors, or the operators that call those. They flatten
and fold numbers, but never drop a part that could be undefined (`0*log(u)` stays), since the verifier has to see it.
"""

import operator
import threading
import weakref
from collections.abc import Hashable, Sequence
from fractions import Fraction
from itertools import tee
from typing import Any, TypeAlias, TypeVar
from zlib import crc32

from symint.budget import check_time
from symint.core.expression.functions import FunctionSpec, spec_of
from symint.core.expression.limits import MAX_DIGITS, too_many_digits
from symint.core.expression.sharing import forget, lasting
from symint.errors import InputError

Rational: TypeAlias = int | Fraction
Node = TypeVar("Node", bound="Expression")

_NUMBER_LIMIT = 10**MAX_DIGITS
_DIGEST_MODULUS = 2**61 - 1
INDEX_MARK = "'"  # ends the label of a sum's index
STRETCH = 16  # new nodes between two looks at the clock
MIN_SWEEP = 30_000  # new nodes between two sweeps for unused ones


class Expression:
    """`size` counts the nodes as written out. `digest` orders nodes in the same way in every process."""

    __slots__ = ("__weakref__", "_key", "arguments", "digest", "label", "size", "symbols")
    label: Any
    arguments: tuple["Expression", ...]
    symbols: frozenset[str]
    size: int
    digest: int
    _key: tuple[Any, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return _node, (type(self), self.label, self.arguments)

    def __repr__(self) -> str:
        parts = ([] if self.label == "" else [str(self.label)]) + [repr(argument) for argument in self.arguments]
        return f"{type(self).__name__}({', '.join(parts)})"

    def __add__(self, other: "Operand") -> "Expression":
        return add(self, _lifted(other))

    def __radd__(self, other: Rational) -> "Expression":
        return add(number(other), self)

    def __sub__(self, other: "Operand") -> "Expression":
        return subtract(self, _lifted(other))

    def __rsub__(self, other: Rational) -> "Expression":
        return subtract(number(other), self)

    def __mul__(self, other: "Operand") -> "Expression":
        return multiply(self, _lifted(other))

    def __rmul__(self, other: Rational) -> "Expression":
        return multiply(number(other), self)

    def __truediv__(self, other: "Operand") -> "Expression":
        return divide(self, _lifted(other))

    def __rtruediv__(self, other: Rational) -> "Expression":
        return divide(number(other), self)

    def __pow__(self, exponent: "Operand") -> "Expression":
        return power(self, exponent)

    def __neg__(self) -> "Expression":
        return negate(self)


Operand: TypeAlias = Expression | Rational


class Number(Expression):
    __slots__ = ()
    __match_args__ = ("label",)
    label: Rational


class Symbol(Expression):
    __slots__ = ()
    __match_args__ = ("label",)
    label: str


class Constant(Expression):
    """`pi`, `I`, `EulerGamma` or `Catalan`, or `oo` as a limit of integration. Euler's number is `exp(1)`."""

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

    __slots__ = __match_args__ = ("base", "exponent")
    base: Expression
    exponent: Expression


class Call(Expression):
    """A function of one or more arguments. The label is the function's name."""

    __slots__ = ()
    __match_args__ = ("label", "argument")
    label: str

    @property
    def function(self) -> FunctionSpec:
        return spec_of(self.label)

    @property
    def argument(self) -> Expression:
        """The first, and for most functions the only one."""
        return self.arguments[0]


class RootSum(Expression):
    """The sum of `body` over the roots of a polynomial, each of which `ROOT` stands for in turn. Whole coefficients are
    the label, lowest first: then it has no repeated root, and 0 is not one. Any others are the arguments after the
    body."""

    __slots__ = ()
    label: tuple[int, ...]

    @property
    def body(self) -> Expression:
        return self.arguments[0]

    @property
    def coefficients(self) -> tuple[Expression, ...]:
        return self.arguments[1:] or tuple(map(number, self.label))


class Root(Expression):
    """One root of such a polynomial, by its coefficients and FLINT's index. Only the verifier meets these."""

    __slots__ = ()
    __match_args__ = ("label",)
    label: tuple[tuple[int, ...], int]

    @property
    def coefficients(self) -> tuple[Expression, ...]:
        return self.arguments or tuple(map(number, self.label[0]))


_interned: dict[tuple[Any, ...], Any] = {}
_interning = threading.RLock()
_sweep_at = MIN_SWEEP
_NO_SYMBOLS = frozenset[str]()
_union = lasting(frozenset.union)  # so that most nodes share their set with others
_DIGESTS: dict[type, int] = {kind: crc32(kind.__name__.encode()) for kind in (Sum, Product, Power)}


def _node(kind: type[Node], label: Hashable, arguments: tuple[Expression, ...] = ()) -> Node:
    key: tuple[Any, ...] = arguments
    if kind is not Product:  # Most nodes are products, so they are spared a second tuple.
        key = (kind, label.as_integer_ratio() if type(label) is Fraction else label, arguments)
    return _interned.get(key) or _new(kind, label, arguments, key)


def _new(kind: type[Node], label: Hashable, arguments: tuple[Expression, ...], key: tuple[Any, ...]) -> Node:
    if not len(_interned) % STRETCH:
        check_time()
    node = kind()
    symbols = frozenset([str(label)]) if kind is Symbol else _NO_SYMBOLS
    size, digest = 1, _DIGESTS.get(kind) or crc32(f"{kind.__name__}{label}".encode())
    for argument in arguments:
        if not (own := argument.symbols) <= symbols:
            symbols = _union(symbols, own) if symbols else own
        size += argument.size
        digest = (digest * 1_000_003 + argument.digest) % _DIGEST_MODULUS
    node.label, node.arguments, node.symbols, node.size, node.digest = label, arguments, symbols, size, digest
    node._key = key
    if isinstance(node, Power):
        node.base, node.exponent = arguments
    with _interning:
        if len(_interned) > _sweep_at:
            _sweep()
        first: Node = _interned.setdefault(key, node)  # another thread may have been quicker
    return first


def _sweep() -> None:
    """Lets go of all nodes, and takes back those that something else holds. That costs far less than a weak table."""
    global _sweep_at
    forget()
    keyed, held = tee(filter(None, map(operator.call, list(map(weakref.ref, _interned.values())))))
    entries = zip(map(operator.attrgetter("_key"), keyed), held, strict=True)
    try:
        _interned.clear()
    finally:
        _interned.update(entries)  # in one native call, so that not even Ctrl-C leaves a live node out
    _sweep_at = MIN_SWEEP + 2 * len(_interned)


def _within_limit(value: Rational) -> Rational:
    """The same value, as an `int` if it is whole."""
    numerator, denominator = value.as_integer_ratio()
    if abs(numerator) >= _NUMBER_LIMIT or denominator >= _NUMBER_LIMIT:
        raise too_many_digits()
    return numerator if denominator == 1 else value


def number(value: Rational) -> Number:
    return (type(value) is int and _SMALL.get(value)) or _node(Number, _within_limit(value))


@lasting
def symbol(name: str) -> Symbol:
    return _node(Symbol, name)


def index_named(name: str) -> Constant:
    """Returns what stands for the index inside a sum."""
    return _node(Constant, name + INDEX_MARK)


def _lifted(value: Operand) -> Expression:
    return value if isinstance(value, Expression) else number(value)


def call(name: str, *arguments: Expression) -> Call:
    return _node(Call, name, arguments)


def root_sum(coefficients: tuple[int, ...], body: Expression, *symbolic: Expression) -> RootSum:
    return _node(RootSum, coefficients, (body, *symbolic))


def root(coefficients: tuple[int, ...], index: int, *symbolic: Expression) -> Root:
    return _node(Root, (coefficients, index), symbolic)


_SMALL = {value: _node(Number, value) for value in range(-128, 129)}
ZERO, ONE, MINUS_ONE, HALF = number(0), number(1), number(-1), number(Fraction(1, 2))
PI, IMAGINARY_UNIT, EULER = _node(Constant, "pi"), _node(Constant, "I"), call("exp", ONE)
EULER_GAMMA, CATALAN = _node(Constant, "EulerGamma"), _node(Constant, "Catalan")
ROOT, INFINITY = _node(Constant, "root"), _node(Constant, "oo")
MINUS_INFINITY = _node(Product, "", (MINUS_ONE, INFINITY))
INFINITIES = (MINUS_INFINITY, INFINITY)
X = symbol("x")  # the variable, wherever symint has renamed the caller's symbols


@lasting
def _sum_of_numbers(first: Number, second: Number) -> Number:
    return number(first.label + second.label)


@lasting
def _product_of_numbers(first: Number, second: Number) -> Number:
    return number(first.label * second.label)


def add(*terms: Expression) -> Expression:
    total = ZERO
    kept: list[Expression] = []
    for term in terms:
        kept += term.arguments if type(term) is Sum else (term,)
        if type(last := kept[-1]) is Number:
            total = last if total is ZERO else _sum_of_numbers(total, last)
            del kept[-1]
    if total is not ZERO or not kept:
        kept.append(total)
    return kept[0] if len(kept) == 1 else _node(Sum, "", tuple(kept))


@lasting
def multiply(*factors: Expression) -> Expression:
    if len(factors) == 1:
        return factors[0]
    coefficient = ONE
    kept: list[Expression] = []
    for factor in factors:
        if type(factor) is Product:
            kept += factor.arguments
            if type(first := factor.arguments[0]) is Number:
                del kept[-len(factor.arguments)]
                coefficient = first if coefficient is ONE else _product_of_numbers(coefficient, first)
        elif type(factor) is Number:
            coefficient = factor if coefficient is ONE else _product_of_numbers(coefficient, factor)
        else:
            kept.append(factor)
    if coefficient is not ONE or not kept:
        kept.insert(0, coefficient)
    return kept[0] if len(kept) == 1 else _node(Product, "", tuple(kept))


def power(base: Expression, exponent: Operand) -> Expression:
    return _power(base, _lifted(exponent))


@lasting
def _power(base: Expression, exponent: Expression) -> Expression:
    if exponent is ONE:
        return base
    if base is EULER:
        return call("exp", exponent)
    if type(exponent) is Number:
        value = exponent.label
        if type(base) is Number:
            return _power_of_number(base, exponent)
        if type(value) is int and value != 0:
            if type(base) is Product:
                return multiply(*[_power(factor, exponent) for factor in base.arguments])
            # 1/(1/u) keeps its shape, because it is undefined where u is zero.
            if type(base) is Power and type(base.exponent) is Number and max(value, base.exponent.label) > 0:
                return _power(base.base, _product_of_numbers(base.exponent, exponent))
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
    return multiply(numerator, _power(denominator, MINUS_ONE))


def terms_of(expression: Expression) -> tuple[Expression, ...]:
    return expression.arguments if type(expression) is Sum else (expression,)


def factors_of(expression: Expression) -> tuple[Expression, ...]:
    return expression.arguments if type(expression) is Product else (expression,)


def split_coefficient(expression: Expression) -> tuple[Rational, Expression]:
    """`3*x*y` gives (3, `x*y`), and `3` gives (3, `1`)."""
    if type(expression) is Product and type(first := expression.arguments[0]) is Number:
        others = expression.arguments[1:]
        return first.label, others[0] if len(others) == 1 else _node(Product, "", others)
    return (expression.label, ONE) if type(expression) is Number else (1, expression)


def split_exponent(expression: Expression) -> tuple[Expression, Rational]:
    """`u**3` gives (`u`, 3), and anything without a numeric exponent gives (itself, 1)."""
    if type(expression) is Power and type(expression.exponent) is Number:
        return expression.base, expression.exponent.label
    return expression, 1


def rebuild(node: Expression, arguments: Sequence[Expression]) -> Expression:
    """`node` with other arguments."""
    if tuple(arguments) == node.arguments:
        return node
    if type(node) is Product:
        return multiply(*arguments)
    if type(node) is Sum:
        return add(*arguments)
    if type(node) is Power:
        return _power(*arguments)
    return _node(type(node), node.label, tuple(arguments))
