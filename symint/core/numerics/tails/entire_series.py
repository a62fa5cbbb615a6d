"""Formulas for entire hypergeometric series with rational parameters, far from the origin, as in `identities`."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from symint.core.numerics.tails.hypergeometric import gammas, is_a_pole

EXCESS = Fraction(17, 16)  # by which the majorant's rate of growth exceeds the true one


class Asymptotic(NamedTuple):
    """For each w of at least 3, the function at -w**2/4 lies within `error` of `value`."""

    value: str
    error: str


def majorant(above: Sequence[Fraction], below: Sequence[Fraction]) -> str | None:
    """Returns a bound on the modulus of the series, at any complex u.

    With d for the gap in the counts of factorials, the coefficient of u**k is at most a constant times
    (EXCESS*d)**(d*k)/(d*k)!, and those terms are a part of an exponential series. The constant is the largest quotient
    of the two, which falls from the index on at which this loop ends.
    """
    if (gap := len(below) + 1 - len(above)) < 1 or any(map(is_a_pole, below)):
        return None
    reach, rate = max(abs(each) for each in [*above, *below, Fraction(1)]), (EXCESS * gap) ** gap
    quotient = largest = Fraction(1)
    for index in count():
        if index > reach and (Fraction(index + reach) / (index - reach)) ** len(below) <= EXCESS**gap:
            break
        top, bottom = (math.prod((each + index for each in row), start=Fraction(1)) for row in (above, below))
        step = top / (rate * bottom * (index + 1))
        # Rounding up keeps the numbers short.
        quotient = Fraction(math.ceil(quotient * abs(step) * math.perm(gap * (index + 1), gap) * 2**32), 2**32)
        largest = max(largest, quotient)
    return f"{math.ceil(largest)}*exp({EXCESS * gap}*Abs(u)**(1/{gap}))"


def asymptotic_1f2(parameters: Sequence[Fraction], order: int) -> Asymptotic | None:
    """Returns the expansion of DLMF 16.11.8, a series in powers and a wave, with an error of about w**-order.

    The function solves L(F) = 0, where L = t(t + p)(t + q) + w**2 (t + 2a) and t is w d/dw. The remainder R therefore
    solves L(R) = r, where r consists of the last terms. For the vector Y = (R + R'', R', R''), the leading part of this
    equation is a rotation, so that |Y|' is at most growth*|Y|/w + sqrt(2)*|r|/w**3 in size. Y falls faster than
    w**-growth, so Gronwall's lemma from infinity bounds |R| by twice the integral of (s/w)**growth * |r(s)|/s**3.
    """
    if any(map(is_a_pole, parameters)):
        return None
    a, b, c = parameters
    p, q, lead = 2 * b - 2, 2 * c - 2, a - b - c + Fraction(1, 2)
    growth = Fraction(3, 2) * (abs(3 + p + q - 2 * a) + abs(2 * a) + abs((1 + p) * (1 + q)) / 3)
    last = -max(Fraction(order), growth + 2)  # each series goes on until its exponent is below this

    def cubic(s: Fraction) -> Fraction:
        return s * (s + p) * (s + q)

    def bound(residual: Fraction, s: Fraction) -> str:
        return f"({2 * abs(residual) / (2 - s - growth)})*w**({s - 2})"

    powers, s = [Fraction(1)], -2 * a
    while s > last:
        powers.append(powers[-1] * cubic(s) / (2 * len(powers)))
        s -= 2
    steady = " + ".join(f"({each})*w**({-2 * a - 2 * k})" for k, each in enumerate(powers))
    steady_error = bound(powers[-1] * cubic(s), s)

    waves, s = [Fraction(0), Fraction(1)], lead  # the coefficient of I**k * w**(lead - k) follows a leading zero
    while True:
        residual = cubic(s + 1) * waves[-2] - ((s + p) * (s + q) + (s + 1) * (2 * s + p + q + 1)) * waves[-1]
        if s <= last:
            break
        waves.append(residual / (2 * len(waves) - 2))
        s -= 1
    terms = [f"({each * (-1) ** ((k + 1) // 2)})*w**({lead - k})" for k, each in enumerate(waves[1:])]
    angle = f"w + pi*({lead / 2})"
    wave = f"({' + '.join(terms[::2])})*cos({angle}) + ({' + '.join(terms[1::2]) or 0})*sin({angle})"
    wave_error = f"{bound(residual, s + 1)} + {bound(cubic(s) * waves[-1], s)}"

    first, second = f"4**({a})*{gammas([b, c], [b - a, c - a])}", f"2**({-lead})*{gammas([b, c], [a])}/sqrt(pi)"
    return Asymptotic(
        f"{first}*({steady}) + {second}*({wave})", f"Abs({first})*{steady_error} + Abs({second})*({wave_error})"
    )
