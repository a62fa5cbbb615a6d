import json
import re
import subprocess
import sys
from fractions import Fraction
from itertools import pairwise
from random import Random

import pytest

import symint
from symint.calculator.problems import draw_problem
from tests.calculator.support import python_value, random_expression
from tests.support import run_symint


@pytest.mark.parametrize("count", [400, pytest.param(10_000, marks=pytest.mark.slow)])
def test_every_value_and_every_step_equals_pythons(count):
    random, solved = Random(count), 0
    while solved < count:
        text = random_expression(random, random.randrange(9))
        if re.search(r" / -?\d+/\d", text):  # Python's reading of 6 / 1/2 is in doubt, so it is refused.
            continue
        try:
            expected = python_value(text)
        except ZeroDivisionError:
            with pytest.raises(symint.InputError, match="division by zero"):
                symint.calculate(text)
            continue
        calculation, solved = symint.calculate(text), solved + 1
        assert (calculation.status, calculation.value) == ("solved", expected), text
        assert type(calculation.value) is (int if expected.denominator == 1 else Fraction)
        assert all(python_value(step["after"]) == expected for step in calculation.steps), text
        assert all(earlier["after"] == later["before"] for earlier, later in pairwise(calculation.steps))


@pytest.mark.parametrize("side", ["left", "right", "mixed"])
def test_the_deepest_nesting_allowed(side):
    problem = draw_problem(Random(0), 200, "test", side)
    calculation = symint.calculate(problem.text)
    assert (calculation.value, len(calculation.steps)) == (problem.value, 200)


@pytest.mark.parametrize(
    ("text", "lines", "decimal"),
    [
        ("19.99*3", ["59.97"], "59.97"),
        ("-0.5*(2-3.25)", ["-0.5*(-1.25)", "0.625"], "0.625"),
        ("1.5/9+0.5", ["1/6+0.5", "2/3"], None),
        ("1/4+1/4", ["1/2"], None),
    ],
)
def test_decimals_stay_decimals_in_the_working(text, lines, decimal):
    calculation = symint.calculate(text, working=True)
    assert ([step["after"] for step in calculation.steps], calculation.decimal) == (lines, decimal)
    assert calculation.value == Fraction(lines[-1])


def test_the_solver_makes_the_steps_of_the_papers_expressions():
    random = Random(1)
    problems = [draw_problem(random, nesting, "test") for nesting in range(1, 11) for _ in range(20)]
    sources = [step["source"] for problem in problems for step in symint.calculate(problem.text).steps]
    assert len(sources) == 20 * 55
    assert sources.count("solver") >= 0.99 * len(sources)


@pytest.mark.slow
def test_a_solver_that_errs_changes_no_value_and_gets_no_credit(untrained):
    calculation = symint.calculate("((21-6)*2)+47", models=untrained)
    assert (calculation.value, {step["source"] for step in calculation.steps}) == (77, {"exact"})


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("((21-6)*2)", [("subtract", "(15*2)", "solver"), ("multiply", "30", "solver")]),
        ("2 + 3 * 400", [("multiply", "2 + 1200", "exact"), ("add", "1202", "exact")]),
        ("1/3 + 1/6", [("add", "1/2", "exact")]),
        ("0.1+0.2", [("add", "3/10", "exact")]),
        ("-(2-5)", [("subtract", "-(-3)", "solver"), ("sign", "3", "exact")]),
        ("(1-3)^2", [("subtract", "(-2)^2", "solver"), ("power", "4", "exact")]),
        ("6 \N{DIVISION SIGN} 4", [("divide", "3/2", "exact")]),
        ("-7", []),
    ],
)
def test_steps(text, steps):
    assert [(step["rule"], step["after"], step["source"]) for step in symint.calculate(text).steps] == steps


def test_long_results_do_not_pile_up_in_the_steps():
    text = "9e900*1+(" * 150 + "+".join("1" * 300) + ")" * 150
    assert max(len(step["after"]) for step in symint.calculate(text).steps) < 20_000


@pytest.mark.parametrize(
    ("text", "code", "column"),
    [
        ("1/(3-3)", "division_by_zero", 2),
        ("0^-1", "division_by_zero", 2),
        ("  ", "empty", None),
        ("1 2", "syntax", 3),
        ("6/2(1+2)", "syntax", 4),
        ("(1+2", "syntax", 1),
        ("1+2)", "syntax", 4),
        ("1+", "syntax", 3),
        ("x+1", "syntax", 1),
        ("1,000", "syntax", 2),
        ("7//2", "syntax", 3),
        ("2^0.5", "unsupported", 2),
        ("9^9^9", "too_many_digits", 2),
        ("9" * 1001, "too_many_digits", 1),
        ("1e1000", "too_many_digits", 1),
        ("1/1e999/10", "too_many_digits", 8),
        ("(" * 201 + "1" + ")" * 201, "too_deep", 202),
        ("1+" * 5000 + "1", "too_long", None),
        (12, "bad_type", None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input(text, code, column):
    with pytest.raises(symint.InputError) as caught:
        symint.calculate(text)
    assert (caught.value.code, caught.value.column) == (code, column)


@pytest.mark.parametrize(
    "options",
    [
        {"samples": 0},
        {"combiner": []},
        {"seed": -1},
        {"checked": "no"},
        {"model": "end-to-end"},
        {"models": "paper"},
        {"models": 3},
        {"model": []},
    ],
)
def test_bad_options(options):
    with pytest.raises(symint.InputError):
        symint.calculate("(1+2)", **options)


def test_neither_mode_imports_torch():
    program = (
        "import symint, sys; symint.calculate('1+2'); symint.calculate('(1+2)', checked=False); print(*sys.modules)"
    )
    modules = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout.split()
    assert {"onnxruntime", "torch", "ray", "sympy"}.intersection(modules) == {"onnxruntime"}


def test_the_command():
    done = run_symint("calculate", "-1/4 + 2*3")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "23/4")
    assert json.loads(run_symint("calculate", "-1/4 + 2*3", "--json").stdout)["value"] == "23/4"
    done = run_symint("calculate", "1/0", "--json")
    assert (done.returncode, json.loads(done.stdout)["error"]["code"]) == (2, "division_by_zero")


@pytest.mark.parametrize(
    ("text", "texts"),
    [("2(3+4)", ["2(7)", "14"]), ("(1+2)(0-4)", ["3(0-4)", "3(-4)", "-12"]), ("1-2(3)^2", ["1-2(9)", "1-18", "-17"])],
)
def test_a_product_needs_no_sign_before_a_parenthesis(text, texts):
    assert [step["after"] for step in symint.calculate(text).steps] == texts


def test_such_a_product_after_a_division_is_refused():
    with pytest.raises(symint.InputError, match="two readings"):
        symint.calculate("6/2(1+2)")


def test_the_working_has_spans_and_common_denominators():
    steps = symint.calculate("(10+5)*(2/3-1/6)", working=True).steps
    assert [step["before"][slice(*step["span"])] for step in steps] == ["(10+5)", "(2/3-1/6)", "15*(1/2)"]
    assert [line["text"] for line in steps[1]["working"]] == ["4/6 - 1/6"]
    assert symint.calculate("((1+2)*3)", checked=False, working=True).steps[0]["span"] == [1, 6]
