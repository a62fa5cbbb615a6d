r"""Reads an integral that is written with a sign or in words: `\int_0^1 f dx`, `int_0^1 f dx`, `f from 0 to 1`."""

from collections.abc import Collection

from symint.core.expression.functions import QUOTIENTS
from symint.core.syntax import names
from symint.core.syntax.integrals.differentials import differentials_in, outer_differential, without_differential
from symint.core.syntax.integrals.layers import Layer, limits_of
from symint.core.syntax.lexer import tokenize
from symint.core.syntax.notation import PLAIN
from symint.core.syntax.tokens import NAMES, SCRIPTS, Token, depths_of, outermost, partners_of, split_at, unbracketed
from symint.core.syntax.words import Warn
from symint.errors import InputError

_Ends = tuple[list[Token], list[Token]]


def with_signs(body: list[Token], declared: Collection[str]) -> list[Token]:
    """Returns the tokens with a sign in place of each `int_0` or `integral` that is not called."""
    tokens: list[Token] = []
    for token, following in zip(body, [*body[1:], None], strict=False):
        name, mark, lower = token.text.partition("_")
        if token.kind == "word" and token.text not in declared and name.lower() in names.INTEGRATING:
            if mark:
                limit = (token.as_a(each.kind, each.text) for each in tokenize(lower, notation=PLAIN)[:-1])
                tokens += token.as_a("integral", "∫"), token.as_a("_", "_"), token.as_a("(", "{"), *limit
                token = token.as_a(")", "{")
            elif not (following and following.kind == "(" and _is_call(body[body.index(following) :])):
                token = token.as_a("integral", "∫")
        tokens.append(token)
    return tokens


def _is_call(tokens: list[Token]) -> bool:
    """Whether a bracket starts the tokens, and either has a comma directly in it or holds them all."""
    depths = depths_of(tokens)
    stop = depths.index(0, 1) if 0 in depths[1:] else len(tokens)
    return stop >= len(tokens) - 1 or any(tokens[index].kind == "," and depths[index] == 1 for index in range(stop))


def in_words(body: list[Token], declared: Collection[str]) -> Layer | None:
    """Reads `f from 0 to 1`, `f for x from 0 to 1`, `f between 0 and 1`,
    `from 0 to 1 of f` and `f with respect to t`."""
    words = [(index, each.text) for index, each in outermost(body) if each.kind == "word" and each.text not in declared]
    texts = [each.text for each in body]
    if texts[-4:-1] == ["with", "respect", "to"] or texts[-2:-1] == ["wrt"]:
        inner = body[: -2 if texts[-2] == "wrt" else -4]
        return Layer(
            inner[:-1] if inner[-1:] and inner[-1].kind == "," else inner, variable=texts[-1], is_integral=False
        )
    if not (starts := [(index, text) for index, text in words if text in ("from", "between")]):
        return None
    start, joint = starts[-1][0], "to" if starts[-1][1] == "from" else "and"
    middle = next((index for index in range(start, len(body)) if texts[index] == joint), len(body))
    if not start + 1 < middle < len(body) - 1:
        raise InputError("syntax", "write the limits as in 'x^2 from 0 to 1'", body[start].column)
    stop = next((index for index in range(middle + 2, len(body)) if texts[index] == "of"), len(body))
    after = body[stop + 1 :]
    last = list(differentials_in(body[middle + 2 : stop], True, declared))[-1:]
    if (
        last
        and last[0].is_certain
        and middle + 2 + last[0].stop == len(body)
        and body[middle + 1 + last[0].start].ends_an_operand
    ):
        stop = middle + 2 + last[0].start  # The differential follows the limits, as in `t from 0 to 1 dt`.
        after = body[stop:]
    inner, variable = body[:start] + after, None
    if len(inner) > 2 and inner[-1].kind in NAMES and inner[-2].text in ("for", ",", "as"):
        inner, variable = inner[:-2], inner[-1].text
    inner = inner[:-1] if inner[-1:] and inner[-1].kind == "," else inner
    low, high = (_with_naming(each) for each in (body[start + 1 : middle], body[middle + 1 : stop]))
    return Layer(inner, [limits_of(variable, low, high, body[start])], is_integral=False)


def _with_naming(limit: list[Token]) -> list[Token]:
    is_named = len(limit) > 2 and limit[0].kind in NAMES and limit[1][:2] == ("comparison", "Eq")
    return [limit[0]._replace(kind="naming"), *limit[2:]] if is_named else limit


def after_a_sign(body: list[Token], declared: Collection[str], warn: Warn) -> Layer:
    """Reads the integral whose sign is the first of the tokens."""
    sign, rest = body[0], body[1:]
    scripts: dict[str, list[Token]] = {}
    while rest and (mark := rest[0]).kind in SCRIPTS and mark.kind not in scripts:
        rest = _with_one_digit(rest[1:], warn, is_last=bool(scripts))
        count = _length_of_limit(rest, mark)
        scripts[mark.kind], rest = (
            _with_naming(unbracketed(rest[:count]) if rest[0].text == "{" else rest[:count]),
            rest[count:],
        )
    rest = rest[1:] if rest and rest[0].text == "of" else rest
    if not scripts and _starts_with_flattened_limits(body):
        raise InputError("ambiguous", "the limits seem to have lost their places: write them as in ∫_0^1", sign.column)
    ends = _ends_of(scripts, sign)
    layer = Layer(_opened(rest), principal_value=sign.style == "principal value")
    has_inner = any(token.kind == "integral" for token in rest)
    if has_inner and not ends:
        raise InputError("unsupported", "give one integral, or several that all have limits", sign.column)
    variable: str | None
    for position, pair in enumerate(ends or [None]):
        if has_inner or position < len(ends) - 1:
            inner = layer.inner if has_inner else [sign, *layer.inner]
            inner, variable = outer_differential(inner, declared, sign)
            layer.inner = inner if has_inner else inner[1:]
        else:
            layer.inner, layer.variable = without_differential(layer.inner, True, declared, warn)
            variable = layer.variable
        if pair:
            layer.limits.insert(0, limits_of(variable, *pair, sign))
    return layer


def _starts_with_flattened_limits(body: list[Token]) -> bool:
    """Text that is copied from a rendered page has `∫01` and `∫0π` for a sign with its limits."""
    if len(body) < 3 or not (body[0].touches(body[1]) and body[1].text.isdigit() and body[1].text[0] == "0"):
        return False
    return body[1].text != "0" or (body[1].touches(body[2]) and body[2].text[0] != "d")


def _opened(body: list[Token]) -> list[Token]:
    r"""Removes unseen braces from around an integrand and its differential, as in `\int {x + 1 dx}`."""
    while body and body[0].text == "{" and (inner := unbracketed(body)) != body:
        body = inner
    return body


def _ends_of(scripts: dict[str, list[Token]], sign: Token) -> list[_Ends]:
    """Returns the two ends of each integral that a sign stands for."""
    count = len(sign.text)
    if len(scripts) == 2 and count == 1:
        return [(scripts["_"], scripts["**"])]
    if not scripts and count == 1:
        return []
    if list(scripts) == ["_"] and (ends := _of_a_region(scripts["_"], count)):
        return ends
    if count == 1:
        raise InputError("syntax", r"an integral needs both of its limits, or neither, as in \int_0^1", sign.column)
    message = r"give one integral sign for each variable, with its limits, as in \int_0^1 \int_0^1 x y dx dy"
    raise InputError("unsupported", message, sign.column)


def _of_a_region(region: list[Token], count: int) -> list[_Ends]:
    """Reads the real line, its positive half or an interval, or a power of one of those."""
    region = [token for token in region if token.text != "{"]
    if count > 1:
        if [each.text for each in region[-2:]] != ["^", str(count)]:
            return []
        region = region[:-2]
    if region and region[0].text == "R" and region[0].style in ("double", "bold"):
        infinity, marks = region[0].as_a("word", "oo"), [each.text for each in region[1:]]
        low = [region[0].as_a("-", "-"), infinity] if not marks else [region[0].as_a("number", "0")]
        return [(low, [infinity])] * count if marks in ([], ["^", "+"], ["_", "+"]) else []
    is_interval = len(region) > 4 and (region[0].kind, region[-1].kind) == ("(", ")") and region[0].style != "curly"
    has_no_groups = not any(each.kind in ("fraction", "radical", "**") for each in region)
    ends = split_at(region[1:-1], ",") if is_interval and has_no_groups else []
    return [(ends[0], ends[1])] * count if len(ends) == 2 else []


def _with_one_digit(tokens: list[Token], warn: Warn, is_last: bool) -> list[Token]:
    r"""In TeX a limit without braces is one digit, so `\int_0^12x dx` ends at 1. People also type it for 12."""
    if len(tokens) < 2 or not is_last or not tokens[0].text.isdigit() or tokens[0].style != "one token":
        return tokens
    first, following = tokens[:2]
    is_angle = following.text == "pi" and any(each.text in QUOTIENTS for each in tokens)
    is_long = len(first.text) > 1 and first.text[1] != "0"
    if (is_long and (following.gap or not first.touches(following))) or (is_angle and first.touches(following)):
        whole = first.text + (r"\pi" if is_angle else "")
        message = f"it is not clear where this limit ends: write ^{{{whole}}}, or ^{{{first.text[0]}}}"
        raise InputError("ambiguous", message, first.column)
    if is_long or (following.text == "pi" and first.touches(following)):
        warn("ambiguous_limit", f"the limit was read as {first.text[0]}, as TeX sets it; put a longer one in braces")
    return [*first.cut(1), *tokens[1:]] if is_long else tokens


def _length_of_limit(tokens: list[Token], mark: Token) -> int:
    """A limit is a group, or one number or name. It may have a sign before it, and `/2` after it."""
    count, wanted, partners = 0, 1, partners_of(tokens)
    while wanted:
        if count == len(tokens) or tokens[count].kind in (*SCRIPTS, ")"):
            raise InputError("syntax", "a limit of integration is missing", mark.column)
        token = tokens[count]
        count = partners.get(count, count) + 1
        wanted += {"fraction": 1, "radical": 0, "-": 0, "+": 0}.get(token.kind, -1)
        if not wanted and count < len(tokens) and tokens[count].kind == "/":
            count, wanted = count + 1, 1
    last, ahead = tokens[count - 1], tokens[count : count + 1]
    runs_on = ahead and last.kind == "number" and last.touches(ahead[0]) and ahead[0].kind not in SCRIPTS
    if runs_on and last.style != "one token" and (len(last.text) > 1 or ahead[0].text == "pi"):
        raise InputError("syntax", "it is not clear where this limit ends: put it in braces", last.column)
    return count
