"""The exponential, the logarithm, the modulus, and the circular and hyperbolic functions with their inverses."""

from typing import Any

from symint.core.expression.functions.spec import FunctionSpec

_UNIT = ("u - 1", "u + 1")
_CIRCLE = ("u**2 + 1",)
_MODULUS = "(du*conjugate(sign(u)) + conjugate(du)*sign(u))/2"  # the derivative of Abs(u) for complex u
_QUARTER_TURNS = ("-pi/2", "pi/2")


def _asinh(ball: Any) -> Any:
    """On a wide ball right of the imaginary axis, Arb's own formula cancels and gives no value."""
    return -(-ball).asinh() if ball.real > 0 else ball.asinh()


# fmt: off
ELEMENTARY = (
    FunctionSpec("exp", ("exp(u)",), values={0: "1"}, ball="exp", bounds=("0", None), inverse="log(u)",
                 has_zeros=False, latex="e^{%s}"),
    FunctionSpec("log", ("1/u",), values={1: "0"}, ball="log", poles=("u",), cuts=("u",), real_on=(0, None),
                 inverse="exp(u)", latex=r"\log", aliases=("ln",)),
    FunctionSpec("Abs", ("sign(u)",), complex_derivative=_MODULUS, parity="even", ball="__abs__", cuts=("u",),
                 bounds=("0", None), latex=r"\left|%s\right|", aliases=("fabs", "absolute")),
    FunctionSpec("sign", ("0",), complex_derivative=f"(du - sign(u)*{_MODULUS})/Abs(u)", parity="odd", ball="sgn",
                 cuts=("u",), is_step=True, bounds=("-1", "1"), aliases=("sgn", "signum")),
    FunctionSpec("conjugate", ("1",), complex_derivative="conjugate(du)", ball="conjugate", latex=r"\overline{%s}",
                 aliases=("conj",)),

    FunctionSpec("sin", ("cos(u)",), parity="odd", ball="sin", bounds=("-1", "1"), latex=r"\sin"),
    FunctionSpec("cos", ("-sin(u)",), parity="even", ball="cos", bounds=("-1", "1"), latex=r"\cos"),
    FunctionSpec("tan", ("sec(u)**2",), "sin(u)/cos(u)", parity="odd", latex=r"\tan", aliases=("tg",)),
    FunctionSpec("cot", ("-csc(u)**2",), "cos(u)/sin(u)", parity="odd", latex=r"\cot", aliases=("ctg", "cotan")),
    FunctionSpec("sec", ("sec(u)*tan(u)",), "1/cos(u)", parity="even", latex=r"\sec"),
    FunctionSpec("csc", ("-csc(u)*cot(u)",), "1/sin(u)", parity="odd", latex=r"\csc", aliases=("cosec",)),

    FunctionSpec("sinh", ("cosh(u)",), "(exp(u) - exp(-u))/2", values={0: "0"}, parity="odd", latex=r"\sinh"),
    FunctionSpec("cosh", ("sinh(u)",), "(exp(u) + exp(-u))/2", values={0: "1"}, parity="even", latex=r"\cosh"),
    FunctionSpec("tanh", ("sech(u)**2",), "sinh(u)/cosh(u)", values={0: "0"}, parity="odd", latex=r"\tanh"),
    FunctionSpec("coth", ("-csch(u)**2",), "cosh(u)/sinh(u)", parity="odd", latex=r"\coth"),
    FunctionSpec("sech", ("-sech(u)*tanh(u)",), "1/cosh(u)", values={0: "1"}, parity="even"),
    FunctionSpec("csch", ("-csch(u)*coth(u)",), "1/sinh(u)", parity="odd", aliases=("cosech",)),

    FunctionSpec("asin", ("1/sqrt(1 - u**2)",), values={0: "0", 1: "pi/2"}, parity="odd", ball="asin", cuts=_UNIT,
                 real_on=(-1, 1), bounds=_QUARTER_TURNS, inverse="sin(u)", latex=r"\arcsin", aliases=("arcsin",)),
    FunctionSpec("acos", ("-1/sqrt(1 - u**2)",), "pi/2 - asin(u)", values={-1: "pi", 0: "pi/2", 1: "0"},
                 latex=r"\arccos", aliases=("arccos",)),
    FunctionSpec("atan", ("1/(1 + u**2)",), values={0: "0", 1: "pi/4"}, parity="odd", ball="atan", poles=_CIRCLE,
                 cuts=_CIRCLE, bounds=_QUARTER_TURNS, inverse="sin(u)/cos(u)", latex=r"\arctan",
                 aliases=("arctan", "arctg")),
    FunctionSpec("acot", ("-1/(1 + u**2)",), "atan(1/u)", at_zero="pi/2", aliases=("arccot",)),
    FunctionSpec("asec", ("1/(u**2*sqrt(1 - 1/u**2))",), "acos(1/u)", aliases=("arcsec",)),
    FunctionSpec("acsc", ("-1/(u**2*sqrt(1 - 1/u**2))",), "asin(1/u)", aliases=("arccsc", "arccosec")),

    FunctionSpec("asinh", ("1/sqrt(1 + u**2)",), values={0: "0"}, parity="odd", ball=_asinh, cuts=_CIRCLE,
                 inverse="(exp(u) - exp(-u))/2", aliases=("arcsinh", "arsinh")),
    FunctionSpec("acosh", ("1/(sqrt(u - 1)*sqrt(u + 1))",), values={1: "0"}, ball="acosh", cuts=_UNIT,
                 real_on=(1, None), bounds=("0", None), inverse="(exp(u) + exp(-u))/2", aliases=("arccosh", "arcosh")),
    FunctionSpec("atanh", ("1/(1 - u**2)",), values={0: "0"}, parity="odd", ball="atanh", poles=_UNIT, cuts=_UNIT,
                 real_on=(-1, 1), inverse="(exp(2*u) - 1)/(exp(2*u) + 1)", aliases=("arctanh", "artanh")),
    FunctionSpec("acoth", ("1/(1 - u**2)",), "atanh(1/u)", at_zero="I*pi/2", aliases=("arccoth", "arcoth")),
    FunctionSpec("asech", ("-1/(u**2*sqrt(1/u - 1)*sqrt(1/u + 1))",), "acosh(1/u)", aliases=("arcsech", "arsech")),
    FunctionSpec("acsch", ("-1/(u**2*sqrt(1 + 1/u**2))",), "asinh(1/u)", aliases=("arccsch", "arcsch")),
)
# fmt: on

# Only results hold these. In input, they are shorthands for their definitions.
PARTS = (
    FunctionSpec("re", ("",), "(u + conjugate(u))/2", latex=r"\operatorname{Re}"),
    FunctionSpec("im", ("",), "(u - conjugate(u))/(2*I)", latex=r"\operatorname{Im}"),
    FunctionSpec("erfc", ("-2*exp(-u**2)/sqrt(pi)",), "1 - erf(u)", values={0: "1"}),
)
# The simplifier wraps signs and complex symbols in these, so that `collect` assumes nothing about them.
WRAPPERS = (
    FunctionSpec("exact_sign", ("0",), "sign(u)", values={0: "0", 1: "1"}, parity="odd"),
    FunctionSpec("complex_symbol", ("1", "I"), "u + I*v"),
)

# Each function of an angle, as exponents of its sine and cosine.
QUOTIENTS = {"sin": (1, 0), "cos": (0, 1), "tan": (1, -1), "cot": (-1, 1), "sec": (0, -1), "csc": (-1, 0)}
