"""Substitutions that leave a product of powers with fewer branch points: u = x**n, and u = a quotient of two lines."""

import math
from fractions import Fraction

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import coefficients, degree, is_polynomial, is_rational, varies
from symint.core.expression import ONE, ZERO, Call, Expression, Number, Sum, X, factors_of, multiply, number
from symint.core.expression.collecting import base_and_exponent, collect, distribute, expand, replaced, split_constant
from symint.core.expression.derivative import derivative
from symint.core.expression.values import common_measure
from symint.solving.rules.formal import composed
from symint.solving.rules.moves import Context, Move, Moves, U, filled, parts_of, rewritten
from symint.solving.rules.powers import UNKNOWN, Algebraic, constant_factor, formal_powers, product_of
from symint.solving.rules.rational import hermite


def of_a_power(integrand: Expression, _: Context) -> Moves:
    """∫x**m*g(x**n) = ∫u**((m + 1)/n - 1)*g(u)/n for u = x**n, where m or n is not whole. In place of x**n there may
    be any product of its powers, such as (c*x**2)**p."""
    outer, inner = _outer_and_inner(integrand)
    if (unit := _unit(inner)) is not None and not (
        is_rational(outer) and is_rational(unit) and degree(inner) < math.inf
    ):
        yield from _with_unit(outer, inner, unit)


def in_the_highest_power(integrand: Expression) -> Move | None:
    """Returns the move u = x**n for the greatest n that makes the integrand u**m*g(u), unless that is 1."""
    outer, inner = _outer_and_inner(integrand)
    return None if (unit := _unit(inner)) is None else next(_with_unit(outer, inner, unit), None)


def _outer_and_inner(integrand: Expression) -> tuple[Expression, Expression]:
    outer = multiply(*(each for each in factors_of(integrand) if formal_powers(each).keys() == {X}))
    return outer, collect(integrand / outer)


def _monomials(expression: Expression) -> list[Expression]:
    """The outermost parts that are products of powers of x."""
    if not varies(expression):
        return []
    core = split_constant(expression, X)[1]
    if not isinstance(core, Sum | Call) and all(formal_powers(each).keys() == {X} for each in factors_of(core)):
        return [core]
    return [each for part in expression.arguments for each in _monomials(part)]


def _unit(inner: Expression) -> Expression | None:
    """The power of x of which each monomial is a whole power, unless that is x."""
    if not (monomials := list(dict.fromkeys(_monomials(inner)))):
        return None
    if any(base_and_exponent(each)[0] is not X for each in monomials):
        return monomials[0] if len(monomials) == 1 else None
    exponents = [base_and_exponent(each)[1] for each in monomials]
    ratios = [together(each / exponents[0]) for each in exponents]
    if not all(isinstance(each, Number) for each in ratios):
        return None
    unit = distribute(common_measure(each.label for each in ratios) * exponents[0])
    return None if unit is ONE or (unit.label == -1 and len(set(exponents)) > 1) else collect(X**unit)


def _with_unit(outer: Expression, inner: Expression, unit: Expression) -> Moves:
    n = formal_powers(unit)[X]
    images = {each: U ** together(formal_powers(each)[X] / n) for each in _monomials(inner)}
    if varies(changed := replaced(inner, images)):
        return
    count = expand(together((formal_powers(outer).get(X, ZERO) + 1) / n))
    factor = constant_factor(collect(outer * X / (n * unit**count)))
    yield Move(ZERO, parts_of(replaced(changed, {U: X}) * X ** (count - 1), coefficient=factor, at=unit))


def in_the_power(integrand: Expression, exponent: Fraction | int) -> Moves:
    """Yields the move u = x**exponent, if the integrand is a power of x times a function of u."""
    outer, inner = _outer_and_inner(integrand)
    order = base_and_exponent(_unit(inner) or X)[1].label
    if isinstance(order, int) and order % exponent == 0:
        yield from _with_unit(outer, inner, collect(X**exponent))


def best_power(integrand: Expression) -> tuple[float, Move | None]:
    """The least difficulty that any u = x**n leaves, and that move. There is none if n = 1 is as good."""
    best: tuple[float, Move | None] = (found.difficulty if (found := Algebraic.of(integrand)) else UNKNOWN, None)
    outer, inner = _outer_and_inner(integrand)
    order = base_and_exponent(_unit(inner) or X)[1].label
    for divisor in range(2, abs(order) + 1) if isinstance(order, int) else ():
        for move in _with_unit(outer, inner, collect(X**divisor)) if order % divisor == 0 else ():
            changed = Algebraic.of(move.parts[0].integrand)
            difficulty = changed.difficulty if changed else 0
            if difficulty < best[0] or (
                difficulty == best[0] and found and (found.finite_count == 4 or not found.is_elliptic)
            ):
                best = difficulty, move
    return best


def by_parity(integrand: Expression, found: Algebraic) -> Move | None:
    """Beside a power of x and even radicands, the even and the odd part of the rational factor."""
    product = product_of({base: ONE for base in found.branches if base is not X})
    is_even = composed(together(product), distribute(-X))
    if expand(is_even - product) is not ZERO:
        return None
    mirrored, rest = composed(found.rational, distribute(-X)), collect(integrand / found.rational)
    halves = [together((found.rational + side * mirrored) / 2) for side in (1, -1)]
    move = rewritten(*(in_squares(half) * rest for half in halves if half is not ZERO))
    # A factor that is already even or odd may only need a spelling that shows it.
    return move if all(part.integrand is not integrand for part in move.parts) else None


def in_squares(rational: Expression) -> Expression:
    """If it is even or odd, its factors are multiplied out so that they show it."""
    if together(composed(rational, distribute(-X)) / rational).label not in (1, -1):
        return rational
    sides = (
        {
            base: abs(count.label)
            for base, count in formal_powers(rational).items()
            if base is not X and count.label * side > 0
        }
        for side in (1, -1)
    )
    above, below = (multiply(*(base**count for base, count in side.items())) for side in sides)
    return collect(together(rational * below / above) * expand(above, "x") / expand(below, "x"))


def by_quotient(integrand: Expression, found: Algebraic, above: Expression, below: Expression, order: int = 1) -> Move:
    """u**order = above/below, for two lines. Each of their roots goes to 0 or to infinity."""
    values = dict(zip("abcd", (*(coefficients(above, 1) or ()), *(coefficients(below, 1) or ())), strict=True))
    image = filled("(d*x**n - b)/(a - c*x**n)", n=number(order), **values)
    at = collect(above ** Fraction(1, order) / below ** Fraction(1, order))
    rational = together(composed(found.rational, image) * derivative(image, "x"))
    roots = product_of(formal_powers(composed(product_of(found.branches), image)))
    lost = collect(integrand / found.rational / composed(roots, at))
    return Move(ZERO, parts_of(rational * roots, coefficient=constant_factor(_in_lines(lost)), at=at))


def in_powers_of_a_quotient(integrand: Expression, _: Context) -> Moves:
    """u = (a*x + b)/(c*x + d) takes p(x)*(a*x + b)**m/(c*x + d)**k to u**m times a polynomial of degree k - m - 2.

    If that is low, the integral has far fewer terms than its partial fractions have.
    """
    if not is_rational(integrand):
        return
    counts = {base: count.label for base, count in formal_powers(integrand).items()}
    below, above = min(counts, key=counts.__getitem__), max(counts, key=counts.__getitem__)
    spare = -2 - sum(degree(base) * count for base, count in counts.items())
    has_one_pole = sum(count < 0 for count in counts.values()) == 1
    if has_one_pole and degree(above) == degree(below) == 1 and spare >= 0 and -counts[below] < 1.5 * counts[above] + 2:
        yield by_quotient(integrand, Algebraic(integrand, {}), above, below)


def _in_lines(expression: Expression) -> Expression:
    """Each radicand as one fraction."""
    powers = (base_and_exponent(factor) for factor in factors_of(expression))
    return collect(
        multiply(
            *(
                (together(base) if isinstance(base, Sum) and not is_polynomial(base) else base) ** count
                for base, count in powers
            )
        )
    )


def of_two_roots(integrand: Expression, context: Context) -> Moves:
    """u = (a*x + b)**(1/n)/(c*x + d)**(1/n) leaves a rational function, if there is no other branch point."""
    if (found := Algebraic.of(integrand)) and found.branch_count == len(found.branches) == 2 and found.difficulty == 0:
        if hermite.applies(integrand):
            yield from hermite.of_a_product(integrand, context)
            return
        first, second = sorted(found.branches, key=lambda line: line.size)
        yield by_quotient(integrand, found, first, second, found.branches[first].label.denominator)
