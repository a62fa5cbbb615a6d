from fractions import Fraction
from random import Random

import pytest
import sympy

import symint
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.statements import parse_relations
from tests.settings import meets

RULES = {"using": ["rules"]}


def ask(question, *facts):
    return Assumptions.of(each for fact in facts for each in parse_relations(fact)).ask(*parse_relations(question))


@pytest.mark.parametrize(
    ("question", "facts", "truth"),
    [
        ("a*b > 0", ["a < 0", "b < 0"], Truth.TRUE),
        ("a*b > 0", ["a < 0", "b > 0"], Truth.FALSE),
        ("a*b > 0", ["a >= 0", "b > 0"], Truth.UNKNOWN),
        ("a > c", ["a > b", "b > c"], Truth.TRUE),
        ("a^2 > b^2", ["a > b", "b > 0"], Truth.TRUE),
        ("a^2 > b^2", ["a > b"], Truth.UNKNOWN),
        ("a != 0", ["a^2 > b^2"], Truth.TRUE),
        ("a^2 + a + 1 > 0", [], Truth.TRUE),
        ("(a - 1)^2 > 0", [], Truth.UNKNOWN),
        ("a^2 + b^2 != 0", [], Truth.UNKNOWN),
        ("Abs(a) != a", ["a != 0"], Truth.UNKNOWN),
        ("a != b^2", ["sqrt(a) > b"], Truth.UNKNOWN),
        ("cosh(a) >= 1", [], Truth.TRUE),
        ("log(a) > 0", ["a > 2"], Truth.TRUE),
        ("2*n != 1", ["n integer"], Truth.TRUE),
        ("n != 1", ["n integer"], Truth.UNKNOWN),
        ("sin(a)^2 + cos(a)^2 > 1", [], Truth.FALSE),
    ],
)
def test_a_question_has_three_answers(question, facts, truth):
    assert ask(question, *facts) is truth


def test_an_answer_cannot_be_taken_for_yes_or_no():
    with pytest.raises(TypeError):
        bool(Truth.UNKNOWN)


@pytest.mark.slow
def test_no_decided_answer_fails_on_a_grid():
    """The grid holds the whole numbers and halves at which such polynomials touch zero."""
    random, grid, decided = Random(0), [Fraction(step, 2) for step in range(-6, 7)], 0

    def relation():
        terms = random.sample(["a", "b", "a*b", "a**2", "b**2", "1", "Abs(a)", "(a - b)**2"], random.randint(1, 3))
        total = " + ".join(f"({random.choice([1, 1, 2, -1])})*{term}" for term in terms)
        return f"{total} {random.choice(['>', '>', '<', '>=', '!='])} 0"

    for _ in range(250):
        question, facts = relation(), [relation().replace(">=", ">") for _ in range(random.randint(0, 2))]
        if (truth := ask(question, *facts)) is not Truth.UNKNOWN:
            decided += 1
            points = ({"a": a, "b": b} for a in grid for b in grid)
            found = {meets(point, question) for point in points if all(meets(point, fact) for fact in facts)}
            assert found <= {truth is Truth.TRUE}, (question, facts)
    assert decided > 40


@pytest.mark.parametrize(
    ("integrand", "assume", "answer", "conditions"),
    [
        ("sqrt(T)*sqrt(k)*sqrt(m)/sqrt(T*k*m)", ["T > 0", "k > 0", "m > 0"], "x", []),
        ("Abs(a - c)", ["a > b", "b > c"], "(a - c)*x", []),
        ("sin(x + 2*pi*n)*cos(pi*n)", ["n integer"], "-(-1)**n*cos(x)", []),
        ("x^n", ["n integer", "n > 0"], "x**(n + 1)/(n + 1)", []),
        ("x^(2*n)", ["n integer"], "x**(2*n + 1)/(2*n + 1)", []),
        ("exp((a - b)*x)", ["a > b"], "exp((a - b)*x)/(a - b)", []),
        ("1/(x^2 + a*b)", ["a < 0", "b < 0"], "atan(x/sqrt(a*b))/sqrt(a*b)", []),
    ],
)
def test_assumptions_tidy_the_answer_and_imply_its_conditions(integrand, assume, answer, conditions):
    result = symint.integrate(integrand, "x", assume=assume, **RULES)
    assert (result.antiderivative, result.conditions, result.warnings) == (answer, conditions, [])


@pytest.mark.parametrize("assume", [["x integer"], ["2*n integer"], ["n integer", "0 < n < 1"], ["a > b", "b > a"]])
def test_an_assumption_that_cannot_be_used_is_refused(assume):
    with pytest.raises(symint.InputError) as raised:
        symint.integrate("n*x", assume=assume)
    assert raised.value.code == "bad_assumption"


@pytest.mark.parametrize("fact", ["even", "odd", "prime", "rational", "irrational", "imaginary"])
def test_a_sympy_assumption_that_is_not_used_is_named(fact):
    x = sympy.Symbol("x")
    (warning,) = symint.integrate(sympy.Symbol("k", **{fact: True}) * x, x).warnings
    assert warning == {"code": "unused_assumption", "message": f"the assumption that k is {fact} was not used"}
