"""`symint.sympy.integrate`, in the place of SymPy's."""

import math

import mpmath
import pytest
import sympy
from sympy import Eq, Integral, Matrix, Ne, Piecewise, Poly, Rational, cos, exp, log, oo, pi, sin

from symint.sympy import integrate
from tests import sympy_referee

x, y, a = sympy.symbols("x y a")
p = sympy.Symbol("p", positive=True)
n = sympy.Symbol("n", integer=True)
indexed = sympy.IndexedBase("c")[1]


@pytest.mark.parametrize(
    "arguments",
    [
        (x**2,),
        (x * y, x),
        (x * y, x, y),
        (x * y, (y, 0, x), (x, 0, 1)),
        (x * y, (y, 0, 1), x),
        (x, (x, y)),
        (x, [x, 0, 1]),
        ("x**2", x),
        (3, (x, 0, 2)),
        (exp(-p * x), (x, 0, oo)),
        (Matrix([[x, 1], [cos(x), 0]]), (x, 0, pi)),
        (Eq(x, 1), x),
        (Poly(x**2 + 1, x), x),
        (Integral(x, (x, 0, y)), (y, 0, 1)),
    ],
    ids=str,
)
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_it_agrees_with_sympy(arguments):
    assert integrate(*arguments) == sympy.integrate(*arguments)


def test_floats_give_floats():
    assert integrate(x**2, (x, 0, 1.5)) == sympy.Float(1.125)
    assert integrate(0.5 * x, x) == 0.25 * x**2
    assert float(integrate(x**x, (x, 0, 1.0))) == pytest.approx(0.783430510712134)
    assert integrate(x**2, (x, 0, Rational(3, 2))) == Rational(9, 8)


def test_conditions_become_a_piecewise():
    real = sympy.Symbol("r", real=True)
    whole = Integral(exp(-real * x), (x, 0, oo))
    assert integrate(*whole.args) == Piecewise((1 / real, real > 0), (whole, True))
    assert integrate(*whole.args, conds="separate") == (1 / real, real > 0)
    assert integrate(*whole.args, conds="none") == 1 / real
    assert integrate(x**a, x) == Piecewise((x ** (a + 1) / (a + 1), Ne(a, -1)), (log(x), True))
    assert [integrate(cos(n * x), (x, 0, pi)).subs(n, each) for each in (0, 3)] == [pi, 0]


@pytest.mark.parametrize("arguments", [(sin(x), (x, 0, oo)), (sin(sin(x)), x), (x**x, (x, 0, 1))], ids=str)
def test_what_has_no_closed_form_stays_an_integral(arguments):
    assert integrate(*arguments, timeout=1) == Integral(*arguments)


@pytest.mark.parametrize(
    ("arguments", "value"),
    [
        ((1 / x**2, (x, -1, 1)), oo),
        ((x**2 - 3 * x, (x, oo, 0)), -oo),
        ((1 / x, (x, -1, 1)), sympy.nan),
        ((sympy.I / x, (x, 0, 1)), sympy.I * oo),
        ((1 / x**2 + sympy.I / x, (x, 0, 1)), Integral(1 / x**2 + sympy.I / x, (x, 0, 1))),
        ((0.5 * sympy.DiracDelta(x, 2), x), 0.5 * sympy.DiracDelta(x, 1)),
        ((sympy.nan, x), sympy.nan),
        ((x + sympy.O(x**3), x), x**2 / 2 + sympy.O(x**4)),
        ((indexed**2, indexed), indexed**3 / 3),
    ],
    ids=str,
)
def test_what_is_no_finite_function(arguments, value):
    assert integrate(*arguments, timeout=30) == value


@pytest.mark.parametrize(
    "integrand",
    [1 / sympy.sqrt(x**2 - 1), 1 / (x + a), sympy.tan(x), 1 / (x**2 + a), sympy.sqrt(1 - cos(x)), sympy.sqrt(x**2)],
    ids=str,
)
def test_plain_symbols_may_be_complex(integrand):
    found = integrate(integrand, x, timeout=30)
    assert sympy_referee.verdict("integrate", (integrand, x), {}, found, sympy.S.Zero) == "agrees"
    assert not found.has(sympy.Abs, sympy.sign, Integral)


def test_an_antiderivative_can_be_subtracted_where_the_integrand_is_not_real():
    found = sympy.lambdify(x, integrate(1 / sympy.sqrt(x**2 - 1), x), "mpmath")
    assert complex(found(0.5) - found(0)) == pytest.approx(-1j * math.pi / 6)


def test_floats_with_parameters_and_complex_parts():
    found = integrate(exp(-0.5 * a * y * x), (x, 0, 1), timeout=30)
    assert float(found.subs({a: 1, y: 2})) == pytest.approx(1 - math.exp(-1))
    planck = integrate(1 / x**5 / (exp(2.49 / x) - 1), (x, 0.38, 0.75), timeout=30)
    assert float(planck) == pytest.approx(mpmath.quad(lambda t: 1 / t**5 / mpmath.expm1(2.49 / t), [0.38, 0.75]))


def test_conditions_come_separately_where_they_do_in_sympy():
    assert integrate(exp(-x), (x, 0, oo), conds="separate") == (1, True)
    assert integrate(x**a, x, conds="separate") == integrate(x**a, x)


def test_text_is_never_run():
    with pytest.raises(ValueError, match="column"):
        integrate("__import__('os').getpid()", x)


def test_a_pole_at_a_complex_parameter_is_a_condition():
    assert integrate(exp(a * x) * sin(x), x, timeout=60).args[0].cond == Ne(a**2, -1)


def test_a_distant_branch_cut_is_seen():
    found = integrate(log(exp(a / 50)) * p, p, timeout=60)
    assert found.subs(a, 100 * pi * sympy.I).doit() == 0


def test_floats_beside_a_sum_over_roots():
    assert integrate(1 / (x**5 + 0.5 * x + 1), x, timeout=60).has(sympy.RootSum)
