"""One training run: from a course to a model folder."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, cast

import torch

from symint.errors import InputError
from symint.jobs.spreadsheets.locations import Location
from symint.learning.training.checkpoints import OVERWRITE, restore_checkpoint, save_checkpoint
from symint.learning.training.course import Course, Material
from symint.learning.training.loop import Epoch, Trainer
from symint.learning.training.metrics import write_metrics
from symint.learning.training.settings import Plan
from symint.models.folders import MANIFEST, Described, ModelFolder, model_in, write_model
from symint.models.model import Codec
from symint.models.networks import Network
from symint.version import __version__


class Run:
    """Takes up where its checkpoint left off, if there is one. `train`, each fold and each trial all run this."""

    def __init__(self, course: Course, checkpoint: Location, gpu: bool | None = None, remedy: str = OVERWRITE) -> None:
        """`remedy` is what the user is advised to do if the checkpoint cannot be used."""
        self.trainer = Trainer(course, gpu)
        self._checkpoint = checkpoint
        plan = course.plan
        self._start = ModelFolder.open(model_in(plan.start, plan.model), type(course.codec)) if plan.start else None
        self._identity = course.identity | asdict(plan.settings) | {"start": self._start and self._start.digest}
        if checkpoint.is_file():
            restore_checkpoint(checkpoint, self._identity, self.trainer, remedy)
        elif self._start:
            self._take_weights(self._start)

    def _take_weights(self, start: ModelFolder[Described]) -> None:
        from symint.learning.training.export import weights_in

        network, weights = self.trainer.network, weights_in(start.read_graphs())
        before, after = start.codec, self.trainer.course.codec
        try:
            if isinstance(before, Codec) and isinstance(after, Codec) and before.view == after.view == "sketch":
                weights = cast(Network, network).respelled(weights, before.vocabulary, after.vocabulary)
            network.load_state_dict({name: weights[name] for name in network.state_dict()})
        except (KeyError, RuntimeError):
            message = f"{start.path} has another shape than this run's network, or learnt from another kind of corpus"
            raise InputError("bad_option", message) from None

    def move_to(self, checkpoint: Location) -> None:
        """Saves there from now on, beginning with the epochs that are done."""
        self._checkpoint = checkpoint
        if self.trainer.history:
            save_checkpoint(checkpoint, self._identity, self.trainer)

    def epochs(self) -> Iterator[Epoch]:
        """Trains the epochs that remain. Each is saved before it is yielded."""
        for epoch in self.trainer.run():
            save_checkpoint(self._checkpoint, self._identity, self.trainer)
            yield epoch

    def export(self, output: Path, **more: Any) -> ModelFolder[Described]:
        """Writes the best epoch into the set `output`. `more` goes on the card."""
        from symint.learning.training.export import export_graphs
        from symint.models.runtime import OnnxBackend  # ONNX takes a second to load, and a trial never exports

        trainer, course = self.trainer, self.trainer.course
        trainer.network.load_state_dict(trainer.best_weights)
        graphs = export_graphs(trainer.network)
        exported = OnnxBackend(graphs)  # the card's scores are those of what users will run
        card = {
            "data": course.origin,
            "settings": asdict(course.plan.settings),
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
                "validation_accuracy": course.validation_accuracy(exported),
                "test_accuracy": course.test_accuracy(exported),
            },
        }
        if self._start:
            card["started_from"] = {"digest": self._start.digest, "data": self._start.card["data"]}
        write_metrics(output, course.plan.model, trainer.history)
        return write_model(output / course.plan.model, course.codec, graphs, card | more)


def train_model(
    material: Material,
    output: Path,
    plan: Plan,
    *,
    overwrite: bool = False,
    on_epoch: Callable[[Epoch], None] = lambda _: None,
) -> ModelFolder[Described]:
    """Trains one model into the set `output`, going on from its checkpoint there unless `overwrite` is set."""
    checkpoint = Location.of(output) / "checkpoints" / f"{plan.model}.pt"
    check_destination(output / plan.model, may_replace=overwrite or checkpoint.is_file())
    course = material.course(plan)
    if overwrite:
        checkpoint.remove()
    run = Run(course, checkpoint)
    for epoch in run.epochs():
        write_metrics(output, plan.model, run.trainer.history)
        on_epoch(epoch)
    return run.export(output)


def check_destination(path: Path, may_replace: bool) -> None:
    if blocked := next((folder for folder in (path, *path.parents) if folder.is_file()), None):
        raise InputError("output_exists", f"{blocked} is a file: name a folder")
    contents = {entry.name for entry in path.glob("*")}
    if others := sorted(contents - {MANIFEST, *Codec.GRAPHS}):
        raise InputError("output_exists", f"{path} holds other files, such as {others[0]}: name a new folder")
    if contents and not may_replace:
        raise InputError("output_exists", f"{path} already holds a model; pass --overwrite to replace it")
