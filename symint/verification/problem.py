"""Reads what a caller gave, as text or in SymPy's objects, into a problem."""

import re
import sys
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from fractions import Fraction
from numbers import Rational
from typing import Any

from symint.core.expression import (
    INFINITIES,
    ZERO,
    Expression,
    nodes,
    number,
    replace,
    substitute,
    symbol,
)
from symint.core.expression.functions import IMPULSE_NAMES
from symint.core.expression.functions.unknown import MARK, Unknown
from symint.core.expression.primitives import cuts, to_primitives
from symint.core.numerics.balls import value_at
from symint.core.syntax import names
from symint.core.syntax.bounds import MAX_INTEGRALS, Bounds, free_symbols
from symint.core.syntax.lexer import NAME
from symint.core.syntax.parser import parse, parse_bound, parse_whole
from symint.core.syntax.printing import to_text
from symint.core.syntax.vocabulary import NOTHING_DECLARED, Vocabulary, name_in
from symint.errors import InputError, Notice
from symint.reasoning.assumptions.declared import declared_relations, unused_facts
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation, bearing_on
from symint.reasoning.assumptions.statements import parse_relations
from symint.verification.regions import Region
from symint.verification.substitutions import nonzero_by_parts, split_off_parts, substitutions_for
from symint.verification.textbook_roots import as_in_a_book
from symint.verification.verifier import require_satisfiable


@dataclass(frozen=True)
class Problem:
    integrand: Expression
    variable: str
    assumptions: tuple[Relation, ...]
    warnings: list[Notice]  # about how it was read
    sympy_symbols: dict[str, Any]  # the caller's own, by name, and the constants such as f(y) that became symbols
    has_opaque_constants: bool = False  # whether some symbol stands for a part that cannot take just any value
    limits: tuple[Bounds, ...] = ()  # innermost first
    principal_value: bool = False  # whether its own text asks for that
    halves: dict[str, Expression] = field(default_factory=dict)  # what stands for half of an even or odd parameter
    parts: tuple[Relation, ...] = ()  # the assumptions on real and imaginary parts, which `assumptions` lacks
    is_over_region: bool = False  # if so, it has no order: the limits are infinite, and the integrand is 0 outside
    complex_symbols: frozenset[str] = frozenset()  # an antiderivative must hold for their complex values too
    convention: str = "principal"  # under "textbook", its odd roots have been made real

    def in_callers_terms(self, expression: Expression) -> Expression:
        return substitute(expression, self.halves) if self.halves else expression

    @property
    def parameters(self) -> frozenset[str]:
        return free_symbols(self.integrand, self.limits) if self.limits else self.integrand.symbols - {self.variable}

    @property
    def limits_as_text(self) -> list[list[str]] | None:
        return [[name, *(to_text(self.in_callers_terms(end)) for end in ends)] for name, *ends in self.limits] or None

    @property
    def has_impulses(self) -> bool:
        return has_impulses(self.integrand)

    @property
    def has_unknown_functions(self) -> bool:
        return any(Unknown.of(node.label) for node in nodes(self.integrand) if node.arguments)


def read_problem(
    integrand: Any,
    variable: Any,
    assume: Sequence[str],
    vocabulary: Vocabulary = NOTHING_DECLARED,
    convention: str = "principal",
) -> Problem:
    reader = ProblemReader(variable, vocabulary, convention)
    return reader.problem(reader.read(integrand, is_integrand=True), assume)[0]


def read_claim(
    integrand: Any,
    candidate: Any,
    variable: Any,
    assume: Sequence[str],
    vocabulary: Vocabulary = NOTHING_DECLARED,
    convention: str = "principal",
) -> tuple[Problem, Expression]:
    """A problem and a formula that is trusted to belong to it. If that holds x, then x is the default variable."""
    reader = ProblemReader(variable, vocabulary, convention)
    # A SymPy object goes first, since its symbols decide what names in the text mean.
    roles = sorted({"integrand": integrand, "candidate": candidate}.items(), key=lambda item: isinstance(item[1], str))
    parts = {role: reader.read_as(role, given) for role, given in roles}
    return reader.problem(parts["integrand"], assume, parts["candidate"])


def check_variable(variable: str | None, limits: tuple[str, str] | None = None) -> None:
    read_problem(1, (variable, *limits) if limits else variable, ())


def is_sympy(value: object) -> bool:
    sympy = sys.modules.get("sympy")  # a caller who holds such an object has imported SymPy already
    return sympy is not None and isinstance(value, sympy.Basic)


def has_impulses(*expressions: Expression) -> bool:
    return any(node.label in IMPULSE_NAMES and node.arguments for node in nodes(*expressions))


def _require_known_orders(integrand: Expression, answer: Expression, assumptions: Sequence[Relation]) -> None:
    """A `SingularityFunction` of a negative order is an impulse, which a symbol must not hide."""
    for node in nodes(integrand, answer):
        order = node.arguments[2] if node.label == "SingularityFunction" and node.arguments else ZERO
        if order.symbols and Assumptions.of(assumptions).ask(Relation(order + 1, ">")) is not Truth.TRUE:
            raise InputError("unsupported", f"assume that the order {to_text(order)} of SingularityFunction is >= 0")


def _is_tuple(value: object) -> bool:
    return isinstance(value, tuple | list) or (is_sympy(value) and type(value).__name__ == "Tuple")


def _variables(given: Any) -> list[Any]:
    """From a name, a name with its two limits, or several of those."""
    if not _is_tuple(given):
        return [] if given is None else [given]
    variables = list(given) if len(given) and all(map(_is_tuple, given)) else [given]
    if not all(len(each) == 3 for each in variables) or len(variables) > MAX_INTEGRALS:
        message = f"give a variable with both of its limits, as in ('x', 0, 1), for {MAX_INTEGRALS} integrals at most"
        raise InputError("bad_limits", message)
    return variables


class ProblemReader:
    """Gathers the variable, the limits and the names from each part that it reads, and then makes the problem."""

    def __init__(self, variable: Any, vocabulary: Vocabulary, convention: str) -> None:
        self._convention = convention
        self._vocabulary, self._parameters = vocabulary, vocabulary.symbols
        self.warnings: list[Notice] = []
        self.sympy_symbols: dict[str, Any] = {}
        self.variable: str | None = None
        self._limits: list[tuple[str | None, Any, Any]] = []  # the ends are read last, when all symbols are known
        self.stated_assumptions: tuple[str, ...] = ()  # those that came with the integrand
        self._principal_value = False
        self._region = variable if isinstance(variable, Region) else None
        self._bind([(name, "-oo", "oo") for name in variable.variables] if self._region else _variables(variable))

    @property
    def declared(self) -> set[str]:
        return {*self.sympy_symbols, *filter(None, (self.variable, *(name for name, _, _ in self._limits)))}

    @property
    def vocabulary(self) -> Vocabulary:
        """A SymPy `Function` is declared for the text that goes with it."""
        if not self.sympy_symbols:
            return self._vocabulary
        functions = {name[1:] for name in self.sympy_symbols if name.startswith(MARK)}
        return self._vocabulary._replace(functions=self._vocabulary.functions | functions)

    def copy(self) -> "ProblemReader":
        """Returns a reader that has read the same so far, and whose further reading leaves this one as it is."""
        twin = copy(self)
        twin.warnings, twin.sympy_symbols = list(self.warnings), dict(self.sympy_symbols)
        return twin

    def read_as(self, role: str, given: Any) -> Expression:
        """Reads the "integrand" or the "candidate", and names that in any error."""
        try:
            return self.read(given, is_integrand=role == "integrand")
        except InputError as error:
            raise InputError(error.code, f"in the {role}: {error.message}", error.column) from None

    def _name_of(self, variable: Any) -> str:
        if is_sympy(variable) and variable.is_Symbol:
            from symint.core.syntax.sympy_bridge import register

            if variable.is_real is False:
                raise InputError("unsupported", f"the variable is real, and {variable} is declared not to be")
            return register(variable, self.sympy_symbols)
        if not isinstance(variable, str) or not variable.strip():
            raise InputError("bad_variable", f"the variable must be a name such as 'x', not {variable!r}")
        return name_in(variable.strip()) or variable.strip()

    def read(self, given: Any, is_integrand: bool) -> Expression:
        if isinstance(given, str) and is_integrand:
            whole = parse_whole(given, self.declared, self.warnings, self.vocabulary)
            self._bind(whole.limits or ([whole.variable] if whole.variable else []))
            self.stated_assumptions, self._principal_value = whole.assumptions, whole.principal_value
            self._keep_names(whole.integrand, *(end for _, *ends in whole.limits for end in ends))
            return whole.integrand
        if isinstance(given, str):
            return parse(given, self.declared, self.warnings, self.vocabulary)
        if isinstance(given, Rational) and not isinstance(given, bool) and not is_sympy(given):
            return number(Fraction(int(given.numerator), int(given.denominator)))
        if isinstance(given, float):
            return parse(str(given))
        if not is_sympy(given):
            raise InputError("bad_type", f"expected text or a SymPy expression, not {type(given).__name__}")
        from symint.core.syntax.sympy_bridge import from_sympy, unwrap_integral

        given, bound = unwrap_integral(given)
        self._bind(bound)
        return from_sympy(given, self.sympy_symbols, self.variable)

    def _keep_names(self, *expressions: Expression) -> None:
        """A name such as `kT` or `e` means in the answer and the assumptions what it meant in the integral."""
        used = {name for each in expressions for name in each.symbols} - self.declared
        unusual = {name for name in used if name in ("i", *names.CONSTANTS) or not names.is_plain_symbol(name)}
        self._vocabulary = self._vocabulary._replace(symbols=self._vocabulary.symbols | unusual)

    def _bind(self, variables: list[Any]) -> None:
        """Takes a variable, or limits. Limits that come with the integrand are inside those that were given before."""
        if not variables:
            return
        first = variables[0][0] if _is_tuple(variables[0]) else variables[0]
        name = None if first is None else self._name_of(first)
        limits = [
            (None if each is None else self._name_of(each), low, high)
            for each, low, high in filter(_is_tuple, variables)
        ]
        if limits and self._limits:
            outer = [each for each, _, _ in self._limits]
            if None in outer or (name or "x") in outer:
                raise InputError("bad_limits", "the limits are given twice: in the integral, and beside it")
            self.variable = None
        if name and self.variable not in (None, name):
            raise InputError("bad_variable", f"the integral is over {name}, but the variable is {self.variable}")
        self.variable, self._limits = name or self.variable, [*limits, *self._limits]

    def _end(self, given: Any, which: str) -> Expression:
        try:
            if isinstance(given, str | float) or (is_sympy(given) and given.is_infinite):
                end = parse_bound(str(given), self.declared, self.warnings, self.vocabulary)
            else:
                end = given if isinstance(given, Expression) else self.read(given, is_integrand=False)
        except InputError as error:
            raise InputError(error.code, f"in the {which} limit: {error.message}", error.column) from None
        if end in INFINITIES or end.symbols:
            return end
        if not value_at(to_primitives(end), {}, 256).is_finite():
            raise InputError("bad_limits", f"the {which} limit must be a number, oo or -oo")
        return end

    def bounds(self, variable: str) -> tuple[Bounds, ...]:
        if any(name is None for name, _, _ in self._limits[1:]):
            raise InputError("bad_limits", "name the variable of each of several integrals")
        return tuple(
            Bounds(name or variable, self._end(low, "lower"), self._end(high, "upper"))
            for name, low, high in self._limits
        )

    def problem(
        self, integrand: Expression, assume: Sequence[str], answer: Expression = ZERO
    ) -> tuple[Problem, Expression]:
        if self._region:
            if len(self._limits) != len(self._region.variables):
                raise InputError("bad_limits", "with over, the integrand has no limits of its own")
            integrand = self._region.confined(integrand, self.declared, self.vocabulary)
        is_named_by_answer = "x" in answer.symbols and not self._limits
        variable = self.variable or ("x" if is_named_by_answer else self._only_symbol(integrand))
        limits = self.bounds(variable)
        ends = [end for bounds in limits for end in (bounds.low, bounds.high)]
        for name in {variable, *(bounds.variable for bounds in limits)}:
            self._check_variable(name, integrand, answer, *ends)
        texts = (*self.stated_assumptions, *assume)
        relations = [each for text in texts for each in parse_relations(text, self.declared, self.vocabulary)]
        variables = {variable, *(bounds.variable for bounds in limits)}
        relations, parts = split_off_parts(relations, self.warnings)
        values, halves, relations = substitutions_for(relations, variables)
        parts = [each.mapped(lambda side: substitute(side, values)) for each in parts]
        relations += () if limits else nonzero_by_parts(parts)
        if values:
            self._warn_of_unused(values.keys() - answer.symbols - free_symbols(integrand, limits))
            integrand, answer = substitute(integrand, values), substitute(answer, values)
            limits = tuple(Bounds(name, *(substitute(end, values) for end in ends)) for name, *ends in limits)
        declared = self._declared("" if limits else variable, integrand, answer)
        if self.vocabulary.functions and not limits:
            integrand, answer = (self._with_constants(each, variable) for each in (integrand, answer))
            relations = [each.mapped(lambda side: self._with_constants(side, variable)) for each in relations]
        used = answer.symbols | (free_symbols(integrand, limits) if limits else integrand.symbols | {variable})
        parts = bearing_on(used, parts)
        used = used.union(*(each.expression.symbols for each in parts))
        assumptions = [*self._relevant(relations, "" if limits else variable, used), *bearing_on(used, declared)]
        if relations or assumptions:
            require_satisfiable((*relations, *declared))
        _require_known_orders(integrand, answer, assumptions)
        if self._convention == "textbook":
            limits = tuple(Bounds(name, *(as_in_a_book(end, assumptions) for end in ends)) for name, *ends in limits)
            integrand = as_in_a_book(integrand, assumptions, limits, is_definite=bool(limits))
            answer = as_in_a_book(answer, assumptions, is_definite=bool(limits))
        is_opaque = bool(self.sympy_symbols) and self._has_opaque_constants(integrand, answer)
        known = tuple(assumptions), self.warnings, self.sympy_symbols, is_opaque
        further = self._principal_value, halves, tuple(parts), bool(self._region)
        return Problem(integrand, variable, *known, limits, *further, convention=self._convention), answer

    def _warn_of_unused(self, unused: set[str]) -> None:
        for name in sorted(unused):
            message = f"the assumption on {name} is about none of the symbols, and was not used"
            self.warnings.append(Notice(code="unused_assumption", message=message))

    def _check_variable(self, variable: str, *expressions: Expression) -> None:
        is_declared = variable in self.sympy_symbols or variable in self._vocabulary.symbols
        if variable in self.vocabulary.functions or not (is_declared or _can_name_a_variable(variable)):
            message = f"{variable!r} cannot name a variable: use a letter, then letters, digits or '_', and no function"
            raise InputError("bad_variable", message)
        for name in self.sympy_symbols.keys() & {name for each in expressions for name in each.symbols} - {variable}:
            if variable in self._free_in(name):
                raise InputError("ambiguous_variable", f"{name} was read as a constant: name the variable")

    def _has_opaque_constants(self, *expressions: Expression) -> bool:
        """`zeta(3)` has one value. `f(y)` can have any, unless another call of an unknown function is tied to it."""
        given = (each for name, each in self.sympy_symbols.items() if not name.startswith(MARK))
        parts = [each for each in given if not getattr(each, "is_Symbol", False)]
        calls = [node for node in nodes(*expressions) if node.arguments and Unknown.of(node.label)]
        is_free = len(parts) == 1 and not calls and (not is_sympy(parts[0]) or hasattr(parts[0].func, "name"))
        return bool(parts) and not is_free

    def _only_symbol(self, integrand: Expression) -> str:
        """A name in the option `symbols` is the variable only if there is no other."""
        symbols = frozenset[str]().union(*map(self._free_in, integrand.symbols))
        return names.choose_variable(symbols - (self._parameters - {"x"}) or symbols)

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
        for relation in (relation for relation in relations if relation not in kept and relation.expression.symbols):
            message = f"the assumption {relation} is about none of the symbols, and was not used"
            self.warnings.append(Notice(code="unused_assumption", message=message))
        return kept


def _can_name_a_variable(name: str) -> bool:
    return bool(re.fullmatch(NAME, name)) and not names.function_named(name)
