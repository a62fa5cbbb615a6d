"""What a typed name means, and which symbol is the variable."""

import re
from collections.abc import Collection
from functools import cache

from symint.core.expression import CATALAN, EULER, EULER_GAMMA, HALF, IMAGINARY_UNIT, PI, Expression
from symint.core.expression.formulas import formula
from symint.core.expression.functions import FUNCTIONS, SHORTHANDS
from symint.core.expression.functions.elementary import ELEMENTARY
from symint.errors import InputError

CONSTANTS: dict[str, Expression] = {"pi": PI, "Pi": PI, "PI": PI, "E": EULER, "e": EULER, "I": IMAGINARY_UNIT}
CONSTANTS |= {"EulerGamma": EULER_GAMMA, "Catalan": CATALAN, "GoldenRatio": formula("(1 + 5**(1/2))/2")}
CONSTANTS |= {"Degree": PI / 180, "S.Half": HALF}
INFINITE = ("oo", "inf", "infty", "infinity")  # in any letter case
NOT_FINITE = frozenset({*INFINITE, *map(str.title, INFINITE[1:]), "minf", "zoo", "nan", "NaN"})
INTEGRATING = ("integrate", "integral", "int")  # in any letter case, with or without brackets
# fmt: off
CALLS = frozenset({
    *INTEGRATING, "Integrate", "Integral", "Int", "NIntegrate", "defint", "romberg", "quad_qags", "quad_qagi",
    "vpaintegral", "integral2", "integral3", "quad", "quadgk", "quadl", "quadts", "quadgl", "dblquad", "tplquad",
    "numerical_integral",
})
# These change only the form of a result, so a call of one around an integral asks for the same integral.
WRAPPERS = frozenset({
    "N", "Simplify", "FullSimplify", "Expand", "FunctionExpand", "TraditionalForm", "TeXForm", "InputForm", "evalf",
    "value", "simplify", "expand", "ratsimp", "radcan", "trigsimp", "float", "double", "vpa", "print", "pprint",
    "latex", "doit", "Timing",
})
# fmt: on
# These could be products, so they are read only in this letter case.
EXACTLY_SPELLED = frozenset({"Li", *(row.name for row in FUNCTIONS.values() if not row.is_word)})


@cache
def _spellings(count: int) -> dict[str, str]:
    """Returns each function's name by its spellings, which are in lower case because a name is read in any case.

    `count` is the number of functions, so that one that is added later is found too.
    """
    return {name.lower(): name for name in (*(name for name, _ in SHORTHANDS), "hyper", "polylog", "RootSum")} | {
        spelling.lower(): row.name
        for row in FUNCTIONS.values()
        if not row.family and (row.aliases or not row.shares_name)
        for spelling in (row.name, *row.aliases)
        if spelling not in EXACTLY_SPELLED
    }


# These are functions wherever they stand, as in `sinx` and `erf x`. Any other name is one only directly before a
# bracket, so `gamma*x` and `max*x` are products.
# fmt: off
_NEEDS_NO_BRACKET = frozenset({
    *(row.name for row in ELEMENTARY), "floor", "sqrt", "cbrt", "root", "CubeRoot", "pow", "power", "square",
    "Rational", "log2", "log10", "log1p", "exp2", "expm1", "erf", "erfc", "erfi", "fresnels", "fresnelc", "Ei", "li",
    "Si", "Ci", "polylog", "RootSum",
})
# fmt: on
CALLABLE = {spelling: name for spelling, name in _spellings(len(FUNCTIONS)).items() if name in _NEEDS_NO_BRACKET}
# fmt: off
GREEK = frozenset({
    "alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu", "nu", "xi",
    "rho", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega",
    "Gamma", "Delta", "Theta", "Lambda", "Xi", "Sigma", "Upsilon", "Phi", "Psi", "Omega",
})
# fmt: on
AIRY = ("Ai", "Bi")
LETTERS = GREEK | {"hbar", "ell"}  # the names that LaTeX has a command for

_SUBSCRIPTED = re.compile(r"(.+?)(?:_(.+)|([0-9]+))?", re.DOTALL)


def function_named(word: str) -> str | None:
    """Returns the function that a word names wherever it stands."""
    return word if word in EXACTLY_SPELLED else CALLABLE.get(word.lower())


def function_called(word: str) -> str | None:
    """Returns the function that a word names if a bracket follows it. `chi` is always the Greek letter."""
    if word in EXACTLY_SPELLED:
        return word
    return None if word == "chi" else _spellings(len(FUNCTIONS)).get(word.lower())


def takes_subscript(word: str) -> bool:
    """Whether a subscript is part of the name. After `log` it is a base, and after `Li` an order."""
    return word.lower() != "log" and word != "Li"


def split_subscript(name: str) -> tuple[str, str]:
    """`a1` and `a_1` both give ("a", "1")."""
    match = _SUBSCRIPTED.fullmatch(name)
    return (match[1], match[2] or match[3] or "") if match else (name, "")


def is_plain_symbol(name: str) -> bool:
    """Whether `name` is one Latin or Greek letter, with or without a subscript, and so cannot be a product."""
    stem, _ = split_subscript(name)
    return len(stem) == 1 or stem in LETTERS


def choose_variable(symbols: Collection[str]) -> str:
    """`x` if it occurs or nothing does, else the only symbol."""
    if "x" in symbols or not symbols:
        return "x"
    if len(symbols) > 1:
        message = f"the variable could be any of {', '.join(sorted(symbols))}: say which"
        raise InputError("ambiguous_variable", message)
    return next(iter(symbols))


def standard_names(symbols: Collection[str], variable: str) -> dict[str, str]:
    """A renaming that calls the variable `x` and the parameters `n`, `n1`, `n2`..., in alphabetical order."""
    parameters = sorted(name for name in symbols if name != variable)
    return {variable: "x"} | {name: f"n{index or ''}" for index, name in enumerate(parameters)}
