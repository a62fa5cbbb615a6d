"""Shifts or scales the variable where that takes a parameter out of an integral. Both changes are exact."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from symint.core.algebra.shapes import coefficients, is_rational, varies, varying_nodes
from symint.core.expression import (
    INFINITIES,
    ONE,
    ZERO,
    Call,
    Expression,
    Power,
    Product,
    Sum,
    X,
    add,
    factors_of,
    fold,
    nodes,
    number,
    substitute,
    symbol,
    terms_of,
)
from symint.core.expression.collecting import collect, distribute, expand, recollect
from symint.core.expression.functions import IMPULSE_NAMES
from symint.core.expression.primitives import cuts, has_unknown_function, poles, to_primitives
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.relations import bearing_on
from symint.reasoning.calculus.cases import FAILS
from symint.reasoning.calculus.integrals import Integral, at
from symint.reasoning.calculus.moves import Move
from symint.verification.values.outcomes import Outcome, Question
from symint.verification.values.symmetries import spans_a_period

MAX_SIZE = 400  # nodes of an integrand
WEIGHTS = [Fraction(each) for each in ("1", "-1", "1/2", "-1/2")]  # the powers of a parameter that may be the scale


class Change(NamedTuple):
    """The given integral is `factor` times `integral`, after x is replaced by `scale*x + shift`."""

    integral: Integral
    shift: Expression = ZERO
    scale: Expression = ONE
    factor: Expression = ONE
    is_periodic: bool = (
        False  # whether the interval was then moved back, which leaves an integral over a period as it is
    )

    def of(self, question: Question) -> Question:
        """Returns the question about the new integral. Digits of that would not be those of the given one."""
        known = bearing_on(self.integral.symbols, question.assumptions.relations)
        claim = question.claim and collect(question.claim / self.factor)
        return question._replace(integral=self.integral, assumptions=Assumptions.of(known), bits=0, claim=claim)

    def undone(self, outcome: Outcome, given: Integral) -> Outcome:
        """Returns the outcome for the given integral, from a value of the new one."""
        old, new = distribute(self.scale * X + self.shift), distribute((X - self.shift) / self.scale)
        moves = [(given, Move("substitution", parts=((self.factor, self.integral),), substitution=old)), *outcome.moves]
        found = None if self.is_periodic else outcome.antiderivative
        antiderivative = found and collect(self.factor * at(found, new))
        return replace(outcome, value=self._scaled(outcome.value or ZERO), moves=moves, antiderivative=antiderivative)

    def _scaled(self, value: Expression) -> Expression:
        if value.label != "Piecewise":
            return distribute(self.factor * value)
        parts = [part if index % 2 else self._scaled(part) for index, part in enumerate(value.arguments)]
        return recollect(value, parts)


def change_of(question: Question) -> Change | None:
    """Returns a change of the variable that removes a parameter, if there is one."""
    integral = question.integral
    if question.antiderivatives is not None or question.principal_value or integral.integrand.size > MAX_SIZE:
        return None
    if has_unknown_function(*integral) or any(node.label in IMPULSE_NAMES for node in nodes(integral.integrand)):
        return None
    with suppress(*FAILS):
        return next(_shifts(integral, question.assumptions), None) or next(_scales(question), None)
    return None


def _shifts(integral: Integral, known: Assumptions) -> Iterator[Change]:
    """Over a period it is enough that the parameter leaves the poles and the branch points."""
    for shift in dict.fromkeys(_centres(integral.integrand, known)):
        function = _shifted(integral.integrand, shift)
        moved = Integral(function, *(end if end in INFINITIES else distribute(end - shift) for end in integral.ends))
        if moved.symbols < integral.symbols:
            yield Change(moved, shift)
        elif shift.symbols.isdisjoint(integral.low.symbols | integral.high.symbols):
            kept = integral._replace(integrand=function)
            if (kept.symbols < integral.symbols or _placing(kept) < _placing(integral)) and spans_a_period(integral):
                yield Change(kept, shift, is_periodic=True)


def _centres(function: Expression, known: Assumptions) -> Iterator[Expression]:
    """Yields the real zero of each line in x, less the terms that have no parameter."""
    for node in varying_nodes(function):
        if isinstance(node, Sum) and len(node.symbols) > 1 and (line := coefficients(node, 1)):
            centre = expand(-line[1] / line[0])
            centre = add(*(term for term in terms_of(centre) if term.symbols))
            is_defined = all(map(known.bounds.keeps_one_sign, poles(to_primitives(centre))))
            if centre is not ZERO and is_defined and known.signs.is_real(centre):
                yield centre


def _shifted(function: Expression, shift: Expression) -> Expression:
    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        node = recollect(node, arguments)
        return min(node, expand(node), key=lambda form: form.size) if coefficients(node, 1) else node

    return fold(function, visit, {X: distribute(X + shift)})


def _placing(integral: Integral) -> frozenset[str]:
    """Returns the symbols on which the places of the poles and the branch points depend."""
    primitive = to_primitives(integral.integrand)
    return frozenset[str]().union(*(each.symbols for each in (*poles(primitive), *cuts(primitive)) if varies(each)))


def _scales(question: Question) -> Iterator[Change]:
    """If the integral is homogeneous in x and in a positive parameter, that parameter can be taken to be 1."""
    integral, known = question.integral, question.assumptions
    if _is_tabled(integral.integrand):
        return
    inner = [node for node in varying_nodes(integral.integrand) if isinstance(node, Sum | Call)]
    for name in sorted(integral.symbols - known.integers - question.outer):
        if not any(name in each.symbols for each in (*inner, *integral.ends)):
            continue
        if not (known.bounds.keeps_one_sign(parameter := symbol(name)) and known.signs.of(parameter).value == 1):
            continue
        for weight in map(number, WEIGHTS):
            ends = (end for end in integral.ends if end is not ZERO and end not in INFINITIES)
            is_scaled = all(_degree(end, name, weight) is weight for end in ends)
            if is_scaled and (degree := _degree(integral.integrand, name, weight)) is not None:
                plain = Integral(*(collect(substitute(part, {name: ONE})) for part in integral))
                yield Change(plain, scale=parameter**weight, factor=collect(parameter ** (degree + weight)))


def _is_tabled(function: Expression) -> bool:
    """Whether it is a rational function times exponentials and waves of lines, whose scale makes nothing harder."""
    others = (each for each in factors_of(function) if not is_rational(each))
    return all(each.label in ("exp", "sin", "cos") and coefficients(each.arguments[0], 1) for each in others)


def _degree(expression: Expression, name: str, weight: Expression) -> Expression | None:
    """Returns the power of t that comes out when the parameter is multiplied by t > 0, and x by t**weight.

    A positive factor comes out of any principal power. Returns None if the expression is not homogeneous.
    """

    def visit(node: Expression, inner: list[Expression | None]) -> Expression | None:
        degrees = [each for each in inner if each is not None]
        if not inner:
            return weight if node is X else ONE if node is symbol(name) else ZERO
        if len(degrees) < len(inner):
            return None
        if isinstance(node, Product):
            return distribute(add(*degrees))
        if isinstance(node, Sum) or node.label == "Abs":
            return degrees[0] if len(set(degrees)) == 1 else None
        if isinstance(node, Power) and node.exponent.symbols.isdisjoint({name, "x"}):
            return expand(degrees[0] * node.exponent)
        return ZERO if set(degrees) == {ZERO} else None

    return fold(expression, visit)
