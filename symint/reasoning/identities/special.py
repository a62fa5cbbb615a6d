"""Identities of the special functions. `rows.py` says how to read and write a row."""

from collections.abc import Callable
from fractions import Fraction
from math import factorial

from symint.reasoning.identities.rows import Identity as Row

ORDERS = range(2, 8)  # of the polylogarithms that are inverted
_ZETAS = {2: "pi**2/6", 4: "pi**4/90", 6: "pi**6/945"}


def _inverted(order: int, logarithm: str, weight: Callable[[int], Fraction | int]) -> str:
    """Returns the real terms of the inversion formula, in which zeta(k) has the given weight."""
    terms = (
        f"2*({weight(k)})*{zeta}*{logarithm}**{order - k}/{factorial(order - k)}".replace(f"*{logarithm}**0", "")
        for k, zeta in _ZETAS.items()
        if k <= order
    )
    return f"{(-1) ** (order + 1)}*polylog{order}(1/u) - {logarithm}**{order}/{factorial(order)} + {' + '.join(terms)}"


# fmt: off
DIGAMMA_REFLECTIONS = (
    Row("polygamma(0, 1 - u) - polygamma(0, u)", "pi*cot(pi*u)"),
    Row("polygamma(0, 2 - u) - polygamma(0, u)", "pi*cot(pi*u) + 1/(1 - u)"),
)
GAMMAS = (
    Row("gamma(u + k)/gamma(u)", "rising(u, k)", "k small"),
    Row("gamma(u)*u", "gamma(u + 1)"),
    Row("gamma(u)/(u - 1)", "gamma(u - 1)"),
    Row("gamma(u)*gamma(k - u)", "pi*rising(1 - u, k - 1)/sin(pi*u)", "k small"),
    Row("gamma(1 + u)*gamma(1 - u)", "1/sinc(pi*u)"),
    Row("gamma(u)*sin(pi*u)", "pi/gamma(1 - u)"),
    Row("gamma(1 - u)*sin(pi*u)", "pi/gamma(u)"),
    Row("gamma(u + 1/2)*cos(pi*u)", "pi/gamma(1/2 - u)"),
    Row("gamma(u)*gamma(u + k + 1/2)", "2**(1 - 2*u)*sqrt(pi)*gamma(2*u)*rising(u + 1/2, k)", "k small, u varies"),
    Row("gamma(2*u + k)/gamma(u)", "2**(2*u - 1)*gamma(u + 1/2)*rising(2*u, k)/sqrt(pi)", "k small, u varies"),
    Row("gamma(2*u - 1)/gamma(u)", "2**(2*u - 2)*gamma(u - 1/2)/sqrt(pi)", "u varies"),
    Row("gamma(u)*gamma(u + 1/3)*gamma(u + 2/3)", "2*pi*3**(1/2 - 3*u)*gamma(3*u)", "u varies"),
    Row("gamma(u + 1/2)/gamma(1 - u)", "2**(1 - 2*u)*gamma(2*u)*sin(pi*u)/sqrt(pi)", "u varies"),
    Row("gamma(u + 1/2)/gamma(1 - u)", "2**(-2*u)*sqrt(pi)*gamma(2*u + 1)*sinc(pi*u)", "u varies"),
    Row("gamma(u)/gamma(1/2 - u)", "2**(1 - 2*u)*gamma(2*u)*cos(pi*u)/sqrt(pi)", "u varies"),
    Row("gamma(u)*gamma(v)/gamma(u + v)", "beta(u, v)", "u > 0, v > 0, u varies"),
    Row("gamma(u)**2/gamma(2*u)", "beta(u, u)", "u > 0, u varies"),
    Row("beta(u, v)", "gamma(u)*gamma(v)/gamma(u + v)"),
    Row("gamma(n + 1)", "factorial(n)", "n integer, n >= 0"),
    Row("factorial(n)", "gamma(n + 1)"),
    Row("factorial(n + k)/factorial(n)", "rising(n + 1, k)", "k small"),
    Row("factorial(n)*(n + 1)", "factorial(n + 1)"),
    Row("factorial(m)*factorial(n)/factorial(m + n)", "1/binomial(m + n, n)", "m >= 0, n >= 0"),
    Row("factorial(n)**2/factorial(2*n)", "1/binomial(2*n, n)", "n >= 0"),
    Row("polygamma(0, u + k) - polygamma(0, u)", "1/u", "k small, k > 0, k < 2"),
    *DIGAMMA_REFLECTIONS,
    Row("polygamma(0, u) + 1/u", "polygamma(0, u + 1)"),
    Row("polygamma(0, u) + polygamma(0, u + 1/2)", "2*polygamma(0, 2*u) - 2*log(2)"),
    Row("polygamma(1, u) + polygamma(1, 1 - u)", "pi**2/sin(pi*u)**2"),
    Row("uppergamma(s, 0)", "gamma(s)", "s > 0"),
    Row("uppergamma(s, z) - gamma(s)", "-lowergamma(s, z)"),
)

ERRORS = (
    Row("erf(u) - 1", "-erfc(u)"),
    Row("erf(u) + 1", "erfc(-u)"),
    Row("erfc(u) - 1", "-erf(u)"),
    Row("erfc(u) - 2", "-erfc(-u)"),
    Row("erfc(u) + erfc(-u)", "2"),
    Row("Ei(u) - Ei(-u)", "2*Shi(u)", "u real"),
    Row("Ei(u) + Ei(-u)", "2*Chi(u)", "u > 0"),
    Row("Chi(u) + Shi(u)", "Ei(u)", "u > 0"),
    Row("Chi(u) - Shi(u)", "Ei(-u)", "u > 0"),
)

# The parameter is m, the square of the modulus (DLMF 19.6, 19.7.2 and 19.8.12).
ELLIPTIC = (
    Row("elliptic_f(k*pi/2, m)", "k*elliptic_k(m)", "k integer"),
    Row("elliptic_e(k*pi/2, m)", "k*elliptic_e(m)", "k integer"),
    Row("elliptic_pi(n, k*pi/2, m)", "k*elliptic_pi(n, pi/2, m)", "k integer, n < 1, m < 1"),
    Row("elliptic_f(u + k*pi, m)", "elliptic_f(u, m) + 2*k*elliptic_k(m)", "k integer, u real, m < 1"),
    Row("elliptic_e(u + k*pi, m)", "elliptic_e(u, m) + 2*k*elliptic_e(m)", "k integer, u real, m <= 1"),
    Row("elliptic_f(u, m) + elliptic_f(-u, m)", "0", "u real, m < 1"),
    Row("elliptic_f(u, m) - elliptic_f(-u, m)", "2*elliptic_f(u, m)", "u real, m < 1"),
    Row("elliptic_e(u, m) - elliptic_e(-u, m)", "2*elliptic_e(u, m)", "u real, m <= 1"),
    Row("elliptic_k(m)", "elliptic_k(m/(m - 1))/sqrt(1 - m)", "m <= 1"),
    Row("elliptic_e(m)", "elliptic_e(m/(m - 1))*sqrt(1 - m)", "m <= 1"),
    Row("elliptic_k(m)", "2*elliptic_k(((1 - sqrt(1 - m))/(1 + sqrt(1 - m)))**2)/(1 + sqrt(1 - m))",
        "m <= 1, m varies"),
    Row("elliptic_k(m)", "elliptic_k(4*sqrt(m)/(1 + sqrt(m))**2)/(1 + sqrt(m))", "m >= 0, m < 1, m varies"),
    Row("elliptic_k(1/2)", "gamma(1/4)**2/(4*sqrt(pi))"),
)

# DLMF 25.12. The first rows take a polylogarithm off its cut, and show its imaginary part.
OFF_THE_CUT = tuple(
    Row(f"polylog{n}(u)", f"{_inverted(n, 'log(u)', lambda _: 1)} - I*pi*log(u)**{n - 1}/{factorial(n - 1)}", "u > 1")
    for n in ORDERS
)
POLYLOGARITHMS = (
    Row("polylog2(u) + polylog2(1 - u)", "pi**2/6 - log(u)*log(1 - u)"),
    Row("polylog2(u) + polylog2(1/u)", "-pi**2/6 - log(-u)**2/2", "u < 0"),
    Row("polylog2(u) + polylog2(u/(u - 1))", "-log(1 - u)**2/2", "u < 1"),
    *(Row(f"polylog{n}(u) + polylog{n}(-u)", f"polylog{n}(u**2)/{2 ** (n - 1)}", "u**2 <= 1") for n in (2, 3, 4)),
    Row("polylog2(u)", "pi**2/6 - log(u)*log(1 - u) - polylog2(1 - u)", "u > 0, u < 1"),
    Row("polylog2(u)", "-polylog2(u/(u - 1)) - log(1 - u)**2/2", "u < 1"),
    *(Row(f"polylog{n}(u)", _inverted(n, "log(-u)", lambda k: Fraction(2, 2**k) - 1), "u < 0") for n in ORDERS),
    *OFF_THE_CUT,
    Row("polylog2(exp(I*t)) + polylog2(exp(-I*t))", "pi**2/3 - pi*t + t**2/2", "t >= 0, t <= 2*pi"),
    Row("polylog3(exp(I*t)) - polylog3(exp(-I*t))", "I*t*(t - pi)*(t - 2*pi)/6", "t >= 0, t <= 2*pi"),
)

CYLINDERS = (
    *(Row(f"bessel{kind}(n + 2, z) + bessel{kind}(n, z)", f"2*(n + 1)*bessel{kind}(n + 1, z)/z", "z != 0")
      for kind in "jy"),
    Row("besseli(n, z) - besseli(n + 2, z)", "2*(n + 1)*besseli(n + 1, z)/z", "z != 0"),
    Row("besselk(n + 2, z) - besselk(n, z)", "2*(n + 1)*besselk(n + 1, z)/z"),
    *(Row(f"bessel{kind}(n, z) - z*bessel{kind}(n + 1, z)/(2*n)", f"z*bessel{kind}(n - 1, z)/(2*n)", "n != 0")
      for kind in "jy"),
    Row("besseli(n, z) + z*besseli(n + 1, z)/(2*n)", "z*besseli(n - 1, z)/(2*n)", "n != 0"),
    Row("besseli(-n, z) - besseli(n, z)", "2*sin(pi*n)*besselk(n, z)/pi"),
    Row("besselj(-n, z) - cos(pi*n)*besselj(n, z)", "-sin(pi*n)*bessely(n, z)"),
    Row("besselj(n, z) + I*bessely(n, z)", "hankel1(n, z)"),
    Row("besselj(n, z) - I*bessely(n, z)", "hankel2(n, z)"),
)

# Series that other functions name (DLMF 11.2, 13.2.42, 13.6, 14.3, 15.9 and 18.5). `calculus/hypergeometric.py` has
# those that contiguous relations lead to. SymPy reads `legendre` and `assoc_legendre` as if the degree and the order
# were whole, and `jacobi(n, a, -a, z)` as the latter. So no row leads to one that it would give another value.
SERIES = (
    Row("hyper1f2(1, 3/2, b, z)", "sqrt(pi)*gamma(b)*struvel(b - 3/2, 2*sqrt(z))/(2*sqrt(z)**(b - 1/2))", "z >= 0"),
    Row("hyper1f2(1, 3/2, b, z)", "sqrt(pi)*gamma(b)*struveh(b - 3/2, 2*sqrt(-z))/(2*sqrt(-z)**(b - 1/2))", "z <= 0"),
    Row("hyper1f2(1/2, 3/2, 3/2, z)", "Si(2*sqrt(-z))/(2*sqrt(-z))", "z <= 0"),
    Row("hyper1f2(1/2, 3/2, 3/2, z)", "Shi(2*sqrt(z))/(2*sqrt(z))", "z >= 0"),
    Row("hyper1f2(1/4, 1/2, 5/4, z)", "sqrt(pi)*fresnelc(2*(-z)**(1/4)/sqrt(pi))/(2*(-z)**(1/4))", "z <= 0"),
    Row("hyper1f2(3/4, 3/2, 7/4, z)", "3*sqrt(pi)*fresnels(2*(-z)**(1/4)/sqrt(pi))/(4*(-z)**(3/4))", "z <= 0"),
    Row("hyper1f2(1, 1 - n/2, 1 + n/2, z)", "(angerj(n, 2*sqrt(-z)) + angerj(-n, 2*sqrt(-z)))/(2*sinc(pi*n))",
        "z <= 0"),
    Row("hyper1f2(1, (3 - n)/2, (3 + n)/2, z)",
        "pi*(1 - n**2)*(angerj(n, 2*sqrt(-z)) - angerj(-n, 2*sqrt(-z)))/(4*sqrt(-z)*sin(pi*n))", "z <= 0"),
    Row("hyper2f2(1, 1, 2, 2, z)", "(Ei(z) - log(Abs(z)) - EulerGamma)/z", "z real"),
    Row("hyper2f3(1, 1, 3/2, 2, 2, z)", "(Ci(2*sqrt(-z)) - log(2*sqrt(-z)) - EulerGamma)/z", "z <= 0"),
    Row("hyper2f3(1, 1, 3/2, 2, 2, z)", "(Chi(2*sqrt(z)) - log(2*sqrt(z)) - EulerGamma)/z", "z >= 0"),
    Row("hyper1f1(a, b, z) + gamma(b - 1)*gamma(a - b + 1)*z**(1 - b)/(gamma(a)*gamma(1 - b))"
        "*hyper1f1(a - b + 1, 2 - b, z)", "gamma(a - b + 1)*hyperu(a, b, z)/gamma(1 - b)"),
    Row("hyper1f1(a, b, z) + gamma(b - 1)*gamma(1 - a)*(-z)**(1 - b)/(gamma(b - a)*gamma(1 - b))"
        "*hyper1f1(a - b + 1, 2 - b, z)", "gamma(1 - a)*exp(z)*hyperu(b - a, b, -z)/gamma(1 - b)"),
    Row("hyperu(a, b, z)", "z**(1 - b)*hyperu(a - b + 1, 2 - b, z)"),
    Row("hyperu(a, b, z)", "exp(z/2)*z**(-b/2)*whitw(b/2 - a, (b - 1)/2, z)"),
    Row("hyperu(a, 1/2, z)", "2**a*exp(z/2)*pcfd(-2*a, sqrt(2*z))", "z > 0"),
    Row("hyperu(a, 2*a, z)", "exp(z/2)*z**(1/2 - a)*besselk(a - 1/2, z/2)/sqrt(pi)", "z > 0"),
    Row("hyperu(a, a, z)", "exp(z)*uppergamma(1 - a, z)"),
    Row("hyper1f1(a, b, z)", "exp(z)*hyper1f1(b - a, b, -z)"),
    Row("hyper1f1(-n, 1, z)", "laguerre(n, z)", "n integer, n >= 0"),
    Row("hyper1f1(-n, 1/2, z)", "(-1)**n*factorial(n)*hermite(2*n, sqrt(z))/factorial(2*n)", "n integer, n >= 0"),
    Row("hyper1f1(-n, 3/2, z)", "(-1)**n*factorial(n)*hermite(2*n + 1, sqrt(z))/(2*sqrt(z)*factorial(2*n + 1))",
        "n integer, n >= 0"),
    Row("hyper1f1(-n, b, z)", "factorial(n)*gamma(b)*assoc_laguerre(n, b - 1, z)/gamma(b + n)", "n integer, n >= 0"),
    Row("hyper2f1(-n, n + 1, 1, z)", "legendre(n, 1 - 2*z)", "n integer, n >= 0"),
    Row("hyper2f1(a, 1/2 - a, 1, z)", "legendre(-2*a, sqrt(1 - z))", "z < 1"),
    Row("hyper2f1(-n, n + 2*c - 1, c, z)",
        "factorial(n)*gamma(2*c - 1)*gegenbauer(n, c - 1/2, 1 - 2*z)/gamma(n + 2*c - 1)", "n integer, n >= 0"),
    Row("hyper2f1(a, b, c, 1)", "gamma(c)*gamma(c - a - b)/(gamma(c - a)*gamma(c - b))", "c - a - b > 0"),
    Row("hyper2f1(1, a, a + 1, -1)", "a*(polygamma(0, (a + 1)/2) - polygamma(0, a/2))/2"),
    Row("hyper2f1(-n/2, (1 - n)/2, c, z)",
        "factorial(n)*gamma(1 - n - c)*(sqrt(z)/2)**n*gegenbauer(n, 1 - n - c, 1/sqrt(z))/gamma(1 - c)",
        "n integer, n >= 0, z > 0"),
    Row("hyper2f1(-n, b, c, z)", "factorial(n)*gamma(c)*jacobi(n, c - 1, b - n - c, 1 - 2*z)/gamma(c + n)",
        "n integer, n >= 0, b - n varies"),
    Row("hyper2f1(a, b, a + 1, z)", "a*betainc(a, 1 - b, 0, z)/z**a", "z > 0, z < 1, a > 0"),
    Row("hyper2f1(1, a, a + 1, z)", "a*lerchphi(z, 1, a)", "z < 1, a > 0"),
    Row("hyper2f1(a, b, c, z)", "(1 - z)**(c - a - b)*hyper2f1(c - a, c - b, c, z)", "z < 1"),
    Row("hyper2f1(a, b, c, z)", "(1 - z)**-a*hyper2f1(a, c - b, c, z/(z - 1))", "z < 1"),
)
# fmt: on

SPECIAL = (*GAMMAS, *ERRORS, *ELLIPTIC, *POLYLOGARITHMS, *CYLINDERS, *SERIES)
