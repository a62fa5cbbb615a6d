import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symint import InputError
from symint.core.syntax.parser import parse
from symint.core.syntax.printing import to_text


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("x e^x", "x*exp(x)"),
        ("2x sin(x)cos(x)", "2*x*sin(x)*cos(x)"),
        ("(x+1)(x-1)", "(x + 1)*(x - 1)"),
        ("-x^2", "-x**2"),
        ("2^3^2", "512"),
        ("x^-2", "1/x**2"),
        ("x^-2*y", "y/x**2"),
        ("a/b/c", "a/(b*c)"),
        ("a - -b", "a + b"),
        ("a - (b - c)", "a - (b - c)"),
        ("2e^x", "2*exp(x)"),
        ("2.5e-3*x", "x/400"),
        ("0.1 + 0.2", "3/10"),
        ("x**0.5", "sqrt(x)"),
        ("cbrt(x) + cbrt(x^2 + 1)", "real_root(x, 3) + (x**2 + 1)**(1/3)"),
        ("ln(x) + arctan(x) + abs(x)", "log(x) + atan(x) + Abs(x)"),
        ("log(x, 2)", "log(x)/log(2)"),
        ("x**Rational(1, 3)", "x**(1/3)"),
        ("gamma*lambda*theta_1*b1", "gamma*lambda*theta_1*b1"),
        ("E + e + pi*I", "E + E + pi*I"),
        ("0*log(x)", "0*log(x)"),
    ],
)
def test_reads(typed, read):
    warnings = []
    assert to_text(parse(typed, warnings=warnings)) == read
    assert warnings == []


@pytest.mark.parametrize(
    ("typed", "read", "code"),
    [
        ("1/2x", "x/2", "ambiguous_product"),
        ("e^2x", "exp(2)*x", "ambiguous_product"),
        ("f(x)", "f*x", "ambiguous_product"),
        ("mass*x", "mass*x", "long_name"),
    ],
)
def test_warns_where_another_reading_is_likely(typed, read, code):
    warnings = []
    assert to_text(parse(typed, warnings=warnings)) == read
    assert [warning["code"] for warning in warnings] == [code]


@pytest.mark.parametrize(
    ("typed", "code", "column"),
    [
        ("", "empty", None),
        ("  ", "empty", None),
        ("sin(x", "syntax", 4),
        ("x)", "syntax", 2),
        ("x +* 2", "syntax", 4),
        ("x +", "syntax", 4),
        ("2 3", "syntax", 3),
        ("1.2.3", "syntax", 4),
        ("sin", "syntax", 1),
        ("sin(x, 2)", "syntax", 1),
        ("x, 0, 1", "syntax", 2),
        ("x, (x, 0, 1)", "syntax", 2),
        ('__import__("os")', "syntax", 1),
        ("1 + foo(x)", "unknown_function", 5),
        ("mathieus(x)", "unknown_function", 1),
        ("x + 1/0", "undefined", 6),
        ("1/(2 - 2)", "undefined", 2),
        ("x*oo", "undefined", 3),
        ("9**9**9**9", "too_many_digits", 5),
        ("10**1000", "too_many_digits", 3),
        ("10**999*10", "too_many_digits", 1),
        ("1e999999999", "too_many_digits", 1),
        pytest.param("7" * 1001, "too_many_digits", 1, id="digits"),
        pytest.param("x+" * 5000 + "x", "too_long", None, id="length"),
        pytest.param("(" * 201 + "x" + ")" * 201, "too_deep", 202, id="parentheses"),
        pytest.param("x^" * 201 + "x", "too_deep", 403, id="tower"),
    ],
)
def test_refuses(typed, code, column):
    with pytest.raises(InputError) as raised:
        parse(typed)
    assert (raised.value.code, raised.value.column) == (code, column)


@pytest.mark.parametrize("text", ["sin(" * 200 + "x" + ")" * 200, "9" * 1000], ids=["nesting", "digits"])
def test_takes_input_at_the_limits(text):
    assert to_text(parse(text)) == text


def test_a_declared_name_is_a_symbol():
    assert parse("e*cost", declared=["e", "cost"]).symbols == {"e", "cost"}


@given(st.lists(st.sampled_from([*"x()+-*/^,.01e ", "**", "sin", "log", "root", "é", "\0"])).map("".join))
def test_any_text_is_read_back_or_refused(text):
    try:
        printed = to_text(parse(text))
    except InputError as error:
        assert error.column is None or 1 <= error.column <= len(text) + 1
    else:
        assert parse(printed).symbols == parse(text).symbols


def test_errors_and_expressions_cross_processes():
    error = pickle.loads(pickle.dumps(InputError("syntax", "bad", 3)))
    assert (error.code, error.column, str(error)) == ("syntax", 3, "bad (column 3)")
    assert pickle.loads(pickle.dumps(parse("x*sin(x)/2"))) is parse("x*sin(x)/2")
