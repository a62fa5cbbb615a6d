"""A batch job that marks each row's answer, and adds up each student's marks."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from symint.caching import cached_property
from symint.core.expression.sharing import sharing
from symint.engine.options import Options
from symint.errors import InputError
from symint.jobs.batch.chunks import ChunkSolver, Defaults, Question
from symint.jobs.batch.destination import stamps
from symint.jobs.batch.gradebook import Gradebook, marks_by_student, right_answers
from symint.jobs.batch.job import Job
from symint.jobs.batch.journal import Journal
from symint.jobs.batch.output import Output
from symint.jobs.classwork.sheet import ClassSheet
from symint.jobs.classwork.students import folded
from symint.jobs.marking import Mark, QuestionMarker
from symint.jobs.spreadsheets.problems import Entry
from symint.verification.verdict import ACCEPTED

FIELDS = ("verdict", "hint", "mark", "total")
MAX_QUESTIONS = 2_048  # that are kept as they were worked out


class _Marker(ChunkSolver):
    @sharing()
    def solve(self, questions: Sequence[Question]) -> list[Mapping[str, Any]]:
        return [_record(self._mark(question)) for question in questions]

    @cached_property
    def _marker_of(self) -> Callable[[Question], QuestionMarker]:
        @lru_cache(MAX_QUESTIONS)
        def marker_of(question: Question) -> QuestionMarker:
            options = replace(self.options, assume=(*self.options.assume, *question.assume))
            return QuestionMarker(question.integrand, question.variable, options, question.precision)

        return marker_of

    def _mark(self, question: Question) -> Mark:
        if question.fault:
            return Mark("invalid", question.fault)
        if question.answer_fault:
            return Mark("unreadable", f"the answer is unreadable: {question.answer_fault}")
        return self._marker_of(question._replace(answer="")).mark(question.answer)

    def died(self, question: Question, message: str) -> Mapping[str, Any]:
        return _record(Mark("undecided", message))


def _record(given: Mark) -> dict[str, Any]:
    """The journal counts rows by their `status`."""
    return {"status": given.verdict, **given._asdict(), "mark": int(given.verdict in ACCEPTED)}


class GradingJob(Job):
    """`attempts` says which of a student's attempts counts: the `best`, the `first` or the `last`."""

    solver = _Marker
    order = "by question"

    def __init__(
        self,
        sheet: ClassSheet,
        defaults: Defaults,
        options: Options,
        output: Output,
        journal: Journal,
        overwrite: bool,
        attempts: str,
        is_convention_chosen: bool,
    ) -> None:
        self._is_convention_chosen = is_convention_chosen
        self.keeps_old_convention = False
        self._sheet, self._attempts, self._overwrite = sheet, attempts, overwrite
        super().__init__(sheet, defaults, options, output, journal, overwrite)

    def _settings(self) -> dict[str, Any]:
        return super()._settings() | ({"attempts": self._attempts} if self._sheet.has_attempts else {})

    def _inherit(self, stored: Mapping[str, Any]) -> None:
        """A job that was stored without a convention goes on under the principal one, by which it was begun."""
        if "convention" not in stored and not self._is_convention_chosen:
            self.options, self.keeps_old_convention = replace(self.options, convention="principal"), True
            self._record["options"]["convention"] = "principal"

    @property
    def totals(self) -> dict[str, dict[str, int]]:
        """Each student's right answers and rows, once the job is finished."""
        return dict(self._record["totals"])

    @cached_property
    def _rows_in_order(self) -> Sequence[int]:
        """Returns the rows' numbers with each question's answers together, and equal answers side by side.

        A question then goes to few workers, each of which works it out once. A resumed job keeps its stored order.
        """
        if self._record.get("order") != self.order:
            return range(self.problems.count)
        numbers: dict[Question, int] = {}
        keys = [
            (numbers.setdefault(question._replace(answer=""), len(numbers)), question.answer)
            for question in map(self._defaults.question_of, self.problems)
        ]
        return sorted(range(len(keys)), key=keys.__getitem__)

    def _entries_in_order(self) -> Iterable[Entry]:
        entries = list(self.problems)
        return (entries[row] for row in self._rows_in_order)

    def results(self) -> Iterator[Mapping[str, Any]]:
        by_row = dict(zip(self._rows_in_order, super().results(), strict=True))
        results = [by_row[row] for row in range(len(by_row))]
        verdicts = self._record["verdicts"] = [result["verdict"] for result in results]
        students = marks_by_student(self._sheet, verdicts, self._attempts)
        self._record["totals"] = {
            name: {"right": right_answers(each), "rows": len(each)} for name, each in students.items()
        }
        totals = {folded(name): total["right"] for name, total in self.totals.items()}
        for entry, result in zip(self.problems, results, strict=True):
            yield {**result, "total": totals[folded(entry.student)]}

    def check_gradebook(self, gradebook: Gradebook) -> None:
        """Stops unless the gradebook can be written without replacing a file that someone else wrote or edited."""
        if self.is_finished and "verdicts" not in self._record:
            raise InputError("job_changed", "this job kept no marks for a gradebook: pass --overwrite to mark again")
        if not self._overwrite and stamps(gradebook.location) not in ([], self._record.get("gradebook")):
            raise InputError("output_exists", f"{gradebook.location} exists: pass --overwrite to replace it")

    def write_gradebook(self, gradebook: Gradebook) -> None:
        self.check_gradebook(gradebook)
        gradebook.write(marks_by_student(self._sheet, self._record["verdicts"], self._attempts))
        self._record["gradebook"] = stamps(gradebook.location)
        self._journal.write(self._record)
