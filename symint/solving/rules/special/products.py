"""Error functions and Fresnel's integrals beside a Gaussian or a chirp, and special functions divided by x.

Parts lower or raise the power of x by two. The integrals that are left at the end are hypergeometric series.
"""

from collections.abc import Iterator

from symint.solving.rules.patterns import Rule

_ERROR_SLOPES = {
    "erf": "2*c*exp(-c**2*x**2)/sqrt(pi)",
    "erfc": "-2*c*exp(-c**2*x**2)/sqrt(pi)",
    "erfi": "2*c*exp(c**2*x**2)/sqrt(pi)",
}
_FRESNEL_SLOPES = {"fresnels": "c*sin(pi*c**2*x**2/2)", "fresnelc": "c*cos(pi*c**2*x**2/2)"}
# Each wave w, with the v for which w' = 2*b*x*v. The integral of x*w is then ±v/(2*b), with the sign that follows.
_GAUSSIAN = ("exp(a + b*x**2)", "exp(a + b*x**2)", "")
_CHIRPS = {"sin": ("sin(b*x**2)", "cos(b*x**2)", "-"), "cos": ("cos(b*x**2)", "(-sin(b*x**2))", "-")}
_IS_IRREDUCIBLE = "m - 1 is not whole and -m - 2 is not whole"


def _by_parts(name: str, function: str, slope: str, wave: str, other: str, sign: str) -> Iterator[Rule]:
    pattern, value, outer = f"x**m*{wave}*{function}(c*x)", f"{function}(c*x)", f"({sign}{other}/(2*b))"
    leaves = f"-(m - 1)*x**(m - 2)*{outer}*{value} - x**(m - 1)*{outer}*({slope})"
    yield Rule(f"{name}.lower", pattern, f"x**(m - 1)*{outer}*{value}", "m - 1 is whole", leaves=leaves)
    leaves = f"-2*b*x**(m + 2)*{other}*{value}/(m + 1) - x**(m + 1)*{wave}*({slope})/(m + 1)"
    yield Rule(f"{name}.raise", pattern, f"x**(m + 1)*{wave}*{value}/(m + 1)", "-m - 2 is whole", leaves=leaves)


def _of_error_functions() -> Iterator[Rule]:
    """By DLMF 7.6.2, exp(z**2)*erf(z) is a confluent series."""
    series = "2*c*exp(a)*x**(m + 2)*hyper2f2(1, m/2 + 1, 3/2, m/2 + 2, b*x**2)/(sqrt(pi)*(m + 2))"
    for name, slope in _ERROR_SLOPES.items():
        yield from _by_parts(name, name, slope, *_GAUSSIAN)
        bend = "-c**2" if name == "erfi" else "c**2"
        weight = f"x**m*exp(a + ({bend})*x**2)"
        gives, leaves = (f"-{series}", weight) if name == "erfc" else (series, "0")
        yield Rule(f"{name}.series", f"{weight}*{name}(c*x)", gives, _IS_IRREDUCIBLE, {"b": bend}, leaves)


def _of_fresnel_integrals() -> Iterator[Rule]:
    for name, slope in _FRESNEL_SLOPES.items():
        for wave, row in _CHIRPS.items():
            yield from _by_parts(f"{name}_{wave}", name, slope, *row)
    series = "b*c*x**4*hyper2f3(1, 1, 5/4, 7/4, 2, -b**2*x**4/4)/12"
    for wave, name, sign in (("cos", "fresnels", "-"), ("sin", "fresnelc", "+")):
        gives = f"fresnelc(c*x)*fresnels(c*x)/(2*c) {sign} {series}"
        yield Rule(f"{name}_{wave}.series", f"{wave}(pi*c**2*x**2/2)*{name}(c*x)", gives, let={"b": "pi*c**2/2"})


def _over_x(name: str, gives: str, order: str = "", where: str = "") -> Rule:
    """The function's series is integrated term by term."""
    return Rule(f"{name}.over_x", f"{name}({order}b*x)/x", gives, where, {"z": "b*x"})


PRODUCTS = (*_of_error_functions(), *_of_fresnel_integrals())

OVER_X = (
    _over_x("erf", "2*z*hyper2f2(1/2, 1/2, 3/2, 3/2, -z**2)/sqrt(pi)"),
    _over_x("erfc", "log(x) - 2*z*hyper2f2(1/2, 1/2, 3/2, 3/2, -z**2)/sqrt(pi)"),
    _over_x("erfi", "2*z*hyper2f2(1/2, 1/2, 3/2, 3/2, z**2)/sqrt(pi)"),
    _over_x("fresnels", "pi*z**3*hyper2f3(3/4, 3/4, 3/2, 7/4, 7/4, -pi**2*z**4/16)/18"),
    _over_x("fresnelc", "z*hyper2f3(1/4, 1/4, 1/2, 5/4, 5/4, -pi**2*z**4/16)"),
    _over_x("Si", "z*hyper2f3(1/2, 1/2, 3/2, 3/2, 3/2, -z**2/4)"),
    _over_x("Shi", "z*hyper2f3(1/2, 1/2, 3/2, 3/2, 3/2, z**2/4)"),
    _over_x("uppergamma", "gamma(n)*log(x) - z**n*hyper2f2(n, n, n + 1, n + 1, -z)/n**2", "n, ", "-n is not whole"),
)
