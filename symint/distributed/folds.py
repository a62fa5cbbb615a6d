"""Runs the folds of a cross-validation side by side."""

import math
from collections.abc import Iterator, Sequence

import ray
import torch

from symint.distributed.resources import RESTARTS, Resources
from symint.errors import InputError
from symint.jobs.spreadsheets.locations import Location
from symint.learning.training.checkpoints import missing_checkpoint
from symint.learning.training.cross_validation import Fold, train_fold
from symint.learning.training.data import Data
from symint.learning.training.loop import Epoch
from symint.learning.training.settings import Plan


def run_folds(resources: Resources, data: Data, folds: Sequence[Fold]) -> Iterator[tuple[int, Epoch]]:
    def run(data: Data, plan: Plan, checkpoint: Location) -> Epoch | InputError:
        torch.set_num_threads(math.ceil(resources.cpus))
        try:
            return train_fold(data, plan, checkpoint, gpu=bool(ray.get_gpu_ids()))
        except InputError as error:  # returned, because Ray would wrap a raised one in its traceback
            return error

    task = ray.remote(num_cpus=resources.cpus, num_gpus=resources.gpus, max_retries=RESTARTS)(run)
    shared = ray.put(data)
    running = {task.remote(shared, *fold): index for index, fold in enumerate(folds)}
    while running:
        (finished,), _ = ray.wait(list(running))
        if isinstance(outcome := ray.get(finished), InputError):
            raise outcome
        if not folds[index := running.pop(finished)][1].is_file():
            raise missing_checkpoint(folds[index][1])
        yield index, outcome
