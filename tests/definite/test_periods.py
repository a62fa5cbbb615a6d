"""Integrals whose limits or parameters may lie any number of periods apart."""

import math

import mpmath
import pytest
import sympy

import symint
from symint.core.syntax.parser import parse
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.calculus.cases import FAILS
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.oracle import Oracle
from symint.verification.values.periodic import require_continuous

x = sympy.Symbol("x")


@pytest.mark.parametrize(
    ("integrand", "assume"),
    [
        ("Abs(sin(x))", []),
        ("sqrt(1 - cos(x))", []),
        ("1/(2 + cos(x))", []),
        ("1/(1 + k*cos(x))**2", ["k > 0", "k < 1"]),
        ("Abs(cos(x) + 1/2)", []),
        ("Max(sin(2*k*x), 0)", ["k > 0"]),
    ],
)
def test_one_formula_serves_any_number_of_periods(integrand, assume):
    result = symint.integrate(integrand, ("x", 0, "t"), assume=assume, using=["rules"], timeout=30)
    assert (result.conditions, result.verification) == ([], "proved")
    height, value = (sympy.sympify(each).subs("k", sympy.S.Half) for each in (integrand, result.value))
    for end in (-7, 1, sympy.pi, 2 * sympy.pi, 110):
        turns = (count * math.copysign(math.pi / 3, end) for count in range(int(3 * abs(end) / sympy.pi) + 1))
        area = mpmath.quad(sympy.lambdify(x, height, "mpmath"), [*turns, float(end)])
        assert float(value.subs("t", end)) == pytest.approx(float(area), rel=1e-8)


@pytest.mark.parametrize(
    "antiderivative",
    [
        "-cos(x)*sign(sin(x))",  # It jumps.
        "3*floor(x/pi) - (-1)**floor(x/pi)*cos(x)",  # Its step is too high.
        "2*floor(x/pi) - cos(x)*sign(sin(x))",  # It is wrong at its joins.
        "2*floor(x/pi) - (-1)**floor(x/pi)*cos(x) + floor(x/7)",  # It jumps only after the first period.
    ],
)
def test_the_verifier_refuses_an_antiderivative_that_is_not_continuous_everywhere(antiderivative):
    integral = Integral(parse("Abs(sin(x))"), parse("0"), parse("t"))
    with pytest.raises(FAILS):
        require_continuous(integral, parse(antiderivative), parse("2*pi"), Oracle(Assumptions.of(), {}).case)


def test_a_whole_period_has_one_value_wherever_it_starts():
    result = symint.integrate("1/(2 + cos(x))", ("x", "a", "a + 2*pi"), using=["rules"], timeout=30)
    assert (result.value, result.conditions) == ("2*pi/sqrt(3)", [])


@pytest.mark.parametrize(("upper", "expected"), [("sqrt(a)", ["a >= 0"]), ("log(a)", ["a > 0"])])
def test_the_formula_for_all_periods_needs_real_limits(upper, expected):
    assert symint.integrate("Abs(sin(x))", ("x", 0, upper), using=["rules"], timeout=30).conditions == expected


def test_a_pole_in_the_period_still_bounds_the_limit():
    assert symint.integrate("tan(x)", ("x", 0, "t"), using=["rules"], timeout=30).conditions == ["Abs(t) < pi/2"]


@pytest.mark.parametrize(
    ("integrand", "upper", "expected"),
    [
        ("1/(1 + cos(a)*cos(x))", "pi", ["sin(a) != 0"]),
        ("exp(-x*cos(a))*cos(x*sin(a))", "oo", ["cos(a) > 0"]),
        ("1/(x**2 + 2*x*cos(a) + 1)", "1", ["sin(a) != 0"]),
    ],
)
def test_an_angle_is_left_out_only_where_the_value_fails(integrand, upper, expected):
    assert symint.integrate(integrand, ("x", 0, upper), using=["rules"], timeout=30).conditions == expected
