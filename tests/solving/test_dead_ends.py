"""Hopeless integrals end early, and their look-alikes do not."""

import pytest

import symint


@pytest.mark.parametrize(
    ("integrand", "reduced"),
    [
        ("tan(x)/x", "tan(x)/x"),
        ("x^m/(exp(x) - 1)", "x**m/(exp(x) - 1)"),
        ("sqrt(sin(t))/(t + 1)", "sqrt(sin(t))/(t + 1)"),
        ("x^2*sec(a + x^2)", "x**2*sec(x**2 + a)"),
        ("1/(x*asin(x))", "cot(x)/x"),
        ("cos(x) + sec(x)/x", "sec(x)/x"),
    ],
)
def test_it_gives_up_and_says_why(integrand, reduced):
    result = symint.integrate(integrand, timeout=600)
    (warning,) = result.warnings
    assert (result.status, warning["code"]) == ("not_found", "dead_end")
    assert f" {reduced}," in warning["message"]


def test_it_still_proves_that_there_is_no_elementary_answer():
    assert symint.integrate("1/(x*(exp(x) + a))").elementary is False


@pytest.mark.parametrize(
    "integrand",
    [
        "x^2*tan(x)",  # a polynomial
        "x^3*sec(x^2)",  # one in x^2
        "sqrt(1 + cosh(x))/x",  # a sum of exponentials in disguise
        "sin(2*x)*sec(x)/x",
        "tan(x)*cos(x)^3/sqrt(x)",
        "(x^2 - 1)*tan(x)/(x - 1)",
        "sec(x)^2/x - tan(x)/x^2",  # two dead ends that cancel
        "x^4/((1 - x^2)^4*atanh(x))",
    ],
)
def test_a_look_alike_is_solved(integrand):
    assert symint.integrate(integrand, using=["rules"], timeout=60).status == "solved"
