"""Adds steps to an antiderivative that cancel its jumps. The verifier's warnings say whether that worked.

An answer jumps because of a *switch*: a call such as `sign(u)` or `atan(1/u)`, which has two values on the two sides
of a zero of u. The jump is the difference of the answer's values there (Jeffrey, Labahn, von Mohrenschildt and Rich,
*Integration of the signum, piecewise and related functions*, 1997). Periodic jumps are summed in closed form.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, varies
from symint.core.expression import (
    MINUS_ONE,
    ZERO,
    Call,
    Expression,
    Power,
    Product,
    Sum,
    X,
    add,
    call,
    factors_of,
    fold,
    nodes,
    split_exponent,
    symbol,
)
from symint.core.expression.collecting import collect, distribute, expand, recollect, replaced
from symint.core.expression.limits import GIVES_UP, UndefinedError
from symint.core.expression.primitives import to_primitives
from symint.core.expression.signs import Sign
from symint.presenting.simplify.factoring import factored
from symint.presenting.simplify.switches import sign_of_constant
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.refine import refine
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.sums import antidifference
from symint.reasoning.calculus.zeros import Zero, real_zeros
from symint.solving.rules.moves import filled
from symint.verification.exact import is_undefined

K = symbol("k'")  # counts periodic jumps
_SIGNED = (Sign.REAL, Sign.NEGATIVE)
_Images: TypeAlias = Mapping[Expression, Expression]

# Each switch has the first value where its function is just above zero, and the second just below.
# fmt: off
_SWITCHES = {
    "sign": ("u", "1", "-1"), "Heaviside": ("u", "1", "0"), "acot": ("u", "pi/2", "-pi/2"),
    "atan": ("1/u", "pi/2", "-pi/2"), "erf": ("1/u", "1", "-1"), "tanh": ("1/u", "1", "-1"),
    "Gt": ("u - v", "1", "0"), "Ge": ("u - v", "1", "0"), "Lt": ("u - v", "0", "1"), "Le": ("u - v", "0", "1"),
}
# fmt: on


class _Switch(NamedTuple):
    """Describes a call that switches where factor**order*cofactor changes sign, for one factor."""

    node: Call
    order: int
    cofactor: Expression


def without_jumps(answer: Expression, assumptions: Assumptions) -> Expression:
    """Returns a collected answer plus the steps that cancel those of its jumps whose places are known."""
    answer = _continuous_at_floors(answer, assumptions)
    repair, steps = _Repair(answer, assumptions), list[Expression]()
    for factor, switches in _switches(answer).items():
        with suppress(*GIVES_UP):
            steps += repair.at_zeros(factor, switches)
    return distribute(add(answer, *steps))


def _continuous_at_floors(answer: Expression, assumptions: Assumptions) -> Expression:
    """Cancels the jumps of each `floor`, whatever values the signs have.

    Each sign is taken as a constant meanwhile, so it does no harm if it switches at the same place as a `floor`.
    """
    if not calls(answer, "floor"):
        return answer
    signs = (sign for sign in calls(answer, "sign") if not calls(sign, "floor"))
    constants: dict[Expression, Expression] = {sign: symbol(f"sign'{index}") for index, sign in enumerate(signs)}
    frozen = replaced(answer, constants)
    repair, steps = _Repair(frozen, assumptions), list[Expression]()
    for floor in calls(frozen, "floor"):
        with suppress(*GIVES_UP):
            steps += repair.at_integers(floor)
    return distribute(answer + replaced(collect(add(*steps)), {name: sign for sign, name in constants.items()}))


def _switches(answer: Expression) -> dict[Expression, list[_Switch]]:
    """Returns the answer's switches, grouped by the factor at whose zeros they switch."""
    found = defaultdict(list)
    for node in calls(answer, *_SWITCHES):
        function = factored(filled(_SWITCHES[node.label][0], **dict(zip("uv", node.arguments, strict=False))))
        for factor in filter(varies, factors_of(function)):
            base, count = split_exponent(factor)
            if isinstance(count, int) and (count > 0 or node.label in ("sign", "Heaviside")):
                found[base].append(_Switch(node, count, collect(function / factor)))
    return found


def _with_double_zeros(exists: Expression) -> Expression:
    """Makes a zero's indicator 1, and not 1/2, for the parameters at which two zeros coincide."""
    steps = (node for node in nodes(exists) if isinstance(node, Call) and node.label == "Heaviside")
    return replaced(exists, {step: filled("Piecewise(1, Ge(u, 0), 0, 1)", u=step.argument) for step in steps})


class _Repair:
    """Computes the jumps of one answer, and the steps that cancel them."""

    def __init__(self, answer: Expression, assumptions: Assumptions) -> None:
        self._answer, self._assumptions = answer, assumptions.given(Relation(K, "integer"))

    def at_zeros(self, factor: Expression, switches: list[_Switch]) -> Iterator[Expression]:
        """Yields the steps that cancel the jumps at the zeros of one factor."""
        zeros, gaps = real_zeros(factor, X, self._assumptions) or [], []
        for zero in zeros:
            with suppress(*GIVES_UP):  # the answer is unbounded there, so the integrand is too
                gaps.append((zero, self._gap(switches, zero.place + K * zero.period if zero.period else zero.place)))
        if zeros and zeros[0].period:
            yield from self._periodic_steps(gaps, factor)
        elif len(zeros) == 1 and self._assumptions.sign(factor) is not Sign.UNKNOWN:
            # If the factor has no zero after all, its sign is constant and does no harm.
            yield from (collect(-gap * call("sign", factor) / 2) for _, gap in gaps)
        else:
            for zero, gap in gaps:
                side = self._side_of(zero, zeros, factor)
                yield collect(-gap * _with_double_zeros(zero.exists) * zero.direction * side / 2)

    def _side_of(self, zero: Zero, zeros: list[Zero], factor: Expression) -> Expression:
        """Returns sign(x - zero.place), written so that the factor's own sign decides it near that zero.

        Rounding could make sign(x - sqrt(2)) disagree with sign(x**2 - 2). So of two zeros, a step halfway between them
        chooses the nearer one. That step is harmless, since its coefficient is zero around its own join.
        """
        if len(zeros) != 2:
            return call("sign", X - zero.place)
        middle = together((zeros[0].place + zeros[1].place) / 2)
        offset = sign_of_constant(together(zero.place - middle), self._assumptions)
        values = {"o": offset, "d": zero.direction, "f": factor, "m": middle}
        return filled("((1 + o*sign(x - m))*d*sign(f) - o + sign(x - m))/2", **values)

    def _periodic_steps(self, gaps: list[tuple[Zero, Expression]], factor: Expression) -> Iterator[Expression]:
        """Cancels the jumps at the two zeros that a sinusoid has in each period.

        The factor's own sign says on which side of a zero x lies. Each `floor` only counts the zeros. It switches
        halfway between two of them, where its coefficient is zero, so it never has to agree with that sign.
        """
        if len(gaps) != 2 or not (period := gaps[0][0].period):
            return
        start, end = (zero.place for zero, _ in gaps)
        rising = [sign_of_constant(zero.direction * period, self._assumptions) for zero, _ in gaps]
        first, second = (
            self._tidy(direction * _with_double_zeros(zero.exists) * gap)
            for direction, (zero, gap) in zip(rising, gaps, strict=True)
        )
        side = rising[0] * call("sign", factor)  # it is 1 between the first zero and the second
        is_halfway = together(end - start - period / 2) is ZERO
        if is_halfway and together(replaced(first, {K: K + Fraction(1, 2)}) - second) is ZERO:
            jump = replaced(first, {K: K / 2})  # the two zeros make one sequence
            if (total := antidifference(jump, K)) is not None:
                nearest = filled("floor(u + 1/2)", u=expand(2 * (X - start) / period))
                yield replaced(collect(jump * (1 - side * MINUS_ONE**K) / 2 - total), {K: nearest})
            return
        of_first, of_second = antidifference(first, K), antidifference(second, K)
        if of_first is not None and of_second is not None:
            turns = expand((X - (start + end) / 2) / period)
            between = collect(of_first + replaced(of_second, {K: K - 1}))
            between = replaced(between, {K: filled("floor(u + 1/2)", u=turns)})
            beyond = replaced(collect(of_first + of_second), {K: call("floor", turns)})
            yield collect(-((1 + side) * between + (1 - side) * beyond) / 2)

    def at_integers(self, floor: Call) -> Iterator[Expression]:
        """Yields a function of the same `floor` that cancels the jumps where its argument is whole."""
        zeros = real_zeros(collect(floor.argument - K), X, self._assumptions) or []
        if len(zeros) == 1 and not zeros[0].period:
            gap = self._difference({floor: K}, {floor: K - 1}, zeros[0].place)
            if (total := antidifference(gap, K)) is not None:
                yield replaced(collect(-total), {K: floor})

    def _gap(self, switches: list[_Switch], place: Expression) -> Expression:
        """Returns the answer where the factor is just above zero, less the answer where it is just below."""
        sides: list[dict[Expression, Expression]] = [{}, {}]
        for node, order, cofactor in switches:
            above, below = map(filled, _SWITCHES[node.label][1:])
            sign = self._tidy(call("sign", self._at(cofactor, place)))
            for side, images in zip((1, (-1) ** abs(order)), sides, strict=True):
                images[node] = distribute((above + below + side * sign * (above - below)) / 2)
        return self._difference(sides[0], sides[1], place)

    def _difference(self, after: _Images, before: _Images, place: Expression) -> Expression:
        """Returns how much the answer changes at the place, when some of its calls go from `before` to `after`."""
        difference = expand(replaced(self._answer, after) - replaced(self._answer, before), "x", powers=False)
        try:
            return self._at(difference, place)
        except GIVES_UP:  # a pole may cancel
            return self._at(factored(difference), place)

    def _at(self, function: Expression, place: Expression) -> Expression:
        """Returns the value at a place, made real outside the function's domain. Raises `UndefinedError` at a pole."""

        def visit(node: Expression, arguments: list[Expression]) -> Expression:
            if not varies(node) or isinstance(node, Sum | Product):
                return recollect(node, arguments)
            arguments = [min(each, together(each), key=lambda spelling: spelling.size) for each in arguments]
            if isinstance(node, Power) and arguments[0] is ZERO and arguments[1].symbols:
                return ZERO  # for any other value, the integrand is unbounded
            if isinstance(node, Power) and arguments[1].symbols and self._assumptions.sign(arguments[0]) in _SIGNED:
                # The real part, which is the whole value wherever the integrand is real.
                return self._tidy(filled("Abs(u)**v*cos(pi*v*Heaviside(-u))", u=arguments[0], v=arguments[1]))
            if node.label == "log" or isinstance(split_exponent(node)[1], Fraction):
                is_real = self._assumptions.sign(arguments[0]) is not Sign.UNKNOWN
                arguments[0] = collect(call("Abs", arguments[0])) if is_real else arguments[0]
            return self._tidy(recollect(node, arguments))

        value = fold(function, visit, {X: collect(place)})
        if is_undefined(to_primitives(value)):
            raise UndefinedError
        return min(value, together(value), key=lambda spelling: spelling.size)

    def _tidy(self, constant: Expression) -> Expression:
        return refine(collect(constant), self._assumptions)
