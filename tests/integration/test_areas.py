"""F(b) - F(a) must be the area under f, at any scale and for any parameters that the conditions allow."""

from random import Random
from types import SimpleNamespace

import pytest

from tests.areas import referee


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
