"""Reads the formulas of one row of a suite, with the meaning that they have in the system that they were written for.

People write `ab` for a product and `f(x + 1)` for either a product or a call. A program never does, so the row itself
shows which names are parameters and which are unknown functions.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, count

from symint.core.expression import Expression
from symint.core.syntax import names
from symint.core.syntax.derivatives import OPERATORS
from symint.core.syntax.dialects import is_function
from symint.core.syntax.lexer import NAME, reads_whole
from symint.core.syntax.parser import parse
from symint.core.syntax.vocabulary import Vocabulary
from symint.errors import InputError
from symint.jobs.spreadsheets.suite_spellings import MAPLE, MATHEMATICA, MAXIMA, MUPAD, has_stacked_power, respelled

# These are each system's constants, in symint's spelling. Any other name that is not called is a parameter.
_PI = dict.fromkeys(("pi", "Pi", "PI"), "pi")
_GOLDEN_RATIO = "((1 + sqrt(5))/2)"
_CONSTANTS = {
    MATHEMATICA: {"Pi": "pi", "GoldenRatio": _GOLDEN_RATIO, "Degree": "(pi/180)", "pi": "pi"}
    | {name: name for name in ("E", "I", "EulerGamma", "Catalan")},
    MAPLE: _PI | {"I": "I", "gamma": "EulerGamma", "Catalan": "Catalan"},
    MAXIMA: _PI | {"%e": "E", "%i": "I", "%pi": "pi", "%gamma": "EulerGamma", "%phi": _GOLDEN_RATIO},
    MUPAD: _PI | {"E": "E", "I": "I", "EULER": "EulerGamma", "eulergamma": "EulerGamma", "CATALAN": "Catalan"},
}
_NOT_VALUES = {*names.NOT_FINITE, "ComplexInfinity", "Indeterminate", "Null", "undefined", "und", "FAIL", "NaN", "Inf"}
_NUMBER = r"[0-9]+\.?[0-9]*"
# A match is a number, a name that Mathematica spells out, or a name with any primes and bracket that make it a call.
_WORDS = {
    dialect: re.compile(rf"{number}|\\\[[A-Za-z]+\]|(?P<name>%?{NAME})(?=(?P<bracket>'*\s*[(\[])?)")
    for dialect in _CONSTANTS
    for number in [_NUMBER if dialect == MATHEMATICA else rf"{_NUMBER}(?:[eE][-+]?[0-9]+)?"]
}
_UNKNOWN_FUNCTION = re.compile(r"[A-Za-z][0-9]*")
_INDEXED_FUNCTIONS = ("li", "psi", "log")  # as in li[2](x)
_FORMS = (*OPERATORS, *_INDEXED_FUNCTIONS, "log_", "Lambda")  # These are called, and are not functions.


class RowReader:
    """Holds the names of one row. A parameter that symint would read as something else gets a new name."""

    def __init__(self, texts: Sequence[str], variable: str, dialect: str) -> None:
        self._dialect, self._given_variable = dialect, variable
        all_text = ", ".join(respelled(text, variable, dialect) for text in texts)
        words = [word for word in _WORDS[dialect].finditer(all_text) if word["name"]]
        self.functions = sorted({word["name"] for word in words if self._is_unknown_function(word)})
        self._parameters = {word["name"] for word in words if self._is_parameter(word)}
        unused = _names_other_than({word["name"] for word in words} | {variable})
        self.renamed = {name: next(unused) for name in sorted(self._parameters, key=_e_first) if self._is_unsafe(name)}
        self._declared = {self.renamed.get(name, name) for name in self._parameters}
        if variable in self.functions:
            raise InputError("syntax", f"the variable {variable} is called as a function: write '*' for a product")
        if not isinstance(label := self.read(variable).label, str) or self.read(variable).symbols != {label}:
            raise InputError("bad_variable", f"{variable} cannot be the variable")
        self.variable = label

    def read(self, text: str) -> Expression:
        if self._dialect in (MAPLE, MUPAD) and has_stacked_power(text):
            raise InputError("ambiguous", "a^b^c differs between systems: write a^(b^c), or (a^b)^c")
        text = _WORDS[self._dialect].sub(self._rewritten, respelled(text, self._given_variable, self._dialect))
        return parse(text, self._declared, None, Vocabulary(functions=frozenset(self.functions)), dialect=self._dialect)

    def _is_call(self, word: re.Match[str]) -> bool:
        """In Mathematica a round bracket makes a product, unless it follows a name such as `Sin`."""
        if self._dialect != MATHEMATICA or not (word["bracket"] or "").endswith("("):
            return bool(word["bracket"]) or word["name"] == "log_"
        name = word["name"]
        return bool(names.function_named(name) or (names.function_called(name) and name not in names.GREEK))

    def _is_unknown_function(self, word: re.Match[str]) -> bool:
        return self._is_call(word) and _UNKNOWN_FUNCTION.fullmatch(word["name"]) is not None

    def _is_parameter(self, word: re.Match[str]) -> bool:
        name = word["name"]
        is_reserved = name in _CONSTANTS[self._dialect] or name in _NOT_VALUES or name.startswith("%")
        return not (self._is_call(word) or is_reserved)

    def _is_unsafe(self, name: str) -> bool:
        """Whether the name would not be read back as the same symbol, unless it was declared."""
        is_taken = name in names.CONSTANTS or name in self.functions or bool(names.function_named(name))
        return is_taken or not (names.is_plain_symbol(name) and reads_whole(name))

    def _rewritten(self, word: re.Match[str]) -> str:
        if not (name := word["name"]):
            return word[0]
        if not self._is_call(word):
            if name in _NOT_VALUES:
                raise InputError("undefined", f"{name} is not a finite number")
            if names.function_named(name):
                raise InputError("syntax", f"{name} needs its argument in brackets")
            # The space keeps Mathematica's product 2e1 from being read as a number.
            return " " + (self.renamed.get(name) or _CONSTANTS[self._dialect].get(name, name))
        is_indexed = self._dialect != MATHEMATICA and (word["bracket"] or "").endswith("[")
        if is_indexed and name not in _INDEXED_FUNCTIONS and not is_function(name):
            raise InputError("unsupported", f"an indexed name such as {name}[1] is not read: write {name}_1")
        is_known = name in self.functions or name in _FORMS or is_function(name, self._dialect)
        if not is_known or (self._dialect == MATHEMATICA and name in ("N", "O")):
            raise InputError("unknown_function", f"unknown function {name!r}")
        return name


def _e_first(name: str) -> tuple[bool, str]:
    """Sorts names so that `e`, which most rows have, gets the same new name whatever else is renamed."""
    return name != "e", name


def _names_other_than(taken: set[str]) -> Iterator[str]:
    return (name for name in chain("kjlwz", (f"e_{index}" for index in count(1))) if name not in taken)
