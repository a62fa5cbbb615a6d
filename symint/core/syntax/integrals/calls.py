"""Reads an integral that is a call of Mathematica, Maple, Maxima, MATLAB, SymPy, SciPy or mpmath."""

from collections.abc import Collection

from symint.core.syntax import names
from symint.core.syntax.integrals.layers import Layer, Limits
from symint.core.syntax.tokens import NAMES, Token, is_enclosed, outermost, partners_of, split_at, unbracketed
from symint.errors import InputError

_USAGE = "write it as integrate(f, x), or with its limits as integrate(f, x, 0, 1)"
_PRINCIPAL_VALUE = ("principalvalue", "cauchyprincipalvalue")
# These options say only how the other system is to work. They are in lower case.
# fmt: off
_IGNORED = frozenset({
    "generateconditions", "workingprecision", "precisiongoal", "accuracygoal", "maxrecursion", "method", "maxpoints",
    "numeric", "continuous", "allsolutions", "digits", "epsilon", "meijerg", "risch", "heurisch", "manual", "conds",
    "algorithm", "epsabs", "epsrel", "limit", "points", "maxdegree", "reltol", "abstol", "arrayvalued",
    "ignoreanalyticconstraints", "ignorespecialcases", "hold",
})
# fmt: on


def call_at(body: list[Token], index: int, partners: dict[int, int], declared: Collection[str]) -> int:
    """Returns the index just past a call that starts at `index` and holds an integral, or 0 if none starts there."""
    token = body[index]
    if token.kind not in ("word", "function") or token.text in declared or index + 1 == len(body):
        return 0
    is_wrapper = token.text in (*names.WRAPPERS, "Assuming")
    if not (is_wrapper or is_integrating(token)) or body[index + 1][:2] not in (("(", "("), ("(", "[")):
        return 0
    stop = partners.get(index + 1, -1) + 1
    return stop if not is_wrapper or any(map(is_integrating, body[index + 2 : stop])) else 0


def is_integrating(token: Token) -> bool:
    return token.kind == "word" and (token.text in names.CALLS or token.text.lower() in names.INTEGRATING)


def in_a_call(body: list[Token]) -> Layer:
    """Reads the call that the tokens are."""
    name, opening = body[:2]
    arguments = split_at(body[2:-1], ",")
    if not all(arguments):
        raise InputError("syntax", _USAGE, name.column)
    dialect = "mathematica" if opening.text == "[" else ""
    if name.text == "Assuming":
        if len(arguments) != 2:
            raise InputError("syntax", "write it as Assuming[a > 0, Integrate[...]]", name.column)
        return Layer(arguments[1], assumptions=[arguments[0]], is_integral=False)
    layer = Layer(arguments[0], dialect=dialect, is_integral=is_integrating(name))
    bound, arguments = _without_lambda(arguments)
    layer.inner, *ranges = _without_options(arguments, layer)
    if not layer.is_integral:
        if any(len(each) > 1 or each[0].kind != "number" for each in ranges):
            layer.assumptions += ranges  # the second argument of Simplify
    elif bound:
        layer.limits = _of_a_lambda(name, bound, ranges)
    elif ranges:
        _read_ranges(name, ranges, layer)
    return layer


def _without_lambda(arguments: list[list[Token]]) -> tuple[list[str], list[list[Token]]]:
    """Returns the variables of `lambda x, y: f` or `@(x, y) f`, and the arguments with `f` first."""
    first = arguments[0]
    if first[0].kind == "@" and (stop := partners_of(first).get(1)):
        return [each.text for each in first[2:stop:2]], [first[stop + 1 :], *arguments[1:]]
    for count, argument in enumerate(arguments if first[0].text == "lambda" else ()):
        if (colon := next((index for index, each in outermost(argument) if each.kind == ":"), None)) is not None:
            bound = [each.text for part in (*arguments[:count], argument[:colon]) for each in part]
            return bound[1:], [argument[colon + 1 :], *arguments[count + 1 :]]
    return [], arguments


def _without_options(arguments: list[list[Token]], layer: Layer) -> list[list[Token]]:
    """Puts what the options say into the layer, and returns the other arguments."""
    others, coming = arguments[:1], arguments[:0:-1]
    while coming:
        argument = coming.pop()
        is_quoted = argument[0].kind in ("prime", '"') and len(argument) == 3
        name = argument[is_quoted].text
        if is_quoted and coming:
            value = coming.pop()
        elif len(argument) > 2 and argument[1].kind in ("arrow", "comparison") and not _is_range(argument):
            value = argument[2:]
            if argument[1].kind == "comparison" and (argument[1].text != "Eq" or not layer.is_integral):
                others.append(argument)
                continue
        elif len(argument) == 1 and name.lower() in (*_IGNORED - {"epsilon"}, *_PRINCIPAL_VALUE):
            value = [argument[0]._replace(text="true")]
        else:
            others.append(argument)
            continue
        if name == "Assumptions":
            layer.assumptions.append(value)
        elif name.lower() in _PRINCIPAL_VALUE:
            layer.principal_value = value[0].text.lower() in ("true", "1")
        elif name.lower() not in _IGNORED:
            raise InputError("unsupported", f"symint does not know the option {name}; {_USAGE}", argument[0].column)
    return others


def _is_range(argument: list[Token]) -> bool:
    return any(token.kind == ".." for _, token in outermost(argument))


def _read_ranges(name: Token, ranges: list[list[Token]], layer: Layer) -> None:
    lists = [split_at(unbracketed(each), ",") if is_enclosed(each) else [each] for each in ranges]
    if _is_range(lists[0][0]):
        layer.dialect, layer.limits = "maple", [_of_a_range(each) for parts in lists for each in parts]
    elif all(len(each) == 3 for each in lists):
        limits = [_limits(*each) for each in lists]
        layer.limits = limits[::-1] if ranges[0][0].text == "{" else limits  # Mathematica has the outermost first
        layer.dialect = layer.dialect or "python" * (ranges[0][0].text == "(")
    elif len(ranges) == 1 and len(lists[0]) == 1 and not is_enclosed(ranges[0], "["):
        layer.variable = _variable(lists[0][0])
    elif len(ranges) == 3 and (lists[1:] == [[each] for each in ranges[1:]] or all(len(each) == 1 for each in lists)):
        layer.limits = [_limits(*ranges)]
        layer.dialect = layer.dialect or "matlab" * (name.text == "int")
    elif name.text in ("int", "vpaintegral") and len(ends := _ends(ranges[-1]) or ranges) == 2:
        variable = _variable(ranges[0]) if ends is not ranges and len(ranges) == 2 else None
        if len(ranges) > 2 or (ends is ranges and _may_be_the_variable(ranges[0], layer.inner)):
            raise InputError("syntax", _USAGE, name.column)
        layer.dialect, layer.limits = "matlab", [Limits(variable, *ends)]
    else:
        raise InputError("syntax", _USAGE, ranges[0][0].column)


def _may_be_the_variable(argument: list[Token], integrand: list[Token]) -> bool:
    """In `int(t^2, t, 1)` a limit is missing, and t is not the lower one."""
    spelled = {each.text for each in integrand if each.kind in NAMES}
    return argument[0].text == "x" or (len(argument) == 1 and argument[0].text in spelled and "x" not in spelled)


def _ends(argument: list[Token]) -> list[list[Token]]:
    """Returns the parts of `[a, b]`, or of MATLAB's `[a b]`, in which a blank parts them."""
    if not is_enclosed(argument, "[("):
        return []
    inside = argument[1:-1]
    if len(parts := split_at(inside, ",")) > 1 or argument[0].text == "(":
        return parts if len(parts) > 1 else []
    cuts = [index for index, _ in outermost(inside) if index and _starts_an_element(inside[index - 1 : index + 2])]
    return [inside[start:stop] for start, stop in zip([0, *cuts], [*cuts, len(inside)], strict=True)]


def _starts_an_element(tokens: list[Token]) -> bool:
    last, token, *following = tokens
    if last.touches(token) or not last.ends_an_operand or token.kind in (")", "*", "/", "**"):
        return False
    return token.kind not in ("+", "-") or (bool(following) and token.touches(following[0]))


def _of_a_range(argument: list[Token]) -> Limits:
    """Reads Maple's `x = a..b`."""
    ends = split_at(argument[2:], "..")
    if len(argument) < 2 or argument[1][:2] != ("comparison", "Eq") or len(ends) != 2:
        raise InputError("syntax", "write the range as in int(f, x = 0..1)", argument[0].column if argument else None)
    return _limits(argument[:1], *ends)


def _of_a_lambda(name: Token, bound: list[str], ranges: list[list[Token]]) -> list[Limits]:
    """SciPy's lambda has the innermost variable first, and MATLAB's the outermost. Both give the outermost limits
    first. mpmath gives a list for each variable."""
    if len(ranges) == len(bound) and all(len(_ends(each)) == 2 for each in ranges):
        return [Limits(variable, *_ends(each)) for variable, each in zip(bound, ranges, strict=True)][::-1]
    if len(ranges) != 2 * len(bound):
        raise InputError("syntax", f"{name.text} needs two limits for each variable", name.column)
    variables = bound[::-1] if name.text.endswith("quad") else bound
    ends = [_as_a_limit(each, variables[: index // 2], name) for index, each in enumerate(ranges)]
    return [Limits(variable, *ends[2 * index : 2 * index + 2]) for index, variable in enumerate(variables)][::-1]


def _as_a_limit(argument: list[Token], outer: list[str], name: Token) -> list[Token]:
    bound, (limit, *_) = _without_lambda([argument])
    if bound and bound != outer:
        raise InputError("unsupported", "give each variable the same name throughout the call", name.column)
    return limit


def _variable(tokens: list[Token]) -> str:
    if len(tokens) != 1 or tokens[0].kind not in NAMES:
        raise InputError("syntax", _USAGE, tokens[0].column if tokens else None)
    return tokens[0].text


def _limits(variable: list[Token], low: list[Token], high: list[Token]) -> Limits:
    if len(variable) != 1 or variable[0].kind not in NAMES or not (low and high):
        column = next((token.column for token in (*variable, *low, *high)), None)
        raise InputError("syntax", "write the variable and its limits as in (x, 0, 1)", column)
    return Limits(variable[0].text, low, high)
