"""`symint tune`."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from symint.cli.support import Address, Config, Corpus, Cpus, Gpus, Status, Storage, note, require_extra
from symint.errors import InputError
from symint.neural.variants import VARIANTS, find_variant


def tune(
    data: Corpus,
    output: Annotated[Path, typer.Option(help="The search's folder, which becomes a model set.", metavar="DIR")],
    model: Annotated[list[str] | None, typer.Option(help="Repeatable. Default: all eight.", metavar="NAME")] = None,
    trials: Annotated[int | None, typer.Option(min=1, help="For each model. Default: the preset's.")] = None,
    preset: Annotated[str, typer.Option(help="The search space.", metavar="quick|cpu|paper")] = "cpu",
    config: Config = None,
    time_budget: Annotated[
        str | None, typer.Option(help="Stop after this long: 600, 45m, 12h.", metavar="TIME")
    ] = None,
    cpus_per_trial: Cpus = 1,
    gpus_per_trial: Gpus = None,
    study_storage: Annotated[str, typer.Option(help="Where Optuna writes.", metavar="sqlite|journal|URL")] = "sqlite",
    storage: Storage = None,
    seed: Annotated[int, typer.Option(min=0, help="Of the samplers.")] = 0,
    address: Address = None,
) -> None:
    """Search each model's settings with TPE and ASHA. The same command again resumes."""
    variants = [find_variant(name) for name in dict.fromkeys(model or VARIANTS)]
    seconds = _seconds(time_budget) if time_budget else None
    require_extra("train")
    require_extra("train", ["ray", "optuna", "matplotlib"])
    from symint.distributed.cluster import connect
    from symint.tables.locations import Location
    from symint.training.data import Data
    from symint.training.search import open_search
    from symint.training.spaces import preset_path, read_space

    spaces = [read_space(variant, preset_path(preset), *filter(None, [config])) for variant in variants]
    spaces = [replace(space, trials=trials or space.trials) for space in spaces]
    corpus, shared = Location.of(data), Location.of(storage) if storage else None
    with (
        open_search(corpus, output, spaces, storage=shared, study_storage=study_storage, seed=seed) as search,
        connect(address),
    ):
        from symint.distributed.data import prepare_problems, unpack
        from symint.distributed.resources import resources_for_a_run
        from symint.distributed.tuning import run_search
        from symint.training.search_report import write_report

        resources = resources_for_a_run(cpus_per_trial, gpus_per_trial)
        problems = prepare_problems(corpus)
        prepared = Data(search.corpus, list(unpack(problems)))
        for name in search.studies:
            prepared.divide(search.holdout(name))  # a corpus too small is an error now, and not in every trial
        remaining = sum(study.unstarted for study in search.studies.values())
        note(f"{remaining} trials to run, each on {resources.cpus:g} CPUs and {resources.gpus:g} GPUs")
        run_search(search, problems, resources, seconds, _show_trial)
        write_report(output, search.trials())
        folders = {name: search.export(name, prepared) for name in search.studies}

    for name, folder in folders.items():
        if folder:
            accuracy, trial = folder.card["scores"]["validation_accuracy"], folder.card["search"]["trial"]
            print(f"{name}: trial {trial}, {accuracy:.2%} of validation verified")
        else:
            note(f"{name}: no model, because no trial finished an epoch; see {output / 'trials.csv'}")
    if not all(study.is_finished for study in search.studies.values()):
        note("the time budget is spent; the same command goes on from here")
    raise typer.Exit(Status.DONE if all(folders.values()) else Status.NO_ANSWER)


def _seconds(text: str) -> float:
    match = re.fullmatch(r"(\d+\.?\d*) ?([smhd]?)", text)
    if not match or not float(match[1]):
        raise InputError("bad_option", f"the time budget must be seconds, or such as 45m or 12h, not {text!r}")
    return float(match[1]) * {"m": 60, "h": 3600, "d": 86400}.get(match[2], 1)


def _show_trial(model: str, trial: Any) -> None:
    if failure := trial.user_attrs.get("failure"):
        note(f"{model}: trial {trial.number} failed: {failure}")
        return
    epochs = trial.user_attrs["epochs"]
    accuracy = max(epoch["validation_accuracy"] for epoch in epochs)
    note(f"{model}: trial {trial.number} ended at epoch {len(epochs)}, {accuracy:.2%} of validation verified")
