"""Functions that are defined piece by piece."""

from typing import Any

from symint.expression.functions.spec import FunctionSpec


def _floor(ball: Any) -> Any:
    """Of the real and the imaginary part, as in SymPy."""
    return ball.real_floor() + 1j * (-1j * ball).real_floor()


STEPS = (FunctionSpec("floor", ("0",), ball=_floor, cuts=("sin(pi*u)",), is_step=True),)
