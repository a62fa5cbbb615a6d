"""Takes the integrand out of a whole integral: `∫ f dx`, `t^2 dt`, `dx/x`, `Integrate[f, x]`, `integrate(f, x);`."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from symint.core.syntax import names
from symint.core.syntax.lexer import Token
from symint.core.syntax.words import Warn, split_differential
from symint.errors import InputError

_OPERAND_ENDS = ("word", "symbol", "constant", "number", ")", "|")


class _Differential(NamedTuple):
    start: int  # among the tokens
    stop: int
    variable: str


def unwrap(tokens: list[Token], declared: Collection[str], warn: Warn) -> tuple[list[Token], str | None]:
    """The integrand's tokens, and the variable if the text names it."""
    *body, end = tokens
    if body and body[-1].kind == ";":
        body.pop()
    is_command = bool(body) and body[0].text.lower() in names.INTEGRATING and body[0].text not in declared
    has_sign = is_command or (bool(body) and body[0].kind == "integral")
    if has_sign:
        body = body[2:] if body[1:] and body[1].text == "of" else body[1:]
    depths = depths_of(body)
    if is_command and depths and depths[0] == 0 and all(depths[1:-1]) and (body[0].kind, body[-1].kind) == ("(", ")"):
        commas = [index for index, token in enumerate(body) if token.kind == "," and depths[index] == 1]
        if commas:
            variable, *others = body[commas[0] + 1 : -1] or [end]
            if others or variable.kind not in ("word", "symbol"):
                raise InputError("syntax", "write it as integrate(f, x), or integrate(f, x, 0, 1)", variable.column)
            return [body[0], *body[1 : commas[0]], body[-1], end], variable.text
    body, variable_name = _without_differential(_detach_last(body, declared), has_sign, declared, warn)
    return [*body, end], variable_name


def last_differential(body: list[Token], declared: Collection[str]) -> tuple[list[Token], str | None]:
    """The tokens without the differential that ends them, and its variable."""
    body = _detach_last(body, declared)
    found = next((each for each in _candidates(body, True, declared) if each.stop == len(body)), None)
    return (body[: found.start], found.variable) if found else (body, None)


def _without_differential(
    body: list[Token], has_sign: bool, declared: Collection[str], warn: Warn
) -> tuple[list[Token], str | None]:
    """`dx` is a differential where it multiplies the whole integrand. Elsewhere, as in `c + dx`, it is a product."""
    depths, found, doubtful = depths_of(body), [], None
    for candidate in _candidates(body, has_sign, declared):
        start, stop, _ = candidate
        before = [token.kind for token in body[max(0, start - 2) : start]]
        after = [token.kind for token in body[stop : stop + 2]]
        if before[-1:] == ["/"] or (before == [")", "("] and body[start - 1].text == "{" and after[:1] == [")"]):
            raise InputError("unsupported", "write derivatives as f'(x) or Derivative(f(x), x)", body[start].column)
        multiplies = not before or before[-1] in (*_OPERAND_ENDS, "*")
        ends_group = depths[start] == 1 and after == [")", "("]
        opening = next((index for index in range(start, 0, -1) if depths[index] == 0), 0) if ends_group else 0
        in_numerator = opening > 0 and body[opening - 1].kind == "fraction"
        if in_numerator and (multiplies or opening == start - 1):
            found.append(candidate)
        elif multiplies and depths[start] == 0 and after[:1] != ["**"]:
            if not after or after[0] == "/" or (has_sign and not before):
                found.append(candidate)
            else:
                doubtful = body[start]
    stray = doubtful if found or has_sign else None
    if extra := stray or (body[found[1].start] if len(found) > 1 else None):
        raise InputError("unsupported", "give one integral alone, with one differential", extra.column)
    if not found:
        return body, None
    start, stop, variable = found[0]
    if start and body[start - 1].kind == "*":
        if not has_sign:
            warn("differential", f"d{variable} was read as the differential of {variable}, and not as a factor")
        return body[: start - 1] + body[stop:], variable
    needs_one = (not start or body[start - 1].kind == "(") and (stop == len(body) or body[stop].kind in ("/", ")", "*"))
    one = [body[start]._replace(kind="number", text="1")] if needs_one else []
    return body[:start] + one + body[stop:], variable


def _candidates(body: list[Token], has_sign: bool, declared: Collection[str]) -> Iterator[_Differential]:
    for index, token in enumerate(body):
        if token.kind not in ("word", "upright") or token.text[0] != "d" or token.text in declared:
            continue
        if token.text != "d":
            if _is_variable(token.text[1:], declared) and not names.is_plain_symbol(token.text):
                yield _Differential(index, index + 1, token.text[1:])
        elif index + 1 < len(body) and (name := body[index + 1]).kind in ("word", "symbol"):
            # Without a sign before it, `d x` is how symint itself typesets a product.
            is_marked = token.kind == "upright" or token.touches(name) or has_sign
            if is_marked and (name.kind == "symbol" or _is_variable(name.text, declared)):
                yield _Differential(index, index + 2, name.text)


def _is_variable(name: str, declared: Collection[str]) -> bool:
    return name in declared or (name[0].isalpha() and names.is_plain_symbol(name))


def _detach_last(body: list[Token], declared: Collection[str]) -> list[Token]:
    """`sinxdx` becomes `sinx dx`."""
    if body and body[-1].kind == "word" and (parts := split_differential(body[-1], declared)):
        return [*body[:-1], *parts]
    return body


def depths_of(body: list[Token]) -> list[int]:
    """How many brackets enclose each token. A bracket does not enclose itself."""
    depths, depth = [], 0
    for token in body:
        depth -= token.kind == ")"
        depths.append(depth)
        depth += token.kind == "("
    return depths
