"""Whole families with many parameters, judged by mpmath at settings of both signs."""

import pytest
import sympy

import symint
from tests import slopes

ELEMENTARY, SPECIAL, ELLIPTIC, HYPERGEOMETRIC, APPELL = range(5)


def solved(integrand):
    result = symint.integrate(integrand, "x", using=["rules"], timeout=60)
    assert result.status == "solved"
    return result


@pytest.mark.parametrize(
    ("integrand", "tier"),
    [
        ("(p + q*x)/((a + b*x)**2*sqrt(c + d*x))", ELEMENTARY),
        ("x**2*sqrt(a + b*x)/sqrt(c + d*x)", ELEMENTARY),
        ("sqrt(a*sec(x)**2)*tan(x)**3", ELEMENTARY),
        ("(d*tan(a + b*x))**(3/2)", ELEMENTARY),
        ("(a + a*sin(c + d*x))**(5/2)", ELEMENTARY),
        ("x*exp(3*atanh(a*x))", ELEMENTARY),
        ("1/(3 + 5*cos(c + d*x))**4", ELEMENTARY),
        ("1/(a + b*x)**m/(c + d*x)**(3 - m)", ELEMENTARY),
        ("(a + x)/((x - a)*sqrt(a**2*x - (1 + a**2)*x**2 + x**3))", ELEMENTARY),
        ("(a + b*x)/((2 - x**2)*(x**2 - 1)**(1/4))", ELEMENTARY),
        ("cos(x)**3/sqrt(sin(x))", ELEMENTARY),
        ("x**3/(exp(x) - 1)", SPECIAL),
        ("x*tan(a + b*x)", SPECIAL),
        ("atan(a*x)/x", SPECIAL),
        ("log(c*(a + b*x)**n)**2/(d + x)", SPECIAL),
        ("x**m*exp(a + b*x)", SPECIAL),
        ("sinh(a + b*x)/(c + d*x)**3", SPECIAL),
        ("x/(a + b*log(c*x**n))**2", SPECIAL),
        ("sqrt(cos(a + b*x))", ELLIPTIC),
        ("sqrt(a + b*sin(x))", ELLIPTIC),
        ("x**2/sqrt(1 - x**4)", ELLIPTIC),
        ("sqrt(a + b*x**2)/sqrt(c + d*x**2)", ELLIPTIC),
        ("1/sqrt(1 + x**3)", ELLIPTIC),
        ("x**m*exp(a + b*x**3)", HYPERGEOMETRIC),  # An incomplete gamma function would jump at 0 for a whole m.
        ("x**m*(a + b*x**n)**p", HYPERGEOMETRIC),
        ("x*(c + d*x + k*x**2)*(a + b*x**3)**p", HYPERGEOMETRIC),
        ("(b*sec(x))**m*tan(x)**2", HYPERGEOMETRIC),
        ("x**m*(1 + x/9)**n*(1 - x/7)**(1/3)", APPELL),
    ],
)
def test_the_answer_is_right_and_of_the_simplest_class(integrand, tier):
    result = solved(integrand)
    assert slopes.tier(result.antiderivative) == tier
    assert slopes.verdict(integrand, result.antiderivative, "x", result.conditions) == "right"


@pytest.mark.parametrize(
    "integrand",
    [
        *("x**3*besselj(0, 2*x)", "besselk(3, x)", "besseli(1/3, x)", "x*bessely(2, x)**2", "x**4*airyai(x)"),
        *("airybi(2*x + 1)", "x*expint(2, x)", "x*uppergamma(1/3, x)", "x**2*Shi(x)", "LambertW(x)", "elliptic_k(x)"),
        *("x*hyper((1/3,), (1/5,), x**2)", "x*legendre(4, x)", "legendre(n, x)"),
    ],
)
def test_special_functions_in_the_integrand(integrand):
    x, point = sympy.Symbol("x"), {"n": 3}
    difference = sympy.sympify(solved(integrand).antiderivative).subs(point).diff(x) - sympy.sympify(integrand)
    assert abs(difference.subs(point).evalf(30, subs={x: sympy.Rational(3, 8)})) < 1e-20


@pytest.mark.parametrize(
    "integrand",
    ["sqrt(x*(x + 1)*(x + 3))", "1/sqrt(2*sinh(x)**2 - 3)", "sqrt(k*sec(x))*(1 + I*tan(x))", "sqrt(b*sec(x))"],
)
def test_no_amplitude_lies_on_a_branch_cut(integrand):
    result = symint.integrate(integrand, "x", using=["rules"], timeout=2)
    assert result.status != "error"
    if result.antiderivative:
        assert slopes.verdict(integrand, result.antiderivative, "x", result.conditions) == "right"


@pytest.mark.parametrize(
    ("integrand", "longest"),
    [
        ("tan(x)**3/(a + I*a*tan(x))**3", 130),  # 1 + tan(x)**2 shares a factor with the denominator
        ("exp(4*acoth(a*x))/(c - a**2*c*x**2)**2", 40),
        ("x**4/((1 - a**2*x**2)**4*atanh(a*x))", 200),
    ],
)
def test_the_search_takes_no_long_way_round(integrand, longest):
    assert len(solved(integrand).antiderivative) <= longest


def test_a_polylogarithm_of_a_shifted_angle_is_real_and_checked_for_jumps():
    assert [each["code"] for each in solved("(c + d*x)*sec(a + b*x)*sin(a + b*x)**2").warnings] == []


def test_a_series_that_is_raised_from_another_in_the_answer_is_proved():
    assert solved("(d + k*x**2)/((f*x)**(3/2)*sqrt(a + b*x**2 + c*x**4))").verification == "proved"


@pytest.mark.parametrize(
    ("integrand", "candidate"),
    [
        ("x**m/(1 + x)", "x**(m + 1)*hyper((1, m + 1), (m + 2,), x)/(m + 1)"),
        ("1/sqrt(1 - sin(x)**2/3)", "elliptic_e(x, 1/3)"),
        ("sqrt(a*x)*sqrt(b*x)", "sqrt(a*b)*x**2/2 + x"),
        ("(1 - x)**(1/3)*(1 + x/2)**(1/5)", "x*appellf1(1, -1/3, -1/5, 2, x, x/2)"),
    ],
)
def test_a_near_miss_is_refused(integrand, candidate):
    assert not symint.verify(integrand, candidate, "x")


def test_a_modulus_of_a_logarithm_is_integrated_where_that_is_real():
    result = solved("Abs(log(x))")
    area = sympy.sympify(result.antiderivative).subs
    assert (result.conditions, result.warnings) == (["x > 0"], [])
    assert sympy.simplify(area("x", sympy.E) - area("x", 1 / sympy.E)) == 2 - 2 / sympy.E


TERMS = ["x**{}", "sin({}*x)", "x*exp({}*x)", "1/(x**2 + {})", "log({}*x)", "1/(x + {})", "sqrt(x + {})", "atan({}*x)"]


@pytest.mark.parametrize(
    "integrand",
    [
        " + ".join(term.format(k) for k in range(1, 26) for term in TERMS),
        "sin(x)**100",
        "1/(" + "*".join(f"(x + {k})" for k in range(40)) + ")",
        "1/(x**40 + 1)",
    ],
    ids=["200 terms", "power", "40 poles", "40 roots"],
)
def test_large_integrands(integrand):
    result = solved(integrand)
    assert result.warnings == []
    assert slopes.verdict(integrand, result.antiderivative, "x", []) == "right"


@pytest.mark.parametrize("form", ["1/(2 + cos({0}))", "1/(a + b*sin({0}))", "1/(1 - sin({0}))", "1/(a + cosh({0}))"])
@pytest.mark.parametrize("angle", ["3*x", "4*x", "9*x"])
def test_a_multiple_angle_gives_an_answer_like_that_of_the_single_one(form, angle):
    single, multiple = solved(form.format("x")), solved(form.format(angle))
    assert multiple.warnings == []
    assert slopes.size(multiple.antiderivative) <= 1.5 * slopes.size(single.antiderivative)
    assert slopes.verdict(multiple.integrand, multiple.antiderivative, "x", multiple.conditions) == "right"


def test_the_referee_passes_over_a_slope_that_is_lost_beside_a_constant():
    integrand, answer = "exp(exp(2016*x) + 6048*x)", "(exp(4032*x) - 2*exp(2016*x) + 2)*exp(exp(2016*x))/2016"
    assert not slopes.verdict(integrand, answer, "x", []).startswith("wrong")
    assert slopes.verdict("exp(900*x)", "exp(900*x)/900 + 1", "x", []) == "right"
    assert slopes.verdict("exp(900*x)", "exp(900*x)/901 + 1", "x", []).startswith("wrong")
