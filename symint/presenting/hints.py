"""Says what is wrong with an answer that the verifier has refuted. Each diagnosis is confirmed: the verifier accepts
the answer once that fault is mended."""

import math
from collections.abc import Iterator
from contextlib import suppress
from decimal import Context
from fractions import Fraction

from flint import acb

from symint.budget import at_most
from symint.core.algebra.quotients import together
from symint.core.expression import MINUS_ONE, ONE, ZERO, Call, Expression, X, add, call, nodes, number, rename, terms_of
from symint.core.expression.collecting import collect, distribute, expand, replaced
from symint.core.expression.derivative import derivative
from symint.core.expression.limits import GIVES_UP
from symint.core.expression.primitives import poles, to_primitives
from symint.core.expression.sharing import sharing
from symint.core.numerics.balls import is_nonzero, midpoint, value_at
from symint.core.numerics.points import PROBES, Piece, generic_setting
from symint.core.syntax.names import standard_names
from symint.core.syntax.printing import to_text
from symint.reasoning.assumptions.cells import Cells
from symint.reasoning.assumptions.facts import Facts
from symint.reasoning.assumptions.relations import Relation
from symint.verification.claim import Claim
from symint.verification.problem import Problem
from symint.verification.values.evaluations import Evaluation
from symint.verification.verifier import accepts, judge

BITS = 128
SHARE = 0.8  # of the time that is left, for each diagnosis
MAX_TERMS = 20
EFFORT = 1_500  # rules tried, in looking for a right answer
WRONG_OVER_MISSING = 1.5  # a missing term is the likelier slip, so it may be this much longer
MAX_DENOMINATOR = 10**4  # of a number that is recognised from its digits
_SIMPLE_PLACES = [Fraction(each) for each in (1, 2, "1/2", 3, 0, -1, "1/4", 5, 6, 10, -2, "-1/2", 100)]


@sharing()
def hint_for(problem: Problem, answer: Expression) -> str | None:
    """Part of a sentence, such as "its sign is wrong"."""
    used = problem.integrand.symbols.union(answer.symbols, *(each.expression.symbols for each in problem.assumptions))
    marker = _Marker(problem, answer, standard_names(used, problem.variable))
    for diagnosis in (marker.factor, marker.derivative, marker.interval, marker.term, marker.values):
        with suppress(*GIVES_UP), at_most(SHARE):
            if hint := diagnosis():
                return hint
    return None


def hint_for_value(problem: Problem, answer: Expression, worked_out: Evaluation) -> str | None:
    """Says why a value is wrong. `worked_out` is what the verifier accepts about the definite integral."""
    if worked_out.value is not None and distribute(answer + worked_out.value) is ZERO:
        return "its sign is wrong"
    return None


class _Marker:
    def __init__(self, problem: Problem, answer: Expression, names: dict[str, str]) -> None:
        self._callers_names = {standard: own for own, standard in names.items()}
        self._relations = [each.mapped(lambda side: rename(side, names)) for each in problem.assumptions]
        self._integrand, self._answer = rename(problem.integrand, names), rename(answer, names)
        self._slope = derivative(self._answer, "x")
        self._setting = generic_setting((self._integrand.symbols | self._answer.symbols) - {"x"})
        places = [*PROBES, *(each * 8 for each in PROBES), *(each / 8 for each in PROBES)]
        self._places = [each for each in places if self._is_real_at(each)][:3] or places[:3]

    def _text(self, expression: Expression) -> str:
        return to_text(rename(expression, self._callers_names))

    def _value(self, expression: Expression, place: Fraction) -> acb:
        return value_at(to_primitives(expression), {**self._setting, "x": place}, BITS)

    def _is_real_at(self, place: Fraction) -> bool:
        return (ball := self._value(self._integrand, place)).is_finite() and ball.imag.contains(0)

    def _is_right(self, answer: Expression, *provided: Relation) -> bool:
        if not (provided or self._relations):
            return accepts(self._integrand, answer)
        return bool(judge(self._integrand, answer, "x", [*self._relations, *provided], is_draft=True))

    def _ratio(self, above: Expression, below: Expression) -> Expression | None:
        """If it looks constant."""
        first, *others = (self._value(above, each) / self._value(below, each) for each in self._places)
        if not (is_nonzero(first) and all(each.is_finite() and each.overlaps(first) for each in others)):
            return None
        if (rational := _recognised(first)) is not None:
            return number(rational)
        return exact if "x" not in (exact := together(above / below)).symbols else None

    def factor(self) -> str | None:
        if (ratio := self._ratio(self._slope, self._integrand)) is None or not self._is_right(self._answer / ratio):
            return None
        if ratio is MINUS_ONE:
            return "its sign is wrong"
        return f"it is off by a constant factor: it is {self._text(ratio)} times what it should be"

    def derivative(self) -> str | None:
        terms = terms_of(collect(self._answer))
        without_constant = add(*(each for each in terms if each.symbols <= self._integrand.symbols | {"x"}))
        difference = derivative(self._integrand, "x") - without_constant
        if all(self._value(difference, each).contains(0) for each in self._places) and accepts(
            without_constant, self._integrand
        ):
            return "the integrand was differentiated instead of integrated"
        return None

    def interval(self) -> str | None:
        """The longest run of pieces on which the derivative agrees, between two on which it does not."""
        claim = Claim.of(self._integrand, self._answer, "x", self._relations)
        cells = Cells([*claim.cuts, *poles(claim.integrand)], claim.assumptions, "x")
        line = cells.line(self._setting)
        pieces = sorted(line.pieces(), key=lambda piece: piece.inside(cells.random))
        runs: list[list[Piece]] = [[]]
        for piece in (each for each in pieces if self._is_real_at(each.inside(cells.random))):
            if self._value(self._slope - self._integrand, piece.inside(cells.random)).contains(0):
                runs[-1].append(piece)
            else:
                runs.append([])
        if len(runs) == 1 or not (runs := list(filter(None, runs))):
            return None
        run = min(runs, key=lambda each: (each[-1].high is not None and each[-1].high <= 0, abs(each[0].low or 0)))
        low, high = run[0].low, run[-1].high
        bounds = [(end, side) for end, side in ((low, 1), (high, -1)) if end is not None]
        inside = (Relation(side * (X - _just_beyond(end, side)), ">") for end, side in bounds)
        if not bounds or not self._is_right(self._answer, *inside):
            return None
        name, (first, last) = self._callers_names["x"], (None if end is None else _end(end) for end in (low, high))
        where = f"{first} < {name} < {last}" if first and last else f"{name} > {first}" if first else f"{name} < {last}"
        return f"it is right only for {where}" + (", and on some other intervals" if len(runs) > 1 else "")

    def term(self) -> str | None:
        as_given = collect(self._answer)
        for spelling in dict.fromkeys([distribute(as_given), expand(as_given, "x", powers=False)]):
            terms = [each for each in terms_of(spelling) if "x" in each.symbols]
            for hint in self._coefficients(terms) if 1 < len(terms) <= MAX_TERMS else ():
                return hint
        terms = [each for each in terms_of(distribute(as_given)) if "x" in each.symbols]
        if (own := _antiderivative(collect(self._integrand))) is None:
            return None
        # The answer is mended by one more term, or by one in place of another. The shortest such term tells which.
        rest = _without_bars(as_given)
        sizes = {"one term is missing": self._size_of_the_term(own, rest)}
        for term in terms if 1 < len(terms) <= MAX_TERMS else ():
            size = self._size_of_the_term(own, distribute(rest - _without_bars(term)))
            sizes[f"one term is wrong: {self._text(term)}"] = size * WRONG_OVER_MISSING
        return min((hint for hint in sizes if sizes[hint] < math.inf), key=sizes.__getitem__, default=None)

    def _size_of_the_term(self, own: Expression, rest: Expression) -> float:
        """Returns the size of the term that completes `rest` to a right answer. It is infinite if there is none."""
        sizes, residual = [math.inf], self._integrand - derivative(rest, "x")
        with suppress(*GIVES_UP):
            for candidate in _completions(own, rest, residual):
                terms = [each for each in terms_of(candidate) if "x" in each.symbols]
                if len(terms) == 1 and self._ratio(residual, derivative(terms[0], "x")) is ONE:
                    sizes += [terms[0].size] if terms[0].size < min(sizes) and accepts(residual, terms[0]) else []
        return min(sizes)

    def _coefficients(self, terms: list[Expression]) -> Iterator[str]:
        for term in terms:
            excess = self._ratio(self._slope - self._integrand, derivative(term, "x"))
            if excess is not None and self._is_right(self._answer - excess * term):
                fault = {1: "should not be there", 2: "has the wrong sign"}.get(
                    excess.label, "has the wrong coefficient"
                )
                yield f"one term is wrong: {self._text(term)} {fault}"

    def values(self) -> str | None:
        """Parameters get the values 2, 3, 4 and so on."""
        setting = {name: Fraction(value) for value, name in enumerate(sorted(self._setting), 2)}
        for point in ({"x": place} | setting for place in _SIMPLE_PLACES):
            slope, height = (value_at(to_primitives(each), point, BITS) for each in (self._slope, self._integrand))
            are_real = all(each.is_finite() and each.imag.contains(0) for each in (slope, height))
            if are_real and not slope.overlaps(height) and Facts(tuple(self._relations)).allow(point, BITS):
                used = (name for name in point if name in self._slope.symbols | self._integrand.symbols | {"x"})
                where = ", ".join(f"{self._callers_names[name]} = {point[name]}" for name in used)
                mine, theirs = _digits(slope, height), _digits(height, slope)
                return f"at {where} its derivative is {mine}, but the integrand is {theirs}"
        return None


def _without_bars(expression: Expression) -> Expression:
    """log|u| has the derivative of log(u), which is easier to integrate again."""
    logarithms = (node for node in nodes(expression) if isinstance(node, Call) and node.label == "log")
    barred = (each for each in logarithms if isinstance(each.argument, Call) and each.argument.label == "Abs")
    return replaced(expression, {each: call("log", *each.argument.arguments) for each in barred})


def _completions(own: Expression, rest: Expression, residual: Expression) -> Iterator[Expression]:
    """Spellings of what must be added to `rest`, among some wrong guesses."""
    yield from (*terms_of(own), *terms_of(expand(own, "x", powers=False)))
    yield (difference := expand(own - rest, "x", powers=False))
    yield expand(together(difference), "x", powers=False)
    yield expand(_antiderivative(together(residual), EFFORT // 10) or ZERO, "x", powers=False)


def _antiderivative(integrand: Expression, effort: int = EFFORT) -> Expression | None:
    # These bring in NumPy, which `verify` can otherwise do without.
    from symint.presenting.respelling import spellings_of
    from symint.solving.search.quick import antiderivative

    found = antiderivative(integrand, effort) if integrand is not ZERO else None
    return found and _without_bars(distribute(spellings_of(found, integrand)[0]))


def _recognised(ball: acb) -> Fraction | None:
    guess = midpoint(ball.real).limit_denominator(MAX_DENOMINATOR)
    return guess if ball.rad() < 1 and (ball * guess.denominator).contains(guess.numerator) else None


def _just_beyond(end: Fraction, side: int) -> Fraction:
    """An end is known only by its digits, unless it is a simple fraction."""
    simple = end.limit_denominator(MAX_DENOMINATOR)
    return simple if abs(simple - end) < 1e-20 else end.limit_denominator(10**9) + Fraction(side, 10**8)


def _end(end: Fraction) -> str:
    simple = end.limit_denominator(MAX_DENOMINATOR)
    return str(simple) if abs(simple - end) < 1e-20 else f"{float(end):.4g}"


def _digits(ball: acb, other: acb) -> str:
    """Exactly if it is a simple fraction, and else with enough digits to tell it from the other."""
    if (rational := _recognised(ball)) is not None and rational.denominator <= 100:
        return str(rational)
    values = [midpoint(each.real) for each in (ball, other)]
    for count in range(4, 40):
        mine, theirs = (f"{Context(prec=count).divide(each.numerator, each.denominator):g}" for each in values)
        if mine != theirs:
            break
    return mine
