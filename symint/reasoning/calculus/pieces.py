"""Cuts an integral at every step, pole and branch point, into pieces whose integrands are analytic inside."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from symint.core.algebra.shapes import varies, varying_nodes
from symint.core.expression import (
    HALF,
    IMAGINARY_UNIT,
    ONE,
    Call,
    Expression,
    Power,
    Product,
    add,
    call,
    multiply,
    nodes,
    number,
    split_exponent,
)
from symint.core.expression.collecting import distribute, replaced
from symint.core.expression.functions import CONDITION_NAMES, CONNECTIVES, PIECEWISE_NAMES
from symint.core.expression.primitives import (
    cuts,
    definition_of,
    gamma_argument,
    own_cuts,
    own_poles,
    poles,
    to_primitives,
)
from symint.reasoning.calculus.cases import Case, UndecidedError
from symint.reasoning.calculus.constants import TRUE_SIGNS, real_and_imaginary, simplify
from symint.reasoning.calculus.integrals import Integral, at
from symint.reasoning.calculus.orthogonal import smooth_parts
from symint.reasoning.calculus.places import MAX_PLACES, EndlessError, in_order, whole_values_between, zeros_between

_STEPS = (PIECEWISE_NAMES - {"Piecewise", *CONNECTIVES}) | {"Abs", "sign", "floor", "conjugate"}


def pieces_of(integral: Integral, case: Case) -> list[Integral]:
    """Returns the pieces from left to right. Raises `EndlessError` if there are too many."""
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
    """Returns the places where an integrand with no step may be undefined, or may change its branch."""
    if len(parts := smooth_parts(integral.integrand, case)) > 1:
        return [place for part in parts if varies(part) for place in breaks_of(integral.of(part), case)]
    primitive = to_primitives(integral.integrand)
    guards: dict[Expression, bool] = {}
    for node in varying_nodes(primitive):
        guards |= {pole: guards.get(pole, False) for pole in pole_guards(node, primitive)}
        guards |= dict.fromkeys(own_cuts(node), True)
    places: list[Expression] = []
    for guard, is_cut in guards.items():  # inner ones first, so each is analytic between the places found so far
        is_smooth = not any(map(varies, (*poles(guard), *cuts(guard))))
        for piece in [integral] if is_smooth else cut_at(places, integral, case):
            if (argument := gamma_argument(guard)) is not None:
                places += _gamma_poles(argument, piece, case)
            elif varies(guard):
                places += zeros_between(guard, piece, case, is_cut and not piece.interior(case).shows_real(guard))
    return places


def zeros_of(function: Expression, span: Integral, case: Case) -> list[Expression]:
    """Returns every place where a function with no step vanishes or has a break, perhaps with others among them."""
    places = breaks_of(span.of(function), case)
    pieces = cut_at(places, span, case)
    return [*places, *(place for piece in pieces for place in zeros_between(to_primitives(function), piece, case))]


def pole_guards(node: Expression, whole: Expression) -> list[Expression]:
    """Returns the node's own poles, but none for a gamma function by which the whole expression only divides."""
    if node.label == "gamma" and node is not whole:
        users = (each for each in nodes(whole) if node in each.arguments)
        if all(split_exponent(each)[1] < 0 for each in users):
            return []
    return own_poles(node)


def _gamma_poles(argument: Expression, span: Integral, case: Case) -> list[Expression]:
    if not varies(argument):
        return []
    if not span.interior(case).shows_real(argument):
        return zeros_between(argument, span, case, crossings=True)
    places = zeros_between(argument, span, case)
    negative = (piece for piece in cut_at(places, span, case) if piece.interior(case).sign(argument) < 0)
    return [*places, *(place for piece in negative for place in whole_values_between(argument, piece, case))]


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
    argument = distribute(step.argument - step.arguments[1]) if step.label in TRUE_SIGNS else step.argument
    if step.label not in ("Abs", "sign", "floor", "conjugate", *TRUE_SIGNS):
        plain = call("sin", argument) / argument if step.label == "sinc" else definition_of(step)
        yield integral.of(replaced(integral.integrand, {step: plain or step}))
        return
    for smooth in cut_at(breaks_of(integral.of(argument), case), integral, case):
        if not (interior := smooth.interior(case)).shows_real(argument):
            yield smooth.of(replaced(smooth.integrand, {step: _of_complex(step, interior)}))
            continue
        find = whole_values_between if step.label == "floor" else zeros_between
        for piece in cut_at(
            () if step.label == "conjugate" else find(to_primitives(argument), smooth, case), smooth, case
        ):
            yield piece.of(replaced(piece.integrand, {step: _value_on(piece, step.label, argument, case)}))


def _value_on(piece: Integral, name: str, argument: Expression, case: Case) -> Expression:
    """Returns the formula of a step on a piece in which its real argument does not reach the next step."""
    if name == "conjugate":
        return argument
    if name == "floor":
        height = at(argument, piece.inside())
        return number(case.floor(simplify(height, case) if height.symbols else height))
    side = piece.interior(case).sign(argument)
    return number(int(side in TRUE_SIGNS[name])) if name in TRUE_SIGNS else side * (argument if name == "Abs" else ONE)


def _of_complex(step: Call, case: Case) -> Expression:
    if step.label in TRUE_SIGNS:
        raise UndecidedError
    if step.label == "Abs" and (modulus := _modulus_by_factors(step.argument, case)) is not None:
        return modulus
    real, imaginary = real_and_imaginary(step.argument, case)
    modulus = add(real**2, imaginary**2) ** HALF
    if step.label == "floor" or step.argument is real:
        raise UndecidedError
    return {"Abs": modulus, "sign": step.argument / modulus, "conjugate": 2 * real - step.argument}[step.label]


def _modulus_by_factors(argument: Expression, case: Case) -> Expression | None:
    """Returns the modulus of a product, an exponential or a real power in terms of plainer moduli."""
    if isinstance(argument, Product):
        return multiply(*(call("Abs", factor) for factor in argument.arguments))
    if isinstance(argument, Power) and case.shows_real(argument.exponent):
        return call("Abs", argument.base) ** argument.exponent
    if isinstance(argument, Call) and argument.label in ("gamma", "zeta"):
        real, imaginary = real_and_imaginary(argument.argument, case)
        return (argument * call(argument.label, real - IMAGINARY_UNIT * imaginary)) ** HALF
    if isinstance(argument, Call) and argument.label == "exp":
        return call("exp", real_and_imaginary(argument.argument, case)[0])
    return None
