"""Ray Data jobs: making a corpus's pairs, and preparing them for trials.

Python objects cross as pickles in one binary column. They are symint's own, and never read from a user's file.
"""

import logging
import pickle
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any, cast

import ray.data
from ray.data import DataContext, Dataset

from symint.corpus.pairs import Pair
from symint.corpus.storage import Manifest, read_shards
from symint.distributed.resources import resources_for_a_run
from symint.errors import InputError
from symint.expression.sharing import sharing
from symint.tables.locations import Location
from symint.training.data import LEARNING_SPLITS, Data, Problem
from symint.training.settings import Plan

if TYPE_CHECKING:
    from symint.training.course import Course

SHARD_JOBS = 400  # about a second of work
WINDOW_SHARDS = 256  # the most that are laid out at once, which keeps memory flat


def map_on_ray(function: Callable[[Any], Any], jobs: Iterable[Any]) -> Generator[Any, None, None]:
    """`map`, with shards of jobs running in parallel. Results stream back in order."""
    configure()
    remaining = iter(jobs)

    def run_shard(shard: dict[str, bytes]) -> dict[str, bytes]:
        with sharing():
            return {"pickled": pickle.dumps([function(job) for job in pickle.loads(shard["pickled"])])}

    shards = ({"pickled": pickle.dumps(shard)} for shard in iter(lambda: list(islice(remaining, SHARD_JOBS)), []))
    while window := list(islice(shards, WINDOW_SHARDS)):
        yield from unpack(ray.data.from_items(window, override_num_blocks=len(window)).map(run_shard))


@dataclass(frozen=True)
class SharedIntegrals:
    """A corpus's problems in the object store, as the material of a search."""

    manifest: Manifest
    problems: Dataset

    @property
    def data(self) -> Data:
        if self.manifest.digest not in _unpacked:
            _unpacked[self.manifest.digest] = Data(self.manifest, list(unpack(self.problems)))
        return _unpacked[self.manifest.digest]

    def course(self, plan: Plan) -> "Course":
        from symint.training.integration import Integrals  # and torch, which making a corpus does without

        return Integrals(self.data).course(plan)


_unpacked: dict[str, Data] = {}  # by the corpus's digest; Tune reuses a worker for many trials


def prepare_problems(corpus: Location) -> Dataset:
    """The training and validation pairs in normal form, computed once and held in the object store for all trials."""
    configure()
    # Reading each shard here first turns a damaged one into a clear error, and not a failed task.
    files = [shard.path for shard, _ in read_shards(corpus, *LEARNING_SPLITS)]
    if not files:
        raise InputError("too_few_pairs", f"{corpus} has no training pairs")
    pairs = ray.data.read_parquet(files, filesystem=corpus.filesystem)
    prepared = pairs.map_batches(_prepare, batch_format="pyarrow", batch_size=None)
    # The blocks move to the driver's node. One lost with a worker could not be rebuilt while trials hold every CPU.
    return ray.data.from_arrow(list(prepared.iter_batches(batch_size=None, batch_format="pyarrow")))


def _prepare(table: Any) -> dict[str, list[bytes]]:
    return {"pickled": [pickle.dumps([Problem.from_pair(Pair(**row)) for row in table.to_pylist()])]}


def unpack(dataset: Dataset) -> Iterator[Any]:
    for table in dataset.iter_batches(batch_size=None, batch_format="pyarrow"):
        for pickled in cast(Any, table)["pickled"].to_pylist():
            yield from pickle.loads(pickled)


def configure(preserve_order: bool = True) -> None:
    resources_for_a_run(cpus=1, gpus=0)  # without a CPU anywhere, a job would wait for ever
    context = DataContext.get_current()
    context.execution_options.preserve_order = preserve_order
    context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", "The maximum number of concurrent tasks")  # advice that a small corpus sets off
