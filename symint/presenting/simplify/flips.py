"""Cancels an answer's jumps at the points where its integrand is undefined, but bounded.

At a zero of cos(x), the product sqrt(cos(x))*sqrt(1 + sec(x)) changes its sign, and at zero acsch(x) passes through
infinity. No step shows such a jump, so it is found from the limits on the two sides. The steps that cancel it are
written with u/Abs(u) and atan(tan(x)). Those are undefined just where the integrand is, and are rounded as it is.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TypeAlias

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, coefficients, varies
from symint.core.expression import (
    IMAGINARY_UNIT,
    ONE,
    PI,
    ZERO,
    Expression,
    Power,
    Sum,
    Symbol,
    add,
    call,
    factors_of,
    fold,
    multiply,
    nodes,
    symbol,
)
from symint.core.expression.collecting import collect, distribute, expand, recollect, replaced
from symint.core.expression.limits import GIVES_UP, UndefinedError
from symint.core.expression.primitives import poles, to_primitives
from symint.core.expression.tidy import with_common_factor
from symint.presenting.simplify.sides import LEGENDRE, LOGARITHM, Side, UnknownSignError, legendre, part_of
from symint.presenting.simplify.spelling import shortest
from symint.reasoning.assumptions.questions import Assumptions
from symint.reasoning.assumptions.relations import Relation
from symint.solving.rules.formal import composed
from symint.solving.rules.moves import filled

MAX_SIGNS = 3  # of constants, on which a jump depends
MAX_GROWTH = 2.3  # of the answer's size
TURNS, COUNT, SIGN = symbol("turns'"), symbol("count'"), symbol("sign'")  # of periods, of zeros, and of a sinusoid
# For a sinusoid of u, these are its first positive zero, and how many zeros lie from that one up to u.
_ZEROS = {"cos": ("pi/2", "(u - atan(tan(u)))/pi"), "sin": ("pi", "(u + atan(cot(u)))/pi - 1/2")}
# Let the jump be a + p*k at the first zero, k periods on, and b + q*k at the zero before that one. The first n jumps
# then add up to a constant plus these multiples of a + b, b - a, p + q and q - p, where s is (-1)**n.
_SUMS = ("n/2", "s/4", "(2*n**2 + s)/16", "n*(1 + s)/8")
_Case: TypeAlias = tuple[tuple[Expression, int], ...]  # constants with their signs


def without_flips(answer: Expression, integrand: Expression, known: Assumptions) -> Iterator[Expression]:
    """Yields the collected answer with steps, for each kind of point at which it is found to jump."""
    for divisor in dict.fromkeys(map(collect, filter(varies, poles(to_primitives(integrand))))):
        with suppress(*GIVES_UP):
            is_periodic = divisor.label in _ZEROS
            line = coefficients(inner := divisor.arguments[0] if is_periodic else divisor, 1)
            if not line:
                continue
            inverse = filled("(x - b)/a", a=line[0], b=line[1])
            # A `sign` would give the answer a value of its own at the point, where it is to have none.
            plain = replaced(answer, {collect(call("sign", divisor)): filled("u/Abs(u)", u=divisor)})
            gaps = _Gaps(composed(plain, inverse), composed(integrand, inverse), known)
            steps = gaps.at_the_zeros_of(divisor) if is_periodic else gaps.at_zero(inner)
            steps = replaced(steps, {collect(call("log", -ONE)): IMAGINARY_UNIT * PI})
            if steps is ZERO or IMAGINARY_UNIT in set(nodes(steps)).difference(nodes(answer)):
                continue
            if (form := distribute(plain - steps)).size <= MAX_GROWTH * answer.size:
                yield form


class _Gaps:
    """Sums the jumps of an answer. That and the integrand are given as functions of the divisor's own line."""

    def __init__(self, answer: Expression, integrand: Expression, known: Assumptions) -> None:
        self._answer, self._integrand, self._known = answer, integrand, known

    def at_zero(self, line: Expression) -> Expression:
        height = self._joined(lambda known: self._gap(self._answer, ZERO, known))
        return collect(height * filled("u/(2*Abs(u))", u=line))

    def at_the_zeros_of(self, sinusoid: Expression) -> Expression:
        """Each period has two zeros. A jump grows with the period's number if an elliptic integral does."""
        first, count = (filled(text, u=sinusoid.arguments[0]) for text in _ZEROS[str(sinusoid.label)])
        answer = self._in_any_period()

        def total(known: Assumptions) -> Expression | None:
            gaps = [self._gap(answer, collect(place), known) for place in (first, first - PI)]
            if gaps == [None, None]:
                return None
            (a, p), (b, q) = (_start_and_rise(gap or ZERO) for gap in gaps)
            heights = (_sum(a, b), _sum(b, -a), _sum(p, q), _sum(q, -p))
            steps = (filled(text, n=COUNT, s=SIGN) for text in _SUMS)
            return collect(add(*(height * step for height, step in zip(heights, steps, strict=True))))

        counters: dict[Expression, Expression] = {COUNT: count, SIGN: filled("u/Abs(u)", u=sinusoid)}
        steps = self._joined(total)
        return replaced(shortest([steps, with_common_factor(steps)]), counters)

    def _in_any_period(self) -> Expression:
        """Returns the answer as it is `TURNS` periods further on."""
        images: dict[Expression, Expression] = {}
        for integral in calls(self._answer, *LEGENDRE):
            *before, angle, modulus = integral.arguments
            if line := coefficients(angle, 1):
                complete = legendre(integral.label, [*before, collect(PI / 2), modulus])
                images[integral] = integral + 4 * line[0] * TURNS * complete
        answer = replaced(self._answer, images)
        # A real part is linear, so the number of turns comes out of it.
        parts: dict[Expression, Expression] = {}
        for part in calls(answer, "re"):
            if TURNS.label in part.symbols:
                start, rise = _start_and_rise(part.argument)
                parts[part] = call("re", start) + TURNS * part_of("re", rise)
        return replaced(answer, parts)

    def _gap(self, answer: Expression, place: Expression, known: Assumptions) -> Expression | None:
        """Returns None if any jump is allowed, since the integrand is not real and bounded on both sides."""
        for side in (1, -1):
            coefficient, order = Side(place, side, known, splits_every_root=True).leading(self._integrand)
            if order < 0 or (not order and LOGARITHM.label in coefficient.symbols):
                return None
            if any(each is IMAGINARY_UNIT for each in factors_of(coefficient)):
                return None
        after, before = (Side(place, side, known).limit(answer) for side in (1, -1))
        # The integrand is bounded, so the logarithms of the distance cancel.
        return _sum(replaced(after, {LOGARITHM: ZERO}), -replaced(before, {LOGARITHM: ZERO}))

    def _joined(self, find: Callable[[Assumptions], Expression | None]) -> Expression:
        """Returns one formula for what is found in each case."""
        found = dict(self._cases(find, (), self._known))
        if len(set(found.values())) == 1:
            return next(iter(found.values()))
        # A sign that is the same in all the cases that matter tells none of them apart.
        seen = {each for case in found for each in case}
        cases = [[(each, side) for each, side in case if (each, -side) in seen] for case in found]
        values = list(found.values())
        if list(map(len, cases)) == [1, 1] and (form := _by_symmetry(cases[0][0][0], *values)):
            return form
        weights = (multiply(*((1 + side * call("sign", each)) / 2 for each, side in case)) for case in cases)
        return _tidied(add(*(weight * value for weight, value in zip(weights, values, strict=True))))

    def _cases(
        self, find: Callable[[Assumptions], Expression | None], case: _Case, known: Assumptions
    ) -> Iterator[tuple[_Case, Expression]]:
        """Yields each case that matters, with a value whose roots are real outside that case too."""
        try:
            value = find(known)
        except UnknownSignError as error:
            if len(case) == MAX_SIGNS:
                raise UndefinedError from None
            for side, operator in ((1, ">"), (-1, "<")):
                narrowed = known.given(Relation(error.constant, operator))
                yield from self._cases(find, (*case, (error.constant, side)), narrowed)
            return
        if value is not None:
            yield case, fold(value, partial(self._with_bars, known))

    def _with_bars(self, known: Assumptions, node: Expression, arguments: list[Expression]) -> Expression:
        """Puts bars under a root or a logarithm, if only the case makes its argument positive."""
        if node.label == "log" or (isinstance(node, Power) and not isinstance(node.exponent.label, int)):
            inner = node.arguments[0]
            if known.sign(inner).value == 1 and self._known.sign(inner).value != 1:
                arguments = [collect(call("Abs", arguments[0])), *arguments[1:]]
        return recollect(node, arguments)


def _start_and_rise(gap: Expression) -> tuple[Expression, Expression]:
    """Returns the coefficients of a line in `TURNS`, without multiplying anything out."""

    def rise(node: Expression) -> Expression:
        moving = [each for each in node.arguments if TURNS.label in each.symbols]
        if not moving:
            return ONE if node is TURNS else ZERO
        if isinstance(node, Sum):
            return collect(add(*map(rise, moving)))
        if len(moving) > 1 or moving[0] not in factors_of(node):
            raise UndefinedError
        return collect(node / moving[0] * rise(moving[0]))

    return replaced(gap, {TURNS: ZERO}), rise(gap)


def _by_symmetry(constant: Expression, if_positive: Expression, if_negative: Expression) -> Expression | None:
    """Returns one formula for both signs of a parameter, if one value is the other's mirror image."""
    if isinstance(constant, Symbol):
        mirrored = replaced(if_negative, {constant: -constant})
        even = replaced(if_positive, {constant: call("Abs", constant)})
        if _is_zero(mirrored - if_positive):
            return even
        if _is_zero(mirrored + if_positive):
            return collect(call("sign", constant) * even)
    return None


def _is_zero(constant: Expression) -> bool:
    return expand(constant) is ZERO or together(constant) is ZERO


def _sum(first: Expression, second: Expression) -> Expression:
    """The two are often equal or opposite, though they are not written alike."""
    if _is_zero(first + second):
        return ZERO
    return _tidied(2 * shortest([collect(first), collect(second)]) if _is_zero(first - second) else first + second)


def _tidied(constant: Expression) -> Expression:
    constant = distribute(constant)
    return shortest([constant, with_common_factor(constant), together(constant), expand(constant)])
