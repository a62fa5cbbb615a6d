"""Arithmetic as pupils, teachers and LaTeX write it."""

from fractions import Fraction
from itertools import pairwise

import pytest

import symint
from tests.calculator.support import python_value


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1/2 ÷ 1/4", "2"),
        ("6 ÷ 1/2", "12"),
        ("6÷-1/2", "-12"),
        ("6 ÷ 1/2 ÷ 3/4 * 2/5", "32/5"),
        ("8 ÷ 2 - 1/2", "7/2"),
        ("6 ÷ 2 \N{MULTIPLICATION SIGN} 3", "9"),
        ("12 : 3/4", "16"),
        ("12:4", "3"),
        ("12: 4", "3"),
        ("(a) -2 + 5", "3"),
        ("(2)(3 + 4)", "14"),
        ("(6 x 10³) ÷ (2 x 10²)", "30"),
        ("2²", "4"),
        ("-2² + 10⁻¹ + 2¹⁰", "10201/10"),
        ("(1+2)²(3)", "27"),
        ("½", "1/2"),
        ("½²", "1/4"),
        ("6/½", "12"),
        ("½(4+2)", "3"),
        ("1½", "3/2"),
        ("-1 ½ + 5", "7/2"),
        ("5 - 1 1/2", "7/2"),
        ("2 1/4 ÷ 1 1/2", "3/2"),
        ("1¹/₂ + 3\N{FRACTION SLASH}4", "9/4"),
        ("6/1\N{FRACTION SLASH}2", "12"),
        ("2+2=", "4"),
        ("2 + 2 = ?", "4"),
        ("2 + 2 = ____", "4"),
        ("=2+2", "4"),
        ("What is 7 x 8?", "56"),
        ("b) 3X(4 - 1)", "9"),
        ("3) 2 x -4", "-8"),
        ("2[3 + {4 - 1}]", "12"),
        ("20% of 50", "10"),
        ("3/4 of 20 + 80 * 5%", "19"),
        ("1,234,567 + 1,000.5", "2471135/2"),
        ("1,5 + 0,125", "13/8"),
        ("12\N{NARROW NO-BREAK SPACE}000 / 4", "3000"),
        (r"$\frac{1}{2} \div \dfrac14 =$", "2"),
        (r"\(2\frac{1}{3} \times \left(1 + 2^{1+1}\right)\)", "35/3"),
        (r"\frac{\frac{1}{2} + 1}{2^{3}}", "3/16"),
    ],
)
def test_the_value_and_each_step(text, value):
    calculation = symint.calculate(text)
    assert (calculation.input, calculation.value) == (text, Fraction(value))
    assert all(symint.calculate(step["after"]).value == Fraction(value) for step in calculation.steps)
    assert all(earlier["after"] == later["before"] for earlier, later in pairwise(calculation.steps))


def test_the_steps_show_how_it_was_read():
    steps = symint.calculate("1½ ÷ 1/4 =", working=True).steps
    assert [step["before"] for step in steps] == ["(1+1/2) / (1/4)", "(3/2) / (1/4)"]
    assert python_value(steps[0]["before"][slice(*steps[0]["span"])]) == Fraction(3, 2)


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("1/2 / 1/4", "/ (1/4)"),
        ("6 ÷ 1 / 2", "a ÷ (b/c)"),
        ("6 ÷ (1+1)/2", "a ÷ (b/c)"),
        ("6 ÷ 1/2/3", "a ÷ (b/c)"),
        ("6 ÷ 1/2²", "a ÷ (b/c)"),
        ("6 ÷ 2(1+2)", "a/b*(c)"),
        ("6 ÷ 1/2 of 4", "÷ (1/2 * 4)"),
        ("1 3/2", "(1 + 3/2)"),
        ("1 1/2^2", "(1 + 1/2)"),
        ("2^1½", "(1 + 1/2)"),
        ("2.5½", "* (1/2)"),
        ("2²^3", "(2^2)^3"),
        ("2²3", "2² * 3"),
        ("1/2%", "1/2 * 1%"),
        ("1 2%", "1 * 2%"),
        ("50 + 10%", "+ 10/100"),
        ("7 % 3", "20% of 50"),
        ("1,250 + 1", "1250, or 1.250"),
        ("1,5 + 1.000", "write decimals with '.'"),
        ("1:30 + 1", "1 ÷ 30"),
        ("0.(3)", "as a fraction"),
        ("0.333...", "1/3"),
        ("3. (2+2)", "number of a question"),
        ("2+2=5", "such as 2+2"),
        ("=-2^2", "(-2)^2"),
        ("=2^3^2", "(2^3)^2"),
        ("=-(2+(1))^2", "(-(2+(1)))^2"),
        ("=-2^-2", "(-2)^-2"),
        ("=(1+(1))^3^2", "((1+(1))^3)^2"),
        ("1 000/4000", "1000/4000"),
        ("1 000 000/2", "thousands"),
        ("3 2 1/2", "operator is missing"),
        ("10 % -3", "10/100 -3"),
        ("8 ÷ 2² of 4", "÷ (2^2 * 4)"),
        ("8 ÷ -(1+(1)) of 4", "÷ (-(1+(1)) * 4)"),
        ("1/2/ 1/4", "/ (1/4)"),
        ("6 x 10³ ÷ 2 x 10²", "÷ (2 * 10^2)"),
        ("(x) + 1", "label"),
        ("(1) -2 + 5", "label"),
        ("1: 2 + 2", "label"),
        ("2+3\n(4+5)", "another question"),
        ("[1+2)", "expected ']'"),
        ("2x-4", "unexpected 'x'"),
        ("0x10", "unexpected 'x10'"),
    ],
)
def test_a_doubt_stops_it_and_quotes_a_form_that_works(text, form):
    with pytest.raises(symint.InputError) as caught:
        symint.calculate(text)
    assert form in caught.value.message


def test_an_error_points_into_the_text_as_it_was_given():
    with pytest.raises(symint.InputError) as caught:
        symint.calculate("1½ + 2² ÷ 0")
    assert (caught.value.code, caught.value.column) == ("division_by_zero", 9)
