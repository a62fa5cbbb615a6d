"""Takes powers of circular or hyperbolic functions to powers of polynomials, by the substitution that needs the
simplest functions."""

from collections.abc import Iterator
from contextlib import suppress

from symint.core.algebra.polynomials import Ratio
from symint.core.algebra.quotients import as_fraction, express, rationalised, together
from symint.core.algebra.shapes import degree, is_polynomial, is_rational, radicals, varies, varying_nodes
from symint.core.expression import (
    IMAGINARY_UNIT,
    ONE,
    ZERO,
    Expression,
    X,
    call,
    factors_of,
    fold,
    multiply,
    nodes,
    number,
)
from symint.core.expression.angles import CIRCULAR, Family, family_of, in_single_angles
from symint.core.expression.collecting import base_and_exponent, collect, replaced
from symint.core.expression.limits import GIVES_UP, TooLargeError
from symint.core.expression.sharing import shared
from symint.core.expression.tidy import shorten
from symint.solving.rules.algebraic.compression import best_power, in_squares
from symint.solving.rules.formal import composed
from symint.solving.rules.moves import Context, Move, Moves, Part, filled, parts_of
from symint.solving.rules.powers import (
    ENDLESS,
    UNKNOWN,
    Algebraic,
    formal_powers,
    is_whole,
    product_of,
    with_conjugates_joined,
)

# What u stands for, and what the root y stands for; then y**2, the sine, the cosine and dx/du, in u (as x) and y.
_SUBSTITUTIONS = (
    ("{1}(x)", "{0}(x)", "k*x**2 - k", "y", "x", "k/y"),
    ("{0}(x)", "{1}(x)", "1 + k*x**2", "x", "y", "1/y"),
    ("{2}(x)", "1/{1}(x)", "1 - k*x**2", "x/y", "1/y", "1/y**2"),
    ("1/{1}(x)", "{2}(x)", "k - k*x**2", "y/x", "1/x", "-k/(x*y)"),
    ("1/{0}(x)", "1/{2}(x)", "x**2 + k", "1/x", "y/x", "-1/(x*y)"),
    ("1/{2}(x)", "1/{0}(x)", "x**2 - k", "1/y", "x/y", "-1/y**2"),
    ("I*{2}(x)", "1/{1}(x)", "1 + k*x**2", "-I*x/y", "1/y", "-I/y**2"),
    ("{2}(x/2)", "1", "1", "2*x/(1 - k*x**2)", "(1 + k*x**2)/(1 - k*x**2)", "2/(1 - k*x**2)"),
)
_BY_COSINE, _BY_SINE, *_, _BY_HALF_TANGENT = _SUBSTITUTIONS
_BY_HALF_SINE = ("sinh(x/2)", "cosh(x/2)", "1 + x**2", "2*x*y", "1 + 2*x**2", "2/y")
_BY_EXPONENTIAL = ("exp(x)", "1", "1", "(x - 1/x)/2", "(x + 1/x)/2", "1/x")


def by_the_simplest_curve(integrand: Expression, context: Context) -> Moves:
    """u = cos(x), sin(x), tan(x), a reciprocal of one, or tan(x/2), for a rational function of these times powers whose
    exponents are not whole. A factor that is constant on intervals makes up for the signs."""
    if (best := _simplest(integrand, context.samples.integrand.symbols == {"x"})) and best[0] < ENDLESS:
        yield best[1]


def beyond_elementary(integrand: Expression, context: Context) -> Moves:
    """The same, where no choice leaves an elementary curve."""
    if (
        (best := _simplest(integrand, context.samples.integrand.symbols == {"x"}))
        and 1 <= best[0] < UNKNOWN
        and best[0] % 1 < 0.5
    ):
        yield best[1]


@shared
def _simplest(integrand: Expression, is_numeric: bool) -> tuple[float, Move] | None:
    """Returns the least difficulty that any substitution leaves, and the move that makes that substitution.

    `is_numeric` says that the whole problem has no parameters. An elliptic integral must then hold no `I`.
    """
    found = [node for node in varying_nodes(integrand) if family_of(node)]
    if not found or fold(integrand, lambda node, inner: node is X or any(inner), dict.fromkeys(found, False)):
        return None
    roots = multiply(*(each for each in factors_of(integrand) if not is_whole(base_and_exponent(each)[1])))
    if not varies(roots) or not (family := family_of(found[0])):
        return None
    hyperbolic = [] if family is CIRCULAR else [_BY_EXPONENTIAL, *[_BY_HALF_SINE] * is_numeric]
    smooth, choices = [_BY_SINE, _BY_HALF_SINE if _BY_HALF_SINE in hyperbolic else _BY_COSINE], []
    for rank, row in enumerate([*_SUBSTITUTIONS, *hyperbolic]):
        if "I" not in row[0] or IMAGINARY_UNIT in nodes(roots):
            with suppress(*GIVES_UP):
                if parts := tuple(_changed(collect(integrand / roots), roots, family, row)):
                    difficulty = max(map(_difficulty, parts))
                    is_elliptic = 1 <= difficulty < 2
                    if row in smooth and is_elliptic and any(map(_keeps_the_angle, parts)):
                        place = smooth.index(row)
                    elif row in hyperbolic and not (
                        row is _BY_EXPONENTIAL and is_elliptic and all(map(_is_even, parts))
                    ):
                        continue
                    else:
                        place = len(smooth) + (difficulty == 2 and any(map(_starts_at_a_branch, parts)))
                    if difficulty < 1:  # sqrt(coth(x)) is better written sqrt(u) than (1 + 1/u**2)**(1/4).
                        place += max(_root_order(each.integrand) for each in parts) > _root_order(roots)
                        place += any(varies(each.coefficient) for each in parts)
                    if difficulty >= 3:  # With u = I*tan(x), the pole at a zero of 1 + I*tan(x) joins that power.
                        place += any(map(_hides_a_complex_factor, parts))
                    size = sum(each.integrand.size for each in parts)
                    choices.append((int(difficulty), place, difficulty, row is _BY_HALF_TANGENT, size, rank, parts))
    return (min(each[2] for each in choices), Move(ZERO, min(choices)[-1])) if choices else None


def _difficulty(part: Part) -> float:
    return 0 if is_rational(part.integrand) else best_power(part.integrand)[0]


def _root_order(function: Expression) -> int:
    return max([2, *radicals(function).values()])


def _is_even(part: Part) -> bool:
    """Returns whether each radicand other than u is even. With others, the half-angle form is quicker to prove."""
    return all(each is X or composed(each, collect(-X)) is each for each in radicals(part.integrand))


def _hides_a_complex_factor(part: Part) -> bool:
    """Returns whether a part has a power of u - I or u + I, and also one of u**2 + 1."""
    bases = formal_powers(part.integrand)
    lines = (base for base in bases if degree(base) == 1)
    zeros = (together(composed(line, collect(side * IMAGINARY_UNIT))) for line in lines for side in (1, -1))
    return filled("x**2 + 1") in bases and ZERO in zeros


def _starts_at_a_branch(part: Part) -> bool:
    """Returns whether a part holds a root of u, so that its series starts at an end of the domain.

    It would jump in the middle, where u turns back or has a pole. The series in the cofunction starts there.
    """
    found = Algebraic.of(part.integrand)
    return bool(found and X in found.branches)


def _keeps_the_angle(part: Part) -> bool:
    """Returns whether a part is elliptic, with the square root of 1 ± u**2 that dx/du brings in.

    The amplitude of its elliptic integrals is then the angle itself, or a smooth function of it. With u = tan(x) or
    sec(x), they would jump at each pole.
    """
    if not ((found := Algebraic.of(part.integrand)) and found.is_elliptic and best_power(part.integrand)[0] >= 1):
        return False
    return any(filled(text) in radicals(part.integrand) for text in ("1 - x**2", "1 + x**2"))


def _changed(rational: Expression, roots: Expression, family: Family, row: tuple[str, ...]) -> Iterator[Part]:
    at, other, square = (collect(shorten(filled(text.format(*family), k=number(family.sign)), "x")) for text in row[:3])
    y = collect(square ** (ONE / 2))
    sine, cosine, dx_du = (filled(text, k=number(family.sign), y=y) for text in row[3:])
    images = {collect(call(family.sine, X)): sine, collect(call(family.cosine, X)): cosine}

    def changed(expression: Expression) -> Expression:
        plain = in_single_angles(expression)
        if any(family_of(node) and node not in images for node in varying_nodes(plain)):
            raise TooLargeError  # another angle, or the other family
        return replaced(plain, images)

    powers = formal_powers(changed(roots))
    if not all(is_polynomial(base) or square not in radicals(base) for base in powers):
        return
    field, ratio = as_fraction(collect(changed(rational) * dx_du))
    above, below = rationalised(field, ratio)
    index = next(
        (index for index, each in enumerate(field.generators) if each.kind == "root" and varies(each.core)), None
    )
    even = above if index is None else above.subs({index: 0})
    for count, numerator in enumerate((even, above - even)):
        if not numerator.is_zero():
            weight = together(express(field, Ratio(numerator, below).cancelled()) / y**count)
            if not is_rational(weight):
                raise TooLargeError
            branches = formal_powers(collect(product_of(powers) * y**count))
            common = {base: each for base, each in formal_powers(weight).items() if base in branches}
            kernel = product_of(
                with_conjugates_joined(formal_powers(collect(product_of(branches) * product_of(common))))
            )
            factor = collect(roots * other**count * composed(product_of(common) / kernel, at))
            yield from parts_of(in_squares(together(weight / product_of(common))) * kernel, coefficient=factor, at=at)
