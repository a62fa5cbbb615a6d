"""Each row of the table against mpmath, on and off the branch cuts."""

from fractions import Fraction

import pytest
import sympy

import symint
from symint.core.expression import call
from symint.core.expression.collecting import collect
from symint.core.expression.derivative import derivative
from symint.core.expression.functions import FUNCTIONS, FunctionSpec
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.balls import Evaluator
from symint.core.syntax.parser import parse
from symint.core.syntax.printing import to_latex, to_text
from symint.models.known_functions import VERSION_1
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


@pytest.mark.parametrize(
    "text",
    [
        *("Shi(x)", "Chi(x)", "LambertW(x)", "airyai(x)", "airybiprime(x)", "polylog(3, I*x)", "polylog(12, x/4)"),
        *("elliptic_f(x, 1/3)", "elliptic_e(x, -2)", "elliptic_f(asin(x), 1/20)", "elliptic_pi(1/4, x, 1/3)"),
        *("hyper((1/3, 1/2), (7/4,), x)", "hyper((), (1/3,), x)", "hyper((1, 1, 1/3), (2, 5/2), x/4)"),
        *("appellf1(1/2, 1/3, -1/4, 3/2, x/5, -x/7)", "uppergamma(1/3, x)", "expint(5/2, x)", "besselk(1/3, x)"),
        *("legendre(5, x)", "chebyshevt(4, x)", "chebyshevu(3, x)", "hermite(6, x)", "laguerre(3, x)"),
    ],
)
def test_special_functions_have_their_values_slopes_and_spellings(text):
    expression = parse(text)
    for place in PLACES:
        value, rate = Evaluator(to_primitives(expression), to_primitives(derivative(expression, "x")))(
            {"x": place}, 100
        )
        assert complex(value) == pytest.approx(complex(oracle.value(text, {"x": place}, 20))), place
        assert complex(rate) == pytest.approx(complex(oracle.slope(text, {"x": place}, digits=30))), place
    assert parse(to_text(expression)) is parse(to_latex(expression)) is expression
    theirs, point = sympy.sympify(text), {"x": sympy.Rational(3, 5), "t": 1}
    assert complex(symint.integrate(theirs, "t").to_sympy().subs(point)) == pytest.approx(complex(theirs.subs(point)))


def test_a_new_function_is_one_spec_and_nothing_else(monkeypatch):
    def ball(z):
        return z.pi().sqrt() * (-z * z).exp() * z.erfi() / 2

    monkeypatch.setitem(FUNCTIONS, "dawson", FunctionSpec("dawson", ("1 - 2*u*dawson(u)",), parity="odd", ball=ball))
    result = symint.integrate("x*dawson(x)", using=["rules"])
    assert (result.antiderivative, result.verification) == ("x/2 - dawson(x)/2", "proved")
    assert parse(result.latex) is parse(result.antiderivative)
    assert symint.verify("dawson(x)", "x*dawson(x)").verdict == "refuted"


@pytest.mark.parametrize(
    "text", ["sign(floor(x))^2", "sign(floor(x)^2)", "sign(Max(x - 1, 0))^2", "sign(x - Abs(x))^2"]
)
def test_a_sign_that_is_zero_on_a_stretch_is_not_taken_for_one(text):
    assert oracle.value(to_text(collect(parse(text))), {"x": 0.5}) == 0
