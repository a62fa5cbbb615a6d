"""Seeded integrands with absolute values, roots, steps and up to three parameters, and the referee's report on each."""

import re
from random import Random

import symint
from tests.areas import referee
from tests.settings import parameters_in

# Each <name> is replaced by one of that name's patterns. A pattern that is listed twice is twice as likely.
GRAMMAR = {
    "integrand": [
        *["<smooth>*<step>"] * 5,
        *["<polynomial>*<periodic>", "exp(<c>*x)*<periodic>", "<periodic>"],
        *["<step>", "<step>*<kink>", "<step> + <smooth>*<kink>", "<scale>*<step>", "<scale> + <periodic>"],
        *["<composite>", "<composite>", "<root>", "<root>", "<polynomial>*<root>", "<angle>", "<scale>*<angle>"],
    ],
    "step": [
        *["<kink>"] * 3,
        *["Abs(<curve>)", "Abs(<curve>)", "sign(<curve>)", "sqrt((<curve>)**2)", "Heaviside(<curve>)"],
        *["Max(<curve>, <c>)", "Piecewise((<polynomial>, x < <c>), (<smooth>, True))"],
    ],
    "kink": [
        *["Abs(<line>)", "Abs(<line>)", "Abs(<line>)", "sign(<line>)", "sign(<line>)", "Heaviside(<line>)"],
        *["Max(<line>, <c>)", "Min(<line>, <line>)", "Piecewise((<c>, x < <c>), (<line>, True))"],
    ],
    "periodic": [
        *["floor(<line>)", "floor(<line>)", "floor(<line>)**2", "ceiling(<line>)", "(x - floor(x))**2"],
        *["Abs(<wave>)", "Abs(<wave>)", "sign(<wave>)", "Max(<wave>, 0)", "Abs(<wave>)**3", "Heaviside(<wave>)"],
        *["Abs(<wave> + <c>)", "Abs(<c>*sin(x) + <c>*cos(x))", "sqrt(1 + <wave>)", "sqrt(1 - cos(<line>))"],
    ],
    "curve": [
        *["<line>", "<quadratic>", "<quadratic>", "(<line>)*(<line>)", "x**3 + <c>*x", "x**3 + <c>"],
        *["exp(<c>*x) - <c>", "log(x) - <c>", "Abs(<line>) - <c>", "sqrt(x) - <c>"],
    ],
    "composite": [
        *["exp(<c>*Abs(<line>))", "sqrt(Abs(<line>))", "Abs(<line>)**n", "1/(<c> + Abs(<line>))", "sin(Abs(<line>))"],
        *["x**n*Abs(x)", "x**n*sign(<line>)", "(<line>)**n*Abs(x)", "Abs(<line>)/(x**2 + <c>)", "Abs(x)/x*<smooth>"],
        *["log(1 + Abs(<line>))", "exp(<c>*floor(x))", "x*exp(-Abs(<line>))", "Abs(<c>)*Abs(<line>)**3"],
    ],
    "root": [
        *["sqrt(<line>)", "1/sqrt(<quadratic>)", "sqrt(<quadratic>)", "sqrt(x**2*(<line>))", "sqrt(x**4 + <c>*x**2)"],
        *["x**m*sqrt(a**2 + 2*a*b*x + b**2*x**2)", "sqrt(x**2 + 2*a*x + a**2)", "((<line>)**2)**(1/3)"],
        *["sqrt(<c>*x**2)", "sqrt(<c>*x)*sqrt(<c>*x)", "sqrt((<line>)/(<line>))", "(<c>*x)**n", "(x**2)**n"],
        *["sqrt(a**2 - x**2)", "1/(x*sqrt(x**2 - a**2))", "sqrt(<c>*exp(x))", "sqrt(cosh(x) - 1)"],
    ],
    "angle": [
        *["1/(<c> + <wave>)", "1/(<c> + <c>*<wave>)", "1/(<c> + <wave>**2)", "<wave>**2/(2 + cos(x))"],
        *["acot(<line>)", "atan(<c>/(<line>))", "x*acot(<line>)", "atan(tan(<line>))", "asin(<wave>)"],
        *["(x**2 + <c>)/(x**4 + <c>*x**2 + 1)", "1/(<quadratic>)", "asec(<line>)", "atan((<line>)/(<line>))"],
    ],
    "smooth": ["<polynomial>", "<polynomial>", "<polynomial>", "exp(<c>*x)", "exp(-x)", "<wave>", "1/(x**2 + 1)"],
    "polynomial": ["x", "x", "x**2", "(<line>)", "<c>"],
    "wave": ["sin(x)", "cos(x)", "sin(<line>)", "cos(<line>)"],
    "quadratic": ["x**2 + <c>", "x**2 + <c>*x + <c>", "<c>*x**2 + <c>", "<c> - x**2"],
    "line": ["x", "x + <c>", "x - <c>", "<c>*x", "<c>*x + <c>"],
    "c": ["1", "1", "2", "3", "(-1)", "(-2)", "(1/2)", "9", "30", "(1/1000)", "a", "a", "a", "b", "b", "c"],
    "scale": ["10**12", "10**(-12)", "10**(-40)", "a"],
}
ASSUMPTIONS = ["{} > 0", "{} > 0", "{} < 0", "{} > 1", "{} integer"]
MAX_PARAMETERS = 3
OTHER_SOURCES = [["models", "fit"], ["sympy"]]  # each is asked alone, about one integrand in a hundred


def draw_integrand(random):
    text = "<integrand>"
    while "<" in text.replace(" < ", ""):
        text = re.sub(r"<(\w+)>", lambda found: random.choice(GRAMMAR[found[1]]), text)
    return text if len(parameters_in(text)) <= MAX_PARAMETERS else draw_integrand(random)


def run_case(seed, timeout, other_sources=()):
    """The integrand, its assumptions, the result and the referee's report."""
    random = Random(seed)
    integrand = draw_integrand(random)
    assume = [random.choice(ASSUMPTIONS).format(name) for name in parameters_in(integrand) if random.random() < 0.2]
    using = other_sources[seed % 100] if seed % 100 < len(other_sources) else ["rules"]
    (result,) = symint.integrate_many([integrand], "x", using=using, assume=assume, timeout=timeout)
    return integrand, assume, result, referee(integrand, result, random, assume)
