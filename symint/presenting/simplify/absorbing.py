"""Moves a factor that is constant on intervals into the inverse tangent that it multiplies.

Taking roots apart leaves terms such as sqrt(1 + cos(x))*sin(x)*atan(sqrt(cos(x) - 1))/((1 + cos(x))*sqrt(cos(x) - 1)).
The factor s in front has a constant square c. So s = ±sqrt(c), and s*f(v) = sqrt(c)*f(s*v/sqrt(c)) for an odd function
f. The roots that were taken apart cancel in s*v, and with them go the imaginary parts and the jumps.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations, product

from symint.core.algebra.shapes import radicals, varies
from symint.core.expression import (
    ZERO,
    Call,
    Expression,
    Rational,
    X,
    add,
    call,
    factors_of,
    multiply,
    split_exponent,
    terms_of,
)
from symint.core.expression.angles import in_sines
from symint.core.expression.collecting import collect, distribute, expand, looks_negative, split_constant
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import bases, poles, to_primitives
from symint.presenting.simplify.factoring import factored
from symint.presenting.simplify.spelling import length, simplest, spelled
from symint.solving.rules.formal import constant_root
from symint.solving.rules.samples import Samples

MAX_ROOTS = 3
_TWINS = {"atan": "atanh", "atanh": "atan"}  # each is I times the other at an argument that is divided by I


def with_factors_absorbed(answer: Expression, samples: Samples) -> Expression:
    """Returns an antiderivative of the same function, which is the answer itself if it has no such term."""
    weights: dict[Expression, list[Expression]] = defaultdict(list)
    others = []
    for term in terms_of(expand(answer, "x", powers=False)):
        kernels = [each for each in factors_of(term) if each.label in ("log", *_TWINS) and varies(each)]
        if len(kernels) == 1 and radicals(weight := collect(term / kernels[0])) and radicals(kernels[0]):
            weights[kernels[0]].append(weight)
        else:
            others.append(term)
    totals = {kernel: _joined(each) for kernel, each in weights.items()}
    terms, is_changed = [], False
    for kernel, weight in _with_atanh(totals).items():
        image = _absorbed(weight, kernel, samples) if isinstance(kernel, Call) and kernel.label in _TWINS else None
        terms.append(weight * kernel if image is None else image)
        is_changed |= image is not None
    return distribute(add(*others, *terms)) if is_changed else answer


def _joined(weights: list[Expression]) -> Expression:
    """Adds up terms, and keeps their roots as they are written."""
    groups: dict[Expression, list[Expression]] = defaultdict(list)
    for weight in weights:
        roots, rest = _roots_and_rest(weight)
        groups[collect(multiply(*(base**count for base, count in roots.items())))].append(rest)
    return distribute(add(*(roots * factored(distribute(add(*rests))) for roots, rests in groups.items())))


def _roots_and_rest(expression: Expression) -> tuple[dict[Expression, Rational], Expression]:
    """Returns the fractional part of the exponent of each radicand that varies, and the product of all else."""
    powers = map(split_exponent, factors_of(expression))
    roots = {base: count % 1 for base, count in powers if varies(base) and count % 1}
    return roots, collect(expression / multiply(*(base**count for base, count in roots.items())))


def _with_atanh(weights: dict[Expression, Expression]) -> dict[Expression, Expression]:
    """Writes log(v + k) - log(v - k), and the logarithm of their quotient, as 2*atanh(v/k)."""
    found = dict(weights)
    logarithms = [each for each in weights if each.label == "log"]
    for first, second in combinations(logarithms, 2):
        tangent = _tangent(_unbarred(first), _unbarred(second))
        if tangent and first in found and second in found and factored(found[first] + found[second]) is ZERO:
            del found[second]
            _add_atanh(found, tangent, found.pop(first))
    for logarithm in (each for each in logarithms if each in found):
        powers = list(map(split_exponent, factors_of(_unbarred(logarithm))))
        sides = {count: base for base, count in powers}
        if len(powers) == 2 and sides.keys() == {1, -1} and (tangent := _tangent(sides[1], sides[-1])):
            _add_atanh(found, tangent, found.pop(logarithm))
    return found


def _add_atanh(weights: dict[Expression, Expression], tangent: Expression, weight: Expression) -> None:
    side = -1 if looks_negative(tangent) else 1
    kernel = collect(call("atanh", side * tangent))
    weights[kernel] = distribute(weights.get(kernel, ZERO) + 2 * side * weight)


def _unbarred(logarithm: Expression) -> Expression:
    argument = logarithm.arguments[0]
    return argument.arguments[0] if argument.label == "Abs" else argument


def _tangent(above: Expression, below: Expression) -> Expression | None:
    """Returns u if above/below is (1 + u)/(1 - u) up to its sign, and u is a single term."""
    total, gap = distribute(above + below), distribute(above - below)
    if len(terms_of(total)) > 1 or len(terms_of(gap)) > 1 or ZERO in (total, gap):
        return None
    return collect(gap / total if varies(gap) else total / gap)


def _absorbed(weight: Expression, kernel: Call, samples: Samples) -> Expression | None:
    constant, factor = split_constant(weight, X)
    with suppress(*GIVES_UP):
        if radicals(square := collect(factor**2)) or varies(square := factored(square)):
            return None
        # For a negative square, the twin of the function takes the factor I.
        side = -1 if samples.values(square)[0].real < 0 else 1
        name = kernel.label if side > 0 else _TWINS[kernel.label]
        root = constant_root(side * square, 2, samples)
        argument = collect(factor * kernel.argument / root)
        # At the reciprocal, atanh has the same derivative, and atan has the opposite one.
        choices = [(1, argument), (1 if name == "atanh" else -1, collect(1 / argument))]
        spelt = [(sign, min(_spellings(each), key=partial(_cost, samples.integrand))) for sign, each in choices]
        sign, argument = min(spelt, key=lambda each: _cost(samples.integrand, each[1]))
        return collect(sign * simplest(collect(constant * root)) * call(name, argument))
    return None


def _cost(integrand: Expression, argument: Expression) -> tuple[int, float]:
    """Ranks an argument by the poles that it has within the integrand's domain, and then by its length."""
    edges = bases([*poles(to_primitives(integrand)), *map(factored, radicals(integrand))])
    below = (base for base, count in map(split_exponent, factors_of(in_sines(argument))) if count <= -1)
    return sum(varies(each) and each not in edges for each in below), length(spelled(argument))


def _spellings(argument: Expression) -> Iterator[Expression]:
    """Yields the argument with each of its roots above or below the line, and with its other factors cancelled."""
    roots, rest = _roots_and_rest(argument)
    if len(roots) > MAX_ROOTS:
        yield argument
        return
    for drops in product((0, 1), repeat=len(roots)):
        moved = multiply(*(base for base, drop in zip(roots, drops, strict=True) if drop))
        lowered = multiply(*(base ** (count - drop) for (base, count), drop in zip(roots.items(), drops, strict=True)))
        yield collect(factored(collect(rest * moved)) * lowered)
        yield collect(lowered / factored(collect(1 / (rest * moved))))
