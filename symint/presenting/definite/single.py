"""Derives one definite integral: its order, symmetry, splits, substitution or antiderivative, and limits."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from symint.core.algebra.shapes import varies
from symint.core.expression import ONE, ZERO, Expression, X, add, substitute, symbol
from symint.core.expression.collecting import collect, distribute
from symint.core.expression.derivative import derivative
from symint.core.syntax.bounds import Bounds
from symint.presenting.definite import breaks
from symint.presenting.definite.breaks import Gap
from symint.presenting.definite.chain import Chain, Ending
from symint.presenting.definite.comparison import comparison_for
from symint.presenting.definite.course import Course, Derivation, Substitution
from symint.presenting.definite.limits import LimitTaker
from symint.presenting.definite.scope import Scope
from symint.presenting.definite.squares import without_root
from symint.presenting.definite.symmetry import Symmetry, by_parity, by_reflection, is_made_for_reflection
from symint.presenting.limit_notation import (
    approach,
    as_operand,
    between,
    difference,
    joined,
    put_in,
    sentence,
    sum_of,
)
from symint.presenting.narration import scaled
from symint.presenting.steps import Written, integral
from symint.reasoning.calculus.cases import FAILS, UndecidedError
from symint.reasoning.calculus.convergence import DivergesError, require_convergence
from symint.reasoning.calculus.integrals import Integral, order
from symint.reasoning.calculus.pieces import pieces_of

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
            # The fundamental theorem holds whichever limit is the greater, but nothing else here does.
            rising = Integral(given.integrand, *given.ends[::side])
            if side > 0 and breaks.continuous_pieces(rising, self.scope) == [rising] and self._is_proper(rising):
                return self._in_one_piece(rising)
            case.adopt(ordering)
        if side < 0:
            return self._go_on("exchange the limits", -ONE, Integral(given.integrand, given.high, given.low))
        if not self.course.pending_method and (square := without_root(given, self.scope)):
            return self._go_on("the root of a square is an absolute value", ONE, square.integral, square.working)
        pieces = breaks.continuous_pieces(given, self.scope)
        if not self.course.pending_method and all(map(self._is_proper, pieces)):
            symmetry = by_parity(given, self.scope)
            is_worthwhile = symmetry and (pieces == [given] or symmetry.rest.integrand is ZERO)
            if symmetry and is_worthwhile and (ending := self._tried(lambda: self._by_symmetry(symmetry))):
                return ending
        if len(pieces) > 1:
            return self._at_breaks(given, pieces)
        if pieces != [given]:
            formula = self._formula_on(given, pieces[0])
            return self._go_on("write the integrand as it is between the limits", ONE, pieces[0], [formula])
        return self._in_one_piece(given)

    def _is_proper(self, piece: Integral) -> bool:
        return not breaks.gaps_of(piece, self.scope)

    def _times(self, line: Written) -> Written:
        """Writes a line with the factor before it."""
        return line if self.factor is ONE else scaled(self.scope.shown(self.factor), as_operand(line))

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
        inner = [each.low for each in pieces[1:]]
        gaps = {gap.place: gap.reason for each in pieces for gap in breaks.gaps_of(each, self.scope)}
        reasons = [gaps[place] for place in inner if place in gaps]
        if changes := [place for place in inner if place not in gaps]:
            reasons.append(f"the integrand changes its formula at {self._places(changes)}")
        formulas = [self._formula_on(given, each) for each in pieces if each.integrand is not given.integrand]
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
            return self._by_theorem(collect(piece.integrand * X), piece)
        if not gaps and self._wants_reflection(piece):
            symmetry = by_reflection(piece, self.scope)
            if symmetry and (ending := self._tried(partial(self._by_symmetry, symmetry))):
                return ending
        return self._by_the_course(piece, is_proper=not gaps)

    def _wants_reflection(self, piece: Integral) -> bool:
        if not self.course.pending_method and is_made_for_reflection(piece):
            return True
        with self.scope.case.attempt(), suppress(*FAILS):
            return not self.course.derivation(piece, self.scope).is_elementary
        return True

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
        """Takes the limit of an elementary antiderivative, or else compares the integral with a simpler one."""

        def by_limit() -> Ending:
            if not self.course.derivation(piece, self.scope).is_elementary:
                raise UndecidedError
            return self._by_the_course(piece, is_proper=False)

        if not gaps:
            raise UndecidedError
        if ending := self._tried(by_limit):
            return ending
        rule, working, simpler = comparison_for(piece, gaps[0], self.scope)
        if simpler.integrand is piece.integrand:
            raise UndecidedError
        self.chain.remark(f"use the {rule}", working)
        replace(self, course=self.course.without_method())._below(simpler, Lesson.derive)
        return Ending(None, f"by the {rule}, the given integral diverges too")

    def _with_new_limits(self, piece: Integral, substitution: Substitution) -> Ending:
        """Changes the variable and the limits. The new variable must be smooth between the old limits."""
        scope, case, letter = self.scope, self.scope.case, substitution.letter
        coefficient, integrand, new = map(scope.standard, substitution.part)
        if varies(coefficient) or letter in scope.taken:
            raise UndecidedError
        restored = substitute(integrand, {"x": new})
        if places := breaks.jumps_of(new, piece, scope):
            reason = f"{letter} = {scope.write(new).text} is not continuous at {self._places(places)}"
            return self._split(
                reason, breaks.cut(piece, places), lambda below, part: below._with_new_limits(part, substitution)
            )
        if any(len(pieces_of(piece.of(each), case)) > 1 for each in (new, restored)):
            raise UndecidedError
        if not scope.are_equal(coefficient * restored * derivative(new, "x"), piece.integrand, piece.sample(case)):
            raise UndecidedError
        ends, lines = zip(
            *(self._new_limit(new, letter, *each) for each in zip(piece.ends, (1, -1), strict=True)), strict=True
        )
        changed = replace(self, scope=scope.in_variable(letter))
        rule = f"{substitution.rule}, with new limits"
        return changed._go_on(rule, coefficient, Integral(integrand, *ends), [*substitution.working, *lines])

    def _new_limit(self, new: Expression, letter: str, end: Expression, side: int) -> tuple[Expression, Written]:
        scope = self.scope
        if scope.is_continuous_at(new, end, side):
            value = scope.value_at(new, end)
            image = scope.equation(Written.of(symbol(letter)), scope.put_in(new, end), value)
            return value, sentence(scope.equation(X, end), " gives ", image)
        taker = LimitTaker(scope, end, side)
        if (found := taker.of(new)).kind == "oscillating":
            raise UndecidedError
        value = taker.value(found)
        image = approach(letter, scope.shown(value), 0)
        return value, sentence(approach(scope.variable, scope.shown(end), side), " gives ", image)

    def _by_antiderivative(self, piece: Integral, found: Derivation) -> Ending:
        scope = self.scope
        antiderivative = scope.standard(found.antiderivative)
        lesson = replace(
            self, scope=replace(scope, spellings={antiderivative: found.antiderivative, **scope.spellings})
        )
        places = breaks.jumps_of(antiderivative, piece, scope)
        gaps = breaks.gaps_of_antiderivative(antiderivative, piece, scope) + breaks.gaps_of(piece, scope)
        gaps = list({each.side: each for each in gaps}.values())  # The integrand's own reason is the better one.
        if places or len(gaps) > 1:
            self.chain.include(found.steps)
            jumps = all(breaks.does_jump(antiderivative, each, scope) for each in places)
            reason = f"the antiderivative {'jumps' if jumps else 'is not continuous'} at {self._places(places)}"
            pieces = breaks.cut(piece, places or [breaks.middle_of(piece)])
            return self._split(
                reason if places else "each end needs a limit",
                pieces,
                lambda below, part: below._by_antiderivative(part, found),
            )
        if gaps:
            return lesson._with_a_limit(antiderivative, piece, gaps[0], found)
        self.chain.include(found.steps)
        return lesson._by_theorem(antiderivative, piece)

    def _by_theorem(self, antiderivative: Expression, piece: Integral) -> Ending:
        """Writes F(b) - F(a) with the limits put in, and then with each of the two worked out."""
        scope, chain = self.scope, self.chain
        chain.then("fundamental theorem", self._times(between(scope.shown(antiderivative), scope.bounds(*piece.ends))))
        chain.then(
            "put in the limits",
            self._times(difference(*(scope.put_in(antiderivative, end) for end in piece.ends[::-1]))),
        )
        upper, lower = (scope.value_at(antiderivative, end) for end in piece.ends[::-1])
        if lower is not ZERO or self.factor is not ONE:
            chain.then("work out each value", self._times(difference(scope.write(upper), scope.write(lower))))
        return Ending(distribute(self.factor * (upper - lower)))

    def _with_a_limit(self, antiderivative: Expression, piece: Integral, gap: Gap, found: Derivation) -> Ending:
        scope, chain = self.scope, self.chain
        moving = scope.in_variable(scope.free_letter(*"tbsc"))
        taker, letter, shown = (
            LimitTaker(moving, gap.place, gap.side),
            symbol(moving.variable),
            scope.shown(antiderivative),
        )
        fixed = piece.ends[gap.side > 0]
        bounds = Bounds(scope.variable, *(letter, scope.shown(fixed))[:: gap.side])

        def then(rule: str, body: Written) -> None:
            chain.then(rule, self._times(taker.write(body)))

        rule = f"{'improper integral' if gap.is_improper else 'use a limit'}: {gap.reason}"
        then(rule, integral(scope.shown(piece.integrand), bounds))
        chain.include(found.steps)
        then("fundamental theorem", between(shown, bounds))
        then(
            "put in the limits", difference(*(put_in(shown, scope.variable, end) for end in (bounds.high, bounds.low)))
        )
        rise = distribute(gap.side * (scope.value_at(antiderivative, fixed) - antiderivative))
        then("simplify", moving.write(rise))
        return taker.ending(chain, rise, self.factor)
