"""Changes of variable that take the square root of a cubic or a quartic to Legendre's form (DLMF 19.14).

Each has a variable w, which is a quotient of two lines in x, and a polynomial P. With Y = √P(w), Legendre's first
integral is F = ∫dw/Y. A form gives ∫w*dF and ∫dF/(w - p), from which the integral of any simple fraction follows.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from symint.core.algebra.quotients import as_fraction, express, rationalised, together
from symint.core.algebra.shapes import calls, varies
from symint.core.expression import ONE, ZERO, Expression, X, call, factors_of, multiply, split_exponent, symbol
from symint.core.expression.collecting import collect, distribute, expand, replaced, split_constant
from symint.core.expression.derivative import derivative
from symint.core.expression.signs import Signs
from symint.solving.rules.formal import composed, constant_root
from symint.solving.rules.moves import filled
from symint.solving.rules.samples import Samples

Place: TypeAlias = Expression | None  # None is infinity
SIDE = symbol("side'")  # it stands for a sign that is constant on the intervals of the domain, until a form is written


class Function(NamedTuple):
    """One of Legendre's integrals, or Y itself, or name(√square*argument*Y)/√square for an inverse tangent."""

    name: str
    argument: Expression = ONE  # for Π, its characteristic
    square: Expression = ONE


FIRST, SECOND, ROOT = Function("elliptic_f"), Function("legendre_e"), Function("root")
Terms: TypeAlias = list[tuple[Expression, Function]]  # each with its weight, which only for `ROOT` holds x
Reader: TypeAlias = Callable[[Expression], float | None]  # gives the value of a constant, if it is a real number


def short(expression: Expression) -> Expression:
    """Returns the shortest of a few spellings as one fraction, or as a sum."""
    choices = [joined := together(expression), expand(joined, powers=False), distribute(expression)]
    if expression.symbols <= {"x"} and not varies(multiply(*_denominator(joined))):
        field, ratio = as_fraction(joined)
        choices[:0] = [cleared := express(field, rationalised(field, ratio)), expand(cleared)]
    return min(choices, key=lambda each: each.size)


def _denominator(product: Expression) -> list[Expression]:
    return [each for each in factors_of(product) if split_exponent(each)[1] < 0]


def root_of_constant(constant: Expression, samples: Samples) -> Expression:
    """Returns a square root that is real wherever the constant is positive. Only squares are taken out of it."""
    if not constant.symbols:
        return short(constant_root(constant, 2, samples))
    powers = [split_exponent(each) for each in factors_of(together(constant))]
    halves = [(base, count, int(count / 2)) for base, count in powers]
    outside = multiply(*(base**half for base, _, half in halves))
    inside = collect(multiply(*(base ** (count - 2 * half) for base, count, half in halves)))
    return collect(outside * short(inside) ** (ONE / 2))


def square_root(square: Expression) -> Expression:
    """Returns some square root, with the squares taken out of it. So that of x**2 is x, which has no corner."""
    has_steps = bool(calls(square, "Abs", "sign"))  # one fraction would spoil their spelling
    constant, rest = split_constant(square if has_steps else together(square), X)
    powers = [split_exponent(each) for each in factors_of(rest)]
    even = [base ** (count // 2) for base, count in powers if count % 2 == 0]
    if not even:
        return collect((square if has_steps else short(square)) ** (ONE / 2))
    inside = collect(multiply(constant, *(base**count for base, count in powers if count % 2)))
    return collect(multiply(*even, (inside if has_steps else short(inside)) ** (ONE / 2)))


@dataclass(frozen=True)
class Form:
    """The variable is w = scale*(x - zero)/(x - pole), without the denominator if the pole is at infinity."""

    scale: Expression
    zero: Expression
    pole: Place
    m: Expression

    @property
    def variable(self) -> Expression:
        return self.at(X)

    @property
    def rate(self) -> Expression:
        """Returns dw/dx."""
        return self.scale if self.pole is None else self.scale * (self.zero - self.pole) / (X - self.pole) ** 2

    def at(self, place: Place) -> Expression:
        """Returns the value of w at a place that is not its pole."""
        if place is None:
            return self.scale
        return collect(self.scale * (place - self.zero) / (1 if self.pole is None else place - self.pole))

    def of_fraction(self, place: Place, read: Reader) -> Terms:
        """Returns ∫dF/(x - place), or ∫x*dF for a place at infinity."""
        if place is self.pole:
            level = self.zero if place is None else 1 / (self.zero - place)
            slope = 1 / self.scale if place is None else -level / self.scale
            return [(level, FIRST), *scaled(self.of_variable(), slope)]
        level, slope = self.in_variable(place)
        return [(level, FIRST), *scaled(self.of_pole(short(self.at(place)), read), slope)]

    def in_variable(self, place: Place) -> tuple[Expression, Expression]:
        """Returns p and q such that 1/(x - place), or x for a place at infinity, is p + q/(w - w(place))."""
        ends = (self.pole, self.zero)
        far, near = (ZERO if end is None else end if place is None else 1 / (end - place) for end in ends)
        return far, (far - near) * self.at(place)

    def of_variable(self) -> Terms:
        """Returns ∫w*dF."""
        raise NotImplementedError

    def of_pole(self, p: Expression, read: Reader) -> Terms:
        """Returns ∫dF/(w - p)."""
        raise NotImplementedError

    def written(self, write: Callable[[Expression], Expression]) -> tuple[Expression, Expression]:
        """Returns the amplitude, and Y as it is spelled in the derivative of F. `write` goes to the caller's terms."""
        raise NotImplementedError

    def normal_scale(self, radicand_slope: Expression, radicand_value: Expression) -> Expression:
        """Returns the constant P(w)/(w'**2*radicand), from the radicand's slope or its value where w is 0."""
        return 1 / (composed(collect(self.rate), self.zero) * radicand_slope)


def scaled(terms: Terms, factor: Expression) -> Terms:
    return [(factor * weight, function) for weight, function in terms]


@dataclass(frozen=True)
class RealRoots(Form):
    """w = sin(φ)² is 0, 1, 1/m and infinite at the four roots, so P = 4*w*(1 - w)*(1 - m*w)."""

    at_one: Place
    at_reciprocal: Place
    has_one_interval: bool = False  # whether φ is real on the whole domain

    @staticmethod
    def of(zero: Expression, at_one: Place, at_reciprocal: Place, pole: Place) -> "RealRoots":
        unscaled = Form(ONE, zero, pole, ONE)
        scale = 1 / unscaled.at(at_one)
        return RealRoots(scale, zero, pole, short(1 / (scale * unscaled.at(at_reciprocal))), at_one, at_reciprocal)

    def of_fraction(self, place: Place, read: Reader) -> Terms:
        if place is self.pole or place not in (self.at_one, self.at_reciprocal):
            return super().of_fraction(place, read)
        (level, slope), m = self.in_variable(place), self.m
        if place is self.at_one:
            own = [(-ONE, FIRST), (1 / (1 - m), SECOND), (-1 / (2 * (1 - m) * self._line_to(place)), ROOT)]
        else:
            own = [(-m / (1 - m), SECOND), (m**2 / (2 * (1 - m) * self._line_to(place)), ROOT)]
        return [(level, FIRST), *scaled(own, slope)]

    def _line_to(self, root: Place) -> Expression:
        """Returns 1 - w/w(root)."""
        above = ONE if root is None else (X - root) / (self.zero - root)
        return above if self.pole is None else above * (self.zero - self.pole) / (X - self.pole)

    def of_variable(self) -> Terms:
        return [(1 / self.m, FIRST), (-1 / self.m, SECOND)]

    def of_pole(self, p: Expression, read: Reader) -> Terms:
        """Beyond a pole at a real amplitude Π is complex. DLMF 19.7.8 moves that pole into a logarithm.

        Both then have a false pole in the other interval between the roots, so that must not be in the domain.
        """
        place, m = read(p), read(self.m)
        if place is None or m is None or not (self.has_one_interval and 0 < place < 1 and m * place < 1):
            return [(-1 / p, Function("elliptic_pi", 1 / p))]
        square, w = (1 / p - 1) * (1 - self.m * p), self.variable
        argument = 1 / ((1 - w) * (1 - self.m * w) + square * w)
        own = [
            (ONE, FIRST),
            (-ONE, Function("elliptic_pi", self.m * p)),
            (ONE / 2, Function("atanh", argument, square)),
        ]
        return scaled(own, -1 / p)

    def written(self, write: Callable[[Expression], Expression]) -> tuple[Expression, Expression]:
        w, rest, other = (self.variable, *map(self._line_to, (self.at_one, self.at_reciprocal)))
        sides = {"c": write(short(rest)), "d": write(short(other))}
        if self.at_one is None:
            tangent = square_root(write(short(w / rest)))
            return collect(call("atan", tangent)), filled("2*t*c*sqrt(d)", t=tangent, **sides)
        sine = square_root(write(short(w)))
        return collect(call("asin", sine)), filled("2*s*sqrt(c)*sqrt(d)", s=sine, **sides)

    def normal_scale(self, radicand_slope: Expression, radicand_value: Expression) -> Expression:
        return 4 * super().normal_scale(radicand_slope, radicand_value)


@dataclass(frozen=True)
class OneComplexPair(Form):
    """w = tan(φ/2)² is 0 and infinite at the real roots, and has the modulus 1 at the others (Byrd and Friedman 239,
    259 and 260). So P = w*Q, where Q = 1 + 2*(1 - 2*m)*w + w**2. φ runs from 0 to π over one whole interval."""

    quadratic: Expression  # Q, in x
    spelling: Expression  # of w, which may hold a modulus

    def of_variable(self) -> Terms:
        return [(ONE, FIRST), (-2 * ONE, SECOND), (2 / (1 + self.spelling), ROOT)]

    def of_pole(self, p: Expression, read: Reader) -> Terms:
        """For p > 0, Π and the inverse tangent would each have a false pole at 1/p. DLMF 19.7.8 then changes the
        characteristic, and the sum of the two logarithms has only the true pole."""
        w, m = self.variable, self.m
        if together(p + 1) is ZERO:
            return [(ONE / 2, FIRST), (ONE / 2, Function("atan", 2 / self.quadratic, m))]
        n, cosine = (1 + p) ** 2 / (4 * p), (1 - p) / (1 + p)
        if (read(p) or 0) > 0:
            inverse = Function("atanh", 2 / ((1 + p) * (1 + w) * (p + w) / (2 * p) - 4 * m * w), n - m)
            own = [(ONE, FIRST), (-cosine, Function("elliptic_pi", m / n)), (ONE, inverse)]
        else:
            inverse = Function("atan", 2 / self.quadratic, m - n)
            own = [(1 - cosine, FIRST), (cosine, Function("elliptic_pi", n)), (ONE, inverse)]
        return scaled(own, -1 / (2 * p))

    def written(self, write: Callable[[Expression], Expression]) -> tuple[Expression, Expression]:
        tangent, quadratic = square_root(w := write(self.spelling)), write(short(self.quadratic))
        total = distribute(1 + w) if calls(w, "Abs", "sign") else write(short(1 + self.variable))
        # The sum stands below the line, since SymPy multiplies out a complex one in the numerator of a real part.
        text = "t*v*sqrt(q/v**2)" if Signs().is_real(total) else "t*q/(v*sqrt(q/v**2))"
        return filled("2*atan(t)", t=tangent), filled(text, t=tangent, v=total, q=quadratic)


@dataclass(frozen=True)
class Tangent(Form):
    """P = 2*w*(1 + w**2), with φ = atan(w) - π/4 and m = 2. For w = tan(x), the amplitude is the angle itself."""

    def of_variable(self) -> Terms:
        return [(-ONE, SECOND), (self.variable / (1 + self.variable**2), ROOT)]

    def written(self, write: Callable[[Expression], Expression]) -> tuple[Expression, Expression]:
        w = write(self.variable)
        return filled("atan(w) - pi/4", w=w), filled("(1 + w**2)*sqrt(2*w/(1 + w**2))", w=w)

    def normal_scale(self, radicand_slope: Expression, radicand_value: Expression) -> Expression:
        return 2 * super().normal_scale(radicand_slope, radicand_value)


@dataclass(frozen=True)
class TwoComplexPairs(Form):
    """w = tan(φ), and P = (1 + w**2)*(1 + (1 - m)*w**2) (Byrd and Friedman 267).

    The amplitude is the arctangent of a line plus a constant, so it does not jump at the pole of w.
    """

    amplitude: Expression
    sides: tuple[Expression, Expression]  # sin(φ) and cos(φ) times one common factor, which are lines in x

    @property
    def rate(self) -> Expression:
        sine, cosine = self.sides
        return short(derivative(sine, "x") * cosine - sine * derivative(cosine, "x")) / cosine**2

    def of_pole(self, p: Expression, read: Reader) -> Terms:
        """As for one complex pair, two logarithms are joined so that only the true pole is left."""
        (sine, cosine), m = self.sides, self.m
        level, norm = (1 + (1 - m) * p**2) / (1 + p**2), sine**2 + cosine**2
        height = level - m * p * (sine - p * cosine) * cosine / (norm * (1 + p**2))
        inverse = Function("atanh", cosine**2 / (norm * height), level)
        third = Function("elliptic_pi", m * p**2 / (1 + p**2))
        return [(-1 / p, FIRST), (1 / (p * (1 + p**2)), third), (-1 / (1 + p**2), inverse)]

    def of_double_pole(self, p: Expression, read: Reader) -> Terms:
        """Returns ∫dF/(w - p)**2, from the derivative of Y/(w - p)."""
        (sine, cosine), k = self.sides, 1 - self.m
        root = -(cosine + p * sine) * cosine**2 / ((sine**2 + cosine**2) * (sine - p * cosine))
        own = [(root, ROOT), (-ONE, SECOND), (-k * p**2, FIRST)]
        simple = scaled(self.of_pole(p, read), -p * (1 + k + 2 * k * p**2))
        return scaled([*own, *simple], 1 / ((1 + p**2) * (1 + k * p**2)))

    def written(self, write: Callable[[Expression], Expression]) -> tuple[Expression, Expression]:
        sine, cosine = self.sides
        norm = short(sine**2 + cosine**2)
        root = filled("n*sqrt(d)/c**2", n=norm, d=together(1 - self.m * sine**2 / norm), c=cosine)
        return write(self.amplitude), write(root)

    def normal_scale(self, radicand_slope: Expression, radicand_value: Expression) -> Expression:
        return 1 / (composed(collect(self.rate), self.zero) ** 2 * radicand_value)


def with_side(expression: Expression, side: Expression) -> Expression:
    """Returns a constant with the sign in place of `SIDE`, and of the first degree in it if that is shorter."""
    if SIDE.label not in expression.symbols:
        return together(expression)
    plus, minus = (together(replaced(collect(expression), {SIDE: each})) for each in (ONE, -ONE))
    if plus is minus:
        return plus
    line = together((plus + minus) / 2) + side * together((plus - minus) / 2)
    return min(together(replaced(collect(expression), {SIDE: side})), collect(line), key=lambda each: each.size)
