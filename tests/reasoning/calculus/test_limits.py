"""Limits and series."""

import pytest
import sympy

from symint.core.expression import INFINITY
from symint.core.expression.collecting import collect
from symint.core.syntax.parser import parse
from symint.core.syntax.printing import to_text
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.calculus.cases import Case
from symint.reasoning.calculus.limits import limit, series


def no_parameters():
    return Case(Assumptions.of(), {})


@pytest.mark.parametrize(
    ("function", "place", "side", "expected"),
    [
        ("(sin(x) - x)/x^3", "0", 1, "-1/6"),
        ("x^x", "0", 1, "1"),
        ("atan(1/x)", "0", -1, "-pi/2"),
        ("floor(x)", "2", -1, "1"),
        ("log(I*x - 1)", "0", -1, "-I*pi"),
        ("gamma(x) - 1/x", "0", 1, "-EulerGamma"),
        ("(1 + 2/x)^x", "oo", -1, "exp(2)"),
        ("exp(x)*(exp(1/x - exp(-x)) - exp(1/x))", "oo", -1, "-1"),
        ("(3^x + 5^x)^(1/x)", "oo", -1, "5"),
        ("log(log(x*exp(x*exp(x)) + 1)) - x - log(x)", "oo", -1, "0"),
        ("x*exp(x^2)*(1 - erf(x))", "oo", -1, "1/sqrt(pi)"),
        ("sin(x)/x + Si(x)", "oo", -1, "pi/2"),
        ("exp(1/x)", "0", 1, "infinite"),
        ("x + sin(x)", "oo", -1, "infinite"),
        ("sin(1/x)", "0", 1, "oscillating"),
    ],
)
def test_limits(function, place, side, expected):
    found = limit(collect(parse(function)), INFINITY if place == "oo" else parse(place), side, no_parameters())
    assert sympy.sympify(to_text(found.value) if found.kind == "finite" else found.kind) == sympy.sympify(expected)


@pytest.mark.parametrize("function", ["x^x", "sqrt(sin(x))", "log(1 - cos(x))", "1/(exp(x) - 1)", "acos(1 - x)"])
def test_series_agree_with_sympys(function):
    x = sympy.Symbol("x", positive=True)
    terms = series(collect(parse(function)), 3, no_parameters())
    total = sympy.sympify(" + ".join(f"({to_text(c)})*x**({to_text(k)})" for k, c in terms.items()), {"x": x})
    expected = sympy.sympify(function, {"x": x}).series(x, 0, 4).removeO()
    kept = sum(
        term
        for term in sympy.Add.make_args(expected.expand())
        if term.as_coeff_exponent(x)[1] <= 3 or term.has(sympy.log)
    )
    assert sympy.expand(total - kept) == 0
