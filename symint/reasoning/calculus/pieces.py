"""Cuts an integral at every step, pole and branch point, into pieces whose integrands are analytic inside."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from symint.core.expression import HALF, IMAGINARY_UNIT, ONE, Call, Expression, add, call, nodes, number
from symint.core.expression.collecting import replaced
from symint.core.expression.functions import CONDITION_NAMES, CONNECTIVES, PIECEWISE_NAMES
from symint.core.expression.primitives import definition_of, own_cuts, own_poles, to_primitives
from symint.core.expression.signs import Signs
from symint.reasoning.calculus.cases import Case, UndecidedError
from symint.reasoning.calculus.constants import real_and_imaginary, simplify
from symint.reasoning.calculus.integrals import Integral, at
from symint.reasoning.calculus.places import MAX_PLACES, EndlessError, in_order, whole_values_between, zeros_between

_STEPS = (PIECEWISE_NAMES - {"Piecewise", *CONNECTIVES}) | {"Abs", "sign", "floor", "conjugate"}


def pieces_of(integral: Integral, case: Case) -> list[Integral]:
    """From left to right. Raises `EndlessError` if there are too many."""
    done: list[Integral] = []
    waiting = [integral]
    while waiting:
        piece = waiting.pop()
        if (step := _first_step(piece.integrand)) is None:
            done += cut_at(breaks_of(piece, case), piece, case)
        else:
            waiting += reversed(list(_without(step, piece, case)))
        if len(done) + len(waiting) > MAX_PLACES:
            raise EndlessError
    return done


def breaks_of(integral: Integral, case: Case) -> list[Expression]:
    """Of an integrand with no step: the places where it may be undefined, or may change its branch."""
    guards: dict[Expression, bool] = {}
    for node in nodes(to_primitives(integral.integrand)):
        if "x" in node.symbols:
            guards |= {pole: guards.get(pole, False) for pole in own_poles(node)} | dict.fromkeys(own_cuts(node), True)
    places: list[Expression] = []
    for guard, is_cut in guards.items():  # inner ones first, so each is analytic between the places found so far
        for piece in cut_at(places, integral, case) if is_cut and not Signs().is_real(guard) else [integral]:
            places += zeros_between(guard, piece, case, is_cut and not piece.sample(case).is_real(guard))
    return places


def cut_at(places: Iterable[Expression], integral: Integral, case: Case) -> list[Integral]:
    ends = [integral.low, *in_order(list(places), case), integral.high]
    return [Integral(integral.integrand, low, high) for low, high in pairwise(ends)]


def has_steps(expression: Expression) -> bool:
    return _first_step(expression) is not None


def _first_step(expression: Expression) -> Call | None:
    """An innermost one. Conditions go first, since a branch that is not chosen may be undefined."""
    varying = [node for node in nodes(expression) if isinstance(node, Call) and "x" in node.symbols]
    conditions = nodes(*(node for node in varying if node.label in CONDITION_NAMES))
    calls = (node for node in (*conditions, *varying) if isinstance(node, Call) and "x" in node.symbols)
    return next((node for node in calls if node.label in _STEPS), None)


def _without(step: Call, integral: Integral, case: Case) -> Iterator[Integral]:
    """The pieces on which one step has a plain formula, with that formula in its place."""
    argument = step.argument
    if step.label not in ("Abs", "sign", "floor", "conjugate"):
        plain = call("sin", argument) / argument if step.label == "sinc" else definition_of(step)
        yield integral.of(replaced(integral.integrand, {step: plain or step}))
        return
    for smooth in cut_at(breaks_of(integral.of(argument), case), integral, case):
        if not smooth.sample(case).is_real(argument):
            yield smooth.of(replaced(smooth.integrand, {step: _of_complex(step, case)}))
            continue
        find = whole_values_between if step.label == "floor" else zeros_between
        for piece in cut_at(
            () if step.label == "conjugate" else find(to_primitives(argument), smooth, case), smooth, case
        ):
            yield piece.of(replaced(piece.integrand, {step: _value_on(piece, step, case)}))


def _value_on(piece: Integral, step: Call, case: Case) -> Expression:
    if step.label == "conjugate":
        return step.argument
    height = at(step.argument, piece.inside())
    height = simplify(height, case) if height.symbols else height
    if step.label == "floor":
        return number(case.floor(height))
    return case.sign(height) * (step.argument if step.label == "Abs" else ONE)


def _of_complex(step: Call, case: Case) -> Expression:
    try:
        real, imaginary = real_and_imaginary(step.argument, case)
    except UndecidedError:  # by Schwarz's reflection principle, which holds off the cuts
        if IMAGINARY_UNIT not in nodes(step.argument) or step.label != "Abs":
            raise
        case.findings.is_exact = False
        return (step.argument * replaced(step.argument, {IMAGINARY_UNIT: -IMAGINARY_UNIT})) ** HALF
    modulus = add(real**2, imaginary**2) ** HALF
    if step.label == "floor" or step.argument is real:
        raise UndecidedError
    return {"Abs": modulus, "sign": step.argument / modulus, "conjugate": 2 * real - step.argument}[step.label]
