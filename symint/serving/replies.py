"""An item's answer, ready to be sent, and the honest answer for an item whose work was ended."""

import json
import reprlib
from collections import Counter
from typing import Any, NamedTuple

from symint.distributed.monitoring.metrics import Metric
from symint.engine.plots import NO_CURVES
from symint.errors import Failure, Notice
from symint.presenting.result import Result
from symint.serving.jobs import Document, Job, Kind, Setback
from symint.serving.settings import Limits
from symint.verification.verdict import Verification

FAULT = Failure(code="internal", message="the server failed; its log on stderr says how", column=None)

_INTEGRALS = (Kind.CHEAPEST_MODEL, Kind.FIRST_ROUND, Kind.INTEGRATE)


class Reply(NamedTuple):
    """A worker writes the JSON and counts the metrics, since for a large answer even that would hold up the server."""

    body: bytes
    status: int = 200  # of HTTP, if it is the only item
    counts: tuple[tuple[Metric, int, tuple[str, ...]], ...] = ()  # each with its labels
    is_complete: bool = True

    def with_warning(self, notice: Notice) -> "Reply":
        document = json.loads(self.body)
        others = [each for each in document.get("warnings", ()) if each != notice]
        return self._replace(body=encoded(document | {"warnings": [*others, notice]}))


def encoded(content: Any) -> bytes:
    """Returns JSON in ASCII, since a caller's text may hold a lone surrogate, which UTF-8 cannot."""
    return json.dumps(content, separators=(",", ":")).encode()


def reply_to(kind: Kind, document: Document) -> Reply:
    counts: Counter[tuple[Metric, tuple[str, ...]]] = Counter()
    status = 200
    if kind in _INTEGRALS:
        status = {"invalid": 422, "error": 500}.get(document["status"], 200)
        counts[Metric.INTEGRALS, (document["status"], document["source"] or "none")] += 1
        counts.update((Metric.CANDIDATES, (each["model"], each["verdict"])) for each in document["candidates"])
    elif kind is Kind.CALCULATE:
        counts[Metric.CALCULATIONS, ("checked" if document["checked"] else "unchecked", document["status"])] += 1
        counts.update((Metric.ARITHMETIC_STEPS, (step["source"],)) for step in document["steps"])
    counted = tuple((metric, count, labels) for (metric, labels), count in counts.items())
    return Reply(encoded(document), status, counted, document.get("complete", True))


def joined(replies: list[Reply]) -> Reply:
    body = b'{"results":[%b]}' % b",".join(each.body for each in replies)
    return Reply(body, counts=tuple(count for each in replies for count in each.counts))


def not_text(item: object) -> Reply:
    error = Failure(code="bad_type", message="an integrand must be text", column=None)
    return reply_to(Kind.INTEGRATE, Result(input=reprlib.repr(item), status="invalid", error=error).to_dict())


def notice_of(setback: Setback, job: Job, limits: Limits) -> Notice:
    messages = {
        Setback.TIMEOUT: f"the work was not done in {job.timeout:g} s",
        Setback.OVERRAN: f"the work went on past its {job.timeout:g} s, and was ended",
        Setback.OUT_OF_MEMORY: "the work needed more memory than this server could give it, and was ended",
        Setback.WORKER_LOST: "the process that did the work was lost, so sending it again may give another result",
        Setback.OVER_THE_CAP: f"the request reached the server's cap of {limits.max_batch_seconds:g} s "
        "(max_batch_seconds): send this one again",
        Setback.FAULT: FAULT["message"],
    }
    return Notice(code=setback.value, message=messages[setback])


def stand_in(job: Job, item: Any, setback: Setback, seconds: float, limits: Limits) -> Reply:
    """Returns the answer for an item whose work was ended. It claims nothing, and says what happened."""
    notice, seconds = notice_of(setback, job, limits), round(seconds, 6)
    if setback is Setback.FAULT:
        if job.kind is Kind.INTEGRATE:
            return reply_to(job.kind, Result(input=item, status="error", error=FAULT, seconds=seconds).to_dict())
        if job.kind is Kind.VERIFY_BATCH:
            return reply_to(job.kind, Verification("undecided", error=FAULT).to_dict())
        return Reply(encoded({"error": FAULT}), 500)
    match job.kind:
        case Kind.INTEGRATE | Kind.TRANSFORM:
            status: Any = "not_found" if setback is Setback.OUT_OF_MEMORY else "timeout"
            document = Result(input=item, status=status, warnings=[notice], seconds=seconds, complete=False).to_dict()
        case Kind.VERIFY | Kind.VERIFY_BATCH | Kind.VERIFY_TRANSFORM:
            document = Verification("undecided", warnings=[notice], complete=False).to_dict()
        case Kind.PLOT:
            document = NO_CURVES | {"parameters": {}, "value": None, "warnings": [notice], "complete": False}
        case Kind.CALCULATE:
            document = {"input": item, "status": "halted", "value": None, "checked": job.arguments["checked"]}
            document |= {"steps": [], "warnings": [notice]}
        case _:  # A reading has no form that says nothing.
            return Reply(encoded({"error": {**notice, "column": None}}), 503)
    return reply_to(job.kind, document)
