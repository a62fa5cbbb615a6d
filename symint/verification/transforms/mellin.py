"""The Mellin transform."""

from fractions import Fraction

from symint.budget import at_most
from symint.core.algebra.shapes import calls, varying_nodes
from symint.core.expression import (
    INFINITY,
    ZERO,
    Call,
    Expression,
    Power,
    Sum,
    X,
    fold,
    number,
    rebuild,
    split_exponent,
)
from symint.core.expression.collecting import collect, distribute, split_constant
from symint.verification.transforms.images import Domain, Image
from symint.verification.transforms.linearity import by_linearity, without_special_points

# The first case that is tried has its parameters near 3/2, where convergence may be hard to decide. So the exponent
# is also written as a fraction of the parameter, which moves that case towards zero.
_SLOPES: tuple[Fraction, ...] = (Fraction(1), Fraction(1, 5))
_SLOW_WAVES = ("besselj", "bessely", "Ci", "Si")  # their strips are narrow


def mellin(function: Expression, domain: Domain) -> Image | None:
    """A sum is first taken whole, since it may have a strip although the strips of its terms do not meet."""
    constant, rest = split_constant(function := collect(function), X)
    with at_most(0.6 if isinstance(rest, Sum) else 1):
        if image := _of_term(rest, domain):
            return without_special_points(image, domain).times(constant)
    return by_linearity(function, domain, _of_term) if isinstance(rest, Sum) else None


def _of_term(term: Expression, domain: Domain) -> Image | None:
    """If its functions all take multiples of one power of x, that power becomes the variable."""
    arguments = (node.arguments[-1] for node in varying_nodes(term) if isinstance(node, Call))
    powers = {split_exponent(split_constant(each, X)[1]) for each in arguments}
    base, count = powers.pop() if len(powers) == 1 else (X, 1)
    stretch = 1 / Fraction(count if base is X else 1)

    def visit(node: Expression, parts: list[Expression]) -> Expression:
        if isinstance(node, Power) and node.base is X:
            return X ** distribute(stretch * parts[1])
        return X**stretch if node is X else rebuild(node, parts)

    plain, s = fold(term, visit), domain.to
    slopes = _SLOPES[::-1] if calls(term, *_SLOW_WAVES) else _SLOPES
    bounds = (each for each in (*domain.assumptions, *domain.parts) if each.operator not in ("real", "complex"))
    if any(s.label in each.expression.symbols for each in bounds):
        slopes = (stretch,)  # The assumptions suggest a case, and need s to keep its meaning.
    for slope in slopes:
        with at_most(1 if slope == slopes[-1] else 0.8):
            if image := domain.integral(plain * X ** distribute(slope * s - 1), ZERO, INFINITY):
                moved = domain.moved(image, distribute(stretch / slope * s))
                return moved and moved.times(number(abs(stretch)))
    return None
