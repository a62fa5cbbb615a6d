"""The paper's system: sample rewrites, let a combiner choose one, substitute it, and repeat. No arithmetic is done
here, so a wrong rewrite stands."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from symint.calculator.combiners import Combiner
from symint.calculator.grammar import RULES, Rewrite
from symint.calculator.solver import Solver
from symint.presenting.result import Step


@dataclass
class Trace:
    text: str  # what is left to solve
    steps: list[Step] = field(default_factory=list)
    halted: bool = False
    spans: list[list[int]] = field(default_factory=list)  # of what each step replaced

    @property
    def is_open(self) -> bool:
        return not self.halted and "(" in self.text

    def apply(self, rewrite: Rewrite | None) -> None:
        if rewrite is None:
            self.halted = True
            return
        before, self.text = self.text, self.text.replace(rewrite.target, rewrite.value, 1)
        self.spans.append([start := before.index(rewrite.target), start + len(rewrite.target)])
        self.steps.append(Step(rule=RULES[rewrite.sign], before=before, after=self.text, source="solver"))


def solve_unchecked(
    solver: Solver, texts: Sequence[str], samples: int, combiner: Combiner, random: np.random.Generator
) -> list[Trace]:
    """Each round removes a pair of parentheses or halts, so this ends."""
    traces = [Trace(text) for text in texts]
    while going := [trace for trace in traces if trace.is_open]:
        for trace, outputs in zip(going, solver.sample([trace.text for trace in going], samples, random), strict=True):
            trace.apply(combiner(trace.text, outputs))
    return traces
