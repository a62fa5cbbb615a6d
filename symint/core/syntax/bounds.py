"""Finds the limits in a whole integral: `\\int_0^1 f dx`, `integrate(f, x, 0, 1)`, `f from 0 to 1` and their like."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from symint.core.expression import INFINITY, MINUS_INFINITY, Expression
from symint.core.syntax import names
from symint.core.syntax.integrals import depths_of, last_differential
from symint.core.syntax.lexer import Token, tokenize
from symint.errors import InputError

MAX_INTEGRALS = 6

_INFINITE = ("oo", "inf", "infinity")


class Bounds(NamedTuple):
    variable: str
    low: Expression
    high: Expression

    @property
    def symbols(self) -> frozenset[str]:
        return self.low.symbols | self.high.symbols


def free_symbols(integrand: Expression, limits: Iterable[Bounds]) -> frozenset[str]:
    free = integrand.symbols
    for bounds in limits:
        free = (free - {bounds.variable}) | bounds.symbols
    return free


class Found(NamedTuple):
    variable: str | None  # None if the integrand's own differential, or the default, is to name it
    low: list[Token]
    high: list[Token]
    named: str | None = None  # the variable that a limit names, as in `x = 0`


def infinity_in(tokens: list[Token]) -> Expression | None:
    """If they spell nothing else."""
    texts = [token.text.lower() for token in tokens if token.kind not in ("(", ")", "+", "end")]
    if texts == ["minf"] or (len(texts) == 2 and texts[0] == "-" and texts[1] in _INFINITE):
        return MINUS_INFINITY
    return INFINITY if len(texts) == 1 and texts[0] in _INFINITE else None


def peel(tokens: list[Token], declared: Collection[str]) -> tuple[list[Token], list[Found]]:
    """What is left is the integrand, or an indefinite integral. The limits come innermost first."""
    *body, end = tokens
    found: list[Found] = []
    while body:
        inner = _unbracketed(body[:-1] if body[-1].kind == ";" else body)
        peeled = _in_words(inner, declared) or _after_a_sign(inner, declared) or _in_a_command(inner, declared)
        if peeled is None:
            break
        body, found = peeled[0], peeled[1] + found
        if len(found) > MAX_INTEGRALS:
            raise InputError("unsupported", f"symint takes {MAX_INTEGRALS} nested integrals at most")
    return [*body, end], found


def _unbracketed(body: list[Token]) -> list[Token]:
    is_enclosed = len(body) > 2 and body[0].kind == "(" and body[0].text in "([{" and all(depths_of(body)[1:-1])
    return body[1:-1] if is_enclosed and body[-1][:2] == (")", body[0].text) else body


def _in_words(body: list[Token], declared: Collection[str]) -> tuple[list[Token], list[Found]] | None:
    places = [index for index, token in enumerate(body) if token.text == "from" and "from" not in declared]
    if not places or depths_of(body)[start := places[-1]]:
        return None
    middle = next((index for index in range(start, len(body)) if body[index].text == "to"), len(body))
    if not start + 1 < middle < len(body) - 1:
        raise InputError("syntax", "write the limits as in 'x^2 from 0 to 1'", body[start].column)
    return body[:start], [_named(None, body[start + 1 : middle], body[middle + 1 :])]


def _after_a_sign(body: list[Token], declared: Collection[str]) -> tuple[list[Token], list[Found]] | None:
    if not body or body[0].text in declared:
        return None
    sign, rest = body[0], body[1:]
    name, _, lower = sign.text.partition("_")
    if sign.kind != "integral" and name.lower() not in names.INTEGRATING:
        return None
    limits = {"_": tokenize(lower)[:-1]} if lower else {}
    while rest and (mark := rest[0]).kind in ("_", "**") and mark.kind not in limits:
        count = _length_of_limit(rest[1:], mark)
        limits[mark.kind], rest = rest[1 : 1 + count], rest[1 + count :]
    if not limits:
        return None
    if len(limits) == 1:
        raise InputError("syntax", "an integral needs both of its limits, or neither", sign.column)
    inner = next((index for index, token in enumerate(rest) if token.kind == "integral"), None)
    if inner is None:
        return [sign._replace(kind="integral"), *rest], [_named(None, limits["_"], limits["**"])]
    # The differential of an outer integral stands last, or directly after its sign.
    before, variable = last_differential(rest[:inner], declared)
    rest, variable = (rest[inner:], variable) if variable and not before else last_differential(rest, declared)
    if variable is None:
        raise InputError("syntax", "each of several integrals needs its differential, as in dy dx", sign.column)
    return rest, [_named(variable, limits["_"], limits["**"])]


def _named(variable: str | None, low: list[Token], high: list[Token]) -> Found:
    named = {token.text for token in (*low, *high) if token.kind == "naming"}
    if len(named | {variable} - {None}) > 1:
        raise InputError("syntax", "these limits name another variable than their integral's", low[0].column)
    low, high = ([token for token in each if token.kind != "naming"] for each in (low, high))
    return Found(variable, low, high, min(named, default=None))


def _length_of_limit(tokens: list[Token], mark: Token) -> int:
    """A group, or one number or name. It may have a sign before it, and `/2` after it."""
    count, wanted = 0, 1
    while wanted:
        if count == len(tokens) or tokens[count].kind in ("_", "**", ")"):
            raise InputError("syntax", "a limit of integration is missing", mark.column)
        token, depths = tokens[count], depths_of(tokens[count:])
        count += depths.index(0, 1) + 1 if token.kind == "(" and 0 in depths[1:] else 1
        wanted += {"fraction": 1, "radical": 0, "-": 0, "+": 0}.get(token.kind, -1)
        if not wanted and tokens[count:] and tokens[count].kind == "/":
            count, wanted = count + 1, 1
    last, ahead = tokens[count - 1], tokens[count : count + 1]
    runs_on = ahead and last.kind == "number" and last.touches(ahead[0]) and ahead[0].kind not in ("_", "**")
    if runs_on and (len(last.text) > 1 or ahead[0].text == "pi"):
        raise InputError("syntax", "it is not clear where this limit ends: put it in braces", last.column)
    return count


def _in_a_command(body: list[Token], declared: Collection[str]) -> tuple[list[Token], list[Found]] | None:
    if len(body) < 4 or body[0].text.lower() not in names.INTEGRATING or body[0].text in declared:
        return None
    if (inside := _unbracketed(body[1:])) == body[1:]:
        return None
    integrand, *others = _between_commas(inside)
    groups = [_between_commas(_unbracketed(each)) for each in others]
    if others and all(len(group) == 3 for group in groups):
        is_outermost_first = others[0][0].text == "{"  # as Mathematica has them
        return integrand, [_found(*group) for group in groups[:: -1 if is_outermost_first else 1]]
    if len(others) == 3:
        return integrand, [_found(*others)]
    return None


def _between_commas(body: list[Token]) -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token, depth in zip(body, depths_of(body), strict=True):
        if token.kind == "," and not depth:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def _found(variable: list[Token], low: list[Token], high: list[Token]) -> Found:
    if len(variable) != 1 or variable[0].kind not in ("word", "symbol") or not (low and high):
        column = next((token.column for token in (*variable, *low, *high)), None)
        raise InputError("syntax", "write the variable and its limits as in (x, 0, 1)", column)
    return Found(variable[0].text, low, high)
