"""Sums under the integral sign, and integrands with a part that holds an unknown function."""

import mpmath
import pytest
import sympy

import symint
import symint.sympy
from symint.core.syntax.parser import parse
from symint.core.syntax.printing import to_latex, to_text

OPTIONS = {"using": ["rules"], "timeout": 60}


@pytest.mark.parametrize(
    "text",
    [
        r"\sum_{n=1}^{N} \frac{x^n}{n} + x",
        "Sum[x^n/n, {n, 1, N}] + x",
        "sum(x^n/n, n, 1, N) + x",
        r"\sum^N_{n=1} x^n/n + x",
    ],
)
def test_the_spellings_of_a_sum(text):
    expression = parse("Sum(x**n/n, (n, 1, N)) + x")
    assert parse(text) is expression is parse(to_text(expression)) is parse(to_latex(expression))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Sum(x**n, (n, 1))", "write a sum as"),
        ("Sum(x**n, (n, 1/2, 3))", "whole numbers"),
        ("Sum(x**n, (n, 5, 1))", "lower bound"),
        ("Sum(x**n, (n, 1, n))", "must not hold n"),
        ("Sum(x**n/n, (n, 0, N))", "division by zero"),
        (r"\sum_{n=0}^{N} a_{2n} x^n", "a_"),
    ],
)
def test_bad_sums_are_refused(text, cause):
    with pytest.raises(symint.InputError, match=cause):
        symint.integrate(text, "x")


@pytest.mark.parametrize(
    ("integrand", "high", "value"),
    [
        ("Sum(x**n, (n, 0, 3))", 1, mpmath.mpf(25) / 12),
        ("Sum(x**n/n**3, (n, 1, oo))", 1, mpmath.zeta(3) - mpmath.zeta(2) + 1),
        ("Sum((-1)**n*x**n, (n, 0, oo))", 1, mpmath.log(2)),
        ("x**3*Sum(exp(-n*x), (n, 1, oo))", "oo", mpmath.pi**4 / 15),
        ("sin(x)*Sum(exp(-n*x), (n, 1, oo))", "oo", (mpmath.pi * mpmath.coth(mpmath.pi) - 1) / 2),
        ("cos(2*x)*Sum(cos(n*x)/3**n, (n, 0, oo))", "pi", mpmath.pi / 18),
        ("Sum(cos(n*x)/2**n, (n, 0, oo))", "pi", mpmath.pi),
    ],
)
def test_values(integrand, high, value):
    assert float(symint.integrate(integrand, ("x", 0, high), **OPTIONS)) == pytest.approx(float(value))


@pytest.mark.parametrize(
    ("integrand", "high"),
    [
        ("Sum(x**n, (n, 0, oo))", 1),
        ("Sum(n*exp(-n*x) - (n + 1)*exp(-(n + 1)*x), (n, 1, oo))", "oo"),  # 1, but each term gives 0
        ("Sum(exp(-n*x) - 2*exp(-2*n*x), (n, 1, oo))", "oo"),  # log(2), but each term gives 0
        ("Sum(cos(n*x), (n, 1, oo))", "pi"),
        ("Sum((-1)**n*n*x**n, (n, 1, oo))", 1),
        ("Sum(a_n*x**n, (n, 1, oo))", 1),
        ("Sum(x**n/(n - 5)**2, (n, 0, oo))", 1),
        ("Sum(sin(n*x)/n**2, (n, 1, oo))", "I"),
        ("Sum(sin(n*x)/n**2, (n, 1, oo))", "sqrt(a)"),
    ],
)
def test_an_exchange_that_is_not_justified_gives_nothing(integrand, high):
    assert symint.integrate(integrand, ("x", 0, high), **OPTIONS).status == "not_found"


def test_a_parameter_gets_the_condition_for_convergence():
    result = symint.integrate("x**(s - 1)*Sum(exp(-n*x), (n, 1, oo))", ("x", 0, "oo"), **OPTIONS)
    assert (result.value, result.conditions) == ("gamma(s)*zeta(s)", ["s > 1"])


@pytest.mark.parametrize(
    "integrand", ["Sum(x*cos(a*n)/n**2, (n, 1, oo))", "Sum(n*x*log(exp(a)), (n, 1, N))", "Abs(a)**2*f(x) + x"]
)
def test_a_complex_parameter_must_be_real_where_the_answer_needs_that(integrand):
    options = {"functions": ["f"], **OPTIONS}
    assert "a real" in symint.integrate(integrand, ("x", 0, 1), assume=["a complex"], **options).conditions
    assert symint.integrate(integrand, ("x", 0, 1), assume=["im(a) > 0"], **options).status == "not_found"


def test_no_integral_is_left_in_the_place_of_a_principal_value():
    result = symint.integrate("f(x)/x + 1", ("x", -1, 1), principal_value=True, functions=["f"], **OPTIONS)
    assert result.value is None


def test_parsevals_identity():
    result = symint.integrate(r"\int_0^\pi \left(\sum_{n=1}^{N} b_n \sin(n x)\right)^2 dx", **OPTIONS)
    assert (result.value, result.conditions) == ("Sum(b(n)**2, (n, 1, N))*pi/2", ["N >= 1", "N integer"])


@pytest.mark.parametrize(
    ("integrand", "answer", "conditions"),
    [
        ("Sum(x**n, (n, -1, N))", "Sum(x**(n + 1)/(n + 1), (n, 0, N)) + log(Abs(x))", ["N integer", "N >= -1"]),
        ("Sum(cos(n*x)/n**2, (n, 1, oo))", "Sum(sin(n*x)/n**3, (n, 1, oo))", []),
        ("Sum(x**n/n**2, (n, 1, oo))", "Sum(x**(n + 1)/(n**2*(n + 1)), (n, 1, oo))", ["Abs(x) < 1"]),
    ],
)
def test_antiderivatives(integrand, answer, conditions):
    result = symint.integrate(integrand, "x", **OPTIONS)
    assert (result.antiderivative, result.conditions) == (answer, conditions)


def test_sympys_sums_convert_both_ways():
    x, n, last = sympy.Symbol("x"), sympy.Symbol("n", integer=True), sympy.Symbol("N", integer=True, positive=True)
    result = symint.integrate(sympy.Sum(x**n / n, (n, 1, last)), (x, 0, 1), **OPTIONS)
    assert result.to_sympy().subs(last, 4).doit() == sympy.Rational(4, 5)


def test_a_part_with_an_unknown_function_stays_an_integral():
    x, f = sympy.Symbol("x"), sympy.Function("f")
    result = symint.integrate("f(x) + x", functions=["f"], **OPTIONS)
    assert (result.antiderivative, result.warnings[0]["code"]) == ("Integral(f(x), x) + x**2/2", "unevaluated")
    assert result.to_sympy() == sympy.Integral(f(x), x) + x**2 / 2
    result = symint.integrate("3*f(x) + x + f'(x)", ("x", 0, 1), functions=["f"], **OPTIONS)
    assert result.to_sympy() == 3 * sympy.Integral(f(x), (x, 0, 1)) + f(1) - f(0) + sympy.S.Half
    assert result.decimal is None
    assert symint.sympy.integrate(2 * f(x) + x, x, timeout=60) == 2 * sympy.Integral(f(x), x) + x**2 / 2
    assert symint.integrate("f(x)", functions=["f"], **OPTIONS).status == "not_found"
