"""Integrals of the kinds that physics and statistics bring, each compared with mpmath's quadrature."""

import mpmath
import pytest
import sympy

import symint
from tests import referee

SETTING = {"a": "7/10", "b": "13/10", "n": "3"}
# Each line has an integrand, its limits, and a function that the value must hold. The parameters are positive.
INTEGRALS = """
x**2*exp(-x**2)*erf(a*x + 1) | -oo | oo | erf
exp(-x**2)*erf(x + 1)*erf(2*x - 1/2) | -oo | oo | owens_t
sqrt(2*sqrt(1 + a)/x - 1/x**2 - 1) | sqrt(1 + a) - sqrt(a) | sqrt(1 + a) + sqrt(a) | pi
1/sqrt(x**4 + x + 3) | -1 | 2 | elliptic_f
1/((x + 1 + a)*sqrt((x + 1 + a)*(x + 1)*(x + 1/2))) | 0 | oo | elliptic_e
x**2*sqrt(x**2 + 1)*exp(-a*sqrt(x**2 + 1)) | 0 | oo | besselk
hermite(n, x)**2*exp(-x**2)*cos(a*x) | -oo | oo | laguerre
exp(I*cos(x))*besselj(0, 2*sin(x))*sin(x) | 0 | pi | sin
"""


@pytest.mark.parametrize("line", INTEGRALS.strip().splitlines())
def test_a_value_agrees_with_quadrature(line):
    integrand, low, high, function = line.split(" | ")
    names = sorted(map(str, referee.read(f"({integrand})*f({low}, {high})").free_symbols - {sympy.Symbol("x")}))
    assume = [f"{name} > 0" for name in names] + ["n integer"] * ("n" in names)
    result = symint.integrate(integrand, ("x", low, high), assume=assume, using=["rules"], timeout=60)
    setting = {sympy.Symbol(name): sympy.Rational(value) for name, value in SETTING.items()}
    assert result.status == "solved" and function in result.value and not result.conditions
    curve = sympy.lambdify(sympy.Symbol("x"), referee.read(integrand).subs(setting), "mpmath")
    ends = [max(-8, float(referee.read(end).subs(setting))) for end in (low, high)]
    expected = mpmath.quad(curve, [ends[0], min(1, sum(ends) / 2), ends[1]], maxdegree=5)
    assert complex(referee.number(referee.read(result.value), setting)) == pytest.approx(complex(expected), rel=1e-5)


def test_a_wave_over_a_quadratic_has_its_tail_in_exponential_integrals():
    result = symint.integrate("exp(I*x)/(x**2 + 1)", ("x", 0, "oo"), using=["rules"], timeout=60)
    sine = (mpmath.ei(1) / mpmath.e - mpmath.e * mpmath.ei(-1)) / 2
    assert result.verification == "proved"
    assert complex(referee.read(result.value)) == pytest.approx(complex(mpmath.pi / (2 * mpmath.e), sine))
