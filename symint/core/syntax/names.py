"""What a typed name means, and which symbol is the variable."""

import re
from collections.abc import Collection

from symint.core.expression import CATALAN, EULER, EULER_GAMMA, IMAGINARY_UNIT, PI, Expression
from symint.core.expression.functions import FUNCTIONS, SHORTHANDS, VERSION_1
from symint.errors import InputError

CONSTANTS: dict[str, Expression] = {"pi": PI, "Pi": PI, "PI": PI, "E": EULER, "e": EULER, "I": IMAGINARY_UNIT}
CONSTANTS |= {"EulerGamma": EULER_GAMMA, "Catalan": CATALAN}
NOT_FINITE = frozenset({"oo", "zoo", "nan", "inf", "minf", "infinity", "Infinity"})
INTEGRATING = ("integrate", "integral", "int")
# These names are functions wherever they stand, as in `sinx`. Any other is one only directly before a bracket, so that
# a new function never changes how `gamma*x` or `max*x` is read.
_RESERVED = [FUNCTIONS[name] for name in VERSION_1]
# fmt: off
_RESERVED_SHORTHANDS = (
    "polylog", "RootSum", "sqrt", "cbrt", "root", "log", "log2", "log10", "Rational", "CubeRoot", "pow", "power",
    "square", "exp2", "expm1", "log1p", "erfc",
)
# fmt: on
# By its spelling in lower case, since a function's name is read in any case.
CALLABLE = {name.lower(): name for name in _RESERVED_SHORTHANDS} | {
    spelling.lower(): row.name
    for row in _RESERVED
    for spelling in (row.name, *row.aliases)[not row.is_word :]
    if not row.family
}
EXACTLY_SPELLED = frozenset({"Li", *(row.name for row in _RESERVED if not row.is_word)})
# fmt: off
GREEK = frozenset({
    "alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu", "nu", "xi",
    "rho", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega",
    "Gamma", "Delta", "Theta", "Lambda", "Xi", "Sigma", "Upsilon", "Phi", "Psi", "Omega",
})
# fmt: on
LETTERS = GREEK | {"hbar"}  # the names that LaTeX has a command for

_SUBSCRIPTED = re.compile(r"(.+?)(?:_(.+)|([0-9]+))?", re.DOTALL)


def function_named(word: str) -> str | None:
    return word if word in EXACTLY_SPELLED else CALLABLE.get(word.lower())


def function_called(word: str) -> str | None:
    """The function that a word names if a bracket follows it."""
    if name := function_named(word):
        return name
    spellings = [*((name, name) for name, _ in SHORTHANDS), ("hyper", "hyper")]
    spellings += [
        (spelling, row.name)
        for row in FUNCTIONS.values()
        if row.name not in VERSION_1 and (row.aliases or not row.shares_name)
        for spelling in (row.name, *row.aliases)
    ]
    return next((name for spelling, name in spellings if spelling.lower() == word.lower() and word != "chi"), None)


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
