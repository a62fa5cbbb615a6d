"""Definite values in the forms that a table prints. mpmath's quadrature judges each at one setting."""

import mpmath
import pytest
import sympy

import symint
from symint.core.expression import ONE, call
from symint.core.expression.formulas import formula
from symint.core.syntax.printing import to_text
from symint.presenting.simplify.search import derivation, is_slow, simplify
from symint.presenting.simplify.values import plainest_value
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.relations import Relation
from symint.verification.values.respelling import joins, region_of, rewritten
from tests import grades, referee

SETTING = {"a": 1.25, "b": 0.75, "t": 2.0, "R": 1.5, "r": 0.5, "z": 0.25}

# The integrand in x, the limits, the assumptions, and a table's form of the value.
FORMS = """
1/sqrt(R**2 + r**2 + z**2 - 2*R*r*cos(x)) | 0 | 2*pi | R > 0; r > 0; z > 0 | 4*elliptic_k(4*R*r/((R + r)**2 + z**2))/sqrt((R + r)**2 + z**2)
cos(a*x)/(cosh(x) + cos(t)) | 0 | oo | 0 < t < pi; a > 0 | pi*sinh(a*t)/(sin(t)*sinh(pi*a))
x**2*x**(a - 1)*(1 - x)**(b - 1)/beta(a, b) | 0 | 1 | a > 0; b > 0 | a*(a + 1)/((a + b)*(a + b + 1))
atan(a*x)*atan(b*x)/x**2 | 0 | oo | a > 0; b > 0 | pi*((a + b)*log(a + b) - a*log(a) - b*log(b))/2
sin(x)/sqrt(R**2 + z**2 - 2*R*z*cos(x)) | 0 | pi | R > 0; z > 0 | 2/Max(R, z)
1/sqrt(x**2 - 1) | 1 | a | a > 1 | acosh(a)
"""  # noqa: E501


def at_the_setting(text):
    return referee.read(text).subs({sympy.Symbol(name): value for name, value in SETTING.items()})


def by_quadrature(integrand, low, high):
    function = sympy.lambdify(sympy.Symbol("x"), at_the_setting(integrand), "mpmath")
    return mpmath.quad(function, [mpmath.mpf(float(at_the_setting(end))) for end in (low, high)])


@pytest.mark.parametrize("row", FORMS.strip().splitlines())
def test_a_value_is_as_short_as_a_tables(row):
    integrand, low, high, assume, table = row.split(" | ")
    result = symint.integrate(integrand, ("x", low, high), assume=assume.split("; "), timeout=120)
    ratio, faults = grades.compared(result.value, table)
    assert ratio < 1.2
    assert not faults
    assert referee.read(result.value).atoms(sympy.elliptic_k) == referee.read(table).atoms(sympy.elliptic_k)
    assert float(at_the_setting(result.value)) == pytest.approx(by_quadrature(integrand, low, high), rel=1e-6)


@pytest.mark.parametrize(("assume", "ends"), [(["a > 0"], [2]), ([], [2, -2])])
def test_no_part_of_debyes_integral_is_complex(assume, ends):
    result = symint.integrate("x^3/(exp(x) - 1)", ("x", 0, "a"), assume=assume, timeout=120)
    assert result.verification == "proved"
    assert assume or referee.read(result.value).subs("a", 0) == 0
    for end in ends:
        value = referee.read(result.value).subs("a", end)
        assert all(complex(part.evalf()).imag == 0 for part in value.atoms(sympy.Function))
        assert float(value) == pytest.approx(by_quadrature("x**3/(exp(x) - 1)", "0", str(end)))


def relations(text):
    """Reads "a > ; n integer", in which each comparison is with zero."""
    parts = (each.strip().rpartition(" ") for each in text.split(";") if each.strip())
    return [Relation(formula(subject), operator) for subject, _, operator in parts]


REWRITES = [
    ("gamma(1 + 1/b)*gamma(1 - 1/b)", "b - 1 >", "1/sinc(pi/b)"),
    ("I*log(1 - I*a) - I*log(1 + I*a)", "", "2*atan(a)"),
    ("polylog2(a) + polylog2(1 - a) + log(a)*log(1 - a)", "", "pi**2/6"),
    ("2*elliptic_k(4*k/(1 + k)**2)/(1 + k)", "k >; k - 1 <", "2*elliptic_k(k**2)"),
    ("cos(pi*n)*(-1)**n + a*(-1)**(2*n + 1)", "n integer", "1 - a"),
    ("sin((1/2 - 2*nu)*pi)", "", "cos(2*nu*pi)"),
    ("(exp(a) - 1)/(exp(a) + 1)", "", "tanh(a/2)"),
    ("atan(tan(t))", "t - 2 >; t - 4 <", "t - pi"),
    ("log(2)/3 - log(3)/3 - 2*log(5)/3 + 1", "", "1 - log(75/2)/3"),
    # None of these may change. Each would be wrong, or undefined, at some point that is allowed.
    ("atan(tan(t))", "t >; t - 4 <", "atan(tan(t))"),
    ("log(a) + log(b)", "", "log(a) + log(b)"),
    ("b*sign(a)**2", "", "sign(a)**2*b"),
    ("sqrt(s**2)", "s complex", "sqrt(s**2)"),
    ("(a - 1)/gamma(a)", "a >", "(a - 1)/gamma(a)"),
    ("gamma(a)*sin(pi*a)", "a >", "gamma(a)*sin(a*pi)"),
    ("b + I*(1 - sign(a)**2)", "", "b + I*(1 - sign(a)**2)"),
]


@pytest.mark.parametrize(("given", "known", "wanted"), REWRITES)
def test_the_simplifier_keeps_to_what_is_known(given, known, wanted):
    found = to_text(simplify(formula(given), Assumptions.of(relations(known))))
    assert referee.read(found) == referee.read(wanted)


def test_the_verifier_refuses_a_step_outside_its_guard_or_with_another_image():
    value, positive = formula("log(a) + log(b)"), region_of(relations("a >"))
    steps = derivation(positive.entered(value), positive)
    assert to_text(rewritten(value, [steps], positive)) == "log(a*b)"
    assert rewritten(value, [steps], region_of([])) is None
    assert rewritten(value, [[steps[0]._replace(guard=())]], region_of([])) is None
    assert rewritten(value, [[steps[0]._replace(image=formula("log(a + b)"))]], positive) is None


def test_the_verifier_refuses_a_join_that_is_wrong_on_the_edge_alone():
    pieces = call("Piecewise", ONE, formula("Gt(a, 0)"), formula("0"), ONE)
    assert not joins(formula("Heaviside(a)"), pieces, region_of([]), "numeric")
    assert joins(formula("Heaviside(a)"), pieces, region_of(relations("a !=")), "proved")


EDGES = [
    ("Piecewise(pi/2, Gt(a, 0), 0, 1)", "a >=", "0"),
    ("Piecewise(a + 1, Gt(a, 0), a + 1, Lt(a, 0), 5, 1)", "", "5"),
    ("Piecewise(a + b, Gt(a + b, 0), 7, 1)", "a >=; b >=", "7"),
    ("Piecewise(0, Eq(a, 0), a*log(a), 1)", "a >=", "0"),
    ("Piecewise(0, Eq(a, 0), a*uppergamma(0, a), 1)", "a >=", "0"),
    ("Piecewise(0, Eq(a, 0), a*besselk(0, a), 1)", "a >=", "0"),
]


@pytest.mark.parametrize(("pieces", "known", "wanted"), EDGES)
def test_joined_branches_keep_their_value_on_an_edge(pieces, known, wanted):
    found = to_text(plainest_value(formula(pieces), relations(known), "proved"))
    assert referee.read(found).subs({"a": 0, "b": 0}) == referee.read(wanted)


def test_an_even_value_is_joined_without_cancellation():
    assert to_text(plainest_value(formula("Piecewise(exp(-a), Gt(a, 0), exp(a), 1)"), [], "proved")) == "exp(-Abs(a))"


@pytest.mark.parametrize(
    ("degree", "below", "known"), [("a - 1", "1", ""), ("-2/3", "5/4", ""), ("n", "5/4", "n integer; n >=")]
)
def test_sympy_reads_a_series_of_legendres_with_its_value(degree, below, known):
    series = formula(f"hyper2f1(-({degree}), {degree} + 1, {below}, z)")
    found = simplify(series, Assumptions.of(relations(f"z >; z - 1 <; {known}")))
    setting = {"a": sympy.Rational(1, 3), "n": 2, "z": sympy.Rational(3, 10)}
    first, second = (complex(referee.read(to_text(each)).subs(setting)) for each in (found, series))
    assert first == pytest.approx(second)


@pytest.mark.parametrize(("known", "wanted"), [("a <", False), ("a >", True), ("a complex", True)])
def test_a_third_kind_that_may_be_complex_is_not_evaluated(known, wanted):
    region = region_of(relations(known))
    assert is_slow(region.entered(formula("elliptic_pi(-sqrt(-a), pi/2, 1/2)")), region) is wanted
