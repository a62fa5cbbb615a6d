"""Compares F(b) - F(a) with mpmath's quadrature, across the places where f or F may break.

It shares no code with symint. Floats make the first comparison, and they can only agree: a disagreement is worked out
again with many digits before it counts.
"""

import ast
import math
from collections import Counter
from enum import Enum
from functools import reduce
from itertools import groupby, pairwise
from typing import NamedTuple

from mpmath import fp, mp

from tests import breaks, oracle
from tests.settings import draw_setting, parameters_in

SETTINGS, BREAKS_PER_SETTING = 3, 3
GRID, MAX_BREAKS = 24, 8  # of one interval
TOLERANCE = 1e-8
DIGITS, MAX_DIGITS = 50, 2_000
_MAGNITUDES = [1.0371 * 10 ** (step / 4) for step in range(-28, 29)]
_LINE = [-magnitude for magnitude in reversed(_MAGNITUDES)] + _MAGNITUDES


class Finding(Enum):
    """From the worst to the best."""

    WRONG = "wrong derivative"
    JUMP = "jump"
    AGREES = "agrees"
    UNCHECKED = "unchecked"  # the integrand is not real and bounded there, or the numbers are too large


class Report(NamedTuple):
    outcome: str
    intervals: int = 0  # on which the two sides were compared
    straddling: int = 0  # those of them that hold a break
    witness: str = ""


CHECKED = ("right", "warned, no jump seen", "warned jump", "wrong derivative", "unwarned jump")
FAILURES = ("wrong derivative", "unwarned jump", "error")


def referee(integrand, result, random, assume=()):
    """Judges a result for an integrand in x, at settings that meet `assume` and the result's conditions."""
    if result.status != "solved":
        return Report(result.status, witness=str(result.error or ""))
    on_x = [each for each in result.conditions if "x" in parameters_in(each, variable="")]
    conditions = [*assume, *(each for each in result.conditions if each not in on_x)]
    names = parameters_in(" ".join([integrand, *assume]).replace(" integer", "").replace(" real", ""))
    findings, witnesses, straddling = Counter(), {}, 0
    for _ in range(SETTINGS if names else 1):
        if (setting := draw_setting(names, conditions, random)) is None:
            break
        claimed = reduce(lambda text, condition: f"Piecewise(({text}, {condition}))", on_x, integrand)
        comparison = Comparison(claimed, result.antiderivative, setting)
        for cuts in comparison.intervals(random, BREAKS_PER_SETTING * (1 if names else 2)):
            finding = comparison.compare(cuts, jump_is_known=Finding.JUMP in findings)
            findings[finding] += 1
            straddling += finding is not Finding.UNCHECKED and len(cuts) > 2
            values = "".join(f", {name} = {value}" for name, value in setting.items())
            witnesses.setdefault(finding, f"from {cuts[0]!r} to {cuts[-1]!r}{values}")
    worst = next((finding for finding in Finding if finding in findings), Finding.UNCHECKED)
    is_warned = any(warning["code"] in ("discontinuous", "timeout") for warning in result.warnings)
    outcomes = {
        Finding.JUMP: "warned jump" if is_warned else "unwarned jump",
        Finding.AGREES: "warned, no jump seen" if is_warned else "right",
    }
    checked = findings.total() - findings[Finding.UNCHECKED]
    return Report(outcomes.get(worst, worst.value), checked, straddling, witnesses.get(worst, ""))


def compare(integrand, answer, low, high, **setting):
    """The finding on one interval, on which the integrand must be real."""
    comparison = Comparison(integrand, answer, setting)
    return comparison.compare([low, *comparison.breaks(low, high, fp, grid=40 * GRID), high], grid=40 * GRID)


class Comparison:
    def __init__(self, integrand, answer, setting):
        self._integrand, self._answer, self._setting = integrand, answer, setting
        self._switches = list(dict.fromkeys(breaks.switches(integrand) + breaks.switches(answer)))
        self._in_floats = oracle.function(integrand, setting, fp)

    def intervals(self, random, count):
        """Each as its ends with the breaks between them. They surround breaks at several scales, and one place more."""
        found = [(switch, breaks.brackets(switch, _LINE)) for switch in self._switch_functions(fp)]
        found = [(switch, brackets) for switch, brackets in found if brackets]
        centres = [random.choice(_LINE[16:-16])]
        for switch, brackets in random.choices(found, k=count) if found else ():
            # Far from the origin, a periodic function's breaks are too close for floats.
            bracket = min(random.choices(brackets, k=2), key=lambda each: abs(each[0]))
            centres.append(random.choice(breaks.zeros(switch, *bracket, fp.prec)))
        for centre in centres:
            scale = abs(centre) if abs(centre) > 1e-7 else 10 ** random.uniform(-3, 1)
            width = scale * random.choice([1e-9, 1e-5, 1e-2, 0.5, 3, 3])
            if cuts := self._around(centre, width * random.uniform(0.3, 1), width * random.uniform(0.3, 1)):
                yield cuts

    def _around(self, centre, left, right):
        """Narrowed until it has few breaks, and the integrand is real and of a size that floats can hold."""
        for scale in (1, 1e-1, 1e-2, 1e-4, 1e-6):
            low, high = centre - scale * left, centre + scale * right
            if high - low < 1e-10 * abs(centre):
                return None
            if (inner := self.breaks(low, high, fp, limit=MAX_BREAKS)) is None:
                continue
            pieces = pairwise([low, *inner, high])
            runs = [list(run) for is_real, run in groupby(pieces, key=self._is_real_on) if is_real]
            if run := max(runs, key=len, default=None):
                first, last = run[0], run[-1]
                return [_inside(first, 0.1), *(end for _, end in run[:-1]), _inside(last, 0.9)]
        return None

    def _is_real_on(self, piece):
        values = [self._in_floats(_inside(piece, share)) for share in (0.1, 0.47, 0.9)]
        return all(abs(each.imag) <= 1e-12 * abs(each.real) < 1e90 for each in values)

    def _switch_functions(self, context):
        return [oracle.function(text, self._setting, context) for text in self._switches]

    def breaks(self, low, high, context, grid=GRID, limit=math.inf):
        """In order, or None if one switch has more than the limit."""
        places = context.linspace(context.mpf(low), context.mpf(high), grid)
        found = [(switch, breaks.brackets(switch, places)) for switch in self._switch_functions(context)]
        if any(len(brackets) > limit for _, brackets in found):
            return None
        zeros = [
            zero for switch, each in found for bracket in each for zero in breaks.zeros(switch, *bracket, context.prec)
        ]
        nearness = max(abs(low), abs(high)) * context.eps * 100
        return [zero for before, zero in pairwise([low, *sorted(zeros)]) if zero - before > nearness]

    def compare(self, cuts, jump_is_known=False, grid=8 * GRID):
        low, high = cuts[0], cuts[-1]
        area, size, error = _quadrature(self._in_floats, cuts, fp)
        tolerance = size * (TOLERANCE + 1e-14 * abs(low) / (high - low))
        with mp.workdps(DIGITS):
            if abs(self._rise(low, high) - area) <= tolerance:
                return Finding.AGREES
        if (digits := self._digits_needed(cuts)) > MAX_DIGITS or self._answer_is_undefined():
            return Finding.UNCHECKED
        if any(
            self._slope_differs(piece, digits) and self._slope_differs(piece, 4 * digits) for piece in pairwise(cuts)
        ):
            return Finding.WRONG
        if jump_is_known or not error <= 1e-3 * size:
            return Finding.UNCHECKED
        return self._compare_precisely(low, high, digits, grid)

    def _compare_precisely(self, low, high, digits, grid):
        with mp.workdps(DIGITS):
            # The coarse grid can fall in step with a periodic function. This one then sees too many breaks.
            if (inner := self.breaks(low, high, mp, grid, limit=grid // 8)) is None:
                return Finding.UNCHECKED
            cuts = [mp.mpf(low), *inner, mp.mpf(high)]
            integrand = oracle.function(self._integrand, self._setting)
            if not all(_is_real_and_bounded(integrand, piece) for piece in pairwise(cuts)):
                return Finding.UNCHECKED
            area, size, error = _quadrature(integrand, cuts, mp)
        with mp.workdps(4 * digits):
            gap = abs(self._rise(low, high) - area)
        # Where the integrand is zero throughout, the answer's terms still leave their rounding errors.
        if gap <= TOLERANCE * size + mp.mpf(10) ** -(2 * digits):
            return Finding.AGREES
        if any(
            self._slope_differs(piece, digits) and self._slope_differs(piece, 4 * digits) for piece in pairwise(cuts)
        ):
            return Finding.WRONG
        return Finding.JUMP if error < 1e-14 * size or error == size == 0 else Finding.UNCHECKED

    def _rise(self, low, high):
        answer = oracle.function(self._answer, self._setting)
        return answer(mp.mpf(high)) - answer(mp.mpf(low))

    def _answer_is_undefined(self):
        """An answer claims nothing for parameters that leave it undefined for every x."""
        return all(oracle.value(self._answer, self._setting | {"x": x}, DIGITS) is None for x in oracle.PLACES)

    def _digits_needed(self, cuts):
        """Enough for the answer's largest and smallest terms, and the integrand, to show in one sum."""
        sums = [node for node in ast.walk(ast.parse(self._answer)) if isinstance(node, ast.BinOp)]
        terms = [
            ast.unparse(each)
            for node in sums
            if type(node.op) in (ast.Add, ast.Sub)
            for each in (node.left, node.right)
        ]
        texts = [self._integrand, self._answer, *(() if "RootSum" in self._answer else terms)]
        values = [oracle.value(text, self._setting | {"x": x}, DIGITS) for text in texts for x in (cuts[0], cuts[-1])]
        bits = [0, *(mp.mag(value) for value in values if value)]
        return 2 * DIGITS + (max(bits) - min(bits)) // 3

    def _slope_differs(self, piece, digits):
        with mp.workdps(digits):
            low, high = map(mp.mpf, piece)
            place, step = _inside((low, high), 0.4371), (high - low) * mp.mpf(10) ** -(digits // 8 + 10)
            expected = oracle.function(self._integrand, self._setting)(place)
            if not (mp.isfinite(expected) and _is_real(expected)):
                return False
            rise = self._rise(place - step, place + step)
            return not abs(rise / (2 * step) - expected) <= 1e-12 * abs(expected) + mp.mpf(10) ** -(digits // 2)


def _inside(piece, share):
    return piece[0] + share * (piece[1] - piece[0])


def _is_real(value):
    return abs(value.imag) <= 1e-30 * abs(value.real)


def _is_real_and_bounded(integrand, piece):
    """Towards each end the values must settle. Near a pole or a logarithm their differences do not shrink."""
    for ends in (piece, piece[::-1]):
        far, near, nearest = (integrand(_inside(ends, mp.mpf(10) ** -count)) for count in (6, 9, 12))
        if not (_is_real(far) and abs(nearest - near) <= abs(near - far) / 2 + 1e-35 * abs(far)):
            return False
    return True


def _quadrature(integrand, cuts, context):
    """The integral, a rough one of the absolute value, and an estimate of the error."""
    area = size = error = 0
    for piece in pairwise(cuts):
        height = max(abs(integrand(_inside(piece, share))) for share in (0.01, 0.3, 0.7, 0.99))

        # mpmath's target for the error is absolute, so it gets a function of height 1 on a fixed interval.
        def scaled(share, piece=piece, height=height):
            value = integrand(_inside(piece, share)) / (height or 1)
            return value if value == value or 1e-6 < share < 1 - 1e-6 else 0

        try:
            part, estimate = context.quad(scaled, [0, 1], error=True, maxdegree=4 if context is fp else 6)
        except oracle.UNDEFINED:
            return context.nan, context.nan, context.nan
        width = piece[1] - piece[0]
        area, size = area + part * width * (height or 1), size + width * height
        error += estimate * width * height
    return area, size, error
