import pytest
from hypothesis import given
from hypothesis import strategies as st

from symint.core.expression import number
from symint.core.syntax.parser import parse
from symint.models.tokens import END, MalformedError, from_units, to_units
from tests.support import texts

schemes = pytest.mark.parametrize(("slots", "reverse"), [(1, False), (1, True), (3, False), (3, True)])


@schemes
@given(expression=texts(max_leaves=10).map(parse) | st.fractions().map(number))
def test_each_scheme_round_trips(slots, reverse, expression):
    assert from_units(to_units(expression, slots, reverse), reverse) is expression


@pytest.mark.parametrize(
    ("text", "reverse", "tokens"),
    [
        ("x*sin(x)", False, "* x sin x"),
        ("x*sin(x)", True, "x x sin *"),
        ("x^(13/6)", False, "^ x + 2 1/6"),
        ("-13", False, "# -1 3"),
    ],
)
def test_strings(text, reverse, tokens):
    assert to_units(parse(text), 1, reverse) == [(token,) for token in tokens.split()]


def test_subtrees_hold_a_triple_for_every_node():
    expected = [("*", "x", "sin"), ("x", END, END), ("sin", "x", END), ("x", END, END)]
    assert to_units(parse("x*sin(x)"), 3) == expected


@pytest.mark.parametrize("tokens", ["", "+ x", "x x", "sin", "/ 1 0", "# x 1", "<pad>", "^ 9 ^ 9 9"])
def test_malformed_strings(tokens):
    with pytest.raises(MalformedError):
        from_units([(token,) for token in tokens.split()])


def test_subtrees_must_agree_with_their_children():
    with pytest.raises(MalformedError):
        from_units([("sin", "n", END), ("x", END, END)])
