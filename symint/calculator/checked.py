"""The checked calculator. The solver proposes the value of each operation of a kind that it has learnt, exact
arithmetic confirms it, and exact arithmetic does the rest."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction

import numpy as np

from symint.calculator.grammar import RULES
from symint.calculator.notation import respell
from symint.calculator.problems import LARGEST
from symint.calculator.reading import Part, read_arithmetic
from symint.calculator.solver import Solver
from symint.errors import InputError
from symint.presenting.result import Line, Step

QUESTIONS_PER_BATCH = 256
MUCH_LONGER = 100  # characters
MAX_PLACES = 40  # after the decimal point

_RULES = RULES | {"/": "divide", "**": "power"}
_WITHOUT_GROUPING = str.maketrans("", "", "() \t\n")


def solve_checked(
    text: str, solver: Callable[[], Solver], random: np.random.Generator, working: bool = False
) -> tuple[Fraction, str | None, list[Step]]:
    """Returns the value, its decimal if the text has decimals, and the steps.

    `solver` is called only if there is something to ask it.
    """
    plain = respell(text)
    try:
        whole = read_arithmetic(text := plain.text)
    except InputError as error:
        raise InputError(error.code, error.message, error.column and plain.original_column(error.column)) from None
    operations = list(_in_working_order(whole))
    proposals = _propose(solver, [question for part, _ in operations if (question := _question(part))], random)

    has_decimals = "." in text

    def written(value: Fraction) -> str:
        return (working and has_decimals and _exact_decimal(value)) or str(value)

    steps: list[Step] = []
    before, characters = text, list(text)
    for part, parent in operations:
        if "".join(characters[part.start : part.end]).translate(_WITHOUT_GROUPING) == written(part.value):
            continue  # such as -5 or 1/3, which is a number already
        span = [len("".join(characters[:end])) for end in (part.start, part.end)] if working else []
        characters[part.start : part.end] = [
            _enclosed(written(part.value), part, parent),
            *[""] * (part.end - part.start - 1),
        ]
        after = "".join(characters)
        rule = _RULES[part.sign] if len(part.operands) == 2 else "sign"
        confirmed = proposals.get(_question(part) or "") == str(part.value)
        steps.append(Step(rule=rule, before=before, after=after, source="solver" if confirmed else "exact"))
        if working:
            has_fraction = any("/" in written(operand.value) for operand in part.operands)
            steps[-1] |= {"span": span, "working": _common_denominator(part) if has_fraction else []}
        before = after
    if steps:
        steps[-1]["after"] = written(whole.value)
    return whole.value, _exact_decimal(whole.value) if has_decimals else None, steps


def _exact_decimal(value: Fraction) -> str | None:
    """Returns None if the decimal has no end, or more than `MAX_PLACES` places."""
    whole, rest = divmod(abs(value) * 10**MAX_PLACES, 1)
    if rest:
        return None
    digits = str(whole).rjust(MAX_PLACES + 1, "0")
    return "-" * (value < 0) + f"{digits[:-MAX_PLACES]}.{digits[-MAX_PLACES:]}".rstrip("0").rstrip(".")


def _common_denominator(part: Part) -> list[Line]:
    values = [operand.value for operand in part.operands]
    if part.sign not in "+-" or len({each.denominator for each in values}) < 2:
        return []
    below = math.lcm(*(each.denominator for each in values))
    left, right = (each * below for each in values)
    sign = "-" if (part.sign == "-") != (right < 0) else "+"
    latex = rf"\frac{{{left}}}{{{below}}} {sign} \frac{{{abs(right)}}}{{{below}}}"
    return [Line(text=f"{left}/{below} {sign} {abs(right)}/{below}", latex=latex)]


def _in_working_order(whole: Part) -> Iterator[tuple[Part, Part | None]]:
    """Each operation and its parent, operands first, from the left. A much longer right operand goes first, so that
    results of a thousand digits cannot pile up in every step's text while they wait for it."""
    order, stack = [], list[tuple[Part, Part | None]]([(whole, None)])
    while stack:
        part, parent = stack.pop()
        if part.operands:
            order.append((part, parent))
            left, right = (operand.end - operand.start for operand in (part.operands[0], part.operands[-1]))
            stack += [(operand, part) for operand in part.operands[:: -1 if right > left + MUCH_LONGER else 1]]
    return reversed(order)


def _question(part: Part) -> str | None:
    """The operation in the paper's grammar, if it is one that the solver was trained on."""
    if part.sign not in RULES or len(part.operands) != 2:
        return None
    left, right = (operand.value for operand in part.operands)
    known = left.denominator == right.denominator == 1 and abs(left) <= LARGEST and 0 <= right <= LARGEST
    return f"({left}{part.sign}{right})" if known else None


def _propose(solver: Callable[[], Solver], questions: list[str], random: np.random.Generator) -> dict[str, str]:
    """Only exact values ever stand, so no question depends on an earlier proposal, and all can be asked at once.
    The solver stops after the value: the rest of its output would only repeat the question."""
    questions, proposals = list(dict.fromkeys(questions)), {}
    for first in range(0, len(questions), QUESTIONS_PER_BATCH):
        batch = questions[first : first + QUESTIONS_PER_BATCH]
        for question, output in zip(batch, solver().likeliest(batch, random, len("-99_")), strict=True):
            proposals[question] = output.partition("_")[0]
    return proposals


def _enclosed(text: str, part: Part, parent: Part | None) -> str:
    """Returns the text of a part's value, in parentheses wherever a sign or a fraction bar could be misread."""
    if parent is None:
        return text
    leads = len(parent.operands) == 2 and parent.operands[0] is part and parent.sign != "**"
    in_sum = len(parent.operands) == 2 and parent.sign in "+-"
    bare = (part.value >= 0 or leads) and ("/" not in text or in_sum)
    bare &= not (parent.is_juxtaposed and parent.operands[1] is part)
    return text if bare else f"({text})"
