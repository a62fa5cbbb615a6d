"""The notation of a definite integral's steps: a function between limits, a limit put in literally, and `lim`."""

import re
from collections.abc import Sequence

from symint.core.expression import EULER, INFINITIES, Call, Expression, Number, Sum, rename, substitute, symbol
from symint.core.expression.primitives import has_unknown_function
from symint.core.syntax.bounds import Bounds
from symint.presenting.steps import Written, grouped, joined, outside_brackets

DIVERGES = Written("diverges", r"\text{diverges}")

_HOLE = "TheLimit"  # It is printed in the variable's place, since the tree would work out 2**3 and 0*cos(0) at once.
_CONTEXT = 16  # characters on each side of it that decide its brackets
_OPENS = re.compile(r"(?:\A|[({,]|\\left\||\\lfloor|\\lceil)\s*\Z")
_CLOSES = re.compile(r"\s*(?:\Z|[)},]|\\right)")
_OPERATOR_BEFORE = re.compile(r"(?:[-+<>=&]|\\cdot|\\[lgn]eq?)\s*\Z")
_OPERATOR_AFTER = re.compile(r"\s*(?:[-+^<>=&]|\\cdot|\\[lgn]eq?\b|\\\\)")


def put_in(function: Expression, variable: str, value: Expression) -> Written:
    """Writes the function with the value in place of its variable, and with nothing worked out."""
    if has_unknown_function(function):  # The text of a derivative names its variable, so no value can stand there.
        return Written.of(substitute(function, {variable: value}))
    template, hole, given = (Written.of(each) for each in (rename(function, {variable: _HOLE}), symbol(_HOLE), value))
    is_atom = value is EULER or not (value.arguments or re.search("[-/]", given.text))
    is_factor = not (isinstance(value, Sum) or given.text.startswith("-"))

    def in_text(match: re.Match[str]) -> str:
        is_bare = is_atom or isinstance(value, Call) or _is_alone(match)
        return given.text if is_bare else f"({given.text})"

    def in_latex(match: re.Match[str]) -> str:
        before, after = _around(match)
        if _is_alone(match):
            return given.latex
        if not (is_atom or (is_factor and not after.startswith("^"))):
            return rf"\left({given.latex}\right)"
        follows_a_factor = not (_OPENS.search(before) or _OPERATOR_BEFORE.search(before))
        precedes_a_factor = not (_CLOSES.match(after) or _OPERATOR_AFTER.match(after))
        needs_a_dot = bool(value.arguments) or isinstance(value, Number)
        left, right = (r" \cdot " * (needs_a_dot and each) for each in (follows_a_factor, precedes_a_factor))
        return left + given.latex + right

    latex = re.sub(re.escape(hole.latex), in_latex, template.latex)
    return Written(re.sub(_HOLE, in_text, template.text), " ".join(latex.split()))


def _around(match: re.Match[str]) -> tuple[str, str]:
    start, end = match.span()
    return match.string[max(0, start - _CONTEXT) : start], match.string[end : end + _CONTEXT]


def _is_alone(match: re.Match[str]) -> bool:
    """Whether brackets or commas stand on both sides of it already."""
    before, after = _around(match)
    return bool(_OPENS.search(before) and _CLOSES.match(after))


def as_term(written: Written) -> Written:
    """Puts brackets round a sum, and round anything that starts with a minus sign."""
    return grouped(written) if re.search(r"\A-| [-+] ", outside_brackets(written.text)) else written


def sum_of(terms: Sequence[Written]) -> Written:
    return joined("+", [terms[0], *map(as_term, terms[1:])])


def difference(upper: Written, lower: Written) -> Written:
    return joined("-", [as_term(upper), as_term(lower)])


def quotient(above: Written, below: Written) -> Written:
    """Writes a fraction in which nothing is cancelled."""
    top = as_term(above).text if "/" not in above.text else grouped(above).text
    bottom = below.text if re.fullmatch(r"\w+(?:\([^()]*\))?(?:\*\*\d+)?", below.text) else grouped(below).text
    return Written(f"{top}/{bottom}", rf"\frac{{{above.latex}}}{{{below.latex}}}")


def between(function: Expression, bounds: Bounds) -> Written:
    """Writes a function in square brackets, with its limits. In SymPy's syntax that is a difference of two `Subs`."""
    body, low, high = map(Written.of, (function, bounds.low, bounds.high))
    text = " - ".join(f"Subs({body.text}, {bounds.variable}, {end.text})" for end in (high, low))
    return Written(text, rf"\left[{body.latex}\right]_{{{low.latex}}}^{{{high.latex}}}")


def with_limits(indefinite: Written, bounds: Bounds) -> Written:
    """Gives limits to an integral that has been written without them."""
    low, high = map(Written.of, (bounds.low, bounds.high))
    text = f"{indefinite.text.removesuffix(f'{bounds.variable})')}({bounds.variable}, {low.text}, {high.text}))"
    return Written(text, indefinite.latex.replace(r"\int", rf"\int_{{{low.latex}}}^{{{high.latex}}}", 1))


def approach(variable: str, place: Expression, side: int) -> Written:
    """Writes that the variable tends to a place from the right (side 1), the left (-1), or no stated side (0)."""
    name, end, sign = Written.of(symbol(variable)), Written.of(place), "+" if side > 0 else "-"
    if place in INFINITIES or not side:
        return Written(f"{name.text} -> {end.text}", rf"{name.latex} \to {end.latex}")
    return Written(f"{name.text} -> {end.text}{sign}", rf"{name.latex} \to {{{end.latex}}}^{{{sign}}}")


def as_operand(written: Written) -> Written:
    """Puts brackets round what a factor or `lim` would seem to take only a part of. Square brackets need none."""
    is_bracket = written.latex.startswith(r"\left[") and written.latex.count(r"\left[") == 1
    term = as_term(written)
    return Written(term.text, written.latex if is_bracket else term.latex)


def limit_of(body: Written, variable: str, place: Expression, side: int) -> Written:
    return Written(
        f"Limit({body.text}, {variable}, {Written.of(place).text}, '{'+' if side > 0 else '-'}')",
        rf"\lim_{{{approach(variable, place, side).latex}}} {as_operand(body).latex}",
    )
