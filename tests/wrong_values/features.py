"""Finds where an integrand may have a pole, a jump, a bend or a peak, by looking at its parts and not at the whole."""

import ast
from functools import lru_cache
from typing import NamedTuple

import mpmath
import numpy as np

from tests.wrong_values.functions import SPECIAL
from tests.wrong_values.problem import substituted
from tests.wrong_values.samplers import LONG, from_long

MOST_OF_A_KIND = 24
_WAVES = {"sin", "cos", "tan", "cot", "sec", "csc"}
_CRITICAL_PARTS = (
    dict.fromkeys(["tan", "sec"], ("cos({})",))
    | dict.fromkeys(["cot", "csc"], ("sin({})",))
    | dict.fromkeys(["asin", "acos", "atanh"], ("{} - 1", "{} + 1"))
    | {"floor": ("sin(pi*({}))",), "sin": (), "cos": (), "re": (), "im": ()}
)
_CYLINDER_WAVES = {"besselj", "bessely", "jn", "yn", "hankel1", "hankel2", "struveh", "Si", "Ci"}
_SINGULAR_AT_ONE = {"polylog", "lerchphi", "betainc", "hyper", "legenq", "assoc_legendre", "elliptic_k", "elliptic_e"}
_MOST_TERMS = 12
_SHARES = np.unique(np.concatenate([np.linspace(0, 1, 201), np.logspace(-9, -2, 36), 1 - np.logspace(-9, -2, 36)]))
_DISTANCES = np.unique(np.concatenate([np.linspace(0, 20, 121), np.logspace(-9, 0, 46), np.logspace(1.3, 9, 160)]))
_FAN = np.linspace(0, 1, 33).astype(LONG)


class Anatomy(NamedTuple):
    guards: tuple[str, ...]  # The integrand is smooth and slow except near the zeros and the extrema of these parts.
    phases: tuple[str, ...]  # These are the arguments of its waves.
    has_plain_exponents: bool  # No exponent holds a name, so none is within a hair of the border of convergence.


class Feature(NamedTuple):
    place: LONG
    guard: str
    kind: str  # This is "zero", "maximum" or "minimum".
    bracket: tuple[LONG, LONG]


def _names(node):
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _factors(node):
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult | ast.Div):
        return _factors(node.left) + _factors(node.right)
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow) and "x" not in _names(node.right):
        return _factors(node.left)
    return _factors(node.operand) if isinstance(node, ast.UnaryOp) else [node]


@lru_cache(maxsize=64)
def anatomy_of(integrand):
    guards, phases, has_plain_exponents = [], [], True
    for node in ast.walk(ast.parse(integrand, mode="eval")):
        if "x" not in _names(node):
            continue
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div):
            guards += map(ast.unparse, _factors(node.right))
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow):
            has_plain_exponents &= not _names(node.right)
            if not isinstance(node.right, ast.Constant) or node.right.value > 20 or node.right.value % 1:
                guards += map(ast.unparse, [*_factors(node.left), node.right])
        elif isinstance(node, ast.Call) and node.func.id in SPECIAL:
            name, parts = node.func.id, [ast.unparse(each) for each in node.args if "x" in _names(each)]
            has_plain_exponents &= all("x" in _names(each) or not _names(each) for each in node.args)
            guards += parts + [f"({each})**2 - 1" for each in parts if name in _SINGULAR_AT_ONE]
            if name in _CYLINDER_WAVES:
                phases += parts
            elif name.startswith(("airy", "fresnel")):
                phases.append(f"im(({parts[0]})**1.5)" if name.startswith("airy") else f"({parts[0]})**2")
        elif isinstance(node, ast.Call) and node.func.id != "Sum" and not ast.unparse(node).startswith("Abs(gamma("):
            name, arguments = node.func.id, [ast.unparse(each) for each in node.args]
            if name in ("Max", "Min", "SingularityFunction"):
                guards += [f"{one} - ({other})" for index, one in enumerate(arguments) for other in arguments[:index]]
            else:
                guards += [form.format(arguments[0]) for form in _CRITICAL_PARTS.get(name, ("{}",))]
            if name in _WAVES or name == "floor":
                phases.append(arguments[0])
            elif name in ("exp", "sinh", "cosh"):
                phases.append(f"im({arguments[0]})")
    guards, phases = (
        [substituted(each, {"j": index}) for each in texts for index in range(_MOST_TERMS if "j" in each else 1)]
        for texts in (guards, phases)
    )
    varying = [each for each in dict.fromkeys(guards) if each != "x" and "x" in _names(ast.parse(each))]
    return Anatomy(tuple(varying), tuple(dict.fromkeys(phases)), has_plain_exponents)


def _grid(low, high):
    if np.isfinite(low) and np.isfinite(high):
        grid = low + (high - low) * _SHARES
        return grid if high - low < 20 else np.union1d(grid, _around(LONG(0), low, high))
    grid = _around(LONG(0), low, high)
    ends = [end for end in (low, high) if np.isfinite(end) and end]
    return np.union1d(grid, _around(ends[0], low, high)) if ends else grid


def _around(centre, low, high):
    grid = centre + np.concatenate([-_DISTANCES[:0:-1], _DISTANCES])
    return grid[(low <= grid) & (grid <= high)]


def _sign_changes(values, noise):
    """Returns the indices on both sides of each change of sign, passing over values that are lost in the noise."""
    (clear,) = np.nonzero(abs(values) > noise)
    (changes,) = np.nonzero(np.diff(values[clear] > 0))
    return clear[changes], clear[changes + 1]


def _nearest_first(grid, before, after):
    order = np.argsort(abs(grid[before]))[:MOST_OF_A_KIND]
    return before[order], after[order]


def features_of(guard, low, high, sampler):
    """Returns the zeros and extrema of a guard's real part between the limits, and whether those are all of them.

    The extrema come first and join the grid, so that two zeros in one cell of it are both found.
    """

    def at(places):
        return sampler.at(guard, places).real

    grid = _grid(low, high)
    values, features = at(grid), []
    steps = np.diff(values)
    before, after = _sign_changes(steps, 1e-14 * abs(values[1:]))
    is_all = len(before) <= MOST_OF_A_KIND
    if len(before):
        before, after = _nearest_first(grid, before, after)
        signs, left, right, rows = np.sign(steps[before]), grid[before], grid[after + 1], np.arange(len(before))
        for _ in range(7):
            fan = left[:, None] + (right - left)[:, None] * _FAN
            best = np.clip(np.argmax(at(fan) * signs[:, None], axis=1), 1, len(_FAN) - 2)
            left, right = fan[rows, best - 1], fan[rows, best + 1]
        for place, sign, *bracket in zip(fan[rows, best], signs, grid[before], grid[after + 1], strict=True):
            features.append(Feature(place, guard, "maximum" if sign > 0 else "minimum", tuple(bracket)))
        grid = np.union1d(grid, fan[rows, best])
        values = at(grid)
    before, after = _sign_changes(values, 0)
    is_all &= len(before) <= MOST_OF_A_KIND
    if len(before):
        before, after = _nearest_first(grid, before, after)
        signs, left, right, rows = np.sign(values[before]), grid[before], grid[after], np.arange(len(before))
        for _ in range(13):
            fan = left[:, None] + (right - left)[:, None] * _FAN
            is_past = at(fan) * signs[:, None] <= 0
            is_past[:, 0], is_past[:, -1] = False, True
            first = np.argmax(is_past, axis=1)
            left, right = fan[rows, first - 1], fan[rows, first]
        for place, *bracket in zip(right, grid[before], grid[after], strict=True):
            features.append(Feature(place, guard, "zero", tuple(bracket)))
    return features, is_all


def precise_place(feature, sampler):
    """Locates a feature to about 40 digits, by bisection or by a golden-section search."""

    def at(place):
        return sampler.exactly_at(feature.guard, place).real

    left, right = map(from_long, feature.bracket)
    if feature.kind == "zero":
        is_positive = at(left) > 0
        for _ in range(170):
            middle = (left + right) / 2
            left, right = (middle, right) if (at(middle) > 0) == is_positive else (left, middle)
        return right
    sign, share = (1 if feature.kind == "maximum" else -1), 2 - mpmath.phi
    height = sign * at(best := from_long(feature.place))
    for _ in range(200):
        trial = best + share * ((right if right - best > best - left else left) - best)
        if (trial_height := sign * at(trial)) > height:
            left, right = (best, right) if trial > best else (left, best)
            best, height = trial, trial_height
        else:
            left, right = (left, trial) if trial > best else (trial, right)
    return best
