"""Turns a stand-in's arguments, and the conditions of its result, into SymPy's objects."""

from typing import Any

import sympy

from symint.core.syntax.sympy_bridge import to_sympy
from symint.reasoning.assumptions.relations import Relation
from symint.verification.problem import read_problem


def read_argument(given: Any) -> Any:
    """Returns an argument as SymPy objects. Text goes to symint's parser, since SymPy's would run it as Python."""
    if isinstance(given, tuple | list):
        return tuple(map(read_argument, given))
    if not isinstance(given, str):
        return given if given is None or isinstance(given, sympy.MatrixBase) else sympy.sympify(given, strict=True)
    if given.strip().lstrip("+-") == "oo":
        return -sympy.oo if "-" in given else sympy.oo
    return to_sympy(read_problem(given, "x", ()).integrand, {})


def condition_of(relation: Relation, symbols: dict[str, Any]) -> Any:
    left, operator, right = relation.solved()
    left, right = to_sympy(left, symbols), to_sympy(right, symbols)
    if relation.is_comparison:
        return sympy.Rel(left, right, operator)
    return sympy.Eq(sympy.im(left) if operator == "real" else sympy.frac(left), 0)
