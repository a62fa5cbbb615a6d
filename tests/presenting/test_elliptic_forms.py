"""Elliptic and hypergeometric answers are real and continuous. mpmath's quadrature checks each on its intervals."""

import mpmath
import pytest
import sympy

import symint
from benchmarks import special_forms

x = sympy.Symbol("x")


def solved(integrand, **options):
    result = symint.integrate(integrand, "x", using=["rules"], timeout=120, **options)
    assert result.status == "solved"
    assert result.warnings == []
    return result


def assert_integrates(integrand, answer, intervals, setting=None):
    """The answer is real at the ends of each interval, and its rise is the integral."""
    given, found = (
        sympy.lambdify(x, sympy.sympify(each).subs(setting or {}), "mpmath") for each in (integrand, answer)
    )
    for ends in intervals:
        low, high = (mpmath.mpmathify(found(mpmath.mpf(each))) for each in ends)
        assert abs(low.imag) + abs(high.imag) < 1e-9
        assert abs(high - low - mpmath.quad(given, mpmath.linspace(*ends, 4))) < 1e-6 * (1 + abs(high - low))


@pytest.mark.parametrize(
    ("integrand", "answer"),
    [
        ("1/sqrt(1 + x**4)", "elliptic_f(2*atan(x), 1/2)/2"),
        ("1/sqrt(2 + 5*x**2 - 3*x**4)", "elliptic_f(asin(x/sqrt(2)), -6)"),
        ("(1 + x**2)**(-3/4)", "2*elliptic_f(atan(x)/2, 2)"),
    ],
)
def test_an_answer_is_that_of_a_table(integrand, answer):
    assert solved(integrand).antiderivative == answer
    assert_integrates(integrand, answer, [(-0.9, 0.8)])


@pytest.mark.parametrize(
    ("integrand", "intervals"),
    [
        ("x/sqrt(1 + x**3)", [(-0.8, 9)]),
        ("sqrt(x**4 - 1)", [(-4, -1.2), (1.2, 4)]),
        ("x/sqrt(x*(x - 1)*(x - 3))", [(0.1, 0.9), (3.5, 9)]),
        ("x/sqrt(x*(x - 1)*(x**2 + 1))", [(-6, -0.2), (1.2, 7)]),
        ("1/sqrt((x**2 + 1)*(x**2 + 2*x + 5))", [(-9, 9)]),
        ("x/sqrt(x*(x - 1)*(x - 5)*(x + 2))", [(-6, -3), (0.2, 0.8), (6, 8)]),
        ("sqrt((1 - x**2/4)/(1 - x**2))", [(-0.8, 0.9), (2.2, 4)]),
        ("x**2/sqrt(3 - x**5)", [(-2, 1)]),
        ("sqrt(1 + cosh(x)**2)", [(-2, 3)]),
        ("sqrt(cos(x))", [(-1, 1.3), (5, 7.5)]),
        ("sqrt(tan(x))*sec(x)", [(0.2, 1.3), (3.3, 4.5)]),
        ("1/sqrt(cos(x)*(3 - 2*cos(x)))", [(-1, 1.3), (5, 7.5)]),
        ("(1 + x**4)**(1/4)", [(-2, 3)]),
        ("(x**2 - 2)**(1/4)", [(-5, -1.6), (1.6, 4)]),
    ],
)
def test_an_answer_without_parameters_is_real_on_each_interval(integrand, intervals):
    answer = solved(integrand).antiderivative
    assert "I" not in answer
    assert_integrates(integrand, answer, intervals)


@pytest.mark.parametrize(
    ("integrand", "cases"),
    [
        ("1/sqrt(a + b*x**3)", {(1, 2): (-0.6, 5), (-1, 2): (1, 6), (1, -2): (-5, 0.6), (-1, -2): (-6, -1)}),
        ("1/sqrt(a*x + b*x**3)", {(1, 2): (0.2, 5), (-1, -2): (-5, -0.2), (-1, 2): (1, 4)}),
        ("sec(x)*sqrt(a + b*sec(x))", {(3, 1): (2.3, 4), (1, 3): (-1, 1), (1, -3): (2, 4.2)}),
        ("(a + b*x**2)**(1/4)", {(1, 2): (-2, 3), (1, -2): (-0.5, 0.6), (-1, 2): (1, 3)}),
        ("x**sqrt(2)/(a + b*x)", {(1, 2): (0.5, 3), (-1, 2): (1, 3)}),
    ],
)
def test_one_answer_is_real_for_all_signs_of_its_parameters(integrand, cases):
    result = solved(integrand)
    assert all("!=" in each for each in result.conditions)
    for (a, b), ends in cases.items():
        assert_integrates(integrand, result.antiderivative, [ends], {"a": a, "b": b})


def test_known_signs_need_no_real_part():
    answer = solved("x**m/(a + b*x)", assume=["a > 0", "b > 0", "x > 0"]).antiderivative
    assert answer == "x**(m + 1)*hyper((1, m + 1), (m + 2,), -b*x/a)/(a*(m + 1))"


def test_an_ellipses_perimeter_is_a_complete_integral():
    integrand, axes = "sqrt(a**2*sin(x)**2 + b**2*cos(x)**2)", ["a > 0", "b > 0"]
    value = sympy.sympify(
        symint.integrate(integrand, ("x", 0, "2*pi"), assume=axes, using=["rules"], timeout=120).value
    )
    assert [len(each.args) for each in value.atoms(sympy.elliptic_e)] == [1]
    assert abs(value.subs({"a": 2, "b": 3}).n() - 12 * mpmath.ellipe(5 / 9)) < 1e-10


def test_sympy_substitutes_into_a_real_part():
    answer = sympy.sympify(solved("sqrt(cos(x))").antiderivative)
    rise = sympy.N(answer.subs(x, 7) - answer.subs(x, 5))
    assert abs(rise - mpmath.quad(lambda t: mpmath.sqrt(mpmath.cos(t)), [5, 7])) < 1e-10


def test_poles_at_cube_roots_take_one_of_appells_functions():
    assert solved("1/((a + b*x**3)*sqrt(c + d*x**3))").antiderivative.count("appellf1") == 1


@pytest.mark.parametrize(
    ("integrand", "candidate", "is_right"),
    [
        ("sqrt(cos(x))", "2*re(elliptic_e(x/2, 2))", True),
        ("1/sqrt(b*cos(x))", "2*re(sqrt(cos(x))*elliptic_f(x/2, 2))/sqrt(b*cos(x))", True),
        # Each of these is right without its real part. With it, the slope is zero where the cosine is negative.
        ("1/sqrt(-cos(x))", "2*sqrt(cos(x))*re(elliptic_f(x/2, 2))/sqrt(-cos(x))", False),
        ("I*sqrt(cos(x))", "2*I*re(elliptic_e(x/2, 2))", False),
        # An integrand that is real nowhere must be matched everywhere.
        ("sqrt(cos(x) - 2)", "2*re(sqrt(cos(x) - 2)*elliptic_e(x/2, -2)/sqrt(2 - cos(x)))", False),
    ],
)
def test_a_real_part_is_accepted_only_if_it_keeps_the_slope(integrand, candidate, is_right):
    assert symint.verify(integrand, candidate, "x", timeout=120).accepted is is_right


def test_the_benchmark_draws_distinct_integrands_from_its_seed():
    drawn = list(special_forms.problems(0, 300))
    assert drawn == list(special_forms.problems(0, 300)) != list(special_forms.problems(1, 300))
    assert len({integrand for _, integrand in drawn}) == 300
    assert {kind for kind, _ in drawn} == set(special_forms.KINDS)
    assert special_forms.measure("quartic", "1/sqrt(1 + x^4)")["faults"] == []
