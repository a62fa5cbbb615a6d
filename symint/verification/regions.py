"""Reads the region of an integral that is given by inequalities, and not by limits."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from symint.core.expression import IMAGINARY_UNIT, ONE, ZERO, Expression, call, nodes
from symint.core.expression.primitives import has_unknown_function
from symint.core.syntax.bounds import MAX_INTEGRALS
from symint.core.syntax.vocabulary import Vocabulary, name_in
from symint.errors import InputError
from symint.reasoning.assumptions.relations import COMPARISONS, Relation
from symint.reasoning.assumptions.statements import parse_relations
from symint.reasoning.calculus.cases import FAILS
from symint.verification.values.multiple.cells import guards_of

MAX_INEQUALITIES = 24

_NAMES = {operator: name for name, operator in COMPARISONS.items()}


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
        split = (
            [name_in(word) or word for word in each.replace(",", " ").split()] if isinstance(each, str) else [each]
            for each in variables
        )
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
            if IMAGINARY_UNIT in nodes(each.expression):
                raise InputError("bad_region", f"over compares real numbers: write '{each}' without I")
        # A weak inequality stays weak, since its sides may be equal on a whole stretch, as in `floor(x) >= 0`.
        tests = list(map(_as_test, relations))
        confined = call("Piecewise", integrand, call("And", *tests) if len(tests) > 1 else tests[0], ZERO, ONE)
        if len(self.variables) == 1:  # The cells of a multiple integral keep to these guards by themselves.
            for guard in reversed(dict.fromkeys(guard for each in relations for guard in _guards(each))):
                confined = call("Piecewise", confined, _as_test(guard), ZERO, ONE)
        return confined


def _as_test(relation: Relation) -> Expression:
    left, operator, right = relation.solved()
    return call(_NAMES[operator], left, right)


def _guards(relation: Relation) -> list[Relation]:
    """Returns the relations under which each of its parts is real, inner ones first."""
    if has_unknown_function(relation.expression):
        return []
    try:
        return [Relation(each, ">=") for each in guards_of(relation.expression)]
    except FAILS:
        raise InputError("bad_region", f"over compares real numbers, and '{relation}' may not be real") from None
