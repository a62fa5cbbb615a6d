"""Templates for recurrences, differential equations and defining integrals."""

FAMILIES = {
    "recurrence": """
        legendre({whole}, x)*legendre({other}, x)*{polynomial} | -1 | 1
        legendre({whole}, x)**2*x**{i} | -1 | 1
        legendre(n, x)*x**{i} | 0 | 1
        legendre(n, x)*{polynomial} | {start} | {end}
        chebyshevt({whole}, x)*chebyshevt({other}, x)/sqrt(1 - x**2) | -1 | 1
        chebyshevu(n, x)*chebyshevu(m, x)*sqrt(1 - x**2)*{polynomial} | -1 | 1
        hermite({whole}, x)*hermite(n, x)*exp(-x**2)*x**{i} | -oo | oo
        hermite(n, x)*exp(-{k}*x**2) | -oo | oo
        laguerre({whole}, x)*exp(-{s}*x)*{polynomial} | 0 | oo
        laguerre(n, x)*laguerre({other}, x)*exp(-x)*x**{i} | 0 | oo
        sin({whole}*x)/sin(x) | 0 | {turn}
        (sin({whole}*x)/sin(x))**2 | 0 | {turn}
        (1 - cos(n*x))/(1 - cos(x)) | 0 | {turn}
        log(2*sin(x/2))*{wave}({whole}*x) | 0 | pi
        cos(n*x)/({p} + cos(x)) | 0 | pi
        {wave}(x)**({whole})*{wave2}(n*x) | 0 | {turn}
        {wave}(x)**({whole}) | 0 | {turn}
        (1 - x**2)**({whole})*{polynomial} | -1 | 1
        ({p} + cos(x))**n | 0 | pi
    """,
    "differential equation": """
        exp(-{p}*x**2)/(x**2 + {k}) | 0 | oo
        exp(a*x**2)*{polynomial}/(x**2 + 1) | 0 | 1
        exp(-{k}*x**2)*{wave}(a*x)*{polynomial} | 0 | oo
        exp(-{s}*x)*sin(a*x)/x | 0 | oo
        {wave}(a*{wave2}(x))*cos({i}*x) | 0 | pi
        exp(a*cos(x))*{wave}(a*sin(x)) | 0 | {turn}
        exp(-{k}*x**2)*{polynomial}/((x - {p})**2 + {s}) | -oo | oo
    """,
    "defining integral": """
        x**({p})*(1 - x**{i})**({q}) | 0 | 1
        x**({p})/({s} + x**{k})**({q}) | 0 | oo
        x**({p})*exp(-{q}*x**({r})) | 0 | oo
        sin(x)**({p})*cos(x)**{i} | 0 | {turn}
        (x + {k})**({p})*({end} - x)**({q}) | -{k} | {end}
        x**({p})*exp(-{q}*x)/(exp({k}*x) + 1) | 0 | oo
        x**({p})/(exp({s}*x) - 1) | 0 | oo
        exp({p}*x)/cosh({k}*x)**({s}) | -oo | oo
        x**({p})*(-log(x))**({q}) | 0 | 1
    """,
}
