"""Brings an image to the table's shapes, by linearity, delays, shifts, derivatives and convolutions."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, coefficients, is_rational, split_rational, varies, varying_nodes
from symint.core.expression import (
    EULER,
    INFINITY,
    ONE,
    ZERO,
    Call,
    Expression,
    Power,
    Sum,
    X,
    add,
    call,
    factors_of,
    fold,
    multiply,
    nodes,
    rebuild,
    split_exponent,
    substitute,
    terms_of,
)
from symint.core.expression.collecting import base_and_exponent, collect, distribute, expand, split_constant
from symint.core.expression.derivative import derivative
from symint.core.expression.functions import IMPULSE_NAMES
from symint.core.expression.primitives import definition_of
from symint.core.numerics.points import generic_setting
from symint.errors import InputError
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS, Case, UndecidedError
from symint.reasoning.calculus.limits import limit
from symint.solving.transforms.fractions import of_rational
from symint.solving.transforms.originals import TIME, Guesses, Integrator, impulse
from symint.solving.transforms.pairs import PAIRS

MAX_DEPTH = 5
_WITH_ALGEBRAIC_DERIVATIVES = ("log", "atan", "acot", "atanh", "acoth", "asinh", "acsch", "asin", "acsc")


class Proposal(NamedTuple):
    original: Expression  # a function of `TIME`, for positive times, with any impulses
    provided: list[Relation]


def propose(image: Expression, known: Assumptions, integrator: Integrator) -> Proposal | None:
    inverter = _Inverter(known, integrator)
    with suppress(*FAILS, InputError):
        return Proposal(inverter.invert(collect(image), MAX_DEPTH), inverter.guesses.provided)
    return None


class _Inverter:
    def __init__(self, known: Assumptions, integrator: Integrator) -> None:
        self._known, self._integrator, self.guesses = known, integrator, Guesses(known)

    def invert(self, image: Expression, depth: int) -> Expression:
        """Returns the original, or raises `UndecidedError`."""
        if not varies(image):
            return image * impulse(0)
        constant, rest = split_constant(image, X)
        if is_rational(rest):
            return constant * of_rational(rest, self.guesses)
        rules = (
            self._by_table,
            self._by_delays,
            self._by_derivative,
            self._by_terms,
            self._by_slope,
            self._by_convolution,
        )
        for rule in rules if depth else ():
            count = len(self.guesses.provided)
            with suppress(*FAILS, InputError):
                if (original := rule(rest, depth - 1)) is not None:
                    return constant * original
            del self.guesses.provided[count:]
        raise UndecidedError

    def _by_table(self, image: Expression, _depth: int) -> Expression | None:
        """The original of F(x + a) is exp(-a*t) times that of F(x). A scale is first taken out of each power."""
        forms = {
            each: self._monic(substitute(image, {"x": X - each})) for each in dict.fromkeys([ZERO, *_shifts(image)])
        }
        for pair in PAIRS:
            for shift, form in forms.items():
                constant, moved = split_constant(form, X)
                count = len(self.guesses.provided)
                with suppress(*FAILS, InputError):
                    if (original := pair(moved, self.guesses)) is not None:
                        return constant * call("exp", -shift * TIME) * original
                del self.guesses.provided[count:]
        return None

    def _monic(self, image: Expression) -> Expression:
        def visit(node: Expression, arguments: list[Expression]) -> Expression:
            node = collect(rebuild(node, arguments))
            if not (isinstance(node, Power) and not isinstance(node.exponent.label, int)):
                return expand(node) if isinstance(node, Sum) and _polynomial(node) else node
            if not (found := _polynomial(node.base)) or found[0] is ONE:
                return node
            self.guesses.require_positive(found[0])
            return collect(found[0] ** node.exponent * expand(node.base / found[0]) ** node.exponent)

        return fold(image, visit)

    def _by_delays(self, image: Expression, depth: int) -> Expression | None:
        """The original of exp(-a*x)*F(x) is that of F, delayed by a."""
        groups: dict[Expression, list[Expression]] = {}
        for term in terms_of(expand(fold(image, _without_hyperbolic), "x", powers=bool(calls(image, "exp")))):
            exponents = (count for base, count in map(base_and_exponent, factors_of(term)) if base is EULER)
            slopes = (collect(-part / X) for each in exponents for part in terms_of(expand(each)))
            delay = distribute(add(*(each for each in slopes if not varies(each))))
            groups.setdefault(delay, []).append(_with_plain_exponents(term * call("exp", delay * X)))
        if set(groups) == {ZERO}:
            return None
        originals = []
        for delay, terms in groups.items():
            self.guesses.require_positive(delay, ">=")
            regular, impulses = _apart(self.invert(collect(add(*terms)), depth))
            step = ONE if delay is ZERO else call("Heaviside", TIME - delay)
            originals += [step * substitute(regular, later := {TIME.label: TIME - delay}), substitute(impulses, later)]
        return add(*originals)

    def _by_derivative(self, image: Expression, depth: int) -> Expression | None:
        """The original of F' is -t times that of F. This leaves out the impulse that is F's limit at infinity."""
        terms = terms_of(image)
        chosen = [
            each
            for each in terms
            if not varies(each) or split_constant(each, X)[1].label in _WITH_ALGEBRAIC_DERIVATIVES
        ]
        if not varies(part := add(*chosen)):
            return None
        far = limit(part, INFINITY, -1, Case(self._known, generic_setting(part.symbols - {"x"})))
        slope = collect(derivative(part, "x"))
        if far.kind != "finite":
            return None
        original = -self.invert(together(slope) if is_rational(slope) else slope, depth) / TIME
        others = collect(add(*(each for each in terms if each not in chosen)))
        return original + far.value * impulse(0) + self.invert(others, depth)

    def _by_terms(self, image: Expression, depth: int) -> Expression | None:
        terms = terms_of(image if isinstance(image, Sum) else expand(image, "x", powers=False))
        return add(*(self.invert(term, depth) for term in terms)) if len(terms) > 1 else None

    def _by_slope(self, image: Expression, depth: int) -> Expression | None:
        """The original of x*F(x) is the derivative of that of F, plus an impulse of its value at zero."""
        if not any(base is X and count >= 1 for base, count in map(split_exponent, factors_of(image))):
            return None
        regular, impulses = _apart(self.invert(collect(image / X), depth))
        if impulses is not ZERO or any(node.label == "Heaviside" for node in nodes(regular)):
            return None
        function = collect(substitute(regular, {TIME.label: X}))
        start = limit(function, ZERO, 1, Case(self._known, generic_setting(function.symbols - {"x"})))
        return derivative(regular, TIME.label) + start.value * impulse(0) if start.kind == "finite" else None

    def _by_convolution(self, image: Expression, depth: int) -> Expression | None:
        """The original of a product is the convolution of its factors' originals."""
        first, second = split_rational(image)
        if not varies(first):
            first, second = factors_of(image)[0], multiply(*factors_of(image)[1:])
        if not (varies(first) and varies(second)):
            return None
        (kernel, jumps), (function, impulses) = (_apart(self.invert(each, depth)) for each in (first, second))
        weight, other_weight = (collect(each / impulse(0)) for each in (jumps, impulses))
        if TIME.label in weight.symbols | other_weight.symbols:
            return None
        integrand = substitute(kernel, {TIME.label: TIME - X}) * substitute(function, {TIME.label: X})
        if (found := self._integrator(integrand, self.guesses.provided)) is None:
            return None
        return found + weight * function + other_weight * kernel + weight * impulses


def _polynomial(expression: Expression) -> list[Expression] | None:
    return coefficients(expression, 1) or coefficients(expression, 2)


def _shifts(image: Expression) -> Iterator[Expression]:
    """Yields each a for which a line in the image is a multiple of x + a, or a quadratic is even in x + a."""
    for node in varying_nodes(image):
        if isinstance(node, Sum) and (found := _polynomial(node)):
            yield collect(found[1] / (found[0] * (len(found) - 1)))


def _without_hyperbolic(node: Expression, arguments: list[Expression]) -> Expression:
    node = rebuild(node, arguments)
    return (
        (definition_of(node) or node)
        if isinstance(node, Call) and node.label in ("sinh", "cosh") and varies(node)
        else node
    )


def _with_plain_exponents(term: Expression) -> Expression:
    """Multiplies out each exponent, so that the parts of it that cancel do."""
    factors = factors_of(collect(term))
    exponent = expand(add(*(count for base, count in map(base_and_exponent, factors) if base is EULER)))
    constant = add(*(each for each in terms_of(exponent) if not varies(each)))
    others = (each for each in factors if base_and_exponent(each)[0] is not EULER)
    return multiply(*others, call("exp", constant), call("exp", distribute(exponent - constant)))


def _apart(original: Expression) -> tuple[Expression, Expression]:
    """Returns the terms without impulses, and those with them."""

    def has_impulse(part: Expression) -> bool:
        return any(node.label in IMPULSE_NAMES for node in nodes(part))

    if not has_impulse(original := collect(original)):
        return original, ZERO
    terms = terms_of(expand(original, TIME.label, powers=False))
    return add(*(each for each in terms if not has_impulse(each))), add(*filter(has_impulse, terms))
