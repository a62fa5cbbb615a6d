"""Follows the solver's moves as hints, and makes each of them again on the verifier's own integral.

A hint says only what to try: a substitution, a fold, a cut, or a theorem. Every integral on the way converges.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from typing import TypeAlias

from symint.core.algebra.shapes import linear_coefficient, varies
from symint.core.expression import INFINITIES, ONE, ZERO, Expression, X, add
from symint.core.expression.collecting import collect, distribute, expand
from symint.core.expression.derivative import derivative
from symint.reasoning.calculus.cases import Case, UndecidedError
from symint.reasoning.calculus.convergence import DivergesError, require_convergence
from symint.reasoning.calculus.hypergeometric import has_series
from symint.reasoning.calculus.integrals import Integral, at, is_approximate, order
from symint.reasoning.calculus.limits import limit
from symint.reasoning.calculus.moves import Move
from symint.reasoning.calculus.pieces import breaks_of, has_steps, pieces_of, zeros_of
from symint.reasoning.calculus.substitution import moved
from symint.verification.values.theorems.hankel import by_hankels_contour
from symint.verification.values.theorems.sonine import by_sonine
from symint.verification.values.theorems.transforms import along_a_vertical_line, by_moments, by_transforms, simplified
from symint.verification.values.theorems.trinomials import by_a_trinomial

MAX_SPELLINGS = 3  # whose values are looked at, in search of one in named functions

Theorem: TypeAlias = Callable[[Integral, Case], Iterator[Expression]]

FORMULAS: dict[str, Theorem] = {
    "Mellin transform of a trinomial": by_a_trinomial,
    "Sonine-Gegenbauer integral": by_sonine,
    "Hankel's contour": by_hankels_contour,
}
THEOREMS: dict[str, Theorem] = {
    **FORMULAS,
    "gamma function": by_transforms,
    "beta function": by_transforms,
    "Mellin transform": by_transforms,
    "Mellin convolution": by_transforms,
    "moments of the weight, term by term": by_moments,
    "Mellin-Barnes integral": along_a_vertical_line,
}
_STEPS = ("substitution", "reflection", "even symmetry", "split at 0", "split at the breaks", "term by term")


def can_follow(moves: Sequence[tuple[Integral, Move]]) -> bool:
    rules = [move.rule for _, move in moves]
    return any(rule in THEOREMS for rule in rules) and all(rule in THEOREMS or rule in _STEPS for rule in rules)


class Chain:
    """Each method raises one of `FAILS` if a step does not hold, and records its conditions in the case."""

    def __init__(self, moves: Sequence[tuple[Integral, Move]], case: Case) -> None:
        self._hints, self._case = dict(reversed(moves)), case

    def value(self, integral: Integral, label: Integral, above: tuple[Integral, ...] = ()) -> Expression:
        """Returns the value of a convergent integral. `label` is the solver's spelling of it, which has a hint."""
        if integral.integrand is ZERO:
            return ZERO
        if label in above or label not in self._hints or any(map(is_approximate, integral.ends)):
            raise UndecidedError
        if not (hint := self._hints[label]).parts:
            return self._by_theorem(integral, hint)
        parts = zip(self._parts(integral, hint), hint.parts, strict=True)
        return add(*(weight * self.value(part, its, (*above, label)) for (weight, part), (_, its) in parts))

    def _by_theorem(self, integral: Integral, hint: Move) -> Expression:
        found = []
        for value in islice(THEOREMS[hint.rule](integral, self._case), MAX_SPELLINGS) if hint.rule in THEOREMS else ():
            if has_series(hint.known) or not has_series(value):
                return value
            found.append(value)
        if not found:
            raise UndecidedError
        return found[0]

    def _parts(self, integral: Integral, hint: Move) -> Sequence[tuple[Expression, Integral]]:
        """Returns weights and convergent integrals, one for each of the hint's, whose sum is the integral."""
        spans = [part for _, part in hint.parts]
        used = [*(end for span in spans for end in span.ends), hint.substitution or X]
        if not all(each.symbols <= {"x", *self._case.setting} for each in used) or any(map(varies, used[:-1])):
            raise UndecidedError
        if hint.substitution is not None:
            return [self._substituted(integral, hint.substitution, spans[0])]
        if all(span.ends == integral.ends for span in spans):
            return self._term_by_term(integral, hint.parts)
        if len(spans) == 1:
            return [self._reflected(integral, spans[0])]
        if [span.ends for span in spans] == [each.ends for each in pieces_of(integral, self._case)]:
            return [(ONE, piece) for piece in pieces_of(integral, self._case)]
        places = [integral.low, *(span.high for span in spans[:-1]), integral.high]
        if any(order(low, high, self._case) >= 0 for low, high in pairwise(places)):
            raise UndecidedError
        return [(ONE, Integral(integral.integrand, low, high)) for low, high in pairwise(places)]

    def _substituted(self, integral: Integral, old: Expression, span: Integral) -> tuple[Expression, Integral]:
        """The old variable must be real, analytic and monotonic in the new one, and must tend to the old limits."""
        case, slope = self._case, collect(derivative(old, "x"))
        if order(span.low, span.high, case) >= 0 or has_steps(old):
            raise UndecidedError
        is_linear = linear_coefficient(old) is not None
        if not is_linear and (breaks_of(span.of(old), case) or zeros_of(slope, span, case)):
            raise UndecidedError
        if not (inside := span.interior(case)).shows_real(old) or not (side := inside.sign(slope)):
            raise UndecidedError
        for end, direction, target in zip(span.ends, (1, -1), integral.ends[::side], strict=True):
            found = limit(old, end, direction, case)
            if found.kind not in ("finite", "infinite"):
                raise UndecidedError
            if order(found.value if found.kind == "finite" else INFINITIES[case.sign(found.value) > 0], target, case):
                raise UndecidedError
        if is_linear:
            return collect(side * slope), span.of(moved(integral.integrand, old))
        # Of two exact spellings, the one that the solver used is the more likely to be read.
        plain = span.of(side * at(integral.integrand, old) * slope)
        if plain == span or simplified(plain, case) == span:
            return ONE, span
        return ONE, span.of(side * moved(integral.integrand, old) * slope)

    def _reflected(self, integral: Integral, span: Integral) -> tuple[Expression, Integral]:
        """Folds an interval onto one of its halves, or extends an even integrand to the mirror image of its own."""
        function, (low, high) = integral.integrand, integral.ends
        if low is ZERO and span.ends == (collect(-high), high) and expand(function - moved(function, -X)) is ZERO:
            return ONE / 2, span.of(function)
        if not integral.is_finite and integral.ends != INFINITIES:
            raise UndecidedError
        middle = distribute((low + high) / 2) if integral.is_finite else ZERO
        if span.ends not in ((low, middle), (middle, high)):
            raise UndecidedError
        return ONE, span.of(function + moved(function, distribute(2 * middle - X)))

    def _term_by_term(
        self, integral: Integral, parts: Sequence[tuple[Expression, Integral]]
    ) -> Sequence[tuple[Expression, Integral]]:
        total = add(*(weight * part.integrand for weight, part in parts))
        if any(varies(weight) for weight, _ in parts) or not total.symbols <= {"x", *self._case.setting}:
            raise UndecidedError
        forms = (form(integral, self._case).integrand for form in (lambda same, _: same, simplified))
        if not any(expand(form - total) is ZERO for form in forms):
            raise UndecidedError
        with suppress(DivergesError):
            for _, part in parts:
                require_convergence(pieces_of(part, self._case), self._case)
            return parts
        raise UndecidedError
