"""The integral of a function from the table of Mellin transforms against a second function, whose transform is known.

Each theorem here gives a Mellin-Barnes integral of the two transforms, and checks its own hypotheses.

- Parseval's formula needs one transform that decays exponentially. Its inversion integral may then be exchanged with
  the other function's integral, whose partial integrals grow at most as a power of S. Beside a wave, a power that is
  cut off at 1 will also do: its transform falls faster than any given power, once its exponent is large enough.
- A series is integrated term by term if the other function has all higher moments, and Tonelli's theorem applies.
- Two Bessel functions give the integral of Weber and Schafheitlin (DLMF 10.22.56).

The formula is first true where the two strips overlap, which they do for some orders and powers. Both of its sides are
meromorphic in those, so it stays true wherever the integral converges, and gives Hadamard's finite part elsewhere.
"""

from collections.abc import Sequence
from typing import NamedTuple

from symint.core.expression import ZERO, Expression
from symint.core.expression.collecting import collect
from symint.reasoning.calculus.barnes import S
from symint.reasoning.calculus.cases import Case, UndecidedError
from symint.reasoning.calculus.constants import real_and_imaginary
from symint.reasoning.calculus.mellin.kernels import CUTOFFS, Kernel
from symint.reasoning.calculus.mellin.table import BINOMIAL, EXPONENTIAL
from symint.verification.values.theorems.slater import along_the_path, on_the_left
from symint.verification.values.theorems.strips import Strip, are_positive, is_positive

_BESSEL = ("besselj", "bessely", "sin", "cos")


class Transformed(NamedTuple):
    """A function, by its transform in S."""

    transform: Expression
    strip: Strip
    is_real: bool = True  # whether it is taken along the positive axis, and not along another ray

    @classmethod
    def of(cls, kernel: Kernel, transform: Expression, case: Case) -> "Transformed | None":
        """Returns None if the kernel has no transform: it grows, or has a singularity that is not integrable."""
        strip = Strip.of(transform)
        if is_positive(kernel.scale, case):
            if strip.decay < 0 or (strip.decay == strip.excess == 0 and not are_positive([-strip.order], case)):
                return None
            return cls(transform, strip.with_its_wave() if strip.oscillates else strip)
        if kernel.name != EXPONENTIAL or (side := case.sign(real_and_imaginary(kernel.scale, case)[0])) < 0:
            return None
        case.exclude(kernel.scale)
        return cls(transform, strip if side else strip._replace(decay=strip.decay * 0).with_its_wave(), False)


class Term(NamedTuple):
    """An integral converges to `value` if the real part of each of `gaps` is positive."""

    value: Expression
    gaps: Sequence[Expression]


def alone(kernel: Kernel, s: Expression, case: Case) -> Term:
    """Returns the integral of x**(s - 1) times the kernel over the half line."""
    if (found := Transformed.of(kernel, kernel.of_u(S), case)) is None:
        raise UndecidedError
    place = s / kernel.power
    gaps = [*(place - low for low in found.strip.lower), *(high - place for high in found.strip.upper)]
    return Term(collect(kernel.transform(s, case)), gaps)


def convolved(first: Kernel, second: Kernel, s: Expression, case: Case) -> Term:
    """Returns the integral of x**(s - 1) times two kernels over the half line."""
    side = case.sign(first.power)
    # The first kernel's own variable is x**power, so S stands for s/power in its transform.
    other = Transformed.of(second, second.transform(s - first.power * S, case), case) if side else None
    if other is None:
        raise UndecidedError
    own = Transformed.of(first, first.of_u(S), case)
    if own and own.is_real and other.is_real and own.strip.decay == 0:
        if other.strip.decay > 0 or (own.strip.oscillates and second.name in CUTOFFS.values()):
            return Term(along_the_path(own.transform * other.transform, case), own.strip.gaps(other.strip))
        if first.name in _BESSEL and second.name in _BESSEL and own.strip.excess + other.strip.excess == 0:
            gaps = [*own.strip.gaps(other.strip), -own.strip.order - other.strip.order]
            return Term(along_the_path(own.transform * other.transform, case), gaps)
    return against(first, other, case)


def against(kernel: Kernel, other: Transformed, case: Case) -> Term:
    """Returns the integral of a kernel of u against a measure, of which `other` gives the integral of u**-S."""
    own = Transformed.of(kernel, transform := kernel.of_u(S), case)
    if own and own.is_real and other.is_real and own.strip.decay > 0:
        return Term(along_the_path(transform * other.transform, case), own.strip.gaps(other.strip))
    strip = Strip.of(transform)
    has_whole_powers = kernel.is_series or kernel.name in (EXPONENTIAL, BINOMIAL)
    if other.strip.lower or strip.excess < 0 or not (has_whole_powers or is_positive(kernel.scale, case)):
        raise UndecidedError
    # A series of radius 1 is summed only if the moments of the measure's modulus grow as its own do. That is so unless
    # it oscillates as it decays. If the series converges everywhere, a further geometric factor does no harm.
    is_steady = other.is_real and other.strip.decay == -other.strip.excess
    if strip.excess + other.strip.excess == 0 and not is_steady:
        raise UndecidedError
    gaps = [high - low for low in strip.lower for high in other.strip.upper]
    return Term(on_the_left(transform * other.transform, case), gaps)


NOTHING = Term(ZERO, [ZERO])  # A power alone never converges on the half line, and its finite part is zero.
