"""Answers whose plain form jumps, compared with quadrature across the places where it did."""

import mpmath
import pytest
import sympy
from sympy import Rational

import symint
from symint.core.syntax.parser import parse
from symint.verification.jumps import may_vanish

x = sympy.Symbol("x")
THIRD = Rational(1, 3)
TURNS = [count * mpmath.pi / 2 for count in range(-3, 7)]  # These hold each kink, and each pole of tan(x/2).


def value(expression, place):
    """Evaluates an expression that holds x alone. Each sum over roots is written out first."""

    def written_out(total):
        return sum(total.fun(root) for root in total.poly.nroots(60))

    at_place = expression.replace(lambda node: isinstance(node, sympy.RootSum), written_out).subs(x, place)
    return complex(at_place.evalf(60))


@pytest.mark.parametrize(
    ("integrand", "setting", "places"),
    [
        ("(a + a*sin(x))**n", {"a": 2, "n": THIRD}, TURNS),
        ("sin(x)**3*(a + a*sin(x))**(2/3)", {"a": 2}, TURNS),
        ("(3 + cos(x))**(1/3)", {}, [-7, -mpmath.pi, -1, 2, mpmath.pi, 4, 8]),
        ("1/(a + b*cos(x) + c*cos(x)**2)", {"a": 5, "b": 5, "c": 1}, TURNS),
        ("1/(a + b*sin(x)**3)", {"a": 3, "b": 2}, TURNS),
        ("1/(3 + sin(x) + cos(x)**3)", {}, TURNS),
        ("(b*cos(x))**(3/2)*(A + B*cos(x) + C*cos(x)**2)*sqrt(cos(x))", {"A": 1, "B": 2, "C": 3, "b": 2}, [-1, 0, 1]),
        ("sqrt((1 - 2*x**2/5)/(1 - x**2))", {}, [-0.9, 0, 0.5]),
        ("(2 - 2*x**6)**(3/2)", {}, [-0.9, 0, 0.5]),
        ("x*(4 - 3*x**6)**(1/3)", {}, [-0.9, 0, 0.5]),
        ("(a + b*atanh(c*x**2))**2", {"a": 1, "b": 2, "c": 1}, [-0.9, 0, 0.5]),
    ],
)
def test_differences_of_the_answer_are_the_areas(integrand, setting, places):
    result = symint.integrate(integrand, "x", using=["rules"], timeout=30)
    assert result.status == "solved"
    assert result.warnings == []
    height, answer = (sympy.sympify(each).subs(setting) for each in (integrand, result.antiderivative))
    function = sympy.lambdify(x, height, "mpmath")
    start, *others = (value(answer, sympy.Rational(float(place))) for place in places)
    for count, end in enumerate(others, 2):
        assert end - start == pytest.approx(complex(mpmath.quad(function, places[:count])), rel=1e-6)


@pytest.mark.parametrize("error", ["", "1.001*"])
def test_a_step_beside_appells_function_must_have_the_right_height(error):
    series = (
        "2*4**(1/3)*(-1)**floor((x + pi)/(2*pi))*sin(x/2)*appellf1(1/2, -1/3, 1/2, 3/2, sin(x/2)**2/2, sin(x/2)**2)"
    )
    step = "2*4**(1/3)*pi*hyper((1/2, -1/3), (1,), 1/2)*floor((x + pi)/(2*pi))"
    verification = symint.verify("(3 + cos(x))**(1/3)", f"{series} + {error}{step}")
    assert [each["code"] for each in verification.warnings] == ["discontinuous"] * bool(error)


@pytest.mark.parametrize(
    ("function", "expected"),
    [("3/2 + sin(3*x) + cos(x)/3", False), ("1 + cos(x)", True), ("999/1000 + sin(x)", True), ("1 + x**2", True)],
)
def test_only_a_periodic_function_that_is_enclosed_away_from_zero_is_known_not_to_vanish(function, expected):
    assert may_vanish(parse(function), "x", {}) is expected


def test_a_beta_function_in_an_answer_is_kept_off_its_poles():
    assert symint.verify("x", "x**2/2 + beta(1/2, n)").conditions == ["n > 0"]
    assert symint.verify("x", "x**2/2 + beta(1/2, Abs(n))").conditions == ["n != 0"]


def test_complex_denominators_that_cannot_vanish_need_no_condition():
    result = symint.integrate("1/(a + b*sin(x)**3)", using=["rules"], timeout=30)
    assert result.conditions == ["b > 0", "a > 0", "a**(1/3) > b**(1/3)"]


def test_a_sign_that_only_shortens_an_answer_does_not_cost_the_answer():
    result = symint.integrate("cos(x)**(3/2)*sqrt(2 + sec(x))", using=["rules"], timeout=30)
    assert (result.status, [each["code"] for each in result.warnings]) == ("solved", [])


def test_a_jump_for_a_negative_parameter_is_seen_beside_a_series_that_has_no_value_there():
    """For a < 0 the argument of atanh crosses its cut at x = -1/a, where the series reaches the unit circle."""
    rest = "sqrt(3)*atanh(sqrt(3)*a**(5/3)*x**(1/3)/(a**2*x**(2/3) + a**(4/3)))"
    rest += " + 2*atan(a**(1/3)*x**(1/3)) + atan(2*a**(1/3)*x**(1/3) + sqrt(3)) + atan(2*a**(1/3)*x**(1/3) - sqrt(3))"
    series = "3*a*x*hyper((1, 7/6, 7/6), (5/3, 13/6), -a**2*x**2) - 7*asinh(a*x)*hyper((1/2, 2/3), (5/3,), -a**2*x**2)"
    answer = f"x**(4/3)*({series} + 28*asinh(a*x)/sqrt(a**2*x**2 + 1))/28 - 3*x**(1/3)/a + ({rest})/(2*a**(4/3))"
    integrand = "x**(1/3)*asinh(a*x)/(1 + a**2*x**2)**(3/2)"
    for assume, codes in (([], {"not_real", "discontinuous"}), (["a > 0"], set())):
        verification = symint.verify(integrand, answer, assume=assume, timeout=30)
        assert verification
        assert {each["code"] for each in verification.warnings} == codes


@pytest.mark.parametrize(
    ("integrand", "assume", "expected"),
    [
        ("x**m/(1 + x)", [], ["m != -1", "1/gamma(m + 2) != 0"]),
        ("x**m/(1 + x)", ["m > -1"], []),
        ("x**m*exp(a*x**n)", [], ["n != 0", "m != -1", "1/gamma(m/n + 1/n + 1) != 0"]),
    ],
)
def test_the_conditions_keep_a_series_off_its_poles_and_can_be_passed_back(integrand, assume, expected):
    result = symint.integrate(integrand, assume=assume, using=["rules"], timeout=30)
    assert result.conditions == expected
    verification = symint.verify(integrand, result.antiderivative, assume=[*assume, *expected])
    assert (verification.verdict, verification.conditions) == ("proved", [])


def test_the_conditions_keep_the_argument_of_a_divergent_series_from_being_one():
    result = symint.integrate("(x + a)**m*(x + b)**(1 - m)/(x + 1)**5", using=["rules"], timeout=30)
    assert "a != b" in result.conditions


@pytest.mark.parametrize(("integrand", "exponent"), [("(cos(x) - 1)**n", 2), ("cos(x)**n", 2), ("tan(x)**n", -2)])
def test_a_series_that_jumps_at_a_whole_exponent_has_a_warning(integrand, exponent):
    result = symint.integrate(integrand, using=["rules"], timeout=30)
    height, answer = (sympy.sympify(each).subs("n", exponent) for each in (integrand, result.antiderivative))
    low, high = (1, 4) if exponent > 0 else (1, 2)
    area = mpmath.quad(sympy.lambdify(x, height, "mpmath"), [low, high])
    jumps = value(answer, high) - value(answer, low) != pytest.approx(complex(area))
    assert jumps == any(each["code"] == "discontinuous" for each in result.warnings)


RIGHT_ANGLES = [mpmath.pi / 2, mpmath.pi, 3 * mpmath.pi / 2, 2 * mpmath.pi, 5 * mpmath.pi / 2]


@pytest.mark.parametrize(
    ("integrand", "setting", "start", "inner", "end"),
    [
        ("cos(x)**(5/2)*sqrt(a + b*sec(x))", {"a": 1, "b": 3}, -2, [-mpmath.pi / 2, *RIGHT_ANGLES], 8),
        ("sin(x)**(3/2)*sqrt(2 + 5*csc(x))", {}, -1, [0, *RIGHT_ANGLES[:4]], 7),
        ("sec(x)/(a + b*sec(x)**2)**(3/2)", {"a": 2, "b": 1}, -2, [-mpmath.pi / 2, *RIGHT_ANGLES], 8),
        ("cos(x)**(3/2)/sqrt(a + a*sec(x))", {"a": 2}, 1, RIGHT_ANGLES[:1], 2),
        ("cot(x)**(3/2)/sqrt(2 + 3*tan(x))", {}, 1, RIGHT_ANGLES[:1], 2),
        ("x**2*acsch(c*x)**2", {"c": -2}, -1, [0], 2),
        ("x*(3 + x**2)*acsch(c*x)", {"c": 2}, -1, [0], 2),
    ],
)
def test_an_answer_is_continued_across_a_point_where_the_integrand_is_undefined(integrand, setting, start, inner, end):
    result = symint.integrate(integrand, "x", using=["rules"], timeout=30)
    assert result.status == "solved"
    assert result.warnings == []
    height, answer = (sympy.sympify(each).subs(setting) for each in (integrand, result.antiderivative))
    height = height.replace(sympy.acsch, lambda u: sympy.asinh(1 / u))  # SymPy would write it as a sum that cancels.
    area = mpmath.quad(sympy.lambdify(x, height, "mpmath"), [start, *inner, end])
    assert value(answer, end) - value(answer, start) == pytest.approx(complex(area), rel=1e-6)


@pytest.mark.parametrize(("pole", "count"), [("a*(b + I*a)", 1), ("b + I*a", 1), ("a*(b + I*c)", 2)])
def test_a_complex_divisor_needs_no_condition_if_its_imaginary_part_has_one(pole, count):
    assert len(symint.verify("1", f"x + 1/({pole})", "x").conditions) == count


def test_an_inverse_cotangent_of_zero_excuses_no_pole():
    assert symint.integrate("x*acot(a*x)", using=["rules"], timeout=30).conditions == ["a != 0"]


@pytest.mark.parametrize(
    ("divisor", "pole"),
    [("acot(a) - 1", mpmath.cot(1)), ("acoth(a) - 1", mpmath.coth(1)), ("acot(a) - atan(a)", 1)],
)
def test_a_divisor_with_an_inverse_cotangent_is_kept_from_its_own_zero(divisor, pole):
    conditions = symint.verify("1", f"x + 1/({divisor})", "x").conditions
    (condition,) = (each for each in conditions if each not in ("a != 1", "a != -1"))  # acoth's own poles
    left, right = (complex(sympy.sympify(side).subs("a", pole)) for side in condition.split("!="))
    assert left == pytest.approx(right)
