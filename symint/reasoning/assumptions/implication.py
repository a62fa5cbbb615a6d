"""Whether a condition follows from what is known. It tries more than `Assumptions.ask`, which must stay quick."""

from contextlib import suppress

from symint.core.algebra.quotients import together
from symint.core.expression import (
    HALF,
    IMAGINARY_UNIT,
    ONE,
    ZERO,
    Call,
    Expression,
    Sum,
    add,
    factors_of,
    multiply,
    nodes,
    split_exponent,
    terms_of,
)
from symint.core.expression.collecting import collect, distribute, expand, replaced
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import has_step, has_unknown_function, to_primitives
from symint.reasoning.assumptions.linear import follows_linearly
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation

MAX_SIZE = 120  # nodes
MAX_ROOTS = 3  # that are eliminated one after another


def implies(known: Assumptions, relation: Relation) -> bool:
    """Whether it is shown to hold for all values that are allowed, wherever its expression is defined."""
    return (truth := known.ask(relation)) is Truth.TRUE or (truth is Truth.UNKNOWN and follows(known, relation))


def follows(known: Assumptions, relation: Relation) -> bool:
    """Does what `implies` does, for a relation that `ask` has left open."""
    expression = relation.expression
    if not (relation.is_comparison and known.comparisons and expression.size < MAX_SIZE):
        return False
    if has_unknown_function(expression) or has_step(to_primitives(expression)):
        return False
    with suppress(*GIVES_UP):
        if not relation.side:
            return _is_nonzero(known, expression, MAX_ROOTS)
        if follows_linearly(known, relation):
            return True
        return known.sign(expression).value == relation.side and _is_nonzero(known, expression, MAX_ROOTS)
    return False


def square_roots(expression: Expression) -> list[Expression]:
    """Returns the radicands that hold symbols, outer ones first."""
    powers = map(split_exponent, nodes(expression))
    return list(dict.fromkeys(base for base, count in powers if base.symbols and count.denominator == 2))[::-1]


def conjugate_by(radicand: Expression, expression: Expression) -> Expression:
    """Returns a collected expression with the other sign for the square root of the radicand."""
    powers = ((node, *split_exponent(node)) for node in nodes(expression))
    roots = (node for node, base, count in powers if base is radicand and count.denominator == 2)
    return distribute(replaced(expression, {root: -root for root in roots}))


def _is_nonzero(known: Assumptions, expression: Expression, roots: int) -> bool:
    if expression is ZERO or expression.size >= MAX_SIZE:
        return False
    powers = map(split_exponent, factors_of(together(expression)))
    factors = (base for base, count in powers if count > 0 or base.label == "gamma")
    return all(_is_nonzero_factor(known, each, roots) for each in factors)


def _is_nonzero_factor(known: Assumptions, factor: Expression, roots: int) -> bool:
    if factor.label == "gamma" and factor.arguments:  # its reciprocal is zero at its poles
        return known.ask(Relation(factor.arguments[0], ">")) is Truth.TRUE
    if known.ask(Relation(factor, "!=")) is Truth.TRUE:
        return True
    if any(follows_linearly(known, Relation(factor, side)) for side in "><"):
        return True
    if not isinstance(factor, Sum):
        return False
    if IMAGINARY_UNIT in nodes(factor) and _has_a_nonzero_part(known, expand(factor, powers=False)):
        return True
    for side, operator in ((1, ">"), (-1, "<")):
        # A function that never has the wrong sign can only take the other terms further from zero.
        helping = [each for each in terms_of(factor) if _has_call(each) and known.sign(each).value == side]
        if helping and known.ask(Relation(distribute(factor - add(*helping)), operator)) is Truth.TRUE:
            return True
    # A product is zero wherever a factor is, and that with a conjugate has one root fewer.
    radicands = square_roots(factor := distribute(factor)) if roots else []
    return bool(radicands) and _is_nonzero(known, expand(factor * conjugate_by(radicands[0], factor)), roots - 1)


def _has_a_nonzero_part(known: Assumptions, total: Expression) -> bool:
    """Whether a sum's real or imaginary part is not zero. The real part of a square root is never negative."""
    real, imaginary, weights = [], [], []
    for term in terms_of(total):
        doubtful = multiply(*(each for each in factors_of(term) if known.sign(each).value is None))
        if doubtful is ONE:
            real.append(term)
        elif doubtful is IMAGINARY_UNIT:
            imaginary.append(collect(term / doubtful))
        elif abs(split_exponent(doubtful)[1]) == HALF.label:
            weights.append(collect(term / doubtful))
        else:
            return False
    if imaginary and not weights and known.ask(Relation(distribute(add(*imaginary)), "!=")) is Truth.TRUE:
        return True
    return bool(real) and any(
        all(known.sign(each).value == side for each in weights)
        and known.ask(Relation(distribute(side * add(*real)), ">")) is Truth.TRUE
        for side in (1, -1)
    )


def _has_call(expression: Expression) -> bool:
    return any(isinstance(node, Call) and node.symbols for node in nodes(expression))
