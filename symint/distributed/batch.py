"""Works through the chunks of a `batch` or `grade` job on Ray Data, in a pool of actors that grows with the work.

Only the driver reads the input and the models, and writes results, so the nodes need no shared storage.
"""

import pickle
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, cast

import ray
import ray.data
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from symint.distributed.data import configure, unpack
from symint.distributed.meter import RayRecorder
from symint.distributed.monitoring.metrics import Metric
from symint.distributed.parcels import send_set
from symint.distributed.resources import Resources, check_room
from symint.distributed.tally import Tally
from symint.engine.options import Options
from symint.engine.proposers import ensemble_for
from symint.errors import InputError
from symint.jobs.batch.chunks import Chunk, ChunkSolver, Solved
from symint.jobs.batch.job import Job

WINDOW_CHUNKS = 4_096  # the most that are laid out at once, which keeps memory flat


class Pool(NamedTuple):
    min_workers: int
    max_workers: int | None
    gpus: float  # for each worker


class Worker:
    """Ray restarts one that dies, and gives its chunks out again. It is its own solver's `Ledger`."""

    def __init__(self, solver: type[ChunkSolver], options: Options, identity: str | None, tally: Any) -> None:
        self._tally = tally
        self._solver: ChunkSolver | InputError
        try:
            ensemble = ensemble_for(options, gpu=bool(ray.get_gpu_ids()))
            if (ensemble and ensemble.identity) != identity:
                raise InputError("unknown_models", f"its models are not the driver's, {identity}")
            self._solver = solver(options, ensemble, self)
        except InputError as error:
            self._solver = error

    def __call__(self, block: dict[str, bytes]) -> dict[str, bytes]:
        """An input error goes back as a value, since the driver is where it can be told."""
        try:
            outcome = (
                self._solver if isinstance(self._solver, InputError) else self._solver(pickle.loads(block["pickled"]))
            )
        except InputError as error:
            outcome = error
        return {"pickled": pickle.dumps([outcome])}

    def begin(self, work: str) -> int:
        return int(ray.get(self._tally.begin.remote(work)))

    def end(self, work: str) -> None:
        ray.get(self._tally.end.remote(work))


def solve_on_ray(job: Job, chunks: Iterable[Chunk], pool: Pool) -> Iterator[Solved]:
    with RayRecorder().holding_gauges() as recorder:
        recorder.record(Metric.JOB_ROWS_LEFT, job.rows_left, job.name)
        for solved in _solve(job, chunks, pool):
            yield solved
            recorder.record(Metric.JOB_ROWS_LEFT, job.rows_left, job.name)
            recorder.record(Metric.JOB_BUSY_SECONDS, solved.seconds, job.name)
            for status, count in solved.statuses.items():
                recorder.record(Metric.JOB_ROWS, count, job.name, status)


def _solve(job: Job, chunks: Iterable[Chunk], pool: Pool) -> Iterator[Solved]:
    check_room("each worker", Resources(1, pool.gpus), pool.min_workers)
    configure(preserve_order=False)
    options, identity = job.options, job.ensemble and job.ensemble.identity
    if identity and options.models:
        options = replace(options, models=cast(Path, send_set(str(options.models))))
    here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=False)
    tally = (
        ray.remote(Tally).options(num_cpus=0, scheduling_strategy=here, max_restarts=-1, max_task_retries=-1).remote()
    )
    blocks = ({"pickled": pickle.dumps(chunk)} for chunk in chunks)
    while window := list(islice(blocks, WINDOW_CHUNKS)):
        dataset = ray.data.from_items(window, override_num_blocks=len(window)).map(
            Worker,
            fn_constructor_args=(job.solver, options, identity, tally),
            compute=ray.data.ActorPoolStrategy(min_size=pool.min_workers, max_size=pool.max_workers),
            num_cpus=1,
            num_gpus=pool.gpus,
        )
        del window
        for outcome in unpack(dataset):
            if isinstance(outcome, InputError):
                raise InputError(outcome.code, f"on a worker: {outcome.message}")
            yield outcome
