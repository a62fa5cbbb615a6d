"""Finds the places where an expression in x may jump, bend or stop being real. It uses nothing of symint's."""

import ast
import re
from functools import lru_cache
from itertools import combinations, pairwise

# A function is smooth except where one of these is zero.
_SWITCHES = {
    "{}": ("Abs", "sign", "Heaviside", "sqrt", "cbrt", "log", "acot", "asec", "acsc", "coth", "csch", "Ei", "Ci"),
    "sin(pi*({}))": ("floor", "ceiling"),
    "cos({})": ("tan", "sec"),
    "sin({})": ("cot", "csc"),
    "({})**2 - 1": ("asin", "acos", "asec", "acsc", "acosh", "atanh", "acoth", "li"),
}


@lru_cache(maxsize=16)
def switches(text):
    """Expressions in x, as text, such that the given one is smooth wherever none of them is zero."""
    found = []
    for node in ast.walk(ast.parse(text, mode="eval")):
        match node:
            case ast.Call(ast.Name("Max" | "Min"), arguments):
                found += [ast.BinOp(first, ast.Sub(), second) for first, second in combinations(arguments, 2)]
            case ast.Call(ast.Name(name), [argument, *_]):
                patterns = [pattern for pattern, names in _SWITCHES.items() if name in names]
                found += [ast.parse(pattern.format(ast.unparse(argument))) for pattern in patterns]
            case ast.Compare(left, _, [right]):
                found.append(ast.BinOp(left, ast.Sub(), right))
            case ast.BinOp(_, ast.Div(), denominator):
                found.append(denominator)
            case ast.BinOp(base, ast.Pow(), exponent) if not isinstance(exponent, ast.Constant):
                found.append(base)
    # The bound name of a RootSum has no value outside it. A jump there is still seen, if an interval spans it.
    bound = set(re.findall(r"Lambda\((\w+),", text))
    varying = [each for each in found if "x" in _names_in(each) and not bound & _names_in(each)]
    return list(dict.fromkeys(map(ast.unparse, varying)))


def _names_in(tree):
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def brackets(switch, grid):
    """Pairs of places between which the function changes sign, or comes closer to zero than at either."""
    values = [switch(place).real for place in grid]
    found = [
        (low, high)
        for (low, high), (first, second) in zip(pairwise(grid), pairwise(values), strict=True)
        if (first > 0) != (second > 0)
    ]
    for index in range(1, len(grid) - 1):
        before, middle, after = values[index - 1 : index + 2]
        if 0 < middle < 0.999 * max(before, after) and middle <= min(before, after):
            found.append((grid[index - 1], grid[index + 1]))
        if 0 > middle > 0.999 * min(before, after) and middle >= max(before, after):
            found.append((grid[index - 1], grid[index + 1]))
    return found


def zeros(switch, low, high, bits):
    """The zeros in a bracket, or else the place that is closest to being one."""
    is_positive = switch(low).real > 0
    if is_positive != (switch(high).real > 0):
        return [_bisect(switch, low, high, bits)]
    side, start, end = 1 if is_positive else -1, low, high
    for _ in range(bits):
        left, right = (start + end) / 2 - (end - start) / 16, (start + end) / 2 + (end - start) / 16
        nearer, farther = sorted((left, right), key=lambda place: side * switch(place).real)
        if (switch(nearer).real > 0) != is_positive:
            return [_bisect(switch, low, nearer, bits), _bisect(switch, nearer, high, bits)]
        start, end = (start, farther) if nearer is left else (farther, end)
    return [(start + end) / 2]


def _bisect(switch, low, high, bits):
    is_positive = switch(low).real > 0
    for _ in range(bits):
        middle = (low + high) / 2
        low, high = (middle, high) if (switch(middle).real > 0) == is_positive else (low, middle)
    return low
