"""Reads what a caller gave, as text or in SymPy's objects, into a problem."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from symint.assumptions.declared import declared_relations, unused_facts
from symint.assumptions.relations import Relation, bearing_on, parse_relations
from symint.errors import InputError, Notice
from symint.expression import ZERO, Expression, nodes, number, replace, symbol
from symint.expression.functions.unknown import MARK, Unknown
from symint.expression.primitives import cuts, to_primitives
from symint.syntax import names
from symint.syntax.lexer import NAME
from symint.syntax.parser import parse, parse_integral
from symint.syntax.printing import to_text
from symint.syntax.vocabulary import NOTHING_DECLARED, Vocabulary
from symint.verification.verifier import require_satisfiable


@dataclass(frozen=True)
class Problem:
    integrand: Expression
    variable: str
    assumptions: tuple[Relation, ...]
    warnings: list[Notice]  # about how it was read
    sympy_symbols: dict[str, Any]  # the caller's own, by name, and the constants such as f(y) that became symbols
    has_opaque_constants: bool = False  # whether some symbol stands for a part that cannot take just any value

    @property
    def has_unknown_functions(self) -> bool:
        return any(Unknown.of(node.label) for node in nodes(self.integrand) if node.arguments)


def read_problem(
    integrand: Any, variable: Any, assume: Sequence[str], vocabulary: Vocabulary = NOTHING_DECLARED
) -> Problem:
    reader = _Reader(variable, vocabulary)
    return reader.problem(reader.read(integrand, is_integrand=True), assume)[0]


def read_claim(
    integrand: Any, candidate: Any, variable: Any, assume: Sequence[str], vocabulary: Vocabulary = NOTHING_DECLARED
) -> tuple[Problem, Expression]:
    """A problem and someone's answer to it."""
    reader = _Reader(variable, vocabulary)
    parts = {}
    # A SymPy object goes first, since its symbols decide what names in the text mean.
    for role, given in sorted(
        {"integrand": integrand, "candidate": candidate}.items(), key=lambda item: isinstance(item[1], str)
    ):
        try:
            parts[role] = reader.read(given, is_integrand=role == "integrand")
        except InputError as error:
            raise InputError(error.code, f"in the {role}: {error.message}", error.column) from None
    return reader.problem(parts["integrand"], assume, parts["candidate"])


def check_variable(variable: str | None) -> None:
    read_problem(1, variable, ())


def _is_sympy(value: object) -> bool:
    sympy = sys.modules.get("sympy")  # a caller who holds such an object has imported SymPy already
    return sympy is not None and isinstance(value, sympy.Basic)


class _Reader:
    def __init__(self, variable: Any, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.warnings: list[Notice] = []
        self.sympy_symbols: dict[str, Any] = {}
        self.variable = None if variable is None else self._name_of(variable)

    @property
    def declared(self) -> set[str]:
        return {*self.sympy_symbols, *([self.variable] if self.variable else [])}

    @property
    def vocabulary(self) -> Vocabulary:
        """A SymPy `Function` is declared for the text that goes with it."""
        if not self.sympy_symbols:
            return self._vocabulary
        functions = {name[1:] for name in self.sympy_symbols if name.startswith(MARK)}
        return self._vocabulary._replace(functions=self._vocabulary.functions | functions)

    def _name_of(self, variable: Any) -> str:
        if _is_sympy(variable) and variable.is_Symbol:
            from symint.syntax.sympy_bridge import register

            if variable.is_real is False:
                raise InputError("unsupported", f"the variable is real, and {variable} is declared not to be")
            return register(variable, self.sympy_symbols)
        if isinstance(variable, tuple | list) or (_is_sympy(variable) and type(variable).__name__ == "Tuple"):
            raise InputError("unsupported", "limits of integration are not supported: give the variable alone")
        if not isinstance(variable, str) or not variable.strip():
            raise InputError("bad_variable", f"the variable must be a name such as 'x', not {variable!r}")
        return variable.strip()

    def read(self, given: Any, is_integrand: bool) -> Expression:
        if isinstance(given, str) and is_integrand:
            expression, bound = parse_integral(given, self.declared, self.warnings, self.vocabulary)
            self._bind(bound)
            return expression
        if isinstance(given, str):
            return parse(given, self.declared, self.warnings, self.vocabulary)
        if isinstance(given, int | Fraction) and not isinstance(given, bool):
            return number(given)
        if isinstance(given, float):
            return parse(str(given))
        if not _is_sympy(given):
            raise InputError("bad_type", f"expected text or a SymPy expression, not {type(given).__name__}")
        from symint.syntax.sympy_bridge import from_sympy, unwrap_integral

        given, bound = unwrap_integral(given)
        self._bind(bound)
        return from_sympy(given, self.sympy_symbols, self.variable)

    def _bind(self, bound: Any) -> None:
        """Takes the variable from a whole integral."""
        if bound is not None:
            if self.variable not in (None, name := self._name_of(bound)):
                raise InputError("bad_variable", f"the integral is over {name}, but the variable is {self.variable}")
            self.variable = name

    def problem(
        self, integrand: Expression, assume: Sequence[str], answer: Expression = ZERO
    ) -> tuple[Problem, Expression]:
        variable = self.variable or ("x" if "x" in answer.symbols else self._only_symbol(integrand))
        is_declared = variable in self.sympy_symbols or variable in self._vocabulary.symbols
        if variable in self.vocabulary.functions or not (is_declared or _can_name_a_variable(variable)):
            message = f"{variable!r} cannot name a variable: use a letter, then letters, digits or '_', and no function"
            raise InputError("bad_variable", message)
        for name in self.sympy_symbols.keys() & (integrand.symbols | answer.symbols) - {variable}:
            if variable in self._free_in(name):
                raise InputError("ambiguous_variable", f"{name} was read as a constant: name the variable")
        relations = [each for text in assume for each in parse_relations(text, self.declared, self.vocabulary)]
        declared = self._declared(variable, integrand, answer)
        if self.vocabulary.functions:
            integrand, answer = (self._with_constants(each, variable) for each in (integrand, answer))
            relations = [each.mapped(lambda side: self._with_constants(side, variable)) for each in relations]
        used = integrand.symbols | answer.symbols | {variable}
        assumptions = [*self._relevant(relations, variable, used), *bearing_on(used, declared)]
        if relations or assumptions:
            require_satisfiable((*relations, *declared))
        is_opaque = bool(self.sympy_symbols) and self._has_opaque_constants(integrand, answer)
        return Problem(integrand, variable, tuple(assumptions), self.warnings, self.sympy_symbols, is_opaque), answer

    def _has_opaque_constants(self, *expressions: Expression) -> bool:
        """`zeta(3)` has one value. `f(y)` can have any, unless another call of an unknown function is tied to it."""
        given = (each for name, each in self.sympy_symbols.items() if not name.startswith(MARK))
        parts = [each for each in given if not getattr(each, "is_Symbol", False)]
        calls = [node for node in nodes(*expressions) if node.arguments and Unknown.of(node.label)]
        is_free = len(parts) == 1 and not calls and (not _is_sympy(parts[0]) or hasattr(parts[0].func, "name"))
        return bool(parts) and not is_free

    def _only_symbol(self, integrand: Expression) -> str:
        """A name in the option `symbols` is the variable only if there is no other."""
        symbols = frozenset[str]().union(*map(self._free_in, integrand.symbols))
        return names.choose_variable(symbols - (self._vocabulary.symbols - {"x"}) or symbols)

    def _free_in(self, name: str) -> set[str]:
        """The caller's symbols in one of ours, which may stand for a part such as `besselj(0, y)`."""
        return set(map(str, self.sympy_symbols[name].free_symbols)) if name in self.sympy_symbols else {name}

    def _with_constants(self, expression: Expression, variable: str) -> Expression:
        """An unknown function of parameters alone, such as f(y), is a parameter too."""
        images: dict[Expression, Expression] = {}
        for node in nodes(expression):
            if node.arguments and Unknown.of(node.label) and variable not in node.symbols:
                images[node] = symbol(name := to_text(node))
                self.sympy_symbols.setdefault(name, node)
        return replace(expression, images)

    def _declared(self, variable: str, *expressions: Expression) -> list[Relation]:
        """What SymPy's symbols say of themselves. Warns of the rest."""
        if not self.sympy_symbols:
            return []
        given = {name: each for name, each in self.sympy_symbols.items() if not name.startswith(MARK)}
        self.warnings += unused_facts(given, variable)
        inside = nodes(*cuts(*map(to_primitives, expressions)))
        for name in sorted({unknown.name for node in inside if node.arguments and (unknown := Unknown.of(node.label))}):
            if (function := self.sympy_symbols.get(MARK + name)) and not function.default_assumptions.get("real"):
                self.warnings.append(Notice(code="assumed_real", message=f"the function {name} was taken to be real"))
        return list(declared_relations(given, variable))

    def _relevant(self, relations: list[Relation], variable: str, used: frozenset[str]) -> list[Relation]:
        """Those that bear on the symbols that are used, directly or through one another."""
        if any(each.expression.label == variable and each.operator in ("integer", "complex") for each in relations):
            raise InputError("bad_assumption", f"the variable {variable} runs over the real numbers")
        kept = bearing_on(used, relations)
        for relation in (relation for relation in relations if relation not in kept):
            message = f"the assumption {relation} is about none of the symbols, and was not used"
            self.warnings.append(Notice(code="unused_assumption", message=message))
        return kept


def _can_name_a_variable(name: str) -> bool:
    return bool(re.fullmatch(NAME, name)) and not names.function_named(name)
