"""The verifier takes nothing that a solver says on trust. These solvers lie."""

import pytest

from symint.budget import Budget
from symint.core.expression.collecting import collect
from symint.core.expression.sharing import sharing
from symint.core.syntax.parser import parse
from symint.core.syntax.printing import to_text
from symint.verification.problem import read_problem
from symint.verification.values.certificates import ByAntiderivatives, ByTheorems, Divergence, FromDigits
from symint.verification.values.iterated import evaluate_problem


def outcome_of(integrand, low, high, certify, assume=()):
    """A lone parameter has the standard name n, so the tests call it that."""
    with Budget(60), sharing():
        problem = read_problem(integrand, ("x", low, high), assume)
        return evaluate_problem(problem, lambda checker: checker.submit(certify(checker)), False, 0)


def antiderivative(text):
    return lambda checker: ByAntiderivatives([(piece, parse(text)) for piece in checker.pieces])


def value(text):
    return lambda _: ByTheorems(parse(text), (), ())


def test_the_verifier_finds_the_jumps_of_an_antiderivative_itself():
    found = outcome_of("1/(5 + 3*cos(x))", 0, "2*pi", antiderivative("atan(tan(x/2)/2)/2"))
    assert (to_text(found.value), found.check) == ("pi/2", "proved")


@pytest.mark.parametrize(
    ("integrand", "low", "high", "certify"),
    [
        ("x", 0, 1, antiderivative("x^2/2 + x/10^200")),
        ("1/x^2", -1, 1, lambda checker: ByAntiderivatives([(checker.integral, parse("-1/x"))])),
        ("1/x^2", -1, 1, value("-2")),
        ("exp(-x^2)*tan(x/10)", 0, "oo", value("0.0501680164583611")),
        ("x", 0, 1, value("1/2 + 10^-20")),
        ("exp(cos(x))*cos(100*x)", 0, "pi", value("2*pi*besseli(100, 1)")),
        ("exp(cos(x))*cos(100*x)", 0, "pi", lambda _: FromDigits(parse("0"), 170)),
        ("1 + x^x/10^150", 0, 1, lambda _: FromDigits(parse("1"), 170)),
        ("1/sqrt(x)", 0, 1, lambda _: Divergence()),
        ("n", 0, 1, value("n + (n/30)^120")),
        ("n", 0, 1, value("-I*log(gamma(1 + I*n)/gamma(1 + I*n)*exp(I*n))")),
    ],
)
def test_a_false_certificate_is_refused(integrand, low, high, certify):
    found = outcome_of(integrand, low, high, certify)
    assert found.value is None or any(each.side for each in found.conditions)
    assert found.diverges_at is None


@pytest.mark.parametrize(
    ("integrand", "high", "text", "conditions"),
    [
        ("cos(n*x)/(1 + x^2)", "oo", "pi*exp(-n)/2", ["n > 0"]),
        ("atan(n*x)/(x*(1 + x^2))", "oo", "pi*log(1 + n)/2", ["n > 0"]),
        ("n", 1, "5000 - sqrt((n - 5000)^2)", ["n < 5000"]),
        ("x^n", 1, "1/(n + 1)", ["n > -1"]),
    ],
)
def test_the_verifier_confines_a_value_to_where_it_and_the_integral_are_analytic(integrand, high, text, conditions):
    found = outcome_of(integrand, 0, high, value(text), ("n > -3",))  # the bound rules out a symmetry in n
    assert (list(map(str, found.conditions)), found.check) == (conditions, "numeric")


def test_the_verifier_extends_a_value_to_the_other_sign_by_symmetry():
    found = outcome_of("cos(n*x)/(1 + x^2)", 0, "oo", value("pi*exp(-n)/2"))
    assert (found.value, list(map(str, found.conditions))) == (collect(parse("pi*exp(-Abs(n))/2")), ["n != 0"])
