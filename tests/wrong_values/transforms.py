"""Transforms, each of which is judged as the integral that defines it."""

from types import SimpleNamespace

import symint
from tests.wrong_values.grammar import drawn, filled
from tests.wrong_values.problem import single, substituted

FAMILY = "transform"

# Each line has a kind and a function of x. Every Fourier integral here converges, or has no value as a distribution.
_TEMPLATES = """
    laplace | x**{e}*exp({r}*x)
    laplace | x**{bit}*besselj({v}, {k}*x)
    laplace | x**{bit}*besseli({bit2}, {p}*x)
    laplace | {incomplete}
    laplace | Heaviside(x - {p})*{weight}
    laplace | {wave}({p}*x)**{i}*x**{h}
    laplace | laguerre({i}, {p}*x)*x**{bit}
    mellin | {decaying}
    mellin | {cylinder}
    mellin | 1/({k} + x**{i})**{p}
    mellin | Heaviside({p} - x)*x**{h}*log(x)**{bit}
    fourier | x**{bit}*exp(-{k}*Abs(x - {p}))
    fourier | {polynomial}*exp(-{k}*x**2 + {p}*x)
    fourier | x**{bit}/((x - {p})**2 + {k})**{i}
    fourier | Heaviside({p} - Abs(x))*{polynomial}
    inverse_fourier | exp(-{k}*Abs(x))*{wave}({p}*x)
    slow: inverse_fourier | 1/(x + {p} + {r}*I)**{i}
    slow: inverse_fourier | 1/cosh({k}*x + {p})
    inverse_laplace | (x + {r})/((x + {p})**{i}*(x**2 + {q}))
    inverse_laplace | exp(-x/{k}/4)/(x*(x + {p})**{i})
    inverse_laplace | (x**2 + {p})**(-{i}/2)
    inverse_laplace | (x + {r})**{p}/x**{bit}
    inverse_laplace | exp(-{p}/x)/x**({i}/2)
    inverse_laplace | exp(-{p}*sqrt(x))/x**({bit}/2)
    inverse_laplace | 1/(sqrt(x)*(sqrt(x) + {p}))
"""
_INTEGRALS = {
    "laplace": ("({f})*exp(-{s}*x)", "0"),
    "inverse_laplace": ("({f})*exp(-{s}*x)", "0"),
    "mellin": ("({f})*x**({s} - 1)", "0"),
    "fourier": ("({f})*exp(-I*{s}*x)", "-oo"),
    "inverse_fourier": ("({f})*exp(I*{s}*x)/(2*pi)", "-oo"),
}


def problem(random):
    line, is_slow = drawn(_TEMPLATES, random)
    kind, function = filled(line, random).split(" | ")
    return single(function, 0, "oo")._replace(transform=kind, is_slow=is_slow)


def solve(problem, timeout):
    return symint.transform(problem.transform, problem.integrand, "x", "s", assume=problem.assume, timeout=timeout)


def as_integral(problem, result):
    """Returns the defining integral, and what the result claims about it. The parameter d gives the place s."""
    function, value, place = problem.integrand, result.value, "d"
    if problem.transform == "inverse_laplace":
        # The place lies to the right of every singular point of the templates.
        place = "(" + "*".join(["(11 + Abs(d))", *(f"(1 + Abs({name}))**2" for name in problem.parameters)]) + ")"
        function, value = substituted(value, {"s": "x"}), substituted(function, {"x": "s"})
    elif "fourier" not in problem.transform and len(function) % 2:
        place = "(d + I/2)"
    integrand, low = _INTEGRALS[problem.transform]
    value, *conditions = (substituted(each, {"s": place}) for each in (value, *result.conditions))
    claim = SimpleNamespace(status=result.status, value=value, decimal=None, conditions=conditions)
    return single(integrand.format(f=function, s=place), low, "oo", *problem.assume), claim
