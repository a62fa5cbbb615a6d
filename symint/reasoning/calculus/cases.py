"""Decides signs and realness for a whole case of the parameters, and records the conditions that define the case.

A setting of the parameters suggests the case. An algorithm that needs the sign of `a - b` gets the sign at the
setting, and the case records `a - b > 0`. The algorithm's result then holds for all parameters that meet the recorded
conditions. A question that no condition can settle raises `UndecidedError`, and is never answered from the setting.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import dataclass, field
from enum import Enum
from fractions import Fraction

from flint import acb

from symint.core.algebra.exact_zeros import is_zero_in_kernels
from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import as_level_of_monotonic
from symint.core.expression import (
    HALF,
    IMAGINARY_UNIT,
    ONE,
    PI,
    ZERO,
    Call,
    Expression,
    Number,
    Power,
    Product,
    Sum,
    call,
    factors_of,
    fold,
    nodes,
    number,
    split_coefficient,
    substitute,
    symbol,
    terms_of,
)
from symint.core.expression.arcs import is_arc, is_sum_of_arcs, without_arcs
from symint.core.expression.collecting import base_and_exponent, collect, distribute, looks_negative
from symint.core.expression.formulas import formula
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import cut_sides, has_unknown_function, to_primitives
from symint.core.numerics.balls import Point, is_nonzero, midpoint, sign_of, value_at
from symint.core.numerics.faintness import affordable_bits, revealing_bits
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.refine import refine
from symint.reasoning.assumptions.relations import Relation

EPSILON = symbol("epsilon'")  # smaller than anything else that is positive; no caller's symbol has such a name
FIRST_BITS, ZERO_BITS = 128, 640
MAX_FACTORED = 120  # nodes

_TINY, _ORDINARY = Fraction(1, 2**40), Fraction(46_349, 2**12)
_WITH_THE_ARGUMENTS_SIGN = ("sign", "sinh", "tanh", "erf", "erfi")


class UndecidedError(Exception):
    """A question of calculus has no answer that these methods can find."""


FAILS = (*GIVES_UP, UndecidedError)


@dataclass
class Findings:
    """The conditions on the parameters that some decisions rest on."""

    conditions: list[Relation] = field(default_factory=list)


class _Axis(Enum):
    REAL = 0
    IMAGINARY = 1


class Case:
    """Every answer holds for all parameters that meet the assumptions and the conditions in `findings`."""

    fixed = frozenset[str]()  # the parameters that stand for their values at the setting, and for no others

    def __init__(self, assumptions: Assumptions, setting: Point) -> None:
        self.assumptions, self.setting = assumptions, setting
        self._stack = [Findings()]  # shared with the copies that `extended` and `along` make
        self.vanishing_at: dict[Expression, Expression] = {}  # the function whose zero each approximate place is
        self._temporary = frozenset[str]()
        self._sign_along: Callable[[Expression], int] | None = None

    @property
    def findings(self) -> Findings:
        return self._stack[-1]

    def extended(self, *relations: Relation, **values: Fraction) -> "Case":
        """Returns the case with further symbols. No condition can name those, so the relations must settle them."""
        other = copy(self)
        other.setting, other._temporary = {**self.setting, **values}, self._temporary.union(values)
        other.assumptions = self.assumptions.given(*relations)
        return other

    def along(self, sign: Callable[[Expression], int]) -> "Case":
        """Returns the case on a stretch of the x axis, where `sign` gives the sign of each real function of x."""
        other = copy(self)
        other._sign_along = sign
        return other

    @contextmanager
    def attempt(self) -> Iterator[Findings]:
        """What is decided inside goes to the findings that this yields, and counts only if it is then adopted."""
        self._stack.append(Findings())
        try:
            yield self.findings
        finally:
            self._stack.pop()

    def adopt(self, findings: Findings) -> None:
        own = self.findings.conditions
        own += [each for each in findings.conditions if each not in own]
        signed = {each.expression for each in own if each.side}
        own[:] = [each for each in own if each.side or each.expression not in signed]

    def is_concrete(self, *expressions: Expression) -> bool:
        """Whether each is one definite function of x in this case, so that its enclosures are facts."""
        symbols = frozenset[str]().union(*(each.symbols for each in expressions))
        return symbols - {"x"} <= self.fixed and not has_unknown_function(*expressions)

    def ball(self, expression: Expression) -> acb:
        """Returns its value at the setting. If that holds zero, algebra agrees or no part was too faint to be seen."""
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

    def approximately(self, real: Expression) -> Fraction:
        """Returns its value at the setting, for sorting and steering. That is no fact about the case."""
        if isinstance(real, Number):
            return Fraction(real.label)
        if not ((ball := self.ball(real)).is_finite() and ball.imag.contains(0)):
            raise UndecidedError
        return Fraction(0) if ball.contains(0) else midpoint(ball.real)

    def finely(self, real: Expression) -> Fraction:
        """Returns its value at the setting, so closely that its faintest part shows."""
        primitive = to_primitives(real)
        if (bits := self.revealing_bits(real) + FIRST_BITS) > affordable_bits(primitive):
            raise UndecidedError
        return midpoint(value_at(primitive, self._point(primitive), bits).real)

    def shows_real(self, expression: Expression) -> bool:
        """Whether it is shown to be real throughout the case. False does not show that it is not real."""
        primitive = to_primitives(expression)
        if self.assumptions.signs.is_real(primitive):
            return True
        if "x" not in primitive.symbols:
            ball = value_at(primitive, self._point(primitive), FIRST_BITS)
            if not ball.imag.contains(0) or (ball.imag.is_zero() and self.is_concrete(primitive)):
                return ball.imag.is_zero()
        with self.attempt() as findings:
            is_real = fold(primitive, self._axis) is _Axis.REAL
        if is_real:
            self.adopt(findings)
        return is_real

    def _axis(self, node: Expression, inner: list[_Axis | None]) -> _Axis | None:
        """Returns the axis on which a node lies, given those of its arguments, or None if neither is shown."""
        if node is IMAGINARY_UNIT:
            return _Axis.IMAGINARY
        if self.assumptions.signs.is_real(node) or (isinstance(node, Call) and node.label == "Abs"):
            return _Axis.REAL
        if None in inner or not inner:
            return None
        turns = inner.count(_Axis.IMAGINARY)
        match node:
            case Sum():
                return inner[0] if turns in (0, len(inner)) else None
            case Product():
                return _Axis(turns % 2)
            case Power(_, Number(int(exponent))):
                return _Axis(turns * exponent % 2)
            case Power(_, exponent) if not turns and self.assumptions.is_integer(exponent):
                return _Axis.REAL
            case Call() if turns:
                parity = None if node.function.cuts else node.function.parity
                return {"even": _Axis.REAL, "odd": _Axis.IMAGINARY, None: None}[parity]
            case Call() if node.function.real_on is None:
                return _Axis.REAL
            case Power() | Call() if not turns:
                with suppress(*FAILS):
                    return self._axis_beside_cuts(node)
        return None

    def _axis_beside_cuts(self, node: Expression) -> _Axis | None:
        """A function of real arguments is real where those keep off its cuts."""
        if isinstance(node, Call) and node.function.real_on == (0, 0):
            return None
        if all(self.sign(distribute(cut)) != -side for cut, side in cut_sides(node)):
            return _Axis.REAL
        is_square_root = isinstance(node, Power) and isinstance(distribute(node.exponent - HALF).label, int)
        return _Axis.IMAGINARY if is_square_root else None

    def is_zero(self, expression: Expression) -> bool:
        """Whether it is zero throughout the case. False leaves open that it is zero for some parameters."""
        if isinstance(expression, Number):
            return expression is ZERO
        if not ((ball := self.ball(expression)).is_finite() and ball.contains(0)):
            return False
        if not self._is_exactly_zero(expression):
            raise UndecidedError
        return True

    def cancels(self, coefficient: Expression, is_singular: bool) -> bool:
        """Whether a term of a series is shown to be zero. `is_singular` tells that the term grows without bound.

        False leaves open that it is a hidden zero. So the caller must decide that before it divides by the term.
        """
        with suppress(UndecidedError):
            return self.is_zero(coefficient)
        return False

    def sign(self, real: Expression) -> int:
        if isinstance(real, Number):
            return (real.label > 0) - (real.label < 0)
        if self._sign_along and "x" in real.symbols:
            return self._sign_along(real)
        if self.is_zero(real):
            return 0
        if not ((ball := self.ball(real)).is_finite() and sign_of(ball.real) and self.shows_real(real)):
            raise UndecidedError
        if not self.is_concrete(real) or "x" in real.symbols:
            self._note_signs(real)
        return sign_of(ball.real)

    def compare(self, first: Expression, second: Expression) -> int:
        return 0 if first is second else self.sign(distribute(first - second))

    def exclude(self, expression: Expression) -> None:
        """Records that it is not zero. Raises `UndecidedError` if it is zero or undefined at the setting."""
        if not (expression is not ZERO if isinstance(expression, Number) else is_nonzero(self.ball(expression))):
            raise UndecidedError
        if not self.is_concrete(expression):
            for factor in factors_of(_factored(expression)):
                base, exponent = base_and_exponent(factor)
                is_reciprocal_gamma = base.label == "gamma" and looks_negative(exponent)  # it is zero at the poles
                if is_reciprocal_gamma or not (isinstance(base, Call) and not base.function.has_zeros):
                    self._note(base, is_signed=False)

    def floor(self, real: Expression) -> int:
        nearest = round(self.approximately(real))
        side = self.compare(real, number(nearest))
        if side and real.symbols:
            self.compare(real, number(nearest + side))
        return nearest - (side < 0)

    def _is_exactly_zero(self, expression: Expression) -> bool:
        known = self.assumptions.given(*dict.fromkeys(self._stack[0].conditions + self.findings.conditions))
        with suppress(*GIVES_UP):
            if (plain := refine(collect(expression), known)) is ZERO:
                return True
            plain = without_arcs(plain)
            for factor in factors_of(_factored(plain)) if any(map(is_arc, nodes(plain))) else ():
                if is_sum_of_arcs(factor) and self._ball(factor)[0].contains(0):
                    return self._is_zero_sum_of_arcs(factor, known)
            return is_zero_in_kernels(plain, known.decided_signs)
        return False

    def _is_zero_sum_of_arcs(self, arcs: Expression, known: Assumptions) -> bool:
        """If its sine is zero, it is a multiple of pi. The signs of the arguments must then leave 0 as the only one."""
        scale = math.lcm(*(split_coefficient(term)[0].denominator for term in terms_of(arcs)))
        if not is_zero_in_kernels(without_arcs(collect(call("sin", scale * arcs))), known.decided_signs):
            return False
        if self.is_concrete(arcs) and "x" not in arcs.symbols:
            return True
        with suppress(UndecidedError):
            with self.attempt() as findings:
                low, high = map(sum, zip(*(self._half_turns(scale * term) for term in terms_of(arcs)), strict=True))
            if low >= -1 and high <= 1:
                self.adopt(findings)
                return True
        return False

    def _half_turns(self, term: Expression) -> list[Fraction]:
        """Returns the ends of an open interval that holds a multiple of an arc, in units of pi."""
        count, arc = split_coefficient(term)
        if arc is PI:
            return [Fraction(count)] * 2
        side = self.sign(argument := arc.arguments[0])
        if not side or (arc.label != "atan" and self.sign(distribute(1 - argument**2)) <= 0):
            raise UndecidedError
        start = Fraction(arc.label == "acos", 2)
        return sorted(count * end for end in (start, start + Fraction(-side if start else side, 2)))

    def _note_signs(self, real: Expression) -> None:
        """Records the sign of each factor, since `a > 0` and `b > 0` say more to a reader than `a/b > 0`."""
        if EPSILON.label in real.symbols:
            with suppress(*FAILS):
                self.sign(collect(substitute(real, {EPSILON.label: ZERO})))
            return
        if self.assumptions.bounds.keeps_one_sign(to_primitives(real)):
            return
        factors = [each for each in factors_of(_factored(real)) if each.symbols or not self.is_concrete(each)]
        powers = list(map(base_and_exponent, factors))
        if not all(self.shows_real(base) and self.shows_real(exponent) for base, exponent in powers):
            self._note(real, is_signed=True)
            return
        for base, exponent in powers:
            if not isinstance(exponent, Number) and self.approximately(base) < 0:
                self._note(base**exponent, is_signed=True)
            else:
                self._note(base, is_signed=not isinstance(exponent.label, int) or exponent.label % 2 == 1)

    def _note(self, factor: Expression, is_signed: bool) -> None:
        if self.is_concrete(factor) and "x" not in factor.symbols:
            return
        if self.assumptions.bounds.keeps_one_sign(to_primitives(factor)):
            return
        if isinstance(factor, Call) and factor.label == "gamma" and self.shows_real(factor.argument):
            (self.sign if self.approximately(factor.argument) > 0 else self.floor)(factor.argument)
        elif (plainer := self._with_the_same_sign(factor)) is not None:
            (self._note_signs if is_signed else self.exclude)(plainer)
        elif isinstance(factor, Call) and factor.label == "Abs":
            self.exclude(factor.argument)
        else:
            factor = distribute(-factor) if isinstance(factor, Sum) and looks_negative(factor) else factor
            relation = Relation(factor, (">" if self.approximately(factor) > 0 else "<") if is_signed else "!=")
            if factor.symbols <= self.setting.keys() - self._temporary and not has_unknown_function(factor):
                self.adopt(Findings([relation]))
            else:
                self._on_unstatable(relation)

    def _on_unstatable(self, relation: Relation) -> None:
        """Raises unless a relation that cannot be a condition is known. A further symbol may have isolated zeros."""
        if has_unknown_function(relation.expression):
            raise UndecidedError
        is_generic = not relation.side and relation.expression.symbols.isdisjoint(self.assumptions.integers)
        if not is_generic and self.assumptions.ask(relation) is not Truth.TRUE:
            raise UndecidedError

    def _with_the_same_sign(self, factor: Expression) -> Expression | None:
        """Returns a plainer real expression whose sign settles the factor's, as that of u settles exp(u) - 1."""
        if isinstance(factor, Call) and factor.label in _WITH_THE_ARGUMENTS_SIGN and self.shows_real(factor.argument):
            return factor.argument
        if (found := as_level_of_monotonic(factor)) is None:
            return None
        kernel, level = found
        if not (self.shows_real(level) and self.shows_real(kernel.arguments[0]) and self.shows_real(kernel)):
            return None
        if isinstance(kernel, Power):
            return ONE if self.sign(level) < 0 else distribute(kernel.base - level ** (1 / kernel.exponent))
        for side, bound in zip((-1, 1), kernel.function.bounds, strict=True):
            beyond = side * self.compare(level, formula(bound)) if bound else -1
            if beyond > 0 or (beyond == 0 and kernel.label in ("exp", "atan")):
                return ONE  # the function never has this value
        return distribute(kernel.argument - formula(str(kernel.function.inverse), u=level))


class PointCase(Case):
    """The case that holds one setting alone. It needs no conditions, and so it decides more."""

    def __init__(self, setting: Point) -> None:
        super().__init__(Assumptions.of(), setting)
        self.fixed = frozenset(setting)

    def _is_exactly_zero(self, expression: Expression) -> bool:
        if super()._is_exactly_zero(expression):
            return True
        values = {name: number(self.setting[name]) for name in expression.symbols & self.fixed}
        with suppress(*GIVES_UP):
            return bool(values) and super()._is_exactly_zero(substitute(expression, values))
        return False


def _factored(expression: Expression) -> Expression:
    if expression.size < MAX_FACTORED and any(isinstance(node, Sum) for node in nodes(expression)):
        with suppress(*GIVES_UP):
            return together(expression)
    return expression
