import pytest
import sympy

import symint
from symint.core.syntax.parser import parse
from symint.core.syntax.printing import to_latex, to_text
from symint.core.syntax.sympy_bridge import from_sympy, to_sympy

ROOT_SUM = "RootSum(z**3 + z + 1, Lambda(z, log(x - z)/(3*z**2 + 1)))"


@pytest.mark.parametrize(
    "text",
    [
        "erf(x)",
        "erfi(x)",
        "Ei(x)",
        "li(x)",
        "Si(x)**2",
        "Ci(x)",
        "fresnels(x)",
        "floor(x)",
        "polylog(3, x)**2",
        ROOT_SUM,
    ],
)
def test_reads_back_from_text_latex_and_sympy(text):
    expression = parse(text)
    assert to_text(expression) == text
    assert parse(to_latex(expression)) is expression
    assert to_sympy(expression, {}) == sympy.sympify(text) or text == ROOT_SUM
    symbols = {}
    assert from_sympy(to_sympy(expression, {}), symbols).symbols == symbols.keys() == {"x"}


def test_a_root_sum_binds_its_variable_and_avoids_the_callers():
    assert parse("z*RootSum(t**2 + 1, Lambda(t, t*x))").symbols == {"x", "z"}
    assert to_text(parse("z*RootSum(t**2 + 1, Lambda(t, t*x))")) == "z*RootSum(w**2 + 1, Lambda(w, w*x))"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hyper(1, 2, x)", "write it as"),
        ("hyper((1, 2, 3), (), x)", "not supported"),
        ("polylog(x)", "number of arguments"),
        ("RootSum(w**2 + a, Lambda(z, z))", "variable of its Lambda"),
        ("RootSum(z**2 + a, Lambda(z, z), a)", "variable of its Lambda"),
        ("RootSum(z**2, Lambda(z, z))", "distinct"),
        ("RootSum(z**999 + 1, Lambda(z, z))", "polynomial"),
        ("RootSum(z)", "write it as"),
        ("si(x)", "unknown function"),
    ],
)
def test_refuses(text, message):
    with pytest.raises(symint.InputError, match=message):
        parse(text)


@pytest.mark.parametrize(
    ("integrand", "candidate", "verdict"),
    [
        ("1/(x^3 + x + 1)", ROOT_SUM, "proved"),
        ("1/(x^3 + x + 2)", ROOT_SUM, "refuted"),
        ("exp(-x^2)", "sqrt(pi)*erf(x)/2", "proved"),
        ("exp(-x^2)", "erf(x)", "refuted"),
        ("1", "x + floor(x)", "refuted"),
        ("floor(x)", "x", "refuted"),
        ("1", "x + 1/floor(x)", "refuted"),
    ],
)
def test_the_verifier_knows_them(integrand, candidate, verdict):
    assert symint.verify(integrand, candidate).verdict == verdict


def test_long_coefficients_do_not_break_factoring():
    assert symint.verify("1", "x + 0*log((pi*x + 1e30)^2 - 1)")
