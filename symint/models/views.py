"""How a model is shown an integrand, and what its answer stands for."""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple, TypeAlias

from symint.core.algebra.normal_form import normal_form
from symint.core.expression import Expression
from symint.models import pointers
from symint.models.sketches import Sketch, fill

View: TypeAlias = Literal["written", "normal form", "sketch", "pointers"]
FITTED: tuple[View, ...] = ("sketch", "pointers")  # answers in these have no coefficients


class Shown(NamedTuple):
    question: Expression
    fill: Callable[[Expression], list[Expression]] = lambda answer: [answer]  # the answer's terms


def show(view: View, integrand: Expression) -> Shown:
    """Raises one of `GIVES_UP` where there is no such view, and so does `fill` for an answer that makes no sense."""
    if view == "pointers":
        return Shown((named := pointers.NamedParts(integrand)).question, partial(pointers.fill, named))
    if view == "sketch":
        return Shown((sketch := Sketch(integrand)).question, partial(fill, sketch))
    return Shown(normal_form(integrand) if view == "normal form" else integrand)
