"""One training run: from a corpus's problems to a model folder."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import torch

from symint.algebra.normal_form import NORMAL_FORM_VERSION
from symint.errors import InputError
from symint.neural.folders import GRAPHS, MANIFEST, ModelFolder, write_model
from symint.neural.networks import NETWORKS, Shape
from symint.neural.runtime import OnnxBackend
from symint.tables.locations import Location
from symint.training.checkpoints import restore_checkpoint, save_checkpoint
from symint.training.data import Data, Problem
from symint.training.examples import Examiner, encode_problems
from symint.training.export import export_graphs
from symint.training.loop import Epoch, Trainer
from symint.training.settings import Plan
from symint.version import __version__


class Run:
    """Takes up where its checkpoint left off, if there is one. `train`, each fold and each trial all run this."""

    def __init__(self, data: Data, plan: Plan, checkpoint: Location) -> None:
        variant, settings = plan.variant, plan.settings
        training, validation = data.divide(plan.holdout, settings.max_pairs)
        self._codec, examples = encode_problems(variant, training + validation)
        self._examiner = Examiner(self._codec, validation)
        torch.manual_seed(settings.seed)
        sizes = settings.width, settings.layers, settings.heads, settings.dropout, settings.expansion
        network = NETWORKS[variant.network](Shape(len(self._codec.vocabulary), variant.slots, *sizes))
        cut = len(training)
        self.trainer = Trainer(network, settings, examples[:cut], examples[cut:], self._examiner.accuracy)
        self._corpus, self._plan, self._checkpoint = data.manifest, plan, checkpoint
        self._identity = {
            "data": data.manifest.digest,
            "normal_form": NORMAL_FORM_VERSION,
            **plan.holdout._asdict(),
            **asdict(settings),
        }
        if checkpoint.is_file():
            restore_checkpoint(checkpoint, self._identity, self.trainer)

    def epochs(self) -> Iterator[Epoch]:
        """Trains the epochs that remain. Each is saved before it is yielded."""
        for epoch in self.trainer.run():
            save_checkpoint(self._checkpoint, self._identity, self.trainer)
            yield epoch

    def export(self, output: Path, tests: Sequence[Problem] = (), **more: Any) -> ModelFolder:
        """Writes the best epoch into the set `output`. `more` goes on the card."""
        trainer = self.trainer
        trainer.network.load_state_dict(trainer.best_weights)
        graphs = export_graphs(trainer.network)
        exported = OnnxBackend(graphs)  # the card's scores are those of what users will run
        card = {
            "data": {
                "recipe": self._corpus.recipe,
                "digest": self._corpus.digest,
                "training_pairs": len(trainer.training),
                "validation_pairs": len(trainer.validation),
                "validation_fold": self._plan.holdout.fold,
            },
            "settings": asdict(self._plan.settings),
            "parameters": sum(weight.numel() for weight in trainer.network.parameters()),
            "training": {
                "finished": datetime.now(UTC).isoformat(timespec="seconds"),
                "seconds": round(sum(epoch.seconds for epoch in trainer.history), 1),
                "device": trainer.trained_on["device"],
                "threads": trainer.trained_on["threads"],
                "best_epoch": trainer.best.number,
                "symint": __version__,
                "torch": torch.__version__,
            },
            "scores": {
                "validation_accuracy": self._examiner.accuracy(exported),
                "test_accuracy": Examiner(self._codec, tests).accuracy(exported) if tests else None,
            },
        }
        return write_model(output / self._plan.variant.name, self._codec, graphs, card | more)


def train_model(
    corpus: str | Path,
    output: Path,
    plan: Plan,
    *,
    overwrite: bool = False,
    on_epoch: Callable[[Epoch], None] = lambda _: None,
) -> ModelFolder:
    """Trains one model into the set `output`, going on from its checkpoint there unless `overwrite` is set."""
    checkpoint = Location.of(output) / "checkpoints" / f"{plan.variant.name}.pt"
    check_destination(output / plan.variant.name, may_replace=overwrite or checkpoint.is_file())
    data, tests = Data.read(corpus), Data.read(corpus, ["test"])
    if overwrite:
        checkpoint.remove()
    run = Run(data, plan, checkpoint)
    for epoch in run.epochs():
        on_epoch(epoch)
    return run.export(output, tests.problems)


def check_destination(path: Path, may_replace: bool) -> None:
    if blocked := next((folder for folder in (path, *path.parents) if folder.is_file()), None):
        raise InputError("output_exists", f"{blocked} is a file: name a folder")
    contents = {entry.name for entry in path.glob("*")}
    if others := sorted(contents - {MANIFEST, *GRAPHS}):
        raise InputError("output_exists", f"{path} holds other files, such as {others[0]}: name a new folder")
    if contents and not may_replace:
        raise InputError("output_exists", f"{path} already holds a model; pass --overwrite to replace it")
