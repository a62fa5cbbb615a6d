"""How a worker asks SymPy, and models that other deployments hold. The server passes each question on."""

import socket
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from typing import Any

from symint.budget import OutOfTimeError, charge, check_time, note_cut_short, time_left, uncounted
from symint.core.expression import Expression
from symint.engine.proposers import ModelDownError, Proposals
from symint.models.model import Codec
from symint.serving.jobs import ModelQuestion, Setback, SetKey, SympyQuestion
from symint.serving.workers.messages import Ask, packed, receive

_server: socket.socket
_numbers = count()
_answers: dict[int, Any] = {}  # that came while another was waited for


def connect(server: socket.socket) -> None:
    global _server
    _server = server


def forget_answers() -> None:
    _answers.clear()


def _ask(question: ModelQuestion | SympyQuestion) -> Callable[[], Any]:
    """Returns a function that waits for the answer."""
    _server.sendall(packed(Ask(number := next(_numbers), question)))

    def wait() -> Any:
        while number not in _answers:
            _answers.update([receive(_server)])
        return _answers.pop(number)

    return wait


class RelayedSympy:
    def ask(self, request: dict[str, Any]) -> list[str]:
        check_time()
        outcome: list[str] | Setback = _ask(SympyQuestion(request, time_left()))()
        if outcome is Setback.TIMEOUT:
            raise OutOfTimeError
        if isinstance(outcome, Setback):
            note_cut_short()
            return []
        return outcome


class RelayedModel:
    def __init__(self, model_set: SetKey, codec: Codec) -> None:
        self._model_set, self._codec = model_set, codec

    def ask(self, integrands: Sequence[Expression], beam: int) -> Callable[[], Proposals]:
        """The engine expects time to run out only in the function that is returned."""
        try:
            rows = [row for row, each in enumerate(integrands) if self._codec.read(each) is not None]
        except OutOfTimeError:
            return _out_of_time
        if not rows:
            return lambda: [[] for _ in integrands]  # no hop is needed to learn that
        readable = [integrands[row] for row in rows]
        wait = _ask(ModelQuestion(self._codec.name, self._model_set, readable, beam, time_left()))
        return partial(_proposals, wait, rows, len(integrands))


def _out_of_time() -> Proposals:
    raise OutOfTimeError


def _proposals(wait: Callable[[], Any], rows: list[int], size: int) -> Proposals:
    with uncounted():  # queueing is no integral's fault, but the model's own work is
        outcome = wait()
    if outcome is None:
        raise ModelDownError
    answers, seconds = outcome
    charge(seconds)
    if answers is None:
        raise OutOfTimeError
    by_row = dict(zip(rows, answers, strict=True))
    return [by_row.get(row, []) for row in range(size)]
