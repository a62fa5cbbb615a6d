"""Respells the forms that occur in a system's test suite, and that the parser does not read."""

import re
from collections.abc import Callable

from symint.core.syntax.lexer import NAME, NUMBER
from symint.errors import InputError
from symint.jobs.spreadsheets.suite_lists import split_list

MATHEMATICA, MAPLE, MAXIMA, MUPAD = "mathematica", "maple", "maxima", "matlab"  # as the parser names them

_VERSION_TEST = re.compile(r"`?\b[Ii]f`?\s*(?=[(\[]\s*\$?VersionNumber\s*(?P<comparison>[<>]=?|[=!]=|=|<>))")
_PRIMED = [
    re.compile(pattern)
    for pattern in (
        rf"\bDerivative[(\[](?P<order>[0-9]{{1,2}})[)\]][(\[](?P<function>{NAME})[)\]]",
        rf"\(D@@(?P<order>[0-9]{{1,2}})\)\((?P<function>{NAME})\)",
        rf"\bD(?P<order>)\((?P<function>{NAME})\)(?=\()",
    )
]
_LOGARITHMIC_INTEGRAL = {r"\bLi\(": "li("}  # All the suites have Maple's name for it.
_MAXIMA_FLOAT = r"(?<![\w.])([0-9]+\.?[0-9]*|\.[0-9]+)[bdflsBDFLS](?=[-+]?[0-9])"  # as in 1.5b0 and 2d-3
_RESPELLINGS = {
    MATHEMATICA: {r"\bD\[": "Derivative["},
    MAPLE: _LOGARITHMIC_INTEGRAL | {r"\blog\[([^][]*)\]": r"log_{\1}", r"\$(?=[0-9])": ", "},
    # Maxima's quotation mark only keeps a call from being evaluated.
    MAXIMA: _LOGARITHMIC_INTEGRAL | {r"'(?=[a-z])": "", _MAXIMA_FLOAT: r"\1e"},
    MUPAD: _LOGARITHMIC_INTEGRAL | {rf"(?<![\w.])({NUMBER})i\b": r"(\1*I)", r"\$(?=[0-9])": ", "},
}
_EXPONENT = re.compile(r"\^\s*[-+]?\s*[\w.]*\s*")
_ROOT_OF = re.compile(r"(?P<name>_\w+)\s*=\s*RootOf(?P<polynomial>\(.*\))", re.DOTALL)


def for_latest_version(text: str) -> str:
    """Returns the text with each `If[$VersionNumber >= 8, a, b]` replaced by the branch that a new version takes."""
    while test := _VERSION_TEST.search(text):
        parts, end = split_list(text, test.end())
        if len(parts) != 3 or not re.fullmatch(r"\$?VersionNumber\s*[<>=!]+\s*[0-9.]+", parts[0]):
            raise InputError("syntax", "a test of the version must be like If[$VersionNumber >= 8, a, b]")
        branch = parts[1 if test["comparison"] in (">", ">=", "!=", "<>") else 2]
        is_whole = not test.start() and end == len(text)
        text = branch if is_whole else f"{text[: test.start()]}({branch}){text[end:]}"
    return text


def respelled(text: str, variable: str, dialect: str) -> str:
    for pattern in _PRIMED:
        text = pattern.sub(lambda match: match["function"] + "'" * int(match["order"] or 1), text)
    for theirs, ours in _RESPELLINGS[dialect].items():
        text = re.sub(theirs, ours, text)
    if dialect == MAPLE:
        return _with_calls(text, "sum", _root_sum)
    if dialect == MUPAD:
        text = _with_calls(text, "log", lambda base, argument: f"log({argument}, {base})")
        text = _with_calls(text, "lambertW", lambda branch, value: f"LambertW({value})" if branch == "0" else None)
        # MuPAD puts the order second, and MATLAB first. The order is the one that does not hold the variable.
        holds_variable = re.compile(rf"\b{re.escape(variable)}\b").search
        return _with_calls(text, "psi", lambda first, last: f"psi({last}, {first})" if holds_variable(first) else None)
    return text


def has_stacked_power(text: str) -> bool:
    """Whether an exponent is raised to a power without parentheses, which MuPAD works out from the left."""
    for exponent in _EXPONENT.finditer(text):
        end = split_list(text, exponent.end())[1] if text.startswith("(", exponent.end()) else exponent.end()
        if text[end : end + 10].lstrip().startswith("^"):
            return True
    return False


def _with_calls(text: str, name: str, respell: Callable[[str, str], str | None]) -> str:
    """Respells each call of `name` that has two arguments. The last goes first, so the others stay in place."""
    for call in reversed(list(re.finditer(rf"\b{name}(?=\()", text))):
        arguments, end = split_list(text, call.end())
        if len(arguments) == 2 and (new := respell(*arguments)):
            text = text[: call.start()] + new + text[end:]
    return text


def _root_sum(term: str, over: str) -> str | None:
    """Maple writes a sum over the roots of a polynomial as `sum(term, _R = RootOf(polynomial in _Z))`."""
    if not (roots := _ROOT_OF.fullmatch(over)):
        return None
    bound = f"r_{roots['name'][1:]}"
    polynomial = re.sub(r"\b_Z\b", bound, roots["polynomial"])
    term = re.sub(rf"\b{roots['name']}\b", bound, term)
    return f"RootSum({polynomial}, Lambda({bound}, {term}))"
