"""Formulas for each function near its singular points, in terms of functions that are tame there.

In a formula, `u` is the last argument and `n` the first. `B` is an unknown function that lies between 0 and 1, so a
formula that has it is a pair of inequalities. Those are used for real arguments only. `D` is an unknown complex
function whose modulus is at most 1.
"""

from flint import acb

from symint.core.expression import Call, Number
from symint.core.expression.functions.confluent import is_in_sector
from symint.core.expression.signs import Signs
from symint.core.numerics.tails import entire_series, hypergeometric

MAX_ORDER = 20  # that is lowered by a recurrence
SERIES_ORDER = 8  # of the asymptotic expansion of 1F2

_HANKEL = "exp({0}I*(u - pi*n/2 - pi/4))*scaled_u(Abs(n) + 1/2, Abs(n) - 1/2, -({0}2*I*u))"

# These are exact for a large argument in the right half plane. DLMF 6.5, 7.5, 7.11, 8.5, 9.6, 10.16 and 10.39.
_EXACT_FOR_LARGE = {
    "atan": "pi/2 - atan(1/u)",
    "asinh": "log(u) + log(1 + sqrt(1 + 1/u**2))",
    "acosh": "log(u) + log(1 + sqrt(1 - 1/u**2))",
    "erf": "1 - exp(-u**2)*scaled_u(1, -1/2, u**2)/(sqrt(pi)*u)",
    "Si": "pi/2 - (exp(-I*u)*scaled_u(1, -1, I*u) + exp(I*u)*scaled_u(1, -1, -I*u))/(2*u)",
    "Ci": "I*(exp(-I*u)*scaled_u(1, -1, I*u) - exp(I*u)*scaled_u(1, -1, -I*u))/(2*u)",
    "fresnels": "1/2 - (exp(I*pi*u**2/2)*scaled_u(1, -1/2, -I*pi*u**2/2)"
    " + exp(-I*pi*u**2/2)*scaled_u(1, -1/2, I*pi*u**2/2))/(2*pi*u)",
    "fresnelc": "1/2 - I*(exp(I*pi*u**2/2)*scaled_u(1, -1/2, -I*pi*u**2/2)"
    " - exp(-I*pi*u**2/2)*scaled_u(1, -1/2, I*pi*u**2/2))/(2*pi*u)",
    "uppergamma": "u**(n - 1)*exp(-u)*scaled_u(1, n - 1, u)",
    "besselk": "sqrt(pi/2)*exp(-u)*scaled_u(Abs(n) + 1/2, Abs(n) - 1/2, 2*u)/sqrt(u)",
    "besselj": f"({_HANKEL.format('+')} + {_HANKEL.format('-')})/(sqrt(2*pi)*sqrt(u))",
    "bessely": f"I*({_HANKEL.format('-')} - {_HANKEL.format('+')})/(sqrt(2*pi)*sqrt(u))",
}

# These hold for a real argument of at least 3.
_FOR_LARGE_POSITIVE = {
    "airyai": "sqrt(u/3)*besselk(1/3, 2*u**(3/2)/3)/pi",
    "airyaiprime": "-u*besselk(2/3, 2*u**(3/2)/3)/(pi*sqrt(3))",
    "airybi": "sqrt(u/3)*(2*besseli(1/3, 2*u**(3/2)/3) + sqrt(3)*besselk(1/3, 2*u**(3/2)/3)/pi)",
    "airybiprime": "u*(2*besseli(2/3, 2*u**(3/2)/3)/sqrt(3) + besselk(2/3, 2*u**(3/2)/3)/pi)",
    "Shi": "(Ei(u) + uppergamma(0, u))/2",
    "Chi": "(Ei(u) - uppergamma(0, u))/2",
    "gamma": "exp(loggamma(u))",
    "loggamma": "(u - 1/2)*log(u) - u + log(2*pi)/2 + 1/(12*u) - B/(360*u**3)",  # DLMF 5.11(ii)
    "zeta": "1 + (1 + B)*exp(-u*log(2))",
    "LambertW": "(1 + B)*log(u)/2",
}

# These hold for an argument of modulus at least 3 and of angle at most 3*pi/4. DLMF 5.11(ii).
_FOR_LARGE_IN_SECTOR = {
    "gamma": "exp(loggamma(u))",
    "loggamma": "(u - 1/2)*log(u) - u + log(2*pi)/2 + D/u",
}

# These are exact for a negative argument. DLMF 9.6.6 to 9.6.9, and 10.16.9.
_AIRY_WAVES = "besselj({0}, 2*(-u)**(3/2)/3) {1} besselj(-{0}, 2*(-u)**(3/2)/3)"
AS_BESSEL_WAVES = {
    "airyai": f"sqrt(-u)*({_AIRY_WAVES.format('1/3', '+')})/3",
    "airybi": f"-sqrt(-u/3)*({_AIRY_WAVES.format('1/3', '-')})",
    "airyaiprime": f"-u*({_AIRY_WAVES.format('2/3', '-')})/3",
    "airybiprime": f"-u*({_AIRY_WAVES.format('2/3', '+')})/sqrt(3)",
    "hyper0f1": "gamma(n)*(-u)**((1 - n)/2)*besselj(n - 1, 2*sqrt(-u))",
}

# These hold for a real argument of at most -3.
_FOR_LARGE_NEGATIVE = {
    "Ei": "-uppergamma(0, -u)",
    **AS_BESSEL_WAVES,
    "elliptic_k": "elliptic_k(u/(u - 1))/sqrt(1 - u)",
    "elliptic_e": "elliptic_e(u/(u - 1))*sqrt(1 - u)",
    **{f"polylog{order}": f"-B*(1 + log(-u))**{order}" for order in range(2, 10)},
}

# These are exact for an argument of modulus below 1/2.
_EXACT_NEAR_ZERO = {
    "gamma": "gamma(u + 1)/u",
    "loggamma": "loggamma(u + 1) - log(u)",
    "polygamma": "polygamma(n, u + 1) - (-1)**n*gamma(n + 1)/u**(n + 1)",
    "hurwitz_zeta": "hurwitz_zeta(n, u + 1) + u**(-n)",
    "Ci": "EulerGamma + log(u) - u**2*hyper2f3(1, 1, 2, 2, 3/2, -u**2/4)/4",
    "Chi": "EulerGamma + log(u) + u**2*hyper2f3(1, 1, 2, 2, 3/2, u**2/4)/4",
    "besselj": "(u/2)**n*hyper0f1(n + 1, -u**2/4)/gamma(n + 1)",
    "besseli": "(u/2)**n*hyper0f1(n + 1, u**2/4)/gamma(n + 1)",
    "besselk": "pi*(besseli(-n, u) - besseli(n, u))/(2*sin(pi*n))",
    "bessely": "(besselj(n, u)*cos(pi*n) - besselj(-n, u))/sin(pi*n)",
    "uppergamma": "gamma(n) - u**n*hyper1f1(n, n + 1, -u)/n",
}

# These hold for a real argument between 0 and 1/2, and order 0 or 1. They are the leading terms of DLMF 10.8 and 10.31.
_NEAR_ZERO_BY_ORDER = {
    ("besselk", 0): "-(log(u/2) + EulerGamma)*besseli(0, u) + u**2/4 + B*u**4",
    ("besselk", 1): "1/u + log(u/2)*besseli(1, u) + (2*EulerGamma - 1)*u/4 - B*u**3",
    ("bessely", 0): "2*((log(u/2) + EulerGamma)*besselj(0, u) + u**2/4 - B*u**4)/pi",
    ("bessely", 1): "2*(log(u/2)*besselj(1, u) - 1/u + (2*EulerGamma - 1)*u/4 + B*u**3)/pi",
}

# These hold for a real argument between 1/2 and 1.
_BELOW_ONE = {
    "elliptic_k": "(log(4) - log(1 - u)/2)*(1 + B*(1 - u)/4)",  # DLMF 19.9.2
    "elliptic_e": "1 + B*(1 - u)*(log(4) - log(1 - u)/2)/2",
    "polylog2": "pi**2/6 - log(u)*log(1 - u) - polylog2(1 - u)",
    **{f"polylog{order}": f"zeta({order}) - 2*B*(1 - u)" for order in range(3, 10)},
}

# These are exact for an argument within 1/2 of 1.
_EXACT_NEAR_ONE = {
    "asin": "pi/2 - 2*asin(sqrt((1 - u)/2))",
    "acosh": "2*asinh(sqrt((u - 1)/2))",
    "atanh": "(log(1 + u) - log(1 - u))/2",
}


def exact_for_large(node: Call) -> str | None:
    """Returns a formula that equals the call wherever its last argument is large, with a positive real part."""
    has_complex_order = node.label.startswith("bessel") and not Signs().is_real(node.argument)
    is_order_fixed = len(node.arguments) == 1 or not node.argument.symbols
    return _EXACT_FOR_LARGE.get(node.label) if is_order_fixed and not has_complex_order else None


def for_large(node: Call, direction: acb, is_real: bool) -> str | None:
    """Returns a formula for a last argument of modulus at least 3, which is `direction` times a positive number.

    `is_real` tells whether all arguments are real.
    """
    name, order = node.label, _whole_order(node)
    if direction.real < 0 and node.function.parity:
        return f"{'-' if node.function.parity == 'odd' else ''}{name}(-u)"
    if name.startswith("fresnel") and not direction.real > abs(direction.imag):
        return None  # past the diagonals, these functions tend to other constants
    if direction.real > 0 and (text := exact_for_large(node)):
        return text
    if not is_real:
        if name == "polygamma" and order == 0 and is_in_sector(direction):
            return "log(u) + D/u"
        return (_FOR_LARGE_IN_SECTOR.get(name) if is_in_sector(direction) else None) or _entire_series(node, False)
    formula = hypergeometric.for_large_negative if direction.real < 0 else hypergeometric.for_large_positive
    if (parameters := hypergeometric.rational_parameters(node)) is not None and (text := formula(name, parameters)):
        return text
    if direction.real < 0:
        is_mirrored = name in ("besselj", "besseli") and order is not None
        return f"(-1)**n*{name}(n, -u)" if is_mirrored else _FOR_LARGE_NEGATIVE.get(name) or _entire_series(node, True)
    if name == "polygamma" and order == 0:
        return "log(u) - 1/(2*u) - 1/(12*u**2) + B/(120*u**4)"
    if name == "polygamma" and order is not None and order > 0:
        return "(-1)**(n + 1)*(gamma(n)/u**n + gamma(n + 1)/(2*u**(n + 1)) + B*gamma(n + 2)/(12*u**(n + 2)))"
    if name == "besseli" and isinstance(node.argument, Number) and node.argument.label >= 0:
        return "B*sqrt(pi/8)*exp(u)/sqrt(u)"  # it is at most besseli(0, u), whose integral is bounded by a Gaussian's
    return _FOR_LARGE_POSITIVE.get(name) or _entire_series(node, False)


def _entire_series(node: Call, is_negative: bool) -> str | None:
    """Returns a formula for a hypergeometric series that converges everywhere, and None for any other call."""
    if not node.function.tuples or (parameters := hypergeometric.rational_parameters(node)) is None:
        return None
    if is_negative and node.label == "hyper1f2" and (found := entire_series.asymptotic_1f2(parameters, SERIES_ORDER)):
        return f"{found.value} + (2*B - 1)*({found.error})".replace("w", "(2*sqrt(-u))")
    count = node.function.tuples[0]
    bound = entire_series.majorant(parameters[:count], parameters[count:])
    return bound and f"D*{bound}"


def near_zero(node: Call, side: int) -> str | None:
    """Returns a formula for a last argument of modulus below 1/2. `side` is its sign, or 0 if unknown."""
    name, order = node.label, _whole_order(node)
    if name == "Ei":
        return f"EulerGamma + log({side}*u) + u*hyper2f2(1, 1, 2, 2, u)" if side else None
    if name == "hyperu":
        parameters = hypergeometric.rational_parameters(node)
        return hypergeometric.tricomi_near_zero(*parameters) if parameters and side > 0 else None
    if name == "uppergamma" and order == 0:
        return "u*hyper2f2(1, 1, 2, 2, -u) - EulerGamma - log(u)"
    if name == "uppergamma" and order is not None and order < 0:
        return "(uppergamma(n + 1, u) - u**n*exp(-u))/n"
    if name in ("besselk", "bessely") and order is not None:
        if order > 1:
            return f"2*(n - 1)*{name}(n - 1, u)/u {'+' if name == 'besselk' else '-'} {name}(n - 2, u)"
        return _NEAR_ZERO_BY_ORDER.get((name, order)) if side > 0 else None
    return _EXACT_NEAR_ZERO.get(name)


def near_one(node: Call, side: int) -> str | None:
    """Returns a formula for a last argument u within 1/2 of 1. `side` is the sign of u - 1, or 0 if unknown."""
    if node.label == "zeta" and side:
        return "1/(u - 1) + EulerGamma + B*(u - 1)/10"
    if side < 0 and (parameters := hypergeometric.rational_parameters(node)):
        return hypergeometric.below_one(node.label, parameters)
    return _EXACT_NEAR_ONE.get(node.label) or (_BELOW_ONE.get(node.label) if side < 0 else None)


def _whole_order(node: Call) -> int | None:
    order = node.argument.label
    return order if len(node.arguments) == 2 and isinstance(order, int) and abs(order) <= MAX_ORDER else None
