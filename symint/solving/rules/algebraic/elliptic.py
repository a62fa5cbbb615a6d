"""A rational function over the square root of a cubic or a quartic, reduced to Legendre's three integrals."""

from itertools import permutations

import numpy as np

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import coefficients, degree
from symint.core.expression import HALF, MINUS_ONE, ONE, ZERO, Expression, X, add, call, multiply
from symint.core.expression.collecting import collect, distribute, expand
from symint.core.expression.derivative import derivative
from symint.solving.rules.algebraic.compression import best_power, by_parity
from symint.solving.rules.amplitudes import with_plain_amplitudes
from symint.solving.rules.formal import composed
from symint.solving.rules.moves import Context, Move, Moves, filled
from symint.solving.rules.powers import Algebraic, constant_factor, product_of
from symint.solving.rules.rational import hermite
from symint.solving.rules.rational.splitting import any_root, roots_of, simple_fractions
from symint.solving.rules.samples import Samples, is_real


def to_legendre_form(integrand: Expression, context: Context) -> Moves:
    """With t = sin(φ)² a line in x, or a quotient of two, ∫dx/y, ∫x*dx/y and ∫dx/((x - p)*y) are sums of F, E and Π
    (DLMF 19.14). Hermite's reduction leaves only those. An even quartic is a cubic in u = x²."""
    if not (found := Algebraic.of(integrand)):
        return
    samples, (difficulty, compressed) = context.samples, best_power(integrand)
    if compressed and 1 <= difficulty < 2 and not found.is_elliptic:
        yield compressed
    elif not found.is_elliptic or difficulty == 0:
        return
    elif hermite.applies(integrand):
        yield from hermite.of_a_product(integrand, context)
    elif compressed:
        factor, changed, at = compressed.parts[0]
        if answer := _of_a_cubic(changed, samples, (ZERO,)):
            yield Move(with_plain_amplitudes(collect(factor * composed(answer, at))))
    elif found.finite_count == 4 and (halves := by_parity(integrand, found)):
        yield halves
    elif answer := _of_a_cubic(integrand, samples, (ONE, MINUS_ONE)) or _of_a_quartic(integrand, found, samples):
        yield Move(answer)


def without_poles(integrand: Expression, context: Context) -> Moves:
    """The same, where no integral of the third kind arises. Only those can be elementary in disguise."""
    if (found := Algebraic.of(integrand)) and found.is_elliptic and not found.has_poles:
        at_infinity = found.finite_count == 4 and not best_power(integrand)[1]
        yield from () if at_infinity else to_legendre_form(integrand, context)


def _over_the_root(found: Algebraic) -> Expression:
    """Returns the rational factor that is left when each branch is given the exponent -1/2."""
    return together(found.rational * product_of({base: each + HALF for base, each in found.branches.items()}))


def _real_share(t: Expression, mt: Expression, kernel: Expression, samples: Samples) -> int:
    """Returns on how many eighths of the domain φ and the integrals are real, less 8 if φ meets its branch cut."""
    square, scaled = (samples.values(each)[samples.domain(kernel)] for each in (t, mt))
    is_on_the_cut = is_real(square) & is_real(scaled) & (square.real > 1) & (scaled.real > 1)
    return (
        round(8 * float(np.mean(is_real(square) & (square.real > 0) & (square.real < 1) & (scaled.real < 1))))
    ) - 8 * int(is_on_the_cut.any())


def _in_legendre_form(
    kernel: Expression,
    t: Expression,
    m: Expression,
    first: Expression,
    second: Expression,
    third: dict[Expression, Expression],
) -> Expression:
    """The weights are those of F, of E, and of Π by its characteristic. The kernel is a multiple of dF/dx."""
    angle = filled("asin(sqrt(t))", t=t)
    terms = [
        together(first) * call("elliptic_f", angle, m),
        together(second) * call("legendre_e", angle, m),
        *(together(weight) * call("elliptic_pi", together(n), angle, m) for n, weight in third.items()),
    ]
    sides = {"t": t, "c": together(1 - t), "d": together(1 - m * t), "r": together(derivative(t, "x"))}
    factor = constant_factor(collect(kernel * filled("2*sqrt(t)*sqrt(c)*sqrt(d)/r", **sides)))
    return distribute(add(*(factor * term for term in terms)))


def _of_a_quartic(integrand: Expression, found: Algebraic, samples: Samples) -> Expression | None:
    """t is 0, infinite, 1 and 1/m at the roots a, b, c and d."""
    fractions = simple_fractions(rational := _over_the_root(found), samples)
    if found.finite_count != 4 or not fractions or degree(fractions.polynomial) > 2:
        return None
    kernel, roots = collect(integrand / rational), [root for base in found.branches for root in roots_of(base, samples)]

    def badness(order: tuple[Expression, ...]) -> tuple[int, int, bool]:
        a, b, *others = order
        t, mt = ((X - a) * (each - b) / ((X - b) * (each - a)) for each in others)
        return a.size + 2 * b.size, -_real_share(t, mt, kernel, samples), b is not ZERO

    a, b, c, d = min(permutations(roots), key=badness)
    t, far = together((X - a) * (c - b) / ((X - b) * (c - a))), together((c - a) / (c - b))  # far is 1/t at infinity
    m = together(1 / composed(t, d))
    # The derivative of y/(x - b) takes away x**2, and brings in 1/(x - b) = (1 - far*t)/(a - b).
    square = together(derivative(derivative(fractions.polynomial, "x"), "x") / 2)
    constant = composed(fractions.polynomial, ZERO) - square * (b * (a + c + d) - b**2) / 2
    slope = composed(collect(derivative(fractions.polynomial, "x")), ZERO) + square * (a + b + c + d) / 2
    at_the_root = square * (c - b) * (b - d) / 2
    first = (
        constant
        + slope * b
        + at_the_root * (1 - far / m)
        + add(*(each / (b - pole) for pole, each in fractions.residues.items()))
    )
    third = {
        1 / composed(t, pole): each * (b - a) / ((b - pole) * (a - pole)) for pole, each in fractions.residues.items()
    }
    known = kernel * square * multiply(*(together(X - each) for each in (a, c, d)))
    return distribute(
        known + _in_legendre_form(kernel, t, m, first, at_the_root * far / m, {**third, far: slope * (a - b)})
    )


def _of_a_cubic(integrand: Expression, samples: Samples, preferred: tuple[Expression, ...]) -> Expression | None:
    """`preferred` are the roots at which t should be 0 and 1. With 1 and -1, φ is half the angle of a cosine x."""
    if not (found := Algebraic.of(integrand)) or not found.is_elliptic or found.finite_count != 3:
        return None
    fractions = simple_fractions(rational := _over_the_root(found), samples)
    if not fractions or degree(fractions.polynomial) > 1:
        return None
    kernel, roots = collect(integrand / rational), [root for base in found.branches for root in roots_of(base, samples)]
    real = [root for root in roots if is_real(samples.values(root))[0]]
    if len(real) == 1 and not fractions.residues:
        return _with_one_real_root(
            kernel, fractions.polynomial, real[0], [each for each in roots if each not in real], samples
        )

    def badness(order: tuple[Expression, ...]) -> tuple[bool, bool, int, int]:
        t, mt = ((X - order[0]) / (each - order[0]) for each in order[1:])
        share, size = _real_share(t, mt, kernel, samples), together(mt / t).size
        return order[: len(preferred)] != preferred, order[:2] != (ZERO, ONE), -share, size

    a, b, c = min(permutations(roots), key=badness)
    slope, constant = coefficients(fractions.polynomial, 1) or (ZERO, fractions.polynomial)
    third = {(b - a) / (pole - a): residue / (a - pole) for pole, residue in fractions.residues.items()}
    t, m = together((X - a) / (b - a)), together((b - a) / (c - a))
    return _in_legendre_form(kernel, t, m, constant + slope * c, slope * (a - c), third)


def _with_one_real_root(
    kernel: Expression, polynomial: Expression, root: Expression, others: list[Expression], samples: Samples
) -> Expression:
    """φ = 2*atan(√s), where s is the distance from the real root over the distance of the other two from it."""
    side = 1 if (samples.values(distribute(X - root))[samples.domain(kernel)].real > 0).mean() > 0.5 else -1
    reach = collect(side * any_root(together((others[0] - root) * (others[1] - root)), 2, samples))
    s = collect(distribute(X - root) / reach)
    m = expand(together(HALF + (others[0] + others[1] - 2 * root) / (4 * reach)))
    slope, constant = coefficients(polynomial, 1) or (ZERO, polynomial)
    values = {
        "s": s,
        "k": kernel,
        "r": reach,
        "q": expand((X - others[0]) * (X - others[1])),
        "v": distribute(X - root + reach),
    }
    factor, angle = filled("k*v*sqrt(s)*sqrt(q/v**2)", **values), filled("2*atan(sqrt(s))", s=s)
    return distribute(
        factor * together(constant + slope * (root + reach)) * filled("elliptic_f(p, m)", p=angle, m=m)
        - factor * 2 * slope * reach * filled("legendre_e(p, m)", p=angle, m=m)
        + slope * filled("2*k*r*s*q/v", **values)
    )
