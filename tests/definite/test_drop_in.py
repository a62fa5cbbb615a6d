"""`symint.sympy.integrate`, in the place of SymPy's."""

import pytest
import sympy
from sympy import Eq, Integral, Matrix, Ne, Piecewise, Poly, Rational, cos, exp, log, oo, pi, sin

from symint.sympy import integrate

x, y, a = sympy.symbols("x y a")
p = sympy.Symbol("p", positive=True)
n = sympy.Symbol("n", integer=True)


@pytest.mark.parametrize(
    "arguments",
    [
        (x**2,),
        (x * y, x),
        (x * y, x, y),
        (x * y, (y, 0, x), (x, 0, 1)),
        (x * y, (y, 0, 1), x),
        (x, (x, y)),
        (x, [x, 0, 1]),
        ("x**2", x),
        (3, (x, 0, 2)),
        (exp(-p * x), (x, 0, oo)),
        (Matrix([[x, 1], [cos(x), 0]]), (x, 0, pi)),
        (Eq(x, 1), x),
        (Poly(x**2 + 1, x), x),
        (Integral(x, (x, 0, y)), (y, 0, 1)),
    ],
    ids=str,
)
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_it_agrees_with_sympy(arguments):
    assert integrate(*arguments) == sympy.integrate(*arguments)


def test_floats_give_floats():
    assert integrate(x**2, (x, 0, 1.5)) == sympy.Float(1.125)
    assert integrate(0.5 * x, x) == 0.25 * x**2
    assert float(integrate(x**x, (x, 0, 1.0))) == pytest.approx(0.783430510712134)
    assert integrate(x**2, (x, 0, Rational(3, 2))) == Rational(9, 8)


def test_conditions_become_a_piecewise():
    real = sympy.Symbol("r", real=True)
    whole = Integral(exp(-real * x), (x, 0, oo))
    assert integrate(*whole.args) == Piecewise((1 / real, real > 0), (whole, True))
    assert integrate(*whole.args, conds="separate") == (1 / real, real > 0)
    assert integrate(*whole.args, conds="none") == 1 / real
    assert integrate(x**a, x) == Piecewise((x ** (a + 1) / (a + 1), Ne(a, -1)), (log(x), True))
    assert [integrate(cos(n * x), (x, 0, pi)).subs(n, each) for each in (0, 3)] == [pi, 0]


@pytest.mark.parametrize("arguments", [(1 / x**2, (x, -1, 1)), (sin(sin(x)), x), (x**x, (x, 0, 1))], ids=str)
def test_what_has_no_closed_form_stays_an_integral(arguments):
    assert integrate(*arguments, timeout=1) == Integral(*arguments)


def test_text_is_never_run():
    with pytest.raises(ValueError, match="column"):
        integrate("__import__('os').getpid()", x)
