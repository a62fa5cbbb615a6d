"""Turns a spreadsheet's formula into the exact expression that was typed.

A formula of numbers means what Excel shows for it, so `-2^2` is 4 and `2^3^2` is 64. Excel cannot calculate a formula
that has a variable, so there a sign binds as it does in mathematics. Typing `-cos(x)` makes a formula too, and its
function names keep their meanings in mathematics, since the typist never asked for Excel's.
"""

import math
import re
from collections.abc import Callable
from typing import Any

from symint.core.expression.limits import MAX_CHARACTERS
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.balls import value_at
from symint.core.syntax.lexer import NUMBER
from symint.core.syntax.parser import parse
from symint.errors import InputError

_PREFIX = re.compile(r"\b_xl[a-z]+\.|\bCOM\.MICROSOFT\.")  # files mark the functions that are newer than Excel 2007
_TOKEN = re.compile(
    rf"""\s*(?:
      (?P<function>[^\W\d][\w.]*)\(
    | (?P<reference>(?:(?:'(?:[^']|'')+'|[\w.]+)!)?\$?[A-Za-z]{{1,3}}\$?[0-9]+\b)
    | (?P<number>{NUMBER})
    | (?P<name>[^\W\d]\w*)
    | (?P<sign>\S)
    )""",
    re.VERBOSE,
)
_ONLY_IN_SPREADSHEETS = re.compile(r'["&%:@]|\w\[|\{.*[,;]|\b(?:LOG|ATAN2|TRUE|FALSE)\b')
_SAME_IN_SYMINT = "ABS EXP LN LOG10 SQRT SIGN GAMMA ERF ERFC SIN COS TAN COT SEC CSC SINH COSH TANH COTH SECH CSCH"
_INVERSES = "ASIN ACOS ATAN ASINH ACOSH ATANH ACOTH"
_FUNCTIONS = {(name, 1): f"{name.lower()}({{}})" for name in f"{_SAME_IN_SYMINT} {_INVERSES}".split()} | {
    ("PI", 0): "pi",
    ("LOG", 1): "log10({})",
    ("LOG", 2): "log({}, {})",
    ("POWER", 2): "(({})^({}))",
    ("ACOT", 1): "(pi/2 - atan({}))",
    ("SQRTPI", 1): "sqrt(pi*({}))",
    ("RADIANS", 1): "(({})*pi/180)",
    ("DEGREES", 1): "(({})*180/pi)",
    ("FACT", 1): "factorial(floor({}))",
    ("COMBIN", 2): "binomial(floor({}), floor({}))",
    ("INT", 1): "floor({})",
    ("MOD", 2): "Mod({}, {})",
    ("GAMMALN", 1): "loggamma({})",
    ("ERF", 2): "(erf({1}) - erf({0}))",
    ("BESSELJ", 2): "besselj(floor({1}), {0})",
    ("BESSELY", 2): "bessely(floor({1}), {0})",
    ("BESSELI", 2): "besseli(floor({1}), {0})",
    ("BESSELK", 2): "besselk(floor({1}), {0})",
}
_LISTS = {"SUM": ("(({}))", ") + ("), "PRODUCT": ("(({}))", ")*("), "MAX": ("Max({})", ", "), "MIN": ("Min({})", ", ")}


class _NotAFormulaError(Exception):
    """The text is outside the grammar of arithmetic formulas."""


def refusal(formula: str, reason: str) -> InputError:
    return InputError("bad_row", f"the formula {formula[:60]} {reason}: write the expression itself, as text")


def names_in(formula: str) -> set[str]:
    """Returns the names that are neither functions nor references to cells."""
    return {match["name"] for match in _TOKEN.finditer(_PREFIX.sub("", formula)) if match["name"]}


def expression_of(formula: str, look_up: Callable[[str], str]) -> str:
    """Returns `formula` in symint's syntax. `look_up` gives the expression in the cell that a reference names."""
    text = _PREFIX.sub("", formula).removeprefix("=").strip()
    tokens = [(str(match.lastgroup), match[str(match.lastgroup)]) for match in _TOKEN.finditer(text)]
    kinds = {kind for kind, _ in tokens}
    if {"TRUE", "FALSE"} & {word.upper() for _, word in tokens}:
        raise refusal(formula, "holds a truth value")
    if "name" in kinds and text.startswith(("+", "-")) and "ATAN2" not in text and '"' not in text:
        if "reference" in kinds:
            raise refusal(formula, "has a name that could be a cell or a symbol")
        return re.sub(r"\bPI\(\)", "(pi)", text)
    try:
        return _Translator(formula, tokens, look_up).whole()
    except (_NotAFormulaError, RecursionError):
        if "reference" in kinds or _ONLY_IN_SPREADSHEETS.search(text):
            raise refusal(formula, "cannot be read exactly") from None
        return text  # No spreadsheet would accept it, so a program has stored text such as `=2x` as a formula.


def check_against(formula: str, expression: str, shown: Any) -> None:
    """Refuses an expression that does not have the value that the spreadsheet shows for its formula.

    Programs that do not calculate store 0 for every formula, so that value shows nothing.
    """
    if isinstance(shown, int | float) and shown and not (parsed := parse(expression)).symbols:
        ball = value_at(to_primitives(parsed), {}, 128)
        value = complex(float(ball.real.mid()), float(ball.imag.mid()))
        if not math.isclose(abs(value - shown), 0, abs_tol=1e-6 * max(1, abs(shown))):
            raise refusal(formula, f"is shown as {shown}, which is not the value of {expression[:60]}")


class _Translator:
    """Recursive descent, with Excel's order of operations: signs, percent, powers, products, sums."""

    def __init__(self, formula: str, tokens: list[tuple[str, str]], look_up: Callable[[str], str]) -> None:
        self._formula, self._look_up = formula, look_up
        self._has_variables = any(kind == "name" for kind, _ in tokens)
        self._tokens = [("end", ""), *reversed(tokens)]

    def whole(self) -> str:
        text = self._arithmetic()
        if len(self._tokens) > 1:
            raise _NotAFormulaError
        return text

    def _take(self, signs: str) -> str:
        kind, text = self._tokens[-1]
        return self._tokens.pop()[1] if kind == "sign" and text in signs else ""

    def _arithmetic(self) -> str:
        """Sums and products have the same order in both syntaxes, so their signs are copied."""
        text = self._power()
        while operator := self._take("+-*/"):
            text += operator + self._power()
            if len(text) > MAX_CHARACTERS:
                raise refusal(self._formula, "is too long once its references are filled in")
        return text

    def _power(self) -> str:
        sign, text = self._operand()
        is_power = False
        while self._take("^"):
            if is_power and self._has_variables:
                raise refusal(self._formula, "has a power of a power, which needs brackets")
            if is_power or (sign and not self._has_variables):
                sign, text = "", f"({sign}{text})"
            exponent_sign, exponent = self._operand()
            text, is_power = f"{text}^(-{exponent})" if exponent_sign else f"{text}^{exponent}", True
        return sign + text

    def _operand(self) -> tuple[str, str]:
        """Returns a minus sign or nothing, and then the operand without its sign."""
        is_negative = False
        while sign := self._take("+-"):
            is_negative ^= sign == "-"
        text = self._atom()
        while self._take("%"):
            text = f"({text}/100)"
        return "-" * is_negative, text

    def _atom(self) -> str:
        if self._take("("):
            return f"({self._closed(self._arithmetic())})"
        kind, text = self._tokens.pop()
        if kind == "reference":
            return f"({self._look_up(text)})"
        if kind == "function":
            arguments = [] if self._tokens[-1] == ("sign", ")") else [self._arithmetic()]
            while self._take(","):
                arguments.append(self._arithmetic())
            return self._closed(self._call(text, arguments))
        if kind not in ("number", "name"):
            raise _NotAFormulaError
        return text

    def _closed(self, text: str) -> str:
        if not self._take(")"):
            raise _NotAFormulaError
        return text

    def _call(self, written: str, arguments: list[str]) -> str:
        """A spreadsheet stores its own functions in capitals, and leaves any other name as it was typed."""
        name = (written if self._has_variables else written.upper()).removesuffix(".PRECISE")
        if template := _FUNCTIONS.get((name, len(arguments))):
            return re.sub(r"floor\(([0-9]+)\)", r"\1", template.format(*arguments))  # Excel truncates orders.
        if name in _LISTS and arguments:
            return _LISTS[name][0].format(_LISTS[name][1].join(arguments))
        if name == "ATAN2" and len(arguments) == 2:
            return self._angle(*arguments)
        if written.isupper():
            raise refusal(self._formula, f"uses {written}, which symint cannot read exactly")
        return f"{written}({', '.join(arguments)})"

    def _angle(self, x: str, y: str) -> str:
        """Returns the angle of the point (x, y). Excel's ATAN2 takes x first."""
        if self._has_variables:
            raise refusal(self._formula, "has ATAN2 of a variable, whose quadrant is unknown")
        across, up = (value_at(to_primitives(parse(each)), {}, 128).real for each in (x, y))
        if across > 0:
            return f"atan(({y})/({x}))"
        if across < 0 and (up >= 0 or up < 0):
            return f"(atan(({y})/({x})) {'-' if up < 0 else '+'} pi)"
        if up > 0 or up < 0:
            return f"({'-' if up < 0 else ''}pi/2 - atan(({x})/({y})))"
        raise refusal(self._formula, "has no angle that can be decided")
