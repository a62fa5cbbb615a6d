"""One training run: from a corpus to a model folder."""

from collections.abc import Callable
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path

import torch

from symint.algebra.normal_form import NORMAL_FORM_VERSION
from symint.corpus.pairs import FOLDS
from symint.corpus.storage import read_manifest, read_pairs
from symint.errors import InputError
from symint.neural.folders import GRAPHS, MANIFEST, ModelFolder, write_model
from symint.neural.networks import NETWORKS, Shape
from symint.neural.runtime import OnnxBackend
from symint.neural.variants import Variant
from symint.training.checkpoints import restore_checkpoint, save_checkpoint
from symint.training.examples import Examiner, Problem, encode_problems
from symint.training.export import export_graphs
from symint.training.loop import Epoch, Trainer
from symint.training.settings import Settings
from symint.version import __version__


def train_model(
    data: Path,
    output: Path,
    variant: Variant,
    settings: Settings,
    *,
    fold: int = 0,
    overwrite: bool = False,
    on_epoch: Callable[[Epoch], None] = lambda _: None,
) -> ModelFolder:
    """Trains on all folds but `fold`, which validates, and writes the best epoch to `output/<name>`.

    If `output` holds a checkpoint of the same run, training goes on from there.
    """
    destination, checkpoint = output / variant.name, output / "checkpoints" / f"{variant.name}.pt"
    _check_destination(destination, may_replace=overwrite or checkpoint.exists())
    if variant.network == "transformer" and settings.width % (2 * settings.heads):
        raise InputError("bad_option", f"width must be a multiple of twice the heads, {2 * settings.heads}")
    corpus, pairs = read_manifest(data), read_pairs(data, "train")
    held_out = [pair.fold == fold for pair in pairs]
    if all(held_out) or not any(held_out):
        message = (
            f"fold {fold} (of 0 to {FOLDS - 1}) holds {sum(held_out)} of the {len(pairs)} training pairs in {data}"
        )
        raise InputError("bad_option", f"{message}; training and validation both need some")

    problems = [Problem.from_pair(pair) for pair in pairs]
    codec, examples = encode_problems(variant, problems)
    training, validation = (
        [e for e, held in zip(examples, held_out, strict=True) if held is side] for side in (False, True)
    )
    examiner = Examiner(codec, [problem for problem, held in zip(problems, held_out, strict=True) if held])
    torch.manual_seed(settings.seed)
    shape = Shape(
        len(codec.vocabulary), variant.slots, settings.width, settings.layers, settings.heads, settings.dropout
    )
    network = NETWORKS[variant.network](shape)
    trainer = Trainer(network, settings, training, validation, examiner.accuracy)

    run = {"data": corpus.digest, "fold": fold, "normal_form": NORMAL_FORM_VERSION, **asdict(settings)}
    if checkpoint.exists() and not overwrite:
        restore_checkpoint(checkpoint, run, trainer)
    for epoch in trainer.run():
        save_checkpoint(checkpoint, run, trainer)
        on_epoch(epoch)

    network.load_state_dict(trainer.best_weights)
    graphs = export_graphs(network)
    exported = OnnxBackend(graphs)  # the card's scores are those of what users will run
    tests = [Problem.from_pair(pair) for pair in read_pairs(data, "test")]
    card = {
        "data": {
            "recipe": corpus.recipe,
            "digest": corpus.digest,
            "training_pairs": len(training),
            "validation_pairs": len(validation),
            "validation_fold": fold,
        },
        "settings": asdict(settings),
        "parameters": sum(weight.numel() for weight in network.parameters()),
        "training": {
            "finished": datetime.now(UTC).isoformat(timespec="seconds"),
            "seconds": round(sum(epoch.seconds for epoch in trainer.history), 1),
            "device": trainer.device.type,
            "threads": torch.get_num_threads(),
            "best_epoch": trainer.best.number,
            "symint": __version__,
            "torch": torch.__version__,
        },
        "scores": {
            "validation_accuracy": examiner.accuracy(exported),
            "test_accuracy": Examiner(codec, tests).accuracy(exported) if tests else None,
        },
    }
    return write_model(destination, codec, graphs, card)


def _check_destination(path: Path, may_replace: bool) -> None:
    if blocked := next((folder for folder in (path, *path.parents) if folder.is_file()), None):
        raise InputError("output_exists", f"{blocked} is a file: name a folder")
    contents = {entry.name for entry in path.glob("*")}
    if others := sorted(contents - {MANIFEST, *GRAPHS}):
        raise InputError("output_exists", f"{path} holds other files, such as {others[0]}: name a new folder")
    if contents and not may_replace:
        raise InputError("output_exists", f"{path} already holds a model; pass --overwrite to replace it")
