import pytest
import sympy
from hypothesis import assume, given
from hypothesis import strategies as st

from symint.core.algebra.kernels import Rewriter
from symint.core.algebra.normal_form import normal_form
from symint.core.expression.derivative import derivative
from symint.core.expression.limits import TooLargeError, UndefinedError
from symint.core.expression.primitives import to_primitives
from symint.core.syntax.parser import parse
from symint.core.syntax.printing import to_text
from symint.learning.corpus.generators import paper_function, paper_space_size
from tests import oracle
from tests.support import data_rows, texts


# Trained models depend on these exact spellings. If one has to change, so does NORMAL_FORM_VERSION.
@pytest.mark.parametrize(
    ("normal", "spellings"),
    [
        ("sin(x)", ["tan(x)*cos(x)", "2*sin(x/2)*cos(x/2)", "cos(x - pi/2)", "sin(2*x)*sec(x)/2", "-sin(-x)"]),
        ("1/cos(x)**2", ["sec(x)**2", "1 + tan(x)**2", "2/(1 + cos(2*x))", "1/((1 - sin(x))*(1 + sin(x)))"]),
        ("cos(x)/sin(x)**2", ["cot(x)*csc(x)", "cos(x)/(1 - cos(x)**2)", "(cot(x/2)**2 - tan(x/2)**2)/4"]),
        ("x**(5/6)", ["sqrt(x)*cbrt(x)", "x/x**(1/6)", "cbrt(sqrt(x**5))", "exp(5*log(x)/6)"]),
        ("exp(2*x)", ["exp(x)**2", "cosh(2*x) + sinh(2*x)", "sqrt(E**(4*x))", "exp(2*x + 1)/E"]),
        ("log(x) + 1", ["log(E*x)", "1 - log(1/x)", "2*log(sqrt(x)) + sin(x)**2 + cos(x)**2"]),
        ("n*exp(x)*(2*x + 1)/(2*sqrt(x))", ["n*sqrt(x)*exp(x) + n*exp(x)/(2*sqrt(x))"]),
    ],
)
def test_spellings_of_one_function_agree(normal, spellings):
    assert {to_text(normal_form(parse(spelling))) for spelling in spellings} == {normal}


@pytest.mark.slow
@given(
    st.integers(0, paper_space_size(5) - 1).map(paper_function),
    st.sampled_from([sympy.expand, sympy.together, sympy.factor, lambda expression: expression.rewrite(sympy.tan)]),
)
def test_sympy_cannot_respell_a_paper_integrand_into_another_form(function, respell):
    integrand = derivative(function, "x")
    respelled = str(respell(sympy.sympify(to_text(integrand))))
    assert normal_form(parse(respelled)) is normal_form(integrand)


@pytest.mark.slow
def test_mathematica_spellings_agree_with_ours():
    for row in data_rows("kubota_test.csv"):
        assert normal_form(parse(row["integrand"])) is normal_form(derivative(parse(row["antiderivative"]), "x"))


@given(
    texts(functions=["sqrt", "cbrt", "log", "exp", "Abs", "sign", "sin", "cos"], leaves=["x", "x", "a", "2", "(-1)"])
)
def test_rewriting_keeps_values_at_negative_points_too(text):
    try:
        rewritten = to_text(Rewriter()(to_primitives(parse(text))))
    except (UndefinedError, TooLargeError):
        assume(False)
    for point in ({"x": 0.7, "a": -1.3}, {"x": -1.9, "a": 0.4}, {"x": -0.3, "a": -0.8}):
        assert oracle.same_value(text, rewritten, point), rewritten


def test_gives_up_rather_than_expand_without_end():
    with pytest.raises(TooLargeError):
        normal_form(parse("(x + a + b + c + d)**200"))
