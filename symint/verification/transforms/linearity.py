"""Transforms a sum term by term, with the constants taken out."""

from collections.abc import Callable

from symint.budget import at_most
from symint.core.expression import ZERO, Expression, Sum, X, add, call
from symint.core.expression.collecting import collect, distribute, split_constant
from symint.reasoning.assumptions.relations import Relation
from symint.verification.transforms.images import Domain, Image, total

Transform = Callable[[Expression, Domain], Image | None]


def by_linearity(function: Expression, domain: Domain, of_term: Transform) -> Image | None:
    """Transforms a sum term by term. Those that fail alone, as in 1/x - cos(x)/x, are then tried together."""
    if function is ZERO:
        return Image(ZERO)
    constant, rest = split_constant(function, X)
    if not isinstance(rest, Sum):
        image = of_term(rest, domain)
        return image and without_special_points(image, domain).times(constant)
    images: dict[Expression, Image | None] = dict.fromkeys(rest.arguments)
    for term in images:
        with at_most(0.6):
            images[term] = by_linearity(term, domain, of_term)
    if not (failed := [term for term, image in images.items() if image is None]):
        whole = total(images.values())
    elif len(failed) == 1 and len(images) > 1:
        whole = of_term(rest, domain)
    else:
        whole = total([of_term(add(*failed), domain), *filter(None, images.values())])
    return whole and without_special_points(whole, domain).times(constant)


def without_special_points(image: Image, domain: Domain) -> Image:
    """Leaves out a single value of the new variable that has a formula of its own, at a removable singularity."""
    value = image.value
    while value.label == "Piecewise" and (test := value.arguments[1]).label == "Eq" and domain.to.label in test.symbols:
        image = image.given(Relation(distribute(test.arguments[0] - test.arguments[1]), "!="))
        value = collect(call("Piecewise", *value.arguments[2:]))
    return image._replace(value=value)
