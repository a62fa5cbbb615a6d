"""Takes the real part of an antiderivative, which is another wherever the integrand is real.

Real factors stay outside, so `re` and `im` are left only around what has no plainer parts, such as a dilogarithm.
"""

from contextlib import suppress
from itertools import combinations

from symint.core.algebra.quotients import as_fraction, express, rationalised, together
from symint.core.algebra.shapes import calls, varies
from symint.core.expression import (
    IMAGINARY_UNIT,
    ONE,
    ZERO,
    Call,
    Expression,
    Power,
    RootSum,
    Sum,
    add,
    call,
    factors_of,
    multiply,
    nodes,
    split_exponent,
)
from symint.core.expression.angles import family_of, in_single_angles
from symint.core.expression.collecting import collect, distribute, expand, looks_negative, replaced
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import to_primitives
from symint.core.expression.signs import Signs
from symint.core.expression.tidy import with_common_factor
from symint.core.expression.values import TRIANGLES, common_measure
from symint.presenting.simplify.phases import Phase, Phases
from symint.presenting.simplify.spelling import length, shortest, simplest
from symint.presenting.simplify.switches import with_squares
from symint.solving.rules.moves import U, filled

MAX_REPEATED = 24  # nodes of an argument that is written twice, to spare an `re`
MAX_FACTORS = 6  # among which a real product is sought


class PartTaker:
    def __init__(self, phases: Phases) -> None:
        self._phases = phases

    def real_part(self, answer: Expression, is_exact: bool = False) -> Expression:
        """Returns the real part of a collected answer: exactly, or else up to a constant on each interval."""
        return distribute(self._part(answer, is_alone=not is_exact))

    def _part(self, expression: Expression, is_alone: bool) -> Expression:
        """Returns the real part. What `is_alone` has only a constant factor, and so may change by a constant."""
        if self._is_plainly_real(expression):
            return expression
        if self._phases.of(expression) is Phase.IMAGINARY:
            return ZERO
        if isinstance(expression, Sum):
            return add(*(self._part(term, is_alone) for term in expression.arguments))
        outside, inside = self._split(factors_of(expression))
        is_alone = is_alone and not any(map(_varies_between_steps, factors_of(outside)))
        return collect(outside * self._of_product(inside, is_alone))

    def _is_plainly_real(self, expression: Expression) -> bool:
        """Whether it is real, and holds no I that could be removed."""
        is_removable = _has_unit(expression) and (
            self._holds_kernel(expression) or self._is_rational_in_the_unit(expression)
        )
        return self._phases.is_real(expression) and not is_removable

    def _holds_kernel(self, expression: Expression) -> bool:
        """Whether it holds a logarithm, an inverse function or a special one that is not real."""
        return any(_is_kernel(node) and not self._phases.is_real(node) for node in nodes(expression))

    def _split(self, factors: tuple[Expression, ...]) -> tuple[Expression, list[Expression]]:
        """Returns a real product of as many of the factors as possible, and the other factors."""
        others = [each for each in factors if not self._is_plainly_real(each)]
        roots = [each for each in others if not self._holds_kernel(each)]
        sizes = range(len(roots), 1, -1) if len(roots) <= MAX_FACTORS else ()
        groups = (group for size in sizes for group in combinations(roots, size))
        paired = next((each for each in groups if not _has_unit(*each) and self._phases.is_real(multiply(*each))), ())
        inside = [each for each in others if each not in paired]
        return multiply(*(each for each in factors if each not in inside)), inside

    def _of_product(self, factors: list[Expression], is_alone: bool) -> Expression:
        kernels = [each for each in factors if self._holds_kernel(each)]
        weight = multiply(*(each for each in factors if each not in kernels))
        if not kernels:
            return self._of_plain(weight)
        if total := next((each for each in kernels if isinstance(each, Sum)), None):
            rest = multiply(*(each for each in factors if each is not total))
            return self._part(distribute(add(*(rest * term for term in total.arguments))), is_alone)
        base, count = split_exponent(kernel := multiply(*kernels))
        if isinstance(base, Sum) and count in range(2, 5):
            return self._part(expand(weight * kernel, "x"), is_alone)
        if (parts := self._parts_of_plain(weight)) is None:
            return call("re", collect(weight * kernel))
        real = ZERO if parts[0] is ZERO else self._of_kernel(kernel)
        imaginary = ZERO if parts[1] is ZERO else self._imaginary_part(kernel, is_alone and not varies(weight))
        return parts[0] * real - parts[1] * imaginary

    def _of_plain(self, expression: Expression) -> Expression:
        """Returns the real part of something without logarithms, inverse functions or special ones."""
        if parts := self._parts_of_plain(expression):
            return parts[0]
        if (phase := self._phases.of(expression)) is not Phase.MIXED:
            return expression if phase is Phase.REAL else ZERO
        if isinstance(expression, Sum):
            return add(*(self._part(term, is_alone=False) for term in expression.arguments))
        return call("re", expression)

    def _parts_of_plain(self, expression: Expression) -> tuple[Expression, Expression] | None:
        """Returns both parts, if it is a rational function of I, of exponentials, and of real things."""
        if self._phases.is_real(expression) and not _has_unit(expression):
            return expression, ZERO
        if not self._is_rational_in_the_unit(expression):
            return None
        with suppress(*GIVES_UP):
            both = expression, replaced(expression, {IMAGINARY_UNIT: -IMAGINARY_UNIT})
            phase = self._phases.of(expression)
            real = ZERO if phase is Phase.IMAGINARY else _without_unit((both[0] + both[1]) / 2)
            imaginary = ZERO if phase is Phase.REAL else _without_unit(IMAGINARY_UNIT * (both[1] - both[0]) / 2)
            return None if real is None or imaginary is None else (real, imaginary)
        return None

    def _is_rational_in_the_unit(self, node: Expression) -> bool:
        if not _has_unit(node):
            return self._phases.is_real(node)
        is_whole = not isinstance(node, Power) or isinstance(node.exponent.label, int)
        is_plain = is_whole and (node.label == "exp" or not isinstance(node, Call))
        return is_plain and all(map(self._is_rational_in_the_unit, node.arguments))

    def _of_kernel(self, kernel: Expression) -> Expression:
        match kernel:
            case Call("log", argument):
                return self.log_of_modulus(argument)
            case Call("atanh", argument) if self._phases.side(argument**2 - 1) > 0:
                return call("atanh", collect(1 / argument))
            case Call("atanh", argument) if argument.size <= MAX_REPEATED:
                above, below = above_and_below(argument)
                return self.log_of_modulus(collect((below + above) / (below - above))) / 2
            case Call("asinh", argument) if argument.size <= MAX_REPEATED:
                root = shortest([expand(argument**2 + 1), together(argument**2 + 1)]) ** (ONE / 2)
                return self.log_of_modulus(with_common_factor(collect(argument + root)))
            case Call("Ci" | "Chi" as name, argument) if Signs().is_real(to_primitives(argument)):
                return call(name, call("Abs", argument))
        return call("re", kernel)

    def _imaginary_part(self, kernel: Expression, is_alone: bool) -> Expression:
        """That of a logarithm is an arctangent, up to a constant on each interval."""
        if not (is_alone and kernel.label == "log") or _has_unit(*calls(kernel, "exp")):
            return call("im", kernel)
        terms = []
        for base, count in map(split_exponent, factors_of(kernel.arguments[0])):
            if varies(base) and not self._phases.is_real(base):
                if not (parts := self._parts_of_plain(base)) or ZERO in parts:
                    return call("im", kernel)
                side = 1 if varies(parts[1]) else -1
                terms.append(side * count * call("atan", together((parts[1] / parts[0]) ** side)))
        return add(*terms)

    def log_of_modulus(self, argument: Expression) -> Expression:
        """Returns log(Abs(u)), or a form of it without I, or one that also holds where the integrand is never real."""
        if self._phases.is_real(argument) and not self._phases.stays_real(argument):
            return collect(call("log", argument**2) / 2)
        bars = collect(call("log", call("Abs", argument)))
        if not (_has_unit(argument) and self._is_rational_in_the_unit(argument)):
            return bars
        with suppress(*GIVES_UP):
            square = _without_unit(argument * replaced(argument, {IMAGINARY_UNIT: -IMAGINARY_UNIT}))
            if square is not None:
                plain = shortest([collect(call("log", square) / 2), *_of_a_square(square)])
                return plain if length(plain) <= 2 * length(bars) else bars
        return bars


def _of_a_square(square: Expression) -> list[Expression]:
    """Returns half of the logarithm as that of a modulus, if its argument is a square such as 2 + 2*cos(2*t)."""
    powers = [split_exponent(each) for each in factors_of(with_squares(square))]
    if any(base.symbols and count % 2 for base, count in powers):
        return []
    if any(family_of(base) and calls(base.arguments[0], *TRIANGLES) for base, _ in powers):
        return []  # half of an inverse function has no algebraic sine
    scale = multiply(*(base**count for base, count in powers if not base.symbols)) ** (ONE / 2)
    root = multiply(*(base ** (count // 2) for base, count in powers if base.symbols))
    return [collect(call("log", scale * call("Abs", root)))]


def above_and_below(quotient: Expression) -> tuple[Expression, Expression]:
    powers = [split_exponent(factor) for factor in factors_of(quotient)]
    below = collect(multiply(*(base**-count for base, count in powers if count < 0)))
    return collect(quotient * below), below


def _without_unit(expression: Expression) -> Expression | None:
    """Returns a real rational function of I and of exponentials in a form without I, or None if none is found."""
    expression = collect(expression)
    turns = [node for node in nodes(expression) if node.label == "exp" and _has_unit(node)]
    angles = {node: expand(node.arguments[0] / IMAGINARY_UNIT) for node in turns}
    if any(map(_has_unit, angles.values())):
        return None
    choices = [_cleared(expression)] if not turns else _in_angles(expression, angles)
    return shortest(found) if (found := [each for each in choices if not _has_unit(each)]) else None


def _in_angles(expression: Expression, angles: dict[Expression, Expression]) -> list[Expression]:
    """Returns it in the sine and cosine of one angle, and in the tangent of half of that."""
    least = min(angles.values(), key=lambda angle: (angle.size, looks_negative(angle)))
    ratios = {node: together(angle / least).label for node, angle in angles.items()}
    if any(isinstance(ratio, str) for ratio in ratios.values()):
        return []
    measure = common_measure(ratios.values())
    unit = distribute(least * measure)
    if looks_negative(unit):
        unit, measure = distribute(-unit), -measure
    in_u = together(replaced(expression, {node: U ** int(ratio / measure) for node, ratio in ratios.items()}))
    in_sines = _cleared(replaced(in_u, {U: filled("cos(u) + I*sin(u)")}))
    in_tangent = together(replaced(in_u, {U: filled("(1 + I*u)/(1 - I*u)")}))
    half = collect(call("tan", unit / 2))
    forms = [replaced(in_sines, {U: unit}), *(replaced(each, {U: half}) for each in (in_tangent, expand(in_tangent)))]
    if any(isinstance(node, Call) for node in nodes(unit)):  # the sine of an inverse function is algebraic
        forms = [in_single_angles(each) for each in forms]
        return [simplest(each) for each in forms if not any(map(family_of, nodes(each)))] or forms
    return forms


def _cleared(expression: Expression) -> Expression:
    field, ratio = as_fraction(collect(expression))
    joined = express(field, ratio)
    return simplest(express(field, rationalised(field, ratio)) if _has_unit(joined) else joined)


def _has_unit(*expressions: Expression) -> bool:
    return IMAGINARY_UNIT in nodes(*expressions)


def _is_kernel(node: Expression) -> bool:
    is_function = isinstance(node, Call) and node.label not in ("exp", "sign", "Abs") and not family_of(node)
    return (is_function and (varies(node) or node.label in ("log", "atanh", "atan"))) or isinstance(node, RootSum)


def _varies_between_steps(factor: Expression) -> bool:
    return varies(factor) and factor.label != "sign"
