"""Each row of the table against mpmath, on and off the branch cuts."""

from fractions import Fraction

import pytest
import sympy

import symint
from symint.expression import call
from symint.expression.derivative import derivative
from symint.expression.functions import FUNCTIONS, VERSION_1, FunctionSpec
from symint.expression.primitives import to_primitives
from symint.numerics.balls import Evaluator
from symint.syntax.parser import parse
from symint.syntax.printing import to_text
from tests import oracle

ARGUMENTS = ["x", "I*x", "(x + I)/2"]
PLACES = [Fraction(place) for place in ("-2.7", "-0.4", "0.6", "3.1")]


def calls_of(name):
    return [to_text(call(name, parse(argument))) for argument in ARGUMENTS]


@pytest.mark.parametrize("name", VERSION_1)
def test_values_are_on_the_principal_branch(name):
    for text in calls_of(name):
        for place in PLACES:
            (ball,) = Evaluator(to_primitives(parse(text)))({"x": place}, 100)
            assert complex(ball) == pytest.approx(complex(oracle.value(text, {"x": place}))), (text, place)


@pytest.mark.parametrize("name", VERSION_1)
def test_derivatives_hold_along_the_real_line(name):
    for text in calls_of(name):
        slope = to_text(derivative(parse(text), "x"))
        assert not [place for place in PLACES if oracle.differs(slope, text, {"x": place})], text


@pytest.mark.parametrize("text", ["x**x", "2**x", "x**a", "(1 - x)**(2/3)", "x*sin(x)*exp(x)/(1 + x)"])
def test_derivatives_of_powers_and_products(text):
    assert oracle.is_antiderivative(to_text(derivative(parse(text), "x")), text, a=0.7)


@pytest.mark.parametrize(
    "text", ["gamma(x)", "factorial(I*x)", "binomial(x, 1/3)", "binomial(7/3, x)", "binomial(x, 3)"]
)
def test_the_gamma_functions(text):
    for place in PLACES:
        (value, rate) = Evaluator(to_primitives(parse(text)), to_primitives(derivative(parse(text), "x")))(
            {"x": place}, 100
        )
        assert complex(value) == pytest.approx(complex(oracle.value(text, {"x": place})))
        assert complex(rate) == pytest.approx(complex(oracle.slope(text, {"x": place})))


def test_a_new_function_is_one_spec_and_nothing_else(monkeypatch):
    monkeypatch.setitem(
        FUNCTIONS, "Shi", FunctionSpec("Shi", ("sinh(u)/u",), values={0: "0"}, parity="odd", ball="shi")
    )
    result = symint.integrate("Shi(x)", using=["rules"])
    assert (result.antiderivative, result.verification) == ("x*Shi(x) - cosh(x)", "proved")
    assert parse(result.latex) is parse(result.antiderivative)
    assert symint.integrate(sympy.Shi(x := sympy.Symbol("x")) * sympy.sinh(x) / x).to_sympy() == sympy.Shi(x) ** 2 / 2
    assert symint.verify("Shi(x)", "x*Shi(x)").verdict == "refuted"
