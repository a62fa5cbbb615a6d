"""Reduces an expression to the table's primitive functions, and lists the places where those are not analytic."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from symint.core.expression import (
    ZERO,
    Call,
    Expression,
    Number,
    Power,
    Product,
    Root,
    RootSum,
    call,
    factors_of,
    fold,
    nodes,
    number,
    rebuild,
    split_exponent,
)
from symint.core.expression.formulas import chosen_formula, fill, special_case
from symint.core.expression.piecewise import as_sum
from symint.core.expression.root_sums import written_out
from symint.core.expression.sharing import lasting, table
from symint.core.expression.signs import Sign, Signs


@lasting
def to_primitives(expression: Expression) -> Expression:
    """Replaces each defined function by its definition: `tan(u)` becomes `sin(u)/cos(u)`."""
    known: dict[Expression, Expression] = table("primitives")
    return fold(expression, _in_primitives, known)


def _in_primitives(node: Expression, arguments: list[Expression]) -> Expression:
    if type(node := rebuild(node, arguments)) is RootSum:
        return written_out(node)
    if type(node) is Call and (definition := definition_of(node)):
        known: dict[Expression, Expression] = table("primitives")
        known.update(zip(arguments, arguments, strict=True))
        return fold(definition, _in_primitives, known)
    return node


def definition_of(node: Call) -> Expression | None:
    """The call in terms of other functions, or None for a primitive."""
    function = node.function
    if node.label == "Piecewise":
        return as_sum(node)
    if function.special_case and (value := special_case(node)):
        return value
    if function.definition_at and (value := chosen_formula(function.definition_at, node)):
        return value
    if (
        function.of_arcsine
        and (angle := node.arguments[index := function.of_arcsine[0]]).label == "asin"
        and angle.arguments
    ):
        return call(function.of_arcsine[1], *node.arguments[:index], *angle.arguments, *node.arguments[index + 1 :])
    if function.at_zero and node.argument is ZERO:
        return fill(function.at_zero, node)
    if function.complex_definition and not all(map(Signs().is_real, node.arguments)):
        return fill(function.complex_definition, node)
    return fill(function.definition, node) if function.definition else None


class _Singularities(NamedTuple):
    poles: tuple[Expression, ...]
    cuts: tuple[Expression, ...]


_NONE = _Singularities((), ())


def poles(*expressions: Expression) -> list[Expression]:
    """The factors at whose zeros expressions of primitives are undefined."""
    return list(dict.fromkeys([pole for each in _singularities(expressions) for pole in each.poles]))


def cuts(*expressions: Expression) -> list[Expression]:
    """The factors at whose zeros and poles expressions of primitives may bend, jump or turn complex."""
    return list(dict.fromkeys([cut for each in _singularities(expressions) for cut in each.cuts]))


def branch_boundaries(*expressions: Expression) -> list[Expression]:
    """The cuts, and each product of them that may cross the real axis where none of its factors does."""
    return [*cuts(*expressions), *dict.fromkeys(chain(*map(_winding_products, expressions)))]


@lasting
def _winding_products(expression: Expression) -> list[Expression]:
    branching = (node for node in nodes(expression) if node.symbols and node.label not in ("Abs", "sign", "floor"))
    return [cut for node in branching for cut in own_cuts(node) if _winds_on_its_own(cut)]


def _winds_on_its_own(product: Expression) -> bool:
    """Such as (x + I)/(x - I) and (x + I)**2."""
    first, *others = [each for each in factors_of(product) if not Signs().is_real(each)] or [ZERO]
    is_a_power = not -1 <= split_exponent(first)[1] <= 1
    return (bool(others) or is_a_power) and any(map(_may_turn, (first, *others)))


def _may_turn(part: Expression) -> bool:
    """Whether its argument may change between its zeros and poles. That of a power of something real does not."""
    if not part.symbols or Signs().is_real(part):
        return False
    if isinstance(part, Power):
        return _may_turn(part.base) or not Signs().is_real(part.exponent)
    return any(map(_may_turn, part.arguments)) if isinstance(part, Product) else True


def _singularities(expressions: Iterable[Expression]) -> list[_Singularities]:
    known = table("singularities")
    return [known.get(expression) or fold(expression, _gather, known) for expression in expressions]


def _gather(node: Expression, inner: list[_Singularities]) -> _Singularities:
    found = [each for each in inner[::-1] if each is not _NONE]
    if any(own := (own_poles(node), own_cuts(node))):
        found.append(_Singularities(*(tuple(bases(each)) for each in own)))
    if len(found) < 2:
        return found[0] if found else _NONE
    all_poles, all_cuts = zip(*found, strict=True)
    return _Singularities(tuple(dict.fromkeys(chain(*all_poles))), tuple(dict.fromkeys(chain(*all_cuts))))


def own_poles(node: Expression) -> list[Expression]:
    """Those of the node itself, and not of its arguments. They are not split into factors."""
    if isinstance(node, Power) and not (isinstance(node.exponent, Number) and node.exponent.label >= 0):
        return [node.base]
    if isinstance(node, Root):
        return list(node.arguments[-1:])  # with no leading coefficient, one root is missing
    found = [fill(text, node) for text in node.function.poles] if isinstance(node, Call) else []
    return [pole.argument if isinstance(pole, Call) and pole.label == "Abs" else pole for pole in found]


def own_cuts(node: Expression) -> list[Expression]:
    """Those of the node itself, and not of its arguments. They are not split into factors."""
    if isinstance(node, Power) and not isinstance(node.exponent.label, int):
        return [node.base]
    return [fill(text, node) for text in node.function.cuts] if isinstance(node, Call) else []


def cut_sides(node: Expression) -> list[tuple[Expression, int]]:
    """Returns each of the node's own cuts with a sign. The node is analytic unless a cut is zero, or is real and has
    the other sign."""
    if not isinstance(node, Call):
        return [(cut, 1) for cut in own_cuts(node)]
    least, greatest = node.function.real_on or (0, None)
    inside = call(node.label, *[number((least or 0) + 1 if greatest is None else 0)] * len(node.arguments))
    sides = (-1 if Signs().of(cut) is Sign.NEGATIVE else 1 for cut in own_cuts(inside))
    return list(zip(own_cuts(node), sides, strict=True))


def gamma_argument(guard: Expression) -> Expression | None:
    """Returns u if the guard is 1/gamma(u), which stands for the whole numbers u that are not positive."""
    base, exponent = split_exponent(guard)
    return base.argument if isinstance(base, Call) and base.label == "gamma" and exponent < 0 else None


def has_unknown_function(*expressions: Expression) -> bool:
    return any(isinstance(node, Call) and node.function.is_unknown for node in nodes(*expressions))


def has_step(expression: Expression) -> bool:
    return any(isinstance(node, Call) and node.function.is_step for node in nodes(expression))


def bases(products: Iterable[Expression]) -> list[Expression]:
    """The distinct factors, less their numeric exponents. A product vanishes only where one of them does."""
    return list(dict.fromkeys(split_exponent(factor)[0] for product in products for factor in factors_of(product)))
