"""Claims that hold at most sample points, and are false."""

import cmath
import math
from random import Random

import pytest
import sympy

import symint
from tests import oracle


@pytest.mark.parametrize(
    ("integrand", "candidate", "assume"),
    [
        ("Abs(x^2 + a*x + 9)", "x^3/3 + a*x^2/2 + 9*x", ["a > 7"]),
        ("Abs(floor(x) - 1000)", "1000*x - floor(x)*(x - floor(x)/2 - 1/2)", []),
        ("sign(cos(x/10^6) + 1/2)", "x", []),
        ("sign(atan(x) + 1.5707)", "x", []),
        ("sign(erf(x) + 1 - 10^(-30))", "x", []),
        ("Abs(sin(x) + sin(101*x/100) + 1.9999)", "1.9999*x - cos(x) - 100*cos(101*x/100)/101", []),
        ("x^m*Abs(x)", "x^(m + 2)/(m + 2)", []),
        ("x^m*Abs(x)", "x^(m + 2)/(m + 2)", ["m > 100"]),
        ("x^(m/3)*Abs(x)", "x^(m/3 + 2)/(m/3 + 2)", []),
        ("x^m*sqrt(x)*Abs(x)", "x^(m + 5/2)/(m + 5/2)", []),
        ("(a + b*x)^m*Abs(a + b*x)", "(a + b*x)^(m + 2)/(b*(m + 2))", []),
        ("cos(pi*n/3)^2", "x", ["n integer"]),
        # Each fails where the parameters are positive and the candidate is real, so no condition excuses it.
        ("a*x", "Max(a, 1000)*x^2/2", []),
        ("a*b*x", "Max(a, 1000)*b*x^2/2", ["b < 0"]),
        ("a/x", "Max(a, 1000)*log(-x)", []),
        ("x*Abs(a - b)", "(a - b)*x^2/2", []),
        ("x*Abs(a - 100)", "(100 - a)*x^2/2", []),
        ("1/sqrt(x^2 + a^2)", "-asinh(x/a)", []),
        ("sign(x^2 + a*x + 9)", "x", []),
        ("Abs(a*sin(x) + 10)", "10*x - a*cos(x)", []),
        ("sign(a - 1)^2", "x", []),
    ],
)
def test_refuted_with_a_witness_that_mpmath_confirms(integrand, candidate, assume):
    verification = symint.verify(integrand, candidate, "x", assume=assume)
    assert verification.verdict == "refuted"
    assert oracle.differs(*(text.replace("^", "**") for text in (integrand, candidate)), verification.witness)


@pytest.mark.parametrize(
    "tiny", ["erfc(100)", "1 - tanh(1000)", "exp(-exp(20))", "sin(10^(-100)) - 10^(-100)", "atan(10^100) - pi/2"]
)
def test_a_tiny_number_is_not_zero(tiny):
    assert symint.verify(tiny, "0").verdict == "refuted"


@pytest.mark.parametrize("u", ["x*exp(-200)", "x*exp(-8000)", "exp(-200)/x^2", "exp(-200)*sin(x)", "exp(-200)"])
@pytest.mark.parametrize(
    ("integrand", "candidate"), [("cos(U) + cosh(U)", "2*x"), ("sin(sinh(U)) - sinh(sin(U))", "0")]
)
def test_functions_of_a_tiny_argument_are_told_apart(integrand, candidate, u):
    assert symint.verify(integrand.replace("U", u), candidate, "x").verdict == "refuted"


@pytest.mark.parametrize(
    "constant", ["zeta(2, -1)", "polygamma(1, -2)", "loggamma(0)", "gamma(sin(x)^2 + cos(x)^2 - 2)"]
)
def test_a_candidate_at_a_pole_of_gamma_is_refuted(constant):
    assert symint.verify("1", f"x + {constant}").verdict == "refuted"


def test_an_order_can_remove_such_a_pole():
    assert symint.verify("zeta(-1, -1)", "x*zeta(-1, -1)").accepted


@pytest.mark.parametrize(
    ("integrand", "candidate", "assume"),
    [
        ("erfc(1000)", "0", []),
        ("erfc(10^400)", "0", []),
        ("1/(x^2 + 1 - cos(exp(-1000)))", "-1/x", []),
        ("cos(x*exp(-10^5))", "x", []),
        ("x^cos(exp(-10^4))", "x^2/2", []),
        ("Abs(sin(x) + sin(pi*x) + 19/10)", "19*x/10 - cos(x) - cos(pi*x)/pi", []),
        ("sign(10^50 - log(log(x)))", "x", ["x > 3"]),
        ("sin(pi*n*(n^2 - 1)*(n^2 - 4)*(n^2 - 361)/7)", "0", ["n integer"]),
        ("1", "x + 1/sin(pi*n)", ["n integer"]),
        ("1/sqrt(1 - sin(x)^2)", "elliptic_f(x, 1)", []),
        ("floor(I*x/1000)", "0", ["x > 0"]),
        ("loggamma(x/1000) - log(gamma(x/1000))", "-2*I*pi*x", ["x < 0"]),
    ],
)
def test_what_is_false_beyond_reach_is_not_accepted(integrand, candidate, assume):
    assert not symint.verify(integrand, candidate, "x", assume=assume)


@pytest.mark.parametrize(
    ("integrand", "candidate", "conditions"),
    [
        ("sign(x^2 + a + 9)", "x", ["a > -9"]),
        ("Abs(x^2 + a*x + b)", "x^3/3 + a*x^2/2 + b*x + sqrt(4*b - a^2)", ["a**2 < 4*b"]),
        ("Abs(x^4 + a*x + b)", "x^5/5 + a*x^2/2 + b*x + log(256*b^3 - 27*a^4)", ["27*a**4 < 256*b**3"]),
        ("Abs(a*sin(x) + 10)", "10*x - a*cos(x) + asin(a/10)", ["a > -10", "a < 10"]),
        ("1", "x + sign(x^2 + a)", ["a > 0"]),
        ("Abs(sin(x) + sin(pi*x) + 3)", "3*x - cos(x) - cos(pi*x)/pi", []),
        ("sign(a*x)^2", "x", ["a != 0"]),
        ("(a - b)*log(x) + Abs(x)", "(a - b)*(x*log(x) - x) + x^2/2", ["a != b"]),
        ("a*sqrt(x) + b*log(x) + Abs(x)", "2*a*x^(3/2)/3 + b*(x*log(x) - x) + x^2/2", ["b != 0"]),
        ("1/sqrt(x^2 + a*x + 1)", "log(Abs(2*x + a + 2*sqrt(x^2 + a*x + 1)))", ["a != 2", "a != -2"]),
        ("Piecewise((1, x < 0), (exp(a*x), True))", "Piecewise((x, x < 0), ((exp(a*x) - 1)/a, True))", ["a != 0"]),
        ("x*sinc(a*x)", "-cos(a*x)/a^2", ["a != 0"]),
        ("Piecewise((3, a > 1), (2, x > a))", "Piecewise((3*x, a > 1), (2*x, x > a))", []),
        ("sin(a)*sqrt(x^3)", "2*sin(a)*x^(5/2)/5", []),
    ],
)
def test_conditions_leave_out_all_that_fails(integrand, candidate, conditions):
    verification = symint.verify(integrand, candidate, "x")
    assert (verification.accepted, verification.conditions) == (True, conditions)


@pytest.mark.parametrize(
    ("integrand", "candidate"),
    [
        ("1 + exp(-x)*Abs(x - 1000)", "x + (999 - x)*exp(-x)*sign(x - 1000)"),
        ("1", "x + exp(-1000)*sign(x - 1)"),
        ("1", "x + 10^(-300)*sign(x - 10^200)"),
        ("1", "x + sign(exp(x) + x - 5)"),
        ("sign(x - 1)", "x*sign(x - 1)"),
        ("x^n*sign(x + 1)", "x^(n + 1)*sign(x + 1)/(n + 1)"),
        ("x^2", "x^3/3 + floor(x)"),
        ("1", "x + Heaviside(x^2 - a)"),
        ("1", "Piecewise((x, x < 1), (x + 1, True))"),
        ("Abs(sin(x))", "-cos(x)*sign(sin(x))"),
        ("1/(5 + 3*cos(x))", "atan(tan(x/2)/2)/2 + floor(x/(2*pi) + 1/2)"),  # the step has the wrong height
    ],
)
def test_a_jump_of_the_candidates_own_step_refutes_it_at_any_scale(integrand, candidate):
    verification = symint.verify(integrand, candidate, "x")
    assert verification.verdict == "refuted"
    # A hint names the place only where it finds a short, exact form for it.
    is_named = not any(step in candidate for step in ("10^200", "exp(x) + x", "x^2 - a"))
    assert verification.hint.startswith("it jumps at x = " if is_named else "it jumps, ")


@pytest.mark.parametrize(
    ("integrand", "candidate"),
    [
        ("1/(5 + 3*cos(x))", "atan(tan(x/2)/2)/2 + pi*floor(x/(2*pi) + 1/2)/2"),
        ("Abs(sin(x))", "2*floor(x/pi) - sign(sin(x))*cos(x)"),
        ("1/(1 + x^2)", "pi*sign(x)/2 - atan(1/x)"),
    ],
)
def test_steps_that_cancel_jumps_are_accepted(integrand, candidate):
    assert symint.verify(integrand, candidate) == symint.Verification("proved")


def test_an_answer_whose_jumps_cannot_be_cancelled_is_not_given():
    result = symint.integrate("floor(x^2)", using=["rules"])
    assert (result.antiderivative, [each["code"] for each in result.warnings]) == (None, ["uncancelled_jump"])


@pytest.mark.parametrize(
    ("integrand", "candidate"),
    [
        ("Abs(exp(x) - x)", "(x^2/2 - exp(x))*sign(x - exp(x))"),  # it has none, but that is not shown
        ("1", "-I*log(exp(I*x))"),
        ("sign(x) + 1/(1 + x^2)", "x*sign(x) - atan(1/x)"),  # its step is at the same place, and is not the cause
        ("x/Abs(x)", "(x^2 + x)/Abs(x)"),
        ("1/(1 + x^2)", "atan((x + a)/(1 - a*x))"),
        ("1", "x + (1 - sign(a)^2)*sign(x)"),
    ],
)
def test_any_other_jump_gets_a_warning(integrand, candidate):
    verification = symint.verify(integrand, candidate, "x")
    assert (verification.accepted, [each["code"] for each in verification.warnings]) == (True, ["discontinuous"])


@pytest.mark.parametrize("facts", [{}, {"complex": True}])
def test_a_sympy_symbol_is_real_only_if_it_says_so(facts):
    x, c = sympy.Symbol("x"), sympy.Symbol("c", **facts)
    assert symint.integrate(abs(c) ** 2 * x, x).conditions == ["c real"]
    assert symint.integrate(abs(c) ** 2 * x, x, assume=["c real"]).conditions == []
    assert symint.verify(sympy.sqrt(c**2), abs(c) * x, x).conditions == ["c real"]
    assert symint.integrate(sympy.exp(c * x), x).conditions == ["c != 0"]
    assert not symint.verify(abs(w := sympy.Symbol("w", imaginary=True)) ** 2, w**2 * x, x)


@pytest.mark.parametrize("seed", range(20))
def test_a_product_of_complex_factors_is_followed_across_the_cut(seed):
    """The logarithm of a product, less those of its factors, is constant on intervals. No factor marks their ends."""
    random = Random(seed)
    factors = [
        (complex(random.randint(10, 60), random.choice([-2, -1, 1, 3])), random.choice([-1, 1, 1, 2, 3]))
        for _ in range(random.randint(1, 3))
    ]
    texts = [(f"(x - {root.real:.0f} - ({root.imag:.0f})*I)", count) for root, count in factors]
    whole = "*".join(f"{text}^({count})" for text, count in texts)
    integrand = f"(log({whole}) - ({' + '.join(f'({count})*log{text}' for text, count in texts)}))/(2*pi*I)"

    def turns(x):
        apart = sum(count * cmath.phase(x - root) for root, count in factors)
        return round((cmath.phase(math.prod((x - root) ** count for root, count in factors)) - apart) / math.tau)

    is_constant = len({turns(place / 7 + 0.01) for place in range(-7_000, 7_000)}) == 1
    verdict = symint.verify(integrand, f"({turns(1)})*x", timeout=60).verdict
    assert verdict in (("proved", "numeric") if is_constant else ("refuted",))
