"""Where `batch` and `grade` do their work: in the command's own process, or in a pool of workers on Ray."""

from collections.abc import Callable, Generator, Iterable
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import click

from symint.cli.progress import progress
from symint.cli.support import address_option, require_extra
from symint.errors import InputError

if TYPE_CHECKING:
    from symint.jobs.batch.chunks import Chunk, Solved
    from symint.jobs.batch.job import Job

SMALL = 5_000  # rows that one process solves in about the time that Ray takes to start

Command = TypeVar("Command", bound=Callable[..., Any])

_OPTIONS = (
    click.option("--ray/--no-ray", "ray", default=None, help=f"Default: Ray for over {SMALL:,} rows."),
    address_option,
    click.option("--min-workers", type=click.IntRange(1), help="Default: 1."),
    click.option("--max-workers", type=click.IntRange(1), help="Default: one for each CPU."),
)


def pool_options(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


class Placement(NamedTuple):
    """Holds the options for Ray. If `ray` is None, the number of rows decides."""

    ray: bool | None
    address: str | None
    min_workers: int | None
    max_workers: int | None
    gpus_per_worker: float | None

    @classmethod
    def take(cls, settings: dict[str, Any]) -> "Placement":
        """Removes its options from a command's settings, and checks them."""
        given = cls._make(settings.pop(name, None) for name in cls._fields)
        if any((given.address, given.min_workers, given.max_workers, given.gpus_per_worker)):
            if given.ray is False:
                raise InputError("bad_option", "--no-ray does not go with --address, or with the options for workers")
            if given.min_workers and given.max_workers and given.min_workers > given.max_workers:
                raise InputError("bad_option", "--min-workers is above --max-workers")
            given = given._replace(ray=True)
        if given.ray:
            require_extra("batch", ["ray", "pyarrow"])
        return given

    def finish(self, job: "Job") -> None:
        """Does whatever is left of the job, and shows its progress."""
        if job.is_finished:
            return
        uses_ray = (job.rows_left > SMALL and find_spec("ray") is not None) if self.ray is None else self.ray
        with progress("rows") as show:
            job.run((lambda chunks: self._on_ray(job, chunks)) if uses_ray else job.in_process, show)

    def _on_ray(self, job: "Job", chunks: Iterable["Chunk"]) -> Generator["Solved", None, None]:
        from symint.distributed.cluster import connect

        # Ray Data would log, as an error, a remark on how it starts its own actors.
        with connect(self.address, {"RAY_BACKEND_LOG_LEVEL": "fatal"}):
            from symint.distributed.batch import Pool, solve_on_ray

            pool = Pool(self.min_workers or 1, self.max_workers, self.gpus_per_worker or 0)
            yield from solve_on_ray(job, chunks, pool)
