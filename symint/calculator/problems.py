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
# Where each level holds the one inside it. The paper's problems nest to the left. A mixed one draws each level's side.
SIDES = ("left", "right", "mixed")
NEGATIVE_SHARE = 0.2  # of the operands of a mixed problem, which thus covers the whole grammar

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
    nests_right: bool


def split_of(text: str) -> str:
    return SPLITS[int.from_bytes(blake2b(text.encode(), digest_size=8).digest()) % len(SPLITS)]


def draw_problem(random: Random, nesting: int, split: str, side: str = "left") -> Problem:
    while True:
        problem = _write(*_draw_levels(random, nesting, side))
        if split_of(problem.text) == split:
            return problem


def draw_path(random: Random, nesting: int, split: str, signs: str = SIGNS, side: str = "left") -> list[Problem]:
    """A problem and each one that solving it leads to. All of them are in `split`, so a path leaks nothing."""
    while True:
        first, levels = _draw_levels(random, nesting, side, signs)
        path = []
        for done, start in enumerate([first, *(level.value for level in levels[:-1])]):
            path.append(_write(start, levels[done:]))
            if split_of(path[-1].text) != split:
                break
        else:
            return path


def _draw_levels(random: Random, nesting: int, side: str, signs: str = SIGNS) -> tuple[int, list[_Level]]:
    """A value that does not fit drops the whole expression, as in the paper, or in a deep one only its own step."""
    levels: list[_Level] = []
    while len(levels) < nesting:
        if not levels:
            first = value = _below(random, 2 * LARGEST + 1) - LARGEST
        operation = _OPERATIONS[sign := signs[_below(random, len(signs))]]
        operand = _below(random, LARGEST + 1)
        nests_right = random.random() < 0.5 if side == "mixed" else side == "right"
        if side == "mixed" and random.random() < NEGATIVE_SHARE:
            operand = -operand
        result = operation(operand, value) if nests_right else operation(value, operand)
        if abs(result) <= LARGEST:
            levels.append(_Level(sign, operand, value := result, nests_right))
        elif nesting <= DEEPEST_REDRAWN_WHOLE:
            levels.clear()
    return first, levels


def _below(random: Random, bound: int) -> int:
    """Several times faster than `randrange`, and Python promises its sequence for a seed."""
    return int(random.random() * bound)


def _write(first: int, levels: list[_Level]) -> Problem:
    texts = [str(first)]
    for sign, operand, _, nests_right in levels:
        texts.append(f"({operand}{sign}{texts[-1]})" if nests_right else f"({texts[-1]}{sign}{operand})")
    return Problem(texts[-1], texts[1], levels[0].value, levels[-1].value)
