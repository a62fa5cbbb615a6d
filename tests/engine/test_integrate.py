import json
import pickle
import subprocess
import sys
from fractions import Fraction

import pytest
import sympy

import symint
from symint.budget import has_time
from symint.core.syntax.parser import parse
from symint.engine.engine import solve_all
from symint.engine.options import Options
from symint.engine.proposers import Ensemble
from symint.engine.task import Task
from symint.models.variants import VARIANTS
from tests import oracle
from tests.support import data_rows

MODELS = {"using": ["models"]}
x, t = sympy.symbols("x t")


def test_the_result_shape():
    result = symint.integrate("(x + 1) e^x")
    record = json.loads(json.dumps(result.to_dict()))
    assert record == {name: getattr(result, name) for name in record}
    assert record.pop("seconds") > 0
    assert record.pop("model_set").startswith("paper@")
    assert record == {
        "input": "(x + 1) e^x",
        "integrand": "(x + 1)*exp(x)",
        "variable": "x",
        "status": "solved",
        "antiderivative": "x*exp(x)",
        "latex": "x e^{x}",
        "verification": "proved",
        "source": "models",
        **dict.fromkeys(["value", "decimal", "limits", "quadrature"]),
        "elementary": True,
        "complete": True,
        "conditions": [],
        "warnings": [],
        "steps": [
            {
                "rule": "guessed by a model, and checked by differentiating",
                "before": "Integral((x + 1)*exp(x), x)",
                "after": "x*exp(x)",
                "source": "models",
                "latex": r"\int \left(x + 1\right) e^{x} \, dx = x e^{x}",
            }
        ],
        "error": None,
        "candidates": [{"model": "lstm-string-polish", "expression": "x*exp(x)", "verdict": "proved"}],
    }
    assert result._repr_latex_() == r"$\displaystyle x e^{x}$"
    assert pickle.loads(pickle.dumps(result)).to_sympy() == x * sympy.exp(x)


@pytest.mark.parametrize(
    ("integrand", "variable", "answer"),
    [
        ("sec(theta)^2", None, "tan(theta)"),
        ("a*cos(t)", "t", "a*sin(t)"),
        ("x*cos(n)", "n", "x*sin(n)"),
        ("cos(time)", "time", "sin(time)"),
        ("cos(e)", "e", "sin(e)"),
        ("2*I*R", "I", "R*I**2"),
        ("a", "x", "a*x"),
        (1, None, "x"),
    ],
)
def test_any_names_work(integrand, variable, answer):
    assert symint.integrate(integrand, variable, **MODELS).antiderivative == answer


def test_a_result_is_incomplete_if_time_ran_out():
    assert not symint.integrate("x*exp(x)", timeout=1e-9).complete
    assert not symint.verify("x*exp(x)", "(x - 1)*exp(x)", timeout=1e-9).to_dict()["complete"]
    assert symint.verify("x*exp(x)", "(x - 1)*exp(x)").complete
    assert symint.integrate_many(["x +"], timeout=1e-9)[0].complete


def test_a_search_that_the_clock_stops_makes_the_result_incomplete():
    task = Task("x*exp(x)", "x", Options(5, ("rules",), None, None, None, "first", ()))
    with task.working():
        assert not has_time(reserve=2 * task.budget.seconds)
    result = task.result(None)
    assert (result.status, result.complete) == ("not_found", False)
    assert "time ran out" in str(result)


def test_a_recognised_value_is_printed_as_not_proved():
    result = symint.Result(input="", status="solved", value="pi", latex=r"\pi", verification="recognised")
    assert str(result) == "pi; recognised from its digits, and not proved"
    assert "not proved" in result._repr_latex_()


def test_sympy_expressions_come_back_in_their_own_symbols():
    time, rate = sympy.Symbol("t'", positive=True), sympy.Symbol("e", real=True)
    result = symint.integrate(rate / time, time, **MODELS)
    assert result.to_sympy() == rate * sympy.log(time)
    assert result.warnings == []  # the logarithm is real, since the variable is positive
    assert symint.integrate(sympy.Integral(x * sympy.cos(t), t), **MODELS).to_sympy() == x * sympy.sin(t)
    assert symint.integrate(0.1 * x, **MODELS).integrand == "x/10"
    assert symint.integrate(Fraction(1, 3), **MODELS).integrand == "1/3"


def test_strategy_all_asks_every_model():
    result = symint.integrate("cos(x)*exp(x) + sin(x)*exp(x)", strategy="all")
    assert [candidate["model"] for candidate in result.candidates] == list(VARIANTS)
    assert result.antiderivative == "exp(x)*sin(x)"


def test_one_model_is_asked_alone():
    result = symint.integrate("x^2 + 7*x", model="transformer-subtree-irpp", beam=3)
    assert (result.status, result.antiderivative) == ("not_found", None)
    assert 1 <= len(result.candidates) <= 3
    assert {(found["model"], found["verdict"]) for found in result.candidates} == {
        ("transformer-subtree-irpp", "refuted")
    }
    with pytest.raises(ValueError, match="not_found"):
        result.to_sympy()


@pytest.mark.parametrize("integrand", ["atan(x)", "a*b*x", "(x + a + b + c + d)^200", "1/(Abs(x) - x)"])
def test_outside_the_vocabulary_is_not_an_error(integrand):
    result = symint.integrate(integrand, models="paper", **MODELS)
    assert (result.status, result.error, result.candidates) == ("not_found", None, [])


class Scripted:
    """Proposes the same candidates whatever it is asked."""

    def __init__(self, *candidates):
        self.candidates = [candidate and parse(candidate) for candidate in candidates]

    def ask(self, integrands, beam):
        return lambda: [self.candidates for _ in integrands]


def ask(integrand, strategy, **models):
    options = Options.checked(
        timeout=30, using="models", models=None, model=None, beam=1, strategy=strategy, assume=None
    )
    return next(solve_all([integrand], None, options, Ensemble("scripted", models)))


def test_only_the_verifier_decides():
    result = ask("Abs(x)", "first", careless=Scripted(None, "x^2/2"), right=Scripted("x*Abs(x)/2"), spare=Scripted("x"))
    assert [tuple(candidate.values()) for candidate in result.candidates] == [
        ("careless", None, "refuted"),
        ("careless", "x**2/2", "refuted"),
        ("right", "x*Abs(x)/2", "proved"),
    ]


def test_strategy_all_returns_the_simplest():
    models = {"wordy": Scripted("x + sin(x)^2 + cos(x)^2"), "terse": Scripted("x")}
    assert ask("1", "all", **models).antiderivative == "x"
    assert ask("1", "first", **models).antiderivative != "x"


def test_a_batch_keeps_its_order_and_survives_bad_items():
    results = symint.integrate_many(iter(["cos(x)", "sin(x", None, "a*t", "log(0)", "atan(x)", "1/t"]), **MODELS)
    assert [result.error["code"] if result.error else result.antiderivative for result in results] == [
        *("sin(x)", "syntax", "bad_type", "ambiguous_variable", "undefined", None, "log(t)")
    ]
    assert {result.status for result in results if result.error} == {"invalid"}
    assert results[1].error == {"code": "syntax", "message": "this '(' is never closed", "column": 4}
    assert symint.integrate_many([]) == []


@pytest.mark.parametrize(
    ("arguments", "options", "code"),
    [
        (["9**9**9**9"], {}, "too_many_digits"),
        (["1/0"], {"timeout": 1e-9}, "undefined"),
        (["x/(sin(x)^2 + cos(x)^2 - 1)"], {}, "undefined"),
        (["tan(pi/2)"], {}, "undefined"),
        ([""], {}, "empty"),
        ([float("nan")], {}, "undefined"),
        ([sympy.mathieus(1, 1, x)], {}, "unsupported"),
        ([sympy.oo * x], {}, "undefined"),
        ([sympy.Integer(10) ** 1000 * x], {}, "too_many_digits"),
        ([x + sympy.Symbol("x", positive=True)], {}, "ambiguous_variable"),
        (["x", "2x"], {}, "bad_variable"),
        (["x", "sin"], {}, "bad_variable"),
        (["x"], {"using": ["oracle"]}, "bad_option"),
        (["x"], {"using": []}, "bad_option"),
        (["x"], {"using": ["sympy"], "model": "lstm-string-polish"}, "bad_option"),
        (["x"], {"beam": 0}, "bad_option"),
        (["x"], {"beam": 1.5}, "bad_option"),
        (["x"], {"timeout": float("nan")}, "bad_option"),
        (["x"], {"strategy": "best"}, "bad_option"),
        (["x"], {"assume": ["x is large"]}, "bad_assumption"),
        (["x"], {"model": "gpt"}, "unknown_model"),
        (["x"], {"models": "nowhere"}, "unknown_models"),
    ],
)
def test_bad_input_raises(arguments, options, code):
    with pytest.raises(symint.InputError) as raised:
        symint.integrate(*arguments, **options)
    assert raised.value.code == code


def test_one_text_is_not_a_batch():
    with pytest.raises(symint.InputError, match="list of integrands"):
        symint.integrate_many("sin(x)")


def test_time_can_run_out_before_any_model_answers():
    assert symint.integrate("cos(x)", timeout=1e-9).status == "timeout"


def test_integrating_imports_nothing_heavy():
    script = "import sys, symint; assert symint.integrate('cos(x)').source == 'models'; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"torch", "ray", "sympy", "pyarrow"} & set(modules)


@pytest.mark.slow
@pytest.mark.parametrize("model", VARIANTS)
def test_each_model_alone_beats_the_paper(model):
    """Each model gets a quarter of the rows, so that every row goes to two of them."""
    integrands = [row["integrand"] for row in data_rows("kubota_test.csv")[list(VARIANTS).index(model) % 4 :: 4]]
    results = symint.integrate_many(integrands, "x", models="paper", model=model, beam=1)
    assert sum(result.status == "solved" for result in results) >= 0.99 * len(results)


@pytest.mark.slow
def test_the_ensemble_proves_the_whole_paper_test_set():
    integrands = [row["integrand"] for row in data_rows("kubota_test.csv")]
    results = symint.integrate_many(integrands, "x", models="paper", **MODELS)
    assert [result.input for result in results if result.verification != "proved"] == []
    assert all(oracle.is_antiderivative(result.input, result.antiderivative, n=1.37) for result in results[::10])


@pytest.mark.parametrize(
    ("integrand", "answer"),
    [
        ("x cbrt(x + 1)", "3*(4*x - 3)*Abs(x + 1)**(4/3)/28"),
        (r"\cos x \sqrt[3]{\sin x}", "3*Abs(sin(x))**(4/3)/4"),
        ("1/(sqrt(x) + cbrt(x))", "2*sqrt(x) - 3*x**(1/3) + 6*x**(1/6) - 6*log(x**(1/6) + 1)"),
    ],
)
def test_a_real_root_gets_one_formula_for_both_signs(integrand, answer):
    result = symint.integrate(integrand, timeout=30)
    assert (result.antiderivative, result.warnings) == (answer, [])
