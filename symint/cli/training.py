"""`symint train`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from symint.cli import support
from symint.cli.support import PATH, note, require_extra, uses_ray
from symint.errors import InputError
from symint.neural.variants import VARIANTS, find_variant
from symint.training.settings import Holdout, Plan

if TYPE_CHECKING:
    from symint.training.cross_validation import Fold
    from symint.training.data import Data
    from symint.training.loop import Epoch


@click.command()
@support.data_option
@click.option("--model", required=True, metavar="NAME", help=f"One of {', '.join(VARIANTS)}.")
@click.option("--output", required=True, type=PATH, metavar="DIR", help="The model set to write into.")
@support.config_option
@click.option("--epochs", type=int)
@click.option("--width", type=int)
@click.option("--layers", type=int)
@click.option("--heads", type=int)
@click.option("--learning-rate", type=float)
@click.option("--dropout", type=float)
@click.option("--batch-size", type=int)
@click.option("--weight-decay", type=float)
@click.option("--clip", type=float)
@click.option("--seed", type=int)
@click.option("--fold", type=click.IntRange(0, 9), help="The fold that validates. Default: by model.")
@click.option("--folds", type=click.IntRange(2, 10), help="Cross-validate, and keep the best fold.")
@click.option("--overwrite", is_flag=True, help="Start afresh, and replace this model.")
@support.address_option
@support.no_ray_flag
@support.storage_option
@support.cpus_option
@support.gpus_option
def train(
    data: str,
    model: str,
    output: Path,
    config: Path | None,
    fold: int | None,
    folds: int | None,
    overwrite: bool,
    address: str | None,
    no_ray: bool,
    storage: str | None,
    cpus_per_trial: float,
    gpus_per_trial: float | None,
    **settings: float | None,
) -> None:
    """Train one model, or go on from its checkpoint. Only --folds uses Ray."""
    variant = find_variant(model)
    if folds and fold is not None:
        raise InputError("bad_option", "--folds runs every fold, so it does not go with --fold")
    if not folds and (address or storage or gpus_per_trial is not None):
        raise InputError("bad_option", "--address, --storage and --gpus-per-trial need --folds: one run trains here")
    require_extra("train")
    from symint.corpus.storage import read_manifest
    from symint.training.spaces import read_space

    chosen = {name: value for name, value in settings.items() if value is not None}
    space = read_space(variant, *filter(None, [config]))
    if open_settings := sorted(space.searched.keys() - chosen):
        raise InputError("bad_config", f"train needs one value for {open_settings[0]}; ranges are for `symint tune`")
    usual = Holdout.usual(variant, read_manifest(data).count("validation") > 0)
    plan = Plan(variant, space.settings(chosen), usual if fold is None else Holdout(fold))

    from symint.distributed.cluster import connect
    from symint.tables.locations import Location
    from symint.training.cross_validation import cross_validate, run_in_turn
    from symint.training.run import train_model

    def run_on_cluster(data: "Data", folds: "Sequence[Fold]") -> "Iterator[tuple[int, Epoch]]":
        with connect(address):
            from symint.distributed.folds import run_folds
            from symint.distributed.resources import resources_for_a_run

            yield from run_folds(resources_for_a_run(cpus_per_trial, gpus_per_trial), data, folds)

    def show(epoch: "Epoch", prefix: str = "") -> None:
        note(
            f"{model}: {prefix}epoch {epoch.number}/{plan.settings.epochs}, loss {epoch.training_loss:.4f}, "
            f"{epoch.validation_accuracy:.2%} of validation verified, {epoch.seconds:.1f} s"
        )

    note(f"{model}: reading the corpus")
    if folds:
        folder = cross_validate(
            data,
            output,
            plan,
            folds,
            storage=Location.of(storage) if storage else None,
            overwrite=overwrite,
            runner=run_on_cluster if uses_ray(address, no_ray) else run_in_turn,
            on_fold=lambda fold, best: show(best, f"fold {fold} was best at "),
        )
        summary, kept = folder.card["cross_validation"], folder.card["data"]["validation_fold"]
        print(f"{folds} folds: mean {summary['mean']:.2%}, deviation {summary['deviation']:.2%}; kept fold {kept}")
    else:
        folder = train_model(data, output, plan, overwrite=overwrite, on_epoch=show)
    accuracy, best = folder.card["scores"]["validation_accuracy"], folder.card["training"]["best_epoch"]
    print(f"{folder.path}: epoch {best}, {accuracy:.2%} of validation verified")
