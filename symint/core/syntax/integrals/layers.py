"""What one integral sign, call or phrase contributes to a whole integral."""

from dataclasses import dataclass, field
from typing import NamedTuple

from symint.core.syntax.tokens import Token
from symint.errors import InputError


class Limits(NamedTuple):
    variable: str | None  # None if the integrand's own differential, or the default, is to name it
    low: list[Token]
    high: list[Token]


@dataclass
class Layer:
    inner: list[Token]  # the integrand, which may be another integral
    limits: list[Limits] = field(default_factory=list)  # innermost first
    variable: str | None = None  # of an integral that has no limits
    factors: list[list[Token]] = field(default_factory=list)  # those that stand outside it
    assumptions: list[list[Token] | str] = field(default_factory=list)
    principal_value: bool = False
    dialect: str | None = None  # it is None unless this is a call, and empty for a call of no particular system
    is_integral: bool = True  # else it only wraps one


def limits_of(variable: str | None, low: list[Token], high: list[Token], place: Token) -> Limits:
    """Returns the limits without any `x =` in them, which must name the same variable."""
    named = {token.text for token in (*low, *high) if token.kind == "naming"}
    if len(named | {variable} - {None}) > 1:
        message = f"the limits are those of {min(named - {variable})}, but the variable is {variable or max(named)}"
        raise InputError("bad_variable", message, place.column)
    low, high = ([token for token in each if token.kind != "naming"] for each in (low, high))
    if not (low and high):
        raise InputError("syntax", "a limit of integration is missing", place.column)
    return Limits(variable or min(named, default=None), low, high)
