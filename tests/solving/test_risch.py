"""The Risch algorithm and `elementary`, through `integrate`. mpmath judges the answers."""

import re
from contextlib import suppress
from itertools import count, islice
from random import Random

import pytest

import symint
from symint.core.expression.limits import GIVES_UP
from symint.core.syntax.printing import to_text
from symint.learning.corpus.expanded import EXP_LOG, RADICAL, expanded_pair
from symint.verification.verifier import require_defined
from tests.derivations import is_right, settings_for
from tests.support import run_symint


def integrate(text, **options):
    return symint.integrate(text, "x", using=["rules"], timeout=30, **options)


def assert_right(result):
    assert result.status == "solved"
    for setting in settings_for(result.integrand, "x", result.conditions, count=2):
        assert is_right(result.integrand, result.antiderivative, "x", setting)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("x^x", "differential equation for the coefficient of x**x"),
        ("exp(x^2)*log(x)/x", "coefficient of log(x)"),
        ("sin(sin(x))", "differential equation"),
        ("1/(x + exp(x))", "residue at the zeros of x + exp(x)"),
        ("1/(x + tan(x))", "residue"),
        ("exp(sqrt(x))*log(x + 1)/log(x)", "Risch"),
        ("log(x^2)*exp(x)/(x + log(x))", "Risch"),  # its logarithms are related
        ("exp(E*x^2)/(x + log(2) + log(x))", "Risch"),  # nobody knows that e and log(2) are independent
        ("1/sqrt(x^5 + x + 1)", "no residues"),
    ],
)
def test_a_proof_that_there_is_no_elementary_answer(text, reason):
    result = integrate(text)
    assert (result.status, result.elementary, result.antiderivative) == ("not_found", False, None)
    (step,) = result.steps
    assert step["rule"].startswith("it has no elementary antiderivative")
    assert reason in step["rule"]
    assert "no elementary antiderivative" in str(result)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("exp(-x^2)", "Risch"),
        ("1/log(x)", "residue"),
        ("exp(a*x)/x", "for general values of its parameters"),
        ("sqrt(1 + x^3)", "none of 1/2, 1/3 and 5/6 is whole"),
    ],
)
def test_an_answer_in_special_functions_comes_with_the_proof(text, reason):
    result = integrate(text)
    assert (result.status, result.elementary) == ("solved", False)
    assert reason in result.steps[0]["rule"]
    assert result.steps[-1]["after"] == result.antiderivative


MACHIN = "(atan(1/2) + atan(1/3) - pi/4)"  # it is zero


@pytest.mark.parametrize(
    "text",
    [
        f"{MACHIN}*exp(x^2)",
        f"x + exp(x^2)*{MACHIN}",
        f"x^{MACHIN}*exp(x)",
        f"exp(x^2)*(2*x + {MACHIN})",
        f"exp(x^2)*x^(3 + {MACHIN})",
        f"exp(x)/(exp(x) + x*{MACHIN})",
        f"x^2*sqrt(x^3 + 1 + x*{MACHIN})",
        "exp(x^2)*(sin(x)^2 + cos(x)^2 - 1)",
        "(log(4*x) - log(x) - 2*log(2))*x^x",
        "(log((x - 100)^2) - 2*log(x - 100))*exp(x^2)",  # it is zero wherever it is real
    ],
)
def test_a_hidden_zero_gives_no_proof(text):
    assert symint.integrate(text, "x", using=["rules"], timeout=0.7).elementary is not False


def test_a_constant_is_judged_under_the_assumptions():
    text = "x + (atan(a) + atan(1/a) + pi/2)*exp(x^2)"
    assert integrate(text, assume=["a > 0"]).elementary is False
    assert integrate(text, assume=["a < 0"]).elementary is not False


def test_constants_whose_primes_cannot_be_found_end_in_no_error():
    text = "exp(x)*(2*exp(x) - 2^(1/3)*(1 + sqrt(3)*I))/(x*(exp(2*x) - 2^(1/3)*exp(x) + 2^(2/3)))"
    assert symint.integrate(text, using=["rules"]).error is None


def test_nothing_is_claimed_without_a_proof():
    assert integrate("x^n*exp(x)", assume=["n integer"]).elementary is None
    assert symint.integrate("exp(-x^2)", ("x", 0, 1)).elementary is None
    assert symint.integrate("x^x", using=["models"]).elementary is None


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        # The residues are those of an arctangent, and then the roots of a cubic.
        "(exp(x)*log(x) - exp(x)/x)/(exp(2*x) + log(x)^2) + exp(exp(x))*exp(x)",
        "(1 - log(x))*log(x)/(log(x)^3 + x^2*log(x) + x^3)",
        "exp(-x)*x^x*(x^6*log(x) + 6*x^5)",
        "exp(log(x)^2 + 1/log(x))*(2*log(x)^3 - 1)/(x*log(x)^2)",
        "cos(x)*log(x + sin(x)) + sin(x)*(1 + cos(x))/(x + sin(x))",
        "exp(x/(x + 1))*exp(1/(x + 1))*x^x*(1 + log(x))",
        "atan(x)/(1 - x^2) + atanh(x)/(1 + x^2)",
        "(5*x^2*log(x) - 2*x^2 + 2*x*log(x) - 2*x - log(x) - 2)/(x*log(x)^2*(x/log(x))^(2/3)*sqrt(x + 1 + 1/x))",
    ],
)
def test_elementary_answers_in_towers(text):
    assert_right(result := integrate(text))
    assert result.elementary is True
    assert "I" not in result.antiderivative


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("(x + 1)*exp(x)/(x + log(x)) + exp(x)*log(x)", "Ei"),
        ("exp(x*exp(x))*(x + 1)*exp(x)/(x*exp(x) + 2) + log(log(x))", "Ei"),
        ("exp(-(x + log(x))^2)*(2 + 1/x - 2*(x + 1)*(x + log(x)))", "erf"),
        ("exp(x + 3/x + exp(2*x + 6/x))*(1 - 3/x^2) + x^x*(1 + log(x))", "erfi"),
        ("(2*x + 1)*log(-x^2 - x - 2)/(x^2 + x + 3)", "polylog"),
        ("log(x + exp(x))*(1 + exp(x))/(x + exp(x) - 3) + exp(x)*log(x) + exp(x)/x", "polylog"),
    ],
)
def test_answers_in_special_functions_of_the_tower(text, name):
    assert_right(result := integrate(text))
    assert name in result.antiderivative
    assert result.elementary is False


def test_towers_of_special_and_unknown_functions():
    assert_right(integrate("(Ei(x) - exp(x))/(x + Ei(x))^2"))
    result = integrate("(f''(x)*(x + f(x)^2) - f'(x) - 2*f(x)*f'(x)^2)/(x + f(x)^2)^2", functions=["f"])
    assert (result.verification, result.elementary) == ("proved", None)


def generated(weights, operators):
    for seed in count():
        with suppress(*GIVES_UP):
            require_defined(integrand := expanded_pair(Random(f"test {seed}"), operators, weights)[0])
            if 20 < integrand.size < 500:
                yield to_text(integrand)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("weights", "operators", "rows"),
    [(EXP_LOG, 14, 40), (EXP_LOG | {"sin": 2, "atan": 2}, 7, 15), (RADICAL, 5, 10)],
    ids=["exp-log", "circular", "radical"],
)
def test_generated_derivatives_are_elementary(weights, operators, rows):
    for text in islice(generated(weights, operators), rows):
        assert integrate(text).elementary is True, text


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        "1/((a*x^4 - b)*(a*x^4 + c*x^2)^(1/4))",
        "x/((x - 2)*sqrt(1 + sqrt(1 + sqrt(1 + x))))",
        "(x + 1)/((x - 2)*sqrt(x^3 + 1))",  # a point of order 6
        "(x^2 - 2)/((x^2 + x + 2)*sqrt(x^4 + 3*x^3 + 6*x + 4))",  # x -> 2/x leaves it as it is
        "(2*x^5 + 5*x^4 - 3)/((x^5 + 1)^(1/3)*(x^5 + 2*(x + 1)^3 + 1))",
        "sqrt(2*x^2 + sqrt(4*x^4 + 3))",
        "1/(a*x^5 + b*x + 1)",
        "(1 + 3*x^999)/(x + x^1000)",
        "(400*x^399 + 1)/(x^800 + 2*x^401 + x^2 + 4)",
    ],
)
def test_algebraic_integrands(text):
    assert_right(result := integrate(text))
    assert result.elementary is True


def test_a_sum_over_roots_with_parameters_is_proved_and_can_be_read_again():
    result = integrate("1/(x^5 + a*x + 1)")
    assert result.antiderivative == "re(RootSum(z**5 + a*z + 1, Lambda(z, log(x - z)/(a + 5*z**4)), z))"
    assert result.conditions == ["a**5 != -3125/256"]
    assert symint.verify("1/(x^5 + a*x + 1)", result.antiderivative).verdict == "proved"
    assert symint.verify("1/(x^5 + a*x + 2)", result.antiderivative).verdict == "refuted"
    assert symint.verify("1/(x^5 + a*x + 1)", result.to_sympy(), "x").verdict == "proved"


def test_the_command_says_so_and_offers_limits():
    done = run_symint("integrate", "x^x", "--steps")
    assert done.returncode == 1
    assert "1. it has no elementary antiderivative, by the Risch algorithm" in done.stdout
    assert "x**x has no elementary antiderivative; for its integral between limits, add --from A --to B" in done.stderr


@pytest.mark.slow
def test_a_hidden_zero_in_a_generated_derivative_gives_no_proof():
    for seed, text in enumerate(islice(generated(EXP_LOG, 9), 25)):
        place = Random(seed).choice([match.start() for match in re.finditer(r"\bx\b", text)])
        changed = f"{text[:place]}(x + {MACHIN}){text[place + 1 :]}"
        assert symint.integrate(changed, "x", using=["rules"], timeout=0.15).elementary is not False, changed
