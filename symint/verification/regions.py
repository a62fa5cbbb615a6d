"""Reads the region of an integral that is given by inequalities, and not by limits."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from symint.core.expression import ONE, ZERO, Expression, call
from symint.core.syntax.bounds import MAX_INTEGRALS
from symint.core.syntax.vocabulary import Vocabulary
from symint.errors import InputError
from symint.reasoning.assumptions.statements import parse_relations

MAX_INEQUALITIES = 24


@dataclass(frozen=True)
class Region:
    """Stands in the place of the variables and their limits."""

    variables: tuple[Any, ...]
    inequalities: tuple[str, ...]

    @classmethod
    def checked(cls, variables: Collection[Any], inequalities: tuple[str, ...]) -> "Region":
        """One text may name several variables, between commas or spaces."""
        if any(isinstance(each, tuple | list) for each in variables):
            raise InputError("bad_limits", "with over, name the variables without limits, and put all bounds in over")
        split = (each.replace(",", " ").split() if isinstance(each, str) else [each] for each in variables)
        names = tuple(name for each in split for name in each if name is not None)
        if not 0 < len(set(map(str, names))) == len(names) <= MAX_INTEGRALS:
            message = f"with over, name each variable once, as in 'x', 'y', and {MAX_INTEGRALS} of them at most"
            raise InputError("bad_variable", message)
        return cls(names, inequalities)

    def confined(self, integrand: Expression, declared: Collection[str], vocabulary: Vocabulary) -> Expression:
        """Returns the function that is the integrand inside the region, and 0 outside it."""
        try:
            relations = [each for text in self.inequalities for each in parse_relations(text, declared, vocabulary)]
        except InputError as error:
            raise InputError("bad_region", error.message.replace("in the assumption", "in over,", 1)) from None
        if len(relations) > MAX_INEQUALITIES:
            raise InputError("bad_region", f"over takes {MAX_INEQUALITIES} inequalities at most")
        for each in relations:
            if not each.side:
                raise InputError("bad_region", f"over takes inequalities such as 'x^2 + y^2 < 1', not '{each}'")
            if each.expression.symbols.isdisjoint(getattr(name, "name", name) for name in self.variables):
                raise InputError("bad_region", f"'{each}' bounds none of the variables: give it in assume")
        sides = (each.solved() for each in relations)
        tests = [call("Gt" if operator[0] == ">" else "Lt", left, right) for left, operator, right in sides]
        return call("Piecewise", integrand, call("And", *tests) if len(tests) > 1 else tests[0], ZERO, ONE)
