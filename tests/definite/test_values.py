"""Each method on its own kind of integral. SymPy and mpmath judge the values."""

import pytest

import symint
from tests import random_limits, referee
from tests.support import data_rows

# The integrand, the limits, the value, and any assumptions.
PROVED = """
x**2 | 0 | 1 | 1/3
x**2 | 1 | 0 | -1/3
1/x | 0 | 0 | 0
1/sqrt(x) | 0 | 4 | 4
x*log(x) | 0 | 1 | -1/4
1/(3 + cos(x)) | 0 | 6*pi | 3*pi/sqrt(2)
1/(x**2 + 4) | -oo | oo | pi/2
Abs(x**2 - 4) | -3 | 3 | 46/3
Max(x, 2 - x**2) | -3 | 2 | 2
floor(x**2) | 0 | 2 | 5 - sqrt(2) - sqrt(3)
floor(x) | 0 | 5000 | 12497500
floor(x) | 0 | n | n*(n - 1)/2 | n integer; n > 0
Abs(cos(999*x)) | 0 | pi | 2
sqrt(x) | -4 | 1 | 2/3 + 16*I/3
1/(x - I) | -1 | 1 | I*pi/2
x**n | a | b | (b**(n + 1) - a**(n + 1))/(n + 1) | a > 0; b > 0; n > 0
(x + 2)**(n + 1) | 0 | 1 | (3**(n + 2) - 2**(n + 2))/(n + 2) | n > 0
Abs(x - a) | 0 | 1 | (a*Abs(a) + (1 - a)*Abs(1 - a))/2
x*sin(n*x) | 0 | pi | Piecewise((0, Eq(n, 0)), (-pi*(-1)**n/n, True)) | n integer
sin(m*x)*sin(n*x) | 0 | pi | Piecewise((pi/2, Eq(m, n)), (0, True)) | m integer; n integer; m > 0; n > 0
DiracDelta(x**2 - 4)*x**3 | 0 | oo | 2
DiracDelta(x)*cos(x) | 0 | 1 | 1/2
DiracDelta(2*x - 2, 1)*x**3 | -oo | oo | -3/4
x**p*(1 - x)**q | 0 | 1 | beta(p + 1, q + 1) | p > -1; q > -1
x**(3/2)/(exp(x) - 1) | 0 | oo | 3*sqrt(pi)*zeta(5/2)/4
x**1500*exp(-x) | 0 | oo | factorial(1500)
x**(1/3)*log(x)/(x**2 + 1) | 0 | oo | pi**2/6
log(x)**2*exp(-x) | 0 | oo | EulerGamma**2 + pi**2/6
besselj(0, a*x)*exp(-x) | 0 | oo | 1/sqrt(1 + a**2)
(atan(5*x) - atan(2*x))/x | 0 | oo | pi*log(5/2)/2
atan(a*x)/(x*(x**2 + 1)) | 0 | oo | pi*log(1 + a)/2 | a > 0
cos(a*x)/cosh(x) | 0 | oo | pi/(2*cosh(pi*a/2))
1/sqrt((x**2 + 1)*(x**2 + a)) | 0 | oo | elliptic_k(1 - a) | a > 0
1/(x**1500 + 1) | 0 | oo | pi/(1500*sin(pi/1500))
"""
NUMERIC = """
x**4/(1 + 2**sin(x)) | -2 | 2 | 32/5
1/(1 + cot(x)**E) | 0 | pi/2 | pi/4
cos(3*x)/(x**2 + 4)**2 | -oo | oo | 7*pi*exp(-6)/16
exp(cos(x))*cos(2*x - sin(x)) | 0 | 2*pi | pi
sin(x)/(exp(x) - 1) | 0 | oo | pi*coth(pi)/2 - 1/2
cos(2*x - a*sin(x)) | 0 | pi | pi*besselj(2, a)
log(a + cos(x)) | 0 | pi | pi*log((a + sqrt(a**2 - 1))/2) | a > 1
floor(x)*exp(-s*x) | 0 | oo | 1/(s*(exp(s) - 1)) | s > 0
Max(sin(x), 0)*exp(-x) | 0 | oo | 1/(2 - 2*exp(-pi))
floor(-log(x, 3)) | 0 | 1 | 1/2
1/factorial(floor(x)) | 1 | oo | E - 1
"""
DIVERGENT = """
1/x**2 | -1 | 2 | 0
tan(x) | 0 | 3 | pi/2
1/(4 - 5*sin(x)) | 0 | 2 | acos(3/5)
1/(x*log(x)) | 2 | oo | oo
cos(x) | 0 | oo | oo
x | -oo | oo | -oo
sin(x)**2/x | 1 | oo | oo
exp(1/x) | 1 | 0 | 0
"""
RULES = {"using": ["rules"], "timeout": 60}


def rows(table):
    fields = ("integrand", "lower", "upper", "value", "assume")
    return [dict(zip(fields, [*line.split(" | "), ""], strict=False)) for line in table.strip().splitlines()]


def evaluate(row, **options):
    assume = list(filter(None, row["assume"].split("; ")))
    limits = (row.get("variable", "x"), row["lower"], row["upper"])
    return symint.integrate(row["integrand"], limits, assume=assume, **RULES | options)


def named(row):
    return row["integrand"]


@pytest.mark.parametrize("row", rows(PROVED), ids=named)
def test_with_a_proof(row):
    result = evaluate(row)
    assert (referee.verdict(row, result), result.verification) == ("right", "proved"), str(result)


@pytest.mark.parametrize("row", rows(NUMERIC), ids=named)
def test_without_an_antiderivative(row):
    result = evaluate(row)
    assert (referee.verdict(row, result), result.verification) == ("right", "numeric"), str(result)
    assert "recognised" not in str(result.steps)


@pytest.mark.parametrize("row", rows(DIVERGENT), ids=named)
def test_divergence_names_its_place(row):
    result = evaluate(row)
    assert (result.status, result.value, result.decimal) == ("diverges", None, None)
    assert result.warnings[0]["message"] == f"the integral diverges at x = {row['value']}"


@pytest.mark.parametrize(
    "row", rows("1/x | -1 | 2 | log(2)\ncos(x)/(1 - x**2) | -oo | oo | pi*sin(1)\nx | -oo | oo | 0"), ids=named
)
def test_principal_values_are_given_only_on_request(row):
    assert referee.verdict(row, evaluate(row, principal_value=True)) == "right"
    assert [each["code"] for each in evaluate(row).warnings] == ["diverges", "principal_value"]


def test_a_double_pole_has_no_principal_value():
    assert symint.integrate("1/x^2", ("x", -1, 1), principal_value=True).status == "diverges"


@pytest.mark.parametrize(
    ("integrand", "limits", "value", "conditions"),
    [
        ("exp(-a*x)", (0, "oo"), "1/a", ["a > 0"]),
        ("x^n", (0, 1), "1/(n + 1)", ["n > -1"]),
        ("x^(s - 1)*exp(-x)", (0, "oo"), "gamma(s)", ["s > 0"]),
        ("1/x^2", (1, "b"), "1 - 1/b", ["b > 0"]),
        ("sin(a*x)/x", (0, "oo"), "pi*sign(a)/2", []),
    ],
)
def test_conditions_are_found(integrand, limits, value, conditions):
    result = symint.integrate(integrand, ("x", *limits), **RULES)
    assert (referee.read(result.value), result.conditions, result.decimal) == (referee.read(value), conditions, None)


@pytest.mark.slow
def test_a_value_that_was_recognised_says_so():
    result = symint.integrate("atan(sqrt(x^2 + 2))/((x^2 + 1)*sqrt(x^2 + 2))", ("x", 0, 1), **RULES | {"timeout": 20})
    assert (result.value, result.verification) == ("5*pi**2/96", "recognised")
    assert result.steps[-1]["rule"].startswith("recognised from its digits")


@pytest.mark.slow
def test_a_near_miss_is_not_recognised():
    """Borwein's integral falls short of pi/2 in the eleventh digit."""
    integrand = "*".join(f"sinc(x/{odd})" for odd in range(1, 16, 2))
    result = symint.integrate(integrand, ("x", 0, "oo"), using=["rules"])
    shown = result.decimal and len(result.decimal) - 2  # Only the digits that could be bounded are shown.
    assert result.decimal is None or result.decimal == f"{1.5707963267718:.{shown}f}"
    assert result.value != "pi/2"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("integrand", "limits", "decimal", "method"),
    [
        ("exp(sin(x))", (0, 1), "1.63186960841805", "rigorous"),
        ("exp(sin(x))", (1, 0), "-1.63186960841805", "rigorous"),
        ("x^x", (0, 1), "0.783430510712134", "rigorous"),
        ("sin(x)/(x + log(x))", (1, "oo"), "0.515918199418764", "rigorous"),
        ("abs(sin(x))/sqrt(1 + x^4)", (0, "oo"), "1.11518687334046", "rigorous"),
    ],
)
def test_quadrature_answers_alone(integrand, limits, decimal, method):
    result = symint.integrate(integrand, ("x", *limits), using=["rules"], timeout=10)
    assert (result.status, result.value, result.verification) == ("approximate", None, None)
    assert (result.decimal, result.quadrature, float(result)) == (decimal, method, float(decimal))


@pytest.mark.slow
@pytest.mark.parametrize(
    "integrand", ["Max(sin(x), 100/x)/x^2", "floor(log(floor(x)))/x^2", "Abs(sin(x))/x", "x*sin(x^2 + log(x))"]
)
def test_no_digits_are_extrapolated_from_cycles_that_change_or_do_not_decay(integrand):
    assert symint.integrate(integrand, ("x", 1, "oo"), using=["rules"], timeout=2).decimal is None


@pytest.mark.slow
def test_a_narrow_peak_far_away_is_not_missed():
    smooth = "exp(-x)/(1 + sqrt(x) + x^3)"
    alone, both = (
        symint.integrate(each, ("x", 0, "oo"), using=["rules"])
        for each in (smooth, f"{smooth} + x^1500*exp(-x)/gamma(1501)")
    )
    assert float(both) == pytest.approx(float(alone) + 1, rel=1e-13)


@pytest.mark.parametrize(
    ("integrand", "limits", "value"),
    [
        ("x*y", [("y", 0, "x"), ("x", 0, 1)], "1/8"),
        ("1", [("y", "-sqrt(r^2 - x^2)", "sqrt(r^2 - x^2)"), ("x", "-r", "r")], "pi*r**2"),
        ("exp(-x^2 - y^2)", [("x", "-oo", "oo"), ("y", "-oo", "oo")], "pi"),
        ("Abs(x - y)", [("x", 0, 1), ("y", 0, 1)], "1/3"),
        ("1/(1 - x*y)", [("x", 0, 1), ("y", 0, 1)], "pi**2/6"),
        ("1", [("z", 0, "1 - x - y"), ("y", 0, "1 - x"), ("x", 0, 1)], "1/6"),
        ("(x^2 - y^2)/(x^2 + y^2)^2", [("y", 0, 1), ("x", 0, 1)], "pi/4"),
        ("(x^2 - y^2)/(x^2 + y^2)^2", [("x", 0, 1), ("y", 0, 1)], "-pi/4"),
    ],
)
def test_multiple_integrals(integrand, limits, value):
    result = symint.integrate(integrand, *limits, assume=["r > 0"] * ("r" in value), **RULES)
    assert (referee.read(result.value), result.conditions) == (referee.read(value), [])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["definite.csv", "reported_definite.csv"])
def test_the_development_rows(name):
    development = data_rows(name)[:: 2 if "reported" in name else 6]  # benchmarks/definite.py takes them all
    verdicts = {row["id"]: referee.verdict(row, evaluate(row, timeout=15)) for row in development}
    assert [each for each, verdict in verdicts.items() if verdict == "wrong"] == []
    assert list(verdicts.values()).count("right") >= 0.98 * len(development)


@pytest.mark.slow
def test_random_limits_agree_with_mpmath():
    counts = random_limits.run(data_rows("textbook_calculus.csv")[::2], 200, seed=0)
    assert [each for each in counts if each[0] == "wrong"] == []
    assert counts["right", "solved"] > 120
    assert counts["right", "diverges"] > 30


@pytest.mark.parametrize(
    ("integrand", "value", "low"),
    [
        ("exp(10^400 - x)/(1 + log(x))", "0", "10^400"),
        ("exp(-x)/log(x)", "0", "exp(exp(7))"),
        ("exp(-x)/log(x)", "0", "exp(exp(10))"),
        ("10^900*(exp(x/10^900) - 1)*exp(-x^3 - x)", "0", "0"),
        ("exp(-x^3 - x)", "10^900*(exp(1/10^900) - 1)", "0"),
    ],
)
def test_a_ball_too_wide_to_tell_confirms_no_value(integrand, value, low):
    assert not symint.verify(integrand, value, ("x", low, "oo"), timeout=2).accepted


@pytest.mark.slow
def test_a_tail_that_starts_beyond_the_working_precision_is_not_zero():
    assert symint.integrate("exp(10^400 - x)/(1 + log(x))", ("x", "10^400", "oo"), timeout=3).decimal != "0"


@pytest.mark.parametrize("factor", ["1", "a"])
def test_a_value_that_cannot_be_resolved_does_not_equal_the_right_one(factor):
    assert not symint.verify(f"{factor}*x", f"{factor}*exp(10^4)*(exp(exp(-10^4)) - 1)", ("x", 0, 1)).accepted


def test_a_value_too_small_to_resolve_has_no_decimal():
    result = symint.integrate("exp(-x)", ("x", "exp(exp(10))", "oo"))
    assert (result.value, result.decimal) == ("exp(-exp(exp(10)))", None)
