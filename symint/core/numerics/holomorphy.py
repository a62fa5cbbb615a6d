"""Tests whether the arguments of a function stay clear of its branch cuts.

A pole needs no test, because Arb gives a ball that is not finite there.
"""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from flint import acb, arb

from symint.core.expression import Call, Expression, Power, Root

CutTest: TypeAlias = Callable[..., bool]  # takes a ball for each argument of the node

_OF_REAL_ARGUMENTS = ("Abs", "sign", "floor", "conjugate")


def is_nowhere_holomorphic(node: Expression, moving: frozenset[str]) -> bool:
    """Whether no ball can show that the node is holomorphic in these symbols."""
    if moving.isdisjoint(node.symbols):
        return False
    return isinstance(node, Root) or (isinstance(node, Call) and node.label in _OF_REAL_ARGUMENTS)


def cut_test(node: Expression, moving: frozenset[str]) -> CutTest | None:
    """Returns the test that the node is holomorphic in these symbols, or None if it has no cut that they can reach."""
    if is_nowhere_holomorphic(node, moving):
        return lambda *_: False
    if isinstance(node, Power) and not isinstance(node.exponent.label, int) and moving & node.base.symbols:
        return lambda base, _: _avoids_real_axis_outside(0, None, base)
    if not (isinstance(node, Call) and node.function.cuts and moving & node.symbols):
        return None
    if node.label in _OWN_TESTS:
        return _OWN_TESTS[node.label]
    is_entire = node.label in ("besselj", "besseli") and isinstance(node.argument.label, int)
    if is_entire or moving.isdisjoint(node.arguments[-1].symbols):
        return None
    return partial(_avoids_real_axis_outside, *(node.function.real_on or (0, None)))


def _avoids_real_axis_outside(least: int | arb | None, greatest: int | None, *arguments: acb) -> bool:
    """The usual cut: the last argument is real, and outside the range where the function is real."""
    argument = arguments[-1]
    is_between = (least is None or argument.real > least) and (greatest is None or argument.real < greatest)
    return is_between or not argument.imag.contains(0)


def _avoids_imaginary_cuts(argument: acb) -> bool:
    return bool(abs(argument.imag) < 1) or not argument.real.contains(0)


def _lambert_test(argument: acb) -> bool:
    return _avoids_real_axis_outside(-arb(-1).exp(), None, argument)


def _legendre_test(*arguments: acb) -> bool:
    """The arguments are the characteristic if there is one, the angle, and the parameter."""
    *characteristic, angle, parameter = arguments
    square = angle.sin() ** 2
    return all(
        (1 - each * square).real > 0 and (each.real < 1 or abs(angle.real) < arb.pi() / 2)
        for each in (*characteristic, parameter)
    )


def _jacobi_test(*arguments: acb) -> bool:
    """The arguments are the characteristic if there is one, the sine of the angle, and the parameter."""
    *characteristic, sine, parameter = arguments
    return all((1 - each * sine**2).real > 0 for each in (*characteristic, parameter, acb(1)))


_OWN_TESTS: dict[str, CutTest] = {
    "atan": _avoids_imaginary_cuts,
    "asinh": _avoids_imaginary_cuts,
    "owens_t": lambda _, slope: _avoids_imaginary_cuts(slope),
    "lerch": lambda _, start, z: _avoids_real_axis_outside(0, None, start) and _avoids_real_axis_outside(None, 1, z),
    "LambertW": _lambert_test,
    "appellf1": lambda *arguments: all(_avoids_real_axis_outside(None, 1, each) for each in arguments[-2:]),
    **dict.fromkeys(("elliptic_f", "legendre_e", "elliptic_pi"), _legendre_test),
    **dict.fromkeys(("jacobi_f", "jacobi_e", "jacobi_pi"), _jacobi_test),
}
