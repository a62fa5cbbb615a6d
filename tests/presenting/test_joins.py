"""An antiderivative can be subtracted at any two points, those where its pieces meet among them."""

import math
import warnings
from itertools import accumulate, pairwise
from random import Random

import mpmath
import pytest
import sympy
from sympy import Rational, pi, sqrt

import symint
from symint.core.syntax.parser import parse
from symint.sympy import DiscontinuityWarning, integrate
from symint.verification.joins import with_joins_checked
from symint.verification.problem import read_problem
from symint.verification.verdict import Verification

x, a, b, c = sympy.symbols("x a b c", real=True)
NAMES = {"x": x, "a": a, "b": b, "c": c}
QUARTER_TURNS = [count * pi / 2 for count in range(-3, 5)]

# Each function of u is listed with the values of u at which an antiderivative is likely to have a join.
FAMILIES = {
    "Abs(sin(u))": QUARTER_TURNS,
    "x*Abs(cos(u))": QUARTER_TURNS,
    "exp(-x)*sign(sin(u))": QUARTER_TURNS,
    "Abs(sin(u)*cos(u))": QUARTER_TURNS,
    "Abs(sin(u)) + Abs(sin(2*u))": QUARTER_TURNS,
    "Abs(sin(u))/(2 + cos(u))": QUARTER_TURNS,
    "x*Heaviside(cos(u))": QUARTER_TURNS,
    "Abs(sin(u) - 1/2)": [-7 * pi / 6, pi / 6, pi / 2, 5 * pi / 6, 13 * pi / 6],
    "Max(sin(u), cos(u))": [-3 * pi / 4, pi / 4, 5 * pi / 4],
    "Piecewise((sin(u), sin(u) > 0), (0, True))": QUARTER_TURNS,
    "sqrt(1 - cos(u))": QUARTER_TURNS,
    "(1 + cos(u))**(3/2)": QUARTER_TURNS,
    "sqrt(1 + sin(u))": QUARTER_TURNS,
    "sqrt(1 - cos(u)**2)": QUARTER_TURNS,
    "1/(2 + cos(u))": QUARTER_TURNS,
    "1/(5 - 3*sin(u))**2": QUARTER_TURNS,
    "sin(u)/(3 + sin(u) + cos(u))": QUARTER_TURNS,
    "1/(1 + 3*sin(u)**2)": QUARTER_TURNS,
    "1/(sin(u)**4 + cos(u)**4)": QUARTER_TURNS,
    "1/(1 + 2*cos(u))": [3 * pi / 4, pi, 5 * pi / 4],
    "1/(1 + sin(u))": [0, pi, 5 * pi / 4],
    "sqrt(1 + cos(u)**2)": QUARTER_TURNS,
    "sin(u)**2/sqrt(3 + 2*sin(u)**2)": QUARTER_TURNS,
    "Abs(u)*floor(u)": [-2, -1, 0, 1, 2],
    "sign(2*u - 1)*floor(u)": [-1, 0, Rational(1, 2), 1, 2],
    "Abs(u*sin(u))": QUARTER_TURNS,
    "Heaviside(u - 1)*Abs(cos(u))": [*QUARTER_TURNS, 1],
    "x*floor(u)": [-2, -1, 0, 1, 2],
    "ceiling(u)*cos(x)": [-2, -1, 0, 1, 2],
    "Abs(u**2 - 2)": [-2, -sqrt(2), 0, sqrt(2), 2],
    "x*sign(u**2 - u - 2)": [-2, -1, 2, 3],
    "Piecewise((1, u**2 < 3), (x, True))": [-2, -sqrt(3), 0, sqrt(3), 2],
    "Piecewise((1, u < 0), (2 + x, u > 0), (5, True))": [-1, 0, 1],
    "Heaviside(u)*cos(x) + Max(u, 1)": [-1, 0, 1, 2],
    "sqrt(u**4 + u**2)": [-1, 0, 1],
    "x*acot(u)": [-1, 0, 1],
    "exp(-u**4)": [-1, 0, 1],
    "u*sin(u**3)": [-1, 0, 1],
    "u**4*exp(u**3)": [-1, 0, 1],
}


def expression(text):
    return sympy.sympify(text, locals=NAMES)


def antiderivative(integrand):
    result = symint.integrate(integrand, x, using=["rules"], timeout=60)
    assert (result.status, result.warnings) == ("solved", [])
    return result.to_sympy()


def in_floats(function):
    has_no_numpy_form = function.has(sympy.hyper, sympy.elliptic_e, sympy.elliptic_f)
    return sympy.lambdify(x, function, "mpmath" if has_no_numpy_form else "numpy")


def assert_gives_the_areas(answer, integrand, joins):
    """Compares the answer at each join with quadrature: exactly, at the nearest float, and at the floats beside it."""
    joins = sorted(joins, key=float)
    places, slope = list(map(float, joins)), sympy.lambdify(x, integrand, "mpmath")
    start = places[0] - 0.01
    areas = accumulate(mpmath.fp.quad(lambda t: float(slope(t)), ends) for ends in pairwise([start, *places]))
    rounded = in_floats(answer)
    offset = float(rounded(start))
    for join, place, area in zip(joins, places, areas, strict=True):
        expected = pytest.approx(offset + area, rel=1e-7, abs=1e-7)
        assert complex(answer.subs(x, join)) == expected, f"{answer} at {join}"
        for count in range(-3, 4):
            beside = place + count * math.ulp(place or 1e-17)
            assert complex(rounded(beside)) == expected, f"{answer} at {beside!r}"


@pytest.mark.parametrize(
    ("integrand", "low", "high", "area"),
    [
        ("Abs(sin(x))", 0, pi / 2, 1),
        ("sqrt(1 - cos(x))", 0, pi, 2 * math.sqrt(2)),
        ("sqrt(1 + cos(x))", 0, pi, 2 * math.sqrt(2)),
        ("1/(2 + cos(x))", 0, pi, math.pi / math.sqrt(3)),
        ("exp(-x**4)", -1, 1, 1.689677),
        ("cos(x**3)", -1, 1, 1.863409),
        ("sqrt(1 + cos(x)**2)", 1, 2, 1.040246),
    ],
)
@pytest.mark.parametrize("using", [["rules"], None])
def test_the_difference_at_two_points_is_the_area(integrand, low, high, area, using):
    result = symint.integrate(expression(integrand), x, timeout=60, **({"using": using} if using else {}))
    answer, rounded = result.to_sympy(), in_floats(result.to_sympy())
    assert result.warnings == []
    assert float(answer.subs(x, high) - answer.subs(x, low)) == pytest.approx(area, abs=1e-6)
    assert float(rounded(float(high)) - rounded(float(low))) == pytest.approx(area, abs=1e-6)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_shifted_and_scaled_integrand_has_the_right_value_at_each_join(family):
    random = Random(family)
    scale = random.choice([-1, 1]) * Rational(random.randint(1, 3), random.randint(1, 3))
    shift = Rational(random.randint(-4, 4), 3)
    integrand = expression(family).subs(sympy.Symbol("u"), scale * x + shift)
    assert_gives_the_areas(antiderivative(integrand), integrand, [(u - shift) / scale for u in FAMILIES[family]])


@pytest.mark.parametrize(
    ("integrand", "settings", "joins"),
    [
        ("Abs(sin(a*x + b))", [(3, 1), (-2, 5)], [(k * pi - b) / a for k in (-1, 0, 1, 2)]),
        ("sqrt(1 + sin(a*x + b))", [(3, 1), (-2, 5)], [(k * pi / 2 - b) / a for k in (-1, 1, 3)]),
        ("sqrt(c + c*cos(a*x + b))", [(3, 1, 2), (-2, 5, 3)], [(k * pi - b) / a for k in (-1, 0, 1, 3)]),
        ("1/(a + b*cos(x))", [(3, 1), (-3, 2), (-2, 0)], [-pi, 0, pi, 3 * pi]),
        ("1/(a + b*sin(x) + c*cos(x))", [(4, 1, -2), (-4, 2, 3)], [-pi, 0, pi]),
        ("1/(a**2*cos(x)**2 + b**2*sin(x)**2)", [(1, 2), (-3, 2)], [-pi / 2, 0, pi / 2, pi]),
        ("sqrt(a**2*sin(x)**2 + b**2*cos(x)**2)", [(1, 2), (3, -2)], [-pi / 2, 0, pi / 2, pi]),
        ("Abs(x - a)*Abs(x - b)", [(1, 3), (3, 1), (2, 2)], [0, 1, 2, 3]),
        ("Abs(x**2 + 2*a*x + b)", [(1, -1), (1, 1), (1, 2)], [-1 - sqrt(2), -1, -1 + sqrt(2)]),
        ("Abs(sin(x) - a)", [("1/2",), (1,), (-2,)], [pi / 6, pi / 2, 5 * pi / 6, 13 * pi / 6]),
        ("exp(a*(x - b)**3)", [(1, 1), (-2, 1)], [0, 1, 2]),
    ],
)
def test_one_answer_serves_each_setting_of_the_parameters(integrand, settings, joins):
    integrand = expression(integrand)
    answer = antiderivative(integrand)
    for setting in settings:
        values = dict(zip((a, b, c), map(Rational, setting), strict=False))
        places = [sympy.sympify(join).subs(values) for join in joins]
        assert_gives_the_areas(answer.subs(values), integrand.subs(values), places)


@pytest.mark.parametrize("integrand", ["1/(2 + cos(x))", "1/(1 + sin(x)^2)^2", "exp(-x^4)", "sqrt(3 + cos(2*x))"])
def test_no_step_is_used_where_none_is_needed(integrand):
    assert not antiderivative(integrand).has(sympy.floor, sympy.sign, sympy.tan, sympy.I)


@pytest.mark.parametrize(
    ("integrand", "answer", "fault"),
    [
        ("Abs(sin(x))", "2*floor(x/pi) - sign(sin(x))*cos(x)", "can have a wrong value at x = 0"),
        ("Abs(sin(x))", "2*floor(x/pi) - (-1)^floor(x/pi)*cos(x)", None),
        ("1/(5 + 3*cos(x))", "atan(tan(x/2)/2)/2 + pi*floor(x/(2*pi) + 1/2)/2", "is undefined at x = 3.14159"),
        ("sign(x^2 - 2)", "x*sign(x^2 - 2) - sqrt(2)*(sign(x + sqrt(2)) + sign(x - sqrt(2)))", "value at x = 1.41421"),
        ("sign(x - 1)", "x*sign(x - 1) + sign(1 - x)", None),
        ("2*Abs(x)", "x^3/sqrt(x^2)", "is undefined at x = 0"),
        ("1", "Piecewise((x, x < 1), (x, x > 1), (0, True))", "can have a wrong value at x = 1"),
        ("Max(x, 0)*log(x^2)", "Piecewise((x^2*(log(x) - 1/2), x > 0), (0, True))", None),
        ("atan(1/x)", "x*atan(1/x) + log(x^2 + 1)/2", None),
        ("sign(x - a)*sign(x - b)", "x*sign(x - a)*sign(x - b) + sign(a - b)*(b*sign(x - b) - a*sign(x - a))", "value"),
    ],
)
def test_a_faulty_join_gets_a_warning(integrand, answer, fault):
    checked = with_joins_checked(Verification("proved"), read_problem(integrand, "x", ()), parse(answer))
    assert [(each["code"], fault in each["message"]) for each in checked.warnings] == (
        [("discontinuous", True)] if fault else []
    )


def test_an_own_answer_that_is_undefined_at_a_join_says_so():
    result = symint.integrate("cos(x)^2*(1 - cos(x))^(2/3)", using=["rules"], timeout=60)
    assert sympy.sympify(result.antiderivative).subs("x", 0) is sympy.nan
    assert [each["code"] for each in result.warnings] == ["discontinuous"]


@pytest.mark.parametrize("limits", [x, (x, 2)], ids=str)
def test_the_stand_in_for_sympy_warns_of_a_jump(limits):
    with pytest.warns(DiscontinuityWarning, match="jump") as caught:
        integrate(1 / sympy.cbrt(2 + sympy.tan(x) ** 2), limits, timeout=60)
    assert [each.filename for each in caught] == [__file__]


def test_the_stand_in_for_sympy_is_silent_about_a_continuous_answer():
    with warnings.catch_warnings():
        warnings.simplefilter("error", DiscontinuityWarning)
        assert integrate(1 / (2 + sympy.cos(x)), (x, pi)) == pi / sqrt(3)


def test_an_upper_limit_at_which_the_answer_is_undefined_stays_an_integral():
    assert integrate(sympy.log(x), (x, 0)) == sympy.Integral(sympy.log(x), (x, 0))
