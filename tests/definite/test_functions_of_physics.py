"""Integrals of the functions of physics, and the representations that define them, against mpmath."""

from fractions import Fraction
from itertools import pairwise

import mpmath
import pytest
import sympy

import symint
from tests import oracle

OPTIONS = {"using": ["rules"], "timeout": 60}
SETTING = {
    name: Fraction(value) for name, value in {"a": "0.7", "b": "1.3", "n": "2.4", "s": "1.6", "z": "0.45"}.items()
}


@pytest.mark.parametrize(
    "integrand",
    [
        *("x**2*jn(1, a*x)**2", "atan2(1, x)", "x*hankel1(0, x)", "exp(-x**2)/(x**2 + 2)", "exp(-x**2)*erf(2*x)"),
        *("exp(-x**2)*hermite(n, x)", "x*legendre(n, x)", "x*besselj(n, a*x)*besselj(n, b*x)", "sin(x)*besselj(0, x)"),
        *("exp(-x)*x**a*assoc_laguerre(n, a, x)", "jacobi(n, a, b, x)", "exp(-x)*x**(b - 1)*hyperu(a, b, x)"),
        *("exp(-x/2)*x**(a - 2)*whitw(a, b, x)", "exp(-x/2)*x**(a - 2)*whitm(a, b, x)", "legenq(n, 0, x)"),
        *("x*struveh(0, x)", "x*SingularityFunction(x, 1/2, 1)", "sin(x)*SingularityFunction(x, 1/4, 0)"),
    ],
)
def test_antiderivatives(integrand):
    answer = symint.integrate(integrand, "x", **OPTIONS).antiderivative
    for point in ({**SETTING, "x": Fraction(place)} for place in ("0.37", "0.83")):
        assert complex(oracle.slope(answer, point, digits=24)) == pytest.approx(
            complex(oracle.value(integrand, point, 20))
        )


@pytest.mark.parametrize(
    ("integrand", "high", "name"),
    [
        ("sqrt(x)/(exp((x - a)/b) + 1)", "oo", "polylog"),
        ("x**(s - 1)/(exp(x)/z - 1)", "oo", "polylog"),
        ("x**s/cosh((x - a)/2)**2", "oo", "polylog"),
        ("x**s*exp(-a*x)/(1 - z*exp(-x))", "oo", "lerchphi"),
        ("x**s*cosh(x/2)/(cosh(x) + cos(1))", "oo", "polylog"),
        ("atan(x/a)/(exp(2*pi*x) - 1)", "oo", "loggamma"),
        ("x/((x**2 + a**2)**2*sinh(x))", "oo", "polygamma"),
        ("log(x**2 + 1)/cosh(x)**2", "oo", "polygamma"),
        ("sin(s*atan(x/2))/((x**2 + 4)**(s/2)*(exp(2*pi*x) - 1))", "oo", "zeta"),
        ("cos(n*x - 2*sin(x))", "pi", "angerj"),
        ("sin(n*x + sin(x))", "pi", "webere"),
        ("sin(2*x - a*sin(x))", "pi", "struveh"),
        ("1/sqrt(cos(x) - cos(z))", "z", "elliptic_k"),
        ("cos(n*x)/sqrt(cos(x) - cos(z))", "z", "legendre"),
        ("exp(-a*x**2)/(x**2 + 1)", "b", "owens_t"),
        ("exp(-x**2)*erf(a*x)", "oo", "atan"),
        ("x**(a - 1)*(1 - x)**(b - 1)", "z", ""),
    ],
)
def test_representations(integrand, high, name):
    assume = [f"{each} > 0" for each in SETTING if each in f"{integrand} {high}"] + ["z < 1"]
    result = symint.integrate(integrand, ("x", 0, high), assume=assume, **OPTIONS)
    assert name in result.value
    with mpmath.workdps(20):
        end = mpmath.inf if high == "oo" else oracle.value(high, SETTING, 20)
        places = [0, 1, 10, 80] if high == "oo" else [0, end / 2, end * (1 - mpmath.mpf(10) ** -19)]
        expected = mpmath.quad(oracle.function(integrand, SETTING), places, maxdegree=4)
    assert complex(oracle.value(result.value, SETTING, 20)) == pytest.approx(complex(expected), rel=1e-7)


@pytest.mark.parametrize(
    ("integrand", "value"),
    [
        ("Ynm(3, -2, t, p)*conjugate(Ynm(3, -2, t, p))", "1"),
        ("Ynm(2, 1, t, p)*conjugate(Ynm(2, -1, t, p))", "0"),
        ("Ynm(2, 1, t, p)*conjugate(Ynm(1, 1, t, p))*cos(t)", "1/sqrt(5)"),
    ],
)
def test_spherical_harmonics_over_the_sphere(integrand, value):
    assert symint.integrate(f"{integrand}*sin(t)", ("t", 0, "pi"), ("p", 0, "2*pi"), **OPTIONS).value == value


def test_spherical_harmonics_of_any_degree_are_normalised():
    text = r"\int_0^{2\pi} \int_0^\pi |Y_l^m(\theta, \phi)|^2 \sin\theta \, d\theta \, d\phi"
    assume = ["l integer", "m integer", "m >= 0", "l >= m"]
    assert symint.integrate(text, assume=assume, **OPTIONS).value == "1"


def test_a_beam_with_a_point_load_and_a_moment():
    """Four integrations of the load give the deflection."""
    curve = "3*SingularityFunction(x, 1, -1) - 2*SingularityFunction(x, 2, -2) + SingularityFunction(x, 3, 0)"
    for _ in range(4):
        curve = symint.integrate(curve, **OPTIONS).antiderivative
    heights = [oracle.value(curve, {"x": x}) - max(x - 1, 0) ** 3 / 2 for x in range(-3, 6)]
    rest = [float(each) + max(x - 2, 0) ** 2 - max(x - 3, 0) ** 4 / 24 for x, each in enumerate(heights, -3)]
    for _ in range(4):  # What is left is a cubic, from the constants of integration.
        rest = [after - before for before, after in pairwise(rest)]
    assert rest == pytest.approx([0] * 5, abs=1e-9)


def test_a_symbol_may_not_hide_an_impulse():
    with pytest.raises(symint.InputError, match="order n"):
        symint.integrate("SingularityFunction(x, 1, n)")


@pytest.mark.parametrize(
    ("integrand", "answer"),
    [
        ("sin(x)*DiracDelta(x - a) + x", "x**2/2 + sin(a)*Heaviside(x - a)"),
        ("x*DiracDelta(2*x - 2, 1)", "DiracDelta(x - 1)/4 - Heaviside(x - 1)/4"),
        ("DiracDelta(x**2 - 1)", "Heaviside(x + 1)/2 + Heaviside(x - 1)/2"),
    ],
)
def test_impulses_without_limits(integrand, answer):
    found = symint.integrate(integrand, **OPTIONS).antiderivative
    assert sympy.sympify(found) == sympy.sympify(answer)
    assert symint.verify(integrand, answer, timeout=60).verdict == "proved"
    assert not symint.verify(integrand, f"2*({answer})", timeout=60)


def test_an_impulse_needs_its_step_and_a_continuous_weight():
    assert symint.verify("DiracDelta(x) + 1", "x", timeout=60).verdict == "refuted"
    assert symint.integrate("DiracDelta(x)*Heaviside(x)", **OPTIONS).status == "not_found"


@pytest.mark.parametrize(
    ("rest", "answer"), [("1/x", "log(Abs(x))"), ("sqrt(x)", "2*x**(3/2)/3"), ("Abs(x)", "x*Abs(x)/2")]
)
def test_an_impulse_needs_its_step_also_at_a_singular_point(rest, answer):
    assert not symint.verify(f"DiracDelta(x) + {rest}", answer, timeout=60)
    assert symint.verify(f"DiracDelta(x) + {rest}", f"{answer} + Heaviside(x)", timeout=60)
