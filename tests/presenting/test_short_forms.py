"""Long antiderivatives are regrouped, and a poor answer is followed by other routes."""

import pytest

import symint
from symint.budget import OutOfTimeError
from symint.engine import routes
from tests import grades, slopes

OPTIONS = {"using": ["rules"], "timeout": 120}


def checked(integrand, variable="x"):
    """Returns the result for an integrand, once mpmath has confirmed its slope."""
    result = symint.integrate(integrand, variable, **OPTIONS)
    assert slopes.verdict(integrand, result.antiderivative, variable, result.conditions) == "right"
    assert result.steps[-1]["after"] == result.antiderivative
    assert result.complete
    return result


@pytest.mark.parametrize(
    ("integrand", "expected"),
    [
        ("t**20*(b + c*t**3)**6*(b + 2*c*t**3)", "t**21*(b + c*t**3)**7/21"),
        ("sin(a + b*x)**5*sec(a + b*x)**7", "tan(b*x + a)**6/(6*b)"),
    ],
)
def test_the_constant_is_chosen_so_that_the_answer_factors(integrand, expected):
    answer = checked(integrand, "t" if "t**" in integrand else "x").antiderivative
    assert grades.compared(answer, expected)[0] <= 1.1


@pytest.mark.parametrize(
    ("integrand", "most_characters", "absent"),
    [
        ("(a + b*x)**5*(c + d*x)**7", 260, "x**"),  # in powers of the integrand's own line
        ("(A + B*x)*(c + d*x)**4/(a + b*x)", 340, "x**5"),
        ("sec(c + d*x)**7/(a + I*a*tan(c + d*x))**2", 160, "/2 + c/2"),  # in whole angles
        ("cos(x)**2/(a + b*sin(x))**2", 220, "x/2"),
        ("(k*x)**m*(a + b*x**2)**2/(c + d*x**2)", 220, "m**2"),  # with a factored coefficient for each power
    ],
)
def test_a_long_answer_is_regrouped(integrand, most_characters, absent):
    answer = checked(integrand).antiderivative
    assert len(answer) <= most_characters
    assert absent not in answer


@pytest.mark.parametrize(
    ("integrand", "expected"),
    [
        ("1/(1 - sin(x))", "cos(x)/(1 - sin(x))"),
        ("1/(cos(x) + sin(x))", "atanh((sin(x) - cos(x))/sqrt(2))/sqrt(2)"),
        ("1/(a*cos(x) + b*sin(x))", "atanh((a*sin(x) - b*cos(x))/sqrt(a**2 + b**2))/sqrt(a**2 + b**2)"),
    ],
)
def test_half_angles_are_taken_out(integrand, expected):
    result = checked(integrand)
    assert grades.compared(result.antiderivative, expected)[0] <= 1.2
    assert not result.warnings


def test_the_series_of_a_sums_terms_cancel():
    integrand = "m*x**(m - 1)*sqrt(a + b*x**n) + b*n*x**(m + n - 1)/(2*sqrt(a + b*x**n))"
    assert checked(integrand).antiderivative == "x**m*sqrt(b*x**n + a)"


def test_regrouping_divides_by_a_coefficient_of_a_line_only_if_that_halves_the_answer():
    assert checked("(A + B*x)*(d + k*x)**3").conditions == []
    result = checked("(A + B*x)*(d + k*x)**9*(a + b*x)")
    assert result.conditions == ["k != 0"]
    assert "(k*x + d)**10" in result.antiderivative
    assert checked("(a + b*x)**10/x**13").conditions == ["a != 0"]


@pytest.mark.parametrize(
    ("integrand", "most_characters", "absent"),
    [
        ("cos(x)**2/(a + b*sin(x))**4", 420, "x/2"),  # Hermite's reduction goes before the half angle
        ("(a + b*coth(x)**2)**(3/2)*tanh(x)", 260, "tanh"),  # by u = coth(x)
        ("(b*coth(c + d*x))**(3/2)", 260, "1/4"),
        ("sqrt(a + b*x**3)/(k*x)**(5/2)", 160, "elliptic"),  # by u = x**(3/2)
        ("log(d + k*x**n)/(x*(f + g*x**(2*n)))", 400, "I"),  # with sqrt(-f)
    ],
)
def test_the_plainer_substitution_is_chosen(integrand, most_characters, absent):
    answer = checked(integrand).antiderivative
    assert len(answer) <= most_characters
    assert absent not in answer


@pytest.mark.parametrize(
    ("integrand", "most_characters", "absent"),
    [
        ("x**m*(4 - x**2)**p/(2 + x)", 220, "appellf1"),  # by its even and odd parts
        ("x**m*(2 + 3*x)/(5 + x**2)", 160, "sqrt(5)"),
        ("(5 + 2*x - x**2)**p", 70, "sqrt"),  # about the vertex
        ("x**m/(x**2 + b*x + c)", 300, "x +"),  # The poles cancel beside each series.
        ("(1 + x)**m*(3 + x)**(2 - m)/(a + x)**5", 260, "m**2"),
        ("x**4/(2 + x**3)**(1/3)", 120, "elliptic"),
        ("1/((1 - x**2)**2*atanh(x))", 60, "Ei"),
        ("log(x)/(x*(3 + x**2))", 90, "I"),
        ("1/((3 + x**2)*sqrt(x - 1)*sqrt(x + 1))", 130, "I"),
        ("1/((2 + x**2)*sqrt(x - 1)*sqrt(x + 1))", 110, "(x - 1)**2"),
        ("1/((x**2 - 1)*sqrt(2*x**2 + 3))", 110, "(x + 1)"),
        ("(x + a)**12/(x + b)**15", 130, "**10"),
        ("(x**2 + I)/(x**4 + 1)", 40, "log"),
        ("(x + 2)*(x**2 + 4*x + 4)**4/x**11", 40, "x**9"),
    ],
)
def test_the_form_is_that_of_a_table(integrand, most_characters, absent):
    answer = checked(integrand).antiderivative
    assert len(answer) <= most_characters
    assert absent not in answer


@pytest.mark.parametrize(
    "integrand",
    [
        "exp(4*x**2)*erfc(2*x)/x**2",
        "x**4*sin(pi*x**2/2)*fresnelc(x)",
        "sqrt(x)*asin(x)**2",
        "x**(1/3)*sqrt(1 + 4*x**2)*asinh(2*x)",
        "sqrt(acosh(1 + 3*x**2))",
    ],
)
def test_a_product_with_a_special_or_an_inverse_function_is_solved_without_a_warning(integrand):
    assert not checked(integrand).warnings


def test_a_root_of_a_secant_beside_a_complex_tangent():
    answer = checked("1/((k*sec(c + d*x))**(3/2)*(a + I*a*tan(c + d*x))**2)").antiderivative
    assert len(answer) <= 300


def test_appells_function_replaces_a_page_of_complex_elliptic_integrals():
    answer = checked("x**3/((a + b*x**3)**2*sqrt(c + d*x**3))").antiderivative
    series = "x**4*sqrt(1 + d*x**3/c)*appellf1(4/3, 2, 1/2, 7/3, -b*x**3/a, -d*x**3/c)/(4*a**2*sqrt(c + d*x**3))"
    assert grades.compared(answer, series)[1] == []


def test_an_elementary_answer_replaces_an_elliptic_one():
    assert checked("(A + B*x**3)*sqrt(a + b*x**3)/(k*x)**(5/2)").elementary


def test_another_route_avoids_nested_roots():
    answer = checked("x**2/(a + b*x**8)").antiderivative
    assert "sqrt(sqrt(" not in answer


def test_the_first_answer_stands_if_the_other_routes_run_out_of_time(monkeypatch):
    def stop(*_):
        raise OutOfTimeError

    monkeypatch.setattr(routes, "_is_better", stop)
    result = symint.integrate("x**2/(a + b*x**8)", "x", **OPTIONS)
    assert (result.status, result.complete) == ("solved", False)
    assert "sqrt(sqrt(" in result.antiderivative
