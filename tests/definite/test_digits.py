"""Each ball from the bounded quadrature holds the true value, whatever hides in the integrand."""

import time
from fractions import Fraction
from functools import partial
from random import Random

import mpmath
import pytest
from flint import acb, arb

from symint.budget import Budget, OutOfTimeError
from symint.core.expression import INFINITY, MINUS_INFINITY, X, call, substitute
from symint.core.expression.collecting import collect
from symint.core.expression.formulas import formula
from symint.core.expression.functions.unknown import Unknown
from symint.core.numerics.curves import Curve
from symint.core.numerics.decimals import decimal_of, to_decimal
from symint.core.numerics.ends import region_beyond
from symint.core.numerics.precision import precision
from symint.core.numerics.tails.expander import Expander
from symint.core.numerics.tails.monomials import Logarithm
from symint.reasoning.calculus.integrals import Integral
from symint.verification.quadrature import enclose, enclose_iterated, estimate, relative

BITS = 66


def read(text):
    return {"oo": INFINITY, "-oo": MINUS_INFINITY}.get(text) or collect(formula(str(text)))


def integral(*parts):
    return Integral(*map(read, parts))


def iterated(integrand, *limits):
    outer = [(name, read(low), read(high)) for name, (low, high) in zip("yz", limits[1:], strict=False)]
    return enclose_iterated(integral(integrand, *limits[0]), outer, {}, BITS)


def assert_holds(found, value, bits=BITS - 12):
    """The ball holds the closed form, and is narrow enough for that to mean something."""
    with precision(2 * bits + 200):
        assert found.value.overlaps(Curve(read(value), {})(acb(0)))
        assert found.value.rel_accuracy_bits() >= bits


def assert_starts_with(found, decimal):
    assert to_decimal(found.value, 15) == decimal


@pytest.mark.parametrize(
    ("integrand", "low", "high", "value"),
    [
        ("x*exp(x)", 1, 0, "-1"),
        ("log(x)/sqrt(x - x**2)", 0, 1, "-2*pi*log(2)"),
        ("1/sqrt(cos(x))", 0, "pi/2", "gamma(1/4)**2/sqrt(8*pi)"),
        ("1/(x*log(x)**2)", 0, "1/2", "1/log(2)"),
        ("x**(-999/1000)*exp(-x)", 0, "oo", "gamma(1/1000)"),
        ("x**(sqrt(2) - 2)*exp(-x)", 0, "oo", "gamma(sqrt(2) - 1)"),
        ("1/log(x) + 1/(1 - x)", 0, 1, "EulerGamma"),
        ("log(log(1/x))", 0, 1, "-EulerGamma"),
        ("sqrt(1 - sin(x))", 0, "pi/2", "2*sqrt(2) - 2"),
        ("1/(x**2 - 2*x + 1 + 1/10**20)", 0, 2, "2*10**10*atan(10**10)"),
        ("x**3/(exp(x) - 1)", 0, "oo", "pi**4/15"),
        ("1 - tanh(pi*x)", 0, "oo", "log(2)/pi"),
        ("exp(x - exp(x))", "-oo", "oo", "1"),
        ("exp(-(x - 1000)**2)", "-oo", "oo", "sqrt(pi)"),
        ("log(x)", -2, 1, "2*log(2) - 3 + 2*pi*I"),
        ("Ei(-x)", 0, "oo", "-1"),
        ("besselk(0, x)**2", 0, "oo", "pi**2/4"),
        ("exp(x)*besselk(0, x)/x**(3/4)", 0, "oo", "gamma(1/4)**3/(2**(1/4)*sqrt(pi))"),
        ("tanh(x)**2/x**2", 0, "oo", "14*zeta(3)/pi**2"),
        ("asinh(x)/(1 + x**2)", 0, "oo", "2*Catalan"),
        ("cos(sqrt(x))/x**(3/4)", 0, "oo", "sqrt(2*pi)"),
        ("elliptic_e(x)", 0, 1, "4/3"),
        ("floor(x*floor(x))", 0, 2, "1"),
        ("floor(x)*exp(-x)", 0, "oo", "1/(exp(1) - 1)"),
        ("sin(x)**2/x**2", "-oo", "oo", "pi"),
        ("sin(x**2)", 0, "oo", "sqrt(pi/8)"),
        ("sin(1/x)", 0, 1, "sin(1) - Ci(1)"),
        ("exp(I*x)/(1 + x**2)", "-oo", "oo", "pi/exp(1)"),
        ("tanh(x)*cos(x)/x", 0, "oo", "-log(tanh(pi/4))"),
        ("besselj(1, x)**2/x**2", 0, "oo", "4/(3*pi)"),
    ],
)
def test_ends_and_tails_are_enclosed(integrand, low, high, value):
    found = enclose([integral(integrand, low, high)], {}, BITS)
    assert found.method == "rigorous"
    assert_holds(found, value)


def test_enclosures_reach_the_precision_that_recognition_needs():
    assert_holds(enclose([integral("log(x)*sin(x)/x", 0, "oo")], {}, 340), "-pi*EulerGamma/2", 330)


def test_parameters_take_the_values_of_the_setting():
    found = enclose([integral("exp(-a*x)", "b", "oo")], {"a": Fraction(1, 1000), "b": Fraction(-3)}, BITS)
    assert_holds(found, "1000*exp(3/1000)")


@pytest.mark.parametrize(
    ("integrand", "high", "decimal"),
    [
        ("(exp(-x) + x**1000*exp(-x)/factorial(1000))/(1 + x)", "oo", "0.597346362324195"),
        ("sqrt(x) + exp(-10**6*cos(3*x)**2)", 1, "0.667257484764673"),
        ("sin(x)/(x + exp(x)/10**60)", "oo", "1.57050881288446"),
        ("exp(cos(x))*cos(100*x)", "pi", "2.66208320128814e-188"),
    ],
)
def test_hidden_features_and_tiny_values_have_their_digits(integrand, high, decimal):
    assert_starts_with(relative(enclose, [integral(integrand, 0, high)], {}, BITS), decimal)


def test_a_break_without_a_closed_form_is_enclosed():
    with mpmath.workdps(30):
        root = mpmath.findroot(lambda x: x**5 - x - 1, 1)
        expected = mpmath.quad(lambda x: mpmath.sqrt(abs(x**5 - x - 1)), [0, root, 2])
    assert_starts_with(enclose([integral("sqrt(Abs(x**5 - x - 1))", 0, 2)], {}, BITS), mpmath.nstr(expected, 15))


@pytest.mark.parametrize(
    ("integrand", "low", "high"),
    [
        ("exp(-x**2)*tan(x/10)", 0, "oo"),
        ("exp(-x**2)/cos(x/10)", 0, "oo"),
        ("exp(-x**2 + x**3/100)*Abs(sin(x))", 0, "oo"),
        ("exp(-x) + 1/(10**40*x)", 1, "oo"),
        ("x**x + 1/(10**40*x*log(x))", 0, "1/2"),
        ("sin(x)/x + sin(x)/10**40", 0, "oo"),
        ("sin(x)*exp(x/10**9)/x", 0, "oo"),
        ("Abs(sin(x))/x", 1, "oo"),
    ],
)
def test_a_divergent_integral_has_no_digits(integrand, low, high):
    assert enclose([integral(integrand, low, high)], {}, BITS) is None


def test_an_unknown_function_has_no_digits():
    unknown = Integral(call(Unknown("f", (0,)).label, X), read(0), read(1))
    assert enclose([unknown], {}, BITS) is None
    assert enclose_iterated(unknown, [("y", read(0), read(1))], {}, BITS) is None


def test_a_periodic_tail_is_enclosed():
    found = enclose([integral("(x - floor(x))/x**2", 1, "oo")], {}, BITS)
    assert found.method == "rigorous"
    assert_holds(found, "1 - EulerGamma")


@pytest.mark.parametrize(
    "integrand",
    [
        "(x - floor(x))*erf(1000/x)/x**2",
        "(x - floor(x))*(1 + exp(-10000/x))/x**2",
        "(x - floor(x))*(1/x + 1/10**30)/x**(1 + 1/10**30)",
        "(x - floor(x))*(1 + exp(-(2000/x)**2))/x**2",
    ],
)
def test_a_periodic_tail_hides_no_far_feature(integrand):
    found = enclose([integral(integrand, 1, "oo")], {}, BITS)
    assert found is None or not abs(found.value - (1 - arb.const_euler())) < 1e-9


@pytest.mark.parametrize(
    "feature", ["exp(-(x - 10**4)**2)", "1/(1 + (x - 10**5)**2)", "exp(-x/10**12)/10**25", "1/(10**20*x**(1001/1000))"]
)
def test_a_tail_is_not_extrapolated_past_a_far_feature(feature):
    assert enclose([integral(f"Abs(sin(x))*(1/x**2 + {feature})", 1, "oo")], {}, BITS) is None


_HOSTS = [  # integrals from 0, each with its upper limit and its value
    ("log(x)**2/sqrt(x)", "1", "16"),
    ("sqrt(1 - x**2)", "1", "pi/4"),
    ("exp(-x**2)", "oo", "sqrt(pi)/2"),
    ("1/(sqrt(x)*(1 + x))", "oo", "pi"),
    ("sin(x)/x", "oo", "pi/2"),
    ("cos(2*x)*exp(-x)", "oo", "1/5"),
]


def _hidden_feature(random, is_finite):
    """Returns a faint feature, with its integral from 0 to 1 or to infinity, or with None if that diverges."""
    place = f"({random.randint(1, 996)}/997)" if is_finite else f"({random.randint(5, 900)})"
    height, rate = f"10**(-{random.randint(0, 9)})", f"10**{random.randint(1, 6)}"
    beyond = f"({rate}*(1 - {place}))"
    match random.choice(["peak", "resonance", "pole", "hump"][: 3 if is_finite else 4]):
        case "peak":
            area = f"{height}*sqrt(pi)/2*(erf({rate}*{place}) + {f'erf({beyond})' if is_finite else 1})"
            return f"{height}*{rate}*exp(-({rate}*(x - {place}))**2)", area
        case "resonance":
            area = f"{height}*(atan({rate}*{place}) + {f'atan({beyond})' if is_finite else 'pi/2'})"
            return f"{height}*{rate}/(1 + ({rate}*(x - {place}))**2)", area
        case "hump":
            return f"{height}*x**{place}*exp(-x)/factorial({place})", height
    return f"{height}*exp(-x)/(10**30*(x - {place})**2)", None


@pytest.mark.parametrize("seed", range(4))
def test_a_feature_hidden_in_an_ordinary_integrand_is_never_missed(seed):
    random, finite, enclosed = Random(seed), 0, 0
    for host, high, value in _HOSTS * 2:
        feature, area = _hidden_feature(random, high != "oo")
        found = enclose([integral(f"{host} + {feature}", 0, high)], {}, BITS)
        if area is None:
            assert found is None, feature
        elif found:
            assert_holds(found, f"{value} + {area}")
        finite, enclosed = finite + (area is not None), enclosed + (found is not None)
    assert enclosed >= 0.7 * finite > 0


@pytest.mark.parametrize(
    ("integrand", "limits", "value"),
    [
        ("1/(1 + x*y)", [(0, 1), (0, 1)], "pi**2/12"),
        ("exp(x + y)", [(0, "y"), (1, 0)], "exp(1) - 1 - (exp(2) - 1)/2"),
        ("Abs(x - y)*exp(x)", [(0, 1), (0, 1)], "(3*exp(1) - 7)/2"),
        ("log(x)*(1 + Heaviside(1/1000 - Abs(y - 1/3)))", [(0, 1), (0, 1)], "-501/500"),
        ("exp(-x**2 - y**2)", [("-oo", "oo"), (0, "oo")], "pi/2"),
        ("1/(1 + x*y) + 1000*exp(-10**6*(y - 1/3)**2)", [(0, 1), (0, 1)], "pi**2/12 + sqrt(pi)"),
        ("cos(x + y + z)", [(0, 1), (0, 1), (0, 1)], "8*sin(1/2)**3*cos(3/2)"),
        pytest.param("exp(-x*y)", [(0, "oo"), (1, 2)], "log(2)", marks=pytest.mark.slow),
        pytest.param("exp(-x**2 - y**2)*cos(x*y)", [(0, "oo"), (0, "oo")], "pi/sqrt(20)", marks=pytest.mark.slow),
    ],
)
def test_iterated_integrals_are_enclosed(integrand, limits, value):
    assert_holds(iterated(integrand, *limits), value)


@pytest.mark.parametrize(
    "integrand", ["x**x/(y - 1/3)**2/10**30 + x**x", "exp(x*y)*(1 + 1/(10**30*y))", "(x - y)/(x + y)**3"]
)
def test_an_iterated_integral_that_does_not_converge_absolutely_has_no_digits(integrand):
    assert iterated(integrand, (0, 1), (0, 1)) is None


_AT_INFINITY = """atan(u) asinh(u) acosh(u) erf(u) erf(-u) erfi(u) Si(u) Ci(u) fresnels(u) fresnelc(u) uppergamma(1/3,u)
    besselk(2,u) besselj(-1/3,u) besselj(3,-u) bessely(1,u) besseli(1,u) airyai(u) airyai(-u) airyaiprime(u) Ei(u)
    Ei(-u) Shi(u) Chi(u) gamma(u) loggamma(u) zeta(u) LambertW(u) polygamma(0,u) polygamma(2,u) elliptic_k(-u)
    elliptic_e(-u) polylog2(-u) polylog5(-u) u**(-u) tanh(u) floor(u) Abs(sin(u)) sqrt(u**2+1)-u
    airybi(u) airybi(-u) airybiprime(u) airybiprime(-u) airyaiprime(-u) hyperu(1/3,1/2,u) hyperu(-4/3,5/2,u)
    hermite(1/2,u) hermite(-4/3,-u) gamma(1/3+I*u) loggamma(u*(I-1/2)) polygamma(0,1+I*u) zeta(1/2+I*sqrt(u))
    polylogarithm(3/2,-u) hyper0f1(4/3,u) hyper1f2(1,3/2,2,u) hyper2f2(1,1/3,3/2,2,-u/4)"""
_AT_ZERO = """gamma(u) loggamma(u) polygamma(1,u) hurwitz_zeta(3,u) Ci(u) Chi(u) Ei(u) Ei(-u) Si(u) besselj(1/3,u)
    besseli(1/2,u) besselk(1/3,u) bessely(1/3,u) besselk(0,u) besselk(1,u) besselk(3,u) bessely(0,u) bessely(1,u)
    bessely(2,u) uppergamma(1/3,u) uppergamma(0,u) uppergamma(-2,u) elliptic_k(1-u) elliptic_e(1-u) polylog2(1-u)
    polylog3(1-u) asin(1-u) asin(u-1) acosh(1+u) atanh(1-u) zeta(1+u) zeta(1-u) u**u (u-sin(u))/u**3
    hyperu(1/3,1/2,u) hyperu(1/3,1,u) hyperu(5/2,3,u) hyperu(-1/3,-1,u) hyperu(-5/2,2,u)"""


def _value_of(monomial, place):
    value = arb(1)
    for atom, power in monomial:
        if isinstance(atom, Logarithm):
            base = place
            for _ in range(atom.depth):
                base = base.log()
        else:
            base = (atom.rate * _value_of(atom.argument, place)).exp()
        value *= base ** (arb(power.numerator) / power.denominator)
    return value


@pytest.mark.parametrize(
    ("text", "argument"), [(each, X) for each in _AT_INFINITY.split()] + [(each, 1 / X) for each in _AT_ZERO.split()]
)
def test_an_expansion_holds_the_function_on_its_whole_half_line(text, argument):
    function = substitute(formula(text), {"u": argument})
    with precision(200):
        expansion = Expander(region_beyond({"x": 4}), {}, 5)(function)
        for place in map(arb, (16, 16.7, 23, 101, 4099)):
            enclosed = sum(each.ball * _value_of(monomial, place) for monomial, each in expansion.items())
            value = Curve(function, {})(acb(place))
            assert value.is_finite()
            assert enclosed.is_finite()
            assert enclosed.overlaps(value)


@pytest.mark.parametrize("rate", [Fraction(1, 1000), Fraction(30), Fraction(1000)])
@pytest.mark.parametrize(
    ("integrand", "value"),
    [("exp(-a*x)", "1/a"), ("1/(x**2 + a**2)", "pi/(2*a)"), ("cos(a*x)*exp(-x)", "1/(1 + a**2)")],
)
def test_the_fast_quadrature_copes_with_far_settings(integrand, value, rate):
    found = estimate([integral(integrand, 0, "oo")], {"a": rate}, 94)
    assert_holds(found, value.replace("a", f"({rate})"), 70)


@pytest.mark.parametrize("integrand", ["exp(-x**2)*tan(x/10)", "exp(-x**2 + x**3/100)*Abs(sin(x))"])
def test_a_few_small_cycles_do_not_end_a_tail(integrand):
    assert estimate([integral(integrand, 0, "oo")], {}, BITS) is None


def test_the_fast_quadrature_gives_up_without_a_clock():
    assert estimate([integral("sin(10**9*x**2)", 0, 1)], {}, 36) is None


@pytest.mark.parametrize("outer", [[], [("y", read(1), read(2))]])
def test_the_time_limit_stops_arbs_integrator(outer):
    endless = integral("besselj(0, 10**7*x*y)", 0, 1)
    started = time.process_time()
    with pytest.raises(OutOfTimeError), Budget(0.1):
        relative(partial(enclose_iterated, endless), outer, {"y": Fraction(1)}, 340)
    assert time.process_time() - started < 0.3


@pytest.mark.parametrize(
    ("constant", "decimal"),
    [
        ("sin(1)**2 + cos(1)**2 - 1", "0"),
        ("1 - erf(40)", "1.8970e-697"),
        ("exp(exp(-10**5)) - 1", None),
        ("besselk(0, 1)*(1 - erf(10**3))", None),
        ("exp(I) + exp(-I)", "1.0806"),
    ],
)
def test_a_decimal_is_zero_only_if_algebra_shows_it(constant, decimal):
    assert decimal_of(formula(constant), 5) == decimal


@pytest.mark.parametrize(
    ("ball", "decimal"),
    [
        (acb(1.25, arb(0, 1e-9)), "1.2500"),
        (acb(1.25, arb(0, 1e-4)), "1.25"),
        (acb(1.25, arb(0, 3)), None),
        (acb(arb(0, 3), 1.25), None),
        (acb(1.25, arb("nan")), None),
    ],
)
def test_a_part_is_left_out_only_below_the_last_digit(ball, decimal):
    assert to_decimal(ball, 5) == decimal
