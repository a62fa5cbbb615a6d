"""Derivations of definite integrals as a teacher writes them. SymPy and mpmath check each line."""

import csv
import json
import re
import shutil
import subprocess
from copy import deepcopy
from dataclasses import replace
from random import Random

import pytest

import symint
from symint.presenting.definite import whole
from symint.presenting.steps import steps_in_latex
from tests.definite_derivations import faults, figures_of, is_in_class
from tests.support import ROOT, data_rows, run_symint

OPTIONS = {"steps": True, "using": ["rules"], "timeout": 60}


def derive(text, low, high, at=None, **options):
    result = symint.integrate(text, ("x", low, high), **OPTIONS | options)
    assert is_in_class(result)
    assert faults(result, at, options.get("convention")) == []
    return result


def rules_of(result):
    return [step["rule"] for step in result.steps]


def step_of(result, rule):
    return next(step for step in result.steps if step["rule"].startswith(rule))


def working_of(result, rule):
    return [line["text"] for line in step_of(result, rule)["working"]]


@pytest.mark.slow
@pytest.mark.parametrize("half", ["development", "scoring"])
def test_the_textbook_rows(half):
    rows = [row for row in data_rows("definite.csv")[half == "scoring" :: 2] if row["source"] == "holpy-textbook"]
    figures = {row["id"]: figures_of(row) for row in rows}
    assert [
        name for name, each in figures.items() if not (each.every_line_is_true and each.no_longer_than_the_default)
    ] == []
    assert sum(each.by_the_methods_of_a_course for each in figures.values()) >= 0.97 * len(rows) > 0


def test_the_method_is_shown_and_the_limits_are_put_in_literally():
    result = derive("x sin x", 0, "pi")
    assert rules_of(result)[0] == "parts"
    assert rules_of(result)[-3:] == ["fundamental theorem", "put in the limits", "simplify"]
    assert step_of(result, "put in")["after"] == "(sin(pi) - pi*cos(pi)) - (sin(0) - 0*cos(0))"
    assert "Limit" not in str(result.steps)


@pytest.mark.parametrize(
    ("text", "low", "high", "latex"),
    [
        ("6 x^2", -1, 2, r"2 \cdot 2^{3} - 2 \left(-1\right)^{3}"),
        ("4 x", "1/2", 1, r"2 \cdot 1^{2} - 2 \left(\frac{1}{2}\right)^{2}"),
        ("3", "1/2", "e", r"3 \cdot e - 3 \cdot \frac{1}{2}"),
        ("exp(x)", -2, "1/2", r"e^{\frac{1}{2}} - e^{-2}"),
    ],
)
def test_a_limit_that_is_put_in_cannot_be_misread(text, low, high, latex):
    assert step_of(derive(text, low, high), "put in")["latex"].endswith(f" = {latex}")


def test_the_judge_finds_a_false_line():
    result = derive("x exp(-x)", 0, "oo")
    for index, step in enumerate(result.steps):
        steps = deepcopy(result.steps)
        steps[index]["after"] = f"2*({step['after']})"
        assert steps[index] in faults(replace(result, steps=steps))


def test_a_substitution_changes_the_limits():
    result = derive("x sqrt(1 - x^2)", 0, 1)
    assert result.steps[0]["after"] == "-1/2*Integral(sqrt(u), (u, 1, 0))"
    assert working_of(result, "substitution")[-2:] == ["x = 0 gives u = 1 - 0**2 = 1", "x = 1 gives u = 1 - 1**2 = 0"]
    assert rules_of(result)[1] == "exchange the limits"
    assert "substitute back" not in rules_of(result)


def test_a_substitution_is_put_in_before_it_is_simplified():
    first, second = derive("1/(x^2 + 1)^2", 0, 1).steps[:2]
    assert first["after"].endswith("*sec(theta)**2, (theta, 0, pi/4))")
    assert r" = \int_{0}^{\frac{\pi}{4}} " in first["latex"]
    assert derive("-5 x^2 sqrt(1 - x^2)", 0, 1).steps[0]["after"].startswith("-5*Integral(")
    assert (second["rule"], second["after"]) == ("simplify", "Integral(cos(theta)**2, (theta, 0, pi/4))")


def test_a_method_is_honoured_or_gives_a_warning():
    for method in ("parts", "substitution"):
        result = derive("x sqrt(x + 1)", 0, 3, method=method)
        assert rules_of(result)[0].startswith(method)
        assert not result.warnings
    assert rules_of(derive("x cos x", -1, 1, method="parts"))[0] == "parts"
    for text in ("x^2", "x^x"):
        result = symint.integrate(text, ("x", 0, 1), method="partial fractions", **OPTIONS)
        assert [each["code"] for each in result.warnings] == ["method_not_used"]


@pytest.mark.parametrize(
    ("text", "low", "high", "rule"),
    [
        ("sqrt(4 - x^2)", 0, 2, "trigonometric substitution, with new limits"),
        ("x^2 sqrt(x^2 - 1)", -3, -1, "trigonometric substitution, with new limits"),
        ("x exp(-x)", 0, "oo", "improper integral: the upper limit is infinite"),
        ("1/sqrt(x)", 0, 4, "improper integral: the integrand is unbounded at x = 0"),
        ("x ln x", 0, 1, "improper integral: the integrand is not defined at x = 0"),
        ("1/(x^2 + 1)", "-oo", "oo", "split the interval: the integral is improper at both ends"),
        ("abs(x - 1)", 0, 3, "split the interval: the integrand changes its formula at x = 1"),
        ("Piecewise((x, x < 1), (3, True))", 0, 2, "split the interval: the integrand changes its formula at x = 1"),
        ("1/(2 + cos x)", 0, "2 pi", "split the interval: the antiderivative jumps at x = pi"),
        ("sqrt(2 - 2 cos x)", 0, "4 pi", "the root of a square is an absolute value"),
        ("x^3 exp(x^4)", -2, 2, "symmetry: the integrand is odd.*"),
        ("x^4", -2, 2, "symmetry: the integrand is even.*"),
        ("x^3 cos x + x^2", -1, 1, "symmetry: an odd term.*"),
        ("sin(x)/(sin(x) + cos(x))", 0, "pi/2", "symmetry: put pi/2 - x for x.*"),
        ("1/(1 + tan(x)^3)", 0, "pi/2", "symmetry: put pi/2 - x for x.*"),
        ("sqrt(x^2 + x^4)", -1, 2, "the root of a square is an absolute value"),
        ("x^2", 3, 1, "exchange the limits"),
        ("x^2", 1, 1, "the limits are equal"),
        ("1/x", 0, 1, "the limit is infinite, so the integral diverges"),
        ("1/x^3", -1, 1, "one part diverges, so the whole integral diverges"),
        ("cos x", 0, "oo", "the limit does not exist, so the integral diverges"),
        ("1/ln(x)", 2, "oo", "use the limit comparison test"),
    ],
)
def test_each_kind_of_integral_gets_its_step(text, low, high, rule):
    assert any(re.fullmatch(rule, each) for each in rules_of(derive(text, low, high)))


@pytest.mark.parametrize(
    ("text", "low", "high", "line"),
    [
        ("(2 + sin x)/x", 1, "oo", "(sin(x) + 2)/x >= 1/x > 0 for x > 1"),
        ("exp(x^2)", 0, "oo", "exp(x**2) >= 1 > 0 for x > 0"),
        ("-exp(x)/x", 0, 1, "-exp(x)/x <= -1/x < 0 for 0 < x < 1"),
    ],
)
def test_a_comparison_shows_divergence(text, low, high, line):
    result = derive(text, low, high)
    assert working_of(result, "use the comparison test") == [line]
    assert step_of(result, "take the limit")["after"] in ("oo", "-oo")


def test_a_limit_names_lhopitals_rule():
    (line,) = working_of(derive("ln x", 0, 1), "take the limit")[:1]
    forms = "t*log(t)", "log(t)/(1/t)", "(1/t)/(-1/t**2)", "-t"
    assert line == " = ".join(f"Limit({each}, t, 0, '+')" for each in forms) + " = 0, by l'Hopital's rule"


def test_a_limit_is_explained_by_the_rule_that_applies():
    assert "squeeze theorem" in working_of(derive("exp(-x) sin x", 0, "oo"), "take the limit")[0]
    assert "Abs" not in str(working_of(derive("ln(x + 1) - ln(x)", 0, 1), "take the limit"))
    assert "log((t + 1)**2/(t**2 - t + 1))" in working_of(derive("1/(1 + x^3)", 0, "oo"), "take the limit")[0]


@pytest.mark.parametrize(
    ("text", "low", "high", "after"),
    [
        ("1/x", -1, 2, "Limit(Integral(1/x, (x, -1, -epsilon)) + Integral(1/x, (x, epsilon, 2)), epsilon, 0, '+')"),
        ("x", "-oo", "oo", "Limit(Integral(x, (x, -R, R)), R, oo, '-')"),
    ],
)
def test_a_principal_value_is_a_symmetric_limit(text, low, high, after):
    assert derive(text, low, high, principal_value=True).steps[0]["after"] == after


@pytest.mark.parametrize(("text", "high"), [("sqrt(2 - x^2) + 1", "sqrt(2)"), ("cos(x) sqrt(1 - sin(x)) + 1", "pi/2")])
def test_a_root_that_vanishes_at_an_end_needs_no_limit(text, high):
    assert "Limit" not in str(derive(text, 0, high).steps)


def test_real_odd_roots():
    result = derive("(x - 1)^(-2/3)", 0, 3, convention="textbook")
    assert rules_of(result)[0] == "split the interval: the integrand is unbounded at x = 1"
    result = derive("x^(2/3)", -1, 8, convention="textbook")
    assert rules_of(result)[0] == "split the interval: the part under a root changes sign at x = 0"


def test_conditions_are_stated_and_used():
    result = derive("exp(-a x)", 0, "oo", at={"a": 2})
    assert rules_of(result)[0] == "assume that a > 0"
    assert working_of(result, "take the limit")[-1] == "given that a > 0"


def test_each_case_of_the_parameters_is_derived():
    for n in (2, 3):
        result = derive(
            "sin(m x) sin(n x)", 0, "pi", {"m": 2, "n": n}, assume=["m integer", "n integer", "m > 0", "n > 0"]
        )
    assert [each for each in rules_of(result) if "case" in each] == [
        "the case m != n",
        "the case m = n",
        "put the cases together",
    ]
    for a in (-1, "1/3", 2):
        derive("abs(x - a)", 0, 1, {"a": a})


def test_a_case_at_which_the_general_formula_is_undefined():
    for a in (0, 2):
        assert "the case a = 0" in rules_of(derive("exp(a x)", 0, 1, {"a": a}))


def test_one_inner_integral_at_a_time():
    result = symint.integrate("x y z", ("z", 0, "y"), ("y", 0, "x"), ("x", 0, 1), **OPTIONS)
    lines = [step["after"] for step in result.steps if step["rule"].startswith("inner integral")]
    assert lines == ["Integral(x*y**3/2, (y, 0, x), (x, 0, 1))", "Integral(x**5/8, (x, 0, 1))"]
    assert faults(result, {"x": "3/4", "y": "1/3"}) == []


def test_an_inner_integral_may_diverge():
    result = symint.integrate("1/(x y)", ("y", 0, 1), ("x", 1, 2), **OPTIONS)
    assert rules_of(result)[-1] == "the inner integral diverges, so the whole integral diverges"
    assert faults(result, {"x": "3/2"}) == []


def test_limits_that_may_be_in_either_order():
    for a, b in ((1, 2), (2, -1)):
        assert "case" not in str(derive("x cos(x^2)", "a", "b", {"a": a, "b": b}).steps)
    for t in ("1/2", 3):
        assert "case" not in str(derive("1/x", 1, "t", {"t": t}).steps)
    assert rules_of(derive("x^3 cos x", "-a", "a", {"a": -2}))[0].startswith("symmetry")


def test_a_region_and_a_change_of_order():
    result = symint.integrate("x^2 + y^2", "x", "y", over=["x^2 + y^2 < 4"], **OPTIONS)
    assert result.steps[0]["after"] == "Integral(r**3, (r, 0, 2), (theta, 0, 2*pi))"
    assert working_of(result, "change to polar")[-3:] == [
        "dx*dy = r*dr*dtheta",
        "x**2 + y**2 < 4 becomes r**2 < 4",
        "so r runs from 0 to 2, and theta runs from 0 to 2*pi",
    ]
    assert result.steps[0]["latex"].startswith(r"\iint_{x^{2} + y^{2} < 4}")
    result = symint.integrate("exp(y^2)", ("y", "x", 1), ("x", 0, 1), **OPTIONS)
    assert rules_of(result)[0] == "change the order of integration"
    assert result.steps[0]["after"] == "Integral(exp(y**2), (x, 0, y), (y, 0, 1))"


def test_other_coordinates_are_written_as_in_a_book():
    result = symint.integrate("exp(-x^2 - y^2)", ("y", "-oo", "oo"), ("x", "-oo", "oo"), **OPTIONS)
    assert rules_of(result)[0] == "change to polar coordinates"
    result = symint.integrate("sqrt(x^2 + y^2)", ("y", 0, "sqrt(1 - x^2)"), ("x", -1, 1), **OPTIONS)
    assert result.steps[0]["after"] == "Integral(r**2, (r, 0, 1), (theta, 0, pi))"
    assert "the edge y = sqrt(1 - x**2) lies on r**2 = 1" in working_of(result, "change to polar")
    result = symint.integrate("1", "x", "y", "z", over=["x^2/4 + y^2 + z^2 < 1"], **OPTIONS)
    working = working_of(result, "change to spherical")
    assert (working[1], working[-3]) == ("dx = 2*du", "du*dy*dz = r**2*sin(theta)*dr*dtheta*dphi")


FUNCTIONS = [
    "x^3 - 2x", "x exp(2x)", "x^2 cos(x)", "x/(x^2 + 4)", "1/(x^2 - 1)", "1/(x - 1)^2", "abs(x^2 - 1)", "x abs(x - 1)",
    "sin(x)^3", "tan(x)", "x sqrt(x^2 + 9)", "1/(x^2 + 2x + 5)", "exp(x)/(exp(x) + 1)", "atan(x)", "1/(3 + cos(x))",
    "ln(abs(x))", "sqrt(25 - x^2)", "cos(x) exp(sin(x))",
]  # fmt: skip
ENDS = ["-3", "-2", "-1", "-1/2", "0", "1/3", "1", "3/2", "2", "4", "pi/4", "pi", "-pi/2"]


@pytest.mark.parametrize("text", FUNCTIONS)
def test_every_line_is_true_between_random_limits(text):
    derive(text, *Random(text).sample(ENDS, 2))


def test_the_other_steps_take_a_limit_only_where_one_is_needed():
    lines = [(each["rule"], each["after"]) for each in symint.integrate("x^2", ("x", 1, 2)).steps]
    assert lines == [("antiderivative", "x**3/3"), ("fundamental theorem", "2**3/3 - 1**3/3"), ("simplify", "7/3")]
    steps = symint.integrate("exp(-x)", ("x", 0, "oo")).steps
    assert [each["before"] for each in steps if each["rule"] == "limit"] == ["Limit(-exp(-x), x, oo, '-')"]


def test_a_limit_is_put_into_an_unknown_function():
    steps = symint.integrate("f''(x)", ("x", 0, 1), functions=["f"], **OPTIONS).steps
    assert steps[1]["after"] == "Subs(Derivative(f(z), z), z, 1) - Subs(Derivative(f(z), z), z, 0)"


def test_steps_never_cost_the_answer(monkeypatch):
    def endless(*_):
        while True:
            symint.budget.check_time()

    monkeypatch.setattr(whole, "write_problem", endless)
    result = symint.integrate("x sin x", ("x", 0, "pi"), **OPTIONS | {"timeout": 1})
    assert (result.status, result.value, result.steps[-1]["after"], result.complete) == ("solved", "pi", "pi", False)


PROBLEMS = [
    r"\int_0^1 x \sqrt{1 - x^2} dx", r"\int_0^\infty x e^{-a x} dx", r"\int_1^\infty \frac{2 + \sin x}{x} dx",
    r"\int_{-1}^3 |x - 1| dx", r"\int_0^{2\pi} \frac{dx}{2 + \cos x}", r"\int_0^1 \int_0^x x y dy dx",
    r"\int_{-1}^1 x^3 \cos x dx", r"\int_2^\infty \frac{dx}{\ln x}", r"\int_0^1 |x - a| dx",
]  # fmt: skip


@pytest.mark.skipif(not shutil.which("node"), reason="KaTeX needs Node.js")
def test_katex_renders_the_steps():
    results = symint.integrate_many(PROBLEMS, notation="textbook", **OPTIONS)
    results.append(symint.integrate("1/x", ("x", -1, 2), principal_value=True, **OPTIONS))
    results.append(symint.integrate("1", "x", "y", "z", over=["x^2 + y^2 < z < 1"], **OPTIONS))
    assert all(map(is_in_class, results))
    script = """const katex = require(process.argv[1]);
        for (const each of JSON.parse(require("fs").readFileSync(0)))
            katex.renderToString(each, {displayMode: true});"""
    katex = ROOT / "symint" / "serving" / "page" / "katex" / "katex.min.js"
    formulas = json.dumps([steps_in_latex(each.steps) for each in results])
    done = subprocess.run(["node", "-e", script, katex], input=formulas, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_command_and_an_answer_key(tmp_path):
    lines = run_symint(
        "integrate", "1/x", "--from", "0", "--to", "1", "--steps", "--using", "rules"
    ).stdout.splitlines()
    assert lines[1] == "1. improper integral: the integrand is unbounded at x = 0"
    assert "   Integral(1/x, (x, 0, 1)) diverges" in lines
    with (sheet := tmp_path / "sheet.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["integrand"], *([each] for each in PROBLEMS[:3])])
    assert run_symint("batch", sheet, "-o", key := tmp_path / "key.tex", "--steps", "--using", "rules").returncode == 0
    assert all(each in key.read_text() for each in ("with new limits", r"\lim_{t \to \infty}", "comparison test"))
