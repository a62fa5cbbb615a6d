"""`symint train`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from symint.calculator.options import MAIN, POSITIONS
from symint.cli import support
from symint.cli.support import PATH, check_data, note, require_extra, uses_ray
from symint.errors import InputError
from symint.learning.training.settings import MODELS, check_model
from symint.models.variants import POLICY

if TYPE_CHECKING:
    from symint.learning.training.cross_validation import Fold, Trained
    from symint.learning.training.data import Data
    from symint.learning.training.loop import Epoch


@click.command()
@support.task_option
@support.data_option
@click.option("--model", metavar="NAME", help=" ".join(f"For {task}: {', '.join(MODELS[task])}." for task in MODELS))
@click.option("--output", required=True, type=PATH, metavar="DIR", help="The model set to write into.")
@support.config_option
@support.start_option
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
@click.option("--teacher-forcing/--no-teacher-forcing", default=None)
@click.option("--updates", type=int, help="For arithmetic: in each epoch.")
@click.option("--positions", type=click.Choice(list(POSITIONS)), help="For arithmetic.")
@click.option("--window", type=int, help="For arithmetic: how far back the encoder looks; 0 is everywhere.")
@click.option("--focus", type=int, help="For arithmetic: how many characters a decoder's head sees; 0 is all.")
@click.option("--fold", type=click.IntRange(0, 9), help="The fold that validates. Default: by model.")
@click.option("--folds", type=click.IntRange(2, 10), help="Cross-validate, and keep the best fold.")
@click.option("--overwrite", is_flag=True, help="Start afresh, and replace this model.")
@support.address_option
@support.no_ray_flag
@support.storage_option
@support.cpus_option
@support.gpus_option
def train(
    task: str,
    data: str | None,
    model: str | None,
    output: Path,
    config: Path | None,
    start_from: str | None,
    fold: int | None,
    folds: int | None,
    overwrite: bool,
    address: str | None,
    no_ray: bool,
    storage: str | None,
    cpus_per_trial: float,
    gpus_per_trial: float | None,
    **settings: float | str | None,
) -> None:
    """Train one model, or go on from its checkpoint. Only --folds uses Ray."""
    check_data(task, data)
    if data and not model:
        raise InputError("bad_option", f"--model is missing: name one of {', '.join(MODELS[task])}")
    check_model(POLICY if data and model == POLICY else task, model := model or MAIN)
    if (not data or model == POLICY) and (folds or fold is not None):
        raise InputError(
            "bad_option", f"{'the policy' if data else '--task arithmetic'} has a validation split, and no folds"
        )
    if start_from and not data:
        raise InputError("bad_option", "--start-from is for --task integration")
    if folds and fold is not None:
        raise InputError("bad_option", "--folds runs every fold, so it does not go with --fold")
    if not folds and (address or storage or gpus_per_trial is not None):
        raise InputError("bad_option", "--address, --storage and --gpus-per-trial need --folds: one run trains here")
    require_extra("train")
    from symint.learning.training.plans import make_plan, material_for

    chosen = {name: value for name, value in settings.items() if value is not None}
    plan = make_plan(model, data, chosen, config=config, fold=fold, start_from=start_from)

    from symint.distributed.cluster import connect
    from symint.jobs.spreadsheets.locations import Location
    from symint.learning.training.cross_validation import cross_validate, run_in_turn
    from symint.learning.training.run import train_model

    def run_on_cluster(data: "Data", folds: "Sequence[Fold]") -> "Iterator[tuple[int, Trained]]":
        with connect(address):
            from symint.distributed.folds import run_folds
            from symint.distributed.resources import resources_for_a_run

            yield from run_folds(resources_for_a_run(cpus_per_trial, gpus_per_trial), data, folds)

    def show(epoch: "Epoch", prefix: str = "") -> None:
        note(
            f"{model}: {prefix}epoch {epoch.number}/{plan.settings.epochs}, loss {epoch.training_loss:.4f}, "
            f"{epoch.validation_accuracy:.2%} of validation verified, {epoch.seconds:.1f} s"
        )

    note(f"{model}: preparing the problems")
    if data and folds:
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
        folder = train_model(material_for(model, data), output, plan, overwrite=overwrite, on_epoch=show)
    accuracy, best = folder.card["scores"]["validation_accuracy"], folder.card["training"]["best_epoch"]
    print(f"{folder.path}: epoch {best}, {accuracy:.2%} of validation verified")
