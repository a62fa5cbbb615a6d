"""Reads an integrand as a weight whose moments are products of gamma functions, such as sin(x)**a * cos(x)**b,
times functions of products of the weight's two bases.

To read an integrand with `Factors`, we write the bases as x**A and x**B, and the wave exp(I*x) or exp(x) as x**W. The
coefficients of those three symbols in an exponent then tell the powers of the bases, and the frequency.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from symint.core.algebra.shapes import linear_coefficient, varies, varying_nodes
from symint.core.expression import (
    IMAGINARY_UNIT,
    INFINITY,
    ONE,
    PI,
    ZERO,
    Call,
    Expression,
    Sum,
    X,
    add,
    call,
    fold,
    number,
    substitute,
    symbol,
    terms_of,
)
from symint.core.expression.angles import CIRCULAR, HYPERBOLIC, Family, add_angles, family_of, in_sines
from symint.core.expression.collecting import collect, distribute, expand, looks_negative, recollect
from symint.core.expression.derivative import derivative
from symint.core.expression.formulas import formula
from symint.reasoning.calculus.barnes import S
from symint.reasoning.calculus.cases import EPSILON, FAILS, Case, UndecidedError
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.integrals import Integral, at
from symint.reasoning.calculus.mellin.kernels import (
    MAX_TERMS,
    Factors,
    Kernel,
    monomials,
    powers_apart,
    spellings,
)

MAX_POWER = 8  # of a base that is written as a sum of waves

_A, _B, _W = _AXES = symbol("first'"), symbol("second'"), symbol("wave'")
_Y = symbol("y'")  # stands for x in the parts that are rewritten already
_RIGHT_ANGLE = collect(PI / 2)


class _Weight(NamedTuple):
    """The second base to the power `degrees[1]` is 1, plus `sign` times the first to the power `degrees[0]`."""

    ends: tuple[Expression, Expression]
    family: Family | None  # without one, the bases are x and 1 - x**degrees[0]
    degrees: tuple[int, int]
    sign: int = -1


_WEIGHTS = (
    _Weight((ZERO, _RIGHT_ANGLE), CIRCULAR, (2, 2)),
    _Weight((ZERO, PI), CIRCULAR, (2, 2)),
    _Weight((ZERO, INFINITY), HYPERBOLIC, (2, 2), 1),
    _Weight((ZERO, ONE), None, (1, 1)),
    _Weight((ZERO, ONE), None, (2, 1)),
)
# The integrals of powers, and of powers with waves (DLMF 5.12).
_BETA = "gamma((a + 1)/p)*gamma(b)/(p*gamma((a + 1)/p + b))"
_HYPERBOLIC = "gamma((a + 1)/2)*gamma(-(a + b)/2)/(2*gamma((1 - b)/2))"
_CIRCULAR_WAVE = "pi*2**(-e - 1)*gamma(e + 1)/(gamma((e + w)/2 + 1)*gamma((e - w)/2 + 1))"  # cos(x)**e*cos(w*x)
_COSH_WAVE = "2**(-e - 2)*gamma((w - e)/2)*gamma((-w - e)/2)/gamma(-e)"  # cosh(x)**e*cosh(w*x)
_SINH_WAVE = "2**(-e - 1)*gamma((-w - e)/2)*gamma(e + 1)/gamma((e - w)/2 + 1)"  # sinh(x)**e*exp(w*x)


class Core(NamedTuple):
    """A term without its constant and its wave."""

    first: Expression  # the exponent of the first base
    second: Expression
    kernels: tuple[Kernel, ...]
    logarithm: Expression | None  # the axis of a base whose logarithm is a factor


class Moment(NamedTuple):
    """`factor` times the integral of the core against a weight and a wave, whose moments have the formula `text`."""

    factor: Expression
    core: Core
    text: str
    frequency: Expression
    weight: _Weight

    @property
    def is_beta(self) -> bool:
        return self.text is _BETA

    @property
    def exponents(self) -> tuple[Expression, Expression]:
        """Those of the two bases. For a logarithm, EPSILON is added to one, and the caller differentiates by that."""
        a, b, _, logarithm = self.core
        return a + EPSILON if logarithm is _A else a, b + EPSILON if logarithm is _B else b

    def beside(self, kernel: Kernel | None) -> Expression:
        """Returns the integral of the weight times v**-S, where v is the kernel's product of the bases, or 1."""
        (a, b), (degree, other) = self.exponents, self.weight.degrees
        if kernel:
            p, q = powers_of_bases(kernel)
            a, b = a - p * S, b - q * S
        own = (b + 1) / other if self.is_beta else b
        return formula(self.text, a=a, b=own, e=a + b, w=self.frequency, p=number(degree))


def readings(integral: Integral, case: Case) -> Iterator[list[Moment]]:
    """Yields the ways to write the integral as a sum of moments.

    Each is exact if every base of a root or a logarithm in the integrand keeps one sign between the limits.
    """
    for weight in (each for each in _WEIGHTS if each.ends == integral.ends and _is_apt(each, integral.integrand)):
        with suppress(*FAILS):
            in_bases = _in_bases(integral.integrand, weight)
            for form in (in_bases, *spellings(in_bases, case)):
                with suppress(*FAILS):
                    cores = _cores(_with_complements(form, weight), weight, case)
                    yield [each for core, waves in cores.items() for each in _terms(core, waves, weight, case)]


def powers_of_bases(kernel: Kernel) -> tuple[Expression, Expression]:
    first, second, _ = _coordinates(kernel.power)
    return first, second


def _is_apt(weight: _Weight, integrand: Expression) -> bool:
    parts = varying_nodes(integrand)
    if weight.family:
        return any(family_of(node) is weight.family for node in parts)
    return any(isinstance(node, Call) for node in parts) and any(isinstance(node, Sum) for node in parts)


def _in_bases(integrand: Expression, weight: _Weight) -> Expression:
    if (family := weight.family) is None:
        return powers_apart(at(integrand, X**_A))
    unit = ONE if family is HYPERBOLIC else IMAGINARY_UNIT

    def wave(rate: Expression) -> Expression:
        return _Y ** expand(rate * _W)

    def sine_and_cosine(own: Family, rate: Expression) -> tuple[Expression, Expression]:
        if own is family and rate in (ONE, number(2)):
            first, second = _Y**_A, _Y**_B
            return (first, second) if rate is ONE else (2 * first * second, 1 + 2 * own.sign * first**2)
        turn = IMAGINARY_UNIT if own is CIRCULAR else ONE
        rising, falling = wave(turn * rate / unit), wave(-turn * rate / unit)
        return (rising - falling) / (2 * turn), (rising + falling) / 2

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        node = recollect(node, arguments)
        if not (isinstance(node, Call) and varies(node) and ((own := family_of(node)) or node.label == "exp")):
            return node
        line = add(*filter(varies, terms_of(angle := expand(node.argument))))
        if (rate := linear_coefficient(line)) is None or _Y.label in rate.symbols:
            raise UndecidedError
        rest = distribute(angle - line)
        if own is None:
            return collect(wave(rate / unit) * call("exp", rest))
        (sine, cosine), (other_sine, other_cosine) = sine_and_cosine(own, rate), add_angles(own, [rest])
        if node.label == own.sine:
            return collect(sine * other_cosine + cosine * other_sine)
        return collect(cosine * other_cosine + own.sign * sine * other_sine)

    if varies(found := fold(in_sines(integrand), visit)):
        raise UndecidedError
    return powers_apart(collect(substitute(found, {_Y.label: X})))


def _with_complements(form: Expression, weight: _Weight) -> Expression:
    """Writes each sum such as 1 - sin(x)**2 as a power of the other base, and takes logarithms of products apart."""
    first, second = (distribute(axis * degree) for axis, degree in zip((_A, _B), weight.degrees, strict=True))
    rules = ((first, weight.sign, second, 1), (second, -1, first, -weight.sign))

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        node = recollect(node, arguments)
        with suppress(UndecidedError):
            if node.label == "log" and varies(node) and len(found := monomials(node.arguments[0])) == 1:
                ((power, scale),) = found.items()
                return collect(call("log", scale) + power * call("log", X))
            if isinstance(node, Sum) and varies(node) and len(found := monomials(node)) == 2:
                for power, scale in found.items():
                    for step, sign, image, factor in rules:
                        if expand(found.get(distribute(power + step), ZERO) - sign * scale) is ZERO:
                            return collect(factor * scale * X ** (power + image))
        return node

    return expand(powers_apart(fold(form, visit)), "x")


def _coordinates(exponent: Expression) -> list[Expression]:
    return [expand(derivative(exponent, axis.label)) for axis in _AXES]


def _cores(form: Expression, weight: _Weight, case: Case) -> dict[Core, dict[Expression, Expression]]:
    """Returns the coefficient of each wave, by its frequency, for each product of the other factors."""
    if len(waiting := list(terms_of(form))) > MAX_TERMS:
        raise UndecidedError
    cores = defaultdict[Core, dict[Expression, Expression]](dict)
    parsed = [Factors(term, (ZERO, INFINITY), case) for term in waiting]
    has_waves = any(_W.label in each.power.symbols for each in parsed)
    for term in parsed:
        if term.logarithms > 1 or term.own_logarithms or any(_W.label in each.power.symbols for each in term.kernels):
            raise UndecidedError
        if _W.label in term.constant.symbols:  # The logarithm of a wave is x itself, which has no moments here.
            raise UndecidedError
        a, b, rate = _coordinates(term.power)
        waves: Expression = X**rate
        if has_waves:
            (a, b), factor = _as_waves([a, b], term.kernels, weight)
            waves *= factor
        slopes = zip((_A, _B), _coordinates(term.constant), strict=False) if term.logarithms else ()
        logarithms: list[tuple[Expression | None, Expression]] = [each for each in slopes if each[1] is not ZERO]
        for axis, constant in logarithms or [(None, term.constant)]:
            known = cores[Core(a, b, tuple(term.kernels), axis)]
            for frequency, share in monomials(waves).items():
                known[frequency] = expand(known.get(frequency, ZERO) + share * constant)
    return cores


def _as_waves(
    exponents: list[Expression], kernels: list[Kernel], weight: _Weight
) -> tuple[list[Expression], Expression]:
    """Returns the exponents that are left, and waves in place of small whole powers of bases that no kernel has."""
    sine = (X - 1 / X) / (2 * IMAGINARY_UNIT if weight.family is CIRCULAR else 2)
    waves: Expression = ONE
    for index, base in enumerate((sine, (X + 1 / X) / 2)):
        is_free = not any(_AXES[index].label in each.power.symbols for each in kernels)
        if is_free and exponents[index].label in range(1, MAX_POWER):
            waves, exponents[index] = waves * base ** exponents[index], ZERO
    return exponents, waves


def _terms(core: Core, waves: dict[Expression, Expression], weight: _Weight, case: Case) -> Iterator[Moment]:
    used = [_coordinates(each.power) for each in core.kernels]
    has_first, has_second = (
        core[index] is not ZERO or core.logarithm is _AXES[index] or any(each[index] is not ZERO for each in used)
        for index in range(2)
    )
    if (has_first and has_second and waves.keys() != {ZERO}) or (has_second and weight.ends[1] is PI):
        raise UndecidedError
    for rate in dict.fromkeys(distribute(-each) if looks_negative(each) else each for each in waves):
        rising, falling = waves.get(rate, ZERO), ZERO if rate is ZERO else waves.get(distribute(-rate), ZERO)
        for factor, text, frequency in _moments(rate, rising, falling, has_first, weight):
            if (factor := simplify(expand(factor), case)) is not ZERO:
                if not text:
                    raise UndecidedError
                yield Moment(factor, core, text, frequency, weight)


def _moments(
    rate: Expression, rising: Expression, falling: Expression, has_first: bool, weight: _Weight
) -> list[tuple[Expression, str, Expression]]:
    """Returns factors, with the moments and frequencies, for the waves of one frequency and its negative."""
    even, odd = rising + falling, expand(rising - falling)
    if rate is ZERO:
        return [(even * (2 if weight.ends[1] is PI else 1), _HYPERBOLIC if weight.sign > 0 else _BETA, ZERO)]
    if weight.family is HYPERBOLIC and has_first:
        return [(rising, _SINH_WAVE, rate), (falling, _SINH_WAVE, distribute(-rate))]
    if not has_first and weight.ends[1] is not PI:
        if odd is not ZERO:
            raise UndecidedError
        return [(even, _COSH_WAVE if weight.sign > 0 else _CIRCULAR_WAVE, rate)]
    # Seen from pi/2, the sine is a cosine. Only the even part of the wave about that place has moments.
    even, odd = (
        expand(formula(text, e=even, o=odd, t=PI * rate / 2))
        for text in ("e*cos(t) + I*o*sin(t)", "o*cos(t) + I*e*sin(t)")
    )
    return [(even * (2 if weight.ends[1] is PI else 1), _CIRCULAR_WAVE, rate)] + [(odd, "", rate)] * (
        weight.ends[1] is not PI
    )
