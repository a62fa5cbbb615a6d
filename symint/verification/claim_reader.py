"""Holds a problem as it was read, so that any number of answers can be put in its terms."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Any

from symint.core.expression import Expression, nodes
from symint.core.syntax.vocabulary import Vocabulary
from symint.errors import Notice
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.assumptions.statements import parse_relations
from symint.verification.problem import Problem, ProblemReader, is_sympy
from symint.verification.textbook_roots import may_differ_in_a_book

IN_THE_CANDIDATE = "in the candidate: "  # It starts the message of each error in an answer.
USUAL_CONSTANTS = ("a", "b", "c", "k", "m", "n")


class ClaimReader:
    """Reads a problem once, so that anyone's answers can be read in its terms. No answer has a say in its variable.

    A `guide` is a SymPy expression whose symbols decide what the names in the problem's text mean.
    """

    def __init__(
        self,
        integrand: Any,
        variable: Any,
        assume: Sequence[str],
        vocabulary: Vocabulary,
        convention: str,
        guide: Any = None,
    ) -> None:
        self._reader = reader = ProblemReader(variable, vocabulary, convention)
        if guide is not None:
            reader.read_as("candidate", guide)
        self._integrand, self._assume = reader.read_as("integrand", integrand), assume
        self.problem = reader.copy().problem(self._integrand, assume)[0]
        # Whoever sets `k` alone probably means a constant, though it is the only symbol.
        self.may_be_in_x = not (reader.variable or self.problem.limits) and self.problem.variable in USUAL_CONSTANTS
        reader.variable = self.problem.variable
        self.declared, self.vocabulary = reader.declared, reader.vocabulary
        self._stated = (*reader.stated_assumptions, *assume)
        relations = [each for text in self._stated for each in self.relations_in(text)]
        parts = [self._integrand, self.problem.integrand]
        parts += [end for _, *ends in reader.copy().bounds(self.problem.variable) for end in ends]
        parts += [each.expression for each in relations]
        # These are the names that an answer may use.
        self.symbols = self.vocabulary.symbols.union(self.declared, *(each.symbols for each in parts))
        self.own_symbols = self.symbols.union(self.problem.parameters, self.problem.halves)  # with the internal ones
        self._is_plain = not (reader.sympy_symbols or self.vocabulary.functions or self._fixes_a_symbol(relations))
        self._problems: dict[frozenset[str], Problem] = {}

    @staticmethod
    def _fixes_a_symbol(relations: Sequence[Relation]) -> bool:
        return any(each.operator in ("=", "even", "odd") for each in relations)

    def relations_in(self, text: str) -> list[Relation]:
        return list(parse_relations(text, self.declared, self.vocabulary))

    def with_answer(self, answer: Expression, warnings: Sequence[Notice] = ()) -> tuple[Problem, Expression]:
        """Returns the problem, with any assumptions that bear on the answer, and the answer in the problem's terms."""
        has_real_powers = self.problem.convention == "textbook" and may_differ_in_a_book(answer)
        has_orders = any(node.label == "SingularityFunction" for node in nodes(answer))
        is_plain = self._is_plain and not (has_real_powers or has_orders)  # if so, only its symbols bear on the problem
        if not (is_plain and (problem := self._problems.get(answer.symbols))):
            problem, answer = self._reader.copy().problem(self._integrand, self._assume, answer)
            if is_plain:
                self._problems[answer.symbols] = problem
        new = [each for each in warnings if each not in problem.warnings]
        return replace(problem, warnings=[*problem.warnings, *new]) if new else problem, answer

    def read_object(self, given: Any) -> tuple[Problem, Expression]:
        reader = self._reader.copy()
        return reader.problem(self._integrand, self._assume, reader.read_as("candidate", given))

    def assuming(self, relations: Sequence[Relation]) -> "ClaimReader":
        """Returns a reader of the same problem under further comparisons of its parameters."""
        twin, texts = copy(self), list(map(str, relations))
        twin._assume, twin._stated, twin._problems = (*self._assume, *texts), (*self._stated, *texts), {}
        twin.problem = self._reader.copy().problem(self._integrand, twin._assume)[0]
        return twin

    def for_another(self, integral: str) -> "ClaimReader":
        """Returns a reader of another integral, under the same names and assumptions."""
        return ClaimReader(integral, None, self._stated, self.vocabulary, self.problem.convention)


def declares_names(answer: object) -> bool:
    return is_sympy(answer) and type(answer).__name__ != "Integral" and bool(answer.free_symbols)  # type: ignore[attr-defined]
