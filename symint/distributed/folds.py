"""Runs the folds of a cross-validation side by side."""

import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace

import ray
import torch

from symint.distributed.parcels import send_set
from symint.distributed.resources import RESTARTS, Resources
from symint.errors import InputError
from symint.jobs.spreadsheets.locations import Location
from symint.learning.training.cross_validation import Fold, Trained, train_fold
from symint.learning.training.data import Data
from symint.learning.training.settings import Plan


def run_folds(resources: Resources, data: Data, folds: Sequence[Fold]) -> Iterator[tuple[int, Trained]]:
    def run(
        data: Data, plan: Plan, checkpoint: Location, start: str | os.PathLike[str] | None
    ) -> Trained | InputError | OSError:
        torch.set_num_threads(math.ceil(resources.cpus))
        try:
            plan = replace(plan, start=os.fspath(start) if start else None)
            return train_fold(data, plan, checkpoint, gpu=bool(ray.get_gpu_ids()))
        except (InputError, OSError) as error:  # returned, because Ray would wrap a raised one in its traceback
            return error

    task = ray.remote(num_cpus=resources.cpus, num_gpus=resources.gpus, max_retries=RESTARTS)(run)
    shared = ray.put(data)
    starts = {start: send_set(start) if start else None for start in {plan.start for plan, _ in folds}}
    running = {task.remote(shared, plan, file, starts[plan.start]): index for index, (plan, file) in enumerate(folds)}
    while running:
        (finished,), _ = ray.wait(list(running))
        if isinstance(outcome := ray.get(finished), Exception):
            raise outcome
        yield running.pop(finished), outcome
