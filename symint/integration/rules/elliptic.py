"""A rational function over the square root of a cubic or a quartic, reduced to Legendre's three integrals."""

from itertools import permutations

import numpy as np

from symint.domains.quotients import together
from symint.expression import HALF, MINUS_ONE, ONE, ZERO, Expression, X, add
from symint.expression.collecting import collect, distribute, expand
from symint.integration.rules import hermite
from symint.integration.rules.compression import best_power, by_parity, by_quotient
from symint.integration.rules.formal import composed
from symint.integration.rules.moves import Context, Move, Moves, filled
from symint.integration.rules.products import Algebraic, constant_factor, product_of
from symint.integration.rules.samples import Samples, is_real
from symint.integration.rules.shapes import coefficients, degree
from symint.integration.rules.splitting import Fractions, any_root, roots_of, simple_fractions
from symint.integration.simplify.amplitudes import with_plain_amplitudes


def to_legendre_form(integrand: Expression, context: Context) -> Moves:
    """With t = sin(φ)² a line in x, ∫dx/y, ∫x*dx/y and ∫dx/((x - p)*y) are sums of F, E and Π (DLMF 19.14).
    A quartic is first made a cubic, by u = x² or by sending one of its roots to infinity."""
    if not (found := Algebraic.of(integrand)):
        return
    samples, (difficulty, compressed) = context.samples, best_power(integrand)
    if compressed and 1 <= difficulty < 2 and not found.is_elliptic:
        yield compressed
    elif not found.is_elliptic or difficulty == 0 or hermite.applies(integrand):
        return
    elif compressed:
        factor, changed, at = compressed.parts[0]
        if answer := _of_a_cubic(changed, samples, (ZERO,)):
            yield Move(with_plain_amplitudes(collect(factor * composed(answer, at))))
    elif found.finite_count == 4:
        yield by_parity(integrand, found) or _to_a_cubic(integrand, found, samples)
    elif answer := _of_a_cubic(integrand, samples, (ONE, MINUS_ONE)):
        yield Move(answer)


def _over_the_root(found: Algebraic) -> Expression:
    """The rational function, if each branch has the exponent -1/2."""
    return together(found.rational * product_of({base: each + HALF for base, each in found.branches.items()}))


def _to_a_cubic(integrand: Expression, found: Algebraic, samples: Samples) -> Move:
    roots = [root for base in found.branches for root in roots_of(base, samples)]
    roots.sort(key=lambda root: (root not in (ONE, MINUS_ONE), root.size, root is not ONE))
    lines = [distribute(X - root) for root in roots]
    split = Algebraic(_over_the_root(found), dict.fromkeys(lines, -HALF))
    return by_quotient(integrand, split, distribute(-lines[0]) if roots[0] is ONE else lines[0], lines[1])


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
    domain = samples.domain(kernel)

    def badness(order: tuple[Expression, ...]) -> tuple[bool, bool, int, int]:
        """φ and the integrals should be real on as much of the domain as can be."""
        t, mt = (samples.values(collect((X - order[0]) / (each - order[0])))[domain] for each in order[1:])
        share = np.mean(is_real(t) & (t.real > 0) & (t.real < 1) & (mt.real < 1))
        size = together((order[1] - order[0]) / (order[2] - order[0])).size
        return order[: len(preferred)] != preferred, order[:2] != (ZERO, ONE), -round(8 * float(share)), size

    return _with_three_roots(kernel, fractions, min(permutations(roots), key=badness))


def _with_three_roots(kernel: Expression, fractions: Fractions, roots: tuple[Expression, ...]) -> Expression:
    first, second, third = roots
    t, m = (together((each - first) / (other - first)) for each, other in ((X, second), (second, third)))
    slope, constant = coefficients(fractions.polynomial, 1) or (ZERO, fractions.polynomial)
    values = {"s": filled("asin(sqrt(t))", t=t), "m": m}
    terms = [
        together(constant + slope * third) * filled("elliptic_f(s, m)", **values),
        together(slope * (first - third)) * filled("legendre_e(s, m)", **values),
        *(
            together(residue / (first - pole))
            * filled("elliptic_pi(n, s, m)", n=together((second - first) / (pole - first)), **values)
            for pole, residue in fractions.residues.items()
        ),
    ]
    sides = {"t": t, "c": together(1 - t), "d": together(1 - m * t), "w": together(second - first)}
    factor = collect(kernel * filled("2*w*sqrt(t)*sqrt(c)*sqrt(d)", **sides))
    return distribute(add(*(constant_factor(factor) * term for term in terms)))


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
