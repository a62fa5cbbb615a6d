"""The conditions that an answer states for itself, as in `1/(p - 1) for p > 1, and it diverges otherwise`."""

from contextlib import suppress
from fractions import Fraction

from symint.core.expression import symbol
from symint.core.syntax.answers.statements import Link, Statement, UnclearError
from symint.errors import InputError
from symint.presenting.hints import statements
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation
from symint.verification.claim_reader import ClaimReader
from symint.verification.verdict import Verification
from symint.verification.verifier import require_satisfiable

BITS = 128


class StatedConditions:
    def __init__(self, reader: ClaimReader, statement: Statement) -> None:
        self._reader, self._problem = reader, reader.problem
        self._text, self._diverges_if = statement.conditions or "", statement.diverges_if
        self.relations = self._relations_in(self._text)
        self._known = Assumptions.of([*self._problem.assumptions, *self.relations])

    def _relations_in(self, text: str) -> list[Relation]:
        """They must be about the problem's symbols, and must fix none of them."""
        relations, own = list[Relation](), self._reader.own_symbols
        with suppress(InputError):
            relations = self._reader.relations_in(text)
        is_understood = all(
            each.operator not in ("=", "even", "odd") and frozenset() < each.expression.symbols <= own
            for each in relations
        )
        if not (relations and is_understood and self._can_hold(relations)):
            raise UnclearError(f"its condition {Link(text).quoted} is not understood")
        return relations

    def _can_hold(self, relations: list[Relation]) -> bool:
        with suppress(InputError):
            require_satisfiable((*self._problem.assumptions, *relations))
            return True
        return False

    def positive_parameters(self) -> list[Relation]:
        """Returns that the parameters of a definite integral are positive, for those that only the answer makes so."""
        assumed = Assumptions.of(self._problem.assumptions)
        signs = (Relation(symbol(name), ">") for name in sorted(self._problem.parameters) if self._problem.limits)
        return [each for each in signs if self._known.ask(each) is Truth.TRUE and assumed.ask(each) is not Truth.TRUE]

    def check_against(self, verification: Verification) -> None:
        """Raises `UnclearError` if the answer claims more than was accepted, or fails only where it claims nothing."""
        for needed in (each for each in verification.relations if each.is_comparison and verification):
            if self._known.ask(needed) is not Truth.TRUE:
                raise UnclearError(statements.missing_condition(needed))
        witness = {name: Fraction(value) for name, value in (verification.witness or {}).items()}
        settled = [each for each in self.relations if each.expression.symbols <= witness.keys()]
        if self._problem.limits and settled and not Assumptions.of(settled).allow(witness, BITS):
            raise UnclearError(self.not_every_case)

    @property
    def not_every_case(self) -> str:
        return f"it answers only for {Link(self._text).quoted}, and that is not every case"

    def check_divergence(self, region: list[Relation], divergence: Verification) -> None:
        """Raises `UnclearError` if the integral was shown to diverge in all of a region but for some equality."""
        known = Assumptions.of([*self._problem.assumptions, *region])
        for needed in (each for each in divergence.relations if each.is_comparison):
            if known.ask(needed) is not Truth.TRUE:
                raise UnclearError(statements.missing_condition(needed))

    def divergent_regions(self) -> list[list[Relation]]:
        """Returns the regions of the parameters in which the answer says that the integral diverges."""
        if self._diverges_if is None:
            return []
        if self._diverges_if:
            return [self._relations_in(self._diverges_if)]
        if not all(each.side for each in self.relations):
            raise UnclearError(f"the cases other than {Link(self._text).quoted} could not be checked")
        regions = ([each.negated()] for each in self.relations)
        return list(filter(self._can_hold, regions))
