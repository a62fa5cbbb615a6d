"""What a typed name means, and which symbol is the variable."""

import re
from collections.abc import Collection

from symint.errors import InputError
from symint.expression import EULER, IMAGINARY_UNIT, PI, Expression
from symint.expression.functions import FUNCTIONS, SHORTHANDS

CONSTANTS: dict[str, Expression] = {"pi": PI, "Pi": PI, "PI": PI, "E": EULER, "e": EULER, "I": IMAGINARY_UNIT}
NOT_FINITE = frozenset({"oo", "zoo", "nan", "inf", "minf", "infinity", "Infinity"})
INTEGRATING = ("integrate", "integral", "int")
# By its spelling in lower case, since a function's name is read in any case.
CALLABLE = {name.lower(): name for name in ("polylog", "RootSum", *(name for name, _ in SHORTHANDS))} | {
    spelling.lower(): row.name
    for row in FUNCTIONS.values()
    for spelling in (row.name, *row.aliases)[not row.is_word :]
    if not row.family
}
EXACTLY_SPELLED = frozenset({"Li", *(row.name for row in FUNCTIONS.values() if not row.is_word)})
# fmt: off
GREEK = frozenset({
    "alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu", "nu", "xi",
    "rho", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega",
    "Gamma", "Delta", "Theta", "Lambda", "Xi", "Sigma", "Upsilon", "Phi", "Psi", "Omega",
})
# fmt: on

_SUBSCRIPTED = re.compile(r"(.+?)(?:_(.+)|([0-9]+))?", re.DOTALL)


def function_named(word: str) -> str | None:
    return word if word in EXACTLY_SPELLED else CALLABLE.get(word.lower())


def split_subscript(name: str) -> tuple[str, str]:
    """`a1` and `a_1` both give ("a", "1")."""
    match = _SUBSCRIPTED.fullmatch(name)
    return (match[1], match[2] or match[3] or "") if match else (name, "")


def is_plain_symbol(name: str) -> bool:
    """Whether `name` is one Latin or Greek letter, with or without a subscript, and so cannot be a product."""
    stem, _ = split_subscript(name)
    return len(stem) == 1 or stem in GREEK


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
