"""Integrals whose values are special functions, each compared with mpmath's quadrature."""

from fractions import Fraction

import mpmath
import pytest
import sympy

import symint
from symint.core.expression import INFINITY, X, number, symbol
from symint.core.expression.formulas import formula
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.analyticity import require_analytic_integral
from symint.reasoning.calculus.cases import Case, PointCase, UndecidedError
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.meijer import NAMED
from symint.reasoning.calculus.mellin.kernels import Kernel
from symint.reasoning.calculus.mellin.table import EXPONENTIAL
from symint.solving.definite.cauchy_products import sum_of_products
from symint.verification.values.gaps import gaps_of
from symint.verification.values.outcomes import Outcome
from symint.verification.values.regions import holds
from tests import referee

SETTING = {"a": "7/10", "b": "13/10", "c": "2/5", "n": "3"}
# Each line has an integrand, its limits, and a function that the value must hold. The parameters are positive.
INTEGRALS = """
x**a*exp(-x)*uppergamma(c, b*x) | 0 | oo | gamma
x**a*exp(-b*x)*hyper((c,), (a + 1,), -x) | 0 | oo | gamma
x**a*airyai(b*x)**2 | 0 | oo | gamma
exp(-x)*besseli(a, x)*x**b | 0 | c | hyper
x**a*(1 - x)**b*hyper((1/3, 1/2), (1,), -c*x) | 0 | 1 | hyper
(b - x)**a*legendre(c, x) | 1 | b | hyper
besselj(a, x)*besselj(b, c - x)/x | 0 | c | besselj
cos(a*x)*besseli(b, 2*c*cos(x)) | 0 | pi/2 | besseli
sin(x)**a*sin(b*x) | 0 | pi | gamma
log(sin(x))*cos(a*cos(x)) | 0 | pi | bessely
exp(-a*cosh(x))*sinh(x)**b | 0 | oo | besselk
x**4*exp(-sqrt(x**2 + a**2)) | 0 | oo | besselk
x*exp(-x**2)*besselj(c, a*x)*besselj(c, b*x) | 0 | oo | besseli
cos(b*x)*(cosh(a) - cosh(x))**c | 0 | a | hyper
gamma(a + I*x)*gamma(1 - I*x)*exp(I*x) | -oo | oo | gamma
x**a/(cosh(2*x) - cos(b)) | 0 | oo | polylog
(1 - besselj(0, x))/x | 0 | b | hyper
x**a*exp(-x**2)*hermite(n, x) | 0 | oo | gamma
"""


@pytest.mark.parametrize("line", INTEGRALS.strip().splitlines())
def test_a_value_in_special_functions_agrees_with_quadrature(line):
    integrand, low, high, function = line.split(" | ")
    names = sorted(map(str, referee.read(f"({integrand})*f({low}, {high})").free_symbols - {sympy.Symbol("x")}))
    assume = [f"{name} > 0" for name in names] + ["n integer"] * ("n" in names)
    result = symint.integrate(integrand, ("x", low, high), assume=assume, using=["rules"], timeout=60)
    setting = {sympy.Symbol(name): sympy.Rational(value) for name, value in SETTING.items()}
    assert result.status == "solved" and function in result.value
    assert all(referee.holds(condition, setting) for condition in result.conditions)
    ends = [max(-40, min(40, float(referee.read(end).subs(setting)))) for end in (low, high)]
    curve = sympy.lambdify(sympy.Symbol("x"), referee.read(integrand).subs(setting), "mpmath")
    expected = mpmath.quad(curve, mpmath.linspace(*ends, 9 if "oo" in high else 2), maxdegree=4)
    assert complex(referee.number(referee.read(result.value), setting)) == pytest.approx(complex(expected), rel=1e-5)


def test_a_product_of_bessel_functions_with_two_frequencies_is_confirmed():
    result = symint.integrate("besselj(1/3, x)*besselj(1/3, 2*x)/x", ("x", 0, "oo"), using=["rules"], timeout=60)
    assert result.status == "solved" and float(result) == pytest.approx(1.5 * 2 ** (-1 / 3), rel=1e-12)  # DLMF 10.22.56


@pytest.mark.parametrize("pattern", NAMED)
def test_a_named_g_function_agrees_with_mpmath(pattern):
    values = {
        "a": Fraction(2, 7),
        "b": Fraction(3, 11),
        "t": Fraction(1, 13),
        "y": Fraction(3, 4),
        "z": Fraction(9, 16),
    }

    def at_values(text):
        return float(
            PointCase({}).approximately(formula(text, **{name: number(each) for name, each in values.items()}))
        )

    left, right, over_left, over_right = (
        [at_values(item.strip()) for item in group.split(",") if item.strip()] for group in pattern.split(";")
    )
    above, below = [[1 - each for each in right], over_left], [left, [1 - each for each in over_right]]
    assert at_values(f"z**t*({NAMED[pattern]})") == pytest.approx(
        float(mpmath.meijerg(above, below, 9 / 16)), rel=1e-10
    )


@pytest.mark.parametrize(
    ("integrand", "low", "high"),
    [("hyper((1/3, 5/4), (2,), -x)", 0, "oo"), ("hyper((4/3, 5/4), (1/2,), x)", 0, 1), ("airybi(x)*exp(-x)", 0, "oo")],
)
def test_a_leading_term_shows_divergence(integrand, low, high):
    assert symint.integrate(integrand, ("x", low, high), using=["rules"], timeout=60).status == "diverges"


def test_a_pole_of_the_formula_is_a_case_or_a_condition():
    integrand, assume = "x**a*exp(-x)/(1 + x)**(4/3)", ["a > 0"]
    result = symint.integrate(integrand, ("x", 0, "oo"), assume=assume, using=["rules"], timeout=60)
    at_pole, elsewhere = ({sympy.Symbol("a"): sympy.Rational(each)} for each in ("7/3", "2"))
    assert result.status == "solved" and all(referee.holds(each, elsewhere) for each in result.conditions)
    is_allowed = all(referee.holds(each, at_pole) for each in result.conditions)
    assert not is_allowed or referee.read(result.value).subs(at_pole).evalf().is_finite


@pytest.mark.parametrize(
    ("value", "known", "expected"),
    [
        ("gamma(a)*csc(pi*a/3)", ["a", "3 - a"], []),
        ("1/gamma(1 - a)", ["a"], []),
        ("gamma(1 - a)", ["a", "5/2 - a"], ["a != 1", "a != 2"]),
        ("sec(pi*a)", ["a", "1 - a"], ["a != 1/2"]),
        ("gamma(-a) + csc(pi*a/2)", ["a"], ["sin(a*pi) != 0"]),
        ("hyper1f1(1, 3 - a, 2)", ["a"], ["1/gamma(3 - a) != 0"]),
    ],
)
def test_the_poles_that_a_region_allows_are_found(value, known, expected):
    outcome = Outcome(formula(value, a=symbol("a")), setting={"a": Fraction(2, 7)})
    region = Assumptions.of(Relation(formula(each, a=symbol("a")), ">") for each in known)
    points, rows = gaps_of(outcome, Integral(X, number(0), number(1)), region)
    assert sorted(map(str, points + rows)) == expected


def test_the_frequencies_of_two_fresnel_integrals_are_kept_apart():
    case = Case(Assumptions.of([Relation(symbol("a"), ">")]), {"a": Fraction(7, 5)})
    integrand = formula("fresnels(a*u)*fresnels(u)/u**3", a=symbol("a"), u=X)
    require_analytic_integral(Integral(integrand, number(1), INFINITY), case)
    assert not holds(case.findings.conditions, {"a": Fraction(5, 7)})


def test_a_product_with_a_series_that_is_cut_off_gets_no_formula():
    """Kummer's transformation fits the first 31 terms of this product, and is wrong in the 43rd digit."""
    one, case = number(1), PointCase({})
    kernels = [Kernel("hyper1f1", -one, one, (number(-15), number(-30))), Kernel(EXPONENTIAL, one, one)]
    with pytest.raises(UndecidedError):
        sum_of_products(kernels, [(one, number(0))] * 2, (number(3), number(4)), case)
