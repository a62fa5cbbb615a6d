"""The sketch of a known answer, for a model to learn."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from symint.core.expression import (
    HALF,
    Call,
    Expression,
    add,
    call,
    factors_of,
    nodes,
    power,
    split_exponent,
    symbol,
    terms_of,
)
from symint.core.expression.angles import family_of, in_sines
from symint.core.expression.collecting import collect, expand
from symint.core.expression.derivative import derivative
from symint.core.expression.formulas import formula
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.spans import weights_of
from symint.models.sketches.filling import value_of
from symint.models.sketches.kernels import UnsketchableError, varies
from symint.models.sketches.parts import UNARY_TOKENS, Sketch, X

_INTEGRALS = {"exp": ("Ei",), "sin": ("Si", "Ci"), "cos": ("Si", "Ci")}


def sketch_answer(sketch: Sketch, integrand: Expression, answer: Expression) -> Expression:
    """Raises `UnsketchableError` if it needs a number inside a function that the integrand's parts do not give."""
    own = set(nodes(in_sines(collect(integrand))))
    groups: dict[frozenset[Expression], list[Expression]] = defaultdict(list)
    new = []
    for term in filter(varies, terms_of(expand(in_sines(collect(answer)), "x", powers=False))):
        factors = [factor for factor in factors_of(term) if varies(factor)]
        if len(factors) == 1 and _is_inverse(factors[0]) and factors[0] not in own:
            new.append(term)
        else:
            powers = map(split_exponent, factors)
            kernels = (base for base, count in powers if _is_inverse(base) or (count % 1 and base is not X))
            groups[frozenset([*kernels, *(each for each in factors if each.label == "exp")])].append(term)
    written = list(_new_functions(sketch, add(*new))) if new else []
    for terms in groups.values():
        field = sketch.field_with(hidden := sketch.kernels.hide(add(*terms)))
        written += terms_of(sketch.write(field, field.convert(hidden)))
    if not (written := [term for term in dict.fromkeys(written) if term.symbols]):
        raise UnsketchableError
    return add(*sorted(written, key=lambda term: (sorted(term.symbols), term.size, term.digest)))


def _is_inverse(factor: Expression) -> bool:
    return isinstance(factor, Call) and factor.label != "exp" and not family_of(factor)


def _new_functions(sketch: Sketch, wanted: Expression) -> list[Expression]:
    """Logarithms and their like that together have the same derivative as `wanted`."""
    choices, derivatives = [], []
    target = derivative(to_primitives(wanted), "x")
    for stage in (_logarithms, _of_quadratics):
        for choice in stage(sketch):
            with suppress(*GIVES_UP):
                derivatives.append(derivative(to_primitives(value_of(sketch, choice)), "x"))
                choices.append(choice)
        if weights := weights_of(target, derivatives):
            return [choices[index] for index in weights]
    raise UnsketchableError


def _generators(sketch: Sketch) -> list[Expression]:
    """The functions in the question, and the roots."""
    definitions = (each for each in nodes(sketch.question) if each.label in UNARY_TOKENS and each.label[0] == "S")
    names = {each: symbol(each.label.lower()) for each in definitions}
    found: list[Expression] = [X]
    for node in nodes(sketch.question):
        base, exponent = split_exponent(node)
        if isinstance(node, Call) and node.label not in UNARY_TOKENS:
            kinds = ("sin", "cos") if node.label in ("sin", "cos") else (node.label,)
            found += [call(kind, names.get(node.argument, node.argument)) for kind in kinds]
        elif exponent % 1:
            found.append(power(names.get(base, base), Fraction(1, exponent.denominator)))
    return list(dict.fromkeys(found))


def _logarithms(sketch: Sketch) -> Iterator[Expression]:
    generators = _generators(sketch)
    yield X
    yield from (call("log", each) for each in generators if each.label != "exp" and split_exponent(each)[1] == 1)
    yield from (call("log", symbol(f"s{index}")) for index, _ in enumerate(sketch.parts, 1))
    yield from (call("atanh", each) for each in generators if each.label in ("sin", "cos"))
    for each in generators:
        yield from (call(name, each.arguments[0]) for name in _INTEGRALS.get(each.label, ()))


def _of_quadratics(sketch: Sketch) -> Iterator[Expression]:
    generators = _generators(sketch)
    variables = [
        *generators,
        *(power(each, count) for count in (2, 3) for each in generators if each.label in ("x", "exp")),
    ]
    for index in range(1, len(sketch.parts) + 1):
        is_radicand = power(symbol(f"s{index}"), HALF) in generators
        for variable in variables:
            z = call(f"z{index}", variable)
            yield from (call(name, z) for name in ("atan", "atanh", *("asin", "asinh") * is_radicand))
            if is_radicand:
                yield formula("log(z + sqrt(z**2 - 1))", z=z)
    yield from (call(name, each) for each in generators[1:] for name in ("atan", "atanh"))
