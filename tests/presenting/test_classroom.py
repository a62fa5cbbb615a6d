"""Derivations by the methods of a course, and a textbook's notation. mpmath checks each line."""

import re

import pytest

import symint
from benchmarks.lessons import survey
from benchmarks.rows import HALVES
from symint.presenting.classroom.blackboard import on_the_board
from tests import lessons
from tests.derivations import settings_for
from tests.support import data_rows, run_symint

PARTS = "formula: Integral(u, v) = u*v - Integral(v, u)"


def derive(text, variable="x", **options):
    result = symint.integrate(text, variable, timeout=30, using=["rules"], **{"steps": True} | options)
    assert not lessons.faults(result.steps, settings_for(result.integrand, variable, result.conditions)[0])
    assert result.steps[-1]["after"] == result.antiderivative
    return result


def lines_of(step):
    return [line["text"] for line in step["working"]]


def outline(result):
    """Returns the rules of the outermost chain."""
    return [step["rule"] for step in result.steps if step["depth"] == 0]


def named(result, rule):
    return next(step for step in result.steps if step["rule"] == rule)


@pytest.mark.parametrize(
    ("text", "rule", "lines"),
    [
        ("x*cos(x)", "parts", [PARTS, "u = x", "dv = cos(x)*dx", "du = dx", "v = Integral(cos(x), x) = sin(x)"]),
        ("x*exp(x^2)", "substitution", ["u = x**2", "du = 2*x*dx, x*dx = 1/2*du"]),
        ("x*(x - 1)^10", "substitution", ["u = x - 1", "du = dx", "x = u + 1"]),
        ("x^3*sqrt(4 - x^2)", "substitution", ["u = 4 - x**2", "du = -2*x*dx, x*dx = -1/2*du", "x**2 = 4 - u"]),
        ("1/(x*sqrt(x + 1))", "substitution", ["u = sqrt(x + 1)", "x = u**2 - 1", "dx = 2*u*du"]),
        (
            "sin(x)^3",
            "substitution",
            [
                "identity: sin(x)**2 = 1 - cos(x)**2",
                "sin(x)**3 = (1 - cos(x)**2)*sin(x)",
                "u = cos(x)",
                "du = -sin(x)*dx, sin(x)*dx = -du",
            ],
        ),
        (
            "x^3/(x^2 + 1)",
            "long division",
            ["quotient: x", "remainder: -x", "x**3 = x*(x**2 + 1) - x", "x**3/(x**2 + 1) = x - x/(x**2 + 1)"],
        ),
        ("x/(x + 1)", "long division", ["quotient: 1", "remainder: -1", "x/(x + 1) = 1 - 1/(x + 1)"]),
        ("1/sqrt(exp(x) - 1)", "substitution", ["u = sqrt(exp(x) - 1)", "x = log(u**2 + 1)", "dx = 2*u/(u**2 + 1)*du"]),
        ("sin(x)^2 + cos(x)^2", "trigonometric identity", ["identity: cos(x)**2 + sin(x)**2 = 1"]),
        (
            "sqrt(1 + sinh(x)^2)",
            "trigonometric identity",
            ["identity: sinh(x)**2 + 1 = cosh(x)**2", "sqrt(sinh(x)**2 + 1) = cosh(x)"],
        ),
        (
            "exp(x)*sinh(x)",
            "definition",
            ["identity: sinh(x) = (exp(x) - exp(-x))/2", "exp(x)*sinh(x) = (exp(x) - exp(-x))*exp(x)/2"],
        ),
        (
            "1/(x^3 + x)",
            "partial fractions",
            [
                "1/(x**3 + x) = 1/(x*(x**2 + 1))",
                "1/(x*(x**2 + 1)) = A/x + (B*x + C)/(x**2 + 1)",
                "1 = A*(x**2 + 1) + (B*x + C)*x",
                "terms in x**2: A + B = 0",
                "terms in x: C = 0",
                "constant terms: A = 1",
                "A = 1, B = -1, C = 0",
                "1/(x**3 + x) = 1/x - x/(x**2 + 1)",
            ],
        ),
        ("1/(x^2 + 4x + 13)", "complete the square", ["x**2 + 4*x + 13 = (x + 2)**2 + 9", "u = x + 2", "du = dx"]),
        ("cos(x)^2", "trigonometric identity", ["identity: cos(x)**2 = (cos(2*x) + 1)/2"]),
        (
            "sin(5x)*cos(3x)",
            "trigonometric identity",
            ["identity: sin(A)*cos(B) = (sin(A - B) + sin(A + B))/2", "sin(5*x)*cos(3*x) = (sin(2*x) + sin(8*x))/2"],
        ),
        ("tan(x)^2", "trigonometric identity", ["identity: tan(x)**2 = sec(x)**2 - 1"]),
        (
            "sqrt(9 - x^2)",
            "trigonometric substitution",
            [
                "x = 3*sin(theta), -pi/2 <= theta <= pi/2",
                "dx = 3*cos(theta)*dtheta",
                "identity: 1 - sin(theta)**2 = cos(theta)**2",
                "9 - x**2 = 9 - 9*sin(theta)**2 = 9*cos(theta)**2",
                "sqrt(9 - x**2) = 3*cos(theta)",
            ],
        ),
        (
            "1/(3 + 5*cos(x))",
            "tangent half-angle substitution",
            ["u = tan(x/2)", "sin(x) = 2*u/(u**2 + 1)", "cos(x) = (1 - u**2)/(u**2 + 1)", "dx = 2/(u**2 + 1)*du"],
        ),
        (
            "sqrt(x^4 + x^2)",
            "simplify roots",
            [
                "x**4 + x**2 = x**2*(x**2 + 1)",
                "sqrt(x**4 + x**2) = sqrt(x**2 + 1)*Abs(x)",
                "identity: sqrt(a**2) = sign(a)*a",
                "constant between its zeros: sign(x)",
            ],
        ),
        ("x^4", "power rule", ["formula: Integral(x**n, x) = x**(n + 1)/(n + 1), n != -1", "n = 4"]),
        ("1/(2x + 3)", "logarithm rule", ["formula: Integral(1/u, u) = log(Abs(u))", "u = 2*x + 3, du = 2*dx"]),
        ("cos(3x)", "standard form", ["formula: Integral(cos(u), u) = sin(u)", "u = 3*x, du = 3*dx"]),
        (
            "1/(4x^2 + 9)",
            "standard form",
            ["formula: Integral(1/(u**2 + a**2), u) = atan(u/a)/a", "a = 3, u = 2*x, du = 2*dx"],
        ),
        (
            "sec(x)^5",
            "reduction formula",
            [
                "formula: Integral(sec(x)**n, x) = sec(x)**(n - 2)*tan(x)/(n - 1)"
                " + (n - 2)/(n - 1)*Integral(sec(x)**(n - 2), x)",
                "n = 5",
            ],
        ),
    ],
)
def test_the_first_step_and_its_working(text, rule, lines):
    first = derive(text).steps[0]
    assert (first["rule"], lines_of(first)) == (rule, lines)


def test_roots_give_the_equations_for_simple_linear_factors():
    lines = lines_of(derive("(x + 5)/(x^2 + x - 2)").steps[0])
    assert lines[2:6] == ["x + 5 = A*(x + 2) + B*(x - 1)", "at x = 1: 6 = 3*A", "at x = -2: 3 = -3*B", "A = 2, B = -1"]


def test_a_substitution_is_literal_both_ways_and_simplified_afterwards():
    assert [step["after"] for step in derive("1/(1 + sqrt(x))").steps[:2]] == [
        "Subs(Integral((1/(u + 1))*2*u, u), u, sqrt(x))",
        "2*Subs(Integral(u/(u + 1), u), u, sqrt(x))",
    ]
    steps = derive("x/(x^2 + x + 1)").steps
    back = next(index for index, step in enumerate(steps) if step["rule"] == "substitute back")
    assert [(step["rule"], step["after"]) for step in steps[back : back + 2]] == [
        ("substitute back", "log(Abs(u**2 + 3/4))/2"),
        ("simplify", "log(u**2 + 3/4)/2"),
    ]


def test_an_assumption_on_x_says_nothing_of_u():
    steps = symint.integrate("1/(x*sqrt(x + 1)) + 1/(sqrt(x) - 1)", assume=["x > 0"], steps=True, using=["rules"]).steps
    assert "log(Abs(u + 1))" in [step["after"] for step in steps]
    assert not any("log(u + 1)" in step["after"] for step in steps)


def test_a_line_that_drops_a_constant_says_so():
    *exact, last = derive("1/sqrt(x^2 - 4)").steps
    assert (last["rule"], last["up_to_a_constant"]) == ("simplify, up to a constant", True)
    assert lines_of(last)[0].endswith(" = log(Abs(x + sqrt(x**2 - 4))) - log(2)")
    assert not any("up_to_a_constant" in step for step in exact)


@pytest.mark.parametrize("text", ["1/(2 + cos(x/50))", "abs(x - 100)"])
def test_forms_that_part_only_far_from_zero_are_not_called_equal(text):
    last = derive(text).steps[-1]
    assert (last["rule"], last["up_to_a_constant"]) == ("remove the jumps, up to a constant on each interval", True)


@pytest.mark.parametrize("text", ["1/(x^2 - 1)", "1/sqrt(x^2 + 4)", "x*atan(x)", "1/(x*sqrt(x + 1))"])
def test_forms_that_are_equal_are_proved_so(text):
    assert not any("up_to_a_constant" in step for step in derive(text).steps)


def test_the_bars_that_a_real_root_needs_are_never_dropped():
    result = symint.integrate("1/(1 + x^(1/3))", steps=True, convention="textbook", using=["rules"])
    assert outline(result) == ["substitution", "simplify", "substitute back", "simplify"]
    assert result.steps[-1]["after"].endswith("3*log(Abs(x**(1/3) + 1))")


@pytest.mark.parametrize(
    ("text", "sides", "ratio"),
    [
        ("sqrt(9 - x^2)", ["x", "sqrt(9 - x**2)", "3"], "cos(theta) = sqrt(9 - x**2)/3"),
        ("1/(x^2 + 1)^2", ["x", "1", "sqrt(x**2 + 1)"], "sin(theta) = x/sqrt(x**2 + 1)"),
        ("sqrt(9x^2 - 4)/x", ["sqrt(9*x**2 - 4)", "2", "3*x"], "tan(theta) = sqrt(9*x**2 - 4)/2"),
    ],
)
def test_a_triangle_leads_back_from_the_angle(text, sides, ratio):
    back = named(derive(text), "substitute back")
    assert [back["triangle"][name]["text"] for name in ("opposite", "adjacent", "hypotenuse")] == sides
    assert lines_of(back)[1:4] == [f"opposite: {sides[0]}", f"adjacent: {sides[1]}", f"hypotenuse: {sides[2]}"]
    assert ratio in lines_of(back)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("1/(x*(x^2 + 1))", "ln|x| - ln(x^2 + 1)/2"),
        ("sqrt(x^2 - 1)", "x sqrt(x^2 - 1)/2 - ln|x + sqrt(x^2 - 1)|/2"),
        ("sqrt((1 - x)/(1 + x))", "arcsin(x) + sqrt(1 - x^2)"),
        ("1/(x*sqrt(x^2 + 1))", "ln|(sqrt(x^2 + 1) - 1)/x|"),
        ("x*(x - 1)^10", "(x - 1)^12/12 + (x - 1)^11/11"),
        ("sin(2x)/(1 + cos(x)^2)", "-ln(cos(x)^2 + 1)"),
        ("1/sqrt(x^2 + 4)", "ln(x + sqrt(x^2 + 4))"),
        ("cos(2x)/(cos(x) + sin(x))", "sin(x) + cos(x)"),
        ("asec(x)", "x arcsec(x) - ln|x + sqrt(x^2 - 1)| sign(x)"),
        ("1/(x^2 + x - 1)", "ln|(2x - sqrt(5) + 1)/(2x + sqrt(5) + 1)|/sqrt(5)"),
        ("csc(x)", "ln|csc(x) - cot(x)|"),
        ("sin(2x)^3", "cos(2x)^3/6 - cos(2x)/2"),
    ],
)
def test_the_answer_is_the_books_and_otherwise_no_longer_than_the_usual_one(text, answer):
    assert derive(text, notation="textbook").as_written == f"{answer} + C"
    usual = symint.integrate(text, "x", using=["rules"]).antiderivative
    assert lessons.size(derive(text).antiderivative) <= lessons.size(usual)


def test_an_integral_that_returns_is_solved_for():
    result = derive("exp(x)*sin(x)")
    assert outline(result)[:3] == ["parts", "parts", "solve for the integral"]
    assert result.steps[1]["after"].endswith("- Integral(exp(x)*sin(x), x)")
    assert lines_of(result.steps[2])[0].startswith("2*Integral(exp(x)*sin(x), x) = ")


@pytest.mark.parametrize("text", ["sec(x)^3", "1/cos(x)^3", "csc(x)^5", "sin(x)^2"])
def test_parts_and_an_identity_bring_a_power_back_once(text):
    result = derive(text, method="parts")
    assert outline(result)[:3] == ["parts", "trigonometric identity", "solve for the integral"]
    assert [step["rule"] for step in result.steps].count("parts") == 1


def test_each_power_is_halved_in_a_step_of_its_own():
    halved = [step["before"] for step in derive("sin(x)^4").steps if step["rule"] == "trigonometric identity"]
    assert halved == ["Integral(sin(x)**4, x)", "Integral(cos(2*x)**2, x)"]


def test_parts_keeps_u_and_dv_beside_a_substitution():
    after, before = derive("exp(sqrt(x))"), derive("atan(x)")
    assert lines_of(after.steps[0])[0] == "t = sqrt(x)"
    assert lines_of(named(after, "parts"))[1:3] == ["u = t", "dv = exp(t)*dt"]
    assert lines_of(named(before, "substitution"))[0] == "t = x**2 + 1"


def test_letters_of_the_working_never_clash_with_the_callers():
    assert lines_of(derive("v*u*cos(u)", "u").steps[1])[1] == "f = u"
    assert "B/" in lines_of(derive("1/((x - A)*(x + 1))").steps[0])[0]
    assert lines_of(derive("1/(x^2 + 4*a^2)").steps[0])[1] == "k = 2*a"


def test_each_branch_is_worked_out_below_the_line_that_leaves_it():
    first, *inner, _ = derive("Piecewise((x*exp(x), x < 0), (x, True))").steps[:6]
    assert first["after"] == "Piecewise((Integral(x*exp(x), x), x < 0), (Integral(x, x), True))"
    assert [step["rule"] for step in inner if step["depth"] == 1][:2] == ["parts", "put together"]


def test_parts_with_a_pole_for_dv():
    assert lines_of(derive("x*exp(x)/(1 + x)^2").steps[0])[1:3] == ["u = x*exp(x)", "dv = 1/(x + 1)**2*dx"]


def test_a_method_may_be_asked_for():
    assert derive("x*sqrt(x + 1)").steps[0]["rule"] == "substitution"
    assert derive("3*x*sqrt(x + 1)", steps=False, method="parts").steps[1]["rule"] == "parts"
    assert outline(derive("x/sqrt(1 - x^2)", method="Trigonometric-substitution"))[0] == "trigonometric substitution"
    assert [each["code"] for each in derive("exp(x)", method="partial fractions").warnings] == ["method_not_used"]
    with pytest.raises(symint.InputError, match="method must be one of 'substitution', 'parts'"):
        symint.integrate("x", method="magic")


@pytest.mark.parametrize(
    ("text", "method", "start"),
    [
        ("1/sqrt(2x - x^2)", "trigonometric substitution", ["complete the square", "trigonometric substitution"]),
        ("x^3/(x^2 - 1)", "partial fractions", ["long division", "power rule", "partial fractions"]),
        ("x*exp(x) + x*sin(x)", "parts", ["term by term", "parts"]),
        ("log(x)/x", "parts", ["parts", "solve for the integral"]),
        ("x^3*exp(x^2)", "parts", ["parts", "substitution", "standard form"]),
        ("sqrt(1 - x^2)", "substitution", ["trigonometric substitution"]),
    ],
)
def test_a_method_is_used_as_a_teacher_would_use_it(text, method, start):
    result = derive(text, method=method)
    assert ([step["rule"] for step in result.steps[: len(start)]], result.warnings) == (start, [])


def test_a_preparation_alone_is_not_the_method():
    warnings = derive("1/(x^2 + 2x)", method="trigonometric substitution").warnings
    assert [each["code"] for each in warnings] == ["method_not_used"]


@pytest.mark.parametrize(
    ("line", "board"),
    [
        ("= -1/2*Subs(Integral(u**2 + 1, u), u, 2*x)", "= -1/2 ∫ (u^2 + 1) du"),
        ("Integral(x + E, (x, -1, pi))", "∫_(-1)^pi (x + e) dx"),
        ("= 2*Subs(t + 1, t, asin(x))", "= 2*(t + 1)"),
        ("= 3*log(Abs(x - 1))*exp(2*x) + exp(x)**2*atan(x)", "= 3ln|x - 1| e^(2x) + (e^x)^2 arctan(x)"),
        ("| du = 2*x*dx, x*dx = 1/2*du", "| du = 2x dx, x dx = 1/2 du"),
        ("e*exp(x) + 2*3**x + x**2*y", "e exp(x) + 2*3^x + x^2 y"),
    ],
)
def test_a_line_on_the_board(line, board):
    assert on_the_board(line, hides_substitutions=True) == board


def test_other_methods_serve_where_a_course_has_none():
    assert symint.integrate("x/(x^5 - x + 1)", steps=True, timeout=30).steps[0]["rule"] == "sum over the roots"


@pytest.mark.parametrize(
    ("rule", "field", "old", "new", "fault"),
    [
        ("substitute back", "after", "x**2 + 1", "4*x**2 + 4", "is not"),
        ("simplify", "after", "x**2 + 1", "4*x**2 + 4", "is not"),
        ("substitution", "after", "1/2*", "1/3*", "is not"),
        ("logarithm rule", "before", "1/u", "2/u", "comes from nowhere"),
        ("substitution", "working", "2*x*dx", "3*x*dx", "does not hold"),
    ],
)
def test_the_judge_finds_a_spoilt_line(rule, field, old, new, fault):
    step = named(result := derive("x/(x^2 + 1)"), rule)
    line, key = (step["working"][1], "text") if field == "working" else (step, field)
    line[key] = line[key].replace(old, new)
    assert fault in lessons.faults(result.steps, {})[0][1]


@pytest.mark.parametrize("half", HALVES)
def test_the_textbooks_derivations_hold_line_by_line(half):
    kinds = survey(data_rows("textbook_calculus.csv")[HALVES[half] :: 2])
    assert not kinds["faulty"]
    assert len(kinds["beyond a course"]) <= 0.03 * len(kinds["elementary"])
    assert not kinds["longer"]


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
    assert "1. parts\n   Integral(x*cos(x), x) = x*sin(x) - Integral(sin(x), x)\n   | formula: " in plain
    assert "\n3. put together\n   = x*sin(x) + cos(x)\n" in plain
    assert "\n   2. standard form\n      Integral(sin(x), x) = -cos(x)\n" in plain
    typeset = run_symint("integrate", "x/(x+1)", "--steps", "--latex", "--notation", "textbook").stdout
    assert re.fullmatch(r"\\begin\{align\*\}\n& \\text\{1. long division\}.*\\end\{align\*\}\n.*\+ C\n", typeset, re.S)
