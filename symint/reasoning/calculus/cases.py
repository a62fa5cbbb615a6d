"""Decisions about parameters, made at one setting of them and remembered as conditions.

An algorithm that needs the sign of `a - b` gets the sign at the setting, and the case notes `a - b > 0`. Its result
then holds for all parameters that meet the noted conditions. A setting outside them leads to the next case.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import dataclass, field
from fractions import Fraction

from flint import acb

from symint.core.algebra.field import Field
from symint.core.algebra.kernels import Rewriter
from symint.core.algebra.polynomials import MAX_DEGREE
from symint.core.algebra.quotients import together
from symint.core.expression import (
    ZERO,
    Call,
    Expression,
    Number,
    Sum,
    call,
    factors_of,
    fold,
    nodes,
    rebuild,
    split_coefficient,
    split_exponent,
    substitute,
    symbol,
    terms_of,
)
from symint.core.expression.arcs import is_arc, is_sum_of_arcs, without_arcs
from symint.core.expression.collecting import base_and_exponent, collect, distribute
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.balls import Point, is_nonzero, midpoint, sign_of, value_at
from symint.core.numerics.faintness import affordable_bits, revealing_bits
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.refine import refine
from symint.reasoning.assumptions.relations import Relation

EPSILON = symbol("epsilon'")  # smaller than anything else that is positive; no caller's symbol has such a name
FIRST_BITS, ZERO_BITS = 128, 640
MAX_FACTORED = 120  # nodes

_TINY, _ORDINARY = Fraction(1, 2**40), Fraction(46_349, 2**12)


class UndecidedError(Exception):
    """A question of calculus has no answer that these methods can find."""


FAILS = (*GIVES_UP, UndecidedError)


@dataclass
class Findings:
    conditions: list[Relation] = field(default_factory=list)
    is_exact: bool = True  # false once a decision has rested on numbers alone


class Case:
    def __init__(self, assumptions: Assumptions, setting: Point) -> None:
        self.assumptions, self.setting, self.findings = assumptions, setting, Findings()
        self._temporary = frozenset[str]()

    def extended(self, **values: Fraction) -> "Case":
        """With further symbols. What is decided about them is not noted."""
        other = copy(self)
        other.setting, other._temporary = {**self.setting, **values}, self._temporary.union(values)
        return other

    @contextmanager
    def attempt(self) -> Iterator[Findings]:
        """What is decided inside goes to the findings that this yields, and counts only if it is then adopted."""
        outer, self.findings = self.findings, Findings()
        try:
            yield self.findings
        finally:
            self.findings = outer

    def adopt(self, findings: Findings) -> None:
        self.findings.conditions += [each for each in findings.conditions if each not in self.findings.conditions]
        self.findings.is_exact &= findings.is_exact

    def ball(self, expression: Expression) -> acb:
        """Its value at the setting. If that holds zero, then algebra agrees or no part was too faint to be seen."""
        ball, is_telling = self._ball(expression)
        if not (is_telling or self._is_exactly_zero(expression)):
            raise UndecidedError
        return ball

    def _ball(self, expression: Expression) -> tuple[acb, bool]:
        primitive = to_primitives(expression)
        point, bits = self._point(primitive), FIRST_BITS
        while not (is_nonzero(ball := value_at(primitive, point, bits)) or ball.is_zero()):
            if bits < ZERO_BITS:
                bits = ZERO_BITS
            elif not ball.is_finite() or (needed := revealing_bits(primitive, point, bits) + FIRST_BITS) <= bits:
                break
            elif bits >= (most := affordable_bits(primitive)):
                return ball, False
            else:
                bits = min(max(needed, 2 * bits), most)
        return ball, True

    def _point(self, primitive: Expression) -> Point:
        """A symbol that the setting lacks gets a value that is special in no way."""
        others = enumerate(sorted(primitive.symbols - self.setting.keys()))
        point = {name: _TINY if name == EPSILON.label else _ORDINARY + Fraction(rank, 7) for rank, name in others}
        return {**self.setting, **point}

    def revealing_bits(self, expression: Expression) -> int:
        primitive = to_primitives(expression)
        return revealing_bits(primitive, self._point(primitive), ZERO_BITS)

    def is_real(self, expression: Expression) -> bool:
        return self.assumptions.signs.is_real(expression) or self.ball(expression).imag.contains(0)

    def approximately(self, real: Expression) -> Fraction:
        """For sorting and steering. Nothing is noted."""
        if isinstance(real, Number):
            return Fraction(real.label)
        if not ((ball := self.ball(real)).is_finite() and ball.imag.contains(0)):
            raise UndecidedError
        return Fraction(0) if ball.contains(0) else midpoint(ball.real)

    def finely(self, real: Expression) -> Fraction:
        """So close that its faintest part shows."""
        primitive = to_primitives(real)
        if (bits := self.revealing_bits(real) + FIRST_BITS) > affordable_bits(primitive):
            raise UndecidedError
        return midpoint(value_at(primitive, self._point(primitive), bits).real)

    def is_zero(self, expression: Expression) -> bool:
        """Whether it is zero throughout the case."""
        if isinstance(expression, Number):
            return expression is ZERO
        if not ((ball := self.ball(expression)).is_finite() and ball.contains(0)):
            return False
        if not self._is_exactly_zero(expression):
            if expression.symbols & self.assumptions.integers and not self._is_zero_further_on(expression):
                raise UndecidedError  # a coincidence of whole numbers
            self.findings.is_exact = False
        return True

    def sign(self, real: Expression) -> int:
        if isinstance(real, Number):
            return (real.label > 0) - (real.label < 0)
        if self.is_zero(real):
            return 0
        if not ((ball := self.ball(real)).is_finite() and ball.imag.contains(0)):
            raise UndecidedError
        if real.symbols:
            self._note_signs(real)
        return sign_of(ball.real)

    def compare(self, first: Expression, second: Expression) -> int:
        return 0 if first is second else self.sign(distribute(first - second))

    def exclude(self, expression: Expression) -> None:
        """Notes that it is not zero."""
        if self.is_zero(expression):
            raise UndecidedError
        if expression.symbols:
            for factor in factors_of(_factored(expression)):
                base, _ = base_and_exponent(factor)
                self._note(base.argument if isinstance(base, Call) and base.label == "Abs" else base, is_signed=False)

    def floor(self, real: Expression) -> int:
        nearest = round(self.approximately(real))
        whole = nearest - (self.sign(distribute(real - nearest)) < 0)
        if real.symbols:
            self.sign(distribute(real - whole - (whole == nearest)))
        return whole

    def _is_exactly_zero(self, expression: Expression) -> bool:
        known = self.assumptions.given(*self.findings.conditions)
        with suppress(*GIVES_UP):
            if (plain := refine(collect(expression), known)) is ZERO:
                return True
            plain = without_arcs(plain)
            for factor in factors_of(_factored(plain)) if any(map(is_arc, nodes(plain))) else ():
                if is_sum_of_arcs(factor) and self._ball(factor)[0].contains(0):  # then its sine's zero is this one
                    scale = math.lcm(*(split_coefficient(term)[0].denominator for term in terms_of(factor)))
                    plain = without_arcs(collect(call("sin", scale * factor)))
            kernels = _with_high_powers_as_symbols(Rewriter(known.decided_signs)(to_primitives(plain)))
            return Field.of(kernels).convert(kernels).numerator.is_zero()
        return False

    def _is_zero_further_on(self, expression: Expression) -> bool:
        whole = sorted(self.assumptions.integers & self.setting.keys())
        moved = {name: self.setting[name] * 7 + 11**rank for rank, name in enumerate(whole)}
        return Case(self.assumptions, {**self.setting, **moved}).ball(expression).contains(0)

    def _note_signs(self, real: Expression) -> None:
        """Factor by factor, since `a > 0` and `b > 0` say more to a reader than `a/b > 0`."""
        if EPSILON.label in real.symbols:
            with suppress(*FAILS):
                self.sign(collect(substitute(real, {EPSILON.label: ZERO})))
            return None
        if self.assumptions.bounds.keeps_one_sign(to_primitives(real)):
            return None
        powers = [base_and_exponent(factor) for factor in factors_of(_factored(real)) if factor.symbols]
        if not all(self.is_real(base) and self.is_real(exponent) for base, exponent in powers):
            return self._note(real, is_signed=True)
        for base, exponent in powers:
            if not base.symbols and self.approximately(base) < 0:
                self._note(base**exponent, is_signed=True)
            elif isinstance(base, Call) and base.label in ("Abs", "sign"):
                self._note(base.argument, is_signed=base.label == "sign")
            elif isinstance(base, Call) and base.label == "log":
                self._note(distribute(base.argument - 1), is_signed=True)
            else:
                self._note(base, is_signed=not isinstance(exponent.label, int) or exponent.label % 2 == 1)
        return None

    def _note(self, factor: Expression, is_signed: bool) -> None:
        for node in nodes(factor):  # exp(u) - 1 has the sign of u
            if node.label == "exp" and node.arguments and distribute(node - 1) is factor:
                return self._note_signs(node.arguments[0])
        is_lasting = factor.symbols and factor.symbols <= self.setting.keys() - self._temporary
        if is_lasting and not self.assumptions.bounds.keeps_one_sign(to_primitives(factor)):
            operator = (">" if self.approximately(factor) > 0 else "<") if is_signed else "!="
            self.adopt(Findings([Relation(factor, operator)]))
        return None


def _with_high_powers_as_symbols(kernels: Expression) -> Expression:
    """They are too high to multiply out, but may cancel as they are."""
    names: dict[Expression, Expression] = {}

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        base, count = split_exponent(node := rebuild(node, arguments))
        if not (isinstance(count, int) and abs(count) > MAX_DEGREE):
            return node
        coefficient, core = split_coefficient(collect(base ** abs(count)))
        return (coefficient * names.setdefault(core, symbol(f"power{len(names)}'"))) ** (count // abs(count))

    return fold(kernels, visit)


def _factored(expression: Expression) -> Expression:
    if expression.size < MAX_FACTORED and any(isinstance(node, Sum) for node in nodes(expression)):
        with suppress(*GIVES_UP):
            return together(expression)
    return expression
