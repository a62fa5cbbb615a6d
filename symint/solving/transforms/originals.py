"""What the rules for inverse Laplace transforms share. An image is a function of x, and its original one of `TIME`."""

from collections.abc import Callable

from symint.core.algebra.quotients import together
from symint.core.expression import ZERO, Expression, call, factors_of, multiply, number, split_exponent, symbol
from symint.core.expression.collecting import collect, looks_negative
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import UndecidedError

TIME = symbol("t'")  # no caller's symbol has such a name

# Returns the integral of a function of x from 0 to `TIME`, under further assumptions, or None if it is not found.
Integrator = Callable[[Expression, list[Relation]], Expression | None]


class Guesses:
    """Collects the signs that the rules take for granted. They become conditions of the result."""

    def __init__(self, known: Assumptions) -> None:
        self._known = known
        self.provided: list[Relation] = []

    def require_positive(self, constant: Expression, operator: str = ">") -> None:
        relation = Relation(collect(constant), operator)
        if (truth := self._known.given(*self.provided).ask(relation)) is Truth.TRUE:
            return
        if truth is Truth.FALSE or not constant.symbols:
            raise UndecidedError
        self.provided.append(relation)

    def real_root(self, square: Expression) -> Expression:
        """Returns either square root. If a radical remains in it, the square must be positive."""
        root = either_root(square)
        if any(split_exponent(each)[1] % 1 for each in factors_of(root)):
            self.require_positive(square)
        return root

    def is_negative(self, constant: Expression) -> bool:
        """Whether it is known to be negative, or else looks so. This only chooses between two spellings."""
        side = self._known.sign(constant := together(constant)).value
        return side < 0 if side else looks_negative(constant)


def either_root(square: Expression, order: int = 2) -> Expression:
    """Returns a root that is as plain as can be, for a formula in which any root serves."""
    powers = list(map(split_exponent, factors_of(together(square))))
    whole = multiply(*(base ** (count // order) for base, count in powers if count % order == 0))
    return collect(whole * multiply(*(base**count for base, count in powers if count % order)) ** (1 / number(order)))


def impulse(order: int) -> Expression:
    return call("delta_derivative", TIME, number(order)) if order else call("DiracDelta", TIME)


def erfc(argument: Expression) -> Expression:
    return 1 - call("erf", argument) if argument is not ZERO else number(1)
