"""Reads an expression, or a whole integral, as people and other systems write it."""

from collections.abc import Collection
from typing import NamedTuple

from symint.core.expression import INFINITY, MINUS_INFINITY, Expression, multiply
from symint.core.syntax import names
from symint.core.syntax.framing import without_conditions, without_frame, without_lead_in
from symint.core.syntax.grammar import ExpressionReader
from symint.core.syntax.integrals.parts import Parts, parts_of
from symint.core.syntax.lexer import notation_of, tokenize
from symint.core.syntax.notation import Notation
from symint.core.syntax.tokens import Token
from symint.core.syntax.vocabulary import NOTHING_DECLARED, Vocabulary
from symint.core.syntax.words import with_vocabulary
from symint.errors import InputError, Notice

_MAY_BE_CONSTANTS = {"i", "I", "e", "E"}


def parse(
    text: str,
    declared: Collection[str] = (),
    warnings: list[Notice] | None = None,
    vocabulary: Vocabulary = NOTHING_DECLARED,
    dialect: str | None = None,
) -> Expression:
    """Reads `text`. Doubtful readings go to `warnings`.

    Names in `declared` are symbols whatever they look like, and may be the variable. Those in the vocabulary's
    `symbols` are parameters, so `sin a x` takes in both factors. `dialect` names the system that wrote the text.
    """
    notation = notation_of(text, dialect)
    body, end = tokens_of(text, declared, vocabulary, notation)
    return ExpressionReader(warnings, vocabulary, notation).read([*body, end], declared)


class Whole(NamedTuple):
    integrand: Expression
    variable: str | None  # of the innermost integral, if the text names it
    limits: list[tuple[str | None, Expression, Expression]]  # innermost first
    assumptions: tuple[str, ...] = ()  # as they were typed
    principal_value: bool = False


def parse_whole(
    text: str,
    declared: Collection[str] = (),
    warnings: list[Notice] | None = None,
    vocabulary: Vocabulary = NOTHING_DECLARED,
) -> Whole:
    """Like `parse`, but the text may be a whole integral, with limits or without, and with conditions after it."""
    reader = ExpressionReader(warnings, vocabulary, notation_of(text))
    body, end = tokens_of(text, declared, vocabulary, reader.notation)
    body, conditions = without_conditions(without_lead_in(body))
    parts = parts_of(body, declared, reader.warn)
    if subjects := _subjects([*parts.assumptions, *conditions]) & _MAY_BE_CONSTANTS:
        reader.vocabulary = vocabulary._replace(symbols=vocabulary.symbols | subjects)
    if parts.is_call:
        reader.notation = reader.notation._replace(is_call=True, dialect=reader.notation.dialect or parts.dialect)
    declared = {*declared, *filter(None, (parts.variable, *(each.variable for each in parts.limits)))}
    integrand = multiply(*_factors(parts, reader, declared, end), reader.read([*parts.integrand, end], declared))
    limits = [(name, *(_bound([*each, end], reader, declared) for each in ends)) for name, *ends in parts.limits]
    assumptions = (_typed(text, each) for each in (*parts.assumptions, *conditions))
    return Whole(integrand, parts.variable, limits, tuple(assumptions), parts.principal_value)  # type: ignore[arg-type]


def _subjects(statements: list[list[Token] | str]) -> set[str]:
    """Returns the names that stand alone before a sign of comparison, as i does in `i = 1, 2, ...`."""
    return {
        name.text
        for tokens in statements
        if not isinstance(tokens, str)
        for before, name, sign in zip([None, *tokens], tokens, tokens[1:], strict=False)
        if sign.kind in ("comparison", "member", "::") and (before is None or before.kind in (",", "And", "(", "{"))
    }


def _typed(text: str, tokens: list[Token] | str) -> str:
    if isinstance(tokens, str):
        return tokens
    return text[min(each.column for each in tokens) - 1 : max(each.end for each in tokens) - 1]


def _factors(parts: Parts, reader: ExpressionReader, declared: Collection[str], end: Token) -> list[Expression]:
    """Returns the factors that stand outside an integral. Each can go inside only if it lacks the variable."""
    factors = []
    for tokens, inner_count in parts.factors:
        factors.append(reader.read([*tokens, end], declared))
        inner = {each.variable or "x" for each in parts.limits[:inner_count]} or {parts.variable or "x"}
        is_worded = any(not names.is_plain_symbol(name) for name in factors[-1].symbols - reader.vocabulary.symbols)
        if factors[-1].symbols & inner or (is_worded and not reader.notation.has_long_names):
            raise InputError("unsupported", "give one integral, or a constant multiple of one", tokens[0].column)
    return factors


def parse_integral(
    text: str,
    declared: Collection[str] = (),
    warnings: list[Notice] | None = None,
    vocabulary: Vocabulary = NOTHING_DECLARED,
) -> tuple[Expression, str | None]:
    """Returns the integrand and the variable of an integral that must have no limits and no conditions."""
    whole = parse_whole(text, declared, warnings, vocabulary)
    if whole.limits or whole.assumptions:
        raise InputError("unsupported", "this takes an integral without limits or conditions")
    return whole.integrand, whole.variable


def has_limits(text: str) -> bool:
    """Whether the text is an integral with its limits. Its integrand is not read."""
    body, _ = tokens_of(text, (), NOTHING_DECLARED, notation_of(text))
    return bool(parts_of(without_conditions(without_lead_in(body))[0], (), lambda *_: None).limits)


def parse_bound(text: str, declared: Collection[str], warnings: list[Notice], vocabulary: Vocabulary) -> Expression:
    """Reads a limit of integration, which may be infinite."""
    reader = ExpressionReader(warnings, vocabulary, notation_of(text))
    body, end = tokens_of(text, declared, vocabulary, reader.notation)
    return _bound([*body, end], reader, declared)


def _bound(tokens: list[Token], reader: ExpressionReader, declared: Collection[str]) -> Expression:
    unseen = ("(", ")", "+", "prime", '"', "end")
    texts = [token.text.lower() for token in tokens if token.kind not in unseen and token.text != "float"]
    if texts == ["minf"] or (len(texts) == 2 and texts[0] == "-" and texts[1] in names.INFINITE):
        return MINUS_INFINITY
    return INFINITY if len(texts) == 1 and texts[0] in names.INFINITE else reader.read(tokens, declared)


def tokens_of(
    text: str, declared: Collection[str], vocabulary: Vocabulary, notation: Notation
) -> tuple[list[Token], Token]:
    """Returns the tokens without what frames them, and the token of kind "end"."""
    if vocabulary == NOTHING_DECLARED:
        *body, end = tokenize(text, declared, notation)
    else:
        known = {*declared, *vocabulary.symbols, *vocabulary.functions}
        *body, end = with_vocabulary(tokenize(text, known, notation), vocabulary)
    return without_frame(body), end
