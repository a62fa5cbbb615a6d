"""The theorems that the verifier rechecks exactly: each row of their tables, and their hypotheses."""

from contextlib import suppress
from fractions import Fraction

import mpmath
import pytest
import sympy

import symint
from symint.core.expression import INFINITY, ONE, ZERO, X, number, symbol
from symint.core.expression.collecting import collect
from symint.core.expression.formulas import formula
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus import hypergeometric
from symint.reasoning.calculus.barnes import S
from symint.reasoning.calculus.cases import FAILS, PointCase
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.mellin import table, weights
from symint.reasoning.calculus.moves import Move
from symint.verification.values.certificates import ByTheorems
from symint.verification.values.theorems.chains import THEOREMS
from symint.verification.values.theorems.hankel import by_hankels_contour
from symint.verification.values.theorems.proofs import proof_near
from symint.verification.values.theorems.sonine import by_sonine
from symint.verification.values.theorems.strips import Strip
from tests import referee

fp = mpmath.fp
POSITIVE_WHOLE = Assumptions.of([Relation(symbol("n"), "integer"), Relation(symbol("n"), ">")])
FUNCTIONS = {
    **{name: getattr(mpmath, name) for name in table.TRANSFORMS if hasattr(mpmath, name)},
    "Si": mpmath.si,
    "Ci": mpmath.ci,
    "Ei": lambda u: mpmath.ei(-u),
    "hermite": mpmath.hermite,
    "airyaiprime": lambda u: mpmath.airyai(u, 1),
    "uppergamma": mpmath.gammainc,
    "lowergamma": lambda a, u: mpmath.gammainc(a, 0, u),
    "log(1 + u)": mpmath.log1p,
    "hyper1f1": lambda a, b, u: mpmath.hyp1f1(a, b, -u),
    "hyper2f1": lambda a, b, c, u: mpmath.hyp2f1(a, b, c, -u),
    table.EXPONENTIAL: lambda u: mpmath.exp(-u),
    table.BINOMIAL: lambda a, u: (1 + u) ** a,
    table.UP_TO_ONE: lambda a, u: (1 - u) ** a,
    table.FROM_ONE: lambda a, u: (u - 1) ** a,
    table.GAUSS_AT_ONE: lambda a, b, c, u: mpmath.hyp2f1(a, b, c, 1 - u),
    table.LEGENDRE: lambda a, b, c, u: mpmath.hyp2f1(a, b, c, (1 - u) / 2),
}
COUNTS = {"hyper1f1": 2, "hyperu": 2, "hyper2f1": 3, table.GAUSS_AT_ONE: 3, table.LEGENDRE: 3, table.EXPONENTIAL: 0}
COUNTS |= dict.fromkeys(["log(1 + u)", "sin", "cos", "Si", "Ci", "Ei", "atan", "asinh", "erf", "airyai"], 0)
COUNTS |= {"airyaiprime": 0}
# Orders with which a row has a strip, where the usual ones leave it none or break what it requires.
ORDERS = {
    (table.BINOMIAL,): "-7/10",
    (table.FROM_ONE,): "-3/10",
    ("besselj", "besselk"): "3/10 3/10",
    ("besselk", table.EXPONENTIAL): "1/10",
    ("besseli", table.EXPONENTIAL): "1/5",
    ("hyper2f1", table.BINOMIAL): "3/10 1/5 6/5 -7/10",
    (table.GAUSS_AT_ONE,): "7/10 3/5 3/2",
    (table.GAUSS_AT_ONE, table.UP_TO_ONE): "3/10 1/5 6/5 1/5",
    (table.GAUSS_AT_ONE, table.FROM_ONE): "3/10 1/5 6/5 1/5",
    (table.LEGENDRE, table.UP_TO_ONE): "3/10 1/10 7/10 -3/10",
    (table.LEGENDRE, table.FROM_ONE): "3/10 1/10 7/10 -3/10",
}
ROWS = [((name,), text, 1, 1) for name, text in table.TRANSFORMS.items()]
ROWS += [((pair.first, pair.second), pair.transform, pair.ratio, pair.degree) for pair in table.PAIRS]


def value_of(text, **values):
    numbers = {name: collect(formula(str(each))) for name, each in values.items()}
    return complex(PointCase({}).ball(formula(text, **numbers)))


@pytest.mark.parametrize(("names", "text", "ratio", "degree"), ROWS)
def test_a_transform_gives_its_function_back(names, text, ratio, degree):
    """The inversion integral runs through the strip that the verifier derives, and is bent to where it falls fast."""
    orders = dict(zip("abcd", map(Fraction, ORDERS.get(names, "3/10 7/10").split()), strict=False))
    strip = Strip.of(formula(text, s=S, **{name: number(each) for name, each in orders.items()}))
    lower, upper = ([float(each.label) for each in side] for side in (strip.lower, strip.upper))
    low = max(lower) if lower else min(upper) - 1
    high = min(upper) if upper else low + 1
    assert low < high
    u, side = (3.0, 1) if table.FROM_ONE in names else (0.3, -1)
    code = compile(text.replace("gamma(1 + ", "gamma(1.0 + "), "row", "eval")
    scope = {"gamma": fp.gamma, "sqrt": fp.sqrt, "cos": fp.cos, "pi": fp.pi, **{k: float(v) for k, v in orders.items()}}
    step, total = (high - low) / 10, 0
    for count in range(int(6 / step)):
        t = (count + 0.5) * step
        s = (low + high) / 2 + 1j * t + side * t**2 / 2
        total += (eval(code, scope, {"s": s}) * u**-s * (1j + side * t)).imag * step / fp.pi
    expected, left = 1, list(map(float, orders.values()))
    for name, place in zip(names, (u, ratio * u**degree), strict=False):
        count = COUNTS.get(name, 1)
        expected, left = expected * FUNCTIONS[name](*left[:count], place), left[count:]
    assert total == pytest.approx(float(expected), rel=1e-6)


def test_each_other_spelling_of_a_function_is_exact():
    for name, texts in table.SPELLINGS.items():
        orders = {"lowergamma": ["3/7"], "assoc_legendre": ["3/7", "2/9"]}.get(name, [])
        orders = ["3/7"] if name.startswith(("cheb", "herm")) else orders
        for text, place in ((text, place) for text in filter(None, texts) for place in ("3/5", "-3/5")):
            values = dict(zip("uvw", [*orders, place], strict=False))
            assert value_of(text, **values) == pytest.approx(value_of(f"{name}({', '.join(values)})", **values)), text
    for name, texts in table.AIRY.items():
        for text, place in zip(texts, ("u", "-u"), strict=True):
            assert value_of(text, u="9/4", z="9/4") == pytest.approx(value_of(f"{name}({place})", u="9/4"))


def test_each_closed_form_of_a_series_is_exact():
    rows = [f"{above};{below}" for above, below, _, _ in hypergeometric._BASES] + list(hypergeometric._EXACT)
    cases = [(row, z, shift) for row in rows for z in ("2/5", "-7/2", "-1/3 + I/2") for shift in (0, 1, -1)]
    cases += [(*row.rsplit(";", 1), 0) for row in hypergeometric._AT_NUMBERS]
    values = {"a": number(Fraction(2, 7)), "b": number(Fraction(3, 11)), "c": number(Fraction(5, 13))}
    for row, text, shift in cases:
        above, below = ([formula(i.strip(), **values) for i in part.split(",") if i] for part in row.split(";"))
        above[:1], z, case = [each + shift for each in above[:1]], collect(formula(text.strip())), PointCase({})
        found = hypergeometric.series_sum(above, below, z, case)
        if not hypergeometric.has_series(found):
            parameters = ([float(case.approximately(each)) for each in side] for side in (above, below))
            expected = mpmath.hyper(*parameters, complex(case.ball(z)))
            assert complex(case.ball(found)) == pytest.approx(complex(expected)), (row, text, shift)


@pytest.mark.parametrize(
    ("text", "integrand", "high", "b"),
    [
        (weights._BETA, lambda x: x**0.5 * (1 - x**2) ** 0.5, 1, "3/2"),
        (weights._HYPERBOLIC, lambda x: fp.sinh(x) ** 0.5 * fp.cosh(x) ** -2.5, 40, "-5/2"),
        (weights._CIRCULAR_WAVE, lambda x: abs(fp.cos(x)) ** 1.5 * fp.cos(x / 3), fp.pi / 2, "3/2"),
        (weights._COSH_WAVE, lambda x: fp.cosh(x) ** -1.5 * fp.cosh(x / 3), 40, "-3/2"),
        (weights._SINH_WAVE, lambda x: fp.sinh(x) ** -0.25 * fp.exp(-x / 3), 80, "-1/4"),
    ],
)
def test_the_moments_of_a_weight_agree_with_quadrature(text, integrand, high, b):
    found = value_of(text, a="1/2", b=b, e=b, w="-1/3", p=2)
    assert found == pytest.approx(fp.quad(integrand, [0, high / 8, high]), rel=1e-6)


# Each line has an integrand and its limits. The parameters are positive.
PROVED = """
x**a*exp(-b*x**2)*besselk(1/3, x) | 0 | oo
x**a*exp(-x**2)*besseli(b, x) | 0 | oo
(x - 1)**a*(x + 1)**a*exp(-b*x) | 1 | oo
exp(-a*x - b*exp(-x)) | 0 | oo
exp(-x)*(1 - cos(a*x))/x**(3/2) | 0 | oo
cos(a*x)*besselj(1/3, 2*cos(x)) | 0 | pi/2
erf(2 - 2*x)*sqrt(x)*(1 - x) | 0 | 1
x**2*(1 + a*x + x**2)**(-20/3) | 0 | oo
x**3*besselj(0, a*x)*exp(-2*sqrt(x**2 + 1)) | 0 | oo
"""


@pytest.mark.parametrize("line", PROVED.strip().splitlines())
def test_a_value_from_mellin_transforms_is_proved(line):
    integrand, low, high = line.split(" | ")
    setting = {sympy.Symbol("a"): sympy.Rational(7, 10), sympy.Symbol("b"): sympy.Rational(13, 10)}
    assume = [f"{name} > 0" for name in setting if referee.read(integrand).has(name)]
    result = symint.integrate(integrand, ("x", low, high), assume=assume, using=["rules"], timeout=60)
    assert result.verification == "proved" and not result.conditions
    curve = sympy.lambdify(sympy.Symbol("x"), referee.read(integrand).subs(setting), "mpmath")
    ends = [min(30, float(referee.read(end))) for end in (low, high)]
    expected = mpmath.quad(curve, [ends[0], (7 * ends[0] + ends[1]) / 8, ends[1]], maxdegree=4)
    assert complex(referee.number(referee.read(result.value), setting)) == pytest.approx(complex(expected), rel=1e-5)


@pytest.mark.parametrize(
    ("theorem", "integrand"),
    [
        (by_hankels_contour, "x*besselj(1, 2*x)*besselj(1, x)/(x**2 + 3)**4"),
        (by_hankels_contour, "x**3*sin(2*x)*besselj(0, x)/(2*x**2 + 3)**5"),
        (by_sonine, "cos(x)*besselj(7, 2*sqrt(x**2 + 1))/(x**2 + 1)**(7/2)"),
        (by_sonine, "x*sin(x)*besselk(1/3, sqrt(4*x**2 + 1))*(4*x**2 + 1)**(1/6)"),
    ],
)
def test_a_formula_for_bessel_functions_agrees_with_quadrature(theorem, integrand):
    (value,) = theorem(Integral(collect(formula(integrand)), ZERO, INFINITY), case := PointCase({}))
    curve = sympy.lambdify(sympy.Symbol("x"), referee.read(integrand), "mpmath")
    expected = mpmath.quad(curve, [0, 1, 3, 6, 10], method="gauss-legendre", maxdegree=3)
    assert complex(case.ball(value)) == pytest.approx(complex(expected), rel=2e-3)


def values_by_theorems(integrand, high):
    integral, case, found = Integral(collect(formula(integrand)), ZERO, high), PointCase({}), []
    for theorem in dict.fromkeys(THEOREMS.values()):
        with suppress(*FAILS):
            found.extend(complex(case.ball(each)) for each in theorem(integral, case))
    return found


@pytest.mark.parametrize(
    ("integrand", "high", "expected"),
    [
        ("x**2*besselj(41, x)*besselj(40, x)/(x**2 + 1)", INFINITY, 0.49984763073812),  # the far arc adds -1/2
        ("besselj(-1, x)/(x**2 + 1)", INFINITY, -0.398092769802765),  # the arc at 0 adds -1
        ("hermite(-2, -x)*exp(-x**2)", ONE, 1.09520142262856),
        ("assoc_legendre(2, 1/3, x)*x**(1/3)*(1 - x**2)**(1/6)", ONE, -0.13007784),
        ("log(exp(x)*cosh(x))/cosh(x)**3", INFINITY, 0.567663035054395),
    ],
)
def test_no_theorem_gives_a_wrong_value_just_beyond_its_hypotheses(integrand, high, expected):
    assert all(each == pytest.approx(expected) for each in values_by_theorems(integrand, high))


def test_hankels_contour_takes_equal_frequencies_if_the_tail_is_small():
    (value,) = by_hankels_contour(
        Integral(collect(formula("x*besselj(1, x)**2/(x**2 + 1)")), ZERO, INFINITY), PointCase({})
    )
    assert value is collect(formula("besseli(1, 1)*besselk(1, 1)"))


@pytest.mark.parametrize(("order", "is_proved"), [("n", True), ("-n", False)])
def test_a_whole_order_is_taken_to_be_real_only_if_the_integral_still_converges(order, is_proved):
    """For a real n, the finite part is 1 at both orders. At the order -n, the integral is (-1)**n."""
    whole, known = Integral(collect(formula(f"besselj({order}, x)")), ZERO, INFINITY), POSITIVE_WHOLE
    certificate = ByTheorems(ONE, [(whole, Move("Mellin transform", ONE))], [])
    assert (proof_near(certificate, whole, known, {"n": Fraction(8)}) is not None) == is_proved


def test_poles_that_some_whole_numbers_meet_are_left_out():
    integrand, assume = "x**(n/12)*exp(-x)/sqrt(1 + x**2)", ["n integer", "n > 0"]
    result = symint.integrate(integrand, ("x", 0, "oo"), assume=assume, using=["rules"], timeout=60)
    assert set(result.conditions) == {"sin(n*pi/24) != 0", "cos(n*pi/24) != 0"}


def test_the_verifier_takes_no_value_and_no_step_from_a_certificate():
    whole, leaf = Integral(collect(formula("x**2*exp(-x)")), ZERO, INFINITY), Move("gamma function", number(3))

    def proved(value, *moves):
        proof = proof_near(ByTheorems(number(value), moves, []), whole, Assumptions.of(), {})
        return proof and proof.value.label

    assert proved(2, (whole, leaf)) == proved(3, (whole, leaf)) == 2
    other = whole.of(formula("x**3*exp(-x)"))
    assert proved(6, (whole, Move("substitution", parts=((ONE, other),), substitution=2 * X)), (other, leaf)) == 2
    assert proved(6, (whole, Move("substitution", parts=((ONE, other),), substitution=X + 1)), (other, leaf)) is None
    assert proved(6, (whole, Move("term by term", parts=((ONE, other),))), (other, leaf)) is None
