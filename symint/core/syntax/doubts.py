"""Letters, numbers and brackets that are often meant in another way than the usual one."""

import re
from collections.abc import Collection, Iterator, Sequence

from symint.core.expression import IMAGINARY_UNIT, Call, Expression, Power, Product, Symbol, factors_of, nodes
from symint.core.syntax.tokens import Token, is_sum, partners_of
from symint.errors import InputError

AS_SYMBOL = "if it is a symbol, name it in symbols= (--symbols)"

_DAY, _YEAR = r"(?:0?[1-9]|[12]\d|3[01])", r"(?:19|20)\d\d"
_DATE = re.compile(rf"{_DAY}([-/]){_DAY}\1(?:{_YEAR}|\d\d)|{_YEAR}([-/]){_DAY}\2{_DAY}")


def doubtful_names(expression: Expression, tokens: Sequence[Token], declared: Collection[str]) -> Iterator[str]:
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
    if any(tokens[index].text == "I" for index in plain) and _is_like_a_quantity(expression, has_parameters):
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
    for start, stop in partners_of(tokens).items():
        opening, inside = tokens[start], tokens[start + 1 : stop]
        is_argument = start > 0 and tokens[start - 1].kind in ("function", "radical", "letter", "unknown")
        if start > stop or is_argument or not (opening.style == "curly" or opening.text == "[") or is_sum(inside):
            continue
        kinds, is_raised = {each.kind for each in inside}, tokens[stop + 1].kind == "**"
        if "symbol" not in kinds or "," in kinds or _follows_a_function(tokens, start):
            continue
        name, function = ("fractional part", "frac") if opening.style == "curly" else ("floor", "floor")
        has_brackets = any(each[:2] == ("(", "(") for each in inside)
        is_plain = not kinds & {"function", "letter", "+", "-"} and (len(inside) == 1 or not is_raised)
        if not has_brackets and (is_plain or (opening.style == "curly" and not kinds & {"+", "-"})):
            message = f"these brackets may mean the {name}: write {function}(...) for that, or else round ones"
            raise InputError("ambiguous", message, opening.column)
        if not is_raised and not (has_brackets and opening.text == "["):
            yield f"the brackets at column {opening.column} only group; for the {name}, write {function}(...)"


def _follows_a_function(tokens: Sequence[Token], index: int) -> bool:
    r"""Whether a function with an exponent, as in `\sin^{2}`, stands just before this token."""
    kinds = [each.kind for each in tokens[max(0, index - 5) : index] if each.text != "{"]
    return kinds[-3:-1] in (["function", "**"], ["function", "_"])


def doubtful_gamma(tokens: Sequence[Token], declared: Collection[str], is_sympys_tex: bool) -> Iterator[str]:
    """A gamma that is a term of its own, near a logarithm or a special function, is often Euler's constant.

    SymPy prints the constant and the symbol alike, so there the doubt is an error.
    """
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
