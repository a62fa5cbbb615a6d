"""Products of powers, taken apart as if every factor were positive.

(u*v)**p and u**p*v**p have the same logarithmic derivative, so their quotient is constant on intervals. A rule may work
on the second, and keep that quotient as a factor. The result then holds for every sign of every parameter.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import combinations
from typing import NamedTuple, TypeAlias

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, degree, is_polynomial, radicals, split_rational, varies
from symint.core.expression import (
    IMAGINARY_UNIT,
    ONE,
    ZERO,
    Call,
    Expression,
    Number,
    Sum,
    X,
    add,
    factors_of,
    multiply,
    number,
)
from symint.core.expression.collecting import (
    base_and_exponent,
    collect,
    expand,
    looks_negative,
    replaced,
    split_constant,
)
from symint.core.expression.sharing import lasting
from symint.core.expression.values import exponential_of_inverse

Powers: TypeAlias = dict[Expression, Expression]  # exponents, by their irreducible bases

UNKNOWN, ENDLESS = 5, 9  # the difficulties of what is not algebraic, and of what no rule integrates

# exp(2*f(u)) is the quotient of two lines in u, up to its sign. The first entry scales the exponent.
_LOGARITHMS = {"atanh": (ONE, ONE), "acoth": (ONE, ONE), "atan": (-IMAGINARY_UNIT, IMAGINARY_UNIT)}


@lasting
def formal_powers(product: Expression) -> Powers:
    """Returns the exponent of each irreducible base. A part that is no product of powers is a base itself."""
    found = defaultdict(list)
    for base, exponent in (pair for factor in factors_of(product) if varies(factor) for pair in _of_factor(factor)):
        found[base].append(exponent)
    totals = ((base, expand(add(*exponents))) for base, exponents in found.items())
    return {base: exponent for base, exponent in totals if exponent is not ZERO}


def _of_factor(factor: Expression) -> Iterable[tuple[Expression, Expression]]:
    base, exponent = base_and_exponent(factor)
    if varies(exponent):
        weight, inner = split_constant(exponent, X)
        if factor.label != "exp" or not (isinstance(inner, Call) and inner.label in _LOGARITHMS):
            return [(factor, ONE)]
        scale, rate = _LOGARITHMS[inner.label]
        base, exponent = collect((1 + rate * inner.argument) / (1 - rate * inner.argument)), scale * weight / 2
    elif isinstance(base, Sum):
        apart = [each for each in factors_of(together(base)) if varies(each)]
        if len(apart) == 1 and isinstance(apart[0], Sum):
            return [(apart[0], exponent)]
        return [(each, count * exponent) for part in apart for each, count in _of_cleared(part)]
    elif exponent is ONE:
        return [(base, exponent)]
    return [(each, count * exponent) for each, count in formal_powers(base).items()]


def _of_cleared(factor: Expression) -> Iterable[tuple[Expression, Expression]]:
    """Returns the bases and exponents of a factor whose denominators are cleared.

    A sum that holds a root stays whole: `together` could clear the root's denominator again, without end.
    """
    base, exponent = base_and_exponent(factor)
    is_final = isinstance(base, Sum) and is_whole(exponent) and radicals(base)
    return [(base, exponent)] if is_final else formal_powers(factor).items()


def product_of(powers: Mapping[Expression, Expression]) -> Expression:
    return collect(multiply(*(base**exponent for base, exponent in powers.items())))


def with_conjugates_joined(powers: Powers) -> Powers:
    """Joins (1 + x)**p*(1 - x)**p into (1 - x**2)**p, also where the exponents differ by a whole number."""
    joined = dict(powers)
    for first, second in combinations([base for base in powers if not is_whole(powers[base])], 2):
        is_even = together(replaced(first, {X: -X}) / second).label in (1, -1)
        if is_even and is_whole(excess := expand(powers[first] - powers[second])):
            least, other = (second, first) if excess.label > 0 else (first, second)
            square = expand(first * second)
            joined[expand(-square) if looks_negative(replaced(square, {X: ZERO})) else square] = joined.pop(least)
            joined[other] = number(abs(excess.label))
    return joined


def is_whole(exponent: Expression) -> bool:
    return isinstance(exponent.label, int)


def constant_factor(factor: Expression) -> Expression:
    """Cancels what can be cancelled in a factor that is constant on intervals."""
    spellings = dict.fromkeys([algebraic_exponentials(factor), factor])
    return min(*map(together, spellings), *spellings, key=lambda each: (varies(each), each.size))


def algebraic_exponentials(expression: Expression) -> Expression:
    """Writes exp(2*atanh(u)) and its like without the exponential."""
    images: dict[Expression, Expression] = {
        node: image for node in calls(expression, "exp") if (image := exponential_of_inverse(node.argument))
    }
    return replaced(expression, images) if images else expression


class Algebraic(NamedTuple):
    """A rational function times powers of polynomials, none of whose exponents is whole."""

    rational: Expression
    branches: Powers

    @staticmethod
    def of(integrand: Expression) -> "Algebraic | None":
        rational, rest = split_rational(integrand)
        powers = formal_powers(rest)
        if not powers or not all(map(is_polynomial, powers)):
            return None
        whole = {base: exponent for base, exponent in powers.items() if is_whole(exponent)}
        branches = {base: exponent for base, exponent in powers.items() if base not in whole}
        return Algebraic(collect(rational * product_of(whole)), branches)

    @property
    def finite_count(self) -> int:
        """Counts the finite branch points."""
        return int(sum(map(degree, self.branches)))

    @property
    def branches_at_infinity(self) -> bool:
        return not is_whole(expand(add(*(int(degree(base)) * exponent for base, exponent in self.branches.items()))))

    @property
    def branch_count(self) -> int:
        return self.finite_count + self.branches_at_infinity

    @property
    def is_elliptic(self) -> bool:
        return self.branch_count == 4 and all(
            isinstance(each, Number) and each.label.denominator == 2 for each in self.branches.values()
        )

    @property
    def has_poles(self) -> bool:
        """Whether it has poles away from the branch points."""
        powers = formal_powers(self.rational)
        return any(count.label < 0 for base, count in powers.items() if base not in self.branches)

    @property
    def has_curved_poles(self) -> bool:
        """Whether some poles, away from three or more branch points, are the roots of no line."""
        poles = (base for base, count in formal_powers(self.rational).items() if count.label < 0)
        return self.branch_count > 2 and any(degree(base) > 1 and base not in self.branches for base in poles)

    @property
    def difficulty(self) -> float:
        """Ranks the functions that the integral needs, from elementary through elliptic and 2F1 to Appell's F1."""
        if self.branch_count <= 2:
            return 0 if all(isinstance(each, Number) for each in self.branches.values()) else 1 + self.has_poles
        if self.is_elliptic:
            return 1 + self.has_poles / 2 + (self.finite_count == 4) / 4
        return self.branch_count - 1 + self.has_poles if self.branch_count + self.has_poles <= 4 else ENDLESS
