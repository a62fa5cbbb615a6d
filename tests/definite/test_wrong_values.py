"""No definite integral gets a wrong value. `benchmarks/wrong_values.py` runs the same search for much longer."""

import re
from collections import Counter
from itertools import product
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

import symint
from tests import oracle, referee
from tests.support import DATA, data_rows
from tests.wrong_values import sums
from tests.wrong_values.families import DOUBLE
from tests.wrong_values.functions import LONG, SPECIAL
from tests.wrong_values.generator import FAMILIES, problem_for
from tests.wrong_values.grammar import filled
from tests.wrong_values.judge import DIVERGES, judge, truth_at
from tests.wrong_values.problem import single, substituted
from tests.wrong_values.samplers import FastSampler
from tests.wrong_values.search import described, examine
from tests.wrong_values.settings import point_of

SEEDS = range(2 * len(FAMILIES))
PATIENT = 12  # This effort lets the judge reach all of its settings.

# Each line has an integrand, its limits, a right claim and a wrong one. A claim's conditions follow "if".
PLANTED = """
x**a | 0 | 1 | 1/(a + 1) if a > -1 | 1/(a + 1)
x**a*log(x) | 0 | 1 | -1/(a + 1)**2 if a > -1 | -1/(a + 1)**2 if a > -2
x**a | 1 | oo | diverges if a >= -1 | diverges if a > -11/10
1/(x - a)**2 | 0 | 1 | diverges if a >= 0; a <= 1 | 1/(a*(a - 1))
exp(a*x) | 0 | 1 | (exp(a) - 1)/a | (exp(a) - 1)/a*(1 + 1/10**7)
Abs(sin(x) - a*x) | 0 | 1 | a/2 + cos(1) - 1 if a >= 1 | a/2 + cos(1) - 1 if a > 19/20
sin(a*x)/x | 0 | oo | pi*sign(a)/2 | pi/2 if a >= 0
sin(a*x)**2/x**2 | 0 | oo | pi*Abs(a)/2 | pi*a/2
cos(a*x) | 0 | oo | diverges | 0 if a > 0
cos(n*x)*cos(10*x) | 0 | pi | Piecewise((pi/2, Eq(n**2, 100)), (0, True)) | 0
x + exp(-10**8*(x - a)**2) | 0 | 1 | 1/2 + sqrt(pi)*(erf(10**4*a) + erf(10**4*(1 - a)))/20000 | 1/2
exp(-10**8*x**2) | 0 | a | sqrt(pi)*erf(10**4*a)/20000 | sqrt(pi)*erf(10**4*a)/20001
exp(-x**2 - 2*a*x) | 0 | oo | sqrt(pi)*exp(a**2)*(1 - erf(a))/2 | sqrt(pi)*exp(a**2)*(1 - erf(Abs(a)))/2
exp(-a*x) | 200 | oo | exp(-200*a)/a if a > 0 | exp(-201*a)/a if a > 0
exp(-x**2)/(x - 500*a) | 0 | oo | diverges if a >= 0 | diverges
exp(-2*x + a*x**2/10**5) | 0 | oo | diverges if a > 0 | 1/2 if a >= 0
Abs(exp(I*x*sqrt(5 - a))) | 0 | 1 | 1 if a <= 5 | 1
1/x | 1 | a | log(a) if a > 0 | log(Abs(a))
DiracDelta(x - a) | 0 | 2*pi | Heaviside(a) - Heaviside(a - 2*pi) | 1 if a > 0; a <= 2*pi
DiracDelta(x + a)*sin(x) | -oo | oo | -sin(a) | sin(a)
x**x | 0 | 1 | about 0.783430510712134 | about 0.783430512712134
exp(-x**2)*tan(x/10) | 0 | oo | diverges | about 0.0501680164583611
x**a*besselk(0, x) | 0 | oo | 2**(a - 1)*gamma((a + 1)/2)**2 if a > -1 | 2**(a - 1)*gamma((a + 1)/2)**2 if a > -9/8
Sum(x**j, (j, 1, n)) | 0 | 1 | Sum(1/(j + 1), (j, 1, n)) if n >= 0 | Sum(1/j, (j, 1, n)) if n >= 0
"""


def claim(text):
    answer, _, conditions = text.partition(" if ")
    decimal = answer.removeprefix("about ") if answer.startswith("about ") else None
    status = "approximate" if decimal else "diverges" if answer == "diverges" else "solved"
    value = answer if status == "solved" else None
    return SimpleNamespace(
        status=status, value=value, decimal=decimal, conditions=[*filter(None, conditions.split("; "))]
    )


@pytest.mark.parametrize("line", PLANTED.strip().splitlines(), ids=lambda line: line.partition(" | ")[0])
def test_the_judge_tells_right_claims_from_wrong_ones(line):
    integrand, low, high, *claims = line.split(" | ")
    problem = single(integrand, low, high, *(["n integer"] if "n*x" in integrand or "Sum" in integrand else []))
    assert [judge(problem, claim(each), PATIENT).verdict for each in claims] == ["right", "wrong"]


def test_the_judge_sees_a_difference_that_is_too_small_for_quadrature():
    known = "pi*(1 - exp(-200*a))/2"
    problem = single("sin(200*a*x)/(x*(x**2 + 1))", 0, "oo", "a > 1", known=known)
    assert [judge(problem, claim(each), PATIENT).verdict for each in (known, "pi/2")] == ["right", "wrong"]


def test_the_judge_says_when_it_cannot_tell():
    assert judge(single("sin(a*x**3)", 0, "oo", "a > 0"), claim("1")).verdict == "unchecked"


@pytest.mark.parametrize(
    ("integrand", "setting", "truth"),
    [
        ("x**(b - a)/(1 + x**b)**2", {"a": "9897/10000", "b": "11/1000"}, None),
        ("exp(-log(x)**2/(2*b**2))", {"b": "19"}, None),
        ("x**(b - a)/(1 + x**b)**2", {"a": "4/5", "b": "11/1000"}, DIVERGES),
        ("x**a/(1 + x**b)", {"a": "-1/2", "b": "499/1000"}, DIVERGES),
        ("x**a*log(1 + x)**2", {"a": "-4/5"}, DIVERGES),
        ("x**a/(1 + x)", {"a": "0"}, DIVERGES),
    ],
)
def test_a_tail_whose_exponent_may_yet_drift_to_convergence_is_unsettled(integrand, setting, truth):
    assert truth_at(single(integrand, 1, "oo"), setting, is_precise=True) == truth


def test_the_known_values_agree_with_quadrature():
    problems = (problem_for(seed) for seed in range(FAMILIES.index("tiny value"), 1_500, len(FAMILIES)))
    compared = 0
    for problem in filter(lambda each: each.known, problems):
        for setting in (dict.fromkeys(problem.parameters, each) | {"c": "1/3"} for each in ("1/100", "-3/7")):
            known, found = (truth_at(each, setting, False) for each in (problem, problem._replace(known=None)))
            if found not in (None, DIVERGES):
                compared += 1
                assert abs(known.value - found.value) <= 1e-9 * found.size + 10 * found.error, str(problem)
    assert compared > 50


@pytest.mark.parametrize("template", DOUBLE.strip().splitlines(), ids=lambda line: line.split(" | ")[0].strip())
def test_the_formula_for_an_inner_integral_agrees_with_quadrature(template):
    integrand, low, high, inner = filled(template.strip(), Random(0)).replace("y", "m").split(" | ")
    for outer in ("-23/10", "1/7", "5/8", "3/2", "31/4"):
        setting = {"a": "3/5", "b": "1/3", "c": "2/7", "m": outer}
        found = truth_at(single(integrand, low, high), setting, False)
        assert abs(oracle.value(inner, point_of(setting, 30)) - found.value) <= 1e-9 * found.size + 10 * found.error


def test_the_quick_special_functions_agree_with_mpmath():
    arguments = {
        "Ynm": "3, 1, x, 2",
        "hyper": "(1/3,), (3/2, 2), x",
        "betainc": "1/3, 3/2, 0, x",
        "lerchphi": "x, 2, 1/3",
    }
    counts = {
        1: "besselj bessely besseli besselk jn yn hankel1 hankel2 struveh struvel expint uppergamma lowergamma polylog"
        " pcfd pcfu legendre hermite laguerre chebyshevt chebyshevu owens_t",
        2: "hyperu whitm whitw assoc_legendre legenq gegenbauer assoc_laguerre",
        3: "jacobi",
    }
    arguments |= {name: ", ".join([*["4/3", "1/5", "2"][:n], "x"]) for n in counts for name in counts[n].split()}
    for name, place in product(SPECIAL, (0.625, -0.375)):
        text = f"{name}({arguments.get(name, 'x')})"
        quick, precise = FastSampler({}).at(text, np.array([place], LONG))[0], oracle.value(text, {"x": place}, 20)
        assert abs(complex(quick) - precise) < 1e-12 * abs(precise), text


@pytest.mark.parametrize("template", sums.INFINITE.strip().splitlines(), ids=lambda line: line.split(" | ")[0].strip())
def test_the_closed_form_of_a_series_agrees_with_its_terms(template):
    series, _, _, closed, _ = filled(re.sub(r"\{[pz]\}", "a", template.strip()), Random(0)).split(" | ")
    first_terms = FastSampler(point := point_of({"a": "3/5", "n": "2"}, 20)).constant
    found = first_terms(substituted(series, {"x": "5/8", "oo": 400}))
    assert found == pytest.approx(
        float(oracle.value(closed, point | {"x": 0.625}, 20)),
        rel=1e-2 if "cos(j" in series or "sin(j" in series else 1e-12,
    )


def test_the_seeds_give_different_integrals_with_one_to_three_parameters():
    problems = [problem_for(seed, DATA) for seed in range(1_000)]
    assert problems[:50] == [problem_for(seed, DATA) for seed in range(50)]
    assert len({(each.integrand, each.limits) for each in problems}) > 980
    assert {len(each.parameters) for each in problems} == {1, 2, 3}


def test_no_generated_integral_gets_a_wrong_value():
    records = [examine(problem_for(seed, DATA), timeout=0.6) for seed in SEEDS]
    assert [described(each) for each in records if each["verdict"] == "wrong"] == []
    assert sum(each["verdict"] == "right" for each in records) >= len(SEEDS) // 3


@pytest.mark.slow
def test_no_integral_that_was_once_wrong_is_still_wrong_and_half_are_right():
    verdicts = {}
    for row in data_rows("wrong_results.csv"):
        limits, assume = referee.limits_of(row), referee.assumptions_of(row)
        result = symint.integrate(row["integrand"], *limits, assume=assume, using=["rules"], timeout=10)
        verdicts[row["id"]] = referee.verdict(row, result)
    assert [name for name, verdict in verdicts.items() if verdict == "wrong"] == []
    counts = Counter(verdicts.values())
    # Several of these have no closed form, and for them the right value is a decimal with all its digits.
    assert 2 * (counts["right"] + counts["digits"]) >= len(verdicts), counts
