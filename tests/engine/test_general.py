"""The shipped `general` set, and how the default engine shares the work between it and `paper`."""

import pytest

import symint
from symint.models.folders import SHIPPED
from symint.models.variants import VARIANTS
from tests import oracle
from tests.support import data_rows, run_symint

FITTED = {"models": "general", "using": ["models", "fit"], "timeout": 60}


@pytest.mark.parametrize(
    "integrand",
    [
        "83*x^2*cos(97*x - 4)",
        "1/(x^2 + 14*x + 74)",
        "x*atan(31*x)",
        "exp(5*x)*sin(67*x)/3",
        "x^3/sqrt(41 + 9*x^2)",
        "log(19*x)^2/x^5",
    ],
)
def test_it_solves_with_large_coefficients(integrand):
    result = symint.integrate(integrand, **FITTED)
    assert (result.source, result.model_set[:8]) == ("fit", "general@")
    assert oracle.is_antiderivative(result.integrand, result.antiderivative)
    assert result.candidates[-1]["expression"] == result.antiderivative


@pytest.mark.parametrize("model", VARIANTS)
def test_each_model_solves_with_parameters(model):
    result = symint.integrate("a*t*exp(k*t)", "t", model=model, **FITTED)
    assert result.status == "solved"
    assert oracle.is_antiderivative(result.integrand, result.antiderivative, "t", a=3, k=2)
    assert {candidate["model"] for candidate in result.candidates} == {model}


def test_without_fit_no_coefficient_is_solved_for():
    answers = symint.integrate_many(["cos(x)", "cos(7*x)"], models="general", using=["models"], beam=1)
    assert [result.antiderivative for result in answers] == ["sin(x)", None]


def test_with_parameters_only_terms_that_fit_as_they_stand_are_judged():
    options = {"models": "general", "model": "lstm-string-polish", "beam": 1}
    results = symint.integrate_many(["cos(x + a)", "cos(a*x)"], **options)
    assert [result.candidates[0]["verdict"] for result in results] == ["proved", "undecided"]


def test_by_default_each_set_takes_what_it_knows():
    results = symint.integrate_many(["x*cos(x) + sin(x)", "x*atan(3*x)"], using=["models", "fit"], timeout=60)
    assert [(each.status, each.model_set.partition("@")[0]) for each in results] == [
        ("solved", "paper"),
        ("solved", "general"),
    ]


def test_a_named_set_is_asked_alone():
    assert symint.integrate("x*cos(x) + sin(x)", **FITTED).model_set.startswith("general@")
    assert symint.integrate("x*atan(3*x)", **FITTED | {"models": "paper"}).status == "not_found"


def test_steps_name_the_model_whose_terms_were_fitted():
    printed = run_symint("integrate", "x*cos(5*x)", "--using", "models,fit", "--steps").stdout
    assert any(f"({name})" in printed for name in VARIANTS)


@pytest.mark.slow
def test_it_solves_most_of_the_calculus_books():
    rows = [row for row in data_rows("textbook_calculus.csv")[::4] if row["antiderivative"]]
    results = [symint.integrate(row["integrand"], row["variable"], beam=1, **FITTED) for row in rows]
    assert sum(result.status == "solved" for result in results) >= 0.8 * len(rows)


def test_the_shipped_weights_are_within_their_allowance():
    assert sum(file.stat().st_size for file in SHIPPED.rglob("*") if file.is_file()) <= 40_000_000
