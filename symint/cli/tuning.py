"""`symint tune`."""

import re
import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from symint.calculator.options import MAIN
from symint.cli import support
from symint.cli.support import PATH, Status, check_data, note, require_extra
from symint.errors import InputError
from symint.learning.training.settings import MODELS, Holdout, check_model
from symint.models.variants import POLICY

if TYPE_CHECKING:
    from symint.jobs.spreadsheets.locations import Location
    from symint.learning.corpus.storage import Manifest
    from symint.learning.training.course import Material
    from symint.learning.training.experience import Experience
    from symint.learning.training.search import Stock
    from symint.learning.training.spaces import Space
    from symint.models.folders import Described, ModelFolder


@click.command()
@support.task_option
@support.data_option
@click.option("--output", required=True, type=PATH, metavar="DIR", help="The search's folder; it becomes a model set.")
@click.option("--model", multiple=True, metavar="NAME", help="Repeatable. Default: all eight, or the solver.")
@click.option("--trials", type=click.IntRange(1), help="For each model. Default: the preset's.")
@click.option("--preset", default="cpu", metavar="quick|cpu|general|further|paper", help="The search space.")
@click.option("--sampler", type=click.Choice(["tpe", "random"]), default="tpe", help="How trials are chosen.")
@support.config_option
@support.start_option
@click.option("--time-budget", metavar="TIME", help="Stop after this long: 600, 45m, 12h.")
@support.cpus_option
@support.gpus_option
@support.study_storage_option
@support.storage_option
@click.option("--seed", type=click.IntRange(0), default=0, help="Of the samplers.")
@support.address_option
def tune(
    task: str,
    data: str | None,
    output: Path,
    model: tuple[str, ...],
    trials: int | None,
    preset: str,
    sampler: str,
    config: Path | None,
    start_from: str | None,
    time_budget: str | None,
    cpus_per_trial: float,
    gpus_per_trial: float | None,
    study_storage: str,
    storage: str | None,
    seed: int,
    address: str | None,
) -> None:
    """Search each model's settings with TPE or at random, and ASHA. The same command again resumes."""
    check_data(task, data)
    task = POLICY if data and model == (POLICY,) else task
    names = list(dict.fromkeys(model or (MODELS[task] if data else [MAIN])))
    for name in names:
        check_model(task, name)
    if start_from and not data:
        raise InputError("bad_option", "--start-from is for --task integration")
    seconds = _seconds(time_budget) if time_budget else None
    require_extra("train")
    require_extra("train", ["ray", "optuna", "matplotlib"])
    from symint.distributed.cluster import connect
    from symint.jobs.spreadsheets.locations import Location
    from symint.learning.corpus.storage import read_manifest
    from symint.learning.training.experience import Experience
    from symint.learning.training.spaces import preset_path, read_space

    spaces = [read_space(name, preset_path(task, preset), *filter(None, [config])) for name in names]
    spaces = [replace(space, trials=trials or space.trials) for space in spaces]
    spaces = [space.starting_from(start_from) if start_from else space for space in spaces]
    stock = data and (Experience.under(data) if task == POLICY else read_manifest(data))
    folders = tune_into(
        stock or None,
        partial(_prepare, stock or None, Location.of(data) if data else None, names),
        spaces,
        output,
        cpus=cpus_per_trial,
        gpus=gpus_per_trial,
        joined=partial(connect, address),
        seconds=seconds,
        storage=Location.of(storage) if storage else None,
        study_storage=study_storage,
        seed=seed,
        sampler=sampler,
    )
    for name, folder in folders.items():
        if folder:
            accuracy, trial = folder.card["scores"]["validation_accuracy"], folder.card["search"]["trial"]
            print(f"{name}: trial {trial}, {accuracy:.2%} of validation verified")
    sys.exit(Status.DONE if all(folders.values()) else Status.NO_ANSWER)


def tune_into(
    stock: "Stock | None",
    prepare: "Callable[[bool], Material]",
    spaces: "Sequence[Space]",
    output: Path,
    *,
    cpus: float,
    gpus: float | None,
    joined: Callable[[], AbstractContextManager[None]] = nullcontext,
    seconds: float | None = None,
    storage: "Location | None" = None,
    study_storage: str = "sqlite",
    seed: int = 0,
    sampler: str = "tpe",
) -> "dict[str, ModelFolder[Described] | None]":
    """`joined` spans the use of Ray, and `prepare` is told whether it may use Ray."""
    from symint.learning.training.search import open_search

    with (
        open_search(
            stock, output, spaces, storage=storage, study_storage=study_storage, seed=seed, sampler=sampler
        ) as search,
        joined() if (remaining := sum(study.unstarted for study in search.studies.values())) else nullcontext(),
    ):
        if remaining:
            from symint.distributed.material import Shared
            from symint.distributed.resources import resources_for_a_run
            from symint.distributed.tuning import run_search

            resources = resources_for_a_run(cpus, gpus)
            material = prepare(True)
            note(f"{remaining} trials to run, each on {resources.cpus:g} CPUs and {resources.gpus:g} GPUs")
            run_search(search, Shared(material, spaces), resources, seconds, _show_trial)
        else:
            material = prepare(False)
            note("0 trials to run")
        from symint.learning.training.search_report import (
            write_report,  # here, matplotlib's caches go to Ray's private home
        )

        write_report(output, search.trials())
        folders = {name: search.export(name, material) for name in search.studies}
        for name in (name for name, folder in folders.items() if not folder):
            note(f"{name}: no model, because no trial finished an epoch; see {output / 'trials.csv'}")
        if not all(study.is_finished for study in search.studies.values()):
            note("the time budget is spent; the same command goes on from here")
    return folders


def _prepare(
    stock: "Manifest | Experience | None", data: "Location | None", models: list[str], on_ray: bool
) -> "Material":
    from symint.learning.training.arithmetic import Drills
    from symint.learning.training.data import Data
    from symint.learning.training.experience import Experience
    from symint.learning.training.integration import Integrals
    from symint.learning.training.policy import Lessons

    if data is None or stock is None:
        return Drills()
    if isinstance(stock, Experience):
        return Lessons.of(stock)
    # One shard cannot be shared out, and a Ray Data job takes seconds to start.
    if on_ray and len(stock.shards["train"]) > 1:
        from symint.distributed.data import prepare_problems

        problems = Data(stock, prepare_problems(data))
    else:
        problems = Data.read(data)
    for name in models:  # a corpus too small is an error now, and not in every trial
        problems.divide(Holdout.usual(name, stock.count("validation") > 0))
    return Integrals(problems)


def _seconds(text: str) -> float:
    match = re.fullmatch(r"(\d+\.?\d*) ?([smhd]?)", text)
    if not match or not float(match[1]):
        raise InputError("bad_option", f"the time budget must be seconds, or such as 45m or 12h, not {text!r}")
    return float(match[1]) * {"m": 60, "h": 3600, "d": 86400}.get(match[2], 1)


def _show_trial(model: str, trial: Any) -> None:
    from symint.learning.training.studies import epochs_of

    if failure := trial.user_attrs.get("failure"):
        note(f"{model}: trial {trial.number} failed: {failure}")
        return
    epochs = epochs_of(trial)
    accuracy = max(epoch["validation_accuracy"] for epoch in epochs)
    note(f"{model}: trial {trial.number} ended at epoch {len(epochs)}, {accuracy:.2%} of validation verified")
