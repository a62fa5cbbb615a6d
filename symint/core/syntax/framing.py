"""Removes what stands around a formula: dollars, an environment, a closing mark, a lead-in, and conditions."""

import re
from itertools import accumulate

from symint.core.syntax import dialects, names
from symint.core.syntax.tokens import Gap, Token, is_enclosed, outermost, partners_of
from symint.core.syntax.typography import ROWS

# fmt: off
_LEAD_IN = frozenset({
    "evaluate", "find", "compute", "calculate", "determine", "solve", "what", "is", "the", "following", "value",
    "of", "exact", "definite", "indefinite", "improper", "double", "triple", "iterated", "integral", "integrate",
})
# fmt: on
_CONDITION_WORDS = ("for", "where", "if", "when", "with", "given", "assuming", "provided", "that", "all", "any")
_CONDITION_KINDS = ("comparison", "member", "::")
_SET_WORDS = ("integer", "real", "positive", "negative", "even", "odd")
# The outlines of the prompts of Mathematica, IPython, Sage, Maple, MATLAB and Maxima, and of Maxima's quote.
_PROMPT = r"In \[ number \] (?:Eq|:)|sage : |(?:Gt ){1,3}|\( I number \( |' "
_OPERATORS = ("+", "-", "*", "/")


def without_frame(body: list[Token]) -> list[Token]:
    while body:
        first, last = body[0], body[-1]
        if first.kind == "delimiter":
            body = body[1:]
        elif _closes(last, body):
            body = body[:-1]
        elif first.text == ROWS and is_enclosed(body, ROWS):
            body = _in_one_row(body[1:-1])
        elif first.text == "{" and is_enclosed(body, "{") and len(body) > 2 and _is_framed(body[1:-1]):
            body = body[1:-1]
        elif _ends_in_a_number(body):
            body = body[:-3]
        else:
            break
    return body


def _closes(last: Token, body: list[Token]) -> bool:
    """A comma closes only a formula that shows an integral or LaTeX, since `1,` may be a number that was cut off."""
    if last.kind == ",":
        return any(each.kind in ("integral", "fraction") or each.text == "{" for each in body)
    return len(body) > 1 and (last.kind in ("delimiter", ".", ";", ":", "?") or last[:2] == ("comparison", "Eq"))


def _is_framed(body: list[Token]) -> bool:
    return body[0].text in (ROWS, "{") or body[-1].kind in (".", ",", "comparison")


def _ends_in_a_number(body: list[Token]) -> bool:
    r"""Whether it ends in the number of an equation, as in `\qquad (2.1)`."""
    return [each.kind for each in body[-3:]] == ["(", "number", ")"] and body[-3].gap is Gap.WIDE and len(body) > 3


def _in_one_row(body: list[Token]) -> list[Token]:
    """Removes the marks of alignment, and each break that lies at an end or beside a sign, but not those of an inner
    environment."""
    depths = accumulate((each.kind == "(") - (each.kind == ")") if each.text.startswith("\\b") else 0 for each in body)
    kept = [(token, depth) for token, depth in zip(body, depths, strict=True) if depth or token.kind != "&"]
    kinds = ["+", *(token.kind for token, _ in kept), "+"]
    return [
        token
        for index, (token, depth) in enumerate(kept)
        if depth or token.kind != "row" or not {kinds[index], kinds[index + 2]} & {*_OPERATORS, "row"}
    ]


def without_lead_in(body: list[Token]) -> list[Token]:
    """Removes `Evaluate the integral`, `I =` or another system's prompt from before an integral."""
    if not any(each.kind == "integral" or each.text in names.CALLS for each in body):
        return body
    if match := re.match(_PROMPT, " ".join(map(_outline, body[:5])) + " "):
        body = body[len(match[0].split()) :]
    start = 0
    while body[start:] and (body[start].text.lower() in _LEAD_IN or body[start].kind in (":", "delimiter")):
        if [each.kind for each in body[start + 1 : start + 4]] == [",", "word", "comparison"]:
            break  # it names a result, as in `value, error = quad(...)`
        start += 1
    if not any(each.kind == "integral" or each.text in names.CALLS for each in body[start:]):
        # The last of the words is the only sign of an integral, as in "the integral of x".
        start = max((index for index in range(start) if body[index].text.lower() in names.INTEGRATING), default=0)
    elif start and body[start - 1].text.lower() in names.INTEGRATING and body[start - 1].touches(body[start]):
        start -= 1
    return _without_name(without_frame(body[start:]))


def _outline(token: Token) -> str:
    return "number" if token.kind == "number" else "]" if token[:2] == (")", "[") else token.text


def _without_name(body: list[Token]) -> list[Token]:
    """Removes the `I_n(a) =` from before an integral."""
    sign = next((index for index, token in outermost(body) if token[:2] == ("comparison", "Eq")), 0)
    name, rest = body[:sign], body[sign + 1 :]
    kinds = [token.kind for _, token in outermost(name)]
    is_name = kinds[:1] in (["word"], ["symbol"], ["unknown"], ["constant"]) and set(kinds[1:]) <= {"_", "(", ")"}
    has_integral = any(each.kind == "integral" or each.text in names.CALLS for each in rest)
    return rest if is_name and has_integral and name[0].text not in names.CALLS else body


def without_conditions(body: list[Token]) -> tuple[list[Token], list[list[Token]]]:
    r"""Returns an integral without the conditions after it, as in `, \quad a > 0` or `(a > 0)`, and those."""
    top = list(outermost(body))
    first = next((index for index, each in top if each.kind in _CONDITION_KINDS or each.text in _SET_WORDS), None)
    if first is None:
        return _without_bracketed_conditions(body)
    before = [(index, token) for index, token in top if 0 < index < first and token.kind != ")"]
    cut = next((index for index, token in before if _starts_conditions(token, body[index - 1])), None)
    if cut is None or any(each.kind == "integral" or each.text in names.CALLS for each in body[cut:]):
        return body, []
    conditions = body[cut:]
    while conditions[0].kind in (",", ";", "delimiter", "if") or conditions[0].text in _CONDITION_WORDS:
        conditions = conditions[1:]
    return without_frame(body[:cut]), [conditions]


def _starts_conditions(token: Token, last: Token) -> bool:
    is_differential = token.kind == "upright" or (
        token.kind == "word" and token.text[0] == "d" and token.text != "delta"
    )
    is_set_apart = token.gap is Gap.WIDE and not is_differential and last.ends_an_operand
    return is_set_apart or token.kind in (",", ";", "delimiter", "if") or token.text in _CONDITION_WORDS


def _without_bracketed_conditions(body: list[Token]) -> tuple[list[Token], list[list[Token]]]:
    start = partners_of(body).get(len(body) - 1, 0)
    inside = body[start + 1 : -1]
    if (
        not start
        or body[start].text not in "(["
        or not any(each.kind in _CONDITION_KINDS for _, each in outermost(inside))
    ):
        return body, []
    is_argument = body[start - 1].touches(body[start]) and dialects.is_function(body[start - 1].text)
    if is_argument or not any(each.kind == "integral" for each in body[:start]):
        return body, []
    return without_frame(body[: start - (body[start - 1].kind == ",")]), [inside]
