"""`calculate`, and what it returns."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal

from symint.calculator.combiners import COMBINERS
from symint.calculator.grammar import check_expression
from symint.calculator.options import SAMPLES, check_options
from symint.presenting.result import Step


@dataclass(frozen=True, kw_only=True)
class Calculation:
    input: str
    status: Literal["solved", "halted"]
    value: int | Fraction | None  # None if it halted
    checked: bool
    steps: list[Step]
    decimal: str | None = None  # the exact value, if the question has decimals and the value's decimal ends

    def to_dict(self) -> dict[str, Any]:
        """Plain data, ready for JSON. The value is a string, such as "-7" or "3/10", so that no reader rounds it."""
        value = None if self.value is None else str(self.value)
        fields = {name: each for name, each in vars(self).items() if name != "decimal" or each}
        return fields | {"value": value, "steps": [step.copy() for step in self.steps]}


def calculate(
    text: str,
    *,
    checked: bool = True,
    samples: int = SAMPLES,
    combiner: str = "filter-first",
    seed: int = 0,
    models: str | Path | None = None,
    model: str | None = None,
    working: bool = False,
) -> Calculation:
    """Works out `text` one operation at a time. Raises `InputError` for what it cannot read.

    Args:
        checked: Exact arithmetic confirms each of the solver's steps and makes the others, so the value is right.
            Without it this is the paper's system, which reads only the paper's grammar, and may err or halt.
        samples: Unchecked, how many rewrites are drawn for each step.
        combiner: Unchecked, "filter-first" drops ill-formed rewrites and then votes; "vote-first" does the reverse.
        seed: Decides the samples and the position labels.
        models: A folder written by `symint train` or `tune` with `--task arithmetic`.
        model: Which of its solvers to ask.
        working: Whether the steps are as a pupil writes them. Decimals then stay decimals, and each step gets its
            `span` in `before`, and as `working` any common denominator.
    """
    check_options(text, checked, samples, combiner, seed, models, model)
    # `import symint` does without NumPy.
    import numpy as np

    from symint.calculator.checked import solve_checked
    from symint.calculator.hybrid import solve_unchecked
    from symint.calculator.solvers import find_solver, load_solver

    folder, random = find_solver(models, model), np.random.default_rng(seed)
    if checked:
        exact, decimal, steps = solve_checked(text, lambda: load_solver(folder), random, working)
        value = exact.numerator if exact.denominator == 1 else exact
        return Calculation(input=text, status="solved", value=value, checked=True, steps=steps, decimal=decimal)
    check_expression(text)
    (trace,) = solve_unchecked(load_solver(folder), [text.strip()], samples, COMBINERS[combiner], random)
    for step, span in zip(trace.steps, trace.spans, strict=True) if working else ():
        step |= {"span": span, "working": []}
    if trace.halted:
        return Calculation(input=text, status="halted", value=None, checked=False, steps=trace.steps)
    return Calculation(input=text, status="solved", value=int(trace.text), checked=False, steps=trace.steps)
