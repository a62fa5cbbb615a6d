"""Functions that are defined piece by piece: reading, printing, SymPy, and their values at the breaks."""

from fractions import Fraction

import pytest
import sympy

from symint.core.expression.derivative import derivative
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.balls import Evaluator
from symint.core.syntax.parser import parse
from symint.core.syntax.printing import to_latex, to_text
from symint.core.syntax.sympy_bridge import from_sympy, to_sympy
from symint.errors import InputError

TEXTS = [
    "Heaviside(x - 1)",
    "Heaviside(x, 0) + Heaviside(a, 1)",
    "Max(x, a)**2",
    "Min(x, a, 1, x**2, -x)",
    "x*ceiling(x/2)",
    "sinc(a*x)**2 + sinc(floor(x)) + sinc(I*x)",
    "Piecewise((x, x < 0), (x**2 + 1, x <= 1), (7, True))**2",
    "Piecewise((1, (x > 0) & (x < 2)), (2, (x >= 2) | (a > 0)), (3, True))",
    "Piecewise((1, ~((x > 0) & (a < 1))), (2, True))",
    "Piecewise((sin(a*x)/a, Ne(a, 0)), (x + 5, Eq(a, 0)))",
    "Piecewise((log(x) + sqrt(x), x > 0), (1/(x + 1), x > -1), (acosh(-x), True))",
    "Piecewise((1/floor(x), x >= 1), (tan(pi*x/2 + pi/2), x > 0), (3, True))",
    "Piecewise((x, x > 1), (-x, x < -1))",
    "Piecewise((Piecewise((1/a, a > 0), (2, True)), x > 0), (Max(a, 0), True))",
]
PLACES = [Fraction(place) for place in ("-2", "-1", "-1/2", "0", "1/2", "1", "2")]
X, A = sympy.symbols("x a", real=True)


def value(expression, x, a):
    (ball,) = Evaluator(to_primitives(expression))({"x": x, "a": a}, 100)
    return complex(ball) if ball.is_finite() else None


@pytest.mark.parametrize("text", TEXTS)
def test_values_are_sympys_at_the_breaks_too(text):
    theirs = sympy.sympify(text, {"x": X, "a": A})
    spellings = parse(text), from_sympy(theirs, {}), from_sympy(to_sympy(parse(text), {}), {})
    for x in PLACES:
        for a in (Fraction(-1), Fraction(0), Fraction(1)):
            expected = theirs.subs({X: x, A: a})
            expected = None if expected is sympy.nan else pytest.approx(complex(expected))
            assert [value(spelling, x, a) for spelling in spellings] == [expected] * 3, (x, a)


@pytest.mark.parametrize("text", TEXTS)
def test_what_is_printed_reads_back(text):
    expression = parse(text)
    assert to_text(parse(to_text(expression))) == to_text(parse(to_latex(expression))) == to_text(expression)
    assert sympy.sympify(to_text(expression)) == to_sympy(expression, {})


@pytest.mark.parametrize("text", TEXTS)
def test_derivatives_hold_between_the_breaks(text):
    expression, step, a = parse(text), Fraction(1, 10**6), Fraction(1, 3)
    for x in (Fraction(-17, 10), Fraction(17, 10)):
        slope = (value(expression, x + step, a) - value(expression, x - step, a)) / (2 * step)
        assert value(derivative(expression, "x"), x, a) == pytest.approx(slope, abs=1e-6)


def test_a_later_condition_may_be_undefined_where_an_earlier_one_holds():
    assert value(parse("Piecewise((5, x <= 0), (1, 1/x > 2), (0, True))"), Fraction(0), Fraction(0)) == 5


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("Piecewise((1, 0 < x <= 1), (0, True))", "Piecewise((1, (0 < x) & (x <= 1)), (0, True))"),
        ("Piecewise((1, And(x > 0, Not(a > 0), x != 2)))", "Piecewise((1, (x > 0) & (~(a > 0)) & (Ne(x, 2))))"),
        ("piecewise((1, x < 0 | |x| > 1 & a == 0))", "Piecewise((1, (x < 0) | ((Abs(x) > 1) & (Eq(a, 0)))))"),
        ("Piecewise((1, (x + 1)/2 > 0 or not a > 0))", "Piecewise((1, ((x + 1)/2 > 0) | (~(a > 0))))"),
        ("Piecewise[{{x, x > 0 && x < 1}}]", "Piecewise((x, (x > 0) & (x < 1)), (0, True))"),
        ("Piecewise[{{x, x > 1 || !a > 0}}, 2]", "Piecewise((x, (x > 1) | (~(a > 0))), (2, True))"),
        (
            r"\begin{cases} x, & \text{if } x \geq 0, \\ 0 & \text{otherwise} \\ \end{cases}",
            "Piecewise((x, x >= 0), (0, True))",
        ),
        (r"\max\left(x, 0\right) + Min[x, 1] + np.maximum(x, 2)", "Max(x, 0) + Min(x, 1) + Max(x, 2)"),
        (r"a\lceil x \rceil + ⌊x⌋ + ceil(x)", "a*ceiling(x) + floor(x) + ceiling(x)"),
        ("np.sinc(x) + Sinc[x]", "sinc(pi*x) + sinc(x)"),
        ("UnitStep[x]", "Piecewise((0, x < 0), (1, Eq(x, 0)), (1, True))"),
        ("max*x + sinc x + or", "m*a*x*x + sin(c*x) + o*r"),
    ],
)
def test_spellings(text, meaning):
    assert to_text(parse(text)) == meaning


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x*(x > 0)", "a condition is not a number"),
        ("Piecewise((x > 0, x > 1))", "write it as"),
        ("Piecewise((True, x > 1))", "a condition is not a number"),
        ("Piecewise((1, x > 1)) + (x <= 0)", "a condition is not a number"),
        ("Piecewise((1, x))", "expected a condition"),
        ("Piecewise(x, x > 0)", "write it as"),
        ("Piecewise((1, Eq(x)))", "wrong number of arguments"),
        ("Piecewise((1, False))", "no condition"),
        ("Piecewise((1, x > 0)", "never closed"),
        ("Piecewise((1, " + "~" * 300 + "(x > 0)))", "nested deeper"),
        ("Piecewise((" * 150 + "x" + ", x > 0))" * 150, "nested deeper"),
    ],
    ids=lambda text: text[:30],
)
def test_mistakes_are_named(text, cause):
    with pytest.raises(InputError, match=cause):
        parse(text)
