"""Conditions are those that a person would write, and a value covers the range in which its formula serves."""

import mpmath
import pytest
import sympy

import symint
from benchmarks.conditions import extra_conditions
from symint.core.expression import symbol
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.relations import Relation
from symint.verification.values.gaps import is_defined_on_edge
from tests import referee

PATIENT = {"using": ["rules"], "timeout": 120}
LINE, HALF_LINE, PERIOD = ("-oo", "oo"), (0, "oo"), (0, "2*pi")


def setting_of(values):
    return {sympy.Symbol(name): sympy.Rational(str(value)) for name, value in values.items()}


def claimed(result, **values):
    setting = setting_of(values)
    assert all(referee.holds(each, setting) for each in result.conditions)
    return complex(referee.read(result.value).subs(setting).evalf(20))


def assert_agrees(result, integrand, points, **values):
    """Compares the value with mpmath's quadrature over the stretches between the points."""
    function = sympy.lambdify(sympy.Symbol("x"), referee.read(integrand).subs(setting_of(values)), "mpmath")
    assert claimed(result, **values) == pytest.approx(complex(mpmath.quad(function, points)), rel=1e-8, abs=1e-12)


def quarters(count):
    return [mpmath.pi * each / 2 for each in range(count + 1)]


def test_black_and_scholes_need_no_condition():
    integrand = "Max(s*exp((r - v**2/2)*T + v*sqrt(T)*x) - k, 0)*exp(-x**2/2)/sqrt(2*pi)"
    result = symint.integrate(integrand, ("x", *LINE), assume=["s > 0", "k > 0", "v > 0", "T > 0"], **PATIENT)
    assert result.conditions == []
    for strike in (0.5, 1, 3):  # at 1, the option is at the money
        start = mpmath.log(strike) / 0.5
        assert_agrees(result, integrand, [start, 4, 30], s=1, k=strike, v=0.5, T=1, r=0.125)


def test_the_gamma_distributions_entropy_needs_no_condition():
    density = "(x**(a - 1)*exp(-x/b)/(gamma(a)*b**a))"
    integrand = f"-{density}*log({density})"
    result = symint.integrate(integrand, ("x", *HALF_LINE), assume=["a > 0", "b > 0"], **PATIENT)
    assert result.conditions == []
    assert_agrees(result, integrand, [0, 5, 40, 200], a=3, b=1.5)


def test_an_ellipses_perimeter_is_given_for_all_axes():
    integrand = "sqrt(a**2*sin(x)**2 + b**2*cos(x)**2)"
    result = symint.integrate(integrand, ("x", *PERIOD), **PATIENT)
    assert result.conditions == []
    for a, b in ((2, 1), (1, 2), (-1, 3), (2, -2), (0, -1), (-3, 0)):
        assert_agrees(result, integrand, quarters(4), a=a, b=b)


def test_a_radius_may_have_either_sign():
    result = symint.integrate(integrand := "x**2*sqrt(R**2 - x**2)", ("x", 0, "R"), **PATIENT)
    assert result.conditions == []
    for radius in (2, 0, -3):
        assert_agrees(result, integrand, [0, radius], R=radius)


def test_the_transform_of_a_squared_sinc_is_given_for_every_frequency():
    transformed = symint.transform("fourier", "sinc(x)^2", timeout=120)
    integrated = symint.integrate("sin(x)^2*cos(k*x)/x^2", ("x", *LINE), **PATIENT)
    for result in (transformed, integrated):
        assert result.conditions == []
        for k in (-3, -2, -0.5, 0, 1, 2, 5):
            assert claimed(result, k=k) == pytest.approx(float(mpmath.pi) * max(0, 1 - abs(k) / 2))


def test_a_phase_is_shifted_out_of_a_period():
    integrand = "(r - q*cos(u - x))/(A - B*cos(u - x))**3"
    result = symint.integrate(integrand, ("x", *PERIOD), assume=["A > B", "B > 0"], **PATIENT)
    assert result.conditions == [] and "u" not in result.value and len(result.value) < 80
    for phase in (0, 2):
        assert_agrees(result, integrand, quarters(4), r=2, q=-1, A=3, B=1, u=phase)


def test_a_shift_keeps_the_antiderivative():
    result = symint.integrate("1/(1 + (x - m)^2)", ("x", "m", "m + 1"), **PATIENT)
    assert (result.value, result.conditions) == ("pi/4", [])
    assert symint.verify("1/(1 + (x - m)^2)", result.antiderivative)


@pytest.mark.parametrize(
    ("integrand", "limits", "assume", "conditions", "points", "values"),
    [
        ("1/(x**2 + 2*x*cos(t) + 1)", HALF_LINE, ["0 < t < pi"], [], [0, 1, mpmath.inf], {"t": 2}),
        ("x**a/(1 + x)**2", HALF_LINE, [], ["Abs(a) < 1"], [0, 1, mpmath.inf], {"a": 0}),
        ("1/(a + b*cos(x))", PERIOD, [], ["Abs(a) > Abs(b)"], quarters(4), {"a": -3, "b": 2}),
        ("sin(x)/(a - b*cos(x))**2", (0, "pi"), ["a > 0"], ["a > Abs(b)"], quarters(2), {"a": 3, "b": -2}),
        ("1/x", ("a", "b"), [], ["a*b > 0"], [-1, -3], {"a": -1, "b": -3}),
        ("log(1 + a**2*x**2)/(x**2 + b**2)", HALF_LINE, ["a > 0", "b > 0"], [], [0, 1, mpmath.inf], {"a": 2, "b": 0.5}),
        ("exp(-x**2/(4*D*t))", LINE, [], ["D*t > 0"], [-30, 0, 30], {"D": -1, "t": -2}),
        ("sqrt(1 - x**2)/(a - x)", (-1, 1), ["a > 0"], ["a >= 1"], [-1, 1], {"a": 1}),
        ("x**(2*n - 2)*exp(-x)", HALF_LINE, ["n integer"], ["n >= 1"], [0, 1, mpmath.inf], {"n": 1}),
    ],
)
def test_conditions_are_plain_and_wide(integrand, limits, assume, conditions, points, values):
    result = symint.integrate(integrand, ("x", *limits), assume=assume, **PATIENT)
    assert result.conditions == conditions
    assert_agrees(result, integrand, points, **values)


def test_a_half_plane_is_written_by_its_real_part():
    assert symint.transform("laplace", "sinh(a t)", timeout=120).conditions == ["re(s) > Abs(a)"]
    assert symint.transform("laplace", "t Heaviside(t - a)", timeout=120).conditions == ["re(s) > 0"]


def test_a_formula_that_is_zero_over_zero_gets_a_piece_there():
    result = symint.integrate(integrand := "exp((a*b - 1)*x)", ("x", 0, 1), assume=["a > 0"], **PATIENT)
    assert result.conditions == []
    assert_agrees(result, integrand, [0, 1], a=2, b=0.5)


def test_a_symmetry_is_not_used_where_the_assumptions_lack_it():
    result = symint.integrate(integrand := "1/(x**2 + a**2)", ("x", *HALF_LINE), assume=["a < 1"], **PATIENT)
    assert result.conditions == ["a != 0"]
    assert_agrees(result, integrand, [0, 1, mpmath.inf], a=-4)


@pytest.mark.parametrize("integrand", ["1/(a + b*x^4)", "1/(a + b*x^2 + c*x^4)"])
def test_an_antiderivatives_conditions_hold_no_roots(integrand):
    result = symint.integrate(integrand, **PATIENT)
    assert not any("sqrt" in each for each in result.conditions)
    assert symint.verify(integrand, result.antiderivative, assume=result.conditions, timeout=120)


def test_the_benchmark_finds_conditions_beyond_a_rows_own():
    row = {"assume": "0<t<pi; n integer; n >= 0"}
    assert extra_conditions(row, ["sin(t) > 0", "t != 1", "t < 3", "n != 2"]) == ["t < 3", "n != 2"]


def test_a_term_that_only_equal_parameters_bring_in_spoils_a_symmetry():
    whole = ["m integer", "n integer"]
    result = symint.integrate("KroneckerDelta(n, m)*x + sin(n*x)", ("x", 0, "pi"), assume=whole, **PATIENT)
    assert claimed(result, m=-1, n=1) == pytest.approx(2)
    assert claimed(result, m=-1, n=-1) == pytest.approx(mpmath.pi**2 / 2 - 2)
    image = symint.transform("fourier", "(1 + KroneckerDelta(n, m)*x)*exp(-x^2)", "x", "k", assume=whole, timeout=60)
    assert claimed(image, m=1, n=1, k=2) == pytest.approx(mpmath.sqrt(mpmath.pi) / mpmath.e * (1 - 1j))


@pytest.mark.parametrize(
    ("integrand", "limits", "assume", "values", "expected"),
    [
        ("x**(a - 1)/(1 + x**b)**2", HALF_LINE, ["b > 0"], {"a": 2, "b": 2}, 0.5),
        ("x**(a**2)/(1 + x)**3", HALF_LINE, [], {"a": -1}, 0.5),
        ("x**(n/2 - 1)/(1 + x)**3", HALF_LINE, ["n integer"], {"n": 4}, 0.5),
        ("atan(a/x)", (0, 1), [], {"a": 0}, 0),
        ("atan(a*x)*atan(b*x)/x**2", HALF_LINE, [], {"a": -1, "b": 0}, 0),
        ("a*b/(a*x + b*(1 - x))", (0, 1), ["a >= 0", "b >= 0"], {"a": 1, "b": 0}, 0),
    ],
)
def test_a_value_is_defined_where_its_general_formula_is_not(integrand, limits, assume, values, expected):
    result = symint.integrate(integrand, ("x", *limits), assume=assume, **PATIENT)
    assert claimed(result, **values) == pytest.approx(expected)


def test_an_inner_integral_gets_a_piece_at_a_pole_in_its_parameters():
    result = symint.integrate("y*x**(a - 1)/(1 + x**b)**2", ("x", *HALF_LINE), ("y", 0, 1), assume=["b > 0"], **PATIENT)
    assert claimed(result, a=2, b=2) == pytest.approx(0.25)


@pytest.mark.parametrize(
    ("integrand", "assume", "allowed", "undefined"),
    [
        ("exp((a - 2)*x)*cos(b*x)", [], {"a": 2, "b": 1}, {"a": 2, "b": 0}),
        ("exp((gamma(a) - 1)*x)", ["a > 0"], {"a": 3}, {"a": 2}),
    ],
)
def test_every_zero_of_a_real_denominator_is_left_out(integrand, assume, allowed, undefined):
    result = symint.integrate(integrand, ("x", 0, 1), assume=assume, **PATIENT)
    assert_agrees(result, integrand, [0, 1], **allowed)
    assert not all(referee.holds(each, setting_of(undefined)) for each in result.conditions)


def test_a_formula_does_not_serve_on_an_edge_that_ends_at_its_pole():
    a, b = symbol("a"), symbol("b")
    assert is_defined_on_edge(b / (a + b), {"a": b}, Assumptions.of([Relation(b, ">")]))
    assert not is_defined_on_edge(b / (a + b), {"a": b}, Assumptions.of([Relation(b, ">=")]))
