"""A transform with its conditions, and the context in which its integrals are settled."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from symint.budget import at_most
from symint.core.algebra.quotients import together
from symint.core.algebra.univariate import coefficients_in
from symint.core.expression import (
    IMAGINARY_UNIT,
    ZERO,
    Expression,
    Symbol,
    add,
    call,
    factors_of,
    nodes,
    split_coefficient,
    substitute,
    symbol,
    terms_of,
)
from symint.core.expression import replace as replace_nodes
from symint.core.expression.collecting import collect, distribute, expand
from symint.core.expression.piecewise import branches
from symint.core.expression.primitives import bases, own_cuts, poles, to_primitives
from symint.core.expression.signs import Sign
from symint.core.expression.values import common_measure
from symint.core.syntax.bounds import Bounds
from symint.errors import InputError
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation, bearing_on
from symint.reasoning.calculus.cases import FAILS
from symint.verification.conditions import without_implied
from symint.verification.problem import Problem
from symint.verification.values.complexes.plane import (
    confined_to_reals,
    from_plane,
    height,
    in_plane,
    on_real_axis,
    plane_relations,
)
from symint.verification.values.evaluations import Evaluation
from symint.verification.values.opaque_constants import loose_symbols
from symint.verification.values.outcomes import Check, weakest
from symint.verification.verifier import require_satisfiable


class Image(NamedTuple):
    """It holds for all parameters that meet the assumptions and the conditions."""

    value: Expression
    conditions: tuple[Relation, ...] = ()
    check: Check = "proved"

    def times(self, factor: Expression) -> "Image":
        if self.value.label != "Piecewise":
            return self._replace(value=factor * self.value)
        scaled = (part for value, test in branches(self.value.arguments) for part in (factor * value, test))
        return self._replace(value=call("Piecewise", *scaled))

    def given(self, *conditions: Relation) -> "Image":
        return self._replace(conditions=tuple(dict.fromkeys([*conditions, *self.conditions])))

    def at(self, name: str, place: Expression) -> "Image":
        """Returns it with an expression in place of a symbol."""
        conditions = tuple(
            each.mapped(lambda side: collect(substitute(side, {name: place}))) for each in self.conditions
        )
        return Image(substitute(self.value, {name: place}), conditions, self.check)


def total(images: Iterable[Image | None]) -> Image | None:
    """Returns their sum. It stops at the first that is missing, and then returns None."""
    found = []
    for image in images:
        if image is None:
            return None
        found.append(image)
    conditions = dict.fromkeys(each for image in found for each in image.conditions)
    return Image(add(*(each.value for each in found)), tuple(conditions), weakest(*(each.check for each in found)))


@dataclass(frozen=True)
class Domain:
    """A function of x is transformed into one of `to`. `settle` returns what the verifier accepts about an integral."""

    to: Symbol
    assumptions: tuple[Relation, ...]
    parts: tuple[Relation, ...]  # the assumptions on real and imaginary parts
    settle: Callable[[Problem], Evaluation]

    @property
    def loose(self) -> frozenset[str]:
        """The symbols that may be complex."""
        return frozenset(each.label for each in loose_symbols(self.assumptions))

    @property
    def known(self) -> Assumptions:
        return Assumptions.of(self.assumptions)

    def given(self, *relations: Relation) -> "Domain":
        return replace(self, assumptions=tuple(dict.fromkeys([*self.assumptions, *relations])))

    def without(self, name: Symbol) -> "Domain":
        """Returns it with nothing assumed about a symbol, which is then any real number."""
        assumptions = tuple(each for each in self.assumptions if name.label not in each.expression.symbols)
        parts = tuple(each for each in self.parts if name.label not in each.expression.symbols)
        real = (Relation(each, "real") for each in loose_symbols(assumptions) - loose_symbols(self.assumptions))
        return replace(self, assumptions=(*assumptions, *sorted(real, key=str)), parts=parts)

    def is_real(self, constant: Expression) -> bool:
        return constant.symbols.isdisjoint(self.loose) and self.known.sign(constant) is not Sign.UNKNOWN

    def implies(self, constant: Expression, operator: str) -> bool:
        return constant.symbols.isdisjoint(self.loose) and self.known.ask(Relation(constant, operator)) is Truth.TRUE

    def realness(self, *expressions: Expression) -> list[Relation]:
        """Returns that their symbols are real, for those that might not be."""
        names = self.loose & frozenset[str]().union(*(each.symbols for each in expressions))
        return [Relation(symbol(name), "real") for name in sorted(names)]

    def may_be_real(self, names: Collection[str]) -> bool:
        """Whether the assumptions allow these symbols to be real, which `im(a) > 0` does not."""
        if any(Relation(symbol(name), "nonreal") in self.assumptions for name in names):
            return False
        plane = plane_relations(self.parts, self.loose)
        try:
            require_satisfiable(tuple(each.mapped(lambda side: on_real_axis(side, names)) for each in plane))
        except InputError:
            return False
        return True

    def needed_for_algebra(self, function: Expression) -> list[Relation]:
        """Returns that the symbols are real which `collect` would treat wrongly if they were not, as in sqrt(a**2)."""
        doubtful = []
        for node in nodes(to_primitives(function)):
            if node.label in ("Abs", "sign", "floor", "conjugate") and node.arguments:
                doubtful.append(node)
            for cut in own_cuts(node):
                lines = {name: coefficients_in(cut, symbol(name)) for name in cut.symbols & self.loose}
                doubtful += [symbol(name) for name, found in lines.items() if found is None or len(found) > 2]
        return self.realness(*doubtful)

    def integral(self, integrand: Expression, low: Expression, high: Expression) -> Image | None:
        used = (integrand.symbols - {"x"}) | low.symbols | high.symbols
        relations = bearing_on(used, [*self.assumptions, *self.parts])
        assumptions = tuple(each for each in relations if each not in self.parts)
        parts = tuple(each for each in relations if each in self.parts)
        found = self.settle(Problem(integrand, "x", assumptions, [], {}, limits=(Bounds("x", low, high),), parts=parts))
        return None if found.value is None else Image(found.value, tuple(found.conditions), found.check)

    def real_and_imaginary(self, constant: Expression) -> tuple[Expression, Expression]:
        """Returns its parts, in terms of `re` and `im` where it is not known to be real."""
        real, imaginary = list[Expression](), list[Expression]()
        for term in terms_of(expand(constant)):
            plane = terms_of(expand(in_plane(term, self.loose)))
            factors = (factor for each in plane for factor in factors_of(each) if factor is not IMAGINARY_UNIT)
            if any(self.known.sign(each) is Sign.UNKNOWN for each in factors):
                real.append(call("re", term))
                imaginary.append(call("im", term))
                continue
            for each in plane:
                if IMAGINARY_UNIT in factors_of(each):
                    imaginary.append(from_plane(collect(each / IMAGINARY_UNIT), self.loose))
                else:
                    real.append(from_plane(each, self.loose))
        return collect(add(*real)), collect(add(*imaginary))

    def moved(self, image: Image, place: Expression) -> Image | None:
        """Returns the image with a line in the new variable in its place, or None if that would have to be real."""
        to = self.to
        real, imaginary = self.real_and_imaginary(place)
        images = {call("re", to): real, call("im", to): imaginary, to: place}
        conditions = [
            each.mapped(lambda side: _in_lowest_terms(replace_nodes(side, images))) if each.is_comparison else each
            for each in image.conditions
            if each != Relation(to, "real")
        ]
        if to.label in confined_to_reals(image.conditions):
            if not self.given(Relation(to, "real")).is_real(place):
                return None
            conditions += self.realness(to)
        return Image(replace_nodes(image.value, images), tuple(conditions), image.check)

    def denominators(self, value: Expression, *variables: str) -> Iterator[Relation]:
        """Yields that the value's constant denominators are not zero, unless that is known."""
        for pole in poles(to_primitives(value)):
            if pole.symbols and pole.symbols.isdisjoint(variables):
                for factor in bases([together(pole)] if pole.symbols.isdisjoint(self.loose) else [pole]):
                    is_gamma = any(node.label == "gamma" for node in nodes(factor))  # 1/gamma is entire
                    if factor.symbols and not is_gamma and not self.implies(factor, "!="):
                        yield Relation(factor, "!=")

    def pruned(self, conditions: Sequence[Relation]) -> list[Relation] | None:
        """Returns those that the assumptions and the others do not imply, or None if they contradict one another."""
        loose = self.loose
        images: dict[Expression, Expression] = {call("re", symbol(name)): symbol(f"{name}_re'") for name in loose}
        images |= {call("im", symbol(name)): height(name) for name in loose}
        real = loose - {each.label for each in loose_symbols([*self.assumptions, *conditions])}
        if real and not self.may_be_real(real):
            return None
        kept = [each for each in dict.fromkeys(conditions) if each.is_comparison and each not in self.assumptions]
        names = {f"{name}_re'": symbol(name) for name in loose} | {height(name).label: ZERO for name in real}
        plane: dict[Relation, Relation] = {}  # the conditions that are about real quantities, in the plane's symbols
        for each in kept:
            side = replace_nodes(each.expression, images)
            if side.symbols.isdisjoint(loose - real) and not _has_parts(side):
                plane[each] = Relation(collect(substitute(side, names)), each.operator)
        with at_most(0.5), suppress(*FAILS):
            known = [each for each in self.assumptions if each.expression.symbols.isdisjoint(loose)]
            if (needed := without_implied([*plane.values()], [*known, *plane_relations(self.parts, loose)])) is None:
                return None
            firsts = {moved: each for each, moved in reversed(plane.items())}
            kept = [each for each in kept if each not in plane or each in map(firsts.get, needed)]
        unbounded = (each for each in loose_symbols([*self.assumptions, *kept]) if each.label in real)
        return [*kept, *(Relation(each, "real") for each in sorted(unbounded, key=str))]


def _in_lowest_terms(side: Expression) -> Expression:
    """Returns a positive multiple of the side of a relation, whose coefficients have no common factor."""
    terms = terms_of(side := distribute(side))
    return (
        side if side is ZERO else distribute(side / abs(common_measure([split_coefficient(each)[0] for each in terms])))
    )


def _has_parts(expression: Expression) -> bool:
    return any(node.label in ("re", "im") and node.arguments for node in nodes(expression))
