"""Mellin transforms, as products of gamma functions, and the spellings that bring other functions to them.

The sources are Marichev, Handbook of Integral Transforms of Higher Transcendental Functions (1983), and the DLMF.
Each transform is that of a function of u, whose other arguments are `a`, `b`, `c` and `d`. The poles of gamma(k + s)
lie left of the strip where it holds. A function that grows has no transform, and its entry stands for its series.
"""

from typing import NamedTuple

EXPONENTIAL, BINOMIAL, UP_TO_ONE, FROM_ONE = "exp(-u)", "(1 + u)**a", "(1 - u)**a", "(u - 1)**a"
GAUSS_AT_ONE, LEGENDRE = "hyper2f1(1 - u)", "hyper2f1((1 - u)/2)"

_SINE = "sqrt(pi)*2**(s - 1)*gamma((s + 1)/2)/gamma(1 - s/2)"
_COSINE = "sqrt(pi)*2**(s - 1)*gamma(s/2)/gamma((1 - s)/2)"


def _cosine(turns: str) -> str:
    """Returns cos(pi*turns), by the reflection formula."""
    return f"pi/(gamma(1/2 + {turns})*gamma(1/2 - ({turns})))"


# fmt: off
TRANSFORMS = {
    EXPONENTIAL: "gamma(s)",
    BINOMIAL: "gamma(s)*gamma(-a - s)/gamma(-a)",
    UP_TO_ONE: "gamma(s)*gamma(a + 1)/gamma(s + a + 1)",
    FROM_ONE: "gamma(-a - s)*gamma(a + 1)/gamma(1 - s)",
    "log(1 + u)": "gamma(1 + s)*gamma(-s)**2/gamma(1 - s)",
    "sin": _SINE,
    "cos": _COSINE,
    "Si": f"{_SINE}*gamma(-s)/gamma(1 - s)",
    "Ci": f"-{_COSINE}*gamma(s)/gamma(1 + s)",
    "atan": "gamma((1 + s)/2)*gamma((1 - s)/2)*gamma(-s/2)/(4*gamma(1 - s/2))",
    "asinh": "gamma((1 + s)/2)*gamma(-s/2)**2/(4*sqrt(pi)*gamma(1 - s/2))",
    "erf": "gamma((1 + s)/2)*gamma(-s/2)/(2*sqrt(pi)*gamma(1 - s/2))",
    "Ei": "-gamma(s)**2/gamma(s + 1)",  # of -u
    "expint": "gamma(s)*gamma(s + a - 1)/gamma(s + a)",
    "uppergamma": "gamma(s)*gamma(s + a)/gamma(s + 1)",
    "lowergamma": "gamma(-s)*gamma(s + a)/gamma(1 - s)",
    "besselj": "2**(s - 1)*gamma((a + s)/2)/gamma((a - s)/2 + 1)",
    "besseli": f"2**(s - 1)*gamma((a + s)/2)/gamma((a - s)/2 + 1)*{_cosine('(a + s)/2')}",
    "bessely": "-2**(s - 1)*gamma((s + a)/2)*gamma((s - a)/2)/(gamma((1 + s - a)/2)*gamma((1 - s + a)/2))",
    "besselk": "2**(s - 2)*gamma((s - a)/2)*gamma((s + a)/2)",
    "airyai": "3**(-(s + 2)/3)*gamma(s)/gamma((s + 2)/3)",
    "airyaiprime": "-3**(-(s + 1)/3)*gamma(s)/gamma((s + 1)/3)",
    "hyperu": "gamma(s)*gamma(a - s)*gamma(s - b + 1)/(gamma(a)*gamma(a - b + 1))",
    GAUSS_AT_ONE: "gamma(c)*gamma(s)*gamma(s + c - a - b)*gamma(a - s)*gamma(b - s)"
        "/(gamma(a)*gamma(b)*gamma(c - a)*gamma(c - b))",
}
# fmt: on


class Pair(NamedTuple):
    """The product of `first` at u and `second` at ratio*u**degree. Their other arguments follow each other."""

    first: str
    second: str
    transform: str
    ratio: int = 1
    degree: int = 1
    requires: tuple[str, ...] = ()  # each of these must be zero
    grows: bool = False


def _with_j(b: str, s: str) -> str:
    """Returns the transform of besselj(a, u)*besselj(b, u)."""
    return (
        f"2**({s} - 1)*gamma(1 - ({s}))*gamma((a + {b} + {s})/2)"
        f"/(gamma((a - ({b}) - ({s}))/2 + 1)*gamma(({b} - a - ({s}))/2 + 1)*gamma((a + {b} - ({s}))/2 + 1))"
    )


def _with_i(b: str, s: str) -> str:
    """Returns the transform of besselk(a, u)*besseli(b, u)."""
    return (
        f"2**({s} - 2)*gamma(({s} + {b} + a)/2)*gamma(({s} + {b} - a)/2)*gamma(1 - ({s}))"
        f"/(gamma(({b} + a - ({s}))/2 + 1)*gamma(({b} - a - ({s}))/2 + 1))"
    )


def _y_with_j(b: str, s: str) -> str:
    """Returns the transform of bessely(a, u)*besselj(b, u)."""
    return f"-2/pi*{_with_i(b, s)}*{_cosine(f'({s} + {b} - a)/2')}"


_DAMPED_I = "2**-s*gamma(s + a)*gamma(1/2 - s)/(sqrt(pi)*gamma(1 + a - s))"
_HALF_ORDERS = (("sin", "1/2"), ("cos", "-1/2"))  # each is sqrt(pi*u/2) times Bessel's J of this order

# fmt: off
PAIRS = (
    Pair("besselj", "besselj", _with_j("b", "s")),
    Pair("bessely", "besselj", _y_with_j("b", "s")),
    Pair("besselk", "besseli", _with_i("b", "s")),
    Pair("besseli", "besseli", f"{_with_j('b', 's')}*{_cosine('(a + b + s)/2')}", grows=True),
    Pair("besselk", "besselk",
         "2**(s - 3)*gamma((s + a + b)/2)*gamma((s + a - b)/2)*gamma((s - a + b)/2)*gamma((s - a - b)/2)/gamma(s)"),
    Pair("besselj", "besselk", "2**(s - 3)*gamma(s/2)*gamma((s + 2*a)/4)/gamma((2*a - s)/4 + 1)", requires=("a - b",)),
    *(Pair("besselj", name, f"sqrt(pi/2)*{_with_j(order, 's + 1/2')}") for name, order in _HALF_ORDERS),
    *(Pair("bessely", name, f"sqrt(pi/2)*{_y_with_j(order, 's + 1/2')}") for name, order in _HALF_ORDERS),
    Pair("besseli", EXPONENTIAL, _DAMPED_I),
    Pair("besseli", EXPONENTIAL, f"{_DAMPED_I}*{_cosine('a + s')}", -1, grows=True),
    Pair("besselk", EXPONENTIAL, "sqrt(pi)*2**-s*gamma(s + a)*gamma(s - a)/gamma(s + 1/2)"),
    Pair("besselk", EXPONENTIAL, "cos(pi*a)*2**-s*gamma(s + a)*gamma(s - a)*gamma(1/2 - s)/sqrt(pi)", -1),
    Pair("uppergamma", EXPONENTIAL, "gamma(s)*gamma(s + a)*gamma(1 - a - s)/gamma(1 - a)", -1),
    Pair("expint", EXPONENTIAL, "gamma(s + a - 1)*gamma(s)*gamma(1 - s)/gamma(a)", -1),
    Pair("Ei", EXPONENTIAL, "-gamma(s)**2*gamma(1 - s)", -1),
    Pair("hyperu", EXPONENTIAL, "gamma(s)*gamma(s - b + 1)/gamma(s + a - b + 1)"),
    Pair(EXPONENTIAL, "hyper1f1", "gamma(b)*gamma(s)*gamma(b - a - s)/(gamma(b - a)*gamma(b - s))", -1),
    Pair("hermite", EXPONENTIAL, "sqrt(pi)*2**(a - s)*gamma(s)/gamma((s - a + 1)/2)", degree=2),
    Pair("hyper2f1", BINOMIAL,
         "gamma(c)*gamma(s)*gamma(c - a - s)*gamma(c - b - s)/(gamma(c - a)*gamma(c - b)*gamma(c - s))",
         requires=("a + b - c - d",)),
    # Gauss's function with its weight. These hold the functions of Jacobi, Gegenbauer and Legendre.
    Pair(GAUSS_AT_ONE, UP_TO_ONE, "gamma(c)*gamma(s)*gamma(s + c - a - b)/(gamma(s + c - a)*gamma(s + c - b))",
         requires=("c - d - 1",)),
    Pair(GAUSS_AT_ONE, FROM_ONE,
         "gamma(c)*gamma(1 + a - c - s)*gamma(1 + b - c - s)/(gamma(1 - s)*gamma(1 + a + b - c - s))",
         requires=("c - d - 1",)),
    Pair(LEGENDRE, UP_TO_ONE, "sqrt(pi)*2**-s*gamma(c)*gamma(s)/(gamma((s + a + 1)/2)*gamma((s + b + 1)/2))",
         degree=2, requires=("c - d - 1", "a + b + 1 - 2*c")),
    Pair(LEGENDRE, FROM_ONE, "2**(-s - 1)*gamma(c)*gamma((1 - a - s)/2)*gamma((1 - b - s)/2)/(sqrt(pi)*gamma(1 - s))",
         degree=2, requires=("c - d - 1", "a + b + 1 - 2*c")),
)

# Airy's functions in Bessel's, where `z` is 2*u**(3/2)/3: at a positive u, and at -u.
AIRY = {
    "airyai": ("sqrt(u/3)*besselk(1/3, z)/pi", "sqrt(u)*(besselj(-1/3, z) + besselj(1/3, z))/3"),
    "airybi": ("sqrt(u/3)*(besseli(-1/3, z) + besseli(1/3, z))", "sqrt(u/3)*(besselj(-1/3, z) - besselj(1/3, z))"),
    "airyaiprime": ("-u*besselk(2/3, z)/(sqrt(3)*pi)", "u*(besselj(2/3, z) - besselj(-2/3, z))/3"),
    "airybiprime": ("u*(besseli(-2/3, z) + besseli(2/3, z))/sqrt(3)", "u*(besselj(-2/3, z) + besselj(2/3, z))/sqrt(3)"),
}

# Other spellings, in the arguments of a spec. They are tried in turn. One that is empty leaves the function as it is.
# Any other special function is spelled by its definition.
SPELLINGS = {
    "sinh": ("u*hyper0f1(3/2, u**2/4)",),
    "cosh": ("hyper0f1(1/2, u**2/4)",),
    "asin": ("u*hyper2f1(1/2, 1/2, 3/2, u**2)",),
    "atanh": ("u*hyper2f1(1/2, 1, 3/2, u**2)",),
    "erf": ("sqrt(u**2)/u*(1 - uppergamma(1/2, u**2)/sqrt(pi))", "2*u*hyper1f1(1/2, 3/2, -u**2)/sqrt(pi)"),
    "erfi": ("2*u*hyper1f1(1/2, 3/2, u**2)/sqrt(pi)",),
    "lowergamma": ("", "v**u*hyper1f1(u, u + 1, -v)/u"),
    "fresnels": ("pi*u**3*hyper1f2(3/4, 3/2, 7/4, -pi**2*u**4/16)/6",),
    "fresnelc": ("u*hyper1f2(1/4, 1/2, 5/4, -pi**2*u**4/16)",),
    "Shi": ("u*hyper1f2(1/2, 3/2, 3/2, u**2/4)",),
    "polylog2": ("u*hyper3f2(1, 1, 1, 2, 2, u)",),
    "elliptic_k": ("pi*hyper2f1(1/2, 1/2, 1, u)/2",),
    "elliptic_e": ("pi*hyper2f1(-1/2, 1/2, 1, u)/2",),
    "chebyshevt": ("hyper2f1(-u, u, 1/2, (1 - v)/2)",),
    "chebyshevu": ("(u + 1)*hyper2f1(-u, u + 2, 3/2, (1 - v)/2)",),
    "hermite": ("", "2**u*(cos(pi*u/2)*gamma((u + 1)/2)*hyper1f1(-u/2, 1/2, v**2)"
                " + 2*v*sin(pi*u/2)*gamma(u/2 + 1)*hyper1f1((1 - u)/2, 3/2, v**2))/sqrt(pi)"),
    "assoc_legendre": ("2**v*(1 - w**2)**(-v/2)*hyper2f1(-u - v, u - v + 1, 1 - v, (1 - w)/2)/gamma(1 - v)",),
}
# The second spelling of a polynomial of a whole degree, in falling powers or from the other end of its interval.
# The degree must not be negative. The order of `assoc_legendre` must be whole and not negative too.
OF_WHOLE_DEGREE = {
    "legendre": "(2*v)**u*gamma(u + 1/2)*hyper2f1(-u/2, (1 - u)/2, 1/2 - u, v**-2)/(sqrt(pi)*gamma(u + 1))",
    "gegenbauer": "(2*w)**u*gamma(u + v)*hyper2f1(-u/2, (1 - u)/2, 1 - u - v, w**-2)/(gamma(v)*gamma(u + 1))",
    "jacobi": "(-1)**u*gamma(u + w + 1)*hyper2f1(-u, u + v + w + 1, w + 1, (1 + p)/2)/(gamma(u + 1)*gamma(w + 1))",
    "assoc_legendre": "(-1)**v*gamma(u + v + 1)*(1 - w**2)**(v/2)*hyper2f1(v - u, u + v + 1, v + 1, (1 - w)/2)"
                      "/(2**v*gamma(v + 1)*gamma(u - v + 1))",
}
# fmt: on
