"""The ways that people and other systems write an integral."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import symint
from symint import InputError
from symint.core.syntax.parser import parse, parse_integral
from symint.core.syntax.printing import to_latex, to_text
from symint.verification.problem import read_problem
from tests import oracle
from tests.support import data_rows, texts

# Each line is what is typed, `=>`, and what it means. A name after `@` is the variable that the text gives.
CLEAR = r"""
sin 2x cos 3x => sin(2*x)*cos(3*x)
sin x^2 + ln x + 1 => sin(x**2) + log(x) + 1
sin x/x => sin(x)/x
sin x e^x => sin(x)*exp(x)
e^sin x => exp(sin(x))
ln ln x => log(log(x))
cos n pi x => cos(n*pi*x)
sin 2(x + 1) => sin(2*(x + 1))
sin x (1 + x) => sin(x)*(1 + x)
sin^2x cos^3(x) => sin(x)**2*cos(x)**3
tan^n(x) => tan(x)**n
tanh^-1(x) + sin^-2 x => atanh(x) + sin(x)**-2
xsinxcos2x => x*sin(x)*cos(2*x)
sinhx + arcsinx => sinh(x) + asin(x)
log_2 x + log_{10}(x) + log_b^2 x => log(x, 2) + log(x, 10) + log(x, b)**2
ln|sec x + tan x| => log(Abs(sec(x) + tan(x)))
x|x| + ||x| - 1| => x*Abs(x) + Abs(Abs(x) - 1)
|(2|x|) - 1| => Abs(2*Abs(x) - 1)
2[x + {1 - x}^2] => 2*(x + (1 - x)**2)
x⁻¹ + sin²x + cos⁻¹x + e⁻²ˣ => x**-1 + sin(x)**2 + acos(x) + exp(-2*x)
½x + 1¾ => x/2 + 7/4
√(1 − x²) ÷ ∛x => sqrt(1 - x**2)/cbrt(x)
𝑥 × 𝑒^𝑥 + ω₁ + log₂x => x*exp(x) + omega_1 + log(x, 2)
（x＋１）⋅ϕ => (x + 1)*phi
\[ \dfrac{\ln x}{x} \] => log(x)/x
\frac12 x + \sqrt[3]{x}^2 + \sqrt x => x/2 + cbrt(x)**2 + sqrt(x)
\sin\frac{\pi x}{2} \cdot \cos\omega t => sin(pi*x/2)*cos(omega*t)
\sin^{2}{\left(x \right)} \operatorname{atan}{\left(x \right)} => sin(x)**2*atan(x)
\left| x \right| \lvert a\rvert \bigl(x\bigr) \left\{x + 1\right\} => Abs(x)*Abs(a)*x*(x + 1)
a_1x + a_{12}x^{2} + \theta_0 => a_1*x + a_12*x**2 + theta_0
\mathrm{e}^{\mathrm{i} x} => exp(I*x)
Log[2, x] Sqrt[1 - x^2] Exp[-Pi \[Alpha] x] => log(x, 2)*sqrt(1 - x**2)*exp(-pi*alpha*x)
1.5*^-3 ArcCosh[x] + Power[x, 2] => 3*acosh(x)/2000 + x**2
%i*signum(x) + %e^x; => I*sign(x) + exp(x)
np.power(x, 2)*numpy.arctan(x)*math.pi/np.e => x**2*atan(x)*pi/E
np.log1p(x) + np.cbrt(x) => log(1 + x) + sign(x)*Abs(x)**(1/3)
x.^2 .* x./2 => x**2*x/2
dx/(1 + x^2) => 1/(1 + x**2) @x
x dx/(1 + x) => x/(1 + x) @x
∫dt => 1 @t
∫ sinxdx => sin(x) @x
∫ a t d t => a*t @t
\int dy\, y^2 => y**2 @y
\int \frac{u\,\mathrm{d}u}{a + u} => u/(a + u) @u
\int \sin\theta \, d\theta => sin(theta) @theta
integrate(a*t, t); => a*t @t
Integral(log(u, 2), u) => log(u, 2) @u
integrate(x + 1) => x + 1
integral of (x + 1)(x - 1) dx => (x + 1)*(x - 1) @x
d x => d*x
x1*x2 => x1*x2
3.*x + 1. => 3*x + 1
1/2/3 => 1/6
"""
DOUBTFUL = r"""
xe^x => x*exp(x)
ax^2 + bx + c => a*x**2 + b*x + c
sin(c + dx) => sin(c + d*x)
c + dx => c + d*x
∫ (a + dx^3) dx => a + d*x**3 @x
x*dt => x @t
sin x/2 => sin(x)/2
sin 2*x => sin(2)*x
sin x y => sin(x)*y
log2x => log(2*x)
ln^-1 x => 1/log(x)
x^1/2 => x/2
√2x => sqrt(2)*x
2\frac{1}{2}x => x
|2|x|+1| => Abs(2)*x*Abs(1)
3x2 + x => 3*x2 + x
x2 => x2
3. x^2 => 3*x**2
01/02/2024 => 1/4048
2024-01-02 => 2021
ln(1,5*x) => log(1, 5*x)
e^(i x) => exp(i*x)
x[0] + 1 => x*0 + 1
distance*x => distance*x
"""
REFUSED = r"""
\int_0^1 x\,dx => limits
∫₀¹ x dx => limits
Integrate[x, {x, 0, 1}] => limits
integrate(x, (x, 0, 1)) => limits
integrate(x, x, 0, 1) => limits
integrate x from 0 to 1 => limits
∫ x dx + 1 => one integral
∫∫ x y dx dy => one integral
x∫ x dx => one integral
d/dx x^2 => derivatives
\frac{dy}{dx} => derivatives
y = x^2 => no '='
a_{nx} => could be a product
mathieuc(x) => unknown function
Gi(x) => unknown function
sin2(x) => unknown function
np.unwrap(x) => unknown function
ArcSin[x, 2] => number of arguments
\foo{x} => unknown command
\frac{x} => ends too early
(x] => unexpected ']'
|x => never closed
x² 2 => operator is missing
x② => unexpected character
\infty x => not a finite number
"""


def cases(table):
    return [tuple(part.strip() for part in line.split(" => ")) for line in table.strip().splitlines()]


@pytest.mark.parametrize(
    ("typed", "meaning", "warns"), [(*case, table is DOUBTFUL) for table in (CLEAR, DOUBTFUL) for case in cases(table)]
)
def test_reads(typed, meaning, warns):
    warnings, (expected, _, variable) = [], meaning.partition(" @")
    expression, named = parse_integral(typed, warnings=warnings)
    assert (to_text(expression), named) == (to_text(parse(expected)), variable or None)
    assert bool(warnings) == warns, warnings


@pytest.mark.parametrize(("typed", "cause"), cases(REFUSED))
def test_refuses(typed, cause):
    with pytest.raises(InputError, match=cause):
        parse_integral(typed)


def test_the_outside_sample():
    for row in data_rows("spellings.csv"):
        if row["expect"] == "refuse":
            with pytest.raises(InputError):
                read_problem(row["typed"], None, ())
            continue
        problem = read_problem(row["typed"], None, ())
        assert (problem.variable, bool(problem.warnings)) == (row["variable"], row["expect"] == "warn"), row
        assert oracle.same_value(row["means"], to_text(problem.integrand), {row["variable"]: 0.37}), row


def test_a_differential_must_agree_with_the_variable():
    assert symint.verify("a t dt", "a t^2/2").accepted
    with pytest.raises(InputError, match="over t, but the variable is a"):
        symint.integrate("a t dt", "a")


NAMES = (
    "x",
    "x",
    "a",
    "d",
    "e",
    "i",
    "b1",
    "b_1",
    "theta",
    "v_max",
    "mass",
    "2",
    "13",
    "(-3)",
    "(5/12)",
    "pi",
    "I",
    "E",
)


@given(texts(leaves=NAMES, max_leaves=8), st.sampled_from([to_text, to_latex]), st.sampled_from([(), ("e",)]))
def test_whatever_is_printed_reads_back(text, show, declared):
    expression = parse(text, declared)
    again, variable = parse_integral(show(expression), expression.symbols.intersection(declared))
    values = {name: 0.3 + index / 7 for index, name in enumerate(sorted(expression.symbols))}
    assert (again.symbols, variable) == (expression.symbols, None)
    assert again is expression or oracle.same_value(to_text(expression), to_text(again), values)
