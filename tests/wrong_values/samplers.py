"""Evaluates an expression in x at many places: quickly in NumPy's long floats, or slowly and precisely with mpmath."""

import ast
import math
import re
from functools import lru_cache, reduce

import mpmath
import numpy as np

from tests import oracle
from tests.wrong_values.functions import LONG, SPECIAL

_PI = 4 * np.arctan(LONG(1))
_LARGEST_DEGREE = 400
_LARGEST_EXPONENT = np.finfo(LONG).maxexp


def _principal(argument):
    """Makes an argument complex if it may lie on the negative axis, where it then counts as above the cut."""
    return argument + 0j if np.iscomplexobj(argument) or (argument < 0).any() else argument


def _sqrt(argument):
    return np.sqrt(_principal(argument))


def _log(argument):
    return np.log(_principal(argument))


def _power(base, exponent):
    if np.ndim(exponent) == 0 and exponent.imag == 0 and (2 * exponent.real) % 1 == 0:
        whole = exponent.real % 1 == 0
        base, count = (base, int(exponent.real)) if whole else (_sqrt(base), int(2 * exponent.real))
        if 0 < abs(count) <= 8:  # NumPy's own power is very slow in long floats.
            product = reduce(np.multiply, [base] * abs(count))
            return product if count > 0 else 1 / product
        return base ** LONG(count)
    return np.exp(exponent * _log(base))


def _asin(argument):
    if np.iscomplexobj(argument) or (abs(argument) > 1).any():
        return -1j * _log(1j * argument + _sqrt(1 - argument * argument))
    return np.arcsin(argument)


_NAMES = {name: getattr(np, name) for name in ("exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "sign", "floor")} | {
    "sqrt": _sqrt,
    "log": _log,
    "cot": lambda argument: 1 / np.tan(argument),
    "sec": lambda argument: 1 / np.cos(argument),
    "csc": lambda argument: 1 / np.sin(argument),
    "asin": _asin,
    "acos": lambda argument: _PI / 2 - _asin(argument),
    "atan": np.arctan,
    "asinh": np.arcsinh,
    "atanh": lambda argument: (_log(1 + argument) - _log(1 - argument)) / 2,
    "erf": lambda argument: (
        1 - SPECIAL["erfc"](argument)
        if np.iscomplexobj(argument)
        else np.vectorize(math.erf, otypes=[LONG])(argument.astype(float))
    ),
    "Abs": np.abs,
    "re": np.real,
    "im": np.imag,
    "Max": lambda *arguments: reduce(np.maximum, arguments),
    "Min": lambda *arguments: reduce(np.minimum, arguments),
    "atan2": np.arctan2,
    "SingularityFunction": lambda x, start, order: np.maximum(x - start, 0) ** order * (x >= start),
    "Heaviside": lambda argument: (1 + np.sign(argument)) / 2,
    "pi": _PI,
    "E": np.exp(LONG(1)),
    "I": np.clongdouble(1j),
    "oo": LONG("inf"),
}
SUPPORTED_NAMES = frozenset(_NAMES)


def _by_recurrence(name, step):
    """Returns a classical function, which uses its step up in degree if the degree is whole, since that is quicker."""

    def polynomial(degree, x):
        if degree < 0 or degree % 1:
            return SPECIAL[name](degree, x)
        previous, current = 0 * x, 1 + 0 * x
        for n in range(min(int(degree), _LARGEST_DEGREE)):
            previous, current = current, step(n, x, current, previous)
        return current if degree <= _LARGEST_DEGREE else np.nan * x

    return polynomial


def _finite_sum(term, first, last):
    if not -1 <= last - first <= _LARGEST_DEGREE:
        return LONG("nan")
    return sum((term(first + count) for count in range(int(last - first) + 1)), LONG(0))


_STEPS = {
    "legendre": lambda n, x, p, q: ((2 * n + 1) * x * p - n * q) / (n + 1),
    "chebyshevt": lambda n, x, p, q: (2 if n else 1) * x * p - q,
    "chebyshevu": lambda n, x, p, q: 2 * x * p - q,
    "hermite": lambda n, x, p, q: 2 * x * p - 2 * n * q,
    "laguerre": lambda n, x, p, q: ((2 * n + 1 - x) * p - n * q) / (n + 1),
}
_NAMES |= SPECIAL | {name: _by_recurrence(name, step) for name, step in _STEPS.items()}
_NAMES |= {"Sum": _finite_sum, "KroneckerDelta": lambda first, second: LONG(first == second)}


def _clamped(function):
    bound = _LARGEST_EXPONENT // 8
    return lambda argument: function(argument if np.iscomplexobj(argument) else np.clip(argument, -bound, bound))


_CLAMPED = {name: _clamped(_NAMES[name]) for name in ("exp", "sinh", "cosh")}


def _factors(node):
    is_product = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)
    return _factors(node.left) + _factors(node.right) if is_product else [node]


def _is_exponential(node):
    return isinstance(node, ast.Call) and node.func.id == "exp"


class _InLongFloats(ast.NodeTransformer):
    """Names each number, so that it can be bound to a long float, and takes each power on its principal branch."""

    def __init__(self):
        self.numbers = {}

    def visit_Constant(self, node):
        self.numbers[name := f"_{len(self.numbers)}"] = LONG(str(node.value))
        return ast.Name(name, ast.Load())

    def visit_BinOp(self, node):
        self.generic_visit(node)
        if len(exponentials := list(filter(_is_exponential, factors := _factors(node)))) == 2:
            # One exponential may overflow where the product is small.
            exponent = ast.BinOp(exponentials[0].args[0], ast.Add(), exponentials[1].args[0])
            others = (each for each in factors if not _is_exponential(each))
            merged = ast.Call(exponentials[0].func, [exponent], [])
            return reduce(lambda left, right: ast.BinOp(left, ast.Mult(), right), others, merged)
        is_power = isinstance(node.op, ast.Pow)
        return ast.Call(ast.Name("_power", ast.Load()), [node.left, node.right], []) if is_power else node

    def visit_Call(self, node):
        return oracle.with_bound_index(node) if self.generic_visit(node).func.id == "Sum" else node


@lru_cache(maxsize=256)
def _compiled(text):
    transformer = _InLongFloats()
    tree = ast.fix_missing_locations(transformer.visit(ast.parse(text, mode="eval")))
    return compile(tree, "<expression>", "eval"), _NAMES | transformer.numbers | {"_power": _power}


@lru_cache(maxsize=256)
def is_slow(text):
    """Says whether the text holds a function that is evaluated at one place after another, or a sum."""
    return any(name in SPECIAL or name == "Sum" for name in re.findall(r"(\w+)\(", text))


def to_long(number):
    """Converts one of mpmath's real numbers, which may overflow or underflow."""
    if not mpmath.isfinite(number):
        return LONG(float(number))
    mantissa, exponent = mpmath.frexp(number)
    exponent = max(-2 * _LARGEST_EXPONENT, min(2 * _LARGEST_EXPONENT, exponent))
    return np.ldexp(LONG(float(mantissa)) + LONG(float(mantissa - float(mantissa))), exponent)


def from_long(number):
    """Converts a long float, real or complex, to one of mpmath's numbers."""
    if np.iscomplexobj(number):
        return mpmath.mpc(from_long(number.real), from_long(number.imag))
    mantissa, exponent = np.frexp(LONG(number))
    return mpmath.ldexp(mpmath.mpf(float(mantissa)) + float(mantissa - float(mantissa)), int(exponent))


class FastSampler:
    """Works in long floats. Its findings may clear a claim, but they never refute one."""

    nearest, furthest = 1e-11, 1e11  # These say how near to a break, and how far along a tail, it can see.
    tolerance = 1e-8
    max_panels = 1_500

    def __init__(self, point):
        with mpmath.workdps(25):
            self._point = {name: to_long(number) for name, number in point.items()}

    def constant(self, text):
        return self.at(text, LONG(0))[()]

    def at(self, text, places, overrides=None):
        code, names = _compiled(text)
        values = eval(code, names | self._point | {"x": places} | (overrides or {}))
        return values if np.shape(values) == np.shape(places) else np.full(np.shape(places), values)

    def beside(self, text, anchors, offsets):
        """Returns the values at each anchor plus its row of offsets."""
        return self.at(text, np.array(anchors, LONG)[:, None] + offsets)

    def shape_beside(self, text, anchors, offsets):
        """Is like `beside`, but each row may be scaled, so that a pole shows even where its residue underflows."""
        return self.at(text, np.array(anchors, LONG)[:, None] + offsets, _CLAMPED)


class PreciseSampler:
    """Works with mpmath, whose precision must be `DIGITS` while it is in use. Only its results are long floats."""

    DIGITS = 90
    nearest, furthest = 1e-24, 1e24
    tolerance = 1e-10
    max_panels = 1_200

    def __init__(self, point):
        self._point = point

    def constant(self, text):
        return {"oo": mpmath.inf, "-oo": -mpmath.inf}.get(text) or self.exactly_at(text, mpmath.mpf(0))

    def exactly_at(self, text, place):
        value = oracle.value(text, self._point | {"x": place}, 45 if is_slow(text) else self.DIGITS)
        return mpmath.nan if value is None else value

    def beside(self, text, anchors, offsets, is_scaled=False):
        rows = []
        for anchor, row in zip(anchors, offsets, strict=True):
            values = [self.exactly_at(text, anchor + float(offset)) for offset in row]
            scale = (abs(values[-1]) or 1) if is_scaled else 1
            rows.append([to_long(each.real / scale) + 1j * to_long(each.imag / scale) for each in values])
        return np.array(rows, np.clongdouble)

    def shape_beside(self, text, anchors, offsets):
        return self.beside(text, anchors, offsets, is_scaled=True)
