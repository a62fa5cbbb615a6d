"""Respells arithmetic as pupils, teachers and LaTeX write it, in the plain signs that `reading` takes.

`1½ ÷ 1/4 =` becomes `(1+1/2) / (1/4)`. Where two readings give different values, the error quotes a form for each.
"""

import re
import unicodedata
from collections.abc import Callable

from symint.core.expression.limits import MAX_CHARACTERS, MAX_DIGITS, MAX_NESTING, too_deep, too_long
from symint.core.syntax.typography import FRACTIONS, SUBSCRIPTS, flatten
from symint.errors import InputError

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_THIN_SPACES = "\N{THIN SPACE}\N{NARROW NO-BREAK SPACE}\N{NO-BREAK SPACE}"
_START = r"(?<![0-9.])"  # It keeps a pattern from starting inside a number.
_WHOLE = rf"[0-9]{{1,{MAX_DIGITS}}}"
_NUMBER = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)"
# A group is a pair of parentheses with all that it holds, to a depth that no one types.
_GROUP = r"\((?:[^()]|" * 20 + r"[^()]" + r")*+\)" * 20
_DIVIDED_BY = "\N{DIVISION SIGN}"
_FRACTION_SLASH = "\N{FRACTION SLASH}"
_COMMANDS = {
    r"\\(?:times|cdot|ast)(?![a-z])|[\N{MULTIPLICATION X}\N{HEAVY MULTIPLICATION X}]": "*",
    r"\\div(?![a-z])|\N{HEAVY DIVISION SIGN}": _DIVIDED_BY,
    r"\\[dt]frac": r"\frac",
    r"\\(?:left|right|displaystyle|[bB]igg?[lr]?)(?![a-z])|\\(?=[{}%])": "",
    r"\\[,;:! ]": " ",
    r"\{,\}": ",",
}
_INSTRUCTION = r"(?i:what\s+is|what's|calculate|compute|evaluate|simplify|work\s+out)\b:?"
_LABEL = r"\(?[a-zA-Z]\)|[0-9]{1,3}\)(?=\s)"  # as in (a), b) and 3)
# Each of `(x) + 1`, `(1) -2 + 5`, `(2) (3 + 4)` and `1: 2 + 2` starts with a label or with an operand.
_LABEL_OR_OPERAND = (
    r"\s*(?:\([a-zA-Z]\)(?=[-(]|\s*\+|\s*-\s)|\([0-9]{1,2}\)(?=\s+(?:[(\[]|-[0-9(]))"
    r"|[0-9]{1,2}:(?=\s+[-(\[]*[0-9.]+\s*[^\s0-9.=?]))"
)
_BLANK = r"[\s?_.\N{HORIZONTAL ELLIPSIS}\N{WHITE SQUARE}\N{BALLOT BOX}]*"  # where the answer is to be written
_RECURRING = r"(?<=[0-9])(?:\.\.\.|[…\N{COMBINING OVERLINE}\N{COMBINING DOT ABOVE}])|\\(?:overline|dot)"
_PAIRS = {"(": ")", "[": "]", "{": "}"}


class PlainText:
    """A text that is being respelled. It knows the column of the original from which each character came."""

    def __init__(self, text: str) -> None:
        self.text, self._columns = text, list(range(1, len(text) + 2))

    def original_column(self, column: int) -> int:
        return self._columns[column - 1]

    def replace(self, pattern: str, replacement: str | Callable[[re.Match[str]], str]) -> bool:
        """Replaces each match, and returns whether there was one. A text is taken literally."""
        pieces, columns, position = [], [], 0
        for match in re.finditer(pattern, self.text):
            new = replacement if isinstance(replacement, str) else replacement(match)
            pieces += [self.text[position : match.start()], new]
            columns += self._columns[position : match.start()] + [self._columns[match.start()]] * len(new)
            position = match.end()
        self.text, self._columns = "".join([*pieces, self.text[position:]]), columns + self._columns[position:]
        return bool(pieces)

    def error(self, index: int, message: str) -> InputError:
        return InputError("syntax", message, self._columns[index])

    def refuse(self, pattern: str, first: str, second: str) -> None:
        """Raises an error if the pattern occurs. The two forms that it quotes may refer to the pattern's groups."""
        if match := re.search(pattern, self.text):
            forms = f"{match.expand(first)}, or {match.expand(second)}"
            raise self.error(match.start(), f"{match[0].strip()} has two readings: write {forms}")


def respell(text: str) -> PlainText:
    if len(text) > MAX_CHARACTERS:
        raise too_long()
    plain = PlainText(text)
    # These two come first, since `flatten` makes a thin space and a fraction slash like any other.
    groups = rf"{_START}[0-9]{{1,3}}(?:(?:[{_THIN_SPACES}]|\\,)[0-9]{{3}})+(?![0-9/{_FRACTION_SLASH}])"
    plain.replace(groups, lambda match: re.sub("[^0-9]", "", match[0]))
    plain.replace(rf"{_START}({_WHOLE}){_FRACTION_SLASH}({_WHOLE})(?![0-9.])", _as_latex)
    plain.text = "".join(character if character == _DIVIDED_BY else flatten(character) for character in plain.text)
    for command, sign in _COMMANDS.items():
        plain.replace(command, sign)
    for respell_one_kind in (_surroundings, _commas, _signs, _fractions, _brackets, _percentages, _divisions):
        respell_one_kind(plain)
    return plain


def _surroundings(plain: PlainText) -> None:
    """Drops what stands around a question: a label, an instruction, LaTeX's delimiters, and `=` or `?`."""
    if label := re.match(_LABEL_OR_OPERAND, plain.text):
        advice = "leave it out, or else write it as a number with an operator after it"
        raise plain.error(0, f"{label[0].strip()} may be the label of a question: {advice}")
    plain.replace(rf"\A\s*(?:(?:{_LABEL})\s*(?:{_INSTRUCTION})?|{_INSTRUCTION})\s*", "")
    if re.fullmatch(r"(?s)\s*(?:\$.*\$|\\\(.*\\\)|\\\[.*\\\])[\s?.=]*", plain.text):
        plain.replace(r"\A\s*(?:\$+|\\[(\[])|(?:\$+|\\[)\]])[\s?.=]*\Z", "")
    if plain.replace(rf"(?:={_BLANK}|\?\s*)\Z", ""):
        plain.replace(r"(?<!\s)\s+\Z", "")
    if plain.replace(r"\A\s*=", ""):  # A spreadsheet takes -2^2 for 4, and works out 2^3^2 from the left.
        base = rf"((?:{_NUMBER}(?:[eE][-+]?[0-9]+)?|{_GROUP})%?)"
        negated = rf"(?<![^-+*/^(])\s*-\s*{base}\s*\^\s*([-+]?{base})"
        plain.refuse(negated, r"(-\1)^\2", r"-(\1^\2) without the '='")
        stacked = rf"{_START}{base}\s*\^\s*{base}\s*\^\s*([-+]?{base})"
        plain.refuse(stacked, r"(\1^\2)^\3", r"\1^(\2^\3)")
    if second := re.search(r"(?<=[0-9)])[ \t]*[\r\n]\s*(?=\(|-[0-9.]+[ \t]*[-+*/^])", plain.text):
        raise plain.error(second.end(), "this line may be another question: give one at a time, on one line")
    if (sign := plain.text.find("=")) > 0:
        raise plain.error(sign, f"give one side of the '=' alone, such as {plain.text[:sign].strip()[:60]}")
    if label := re.match(r"\s*([0-9]+)\.\s+(?=[0-9(\[]|-[0-9(])", plain.text):
        raise plain.error(0, f"{label[1]}. may be the number of a question: leave it out, or leave out its point")


def _commas(plain: PlainText) -> None:
    """Reads a comma as a decimal mark or between thousands, where only one of those fits."""
    has_points = "." in plain.text

    def without_commas(match: re.Match[str]) -> str:
        as_thousands, as_decimal = match[0].replace(",", ""), match[0].replace(",", ".")
        is_grouped = re.fullmatch(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]*)?", match[0])
        is_decimal = re.fullmatch(r"[0-9]+,[0-9]+", match[0])
        if is_grouped and is_decimal:
            message = f"{match[0]} has two readings: write {as_thousands}, or {as_decimal}"
            raise plain.error(match.string.index(",", match.start()), message)
        return as_thousands if is_grouped else as_decimal if is_decimal and not has_points else match[0]

    plain.replace(rf"{_START}[0-9]+(?:,[0-9]+)+(?:\.[0-9]*)?", without_commas)
    plain.refuse(rf"{_START}([0-9]+)\.\(([0-9]+)\)", r"\1*(\2)", "the recurring decimal as a fraction")
    if recurring := re.search(_RECURRING, plain.text):
        raise plain.error(recurring.start(), "write a recurring decimal as a fraction, such as 1/3 for 0.333...")


def _signs(plain: PlainText) -> None:
    """Reads raised digits as a power, `x` between two numbers as a product, and a colon as a division."""
    plain.replace(rf"(?<![{_RAISED}])([{_RAISED}]+)/([{SUBSCRIPTS}]+)", _as_latex)
    plain.replace(f"[{FRACTIONS}]", lambda match: r"\frac{{{}}}{{{}}}".format(*_digits(match[0]).split("/")))
    if stacked := re.search(rf"[{_RAISED}⁾]\s*(?:\^|\*\*|\s[{_RAISED}])", plain.text):
        raise plain.error(stacked.start(), "a power of a power needs parentheses: write (2^2)^3, or 2^(2^3)")
    if runs_on := re.search(rf"(?<=[{_RAISED}])\s*[0-9.%]", plain.text):
        raise plain.error(runs_on.end() - 1, "an operator is missing after the power, as in 2² * 3")
    plain.replace(rf"[{_RAISED}⁺⁻⁽⁾]+", lambda match: f"^{_enclosed(_digits(match[0]))}")
    times = r"(?<=[0-9)\]}%])(?!(?<=\b0)x[0-9])\s*[xX]\s*(?=[0-9.(\[{\\])"  # 0x10 and 2x-4 are not.
    plain.replace(rf"{times}|(?<=[0-9)] )[xX](?= -[0-9.])", lambda match: match[0].lower().replace("x", "*"))
    plain.refuse(rf"{_START}([0-9]{{1,2}}):([0-5][0-9])(?![0-9.])", r"\1 ÷ \2", r"the time as \1 + \2/60")
    plain.replace("[:\N{RATIO}]", _DIVIDED_BY)


def _fractions(plain: PlainText) -> None:
    """Puts each typeset fraction, and each mixed number, in parentheses."""

    def mixed(match: re.Match[str]) -> str:
        whole, above, below = match.groups()
        if "/" in match[0] and len(whole) <= 3 and len(above) == 3:
            message = f"write {whole}{above}/{below}, or ({whole} + {above}/{below}) for a mixed number"
            raise plain.error(match.start(), f"the space in {match[0]} may part thousands: {message}")
        in_a_power = match.string[: match.start()].rstrip(" -+").endswith(("^", "**"))
        # In plain text, a power or a slash after the fraction may belong to its denominator alone.
        runs_on = "/" in match[0] and re.match(r"\s*(?:\^|\*\*)|/", match.string[match.end() :])
        if int(above) >= int(below) or in_a_power or runs_on or match.string.endswith("/", 0, match.start()):
            message = (
                f"write ({whole} + {above}/{below}) for a mixed number, or {whole}*({above}/{below}) for a product"
            )
            raise plain.error(match.start(), f"a whole number before a fraction has two readings here: {message}")
        if re.search(r"[0-9.]\Z", match.string[: match.start()].rstrip()[-1:]):
            raise plain.error(match.start(), "an operator is missing before the mixed number")
        return f"({whole}+{above}/{below})"

    def quotient(match: re.Match[str]) -> str:
        fraction = f"({_enclosed(match[1])}/{_enclosed(match[2])})"
        if re.search(r"[0-9.]\Z", match.string[: match.start()].rstrip()[-1:]):
            raise plain.error(match.start(), f"an operator is missing: write + {fraction}, or * {fraction}")
        return fraction

    plain.replace(r"\\frac\s*([0-9])\s*([0-9])", _as_latex)
    plain.replace(rf"{_START}({_WHOLE})\s*\\frac\s*\{{({_WHOLE})\}}\s*\{{({_WHOLE})\}}", mixed)
    plain.replace(rf"{_START}({_WHOLE}) +({_WHOLE})/({_WHOLE})(?![0-9.eE])", mixed)
    for _ in range(MAX_NESTING):  # Each round respells the innermost groups.
        has_powers = plain.replace(r"\^\s*\{([^{}]*)\}", lambda match: f"^({match[1]})")
        if not plain.replace(r"\\frac\s*\{([^{}]*)\}\s*\{([^{}]*)\}", quotient) and not has_powers:
            return
    raise too_deep()


def _brackets(plain: PlainText) -> None:
    """Makes square brackets and braces round, once it is sure that each is closed by its own kind."""
    expected = []
    for index, character in enumerate(plain.text):
        if character in _PAIRS:
            expected.append(_PAIRS[character])
        elif character in _PAIRS.values() and expected and character != (closer := expected.pop()):
            raise plain.error(index, f"expected {closer!r} here, and not {character!r}")
    plain.text = plain.text.translate(str.maketrans("[]{}", "()()"))


def _percentages(plain: PlainText) -> None:
    """Reads `20% of 50`. A pocket calculator takes `50 + 10%` for 55, so a lone percentage after a sum is in doubt."""
    added = rf"(?<=[0-9.)])\s*([-+])\s*({_NUMBER})\s*%(?=\s*(?:[-+)]|\Z))"
    plain.refuse(added, r"\1 \2/100", r"the amount times (1 \1 \2/100)")
    plain.refuse(rf"{_START}({_NUMBER})/({_NUMBER})\s*%", r"\1/\2 * 1%", r"\1 ÷ \2%")
    plain.refuse(rf"{_START}({_NUMBER})\s+({_NUMBER})\s*%", r"\1 * \2%", r"\1\2%")
    plain.refuse(rf"{_START}({_NUMBER})\s+%\s*([-+]{_NUMBER})", r"\1/100 \2", "the remainder as a number")
    plain.replace(rf"{_START}({_NUMBER})\s*%(?!\s*[0-9.(])", lambda match: f"({match[1]}/100)")
    if remainder := re.search("%", plain.text):
        raise plain.error(remainder.start(), "'%' is read only as a percentage after a number, as in 20% of 50")
    # Some schools teach that "of" goes before a division, and others that it is a product like any other.
    signed = rf"(?:[-+]\s*)?(?:{_NUMBER}|{_GROUP})"
    operand = rf"({signed}(?:(?:/|\s*(?:\^|\*\*)\s*){signed}){{0,9}})"
    plain.refuse(rf"(?:{_DIVIDED_BY}|/\s|/(?=\())\s*{operand}\s*of\b\s*{operand}", r"÷ (\1 * \2)", r"÷ \1 * \2")
    plain.replace(r"(?<=[\s)])of(?=[\s(])", "*")


def _divisions(plain: PlainText) -> None:
    """After a division sign, `1/2` is one number. Any other slash there could belong to either division."""
    fraction = rf"(-?{_NUMBER})/({_NUMBER})(?![0-9.eE]|\s*(?:\^|\*\*))"
    # The spaces in 1/2 / 1/4 suggest two fractions, but a programming language divides three times.
    spaced_slash = r"(?:(?<=\s)/\s*|/\s+)"
    plain.refuse(rf"{spaced_slash}(-?[1-9][0-9]*)/([1-9][0-9]*)(?![0-9.eE])", r"/ (\1/\2)", r"/ \1 / \2")
    # In class, a number in standard form is one number. A pocket calculator divides by its first factor alone.
    standard_form = rf"{_DIVIDED_BY}\s*(-?{_NUMBER})\s*\*\s*(10\s*\^\s*(?:-?[0-9]+|{_GROUP}))"
    plain.refuse(standard_form, r"÷ (\1 * \2)", r"* \2 ÷ \1")
    plain.replace(
        rf"{_DIVIDED_BY}(\s*){fraction}(?!\s*/)", lambda match: f"{_DIVIDED_BY}{match[1]}({match[2]}/{match[3]})"
    )
    is_dividing = [False]  # For each open bracket, it says whether the operand of a division sign is being read.
    for sign in re.finditer(rf"\*\*|[()*/{_DIVIDED_BY}]|(?<=[0-9.)])\s*[-+]", plain.text):
        if sign[0] == "(":
            is_dividing.append(False)
        elif sign[0] == ")":
            is_dividing = is_dividing[:-1] or [False]
        elif sign[0] == "/" and is_dividing[-1]:
            raise plain.error(sign.start(), "a ÷ b/c has two readings here: write a ÷ (b/c), or (a ÷ b)/c")
        elif sign[0] != "**":
            is_dividing[-1] = sign[0] == _DIVIDED_BY
    # An opening fraction has the same value either way. Its parentheses make the steps easier to read.
    plain.replace(rf"\A{_WHOLE}/{_WHOLE}(?=\s*{_DIVIDED_BY})", lambda match: f"({match[0]})")
    plain.text = plain.text.replace(_DIVIDED_BY, "/")


def _digits(typeset: str) -> str:
    return flatten(unicodedata.normalize("NFKC", typeset))


def _as_latex(match: re.Match[str]) -> str:
    return rf"\frac{{{_digits(match[1])}}}{{{_digits(match[2])}}}"


def _enclosed(text: str) -> str:
    return text if text.isdigit() else f"({text})"
