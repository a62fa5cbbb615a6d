"""Simplifies a collected expression by what is assumed, as in `sqrt(a**2)` for a > 0 and `sin(pi*n)` for whole n."""

import math
from contextlib import suppress

from symint.core.expression import (
    MINUS_ONE,
    ONE,
    PI,
    ZERO,
    Call,
    Expression,
    Power,
    add,
    call,
    factors_of,
    fold,
    multiply,
    nodes,
    number,
    replace,
    split_exponent,
    terms_of,
)
from symint.core.expression.collecting import base_and_exponent, collect, distribute, expand, recollect
from symint.core.expression.functions import QUOTIENTS
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import definition_of, to_primitives
from symint.core.expression.signs import Sign
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import COMPARISONS, Relation


def refine(expression: Expression, assumptions: Assumptions, *, always: bool = False) -> Expression:
    """Returns the expression unchanged if nothing is assumed, unless `always` asks for what its shape allows."""
    if not (assumptions.comparisons or assumptions.integers or always):
        return expression
    with suppress(*GIVES_UP):
        return fold(_without_harmonics(expression, assumptions), _Refiner(assumptions).visit)
    return expression


def _without_harmonics(expression: Expression, assumptions: Assumptions) -> Expression:
    """Writes out each spherical harmonic of real angles and whole indices with |m| <= l.

    Only its exponential is then not real, so its conjugate is its value at the opposite azimuth.
    """
    images: dict[Expression, Expression] = {}
    for node in nodes(expression) if assumptions.integers else ():
        if isinstance(node, Call) and node.label == "Ynm":
            degree, order, polar, azimuth = node.arguments
            within = (assumptions.ask(Relation(distribute(degree + side * order), ">=")) for side in (1, -1))
            is_real = all(map(assumptions.signs.is_real, node.arguments))
            if is_real and all(map(assumptions.is_integer, (degree, order))) and set(within) == {Truth.TRUE}:
                own, mirrored = (
                    definition_of(call("Ynm", degree, order, polar, side * azimuth)) or node for side in (1, -1)
                )
                images |= {node: own, call("conjugate", node): mirrored, call("Abs", node) ** 2: own * mirrored}
    return replace(expression, images) if images else expression


class _Refiner:
    def __init__(self, assumptions: Assumptions) -> None:
        self._assumptions = assumptions

    def visit(self, node: Expression, arguments: list[Expression]) -> Expression:
        node = recollect(node, arguments)
        if isinstance(node, Call):
            return collect(self._call(node) or node)
        if isinstance(node, Power) and node.base is MINUS_ONE:
            terms = terms_of(expand(node.exponent))
            return collect(node.base ** add(*(term for term in terms if not self._is_integer(term / 2))))
        # Taking a root apart pays only if something then cancels.
        apart = collect(multiply(*map(self._root_apart, factors_of(node))))
        return apart if apart.size < node.size else node

    def _is_integer(self, expression: Expression) -> bool:
        return self._assumptions.is_integer(collect(expression))

    def _holds(self, expression: Expression, operator: str) -> Truth:
        return self._assumptions.ask(Relation(expression, operator))

    def _root_apart(self, power: Expression) -> Expression:
        """(p*u)**c = p**c*u**c and (p**k)**c = p**(k*c), for positive p and real k."""
        if not isinstance(power, Power) or isinstance(power.exponent.label, int):
            return power
        outside, inside = [], []
        for factor in factors_of(power.base):
            base, count = base_and_exponent(factor)
            sign = self._assumptions.sign(base)
            if sign is Sign.POSITIVE and self._assumptions.signs.is_real(count):
                outside.append(base ** (count * power.exponent))
            elif sign is Sign.NEGATIVE and base.symbols and isinstance(count.label, int) and count.label % 2 == 0:
                outside.append(distribute(-base) ** (count * power.exponent))
            else:
                inside.append(factor)
        return multiply(*outside, multiply(*inside) ** power.exponent)

    def _call(self, node: Call) -> Expression | None:
        name, argument = node.label, node.argument
        if name in ("Abs", "sign"):
            return self._modulus_or_sign(name, argument)
        if name in QUOTIENTS:
            return self._without_half_turns(name, argument)
        if name in ("floor", "ceiling"):
            whole = [term for term in terms_of(argument) if self._is_integer(term)]
            rest = distribute(argument - add(*whole))
            rounded = math.floor if name == "floor" else math.ceil
            bounds = None if rest.symbols else self._assumptions.bounds(to_primitives(rest))
            if bounds and bounds.high - bounds.low < 1 and rounded(bounds.low) == rounded(bounds.high):
                return add(*whole, number(rounded(bounds.low)))
            return add(*whole, call(name, rest))
        if name == "Heaviside":
            sign = self._modulus_or_sign("sign", argument)  # `collect` would take sign(u**2) for 1, even at u = 0
            return None if sign.symbols or collect(sign).arguments else (1 + collect(sign)) / 2
        if name in ("Max", "Min") and len(node.arguments) == 2:
            side = self._assumptions.sign(argument - node.arguments[1]).value
            return node.arguments[(side > 0) != (name == "Max")] if side else None
        if name in COMPARISONS:
            truth = self._holds(argument - node.arguments[1], COMPARISONS[name])
            return {Truth.TRUE: ONE, Truth.FALSE: ZERO}.get(truth)
        return None

    def _modulus_or_sign(self, name: str, argument: Expression) -> Expression:
        """Both are multiplicative, so each factor whose sign is known comes out."""
        outside, inside = [], []
        for factor in factors_of(argument):
            side, (base, count) = self._assumptions.sign(factor).value, split_exponent(factor)
            if isinstance(factor, Power) and factor.base is MINUS_ONE and self._is_integer(factor.exponent):
                outside.append(ONE if name == "Abs" else factor)
            elif side and name == "Abs":
                outside.append(side * factor)
            elif side and self._holds(base, "!=") is Truth.TRUE:
                outside.append(number(side))
            elif name == "sign" and count % 2 == 1 and self._assumptions.signs.is_real(base):
                inside.append(base)
            else:
                inside.append(factor)
        return multiply(*outside, call(name, multiply(*inside)))

    def _without_half_turns(self, name: str, angle: Expression) -> Expression | None:
        """sin(t + k*pi) = (-1)**k*sin(t), and so for the others."""
        terms = terms_of(expand(angle))
        turns = [term for term in terms if term.symbols and self._is_integer(term / PI)]
        if not turns:
            return None
        flips = [collect(term / PI) for term in turns if sum(QUOTIENTS[name]) and not self._is_integer(term / (2 * PI))]
        return MINUS_ONE ** add(*flips) * call(name, add(*(term for term in terms if term not in turns)))
