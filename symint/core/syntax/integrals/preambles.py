"""Takes off what a program has around its call: imports, declarations, and what is done to the result."""

from symint.core.syntax import names
from symint.core.syntax.integrals.layers import Layer
from symint.core.syntax.tokens import Token, partners_of, split_at, unbracketed
from symint.errors import InputError

_IDLE = ("restart", "clear", "clc", "import", "from", "var")
_DECLARATIONS = ("assume", "assumeAlso", "declare", "syms", "symbols", "Symbol")
_MAX_SUFFIXES = 5
_FACTS = ("positive", "real", "integer")


def without_statements(body: list[Token]) -> Layer:
    layer = Layer(body, is_integral=False)
    *statements, layer.inner = split_at(body, ";", "delimiter", ":")
    statements = [split_at(each, "comparison")[-1] for each in statements]  # without the `x =` of `x = Symbol('x')`
    if not all(each and each[0].text in (*_IDLE, *_DECLARATIONS) for each in statements):
        statements, layer.inner = [], body
    for first, *rest in statements:
        layer.assumptions += _declared_by(first, rest)
    if [each.kind for each in layer.inner[:4]] == ["word", ",", "word", "comparison"]:
        layer.inner = layer.inner[4:]  # SciPy's `value, error =`
    for _ in range(_MAX_SUFFIXES):
        if len(layer.inner) < 3 or not (count := _length_of_suffix(layer.inner)):
            break
        layer.inner = layer.inner[:-count]
    return layer


def _declared_by(word: Token, rest: list[Token]) -> list[list[Token] | str]:
    if word.text == "syms":
        symbols = ", ".join(each.text for each in rest if each.text not in _FACTS)
        return [f"{symbols} {each.text}" for each in rest if each.text in _FACTS]
    if word.text in ("symbols", "Symbol", "var"):
        return _declared_in_python(unbracketed(rest))
    if word.text in _IDLE or not rest:
        return []
    parts = split_at([each for each in unbracketed(rest) if each.kind != "prime"], ",")
    if len(parts) == 2 and all(len(name) == 1 for part in parts for name in split_at(unbracketed(part), ",")):
        symbols, facts = (" ".join(each.text for each in unbracketed(part)) for part in parts)
        return [f"{symbols} {facts.replace(',', '')}"]
    return [unbracketed(rest)]


def _declared_in_python(arguments: list[Token]) -> list[list[Token] | str]:
    """Reads the arguments of `symbols('a b', positive=True)`."""
    parts = split_at(arguments, ",")
    options = [[each.text for each in part] for part in parts if any(each.kind == "comparison" for each in part)]
    symbols = [each.text for part in parts[: len(parts) - len(options)] for each in part if each.kind == "word"]
    if not all(each[1:] == ["Eq", "True"] for each in options):
        raise InputError("unsupported", "declare a symbol only with options such as positive=True", arguments[0].column)
    return [f"{', '.join(symbols)} {fact}" for fact, *_ in options]


def _length_of_suffix(body: list[Token]) -> int:
    """Returns the length of a last `// Simplify` or `.doit()`, or of the `[0]` that takes SciPy's value, or else 0."""
    if body[-2].kind == "//" and body[-1].text in names.WRAPPERS:
        return 2
    start = partners_of(body).get(len(body) - 1, 0)
    if start > 2 and body[start - 2].kind == "." and body[start - 1].text in (*names.WRAPPERS, "n"):
        return len(body) - start + 2
    is_first = [each.text for each in body[start:]] == ["[", "0", "["] and body[0].text.endswith("quad")
    return 3 * is_first
