"""The integrals that define the special functions, shifted and scaled."""

from symint.core.expression.functions import MAX_ORDER
from symint.solving.rules.patterns import Rule, Table


def _of_a_quadratic(name: str, function: str, answer: str, side: str) -> Rule:
    """The quadratic is p + c*z**2."""
    let = {"r": "sqrt(c)" if side == ">" else "sqrt(-c)", "z": "x + b/(2*c)", "p": "a - b**2/(4*c)"}
    return Rule(name, f"{function}(a + b*x + c*x**2)", answer, f"c {side} 0", let)


def _over_a_line(name: str, function: str, answer: str, where: str = "") -> Rule:
    """The function's argument is p + z, and z is 0 where the line is."""
    let = {"z": "b*x + b*c/d", "p": "a - b*c/d"}
    return Rule(name, f"{function}(a + b*x)/(c + d*x)", f"({answer})/d", where, let)


_S, _C = "fresnels(sqrt(2/pi)*r*z)", "fresnelc(sqrt(2/pi)*r*z)"

DEFINITIONS = Table(
    _of_a_quadratic("defines.erf", "exp", "sqrt(pi)*exp(p)*erf(r*z)/(2*r)", "<"),
    _of_a_quadratic("defines.erfi", "exp", "sqrt(pi)*exp(p)*erfi(r*z)/(2*r)", ">"),
    _of_a_quadratic("defines.fresnels", "sin", f"sqrt(pi/2)*(sin(p)*{_C} + cos(p)*{_S})/r", ">"),
    _of_a_quadratic("defines.fresnels_falling", "sin", f"sqrt(pi/2)*(sin(p)*{_C} - cos(p)*{_S})/r", "<"),
    _of_a_quadratic("defines.fresnelc", "cos", f"sqrt(pi/2)*(cos(p)*{_C} - sin(p)*{_S})/r", ">"),
    _of_a_quadratic("defines.fresnelc_falling", "cos", f"sqrt(pi/2)*(cos(p)*{_C} + sin(p)*{_S})/r", "<"),
    _over_a_line("defines.Ei", "exp", "exp(p)*Ei(z)"),
    _over_a_line("defines.Si", "sin", "cos(p)*Si(z) + sin(p)*Ci(z)"),
    _over_a_line("defines.Ci", "cos", "cos(p)*Ci(z) - sin(p)*Si(z)"),
    _over_a_line("defines.Shi", "sinh", "cosh(p)*Shi(z) + sinh(p)*Chi(z)"),
    _over_a_line("defines.Chi", "cosh", "cosh(p)*Chi(z) + sinh(p)*Shi(z)"),
    _over_a_line("defines.polylog2", "log", "-polylog2(-z)", where="a - b*c/d == 1"),
    _over_a_line(
        "defines.polylog2_shifted", "log", "log(a + b*x)*log(-z/p) + polylog2((a + b*x)/p)", where="a*d != b*c"
    ),
    *(
        _over_a_line(f"defines.polylog{order + 1}", f"polylog{order}", f"polylog{order + 1}(z)", where="a*d == b*c")
        for order in range(2, MAX_ORDER)
    ),
    Rule(
        "defines.owens_t",
        "exp(a + b*x**2)/(c + d*x**2)",
        "2*pi*r*exp(a - b*c/d)*owens_t(r*s, x/r)/c",
        where="b < 0 and c*d > 0",
        let={"r": "sqrt(c/d)", "s": "sqrt(-2*b)"},
    ),
    Rule(
        "defines.owens_t_by_height",
        "exp(a + b*x**2)*erf(c*x)",
        "-2*sqrt(pi)*exp(a)*owens_t(sqrt(2)*s*x, c/s)/s",
        where="b < 0",
        let={"s": "sqrt(-b)"},
    ),
    Rule("defines.polylog", "polylogarithm(n, b*x**k)/x", "polylogarithm(n + 1, b*x**k)/k"),
)
