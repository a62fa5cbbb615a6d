"""Reads what a caller gave, as text or in SymPy's objects, into a problem."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from symint.assumptions.declared import declared_bounds
from symint.assumptions.relations import Relation, parse_relations
from symint.errors import InputError, Notice
from symint.expression import Expression, number
from symint.syntax import names
from symint.syntax.lexer import NAME
from symint.syntax.parser import parse, parse_integral
from symint.verification.verifier import require_satisfiable


@dataclass(frozen=True)
class Problem:
    integrand: Expression
    variable: str
    assumptions: tuple[Relation, ...]
    warnings: list[Notice]  # about how it was read
    sympy_symbols: dict[str, Any]  # the caller's own, by name


def read_problem(integrand: Any, variable: Any, assume: Sequence[str]) -> Problem:
    reader = _Reader(variable)
    return reader.problem(reader.read(integrand, is_integrand=True), assume)


def read_claim(integrand: Any, candidate: Any, variable: Any, assume: Sequence[str]) -> tuple[Problem, Expression]:
    """A problem and someone's answer to it."""
    reader = _Reader(variable)
    parts = {}
    # A SymPy object goes first, since its symbols decide what names in the text mean.
    for role, given in sorted(
        {"integrand": integrand, "candidate": candidate}.items(), key=lambda item: isinstance(item[1], str)
    ):
        try:
            parts[role] = reader.read(given, is_integrand=role == "integrand")
        except InputError as error:
            raise InputError(error.code, f"in the {role}: {error.message}", error.column) from None
    return reader.problem(parts["integrand"], assume, parts["candidate"].symbols), parts["candidate"]


def check_variable(variable: str | None) -> None:
    read_problem(1, variable, ())


def _is_sympy(value: object) -> bool:
    sympy = sys.modules.get("sympy")  # a caller who holds such an object has imported SymPy already
    return sympy is not None and isinstance(value, sympy.Basic)


class _Reader:
    def __init__(self, variable: Any) -> None:
        self.warnings: list[Notice] = []
        self.sympy_symbols: dict[str, Any] = {}
        self.variable = None if variable is None else self._name_of(variable)

    @property
    def declared(self) -> set[str]:
        return {*self.sympy_symbols, *([self.variable] if self.variable else [])}

    def _name_of(self, variable: Any) -> str:
        if _is_sympy(variable) and variable.is_Symbol:
            from symint.syntax.sympy_bridge import register

            return register(variable, self.sympy_symbols)
        if isinstance(variable, tuple | list) or (_is_sympy(variable) and type(variable).__name__ == "Tuple"):
            raise InputError("unsupported", "limits of integration are not supported: give the variable alone")
        if not isinstance(variable, str) or not variable.strip():
            raise InputError("bad_variable", f"the variable must be a name such as 'x', not {variable!r}")
        return variable.strip()

    def read(self, given: Any, is_integrand: bool) -> Expression:
        if isinstance(given, str) and is_integrand:
            expression, bound = parse_integral(given, self.declared, self.warnings)
            self._bind(bound)
            return expression
        if isinstance(given, str):
            return parse(given, self.declared, self.warnings)
        if isinstance(given, int | Fraction) and not isinstance(given, bool):
            return number(given)
        if isinstance(given, float):
            return parse(str(given))
        if not _is_sympy(given):
            raise InputError("bad_type", f"expected text or a SymPy expression, not {type(given).__name__}")
        from symint.syntax.sympy_bridge import from_sympy, unwrap_integral

        given, bound = unwrap_integral(given)
        self._bind(bound)
        return from_sympy(given, self.sympy_symbols)

    def _bind(self, bound: Any) -> None:
        """Takes the variable from a whole integral."""
        if bound is not None:
            if self.variable not in (None, name := self._name_of(bound)):
                raise InputError("bad_variable", f"the integral is over {name}, but the variable is {self.variable}")
            self.variable = name

    def problem(self, integrand: Expression, assume: Sequence[str], others: frozenset[str] = frozenset()) -> Problem:
        variable = self.variable or ("x" if "x" in others else names.choose_variable(integrand.symbols))
        if variable not in self.sympy_symbols and (not re.fullmatch(NAME, variable) or names.function_named(variable)):
            message = f"{variable!r} cannot name a variable: use a letter, then letters, digits or '_', and no function"
            raise InputError("bad_variable", message)
        assumptions = self._assumptions(assume, integrand.symbols | others | {variable})
        return Problem(integrand, variable, assumptions, self.warnings, self.sympy_symbols)

    def _assumptions(self, assume: Sequence[str], used: frozenset[str]) -> tuple[Relation, ...]:
        relations = [relation for text in assume for relation in parse_relations(text, self.declared)]
        if self.sympy_symbols:
            relations += declared_bounds(self.sympy_symbols)
        if relations:
            require_satisfiable(tuple(relations))
        relevant = tuple(relation for relation in relations if relation.expression.symbols & used)
        for relation in (relation for relation in relations if relation not in relevant):
            message = f"the assumption {relation} is about none of the symbols, and was not used"
            self.warnings.append(Notice(code="unused_assumption", message=message))
        return relevant
