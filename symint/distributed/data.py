"""Ray Data jobs: making a corpus's pairs, and preparing them for trials.

Python objects cross as pickles in one binary column. They are symint's own, and never read from a user's file.
"""

import logging
import pickle
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import islice
from typing import Any, cast

import ray.data
from ray.data import DataContext, Dataset

from symint.core.expression.sharing import sharing
from symint.distributed.resources import Resources, check_room
from symint.jobs.spreadsheets.locations import Location
from symint.learning.corpus.pairs import Pair
from symint.learning.corpus.storage import read_shards
from symint.learning.training.data import LEARNING_SPLITS, Problem

SHARD_JOBS = 400  # about a second of work
WINDOW_SHARDS = 256  # the most that are laid out at once, which keeps memory flat


def map_on_ray(
    function: Callable[[Any], Any], jobs: Iterable[Any], shard_jobs: int = SHARD_JOBS
) -> Generator[Any, None, None]:
    """`map`, with shards of jobs running in parallel. Results stream back in order."""
    check_room("each worker", Resources(cpus=1, gpus=0))
    configure()
    remaining = iter(jobs)

    def run_shard(shard: dict[str, bytes]) -> dict[str, bytes]:
        with sharing():
            return {"pickled": pickle.dumps([function(job) for job in pickle.loads(shard["pickled"])])}

    shards = ({"pickled": pickle.dumps(shard)} for shard in iter(lambda: list(islice(remaining, shard_jobs)), []))
    while window := list(islice(shards, WINDOW_SHARDS)):
        yield from unpack(ray.data.from_items(window, override_num_blocks=len(window)).map(run_shard))


def prepare_problems(corpus: Location) -> list[Problem | Pair]:
    """The training and validation pairs in normal form."""
    check_room("preparing the pairs", Resources(cpus=1, gpus=0))
    configure()
    # Reading each shard here first turns a damaged one into a clear error, and not a failed task.
    files = [shard.path for shard, _ in read_shards(corpus, *LEARNING_SPLITS)]
    pairs = ray.data.read_parquet(files, filesystem=corpus.filesystem)
    return list(unpack(pairs.map_batches(_prepare, batch_format="pyarrow", batch_size=None)))


def _prepare(table: Any) -> dict[str, list[bytes]]:
    return {"pickled": [pickle.dumps([Problem.from_pair(Pair(**row)) for row in table.to_pylist()])]}


def unpack(dataset: Dataset) -> Iterator[Any]:
    # Prefetching would hold each finished block back, unsaved, until the next one is done.
    for table in dataset.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0):
        for pickled in cast(Any, table)["pickled"].to_pylist():
            yield from pickle.loads(pickled)


def configure(preserve_order: bool = True) -> None:
    context = DataContext.get_current()
    context.execution_options.preserve_order = preserve_order
    context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", "The maximum number of concurrent tasks")  # advice that a small corpus sets off
