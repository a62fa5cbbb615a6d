"""Warnings about a right answer: it is not real, or it jumps, where the integrand is real and continuous.

They rest on samples, and never change a verdict.
"""

from collections.abc import Iterator
from decimal import Context
from fractions import Fraction

from flint import arb

from symint.errors import Notice
from symint.expression import (
    Call,
    Expression,
    Number,
    Power,
    Sum,
    Symbol,
    nodes,
    split_coefficient,
    split_exponent,
    symbol,
)
from symint.expression.primitives import poles
from symint.expression.signs import Sign, Signs
from symint.numerics.balls import Evaluator, Point, value_at
from symint.verification.claim import Claim
from symint.verification.sampling import Sampler

MAX_SETTINGS = 4
_LEFT, *_ELSEWHERE = (Fraction(numerator, 2**12) for numerator in (-2987, 5303, 7525, 9747))
_STEP_BITS = 36  # a jump is sought across this small a step, which still spans the error in a break's place


def cautions(claim: Claim) -> list[Notice]:
    if _is_tame(claim.candidate) or _lives_on_the_right(claim):
        return []
    inspection = _Inspection(claim)
    settings = inspection.sampler.settings(claim.parameters, claim.edges, spreads=[1])
    found: dict[str, Notice] = {}
    for setting in settings[: MAX_SETTINGS if claim.branching else 1]:
        for notice in inspection.along_the_line(setting):
            found.setdefault(notice["code"], notice)
    return list(found.values())


def _is_tame(candidate: Expression) -> bool:
    """Whether its shape shows that it is real, and continuous wherever it is bounded."""
    known: dict[Expression, bool] = {}
    for node in nodes(candidate):
        inner = node.arguments
        if not node.symbols:
            known[node] = Signs().is_real(node)
        elif isinstance(node, Call) and node.label == "log" and inner[0].label == "Abs" and inner[0].arguments:
            known[node] = known[inner[0].arguments[0]]
        elif isinstance(node, Call) and node.label in ("atan", "asinh"):
            known[node] = known[inner[0]] and not any(pole.symbols for pole in poles(inner[0]))
        elif (node.label == "log" and inner) or (isinstance(node, Power) and not isinstance(node.exponent.label, int)):
            known[node] = _is_definite(inner[0]) and all(map(known.get, inner))
        else:
            is_smooth = not isinstance(node, Call) or not node.function.cuts
            known[node] = is_smooth and all(map(known.get, inner))
    return known[candidate]


def _is_definite(expression: Expression) -> bool:
    """Whether it is a sum that never reaches zero: of a positive number and squares, or a quadratic with no root."""
    if not isinstance(expression, Sum) or not isinstance(last := expression.arguments[-1], Number) or last.label < 0:
        return False
    if Signs().of(expression) is Sign.POSITIVE:
        return not poles(expression)
    terms = {
        split_exponent(core): coefficient for coefficient, core in map(split_coefficient, expression.arguments[:-1])
    }
    base = next(iter(terms))[0]
    is_quadratic = (
        isinstance(base, Symbol) and terms.keys() == {(base, 1), (base, 2)} and len(expression.arguments) == 3
    )
    return is_quadratic and terms[base, 1] ** 2 < 4 * terms[base, 2] * last.label


def _lives_on_the_right(claim: Claim) -> bool:
    """The common case of `log(x)` and roots of `x`: nothing happens but at 0, the integrand is not real to the left
    of it, and the answer is real to the right."""
    variable = claim.variable
    if claim.edges != (symbol(variable),) or not Signs({variable: Sign.POSITIVE}).is_real(claim.candidate):
        return False
    point = {name: _ELSEWHERE[rank % len(_ELSEWHERE)] for rank, name in enumerate(sorted(claim.parameters))}
    ball = value_at(claim.integrand, point | {variable: _LEFT}, 64)
    return ball.is_finite() and not ball.imag.contains(0)


class _Inspection:
    def __init__(self, claim: Claim) -> None:
        self.claim = claim
        self.sampler = Sampler(claim.assumptions, claim.fineness)
        self.bits = self.sampler.bits + 8 * _STEP_BITS
        self.integrand, self.candidate = Evaluator(claim.integrand), Evaluator(claim.candidate)

    def along_the_line(self, setting: Point) -> Iterator[Notice]:
        variable = self.claim.variable
        real_pieces = []
        for piece in self.sampler.pieces(variable, [*poles(*self.claim.edges), *self.claim.edges], setting):
            point = {**setting, variable: self.sampler.inside(piece)}
            if self._real_integrand(point) is not None:
                real_pieces.append(piece)
                # F' is real here, so the imaginary part is constant on the piece, and one point tells.
                if not self.candidate(point, self.bits)[0].imag.contains(0):
                    message = f"the answer is not real at {self._describe(point)}, though the integrand is"
                    yield Notice(code="not_real", message=message)
        ends = {piece.high for piece in real_pieces}
        for place in (piece.low for piece in real_pieces if piece.low in ends):
            if place is not None and self._jumps(setting, place):
                where = self._describe({**setting, variable: place})
                yield Notice(
                    code="discontinuous", message=f"the answer jumps at {where}, where the integrand is continuous"
                )
                return

    def _real_integrand(self, point: Point) -> arb | None:
        (ball,) = self.integrand(point, self.bits)
        return ball.real if ball.is_finite() and ball.imag.contains(0) else None

    def _jumps(self, setting: Point, place: Fraction) -> bool:
        step = max(abs(place), Fraction(1)) / 2**_STEP_BITS
        left, right, *farther = ({**setting, self.claim.variable: place + count * step} for count in (-1, 1, -256, 256))
        before, after = (self.candidate(point, self.bits)[0] for point in (left, right))
        if (height := self._real_integrand(left)) is None:
            return False
        scale = 1 + abs(height)
        if not (after - before).abs_lower() > 64 * scale * arb(step.numerator) / step.denominator:
            return False
        nearby = [self._real_integrand(point) for point in (right, *farther)]
        return all(value is not None and abs(value - height) < scale / 50 for value in nearby)

    def _describe(self, point: Point) -> str:
        names = [self.claim.variable, *sorted(self.claim.branching)]
        return ", ".join(f"{name} = {_decimal(point[name])}" for name in names)


def _decimal(value: Fraction) -> str:
    return f"{Context(prec=6).divide(value.numerator, value.denominator):g}"
