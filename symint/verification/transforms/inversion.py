"""Judges a proposed inverse Laplace transform, by transforming it back. By Lerch's theorem there is no other."""

from collections.abc import Sequence
from contextlib import suppress

from symint.core.algebra.exact_zeros import is_exactly_zero
from symint.core.algebra.univariate import coefficients_in
from symint.core.expression import Expression, X, fold, rebuild, rename, symbol
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS
from symint.verification.transforms.images import Domain, Image
from symint.verification.transforms.laplace import laplace
from symint.verification.values.comparison import compare
from symint.verification.values.complexes.plane import in_plane
from symint.verification.values.outcomes import weakest


def judge_inverse(
    image: Expression, original: Expression, provided: Sequence[Relation], domain: Domain
) -> Image | None:
    """Returns the original with its conditions if its transform is the image for all large real x, and else None.

    The image is a function of x, and the original one of `domain.to`. `provided` narrows the claim.
    """
    swap = {"x": domain.to.label, domain.to.label: "x"}
    function, wanted = rename(original, swap), rename(image, swap)
    needed = [*provided, *domain.realness(*(each.expression for each in provided))]
    needed += domain.given(*needed).needed_for_algebra(function)
    needed += domain.given(*needed).denominators(function, "x")
    narrowed = domain.given(*needed, Relation(domain.to, ">"))
    if (back := laplace(function, narrowed)) is None:
        return None
    lasting = [each for each in back.conditions if domain.to.label not in each.expression.symbols]
    if not all(each in lasting or _holds_far_out(each, narrowed) for each in back.conditions):
        return None
    found = Image(original, (*needed, *lasting), back.check)
    if is_exactly_zero(in_plane(back.value - wanted, narrowed.loose)):
        return found
    real = narrowed.realness(back.value, wanted)
    comparison = compare(back.value, wanted, narrowed.known.given(*back.conditions))
    if not comparison.is_equal:
        return None
    further = [each for each in comparison.conditions if not _holds_far_out(each, narrowed)]
    if any(domain.to.label in each.expression.symbols for each in further):
        return None
    check = weakest(back.check, "proved" if comparison.verdict == "proved" else "numeric")
    return found._replace(check=check).given(*real, *further)


def _holds_far_out(condition: Relation, domain: Domain) -> bool:
    """Whether the condition holds for all large values of the new variable, whatever the parameters are."""
    name = domain.to.label

    def opaque(node: Expression, arguments: list[Expression]) -> Expression:
        return (
            symbol(f"constant{node.digest}'") if node.symbols and name not in node.symbols else rebuild(node, arguments)
        )

    with suppress(*FAILS):
        found = coefficients_in(rename(fold(condition.expression, opaque), {name: "x"}), X)
        if found and len(found) > 1 and not found[-1].symbols:
            return domain.implies(found[-1], condition.operator)
    return False
