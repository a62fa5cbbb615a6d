"""A caller's own functions, such as `f` in `f'(x)*exp(f(x))`. They are taken to be real and analytic."""

from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

from symint.core.expression.functions.spec import FunctionSpec

MARK = "?"  # begins the label of such a call, so that it is no other function's
MAX_ORDER = 100  # of a derivative


class Unknown(NamedTuple):
    """A function, or one of its partial derivatives."""

    name: str
    orders: tuple[int, ...]  # of differentiation, by each argument

    @property
    def label(self) -> str:
        return f"{MARK}{self.name}{MARK}{','.join(map(str, self.orders))}"

    def differentiated(self, index: int, count: int = 1) -> "Unknown":
        return self._replace(orders=(*self.orders[:index], self.orders[index] + count, *self.orders[index + 1 :]))

    @staticmethod
    def of(label: object) -> "Unknown | None":
        if not (isinstance(label, str) and label.startswith(MARK)):
            return None
        name, _, orders = label[1:].rpartition(MARK)
        return Unknown(name, tuple(map(int, orders.split(","))))


@lru_cache(maxsize=256)
def unknown_spec(unknown: Unknown) -> FunctionSpec:
    """Its values are those of one example, exp(p·u)/3 + sin(q·u + r), with numbers that depend on its name."""
    random = Random(unknown.name)
    rates = [(random.uniform(0.2, 0.7), random.uniform(0.6, 1.4)) for _ in unknown.orders]
    phase = random.uniform(0, 1)

    def example(*balls: Any) -> Any:
        exponent: Any = sum(ball * p for ball, (p, _) in zip(balls, rates, strict=True))
        angle: Any = sum(ball * q for ball, (_, q) in zip(balls, rates, strict=True)) + phase
        growth = exponent.exp() / 3
        turns = sum(unknown.orders)
        oscillation = (angle.cos() if turns % 2 else angle.sin()) * (-1) ** (turns // 2)
        for order, (p, q) in zip(unknown.orders, rates, strict=True):
            for _ in range(order):
                growth, oscillation = growth * p, oscillation * q
        return growth + oscillation

    return FunctionSpec(unknown.label, ("",) * len(unknown.orders), is_unknown=True, ball=example)
