"""Rules as data, and the tables that index them."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

from symint.caching import cached_property
from symint.core.algebra.quotients import together
from symint.core.algebra.shapes import varies
from symint.core.expression import HALF, ZERO, Expression, Power, Sum, replace, symbol
from symint.core.expression.collecting import collect
from symint.core.expression.formulas import formula
from symint.solving.rules.formal import constant_root
from symint.solving.rules.matching import Match, matches, shape_of
from symint.solving.rules.moves import Context, Move, Moves, filled, parts_of
from symint.solving.rules.samples import Samples

# A sign that is not known is taken as positive, and the answer's conditions then say so.
_TESTS: dict[str, Callable[[Expression, Samples], bool]] = {
    "==": lambda value, _: value is ZERO,
    "!=": lambda value, _: value is not ZERO,
    ">": lambda value, samples: samples.usual_sign(value, unknown=1) > 0,
    "<": lambda value, samples: samples.usual_sign(value, unknown=1) < 0,
    "is whole": lambda value, _: isinstance(value.label, int) and value.label >= 0,
    "is not whole": lambda value, samples: not _TESTS["is whole"](value, samples),
}
_CLAUSE = re.compile(rf"(.+) ({'|'.join(_TESTS)}) ?(.*)")


class Rule(NamedTuple):
    """∫pattern = gives + ∫leaves. `where` holds clauses joined by "and", and `let` names parts of the formulas.
    The whole numbers are 0, 1, 2 and so on."""

    id: str
    pattern: str
    gives: str
    where: str = ""
    let: Mapping[str, str] = {}
    leaves: str = "0"

    def move(self, match: Match, samples: Samples) -> Move | None:
        """Returns the rule's move for a match, or None if its guard does not hold."""
        for left, test, right in _CLAUSE.findall(self.where.replace(" and ", "\n")):
            if not _TESTS[test](together(_at(formula(f"{left} - ({right or 0})"), match)), samples):
                return None
        for name, text in self.let.items():
            match = match | {symbol(name): _named(formula(text), match, samples)}
        return Move(_at(formula(self.gives), match), parts_of(_at(formula(self.leaves), match)))


def _at(template: Expression, match: Match) -> Expression:
    return collect(replace(template, match))


def _named(template: Expression, match: Match, samples: Samples) -> Expression:
    """Works out a value that a rule names.

    A square root that has a name may have either sign, so the shortest is taken.
    """
    if isinstance(template, Power) and template.exponent is HALF:
        return constant_root(_at(template.base, match), 2, samples)
    return _at(template, match)


class Table:
    """A procedure that applies the first of its rules that fits. It leaves a sum to be taken term by term."""

    def __init__(self, *rules: Rule) -> None:
        self.rules, self.id = rules, rules[0].id

    @cached_property
    def _by_shape(self) -> dict[tuple[str, ...], list[tuple[Expression, Rule]]]:
        index = defaultdict(list)
        for rule in self.rules:
            pattern = filled(rule.pattern)
            index[shape_of(pattern)].append((pattern, rule))
        return index

    def __call__(self, integrand: Expression, context: Context) -> Moves:
        if isinstance(integrand, Sum) and varies(integrand):
            return
        for pattern, rule in self._by_shape.get(shape_of(integrand), ()):
            for match in matches(pattern, integrand):
                if move := rule.move(match, context.samples):
                    yield move
                    return
