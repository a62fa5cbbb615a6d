"""The operator table: every fact about a function stands in its row, and nowhere else.

Formulas are text in the argument `u` (and its derivative `du`). They hold on SymPy's principal branches, branch
cuts included. A row either has a `definition` in terms of other rows, or is primitive and says how python-flint
evaluates it on a `ball`. The verifier sees primitives only.
"""

from collections.abc import Callable
from dataclasses import dataclass
from operator import methodcaller
from typing import Any, Literal


@dataclass(frozen=True)
class Function:
    name: str
    derivative: str
    definition: str | None = None
    real_derivative: str | None = None  # a simpler rule, for a real argument
    at_zero: str | None = None  # the value at 0, where the definition would divide by it
    ball: str | Callable[[Any], Any] | None = None  # a method of `acb`, or a function of one
    poles: tuple[str, ...] = ()  # undefined where one of these is zero
    edges: tuple[str, ...] = ()  # may bend, jump or turn complex where one of these is zero
    real_for: Literal["real", "positive", "some"] = "real"  # which arguments give a real value
    positive: bool = False  # never negative for a real argument
    latex: str | None = None  # a command, or a pattern with %s; the default is \operatorname
    aliases: tuple[str, ...] = ()
    parity: Literal["odd", "even"] | None = None
    is_word: bool = True  # else its name, like `Si`, could be a product, and is read only exactly as it is spelled
    family: tuple[str, int] | None = None  # it is written as a function of two arguments, this number first


MAX_ORDER = 9  # of a polylogarithm

_UNIT = ("u - 1", "u + 1")
_CIRCLE = ("u**2 + 1",)
_MODULUS = "(du*conjugate(sign(u)) + conjugate(du)*sign(u))/2"  # (Abs(u))' for complex u too

# fmt: off
_ROWS = (
    Function("exp", "du*exp(u)", ball="exp", positive=True, latex="e^{%s}"),
    Function("log", "du/u", ball="log", poles=("u",), edges=("u",), real_for="positive", latex=r"\log",
             aliases=("ln",)),
    Function("Abs", _MODULUS, real_derivative="du*sign(u)", ball="__abs__", edges=("u",), positive=True,
             latex=r"\left|%s\right|", aliases=("fabs", "absolute"), parity="even"),
    Function("sign", f"(du - sign(u)*{_MODULUS})/Abs(u)", real_derivative="0", ball="sgn", edges=("u",),
             aliases=("sgn", "signum"), parity="odd"),
    Function("conjugate", "conjugate(du)", ball="conjugate", latex=r"\overline{%s}", aliases=("conj",)),

    Function("sin", "du*cos(u)", ball="sin", latex=r"\sin", parity="odd"),
    Function("cos", "-du*sin(u)", ball="cos", latex=r"\cos", parity="even"),
    Function("tan", "du*sec(u)**2", "sin(u)/cos(u)", latex=r"\tan", aliases=("tg",), parity="odd"),
    Function("cot", "-du*csc(u)**2", "cos(u)/sin(u)", latex=r"\cot", aliases=("ctg", "cotan"), parity="odd"),
    Function("sec", "du*sec(u)*tan(u)", "1/cos(u)", latex=r"\sec", parity="even"),
    Function("csc", "-du*csc(u)*cot(u)", "1/sin(u)", latex=r"\csc", aliases=("cosec",), parity="odd"),

    Function("sinh", "du*cosh(u)", "(exp(u) - exp(-u))/2", latex=r"\sinh", parity="odd"),
    Function("cosh", "du*sinh(u)", "(exp(u) + exp(-u))/2", latex=r"\cosh", parity="even"),
    Function("tanh", "du*sech(u)**2", "sinh(u)/cosh(u)", latex=r"\tanh", parity="odd"),
    Function("coth", "-du*csch(u)**2", "cosh(u)/sinh(u)", latex=r"\coth", parity="odd"),
    Function("sech", "-du*sech(u)*tanh(u)", "1/cosh(u)", parity="even"),
    Function("csch", "-du*csch(u)*coth(u)", "1/sinh(u)", aliases=("cosech",), parity="odd"),

    Function("asin", "du/sqrt(1 - u**2)", ball="asin", edges=_UNIT, real_for="some", latex=r"\arcsin",
             aliases=("arcsin",), parity="odd"),
    Function("acos", "-du/sqrt(1 - u**2)", "pi/2 - asin(u)", latex=r"\arccos", aliases=("arccos",)),
    Function("atan", "du/(1 + u**2)", ball="atan", poles=_CIRCLE, edges=_CIRCLE, latex=r"\arctan",
             aliases=("arctan", "arctg"), parity="odd"),
    Function("acot", "-du/(1 + u**2)", "atan(1/u)", at_zero="pi/2", aliases=("arccot",)),
    Function("asec", "du/(u**2*sqrt(1 - 1/u**2))", "acos(1/u)", aliases=("arcsec",)),
    Function("acsc", "-du/(u**2*sqrt(1 - 1/u**2))", "asin(1/u)", aliases=("arccsc", "arccosec")),

    Function("asinh", "du/sqrt(1 + u**2)", ball="asinh", edges=_CIRCLE, aliases=("arcsinh", "arsinh"), parity="odd"),
    Function("acosh", "du/(sqrt(u - 1)*sqrt(u + 1))", ball="acosh", edges=_UNIT, real_for="some",
             aliases=("arccosh", "arcosh")),
    Function("atanh", "du/(1 - u**2)", ball="atanh", poles=_UNIT, edges=_UNIT, real_for="some",
             aliases=("arctanh", "artanh"), parity="odd"),
    Function("acoth", "du/(1 - u**2)", "atanh(1/u)", at_zero="I*pi/2", aliases=("arccoth", "arcoth")),
    Function("asech", "-du/(u**2*sqrt(1/u - 1)*sqrt(1/u + 1))", "acosh(1/u)", aliases=("arcsech", "arsech")),
    Function("acsch", "-du/(u**2*sqrt(1 + 1/u**2))", "asinh(1/u)", aliases=("arccsch", "arcsch")),

    Function("floor", "0", ball=lambda ball: ball.real_floor() + 1j * (-1j * ball).real_floor(), edges=("sin(pi*u)",)),
    Function("erf", "2*du*exp(-u**2)/sqrt(pi)", ball="erf", parity="odd"),
    Function("erfi", "2*du*exp(u**2)/sqrt(pi)", ball="erfi", parity="odd"),
    Function("fresnels", "du*sin(pi*u**2/2)", ball="fresnel_s", parity="odd"),
    Function("fresnelc", "du*cos(pi*u**2/2)", ball="fresnel_c", parity="odd"),
    Function("Ei", "du*exp(u)/u", ball="ei", poles=("u",), edges=("u",), aliases=("ExpIntegralEi",), is_word=False),
    Function("li", "du/log(u)", "Ei(log(u))", at_zero="0", aliases=("LogIntegral",), is_word=False),
    Function("Si", "du*sin(u)/u", ball="si", aliases=("SinIntegral",), parity="odd", is_word=False),
    Function("Ci", "du*cos(u)/u", ball="ci", poles=("u",), edges=("u",), real_for="positive", aliases=("CosIntegral",),
             is_word=False),
    *(Function(f"polylog{order}", f"du*polylog({order - 1}, u)/u", ball=methodcaller("polylog", order),
               edges=("u - 1",), real_for="some", latex=rf"\operatorname{{Li}}_{{{order}}}", family=("polylog", order))
      for order in range(2, MAX_ORDER + 1)),
)
# fmt: on

FUNCTIONS = {row.name: row for row in _ROWS}

# Each function of an angle, as exponents of its sine and cosine.
QUOTIENTS = {"sin": (1, 0), "cos": (0, 1), "tan": (1, -1), "cot": (-1, 1), "sec": (0, -1), "csc": (-1, 0)}

# Spellings that the parser writes out at once, by name and number of arguments (`u`, then `v`).
SHORTHANDS = {
    ("sqrt", 1): "u**(1/2)",
    ("cbrt", 1): "u**(1/3)",
    ("root", 2): "u**(1/v)",
    ("log", 2): "log(u)/log(v)",
    ("log2", 1): "log(u)/log(2)",
    ("log10", 1): "log(u)/log(10)",
    ("Rational", 2): "u/v",
    ("CubeRoot", 1): "sign(u)*Abs(u)**(1/3)",
    ("pow", 2): "u**v",
    ("power", 2): "u**v",
    ("square", 1): "u**2",
    ("exp2", 1): "2**u",
    ("expm1", 1): "exp(u) - 1",
    ("log1p", 1): "log(1 + u)",
    ("erfc", 1): "1 - erf(u)",
}
