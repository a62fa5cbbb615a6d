"""What the policy sees of a goal: a bag of short descriptions, from its outline down to single exponents.

Stored policies were trained on these very strings. To change one, raise `models.policy.FEATURES_VERSION`.
"""

from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from symint.core.algebra.shapes import RATIONAL, degree, varies, varying_nodes
from symint.core.expression import (
    Call,
    Expression,
    Number,
    Power,
    Product,
    Sum,
    X,
    factors_of,
    fold,
    rename,
    replace,
    split_exponent,
    symbol,
)
from symint.core.expression.collecting import base_and_exponent
from symint.core.expression.sharing import table

MAX_NODES, MAX_FACTORS = 60, 6  # the outermost, of a large goal
LONGEST = 90  # characters in an outline; a longer one would never be seen twice

_KINDS = {
    f"{prefix}{name}{suffix}": kind
    for names, group in (("sin cos", "S"), ("tan cot", "T"), ("sec csc", "C"))
    for name in names.split()
    for prefix, kind in (("", group), ("a", f"a{group}"))
    for suffix in ("", "h")
}


class Outline(NamedTuple):
    """An expression without its constants. The coarse one also merges like functions, and like exponents."""

    fine: str
    coarse: str


def features_of(goal: Expression, is_generic: bool, origin: str) -> list[str]:
    """Describes a goal for the policy.

    `origin` is the id of the rule that left the goal, or empty for a whole problem.
    """
    whole, inner = outline(goal), varying_nodes(goal)[-MAX_NODES:]
    factors = [factor for factor in factors_of(goal) if varies(factor)][:MAX_FACTORS]
    mode = "generic" if is_generic else "plain"
    found = [mode, f"from {origin}", f"= {whole.fine}", f"~ {whole.coarse}", f"{mode} ~ {whole.coarse}"]
    found += [f"from {origin} ~ {whole.coarse}", f"{mode} from {origin}", f"top {type(goal).__name__} {len(factors)}"]
    found += [
        f"size {goal.size.bit_length()}",
        f"varying {min(len(inner) // 3, 12)}",
        f"degree {_height(degree(goal))}",
    ]
    found += [f"parameters {min(len(goal.symbols), 8)}", f"{mode} degree {_height(degree(goal))}"]
    constants = {part for node in inner for part in node.arguments if not part.symbols}
    found += [f"constant {type(each).__name__}" for each in sorted(constants, key=lambda each: each.digest)]
    for node in inner:
        found += _of_a_node(node)
    for factor in factors:
        base, exponent = base_and_exponent(factor)
        fine, coarse = outline(base)
        found += [f"factor {fine}^{_exactly(exponent)}", f"factor {fine}^{_roughly(exponent)}"]
        found += [f"factor ~ {coarse}^{_roughly(exponent)}", f"base {fine} {_coefficients(base)}"]
    for first, second in combinations(sorted(factors, key=outline), 2):
        found += _of_a_pair(first, second)
    angles = {node.argument for node in inner if isinstance(node, Call) and _KINDS.get(node.label) in ("S", "T", "C")}
    roots = {node.base for node in inner if isinstance(node, Power) and not isinstance(node.exponent.label, int)}
    found += [f"angles {min(len(angles), 3)}", f"roots {min(len(roots), 4)}"]
    found += [f"calls {sorted({_KINDS.get(node.label, node.label) for node in inner if isinstance(node, Call)})}"]
    return list(dict.fromkeys(found))


def features_of_a_choice(goal: Expression, kind: str, form: str, first: Expression, second: Expression) -> list[str]:
    """Describes a proposal for the goal: its pieces, where they stand, and what stands beside them."""
    nesting = first in varying_nodes(second), second in varying_nodes(first)
    places = f"{_place(first, goal)} {_place(second, goal)} {nesting}"
    fine, coarse = (f"{one} {other}" for one, other in zip(outline(first), outline(second), strict=True))
    shared = len(first.symbols & second.symbols) > 1
    found = ["", fine, coarse, places, f"{coarse} {places} {shared}", f"{coarse} in {outline(goal).coarse}"]
    found += [f"{_is_all(goal, first, second)}", f"{_is_all(goal, first, second)} {coarse}"]
    for factor in [factor for factor in factors_of(goal) if varies(factor)][:MAX_FACTORS]:
        found += [f"{coarse} beside {outline(factor).coarse}", f"beside {outline(factor).fine}"]
    return list(dict.fromkeys([kind, f"{kind} {places}", *(f"{kind} {form} {each}" for each in found)]))


def _place(piece: Expression, goal: Expression) -> str:
    users = {node.label or type(node).__name__ for node in varying_nodes(goal) if piece in node.arguments}
    return f"{sorted(_KINDS.get(user, user) for user in users)}"


def _is_all(goal: Expression, *pieces: Expression) -> tuple[bool, float]:
    """Whether the pieces hold every x of the goal, and how hard the rest would be if they were x."""
    hidden = replace(goal, {piece: symbol("u") for piece in pieces if varies(piece)})
    return not varies(hidden), max(degree(rename(hidden, {"u": "x"})), RATIONAL)


def _of_a_node(node: Expression) -> list[str]:
    fine, coarse = outline(node)
    found = [f"has {fine}", f"has ~ {coarse}"]
    if isinstance(node, Call):
        argument = node.arguments[-1]
        found += [node.label, f"{_KINDS.get(node.label, node.label)} of {_height(degree(argument))} {argument is X}"]
    elif isinstance(node, Power):
        found += [f"degree {_height(degree(node.base))} to {_roughly(node.exponent)} {node.base is X}"]
    elif isinstance(node, Sum):
        found += [f"sum {min(len(node.arguments), 6)} {_height(degree(node))} {_coefficients(node)}"]
    return found


def _of_a_pair(first: Expression, second: Expression) -> list[str]:
    """Whether a product is elementary often turns on the sum of two exponents, or on a shared coefficient."""
    (one, p), (other, q) = split_exponent(first), split_exponent(second)
    both = f"{outline(first).coarse} {outline(second).coarse}"
    found = [f"pair {both}", f"pair {outline(first).fine} {outline(second).fine}"]
    found += [f"shared {both} {min(len(one.symbols & other.symbols), 4)}", f"total {both} {_rough_number(p + q)}"]
    if max(degree(one), degree(other)) < RATIONAL:
        found += [f"degrees {degree(one)} {degree(other)} {_rough_number(p)} {_rough_number(q)}"]
    for (monomial, m), (binomial, n) in (((one, p), (other, q)), ((other, q), (one, p))):
        if monomial is X and 0 < degree(binomial) < RATIONAL:  # Chebyshev's cases
            ratio = Fraction(m + 1) / int(degree(binomial))
            found += [f"binomial {_rough_number(ratio)} {_rough_number(n)} {_rough_number(ratio + n)}"]
    return found


def outline(expression: Expression) -> Outline:
    known: dict[Expression, Outline] = table("outlines")
    return fold(expression, _outline, known)


def _outline(node: Expression, inner: list[Outline]) -> Outline:
    if not varies(node):
        return Outline("c", "c")
    if node is X:
        return Outline("x", "x")
    if isinstance(node, Power) and not varies(node.exponent):
        (fine, coarse), exponent = inner[0], node.exponent
        own = _exactly(exponent) if node.base is X and exponent.label in (2, 3, 4) else _roughly(exponent)
        return Outline(f"{fine}^{own}", f"{coarse}^{_roughly(exponent).strip('-')}")
    if isinstance(node, Product):
        inner = [each for each in inner if each.fine != "c"]
        if len(inner) == 1:
            return inner[0]
    elif isinstance(node, Call):  # the line in sin(a + b*x) seldom matters
        inner = [
            Outline("x", "x") if degree(part) == 1 else each for part, each in zip(node.arguments, inner, strict=True)
        ]
    name = str(node.label) if isinstance(node, Call) else type(node).__name__[:2]
    fines, coarses = ([*column] if isinstance(node, Power) else sorted(column) for column in zip(*inner, strict=True))
    if isinstance(node, Sum):
        fines, coarses = list(dict.fromkeys(fines)), list(dict.fromkeys(coarses))
    return Outline(f"{name}({','.join(fines)})"[:LONGEST], f"{_KINDS.get(name, name)}({','.join(coarses)})"[:LONGEST])


def _coefficients(base: Expression) -> str:
    """Says how many parameters a sum has, and whether its terms share any, as those of a + a*sin(x) do."""
    own = [
        frozenset[str]().union(*(part.symbols for part in factors_of(term) if not varies(part)))
        for term in (base.arguments[:MAX_FACTORS] if isinstance(base, Sum) else ())
    ]
    every = frozenset[str]().union(*own)
    return f"{min(len(every), 5)} {sum(map(len, own)) > len(every)}"


def _height(order: float) -> str:
    return str(min(order, 9) if order < RATIONAL else order)


def _exactly(exponent: Expression) -> str:
    is_small = isinstance(exponent, Number) and -4 <= exponent.label <= 4
    return str(exponent.label) if is_small else f"{_roughly(exponent)} far"


def _roughly(exponent: Expression) -> str:
    return _rough_number(exponent.label) if isinstance(exponent, Number) else "x" if varies(exponent) else "m"


def _rough_number(value: int | Fraction) -> str:
    kind = "0" if not value else "1" if abs(value) == 1 else {1: "n", 2: "h"}.get(value.denominator, "f")
    return f"-{kind}" if value < 0 else kind
