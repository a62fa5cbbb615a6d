"""A step or an inequality has a meaning only where its arguments are real."""

import pytest

import symint

PATIENT = {"using": ["rules"], "timeout": 60}


@pytest.mark.parametrize(
    ("integrand", "low", "high"),
    [
        ("Heaviside(x + I)", -1, 1),
        ("Max(x, I)", -1, 1),
        ("Min(sqrt(x), 1/2)", -1, 1),
        ("Heaviside(log(x))", -1, 2),
        ("Heaviside(x + I)/x", 0, 1),
        ("Piecewise((1/x, sqrt(x) < 2), (0, True))", -1, 1),
        ("Heaviside(x)", 0, "1 + I"),
    ],
)
def test_nothing_is_claimed_where_complex_numbers_are_compared(integrand, low, high):
    assert symint.integrate(integrand, ("x", low, high), **PATIENT).status == "not_found"


def test_a_multiple_integral_that_compares_complex_numbers_has_no_digits():
    assert symint.integrate("Max(x*y, I)", ("x", 0, 1), ("y", 0, 1), **PATIENT).status == "not_found"


@pytest.mark.parametrize(
    "integrand", ["Piecewise((Max(sqrt(x), 1/2), x > 0), (0, True))", "Heaviside(x)*Max(sqrt(x), 1/2)"]
)
def test_a_comparison_that_is_switched_off_need_not_be_real(integrand):
    assert symint.integrate(integrand, ("x", -1, 1), **PATIENT).value == "17/24"


@pytest.mark.parametrize("integrand", ["Max(sqrt(a), x)", "x*Heaviside(sqrt(a))"])
def test_a_condition_keeps_a_compared_parameter_real(integrand):
    assert symint.integrate(integrand, ("x", -1, 1), **PATIENT).conditions in (["a > 0"], ["a >= 0"])
