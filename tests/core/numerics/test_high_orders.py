"""Special functions have values at high orders where that is quick, and none where it is not."""

import mpmath
import pytest

from symint.core.expression.primitives import to_primitives
from symint.core.numerics.balls import midpoint, value_at
from symint.core.syntax.parser import parse


def ball(text):
    return value_at(to_primitives(parse(text)), {}, 600)


@pytest.mark.parametrize(
    ("text", "reference"),
    [
        ("zeta(501) - 1", lambda: mpmath.zeta(501, 2)),
        ("zeta(2000, 3/4)", lambda: mpmath.zeta(2000, 0.75)),
        ("polygamma(100, 3/2)", lambda: mpmath.polygamma(100, 1.5)),
        ("polygamma(100, -3/2)", lambda: mpmath.polygamma(100, -1.5)),
        ("polylog(400, 999999/10^6) - 999999/10^6", lambda: mpmath.mpf("0.999999") ** 2 / 2**400),
        ("polylog(101, -1) + 1", lambda: 1 - mpmath.altzeta(101)),
        ("besselj(1000, 30)", lambda: mpmath.besselj(1000, 30)),
        ("besselk(2, 300)", lambda: mpmath.besselk(2, 300)),
        ("besselk(1, 10^6)*exp(10^6)", lambda: mpmath.besselk(1, 10**6) * mpmath.exp(10**6)),
        ("besseli(3, -10^6)/exp(10^6)", lambda: mpmath.besseli(3, -(10**6)) / mpmath.exp(10**6)),
        ("uppergamma(1000, 900)", lambda: mpmath.gammainc(1000, 900)),
        ("hermite(1000, 1/2)", lambda: mpmath.hermite(1000, 0.5)),
    ],
)
def test_a_quick_order_has_its_value(text, reference):
    found = ball(text)
    with mpmath.workdps(200):
        middle = midpoint(found.real)
        assert abs(mpmath.mpf(middle.numerator) / middle.denominator / reference() - 1) < 1e-40
    assert found.rel_accuracy_bits() > 130


@pytest.mark.parametrize("text", ["polylog(400, 3)", "zeta(2, -10^5 - 1/2)", "zeta(1/2 + 10^4*I)", "besselk(10^4, 2)"])
def test_a_slow_one_has_none(text):
    assert not ball(text).is_finite()
