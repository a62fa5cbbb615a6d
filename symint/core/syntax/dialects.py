"""The names that other systems and typesetters have for functions, each with its formula in symint's own names.

A key is a name with its number of arguments, which the formula calls u, v, w and p.
"""

from typing import NamedTuple

from symint.core.expression.functions import FUNCTIONS
from symint.core.syntax import names
from symint.core.syntax.tokens import Token
from symint.errors import InputError


class Doubt(NamedTuple):
    """A name whose meaning differs between systems, with the forms to write in its place."""

    advice: str


_Table = dict[tuple[str, int], str | Doubt]


def _table(text: str) -> _Table:
    """Reads lines such as `BesselJ jv /2 besselj(u, v)`. A formula without brackets takes the arguments in order."""
    table: _Table = {}
    for line in text.strip().splitlines():
        spellings, _, rest = line.partition(" /")
        count, _, meaning = rest.partition(" ")
        if meaning.isidentifier() and len(meaning) > 1:
            meaning += f"({', '.join('uvwpqr'[: int(count)])})"
        table |= {
            (name, int(count)): Doubt(meaning[2:]) if meaning[0] == "?" else meaning for name in spellings.split()
        }
    return table


# These mean the same wherever they are used, and are read in any letter case.
_SHARED = _table("""
bessel_j /2 besselj
bessel_y /2 bessely
bessel_i /2 besseli
bessel_k /2 besselk
sphericalbesselj spherical_bessel_j spherical_jn /2 jn
sphericalbessely spherical_bessel_y spherical_yn /2 yn
hankelh1 hankel_1 /2 hankel1
hankelh2 hankel_2 /2 hankel2
struve_h struve /2 struveh
struve_l modstruve /2 struvel
airy_ai /1 airyai
airy_bi /1 airybi
airy_dai /1 airyaiprime
airy_dbi /1 airybiprime
gamma_incomplete igamma gamma_inc /2 uppergamma
gamma_incomplete_lower gamma_inc_lower /2 lowergamma
gamma_incomplete_regularized gammaregularized gammaincc /2 uppergamma(u, v)/gamma(u)
log_gamma lngamma /1 loggamma
gammaln lgamma /1 log(Abs(gamma(u)))
rgamma /1 1/gamma(u)
polygamma /1 polygamma(0, u)
trigamma /1 polygamma(1, u)
pochhammer risingfactorial poch /2 gamma(u + v)/gamma(u)
harmonicnumber harmonic /1 polygamma(0, u + 1) + EulerGamma
comb nchoosek binom /2 binomial
expintegral_ei expi /1 Ei
expintegral_e1 exp_integral_e1 exp1 /1 expint(1, u)
expintegral_e expn /2 expint
expintegral_li logint log_integral /1 li
expintegral_si sinint sin_integral /1 Si
expintegral_ci cosint cos_integral /1 Ci
expintegral_shi sinhint /1 Shi
expintegral_chi coshint /1 Chi
fresnel_s fresnel_sin /1 fresnels
fresnel_c fresnel_cos /1 fresnelc
erfcx /1 exp(u**2)*erfc(u)
dawson dawsonf dawsn /1 sqrt(pi)*exp(-u**2)*erfi(u)/2
lambert_w /1 LambertW
elliptic_kc ellipk /1 elliptic_k
elliptic_ec ellipe /1 elliptic_e
ellipf ellipkinc /2 elliptic_f
ellipe ellipeinc /2 legendre_e
ellippi /3 elliptic_pi
ellipticck /1 elliptic_k(1 - u**2)
ellipticce /1 elliptic_e(1 - u**2)
hypergeometric0f1 hyp0f1 /2 hyper0f1
hypergeometric1f1 hyp1f1 kummerm /3 hyper1f1
hypergeometric2f1 hyp2f1 /4 hyper2f1
legendre_p eval_legendre /2 legendre
legendrep assoc_legendre_p legenp /3 assoc_legendre
legendreq legendre_q /2 legenq(u, 0, v)
legendreq assoc_legendre_q /3 legenq
kummer_u /3 hyperu
parabolic_cylinder_d /2 pcfd
kron_delta /2 KroneckerDelta
betaregularized /3 betainc_regularized(v, w, 0, u)
chebyshev_t chebyt eval_chebyt /2 chebyshevt
chebyshev_u chebyu eval_chebyu /2 chebyshevu
eval_hermite /2 hermite
eval_laguerre /2 laguerre
laguerrel laguerre gen_laguerre eval_genlaguerre /3 assoc_laguerre
gegenbauerc ultraspherical eval_gegenbauer /3 gegenbauer
jacobip jacobi_p eval_jacobi /4 jacobi
dirac dirac_delta /1 DiracDelta
dirac /2 delta_derivative(v, u)
unit_step /1 Heaviside(u, 0)
hstep /1 Heaviside
unitbox /1 Piecewise(1, Le(Abs(u), 1/2), 0, 1)
ramp /1 Max(u, 0)
realabs cabs /1 Abs
realsign /1 sign
entier /1 floor
trunc integerpart /1 sign(u)*floor(Abs(u))
fractionalpart /1 u - sign(u)*floor(Abs(u))
surd nthroot /2 real_root
hypot /2 sqrt(u**2 + v**2)
arctan2 /2 atan2
logisticsigmoid expit /1 1/(1 + exp(-u))
realpart /1 re
imagpart /1 im
arg carg /1 atan2(im(u), re(u))
dilog /1 ? write polylog(2, x), or polylog(2, 1 - x) for the dilog of Maple and MATLAB
gammainc /2 ? write lowergamma(a, x) or uppergamma(a, x)
""")
_EXACT = _table("""
Li /1 ? write li(x) for the logarithmic integral, li(x) - li(2) for the offset one, or polylog(2, x)
Li2 /1 polylog2
Li3 /1 polylog3
Ei /2 expint
E1 /1 expint(1, u)
Psi /1 digamma
Psi /2 polygamma
""")
# The round brackets of Maple, which takes the modulus, have the same names as the square ones of Mathematica.
_BY_MODULUS = _table("""
EllipticK /1 elliptic_k(u**2)
EllipticE /1 elliptic_e(u**2)
EllipticE /2 legendre_e(asin(u), v**2)
EllipticF /2 elliptic_f(asin(u), v**2)
EllipticPi /2 elliptic_pi(u, v**2)
EllipticPi /3 elliptic_pi(v, asin(u), w**2)
""")
_MODULUS_OR_PARAMETER = Doubt("write elliptic_k(m), elliptic_e(phi, m) and so on, by the parameter m = k^2")
_SCIPY = _table("""
jv /2 besselj
yv /2 bessely
iv /2 besseli
kv kn /2 besselk
j0 /1 besselj(0, u)
j1 /1 besselj(1, u)
y0 /1 bessely(0, u)
y1 /1 bessely(1, u)
i0 /1 besseli(0, u)
i1 /1 besseli(1, u)
k0 /1 besselk(0, u)
k1 /1 besselk(1, u)
psi /1 digamma
spence /1 polylog2(1 - u)
""")
_DIALECTS: dict[str, _Table] = {
    "mathematica": _table("""
ArcTan /2 atan2(v, u)
Gamma /3 uppergamma(u, v) - uppergamma(u, w)
Beta /3 u**v*hyper2f1(v, 1 - w, v + 1, u)/v
Erf /2 erf(v) - erf(u)
DiracDelta HeavisideTheta /2 ? write a product, with one factor for each argument
"""),
    "maple": _BY_MODULUS
    | _table("""
arctan /2 atan2
arccot /1 pi/2 - atan(u)
Li /1 li
Ssi /1 Si(u) - pi/2
dilog /1 polylog2(1 - u)
frac /1 u - sign(u)*floor(Abs(u))
Zeta /2 ? symint lacks the derivatives of zeta; for Hurwitz's function, write zeta(s, a)
LegendreQ /2 ? write legenq(n, 0, x), which is real for -1 < x < 1
LegendreQ /3 ? write legenq(n, m, x), which is real for -1 < x < 1
LegendreP /3 ? write assoc_legendre(n, m, x), which is real for -1 < x < 1
"""),
    "maxima": _table("delta /1 DiracDelta"),
    "matlab": _table("""
sinc /1 sinc(pi*u)
psi /1 digamma
psi /2 polygamma
ei /1 Ei
expint /1 expint(1, u)
dilog /1 polylog2(1 - u)
gammainc /2 lowergamma(v, u)/gamma(v)
airy /1 airyai
betainc /3 betainc_regularized(v, w, 0, u)
real /1 re
imag /1 im
frac /1 u - sign(u)*floor(Abs(u))
fix /1 sign(u)*floor(Abs(u))
sym vpa /1 u
zeta /2 ? symint lacks the derivatives of zeta; for Hurwitz's function, write hurwitzZeta(s, a)
"""),
    "python": _SCIPY | _table("S Integer Float mpf /1 u"),
    "numpy": _table("sinc /1 sinc(pi*u)\ni0 /1 besseli(0, u)\nreal /1 re\nimag /1 im"),
    "scipy": _SCIPY
    | _table("""
sinc /1 sinc(pi*u)
jn /2 besselj
betainc /3 betainc_regularized(u, v, 0, w)
yn /2 bessely
gammainc /2 lowergamma(u, v)/gamma(u)
"""),
    "mpmath": _table("""
gammainc /2 uppergamma
ei /1 Ei
e1 /1 expint(1, u)
si /1 Si
ci /1 Ci
psi /2 polygamma
j0 /1 besselj(0, u)
j1 /1 besselj(1, u)
mpf /1 u
cbrt /1 u**(1/3)
"""),
    "sympy": _table("Li /1 li(u) - li(2)\nS Integer Float /1 u\ncbrt /1 u**(1/3)\nE1 /1 expint(1, u)"),
    # These are functions where they are set upright, or as operators.
    "tex": _table("""
sh /1 sinh
ch /1 cosh
th /1 tanh
cth /1 coth
sen /1 sin
arcsen /1 asin
cotg /1 cot
arsh arcsh argsh Arsh /1 asinh
arch arcch argch Arch /1 acosh
arth argth Arth /1 atanh
arcth /1 ? write acoth(x) or atanh(x)
arcctg /1 pi/2 - atan(u)
lg /1 log10
si /1 Si(u) - pi/2
ci /1 Ci
shi /1 Shi
chi /1 Chi
ei /1 Ei
norm /1 Abs
"""),
}
LIBRARIES = {
    **dict.fromkeys(("numpy", "np", "math", "cmath"), "numpy"),
    **dict.fromkeys(("scipy", "special", "spec", "sc", "integrate"), "scipy"),
    **dict.fromkeys(("mpmath", "mp"), "mpmath"),
    **dict.fromkeys(("sympy", "sym", "smp", "sp", "sy", "S"), "sympy"),
}
_MEMBERS = {"Exp1": "E", "ImaginaryUnit": "I", "Half": "S.Half", "euler_gamma": "EulerGamma", "euler": "EulerGamma"}
_MEMBERS |= {"catalan": "Catalan", "j": "I", **{name: name for name in ("pi", "Pi", "e", "E", "I", "Catalan")}}
_MEMBERS |= {"EulerGamma": "EulerGamma", "GoldenRatio": "GoldenRatio"}
_SHARED_NAMES, _EXACT_NAMES = ({name for name, _ in table} for table in (_SHARED, _EXACT))
_NAMES = {dialect: {name for name, _ in table} for dialect, table in _DIALECTS.items()}
SERIES = ("hyper", "hypergeom", "hypergeometric", "hypergeometricpfq")  # each takes two lists and an argument
CHOICES = ("Boole", "If", "where")  # each takes a condition first


def is_function(word: str, dialect: str = "") -> bool:
    """Whether a word is a function if a bracket follows it."""
    is_foreign = word.lower() in _SHARED_NAMES or word in _EXACT_NAMES or word in _NAMES.get(dialect, ())
    return is_foreign or word.lower() in SERIES or word in CHOICES[:2] or bool(names.function_called(word))


def is_typeset_function(word: str) -> bool:
    r"""Whether `\operatorname{word}` is a function."""
    return len(word) > 1 and word not in names.LETTERS - {"chi"} and is_function(word, "tex")


def formula_for(name: Token, count: int, dialect: str) -> str | None:
    """Returns what a call with `count` arguments means, unless it is a call of symint's own function."""
    key, is_typeset = (name.text, count), name.style in ("operator", "upright")
    library = "" if (name.style, dialect) == ("sympy", "scipy") else name.style  # in SciPy's call, `sp` is SciPy
    meaning = _DIALECTS.get("tex" if is_typeset else library or dialect, {}).get(key)
    if key in _BY_MODULUS and not meaning and dialect != "mathematica" and name.style != "operator":
        meaning = _MODULUS_OR_PARAMETER
    own = FUNCTIONS.get(names.function_called(name.text) or "")
    if not (meaning or (own and own.arity == count)):
        meaning = _EXACT.get(key) or _SHARED.get((name.text.lower(), count))
    if isinstance(meaning, Doubt):
        raise InputError("ambiguous", f"{name.text} differs between systems: {meaning.advice}", name.column)
    return meaning


def qualified(token: Token) -> Token:
    """Returns the token for a Python name with its module, such as `np.exp`. Its style is the library."""
    *modules, member = token.text.split(".")
    library = "scipy" if {"special", "integrate"} & set(modules) else LIBRARIES[modules[0]]
    if member in _MEMBERS:
        return token._replace(kind="constant", text=_MEMBERS[member], style="certain")
    if member in names.NOT_FINITE or member == "NegativeInfinity":
        return token.as_a("word", "minf" if member[0] == "N" else member)
    if member in names.CALLS or member in names.WRAPPERS:
        return token._replace(kind="word", text=member, style=library)
    if library == "sympy" and modules[0] == "sp" and not is_function(member, library):
        library = "scipy"  # both are imported under this name
    if not (is_function(member, library) or member in CHOICES):
        raise InputError("unknown_function", f"unknown function {token.text!r}", token.column)
    return token._replace(kind="function", text=member, style=library)
