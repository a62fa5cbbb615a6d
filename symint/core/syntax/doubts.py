"""Letters, numbers and brackets that are often meant in another way than the usual one."""

import re
from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches

from symint.core.expression import IMAGINARY_UNIT, Call, Expression, Power, Product, Symbol, factors_of, nodes
from symint.core.syntax.tokens import SCRIPTS, Token, is_sum, partners_of
from symint.errors import InputError

AS_SYMBOL = "if it is a symbol, name it in symbols= (--symbols)"

_IN_BOLD = {"C": "EulerGamma", "G": "Catalan"}
_DAY, _YEAR = r"(?:0?[1-9]|[12]\d|3[01])", r"(?:19|20)\d\d"
_DATE = re.compile(rf"{_DAY}([-/]){_DAY}\1(?:{_YEAR}|\d\d)|{_YEAR}([-/]){_DAY}\2{_DAY}")
# fmt: off
_FAMILIAR = (
    "sqrt", "cbrt", "exp", "log", "abs", "sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "arcsin",
    "arccos", "arctan", "arcsec",
)
# fmt: on
MISSPELLINGS = {"In": "ln", "artan": "arctan", "arsin": "arcsin", "arcos": "arccos", "cosine": "cos", "sine": "sin"}


def suggestion_for(word: str) -> str:
    """Returns words such as " (did you mean sqrt?)" if an unknown name is nearly a familiar function's."""
    meant = [MISSPELLINGS[word]] if word in MISSPELLINGS else []
    if not meant and (word := word.lower()).isalpha() and 2 < len(word) < 9:
        meant = [name for name in _FAMILIAR if sorted(name) == sorted(word)]
        meant += get_close_matches(word, _FAMILIAR, 1, cutoff=0.75)
    return f" (did you mean {meant[0]}?)" if meant else ""


def doubtful_names(
    expression: Expression, tokens: Sequence[Token], declared: Collection[str], is_tex: bool
) -> Iterator[str]:
    """`declared` holds the variable, if that is known, and the caller's symbols."""
    for name in sorted(expression.symbols.difference(declared)):
        if name in ("i", "j"):
            yield f"{name} was read as a real symbol; the imaginary unit is I; {AS_SYMBOL}"
        elif name[1:].isdigit() and name[0] == "x" and _could_be_a_power(expression.symbols):
            yield f"{name} was read as a symbol of its own; for a power, write x^{name[1:]}"
    plain = [index for index, each in enumerate(tokens) if each.kind == "constant" and each.style != "certain"]
    has_parameters = len(expression.symbols) > 1
    for letter in "eE" if expression.symbols else ():
        uses = {_use(tokens, index) for index in plain if tokens[index].text == letter}
        if uses - {"base"} and (has_parameters or uses == {"operand"}):
            yield f"{letter} was read as Euler's number; {AS_SYMBOL}"
    if any(tokens[index].text == "I" for index in plain) and _is_like_a_quantity(expression, has_parameters or is_tex):
        yield f"I was read as the imaginary unit; {AS_SYMBOL}"


def doubtful_numbers(tokens: Sequence[Token]) -> Iterator[str]:
    """`tokens` are those of a whole expression."""
    first, second = tokens[:2]
    if first.kind != "number":
        return
    if len(tokens) == 6 and _DATE.fullmatch(text := "".join(token.text for token in tokens)):
        yield f"{text} looks like a date, and was read as arithmetic; in a spreadsheet, format the column as text"
    elif first.text.endswith(".") and not first.touches(second) and second.kind not in ("*", "/", "**", "end"):
        yield f"{first.text} was read as part of the expression; if it numbers an item of a list, leave it out"


def doubtful_brackets(tokens: Sequence[Token]) -> Iterator[str]:
    """In LaTeX, curly and square brackets around one term are often its fractional part and its floor.

    Raises an error where they can hardly be meant to group.
    """
    partners = partners_of(tokens)
    for start, stop in partners.items():
        opening, is_curly = tokens[start], tokens[start].style == "curly"
        if start > stop or not (is_curly or opening.text == "[") or _follows_a_function(tokens, start, partners):
            continue
        inside, is_raised = tokens[start + 1 : stop], tokens[stop + 1].kind == "**"
        kinds, has_terms = {each.kind for each in inside}, is_sum(inside)
        has_brackets, has_calls = any(each[:2] == ("(", "(") for each in inside), bool(kinds & {"function", "letter"})
        if "symbol" not in kinds or "," in kinds or (has_terms and (has_brackets or has_calls or not is_curly)):
            continue
        name, function = ("fractional part", "frac") if is_curly else ("floor", "floor")
        if is_curly:  # as a grouping, these come after round ones have been used
            if has_terms and ("**" in kinds or _adds_a_whole_number(inside)):
                continue
            is_meant = not (has_brackets and (has_calls or "**" in kinds))
        else:
            is_meant = not (has_brackets or has_calls or kinds & {"+", "-"}) and (len(inside) == 1 or not is_raised)
        if is_meant:
            message = f"these brackets may mean the {name}: write {function}(...) for that, or else round ones"
            raise InputError("ambiguous", message, opening.column)
        if is_curly or not (has_brackets or (is_raised and (has_calls or kinds & {"+", "-"}))):
            yield f"the brackets at column {opening.column} only group; for the {name}, write {function}(...)"


def _adds_a_whole_number(tokens: Sequence[Token]) -> bool:
    """Nobody does that inside a fractional part, which it would not change."""
    is_first = tokens[0].text.isdigit() and tokens[1].kind == "+"
    return is_first or (tokens[-1].text.isdigit() and tokens[-2].kind in ("+", "-"))


def _follows_a_function(tokens: Sequence[Token], index: int, partners: dict[int, int]) -> bool:
    r"""Whether a function, perhaps with scripts as in `\sin^{2}`, stands just before this token."""
    while index > 0 and tokens[index - 1].kind not in ("function", "radical", "letter", "unknown"):
        index = min(index - 1, partners.get(index - 1, index)) - 1
        if index < 0 or tokens[index].kind not in SCRIPTS:
            return False
    return index > 0


def doubtful_constants(tokens: Sequence[Token], declared: Collection[str], is_sympys_tex: bool) -> Iterator[str]:
    """A gamma that is a term of its own, near a logarithm or a special function, is often Euler's constant.

    SymPy prints the constant and the symbol alike, so there the doubt is an error. Tables set it as a bold C.
    """
    for token in tokens:
        if token.style == "bold" and token.kind == "symbol" and token.text in _IN_BOLD and token.text not in declared:
            yield f"the bold {token.text} was read as a symbol; for the constant, write {_IN_BOLD[token.text]}"
    if "gamma" in declared or not any(each.text in ("log", "ln", "psi", "Ei", "Ci", "polygamma") for each in tokens):
        return
    for before, token, after in zip([tokens[-1], *tokens], tokens, tokens[1:], strict=False):
        sides = {before.kind, after.kind}
        if token[:2] == ("symbol", "gamma") and sides & {"+", "-"} and sides <= {"+", "-", "(", ")", "end"}:
            message = f"gamma may be Euler's constant: write EulerGamma for that; {AS_SYMBOL}"
            if is_sympys_tex:
                raise InputError("ambiguous", message, token.column)
            yield message


def _could_be_a_power(names: Collection[str]) -> bool:
    """Beside x0 or x1, x2 is one of a family of names."""
    return "x" in names or not ("x0" in names or "x1" in names)


def _use(tokens: Sequence[Token], index: int) -> str:
    """The "base" of an exponential, as in e^x; part of a "power", as in e^2 and x^e; or else an "operand"."""
    if tokens[index + 1].kind != "**":
        return "power" if index and tokens[index - 1].kind == "**" else "operand"
    following = [token.kind for token in tokens[index + 2 : index + 5]]
    return "power" if following[0] == "number" or following == ["(", "number", ")"] else "base"


def _is_like_a_quantity(expression: Expression, has_parameters: bool) -> bool:
    """A current or a moment of inertia is squared, divided by, or a factor of the whole or of a product such as I*R.
    The imaginary unit is rarely any of those, and is often in an exponent."""
    parts = list(nodes(expression))
    if any(IMAGINARY_UNIT**exponent in parts for exponent in (2, 3, 4)):
        return True
    exponents = [node.arguments[-1] for node in parts if isinstance(node, Power) or _is_exponential(node)]
    if not has_parameters or IMAGINARY_UNIT in nodes(*exponents):
        return False
    products = [node.arguments for node in parts if isinstance(node, Product) and IMAGINARY_UNIT in node.arguments]
    neighbours = [factor.label for factors in products for factor in factors if isinstance(factor, Symbol)]
    is_beside_capital = any(name[0].isupper() for name in neighbours)
    return is_beside_capital or IMAGINARY_UNIT in factors_of(expression) or IMAGINARY_UNIT**-1 in parts


def _is_exponential(node: Expression) -> bool:
    return isinstance(node, Call) and node.label == "exp"
