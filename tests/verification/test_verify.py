import json
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest
import sympy
from hypothesis import assume, given

import symint
from symint.core.expression.derivative import derivative
from symint.core.syntax.parser import parse
from symint.core.syntax.printing import to_text
from tests import oracle
from tests.support import texts


@pytest.mark.parametrize(
    ("integrand", "candidate"),
    [
        ("sec(x)^2", "tan(x) + C"),
        ("0", "7"),
        ("sin(x)*cos(x)", "-cos(2*x)/4"),
        ("sec(x)", "log(Abs(sec(x) + tan(x)))"),
        ("sign(x)", "sqrt(x^2)"),
        ("Abs(sign(x))", "x"),
        ("x^x*(1 + log(x))", "x^x"),
        ("2^x", "2^x/log(2)"),
        ("exp(I*x)", "sin(x) - I*cos(x)"),
        ("x*sqrt(-1 - x^2)", "-(-1 - x^2)^(3/2)/3"),
        ("1/sqrt(x^2 + 1)", "log(x + sqrt(x^2 + 1))"),
        ("exp(x + exp(x) + exp(exp(x)))", "exp(exp(exp(x)))"),
        ("1/x^2", "-1/x"),
        ("1", "x + acot(0)"),
    ],
)
def test_proved(integrand, candidate):
    verification = symint.verify(integrand, candidate)
    assert verification == symint.Verification("proved")
    assert verification and verification.accepted


@pytest.mark.parametrize(
    ("integrand", "candidate"),
    [
        ("sin(asin(x))", "x^2/2"),
        ("atan(x) + atan(1/x)", "pi*Abs(x)/2"),
        ("sqrt(x^3)", "2*x^(5/2)/5"),  # they differ only where the integrand is not real
        ("1/(x*log(x))", "log(Abs(log(x)))"),
        ("(x + 1)^1000", "(x + 1)^1001/1001"),
        ("sin(1000*x)*cos(x)", "-cos(1001*x)/2002 - cos(999*x)/1998"),
    ],
)
def test_accepted_where_algebra_does_not_reach(integrand, candidate):
    assert symint.verify(integrand, candidate).accepted


@pytest.mark.parametrize(
    ("integrand", "candidate"),
    [
        ("cos(x)", "-sin(x)"),
        ("Abs(x - 10**6)", "10**6*x - x**2/2"),
        ("Abs(log(x) - 100)", "101*x - x*log(x)"),
        ("Abs(exp(x) - 10**50)", "10**50*x - exp(x)"),
        ("Abs((x - 5)*(x - 5.0000001))", "x**3/3 - 10.0000001*x**2/2 + 25.0000005*x"),
        ("Abs(sin(x) - 0.99999999)", "cos(x) + 0.99999999*x"),
        ("Abs(cos(x) + 2 - x/1000)", "sin(x) + 2*x - x**2/2000"),
        ("cos(x) + exp(-10**6*(x - 3)**2)", "sin(x)"),
        ("sqrt((x - 1000)*(1001 - x))", "0"),
        ("asin(sin(x))", "x**2/2"),
        ("acos(cos(x/100))", "x*Abs(x)/200"),
        ("log(exp(I*x))", "I*x**2/2"),
        ("1", "(x**3)**(1/3)"),
        ("sqrt(1 + sin(x))", "2*sin(x/2) - 2*cos(x/2)"),
        # Wrong only on a sliver of a long period, or beyond the integrand's own.
        ("Abs(cos(x/7) + cos(x) + 1.999)", "7*sin(x/7) + sin(x) + 1.999*x"),
        ("Abs(cos(x/40) + 0.9999)", "40*sin(x/40) + 0.9999*x"),
        ("cos(x)", "sin(x)*sign(cos(x/9) + 0.999)"),
        ("sign(Abs(x) - x)**2", "x"),
        ("Abs(x - a)", "x**2/2 - a*x"),
        ("1", "x + 1/(Abs(x) - x)"),
        ("1", "x + 0*log(sqrt(x**2) + x)"),
        ("1", "x + atanh(1)"),
    ],
)
def test_refuted_with_a_witness_that_mpmath_confirms(integrand, candidate):
    verification = symint.verify(integrand, candidate)
    assert verification.verdict == "refuted"
    assert not verification
    assert oracle.differs(integrand, candidate, verification.witness)


@pytest.mark.parametrize(
    ("integrand", "candidate"),
    [
        ("cos(x)", "sin(x) + x/10^200"),
        ("cos(x) + exp(-1000)", "sin(x)"),
        ("cos(x) + exp(-10^60*(x - pi)^2)", "sin(x)"),
        ("1", "x + tan(pi/2)"),
        ("1", "x + log(log(exp(x)) - x)"),
    ],
)
def test_refuted_beyond_floating_point(integrand, candidate):
    assert symint.verify(integrand, candidate).verdict == "refuted"


@pytest.mark.parametrize(
    "zero",
    [
        "cos(pi/5) - (1 + sqrt(5))/4",
        "atan(x) + atan(1/x) - pi/2",
        "4*atan(1) - pi",
        "acos(1)",
        "sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2)",
        "asinh(x) - log(x + sqrt(x^2 + 1))",
        "sin(asin(x)) - x",
        "exp(2*atanh(x)) - (1 + x)/(1 - x)",
        "(log(x - 1) - log(1 - x))^2 + pi^2",
        "cbrt(x^3) - x",
    ],
)
def test_a_hidden_division_by_zero_is_never_accepted(zero):
    assert not symint.verify("1", f"x + 0/({zero})")


def test_a_witness_beyond_floats_is_exact():
    verification = symint.verify("Abs(x - 10^400)", "10^400*x - x^2/2")
    assert verification.witness["x"] > 10**400
    assert Fraction(json.loads(json.dumps(verification.to_dict()))["witness"]["x"]) == verification.witness["x"]


@pytest.mark.parametrize(
    ("integrand", "candidate", "conditions"),
    [
        ("x^n", "x^(n + 1)/(n + 1)", ["n != -1"]),
        ("a^x", "a^x/log(a)", ["a != 1"]),
        ("x/a", "x^2/(2*a)", []),
        ("1/sqrt(x^2 + a^2)", "asinh(x/a)", ["a > 0"]),
        ("x*Abs(a - b)", "(a - b)*x^2/2 + sqrt(a - b)", ["a > b"]),
        ("x*Abs(a - 100)", "(100 - a)*x^2/2 + log(100 - a)", ["a < 100"]),
        ("exp(a*x)*cos(x)", "exp(a*x)*(a*cos(x) + sin(x))/(a^2 + 1)", []),
        ("exp(a*x - b*x)", "exp(a*x - b*x)/(a - b)", ["a != b"]),
    ],
)
def test_conditions(integrand, candidate, conditions):
    verification = symint.verify(integrand, candidate)
    assert (verification.accepted, verification.conditions) == (True, conditions)
    assert symint.verify(integrand, candidate, assume=conditions).conditions == []


@pytest.mark.parametrize(
    ("integrand", "candidate", "codes"),
    [
        ("1/x", "log(x)", ["not_real"]),
        ("tan(x)", "-log(cos(x))", ["not_real"]),
        ("x", "x^2/2 + I", ["not_real"]),
        ("1/(1 + x^2)", "-atan(1/x)", ["discontinuous"]),
        ("1/(5 + 3*cos(x))", "atan(tan(x/2)/2)/2", ["discontinuous"]),
        ("1/x", "log(Abs(x))", []),
        ("log(x)", "x*log(x) - x", []),
        ("1/x^2", "sign(x) - 1/x", []),  # the integrand is not continuous there
        ("log(2)*2^(1/x)/(x*(1 + 2^(1/x)))^2", "1/(1 + 2^(1/x))", ["discontinuous"]),
        ("1/sqrt(a + b*x)", "2*sqrt(a + b*x)/b", []),
        ("1/sqrt(a + b*x)", "2*sqrt(a + b*x)/b + sqrt(a)", ["not_real"]),
        ("sqrt(x^2 - 2*x + 1)", "(x - 1)*sqrt(x^2 - 2*x + 1)/2 + sqrt(x^2 - 2*x + 1)/(x - 1)", ["discontinuous"]),
        ("1/(sqrt(x)*sqrt(x + 1))", "2*log(sqrt(x) + sqrt(x + 1))", ["not_real"]),  # both roots are imaginary
        ("1/(x^(3/2)*sqrt(x + 1))", "-2*sqrt(x + 1)/sqrt(x)", []),
        ("sqrt(x)*sqrt(2*x)", "x*sqrt(x)*sqrt(2*x)/2 + sqrt(x)*sqrt(x)/x*atan(1/x) + atan(x)", ["discontinuous"]),
        ("1/(x*sqrt(x - 1))", "-2*atan(1/sqrt(x - 1))", []),
        ("2/x", "log(a*x^2)", ["not_real"]),
        ("1/((x - 1)^2 + 1)", "I*log((x - 1 + I)/(x - 1 - I))/2", ["discontinuous"]),
    ],
)
def test_warnings(integrand, candidate, codes):
    verification = symint.verify(integrand, candidate)
    assert (verification.accepted, [warning["code"] for warning in verification.warnings]) == (True, codes)


@pytest.mark.parametrize(
    ("integrand", "candidate", "bounds", "accepted"),
    [
        ("sqrt(t^2)", "t^2/2", ["t > 0"], True),
        ("sqrt(t^2)", "t^2/2", ["t > -1"], False),
        ("sqrt(t^2)", "-t^2/2", ["t <= -2"], True),
        ("Abs(sin(x))", "-cos(x)", ["0 < x < pi"], True),
        ("Abs(sin(x))", "-cos(x)", ["0 < x < 3.2"], False),
        ("Abs(x - a)", "x^2/2 - a*x", ["x > a"], True),
        ("1/sqrt(x^2 + a^2)", "asinh(x/a)", ["a < 0"], False),
    ],
)
def test_assumptions(integrand, candidate, bounds, accepted):
    assert symint.verify(integrand, candidate, assume=bounds).accepted is accepted


def test_a_positive_sympy_symbol_is_an_assumption():
    plain, positive = sympy.Symbol("t"), sympy.Symbol("t", positive=True)
    assert not symint.verify(sympy.sqrt(plain**2), "t^2/2")
    assert symint.verify("sqrt(t^2)", positive**2 / 2).verdict == "proved"


@pytest.mark.parametrize(
    ("arguments", "options", "code"),
    [
        (["1/(x - x)", "x"], {}, "undefined"),
        (["x", "sin(x"], {}, "syntax"),
        (["a*t", "a*t^2/2"], {}, "ambiguous_variable"),
        (["x", "x"], {"assume": ["x > 1", "x < 0"]}, "bad_assumption"),
        (["x", "x"], {"assume": ["x = 1"]}, "bad_assumption"),
        (["x", "x"], {"timeout": 0}, "bad_option"),
    ],
)
def test_bad_input(arguments, options, code):
    with pytest.raises(symint.InputError) as raised:
        symint.verify(*arguments, **options)
    assert raised.value.code == code


def test_running_out_of_time_is_undecided():
    deep = "sqrt(1 + " * 150 + "x" + ")" * 150
    verification = symint.verify("1", f"x + {deep} - {deep}", timeout=0.05)
    assert (verification.verdict, verification.warnings[0]["code"]) == ("undecided", "timeout")


def test_threads_do_not_disturb_each_other():
    cases = [("sin(asin(x))", "x^2/2"), ("cos(x)", "sin(x) + x/10^300"), ("1/x", "log(x)")] * 4
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda case: symint.verify(*case, timeout=60), cases))
    assert together == [symint.verify(*case, timeout=60) for case in cases]


@pytest.mark.slow
@given(texts(max_leaves=4))
def test_what_is_accepted_stops_being_so_with_a_tiny_error(candidate):
    try:
        integrand = to_text(derivative(parse(candidate), "x"))
        assume(symint.verify(integrand, candidate, "x"))
    except symint.InputError:
        assume(False)
    assert not symint.verify(integrand, f"{candidate} + x/10^40", "x")


@pytest.mark.parametrize(
    ("guard", "is_proved"),
    [
        ("sin(exp(x)) + atan(x)*erf(x)", True),
        ("log(x^2 - 1) + sin(exp(x))", True),
        ("(sqrt(x^2) - x)*exp(sin(x)) + sin(exp(x))*(Abs(x) - x)", False),
        ("atan(x) + atan(1/x) - pi/2", False),
        ("Abs(x^2 - 1e-40) + x^2 - 1e-40 + 0*sin(exp(x))", False),
        ("asin(sin(x)) - x", False),
        ("log(exp(I*x)) - I*x", False),
        ("Abs(a) - a + 0*sin(exp(x))", False),
        ("floor(x) - 7", False),
    ],
)
def test_a_denominator_must_be_shown_not_to_vanish_on_any_interval(guard, is_proved):
    verification = symint.verify("1", f"x + 0/({guard})")
    assert (verification.verdict == "proved" and not verification.conditions) is is_proved
