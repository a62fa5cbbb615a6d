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
from symint.core.algebra.shapes import calls, coefficients, varies, varying_nodes
from symint.core.expression import (
    ONE,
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
    multiply,
    split_coefficient,
    split_exponent,
    symbol,
)
from symint.core.expression.angles import CIRCULAR, family_of
from symint.core.expression.collecting import collect, distribute, expand, recollect, replaced
from symint.core.expression.limits import GIVES_UP, UndefinedError
from symint.core.expression.primitives import to_primitives
from symint.core.expression.signs import Sign
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.refine import refine
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.sums import antidifference
from symint.reasoning.calculus.zeros import Zero, real_zeros
from symint.solving.rules.formal import composed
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
_AS_SQUARES = {
    "cos": {"1 + cos(u)": "2*cos(u/2)**2", "1 - cos(u)": "2*sin(u/2)**2"},
    "sin": {"1 + sin(u)": "2*sin(u/2 + pi/4)**2", "1 - sin(u)": "2*cos(u/2 + pi/4)**2"},
    "cosh": {"cosh(u) - 1": "2*sinh(u/2)**2"},
}
# fmt: on


class _Switch(NamedTuple):
    """Near a zero of one factor, the sign of the call's function is that of factor**order*cofactor."""

    node: Call
    order: int
    cofactor: Expression


def without_jumps(answer: Expression, assumptions: Assumptions) -> Expression:
    answer = fold(collect(answer), _with_explicit_signs)
    repair, steps = _Repair(answer, assumptions), list[Expression]()
    for factor, switches in _switches(answer).items():
        with suppress(*GIVES_UP):
            steps += repair.at_zeros(factor, switches)
    for floor in calls(answer, "floor"):
        with suppress(*GIVES_UP):
            steps += repair.at_integers(floor)
    return distribute(add(answer, *steps))


def _with_explicit_signs(node: Expression, arguments: list[Expression]) -> Expression:
    """1/Abs(u) and 1/sqrt(u**2) hide a switch, since a factor u above the line can cancel their pole."""
    node = recollect(node, arguments)
    if isinstance(node, Call) and node.label == "sign":
        signed = (factor for factor in factors_of(node.argument) if factor not in calls(factor, "Abs"))
        return collect(call("sign", multiply(*signed)))
    base, exponent = split_exponent(node)
    if exponent >= 0 or not varies(base):
        return node
    if isinstance(base, Call) and base.label == "Abs" and isinstance(exponent, int):
        return filled("(u*sign(u))**n", u=base.argument, n=exponent * ONE)
    if exponent.denominator != 2:
        return node
    powers = [split_exponent(factor) for factor in factors_of(_with_squares(base))]
    halves = [(each, count // 2) for each, count in powers if varies(each) and isinstance(count, int) and count > 1]
    root = collect(multiply(*((each * call("sign", each)) ** count for each, count in halves)))
    rest = collect(multiply(*(each**count for each, count in powers)) / root**2)
    return collect(root ** (2 * exponent) * rest**exponent) if halves else node


def _with_squares(radicand: Expression) -> Expression:
    for sinusoid in calls(radicand, *_AS_SQUARES):
        for text, square in _AS_SQUARES[sinusoid.label].items():
            if not varies(ratio := _factored(radicand / filled(text, u=sinusoid.argument))):
                return collect(ratio * filled(square, u=sinusoid.argument))
    return _factored(radicand)


def _factored(function: Expression) -> Expression:
    """As `together`, but an angle such as 2*x or a*x + b stays whole."""
    circular = (node for node in varying_nodes(function) if family_of(node) is CIRCULAR)
    lines = [line for node in circular if (line := coefficients(node.arguments[0], 1))]
    if not (line := min(lines, key=lambda each: split_coefficient(each[0])[0] ** 2, default=None)):
        return together(function)
    inverse, angle = (filled(text, a=line[0], b=line[1]) for text in ("(x - b)/a", "a*x + b"))
    return composed(together(composed(function, inverse)), angle)


def _switches(answer: Expression) -> dict[Expression, list[_Switch]]:
    """By the factor at whose zeros they switch."""
    found = defaultdict(list)
    for node in calls(answer, *_SWITCHES):
        function = _factored(filled(_SWITCHES[node.label][0], **dict(zip("uv", node.arguments, strict=False))))
        for factor in filter(varies, factors_of(function)):
            base, count = split_exponent(factor)
            if isinstance(count, int) and (count > 0 or node.label in ("sign", "Heaviside")):
                found[base].append(_Switch(node, count, collect(function / factor)))
    return found


class _Repair:
    def __init__(self, answer: Expression, assumptions: Assumptions) -> None:
        self._answer, self._assumptions = answer, assumptions.given(Relation(K, "integer"))

    def at_zeros(self, factor: Expression, switches: list[_Switch]) -> Iterator[Expression]:
        zeros, gaps = real_zeros(factor, X, self._assumptions) or [], []
        for zero in zeros:
            with suppress(*GIVES_UP):  # the answer is unbounded there, so the integrand is too
                gaps.append((zero, self._gap(switches, zero.place + K * zero.period if zero.period else zero.place)))
        if zeros and zeros[0].period:
            yield from self._periodic_steps(gaps)
        elif len(zeros) == 1 and self._assumptions.sign(factor) is not Sign.UNKNOWN:
            # If the factor has no zero after all, its sign is constant and does no harm.
            yield from (collect(-gap * call("sign", factor) / 2) for _, gap in gaps)
        else:
            for zero, gap in gaps:
                yield collect(-gap * zero.exists * zero.direction * call("sign", X - zero.place) / 2)

    def _periodic_steps(self, gaps: list[tuple[Zero, Expression]]) -> Iterator[Expression]:
        """Each zero is met again after each period. Two that are half a period apart may make one sequence."""
        sequences = []
        for zero, gap in gaps:
            period = zero.period or ONE
            jump = self._tidy(zero.direction * call("sign", period) * zero.exists * gap)
            sequences.append((zero.place, period, jump))
        if len(sequences) == 2:
            (first, period, jump), (second, _, other) = sequences
            is_halfway = together(second - first - period / 2) is ZERO
            if is_halfway and together(replaced(jump, {K: K + Fraction(1, 2)}) - other) is ZERO:
                sequences = [(first, period / 2, replaced(jump, {K: K / 2}))]
        for place, period, jump in sequences:
            if (total := antidifference(jump, K)) is not None:
                yield replaced(collect(-total), {K: call("floor", expand((X - place) / period))})

    def at_integers(self, floor: Call) -> Iterator[Expression]:
        zeros = real_zeros(collect(floor.argument - K), X, self._assumptions) or []
        if len(zeros) == 1 and not zeros[0].period:
            gap = self._difference({floor: K}, {floor: K - 1}, zeros[0].place)
            if (total := antidifference(gap, K)) is not None:
                yield replaced(collect(-total), {K: floor})

    def _gap(self, switches: list[_Switch], place: Expression) -> Expression:
        """The answer where the factor is just above zero, less where it is just below."""
        sides: list[dict[Expression, Expression]] = [{}, {}]
        for node, order, cofactor in switches:
            above, below = map(filled, _SWITCHES[node.label][1:])
            sign = self._tidy(call("sign", self._at(cofactor, place)))
            for side, images in zip((1, (-1) ** abs(order)), sides, strict=True):
                images[node] = distribute((above + below + side * sign * (above - below)) / 2)
        return self._difference(sides[0], sides[1], place)

    def _difference(self, after: _Images, before: _Images, place: Expression) -> Expression:
        """Of the answer at the place, with one set of values for some of its calls and with another."""
        difference = expand(replaced(self._answer, after) - replaced(self._answer, before), "x", powers=False)
        try:
            return self._at(difference, place)
        except GIVES_UP:  # a pole may cancel
            return self._at(_factored(difference), place)

    def _at(self, function: Expression, place: Expression) -> Expression:
        """Raises `UndefinedError` at a pole. The value is real even at a place outside the function's domain."""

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
