"""The functions of physics and statistics against mpmath: on and off their cuts, and at exceptional parameters."""

from fractions import Fraction

import pytest
import sympy

from symint.core.expression.derivative import derivative
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.balls import Evaluator
from symint.core.syntax.parser import parse
from symint.core.syntax.printing import to_latex, to_text
from symint.core.syntax.sympy_bridge import from_sympy, to_sympy
from tests import oracle

PLACES = [Fraction(place) for place in ("-2.7", "-0.4", "0.6", "3.1")]
# fmt: off
IN_SYMPY = [
    "assoc_laguerre(4, -2, x)", "assoc_laguerre(22, -2, x)", "assoc_laguerre(23, 1/3, x)", "gegenbauer(5, 1/3, x)",
    "gegenbauer(22, -3/2, x)", "gegenbauer(21, 2/3, x)", "jacobi(3, 1/2, -1/3, x)", "jacobi(22, -2, 1/3, x)",
    "assoc_legendre(3, 1, x)", "assoc_legendre(4, -3, x)", "assoc_legendre(4/3, 1/4, x)", "Ynm(3, -1, x, 2*x)",
    "Ynm(2, 1, x, 1)", "jn(3, x)", "yn(2, x)", "jn(-2, x)", "yn(-3, x)", "jn(14, x)", "hankel1(1/3, x)",
    "hankel2(1, x)", "lerchphi(x/4, 3/2, 1/3)", "betainc(1/3, 3/4, 0, x)", "betainc(-1, 1/2, 1/4, x**2/10)",
    "betainc_regularized(1/3, 3/4, x, 1)", "polylog(3/2, x)", "atan2(x, x - 1)", "SingularityFunction(x, 1/2, 3)",
    "SingularityFunction(x, 1/2, 0)", "SingularityFunction(x, 1/2, 1/2)", "KroneckerDelta(floor(x), 3)",
]
OTHERS = [
    "struveh(1/3, x)", "struveh(-1, x)", "struveh(-3/2, x)", "struvel(0, I*x)", "struvel(-5/2, x)", "angerj(1/3, x)",
    "angerj(2, x)", "webere(1/3, x + I)", "webere(2, x)", "webere(-3, x)", "hyperu(1/3, 3/4, x)", "hyperu(1/2, 2, x)",
    "hyperu(-2, 1/3, x)", "hyperu(1/2, 7/2, x)", "whitm(1/3, 1/4, x)", "whitw(1/3, 1/4, x)", "pcfd(-1/3, x)",
    "pcfd(3, x)", "pcfd(-2, I*x)", "pcfu(1/4, x)", "legenq(2, 0, x)", "legenq(1/3, 1/4, x)", "owens_t(x, 1/3)",
    "owens_t(-1/2, x)", "owens_t(x + I, 5/4)", "owens_t(x, -1)", "legenq(1/3, 2, 1 - x**2/1000)",
]
# fmt: on


@pytest.mark.parametrize("text", IN_SYMPY + OTHERS)
def test_values_slopes_and_spellings(text):
    expression = parse(text)
    evaluate = Evaluator(to_primitives(expression), to_primitives(derivative(expression, "x")))
    for place in PLACES[:: 3 if text.startswith("lerchphi") else 1]:  # It is slow in mpmath, and meets no cut here.
        value, rate = evaluate({"x": place}, 200)
        assert complex(value) == pytest.approx(complex(oracle.value(text, {"x": place}, 20)), rel=1e-10), place
        assert complex(rate) == pytest.approx(complex(oracle.slope(text, {"x": place}, digits=24))), place
    assert parse(to_text(expression)) is parse(to_latex(expression)) is expression


# SymPy has Owen's T only as an integral, which is slow, so one case serves for it.
@pytest.mark.parametrize("text", [*(each for each in OTHERS if "owens_t" not in each), "owens_t(-1/2, x)"])
def test_what_sympy_lacks_converts_to_what_it_has(text):
    for place in PLACES[::2]:
        theirs = to_sympy(parse(text), {"x": sympy.Rational(place)})
        assert complex(theirs) == pytest.approx(complex(oracle.value(text, {"x": place}, 20))), place


@pytest.mark.parametrize(
    "text",
    [
        *("assoc_laguerre(n, a, x)", "assoc_legendre(n, m, x)", "gegenbauer(n, a, x)", "jacobi(n, a, b, x)"),
        *("Ynm(n, m, x, y)", "jn(n, x)", "yn(n, x)", "hankel1(n, x)", "lerchphi(x, s, a)", "betainc(a, b, 0, x)"),
        *("betainc_regularized(a, b, y, x)", "atan2(y, x)", "KroneckerDelta(n, x)", "SingularityFunction(x, a, 2)"),
    ],
)
def test_what_sympy_has_converts_both_ways(text):
    assert to_sympy(parse(text), {}) == sympy.sympify(text)
    assert from_sympy(sympy.sympify(text), {}) is parse(text)


@pytest.mark.parametrize(
    "text",
    [
        *("legendre(1/3, -x)", "chebyshevt(1/3, -x)", "chebyshevu(1/3, -x)", "hermite(1/2, -x)", "hermite(-1, x)"),
        *("laguerre(1/2, x)", "assoc_laguerre(1/2, 1/3, x)", "gegenbauer(1/3, 1/4, x)", "jacobi(1/3, 1/4, 1/2, x)"),
        *("assoc_legendre(-3, 1, x)", "assoc_legendre(2, -3, x)"),
    ],
)
def test_sympy_does_not_take_a_degree_to_be_whole(text):
    theirs = to_sympy(parse(text), {"x": sympy.Rational(2, 5)})
    assert complex(theirs) == pytest.approx(complex(oracle.value(text, {"x": Fraction(2, 5)}, 20)))


@pytest.mark.parametrize(("name", "order"), [("angerj", 2), ("webere", 0), ("webere", 1)])
def test_a_symbolic_order_may_become_whole_in_sympy(name, order):
    n = sympy.Symbol("n", integer=True)
    theirs = to_sympy(parse(f"{name}(n, 1)"), {"n": n}).subs(n, order)
    assert complex(theirs) == pytest.approx(complex(oracle.value(f"{name}({order}, 1)", {}, 20)))
