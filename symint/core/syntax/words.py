"""Decides what each word is: a function, a constant, a symbol, or several run together, as in `xlnx` and `ax`."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import TypeAlias

from symint.core.syntax import dialects, names
from symint.core.syntax.derivatives import OPERATORS
from symint.core.syntax.doubts import AS_SYMBOL, MISSPELLINGS, suggestion_for
from symint.core.syntax.notation import Notation
from symint.core.syntax.tokens import Gap, Token
from symint.core.syntax.vocabulary import Vocabulary
from symint.errors import InputError

Warn: TypeAlias = Callable[[str, str], None]

_LONGEST_PRODUCT = 3  # letters in a row; a longer run is taken for a name
_LONGEST_TYPESET_PRODUCT = 5
_SHORT_NAMES = ("sh", "ch", "th", "cth", "lg", "si", "ci", "sen")  # functions that LaTeX has no command for
_IN_MPMATH = {"j": "I", "euler": "EulerGamma", "catalan": "Catalan"}
_OPERANDS = ("word", "symbol", "number", "constant", "fraction", "radical", "(", "**")
# Without `log2` and its like, since `log2x` is nearly always the logarithm of 2x.
_FUNCTIONS = "|".join(sorted(filter(str.isalpha, names.CALLABLE), key=len, reverse=True))
_GREEK = "|".join(name for name in sorted(names.GREEK) if len(name) > 3)  # `xi` or `mu` may as well be two letters
_PIECE = re.compile(
    rf"(?P<function>(?i:{_FUNCTIONS}))(?P<number>[0-9]*)|(?P<constant>pi)"
    rf"|(?P<letter>(?:{_GREEK}|[A-Za-z])(?:_.+|(?<=^d.)[0-9]+$)?)"
)
# fmt: off
_PROSE = frozenset({
    "and", "are", "for", "from", "the", "when", "where", "with", "over", "respect", "between", "evaluate", "find",
    "compute", "calculate", "solve", "differentiate", "derivative", "antiderivative", "squared", "cubed", "times",
    "plus", "minus", "divided", "mod", "sum", "lim", "limit", "then", "that", "such", "given", "assuming",
})
# fmt: on


def with_vocabulary(tokens: Iterable[Token], vocabulary: Vocabulary) -> list[Token]:
    """Returns the tokens, with the kind of each of the caller's own names set to "symbol" or "unknown"."""
    kinds = dict.fromkeys(vocabulary.symbols, "symbol") | dict.fromkeys(vocabulary.functions, "unknown")
    return [
        token._replace(kind=kinds[token.text]) if token.text in kinds and token.kind in ("word", "symbol") else token
        for token in tokens
    ]


class Resolver:
    """`declared` holds the variables, and any other names that are symbols whatever they look like."""

    def __init__(self, declared: Collection[str], vocabulary: Vocabulary, notation: Notation, warn: Warn) -> None:
        self._declared, self._vocabulary, self._notation, self._warn = declared, vocabulary, notation, warn

    def resolve(self, tokens: Sequence[Token]) -> Iterator[Token]:
        """Yields the tokens, with each word turned into some of kind "function", "constant", "symbol" and "number"."""
        for index, token in enumerate(tokens):
            if token.kind != "word":
                yield token
            elif token.text in self._declared:
                yield token._replace(kind="symbol")
            elif index and self._is_imaginary_suffix(tokens[index - 1], token):
                yield token._replace(kind="constant", text="I", style="certain")
            elif index and self._is_exponent_suffix(tokens[index - 1], token):
                raise InputError("ambiguous", "write this number with e, as in 1.5e0", token.column)
            else:
                yield from self._word(token, tokens[index + 1])

    def _is_imaginary_suffix(self, number: Token, letter: Token) -> bool:
        """Whether it ends a number of Python or MATLAB, such as `2j`. Elsewhere only `1j` is no product."""
        is_suffix = letter.text in ("i", "j") and number.kind == "number" and number.touches(letter)
        is_program = self._notation.is_call or bool(self._notation.dialect)
        return is_suffix and not self._notation.is_tex and (is_program or number.text in ("1", "1.", "1.0"))

    def _is_exponent_suffix(self, number: Token, word: Token) -> bool:
        """Whether it ends a number of Maxima's, such as `1.5b0`."""
        is_suffix = number.kind == "number" and number.touches(word) and word.text[0] in "bd"
        return is_suffix and self._notation.is_call and "." in number.text and not word.text[1:].isalpha()

    def _word(self, token: Token, following: Token) -> list[Token]:
        word, notation = token.text, self._notation
        has_bracket = following.kind == "(" and following.text in "([{"
        is_called = has_bracket and token.touches(following)
        is_marked = token.style in ("operator", "upright")
        if (is_called or is_marked) and (
            word in OPERATORS or (word == "D" and following.text == "[" and notation.dialect)
        ):
            return [token._replace(kind="operator")]
        if is_called and word == "Lambda" and token.style != "greek":  # part of a RootSum
            return [token._replace(kind="binder")]
        if word in names.AIRY and (is_marked or has_bracket or following.kind in ("prime", "**")):
            return [token._replace(kind="letter")]
        if is_called and (word, following.text) in (("li", "["), ("psi", "[")) and not notation.is_tex:
            return [token._replace(kind="function")]  # Maxima's li[2](x)
        if is_marked and dialects.is_typeset_function(word):
            return [token._replace(kind="function")]
        if notation.is_tex and token.style != "italic" and word not in self._vocabulary.symbols:
            if word in _SHORT_NAMES and is_called:
                return [token._replace(kind="function", style="operator")]
            if (name := word.removesuffix("x")) in _SHORT_NAMES and (name != word or following.kind in _OPERANDS):
                message = rf"{name} may be a function or a product: write \operatorname{{{name}}}, or {' '.join(name)}"
                raise InputError("ambiguous", message, token.column)
        # A long name before a bracket is called even with a blank between. A Greek letter may be a factor.
        is_named = is_called or (has_bracket and len(word) > _LONGEST_PRODUCT and word not in names.LETTERS)
        if is_named and token.style != "greek" and self._is_function(word):
            return [token._replace(kind="function")]
        if kind := self._kind(token):
            return [token._replace(kind=kind)]
        if word.lower() in _PROSE:
            raise InputError("syntax", f"the word {word!r} was not understood: give the formula alone", token.column)
        if token.style == "operator":
            raise unknown_function(token)
        return with_vocabulary(self._several(token, is_called), self._vocabulary)

    def _is_function(self, word: str) -> bool:
        """In TeX, `S_1` and `E1` are letters with an order, and have a reader of their own."""
        is_letter = self._notation.is_tex and names.is_plain_symbol(word) and word not in names.GREEK
        return dialects.is_function(word, self._notation.dialect) and not is_letter

    def _kind(self, token: Token) -> str | None:
        word = token.text
        if word in self._declared or word in self._vocabulary.symbols:
            return "symbol"
        if names.function_named(word):
            return "function"
        if word in names.CONSTANTS:
            return "symbol" if token.style == "ornate" else "constant"
        if word.lower() in names.INTEGRATING or (word in names.CALLS and len(word) > _LONGEST_PRODUCT + 1):
            raise InputError("unsupported", "give one integral, or a multiple of one", token.column)
        if word in names.NOT_FINITE:
            raise InputError("undefined", f"{word} is not a finite number", token.column)
        return "symbol" if names.is_plain_symbol(word) else None

    def _several(self, token: Token, is_called: bool) -> list[Token]:
        pieces, notation = self._pieces(token), self._notation
        has_variable = any(piece.text in ("x", *self._declared) for piece in pieces)
        has_function = any(piece.kind == "function" for piece in pieces)
        if is_called and not self._may_precede_a_bracket(pieces):
            raise unknown_function(token)
        if notation.has_long_names and not (pieces and (has_variable or has_function)):
            return [token._replace(kind="symbol")]
        if notation.has_long_names:
            message = f"{token.text} is one name in this system, but looks like a product: write "
            product = "*".join(piece.text for piece in pieces)
            raise InputError("ambiguous", f"{message}{product}, or name it in symbols= (--symbols)", token.column)
        if not pieces and split_differentials(token, self._declared):
            raise InputError("unsupported", "give one integral alone, with its differential at the end", token.column)
        if notation.is_tex and token.style != "italic" and not (pieces and (token.style != "upright" or has_variable)):
            message = f"{token.text!r} was not understood; if it is one symbol, name it in symbols= (--symbols)"
            raise InputError("ambiguous", message, token.column)
        # A printer sets a blank between two factors.
        is_printed = token.style == "italic" or (notation.is_sympys_tex and _longest_run(pieces) > 2)
        if not pieces or (is_printed and not has_variable):
            reading = f"{token.text!r} was read as one symbol{suggestion_for(token.text)}"
            message = f"{reading}; for a product, write '*' between the factors"
            self._warn("long_name", message)
            return [token._replace(kind="symbol")]
        longest = _longest_run(pieces)
        is_plain = (has_function and longest <= 1) or (
            notation.is_tex and (has_variable or (longest <= 2 and not notation.is_sympys_tex))
        )
        if not is_plain or token.text.lower().startswith(("log2", "log10")):
            reading = repr(" ".join(piece.text for piece in pieces))
            reading += suggestion_for(token.text) if token.text in MISSPELLINGS else ""
            message = f"{token.text!r} was read as {reading}; if it is one symbol, name it in symbols= (--symbols)"
            self._warn("run_together", message)
        return pieces

    def _may_precede_a_bracket(self, pieces: list[Token]) -> bool:
        """Before a bracket, `sn` and `ber` are functions that symint lacks. `ax`, `xJ_0` and `xf` are products."""
        if not pieces:
            return False
        last, variables = pieces[-1], ("x", *self._declared)
        if last.kind == "function" or last.text in self._vocabulary.functions:
            return True
        is_short = _longest_run(pieces) < _LONGEST_PRODUCT
        if not self._notation.is_tex:
            return is_short and (last.text in variables or (last.text[0].isupper() and "_" in last.text))
        is_constant = any(piece.text == "i" or piece.kind == "constant" for piece in pieces[:-1]) and is_short
        return (
            is_constant
            or any(piece.text in variables or piece.text[0].isupper() for piece in pieces[1:])
            or (is_short and pieces[0].text in variables)
        )

    def _pieces(self, token: Token) -> list[Token]:
        pieces = _split(token, self._declared, self._notation.is_tex)
        return [each._replace(kind=self._kind(each) or "symbol") if each.kind == "letter" else each for each in pieces]


def _split(token: Token, declared: Collection[str], is_tex: bool = False) -> list[Token]:
    """Returns the pieces of a word that looks run together, or else none."""
    pieces, position = list[Token](), 0
    while match := _PIECE.match(token.text, position):
        position = match.end()
        for group, text in match.groupdict().items():
            if text:
                start, end = (min(token.column + offset, token.end) for offset in match.span(group))
                end = token.end if match.end(group) == len(token.text) else end
                pieces.append(Token(group, text, start, end, "", Gap.NONE if pieces else token.gap))
    longest, letters = _longest_run(pieces), [piece.text for piece in pieces if piece.kind == "letter"]
    has_variable = any(letter in ("x", *declared) for letter in letters)
    fits = longest < _LONGEST_PRODUCT or (longest == _LONGEST_PRODUCT and has_variable)
    # In TeX every letter is a factor, and only a word repeats one.
    fits |= is_tex and longest <= _LONGEST_TYPESET_PRODUCT and len(set(letters)) == len(letters)
    return pieces if fits and position == len(token.text) else []


def split_differentials(token: Token, declared: Collection[str], letters: str = "xt") -> list[Token]:
    """Returns the words of one that runs into differentials of these letters, such as `xydxdy`, or else none."""
    word = token.text
    match = re.fullmatch(rf"(.+?)((?:d[{letters}]){{0,9}}d[{letters}](?:_\w+)?)", word)
    if not match or word in declared or names.is_plain_symbol(word) or dialects.is_function(word):
        return []
    head, rest = token.cut(len(match[1]))
    if not (_split(head, declared, is_tex=letters != "xt") or names.is_plain_symbol(head.text)):
        return []
    words = [head]
    while len(rest.text) > 3 and rest.text[2] == "d":
        first, rest = rest.cut(2)
        words.append(first)
    return [*words, rest]


def with_constants_settled(
    tokens: list[Token], declared: Collection[str], notation: Notation, warn: Warn
) -> list[Token]:
    """Settles the letters that are a constant in one notation and a symbol in another: e, E, i and I."""
    meanings: dict[tuple[str, str], tuple[str, str]] = {}
    if (notation.is_tex or notation.dialect == "matlab") and "i" not in declared:
        meanings["symbol", "i"] = "constant", "I"
    if notation.is_tex:  # beside the small letter, the capital is something else
        small = {token.text.upper() for token in tokens if token.text in ("e", "i") or token.style == "certain"}
        meanings |= {("constant", name): ("symbol", name) for name in small & {"E", "I"}}
    if notation.dialect == "mpmath":
        meanings |= {("symbol", name): ("constant", _IN_MPMATH[name]) for name in _IN_MPMATH.keys() - declared}
    if notation.dialect == "maple" and "gamma" not in declared:
        meanings["symbol", "gamma"] = "constant", "EulerGamma"
    if notation.dialect in ("mathematica", "maple", "maxima") and notation.is_call and not _is_a_base("e", tokens):
        meanings["constant", "e"] = "symbol", "e"
    settled = []
    for token in tokens:
        if token.style == "certain" or not (meaning := meanings.get((token.kind, token.text))):
            settled.append(token)
            continue
        if token.text == "i" and not (_is_a_base("e", tokens) or any(each.text == "exp" for each in tokens)):
            warn("ambiguous_name", f"i was read as the imaginary unit; {AS_SYMBOL}")
        settled.append(token._replace(kind=meaning[0], text=meaning[1], style="certain"))
    return settled


def _is_a_base(letter: str, tokens: list[Token]) -> bool:
    """Whether the letter is raised to something other than a number somewhere."""
    for index, token in enumerate(tokens):
        if token.text == letter and tokens[index + 1].kind == "**":
            exponent, *after = tokens[index + 2 : index + 4]
            if exponent.kind != "number" or (after[0].kind == "symbol" and exponent.touches(after[0])):
                return True
    return False


def _longest_run(pieces: Sequence[Token]) -> int:
    """Returns the length of the longest run of letters with no function between them."""
    return max(map(len, "".join(" " if piece.kind in ("function", "number") else "a" for piece in pieces).split(" ")))


def unknown_function(token: Token) -> InputError:
    advice = "if it stands for any function, name it in functions= (--functions)"
    message = f"unknown function {token.text!r}{suggestion_for(token.text)}; {advice}"
    return InputError("unknown_function", message, token.column)
