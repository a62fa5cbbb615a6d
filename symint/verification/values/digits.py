"""How many digits must agree before they are evidence for a closed form that nothing else supports."""

import math
from collections.abc import Sequence
from fractions import Fraction

from flint import arb

from symint.core.algebra.shapes import calls, degree, varies, varying_nodes
from symint.core.expression import IMAGINARY_UNIT, INFINITIES, ZERO, Expression, Number, X, nodes
from symint.core.expression.collecting import split_constant
from symint.core.expression.primitives import to_primitives
from symint.reasoning.calculus.cases import Case
from symint.reasoning.calculus.integrals import Integral
from symint.verification.quadrature import Estimate

FEWEST_BITS, MOST_BITS = 340, 900
SPARE_BITS = 100
BITS_STEP = 80


def telling_bits(integral: Integral, value: Expression, case: Case) -> int:
    """Returns a precision at which the integral and the value can have no part left that is too faint to be seen.

    A value could also have been fitted to the digits, so the precision is more than twice the length of its numbers.
    """
    numbers = (node.label.as_integer_ratio() for node in nodes(value) if isinstance(node, Number))
    length = sum(abs(above).bit_length() + below.bit_length() for above, below in numbers)
    hidden = math.ceil(2 * _largest_rate(integral, case) * math.log2(math.e))
    revealing = max(integral.revealing_bits(case), case.revealing_bits(value))
    return max(FEWEST_BITS, revealing, hidden + SPARE_BITS, 2 * length + SPARE_BITS)


def is_cut_off(pieces: Sequence[Integral] | None, found: Estimate | None, case: Case) -> bool:
    """Whether the integrand may be negligible long before a limit or a break, which digits would then not show."""
    if pieces is None:
        return True
    tiny = found.size * arb(2) ** -(FEWEST_BITS // 2) if found else arb(0)
    for piece in pieces:
        for end, share in zip(piece.ends, (Fraction(1, 97), Fraction(96, 97)), strict=True):
            if end not in (*INFINITIES, ZERO) and 0 < abs(piece.sample(case, share).ball(piece.integrand)) < tiny:
                return True
    return False


def _largest_rate(integral: Integral, case: Case) -> float:
    """Returns N, where exp(-N) is about the least that a frequency, a rate or an order can make a part of the integral.

    A frequency acts together with a length, so N is the product of the two largest scales. An exponential of a square
    lets one scale act twice. A wave feels poles as far as pi times a length, which may itself be made of two scales.
    """
    integrand = split_constant(integral.integrand, X)[1]
    parts = (part for node in varying_nodes(integrand) for part in node.arguments if not varies(part))
    constants = dict.fromkeys([*parts, *(end for end in integral.ends if end not in INFINITIES)])
    sizes = (abs(case.ball(each)).mid() for each in constants)
    scales = sorted((min(float(each.max(1 / each)), MOST_BITS) for each in sizes if each > 0), reverse=True)
    first, second, third, *_ = [*scales, 1, 1, 1]
    is_gaussian = any(degree(node.argument) == 2 for node in calls(integrand, "exp", "erf"))
    has_waves = calls(to_primitives(integrand), "sin", "cos", "besselj", "bessely") or IMAGINARY_UNIT in nodes(
        integrand
    )
    return first * (first if is_gaussian else second) * (2 * third if has_waves else 1)
