"""Values of the parameters that fill no cell, and at which an answer is undefined or jumps."""

from fractions import Fraction

import pytest
import sympy

import symint
from tests import oracle
from tests.settings import meets

STEP = Fraction(1, 10**20)


def solved(integrand, assume=()):
    result = symint.integrate(integrand, "x", assume=assume, using=["rules"], timeout=60)
    assert result.status == "solved"
    return result


def is_allowed(setting, result):
    return all(meets(setting, condition) for condition in result.conditions)


@pytest.mark.parametrize(
    ("integrand", "special", "nearby", "place"),
    [
        ("x*sqrt(1 + b/x**2)", {"b": 0}, {"b": 1}, 1),
        ("x*sqrt(a + b/x**2)", {"a": 4, "b": 0}, {"a": 4, "b": -1}, 1),
        ("sqrt(1 + (a - b)*x)/x", {"a": 2, "b": 2}, {"a": 0, "b": 2}, -1),
        ("sqrt(1 + b*exp(x))", {"b": 0}, {"b": 1}, 1),
        ("1/(1 + b*x - c**2*x**2)", {"b": -2, "c": 0}, {"b": 0, "c": 2}, 3),
        ("LambertW(a/x)/x**5", {"a": 0}, {"a": 1}, 1),
        ("1/sqrt(1 - m*sin(x)**2)", {"m": 1}, {"m": 0}, 2),
        ("1/sqrt(1 + b*x**2 + x**4)", {"b": -2}, {"b": 2}, 3),
    ],
)
def test_an_answer_is_defined_wherever_its_conditions_hold(integrand, special, nearby, place):
    result = solved(integrand)
    assert oracle.is_real(integrand, special | {"x": place})
    assert not is_allowed(special, result)
    assert is_allowed(nearby, result)
    assert not oracle.differs(integrand, result.antiderivative, nearby | {"x": place})


@pytest.mark.parametrize(
    ("integrand", "special", "nearby", "place"),
    [
        ("x*acsch(a*x + b)", {"a": 1, "b": 0}, {"a": 1, "b": 1}, 0),
        ("(x + c)*acsch(x + b)", {"b": 2, "c": 2}, {"b": 2, "c": 0}, -2),
        ("(x + a)/Abs(x + b)", {"a": 1, "b": 1}, {"a": 0, "b": 1}, -1),
        ("(a + b*cos(x))/sqrt(1 - cos(x))", {"a": 1, "b": -1}, {"a": 1, "b": 1}, 0),
        ("(a + b*cosh(x))/sqrt(cosh(x) - 1)", {"a": 1, "b": -1}, {"a": 1, "b": 1}, 0),
    ],
)
def test_a_jump_at_a_pole_that_cancels_is_left_out(integrand, special, nearby, place):
    result = solved(integrand)
    before, after = (oracle.value(result.antiderivative, special | {"x": place + side}) for side in (-STEP, STEP))
    assert is_allowed(special, result) == (abs(after - before) < 1e-10)
    assert is_allowed(nearby, result)
    assert symint.verify(integrand, result.antiderivative, timeout=60).conditions == result.conditions


def test_a_root_that_acts_as_a_step_at_a_whole_exponent_gets_a_warning():
    answer = "x*(a*n + a + b*n*x^n)*(a + b*x^n)^(-1 - 1/n)/(a^2*(n + 1))"
    verification = symint.verify("(a + b*x^n)^(-2 - 1/n)", answer, timeout=60)
    assert verification
    assert "discontinuous" in [each["code"] for each in verification.warnings]


@pytest.mark.parametrize(
    ("pole", "conditions"),
    [
        ("abs(x) - a x", {"a != 1", "a != -1"}),
        ("atan(a x)", {"a != 0"}),
        ("x^n - 1", {"n != 0"}),
        ("exp(a x) - exp(b x)", {"a != b"}),
        ("1 - tanh(1000 x^2 + a x)", set()),
        ("exp(a x) + 1", set()),
    ],
)
def test_verify_lists_the_values_at_which_a_pole_fills_an_interval(pole, conditions):
    verification = symint.verify("1", f"x + 0/({pole})", timeout=60)
    assert verification
    assert set(verification.conditions) == conditions


@pytest.mark.parametrize(
    ("integrand", "assume"),
    [
        ("sqrt(1 + b x)/x", ["b > 0"]),
        ("1/sqrt(1 - m sin(x)^2)", ["m < 1"]),
        ("(x + a)/abs(x)", []),
        ("1/(sqrt(1 + b x) - 1)", ["b < 0"]),
        ("exp(b x) sin(x)", []),
        ("exp(b x) sin(x)", ["re(b) > 0"]),
        ("exp(b x) sin(x)", ["b complex", "b^2 != -1"]),
    ],
)
def test_no_needless_condition_is_added(integrand, assume):
    assert solved(integrand, assume).conditions == []


@pytest.mark.parametrize(
    ("integrand", "assume", "condition"),
    [
        ("exp(b x) sin(x)", ["b complex"], "b**2 != -1"),
        ("exp(b x) sin(x)", ["im(b) > 0"], "b**2 != -1"),
        ("exp(b x) sin(a x)", ["b complex", "a > 0"], "a**2 + b**2 != 0"),
        ("exp((b + I a) x)", ["b complex", "a > 0"], "a*I + b != 0"),
        ("exp(exp(b) x - x)", ["b complex"], "exp(b) != 1"),
    ],
)
def test_a_pole_at_a_complex_parameter_is_listed(integrand, assume, condition):
    result = solved(integrand, assume)
    assert condition in result.conditions
    assert condition in symint.verify(integrand, result.antiderivative, assume=assume, timeout=60).conditions


def test_a_plain_sympy_symbol_has_complex_poles_too():
    b, x = sympy.symbols("b x")
    assert symint.integrate(sympy.exp(b * x) * sympy.sin(x), x, timeout=60).conditions == ["b**2 != -1"]


def test_a_pole_with_many_roots_is_tried_where_a_parameter_is_zero():
    pole = "(x/(d x^3 + c)^(1/3))^2 - (x/(d x^3 + c)^(1/3))/d^(1/3)"
    assert "c != 0" in symint.verify("1", f"x + 0/({pole})", assume=["d > 0"], timeout=60).conditions
