"""The steps of a definite integral: each method, and each limit that was taken."""

from collections.abc import Iterator, Mapping

from symint.core.expression import INFINITIES, ONE, ZERO, symbol
from symint.core.expression.collecting import collect
from symint.core.syntax.bounds import Bounds
from symint.core.syntax.printing import to_latex, to_text
from symint.presenting.narration import shown, unused_letters, write_sum
from symint.presenting.result import Step
from symint.presenting.steps import Written, integral, step
from symint.reasoning.calculus.integrals import Integral
from symint.reasoning.calculus.moves import Move, Taken
from symint.verification.problem import Problem
from symint.verification.values.evaluations import Evaluation, Level

MAX_MOVES = 40
DIVERGES = Written("diverges", r"\text{diverges}")


def write_steps(problem: Problem, evaluation: Evaluation, answer: Written, rule: str, source: str) -> list[Step]:
    """`rule` names the last step, which leads from the whole problem to the answer."""
    steps = [each for level in evaluation.levels for each in _Narrator(level, source).steps()]
    whole = integral(problem.integrand, *problem.limits)
    if rewriting := evaluation.rewriting:
        parts = [(ONE, integral(integrand, *limits)) for integrand, limits in rewriting.integrals]
        if not parts:
            return [step(rewriting.rule, whole, answer, source)]
        first = step(rewriting.rule, whole, write_sum(ZERO, parts, {}), source)
        return [first, *steps, step(rule, whole, answer, source)]
    if (
        evaluation.value is not None
        and steps
        and (steps[-1]["before"], steps[-1]["after"]) == (whole.text, answer.text)
    ):
        return steps
    if evaluation.value is not None and len(evaluation.levels) == len(evaluation.levels[0].outcome.moves) == 1:
        return [*steps[:-1], step(steps[-1]["rule"], whole, answer, source)]
    return [*steps, step(rule, whole, answer, source)]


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
            yield from (self._limit(taken, names) for taken in move.limits)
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
        function, place = (Written.of(shown(each, names)) for each in (taken.function, taken.place))
        side = "+" if taken.side > 0 else "-"
        approach = place.latex if taken.place in INFINITIES else f"{{{place.latex}}}^{{{side}}}"
        before = Written(
            f"Limit({function.text}, {names['x']}, {place.text}, '{side}')",
            rf"\lim_{{{to_latex(symbol(names['x']))} \to {approach}}} \left({function.latex}\right)",
        )
        return step("limit", before, Written.of(shown(taken.limit.value, names)), self._source)
