"""Integrals of sums. The judge adds up a finite sum, and is given the closed form of an infinite one."""

from tests.wrong_values.grammar import filled
from tests.wrong_values.problem import single

FAMILY = "sum"

_FINITE = """
    Sum(x**j, (j, {bit}, {whole}))*{polynomial} | {start} | {end}
    Sum({wave}(j*x)/j**{bit}, (j, 1, n))*{polynomial} | 0 | {turn}
    Sum({wave}(j*x), (j, 0, n))*{wave2}({other}*x) | 0 | {turn}
    Sum(x**({p} + j), (j, {bit}, {i})) | 0 | {end}
    Sum(x**({p} - j), (j, 0, n)) | 0 | 1
    Sum(exp(-({p} + j)*x), (j, 0, {whole})) | 0 | oo
    Sum(1/(x + j + {p})**{i}, (j, 1, n)) | 0 | {end}
    Sum(Abs(x - j*{p}), (j, 1, {i})) | {start} | {end}
    Sum(j*x**(j - {i}), (j, 0, n)) | {share} | {end}
"""
# Each line has an integrand with its limits, its closed form, and the condition for its series to converge.
INFINITE = """
    x**{e}*Sum(exp(-j*{z}*x), (j, 1, oo)) | 0 | oo | x**{e}*exp(-{z}*x/2)/(2*sinh({z}*x/2)) | {z} > 0
    x**{e}*Sum((-1)**j*exp(-j*{z}*x), (j, 1, oo)) | 0 | oo | -x**{e}/(exp({z}*x) + 1) | {z} > 0
    x**{e}*Sum(j*exp(-j*{z}*x), (j, 1, oo)) | 0 | oo | x**{e}/(2*sinh({z}*x/2))**2 | {z} > 0
    x**{h}*Sum({p}**j*exp(-j*x), (j, 1, oo)) | 0 | oo | x**{h}*{p}/(exp(x) - {p}) | Abs({p}) <= 1
    Sum(({p}*x)**j, (j, 0, oo))*x**{bit} | 0 | {end} | x**{bit}/(1 - {p}*x) | Abs({p}*{end}) <= 1
    Sum(x**j/j, (j, 1, oo))*x**{bit} | 0 | {p} | -log(1 - x)*x**{bit} | Abs({p}) <= 1
    Sum((-x)**j, (j, 0, oo))*x**{e} | 0 | 1 | x**{e}/(1 + x) | True
    Sum(x**j, (j, 0, oo))*x**{e}*log(x)**{i} | 0 | 1 | x**{e}*log(x)**{i}/(1 - x) | True
    Sum(({p}*x)**j/factorial(j), (j, 0, oo))*exp(-{k}*x) | 0 | oo | exp(({p} - {k})*x) | True
    Sum(x**j/factorial(j), (j, 0, oo))*x**{e} | 0 | {end} | exp(x)*x**{e} | True
    Sum({p}**j*cos(j*x), (j, 0, oo)) | 0 | {turn} | (1 - {p}*cos(x))/(1 - 2*{p}*cos(x) + {p}**2) | Abs({p}) < 1
    Sum(cos(j*x)/j**2, (j, 1, oo))*{wave}(n*x) | 0 | pi | (pi**2/6 - pi*x/2 + x**2/4)*{wave}(n*x) | True
    Sum(sin(j*x)/j, (j, 1, oo))*{p} | 0 | {end}/2 | {p}*(pi - x)/2 | True
    Sum(exp(-j*{z}*x) - 2*exp(-2*j*{z}*x), (j, 1, oo)) | 0 | oo | 1/(exp({z}*x) + 1) | {z} > 0
    {p}*Sum(x**j - x**(j + 1), (j, 0, oo)) | {start}/3 | 1 | {p} | True
"""


def problem(random):
    line = random.choice([*_FINITE.strip().splitlines(), *INFINITE.strip().splitlines()])
    integrand, low, high, *rest = filled(line.strip(), random).split(" | ")
    if not rest:
        return single(integrand, low, high)
    return single(integrand, low, high)._replace(reduced=single(rest[0], low, high), exists=rest[1])
