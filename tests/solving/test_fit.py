import pytest

import symint
from symint.core.expression.collecting import collect
from symint.core.expression.sharing import sharing
from symint.core.syntax.parser import parse
from symint.core.syntax.printing import to_text
from symint.engine import rules
from symint.engine.options import Options
from symint.engine.task import Task
from symint.solving.fit import fit


@pytest.mark.parametrize(
    ("integrand", "candidates", "answer"),
    [
        ("x**2", ["5*x**3 + 1"], "x**3/3"),
        ("x*exp(x)", ["sin(x)", "x*exp(x)", "log(x) + 7*exp(x)"], "x*exp(x) - exp(x)"),
        ("sin(n*x)", ["cos(n*x)"], "-cos(n*x)/n"),
        ("1/(x**2 + 2)", ["atan(x/sqrt(2))", "x"], "sqrt(2)*atan(sqrt(2)*x/2)/2"),
        ("sin(2*x)", ["sin(x)**2", "cos(x)**2", "cos(2*x)"], "sin(x)**2"),
        ("acos(2)*cos(x) + 1", ["sin(x)", "x"], "x + acos(2)*sin(x)"),
        ("exp(1025*x) + 1", ["x", "exp(1025*x)"], "x + exp(1025*x)/1025"),
        ("x*exp(x)", ["x*exp(x)", "x**2"], None),
        ("x", ["1/(x - x)", "3"], None),
    ],
)
def test_uses_the_candidates_terms_and_no_others(integrand, candidates, answer):
    fitted = fit(parse(integrand), map(parse, candidates))
    assert (fitted and to_text(fitted)) == answer


def test_a_weight_beyond_floats_is_no_error():
    """These slopes are constant to any precision in use, though exact algebra finds no weight."""
    assert "sin" in to_text(fit(parse("1"), [parse("sin(x/2**1100)")]))
    assert fit(parse("1"), [parse("sin(x*exp(-exp(20)))")]) is None


def test_mends_a_models_coefficient():
    assert symint.integrate("x^2", using=["models"], models="paper").status == "not_found"
    result = symint.integrate("x^2", using=["models", "fit"], models="paper")
    assert (result.antiderivative, result.source) == ("x**3/3", "fit")
    assert "guessed" in result.steps[0]["rule"]


def test_alone_it_takes_no_credit_for_a_model_and_gives_none():
    assert symint.integrate("cos(x)", using=["fit"], models="paper").source == "fit"


def test_an_open_integral_goes_to_the_models_and_its_step_says_so():
    options = Options.checked(timeout=60, using=None, models=None, model=None, beam=None, strategy="first", assume=None)
    hard, asked = collect(parse("sqrt(x + sin(x))")), []

    def guess(integrands):
        asked.append(integrands)
        return [(parse("x**x"), "models") if "log" in to_text(each) else None for each in integrands]

    task = Task("cos(x) + sqrt(x + sin(x))", None, options)
    with sharing(), task.working():
        rules.search(task, False, 9, guess=guess)
    assert len(asked) == 1 and hard in asked[0] and task.answer is None

    task = Task("3*x**x*(1 + log(x))", None, options)
    with sharing(), task.working():
        rules.search(task, False, 0, guess=guess)
    result = task.result(None)
    assert (result.antiderivative, result.source) == ("3*x**x", "rules+models")
    assert [step["source"] for step in result.steps if "guessed" in step["rule"]] == ["models"]


def test_a_wrong_guess_never_becomes_an_answer():
    options = Options.checked(timeout=60, using=None, models=None, model=None, beam=None, strategy="first", assume=None)
    task = Task("3*sqrt(x + sin(x))", None, options)
    with sharing(), task.working():
        rules.search(task, False, 0, guess=lambda integrands: [(parse("x**x"), "models")] * len(integrands))
    assert task.result(None).status == "not_found"
