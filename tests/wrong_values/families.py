"""The templates of the generated integrals, in families by the mistake that each invites."""

from tests.wrong_values import holonomic

# Each line has an integrand and its limits. A fourth part is the value, where quadrature could not see it.
SINGLE = {
    "transcendental break": """
        Abs({crossing}) | 0 | {end}
        Abs({crossing}) | {start} | {end}
        Max({curve}, {p}*x) | 0 | {end}
        Min({curve}, {p}*x + {q}) | 0 | {end}
        Min({curve}, {p}) | {start} | {end}
        Heaviside({crossing})*{polynomial} | 0 | {end}
        sign({crossing})*{polynomial} | 0 | {end}
        Max(0, {crossing}) | 0 | {big}
        Abs({cubic}) | {start} | {end}
        Abs({wave}(x) - {p}) | 0 | {turn}
        Abs(log(x) - {p})*x**{i} | 0 | {end}
    """,
    "algebraic break": """
        Abs({gap})*{weight} | {start} | {end}
        Abs({line})*exp(-{s}*x) | 0 | oo
        Heaviside({gap})*{weight} | {start} | {end}
        sign({gap})*{weight} | {start} | {end}
        Max({gap}, {r})*{polynomial} | {start} | {end}
        Min({p}*x, {q}) + {smooth} | {start} | {end}
        exp(-Abs({line})) | {start} | oo
        exp(-{s}*Abs(x - {p})) | -oo | oo
        Abs({line})**{fraction} | {start} | {end}
        Heaviside({line})*Heaviside({q} - x)*{polynomial} | {start} | {end}
        log(Abs({line})) | {start} | {end}
    """,
    "entering pole": """
        {polynomial}/{line} | {start} | {end}
        {polynomial}/{line}**2 | {start} | {end}
        1/{quadric} | {start} | {end}
        x/{quadric}**{i} | {start} | {end}
        1/{quadric} | 0 | oo
        1/((x + {p})*(x + {q})) | {start} | oo
        (3*x**2 + {p})/(x**3 + {p}*x + {k})**{i} | 0 | {end}
        (exp(x) + {p})/(exp(x) + {p}*x + {r})**{i} | 0 | {end}
        (cos(x) - {p})/(sin(x) - {p}*x + {k})**2 | 0 | {end}
        1/({p} + {r}*{wave}(x)) | 0 | {turn}
        sin(x)/({p} + {q}*cos(x))**{i} | 0 | {turn}
        exp(x)/(exp(x) - {p})**{i} | {start} | {end}
        1/(exp({k}*x) + {p}) | 0 | oo
        {k}*tan({p}*x) | 0 | {end}
        1/cos({p}*x)**2 | {start} | {end}
        1/(x*(log(x) + {p})**2) | 1 | {big}
    """,
    "symbolic limit": """
        {weight}*{smooth} | {p} | {q}
        {polynomial}/(x - {r})**{i} | {p} | {q}
        1/(x**2 + {r}) | {start} | {p}
        1/(x**2 + {q}) | {p} | oo
        Abs(x - {q})*{polynomial} | {start} | {p}
        Abs(x**2 - {k}) | {q} | {p}
        x**{fraction}*{polynomial} | {q} | {p}
        x**{q} | {k} | {p}
        log(x)*{polynomial} | {k} | {p}
        sqrt({k} - x**2) | 0 | {p}
        ({p}**2 - x**2)**{fraction}*{polynomial} | 0 | {p}
        1/({k} + 1 + {wave}(x)) | {start} | {p}
        Abs({wave}({k}*x)) | 0 | {p}
        tan({k}*x) | {start} | {p}
        exp(-{q}*x)*{polynomial} | {p} | oo
        exp(-{k}*x)/x | {p} | oo
        Heaviside(x - {q})*{weight} | {start} | {p}
        floor(x)*{k} | {start} | {p}
    """,
    "resonance": """
        {wave}({whole}*x)*{wave2}({other}*x) | 0 | {turn}
        {wave}({whole}*x)*{wave2}({other}*x)*{polynomial} | -pi | pi
        {wave}({whole}*x)*{weight} | 0 | {turn}
        {wave}({whole}*pi*x)*{polynomial} | {start} | {end}
        {wave}({whole}*x)*{wave2}(x)**{i} | 0 | {turn}
        exp(I*{whole}*x)*{wave}({other}*x) | 0 | {turn}
        x**{whole}*{polynomial} | {start} | {end}
        {wave}({p}*x)*{wave2}({q}*x) | 0 | {end}
        exp({p}*x)*exp(-{q}*x)*{polynomial} | {start} | {end}
        exp({p}*x)*cosh({q}*x) | 0 | {end}
        sin({p}*x)*cos({q}*x)/x | 0 | oo
        sin({p}*x)*sin({q}*x)/x**2 | 0 | oo
        1/((x**2 + {p}**2)*(x**2 + {s}**2)) | 0 | oo
    """,
    "convergence": """
        x**{p}*{polynomial} | 0 | {end}
        x**{p}*log(x)**{i} | 0 | 1
        x**{p} + {r}*x**{q} | {k} | oo
        x**{p}*exp(-{q}*x) | 0 | oo
        x**{p}/({k} + x**{i}) | 0 | oo
        x**{p}*(1 - x)**{q} | 0 | 1
        exp(-{p}*x)*{polynomial} | {start} | oo
        exp(-{p}*x)*{wave}({q}*x) | 0 | oo
        exp(-{p}*x**2 + {q}*x) | -oo | oo
        exp({p}*x)/({k} + exp(x)) | -oo | oo
        (exp(-{p}*x) - exp(-{q}*x))/x | 0 | oo
        {p}/(x + {k}) - {q}/(x + {k2}) | 0 | oo
        {p}/x**{i} + {smooth} | 0 | {end}
        1/(x + {k})**{p} | 0 | oo
    """,
    "branch cut": """
        sin({p}*x)/(x*cosh({k}*x)) | 0 | oo
        sin({p}*x)/(x*(exp({k}*x) + 1)) | 0 | oo
        sin({p}*x)*exp(-{q}*x)/x | 0 | oo
        log({gap})*{polynomial} | {start} | {end}
        {line}**{fraction}*{polynomial} | {start} | {end}
        1/sqrt({quadric}) | 0 | {end}
        1/(x - {p} + I*{q}) | {start} | {end}
        exp(I*x)/(exp(I*x) - {p}) | 0 | {turn}
        log(1 - 2*{p}*cos(x) + {p}**2) | 0 | pi
        log({p}**2 + x**2)/(x**2 + {s}**2) | 0 | oo
        atan({p}*x)*{polynomial} | {start} | {end}
        atan({p}/x)*{polynomial} | -{k} | {end}
        1/({p}**2*cos(x)**2 + {s}*sin(x)**2) | 0 | {turn}
        exp(-({p} + I*{q})*x)*x**{fraction} | 0 | oo
        {wave}({p}*x)/(x**2 + {s}**2) | -oo | oo
    """,
    "narrow peak": """
        exp(-{huge}*(x - {p})**2)*{polynomial} | {start} | {end}
        {smooth} + exp(-{huge}*(x - {p})**2) | {start} | {end}
        exp(-{s}*(x - {big}*{p})**2)*{polynomial} | -oo | oo
        exp(-{huge}*Abs(x - {p})) + {smooth} | {start} | {end}
        1/(1 + {huge}*(x - {p})**2) | {start} | oo
        {polynomial}/((x - {share})**2 + {p}**2/{huge}) | 0 | {end}
        {weight}*(1 + Heaviside(1/{huge} - Abs(x - {p}))) | {start} | {end}
        {p}*sqrt(x) + exp(-{huge}*cos({i}*x)**2)*sin({i}*x) | 0 | {end}
        Heaviside(x*exp(-x) - 367/1000)*{p} | 0 | {big}
        Max(0, x*exp(-x) - 1/(3 + {i}))*{p} | 0 | {huge}
        x**{big}*exp(-{p}*x) | 0 | oo
    """,
    "far pole": """
        exp(-{p}*x)/(x - {big})**{i} | 0 | oo
        exp(-{k}*x)/(x + {big}*{p}) | 0 | oo
        x*exp(-x**2)/({big}**2 + {p}*x**2) | 0 | oo
        1/((x**2 + {k})*({big} + {p}*x)) | 0 | oo
        1/({huge} + {p}*x)**2 | {start} | oo
        {p}*exp(-x**2)*tan(x/{big}) | 0 | oo
        exp(-{k}*x + {p}*x**2/{huge}) | 0 | oo
        exp(-{k}*x) + exp({p}*x)/{huge} | 0 | oo
        {smooth} + 1/({huge}*(x - {p})**2) | {start} | {end}
        1/(x - {big}*{p})**{i} | {start} | {huge}
    """,
    "tiny value": """
        exp({p}*cos(x))*cos({big}*x) | 0 | pi | pi*besseli({big}, {p})
        exp(-{k}*x**2)*cos({big}*{p}*x) | -oo | oo | sqrt(pi/{k})*exp(-({big}*{p})**2/(4*{k}))
        cos({p}*x)/(x**2 + {k}**2) | 0 | oo | pi*exp(-{k}*Abs({p}))/(2*{k})
        sin({big}*{p}*x)/(x*(x**2 + {k}**2)) | 0 | oo | sign({p})*pi*(1 - exp(-{k}*{big}*Abs({p})))/(2*{k}**2)
        cos({p}*x)/cosh(x/{big}) | 0 | oo | {big}*pi/(2*cosh({big}*pi*{p}/2))
        {p}*cos({big}*x)/(1 + {share}**2 - 2*{share}*cos(x)) | 0 | pi | {p}*pi*{share}**{big}/(1 - {share}**2)
        {p}*exp(-x**2/{i}) | 10 + {k} | oo | {p}*sqrt(pi*{i})*erfc((10 + {k})/sqrt({i}))/2
        exp(-{p}*x)*{polynomial} | {big} | oo
        {weight}*Abs({line})/{huge}**{big} | {start} | {end}
        (x - {p})**{big} | 0 | {share}
    """,
    "realness": """
        Abs(exp(I*x*sqrt({p})))*{polynomial} | {start} | {end}
        im({polynomial}*sqrt({p})) | {start} | {end}
        re(sqrt({line})) | {start} | {end}
        Abs(x + sqrt({p}))**2 | {start} | {end}
        Abs({polynomial}*log({p})) | 0 | {end}
        re(exp(x*sqrt({p}))) | {start} | {end}
        exp(-x*sqrt({p}))*{polynomial} | 0 | oo
        {wave}(x*sqrt({p}))*{polynomial} | 0 | {end}
        sqrt({p}*x**2)*{polynomial} | {start} | {end}
        sqrt({p}*x)*sqrt({q}*x) | {start} | {end}
        im(log({line})) | {start} | {end}
        {p}**x*{polynomial} | {start} | {end}
    """,
    "special value": """
        x**{p}*(1 - x)**{fraction}*exp({q}*x) | 0 | 1
        x**{fraction}*(1 - x**2)**{p}*{wave}({q}*x) | 0 | 1
        x**{fraction}*(1 - x)**{q}*(1 + {p}*x)**c | 0 | 1
        x**{fraction}*(x + {s})**{p}*exp(-{k}*x) | 0 | oo
        (x**2 - 1)**{p}*exp(-{s}*x) | 1 | oo
        x**{p}*exp(-{s}*x**2)*{wave}({k}*x) | 0 | oo
        x**{p}*(1 - erf({k}*x))*exp(-{q}*x**2) | 0 | oo
        sin(x)**{p}*{wave}({q}*x) | 0 | pi
        cos(x)**{p}*cos({q}*x) | 0 | pi/2
        sin(x)**{p}*exp({q}*{wave}(x)) | 0 | pi
        sin(x)**{fraction}*({k} + {q}*cos(x))**{p} | 0 | pi
        {wave}({p}*x - {q}*sin(x)) | 0 | pi
        exp(-{s}*cosh(x))*cosh({p}*x) | 0 | oo
        exp(-{s}*sinh(x) - {p}*x) | 0 | oo
        x**{i}*exp(-{k}*sqrt(x**2 + {p})) | 0 | oo
        cos({q}*x)*(cos(x) - cos({p}))**{fraction} | 0 | {p}
    """,
    "physics": """
        x**{fraction}*{polynomial}/(exp({k}*x - {p}) + 1) | 0 | oo
        x**{s}/(exp(x) + {p}) | 0 | oo
        x**{s}*exp(-{p}*x)/({k} + exp(-x))**{i} | 0 | oo
        sqrt(x)*log(1 + {p}*exp(-{s}*x)) | 0 | oo
        atan(x/{p})/(exp({s}*x) + 1) | 0 | oo
        x/((x**2 + {p})*sinh({s}*x)) | 0 | oo
        log({k}*x**2 + {p})/cosh({s}*x)**2 | 0 | oo
        {wave}({q}*x + {p}*sin(x)) | 0 | {turn}
        cos({q}*x)*(cos(x) - cos(a))**{fraction} | 0 | a
        (cosh({k}*a) - cosh({k}*x))**{fraction} | 0 | a
        exp(-{p}*x**2)/(x**2 + {q}) | {start} | {end}
        exp(-x**2)*erf({q}*x) | {p} | oo
        SingularityFunction(x, {p}, {i})*{weight} | {start} | {end}
        atan2({line}, {q}) | {start} | {end}
    """,
    "impulse": """
        DiracDelta({line})*{weight} | {start} | {end}
        DiracDelta(x - {p})*{weight} | 0 | {turn}
        DiracDelta({gap})*{weight} | -oo | oo
        DiracDelta({quadric})*{polynomial} | {start} | {end}
        DiracDelta(x - {q})*{weight} | {start} | {p}
        DiracDelta({crossing})*{polynomial} | 0 | {end}
        DiracDelta({cubic}) | 0 | {end}
    """,
    **holonomic.FAMILIES,
}

# Each line has an integrand in x and y, the limits of x, and the inner integral as a function of y.
DOUBLE = """
    Abs(x - {u}) | 0 | {k} | ({u}*Abs({u}) + ({k} - {u})*Abs({k} - {u}))/2
    Heaviside({u} - x) | 0 | {k} | Max(0, Min({u}, {k}))
    Max(x, {u}) | 0 | 1 | 1/4 + {u}/2 + ({u}*Abs({u}) + (1 - {u})*Abs(1 - {u}))/4
    DiracDelta(x - {u}) | 0 | {k} | Heaviside({u}) - Heaviside({u} - {k})
    x**{i} | 0 | {u} | {u}**({i} + 1)/({i} + 1)
    Abs(x) | {r} | {u} | ({u}*Abs({u}) - {r}*Abs({r}))/2
    exp({r}*x) | 0 | {u} | (exp({r}*{u}) - 1)/{r}
    sin(x + {u}) | 0 | pi | 2*cos({u})
    sin({u}*x)/x | 0 | oo | pi*sign({u})/2
    1/(x**2 + {u}**2) | -oo | oo | pi/Abs({u})
    exp(-x*Abs({u})) | 0 | oo | 1/Abs({u})
    x/{u}**2 | 0 | {k} | {k}**2/(2*{u}**2)
    im(x*sqrt({u})) | 0 | {k} | {k}**2*sqrt(Max(0, -{u}))/2
    x*(1 + exp(-{huge}*(y - {p})**2)) | 0 | {k} | {k}**2*(1 + exp(-{huge}*(y - {p})**2))/2
"""
