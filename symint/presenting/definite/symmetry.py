"""The symmetries that a teacher uses on a proper integral."""

from typing import NamedTuple

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import is_polynomial, is_rational, varies
from symint.core.expression import (
    HALF,
    ONE,
    PI,
    ZERO,
    Call,
    Expression,
    Sum,
    X,
    add,
    call,
    factors_of,
    fold,
    number,
    split_exponent,
    terms_of,
)
from symint.core.expression.collecting import collect, distribute, expand, recollect
from symint.presenting.definite.scope import Scope
from symint.presenting.simplify.spelling import shortest
from symint.presenting.steps import Written, sentence
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.substitution import moved


class Symmetry(NamedTuple):
    """The integral is `factor` times `rest`."""

    rule: str
    working: list[Written]
    factor: Expression
    rest: Integral


def by_parity(integral: Integral, scope: Scope) -> Symmetry | None:
    """Uses that the integrand, or some of its terms, are odd or even, if the limits are opposite."""
    function = integral.integrand
    if distribute(integral.low + integral.high) is not ZERO or not varies(function):
        return None
    if _has_parity(function, -1):
        rule = "symmetry: the integrand is odd, and the limits are opposite"
        return Symmetry(rule, [_mirrored(function, -1, scope)], ONE, integral.of(ZERO))
    if _has_parity(function, 1):
        rule = "symmetry: the integrand is even, and the limits are opposite"
        return Symmetry(rule, [_mirrored(function, 1, scope)], number(2), integral._replace(low=ZERO))
    for terms in (terms_of(function), terms_of(expand(function, "x", powers=False))):
        odd_terms = [each for each in terms if _has_parity(each, -1)]
        odd, rest = collect(add(*odd_terms)), collect(add(*(each for each in terms if each not in odd_terms)))
        # A polynomial is integrated as quickly as it is split, and each term must be proper on its own.
        is_proper = all(scope.is_continuous_at(odd, place, 1) for place in (ZERO, integral.high))
        if odd is not ZERO and not is_polynomial(odd) and is_proper:
            apart = [] if terms == terms_of(function) else [scope.equation(function, add(rest, odd))]
            rule = "symmetry: an odd term adds nothing between opposite limits"
            return Symmetry(rule, [*apart, _mirrored(odd, -1, scope)], ONE, integral.of(rest))
    return None


def _has_parity(function: Expression, sign: int) -> bool:
    gap = distribute(moved(function, -X) - sign * moved(function, X))
    return gap is ZERO or together(gap) is ZERO


def _mirrored(function: Expression, sign: int, scope: Scope) -> Written:
    name = scope.free_letter(*"fgh")
    text, latex = scope.write(X)
    minus = "-" * (sign < 0)
    rule = Written(f"{name}(-{text}) = {minus}{name}({text})", f"{name}(-{latex}) = {minus}{name}({latex})")
    return sentence(rule, " for ", scope.equation(Written(f"{name}({text})", f"{name}({latex})"), function))


def is_made_for_reflection(integral: Integral) -> bool:
    """Whether it is a quotient that adds up to a constant with its mirror image, as 1/(1 + tan(x)**3) does."""
    function = integral.integrand
    below = (base for base, count in map(split_exponent, factors_of(function)) if count < 0)
    if is_rational(function) or not any(isinstance(each, Sum) and varies(each) for each in below):
        return False
    total = together(function + moved(function, distribute(integral.low + integral.high - X)))
    return not varies(total) and total is not ZERO


def _as_a_cofunction(node: Expression, arguments: list[Expression]) -> Expression:
    """Writes -cot(x) for tan(x - pi/2), and -tan(x) for cot(x - pi/2)."""
    node = recollect(node, arguments)
    if isinstance(node, Call) and node.label in ("tan", "cot") and distribute(node.argument + PI / 2) is X:
        return collect(-call("cot" if node.label == "tan" else "tan", X))
    return node


def by_reflection(integral: Integral, scope: Scope) -> Symmetry | None:
    """Takes the mean of the integrand and its mirror image in the middle of the interval, if that is simpler."""
    function, image = integral.integrand, distribute(integral.low + integral.high - X)
    mirrored = fold(moved(function, image), _as_a_cofunction)
    total = shortest([distribute(function + mirrored), together(function + mirrored)])
    if total.size >= function.size and (X in factors_of(total) or X not in factors_of(function)):
        return None
    working = [
        scope.equation(scope.integral(integral), scope.integral(integral.of(mirrored))),
        scope.equation(add(function, mirrored), total),
    ]
    rule = f"symmetry: put {scope.write(image).text} for {scope.variable}, and take the mean of the two integrals"
    return Symmetry(rule, working, HALF, integral.of(total))
