"""An answer of the oracle holds for every setting that its conditions allow."""

from fractions import Fraction
from random import Random

import mpmath
import pytest

from symint.core.expression import INFINITY, ZERO, number
from symint.core.expression.collecting import collect
from symint.core.syntax.parser import parse
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.oracle import Converges, HasBreaks, IsZero, Oracle
from tests import oracle


def ask(fact, a=Fraction(3, 2)):
    return Oracle(Assumptions.of(), {"a": a}).ask(fact)


def read(text):
    return collect(parse(text))


@pytest.mark.parametrize(
    ("fact", "truth", "conditions"),
    [
        (Relation(read("a^2 + 1"), ">"), Truth.TRUE, []),
        (Relation(read("exp(a) - 10"), ">"), Truth.FALSE, ["a < log(10)"]),
        (Relation(read("sqrt(5 - a)"), "real"), Truth.TRUE, ["a < 5"]),
        (Relation(read("1 + I*a"), "real"), Truth.FALSE, ["a != 0"]),
        (Relation(read("gamma(1 + I*a)"), "real"), Truth.UNKNOWN, None),
        (IsZero(read("sqrt((a - 7)^2) + a - 7")), Truth.TRUE, ["a < 7"]),
        (IsZero(read("erf(10^5*a) - 1")), Truth.UNKNOWN, None),
        (Converges(Integral(read("x^(a - 2)"), ZERO, number(1))), Truth.TRUE, ["a > 1"]),
        (Converges(Integral(read("x^(a - 2)"), number(1), INFINITY)), Truth.FALSE, ["a > 1"]),
        (HasBreaks(Integral(read("Abs(exp(x) - 3*a*x)"), ZERO, number(1))), Truth.UNKNOWN, None),
    ],
)
def test_an_answer_comes_with_its_conditions(fact, truth, conditions):
    answer = ask(fact)
    assert answer.truth is truth
    assert truth is Truth.UNKNOWN or list(map(str, answer.conditions)) == conditions


@pytest.mark.parametrize("text", ["log(a - 1)/(a - 4)", "asin(a/3) - 1/2", "sqrt(7 - a)*(a**2 - 9)", "atan(a) - 3/2"])
def test_a_sign_holds_wherever_its_conditions_do(text):
    random = Random(0)
    answer = ask(Relation(read(text), ">"))
    region = Assumptions.of(answer.conditions)
    drawn = (Fraction(random.randint(-20_000, 20_000), 997) for _ in range(300))
    allowed = [a for a in drawn if region.allow({"a": a}, 128)]
    heights = [oracle.value(text, {"a": a}) for a in allowed]
    assert {(mpmath.im(each) == 0, mpmath.re(each) > 0) for each in heights} == {(True, answer.truth is Truth.TRUE)}


@pytest.mark.parametrize("depth", [3, 9, 15, 30])
def test_both_zeros_of_a_shallow_dip_are_found(depth):
    dip = read(f"Abs(x*exp(-x) - exp(-1) + 10^-{depth})")
    assert len(Oracle(Assumptions.of(), {}).ask(HasBreaks(Integral(dip, ZERO, INFINITY))).pieces) == 3
