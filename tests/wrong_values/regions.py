"""Multiple integrals that invite another order, other coordinates or linear algebra, and equal single integrals."""

from tests.wrong_values.grammar import drawn, filled
from tests.wrong_values.problem import Problem, single

FAMILY, GAUSSIAN, OVER = "coordinates", "gaussian", "region"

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
# Each line has an integrand over the plane or over space, and then the single integral over the line that equals it.
_GAUSSIANS = """
    x**{bit}*exp(-{s}*x**2 - {k}*(y - {p}*x)**2) | x**{bit}*sqrt(pi/{k})*exp(-{s}*x**2)
    x*y*exp(-{k}*x**2 + 2*{p}*x*y - y**2) | {p}*sqrt(pi)*x**2*exp(({p}**2 - {k})*x**2)
    y**2*exp(-{p}*x**2 + {r}*x*y - y**2 + {q}*x) | sqrt(pi)*(2 + ({r}*x)**2)*exp(({r}**2/4 - {p})*x**2 + {q}*x)/4
    cos({p}*y)*exp(-{s}*x**2 - (y - x)**2) | sqrt(pi)*cos({p}*x)*exp(-{p}**2/4 - {s}*x**2)
    exp(-x**2 - y**2 + I*{p}*x*y + {r}*x) | sqrt(pi)*exp(-(1 + {p}**2/4)*x**2 + {r}*x)
    x**{i}*exp(-{s}*x**2 - y**2 - z**2 + y*z + {p}*x*y) | 2*pi*x**{i}*exp(({p}**2/3 - {s})*x**2)/sqrt(3)
    y*z*exp(-{k}*x**2 - (y - {p}*x)**2 - (z - y)**2) | pi*(1/2 + ({p}*x)**2)*exp(-{k}*x**2)
"""
# Each line has an integrand, the inequalities of a region, and then the single integral in x with its limits.
_REGIONS = """
    (x**2 + y**2)**{e} | x**2 + y**2 < {k} | pi*x**{e} | 0 | {k}
    (x**2 + y**2)**{e} | x**2 + y**2 > {k}, y > 0 | pi*x**{e}/2 | {k} | oo
    x**2*exp({r}*(x**2 + y**2)) | x**2 + y**2 < {p} | pi*x*exp({r}*x)/2 | 0 | Max(0, {p})
    1/(x**2 + y**2)**{i} | x**2 + y**2 > {p}, x**2 + y**2 < {k} | pi/x**{i} | Min({k}, Max(0, {p})) | {k}
    y*(x**2 + y**2)**{h} | x**2 + y**2 < {p}**2, y > x | sqrt(2)*x**(2*{h} + 2) | 0 | Abs({p})
    log(x**2 + y**2) | x**2 + y**2 < {p}**2, x > 0, y > 0 | pi*x*log(x) | 0 | Abs({p})
    ({k} - x**2 - y**2)**{e} | x**2 + y**2 < {k} | pi*x**{e} | 0 | {k}
    x**{i} | (x - {p})**2 + y**2 < {k}**2 | 2*(x + {p})**{i}*sqrt({k}**2 - x**2) | -{k} | {k}
    x**2 | x**2/{p}**2 + y**2 < 1 | 2*Abs({p})**3*x**2*sqrt(1 - x**2) | -1 | 1
    (x + y)**{e} | x > 0, y > 0, x + y < {q} | x**({e} + 1) | 0 | Max(0, {q})
    (x**2 + y**2 + z**2)**{e} | x**2 + y**2 + z**2 < {k} | 2*pi*x**({e} + 1/2) | 0 | {k}
    z**2*exp(-{p}*sqrt(x**2 + y**2 + z**2)) | z > 0 | 2*pi*x**4*exp(-{p}*x)/3 | 0 | oo
    z**{bit} | x**2 + y**2 < z, z < {p} | pi*x**({bit} + 1) | 0 | Max(0, {p})
"""


def _parts(table, random):
    return filled(drawn(table, random)[0], random).split(" | ")


def _over_space(text):
    return tuple((variable, "-oo", "oo") for variable in ("xyz" if "z" in text else "xy"))


def gaussian(random):
    integrand, reduced = _parts(_GAUSSIANS, random)
    return Problem(integrand, _over_space(integrand), reduced=single(reduced, "-oo", "oo"))


def over_region(random):
    integrand, region, *reduced = _parts(_REGIONS, random)
    return Problem(integrand, _over_space(region), reduced=single(*reduced), over=tuple(region.split(", ")))


def problem(random):
    integrand, *ends, reduced, low, high = _parts(_TEMPLATES, random)
    return Problem(integrand, (("x", *ends[:2]), ("y", *ends[2:])), reduced=single(reduced, low, high))
