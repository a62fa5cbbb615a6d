"""Derives one definite integral: its order, symmetry, splits, substitution or antiderivative, and limits."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from symint.core.algebra.shapes import varies
from symint.core.expression import ONE, ZERO, Expression, X, add
from symint.core.expression.collecting import collect, distribute
from symint.presenting.definite import breaks
from symint.presenting.definite.breaks import Gap
from symint.presenting.definite.chain import Chain, Ending
from symint.presenting.definite.comparison import comparison_for
from symint.presenting.definite.course import Course, Derivation, Substitution
from symint.presenting.definite.gaussian import Gaussian, gaussian_in
from symint.presenting.definite.new_limits import with_new_limits
from symint.presenting.definite.scope import Scope
from symint.presenting.definite.symmetry import Symmetry, by_parity, by_reflection, is_made_for_reflection
from symint.presenting.definite.theorem import Theorem
from symint.presenting.limit_notation import sum_of, with_limits
from symint.presenting.squares import without_root
from symint.presenting.steps import Written, joined, sentence
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS, UndecidedError
from symint.reasoning.calculus.convergence import DivergesError, require_convergence
from symint.reasoning.calculus.integrals import Integral, order

MAX_NESTING = 8


@dataclass(frozen=True)
class Lesson:
    """Continues a chain whose last line is `factor` times an integral.

    Each method raises one of `FAILS` if the methods of a course do not reach the end.
    """

    course: Course
    scope: Scope
    chain: Chain
    diverges: bool = False  # the verifier's verdict, which decides what is to be shown
    factor: Expression = ONE
    nesting: int = 0

    def derive(self, given: Integral) -> Ending:
        """Derives an integral whose limits may be in either order."""
        case = self.scope.case
        if self.nesting > MAX_NESTING:
            raise UndecidedError
        if given.integrand is ZERO:
            return Ending(ZERO, "the integrand is zero")
        with case.attempt() as ordering:
            side = order(given.high, given.low, case)
        if not side:
            case.adopt(ordering)
            return Ending(ZERO, "the limits are equal")
        if not all(map(self.scope.is_assumed, ordering.conditions)):
            for way in (self._in_either_order, self._on_one_side_of_zero) if side > 0 else ():
                if ending := self._tried(partial(self._without, ordering.conditions, partial(way, given))):
                    return ending
            case.adopt(ordering)
        if side < 0:
            return self._go_on("exchange the limits", -ONE, Integral(given.integrand, given.high, given.low))
        if not self.course.pending_method and (square := without_root(given, case, self.scope.sign)):
            working = [self.scope.equation(*square.forms)]
            return self._go_on("the root of a square is an absolute value", ONE, square.integral, working)
        pieces = breaks.continuous_pieces(given, self.scope)
        if ending := self._by_parity(given, pieces):
            return ending
        if len(pieces) > 1:
            return self._at_breaks(given, pieces)
        if pieces != [given]:
            formula = self._formula_on(given, pieces[0])
            return self._go_on("write the integrand as it is between the limits", ONE, pieces[0], [formula])
        return self._in_one_piece(given)

    def _without(self, conditions: Sequence[Relation], derive: Callable[[], Ending]) -> Ending:
        """Fails if a way to go on turns out to need one of these conditions."""
        ending = derive()
        if any(each in conditions for each in self.scope.case.findings.conditions):
            raise UndecidedError
        return ending

    def _in_either_order(self, given: Integral) -> Ending:
        """Derives an integral that needs no split and no limit, so that it does not matter which end is the greater."""
        count, pieces = len(self.chain.steps), breaks.continuous_pieces(given, self.scope)
        if pieces != [given] or not self._is_proper(given):
            raise UndecidedError
        ending = self._by_parity(given, pieces) or self._in_one_piece(given)
        if any("Limit(" in each["after"] for each in self.chain.steps[count:]):
            raise UndecidedError
        return ending

    def _on_one_side_of_zero(self, given: Integral) -> Ending:
        """Between two limits of one sign, the variable has that sign too, whichever of them is the greater."""
        signs = [Relation(X, operator) for operator in "><"]
        sign = next((each for each in signs if all(self._holds_at(each, end) for end in given.ends)), None)
        if sign is None:
            raise UndecidedError
        scope = replace(self.scope, case=self.scope.case.extended(sign))
        if breaks.continuous_pieces(given, scope) != [given] or breaks.gaps_of(given, scope):
            raise UndecidedError
        found = self.course.derivation(given, scope)
        antiderivative = scope.standard(found.antiderivative)
        if breaks.jumps_of(antiderivative, given, scope) or breaks.gaps_of_antiderivative(antiderivative, given, scope):
            raise UndecidedError
        self.course.note_use(found)
        return self._theorem(found).between_plain_ends(given)

    def _holds_at(self, relation: Relation, end: Expression) -> bool:
        return self.scope.is_assumed(relation._replace(expression=end))

    def _by_parity(self, given: Integral, pieces: list[Integral]) -> Ending | None:
        """An integrand with a break is better split there, unless it is odd."""
        if self.course.pending_method or not all(map(self._is_proper, pieces)):
            return None
        symmetry = by_parity(given, self.scope)
        # Halving the interval of a piece, or after a substitution, saves less than the step costs.
        is_a_detour = symmetry and self.nesting and symmetry.rest.integrand is given.integrand
        if symmetry and not is_a_detour and (pieces == [given] or symmetry.rest.integrand is ZERO):
            return self._tried(partial(self._by_symmetry, symmetry))
        return None

    def _is_proper(self, piece: Integral) -> bool:
        return not breaks.gaps_of(piece, self.scope)

    def _times(self, line: Written) -> Written:
        return self.scope.times(self.factor, line)

    def _go_on(self, rule: str, factor: Expression, rest: Integral, working: Sequence[Written] = ()) -> Ending:
        """Writes a step that leaves a multiple of one integral, and derives that."""
        following = replace(self, factor=collect(self.factor * factor), nesting=self.nesting + 1)
        self.chain.then(rule, following._times(self.scope.integral(rest)), working)
        return following.derive(rest)

    def _tried(self, derive: Callable[[], Ending]) -> Ending | None:
        """Returns the ending of one way to go on. If that way fails, it leaves no trace."""
        method = self.course.pending_method
        with suppress(*FAILS):
            with self.chain.attempt(), self.scope.case.attempt() as findings:
                ending = derive()
            self.scope.case.adopt(findings)
            return ending
        self.course.pending_method = method
        return None

    def _by_symmetry(self, symmetry: Symmetry) -> Ending:
        if symmetry.rest.integrand is ZERO:
            return Ending(ZERO, symmetry.rule, symmetry.working)
        if not all(map(self._is_proper, breaks.continuous_pieces(symmetry.rest, self.scope))):
            raise UndecidedError
        return self._go_on(symmetry.rule, symmetry.factor, symmetry.rest, symmetry.working)

    def _formula_on(self, given: Integral, piece: Integral) -> Written:
        return sentence(self.scope.equation(given.integrand, piece.integrand), " for ", self.scope.stretch(piece))

    def _at_breaks(self, given: Integral, pieces: list[Integral]) -> Ending:
        inner, write = [each.low for each in pieces[1:]], self.scope.write
        gaps = {gap.place: gap.reason for each in pieces for gap in breaks.gaps_of(each, self.scope)}
        reasons = [gaps[place] for place in inner if place in gaps]
        if changes := [place for place in inner if place not in gaps]:
            is_a_root = breaks.breaks_only_at_roots(given.integrand)
            event = "the part under a root changes sign" if is_a_root else "the integrand changes its formula"
            reasons.append(f"{event} at {self._places(changes)}")
        formulas = [self._formula_on(given, each) for each in pieces if write(each.integrand) != write(given.integrand)]
        return self._split("; ".join(reasons), pieces, Lesson.derive, formulas)

    def _places(self, places: Sequence[Expression]) -> str:
        return " and ".join(self.scope.equation(X, each).text for each in places)

    def _split(
        self,
        reason: str,
        pieces: list[Integral],
        derive: Callable[["Lesson", Integral], Ending],
        working: Sequence[Written] = (),
    ) -> Ending:
        """Writes the integral as a sum, and derives each part below it. One divergent part is enough."""
        scope = self.scope
        self.chain.then(
            f"split the interval: {reason}", self._times(joined("+", [*map(scope.integral, pieces)])), working
        )
        if self.diverges:
            for piece in filter(self._is_divergent, pieces):
                if self._tried(partial(self._below, piece, derive)):
                    return Ending(None, "one part diverges, so the whole integral diverges")
            raise UndecidedError
        values = [self._below(piece, derive).value or ZERO for piece in pieces]
        self.chain.then("add the parts", self._times(sum_of([scope.write(each) for each in values])))
        return Ending(distribute(self.factor * add(*values)))

    def _is_divergent(self, piece: Integral) -> bool:
        with self.scope.case.attempt(), suppress(*FAILS):
            try:
                require_convergence([piece], self.scope.case)
            except DivergesError:
                return True
        return False

    def _below(self, piece: Integral, derive: Callable[["Lesson", Integral], Ending]) -> Ending:
        """Derives another integral in a chain of its own, one level deeper."""
        chain = self.chain.below(self.scope.integral(piece))
        ending = derive(replace(self, chain=chain, factor=ONE, nesting=self.nesting + 1), piece)
        if (ending.value is None) != self.diverges:
            raise UndecidedError
        chain.end(ending, self.scope.write(ending.value or ZERO))
        return ending

    def _in_one_piece(self, piece: Integral) -> Ending:
        """Derives an integral whose integrand is continuous between its rising limits."""
        gaps = breaks.gaps_of(piece, self.scope)
        if len(gaps) > 1:
            halves = breaks.cut(piece, [breaks.middle_of(piece)])
            return self._split("the integral is improper at both ends", halves, Lesson.derive)
        if self.diverges:
            return self._divergent(piece, gaps)
        if not varies(piece.integrand) and not gaps:
            return Theorem(self.scope, self.chain, self.factor, collect(piece.integrand * X)).between_plain_ends(piece)
        if self.course.pending_method in (None, "parts") and (gaussian := gaussian_in(piece, self.scope)):
            return self._by_the_gaussian(gaussian)
        if all(breaks.is_removable(each, piece, self.scope) for each in gaps) and self._wants_reflection(piece):
            symmetry = by_reflection(piece, self.scope)
            if symmetry and (ending := self._tried(partial(self._by_symmetry, symmetry))):
                return ending
        return self._by_the_course(piece, is_proper=not gaps)

    def _by_the_gaussian(self, gaussian: Gaussian) -> Ending:
        self.course.is_elementary = False  # So polar coordinates, which need no quoted result, are still preferred.
        if not varies(gaussian.polynomial):
            value, working = gaussian.standard_result()
            return Ending(distribute(self.factor * value), "standard result: the Gaussian integral", working)
        self.course.pending_method = None
        return self._go_on("parts", *gaussian.by_parts())

    def _wants_reflection(self, piece: Integral) -> bool:
        return (not self.course.pending_method and is_made_for_reflection(piece)) or not self._is_elementary(piece)

    def _is_elementary(self, piece: Integral) -> bool:
        """Whether the course finds an antiderivative that has no special function."""
        with self.scope.case.attempt(), suppress(*FAILS):
            return self.course.derivation(piece, self.scope).is_elementary
        return False

    def _by_the_course(self, piece: Integral, is_proper: bool) -> Ending:
        found = self.course.derivation(piece, self.scope)
        self.course.note_use(found)
        # If the antiderivative jumps, that is to be seen, and a change of the limits would hide it.
        jumps = self.scope.surely(lambda: breaks.jumps_of(self.scope.standard(found.antiderivative), piece, self.scope))
        substitution = found.substitution if is_proper and not jumps else None
        if substitution and (ending := self._tried(lambda: self._with_new_limits(piece, substitution))):
            return ending
        return self._by_antiderivative(piece, found)

    def _divergent(self, piece: Integral, gaps: list[Gap]) -> Ending:
        """Takes the limit of an antiderivative. A comparison is preferred if that would need a special function."""
        if not gaps:
            raise UndecidedError
        by_limit = partial(self._by_the_course, piece, is_proper=False)
        by_comparison = partial(self._by_comparison, piece, gaps[0])
        first, second = (by_limit, by_comparison) if self._is_elementary(piece) else (by_comparison, by_limit)
        return self._tried(first) or second()

    def _by_comparison(self, piece: Integral, gap: Gap) -> Ending:
        rule, working, simpler = comparison_for(piece, gap, self.scope)
        if simpler.integrand is piece.integrand:
            raise UndecidedError
        self.chain.remark(f"use the {rule}", working)
        replace(self, course=self.course.without_method())._below(simpler, Lesson.derive)
        return Ending(None, f"by the {rule}, the given integral diverges too")

    def _with_new_limits(self, piece: Integral, substitution: Substitution) -> Ending:
        scope, letter = self.scope, substitution.letter
        new = scope.standard(substitution.part.at)
        if places := breaks.jumps_of(new, piece, scope):
            reason = f"{letter} = {scope.write(new).text} is not continuous at {self._places(places)}"
            return self._split(
                reason, breaks.cut(piece, places), lambda below, part: below._with_new_limits(part, substitution)
            )
        factor, changed, working = with_new_limits(piece, substitution, scope)
        following, rule = replace(self, scope=scope.in_variable(letter)), f"{substitution.rule}, with new limits"
        outside = collect(self.factor * scope.standard(substitution.factor))
        if not substitution.literal or varies(outside):
            return following._go_on(rule, factor, changed, working)
        literal = with_limits(substitution.literal, following.scope.bounds(*changed.ends))
        self.chain.then(rule, scope.times(outside, literal), working)
        return following._go_on("simplify", factor, changed, substitution.reasons)

    def _by_antiderivative(self, piece: Integral, found: Derivation) -> Ending:
        scope = self.scope
        antiderivative = scope.standard(found.antiderivative)
        places = breaks.jumps_of(antiderivative, piece, scope)
        gaps = breaks.gaps_of_antiderivative(antiderivative, piece, scope) + breaks.gaps_of(piece, scope)
        gaps = list({each.side: each for each in gaps}.values())  # The integrand's own reason is the better one.
        if places or len(gaps) > 1:
            self.chain.include(found.steps)
            jumps = all(breaks.does_jump(antiderivative, each, scope) for each in places)
            reason = f"the antiderivative {'jumps' if jumps else 'is not continuous'} at {self._places(places)}"
            return self._split(
                reason if places else "each end needs a limit",
                breaks.cut(piece, places or [breaks.middle_of(piece)]),
                lambda below, part: below._by_antiderivative(part, found),
            )
        theorem = self._theorem(found)
        return theorem.with_a_limit(piece, gaps[0]) if gaps else theorem.between_plain_ends(piece)

    def _theorem(self, found: Derivation) -> Theorem:
        antiderivative = self.scope.standard(found.antiderivative)
        scope = replace(self.scope, spellings={antiderivative: found.antiderivative, **self.scope.spellings})
        return Theorem(scope, self.chain, self.factor, antiderivative, found.steps)
