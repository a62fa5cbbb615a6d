"""Declared symbols, unknown functions, the gamma functions, SymPy's constants, and letters with two readings."""

import pytest
import sympy

import symint
from symint.core.syntax.parser import parse
from symint.core.syntax.printing import to_latex, to_text
from symint.core.syntax.vocabulary import Vocabulary
from tests.support import data_rows, run_symint

x, y, f = sympy.Symbol("x"), sympy.Symbol("y"), sympy.Function("f")
FUNCTIONS = Vocabulary(functions=frozenset("fg"))


def read(text, variable=None, **options):
    return symint.integrate(text, variable, using=["rules"], **options)


@pytest.mark.parametrize(
    ("text", "variable", "name", "reading"),
    [
        ("(d+e*x)^2", "x", "e", "(d + E*x)**2"),
        ("1 + e cos x", "x", "e", "E*cos(x) + 1"),
        ("I^2*R*exp(-t)", "t", "I", "I**2*R*exp(-t)"),
        ("V - I*R*t", "t", "I", "V - I*R*t"),
        ("exp(-E/(k*T))", "k", "E", "exp(-E/(k*T))"),
        ("exp(-t/RC)", "t", "RC", "exp(-t*C/R)"),
        ("exp(j*x)", "x", "j", "exp(j*x)"),
    ],
)
def test_a_likely_parameter_gets_the_usual_reading_and_a_warning(text, variable, name, reading):
    result = read(text, variable)
    assert result.integrand == reading
    assert any("symbols=" in each["message"] for each in result.warnings)
    declared = read(text, variable, symbols=[name])
    assert (declared.warnings, name in parse(declared.integrand, [name]).symbols) == ([], True)


@pytest.mark.parametrize(
    "text", ["x e^x", "exp(I*x)", "A*exp(I*k*x)", "e^(-a x)", "x^e + e^x", "e^2*x", "a + I*a*x", "%e*a*x", "1/(x + I)"]
)
def test_a_likely_constant_is_read_quietly(text):
    assert [each for each in read(text).warnings if each["code"] == "ambiguous_name"] == []


@pytest.mark.parametrize(
    ("text", "symbols", "answer"),
    [
        ("(d + e x)^2", "e", "(e*x + d)**3/(3*e)"),
        ("I^2*R*exp(-t)", "I, R", "-I**2*R*exp(-t)"),
        ("sin e x + %e", ["e"], "E*x - cos(e*x)/e"),
        ("gamma(1 + x)", ["gamma"], "gamma*x*(x + 2)/2"),
        ("En*x", [sympy.Symbol("En")], "En*x**2/2"),
        ("I*%i", ["I", "x"], "sqrt(-1)*I**2/2"),
        (r"\hbar x + ħ", [], "hbar*x*(x + 2)/2"),
    ],
)
def test_symbols(text, symbols, answer):
    result = read(text, symbols=symbols)
    assert symint.verify(text, answer, result.variable, symbols=symbols).verdict == "proved"
    assert symint.verify(text, result.antiderivative, result.variable, symbols=symbols)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("f'(x) exp(f(x))", "exp(f(x))"),
        ("x f''(x)", "x*Derivative(f(x), x) - f(x)"),
        ("f'(x) g(x) + f(x) g'(x)", "f(x)*g(x)"),
        ("(f'(x) g(x) - f(x) g'(x))/g(x)^2", "f(x)/g(x)"),
        ("f''(2x + 1)", "Subs(Derivative(f(z), z), z, 2*x + 1)/2"),
        ("Derivative(f(x), (x, 2))*diff(f(x), x)", "Derivative(f(x), x)**2/2"),
        (r"f^{\prime}(x) f^2(x)", "f(x)**3/3"),
        ("Derivative(f(x, y), x, y)", "Derivative(f(x, y), y)"),
        ("f(a)*x", "f(a)*x**2/2"),
        ("exp(x)*g(x)", None),
    ],
)
def test_unknown_functions(text, answer):
    result = symint.integrate(text, "x", functions=["f", "g"])
    assert (result.antiderivative, result.verification, result.warnings) == (answer, answer and "proved", [])
    if answer:
        assert sympy.simplify(result.to_sympy().diff(x) - sympy.sympify(result.integrand).doit()) == 0
    expression = parse(text, vocabulary=FUNCTIONS)
    assert [parse(show(expression), vocabulary=FUNCTIONS) for show in (to_text, to_latex)] == [expression] * 2


def test_what_holds_for_some_functions_only_is_not_accepted():
    assert symint.verify("f'(x)", "f(x) + x", functions="f").verdict == "refuted"
    assert not symint.verify("Abs(f(x)^2 + f(x) + 1/5)*f'(x)", "f(x)^3/3 + f(x)^2/2 + f(x)/5", functions="f")


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("foo(x)", {}, "'foo'.*functions="),
        ("γ(x)", {}, "'gamma'.*functions="),  # noqa: RUF001
        ("f'(x)", {}, "functions="),
        ("f x", {"functions": "f"}, "needs an argument"),
        ("f'(x, y)", {"functions": "f"}, "one argument"),
        ("Derivative(Heaviside(x), x)", {}, "delta"),
        ("Derivative(f(x), (x, 1000))", {"functions": "f"}, "at most"),
        ("x", {"symbols": "a", "functions": "a"}, "both"),
        ("x", {"symbols": ["2a"]}, "names such as"),
        ("x", {"symbols": [3]}, "symbols must be"),
        ("x*gamma(-1)", {}, "division by zero"),
        ("x!!", {}, "double factorial"),
        ("polygamma(x, 2)", {}, "argument 1"),
    ],
)
def test_refuses(text, options, cause):
    with pytest.raises(symint.InputError, match=cause) as raised:
        symint.verify("1", text, "x", **options)
    assert "'*'" not in raised.value.message


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("x*gamma(5)", "12*x**2"),
        ("gamma(1/2)", "sqrt(pi)*x"),
        ("binomial(x, 2)", "x**3/6 - x**2/4"),
        (r"n! \binom{n}{k} x", "factorial(n)*binomial(n, k)*x**2/2"),
        ("gamma(x)*digamma(x)", "gamma(x)"),
        ("x^n/factorial(n)", "x**(n + 1)/gamma(n + 2)"),
    ],
)
def test_gamma_functions(text, answer):
    difference = read(text, "x").to_sympy() - sympy.sympify(answer)
    assert abs(difference.subs({"n": 2.5, "k": 1.25, "x": 0.75})) < 1e-12


@pytest.mark.parametrize(
    "constant",
    [f(y), sympy.IndexedBase("c")[1], sympy.besselj(0, y), sympy.EulerGamma, f(y).diff(y), sympy.Sum(y, (y, 1, 9))],
)
def test_whatever_is_free_of_the_variable_is_a_constant(constant):
    result = symint.integrate(constant * sympy.cos(x), x)
    assert (result.to_sympy(), result.conditions) == (constant * sympy.sin(x), [])


def test_a_constant_is_never_taken_for_the_variable():
    assert symint.integrate(sympy.EulerGamma * y).to_sympy() == sympy.EulerGamma * y**2 / 2
    for options in ({}, {"symbols": "a"}):
        with pytest.raises(symint.InputError) as raised:
            symint.integrate(sympy.mathieus(sympy.Symbol("a"), 1, y), **options)
        assert raised.value.code == "ambiguous_variable"


def test_a_constant_keeps_its_value():
    assert symint.integrate(1 / (x**2 + sympy.zeta(3)), x).conditions == []
    assert symint.verify(sympy.zeta(2, evaluate=False), sympy.pi**2 * x / 6, x).verdict != "refuted"


def test_a_sympy_function_needs_no_declaring():
    assert symint.integrate(f(2 * x).diff(x) * f(2 * x)).to_sympy() == f(2 * x) ** 2 / 2
    assert symint.verify(f(x).diff(x) * f(y), "f(x)*f(y)", x).verdict == "proved"
    assert [each["code"] for each in symint.integrate(abs(f(x)) * f(x).diff(x)).warnings] == ["assumed_real"]


def test_the_commands_take_both_options(tmp_path):
    options = ["--symbols", "e", "--functions", "f"]
    assert run_symint("integrate", "e f'(x)", *options).stdout == "e*f(x)\n"
    assert run_symint("verify", "e f'(x)", "e f(x)", *options).stdout == "proved\n"
    (tmp_path / "in.csv").write_text("integrand\ne f'(x)\n")
    assert run_symint("batch", tmp_path / "in.csv", "--output", tmp_path / "out.csv", *options).returncode == 0
    assert ",e*f(x)," in (tmp_path / "out.csv").read_text()


def test_the_reported_functions_are_read():
    for row in data_rows("reported_functions.csv"):
        (result,) = symint.integrate_many([row["integrand"]], row["variable"], functions="g", timeout=0.01)
        assert result.status != "invalid", row["id"]
