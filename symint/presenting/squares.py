"""Finds a square under a square root, as the length of a curve often has."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import calls, is_polynomial, radicals, varies, varying_nodes
from symint.core.expression import HALF, Expression, Number, Sum, X, call, factors_of, multiply, split_exponent
from symint.core.expression.angles import in_sines, in_single_angles
from symint.core.expression.collecting import collect, distribute, expand, replaced, split_constant
from symint.core.expression.signs import Sign
from symint.presenting.simplify.spelling import shortest
from symint.reasoning.calculus.cases import Case
from symint.reasoning.calculus.constants import simplify
from symint.reasoning.calculus.integrals import Integral

# For each function in a radicand, the one whose square Pythagoras's theorem may make of it.
_ROOTS = {"sin": "cos", "cos": "sin", "tan": "sec", "cot": "csc", "sec": "tan", "sinh": "cosh"}


class Square(NamedTuple):
    forms: list[Expression]  # of the root, from the given one to that with the modulus
    integral: Integral  # with a modulus in place of the root


def without_root(integral: Integral, case: Case, sign: Callable[[Expression], int | None]) -> Square | None:
    """Writes the root of the square of a real function as its modulus, if the integrand has such a root.

    `sign` gives that of a constant, if it is known.
    """
    integrand, known = integral.integrand, case.assumptions.given(*integral.within())
    for radicand, index in radicals(integrand).items():
        for root in _candidates(radicand) if index == 2 else ():
            scale = together(in_single_angles(in_sines(collect(radicand / root**2))))
            scale = shortest([scale, expand(scale)]) if varies(scale) and is_polynomial(scale) else scale
            if not varies(root) or known.sign(root) is Sign.UNKNOWN:
                continue
            if _is_simpler(scale, radicand) if varies(scale) else sign(scale) == 1:
                rest = scale**HALF if varies(scale) else simplify(scale**HALF, case)
                modulus = collect(rest * call("Abs", root))
                powers = {node: split_exponent(node) for node in varying_nodes(integrand)}
                images = {
                    node: modulus ** int(2 * count)
                    for node, (base, count) in powers.items()
                    if base is radicand and count.denominator == 2
                }
                square = collect(scale * root**2)
                return Square([radicand**HALF, square**HALF, modulus], integral.of(replaced(integrand, images)))
    return None


def _is_simpler(rest: Expression, radicand: Expression) -> bool:
    """Whether a square came out as a true factor, as x**2 does from x**2 + x**4."""
    is_a_quotient = any(varies(base) and count < 0 for base, count in map(split_exponent, factors_of(rest)))
    return isinstance(radicand, Sum) and rest.size < radicand.size and not is_a_quotient


def _candidates(radicand: Expression) -> Iterator[Expression]:
    """Yields functions whose square may be a factor of the radicand."""
    for function in calls(radicand, *_ROOTS):
        yield collect(call(_ROOTS[function.label], function.argument))
        sine, cosine = (collect(call(name, distribute(function.argument / 2))) for name in ("sin", "cos"))
        yield from {"cos": (sine, cosine), "sin": (collect(sine + cosine), collect(sine - cosine))}.get(
            function.label, ()
        )
    powers = [split_exponent(each) for each in factors_of(split_constant(together(radicand), X)[1])]
    if all(count % 2 == 0 and not isinstance(base, Number) for base, count in powers):
        root = collect(multiply(*(base ** (count // 2) for base, count in powers)))
        yield shortest([root, expand(root)])
    elif squares := [base ** (count // 2) for base, count in powers if isinstance(count, int) and count > 1]:
        yield collect(multiply(*squares))
