"""Finds the conditions that ask more than a row assumes, with SymPy and mpmath and none of symint's code."""

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from random import Random
from typing import Any

import mpmath
import sympy

from benchmarks.rows import Row
from tests import referee

SETTINGS, DRAWS = 300, 60_000
LARGEST = 20  # a real parameter's size is drawn between this and its reciprocal
_OPERATORS = {"<=": operator.le, ">=": operator.ge, "!=": operator.ne, "<": operator.lt, ">": operator.gt}
_COMPARISON = re.compile("(<=|>=|!=|<|>)")

Setting = dict[str, Any]


def extra_conditions(row: Row, conditions: Sequence[str]) -> list[str]:
    """Returns those that fail at one of many seeded settings which meet the row's own assumptions.

    Real parameters get generic values, so a condition such as `a != b` is extra only if they are whole.
    """
    if not conditions:
        return []
    assumed = referee.assumptions_of(row)
    sides = [side for each in (*assumed, *conditions) for side in _sides(each)]
    names = sorted({symbol.name for side in sides for symbol in side.free_symbols})
    allowed = [_test(each, names) for each in assumed]
    settings = list(islice((each for each in _draws(names, assumed) if all(test(each) for test in allowed)), SETTINGS))
    return [each for each in conditions if not (settings and all(map(_test(each, names), settings)))]


def _sides(statement: str) -> list[Any]:
    parts = _COMPARISON.split(statement)
    return [referee.read(side) for side in parts[::2]] if len(parts) > 1 else []


def _test(statement: str, names: list[str]) -> Callable[[Setting], bool]:
    """Returns a test of a comparison, or of a chain of them. Other statements are met by how the settings are drawn."""
    evaluate = sympy.lambdify([sympy.Symbol(name) for name in names], _sides(statement), "mpmath")
    signs = _COMPARISON.findall(statement)

    def holds(setting: Setting) -> bool:
        try:
            values = [mpmath.chop(each) for each in evaluate(*setting.values())]
            return all(_OPERATORS[sign](*pair) for sign, *pair in zip(signs, values, values[1:], strict=False))
        except (TypeError, ValueError, ZeroDivisionError):  # a side is undefined, or is not real
            return False

    return holds


def _draws(names: list[str], assumed: list[str]) -> Iterator[Setting]:
    random = Random(0)

    def drawn(name: str) -> Any:
        if f"{name} integer" in assumed:
            return mpmath.mpf(random.randint(-4, 9))
        return mpmath.mpf(random.choice([1, 1, -1]) * LARGEST ** random.uniform(-1, 1))

    return ({name: drawn(name) for name in names} for _ in range(DRAWS))
