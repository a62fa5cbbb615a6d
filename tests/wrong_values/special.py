"""Templates for special functions, and for the methods that integrate them.

The exponents are parameters, whose settings come close to each edge of convergence, or halves, which often lie on one.
A template that is marked as slow is drawn less often, and gets more time.
"""

FAMILIES = {
    "named function": """
        x**{e}*{cylinder} | 0 | oo
        x**{e}*{confluent} | 0 | oo
        x**{e}*{decaying} | 0 | oo
        x**{h}*exp(-{z}*x)*{cylinder} | 0 | oo
        x**{h}*exp(-{z}*x)*{confluent} | 0 | oo
        x**{h}*{cylinder} | 0 | {p}
        x**{h}*{confluent} | {start} | {p}
        {polynomial}*{incomplete} | {start} | {p}
        x**{e}*{incomplete} | 0 | oo
        exp(-{z}*x)*{incomplete} | 0 | oo
    """,
    "function of physics": """
        x**{i}*polylog({i2}, {p}*x) | 0 | 1
        polylog({order}, {p}*x)/x | 0 | 1
        x**{h}*polylog({order}, -exp(-{z}*x)) | 0 | oo
        lerchphi(x/{k}/4, {i}, {p})*x**{bit} | 0 | 1
        x**{e}*betainc({v} + 1, {k}, 0, x) | 0 | 1
        betainc({p}, {k}, 0, x)*{polynomial} | 0 | {share}
        owens_t({z}*x, {r})*x**{bit} | 0 | oo
        owens_t(x, {p})*x**{bit} | {start} | {end}
        owens_t({r}, x)*x**{bit} | 0 | {p}
        Ynm({i} + 1, {bit}, x, a)*Ynm({i2}, {bit}, x, {q})*sin(x) | 0 | pi
        Abs(Ynm(n, {bit}, x, a))**2*sin(x) | 0 | pi
        Ynm({i}, 1, {k}, x)*exp(-I*n*x) | 0 | {turn}
        KroneckerDelta(n, {other})*{weight} + {wave}(n*x) | 0 | {turn}
        x**{e}*jn({i}, {z}*x) | 0 | oo
        slow: x**2*jn({i}, {p}*x)*jn({i}, {k}*x) | 0 | {end}
        x**{i}*yn({bit}, {z}*x) | {k} | {p}
        x**{e}*hankel1({v}, {k}*x)*exp(-{z}*x) | 0 | oo
        x**({v} + 1)*hankel2({v}, {z}*x) | {share} | {p}
        {polynomial}*legenq({bit}, 0, x) | {start} | {p}
        x**{e}*{complete} | 0 | 1
        SingularityFunction(x, {p}, {bit})*SingularityFunction(x, {q}, {i}) | {start} | {end}
        atan2({wave}(x), {p})*{wave}(x) | 0 | {turn}
    """,
    "meijer half line": """
        x**{e}*exp(-{k}*x)*{cylinder} | 0 | oo
        x**{h}*exp(-{k}*x**2)*{cylinder} | 0 | oo
        x**{h}*{decaying}*{cylinder} | 0 | oo
        x**{h}*{decaying}*{decaying2} | 0 | oo
        x**{h}*{decaying}*{incomplete} | 0 | oo
        x**{h}*{decaying}*{wave}({z}*x) | 0 | oo
        slow: besselj({bit}, a*x)*{ripple}/x**{bit2} | 0 | oo
        x**{h}*besselj({v}, {z}*x)/(x**2 + {s})**{i} | 0 | oo
        slow: x**{e}*exp(-{k}*x)*besseli({bit}, {k}*x) | 0 | oo
        slow: x**{i}*besselk({bit2}, {k}*x)*besseli({bit}, a*x) | 0 | oo
        x**{h}*log(x)*{decaying} | 0 | oo
    """,
    "meijer part of the line": """
        x**{h}*(1 - x)**{e}*{cylinder} | 0 | 1
        x**{e}*(1 - x**2)**{h}*{cylinder} | 0 | 1
        x**{h}*(a - x)**{h2}*{decaying} | 0 | a
        x**({v} + 1)*(a**2 - x**2)**{h}*besselj({v}, {k}*x) | 0 | a
        x**{h}*(1 - x)**{e}*{confluent} | 0 | 1
        x**{e}*{incomplete} | 0 | {end}
        slow: besselj({v}, x)*besselj({bit}, a - x) | 0 | a
        x**{h}*(x - 1)**{e}*{decaying} | 1 | oo
        x**{h}*{decaying} | {p} | oo
        x**{h}*(x**2 - a**2)**{h2}*exp(-{k}*x) | a | oo
        slow: x**(1 - {v})*(x**2 - 1)**{e}*besselj({v}, {z}*x) | 1 | oo
        slow: (x**2 - 1)**{e}*{wave}({z}*x) | 1 | oo
    """,
    "representation": """
        x**{e}*(1 - x)**{h}*(1 - {q}*x)**{fraction} | 0 | 1
        x**{h}*(1 - x)**{h2}*(1 - {r}*x)**{e} | 0 | 1
        x**{e}*(1 + x)**{h}*({s} + x)**{fraction} | 0 | oo
        x**{h}*(1 - x)**{e}*hyper(({share}, {k}), ({k2} + 1,), {r}*x/11) | 0 | 1
        x**{e}*hyper(({share}, {k}), ({k2} + 1,), -{z}*x) | 0 | oo
        x**{e}*(1 - x)**{h}*exp({r}*x) | 0 | 1
        x**{e}*(1 + x)**{h}*exp(-{z}*x) | 0 | oo
        x**{e}*exp(-x**2/2 - {q}*x) | 0 | oo
        x**{e}*exp(-{k}*x - {z}/x) | 0 | oo
        ({k} + 1 + {k}*cos(x))**{e} | 0 | pi
        slow: Abs(gamma({p} + I*x))**2 | -oo | oo
        slow: Abs(gamma({p} + I*x)*gamma({k} + I*x))**2 | 0 | oo
        slow: gamma({p} + I*x)*gamma({k} - I*x)*{z}**(I*x) | -oo | oo
        slow: gamma({p} + I*x)*{z}**(-I*x) | -oo | oo
    """,
    "symbolic order": """
        assoc_laguerre(n, {v}, x)*assoc_laguerre({near}, {v}, x)*x**({v} + {bit})*exp(-x) | 0 | oo
        assoc_laguerre(n, {v}, x)*x**{v}*exp(-{z}*x) | 0 | oo
        laguerre(n, x)*x**{e}*exp(-x) | 0 | oo
        gegenbauer(n, {v} + 1, x)*gegenbauer({near}, {v} + 1, x)*(1 - x**2)**({v} + 1/2)*x**{bit} | -1 | 1
        jacobi(n, {v}, {h}, x)*jacobi({near}, {v}, {h}, x)*(1 - x)**{v}*(1 + x)**{h} | -1 | 1
        jacobi(n, {bit}, {v}, x)*(1 + x)**{h} | -1 | 1
        slow: assoc_legendre(n, {i}, x)*assoc_legendre({near}, {i}, x)/(1 - x**2)**{bit} | -1 | 1
        legendre(n, x)*(1 + x)**{e} | -1 | 1
        legendre(n, x)*exp({r}*I*x) | -1 | 1
        legendre({p}, x)*{polynomial} | 0 | 1
        hermite(n, x)*hermite({near}, x)*exp(-x**2)*x**{bit} | -oo | oo
        slow: hermite(n, x)*exp(-(x - {p})**2) | -oo | oo
        slow: chebyshevt(n, x)*{wave}({k}*x)/sqrt(1 - x**2) | -1 | 1
        slow: besselj({whole}, {k}*x)*exp(-{k2}*x)*x**{bit} | 0 | oo
        slow: jn(n, x)*jn({near}, x) | 0 | oo
    """,
}
