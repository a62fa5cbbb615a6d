"""Digits for tails of special functions, and for infinite ranges in three dimensions."""

from fractions import Fraction

import pytest
from flint import acb, arb

from symint.core.numerics.tails.entire_series import asymptotic_1f2, majorant
from symint.verification.quadrature import enclose, enclose_iterated
from tests import oracle
from tests.definite.test_digits import integral, read


# mpmath gave these values: the first along a ray, and the second from the integral that defines Struve's function.
@pytest.mark.parametrize(
    ("integrand", "value"),
    [
        ("airyai(-x)/(1 + x)", "0.433848572288149227"),
        ("struveh(0, x)/(1 + x**2)", "0.568474110528535357"),
        ("2*Abs(gamma(1/3 + I*x))**2/(1 + x**2)", "4.80628883300338336"),
    ],
)
def test_the_tail_of_a_special_function_is_enclosed(integrand, value):
    found = enclose([integral(integrand, 0, "oo")], {}, 56).value
    assert found.overlaps(acb(arb(value, 1e-16)))
    assert found.rel_accuracy_bits() >= 50


@pytest.mark.parametrize("parameters", ["1 3/2 3/2", "1/3 3/2 2", "-5/2 7/4 -1/3", "6 1/2 1/6"])
@pytest.mark.parametrize("place", [3, 11, 80])
def test_the_bounds_on_a_series_hold(parameters, place):
    a, *below = numbers = list(map(Fraction, parameters.split()))
    series, point = f"hyper(({a},), ({below[0]}, {below[1]}), u)", {"w": place, "u": Fraction(-(place**2), 4)}
    value, error = asymptotic_1f2(numbers, 12)
    assert oracle.value(f"Abs({series} - ({value})) - ({error})", point, 60) < 0
    assert oracle.value(f"Abs({series}) - {majorant([a], below)}", {"u": place**2}, 30) < 0


# These values come from Gauss's rule in NumPy, on a fine grid of boxes.
@pytest.mark.parametrize(
    ("integrand", "limits", "bits", "value"),
    [
        ("exp(-z*(1 + x*y))*log(1 + x + y*z)", ("0 1", "0 1", "0 oo"), 36, 0.473231946619124),
        ("exp(-x**2 - y**2 - z**2)/(1 + x**2 + 2*y**2 + 3*z**4)", ("-oo oo",) * 3, 26, 2.20701439132480),
        ("exp(-x**4 - y**4 - z**4 - x*y*z)", ("-oo oo",) * 3, 10, 6.07637847938347),
    ],
)
def test_an_infinite_range_in_three_dimensions_is_enclosed(integrand, limits, bits, value):
    outer = [(name, *map(read, ends.split())) for name, ends in zip("yz", limits[1:], strict=True)]
    found = enclose_iterated(integral(integrand, *limits[0].split()), outer, {}, bits).value
    assert found.overlaps(acb(arb(value, 1e-13)))
    assert found.rel_accuracy_bits() >= bits - 6
