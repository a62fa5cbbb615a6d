"""`symint tune`."""

import re
import sys
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from symint.arithmetic.options import MAIN
from symint.cli import support
from symint.cli.support import PATH, Status, check_data, note, require_extra
from symint.errors import InputError
from symint.training.settings import MODELS, check_model

if TYPE_CHECKING:
    from symint.training.course import Material
    from symint.training.search import Search


@click.command()
@support.task_option
@support.data_option
@click.option("--output", required=True, type=PATH, metavar="DIR", help="The search's folder; it becomes a model set.")
@click.option("--model", multiple=True, metavar="NAME", help="Repeatable. Default: all eight, or the solver.")
@click.option("--trials", type=click.IntRange(1), help="For each model. Default: the preset's.")
@click.option("--preset", default="cpu", metavar="quick|cpu|general|paper", help="The search space.")
@click.option("--sampler", type=click.Choice(["tpe", "random"]), default="tpe", help="How trials are chosen.")
@support.config_option
@click.option("--time-budget", metavar="TIME", help="Stop after this long: 600, 45m, 12h.")
@support.cpus_option
@support.gpus_option
@click.option("--study-storage", default="sqlite", metavar="sqlite|journal|URL", help="Where Optuna writes.")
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
    names = list(dict.fromkeys(model or (MODELS[task] if data else [MAIN])))
    for name in names:
        check_model(task, name)
    seconds = _seconds(time_budget) if time_budget else None
    require_extra("train")
    require_extra("train", ["ray", "optuna", "matplotlib"])
    from symint.corpus.storage import read_manifest
    from symint.distributed.cluster import connect
    from symint.tables.locations import Location
    from symint.training.search import open_search
    from symint.training.spaces import preset_path, read_space

    spaces = [read_space(name, preset_path(task, preset), *filter(None, [config])) for name in names]
    spaces = [replace(space, trials=trials or space.trials) for space in spaces]
    corpus, shared = read_manifest(data) if data else None, Location.of(storage) if storage else None
    with (
        open_search(
            corpus, output, spaces, storage=shared, study_storage=study_storage, seed=seed, sampler=sampler
        ) as search,
        connect(address) if (remaining := sum(study.unstarted for study in search.studies.values())) else nullcontext(),
    ):
        if remaining:
            from symint.distributed.material import Shared
            from symint.distributed.resources import resources_for_a_run
            from symint.distributed.tuning import run_search

            resources = resources_for_a_run(cpus_per_trial, gpus_per_trial)
            material = _prepare(search, data, on_ray=True)
            note(f"{remaining} trials to run, each on {resources.cpus:g} CPUs and {resources.gpus:g} GPUs")
            run_search(search, Shared(material), resources, seconds, _show_trial)
        else:
            material = _prepare(search, data, on_ray=False)
            note("0 trials to run")
        from symint.training.search_report import write_report

        write_report(output, search.trials())
        folders = {name: search.export(name, material) for name in search.studies}

    for name, folder in folders.items():
        if folder:
            accuracy, trial = folder.card["scores"]["validation_accuracy"], folder.card["search"]["trial"]
            print(f"{name}: trial {trial}, {accuracy:.2%} of validation verified")
        else:
            note(f"{name}: no model, because no trial finished an epoch; see {output / 'trials.csv'}")
    if not all(study.is_finished for study in search.studies.values()):
        note("the time budget is spent; the same command goes on from here")
    sys.exit(Status.DONE if all(folders.values()) else Status.NO_ANSWER)


def _prepare(search: "Search", data: str | None, on_ray: bool) -> "Material":
    from symint.tables.locations import Location
    from symint.training.arithmetic import Drills
    from symint.training.data import Data
    from symint.training.integration import Integrals

    if data is None or search.corpus is None:
        return Drills()
    # One shard cannot be shared out, and a Ray Data job takes seconds to start.
    if on_ray and len(search.corpus.shards["train"]) > 1:
        from symint.distributed.data import prepare_problems

        problems = Data(search.corpus, prepare_problems(Location.of(data)))
    else:
        problems = Data.read(data)
    for name in search.studies:
        problems.divide(search.holdout(name))  # a corpus too small is an error now, and not in every trial
    return Integrals(problems)


def _seconds(text: str) -> float:
    match = re.fullmatch(r"(\d+\.?\d*) ?([smhd]?)", text)
    if not match or not float(match[1]):
        raise InputError("bad_option", f"the time budget must be seconds, or such as 45m or 12h, not {text!r}")
    return float(match[1]) * {"m": 60, "h": 3600, "d": 86400}.get(match[2], 1)


def _show_trial(model: str, trial: Any) -> None:
    from symint.training.studies import epochs_of

    if failure := trial.user_attrs.get("failure"):
        note(f"{model}: trial {trial.number} failed: {failure}")
        return
    epochs = epochs_of(trial)
    accuracy = max(epoch["validation_accuracy"] for epoch in epochs)
    note(f"{model}: trial {trial.number} ended at epoch {len(epochs)}, {accuracy:.2%} of validation verified")
