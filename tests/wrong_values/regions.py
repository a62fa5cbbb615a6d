"""Double integrals that invite another order or other coordinates, each with an equal single integral."""

from tests.wrong_values.grammar import filled
from tests.wrong_values.problem import Problem, single

FAMILY = "coordinates"

# Each line has an integrand, the limits of x and of y, and then the single integral in x with its limits.
_TEMPLATES = """
    {wave}({p}*(x**2 + y**2)) | 0 | sqrt({k}**2 - y**2) | 0 | {k} | pi*x*{wave}({p}*x**2)/2 | 0 | {k}
    (x**2 + y**2)**{p} | -sqrt({k}**2 - y**2) | sqrt({k}**2 - y**2) | -{k} | {k} | 2*pi*x**(2*{p} + 1) | 0 | {k}
    x**2/(x**2 + y**2 + {p}**2) | 0 | sqrt(1 - y**2) | -1 | 1 | pi*x**3/(2*(x**2 + {p}**2)) | 0 | 1
    exp({r}*(x**2 + y**2)) | 0 | sqrt({p}**2 - y**2) | 0 | {p} | sign({p})*pi*x*exp({r}*x**2)/2 | 0 | Abs({p})
    exp(-{p}*sqrt(x**2 + y**2))*x**2 | -oo | oo | 0 | oo | pi*x**3*exp(-{p}*x)/2 | 0 | oo
    1/(x**2 + y**2 + {k})**{p} | 0 | oo | 0 | oo | pi*x/(2*(x**2 + {k})**{p}) | 0 | oo
    exp(-{s}*x**2 + {p}*x*y - {k}*y**2) | -oo | oo | -oo | oo | sqrt(pi/{k})*exp(({p}**2/(4*{k}) - {s})*x**2) | -oo | oo
    y*sqrt({k} + x**3) | y | {p} | 0 | {p} | x**2*sqrt({k} + x**3)/2 | 0 | {p}
    exp({p}*x/(x + y)) | 0 | {k} - y | 0 | {k} | {k}**2*exp({p}*x)/2 | 0 | 1
    Heaviside({p} - x**2 - y**2)*exp(-x**2 - y**2) | -oo | oo | -oo | oo | pi*Heaviside({p} - x)*exp(-x) | 0 | oo
"""


def problem(random):
    line = random.choice(_TEMPLATES.strip().splitlines()).strip()
    integrand, *ends, reduced, low, high = filled(line, random).split(" | ")
    return Problem(integrand, (("x", *ends[:2]), ("y", *ends[2:])), reduced=single(reduced, low, high))
