"""One trial of a search, as it runs on a worker."""

import math
import uuid
from dataclasses import asdict
from itertools import chain
from typing import Any

import ray
import torch
from ray import tune

from symint.distributed.resources import Resources
from symint.errors import InputError
from symint.learning.training.course import Material
from symint.learning.training.run import Run
from symint.learning.training.search import REMEDY


def run_trial(config: dict[str, Any], material: Material, resources: Resources) -> None:
    """Reports each epoch, or one failure. A trial that fails by its own settings would only fail again if retried.

    Each start of a trial saves to a file of its own, and the study names the one that counts. So a worker that Ray
    has given up, and that still reaches the storage, cannot overwrite the work of its successor.
    """
    torch.set_num_threads(math.ceil(resources.cpus))
    has_gpu = bool(ray.get_gpu_ids())
    placement = {"node": ray.get_runtime_context().get_node_id()[:8], "gpus": resources.gpus if has_gpu else 0}
    own = config["checkpoint"].parent / f"{config['stem']}.{uuid.uuid4().hex[:8]}.pt"
    try:
        run = Run(material.course(config["plan"]), config["checkpoint"], has_gpu, REMEDY)
        run.move_to(own)
        # After a restart, the last epoch may have been saved and never reported.
        for epoch in chain(run.trainer.history[-1:], run.epochs()):
            tune.report({"epoch": asdict(epoch), "placement": placement, "checkpoint": own.name})
    except InputError as error:
        tune.report({"failure": error.message, "code": error.code, "placement": placement})
    except OSError as error:
        tune.report({"failure": str(error), "code": "bad_storage", "placement": placement})
    except (MemoryError, RuntimeError) as error:  # torch's ways of running out of memory
        if has_gpu:  # a neighbour may have the memory, or CUDA be broken in this process, so Tune retries in a new one
            raise
        tune.report({"failure": f"{type(error).__name__}: {str(error).partition(chr(10))[0]}"})
