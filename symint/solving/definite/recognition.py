"""Guesses a closed form from digits, by integer relations with constants that the integral suggests."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product

from flint import acb, arb

from symint.budget import check_time
from symint.core.expression import (
    IMAGINARY_UNIT,
    INFINITIES,
    ONE,
    ZERO,
    Call,
    Expression,
    Number,
    Power,
    add,
    multiply,
    nodes,
    number,
)
from symint.core.expression.collecting import collect
from symint.core.expression.formulas import formula
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import to_primitives
from symint.core.expression.values import primes
from symint.core.numerics.balls import value_at
from symint.core.numerics.precision import precision
from symint.core.numerics.relations import integer_relation
from symint.reasoning.calculus.integrals import Integral, at

MAX_SUGGESTED, MAX_BASIS = 5, 16
MAX_EXPONENT_DENOMINATOR = 12

_FACTORS = "2, 3, 5, 7, pi, exp(1), gamma(1/4), gamma(1/3), log(2), 1 + sqrt(2), Catalan, zeta(3)"
# Constants that turn up together. The later ones are those of logarithms and their integrals, by weight.
_FAMILIES = (
    "1, pi, log(2), log(3)",
    "1, pi, log(2), pi**2, pi*log(2), log(2)**2, Catalan",
    "1, EulerGamma, log(2), log(pi), log(3), pi, log(gamma(1/4))",
    "1, pi, sqrt(3)*pi, sqrt(2)*pi, log(2), log(3), sqrt(2), sqrt(3), sqrt(2)*log(1 + sqrt(2)), log(1 + sqrt(2))",
    "1, pi**2, pi**3, zeta(3), pi**2*log(2), pi*log(2)**2, log(2)**3, pi*Catalan, Catalan*log(2)",
    "1, pi, pi**2, pi**3, zeta(3), log(2), pi*log(2), log(2)**2, pi**2*log(2), log(2)**3, Catalan, pi*Catalan",
    "1, pi**2, pi**4, zeta(3), pi*zeta(3), pi**3*log(2), pi**2*log(2)**2, log(2)**4, zeta(3)*log(2), polylog4(1/2)",
    "pi**2, pi**4, pi**5, pi**6, zeta(3), zeta(5), pi**2*zeta(3), zeta(3)**2, pi**4*log(2)",
    "1, pi**2, EulerGamma**2, EulerGamma, EulerGamma*log(2), log(2)**2, log(2)*log(3), log(3)**2, polylog2(1/3)",
    "1, sqrt(2), sqrt(3), sqrt(5), sqrt(6), log(2), log(3), log(5), "
    "log(1 + sqrt(2)), log(2 + sqrt(3)), log(1 + sqrt(5))",
    "1, pi, 1/pi, 1/pi**2, zeta(3)/pi**2, Catalan/pi, log(2), log(2)/pi, log(pi)",
    "1, exp(1), exp(-1), exp(2), exp(-2), sqrt(exp(1)), exp(-1/2)",
    "pi**2, log(2)**2, log(1 + sqrt(2))**2, log((1 + sqrt(5))/2)**2, "
    "pi*log(2), pi*log(1 + sqrt(2)), pi*log(2 + sqrt(3)), Catalan",
    "pi**2, pi*log(3), pi*log(2), sqrt(3)*pi*log(3), sqrt(3)*pi*log(2), "
    "polygamma(1, 1/3), sqrt(3)*polygamma(1, 1/3), sqrt(3)*pi**2",
)
_SCALES = ("1", "pi", "sqrt(pi)", "pi**2", "sqrt(2)", "sqrt(3)", "sqrt(2)*pi", "sqrt(3)*pi", "sqrt(2*pi)")


def _listed(text: str) -> list[Expression]:
    return list(formula(f"Max({text})").arguments)


def closed_forms(value: acb, bits: int, integral: Integral) -> Iterator[Expression]:
    """Yields guesses at a value that is known to so many bits, the plainest first.

    A real or an imaginary part is taken to be zero only if its ball is exactly zero.
    """
    guesser = _Guesser(bits, integral)
    if any(part.contains(0) and not part.is_zero() for part in (value.real, value.imag)):
        return
    real, imaginary = (iter([ZERO]) if part.is_zero() else guesser.guesses(part) for part in (value.real, value.imag))
    if (height := next(imaginary, None)) is not None:
        yield from (collect(guess + IMAGINARY_UNIT * height) for guess in real)


class _Guesser:
    def __init__(self, bits: int, integral: Integral) -> None:
        self._bits, self._suggested = bits, _suggested(integral)

    def guesses(self, value: arb) -> Iterator[Expression]:
        families, scales = list(map(_listed, _FAMILIES)), list(map(formula, _SCALES))
        own = self._suggested
        families[2:2] = [[*families[0], *own], [multiply(a, b) for a in scales[:2] for b in (ONE, *own)]] if own else []
        yield from filter(None, (self._sum(value, [ONE]), self._product(value)))
        bases = ([scale * each for each in basis] for scale, basis in product(scales, families))
        yield from filter(None, (self._sum(value, basis) for basis in bases))
        yield from self._surds(value)

    def _ball(self, constant: Expression) -> arb:
        return value_at(to_primitives(constant), {}, self._bits + 64).real

    def _relation(self, numbers: Sequence[arb]) -> list[Fraction] | None:
        """The first number's coefficients in the others."""
        check_time()
        weights = integer_relation(numbers, self._bits - 8)
        return [Fraction(-weight, weights[0]) for weight in weights[1:]] if weights else None

    def _sum(self, value: arb, basis: list[Expression]) -> Expression | None:
        basis = list(dict.fromkeys(map(collect, basis)))[:MAX_BASIS]
        weights = self._relation([value, *map(self._ball, basis)])
        return add(*(weight * each for weight, each in zip(weights, basis, strict=True) if weight)) if weights else None

    def _product(self, value: arb) -> Expression | None:
        factors = _listed(_FACTORS)
        with precision(self._bits + 64):
            exponents = self._relation([abs(each).log() for each in (value, *map(self._ball, factors))])
        if not exponents or any(each.denominator > MAX_EXPONENT_DENOMINATOR for each in exponents):
            return None
        powers = (factor**exponent for factor, exponent in zip(factors, exponents, strict=True) if exponent)
        return multiply(*powers) * (1 if value > 0 else -1)

    def _surds(self, value: arb) -> Iterator[Expression]:
        """A multiple of a root, a logarithm or an arctangent of a quadratic irrational."""
        for scale in map(
            formula,
            ("1", "pi", "pi/2", "pi/4", "2*pi", "2", "1/2", "1/4", "sqrt(2)", "sqrt(2)/2", "1/sqrt(3)", "2/sqrt(3)"),
        ):
            for outer, inverse in (
                ("u", arb.__pos__),
                ("sqrt(u)", lambda u: u * u),
                ("log(u)", arb.exp),
                ("atan(u)", arb.tan),
            ):
                with precision(self._bits + 64):
                    inner = inverse(abs(value) / self._ball(scale))
                    found = self._relation([inner * inner, inner, arb(1)]) if 1e-6 < abs(inner) < 1e6 else None
                if found:
                    root = number(found[0] ** 2 + 4 * found[1]) ** Fraction(1, 2)
                    roots = [(found[0] + side * root) / 2 for side in (1, -1)]
                    nearest = min(roots, key=lambda each: float(abs(self._ball(each) - inner)))
                    yield scale * formula(outer, u=nearest) * (1 if value > 0 else -1)


def _suggested(integral: Integral) -> list[Expression]:
    """The constants in the integrand and at the limits, and the logarithms and roots of its primes."""
    found: list[Expression] = []
    at_ends = []
    for node in nodes(integral.integrand):
        if isinstance(node, Call) and "x" in node.symbols:
            for end in (end for end in integral.ends if end not in INFINITIES):
                with suppress(*GIVES_UP):
                    at_ends.append(at(node, end))
    parts = list(nodes(integral.integrand, *at_ends, *integral.ends))
    found += [node for node in parts if isinstance(node, Call | Power) and not node.symbols]
    wholes = {
        prime
        for node in parts
        if isinstance(node, Number) and node.label
        for prime, _ in primes(abs(Fraction(node.label)))
    }
    large = sorted((prime for prime in wholes if prime.label > 3), key=lambda prime: prime.label)
    found += [formula(text, u=prime) for prime in large for text in ("log(u)", "sqrt(u)")]
    balls = ((each, value_at(to_primitives(each), {}, 64)) for each in dict.fromkeys(found))
    return [each for each, ball in balls if ball.is_finite() and ball.imag.is_zero() and not ball.contains(0)][
        :MAX_SUGGESTED
    ]
