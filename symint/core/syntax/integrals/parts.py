"""Takes a whole integral apart from the outside in, into its integrand, variables, limits and assumptions."""

from collections.abc import Collection
from dataclasses import dataclass, field

from symint.core.syntax import dialects
from symint.core.syntax.bounds import MAX_INTEGRALS
from symint.core.syntax.integrals.calls import call_at, in_a_call, is_integrating
from symint.core.syntax.integrals.differentials import differentials_in, without_differential
from symint.core.syntax.integrals.layers import Layer, Limits
from symint.core.syntax.integrals.preambles import without_statements
from symint.core.syntax.integrals.signs import after_a_sign, in_words, with_signs
from symint.core.syntax.tokens import Token, is_sum, outermost, partners_of, unbracketed
from symint.core.syntax.words import Warn
from symint.errors import InputError

_MAX_LAYERS = 4 * MAX_INTEGRALS
_PRINCIPAL_VALUE = ("PV", "pv", "vp", "VP")


@dataclass
class Parts:
    integrand: list[Token]
    variable: str | None = None  # of the innermost integral, if the text names it
    limits: list[Limits] = field(default_factory=list)  # innermost first
    factors: list[tuple[list[Token], int]] = field(default_factory=list)  # each with the count of integrals inside it
    assumptions: list[list[Token] | str] = field(default_factory=list)
    principal_value: bool = False
    is_call: bool = False
    dialect: str = ""


def parts_of(body: list[Token], declared: Collection[str], warn: Warn) -> Parts:
    too_many = InputError("unsupported", f"give one integral, or {MAX_INTEGRALS} nested ones at most")
    if (calls := sum(map(is_integrating, body))) > _MAX_LAYERS:
        raise too_many
    layers = [without_statements(body)] if calls else []
    body = with_signs(layers[0].inner if layers else body, declared)
    while layer := _outer_layer(body, declared, warn):
        layers.append(layer)
        body = layer.inner
        if len(layers) > _MAX_LAYERS or sum(len(each.limits) for each in layers) > MAX_INTEGRALS:
            raise too_many
    integrals = [each for each in layers if each.is_integral]
    if not integrals or (integrals[-1].dialect is not None and not integrals[-1].limits and not integrals[-1].variable):
        body, variable = without_differential(body, False, declared, warn)
        layers.append(Layer(body, variable=variable, is_integral=False))
    return _joined(body, layers[::-1])


def _joined(integrand: list[Token], layers: list[Layer]) -> Parts:
    """Joins the layers, which come innermost first. Limits in words may belong to an integral that has none."""
    parts, is_open = Parts(integrand), False
    for layer in layers:
        if (is_open and layer.is_integral) or (layer.is_integral and parts.limits and not layer.limits):
            raise InputError("unsupported", "give one integral, or several that all have limits")
        if layer.is_integral and layer.dialect is None and parts.limits and not parts.variable:
            raise InputError("syntax", "each of several integrals needs its differential, as in dy dx")
        named = layer.limits[0].variable if layer.limits else layer.variable
        if not parts.limits and parts.variable and named not in (None, parts.variable):
            raise InputError("bad_variable", f"the limits are those of {named}, but the variable is {parts.variable}")
        if not parts.limits:
            parts.variable = parts.variable or named
        elif layer.variable and not layer.limits:
            parts.variable = parts.variable or layer.variable
            if parts.variable != layer.variable or len(parts.limits) > 1:
                raise InputError("bad_variable", f"the integral is over {parts.variable}, and not {layer.variable}")
        parts.limits += layer.limits
        is_open = not parts.limits and (is_open or layer.is_integral)
        parts.factors += [(each, len(parts.limits)) for each in layer.factors]
        parts.assumptions += layer.assumptions
        parts.principal_value |= layer.principal_value
        parts.is_call |= layer.dialect is not None and bool(layer.limits or layer.variable or layer.dialect)
        parts.dialect = parts.dialect or layer.dialect or ""
    if parts.limits:
        parts.limits[0] = parts.limits[0]._replace(variable=parts.variable)
    return parts


def _outer_layer(body: list[Token], declared: Collection[str], warn: Warn) -> Layer | None:
    """Returns the outermost integral, with the factors that stand beside it, or None if there is none."""
    if layer := in_words(unbracketed(body), declared):
        return layer
    if not any(each.kind == "integral" or is_integrating(each) for each in body):
        return None
    partners = partners_of(body)
    for start, token in outermost(body):
        if token.kind == "integral":
            stop, layer = len(body), after_a_sign(body[start:], declared, warn)
        elif stop := call_at(body, start, partners, declared):
            layer = in_a_call(body[start:stop])
        elif token.kind == "(" and token.text in "([{" and _holds_an_integral(body[start : partners.get(start, 0)]):
            stop = partners[start] + 1
            layer = Layer(body[start + 1 : stop - 1], is_integral=False)
            if start and body[start - 1].touches(token) and _is_a_name(body[start - 1]):
                return None
        else:
            continue
        return _with_factors(layer, body[:start], body[stop:], declared)
    return None


def _holds_an_integral(tokens: list[Token]) -> bool:
    return any(each.kind == "integral" or is_integrating(each) for each in tokens)


def _is_a_name(token: Token) -> bool:
    return token.kind in ("function", "unknown") or (token.kind == "word" and token.text != "x")


def _with_factors(layer: Layer, before: list[Token], after: list[Token], declared: Collection[str]) -> Layer:
    before, is_principal = _without_principal_value(before)
    layer.principal_value |= is_principal
    before = before[:-1] if before[-1:] and before[-1].kind == "*" else before
    after = after[1:] if after[:1] and after[0].kind == "*" else after
    if before and all(each.kind in ("+", "-") for each in before):
        before = [*before, before[-1].as_a("number", "1")]
    if after and after[0].kind == "/":
        after = [after[0].as_a("number", "1"), *after]
    for factor in filter(None, (before, after)):
        is_added = is_sum(factor) or (factor is after and factor[0].kind in ("+", "-", "**", "!"))
        is_incomplete = not factor[-1].ends_an_operand or dialects.is_typeset_function(factor[-1].text)
        is_stray = any(differentials_in(factor, False, declared)) or (factor is before and _is_a_label(factor))
        if is_added or is_incomplete or is_stray:
            raise InputError("unsupported", "give one integral, or a constant multiple of one", factor[0].column)
        layer.factors.append(factor)
    return layer


def _without_principal_value(before: list[Token]) -> tuple[list[Token], bool]:
    """Removes a `P.V.` from the end of what stands before a sign."""
    for start in range(max(0, len(before) - 6), len(before)):
        if "".join(each.text for each in before[start:] if each.text not in ("{", ".")) in _PRINCIPAL_VALUE:
            return before[:start], True
    if before[-1:] and before[-1].text == "P":
        if before[-1].style not in ("ornate", "upright", "operator"):
            message = r"P may mean the principal value: write \mathrm{P.V.} for that, or P \cdot for a factor"
            raise InputError("ambiguous", message, before[-1].column)
        return before[:-1], True
    return before, False


def _is_a_label(tokens: list[Token]) -> bool:
    """Whether they could number an exercise, as `3.`, `(a)` and `Q1` do."""
    first = tokens[0].text
    is_bracketed = len(tokens) == 3 and first in "([" and tokens[0].kind == "("
    return is_bracketed or first.endswith(".") or (first[0] == "Q" and first[1:].isdigit())
