"""Gives the parameters of a plot values at which the assumptions and the answer's conditions hold."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain, islice

from symint.core.numerics.balls import Point, value_at
from symint.errors import InputError
from symint.reasoning.assumptions.cells import Cells
from symint.reasoning.assumptions.facts import Facts
from symint.verification.problem import Problem
from symint.verification.surveys import MAX_SCANS

BITS = 128
MAX_TRIES = 3_000

_PLAIN = [Fraction(str(each)) for each in (1, 2, 3, -1, 0.5, -2, -0.5, 1.5, 4, 5, 0.25, 0.75, -3, 10, 0.1, -10, 0)]


class Parameters:
    """The symbols that need values, by the caller's own names, and what is known of them."""

    def __init__(self, problem: Problem, names: frozenset[str]) -> None:
        self._problem = problem
        relations = [each for each in (*problem.assumptions, *problem.parts) if each.expression.symbols]
        self.facts = Facts(tuple(each.mapped(problem.in_callers_terms) for each in relations if each.is_comparison))
        self._tests = [Facts((each,)) for each in self.facts.relations]
        self._integers = {each.expression.label for each in relations if each.operator == "integer"}
        # A variable is a parameter too if it stands in its own limits.
        self._variables = {problem.variable, *(bounds.variable for bounds in problem.limits)} - problem.parameters
        halved = (half.symbols for half in problem.halves.values())
        everything = names.union(*halved, *(each.symbols for each in self.facts.compared))
        self.names = sorted(everything - problem.halves.keys() - self._variables)

    def setting(self, given: Point) -> dict[str, Fraction]:
        """Completes the given values with plain numbers: 2, 3, 4... in alphabetical order, if those are allowed."""
        if unknown := sorted(given.keys() - set(self.names)):
            raise InputError("bad_parameters", f"the plot has no parameter {unknown[0]}")
        if fault := self._fault(given):
            raise InputError("bad_parameters", f"the answer holds only if {fault}, so choose other values")
        for start in chain([dict(given)], self._from_cells(given)):
            for setting in islice(
                self._completions(start, [each for each in self.names if each not in start]), MAX_TRIES
            ):
                if len(setting) == len(self.names) and not self._fault(setting):
                    return {name: setting[name] for name in self.names}
        raise InputError("bad_parameters", "found no values of the parameters that meet the conditions")

    def _completions(self, setting: dict[str, Fraction], names: Sequence[str]) -> Iterator[dict[str, Fraction]]:
        """Yields each setting that is tried, complete or not, so that the caller can bound the search."""
        yield setting
        if names and not self._fault(setting):
            for value in dict.fromkeys([Fraction(self.names.index(names[0]) + 2), *_PLAIN]):
                yield from self._completions(setting | {names[0]: value}, names[1:])

    def _from_cells(self, given: Point) -> Iterator[dict[str, Fraction]]:
        """Yields a setting from each cell that the relations allow, first with few digits and then with more."""
        relations = (each for each in self._problem.assumptions if each.expression.symbols.isdisjoint(self._variables))
        for found in Cells((), Facts(tuple(relations)), variable="", scans=MAX_SCANS).settings:
            for digits in (1, 2, 3, 4, 6, 15):
                rounded = {name: Fraction(f"{float(value):.{digits}g}") for name, value in found.items()}
                yield {name: rounded[name] for name in self.names if name in rounded} | dict(given)

    def _fault(self, setting: Point) -> str | None:
        """Returns a statement that the values make false, or None. They need not be complete."""
        for name, value in setting.items():
            if name in self._integers and value.denominator != 1:
                return f"{name} is a whole number"
        for half in self._problem.halves.values():
            (name,) = half.symbols
            if name in setting and not value_at(half, setting, BITS).real.is_integer():
                return f"{name} is {'even' if value_at(half, {name: Fraction(0)}, BITS).is_zero() else 'odd'}"
        return next((str(each.relations[0]) for each in self._tests if not each.allow(setting, BITS)), None)
