"""Rewrites an answer so that one step decides each join.

An answer can switch between two formulas in several ways at once: by `sign(sin(x))`, by `sqrt(1 + cos(x))` in a
denominator, or by the pole in `atan(1/u)`. At the join itself, or after rounding beside it, these can disagree. Here
each becomes the sign of an irreducible factor. A sign that changes periodically can then become a function of `floor`.
The result equals the answer everywhere but at the joins.
"""

from collections import defaultdict
from contextlib import suppress
from itertools import combinations

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, coefficients, varies
from symint.core.expression import (
    ONE,
    PI,
    ZERO,
    Call,
    Expression,
    X,
    add,
    call,
    factors_of,
    fold,
    multiply,
    number,
    split_coefficient,
    split_exponent,
    terms_of,
)
from symint.core.expression.angles import CIRCULAR, add_angles
from symint.core.expression.collecting import collect, distribute, expand, recollect, replaced
from symint.core.expression.formulas import fill
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.piecewise import as_sum
from symint.core.expression.signs import Sign
from symint.presenting.simplify.factoring import cancelled, factored
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.refine import refine
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.zeros import real_zeros
from symint.solving.rules.moves import filled

# fmt: off
_AS_SQUARES = {
    "cos": {"1 + cos(u)": "2*cos(u/2)**2", "1 - cos(u)": "2*sin(u/2)**2"},
    "sin": {"1 + sin(u)": "2*sin(u/2 + pi/4)**2", "1 - sin(u)": "2*cos(u/2 + pi/4)**2"},
    "cosh": {"cosh(u) - 1": "2*sinh(u/2)**2"},
}
# Each formula holds wherever u and v differ.
_CONDITIONS_IN_SIGNS = {
    "Gt": "(1 + sign(u - v))/2", "Ge": "(1 + sign(u - v))/2", "Lt": "(1 - sign(u - v))/2", "Le": "(1 - sign(u - v))/2",
    "Eq": "0", "Ne": "1", "And": "u*v", "Or": "u + v - u*v", "Not": "1 - u",
}
# fmt: on


def with_one_step_per_join(answer: Expression, assumptions: Assumptions) -> Expression:
    """Returns the answer with each switch written as the sign of an irreducible factor."""
    rewriter = _SwitchRewriter(assumptions)
    explicit = fold(collect(answer), rewriter.with_explicit_sign)
    if not calls(explicit, "sign"):
        return explicit
    by_signs: dict[Expression, list[Expression]] = defaultdict(list)
    for term in terms_of(expand(explicit, "x", powers=False)):
        signs = multiply(*(each for each in factors_of(term) if each.label == "sign" and varies(each)))
        by_signs[rewriter.sign_by_factors(signs)].append(collect(term / signs))
    terms = (rewriter.as_a_sum(signs) * cancelled(distribute(add(*rest))) for signs, rest in by_signs.items())
    return collect(add(*terms))


def with_periodic_signs_in_floors(answer: Expression, assumptions: Assumptions) -> Expression:
    """Writes sign(sin(x)) as (-1)**floor(x/pi), so that the `floor` which cancels its jumps always agrees with it."""
    return replaced(answer, {sign: _in_floors(sign, assumptions) for sign in calls(answer, "sign")})


def with_phases_apart(answer: Expression, assumptions: Assumptions) -> Expression:
    """Writes sign(sin(t + pi/4)) as sign(sin(t) + cos(t)), whose zeros the verifier can relate to those of sin(2*t)."""
    images: dict[Expression, Expression] = {}
    for sign in calls(answer, "sign"):
        if (sinusoid := sign.argument).label in ("sin", "cos"):
            angle = sinusoid.arguments[0]
            phase = add(*(term for term in terms_of(angle) if split_coefficient(term)[1] is PI))
            if split_coefficient(phase)[0].denominator == 4:
                apart = add_angles(CIRCULAR, [distribute(angle - phase), phase])[sinusoid.label == "cos"]
                images[sign] = _SwitchRewriter(assumptions).sign_by_factors(call("sign", apart))
    return replaced(answer, images)


def _in_floors(sign: Call, assumptions: Assumptions) -> Expression:
    zeros = None
    with suppress(*GIVES_UP):
        zeros = real_zeros(sign.argument, X, assumptions)
    if not zeros or len(zeros) != 2 or not (period := zeros[0].period):
        return sign
    side = sign_of_constant(zeros[0].direction * period, assumptions)
    first, second = (expand((X - zero.place) / period) for zero in zeros)
    if together(2 * (first - second) - 1) is ZERO:
        return filled("s*(-1)**floor(u)", s=side, u=expand(2 * first))
    return filled("s*(2*floor(u) - 2*floor(v) - 1)", s=side, u=first, v=second)


def without_branches(answer: Expression) -> Expression:
    """Writes each `Piecewise` as a sum of multiples of signs. A branch that holds at single points only is lost."""

    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        node = recollect(node, arguments)
        if not (isinstance(node, Call) and node.label == "Piecewise" and varies(node)):
            return node
        return fold(collect(as_sum(node)), in_signs)

    def in_signs(node: Expression, arguments: list[Expression]) -> Expression:
        if not (isinstance(node, Call) and node.label in _CONDITIONS_IN_SIGNS and varies(node)):
            return recollect(node, arguments)
        return collect(fill(_CONDITIONS_IN_SIGNS[node.label], call(node.label, *arguments)))

    return fold(collect(answer), visit)


def sign_of_constant(constant: Expression, assumptions: Assumptions) -> Expression:
    """Returns the sign of a constant that is taken not to be zero, with each factor of known sign taken out."""
    arguments = (each.arguments[0] if each.label == "sign" else each for each in factors_of(collect(constant)))
    known, unknown = 1, []
    for factor in factors_of(collect(multiply(*arguments))):
        base, count = split_exponent(factor)
        if side := assumptions.sign(factor).value:
            known *= side
        else:
            unknown.append(base if count % 2 == 1 else factor)
    return collect(known * call("sign", multiply(*unknown)))


def never_vanishes(function: Expression, assumptions: Assumptions) -> bool:
    factors = filter(varies, factors_of(function))
    return all(assumptions.ask(Relation(split_exponent(each)[0], "!=")) is Truth.TRUE for each in factors)


def with_squares(radicand: Expression) -> Expression:
    for sinusoid in calls(radicand, *_AS_SQUARES):
        for text, square in _AS_SQUARES[sinusoid.label].items():
            if not varies(ratio := factored(radicand / filled(text, u=sinusoid.argument))):
                return collect(ratio * filled(square, u=sinusoid.argument))
    return factored(radicand)


class _SwitchRewriter:
    def __init__(self, assumptions: Assumptions) -> None:
        self._assumptions = assumptions

    def with_explicit_sign(self, node: Expression, arguments: list[Expression]) -> Expression:
        """Rewrites one node that hides a switch, so that a `sign` shows it."""
        node = recollect(node, arguments)
        if not varies(node):
            return node
        if isinstance(node, Call) and node.label == "Heaviside":
            return filled("(1 + sign(u))/2", u=node.argument)
        if isinstance(node, Call) and node.function.parity and node.label != "sign":
            signs = multiply(*(each for each in factors_of(node.argument) if each.label == "sign" and varies(each)))
            if signs is not ONE:
                plain = self.with_explicit_sign(node, [collect(node.argument / signs)])
                return collect(signs * plain) if node.function.parity == "odd" else plain
        if isinstance(node, Call) and node.label in ("atan", "atanh") and calls(node, "sin", "cos"):
            node = recollect(node, [cancelled(node.argument)])
        if isinstance(node, Call) and node.label in ("atan", "acot"):
            return self._arctangent(node.argument if node.label == "atan" else 1 / node.argument) or node
        base, exponent = split_exponent(node)
        if isinstance(base, Call) and base.label == "Abs" and isinstance(exponent, int) and exponent < 0:
            return filled("(u*sign(u))**n", u=base.argument, n=number(exponent))
        return self._square_root(node) if exponent.denominator == 2 else node

    def _square_root(self, node: Expression) -> Expression:
        """Takes the square factors out of a square root: sqrt(u**2*v) is u*sign(u)*sqrt(v) for real u."""
        base, exponent = split_exponent(node)
        powers = [split_exponent(factor) for factor in factors_of(with_squares(base))]
        halves = [
            (each, int(count / 2))
            for each, count in powers
            if varies(each) and isinstance(count, int) and abs(count) > 1 and self._is_real(each)
        ]
        root = collect(multiply(*((each * call("sign", each)) ** count for each, count in halves)))
        rest = collect(multiply(*(each**count for each, count in powers)) / root**2)
        return collect(root ** (2 * exponent) * rest**exponent) if halves else node

    def _arctangent(self, argument: Expression) -> Expression | None:
        """Returns atan(n/d) in a form that is defined where d is zero, or None if it has no such pole."""
        quotient = factored(argument)
        powers = [(base, count) for base, count in map(split_exponent, factors_of(quotient)) if varies(base)]
        below = collect(multiply(*(base**-count for base, count in powers if isinstance(count, int) and count < 0)))
        above = collect(quotient * below)
        if never_vanishes(below, self._assumptions) or not (self._is_real(above) and self._is_real(below)):
            return None
        if never_vanishes(above, self._assumptions):
            return filled("pi*sign(n*d)/2 - atan(d/n)", n=above, d=below)
        return filled("2*sign(d)*atan(n/(sqrt(n**2 + d**2) + Abs(d)))", n=above, d=below)

    def _is_real(self, function: Expression) -> bool:
        return self._assumptions.sign(function) is not Sign.UNKNOWN

    def sign_by_factors(self, signs: Expression) -> Expression:
        """Returns a product of signs as the product of the signs of the factors that occur an odd number of times."""
        if signs is ONE:
            return ONE
        parts = []
        for factor in factors_of(factored(multiply(*(each.arguments[0] for each in factors_of(signs))))):
            base, count = split_exponent(factor)
            if not varies(factor):
                parts.append(refine(collect(call("sign", factor)), self._assumptions, always=True))
            elif side := self._assumptions.sign(factor).value:
                parts.append(number(side))
            else:
                parts.append(call("sign", base) ** abs(count) if isinstance(count, int) else call("sign", factor))
        return collect(multiply(*parts))

    def as_a_sum(self, signs: Expression) -> Expression:
        """Applies sign(x - a)*sign(x - b) = 1 + sign(a - b)*(sign(x - a) - sign(x - b)) where a may equal b.

        At x = a = b the product is 0, and the sum has the value that both sides have.
        """
        lines = [(each, line) for each in calls(signs, "sign") if (line := coefficients(each.argument, 1))]
        for (first, (p, q)), (second, (r, s)) in combinations(lines, 2):
            distance = together(q * r - p * s)
            if self._assumptions.ask(Relation(distance, "!=")) is not Truth.TRUE:
                rest, slopes = collect(signs / (first * second)), {"p": p, "r": r}
                weights = ("sign(p)*sign(r)", "-sign(d)*sign(p)*u", "sign(d)*sign(r)*v")
                terms = (filled(text, d=distance, u=first, v=second, **slopes) for text in weights)
                return add(*(self.as_a_sum(collect(rest * term)) for term in terms))
        return signs
