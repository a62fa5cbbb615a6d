"""`symint learn`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from symint.cli import support
from symint.cli.batching import encoding_option
from symint.cli.progress import progress
from symint.cli.support import PATH, note, require_extra
from symint.errors import InputError

if TYPE_CHECKING:
    from symint.learning.iteration.ledger import Ledger, Round
    from symint.learning.iteration.rounds import Syllabus, Tuner
    from symint.learning.training.spaces import Space

SHARD_JOBS = 8  # each may take the whole time limit
SECONDS = click.FloatRange(0, 1e6, min_open=True)


@click.command()
@click.argument("file", required=False)
@click.option("--output", required=True, type=PATH, metavar="DIR", help="It stands for the best set so far.")
@click.option("--rounds", type=click.IntRange(1), default=1, help="Go on until this many are finished.")
@click.option("--problems", type=click.IntRange(0), default=2_000, help="Generated problems in each round.")
@click.option("--timeout", "seconds", type=SECONDS, default=10.0, metavar="SECONDS", help="For each problem.")
@click.option("--pairs", type=click.IntRange(0), default=20_000, help="Generated for the eight, in each round.")
@click.option("--held-out", type=click.IntRange(1), default=500, help="Problems that decide a promotion.")
@click.option("--held-out-timeout", "held_out_seconds", type=SECONDS, default=2.0, metavar="SECONDS")
@click.option("--models", default="general", metavar="SET", help="The set to begin with.")
@click.option("--afresh", is_flag=True, help="Begin with the rules' fixed order, and no policy.")
@click.option("--model", multiple=True, metavar="NAME", help="Train only this. Repeatable. Default: policy and all.")
@click.option("--trials", type=click.IntRange(1), help="For each model, in each round. Default: the preset's.")
@support.config_option
@click.option("--exclude", type=PATH, multiple=True, metavar="FILE", help="Never train on its integrands. Repeatable.")
@support.column_option
@support.sheet_option
@encoding_option
@click.option("--variable", metavar="X", help="For rows of FILE that name none.")
@click.option("--seed", type=click.IntRange(0), default=0, help="Of the problems, and of each round's trials.")
@click.option("--back", is_flag=True, help="Only undo the last promotion.")
@support.cpus_option
@support.gpus_option
@support.study_storage_option
@support.storage_option
@support.address_option
def learn(
    file: str | None,
    output: Path,
    rounds: int,
    models: str,
    model: tuple[str, ...],
    trials: int | None,
    config: Path | None,
    exclude: tuple[Path, ...],
    column: str | None,
    sheet: str | None,
    encoding: str | None,
    variable: str | None,
    back: bool,
    cpus_per_trial: float,
    gpus_per_trial: float | None,
    study_storage: str,
    storage: str | None,
    address: str | None,
    **terms: Any,
) -> None:
    """Search generated problems and those of FILE, train on what was found, and keep the new set if it is better.
    The same command again resumes."""
    from symint.learning.iteration.ledger import Ledger
    from symint.models.folders import ModelSet, locate_set, portable_place

    ledger = Ledger(output := output.expanduser().resolve())
    if back:
        ledger.go_back()
    else:
        require_extra("train")
        require_extra("train", ["ray", "optuna", "matplotlib"])
        from symint.cli.tuning import tune_into
        from symint.jobs.spreadsheets.locations import Location
        from symint.learning.corpus.sources import read_fingerprints
        from symint.learning.iteration.practice import likeness_in
        from symint.learning.iteration.rounds import Syllabus
        from symint.learning.training.search import check_storages

        if not (file or terms["problems"]):
            raise InputError("bad_option", "there is nothing to practise on: name a FILE, or ask for some --problems")
        excluded = frozenset(
            each
            for path in exclude
            for each in read_fingerprints(path, lambda remark: note(f"note: {remark}"), encoding, likeness_in)
        )
        given = _given(file, column, sheet, encoding, variable) if file else []
        syllabus = Syllabus(given=given, excluded=excluded, spaces=_spaces(models, model, config, trials), **terms)
        recipe = {"start": portable_place(locate_set(models)), "seed": syllabus.seed, "afresh": syllabus.afresh}
        check_storages(shared := Location.of(storage) if storage else None, study_storage)
        with ledger.begun(recipe):
            if len(ledger.rounds) < rounds:
                tuner = partial(
                    tune_into, cpus=cpus_per_trial, gpus=gpus_per_trial, storage=shared, study_storage=study_storage
                )
                _run(ledger, syllabus, rounds, address, tuner)
    origin = f"round {ledger.promotions[-1]}" if ledger.promotions else "the set that it began with"
    print(f"{output} stands for {origin}: {ModelSet.open(output).label}")


def _given(
    file: str, column: str | None, sheet: str | None, encoding: str | None, variable: str | None
) -> list[tuple[str, str]]:
    from symint.jobs.spreadsheets.table import Wanted
    from symint.learning.analysis.questions import read_examination

    wanted = Wanted(column, sheet, encoding=encoding, shares_encoding=True)
    examination = read_examination(file, wanted, variable, answered=False, rows=None, seed=0)
    if examination.definite:
        raise InputError("bad_option", f"the integrals of {file} have limits, and learn is for those without")
    for remark in examination.remarks:
        note(f"note: {remark}")
    questions = [each for each in examination.questions if not each.functions]
    if left_out := len(examination.questions) - len(questions):
        note(f"note: left out, since no model reads an unknown function: {left_out:,} rows")
    return list(dict.fromkeys((each.text, each.variable) for each in questions))


def _spaces(start: str, only: Sequence[str], config: Path | None, trials: int | None) -> list["Space"]:
    from symint.learning.training.spaces import preset_path, read_space
    from symint.models.folders import ModelSet, model_in
    from symint.models.variants import POLICY

    sketching = [name for name, folder in ModelSet.open(start).models.items() if folder.codec.view == "sketch"]
    spaces = []
    for name in dict.fromkeys(only or [POLICY, *sketching]):
        if model_in(start, name) and name not in (POLICY, *sketching):
            raise InputError("bad_option", f"{name} of {start} writes no sketches, so learn cannot train it")
        preset = preset_path(POLICY, "cpu") if name == POLICY else preset_path("integration", "further")
        space = read_space(name, preset, *filter(None, [config]))
        spaces.append(replace(space, trials=trials or space.trials))
    return spaces


def _run(ledger: "Ledger", syllabus: "Syllabus", rounds: int, address: str | None, tuner: "Tuner") -> None:
    from symint.distributed.cluster import connect

    with connect(address):
        from symint.distributed.data import map_on_ray
        from symint.distributed.meter import RayRecorder
        from symint.distributed.monitoring.metrics import Metric
        from symint.distributed.parcels import send_set
        from symint.learning.iteration.rounds import Learning

        with RayRecorder().holding_gauges() as recorder, _stages() as show:

            def on_progress(stage: str, done: int, total: int) -> None:
                recorder.record(Metric.LEARNING_LEFT, total - done, ledger.path.name, stage)
                show(stage, done, total)

            def measure(outcome: "Round") -> None:
                recorder.record(Metric.LEARNING_ROUND, outcome["number"], ledger.path.name, "finished")
                recorder.record(Metric.LEARNING_ROUND, [0, *ledger.promotions][-1], ledger.path.name, "in use")
                recorder.record(Metric.LEARNING_SCORE, outcome["before"]["score"], ledger.path.name, "before")
                recorder.record(Metric.LEARNING_SCORE, outcome["after"]["score"], ledger.path.name, "after")

            mapper = partial(map_on_ray, shard_jobs=SHARD_JOBS)
            learning = Learning(ledger, syllabus, mapper, tuner, send_set, on_progress)
            for outcome in learning.run(rounds):
                measure(outcome)
                _report(ledger)


def _report(ledger: "Ledger") -> None:
    from symint.files import atomic_file
    from symint.jobs.spreadsheets.writing import write_json
    from symint.learning.analysis.pictures import save_picture
    from symint.learning.analysis.rounds import draw_rounds, rounds_grid
    from symint.learning.training.experience import Experience

    rounds = ledger.rounds
    with atomic_file(ledger.path / "rounds.md") as temporary:
        temporary.write_text(rounds_grid(rounds).markdown(), encoding="utf-8")
    save_picture(draw_rounds(rounds), ledger.path / "rounds.png")
    if any(each["given_solved"] for each in rounds):
        fields = ["integrand", "variable", "antiderivative"]
        solved = (each for each in Experience.under(ledger.path) if each["is_given"] and each["antiderivative"])
        with atomic_file(ledger.path / "solved.jsonl") as temporary:
            write_json(temporary, fields, map(itemgetter(*fields), solved), as_list=False)
    last = rounds[-1]
    scores = f"held-out score {last['before']['score']:.2f} before and {last['after']['score']:.2f} after"
    verdict = "promoted" if last["is_promoted"] else "not promoted"
    note(f"round {last['number']}: {last['solved']:,} of {last['problems']:,} solved; {scores}: {verdict}")


@contextmanager
def _stages() -> Iterator[Callable[[str, int, int], None]]:
    """One progress bar after another."""
    current: dict[str, Callable[[int, int | None], None]] = {}

    def show(stage: str, done: int, total: int) -> None:
        if stage not in current:
            stack.close()
            current.clear()
            current[stage] = stack.enter_context(progress(f"problems, {stage}"))
        current[stage](done, total)

    with ExitStack() as stack:
        yield show
