"""The steps of a definite integral: each method that the verifier accepted, and each limit that was needed."""

from collections.abc import Iterator, Mapping

from symint.core.expression import ONE, ZERO, nodes
from symint.core.expression.collecting import collect
from symint.core.syntax.bounds import Bounds
from symint.core.syntax.printing import to_text
from symint.presenting.limit_notation import DIVERGES, difference, limit_of, put_in
from symint.presenting.narration import shown, unused_letters, write_sum
from symint.presenting.result import Step
from symint.presenting.steps import Written, grouped, integral, joined, step, verdict
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.moves import Move, Taken
from symint.verification.problem import Problem
from symint.verification.values.evaluations import Evaluation, Level

MAX_MOVES = 40
_JOINING = frozenset({"Piecewise", "sign", "Abs", "Max", "Min", "sinc", "Heaviside"})


def write_steps(problem: Problem, evaluation: Evaluation, answer: Written, rule: str, source: str) -> list[Step]:
    """`rule` names the last step, which leads from the whole problem to the answer."""
    steps = [each for level in evaluation.levels for each in _Narrator(level, source).steps()]
    whole = integral(problem.integrand, *problem.limits)
    last = (verdict if answer is DIVERGES else step)(rule, whole, answer, source)
    if rewriting := evaluation.rewriting:
        parts = [(ONE, integral(integrand, *limits)) for integrand, limits in rewriting.integrals]
        if not parts:
            return [step(rewriting.rule, whole, answer, source)]
        first = step(rewriting.rule, whole, write_sum(ZERO, parts, {}), source)
        return [first, *steps, last]
    if any(map(_has_cases, evaluation.levels)):
        return [*steps, last | {"rule": "put together all cases of the parameters, of which one is shown above"}]
    if (
        evaluation.value is not None
        and steps
        and (steps[-1]["before"], steps[-1]["after"]) == (whole.text, answer.text)
    ):
        return steps
    if evaluation.value is not None and len(evaluation.levels) == len(evaluation.levels[0].outcome.moves) == 1:
        if rise := _rise(evaluation.levels[0].outcome.moves[0][1], evaluation.levels[0].names):
            kept = [each for each in steps if each["rule"] in ("antiderivative", "limit")]
            return [*kept, *_by_the_theorem(whole, rise, answer, source)]
        return [*steps[:-1], step(steps[-1]["rule"], whole, answer, source)]
    return [*steps, last]


def _has_cases(level: Level) -> bool:
    """Whether its value joins the formulas of several cases. The moves are those of the first."""
    value, moves = level.outcome.value or ZERO, level.outcome.moves
    own = {node.label for _, move in moves for node in nodes(move.known)}
    return bool(moves) and any(node.label in _JOINING - own and node.symbols for node in nodes(value) if node.arguments)


def _at_an_end(taken: Taken, names: Mapping[str, str]) -> Written:
    """Writes a function with an end put in, or else its limit there."""
    function, place = (shown(each, names) for each in (taken.function, taken.place))
    if taken.is_value:
        return put_in(function, names["x"], place)
    return limit_of(Written.of(function), names["x"], place, taken.side)


def _rise(move: Move, names: Mapping[str, str]) -> Written | None:
    """Writes F(b) - F(a) for each stretch on which the antiderivative is continuous, if the move used one."""
    if not (move.antiderivative and move.limits):
        return None
    ends = [_at_an_end(taken, names) for taken in move.limits]
    rises = [difference(upper, lower) for lower, upper in zip(ends[::2], ends[1::2], strict=True)]
    return joined("+", list(map(grouped, rises))) if rises[1:] else rises[0]


def _by_the_theorem(before: Written, rise: Written, value: Written, source: str) -> list[Step]:
    steps = [step("fundamental theorem", before, rise, source), step("simplify", rise, value, source)]
    return steps[: 1 if rise.text == value.text else 2]


class _Narrator:
    def __init__(self, level: Level, source: str) -> None:
        self._level, self._source = level, source
        self._letters = unused_letters(level.names)
        self._variables = {level.integral: level.names["x"]}

    def steps(self) -> Iterator[Step]:
        for given, move in self._level.outcome.moves[:MAX_MOVES]:
            variable = following = self._variables.get(given, self._level.names["x"])
            rule, names = move.rule, {**self._level.names, "x": variable}
            if move.substitution:
                following = next(each for each in self._letters if each != variable)
                rule += f" {variable} = {to_text(shown(move.substitution, {**names, 'x': following}))}"
            for _, part in move.parts:
                self._variables.setdefault(part, following)
            if move.antiderivative:
                integrand, found = (shown(each, names) for each in (given.integrand, move.antiderivative))
                yield step("antiderivative", integral(integrand, variable), Written.of(found), self._source)
            yield from (self._limit(taken, names) for taken in move.limits if not taken.is_value)
            if rise := _rise(move, names):
                yield from _by_the_theorem(self._integral(given), rise, self._after(move), self._source)
            else:
                yield step(rule, self._integral(given), self._after(move), self._source)

    def _integral(self, given: Integral) -> Written:
        names = self._level.names
        variable = self._variables.get(given, names["x"])
        bounds = Bounds(variable, shown(given.low, names), shown(given.high, names))
        return integral(shown(given.integrand, {**names, "x": variable}), bounds)

    def _after(self, move: Move) -> Written:
        parts = [(weight, self._integral(part)) for weight, part in move.parts]
        return write_sum(collect(move.known), parts, self._level.names)

    def _limit(self, taken: Taken, names: Mapping[str, str]) -> Step:
        return step("limit", _at_an_end(taken, names), Written.of(shown(taken.limit.value, names)), self._source)
