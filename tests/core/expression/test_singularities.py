"""The poles, cuts and real ranges that each primitive function declares, against its values."""

from fractions import Fraction
from itertools import product

import pytest
from flint import acb

from symint.core.expression import Symbol, call, fold, symbol
from symint.core.expression.functions import ARGUMENTS, FUNCTIONS, IMPULSE_NAMES
from symint.core.expression.primitives import own_cuts, own_poles, to_primitives
from symint.core.numerics.balls import ball_function, operation
from symint.core.numerics.precision import precision
from symint.core.syntax.parser import parse

BITS = 200
STEP, HEIGHT, SMALL = Fraction(1, 2**40), Fraction(1, 2**120), 2.0**-12
REAL_PLACES = ["-3", "-2", "-1", "-1/2", "-exp(-1)", "0", "1/2", "1", "pi/2", "2", "3"]
ORDERS = ["2", "1/4", "-3/2"]
PRIMITIVES = [name for name, function in FUNCTIONS.items() if function.ball and name not in IMPULSE_NAMES]
# symint evaluates these only in a part of their domains, so a missing value is no sign of a pole.
PARTLY_EVALUATED = ("elliptic_pi", "jacobi_pi", "appellf1", "hyper3f2", "hyper4f3")


@pytest.fixture(autouse=True)
def _precision():
    with precision(BITS):
        yield


def value(expression, arguments=()):
    def visit(node, balls):
        return arguments[ARGUMENTS.index(node.label)] if isinstance(node, Symbol) else operation(node)(balls)

    return fold(to_primitives(expression), visit)


def ball(text):
    return value(parse(str(text)))


def vanishes(formulas, name, arguments):
    """1/gamma(u) is zero where gamma has no value, and so where its own ball has none."""
    node = call(name, *map(symbol, ARGUMENTS[: len(arguments)]))
    return any(not (found := value(each, arguments)).is_finite() or found.contains(0) for each in formulas(node))


def lines(name):
    """Yields the other arguments, before and after each one in which the function has a derivative."""
    function = FUNCTIONS[name]
    orders = ["0", "2"] if name == "polygamma" else ORDERS
    for index, order in product(range(function.arity), orders if function.arity > 1 else orders[:1]):
        if function.partials[index] or function.arity == 1:
            others = [ball(order) + acb(rank) / 8 for rank in range(function.arity - 1)]
            yield others[:index], others[index:]


def at(name, *arguments):
    return acb(ball_function(name)(*arguments))


@pytest.mark.parametrize("name", [name for name in PRIMITIVES if name not in PARTLY_EVALUATED])
def test_a_function_lacks_a_value_only_at_a_pole_or_on_a_cut(name):
    """A proof shows that neither is met, and concludes that the candidate is defined."""
    places = [ball(text) for text in ("-2", "-1", "0", "1/2", "1", "2", "I", "-I")]
    function = FUNCTIONS[name]
    if function.arity <= 2 and name != "polygamma":
        points = list(product(places, repeat=function.arity))
    else:
        points = [(*before, place, *after) for before, after in lines(name) for place in places]
        points += [(*[ball("1/4")] * (function.arity - 2), place, ball("1/2")) for place in places if function.tuples]
    for arguments in points:
        if not at(name, *arguments).is_finite():
            assert vanishes(own_poles, name, arguments) or vanishes(own_cuts, name, arguments), arguments


@pytest.mark.parametrize("name", [name for name in PRIMITIVES if FUNCTIONS[name].poles])
def test_a_function_has_no_value_at_a_pole(name):
    """Orders that remove a pole, as -3/2 does for Hurwitz's zeta function, are left out."""
    places, arity = [ball(text) for text in (*REAL_PLACES, "I", "-I")], FUNCTIONS[name].arity
    others = [ball("0" if name == "polygamma" else "1/4")] * (arity - 1)
    points = [(*others[:index], place, *others[index:]) for index in range(arity) for place in places]
    points += [(ball(1), ball("pi/2"), ball(0))] * (name == "elliptic_pi")
    poles = [arguments for arguments in points if vanishes(own_poles, name, arguments)]
    assert poles
    assert not [arguments for arguments in poles if at(name, *arguments).is_finite()]


@pytest.mark.parametrize("name", PRIMITIVES)
def test_a_function_changes_its_branch_only_at_a_cut(name):
    """Elsewhere its jump across the real axis is continuous, even at a pole. So is its slope, but at a pole."""
    step, height = ball(STEP), ball(HEIGHT) * 1j
    for (before, after), place in product(lines(name), map(ball, REAL_PLACES)):
        if vanishes(own_cuts, name, (*before, place, *after)):
            continue

        def near(shift, before=before, place=place, after=after):
            return at(name, *before, place + shift, *after)

        if name not in ("floor", "sign", "Abs"):
            left, right = (
                (near(side + height) - near(side - height)) / (1 + abs(near(side))) for side in (-step, step)
            )
            assert not abs(left - right) > SMALL, (before, place, after)
        if not vanishes(own_poles, name, (*before, place, *after)):
            bend = near(step) + near(-step) - 2 * near(0)
            assert not abs(bend / step) > SMALL, (before, place, after)


@pytest.mark.parametrize("name", PRIMITIVES)
def test_a_function_is_real_and_bounded_where_it_says_so(name):
    function = FUNCTIONS[name]
    least, greatest = function.real_on or (None, None)
    low, high = (text and ball(text).real for text in function.bounds)
    for (before, after), place in product(lines(name), map(ball, REAL_PLACES)):
        *_, last = arguments = (*before, place, *after)
        is_outside = (least is not None and last.real <= least) or (greatest is not None and last.real >= greatest)
        if not is_outside and (found := at(name, *arguments)).is_finite():
            assert found.imag.contains(0), arguments
            assert not (low is not None and found.real < low) and not (high is not None and found.real > high)
