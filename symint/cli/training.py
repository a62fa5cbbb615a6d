"""`symint train`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symint.cli.support import Address, Config, Corpus, Cpus, Gpus, NoRay, Storage, note, require_extra, uses_ray
from symint.errors import InputError
from symint.neural.variants import VARIANTS, find_variant
from symint.training.settings import Holdout, Plan

if TYPE_CHECKING:
    from symint.training.cross_validation import Fold
    from symint.training.data import Data
    from symint.training.loop import Epoch


def train(
    data: Corpus,
    model: Annotated[str, typer.Option(help=f"One of {', '.join(VARIANTS)}.", metavar="NAME")],
    output: Annotated[Path, typer.Option(help="The model set to write into.", metavar="DIR")],
    config: Config = None,
    epochs: int | None = None,
    width: int | None = None,
    layers: int | None = None,
    heads: int | None = None,
    learning_rate: float | None = None,
    dropout: float | None = None,
    batch_size: int | None = None,
    weight_decay: float | None = None,
    clip: float | None = None,
    seed: int | None = None,
    fold: Annotated[int | None, typer.Option(min=0, max=9, help="The fold that validates. Default: by model.")] = None,
    folds: Annotated[int | None, typer.Option(min=2, max=10, help="Cross-validate, and keep the best fold.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Start afresh, and replace this model.")] = False,
    address: Address = None,
    no_ray: NoRay = False,
    storage: Storage = None,
    cpus_per_trial: Cpus = 1,
    gpus_per_trial: Gpus = None,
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

    flags = {
        "epochs": epochs,
        "width": width,
        "layers": layers,
        "heads": heads,
        "learning_rate": learning_rate,
        "dropout": dropout,
        "batch_size": batch_size,
        "weight_decay": weight_decay,
        "clip": clip,
        "seed": seed,
    }
    chosen = {name: value for name, value in flags.items() if value is not None}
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
