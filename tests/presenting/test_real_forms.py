"""An antiderivative is real where its integrand is, and can be subtracted wherever that is bounded."""

import mpmath
import pytest
import sympy

import symint
import symint.sympy
from symint.budget import OutOfTimeError
from symint.core.expression.formulas import formula
from symint.engine.options import Options
from symint.engine.task import Task
from symint.verification import verifier

RULES = {"using": ["rules"], "timeout": 60}


def evaluator(text, setting):
    """Returns the text as a function of x, by way of SymPy and mpmath."""
    expression = sympy.sympify(text, {name: sympy.Rational(value) for name, value in setting.items()})
    return sympy.lambdify(sympy.Symbol("x"), expression, modules="mpmath")


def assert_real_and_subtractable(integrand, answer, setting, places):
    """The places must lie in one interval on which the integrand is real, and include its kinks."""
    function, antiderivative = evaluator(integrand, setting), evaluator(answer, setting)
    values = [mpmath.mpc(antiderivative(mpmath.mpf(place))) for place in places]
    assert [float(value.imag) for value in values] == pytest.approx([0] * len(places), abs=1e-9)
    for index in range(len(places) - 1):
        area = mpmath.quad(function, places[index : index + 2], maxdegree=5).real
        assert float((values[index + 1] - values[index]).real) == pytest.approx(float(area), rel=1e-7)


@pytest.mark.parametrize(
    ("integrand", "answer", "setting", "places"),
    [
        ("1/(x*sqrt(a + b*x**2))", "-log(Abs((sqrt(b*x**2 + a) + sqrt(a))/x))/sqrt(a)", {"a": 5, "b": -1}, [1, 2]),
        ("1/(sqrt(x)*sqrt(x + 1))", "2*log(Abs(sqrt(x) + sqrt(x + 1)))", {}, [-4, -2]),
        ("log(x)/(x - 2)", "log(2)*log(Abs(x - 2)) - polylog(2, 1 - x/2)", {}, [3, 3.5]),
        ("x**n*exp(x)", "x**n*re((-x)**(-n)*uppergamma(n + 1, -x))", {"n": "1/3"}, [1, 2]),
        ("x**n*exp(x)", None, {"n": -2}, [1, 2]),
        ("x*tan(x)", "-x*log(2*Abs(cos(x))) - im(polylog(2, -exp(2*I*x)))/2", {}, [2, 4]),
        ("x**2*sqrt(x + 2)/sqrt(-x - 2)*sqrt(-x**2 - 1)/sqrt(x**2 + 1)", None, {}, [0, 1]),
        ("log(x)**2/(x - 3)", None, {}, [6, 7]),
        ("asin(x)/x", None, {}, [-0.5, 0.25, 0.75]),
        ("sqrt(a + b*x)/sqrt(c + d*x)", None, {"a": 1, "b": 2, "c": 3, "d": 1}, [-6, -4]),
        ("1/(x**5 - x + 1)", None, {}, None),
    ],
)
def test_an_answer_is_real_wherever_its_integrand_is(integrand, answer, setting, places):
    result = symint.integrate(integrand, "x", **RULES)
    assert (result.status, result.warnings) == ("solved", [])
    assert result.antiderivative == (answer or result.antiderivative)
    if places:
        assert_real_and_subtractable(integrand, result.antiderivative, setting, places)
    else:
        rise = [sympy.sympify(result.antiderivative).subs("x", place).evalf() for place in (-3, -2)]
        assert float(rise[1] - rise[0]) == pytest.approx(float(mpmath.quad(evaluator(integrand, {}), [-3, -2])))


def test_the_root_of_one_plus_a_cosine_has_a_real_and_continuous_integral():
    result = symint.integrate("(A + C cos(c + d x)^2) sec(c + d x)^2 sqrt(a + a cos(c + d x))", "x", **RULES)
    assert (result.verification, result.conditions, result.warnings) == ("proved", ["d != 0"], [])
    assert "I" not in result.antiderivative
    assert "re(" not in result.antiderivative
    integrand, setting = "(2 + 3*cos(x)**2)*sqrt(5 + 5*cos(x))/cos(x)**2", {"A": 2, "C": 3, "a": 5, "c": 0, "d": 1}
    for places in ([-1, 0, 1], [2, mpmath.pi, 4], [8.5, 3 * mpmath.pi, 10]):
        assert_real_and_subtractable(integrand, result.antiderivative, setting, places)


def test_the_root_of_one_plus_a_secant_serves_both_signs_of_its_parameter():
    result = symint.integrate(integrand := "(A + B*sec(x))*sqrt(a + a*sec(x))", "x", **RULES)
    assert (result.status, result.warnings) == ("solved", [])
    assert not any(sign in condition for sign in "<>" for condition in result.conditions)
    assert_real_and_subtractable(integrand, result.antiderivative, {"A": 1, "B": 2, "a": 3}, [-1, 0, 1])
    assert_real_and_subtractable(integrand, result.antiderivative, {"A": 1, "B": 2, "a": -3}, [2.5, mpmath.pi, 4])


def test_an_answer_has_no_imaginary_unit_that_it_can_do_without():
    for integrand in ("x^2*sqrt(a + b*x)/sqrt(-a - b*x)", "cos(x)^2/sqrt(a + a*cos(x))"):
        assert "I" not in symint.integrate(integrand, "x", **RULES).antiderivative


def test_a_ramp_has_no_stray_constant():
    assert symint.integrate("(x - a) Heaviside(x - a)", "x", **RULES).antiderivative == "(x - a)**2*Heaviside(x - a)/2"


def test_the_rules_put_bars_into_the_logarithm_of_a_model():
    result = symint.integrate("1/x", timeout=60)
    assert (result.antiderivative, result.source, result.warnings) == ("log(Abs(x))", "models+rules", [])
    alone = symint.integrate("1/x", using=["models"], timeout=60)
    assert (alone.antiderivative, [each["code"] for each in alone.warnings]) == ("log(x)", ["not_real"])


def test_the_stand_in_keeps_an_answer_analytic_in_a_complex_symbol():
    x = sympy.Symbol("x")
    assert symint.sympy.integrate(1 / x, x) == sympy.log(x)
    assert not symint.sympy.integrate(x * sympy.tan(x), x).has(sympy.Abs, sympy.re, sympy.im)


def test_a_real_root_is_printed_so_that_sympy_reads_it():
    answer = symint.integrate("1/cbrt(x)^2", **RULES).antiderivative
    assert answer == "3*real_root(x, 3)"
    assert sympy.sympify(answer).subs("x", -8) == -6


@pytest.mark.parametrize(
    ("integrand", "candidate", "verdict"),
    [
        ("log(Abs(1 - x))/x", "-re(polylog(2, x))", "proved"),
        ("log(Abs(1 + x))/x", "-re(polylog(2, x))", "refuted"),
        ("1/(sqrt(x)*sqrt(x + 1))", "2*log(Abs(sqrt(x) + sqrt(x + 1)))", "proved"),
        ("1/(sqrt(x)*sqrt(x + 1))", "2*log(Abs(sqrt(x) + sqrt(Abs(x + 1))))", "refuted"),
        ("sqrt(-1 - x^2)*x", "re((-1 - x^2)^(3/2))/(-3)", "refuted"),  # It is real nowhere, so all of it counts.
        ("sqrt(x)*sqrt(x - 2)*(x - 1)", "re(x^(3/2))*re((x - 2)^(3/2))/3", "refuted"),  # It is real for x < 0 too.
        ("sqrt(2 + 2*cos(x))", "4*(-1)^floor(x/(2*pi) + 1/2)*sin(x/2) + 8*floor(x/(2*pi) + 1/2)", "proved"),
        ("sqrt(2 + 2*cos(x))", "4*(-1)^floor(x/(2*pi))*sin(x/2) + 8*floor(x/(2*pi))", "refuted"),
    ],
)
def test_the_verifier_judges_real_parts_and_alternating_signs(integrand, candidate, verdict):
    assert symint.verify(integrand, candidate, timeout=60).verdict == verdict


def test_a_tiny_imaginary_part_is_not_taken_for_a_jump():
    """The integrand is complex for x < 0, though next to 0 by less than 1e-100."""
    candidate = "x*erf(9*log(x)) - exp(1/324)*erf(9*log(x) - 1/18) + log(x) - log(Abs(x))"
    assert symint.verify("erf(9*log(x))", candidate, timeout=60).warnings == []


def test_a_jump_is_cancelled_beside_another_root_and_a_logarithm():
    result = symint.integrate(integrand := "(a + a*sec(x))**(3/2)/(c - c*sec(x))**(5/2)", "x", **RULES)
    assert (result.status, result.warnings) == ("solved", [])
    for setting in ({"a": 2, "c": -3}, {"a": -2, "c": 3}):
        assert_real_and_subtractable(integrand, result.antiderivative, setting, [2.5, mpmath.pi, 4])


@pytest.mark.parametrize("integrand", ["exp(-2*x)*sign(sqrt(x) - 2)", "Max(log(x), a)", "sqrt((log(x) - a)**2)"])
def test_a_join_of_a_function_that_is_real_only_on_the_right_is_sound(integrand):
    result = symint.integrate(integrand, "x", **RULES)
    assert (result.status, result.warnings) == ("solved", [])
    assert_real_and_subtractable(integrand, result.antiderivative, {"a": 0}, [0.5, 1, 4, 5])


def test_a_lower_gamma_function_says_where_it_is_defined():
    verdict = symint.verify("x**n*exp(-x)", "gamma(n + 1) - uppergamma(n + 1, x)", "x", timeout=60)
    assert (verdict.verdict, verdict.conditions) == ("proved", ["n > -1"])


SERIES = "x^(n + 1)*hyper((1, n + 1), (n + 2,), -x)/(n + 1)"
WAVE = "(4*(-1)^floor(a*x/(2*pi) + 1/2)*sin(a*x/2) + 8*floor(a*x/(2*pi) + 1/2))/a"


@pytest.mark.parametrize(
    ("integrand", "candidate", "assume", "conditions"),
    [
        ("x^n*exp(-x)", "lowergamma(n + 1, x)", [], ["n > -1"]),
        ("gamma(n + 1)", "x*gamma(n + 1)", [], []),
        ("x^n/(1 + x)", SERIES, ["n integer"], ["n != -1", "n > -2"]),
        ("a*sqrt(x)", "2*a*re(x^(3/2))/3", ["a complex"], ["a real"]),
        ("sqrt(2 + 2*cos(a*x))", WAVE, ["a complex"], ["a != 0", "a real"]),
        ("x*sqrt(a^2 - x^2)", "-re((a^2 - x^2)^(3/2))/3", [], ["a != 0"]),
        ("sqrt(x) + sqrt(a)/10^50", "2*re(x^(3/2))/3 + x*re(sqrt(a))/10^50", [], ["a > 0"]),
    ],
)
def test_the_verifier_lists_what_a_real_form_needs(integrand, candidate, assume, conditions):
    verification = symint.verify(integrand, candidate, "x", assume=assume, timeout=60)
    assert verification
    assert sorted(verification.conditions) == conditions


@pytest.mark.parametrize(
    ("integrand", "candidate", "assume"),
    [
        ("1", "x + x*re(sqrt(sin(n) - 999/1000))", ["n integer"]),  # It is wrong at n = 33.
        ("sqrt(sin(n) + 999/1000)*exp(x)", "re(sqrt(sin(n) + 999/1000)*exp(x))", ["n integer"]),  # And this at 11.
        ("0", "x*(-1)^floor((x + 1)^2 - x^2 - 2*x)", []),
        ("x^n/(1 + x)", SERIES, ["n integer", "n < 0"]),
    ],
)
def test_a_form_that_fails_at_whole_numbers_is_not_accepted(integrand, candidate, assume):
    assert not symint.verify(integrand, candidate, "x", assume=assume, timeout=60)


def test_a_form_that_was_not_checked_in_time_leaves_the_earlier_warnings(monkeypatch):
    def run_out(_claim):
        raise OutOfTimeError

    task = Task("1/(x - 1) + 1/(1 + x^2)", "x", Options(60, ("rules",), None, None, None, "first", ()))
    with task.working():
        task.offer(formula("log(x - 1) - atan(1/x)"), "rules")
        monkeypatch.setattr(verifier, "cautions", run_out)
        verdict = task.offer(formula("log(Abs(x - 1)) - atan(1/x)"), "rules")
    assert verdict == "proved"
    assert {each["code"] for each in task.result(None).warnings} == {"not_real", "discontinuous"}


@pytest.mark.parametrize("integrand", ["x**n*exp(-x**2)", "x**n*cosh(x**2)", "x**n*exp(x**3)"])
def test_an_incomplete_gamma_function_does_not_jump_at_a_whole_exponent(integrand):
    answer = symint.integrate(integrand, "x", **RULES).antiderivative
    assert_real_and_subtractable(integrand, answer, {"n": 2}, [-1, 0.5])


def test_a_real_part_is_not_multiplied_by_a_complex_coefficient():
    answer = symint.integrate("Sum(I^n*sqrt(cos(x))/n!, (n, 0, oo))", "x", **RULES).antiderivative
    antiderivative, area = evaluator(answer, {}), mpmath.quad(lambda x: mpmath.sqrt(mpmath.cos(x)), [2, 3])
    assert complex(antiderivative(3) - antiderivative(2)) == pytest.approx(complex(mpmath.exp(1j) * area))
