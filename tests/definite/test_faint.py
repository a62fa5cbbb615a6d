"""A part of an integral that quadrature cannot feel still changes its closed form."""

import mpmath
import pytest
import sympy

import symint


def solve(integrand, low, high, timeout=5):
    return symint.integrate(integrand, ("x", low, high), using=["rules"], timeout=timeout)


@pytest.mark.parametrize(
    ("integrand", "low", "high", "value"),
    [
        ("exp(x*exp(-1000))", 0, 1, "exp(1000)*(exp(exp(-1000)) - 1)"),
        ("x^2/(1 + exp(1000*x))", -1, 1, "1/3"),
        ("floor(x + cos(exp(-1000)))", 0, 2, "2*cos(exp(-1000)) + 1"),
        ("exp(-x^2/2)*sqrt((x - 50)^2)/(50 - x)", "-oo", "oo", "sqrt(2*pi)*erf(25*sqrt(2))"),
        ("1/x", "10^(-70)", 1, "70*log(10)"),
        ("1/(x - 1)^2", 0, "1 - 10^(-130)", "10**130 - 1"),
        ("sign(x) + sign(x - 10^(-70))", -1, 1, "-2/10**70"),
        ("sin(x)^2020/(sin(x)^2020 + cos(x)^2020)", 0, "pi/2", "pi/4"),
        ("x^100001*cos(cos(x))", -1, 1, "0"),
    ],
)
def test_the_value_is_right_to_a_thousand_digits(integrand, low, high, value):
    result = solve(integrand, low, high)
    assert result.status == "solved"
    with mpmath.workdps(1_500):
        found, expected = (sympy.lambdify([], sympy.sympify(each), "mpmath")() for each in (result.value, value))
        assert abs(found - expected) < mpmath.mpf(10) ** -1_000


@pytest.mark.slow
@pytest.mark.parametrize(
    ("integrand", "low", "high"),
    [
        ("tanh(500*x^2)", 1, 2),  # constant, to its samples
        ("erf(30*x^3 + sin(x))", 1, 2),
        ("sin(sin(x + exp(-10^5)))", -1, 1),  # odd, to its samples
        ("sin(sin(x))*Heaviside(x + 1 - 10^(-50))", -1, 1),
        ("1 + x^x/10^150", 0, 1),  # 1, to its digits
        ("exp(-x^2)*sqrt(1 + x^2*Heaviside(x - 30))", 0, "oo"),  # a Gaussian, but for its tail
        ("abs(x^5 - x - 1)", 0, 2),  # its break has no closed form
        ("sign(x^5 - x - 1)/x", 1, 2),
    ],
)
def test_no_closed_form_is_taken_from_a_neighbour_of_the_integral(integrand, low, high):
    assert solve(integrand, low, high, timeout=1).status in ("approximate", "not_found", "timeout")


def test_a_break_without_a_closed_form_leaves_the_digits():
    result = solve("abs(x^5 - x - 1)", 0, 2)
    root = mpmath.findroot(lambda x: x**5 - x - 1, 1)
    assert result.status == "approximate"
    assert float(result) == pytest.approx(mpmath.quad(lambda x: abs(x**5 - x - 1), [0, root, 2]), rel=1e-12)


def test_terms_that_nearly_cancel_have_their_digits():
    assert solve("exp(exp(-5000)) - 1", 0, 1).decimal == mpmath.nstr(mpmath.exp(-5000), 15)
    assert solve("exp(exp(-10^5)) - 1", 0, 1, timeout=1).decimal is None


@pytest.mark.parametrize(
    ("integrand", "value"),
    [("x", "erf(40)/2"), ("x", "cos(exp(-10^5))/2"), ("1 + x^x/10^150", "1"), ("tanh(500 + x^2)", "1")],
)
def test_a_value_that_is_faintly_off_is_not_accepted(integrand, value):
    assert not symint.verify(integrand, value, ("x", 0, 1), timeout=1).accepted
