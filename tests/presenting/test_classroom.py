"""Derivations by the methods of a course, and a textbook's notation. mpmath checks each step."""

import re

import pytest

import symint
from tests.derivations import settings_for, step_holds
from tests.support import data_rows, run_symint


def derive(text, variable="x", **options):
    result = symint.integrate(text, variable, timeout=30, **{"steps": True} | options)
    setting = settings_for(result.integrand, variable, result.conditions)[0]
    assert all(step_holds(step, setting) for step in result.steps)
    assert result.steps[-1]["after"] == result.antiderivative
    return result


def lines_of(step):
    return [line["text"] for line in step["working"]]


@pytest.mark.parametrize(
    ("text", "rule", "lines"),
    [
        ("x*cos(x)", "parts", ["u = x", "dv = cos(x)*dx", "du = dx", "v = Integral(cos(x), x) = sin(x)"]),
        ("x*exp(x^2)", "substitution", ["u = x**2", "du = 2*x*dx"]),
        ("sin(x)^3", "substitution", ["sin(x)**2 = 1 - cos(x)**2", "u = cos(x)", "du = -sin(x)*dx"]),
        ("x^3/(x^2 + 1)", "long division", ["x**3/(x**2 + 1) = x - x/(x**2 + 1)"]),
        (
            "1/(x^3 + x)",
            "partial fractions",
            ["x**3 + x = x*(x**2 + 1)", "1/(x*(x**2 + 1)) = A/x + (B*x + C)/(x**2 + 1)", "A = 1, B = -1, C = 0"],
        ),
        ("1/(x^2 + 4x + 13)", "complete the square", ["x**2 + 4*x + 13 = (x + 2)**2 + 9", "u = x + 2", "du = dx"]),
        ("cos(x)^2", "trigonometric identity", ["cos(x)**2 = (cos(2*x) + 1)/2"]),
        ("sin(3x)*cos(5x)", "trigonometric identity", ["sin(3*x)*cos(5*x) = (sin(8*x) - sin(2*x))/2"]),
        ("tan(x)^2", "trigonometric identity", ["tan(x)**2 = sec(x)**2 - 1"]),
        (
            "sqrt(9 - x^2)",
            "trigonometric substitution",
            ["x = 3*sin(theta)", "dx = 3*cos(theta)*dtheta", "9 - x**2 = 9*cos(theta)**2", "theta = asin(x/3)"],
        ),
        (
            "1/(x^2*sqrt(x^2 + 4))",
            "trigonometric substitution",
            ["x = 2*tan(theta)", "dx = 2*sec(theta)**2*dtheta", "x**2 + 4 = 4*sec(theta)**2", "theta = atan(x/2)"],
        ),
        (
            "1/(3 + 5*cos(x))",
            "tangent half-angle substitution",
            ["u = tan(x/2)", "sin(x) = 2*u/(u**2 + 1)", "cos(x) = (1 - u**2)/(u**2 + 1)", "dx = 2/(u**2 + 1)*du"],
        ),
        ("sec(x)*tan(x)^2", "trigonometric identity", ["tan(x)**2 = sec(x)**2 - 1"]),
        ("1/x", "logarithm rule", []),
    ],
)
def test_the_first_step_and_its_working(text, rule, lines):
    first = derive(text).steps[0]
    assert (first["rule"], lines_of(first)) == (rule, lines)


def test_an_integral_that_returns_is_solved_for():
    first, second, last = derive("exp(x)*sin(x)").steps
    assert [(step["rule"], step["depth"]) for step in (first, second, last)] == [
        ("parts", 0),
        ("parts", 1),
        ("solve for the integral", 0),
    ]
    assert second["after"].endswith("+ Integral(exp(x)*sin(x), x)")
    assert lines_of(last)[1].startswith("2*Integral(exp(x)*sin(x), x) = ")


def test_the_way_back_gives_the_integrands_own_root():
    result = derive("sqrt(9 - x^2)")
    assert (result.steps[-1]["rule"], result.antiderivative) == (
        "substitute back",
        "x*sqrt(9 - x**2)/2 + 9*asin(x/3)/2",
    )


def test_letters_of_the_working_never_clash_with_the_callers():
    assert lines_of(derive("v*u*cos(u)", "u").steps[1])[0] == "f = u"
    assert "B/" in lines_of(derive("1/((x - A)*(x + 1))").steps[0])[1]


def test_parts_with_a_pole_for_dv():
    assert lines_of(derive("x*exp(x)/(1 + x)^2").steps[0])[:2] == ["u = x*exp(x)", "dv = 1/(x + 1)**2*dx"]


def test_a_method_may_be_asked_for():
    assert derive("x*sqrt(x + 1)").steps[0]["rule"] == "substitution"
    assert derive("3*x*sqrt(x + 1)", steps=False, method="parts").steps[1]["rule"] == "parts"
    assert (
        derive("x/sqrt(1 - x^2)", method="Trigonometric-substitution").steps[0]["rule"] == "trigonometric substitution"
    )
    assert [each["code"] for each in derive("exp(x)", method="partial fractions").warnings] == ["method_not_used"]
    with pytest.raises(symint.InputError, match="method must be one of 'substitution', 'parts'"):
        symint.integrate("x", method="magic")


def test_other_methods_serve_where_a_course_has_none():
    assert derive("x/(x^5 - x + 1)").steps[0]["rule"] == "sum over the roots"


def test_each_integral_of_the_development_rows_is_in_the_step_above_it():
    rows, taught = [row for row in data_rows("textbook_calculus.csv")[::4] if row["antiderivative"]], 0
    for row in rows:
        steps = symint.integrate(row["integrand"], row["variable"], steps=True, timeout=30).steps
        taught += all("depth" in step for step in steps)
        for index, step in enumerate(steps):
            if step.get("depth"):
                above = next(each for each in steps[index::-1] if each["depth"] < step["depth"])
                assert step["before"] in " ".join([above["after"], *lines_of(above)]), row["integrand"]
    assert taught >= 0.95 * len(rows)


@pytest.mark.parametrize(
    ("text", "written", "latex"),
    [
        ("1/x", "ln|x| + C", r"\ln\left|x\right| + C"),
        ("3/(x^2 + 4x + 13)", "arctan((x + 2)/3) + C", r"\arctan\left(\frac{x + 2}{3}\right) + C"),
        ("2*C*exp(2x)", "C e^(2x) + K", "C e^{2 x} + K"),
        ("1/x from 1 to 2", "ln(2) ≈ 0.693147180559945", r"\ln\left(2\right)"),
    ],
)
def test_textbook_notation(text, written, latex):
    result = symint.integrate(text, "x", notation="textbook")
    assert (str(result), result.latex) == (written, latex)
    assert result.antiderivative == symint.integrate(text, "x", steps=True).antiderivative
    assert r"\log" not in "".join(step["latex"] for step in result.steps)


def test_textbook_notation_reads_back_as_the_same_function():
    for row in data_rows("textbook_calculus.csv")[::8]:
        if row["antiderivative"]:
            result = symint.integrate(row["integrand"], row["variable"], notation="textbook")
            assert symint.verify(row["integrand"], result.as_written, row["variable"], assume=result.conditions)


def test_the_command_prints_and_typesets_the_steps():
    plain = run_symint("integrate", "x cos x", "--steps").stdout
    assert "1. parts\n   Integral(x*cos(x), x) = x*sin(x) - Integral(sin(x), x)\n   | u = x\n" in plain
    assert "\n   2. standard form\n      Integral(sin(x), x) = -cos(x)\n" in plain
    typeset = run_symint("integrate", "x/(x+1)", "--steps", "--latex", "--notation", "textbook").stdout
    assert re.fullmatch(r"\\begin\{align\*\}\n& \\text\{1. long division\}.*\\end\{align\*\}\n.*\+ C\n", typeset, re.S)
