"""F(b) - F(a) must be the area under f, at any scale and for any parameters that the conditions allow."""

from fractions import Fraction
from random import Random
from types import SimpleNamespace

import pytest
import sympy

import symint
from symint.engine import rules
from tests import oracle
from tests.areas import CHECKED, FAILURES, Finding, compare, referee
from tests.random_integrands import run_case
from tests.settings import meets


@pytest.mark.parametrize(
    ("integrand", "answer", "conditions", "warnings", "outcome"),
    [
        ("sign(x - a)", "Abs(x - a)", [], [], "right"),
        ("sign(x - a)", "x*sign(x - a)", [], [], "unwarned jump"),
        ("sign(x - a)", "x*sign(x - a)", [], ["discontinuous"], "warned jump"),
        ("sign(x - a)", "x", [], ["discontinuous"], "wrong derivative"),
        ("10**12 + Abs(sin(x))", "10**12*x - cos(x)*sign(sin(x))", [], [], "unwarned jump"),
        ("exp(-x)*Abs(x - 30)", "(29 - x)*exp(-x)*sign(x - 30)", [], [], "unwarned jump"),
        ("10**(-12)/(5 + 3*cos(x))", "atan(tan(x/2)/2)/(2*10**12)", [], [], "unwarned jump"),
        ("x**n*Abs(x)", "x**(n + 2)/(n + 2)", ["n != -2", "n integer"], [], "wrong derivative"),
        ("Abs(x**2 + a)", "x**3/3 + a*x", ["a > 0"], [], "right"),
        ("Abs(x**2 + a)", "x**3/3 + a*x", ["a < 1/100"], [], "wrong derivative"),
        ("1/(x - a)**2 + log(Abs(x))", "1/(a - x) + x*log(Abs(x)) - x + sign(x)", [], [], "right"),
        ("Piecewise((log(x), x > 1), (0, True))", "Piecewise((x*log(x) - x, x > 1), (-1, True))", [], [], "right"),
        ("sqrt(-1 - x**2)", "x", [], [], "unchecked"),
    ],
)
def test_the_referee_tells_the_faults_apart(integrand, answer, conditions, warnings, outcome):
    notices = [{"code": code} for code in warnings]
    result = SimpleNamespace(status="solved", antiderivative=answer, conditions=conditions, warnings=notices)
    assert referee(integrand, result, Random(0)).outcome == outcome


@pytest.mark.parametrize(
    ("integrand", "low", "high", "setting"),
    [
        ("Abs(x**2 + a*x + 9)", -9, 2, {"a": 7}),
        ("Abs(x**2 + a*x + 9)", -9, 2, {"a": 6}),
        ("Abs(x**2 + a*x + 9)", -9, 2, {"a": 1}),
        ("Abs(x**2 + a*x + b)", -1, 6, {"a": -5, "b": 1}),
        ("Abs(a*sin(x) + 10)", -8, 9, {"a": 25}),
        ("Abs(a*sin(x) + 10)", -8, 9, {"a": -3}),
        ("x**m*sqrt(a**2 + 2*a*b*x + b**2*x**2)", -3, 1, {"m": 2, "a": 1, "b": 2}),
        ("x**m*sqrt(a**2 + 2*a*b*x + b**2*x**2)", 1, 4, {"m": Fraction(1, 2), "a": -5, "b": 2}),
        ("10**(-12)/(2 + cos(x))", -4, 10, {}),
        ("exp(-x)*Abs(x - 30)", 29, 31, {}),
        ("10**12 + Abs(sin(x))", 3.14159, 3.1416, {}),
        ("sign(x - 1)", 0, 2, {}),
        ("x*floor(x)", -2.5, 3.5, {}),
        ("acot(2*x + 1)", -2, 1, {}),
        ("atan(tan(x))", -5, 6, {}),
        ("x**2*sin((a + d)*x)*cos((b + c)*x)", -1, 2, {"a": 1, "b": 2, "c": 3, "d": 5}),
        ("x**3*sin((a + c)*x)*cos(2*b*x)", -1, 2, {"a": 1, "b": 3, "c": 2}),
        ("x*Abs(cos(x))", -7, 8, {}),
        ("exp(-x)*Abs(sin(a*x + b))", -2, 5, {"a": -2, "b": 1}),
        ("exp(3*x)*sqrt(1 + sin(x))", -3, 0, {}),
        ("floor(x)*sin(x)", -2.5, 3.5, {}),
        ("Abs(x - a)*Abs(x - b)", -1, 4, {"a": 2, "b": 2}),
        ("Piecewise((1, x < 1), (log(x), x < 3), (0, True))", -1, 4, {}),
        ("x*Heaviside(x - a) + Max(x, 1) + ceiling(x)", -1.5, 3.5, {"a": 2}),
        ("sin(x - 1)**2/(2 + cos(x))", -4, 4, {}),
    ],
)
def test_the_answer_gives_the_area_across_its_breaks(integrand, low, high, setting):
    result = symint.integrate(integrand, "x", timeout=60)
    setting = {name: Fraction(value) for name, value in setting.items()}
    assert (result.status, result.warnings) == ("solved", [])
    assert all(meets(setting, condition) for condition in result.conditions)
    assert compare(integrand, result.antiderivative, low, high, **setting) is Finding.AGREES


def test_zeros_that_cannot_be_located_keep_their_sign_and_a_warning():
    integrand = "Abs(sin(x) + sin(pi*x) + 19/10)"
    result = symint.integrate(integrand, using=["rules"], timeout=60)
    assert [each["code"] for each in result.warnings] == ["discontinuous"]
    assert not oracle.differs(integrand, result.antiderivative, {"x": Fraction("23.51")})


@pytest.mark.slow
def test_the_referee_reads_a_sum_over_roots():
    answer = "RootSum(z**3 + z + 1, Lambda(z, log(x - z)/(3*z**2 + 1)), z)"
    assert compare("1/(x**3 + x + 1)", answer, 0, 2) is Finding.AGREES
    assert compare("2/(x**3 + x + 1)", answer, 0, 2) is Finding.WRONG


def test_a_whole_exponent_keeps_the_sign():
    x, n = sympy.Symbol("x"), sympy.Symbol("n", positive=True, integer=True)
    result = symint.integrate(x**n * abs(x), x)
    assert (result.conditions, result.warnings) == ([], [])
    assert compare("x**n*Abs(x)", result.antiderivative, -2, 1, n=Fraction(2)) is Finding.AGREES


def test_another_sources_jumps_are_cancelled_too(monkeypatch):
    for name in ("search", "_ask_briefly"):
        monkeypatch.setattr(rules, name, lambda *_, **__: None)  # so that SymPy answers
    result = symint.integrate("x*acot(x)", using=["rules", "sympy"], timeout=60)
    assert (result.source, result.warnings) == ("sympy+rules", [])
    assert compare(result.integrand, result.antiderivative, -3, 2) is Finding.AGREES


@pytest.mark.slow
@pytest.mark.parametrize("first", range(100_000, 100_300, 100))
def test_random_integrands(first):
    """`benchmarks/areas.py` runs the same cases with other seeds."""
    cases = [run_case(seed, timeout=1) for seed in range(first, first + 100)]
    assert [(integrand, assume, report) for integrand, assume, _, report in cases if report.outcome in FAILURES] == []
    assert sum(report.outcome in CHECKED for *_, report in cases) >= 80
