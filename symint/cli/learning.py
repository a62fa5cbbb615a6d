"""`symint generate`, `train` and `models`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from symint.cli.support import Json, note, print_json, require_extra
from symint.neural.variants import VARIANTS, find_variant
from symint.training.settings import DEFAULTS


def generate(
    output: Annotated[Path, typer.Option(help="The folder to write.", metavar="DIR")],
    exclude: Annotated[
        list[Path] | None, typer.Option(help="Leave out this file's integrands, by value. Repeatable.", metavar="FILE")
    ] = None,
    seed: Annotated[int, typer.Option(help="Decides the split and the folds.")] = 0,
    test_share: Annotated[float, typer.Option(help="The share of pairs in the test split.")] = 0.2,
    max_factors: Annotated[int, typer.Option(min=1, max=8, help="The most factors in one function.")] = 5,
) -> None:
    """Write a corpus of verified pairs."""
    require_extra("train", ["pyarrow"])
    from rich.console import Console
    from rich.progress import track

    from symint.corpus.generate import generate_corpus

    manifest = generate_corpus(
        output,
        exclude=exclude or (),
        seed=seed,
        test_share=test_share,
        max_factors=max_factors,
        track=lambda functions: track(functions, "Differentiating", console=Console(stderr=True), transient=True),
    )
    dropped = "".join(f"; {count:,} {reason}" for reason, count in manifest.dropped.items())
    print(f"{output}: {manifest.pairs['train']:,} training and {manifest.pairs['test']:,} test pairs{dropped}")


def train(
    data: Annotated[Path, typer.Option(help="A folder written by `symint generate`.", metavar="DIR")],
    model: Annotated[str, typer.Option(help=f"One of {', '.join(VARIANTS)}.", metavar="NAME")],
    output: Annotated[Path, typer.Option(help="The model set to write into.", metavar="DIR")],
    fold: Annotated[int, typer.Option(help="The fold that validates, 0 to 9.")] = 0,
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
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Start afresh, and replace this model.")] = False,
) -> None:
    """Train one model, or go on from its checkpoint. Settings that are left out are those of the shipped models."""
    variant = find_variant(model)
    chosen: dict[str, Any] = {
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
    settings = replace(
        DEFAULTS[variant.network], **{name: value for name, value in chosen.items() if value is not None}
    )
    require_extra("train")
    from symint.training.run import train_model

    note(f"{model}: reading {data}")
    folder = train_model(
        data,
        output,
        variant,
        settings,
        fold=fold,
        overwrite=overwrite,
        on_epoch=lambda epoch: note(
            f"{model}: epoch {epoch.number}/{settings.epochs}, loss {epoch.training_loss:.4f}, "
            f"{epoch.validation_accuracy:.2%} of validation verified, {epoch.seconds:.0f} s"
        ),
    )
    accuracy, best = folder.card["scores"]["validation_accuracy"], folder.card["training"]["best_epoch"]
    print(f"{folder.path}: epoch {best}, {accuracy:.2%} of validation verified")


def models(
    models: Annotated[str | None, typer.Option(help="A shipped set or a folder. Default: all shipped sets.")] = None,
    as_json: Json = False,
) -> None:
    """List the models and their cards."""
    from symint.neural.folders import ModelSet, shipped_sets

    sets = [ModelSet.open(where) for where in ([models] if models else shipped_sets())]
    cards = [
        {"model_set": model_set.label, "name": name, **folder.card}
        for model_set in sets
        for name, folder in model_set.models.items()
    ]
    if as_json:
        print_json(cards)
        return
    width = max(len(card["model_set"]) for card in cards)
    print(f"{'set':{width}}  {'model':26}  parameters  pairs  seed  minutes  validation     test")
    for card in cards:
        data, scores = card["data"], card["scores"]
        test = "-" if scores["test_accuracy"] is None else f"{scores['test_accuracy']:.2%}"
        print(
            f"{card['model_set']:{width}}  {card['name']:26}  {card['parameters']:10,}"
            f"  {data['training_pairs'] + data['validation_pairs']:5,}  {card['settings']['seed']:4}"
            f"  {card['training']['seconds'] / 60:7.1f}  {scores['validation_accuracy']:10.2%}  {test:>7}"
        )
