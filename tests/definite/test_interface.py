"""Limits in Python, on the command line, in batches and in evaluations."""

import csv
import json
import pickle
from fractions import Fraction

import pyarrow.parquet as pq
import pytest
import sympy

import symint
from tests.support import run_symint

x, y = sympy.symbols("x y")


@pytest.mark.parametrize(
    "text",
    [
        r"\int_0^1 x^2 dx",
        r"\int_{0}^{1} x^{2}\,\mathrm{d}x",
        r"\int\limits^1_0 t^2 \, dt",
        "∫_0^1 x^2 dx",
        "∫₀¹ x² dx",
        "Integrate[x^2, {x, 0, 1}]",
        "integrate(x^2, x, 0, 1)",
        "integrate(x**2, (x, 0, 1))",
        "Integral(x**2, (x, 0, 1))",
        r"\int_{t=0}^{t=1} t^2 dt",
        "t^2 x^0 from t=0 to 1",
        "x^2 from 0 to 1",
        "x^2 dx from x = 0 to 1",
        "∫_0^∞ exp(-3x) dx",
        r"\int_0^\infty e^{-3x} dx",
        "Integrate[Exp[-3 x], {x, 0, Infinity}]",
        r"\int_0^1 \int_0^x 2 y \, dy \, dx",
        "Integrate[2 y, {x, 0, 1}, {y, 0, x}]",
    ],
)
def test_limits_are_read_from_text(text):
    assert symint.integrate(text).value == "1/3"


def test_the_result():
    result = symint.integrate("x^2", ("x", 0, 1))
    assert (result.value, result.decimal, result.limits) == ("1/3", "0.333333333333333", [["x", "0", "1"]])
    assert (result.antiderivative, result.latex, str(result)) == ("x**3/3", r"\frac{1}{3}", "1/3 ≈ 0.333333333333333")
    assert (float(result), pickle.loads(pickle.dumps(result)).to_sympy()) == (1 / 3, sympy.Rational(1, 3))
    assert [step["rule"] for step in result.steps] == ["antiderivative", "fundamental theorem", "simplify"]
    assert json.loads(json.dumps(result.to_dict()))["value"] == "1/3"


@pytest.mark.parametrize("half", [0.5, "0.5", "1/2", Fraction(1, 2), sympy.S.Half])
def test_a_limit_is_text_a_number_or_sympy(half):
    assert symint.integrate("8 x", ("x", 0, half)).value == "1"


def test_sympy_objects():
    a = sympy.Symbol("a", positive=True)
    result = symint.integrate(sympy.Integral(sympy.exp(-a * x), (x, 0, sympy.oo)))
    assert (result.to_sympy(), result.conditions) == (1 / a, [])
    assert symint.integrate(x * y, (y, 0, x), (x, 0, 1)).value == "1/8"
    assert symint.integrate("1/x^2", ("x", 1, float("inf"))).value == "1"


def test_a_limit_may_have_the_variables_name():
    assert symint.integrate("2 x", ("x", 0, "x")).value == "x**2"


@pytest.mark.slow
@pytest.mark.parametrize("integrand", ["4/(1 + x^2)", "exp(sin(x))"])
def test_every_digit_is_right(integrand):
    result = symint.integrate(integrand, ("x", 0, 1), digits=50, timeout=15, using=["rules"])
    assert result.decimal == str(sympy.Integral(sympy.sympify(integrand), (x, 0, 1)).evalf(70).evalf(50))


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        (["x", ("x", 0)], {}, "limits"),
        (["x", ("x", 0, "1/")], {}, "limit"),
        (["x", ("x", 0, float("nan"))], {}, "limit"),
        (["x", ("x", 0, "log(0)")], {}, "limit"),
        (["x from 0 to 1", ("x", 0, 2)], {}, "limits"),
        (["x dx from t = 0 to 1"], {}, "those of t"),
        (["x", ("x", 0, 1)], {"digits": 0}, "digits"),
    ],
)
def test_bad_limits_are_refused(arguments, options, cause):
    with pytest.raises(symint.InputError, match=cause):
        symint.integrate(*arguments, **options)


@pytest.mark.parametrize(
    ("integrand", "value", "limits", "verdict"),
    [
        ("x^2", "1/3", ("x", 0, 1), "proved"),
        ("x^2", "-1/3", ("x", 1, 0), "proved"),
        ("x^2", "1/3", ("x", 1, 0), "refuted"),
        ("x^2", "1/3 + 10^-40", ("x", 0, 1), "refuted"),
        ("1/x^2", "-2", ("x", -1, 1), "refuted"),
        ("1/(2 + cos(x))", "0", ("x", 0, "2 pi"), "refuted"),
        ("x^3/(exp(x) - 1)", "6 zeta(4)", ("x", 0, "oo"), "proved"),
        ("exp(-a x)", "1/a", ("x", 0, "oo"), "proved"),
        ("Abs(x)", "a^2/2", ("x", 0, "a"), "refuted"),
    ],
)
def test_verifying_a_value(integrand, value, limits, verdict):
    assert symint.verify(integrand, value, limits, timeout=30).verdict == verdict


def test_a_spent_limit_is_a_timeout():
    result = symint.integrate("sin(x^x)*exp(-a*x)*besselj(a, x)", ("x", 0, "oo"), timeout=0.01)
    assert (result.status, result.value) == ("timeout", None)


@pytest.mark.slow
def test_the_commands():
    def run(*arguments):
        done = run_symint(*arguments)
        assert "Traceback" not in done.stderr
        return done.returncode, done.stdout

    assert run("integrate", "x^2", "--from", 0, "--to", 1, "--digits", 4) == (0, "1/3\nabout 0.3333\n")
    assert run("integrate", "exp(x)", "--from", "-oo", "--to", 0) == (0, "1\n")
    assert run("integrate", "1/x", "--from", -1, "--to", 1) == (0, "diverges\n")
    assert run("integrate", "1/x", "--from", -1, "--to", 1, "--principal-value") == (0, "0\n")
    assert run("integrate", "x^x from 0 to 1", "--using", "rules") == (0, "0.783430510712134\n")
    assert run("integrate", "x", "--from", 0)[0] == 2
    assert run("verify", "x^2", "1/3", "--from", 0, "--to", 1) == (0, "proved\n")
    assert run("verify", "x^2", "1/2", "--from", 0, "--to", 1)[0] == 1


TABLE = "integrand,lower,upper,value\nx^2,0,1,1/3\n1/x,-1,1,diverges\nx,1,0,1/2\ncos(x),,,\nx,0,,\n"


@pytest.mark.slow
def test_a_batch_takes_limits_from_columns(tmp_path):
    (tmp_path / "in.csv").write_text(TABLE)
    options = ["--lower-column", "lower", "--upper-column", "upper"]
    for name in ("out.csv", "out.parquet"):
        run_symint("batch", tmp_path / "in.csv", "--output", tmp_path / name, *options)
    with (tmp_path / "out.csv").open() as file:
        found = [(row["symint_status"], row["symint_value"]) for row in csv.DictReader(file)]
    assert found == [("solved", "1/3"), ("diverges", ""), ("solved", "(-1/2)"), ("solved", ""), ("invalid", "")]
    assert pq.read_table(tmp_path / "out.parquet")["symint_limits"][0].as_py() == [["x", "0", "1"]]


def test_a_limit_that_a_spreadsheet_spells_its_own_way_is_not_misread(tmp_path):
    (tmp_path / "in.csv").write_text("integrand;a;b\nx;(2);3\nx;n/a;1\nx;0;NaN\nx;0,5;1,5\n")
    run_symint("batch", tmp_path / "in.csv", "--output", tmp_path / "out.json", "--lower-column=a", "--upper-column=b")
    found = [
        row["symint_value"] or row["symint_error"]["code"] for row in json.loads((tmp_path / "out.json").read_text())
    ]
    assert found == ["bad_row", "bad_row", "bad_row", "1"]


def test_a_batch_says_when_it_passes_over_limits(tmp_path):
    (tmp_path / "in.csv").write_text(TABLE)
    assert "--lower-column 'lower'" in run_symint("batch", tmp_path / "in.csv", "--output", tmp_path / "out.csv").stderr


def test_other_limits_are_another_batch_job(tmp_path):
    (tmp_path / "in.txt").write_text("x\n")
    command = ["batch", tmp_path / "in.txt", "--output", tmp_path / "out.jsonl", "--from", 0]
    assert run_symint(*command, "--to", 2).returncode == 0
    assert json.loads((tmp_path / "out.jsonl").read_text())["symint_value"] == "2"
    assert "--to was 2" in run_symint(*command, "--to", 4).stderr


def test_an_evaluation_compares_with_the_reference_values(tmp_path):
    (tmp_path / "in.csv").write_text(TABLE)
    done = run_symint("evaluate", tmp_path / "in.csv", "--report", tmp_path / "scores")
    assert done.returncode == 0, done.stderr
    scores = json.loads((tmp_path / "scores" / "definite.json").read_text())
    assert scores["outcomes"] == {"solved": 1, "diverges": 1, "differs": 1}
    assert [each["answer"] for each in scores["differences"]] == ["-1/2"]
