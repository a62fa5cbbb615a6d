"""The certificate for a multiple integral: changes of variables, and an order. The verifier carries it out."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeAlias

from symint.core.expression import (
    PI,
    Call,
    Expression,
    Sum,
    call,
    fold,
    nodes,
    split_exponent,
    substitute,
    symbol,
    terms_of,
)
from symint.core.expression.collecting import collect, distribute, expand, recollect, replaced
from symint.core.expression.limits import GIVES_UP
from symint.core.syntax.printing import to_text
from symint.reasoning.calculus.cases import UndecidedError
from symint.verification.quadrature.conditioning import with_radius_outside
from symint.verification.values.multiple.domains import Domain
from symint.verification.values.multiple.inequalities import MAX_SIZE, shortest
from symint.verification.values.multiple.parameters import Parameters


class Stretch(NamedTuple):
    """old = scale*new + shift. The scale and the shift may hold the other variables, and the scale is positive or
    negative throughout. So this is one to one, and its Jacobian is the scale."""

    old: str
    new: str
    scale: Expression
    shift: Expression

    def __str__(self) -> str:
        return f"{self.old} = {to_text(distribute(self.scale * symbol(self.new) + self.shift))}"


class Polar(NamedTuple):
    """Polar coordinates for two variables. Taken again, for a third variable and the radius, they are spherical."""

    olds: tuple[str, str]
    radius: str
    angle: str

    def __str__(self) -> str:
        pairs = zip(self.olds, ("cos", "sin"), strict=True)
        return ", ".join(f"{old} = {self.radius}*{name}({self.angle})" for old, name in pairs)


class Pyramids(NamedTuple):
    """Duffy's change, for positive variables: the first new one is the greatest, and the others are ratios to it.

    It turns a singular corner into a singular face.
    """

    olds: tuple[str, ...]
    news: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.news[0]} = Max({', '.join(self.olds)}), with {', '.join(self.news[1:])} for the ratios to it"


class Fold(NamedTuple):
    """Reflects the part of the region above the middle onto the part below it."""

    variable: str
    middle: Expression

    def __str__(self) -> str:
        return f"a reflection in {self.variable} = {to_text(self.middle)}"


Change: TypeAlias = Stretch | Polar | Pyramids | Fold


class Plan(NamedTuple):
    changes: tuple[Change, ...]
    order: tuple[str, ...]  # of the variables after the changes, innermost first
    is_promising: bool = False  # whether to try it before the order that was given

    def __str__(self) -> str:
        if not self.changes:
            return f"integrate over {', then '.join(self.order)}"
        return f"change of variables {'; '.join(map(str, self.changes))}"


Planner: TypeAlias = Callable[[Domain, Parameters], Iterator[Plan]]


def carried_out(plan: Plan, domain: Domain, parameters: Parameters) -> list[Domain]:
    """Returns domains whose integrals add up to this one's, if that converges absolutely or keeps one sign."""
    domains = [domain]
    for change in plan.changes:
        domains = _merged([part for each in domains for part in changed(each, change, parameters)])
    if any(sorted(each.variables) != sorted(plan.order) for each in domains):
        raise UndecidedError
    return [each._replace(variables=plan.order) for each in domains]


def _merged(domains: Sequence[Domain]) -> list[Domain]:
    """Counts the domains that symmetry made the same."""
    alike: dict[object, list[Domain]] = {}
    for each in domains:
        alike.setdefault((each.integrand, frozenset(each.constraints)), []).append(each)
    return [same[0]._replace(integrand=collect(len(same) * same[0].integrand)) for same in alike.values()]


def changed(domain: Domain, change: Change, parameters: Parameters) -> list[Domain]:
    match change:
        case Stretch(old, new, scale, shift):
            given = scale.symbols | shift.symbols
            if old in given or not given <= {*domain.variables, *parameters.setting}:
                raise UndecidedError
            sides = (side for side in (1, -1) if domain.is_positive(distribute(side * scale), parameters))
            # These must hold for every value of the variable, or the new region could gain points.
            free = domain._replace(constraints=tuple(each for each in domain.constraints if old not in each.symbols))
            side = next(sides, 0) if free.is_real(scale + shift, parameters) else 0
            if not side:
                raise UndecidedError
            return [_substituted(domain, {old: scale * symbol(new) + shift}, [new], side * scale, (), parameters)]
        case Fold(name, middle):
            if name not in domain.variables or not (
                middle.symbols <= parameters.setting.keys() and domain.is_real(middle, parameters)
            ):
                raise UndecidedError
            image, below = {name: 2 * middle - symbol(name)}, distribute(middle - symbol(name))
            integrand, *mirrored = (
                distribute(fold(collect(substitute(each, image)), _without_half_turns))
                for each in (domain.integrand, *domain.constraints)
            )
            halves = (domain, Domain(integrand, domain.variables, tuple(mirrored)))
            return [each._replace(constraints=(below, *_not_implied(each, below, parameters))) for each in halves]
        case Polar(olds, radius, angle):
            r, t = symbol(radius), symbol(angle)
            images = dict(zip(olds, (r * call("cos", t), r * call("sin", t)), strict=True))
            return [_substituted(domain, images, [radius, angle], r, (r, PI + t, PI - t), parameters)]
    if not all(domain.is_positive(symbol(each), parameters) for each in change.olds):
        raise UndecidedError
    r, *ratios = map(symbol, change.news)
    constraints, parts = (r, *ratios, *(1 - each for each in ratios)), []
    for lead in change.olds:
        others = (each for each in change.olds if each != lead)
        images = {lead: r} | {old: r * ratio for old, ratio in zip(others, ratios, strict=True)}
        parts.append(_substituted(domain, images, change.news, r ** len(ratios), constraints, parameters))
    return parts


def _without_half_turns(node: Expression, arguments: list[Expression]) -> Expression:
    """Takes a whole multiple of pi out of a sine or a cosine."""
    node = recollect(node, arguments)
    if isinstance(node, Call) and node.label in ("sin", "cos"):
        for term in terms_of(node.argument):
            if isinstance(count := collect(term / PI).label, int):
                return collect((1 - 2 * (count % 2)) * call(node.label, distribute(node.argument - term)))
    return node


def _not_implied(domain: Domain, given: Expression, parameters: Parameters) -> Iterator[Expression]:
    """Yields the constraints, less those that exceed the given one by a constant."""
    for each in domain.constraints:
        excess = distribute(each - given)
        if not (excess.symbols.isdisjoint(domain.variables) and parameters.sign(excess) >= 0):
            yield each


def _substituted(
    domain: Domain,
    images: Mapping[str, Expression],
    news: Sequence[str],
    jacobian: Expression,
    own: Sequence[Expression],
    parameters: Parameters,
) -> Domain:
    """`own` are the constraints of the new variables themselves. If there are any, the first is a radius."""
    used = {*domain.variables, *parameters.setting}.union(*(each.expression.symbols for each in parameters.assumptions))
    if not (images.keys() <= set(domain.variables) and len(set(news) - used) == len(news) == len(images)):
        raise UndecidedError

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        node = recollect(node, arguments)
        if isinstance(node, Sum) and not node.symbols.isdisjoint(news):
            node = _shortened(node)
        return with_radius_outside(node, symbol(news[0])) if own else node

    integrand, *constraints = (
        fold(collect(substitute(each, images)), visit) for each in (domain.integrand, *domain.constraints)
    )
    variables = (*news, *(each for each in domain.variables if each not in images))
    return Domain(collect(integrand * jacobian), variables, (*map(distribute, own), *constraints))


def _shortened(total: Expression) -> Expression:
    """Returns a sum in its shortest form, which may use that the squares of a sine and a cosine add up to 1."""
    forms = [total]
    with suppress(*GIVES_UP):
        if total.size < MAX_SIZE:
            forms.append(expanded := expand(total))
            for name, other in (("sin", "cos"), ("cos", "sin")):
                powers = ((node, *split_exponent(node)) for node in nodes(expanded))
                images = {
                    node: (1 - call(other, base.arguments[0]) ** 2) ** (count // 2) * base ** (count % 2)
                    for node, base, count in powers
                    if isinstance(base, Call) and base.label == name and isinstance(count, int) and count > 1
                }
                forms += [expand(replaced(expanded, images))] if images else []
    best = min(forms, key=lambda each: (len(each.symbols), each.size))
    is_plain = not any(isinstance(node, Call) for node in nodes(best))
    return shortest(best) if is_plain else best
