"""A chain of equalities, in which each step starts from the line that the one before it reached."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from symint.core.expression import Expression
from symint.presenting.limit_notation import DIVERGES
from symint.presenting.result import Step
from symint.presenting.steps import Written, step, verdict


class Ending(NamedTuple):
    """The last step of a chain. It is left to the caller, who may have a better spelling of the value."""

    value: Expression | None  # None if the integral diverges, and the rule then says why
    rule: str = "simplify"
    working: Sequence[Written] = ()


class Chain:
    """All the chains of one derivation write to the same list of steps."""

    def __init__(self, steps: list[Step], start: Written, depth: int = 0) -> None:
        self.steps, self.depth = steps, depth
        self._start = self._line = start

    def below(self, start: Written) -> "Chain":
        return Chain(self.steps, start, self.depth + 1)

    def then(self, rule: str, line: Written, working: Sequence[Written] = ()) -> None:
        """Adds a step, unless it would change nothing. Its LaTeX starts from the chain's integral, to be short."""
        if line.text != self._line.text:
            self._add(step(rule, Written(self._line.text, self._start.latex), line, "rules"), working)
            self._line = line

    def remark(self, words: str, working: Sequence[Written] = ()) -> None:
        text, latex = self._line
        self._add(Step(rule=words, before=text, after=text, source="rules", latex=latex), working)

    def end(self, ending: Ending, value: Written) -> None:
        if ending.value is None:
            self._add(verdict(ending.rule, self._start, DIVERGES, "rules"), ending.working)
        else:
            self.then(ending.rule, value, ending.working)

    def include(self, steps: Sequence[Step]) -> None:
        """Adds the derivation of an antiderivative, unless it has been shown already."""
        shown = [(each["before"], each["after"]) for each in self.steps]
        if steps and (steps[-1]["before"], steps[-1]["after"]) not in shown:
            self.steps += [each | {"depth": self.depth + each.get("depth", 0)} for each in steps]

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Takes back what was written inside, if that raises an exception."""
        count, line = len(self.steps), self._line
        try:
            yield
        except Exception:
            self.steps[count:], self._line = [], line
            raise

    def _add(self, new: Step, working: Sequence[Written]) -> None:
        self.steps.append(new | {"depth": self.depth, "working": [each.as_line() for each in working]})
