"""Splits typed text into numbers, words and signs, whether it is plain, Unicode or LaTeX."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from fractions import Fraction

from symint.core.expression import Rational
from symint.core.expression.limits import MAX_CHARACTERS, MAX_DIGITS, too_long, too_many_digits
from symint.core.syntax import dialects, names, tex
from symint.core.syntax.notation import PLAIN, Notation
from symint.core.syntax.tokens import Gap, Token
from symint.core.syntax.typography import (
    ENVIRONMENTS,
    FRACTIONS,
    GAPS,
    LOGIC_WORDS,
    SIGNS,
    SUBSCRIPTS,
    SUPERSCRIPTS,
    VARIANTS,
    flatten,
    refusal_of,
)
from symint.errors import InputError

NAME = r"[A-Za-z][A-Za-z0-9_]*"
NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"

_DIGIT = rf"(?:_\s*[0-9]|_\s*\{{\s*[0-9]\s*\}}|[{SUBSCRIPTS}])"
_HYPERGEOMETRIC = (
    rf"(?:\{{\s*(?:\\[,;]\s*)?\}}\s*{_DIGIT}|\{{\s*{_DIGIT}\s*\}}|{_DIGIT})\s*(?:\\!\s*)?"
    rf"(?:F|\{{\s*F\s*\}}|\\(?:mathrm|operatorname|text)\s*\{{\s*F\s*\}})\s*{_DIGIT}"
)
_TOKEN = re.compile(
    rf"""\s*(?:
      (?P<fraction>[0-9]*[{FRACTIONS}])
    | (?P<number>[0-9]+\.?[0-9]*\*\^[-+]?[0-9]+  # Mathematica writes 1.5*^-3
        |[0-9]+(?=\.\.)|{NUMBER})(?:`[0-9.]*)?
    | (?P<qualified>(?:{"|".join(dialects.LIBRARIES)})(?:\.{NAME})+)
    | (?P<word>[A-Za-z][A-Za-z0-9]*)
    | (?P<primes>\^\s*(?:\\prime|\{{(?:\s*(?:\\prime|'))+\s*\}}))
    | (?P<barred>-\s*(?:\\!\s*){{3,}}\\int)  # a bar through the sign
    | (?P<series>{_HYPERGEOMETRIC})
    | (?P<raised>[{SUPERSCRIPTS}]+)
    | (?P<lowered>[{SUBSCRIPTS}]+)
    | (?P<unseen>\\(?:label|tag\*?|[hvm]space\*?|[hv]?phantom|color|textcolor)\s*\{{[^{{}}]*\}}
        |\\(?:m?kern|[hm]skip)\s*-?[0-9.]+\s*[a-z]{{2}}|\\m?left\s*\.|\(\*[^*]*\*\))
    | \\(?P<side>begin|end)\s*\{{\s*(?P<environment>[A-Za-z]+)\*?\s*\}}(?:\s*\{{[lcr|@\s]+\}})?
    | (?P<sign>\\m?(?:left|right)\s*(?:\\?\||\\[Vv]ert|\.)|\\middle\s*(?:\||\\vert)|[<>=!~:]=|<>|&&|[-:]>|::|//|\.\.\.?
        |\\\\\[[0-9.]+[a-z]{{2}}\]|\\\[[A-Z][A-Za-z]+\]|\\operatorname\*|[\\%][A-Za-z]+|\\.|\*\*|\.[*/^]|\#1?|\$\$|\S)
    )""",
    re.VERBOSE | re.DOTALL,
)
# `a{}_{1}` is how the printer writes `a1`, which looks like `a_1` and is another symbol.
_TYPESET_SUBSCRIPT = rf"(?!{_HYPERGEOMETRIC})(?:\{{\}}_\{{(?P<joined>[0-9]+)\}}|(?P<lowered>[{SUBSCRIPTS}]+))"
_PLAIN_SUBSCRIPT = r"(?P<plain>(?:_(?:[0-9]+|[A-Za-z](?=x\b)|[A-Za-z][A-Za-z0-9]*))+)"
_SUBSCRIPT, _TEX_SUBSCRIPT = re.compile(f"{_PLAIN_SUBSCRIPT}|{_TYPESET_SUBSCRIPT}"), re.compile(_TYPESET_SUBSCRIPT)
_NAMING = re.compile(r"(?:(?<=from)\s|(?<=[_^]\{))\s*\\?(?P<naming>[A-Za-z]+)\s*=(?!=)")  # `from x = 0` and `_{x=0}`
_WHOLE_NAME = re.compile(NAME)
_CALLED_NAME = re.compile(rf"{NAME}(?=\s*(?:[(\[]|\\left))")
_SIZE = re.compile(r"\\(?:m?left|m?right|[Bb]igg?[lr]?)")
_TIMES_E = re.compile(r"(?!1e)[0-9]+(?=e[-+])")  # in TeX and Mathematica, `2e-1` is a difference
_HAS_CONDITIONS = re.compile(r"(?i:piecewise)\s*[(\[]|\b(?:Boole|If)\s*\[|\.where\(|\\begin\s*\{\s*(?:d?cases|array)")


def tokenize(text: str, declared: Collection[str] = (), notation: Notation | None = None) -> list[Token]:
    """Returns the tokens of `text`, closed by one of kind "end". A word's meaning is still open; a symbol's is not."""
    notation = notation or notation_of(text)
    tokens = list(_Scanner(flatten(text), declared, notation))
    end = Token("end", "", len(text) + 1, len(text) + 1)
    return [*(tex.as_read(tokens, notation) if notation.is_tex else tokens), end]


def notation_of(text: str, dialect: str | None = None) -> Notation:
    if len(text) > MAX_CHARACTERS:
        raise too_long()
    return Notation.of(text, dialect)


class _Scanner:
    def __init__(self, text: str, declared: Collection[str], notation: Notation) -> None:
        self._text, self._declared, self._notation, self._position = text, declared, notation, 0
        self._logic = LOGIC_WORDS if _HAS_CONDITIONS.search(text) else {}
        self._spellings: dict[str, str] = {}  # how each Greek letter with two forms was first written

    def __iter__(self) -> Iterator[Token]:
        gap, text, sized = Gap.NONE, self._text, 0  # `sized` is the column of a `\left` that belongs to the next token
        while match := _NAMING.match(text, self._position) or _TOKEN.match(text, self._position):
            group, written, self._position = str(match.lastgroup), match[0].lstrip(), match.end()
            if group == "unseen" or (written in GAPS and (written != "~" or self._notation.is_tex)):
                gap = max(gap, GAPS.get(written, Gap.NONE))
                sized = self._position - len(written) + 1 if _SIZE.fullmatch(written) else 0
                continue
            token = Token(group, written, self._position - len(written) + 1, self._position + 1, "", gap)
            if sized and written.lstrip("\\") in ("(", "[", "{", ")", "]", "}"):
                token = token._replace(column=sized)
            gap, sized = Gap.NONE, 0
            if group in ("fraction", "raised", "lowered"):
                pieces = _Scanner(_spell_out(group, written), self._declared, PLAIN)
                yield from (piece._replace(column=token.column, end=token.end) for piece in pieces)
            elif group == "number":
                yield self._number(token, match[group])
            elif (token := self._meaning(token, match)).kind == "word":
                yield self._word(token)
            else:
                yield token

    def _number(self, token: Token, digits: str) -> Token:
        if self._notation.dialect == "mathematica" and _TIMES_E.match(digits):
            message = "Mathematica reads this e as a symbol: write 2*^-3 for a number, or 2*e - 3"
            raise InputError("ambiguous", message, token.column)
        if self._notation.is_tex and (factor := _TIMES_E.match(digits)):
            self._position = token.column - 1 + factor.end()
            return token.cut(factor.end())[0]
        return token._replace(text=digits.replace("*^", "e"))

    def _word(self, token: Token) -> Token:
        """Returns the word with its subscript. In TeX, `tex` attaches any that is written with `_`."""
        text, start = self._text, token.column - 1
        if token.text in self._logic and token.text not in self._declared:
            return token.as_a(*self._logic[token.text])
        if text.startswith("_", self._position) and (name := _WHOLE_NAME.match(text, start)):
            is_called = _CALLED_NAME.match(text, start) and dialects.is_function(name[0], self._notation.dialect)
            if is_called or name[0] in self._declared:
                self._position = name.end()
                return token._replace(kind="word" if is_called else "symbol", text=name[0], end=name.end() + 1)
        pattern = _TEX_SUBSCRIPT if self._notation.is_tex else _SUBSCRIPT
        if names.takes_subscript(token.text) and (below := pattern.match(text, self._position)):
            self._position = below.end()
            lowered = below["lowered"] and f"_{unicodedata.normalize('NFKC', below['lowered'])}"
            return token._replace(text=token.text + (lowered or below["joined"] or below[0]), end=below.end() + 1)
        return token

    def _meaning(self, token: Token, match: re.Match[str]) -> Token:
        group, written = token.kind, token.text
        if group == "word":
            return token
        if group == "naming":
            return token._replace(text=match[group])
        if group == "primes":
            return token.as_a("prime", "'" * (written.count("prime") + written.count("'")))
        if group == "barred":
            return token._replace(kind="integral", text="∫", style="principal value")
        if group == "series":
            return token.as_a("letter", "F".join(re.findall("[0-9]", unicodedata.normalize("NFKC", written))))
        if group == "qualified":
            return dialects.qualified(token)
        if group == "environment":
            if match[group] not in ENVIRONMENTS:
                raise InputError("syntax", f"unknown environment {match[group]}", token.column)
            return token.as_a("(" if match["side"] == "begin" else ")", ENVIRONMENTS[match[group]])
        return self._sign(token)

    def _sign(self, token: Token) -> Token:
        written = "\\\\" if token.text.startswith("\\\\") else "".join(token.text.split())
        if meaning := SIGNS.get(written):
            kind, text, style = meaning
            if text in VARIANTS and self._spellings.setdefault(text, written) != written:
                self._require_one_form(token, self._spellings[text])
            return Token(kind, text, token.column, token.end, style, token.gap)
        if written[0] == "\\" and dialects.is_typeset_function(written[1:]):
            return token._replace(kind="word", text=written[1:], style="operator")
        raise InputError("syntax", refusal_of(written), token.column)

    @staticmethod
    def _require_one_form(token: Token, other: str) -> None:
        if token.text.startswith(r"\var") != other.startswith(r"\var") and other.isascii() and token.text.isascii():
            message = f"{other} and {token.text} would be read as one symbol: use another letter for one of them"
            raise InputError("ambiguous", message, token.column)


def _spell_out(group: str, written: str) -> str:
    """Returns raised and lowered characters, or a fraction such as 1½, as LaTeX would have them."""
    if group == "fraction":
        return f"{{{written[:-1] or 0}+{flatten(unicodedata.normalize('NFKC', written[-1]))}}}"
    script = re.sub("(?<=[a-z])[0-9]+", r"^{\g<0>}", flatten(unicodedata.normalize("NFKC", written)))  # as in e⁻ˣ²
    return f"{'^' if group == 'raised' else '_'}{{{script}}}"


def reads_whole(name: str) -> bool:
    """Whether a name reads back as itself. `a_{nx}` does not, since it is printed as `a_nx`, which is a product."""
    stem, mark, rest = name.partition("_")
    return not mark or ((match := _SUBSCRIPT.match(name, len(stem))) is not None and match[0] == mark + rest)


def exact_value(token: Token) -> Rational:
    """Returns the value of a number token. A decimal stands for exactly what is written."""
    digits, _, exponent = token.text.lower().partition("e")
    # Checked on the text, because converting 1e999999999 would not finish.
    if len(digits.replace(".", "")) > MAX_DIGITS or len(exponent) > 9 or abs(int(exponent or 0)) > 2 * MAX_DIGITS:
        raise too_many_digits(token.column)
    return int(token.text) if token.text.isdigit() else Fraction(token.text)
