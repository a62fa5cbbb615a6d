"""Splits typed text into numbers, words and signs, whether it is plain, Unicode or LaTeX."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from symint.core.expression import Rational
from symint.core.expression.limits import MAX_CHARACTERS, MAX_DIGITS, too_long, too_many_digits
from symint.core.syntax import names
from symint.core.syntax.typography import FRACTIONS, LOGIC, SIGNS, SPACE, SUBSCRIPTS, SUPERSCRIPTS, flatten
from symint.errors import InputError

NAME = r"[A-Za-z][A-Za-z0-9_]*"
NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"

_TOKEN = re.compile(
    rf"""\s*(?:
      (?P<fraction>[0-9]*[{FRACTIONS}])
    | (?P<number>[0-9]+\.?[0-9]*\*\^[-+]?[0-9]+|{NUMBER})  # Mathematica writes 1.5*^-3
    | (?P<module>np|numpy|math|sp|sym|sympy)\.(?P<member>{NAME})
    | (?P<primes>\^\s*(?:\\prime|\{{(?:\s*\\prime)+\s*\}}))
    | (?P<gamma>\\Gamma(?=\\left\())  # a product with the letter is typeset with a space
    | (?P<word>[A-Za-z][A-Za-z0-9]*)
    | (?P<raised>[{SUPERSCRIPTS}]+)
    | (?P<lowered>[{SUBSCRIPTS}]+)
    | (?P<styled>\\(?:mathrm|mathit|operatorname|text)\s*\{{\s*(?P<inside>[A-Za-z][A-Za-z0-9]*)\s*\}})
    | (?P<sign>\\(?:left|right)\s*(?:\||\\vert)|\\(?:begin|end)\s*\{{[a-z]+\}}|[<>=!]=|&&
        |\\\[[A-Z][A-Za-z]+\]|[\\%][A-Za-z]+|\\.|\*\*|\.[*/^]|\S)
    )""",
    re.VERBOSE | re.DOTALL,
)
# `a{}_{1}` is how the printer writes `a1`, which looks like `a_1` and is another symbol.
_SUBSCRIPT = re.compile(
    rf"(?P<plain>(?:_(?:[0-9]+|[A-Za-z](?=x\b)|[A-Za-z][A-Za-z0-9]*))+)|_\{{(?P<braced>(?:[A-Za-z0-9]|\\_)+)\}}"
    rf"|\{{\}}_\{{(?P<joined>[0-9]+)\}}|(?P<lowered>[{SUBSCRIPTS}]+)"
)
_NAMING = re.compile(r"(?:(?<=from)\s|(?<=[_^]\{))\s*(?P<naming>[A-Za-z]+)\s*=(?!=)")  # as in `from x = 0` and `_{x=0}`
_WHOLE_NAME = re.compile(NAME)
_DELIMITERS = (("$$", "$$"), ("$", "$"), (r"\[", r"\]"), (r"\(", r"\)"))
_PIECEWISE = re.compile(r"piecewise[(\[]", re.IGNORECASE)
_CASES = re.compile(r"\\begin\s*\{d?cases")
NOT_A_NUMBER = "a condition is not a number; for 1 where it holds, write Piecewise((1, x > 0), (0, True))"
_HINTS = {
    **dict.fromkeys(("<", ">", "<=", ">=", "==", "!=", "≤", "≥", "≠"), NOT_A_NUMBER),
    "=": "give the expression alone, with no '='",
    "°": "angles are in radians",
}


class Token(NamedTuple):
    """It spans the columns from `column` to just before `end`."""

    kind: str
    text: str
    column: int
    end: int

    def touches(self, following: "Token") -> bool:
        return self.end == following.column


def tokenize(text: str, declared: Collection[str] = ()) -> list[Token]:
    """The tokens of `text`, closed by one of kind "end". A word's meaning is still open; a symbol's is not."""
    if len(text) > MAX_CHARACTERS:
        raise too_long()
    flat = flatten(text)
    start, stop = len(flat) - len(flat.lstrip()), len(flat.rstrip())
    for opening, closing in _DELIMITERS:
        if flat.startswith(opening, start) and flat.endswith(closing, start + len(opening), stop):
            start, stop = start + len(opening), stop - len(closing)
            break
    logic = LOGIC | {"~": ("Not", "~")} if _PIECEWISE.search(flat) else LOGIC if _CASES.search(flat) else {}
    return [*_scan(flat[:stop], start, declared, logic), Token("end", "", len(text) + 1, len(text) + 1)]


def _scan(text: str, position: int, declared: Collection[str], logic: Mapping[str, tuple[str, str]]) -> Iterator[Token]:
    while match := _NAMING.match(text, position) or _TOKEN.match(text, position):
        group, position = str(match.lastgroup), match.end()
        written = match[0].lstrip()
        column = position - len(written) + 1
        if group == "naming":
            yield Token(group, match[group], column, position + 1)
        elif logic and (word := match["inside"] or written) in logic and word not in declared:
            yield Token(*logic[word], column, position + 1)
        elif group == "sign" and (sign := SIGNS.get(written, SPACE)) != SPACE and sign[0] != "word":  # most tokens
            yield Token(*sign, column, position + 1)
        elif (
            declared and (name := _WHOLE_NAME.match(text, column - 1)) and name[0] in declared and name.end() > position
        ):
            position = name.end()
            yield Token("symbol", name[0], column, position + 1)
        elif group == "gamma":
            yield Token(*(("word", "Gamma") if "Gamma" in declared else ("function", "gamma")), column, position + 1)
        elif group in ("fraction", "raised", "lowered"):
            pieces = _scan(_spell_out(group, written), 0, declared, {})
            yield from (piece._replace(column=column, end=position + 1) for piece in pieces)
        elif (meaning := _meaning(group, written, match, column)) != SPACE:
            kind, word = meaning
            if (
                kind == "word"
                and word.lower() != "log"
                and word != "Li"
                and (below := _SUBSCRIPT.match(text, position))
            ):
                word, position = word + _subscript(below), below.end()
            yield Token(kind, word, column, position + 1)


def _meaning(group: str, written: str, match: re.Match[str], column: int) -> tuple[str, str]:
    if group == "word":
        return "word", written
    if group == "primes":
        return "prime", "'" * written.count("prime")
    if group == "number":
        return "number", written.replace("*^", "e")
    if group == "member":
        member = match["member"]
        if member in names.CONSTANTS:
            return "constant", member
        if member == "cbrt" and match["module"] in ("np", "numpy", "math"):  # theirs is the real root
            member = "CubeRoot"
        if member == "sinc" and match["module"] in ("np", "numpy"):
            member = "normalized_sinc"
        if not names.function_called(member):
            raise InputError("unknown_function", f"unknown function {written!r}", column)
        return _function(member)
    if meaning := SIGNS.get(written) or SIGNS.get("".join(written.split())):
        return meaning
    if group == "styled":
        if match["inside"] in ("Derivative", "Subs"):
            return "operator", match["inside"]
        is_function = written.startswith(r"\operatorname") and names.function_called(match["inside"])
        return _function(match["inside"]) if is_function else ("word", match["inside"])
    if written[0] == "\\" and names.function_called(written[1:]):
        return _function(written[1:])
    is_command = len(written) > 1 and written not in _HINTS
    what = f"unknown command {written}" if is_command else f"unexpected character {written[0]!r}"
    raise InputError("syntax", f"{what}: {_HINTS[written]}" if written in _HINTS else what, column)


def _function(word: str) -> tuple[str, str]:
    """Returns the kind and the text of the token for a word that is marked as a function.

    A name that needs no bracket is one without the mark.
    """
    return "word" if names.function_named(word) else "function", word


def _spell_out(group: str, written: str) -> str:
    """Raised and lowered characters, and fractions such as 1½, as LaTeX would have them."""
    if group == "fraction":
        return f"{{{written[:-1] or 0}+{flatten(unicodedata.normalize('NFKC', written[-1]))}}}"
    return f"{'^' if group == 'raised' else '_'}{{{flatten(unicodedata.normalize('NFKC', written))}}}"


def _subscript(match: re.Match[str]) -> str:
    if match["lowered"]:
        return f"_{unicodedata.normalize('NFKC', match['lowered'])}"
    return match["plain"] or match["joined"] or "_" + match["braced"].replace("\\", "")


def reads_whole(name: str) -> bool:
    """Whether a name reads back as itself. `a_{nx}` does not, since it is printed as `a_nx`, which is a product."""
    stem, mark, rest = name.partition("_")
    return not mark or ((match := _SUBSCRIPT.match(name, len(stem))) is not None and match[0] == mark + rest)


def exact_value(token: Token) -> Rational:
    """The value of a number token. A decimal stands for exactly what is written."""
    digits, _, exponent = token.text.lower().partition("e")
    # Checked on the text, because converting 1e999999999 would not finish.
    if len(digits.replace(".", "")) > MAX_DIGITS or len(exponent) > 9 or abs(int(exponent or 0)) > 2 * MAX_DIGITS:
        raise too_many_digits(token.column)
    return int(token.text) if token.text.isdigit() else Fraction(token.text)
