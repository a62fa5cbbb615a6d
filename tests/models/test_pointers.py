from contextlib import suppress
from random import Random

import pytest

from symint.core.expression.limits import GIVES_UP
from symint.core.syntax.parser import parse
from symint.core.syntax.printing import to_text
from symint.errors import InputError
from symint.learning.corpus.derivatives import random_derivative
from symint.models.pointers import NamedParts, fill, point_at
from symint.models.sketches import UnsketchableError, read_sketch, write_sketch
from symint.models.tokens import from_units, to_units
from symint.solving.fit import fit
from symint.verification.verifier import accepts


def question(text):
    return write_sketch(NamedParts(parse(text)).question)


def test_a_part_is_spelled_once_and_its_derivative_not_at_all():
    named = NamedParts(parse("(6*x + 3*cos(x))*cos(x**2 + sin(x))"))
    assert write_sketch(named.question) == "point *2 cos S1 +2 ^2 x 2 sin x D s1"
    assert write_sketch(point_at(named, parse("3*sin(x**2 + sin(x))"))) == "sin s1"


def test_spellings_of_one_derivative_are_one_question():
    assert question("x*(1 + tan(x)**2)") == question("5*x*sec(x)**2") == question("a*x/cos(x)**2")
    assert question("exp(x + exp(x))") == question("exp(x)*exp(exp(x))")


@pytest.mark.parametrize(
    ("integrand", "answer", "expected"),
    [
        ("cos(x)/(4 + 9*sin(x)**2)", "atan Z s1", "atan(3*sin(x)/2)/6"),
        ("cos(x)/(4 - 9*sin(x)**2)", "atan Z s1", "atanh(3*sin(x)/2)/6"),
        ("exp(x)/sqrt(9 - exp(2*x))", "asin Z s1", "asin(exp(x)/3)"),
        ("cosh(x)/sqrt(9 + sinh(x)**2)", "asin Z s1", "asinh(sinh(x)/3)"),
        ("1/(sqrt(x - 5)*sqrt(x + 5))", "acosh +2 s1 s2", "acosh(x/5)"),
    ],
)
def test_a_part_implies_the_inverse_function_that_its_signs_call_for(integrand, answer, expected):
    terms = fill(NamedParts(parse(integrand)), read_sketch(answer))
    assert to_text(fit(parse(integrand), terms, multiplies_out=False)) == expected


def test_a_term_that_makes_no_sense_is_left_out():
    named = NamedParts(parse("x*cos(x**2)"))
    terms = fill(named, read_sketch("+5 s7 S1 x Z s1 rising sin s1"))
    assert list(map(to_text, terms)) == ["sin(x**2)"]


@pytest.mark.parametrize("text", ["x**x", "besselj(2, x)", "sin(1 + " * 80 + "x" + ")" * 80])
def test_what_it_cannot_show_is_refused(text):
    with pytest.raises(UnsketchableError):
        NamedParts(parse(text))


def test_nearly_every_generated_answer_can_be_pointed_at_and_recovered():
    drawn = recovered = 0
    for seed in range(60):
        random = Random(seed)
        with suppress(InputError, *GIVES_UP):
            integrand, function = random_derivative(random, random.randint(4, 12))
            if "x" in function.symbols:
                drawn += 1
                answer = from_units(to_units(point_at(named := NamedParts(integrand), function), 1))
                fitted = fit(integrand, fill(named, answer), multiplies_out=False)
                recovered += bool(fitted and accepts(integrand, fitted))
    assert drawn >= 50 and recovered >= 0.9 * drawn
