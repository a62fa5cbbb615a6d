"""No fact about a definite integral comes from one setting, a scan, or digits that cannot show it."""

import mpmath
import pytest
import sympy

import symint
from symint.core.expression import symbol
from symint.core.expression.formulas import formula
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import Case, UndecidedError
from symint.reasoning.calculus.summation import infinite_sum, partial_sum
from symint.sympy import integrate
from symint.verification.values.confirmation import Quadratures
from tests import referee


def solve(integrand, low, high, **options):
    return symint.integrate(integrand, ("x", low, high), **{"using": ["rules"], "timeout": 30} | options)


def claimed(result, **setting):
    """Returns the value at a setting, or None if the result claims nothing there."""
    point = {sympy.Symbol(name): sympy.sympify(value) for name, value in setting.items()}
    if result.status != "solved" or not all(referee.holds(each, point) for each in result.conditions):
        return None
    return complex(referee.read(result.value).subs(point).evalf(30))


@pytest.mark.parametrize(
    ("integrand", "a", "value"),
    [
        ("sin(a*x)/(x*cosh(x))", 20, 1.57079632679485),
        ("sin(a*x)/(x*(exp(x) + 1))", 10, 0.760355980599401),
        ("(a*x - sin(a*x))/(x*(exp(x) - 1))", -12, -25.5239198845108),
    ],
)
def test_a_value_keeps_its_branch_at_far_settings(integrand, a, value):
    assert claimed(solve(integrand, 0, "oo"), a=a) == pytest.approx(value, rel=1e-13)


@pytest.mark.parametrize(
    ("integrand", "without_a_break", "value", "with_a_break"),
    [
        ("Abs(sin(x) - a*x)", "2", 0.54030230586814, "9/10"),
        ("Min(exp(x), a*x)", "1", 0.5, "3"),
        ("Abs(cos(x) - a*x/10)", "1", 0.791470984807897, "15"),
        ("Abs(x^3 - x + a)", "1", 0.75, "9/25"),
        ("(3*x^2 + a)/(x^3 + a*x + 10)^2", "1", 1 / 60, "-20"),
    ],
)
def test_a_break_without_a_formula_leaves_a_condition(integrand, without_a_break, value, with_a_break):
    result = solve(integrand, 0, 1)
    assert claimed(result, a=without_a_break) == pytest.approx(value, rel=1e-13)
    assert claimed(result, a=with_a_break) is None


@pytest.mark.parametrize(
    ("integrand", "high", "a", "value"),
    [
        ("Abs(exp(I*x*sqrt(5 - a)))", 1, "1", 1),
        ("Abs(exp(I*x*sqrt(5 - a)))", 1, "9", 0.432332358381694),
        ("im(x*sqrt(10 - a))", 1, "14", 1),
        ("DiracDelta(x - a)", "2*pi", "2*pi", 0.5),
        ("sign(a*x)^2", 1, "0", 0),
        ("sign(a)^2*x", 2, "0", 0),
        ("Piecewise((1, Ne(a*x, 0)), (5, True))", 1, "0", 5),
        ("Piecewise((1, Eq(a, 2)), (x, True))", 1, "2", 1),
    ],
)
def test_realness_and_equalities_are_cases(integrand, high, a, value):
    assert claimed(solve(integrand, 0, high), a=a) == pytest.approx(value, rel=1e-13)


def test_the_closed_end_of_an_assumption_is_a_case():
    result = solve("sin(a*x)/x", 0, "oo", assume=["a >= 0"])
    assert (claimed(result, a=0), claimed(result, a=3)) == (0, pytest.approx(mpmath.pi / 2))
    assert symint.verify("sin(a*x)/x", "pi/2", ("x", 0, "oo"), assume=["a >= 0"]).witness == {"a": 0}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("integrand", "high", "decimal"),
    [
        ("Max(0, x*exp(-x) - 1/3)", 2000, "0.0203196248450313"),
        ("Heaviside(x*exp(-x) - 0.36787)", 10, "0.0143287591295315"),
    ],
)
def test_two_close_zeros_are_not_stepped_over(integrand, high, decimal):
    assert solve(integrand, 0, high, timeout=10).decimal == decimal


def test_a_multiple_zero_is_found_exactly():
    assert solve("Abs(x - sin(x))", -1, 1).value == "2*cos(1) - 1"
    assert solve("1/(x - sin(x))", -1, 2).status == "diverges"


@pytest.mark.parametrize(
    ("integrand", "low", "high"),
    [
        ("exp(-x^2)*tan(x/10)", 0, "oo"),
        ("exp(-x^2)/cos(x/10)", 0, "oo"),
        ("exp(-x^2 + x^3/100)*Abs(sin(x))", 0, "oo"),
        ("Abs(sin(x))/x", 1, "oo"),
        ("1/(exp(x) - 3*x)", 0, 1),
        ("gamma(x)", "-3/2", "-1/2"),
        ("tan(x)", 0, 10_000),
    ],
)
def test_a_far_pole_or_tail_diverges(integrand, low, high):
    assert solve(integrand, low, high).status == "diverges"


@pytest.mark.parametrize(
    ("integrand", "low", "high", "decimal"),
    [
        ("exp(cos(x))*cos(100*x)", 0, "pi", "2.66208320128814e-188"),
        ("zeta(501)", 0, 1, "1.00000000000000"),
        ("polygamma(100, x)", 1, 2, "-9.33262154439442e+155"),
    ],
)
def test_a_value_that_is_hard_to_compute_is_not_zero(integrand, low, high, decimal):
    assert solve(integrand, low, high).decimal == decimal


@pytest.mark.slow
def test_a_difference_that_oscillation_makes_tiny_is_not_recognised_away():
    assert solve("sin(300*x)/(x*sqrt(1 + x^2))", 0, "oo", timeout=4).value is None
    assert not symint.verify("sin(300*x)/(x*sqrt(1 + x^2))", "pi/2", ("x", 0, "oo"), timeout=3).accepted


@pytest.mark.parametrize("integrand", ["f(x)", "1/f(x)", "f'(x)/f(x)^2", "Abs(f(x))*f'(x)"])
def test_an_unknown_function_has_no_digits_and_no_known_zeros(integrand):
    result = solve(integrand, 0, 1, functions=["f"])
    assert (result.status, result.decimal) == ("not_found", None)


def test_an_unknown_function_still_has_the_fundamental_theorem():
    result = solve("f'(x)*exp(f(x))", 0, 1, functions=["f"])
    assert (result.value, result.verification, result.decimal) == ("exp(f(1)) - exp(f(0))", "proved", None)
    assert symint.integrate("f(x)", functions=["f"], using=["rules"]).status == "not_found"


def test_a_plain_sympy_symbol_may_be_complex():
    x, c = sympy.symbols("x c")
    assert integrate(sympy.Abs(c * x) ** 2, (x, 0, 1)) == sympy.Abs(c) ** 2 / 3
    assert integrate(sympy.Abs(c + x) ** 2, (x, 0, 1), conds="separate", meijerg=True)[1] == sympy.Eq(sympy.im(c), 0)
    assert symint.verify(sympy.Abs(c * x) ** 2, c**2 / 3, (x, 0, 1)).conditions == ["c real"]


def test_verify_looks_at_each_equality():
    found = symint.verify("cos(n x) cos(10 x)", "0", ("x", 0, "pi"), assume=["n integer", "n > 0"], timeout=30)
    assert (found.verdict, found.witness) == ("refuted", {"n": 10})
    assert symint.verify("exp(a x)", "(exp(a) - 1)/a", ("x", 0, 1)).conditions == ["a != 0"]


def test_verify_looks_beyond_the_cases_that_have_a_formula():
    assert symint.verify("Abs(sin x - a x)", "a/2 + cos(1) - 1", ("x", 0, 1), timeout=30).verdict == "refuted"


def test_verify_tells_a_tiny_value_from_zero():
    claims = ("pi besseli(100, 1)", "0")
    found = [symint.verify("exp(cos x) cos(100x)", each, ("x", 0, "pi"), timeout=30).verdict for each in claims]
    assert found == ["numeric", "refuted"]


@pytest.mark.slow
@pytest.mark.parametrize("extra", ["0", "exp(-100)"])
def test_verify_accepts_no_fraction_that_was_fitted_to_the_digits(extra):
    fitted = f"783430510712134407059264386526975469/10^36 + {extra}"
    assert not symint.verify("x^x", fitted, ("x", 0, 1), timeout=10).accepted


DIVERGENCE = "exp(-(x - m1)^2/(2 s^2))/(s sqrt(2 pi))*(log(t/s) - (x - m1)^2/(2 s^2) + (x - m2)^2/(2 t^2))"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("integrand", "assume"), [("exp(-I k x)/(x^2 + a^2)", ["a > 0"]), (DIVERGENCE, ["s > 0", "t > 0"])]
)
def test_a_result_covers_the_whole_range_or_says_that_it_is_incomplete(integrand, assume):
    results = [solve(integrand, "-oo", "oo", assume=assume, timeout=each) for each in (0.03, 0.1, 0.3, 1, 120)]
    assert (results[-1].complete, results[-1].conditions) == (True, [])
    assert all((each.value, each.conditions) == (results[-1].value, []) for each in results if each.complete)


@pytest.mark.parametrize(
    ("integrand", "limits", "value", "conditions"),
    [
        ("Abs(f(0))", (0, 1), "Abs(f(0))", []),
        ("exp(-f(0)*x)", (0, "oo"), "1/f(0)", ["f(0) > 0"]),
        ("1/x", (1, "f(2)"), "log(f(2))", ["f(2) > 0"]),
        ("f'(x)/f(0)", (0, 1), "f(1)/f(0) - 1", []),
    ],
)
def test_a_value_of_an_unknown_function_may_have_any_sign(integrand, limits, value, conditions):
    result = solve(integrand, *limits, functions=["f"])
    assert (sympy.expand(referee.read(result.value)), result.conditions) == (referee.read(value), conditions)
    assert not symint.verify("Abs(f(0))", "f(0)", ("x", 0, 1), functions=["f"]).accepted


@pytest.mark.slow
@pytest.mark.parametrize(
    ("integrand", "low", "high"),
    [
        ("besselj(0, x)*besselj(1, -x)", 0, "oo"),
        ("besselj(0, x)*sin(x + pi/4)/sqrt(-x)", "-oo", -1),
        ("(cos(x + sin(x)/2) + besselj(1, 1/2))/x", 1, "oo"),
        ("((-1)^x*sin(pi*x) - I/2)/x", 1, "oo"),
    ],
)
def test_a_convergent_wave_is_not_said_to_diverge(integrand, low, high):
    assert solve(integrand, low, high, timeout=1.5).status != "diverges"


@pytest.mark.slow
@pytest.mark.parametrize("wave", ["(-1)^x*sin(pi*x)/x", "cos(x + sin(x)/2)/x", "besselj(0, -x)*cos(x - pi/4)/sqrt(x)"])
def test_a_faint_divergent_wave_leaves_no_digits(wave):
    assert solve(f"1/x^2 + {wave}/10^40", 1, "oo", timeout=1.5).decimal is None


def test_divergence_leaves_out_the_zeros_of_a_reciprocal_gamma_function():
    result = solve("besselj(a, x)^2", 0, 1, assume=["a < -1/2"], timeout=2)
    at_a_whole_order = all(referee.holds(each, {sympy.Symbol("a"): sympy.Integer(-1)}) for each in result.conditions)
    assert not (result.status == "diverges" and at_a_whole_order)


@pytest.mark.parametrize(
    ("integrand", "inner", "outer", "setting", "value"),
    [
        ("floor(y)^2*exp(-floor(y)^2*x)", "oo", (0, 2), {}, 1),
        ("(a*y + b)^2*exp(-(a*y + b)^2*x)", "oo", (0, 1), {"a": 0, "b": 0}, 0),
        ("Piecewise((1, Eq(a*y, b)), (0, True))", 1, (0, 1), {"a": 0, "b": 0}, 1),
        ("DiracDelta(y)*y^2*exp(-y^2*x)", "oo", (-1, 1), {}, 0),
    ],
)
def test_an_outer_integral_neglects_only_a_null_set(integrand, inner, outer, setting, value):
    result = symint.integrate(integrand, ("x", 0, inner), ("y", *outer), using=["rules"], timeout=2)
    assert claimed(result, **setting) in (None, value)


def test_an_inner_divergence_needs_an_outer_region():
    assert symint.integrate("1/x", ("x", 0, 1), ("y", 0, "floor(z)"), ("z", 0, 1), timeout=1).status != "diverges"
    assert symint.integrate("(a*y + b)/x", ("x", 0, 1), ("y", 0, 1), timeout=30).conditions == ["a != 0"]


@pytest.mark.parametrize("integrand", ["DiracDelta(x, 1)*sign(x)", "DiracDelta(x, 2)*Abs(x)"])
def test_the_derivative_of_an_impulse_needs_a_smooth_weight(integrand):
    assert solve(integrand, -1, 1).status == "not_found"


def test_verify_excuses_no_wrong_branch_on_an_edge_that_it_cannot_solve():
    assert not symint.verify("a*x", "Piecewise((7, Eq(a^2, 2)), (a/2, True))", ("x", 0, 1)).accepted


def test_an_identity_of_arctangents_holds_on_one_branch_only():
    integrand, limits, assume = "atan(a) + atan(1/a) - pi/2", ("x", 0, 1), ["a > -1/10^9"]
    result = symint.integrate(integrand, limits, assume=assume)
    assert claimed(result, a="-1/10**10") == pytest.approx(-mpmath.pi)
    assert symint.verify(integrand, "0", limits, assume=assume).verdict == "refuted"
    assert symint.verify(integrand, "0", limits, assume=["a > 0"]).verdict == "proved"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("integrand", "near_miss"),
    [
        ("x^3*exp(-x^4)*ceiling(x/4)", "1/4"),
        ("x^2*exp(-x^3)*sign(cos(x/5))", "1/3"),
        ("sin(10*x)/(x*(2 + cosh(x/10)))", "pi/6"),
    ],
)
def test_a_break_or_a_pole_that_digits_cannot_feel_prevents_a_guess(integrand, near_miss):
    assert solve(integrand, 0, "oo", timeout=3).value is None
    assert not symint.verify(integrand, near_miss, ("x", 0, "oo"), timeout=3).accepted


@pytest.mark.slow
@pytest.mark.parametrize(
    ("integrand", "high", "assume", "n", "value"),
    [
        ("cos(x)^n*cos(4*x)", "pi", ["n > 0"], 4, mpmath.pi / 16),
        ("cos(x)^n*cos(20*x)", "pi", ["n > 0"], 20, mpmath.pi / 2**20),
        ("sin(x)^n*cos(4*x)", "2*pi", ["n > 0"], 4, mpmath.pi / 8),
        ("sin(n*x)/sin(x)", "pi/2", ["n > 6"], 8, 152 / 105),
        ("sin((2*n + 101)*x)/sin(x)", "pi", [], -53, -mpmath.pi),
    ],
)
def test_one_whole_number_does_not_stand_for_the_others(integrand, high, assume, n, value):
    found = claimed(solve(integrand, 0, high, assume=["n integer", *assume], timeout=3), n=n)
    assert found is None or found == pytest.approx(complex(value))


@pytest.mark.parametrize(
    ("integrand", "value", "limits", "assume"),
    [
        ("Abs(t - 50)", "50*x - x^2/2", ("t", 0, "x"), []),
        ("sin(t*x)/t", "pi/2", ("t", 0, "oo"), ["x >= 0"]),
        ("a*x", "a/2 + Max(0, x - 1000)", ("x", 0, 1), []),
    ],
)
def test_a_parameter_named_x_has_cases_too(integrand, value, limits, assume):
    found = symint.verify(integrand, value, limits, assume=assume, timeout=30)
    assert (found.verdict, "x" in found.witness) == ("refuted", True)


def test_a_closed_assumption_may_allow_a_lone_point():
    result = solve("Abs(x - a)", 0, 1, assume=["(2*a - 1)^2*(a - 1) >= 0"])
    assert (claimed(result, a=2), claimed(result, a="1/2")) == (1.5, None)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("integrand", "false_claim"),
    [
        ("1/(Abs(cos(x) - x) + exp(-150))", "diverges"),
        ("Heaviside(10^(-70) - Abs(cos(x) - x))/(cos(x) - x)^2", "0"),
        ("1 + 10^70*Heaviside(10^(-70) - Abs(cos(x) - x))", "1"),
        ("Heaviside(cos(x) - x) - Heaviside(cos(x) - x - 10^(-70))", "0"),
    ],
)
def test_two_close_breaks_without_a_formula_are_not_taken_for_one(integrand, false_claim):
    result = solve(integrand, 0, 1, timeout=2)
    assert false_claim not in (result.status, result.value, (result.decimal or "").removesuffix(".00000000000000"))


def test_an_outer_variable_is_not_the_parameter_of_the_same_name():
    assert claimed(symint.integrate("Abs(y)", ("x", 0, 1), ("y", -1, "y"), assume=["y > 0"]), y=3) == 5
    assert symint.integrate("Abs(y)", ("x", 0, 1), ("y", -1, "y"), ("y", 0, 1)).value == "2/3"
    assert symint.integrate("x", ("x", 0, "x"), ("x", 0, 1)).value == "1/6"


def test_the_limits_get_the_care_that_the_integrand_gets():
    x, c, k = *sympy.symbols("x c"), sympy.Symbol("k", imaginary=True)
    assert claimed(solve("x", 0, "sign(a)^2"), a=0) == 0
    assert symint.integrate(x, (x, 0, c * sympy.sign(c))).conditions == ["c real"]
    assert integrate(sympy.exp(k * x), (x, 0, sympy.oo), timeout=1).has(sympy.Integral)


@pytest.mark.slow
@pytest.mark.parametrize(
    "integrand", ["cos(10*x)/cosh(x/300)", "cos((10 - a)*x)/cosh(x/300)", "x*sin(10*x)/cosh(x/300)"]
)
def test_terms_that_cancel_to_thousands_of_digits_are_not_zero(integrand):
    assert solve(integrand, 0, "oo", timeout=2).value != "0"


@pytest.mark.parametrize(
    ("integrand", "assume", "a", "value"),
    [
        ("sign(floor(x)^2)", [], 0, 1),
        ("sign(Abs(floor(x)))", [], 0, 1),
        ("sign(floor(x) + floor(2*x)^2)", [], 0, 1.5),
        ("x*sign(a^2)", [], 0, 0),
        ("x*Heaviside((a - 5)^2)", ["a > 0"], 5, 1),
        ("a*Heaviside(floor(x)^2)", ["a > 0"], 2, 3),
    ],
)
def test_the_sign_of_something_never_negative_may_be_zero(integrand, assume, a, value):
    assert claimed(solve(integrand, 0, 2, assume=assume), a=a) == value


@pytest.mark.parametrize("claim", ["sign((a - 5)^2)/a", "1/a + Heaviside(-(a - 5)^2)", "sign(a^2 - 10*a + 25)/a"])
def test_a_claimed_value_is_compared_at_the_zeros_of_its_steps(claim):
    found = symint.verify("exp(-a*x)", claim, ("x", 0, "oo"), assume=["a > 0"])
    assert (found.verdict, found.witness) == ("refuted", {"a": 5})


@pytest.mark.parametrize(
    ("integrand", "inner", "outer", "value"),
    [
        ("DiracDelta(x*y)", (1, 2), (-1, 1), 0.693147180559945),
        ("y*DiracDelta(x - y, 1)", (0, 1), (-1, 2), 1),
        ("DiracDelta(x, 1)", (-1, "y"), ("-1/2", 1), 1),
        ("x*(acot(floor(y)) + acot(-floor(y)))", (0, 1), (0, 2), 1.5707963267949),
        ("x", (0, "sign(floor(y))"), (0, 2), 0.5),
        ("Piecewise((1, Eq(floor(y), 0)), (2, True))*x^y", (0, 1), (0, 2), 1.50407739677627),
    ],
)
def test_an_inner_integral_hides_no_impulse_and_no_flat_sign(integrand, inner, outer, value):
    result = symint.integrate(integrand, ("x", *inner), ("y", *outer), using=["rules"], timeout=2)
    assert result.status in ("not_found", "timeout") or float(result) == pytest.approx(value)


def test_an_impulse_that_moves_with_an_outer_variable_is_still_sifted():
    assert symint.integrate("DiracDelta(x*y - 1)", ("x", 0, 2), ("y", 1, 2)).value == "log(2)"
    assert symint.integrate("x^2*DiracDelta(x - y, 1)", ("x", "-oo", "oo"), ("y", 0, 1)).value == "-1"


def test_a_value_that_a_function_has_at_zero_alone_is_a_case():
    assert claimed(solve("x*(acot(a) + acot(-a))", 0, 1), a=0) == pytest.approx(1.5707963267949)


@pytest.mark.parametrize(
    "switch", ["Piecewise((1, Eq(floor(sin(x)), 0)), (0, True))", "acot(floor(sin(x))) + acot(-floor(sin(x)))"]
)
def test_a_divergent_tail_that_a_stretch_of_zeros_switches_on_has_no_digits(switch):
    result = solve(f"({switch})/x + Abs(sin(x))/(1 + x^2)", 1, "oo", timeout=3)
    assert result.status in ("diverges", "not_found", "timeout")


@pytest.mark.parametrize("integrand", ["DiracDelta(a*x)", "DiracDelta(a*(x - 3))", "x*DiracDelta(a*x, 1)"])
def test_an_impulse_whose_argument_vanishes_throughout_has_no_value(integrand):
    result = solve(integrand, 1, 2)
    assert (result.value, result.conditions) == ("0", ["a != 0"])


@pytest.mark.parametrize(
    ("integrand", "low"),
    [
        ("DiracDelta(x^2 + y^2)", -1),
        ("DiracDelta(x^2 + y^2)", 0),
        ("DiracDelta(x^2 + y^4)", -1),
        ("DiracDelta(x + y)/(x*y)", 0),
    ],
)
def test_an_impulse_at_a_single_point_is_not_dropped(integrand, low):
    assert symint.integrate(integrand, ("x", low, 1), ("y", low, 1), using=["rules"], timeout=3).value is None


@pytest.mark.parametrize(
    ("integrand", "low"), [("DiracDelta(x^2 + y^2 - a)", "-oo"), ("DiracDelta(x + y - a)/sqrt(x*y)", 0)]
)
def test_the_parameter_at_which_an_impulse_shrinks_to_a_point_is_left_out(integrand, low):
    result = symint.integrate(integrand, ("x", low, "oo"), ("y", low, "oo"), using=["rules"], timeout=30)
    assert [claimed(result, a=a) for a in (-1, 0, 2)] == [0, None, pytest.approx(3.14159265358979)]


@pytest.mark.parametrize(
    ("integrand", "assume", "value"),
    [
        ("x*Abs(acot(a))", ["a <= 0"], 0.785398163397448),
        ("x*Abs(acot(-a^2))", [], 0.785398163397448),
        ("Abs(acot(-floor(x)^2))", [], 1.5707963267949),
    ],
)
def test_the_sign_of_a_function_allows_for_its_own_value_at_zero(integrand, assume, value):
    assert claimed(solve(integrand, 0, 1, assume=assume), a=0) == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "operator"), [("sign(u)**2 - 1", "<"), ("sign(u)**2", "!="), ("sign(u**2) - 1", ">="), ("Eq(u, 0)", ">")]
)
def test_no_answer_forgets_that_a_sign_may_be_zero(text, operator):
    assert Assumptions.of().ask(Relation(formula(text, u=symbol("a")), operator)) is Truth.UNKNOWN


@pytest.mark.parametrize("summed", [infinite_sum, partial_sum])
def test_a_sum_does_not_lose_the_term_at_which_a_sign_is_zero(summed):
    with pytest.raises(UndecidedError):
        summed(formula("sign(u**2)/2**u", u=symbol("x")), Case(Assumptions.of(), {}))


def test_a_whole_number_that_quadrature_cannot_reach_is_not_taken_on_trust(monkeypatch):
    reach = Quadratures.at
    monkeypatch.setattr(
        Quadratures, "at", lambda self, setting, bits: None if 1 in setting.values() else reach(self, setting, bits)
    )
    monkeypatch.setattr("symint.verification.values.survey.MAX_DEPTH", 0)
    monkeypatch.setattr("symint.solving.definite.telescoping.MAX_SIZE", 0)  # A recurrence would prove this value.
    result = solve("(1 - cos(n*x))/(1 - cos(x))/pi", 0, "pi", assume=["n integer", "n > 0"])
    assert (claimed(result, n=1), claimed(result, n=3)) == (None, 3)


def test_an_inequality_that_is_not_real_proves_no_divergence():
    def status(condition):
        return symint.integrate(f"Piecewise((1, {condition}), (0, True))", ("x", "-oo", "oo"), using=["rules"]).status

    assert status("sqrt(x) < 1") in ("not_found", "timeout")
    assert status("x < 1") == "diverges"
