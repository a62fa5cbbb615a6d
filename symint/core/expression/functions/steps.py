"""Functions that are defined piece by piece, and the conditions that choose between pieces."""

import math
from typing import Any

from symint.core.expression.functions.spec import FunctionSpec


def _floor(ball: Any) -> Any:
    """Of the real and the imaginary part, as in SymPy."""
    return ball.real_floor() + 1j * (-1j * ball).real_floor()


FLOOR = FunctionSpec("floor", ("0",), ball=_floor, cuts=("sin(pi*u)",), is_step=True, inverse="u")
# They have no values, and only a definite integral can hold them.
IMPULSES = (
    FunctionSpec("DiracDelta", ("",), ball=lambda _: math.nan, parity="even"),
    FunctionSpec("delta_derivative", ("", ""), ball=lambda *_: math.nan, shares_name="DiracDelta"),
)
IMPULSE_NAMES = tuple(each.name for each in IMPULSES)


def _singularity(_place: Any, _start: Any, order: Any) -> str | None:
    """As in SymPy, a negative whole order is an impulse or one of its derivatives."""
    if not (isinstance(order, int) and order < 0):
        return None
    return "DiracDelta(u - v)" if order == -1 else "DiracDelta(u - v, -w - 1)"


def _ramp(_place: Any, _start: Any, order: Any) -> str | None:
    return None if not isinstance(order, int) else "Ge(u, v)*(u - v)**w" if order else "Ge(u, v)"


# fmt: off
# Each definition is in `sign`, `Abs` and `floor`, and is right at the break too.
PIECEWISE = (
    FunctionSpec("ceiling", ("0",), "-floor(-u)", latex=r"\left\lceil %s\right\rceil", aliases=("ceil",)),
    FunctionSpec("Heaviside", ("0",), "(1 + sign(u))/2", aliases=("HeavisideTheta",)),
    FunctionSpec("Max", ("Heaviside(u - v)", "Heaviside(v - u)"), "(u + v + Abs(u - v))/2", is_associative=True,
                 latex=r"\max", aliases=("maximum", "fmax")),
    FunctionSpec("Min", ("Heaviside(v - u)", "Heaviside(u - v)"), "(u + v - Abs(u - v))/2", is_associative=True,
                 latex=r"\min", aliases=("minimum", "fmin")),
    FunctionSpec("sinc", ("(cos(u) - sinc(u))/u",), "(sin(u) + Eq(u, 0))/(u + Eq(u, 0))", values={0: "1"},
                 parity="even"),
    FunctionSpec("atan2", ("v/(u**2 + v**2)", "-u/(u**2 + v**2)"),
                 "Ne(v, 0)*atan(u/(v + Eq(v, 0))) + pi*Lt(v, 0)*(2*Ge(u, 0) - 1) + Eq(v, 0)*pi*sign(u)/2"),
    FunctionSpec("KroneckerDelta", ("0", "0"), "Eq(u, v)"),
    FunctionSpec("SingularityFunction", ("Piecewise(w*(u - v)**(w - 1), Gt(u, v), 0, 1)",
                                         "Piecewise(-w*(u - v)**(w - 1), Gt(u, v), 0, 1)", ""),
                 "Piecewise((u - v)**w, Ge(u, v), 0, 1)", special_case=_singularity, definition_at=_ramp),
    # Its arguments are a value, a condition, a value, and so on. `expression.piecewise` holds its definition.
    FunctionSpec("Piecewise", ()),
)

# A condition is 1 where it holds and 0 elsewhere, so `True` is 1. Users can write one only inside `Piecewise`.
_FLAT = ("0", "0")
CONDITIONS = (
    FunctionSpec("Lt", _FLAT, "sign(u - v)*(sign(u - v) - 1)/2", operator="<", latex="<"),
    FunctionSpec("Gt", _FLAT, "sign(u - v)*(sign(u - v) + 1)/2", operator=">", latex=">"),
    FunctionSpec("Le", _FLAT, "1 - Gt(u, v)", operator="<=", latex=r"\le"),
    FunctionSpec("Ge", _FLAT, "1 - Lt(u, v)", operator=">=", latex=r"\ge"),
    FunctionSpec("Ne", _FLAT, "sign(u - v)**2", complex_definition="Abs(sign(u - v))", latex=r"\ne"),
    FunctionSpec("Eq", _FLAT, "1 - Ne(u, v)", latex="="),
    FunctionSpec("And", _FLAT, "u*v", is_associative=True, operator="&", latex=r"\wedge"),
    FunctionSpec("Or", _FLAT, "1 - (1 - u)*(1 - v)", is_associative=True, operator="|", latex=r"\vee"),
    FunctionSpec("Not", ("0",), "1 - u", operator="~", latex=r"\neg"),
)
# fmt: on
CONNECTIVES = ("And", "Or", "Not")  # the conditions whose arguments are conditions
