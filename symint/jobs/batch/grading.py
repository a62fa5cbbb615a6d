"""A batch job that marks each row's answer, and adds up each student's marks."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from unicodedata import normalize

from symint.jobs.batch.chunks import ChunkSolver, Question
from symint.jobs.batch.job import Job
from symint.jobs.marking import Mark, mark
from symint.jobs.spreadsheets.problems import Entry
from symint.verification.verdict import ACCEPTED

FIELDS = ("verdict", "hint", "mark", "total")


class _Marker(ChunkSolver):
    def solve(self, questions: Sequence[Question]) -> list[Mapping[str, Any]]:
        return [
            _record(
                Mark("invalid", each.fault)
                if each.fault
                else mark(each.integrand, each.answer, each.variable, self.options)
            )
            for each in questions
        ]

    def died(self, question: Question, message: str) -> Mapping[str, Any]:
        return _record(Mark("undecided", message))


def _record(given: Mark) -> dict[str, Any]:
    """The journal counts rows by their `status`."""
    return {"status": given.verdict, **given._asdict(), "mark": int(given.verdict in ACCEPTED)}


class GradingJob(Job):
    solver = _Marker

    @property
    def totals(self) -> dict[str, dict[str, int]]:
        """Each student's right answers and rows, once the job is finished."""
        return dict(self._record["totals"])

    def results(self) -> Iterator[Mapping[str, Any]]:
        totals: dict[str, Counter[str]] = self._record.setdefault("totals", {})
        names: dict[str, str] = {}

        def total_of(entry: Entry) -> Counter[str]:
            """A name counts as it was first written, whatever its case and spacing."""
            name = names.setdefault(" ".join(normalize("NFKC", entry.student).casefold().split()), entry.student)
            return totals.setdefault(name, Counter())

        totals.clear()
        for entry, result in zip(self.problems, super().results(), strict=True):
            total_of(entry).update(right=result["mark"], rows=1)
        for entry, result in zip(self.problems, super().results(), strict=True):
            yield {**result, "total": total_of(entry)["right"]}
