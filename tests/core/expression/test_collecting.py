from fractions import Fraction

import pytest
from hypothesis import given

from symint.core.algebra.quotients import together
from symint.core.expression.angles import in_single_angles, products_to_sums
from symint.core.expression.collecting import collect, distribute, expand
from symint.core.expression.limits import GIVES_UP
from symint.core.syntax.parser import parse
from symint.core.syntax.printing import to_text
from tests import oracle
from tests.support import texts


@pytest.mark.parametrize(
    ("text", "collected"),
    [
        ("x + 2*(x + 1) - 3*x", "2"),
        ("x*sqrt(x)*exp(x)*exp(2*x)", "x**(3/2)*exp(3*x)"),
        ("sqrt(8)*sqrt(3)*I*I", "-2*sqrt(6)"),
        ("sqrt(x**2)", "sqrt(x**2)"),
        ("exp(a*log(x)) + log(exp(x))", "x + x**a"),
        ("sin(-x) + cos(pi/3) + sin(9*pi/7)", "-sin(x) - sin(2*pi/7) + 1/2"),
        ("tan(asin(x))", "x/sqrt(1 - x**2)"),
    ],
)
def test_collects(text, collected):
    assert to_text(collect(parse(text))) == collected


def test_a_number_is_multiplied_into_a_sum_only_on_request():
    product = parse("2*(x + 1)")
    assert (to_text(collect(product)), to_text(distribute(product))) == ("2*(x + 1)", "2*x + 2")


def test_the_order_of_terms_does_not_matter():
    first, second = parse("sin(x)/cos(x)"), parse("cos(x)/sin(x)")
    assert collect(first + second) is collect(second + first)


@given(text=texts(("sin", "cos", "tan", "exp", "log", "sqrt", "Abs")))
def test_a_collected_expression_is_its_own_collected_form(text):
    try:
        collected = collect(parse(text))
    except GIVES_UP:
        return
    assert collect(collected) is collected


@pytest.mark.parametrize(
    "change", [collect, expand, together, in_single_angles, lambda each: products_to_sums(each, "x")]
)
@given(text=texts(("sin", "cos", "tan", "exp", "log", "sqrt", "asin", "atan", "cosh", "Abs")))
def test_no_respelling_changes_a_value(change, text):
    try:
        changed = to_text(change(collect(parse(text))))
    except GIVES_UP:
        return
    for place in (Fraction(7, 10), Fraction(-13, 10)):
        point = {"x": place, "a": Fraction(-3, 7)}
        if oracle.is_real(text, point) and 1e-30 < abs(oracle.value(text, point)) < 1e30:
            assert oracle.same_value(text, changed, point), (changed, place)
