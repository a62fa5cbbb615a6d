"""One batch job: what is left to do, and then its output."""

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import MISSING, asdict, fields
from typing import Any, TypeAlias

from symint.engine.options import Options
from symint.engine.proposers import ensemble_for
from symint.errors import InputError
from symint.jobs.batch.chunks import Chunk, ChunkSolver, Defaults, Solved, chunk_size, divide
from symint.jobs.batch.destination import move_in, stamps, unused_beside
from symint.jobs.batch.journal import Journal
from symint.jobs.batch.output import Output
from symint.jobs.spreadsheets.problems import Entry, Problems

Runner: TypeAlias = Callable[[Iterable[Chunk]], Generator[Solved, None, None]]  # in any order


class Job:
    """Takes up what an earlier run of the same job left. Make it while the journal is locked."""

    solver: type[ChunkSolver] = ChunkSolver
    order = "as read"  # in which a new job divides its rows into chunks

    def __init__(
        self,
        problems: Problems,
        defaults: Defaults,
        options: Options,
        output: Output,
        journal: Journal,
        overwrite: bool,
    ) -> None:
        self.problems, self._defaults, self.options = problems, defaults, options
        self._output, self._journal = output, journal
        self.name = output.location.name
        self.ensemble = ensemble_for(options)
        self._record: dict[str, Any] = {
            "input": problems.digest,
            "options": _as_stored(self._settings()),
            "chunk_size": chunk_size(problems.count),
            "order": self.order,
        }
        if earlier := None if overwrite else self._earlier_run():
            self._record = earlier
        else:
            journal.clear()
            journal.write(self._record | {"replaces": stamps(output.location)})
        self._replaces = stamps(output.location)
        self._done = journal.finished(problems.count, self._record["chunk_size"])
        self.statuses: Counter[str] = sum(self._done.values(), Counter(self._record.get("statuses", {})))

    def _settings(self) -> dict[str, Any]:
        """Returns what may not change on resuming. The models' identity stands for their place, which may."""
        settings = asdict(self.options) | {"variable": self._defaults.variable}
        settings["models"] = self.ensemble and self.ensemble.identity
        return settings | dict(zip(("from", "to"), self._defaults.limits or (None, None), strict=True))

    @property
    def is_finished(self) -> bool:
        return "statuses" in self._record

    @property
    def rows_left(self) -> int:
        return self.problems.count - self.statuses.total()

    @property
    def progress_so_far(self) -> str | None:
        """Says in words how far an earlier run got."""
        if self.is_finished:
            return "nothing to do: the output is up to date"
        return f"resuming: {self.statuses.total():,} rows are done" if self.statuses else None

    def _earlier_run(self) -> dict[str, Any] | None:
        earlier, output = self._journal.read(), self._output.location
        present = stamps(output)
        if earlier is None or ("statuses" in earlier and earlier.get("output") != present):
            if present:
                raise InputError("output_exists", f"{output} exists: pass --overwrite to replace it")
            return None
        self._inherit(earlier.get("options", {}))
        defaults = {each.name: each.default for each in fields(Options) if each.default is not MISSING}
        before, now = _as_stored(defaults) | earlier.get("options", {}), self._record["options"]
        changes = [
            f"--{name.replace('_', '-')} was {before.get(name)}" for name in now if before.get(name) != now[name]
        ]
        if changes or earlier.get("input") != self._record["input"]:
            what = f"the options have changed ({'; '.join(changes)})" if changes else "the input has changed"
            raise InputError("job_changed", f"{what} since {output} was begun: pass --overwrite to start again")
        if "statuses" in earlier:
            self._journal.clear()
        elif present and earlier.get("replaces") not in (present, "any"):
            advice = "move it away to resume, or pass --overwrite to start again and replace it"
            raise InputError("output_exists", f"{output} has appeared or changed: {advice}")
        return earlier

    def _inherit(self, stored: Mapping[str, Any]) -> None:
        """A subclass may take over a setting of the earlier run, before the two runs' settings are compared."""

    def in_process(self, chunks: Iterable[Chunk]) -> Generator[Solved, None, None]:
        try:
            yield from map(self.solver(self.options, self.ensemble, self._journal), chunks)
        finally:
            self._journal.forgive()

    def run(self, runner: Runner, on_progress: Callable[[int, int], None]) -> None:
        size = self._record["chunk_size"]
        if self.rows_left:
            on_progress(self.statuses.total(), self.problems.count)
            chunks = divide(self._entries_in_order(), size, self._defaults)
            with closing(runner(chunk for chunk in chunks if chunk.number not in self._done)) as outcomes:
                for solved in outcomes:
                    self._journal.save(solved)
                    self.statuses += solved.statuses
                    on_progress(self.statuses.total(), self.problems.count)
        self._finish()

    def _entries_in_order(self) -> Iterable[Entry]:
        return self.problems

    def results(self) -> Iterator[Mapping[str, Any]]:
        numbers = range(-(-self.problems.count // self._record["chunk_size"]))
        return (result for number in numbers for result in self._journal.results(number))

    def _finish(self) -> None:
        output = self._output.location
        with self._output.drafted(self.problems, self.results(), self._journal.scratch, self.options) as draft:
            if stamps(output) not in ([], self._replaces):
                move_in(draft, other := unused_beside(output))
                message = f"{output} appeared or changed during the run, and was kept; the results are in {other}"
                raise InputError("output_exists", message)
            self._journal.write(self._record | {"replaces": "any"})  # a kill may fall between the move and the record
            move_in(draft, output)
        self._record |= {"statuses": self.statuses, "output": stamps(output), "replaces": None}
        self._journal.write(self._record)
        self._journal.clear()


def _as_stored(options: Mapping[str, Any]) -> dict[str, Any]:
    """Returns options as they come back from JSON, which has no tuples."""
    return {name: list(value) if isinstance(value, tuple) else value for name, value in options.items()}
