"""Recurrences and differential equations. mpmath's quadrature judges each value at small and large parameters."""

import mpmath
import pytest
import sympy

import symint
from symint.budget import Budget
from symint.core.algebra.holonomic import LADDERS, Kernels, cancels
from symint.core.expression import X, call, number, substitute
from symint.core.expression.derivative import derivative
from symint.core.expression.formulas import formula
from symint.core.expression.functions import FUNCTIONS
from symint.core.expression.sharing import sharing
from symint.engine.definite import SOLVER
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.oracle import Oracle
from symint.solving.definite import equations, telescoping
from symint.verification.values.checker import Checker
from symint.verification.values.confirmation import Quadratures, ball_of
from symint.verification.values.outcomes import Question

RULES = {"using": ["rules"], "timeout": 120}
NATURAL = "n integer; n >= 0"
BOTH = f"{NATURAL}; m integer; m >= 0"
SETTINGS = [{"n": 0, "m": 0}, {"n": 1, "m": 0}, {"n": 2, "m": 2}, {"n": 5, "m": 4}]
REAL = {"a": sympy.Rational(7, 5), "b": sympy.Rational(2, 3)}

# The integrand, the limits, the verdict and the assumptions.
ROWS = f"""
legendre(n, x)*legendre(m, x) | -1 | 1 | proved | {BOTH}
chebyshevt(n, x)*chebyshevt(m, x)/sqrt(1 - x**2) | -1 | 1 | proved | {BOTH}
x*hermite(n, x)*hermite(m, x)*exp(-x**2) | -oo | oo | proved | {BOTH}
x**2*hermite(n, a*x)**2*exp(-a**2*x**2) | -oo | oo | proved | {NATURAL}; a > 0
x**(2*m + 3)*exp(-2*x/(n + 1))*assoc_laguerre(n - m, 2*m + 1, 2*x/(n + 1))**2 | 0 | oo | proved | {BOTH}; n >= m
assoc_legendre(n, m, x)**2 | -1 | 1 | proved | {BOTH}; n >= m
jacobi(n, a, b, x)**2*(1 - x)**a*(1 + x)**b | -1 | 1 | proved | {NATURAL}; a > 0; b > 0
exp(-x**2)*hermite(n, x) | 0 | a | proved | {NATURAL}; a > 0
exp(I*a*x)*legendre(n, x) | -1 | 1 | proved | {NATURAL}; a > 0
(a + sqrt(a**2 - 1)*cos(x))**n | 0 | pi | proved | {NATURAL}; a > 1
log(2*sin(x/2))*cos((n + 1)*x) | 0 | pi | proved | {NATURAL}
sin((n + 1/2)*x)/sin(x/2) | 0 | pi | proved | {NATURAL}
sin(n*x/2)**2/sin(x/2)**2 | 0 | 2*pi | proved | {NATURAL}
sin(n*x)/sin(x) | 0 | pi | proved | {NATURAL}
exp(-a*x**2)/(x**2 + 1) | 0 | 1 | proved | a > 0
cos(a*sin(x)) | 0 | pi | proved | a > 0
x**2*exp(-x**2)/((x - a)**2 + b**2) | -oo | oo | numeric | a > 0; b > 0
x**(a - 1)*(1 - x)**(b + 1)/(x + 2)**(a + b + 2) | 0 | 1 | proved | a > 0; b > 0
exp(b*x)/cosh(x)**2 | -oo | oo | proved | b > 0; b < 2
x**a*exp(-b*x**3) | 0 | oo | proved | a > 0; b > 0
x**a/(exp(2*x) - 1) | 0 | oo | proved | a > 0
"""


@pytest.mark.parametrize("row", ROWS.strip().splitlines(), ids=lambda row: row.split(" | ")[0])
def test_a_value_holds_for_every_order(row):
    integrand, low, high, verdict, assume = row.split(" | ")
    result = symint.integrate(integrand, ("x", low, high), assume=assume.split("; "), **RULES)
    assert (result.status, result.verification) == ("solved", verdict), str(result)
    for setting in SETTINGS if "n integer" in assume else SETTINGS[:1]:
        function, value, *rest = (
            sympy.sympify(text).subs(setting | REAL)
            for text in (integrand, result.value, low, high, *result.conditions)
        )
        ends = [mpmath.mpf(float(each)) for each in rest[:2]]
        expected = mpmath.quad(sympy.lambdify("x", function, "mpmath"), ends)
        assert all(rest[2:])
        assert complex(value) == pytest.approx(complex(expected), rel=1e-6, abs=1e-6), setting


@pytest.mark.parametrize("name", LADDERS)
def test_each_ladder_agrees_with_its_function(name):
    parameters = [number(3) / 4, number(2) / 5][: FUNCTIONS[name].arity - 2]
    lowest, highest = (call(name, number(degree), *parameters, X) for degree in (2, 5))
    with Budget(60), sharing():
        kernels = Kernels([lowest, highest], ["x"])
        found = kernels.restored(kernels.derivative(kernels(highest), "x"))
        difference = substitute(found - derivative(highest, "x"), {"x": number(3) / 7})
        assert not cancels(kernels(highest))
        assert abs(ball_of(difference + 1, {}, 80) - 1) < 1e-20


@pytest.mark.parametrize(
    ("integrand", "value"),
    [
        ("(a + sqrt(a^2 - 1)*cos(x))^n*sin(x)^2", "pi*gegenbauer(n, 3/2, a)/((n + 1)*(n + 2))"),
        ("sin(x)^(2*n)*cos(a*cos(x))", "sqrt(pi)*gamma(n + 1/2)*(2/a)^n*besselj(n, a)"),
    ],
)
def test_verify_proves_a_value_by_its_recurrence(integrand, value):
    found = symint.verify(integrand, value, ("x", 0, "pi"), assume=[*NATURAL.split("; "), "a > 1"], timeout=120)
    assert (found.verdict, found.conditions) == ("proved", [])


def checker_of(integrand, low, high, relation):
    known = Assumptions.of([Relation(formula("n"), relation), Relation(formula("n"), ">=")])
    integral = Integral(*map(formula, (integrand, low, high)))
    return Checker(Question(integral.of(integral.integrand), known), Oracle(known, {"n": number(7).label}))


@pytest.mark.parametrize(
    ("method", "integrand", "relation"),
    [(telescoping, "legendre(n, x)**2", "integer"), (equations, "exp(-n*x**2)/(1 + x**2)", ">")],
)
def test_a_changed_certificate_is_refused_without_any_quadrature(method, integrand, relation, monkeypatch):
    monkeypatch.setattr(Quadratures, "contradicts", lambda *_: False)
    with Budget(60), sharing():
        checker = checker_of(integrand, "-1", "1", relation)
        right = next(iter(method.certificates(checker, SOLVER)))
        coefficients, certificate = right.telescoper
        changed = [
            right._replace(value=2 * right.value),
            right._replace(value=right.value + formula("n/10**40")),
            right._replace(telescoper=right.telescoper._replace(certificate=certificate + X)),
            right._replace(
                telescoper=right.telescoper._replace(coefficients=[*coefficients[:-1], 2 * coefficients[-1]])
            ),
        ]
        assert [checker.submit(each) for each in (*changed, right)] == [False] * 4 + [True]


def test_a_singular_step_of_the_recurrence_is_not_passed():
    """The value is 0 for every n but 3, so a recurrence from 0 must not be carried past that."""
    result = symint.integrate("legendre(n, x)*(5*x^3 - 3*x)", ("x", -1, 1), assume=NATURAL.split("; "), **RULES)
    assert [sympy.sympify(result.value).subs("n", n) for n in range(6)] == [0, 0, 0, sympy.Rational(4, 7), 0, 0]
