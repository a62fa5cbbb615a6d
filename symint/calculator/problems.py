"""The paper's problems, drawn on the fly: one operation at each level, and no value beyond two digits."""

import operator
from collections.abc import Callable
from hashlib import blake2b
from random import Random
from typing import NamedTuple

LARGEST = 99
SPLITS = ("train", "validation", "test")
# Redrawing a whole expression takes about twice as long for each further level.
DEEPEST_REDRAWN_WHOLE = 10

SIGNS = "+-*"

_OPERATIONS: dict[str, Callable[[int, int], int]] = {"+": operator.add, "-": operator.sub, "*": operator.mul}


class Problem(NamedTuple):
    text: str  # ((21-6)*2)
    innermost: str  # (21-6)
    innermost_value: int  # 15
    value: int  # 30

    @property
    def rewrite(self) -> str:
        """What the solver should write: 15_(21-6)."""
        return f"{self.innermost_value}_{self.innermost}"


class _Level(NamedTuple):
    sign: str
    operand: int
    value: int  # of everything up to here


def split_of(text: str) -> str:
    return SPLITS[int.from_bytes(blake2b(text.encode(), digest_size=8).digest()) % len(SPLITS)]


def draw_problem(random: Random, nesting: int, split: str, nests_right: bool = False) -> Problem:
    while True:
        problem = _write(*_draw_levels(random, nesting, nests_right), nests_right)
        if split_of(problem.text) == split:
            return problem


def draw_path(random: Random, nesting: int, split: str, signs: str = SIGNS) -> list[Problem]:
    """A problem and each one that solving it leads to. All of them are in `split`, so a path leaks nothing."""
    while True:
        first, levels = _draw_levels(random, nesting, nests_right=False, signs=signs)
        path = []
        for done, start in enumerate([first, *(level.value for level in levels[:-1])]):
            path.append(_write(start, levels[done:], nests_right=False))
            if split_of(path[-1].text) != split:
                break
        else:
            return path


def _draw_levels(random: Random, nesting: int, nests_right: bool, signs: str = SIGNS) -> tuple[int, list[_Level]]:
    """A value that does not fit drops the whole expression, as in the paper, or in a deep one only its own step."""
    levels: list[_Level] = []
    while len(levels) < nesting:
        if not levels:
            first = value = _below(random, 2 * LARGEST + 1) - LARGEST
        operation = _OPERATIONS[sign := signs[_below(random, len(signs))]]
        operand = _below(random, LARGEST + 1)
        result = operation(operand, value) if nests_right else operation(value, operand)
        if abs(result) <= LARGEST:
            levels.append(_Level(sign, operand, value := result))
        elif nesting <= DEEPEST_REDRAWN_WHOLE:
            levels.clear()
    return first, levels


def _below(random: Random, bound: int) -> int:
    """Several times faster than `randrange`, and Python promises its sequence for a seed."""
    return int(random.random() * bound)


def _write(first: int, levels: list[_Level], nests_right: bool) -> Problem:
    texts = [str(first)]
    for sign, operand, _ in levels:
        texts.append(f"({operand}{sign}{texts[-1]})" if nests_right else f"({texts[-1]}{sign}{operand})")
    return Problem(texts[-1], texts[1], levels[0].value, levels[-1].value)
