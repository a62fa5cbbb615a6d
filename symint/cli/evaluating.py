"""`symint evaluate`."""

from pathlib import Path

import click

from symint.algebra.limits import MAX_NESTING
from symint.cli.support import PATH, json_flag, make_folder, note, print_json, require_extra
from symint.errors import InputError
from symint.files import atomic_file, write_document

NESTINGS = tuple(range(1, 11))
DEEP = 50  # slow, so by default only the first system of all meets it
LANGUAGE_BATCH = 10  # as in the paper


@click.command()
@click.option("--task", type=click.Choice(["arithmetic"]), required=True)
@click.option("--models", metavar="DIR", help="A folder of solvers. Default: the shipped ones.")
@click.option("--model", multiple=True, metavar="NAME", help="Score only this one. Repeatable.")
@click.option("--language-model", metavar="NAME", help="Also this causal model, from Hugging Face or a folder.")
@click.option("--nesting", type=click.IntRange(1, MAX_NESTING), multiple=True, help="Repeatable. Default: 1 to 10, 50.")
@click.option("--batches", type=click.IntRange(1), default=10)
@click.option(
    "--batch-size", type=click.IntRange(1), default=100, help=f"A language model's is {LANGUAGE_BATCH} at most."
)
@click.option("--seed", type=click.IntRange(0), default=0, help="Of the problems and the samples.")
@json_flag
@click.option("--report", type=PATH, metavar="DIR", help="Also write the scores, tables and figure here.")
def evaluate(
    task: str,
    models: str | None,
    model: tuple[str, ...],
    language_model: str | None,
    nesting: tuple[int, ...],
    batches: int,
    batch_size: int,
    seed: int,
    as_json: bool,
    report: Path | None,
) -> None:
    """Score models on the test split, beside the published figures."""
    from symint.analysis.arithmetic_report import draw_figure, write_tables
    from symint.analysis.arithmetic_scores import SAMPLES, System, score, systems_of
    from symint.arithmetic.solvers import open_solvers

    folders = open_solvers(models).models
    if unknown := [name for name in model if name not in folders]:
        raise InputError("unknown_model", f"there is no model {unknown[0]!r}; the names are {', '.join(folders)}")
    if report:
        require_extra("report")
        make_folder(report)
    featured = next(iter(folders))
    chosen = {name: folders[name] for name in model or folders}
    work = [(system, batch_size) for system in systems_of(chosen, featured)]
    if language_model:
        require_extra("language")
        from symint.arithmetic.language_model import LanguageModel

        answer = LanguageModel(language_model).answer
        system = System("value", language_model, "greedy", lambda texts, _: answer(texts))
        work.append((system, min(batch_size, LANGUAGE_BATCH)))

    scores = []
    for system, size in work:
        note(f"scoring {system.model}, {system.variant}, on the {system.goal}")
        headline = (system.goal, system.model, system.variant) == ("value", featured, f"N={SAMPLES}")
        levels = sorted(set(nesting)) or ([*NESTINGS, DEEP] if headline else NESTINGS)
        scores += [score(system, level, batches, size, seed) for level in levels]
    tables, document = write_tables(scores), {"task": task, "seed": seed, "scores": scores}
    if as_json:
        print_json(document)
    else:
        print(tables, end="")
    if report:
        write_document(report / "arithmetic.json", "scores", 1, document)
        with atomic_file(report / "arithmetic.md") as temporary:
            temporary.write_text(tables, encoding="utf-8")
        draw_figure(scores, report / "arithmetic.png")
