import re

import pytest
import sympy
from hypothesis import given, settings

import symint
from symint.core.expression.derivative import derivative
from symint.core.syntax.parser import parse
from symint.core.syntax.printing import to_text
from tests import oracle, slopes
from tests.derivations import is_right, settings_for, step_holds
from tests.support import data_rows, texts

RULES = {"using": ["rules"], "timeout": 60}


@pytest.mark.parametrize(
    ("integrand", "answer"),
    [
        ("x e^x", "(x - 1)*exp(x)"),
        ("1/x", "log(Abs(x))"),
        ("tan(x)", "-log(Abs(cos(x)))"),
        ("x/(x^2 + 1)", "log(x**2 + 1)/2"),
        ("1/(1 + e^x)", "x - log(exp(x) + 1)"),
        ("1/(x^3 + 1)", "log(Abs(x + 1))/3 - log(x**2 - x + 1)/6 + atan((2*x - 1)/sqrt(3))/sqrt(3)"),
        ("x^2 sqrt(1 - x^2)", "x*(2*x**2 - 1)*sqrt(1 - x**2)/8 + asin(x)/8"),
        ("x/(x - 5)", "x + 5*log(Abs(x - 5))"),
        ("x*(x + 1)^100", "(101*x - 1)*(x + 1)**101/10302"),
        ("(2x + 1)^1000", "(2*x + 1)**1001/2002"),
        ("|x|", "x*Abs(x)/2"),
        ("exp(-|x|)", "(1 - exp(-Abs(x)))*sign(x)"),
        ("x*asec(x)", "x**2*asec(x)/2 - sqrt(x**2 - 1)*sign(x)/2"),
        ("exp(-x^2)", "sqrt(pi)*erf(x)/2"),
        ("cos(x)/x", "Ci(Abs(x))"),
        ("log(1 - x)/x", "-polylog(2, x)"),
        ("1/log(x)", "li(x)"),
        ("x/(x^4 + x + 1)", "RootSum(z**4 + z + 1, Lambda(z, z*log(x - z)/(4*z**3 + 1)))"),
        ("0", "0"),
    ],
)
def test_answers_as_a_teacher_writes_them(integrand, answer):
    result = symint.integrate(integrand, **RULES)
    assert (result.antiderivative, result.warnings, result.source) == (answer, [], "rules")
    assert result.steps[-1]["after"] == answer


@pytest.mark.parametrize(
    ("integrand", "answer", "conditions"),
    [
        ("x^n", "x**(n + 1)/(n + 1)", ["n != -1"]),
        ("1/(x^2 + a)", "atan(x/sqrt(a))/sqrt(a)", ["a > 0"]),
        ("1/(x^2 + a^2)", "atan(x/a)/a", ["a != 0"]),
        ("1/sqrt(a^2 - x^2)", "asin(x/a)", ["a > 0"]),
        ("a^x", "a**x/log(a)", ["a != 1"]),
    ],
)
def test_parameters_get_conditions_and_no_questions(integrand, answer, conditions):
    result = symint.integrate(integrand, **RULES)
    assert (result.antiderivative, result.conditions, result.warnings) == (answer, conditions, [])


def test_assumptions_choose_the_form():
    assert "log" in symint.integrate("1/(x^2 + a)", assume=["a < 0"], **RULES).antiderivative
    assert symint.integrate("1/t", assume=["t > 0"], **RULES).antiderivative == "log(t)"


@pytest.mark.parametrize("integrand", ["1/(2 + cos(x))", "Abs(sin(x))", "sqrt(1 + sin(x))", "Abs(x**2 - 1)"])
def test_an_answer_gives_the_area_across_the_places_where_a_formula_would_jump(integrand):
    result = symint.integrate(integrand, **RULES)
    rise = oracle.value(result.antiderivative, {"x": 9}) - oracle.value(result.antiderivative, {"x": -4})
    area = sum(float(oracle.value(integrand, {"x": -4 + (step + 0.5) / 100}, 15)) for step in range(1300)) / 100
    assert (float(rise), result.warnings) == (pytest.approx(area, rel=1e-3), [])


def test_a_jump_that_stays_is_warned_of():
    assert symint.integrate("Abs(x^3 + x - 1)", **RULES).warnings[0]["code"] == "uncancelled_jump"


def test_a_size_bound_is_not_taken_for_no_answer():
    result = symint.integrate("1/(x^500 + x + 1)", **RULES)
    assert (result.status, [each["code"] for each in result.warnings]) == ("not_found", ["too_large"])


def test_steps_are_in_the_callers_symbols_and_sympy_reads_them():
    result = symint.integrate("u*t*exp(t^2)", "t", **RULES)
    assert [(step["rule"], step["after"]) for step in result.steps] == [
        ("constant factor", "u*Integral(t*exp(t**2), t)"),
        ("substitution", "1/2*Subs(Integral(1, v), v, exp(t**2))"),
        ("power rule", "v"),
        ("put together and simplify", "u*exp(t**2)/2"),
    ]
    for step in result.steps:
        before, after = sympy.sympify(step["before"]), sympy.sympify(step["after"])
        assert sympy.simplify(after.doit().diff(*before.variables) - before.function) == 0
    assert result._repr_markdown_().count("1. ") == len(result.steps)


def test_a_sum_over_complex_roots_takes_no_absolute_value_in_its_step():
    steps = symint.integrate("1/x + x/(x^4 + x + 1)", **RULES).steps
    assert [step_holds(step, {}) for step in steps] == [True] * 4


def test_what_has_no_answer_ends_by_itself():
    assert symint.integrate("1/sqrt(1 + x + x^7)", **RULES).status == "not_found"


@settings(max_examples=60)
@given(texts(("sin", "cos", "exp", "log", "sqrt", "atan"), ("x", "x", "2", "3"), max_leaves=3))
def test_derivatives_are_integrated_back(text):
    integrand = to_text(derivative(parse(text), "x"))
    (result,) = symint.integrate_many([integrand], "x", using=["rules"], timeout=20)
    assert result.status in ("solved", "invalid"), integrand
    if result.antiderivative and "a" not in parse(integrand).symbols:
        assert oracle.is_antiderivative(integrand, result.antiderivative)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "share"), [("textbook_calculus.csv", 0.99), ("textbook_hard.csv", 0.8), ("reported.csv", 0.85)]
)
def test_development_rows_and_every_step_of_them(name, share):
    rows = [row for row in data_rows(name)[::2] if row["antiderivative"]][:: 3 if "hard" in name else 1]
    results = [symint.integrate(row["integrand"], row["variable"], using=["rules"]) for row in rows]
    solved = [result for result in results if result.status == "solved"]
    assert len(solved) >= share * len(rows)
    for result in solved:
        if re.search("appellf1|elliptic_pi", result.antiderivative):  # mpmath lacks some values, or takes seconds
            assert (
                slopes.verdict(result.integrand, result.antiderivative, result.variable, result.conditions) == "right"
            )
            continue
        settings = settings_for(result.integrand, result.variable, result.conditions)
        assert all(step_holds(step, settings[0]) for step in result.steps), result.input
        for setting in settings:
            assert is_right(result.integrand, result.antiderivative, result.variable, setting), (result.input, setting)


@pytest.mark.slow
def test_scaling_shifting_renaming_and_adding_keep_a_problem_solved():
    rows = [row for row in data_rows("textbook_calculus.csv")[::6] if row["antiderivative"] and row["variable"] == "x"]
    integrands = [row["integrand"] for row in rows]
    changed = [(f"7*({each})/3", "x") for each in integrands]
    changed += [(re.sub(r"\bx\b", "(3*x + 1)", each), "x") for each in integrands]
    changed += [(re.sub(r"\bx\b", "theta", each), "theta") for each in integrands]
    changed += [(f"{first} + ({second})", "x") for first, second in zip(integrands, integrands[7:], strict=False)]
    solved = sum(symint.integrate(*problem, using=["rules"]).status == "solved" for problem in changed)
    assert solved >= 0.98 * len(changed)
