"""Integral transforms. Values are compared with mpmath's quadrature, and distributions are tried on a Gaussian."""

from random import Random

import mpmath
import pytest
import sympy

import symint
from symint import sympy as stand_in
from tests import sympy_referee
from tests.support import run_symint
from tests.wrong_values.complexes import judge, quadrature

PATIENT = {"timeout": 60}


@pytest.mark.parametrize(
    ("kind", "function", "conditions"),
    [
        ("laplace", "t*sin(a*t)", ["re(s) > 0"]),
        ("laplace", "t**2*Heaviside(t - 2) + cosh(t)", ["re(s) > 1"]),
        ("laplace", "exp(-t)*(1 - cos(t))/t", ["re(s) > -1"]),
        ("fourier", "x*exp(-Abs(x - 1))", []),
        ("inverse_laplace", "(s + 3)/((s + a)**2*(s**2 + 4)**2)", []),
        ("inverse_laplace", "1/(s**2 + s + a)", ["a != 1/4"]),
        ("inverse_laplace", "(1 - exp(-s))/(s**3 + 2)", []),
        ("inverse_laplace", "log((s + a)/(s + 2))", []),
        ("inverse_laplace", "exp(-2*sqrt(s))/s", []),
        ("inverse_laplace", "1/(s*sqrt(s + 1))", []),
    ],
)
def test_a_transform_agrees_with_quadrature(kind, function, conditions):
    result = symint.transform(kind, function, **PATIENT)
    assert result.conditions == conditions
    assert judge([kind, function], result, Random(0), settings=1) == "right"


@pytest.mark.parametrize(
    ("arguments", "assume", "value", "conditions"),
    [
        (("inverse_laplace", "1/(s^2 + a^2)", "s", "t"), "a complex", "sin(a*t)/a", ["a != 0"]),
        (("inverse_laplace", "exp(-a p)/p", "p", "x"), (), "Heaviside(x - a)", ["a >= 0"]),
        (("inverse_laplace", "s^2/(s + 1)"), (), "DiracDelta(t, 1) - DiracDelta(t) + exp(-t)", []),
        (("laplace", "DiracDelta(t) + DiracDelta(t + 1) + DiracDelta(t - 2, 1)"), (), "1 + s*exp(-2*s)", []),
        (("laplace", "t^n exp(a t)"), "a complex", "gamma(n + 1)*(s - a)**(-n - 1)", ["n > -1", "re(a) < re(s)"]),
        (("laplace", "floor(t)"), (), "1/(s*(exp(s) - 1))", ["re(s) > 0"]),
        (("mellin", "1/(1 + x)"), (), "pi*csc(pi*s)", ["re(s) > 0", "re(s) < 1"]),
        (("mellin", "exp(-1/x^2)"), (), "gamma(-s/2)/2", ["re(s) < 0"]),
        (("fourier", "1/(x^2 + a^2)"), "a > 0", "pi*exp(-a*Abs(k))/a", []),
        (("inverse_fourier", "pi DiracDelta(k) + 1/(I k)"), (), "Heaviside(x)", []),
    ],
)
def test_the_pairs_of_a_table(arguments, assume, value, conditions):
    result = symint.transform(*arguments, assume=assume, **PATIENT)
    assert (sympy.sympify(result.value), result.conditions) == (sympy.sympify(value), conditions)


@pytest.mark.parametrize(
    "function", ["x**2 + cos(2*x)", "x*sin(x)", "Heaviside(x - 1)", "sign(x)", "1/x", "erf(x) + 2"]
)
def test_a_distribution_acts_on_a_gaussian_as_it_should(function):
    """The transform applied to g equals the function applied to the transform of g."""
    x, k = sympy.symbols("x k")
    gaussian, image = sympy.exp(-((k - 1) ** 2)), sympy.sqrt(sympy.pi) * sympy.exp(-sympy.I * x - x**2 / 4)

    def principal_value(integrand):
        return quadrature(integrand + integrand.subs(x, -x), sympy.S.Zero, sympy.oo)

    found = 0
    for term in sympy.Add.make_args(
        sympy.expand(sympy.sympify(symint.transform("fourier", function, **PATIENT).value))
    ):
        if impulses := term.atoms(sympy.DiracDelta):
            argument, order = (*(impulse := impulses.pop()).args, 0)[:2]
            found += complex((-1) ** order * (term / impulse * gaussian).diff(k, order).subs(k, k - argument))
        else:
            found += principal_value((term * gaussian).subs(k, x))
    assert mpmath.almosteq(found, principal_value(sympy.sympify(function) * image), 1e-8)


@pytest.mark.parametrize(
    ("kind", "function"), [("laplace", "1/t"), ("inverse_laplace", "exp(s)/s"), ("fourier", "exp(x)")]
)
def test_what_has_no_transform_gets_none(kind, function):
    assert symint.transform(kind, function, timeout=10).value is None


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("hilbert", "t"), "kind must be"),
        (("laplace", "s t", "t", "s"), "in use"),
        (("laplace", "t", "t", "t"), "in use"),
        (("laplace", "t", "t", "s + 1"), "cannot name a variable"),
        (("laplace", "t", ("t", 0, 1)), "must be a name"),
        (("laplace", "sin(t"), r"\("),
    ],
)
def test_bad_input_is_refused(arguments, cause):
    with pytest.raises(symint.InputError, match=cause):
        symint.transform(*arguments)


def test_roots_without_a_formula_are_summed():
    value = symint.transform("inverse_laplace", "s/(s^3 + s + 1)^2", **PATIENT).to_sympy()
    truth = mpmath.invertlaplace(lambda s: s / (s**3 + s + 1) ** 2, 1)
    assert complex(value.subs(*value.free_symbols, 1).evalf()) == pytest.approx(float(truth))


def test_the_command():
    done = run_symint("transform", "laplace", "exp(-2x)", "--to", "p")
    assert (done.returncode, done.stdout) == (0, "1/(p + 2)\nprovided that re(p) > -2\n")


def test_the_stand_ins_have_sympys_conventions():
    (s, t, c), (x, k) = sympy.symbols("s t c"), sympy.symbols("x k", real=True)
    exp, f = sympy.exp, sympy.Function("f")
    assert stand_in.laplace_transform(t * exp(c * t), t, s, **PATIENT) == ((s - c) ** -2, sympy.re(c), True)
    assert stand_in.laplace_transform(f(t).diff(t), t, s, noconds=True) == s * sympy.LaplaceTransform(f(t), t, s) - f(0)
    assert stand_in.inverse_laplace_transform(1 / (s + 2), s, t, **PATIENT) == exp(-2 * t) * sympy.Heaviside(t)
    assert isinstance(
        stand_in.inverse_laplace_transform(1 / (s - 2), s, t, 0, **PATIENT), sympy.InverseLaplaceTransform
    )
    assert stand_in.fourier_transform(exp(-sympy.pi * x**2), x, k, **PATIENT) == exp(-sympy.pi * k**2)
    assert stand_in.fourier_transform(exp(2 * sympy.pi * sympy.I * x), x, k, **PATIENT) == sympy.DiracDelta(k - 1)
    assert stand_in.inverse_fourier_transform(sympy.DiracDelta(k - 1), k, x, **PATIENT) == exp(
        2 * sympy.pi * sympy.I * x
    )
    assert stand_in.mellin_transform(exp(-x), x, s, **PATIENT) == (sympy.gamma(s), (0, sympy.oo), True)


def test_no_condition_contradicts_an_assumption_on_the_imaginary_part():
    assert "a real" not in symint.transform("fourier", "1/(x - a)", assume="im(a) > 0", timeout=0.5).conditions
    assert symint.transform("laplace", "DiracDelta(t - a)", assume="im(a) > 0", timeout=0.5).status != "solved"


def test_a_stand_in_leaves_what_has_no_value():
    x, s, n = sympy.symbols("x s n")
    for function, place in ((sympy.exp(-abs(x)), sympy.I), (sympy.Heaviside(x), 0)):
        assert stand_in.fourier_transform(function, x, place, **PATIENT) == sympy.FourierTransform(function, x, place)
    slope = sympy.Derivative(sympy.Function("f")(x), (x, n))
    assert stand_in.laplace_transform(slope, x, s, noconds=True) == sympy.LaplaceTransform(slope, x, s)


@pytest.mark.parametrize(
    ("function", "given", "right"),
    [
        ("laplace_transform", "exp(-x)", "1/(y + 1)"),
        ("inverse_laplace_transform", "1/(x + 1)", "exp(-y)*Heaviside(y)"),
        ("mellin_transform", "x*exp(-x)", "gamma(y + 1)"),
        ("fourier_transform", "x*exp(-pi*x**2)", "-I*y*exp(-pi*y**2)"),
    ],
)
def test_the_referee_blames_sympy_only_if_quadrature_sides_with_the_stand_in(function, given, right):
    given, right, x, y = sympy.sympify([given, right, "x", "y"])
    pairs = ((right, 2 * right), (2 * right, right), (2 * right, 3 * right))
    verdicts = [sympy_referee.verdict(function, (given, x, y), {"noconds": True}, *pair) for pair in pairs]
    assert verdicts == ["SymPy is wrong", "wrong", "wrong"]


def test_the_referee_settles_a_definite_integral_by_quadrature():
    given, right, t, y = sympy.sympify(["exp(2*t)", "exp(2*y)/2", "t", "y"])
    pairs = ((right, right + 1), (right + 1, right))
    verdicts = [sympy_referee.verdict("integrate", (given, (t, -sympy.oo, y)), {}, *pair) for pair in pairs]
    assert verdicts == ["SymPy is wrong", "wrong"]


def test_a_function_that_is_not_analytic_has_no_inverse_laplace_transform():
    assert symint.transform("inverse_laplace", "1/Abs(s - 50)", "s", "t").status == "not_found"
