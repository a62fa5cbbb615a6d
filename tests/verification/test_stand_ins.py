"""Warnings and conditions for answers in elliptic integrals and Appell's function, also where those have no value."""

import pytest

import symint

APPELL = "x*appellf1(1/2, -1/5, 1, 3/2, -x**2, x**2/2)/2"
THIRD_KIND = "sign(sin(x))*re(elliptic_pi(3, asin(sqrt(cos(x) + 1)/sqrt(2)), -2))"


@pytest.mark.parametrize(
    ("integrand", "candidate", "codes"),
    [
        ("(1 + x**2)**(1/5)/(2 - x**2)", APPELL, {"not_real"}),
        ("(1 + x**2)**(1/5)/(2 - x**2)", f"re({APPELL})", set()),
        ("(1 + x**2)**(1/5)/(2 - x**2)", f"re({APPELL}) + sign(x - 5)", {"discontinuous"}),
        ("(1 + x**2)**(1/5)/(2 + x**2)", "x*appellf1(1/2, -1/5, 1, 3/2, -x**2, -x**2/2)/2", set()),
        # An argument reaches 1 where the cosine turns back.
        (
            "(2 + cos(x))**(1/3)",
            "-sqrt(2)*sin(x)*appellf1(1/2, -1/3, 1/2, 3/2, -cos(x) - 1, cos(x)/2 + 1/2)/sqrt(1 - cos(x))",
            {"discontinuous"},
        ),
        # The arguments are infinite at a right angle.
        (
            "(2 + tan(x)**2)**(1/5)*cos(x)**2",
            "2**(1/5)*tan(x)*appellf1(1/2, -1/5, 2, 3/2, -tan(x)**2/2, -tan(x)**2)",
            {"discontinuous"},
        ),
        ("1/((1 + 3*cos(x))*sqrt(2 + cos(x)))", THIRD_KIND, {"discontinuous"}),
        ("1/((1 - 2*sin(x)**2)*sqrt(1 + sin(x)**2))", "elliptic_pi(2, x, -1)", {"not_real"}),
        ("1/((1 - 2*sin(x)**2)*sqrt(1 + sin(x)**2))", "re(elliptic_pi(2, x, -1))", set()),
    ],
)
def test_a_function_without_values_hides_no_fault(integrand, candidate, codes):
    verification = symint.verify(integrand, candidate, "x", timeout=120)
    assert verification.accepted
    assert {each["code"] for each in verification.warnings} == codes


def test_a_pole_between_steps_is_excluded_on_each_side():
    conditions = symint.verify("1", "(a*x + Abs(x))/(a + sign(x))", "x").conditions
    assert sorted(conditions) == ["a != -1", "a != 1"]


def test_a_coefficient_is_excluded_if_an_elliptic_integral_jumps_without_it():
    c, s = "Abs(cos(x))", "sign(cos(x))"
    arguments = f"asin(sin(x)/({c} + 1)), (a - b*{s})/(a + b*{s})"
    roots = f"sqrt((a*{c} + b*{s})/((a + b*{s})*({c} + 1)))*sqrt({c}/({c} + 1))*sqrt(a + b*sec(x))"
    integrals = f"(b - a*{s})*{s}*elliptic_f({arguments}) + 2*a*elliptic_pi(-1, {arguments})"
    candidate = f"2*{roots}*({integrals})*({c} + 1)/(a*cos(x) + b)"
    conditions = symint.verify("sqrt(a + b*sec(x))", candidate, "x", timeout=120).conditions
    assert sorted(conditions) == ["a != b", "a + b != 0", "b != 0"]
