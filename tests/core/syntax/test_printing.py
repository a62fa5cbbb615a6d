import pytest
from hypothesis import given

from symint.core.expression import symbol
from symint.core.expression.tidy import shorten
from symint.core.syntax.parser import parse
from symint.core.syntax.printing import to_latex, to_text
from symint.reasoning.assumptions.statements import parse_relations
from tests import oracle
from tests.support import texts


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("(x - 1)*exp(x)", r"\left(x - 1\right) e^{x}"),
        ("-x**2/2", r"-\frac{x^{2}}{2}"),
        ("(x + 1)/(x - 1)", r"\frac{x + 1}{x - 1}"),
        ("1/sqrt(1 - x**2)", r"\frac{1}{\sqrt{1 - x^{2}}}"),
        ("x**(1/3)", "x^{1/3}"),
        ("x**(1/4)", r"\sqrt[4]{x}"),
        ("T_0*(1 - x)", r"T_{0} \cdot \left(1 - x\right)"),
        ("sin(x)**2", r"\sin^{2}\left(x\right)"),
        ("exp(x)**2", r"\left(e^{x}\right)^{2}"),
        ("3*2**x", r"3 \cdot 2^{x}"),
        ("(-2)**x", r"\left(-2\right)^{x}"),
        ("(x**2)**(3/2)", r"\left(x^{2}\right)^{3/2}"),
        ("log(Abs(x))", r"\log\left(\left|x\right|\right)"),
        ("asinh(pi*theta_1)", r"\operatorname{asinh}\left(\pi \theta_{1}\right)"),
    ],
)
def test_prints(text, latex):
    assert (to_text(parse(text)), to_latex(parse(text))) == (text, latex)


@given(texts())
def test_printed_text_means_what_was_read(text):
    assert oracle.same_value(text, to_text(parse(text)), {"x": 0.37, "a": 1.21})


def test_a_name_cannot_become_markup():
    assert to_latex(symbol(r"}\input{x")) == r"\mathit{inputx}"


@pytest.mark.parametrize(
    ("long", "short"),
    [
        ("sin(x)/cos(x)", "tan(x)"),
        ("sin(x)*x*n/cos(x)**3", "n*x*tan(x)*sec(x)**2"),
        ("cos(x)**3/sin(x)", "cos(x)**2*cot(x)"),
        ("1/(sin(x)*cos(x))", "sec(x)*csc(x)"),
        ("sin(x)/cos(2*x)", "sin(x)*sec(2*x)"),
    ],
)
def test_shortens(long, short):
    assert to_text(shorten(parse(long), "x")) == short


@pytest.mark.parametrize(
    ("typed", "printed"),
    [("2n + 1 != 0", ["n != -1/2"]), ("0 < x <= pi", ["x > 0", "x <= pi"]), ("b - a < 0", ["a > b"])],
)
def test_relations_read_as_people_write_them(typed, printed):
    assert [str(relation) for relation in parse_relations(typed)] == printed
