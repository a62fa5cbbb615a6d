"""Regions, changes of order and of coordinates, Gaussians, and the digits of multiple integrals."""

import mpmath
import pytest
import sympy

import symint
from symint.verification.problem import read_problem
from symint.verification.values.iterated import evaluate_problem
from tests.support import run_symint

WHOLE = ("-oo", "oo")


def integrate(*arguments, **options):
    return symint.integrate(*arguments, using=["rules"], timeout=120, **options)


def assert_value(result, expected):
    assert result.status == "solved"
    assert sympy.simplify(sympy.sympify(result.value) - sympy.sympify(expected)) == 0


@pytest.mark.parametrize(
    ("integrand", "variables", "over", "assume", "expected"),
    [
        ("x^2 + y^2", "xy", ["x^2 + y^2 < R^2"], ["R > 0"], "pi*R**4/2"),
        ("x y z", "xyz", ["x > 0", "y > 0", "z > 0", "x + y + z < 1"], [], "1/720"),
        ("1", "xyz", ["x^2/a^2 + y^2/b^2 + z^2/c^2 < 1"], ["a, b, c > 0"], "4*pi*a*b*c/3"),
        ("exp(-x^2 - y^2)", "xy", ["y > x"], [], "pi/2"),
        ("x", "xy", ["x^2 + y^2 < 1", "0 < y < x"], [], "sqrt(2)/6"),
        ("z", "xyz", ["x^2 + y^2 < z^2", "0 < z < h"], ["h > 0"], "pi*h**4/4"),
        ("x + y", "xy", ["x^2 < y < sqrt(x)"], [], "3/10"),
        ("1", "xy", ["abs(x) + abs(y) <= 1"], [], "2"),
        ("sqrt(x^2 + y^2)", "xy", ["x^2 + y^2 < 2x"], [], "32/9"),
        ("x", "uv", ["u^2 + v^2 < x"], ["x > 0"], "pi*x**2"),
        ("1", "xy", ["x^2 + y^2 < 1", "x > 2"], [], "0"),
        ("x^2", "x", ["x^2 < 4"], [], "16/3"),
    ],
)
def test_regions(integrand, variables, over, assume, expected):
    result = integrate(integrand, *variables, over=over, assume=assume)
    assert_value(result, expected)
    assert (result.verification, result.conditions) == ("proved", [])


@pytest.mark.parametrize(
    ("over", "expected"),
    [
        (["floor(x) >= 0", "x < 2"], "2"),
        (["x + abs(x) <= 0", "x > -3"], "3"),
        (["sqrt(x) < 1"], "1"),
        (["log(x) < 1"], "E"),
        (["asin(x) < 1"], "1 + sin(1)"),
    ],
)
def test_a_region_keeps_its_equalities_and_leaves_out_what_is_not_real(over, expected):
    assert_value(integrate("1", "x", over=over), expected)


def test_a_region_is_not_bounded_by_complex_numbers():
    with pytest.raises(symint.InputError, match="real numbers"):
        integrate("1", "x", over=["I*x < 1"])


@pytest.mark.parametrize(
    ("integrand", "positive"),
    [
        ("1", "floor(x)^2*y"),
        ("1", "(x - 1 + sqrt((x - 1)^2))^2*y"),
        ("1", "abs(Max(x, 1) - 1)*y"),
        ("1", "sign(floor(x))^2*y"),
        ("1/2", "floor(x)^2"),
        ("sign(floor(x))^2", "y"),
    ],
)
def test_a_square_that_is_zero_on_a_stretch_is_not_positive(integrand, positive):
    over = [f"{positive} > 0", "0 < x < 2", "-1 < y < 1"]
    result = symint.integrate(integrand, "y", "x", over=over, using=["rules"], timeout=0.7)
    assert result.status in ("not_found", "timeout") or float(result) == 1


def test_the_square_of_a_sign_is_zero_where_its_argument_is():
    assert_value(integrate("sign(Max(x, 0))^2*exp(-x^2 - y^2)", ("x", *WHOLE), ("y", *WHOLE)), "pi/2")


def test_a_region_whose_shape_depends_on_a_parameter():
    result = integrate("1", "x", "y", over=["0 < x < 1", "0 < y < 1", "x + y < t"], assume=["t > 0"])
    values = [sympy.sympify(result.value).subs("t", sympy.Rational(top, 2)) for top in (1, 3, 5)]
    assert values == [sympy.Rational(1, 8), sympy.Rational(7, 8), 1]
    assert result.conditions == ["t != 1", "t != 2"]


def test_other_orders_and_coordinates():
    assert_value(integrate("exp((x - y)/(x + y))", ("y", 0, "1 - x"), ("x", 0, 1)), "(E - 1/E)/4")
    quarter = ("y", 0, "sqrt(a^2 - x^2)"), ("x", 0, "a")
    assert_value(integrate("cos(x^2 + y^2)", *quarter, assume=["a > 0"]), "pi*sin(a**2)/4")
    space = [(name, *WHOLE) for name in "xyz"]
    assert_value(integrate("exp(-a sqrt(x^2 + y^2 + z^2))", *space, assume=["a > 0"]), "8*pi/a**3")


def test_the_order_is_kept_without_absolute_convergence():
    saddle = "(x^2 - y^2)/(x^2 + y^2)^2"
    assert integrate(saddle, ("y", 0, 1), ("x", 0, 1)).value == "pi/4"
    assert integrate(saddle, ("x", 0, 1), ("y", 0, 1)).value == "-pi/4"
    assert integrate(saddle, "x", "y", over=["x^2 + y^2 < 1"]).status == "not_found"
    assert integrate("1/(x^2 + y^2)", "x", "y", over=["x^2 + y^2 < 1"]).status == "diverges"


def test_gaussians():
    result = integrate("x y exp(-a x^2 - 2 b x y - c y^2)", ("x", *WHOLE), ("y", *WHOLE))
    assert_value(result, "-pi*b/(2*(a*c - b**2)**(3/2))")
    assert result.conditions == ["a > 0", "a*c > b**2"]
    chain = integrate("exp(-x^2 - y^2 - z^2 - w^2 + x y + y z + z w + w)", *((name, *WHOLE) for name in "xyzw"))
    assert_value(chain, "4*pi**2*exp(2/5)/sqrt(5)")


def test_verify_and_the_command_take_a_region():
    disc = {"over": ["x^2 + y^2 < 4"], "timeout": 120}
    assert [symint.verify("1", value, "x", "y", **disc).verdict for value in ("4 pi", "2 pi")] == ["proved", "refuted"]
    assert [each.value for each in symint.integrate_many(["x", "x^2"], "x", "y", **disc)] == ["0", "4*pi"]
    done = run_symint("integrate", "1", "--variable", "x,y,z", "--over", "x^2 + y^2 < z < 1", "--timeout", 120)
    assert done.stdout.splitlines()[0] == "pi/2"


@pytest.mark.parametrize(
    ("variables", "over", "complaint"),
    [
        ([("x", 0, 1), "y"], ["y < x"], "without limits"),
        ([], ["x < 1"], "name each variable"),
        (["x", "x"], ["x < 1"], "name each variable"),
        (["x", "y"], ["x = y"], "takes inequalities"),
        (["x", "y"], ["a > 0"], "give it in assume"),
        (["x", "y"], [], "one or more"),
    ],
)
def test_a_bad_region_is_refused(variables, over, complaint):
    with pytest.raises(symint.InputError, match=complaint):
        integrate("1", *variables, over=over)


def digits_of(integrand, *limits):
    """Asks for no method, so that only quadrature runs."""
    found = evaluate_problem(read_problem(integrand, limits, ()), lambda checker: checker.digits(44), False, 44)
    return float(found.estimate.value.real)


@pytest.mark.parametrize(
    ("integrand", "reference", "high"),
    [
        ("exp(-3x) besseli(0, x)^3", lambda x: (mpmath.exp(-x) * mpmath.besseli(0, x)) ** 3, "oo"),
        ("erfi(x)/exp(x^2)/(1+x)", lambda x: mpmath.hyp1f1(1, 1.5, -x * x) * x / mpmath.gamma(1.5) / (1 + x), "oo"),
        ("exp(-x) Ei(x)/(1 + x)", lambda x: mpmath.exp(-x) * mpmath.ei(x) / (1 + x), "oo"),
        ("hyper((1/4,), (3/2,), -x)/(1 + x)^2", lambda x: mpmath.hyp1f1(0.25, 1.5, -x) / (1 + x) ** 2, "oo"),
        ("hyper((1/4, 1/2), (3/2,), -x)/(1 + x^2)", lambda x: mpmath.hyp2f1(0.25, 0.5, 1.5, -x) / (1 + x * x), "oo"),
        ("hyper((1/4, 1/2), (7/8,), x) exp(x)", lambda x: mpmath.hyp2f1(0.25, 0.5, 0.875, x) * mpmath.exp(x), 1),
    ],
)
def test_digits_beside_the_singular_points_of_special_functions(integrand, reference, high):
    with mpmath.workdps(22):
        expected = mpmath.quad(reference, [0, 1, mpmath.inf] if high == "oo" else [0, 1])
    assert digits_of(integrand, ("x", 0, high)) == pytest.approx(float(expected), rel=1e-9)


def test_a_lattice_greens_function_gets_its_digits():
    result = integrate("log(4 - 2 cos x - 2 cos y)", ("x", 0, "pi"), ("y", 0, "pi"), digits=8)
    assert result.decimal == mpmath.nstr(4 * mpmath.pi * mpmath.catalan, 8)


def test_several_singular_corners_are_folded_onto_one():
    result = integrate("1/sqrt(1 - cos(x) cos(y))", ("x", 0, "pi"), ("y", 0, "pi"), digits=6)
    series = mpmath.pi**2 * mpmath.hyper([0.25, 0.75, 0.5, 0.5], [0.5, 1, 1], 1)
    assert float(result) == pytest.approx(float(series), rel=1e-5)


def test_logarithms_and_arctangents_over_the_line():
    assert_value(integrate("log(x^2 + x + 1)/(x^2 + 4)", ("x", *WHOLE)), "pi*log(5 + 2*sqrt(3))/2")
    assert_value(integrate("atan(2x + m)/(x^2 + 1)", ("x", *WHOLE)), "pi*atan(m/3)")


def test_digits_of_multiple_integrals():
    square = mpmath.fp.quad(lambda x, y: (1 + x**4 + y**4) ** 0.5, [0, 1], [0, 1])
    assert digits_of("sqrt(1 + x^4 + y^4)", ("x", 0, 1), ("y", 0, 1)) == pytest.approx(square, rel=1e-9)
    series = mpmath.nsum(lambda n: 1 / (mpmath.factorial(n) * (n + 1) ** 3), [0, mpmath.inf])
    assert digits_of("exp(x y z)", *((name, 0, 1) for name in "xyz")) == pytest.approx(float(series), rel=1e-9)
