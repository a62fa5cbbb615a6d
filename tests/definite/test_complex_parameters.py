"""Complex parameters and limits. Each value is compared with mpmath's quadrature at complex settings."""

from random import Random

import pytest
import sympy

import symint
from tests.wrong_values.complexes import judge, quadrature

PATIENT = {"timeout": 60, "using": ["rules"]}


@pytest.mark.parametrize(
    ("integrand", "low", "high", "assume", "conditions"),
    [
        ("exp(-a*x)", "0", "oo", "a complex", ["re(a) > 0"]),
        ("exp(-a*x)", "0", "oo", "re(a) > 1", []),
        ("exp(-a*x)*cos(b*x)", "0", "oo", "a, b complex", ["re(a) > Abs(im(b))"]),
        ("x**(a - 1)*exp(-b*x)", "0", "oo", "a, b complex", ["re(a) > 0", "re(b) > 0"]),
        ("exp(-a*x**2 + b*x)", "-oo", "oo", "a, b complex", ["re(a) > 0"]),
        ("exp(-x**2/a**2)", "-oo", "oo", "a complex", ["im(a)**2 < re(a)**2"]),
        ("exp(-I*a*x - Abs(x))", "-oo", "oo", "a complex", ["Abs(im(a)) < 1"]),
        ("(exp(-a*x) - exp(-b*x))/x", "0", "oo", "a, b complex", ["re(a) > 0", "re(b) > 0"]),
        ("1/(x**2 + a**2)", "0", "oo", "a complex", ["re(a) != 0"]),
        ("exp(I*a*x)", "0", "oo", "a complex", ["im(a) > 0"]),
        ("1/x", "1", "a", "a complex", ["re(a) > 0"]),
        ("1/x", "-1 - I", "-1 + I", [], []),
        ("sqrt(x)", "-1 - I", "-2 + 3*I", [], []),
    ],
)
def test_a_value_holds_off_the_real_axis(integrand, low, high, assume, conditions):
    result = symint.integrate(integrand, ("x", low, high), assume=assume, **PATIENT)
    assert sorted(result.conditions) == conditions
    result.conditions.extend([assume] * ("re(" in assume))
    assert judge([integrand, low, high], result, Random(0), settings=2) == "right"


@pytest.mark.parametrize("integrand", ["abs(x + a) exp(-x)", "exp(-x) conjugate(a)", "sin(a x)/x"])
def test_what_is_not_analytic_needs_a_real_parameter(integrand):
    assert symint.integrate(integrand, ("x", 0, "oo"), assume="re(a) > 0", **PATIENT).conditions == ["a real"]


def test_a_pole_above_the_path():
    value = symint.integrate("1/(x - z)", ("x", 0, 1), assume="im(z) > 0", **PATIENT).to_sympy()
    for pole in map(sympy.sympify, ["1/2 + I/4", "-2 + 3*I"]):
        truth = quadrature(1 / (sympy.Symbol("x") - pole), sympy.S.Zero, sympy.S.One)
        assert complex(value.subs(*value.free_symbols, pole)) == pytest.approx(truth)


def test_a_pole_on_a_complex_path():
    result = symint.integrate("1/(x - I)", ("x", 0, "3 I"), **PATIENT)
    assert (result.status, result.warnings[0]["message"]) == ("diverges", "the integral diverges at x = I")


def test_a_claim_is_continued_only_if_it_is_analytic():
    claims = [
        symint.verify("exp(-s x)", each, ("x", 0, "oo"), assume="re(s) > 0", timeout=60) for each in ("1/s", "1/abs(s)")
    ]
    assert [(each.verdict, each.conditions) for each in claims] == [("proved", []), ("proved", ["s real"])]


@pytest.mark.parametrize(("assume", "conditions"), [("a complex", ["a**2 != -1"]), ("re(a) > 0", [])])
def test_a_resonance_off_the_real_axis_is_left_out(assume, conditions):
    assert symint.integrate("exp(a x) sin(x)", ("x", 0, 1), assume=assume, **PATIENT).conditions == conditions


def test_divergence_for_real_parameters_refutes_only_what_no_complex_one_mends():
    assert symint.verify("exp(I a x)", "I/a", ("x", 0, "oo"), assume="a complex", timeout=60).verdict != "refuted"
    assert symint.verify("a/x", "1", ("x", 0, 1), assume="a complex", timeout=60).verdict == "refuted"
