"""Steps, hints and warnings that are true must also be the ones that a teacher would give."""

import json
import shutil
import subprocess

import pytest

import symint
from symint.engine.views import transform_in_notation
from tests.presenting.test_definite_derivations import OPTIONS, derive, rules_of, working_of
from tests.support import ROOT


@pytest.mark.parametrize("text", ["exp(-2x) cos(3x) exp(-s x)", "exp(-(s + 2) x) sin(x)"])
def test_exponentials_are_joined_before_parts(text):
    result = symint.integrate(text, ("x", 0, "oo"), **OPTIONS)
    assert "solve for the integral" in rules_of(result)
    assert "log" not in str(result.steps)


def test_a_trigonometric_substitution_goes_through_sines():
    result = symint.integrate("1/(x^2 sqrt(x^2 + 4))", "x", **OPTIONS)
    assert " = cos(theta)/(4*sin(theta)**2) = " in working_of(result, "simplify")[-1]


def test_a_logarithm_keeps_the_integrands_sign():
    assert symint.integrate("1/(1 - x)", "x", **OPTIONS).steps[-1]["after"] == "-log(Abs(1 - x))"


@pytest.mark.parametrize(
    ("text", "value"), [("x^2 exp(-x^2)", "sqrt(pi)/4"), ("(x^2 + 1) exp(-4x^2)", "9*sqrt(pi)/32")]
)
def test_parts_lead_to_the_gaussian_integral(text, value):
    result = derive(text, 0, "oo")
    assert (rules_of(result), result.value) == (["parts", "standard result: the Gaussian integral"], value)


def test_a_raised_power_is_not_taken_for_a_logarithm_of_the_denominator():
    assert symint.verify("(ln x)^2/x", "(ln x)^3", "x").hint.endswith("not divided by the new exponent")


@pytest.mark.parametrize(
    ("text", "low", "high", "exists"),
    [
        ("1/(x - 1)^2", 0, 3, False),
        ("1/x", -1, "oo", False),
        ("x^2", "-oo", "oo", False),
        ("1/(x - 1)^3", 3, 0, True),
        ("a/(x - 1)", 0, 3, True),
    ],
)
def test_a_principal_value_is_suggested_only_where_it_exists(text, low, high, exists):
    warnings = symint.integrate(text, ("x", low, high), using=["rules"]).warnings
    assert [each["code"] for each in warnings] == ["diverges"] + ["principal_value"] * exists


def laplace(text):
    options = dict.fromkeys(["symbols", "functions", "variable", "to"])
    return transform_in_notation("sympy", True, "laplace", text, **options)


def test_a_formulas_letter_is_not_equated_with_the_problems():
    assert working_of(laplace("exp(-a t)"), "table")[1:] == ["-a in place of the formula's a"]


def test_the_transform_of_a_product_of_waves():
    assert laplace("sin(2t) cos(t)").steps[0]["after"] == "1/2*L{sin(t)} + 1/2*L{sin(3*t)}"


@pytest.mark.skipif(not shutil.which("node"), reason="The page's code needs Node.js")
def test_the_copied_working_is_in_a_readers_words():
    lines = {
        "2*Subs(Integral(u, u), u, sin(x))": "2*[Integral(u, u) at u = sin(x)]",
        "Limit(Subs(f(x), x, 1) - Subs(f(x), x, t), t, 0, '+')": "lim[t -> 0+]([f(x) from x = t to 1])",
        "2*Subs(u, u, a) - Subs(u, u, b)": "2*[u at u = a] - [u at u = b]",
    }
    code = (ROOT / "symint/serving/page/readable.js").read_text()
    script = f"{code}\nconsole.log(JSON.stringify({json.dumps(list(lines))}.map(readable)));"
    done = subprocess.run(["node", "--input-type=module"], input=script, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout) == list(lines.values())
