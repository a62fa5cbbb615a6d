"""`symint evaluate`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import click
from click.core import ParameterSource

from symint.cli.batching import date_order_option, encoding_option
from symint.cli.progress import progress
from symint.cli.support import (
    PATH,
    address_option,
    column_option,
    json_flag,
    limit_columns,
    lower_column_option,
    make_folder,
    note,
    print_json,
    require_extra,
    sheet_option,
    task_option,
    upper_column_option,
)
from symint.core.expression.limits import MAX_NESTING
from symint.engine.options import DEFAULT_TIMEOUT, Options
from symint.errors import InputError
from symint.files import atomic_file, read_document, write_document

if TYPE_CHECKING:
    from symint.learning.analysis.arithmetic_scores import Score
    from symint.learning.analysis.coverage import Coverage
    from symint.learning.analysis.grids import Grid
    from symint.learning.analysis.questions import Examination

NESTINGS = tuple(range(1, 11))
DEEP = 50  # slow, so by default only the first system of all meets it
LANGUAGE_BATCH = 10  # as in the paper
SHARD_ROWS = 16  # that a Ray task integrates
ARITHMETIC_SCORES = "arithmetic.json"
_ONLY_FOR = {
    "integration": (
        "file",
        "peers",
        "using",
        "timeout",
        "variable",
        "column",
        "lower_column",
        "upper_column",
        "sheet",
        "encoding",
        "date_order",
        "rows",
        "answered",
        "trained_on",
        "predictions",
        "engine_only",
        "ray",
        "address",
    ),
    "arithmetic": ("language_model", "nesting", "batches", "batch_size"),
}


@click.command()
@click.argument("file", required=False)
@task_option
@click.option("--models", metavar="SET|DIR", help="Default: the shipped set that suits the problems.")
@click.option("--model", multiple=True, metavar="NAME", help="Score only this one alone. Repeatable.")
@click.option("--peers", default="", metavar="NAMES", help="Any of sympy,maxima,fricas,giac.")
@click.option("--using", metavar="SOURCES", help="The sources to add in turn. Default: all.")
@click.option("--timeout", default=DEFAULT_TIMEOUT, metavar="SECONDS", help="For each integral, in each system.")
@click.option("--variable", metavar="X", help="For rows that name none.")
@column_option
@lower_column_option
@upper_column_option
@sheet_option
@encoding_option
@date_order_option
@click.option("--rows", type=click.IntRange(1), help="Score a sample of this many.")
@click.option("--answered", is_flag=True, help="Score only the rows that have a reference answer.")
@click.option("--trained-on", metavar="DIR", help="Score the rows apart whose skeleton is in this corpus.")
@click.option("--predictions", metavar="COLUMN", help="Score the answers in this column of FILE, and no model.")
@click.option("--engine-only", is_flag=True, help="Run the whole engine once, and no model or source alone.")
@click.option("--ray", is_flag=True, help="Do that on Ray.")
@address_option
@click.option("--language-model", metavar="NAME", help="Arithmetic: also this causal model, by name or folder.")
@click.option("--nesting", type=click.IntRange(1, MAX_NESTING), multiple=True, help="Arithmetic. Default: 1 to 10, 50.")
@click.option("--batches", type=click.IntRange(1), default=10, help="Arithmetic.")
@click.option("--batch-size", type=click.IntRange(1), default=100, help="Arithmetic.")
@click.option("--seed", type=click.IntRange(0), default=0, help="Of the problems and the samples.")
@json_flag
@click.option("--report", type=PATH, metavar="DIR", help="Also write the scores, tables and figures here.")
@click.pass_context
def evaluate(context: click.Context, /, task: str, **options: Any) -> None:
    """Score models beside the published figures, on FILE: whatever `batch` reads, or a corpus's test split."""
    (other,) = set(_ONLY_FOR) - {task}
    for name in _ONLY_FOR[other]:
        if context.get_parameter_source(name) is not ParameterSource.DEFAULT:
            flag = "FILE" if name == "file" else f"--{name.replace('_', '-')}"
            raise InputError("bad_option", f"{flag} is for --task {other}")
        del options[name]
    if options["report"]:
        require_extra("report")
    if task == "integration":
        _evaluate_integration(**options)
    else:
        _evaluate_arithmetic(**options)


def _evaluate_integration(
    file: str | None,
    models: str | None,
    model: tuple[str, ...],
    peers: str,
    using: str | None,
    timeout: float,
    variable: str | None,
    column: str | None,
    lower_column: str | None,
    upper_column: str | None,
    sheet: str | None,
    encoding: str | None,
    date_order: str | None,
    trained_on: str | None,
    predictions: str | None,
    engine_only: bool,
    ray: bool,
    address: str | None,
    as_json: bool,
    report: Path | None,
    **sample: Any,
) -> None:
    from symint.jobs.spreadsheets.table import Wanted
    from symint.learning.analysis import integration_grids as grids
    from symint.learning.analysis.coverage import coverage_grid, coverage_title
    from symint.learning.analysis.evaluation import evaluate
    from symint.learning.analysis.findings import findings_on_mistakes
    from symint.learning.analysis.grids import to_markdown
    from symint.learning.analysis.peers import open_peer
    from symint.learning.analysis.questions import groups_of, read_examination
    from symint.models.folders import SHIPPED, ModelSet, place_of
    from symint.verification.problem import check_variable

    if file is None:
        raise InputError("bad_option", "FILE is missing: name a file of integrands, or a corpus")
    options = Options.checked(
        timeout=timeout, using=using, models=models, model=None, beam=None, strategy="first", assume=None
    )
    check_variable(variable)
    ModelSet.open(models)  # a wrong name is an error before anything is read
    opened = [open_peer(name.strip().lower()) for name in dict.fromkeys(peers.split(",")) if name.strip()]
    limits = limit_columns(lower_column, upper_column)
    wanted = Wanted(column, sheet, limits=limits, finds_limits=True, encoding=encoding, date_order=date_order)
    examination = read_examination(file, wanted, variable, predictions=predictions, **sample)
    for remark in examination.remarks:
        note(f"note: {remark}")
    if predictions:
        if models or model or opened or trained_on or using or engine_only or ray or address or examination.definite:
            raise InputError("bad_option", "--predictions is for integrals without limits, and asks no other system")
        return _evaluate_predictions(examination, as_json, report)
    if examination.definite:
        if model or opened or trained_on:
            raise InputError("bad_option", "--model, --peers and --trained-on are for integrals without limits")
        if ray or address:
            raise InputError("bad_option", "--ray is for integrals without limits; `symint batch --ray` takes both")
        return _evaluate_definite(examination, options, as_json, report)
    if engine_only or ray or address:
        if model or opened or trained_on:
            raise InputError("bad_option", "--model, --peers and --trained-on do not go with --engine-only or --ray")
        return _evaluate_suite(examination, options, ray or bool(address), address, as_json, report)
    arithmetic = _arithmetic_for(make_folder(report)) if report else []
    is_own = place_of(models).parent != SHIPPED and not (using or opened or as_json or report)
    groups = groups_of(examination.questions, trained_on)
    evaluation = evaluate(examination, options, model, opened, groups, note, models_only=is_own)
    model_set = ModelSet.open(models or evaluation["model_set"].partition("@")[0])
    if as_json:
        print_json(evaluation)
    else:
        makers = grids.models_grid, grids.sources_grid, grids.groups_grid, grids.peers_grid, grids.ablation_grid
        shown = (grids.models_grid, grids.groups_grid) if is_own else makers
        tables = [make(evaluation) for make in (*shown, grids.overlap_grid, grids.kinds_grid)]
        tables.insert(2, grids.parts_grid(evaluation["parts"]))
        tables.insert(0, coverage_grid(evaluation))
        print(f"# {model_set.label} on {coverage_title(evaluation)}\n")
        print(to_markdown([*tables, grids.findings_grid(list(findings_on_mistakes(evaluation)))]), end="")
    if report:
        from symint.learning.analysis.report import write_report
        from symint.learning.iteration.ledger import Ledger

        note(f"wrote {write_report(report, evaluation, model_set, arithmetic, Ledger(place_of(models)).rounds)}")
    return None


def _evaluate_predictions(examination: "Examination", as_json: bool, report: Path | None) -> None:
    from symint.learning.analysis.predictions import predictions_grid, score_predictions

    if report:
        make_folder(report)
    scores = score_predictions(examination)
    _show("predictions", scores, [predictions_grid(scores)], as_json, report)


def _evaluate_definite(examination: "Examination", options: Options, as_json: bool, report: Path | None) -> None:
    from symint.learning.analysis.definite import definite_grids, evaluate_definite

    if report:
        make_folder(report)
    evaluation = evaluate_definite(examination, options)
    _show("definite", evaluation, definite_grids(evaluation), as_json, report)


def _evaluate_suite(
    examination: "Examination", options: Options, ray: bool, address: str | None, as_json: bool, report: Path | None
) -> None:
    from symint.learning.analysis.integration_grids import parts_grid
    from symint.learning.analysis.suite import evaluate_suite
    from symint.models.folders import portable_place

    def mapper(function: Callable[[Any], Any], jobs: Iterable[Any]) -> Iterator[Any]:
        with progress("rows") as show:
            for done, attempt in enumerate(map_on_ray(function, jobs, SHARD_ROWS) if ray else map(function, jobs), 1):
                show(done, len(examination.questions))
                yield attempt

    if ray:
        require_extra("batch", ["ray", "pyarrow"])
    if report:
        make_folder(report)
    # A private Ray has a home of its own, in which a `~` would lead nowhere.
    options = replace(options, models=options.models and portable_place(options.models))
    with ExitStack() as stack:
        if ray:
            from symint.distributed.cluster import connect

            stack.enter_context(connect(address))
            from symint.distributed.data import map_on_ray
            from symint.distributed.parcels import send_set

            if options.models and options.needs_a_set:
                options = replace(options, models=cast(Path, send_set(str(options.models))))
        evaluation = evaluate_suite(examination, options, mapper)
    _show("suite", evaluation, [parts_grid([evaluation["whole"], *evaluation["parts"]])], as_json, report)


def _show(name: str, evaluation: "Coverage", grids: Sequence["Grid"], as_json: bool, report: Path | None) -> None:
    from symint.learning.analysis.coverage import coverage_grid, coverage_title
    from symint.learning.analysis.grids import to_markdown

    tables = f"# {coverage_title(evaluation)}\n\n{to_markdown([coverage_grid(evaluation), *grids])}"
    if as_json:
        print_json(evaluation)
    else:
        print(tables, end="")
    if report:
        write_document(report / f"{name}.json", f"{name}-scores", 1, evaluation)
        with atomic_file(report / f"{name}.md") as temporary:
            temporary.write_text(tables, encoding="utf-8")


def _arithmetic_for(report: Path) -> list["Score"]:
    """The scores that `--task arithmetic` left in the folder, or else a small run of the shipped solver."""
    from symint.learning.analysis.arithmetic_scores import restore_scores

    if (saved := report / ARITHMETIC_SCORES).exists():
        return restore_scores(read_document(saved, "scores", 1), saved)
    return _score_arithmetic(None, ("solver",), None, (1, 2, 3, 5, 10), batches=4, batch_size=10, seed=0)


def _evaluate_arithmetic(as_json: bool, report: Path | None, **options: Any) -> None:
    from symint.learning.analysis.arithmetic_report import arithmetic_grids, draw_figure
    from symint.learning.analysis.grids import to_markdown
    from symint.learning.analysis.pictures import save_picture

    if report:
        make_folder(report)
    scores = _score_arithmetic(**options)
    tables = to_markdown(arithmetic_grids(scores))
    document = {"task": "arithmetic", "seed": options["seed"], "scores": scores}
    if as_json:
        print_json(document)
    else:
        print(tables, end="")
    if report:
        write_document(report / ARITHMETIC_SCORES, "scores", 1, document)
        with atomic_file(report / "arithmetic.md") as temporary:
            temporary.write_text(tables, encoding="utf-8")
        save_picture(draw_figure(scores), report / "arithmetic.png")


def _score_arithmetic(
    models: str | None,
    model: tuple[str, ...],
    language_model: str | None,
    nesting: tuple[int, ...],
    batches: int,
    batch_size: int,
    seed: int,
) -> list["Score"]:
    from symint.calculator.solvers import open_solvers
    from symint.learning.analysis.arithmetic_scores import SAMPLES, System, score, systems_of

    folders = open_solvers(models).models
    if unknown := [name for name in model if name not in folders]:
        raise InputError("unknown_model", f"there is no model {unknown[0]!r}; the names are {', '.join(folders)}")
    featured = next(iter(folders))
    chosen = {name: folders[name] for name in model or folders}
    work = [(system, batch_size) for system in systems_of(chosen, featured)]
    if language_model:
        require_extra("language")
        from symint.calculator.language_model import LanguageModel

        answer = LanguageModel(language_model).answer
        system = System("value", language_model, "greedy", lambda texts, _: answer(texts))
        work.append((system, min(batch_size, LANGUAGE_BATCH)))

    scores = []
    for system, size in work:
        note(f"scoring {system.model}, {system.variant}, on the {system.goal}")
        headline = (system.goal, system.model, system.variant) == ("value", featured, f"N={SAMPLES}")
        levels = sorted(set(nesting)) or ([*NESTINGS, DEEP] if headline else NESTINGS)
        scores += [score(system, level, batches, size, seed) for level in levels]
    return scores
