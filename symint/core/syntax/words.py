"""Decides what each word is: a function, a constant, a symbol, or several run together, as in `xlnx` and `ax`."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import TypeAlias

from symint.core.syntax import names
from symint.core.syntax.derivatives import OPERATORS
from symint.core.syntax.lexer import Token, reads_whole
from symint.core.syntax.vocabulary import Vocabulary
from symint.errors import InputError

Warn: TypeAlias = Callable[[str, str], None]

_SPECIAL_FUNCTIONS = ("beta", "delta", "gamma", "Gamma", "psi", "zeta")  # Greek letters that are no factor before "("
_LONGEST_PRODUCT = 3  # letters in a row; a longer run is taken for a name
# Without `log2` and its like, since `log2x` is nearly always the logarithm of 2x.
_FUNCTIONS = "|".join(sorted(filter(str.isalpha, names.CALLABLE), key=len, reverse=True))
_GREEK = "|".join(name for name in sorted(names.GREEK) if len(name) > 3)  # `xi` or `mu` may as well be two letters
_PIECE = re.compile(
    rf"(?P<function>(?i:{_FUNCTIONS}))(?P<number>[0-9]*)|(?P<constant>pi)|(?P<letter>(?:{_GREEK}|[A-Za-z])(?:_.+|(?<=^d.)[0-9]+$)?)"
)


def with_vocabulary(tokens: Iterable[Token], vocabulary: Vocabulary) -> list[Token]:
    """Returns the tokens, with the kind of each of the caller's own names set to "symbol" or "unknown"."""
    kinds = dict.fromkeys(vocabulary.symbols, "symbol") | dict.fromkeys(vocabulary.functions, "unknown")
    return [
        token._replace(kind=kinds[token.text]) if token.text in kinds and token.kind in ("word", "symbol") else token
        for token in tokens
    ]


def resolve(tokens: Sequence[Token], declared: Collection[str], vocabulary: Vocabulary, warn: Warn) -> Iterator[Token]:
    """The same tokens, with each word turned into some of kind "function", "constant", "symbol" and "number"."""
    for index, token in enumerate(tokens):
        if token.kind not in ("word", "upright"):
            yield token
            continue
        following = tokens[index + 1]
        is_called = following.kind == "(" and following.text in "([{" and token.touches(following)
        # A small gamma that was typeset as a letter is not the gamma function.
        is_letter = token.text == "gamma" and token.end - token.column != len("gamma")
        if is_called and token.text not in declared and token.text in OPERATORS:
            yield token._replace(kind="operator")
            continue
        if is_called and token.text not in declared and names.function_called(token.text) and not is_letter:
            yield token._replace(kind="function")
            continue
        if is_called and token.text in _SPECIAL_FUNCTIONS and token.text not in declared:
            raise _unknown_function(token)
        if token.text not in declared and not reads_whole(token.text):
            raise InputError("syntax", f"the subscript of {token.text} could be a product: shorten it", token.column)
        if kind := _kind(token, declared):
            yield Token(kind, *token[1:])
        else:
            yield from with_vocabulary(_several(token, is_called, declared, vocabulary, warn), vocabulary)


def _kind(token: Token, declared: Collection[str]) -> str | None:
    word = token.text
    if word in declared:
        return "symbol"
    if names.function_named(word):
        return "function"
    if word in names.CONSTANTS:
        return "constant"
    if word.lower() in names.INTEGRATING:
        raise InputError("unsupported", "give one integral, with nothing before it", token.column)
    if word in names.NOT_FINITE:
        raise InputError("undefined", f"{word} is not a finite number", token.column)
    return "symbol" if names.is_plain_symbol(word) else None


def _several(
    token: Token, is_called: bool, declared: Collection[str], vocabulary: Vocabulary, warn: Warn
) -> list[Token]:
    pieces = _split(token, declared, vocabulary.symbols)
    # Before a bracket, `sn` and `Ai` are functions that symint lacks, and `ax` is still a product.
    ends_in_variable = pieces and pieces[-1].text in ("x", *declared) and _longest_run(pieces) < _LONGEST_PRODUCT
    if is_called and not (
        pieces and (pieces[-1].kind == "function" or pieces[-1].text in vocabulary.functions or ends_in_variable)
    ):
        raise _unknown_function(token)
    if not pieces and split_differential(token, declared):
        raise InputError("unsupported", "give one integral alone, with its differential at the end", token.column)
    if not pieces:
        warn("long_name", f"{token.text!r} was read as one symbol; for a product, write '*' between the factors")
        return [token._replace(kind="symbol")]
    is_plain = any(piece.kind == "function" for piece in pieces) and _longest_run(pieces) <= 1
    if not is_plain or token.text.lower().startswith(("log2", "log10")):
        reading = " ".join(piece.text for piece in pieces)
        warn(
            "run_together",
            f"{token.text!r} was read as {reading!r}; if it is one symbol, name it in symbols= (--symbols)",
        )
    return pieces


def _split(token: Token, declared: Collection[str], symbols: Collection[str] = ()) -> list[Token]:
    """The pieces of a word that looks run together, or else none."""
    pieces, position = [], 0
    while match := _PIECE.match(token.text, position):
        position = match.end()
        for group, text in match.groupdict().items():
            if text:
                start, end = (min(token.column + offset, token.end) for offset in match.span(group))
                piece = Token(group, text, start, token.end if match.end(group) == len(token.text) else end)
                pieces.append(
                    piece._replace(kind=_kind(piece, {*declared, *symbols}) or "symbol") if group == "letter" else piece
                )
    longest = _longest_run(pieces)
    has_variable = any(piece.text in ("x", *declared) for piece in pieces)
    fits = longest < _LONGEST_PRODUCT or (longest == _LONGEST_PRODUCT and has_variable)
    return pieces if fits and position == len(token.text) else []


def split_differential(token: Token, declared: Collection[str]) -> list[Token]:
    """The two words of one that runs into `dx` or `dt`, or else none."""
    head = Token("word", token.text[:-2], token.column, token.end - 2)
    if token.text in declared or not token.text.endswith(("dx", "dt")) or not _split(head, declared):
        return []
    return [head, Token("word", token.text[-2:], head.end, token.end)]


def _longest_run(pieces: Sequence[Token]) -> int:
    """Returns the length of the longest run of letters with no function between them."""
    return max(map(len, "".join(" " if piece.kind in ("function", "number") else "a" for piece in pieces).split(" ")))


def _unknown_function(token: Token) -> InputError:
    message = f"unknown function {token.text!r}; if it stands for any function, name it in functions= (--functions)"
    return InputError("unknown_function", message, token.column)
