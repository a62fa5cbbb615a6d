"""Finds the differential of an integral: `f dx`, `dx f`, `dx/x`, or `\\frac{dx}{x}`."""

from collections.abc import Collection, Iterator
from itertools import zip_longest
from typing import NamedTuple

from symint.core.syntax import dialects, names
from symint.core.syntax.tokens import NAMES, SCRIPTS, Token, depths_of, is_sum, outermost, partners_of
from symint.core.syntax.words import Warn, split_differentials
from symint.errors import InputError

_ANY_LETTER = "A-Za-z"
_MAX_SPELLED = 50  # each is judged by the whole text


class Differential(NamedTuple):
    start: int  # among the tokens
    stop: int
    variable: str
    is_certain: bool  # else it is `d x`, which is also how a product with d is typeset


def detached(body: list[Token], declared: Collection[str], has_sign: bool) -> list[Token]:
    r"""Returns the tokens with each differential as a word of its own: `sinxdx` is `sinx dx`, and `rdrd\theta` is
    `r dr d\theta`. A variable with a prime, as in `dt'`, gets the name `t_prime` throughout."""
    if not has_sign:
        return [*body[:-1], *(split_differentials(body[-1], declared) or body[-1:])] if body else body
    tokens: list[Token] = []
    for token, following in zip_longest(body, body[1:]):
        words = [token]
        is_last_name = following is not None and (
            following.style == "greek"
            or (following is body[-1] and len(following.text) == 1 and following.kind == "word")
        )
        if token.kind == "word" and token.style != "greek" and token.text not in declared:
            if len(token.text) > 1 and token.text[-1] == "d" and is_last_name:
                words = list(token.cut(len(token.text) - 1))
            words[:1] = split_differentials(words[0], declared, _ANY_LETTER) or words[:1]
        tokens += words
    return _with_primed_variables(tokens, declared)


def _with_primed_variables(body: list[Token], declared: Collection[str]) -> list[Token]:
    found = (each for each in differentials_in(body, True, declared) if each.stop < len(body))
    if not (primed := {each.variable for each in found if body[each.stop][:2] == ("prime", "'")}):
        return body
    tokens: list[Token] = []
    for token in body:
        last = tokens[-1] if tokens else token
        is_primed = last.kind in NAMES and (last.text in primed or (last.style != "greek" and last.text[-1] in primed))
        if token[:2] == ("prime", "'") and is_primed:
            tokens[-1] = last._replace(kind="word", text=f"{last.text}_prime", end=token.end)
        else:
            tokens.append(token)
    return tokens


def differentials_in(body: list[Token], has_sign: bool, declared: Collection[str]) -> Iterator[Differential]:
    """Yields whatever is spelled like a differential."""
    for index, token in enumerate(body):
        if token.kind not in ("word", "upright") or token.text[0] != "d":
            continue
        if token.text != "d":
            is_name = token.text in declared or names.is_plain_symbol(token.text)
            if not is_name and _is_variable(token.text[1:], declared):
                yield Differential(index, index + 1, token.text[1:], True)
        elif index + 1 < len(body) and (name := body[index + 1]).kind in NAMES:
            is_certain = token.kind == "upright" or token.touches(name)
            is_marked = token.kind == "upright" or ("d" not in declared and (is_certain or has_sign))
            if is_marked and (name.kind == "symbol" or _is_variable(name.text, declared)):
                yield Differential(index, index + 2, name.text, is_certain)


def _is_variable(name: str, declared: Collection[str]) -> bool:
    return name in declared or (name[0].isalpha() and names.is_plain_symbol(name) and name not in ("pi", "oo"))


def multiplying(body: list[Token], has_sign: bool, declared: Collection[str]) -> list[Differential]:
    """Returns the differentials that multiply the whole integrand. Elsewhere, as in `c + dx`, `dx` is a product."""
    every = list(differentials_in(body, has_sign, declared))
    if not every:
        return []
    if len(every) > _MAX_SPELLED:
        message = "too many names look like differentials: write each product with d as d*x"
        raise InputError("unsupported", message, body[every[_MAX_SPELLED].start].column)
    for start, stop, *_ in every:
        before = [token[:2] for token in body[max(0, start - 2) : start]]
        is_below = before == [(")", "{"), ("(", "{")] and [each.text for each in body[stop : stop + 1]] == ["{"]
        if is_below or before[-1:] == [("/", "/")]:
            raise InputError("unsupported", "write derivatives as f'(x) or Derivative(f(x), x)", body[start].column)
    spelled = {index for each in every for index in range(each.start, each.stop)}
    found = [each for each in every if _multiplies(each, body, spelled, has_sign)]
    # A loose `d x` is a product if a firm differential follows it.
    return [each for each in found if each.is_certain or not found[-1].is_certain]


def _multiplies(differential: Differential, body: list[Token], spelled: set[int], has_sign: bool) -> bool:
    """`spelled` holds the places of all that is spelled like a differential."""
    start, stop, *_ = differential
    levels = list(_levels(body, start))
    low, high = levels[0]
    before, after = (
        [body[index] for index in span if index not in spelled and body[index].kind != "*"]
        for span in (range(low, start), range(stop, high))
    )
    is_raised = stop < len(body) and body[stop].kind in ("**", "!", "_", "prime")
    if is_raised or (before and not before[-1].ends_an_operand and not (before[-1].kind == "-" and len(before) == 1)):
        return False
    if before and before[-1].kind == "word" and names.function_named(before[-1].text):
        return False
    is_last = not after and len(levels) == 1
    is_first = not before and (has_sign or len(levels) > 1) and not (after and _is_called(body[stop - 1 :]))
    if not (not after or is_first or after[0].kind == "/"):
        return False
    if not all(_is_factor(body, *level) for level in levels[:-1]):
        return False
    if not is_last and any(is_sum(body[low:high]) for low, high in levels):
        if not (has_sign or differential.is_certain) or (not has_sign and len(levels) > 1 and is_sum(body[low:high])):
            return False
        message = "this differential multiplies only one term: put the integrand in brackets, as in (x + 1) dx"
        raise InputError("ambiguous", message, body[start].column)
    return has_sign or len(levels) == 1 or body[low - 2].kind == "fraction"


def _is_called(tokens: list[Token]) -> bool:
    """Whether a name has a bracket of one token directly after it, as in `dF(x)`."""
    return (
        [each.kind for each in tokens[1:4:2]] == ["(", ")"] and tokens[1].text == "(" and tokens[0].touches(tokens[1])
    )


def _levels(body: list[Token], index: int) -> Iterator[tuple[int, int]]:
    """Yields the span inside each bracket around a token, from the innermost one out to the whole."""
    spans = [(start + 1, stop) for start, stop in partners_of(body).items() if start < index < stop]
    yield from sorted(spans, reverse=True)
    yield 0, len(body)


def _is_factor(body: list[Token], low: int, high: int) -> bool:
    """Whether the bracket around a span is a numerator, or a plain factor."""
    opening, before, after = body[low - 1], body[max(0, low - 3) : low - 1], body[high + 1 : high + 2]
    if before and before[-1].kind == "fraction":
        stop = partners_of(body).get(high + 1, high + 1)
        is_raised = [each.kind for each in body[stop + 1 : stop + 2]] == ["**"]
        return not is_raised and not (len(before) == 2 and _takes_an_argument(before[0]))
    is_below = (
        bool(before) and before[-1][:2] == (")", "{") and opening.text == "{" and _closes_a_numerator(body, low - 2)
    )
    is_argument = bool(before) and _takes_an_argument(before[-1])
    return opening.text in "([{" and not (is_below or is_argument or (after and after[0].kind in ("**", "!")))


def _closes_a_numerator(body: list[Token], index: int) -> bool:
    start = partners_of(body).get(index, 0)
    return start > 0 and body[start - 1].kind in ("fraction", "binomial")


def _takes_an_argument(token: Token) -> bool:
    is_function = token.kind == "word" and (dialects.is_function(token.text) or token.style == "operator")
    return is_function or token.kind in (*SCRIPTS, "/", "radical", "binomial", "function", "unknown", "letter")


def without(body: list[Token], differential: Differential) -> list[Token]:
    """Returns the tokens without the differential, and with a 1 in its place where nothing else would be left."""
    start, stop, *_ = differential
    if start and body[start - 1].kind == "*":
        return body[: start - 1] + body[stop:]
    is_first = not start or body[start - 1].kind in ("(", "-")
    needs_one = is_first and (stop == len(body) or body[stop].kind in ("/", ")", "*"))
    return body[:start] + [body[start].as_a("number", "1")] * needs_one + body[stop:]


def without_differential(
    body: list[Token], has_sign: bool, declared: Collection[str], warn: Warn
) -> tuple[list[Token], str | None]:
    """Returns the integrand of a single integral, and the variable if a differential names it."""
    found = multiplying(body := detached(body, declared, has_sign), has_sign, declared)
    if len(found) > 1:
        raise InputError("unsupported", "give one integral alone, with one differential", body[found[1].start].column)
    if found or has_sign:
        _require_no_stray(body, found, has_sign, declared)
    if not found:
        return body, None
    if found[0].start and body[found[0].start - 1].kind == "*" and not has_sign:
        name = found[0].variable
        warn("differential", f"d{name} was read as the differential of {name}, and not as a factor")
    return without(body, found[0]), found[0].variable


def _require_no_stray(body: list[Token], found: list[Differential], has_sign: bool, declared: Collection[str]) -> None:
    """A differential that was not understood must not become a product with d."""
    depths = depths_of(body)
    for start, stop, _, is_certain in (
        each for each in differentials_in(body, has_sign, declared) if each not in found
    ):
        is_raised = stop < len(body) and body[stop].kind == "**"
        if is_certain and not depths[start] and not is_raised and (not start or body[start - 1].ends_an_operand):
            raise InputError("unsupported", "give one integral alone, with one differential", body[start].column)
    if found or "d" in declared:
        return
    for token, following in zip_longest(body, body[1:]):
        is_alone = token.text == "d" and following is not None and following.kind in ("+", "-", "*", "/", ")")
        is_name = token.text != "d" and (names.is_plain_symbol(token.text) or dialects.is_function(token.text))
        has_d = token.text[0] == "d" or (token.text[-1] == "d" and len(token.text) < 4)
        if token.kind == "word" and has_d and not (is_alone or is_name or token.text in declared):
            message = "this differential was not understood; write one such as dx, after the whole integrand"
            raise InputError("unsupported", message, token.column)


def outer_differential(body: list[Token], declared: Collection[str], sign: Token) -> tuple[list[Token], str]:
    """Returns what an outer integral holds, and its variable. Its differential precedes the inner sign, or is last."""
    body = detached(body, declared, has_sign=True)
    inner = next((index for index, each in outermost(body) if each.kind == "integral"), 0)
    if found := multiplying(body[:inner], True, declared)[:1]:
        before = without(body[:inner], found[0])
        return [*before, *body[inner:]], found[0].variable
    last = list(differentials_in(body, True, declared))[-1:]
    if not last or (last[0].stop < len(body) and last[0] not in _multiplying_inside(body, declared)):
        raise InputError("syntax", "each of several integrals needs its differential, as in dy dx", sign.column)
    return body[: last[0].start - (body[last[0].start - 1].kind == "*")] + body[last[0].stop :], last[0].variable


def _multiplying_inside(body: list[Token], declared: Collection[str]) -> list[Differential]:
    """Returns the differentials that multiply whatever follows the last integral sign and its limits."""
    partners = partners_of(body)
    start = max(index for index, token in enumerate(body) if token.kind == "integral") + 1
    while start + 1 < len(body) and body[start].kind in SCRIPTS:
        start = max(start + 1, partners.get(start + 1, 0)) + 1
    found = multiplying(body[start:], True, declared)
    return [each._replace(start=each.start + start, stop=each.stop + start) for each in found]
