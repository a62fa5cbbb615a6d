"""A run's curves, as a table and for TensorBoard."""

import csv
from collections.abc import Sequence
from dataclasses import asdict, astuple, fields
from pathlib import Path

from tensorboardX.proto.event_pb2 import Event
from tensorboardX.record_writer import RecordWriter
from tensorboardX.summary import scalar

from symint.files import atomic_file
from symint.learning.training.loop import Epoch

FOLDER = "metrics"


def write_metrics(output: Path, model: str, history: Sequence[Epoch]) -> None:
    """The whole history each time, so that a resumed run neither repeats an epoch nor lacks one."""
    (folder := output / FOLDER / model).mkdir(parents=True, exist_ok=True)
    with atomic_file(folder / "epochs.csv") as temporary, temporary.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([[item.name for item in fields(Epoch)], *map(astuple, history)])
    with atomic_file(folder / "events.out.tfevents.symint") as temporary:
        writer, seconds = RecordWriter(str(temporary)), 0.0
        for epoch in history:
            seconds += epoch.seconds
            for name, value in list(asdict(epoch).items())[1:]:
                writer.write(
                    Event(wall_time=seconds, step=epoch.number, summary=scalar(name, value)).SerializeToString()
                )
        writer.close()
