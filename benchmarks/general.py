"""The `general` set: what each source adds on each file, what each model adds, and what other coefficients do.

python -m benchmarks.general CORPUS FILE...

CORPUS is what the set was trained on. Name it as a FILE too, to score a sample of each kind in its test split.
"""

import sys
from collections.abc import Collection, Sequence
from random import Random

from symint.core.expression import Expression, Number, Power, multiply, number, rebuild, substitute, symbol
from symint.core.syntax.printing import to_text
from symint.engine.options import DEFAULT_TIMEOUT, SOURCES, Options
from symint.jobs.spreadsheets.table import Wanted
from symint.learning.analysis.questions import Question, groups_of, read_examination
from symint.learning.analysis.scores import SOLVED, run_together
from symint.models.variants import VARIANTS

PER_KIND, CHANGED = 300, 200  # rows in a sample
FITTED = ("models", "fit")


def solved(
    questions: Sequence[Question],
    label: str,
    using: tuple[str, ...],
    models: str | None = "general",
    model: str | None = None,
    beam: int | None = None,
) -> set[int]:
    attempts = run_together(questions, Options(DEFAULT_TIMEOUT, using, models, model, beam, "first", ()))[1]
    rows = {row for row, attempt in enumerate(attempts) if attempt.outcome == SOLVED}
    milliseconds = 1000 * sum(attempt.seconds for attempt in attempts) / len(attempts)
    print(f"  {label}: {share(rows, range(len(attempts)))}, mean {milliseconds:.0f} ms", flush=True)
    return rows


def share(rows: set[int], among: Collection[int]) -> str:
    count = len(rows.intersection(among))
    return f"{count} of {len(among)}, {count / max(1, len(among)):.1%}"


def ablate(questions: Sequence[Question], fitted: set[int]) -> None:
    solved(questions, "models alone, greedy", ("models",), beam=1)
    by_rules = solved(questions, "rules alone", ("rules",))
    print(f"  by models and fit, and not by the rules: {len(fitted - by_rules)}")
    solved(questions, "rules, models and fit", (*FITTED, "rules"), models=None)
    solved(questions, "everything", SOURCES, models=None)


def compare_models(questions: Sequence[Question]) -> None:
    so_far: set[int] = set()
    for name in VARIANTS:
        rows = solved(questions, f"{name}, greedy", FITTED, model=name, beam=1)
        print(f"    adds {len(rows - so_far)} to those before it")
        so_far |= rows


def stretched(question: Question, random: Random) -> Expression:
    """c*f(k*x), which always has an answer if f has."""
    c, k = (number(random.randint(2, 100)) for _ in range(2))
    return multiply(c, substitute(question.integrand, {question.variable: multiply(k, symbol(question.variable))}))


def renumbered(question: Question, random: Random) -> Expression:
    """Each whole number but an exponent or a minus sign becomes another, and equal ones stay equal. The result may
    have no elementary answer."""
    others: dict[int, int] = {}

    def changed(node: Expression) -> Expression:
        if isinstance(node, Number) and isinstance(value := node.label, int) and value not in (0, -1):
            return number(others.setdefault(abs(value), random.randint(2, 100)) * (1 if value > 0 else -1))
        if isinstance(node, Power):
            return rebuild(node, [changed(node.base), node.exponent])
        return rebuild(node, [changed(each) for each in node.arguments])

    return changed(question.integrand)


def change_coefficients(questions: Sequence[Question]) -> None:
    for change in (stretched, renumbered):
        random = Random(0)
        drawn = ((each, change(each, random)) for each in random.sample(questions, len(questions)))
        changed = [each._replace(text=to_text(new)) for each, new in drawn if new is not each.integrand][:CHANGED]
        rows = solved(changed, change.__name__, FITTED)
        if lost := [each for row, each in enumerate(changed) if row not in rows]:
            solved(lost, "  of the rest, the rules solve", ("rules",))


def sample_of_kinds(questions: Sequence[Question]) -> list[Question]:
    kinds = [[questions[row] for row in rows] for rows in groups_of(questions, None).values()]
    return [each for kind in kinds for each in Random(0).sample(kind, min(PER_KIND, len(kind)))]


def main() -> None:
    corpus, *files = sys.argv[1:]
    for file in files:
        print(file)
        questions = read_examination(file, Wanted(), None, answered=True, rows=None, seed=0).questions
        questions = sample_of_kinds(questions) if file == corpus else questions
        fitted = solved(questions, "models and fit", FITTED)
        for group, rows in groups_of(questions, corpus).items():
            print(f"    {group}: {share(fitted, rows)}")
        if file != corpus:
            change_coefficients([questions[row] for row in sorted(fitted)])
            compare_models(questions)
        ablate(questions, fitted)


if __name__ == "__main__":
    main()
