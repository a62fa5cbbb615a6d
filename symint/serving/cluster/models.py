"""The deployment of one model.

It works on threads, and needs no workers: a model reads and writes a bounded number of tokens for a bounded beam, so
no question can make it large or keep it in one native call. A process that has used a GPU could not fork, either.
"""

import asyncio
import math
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from typing import TypeAlias

import ray
from ray import serve

from symint.budget import Budget, OutOfTimeError
from symint.distributed.meter import RayRecorder
from symint.distributed.monitoring.metrics import Metric
from symint.engine.proposers import Proposals
from symint.models.model import Codec, propose
from symint.models.search import Backend
from symint.serving.cluster.copies import Copies, receive
from symint.serving.jobs import ModelQuestion, SetKey
from symint.serving.logs import log_to_stderr
from symint.serving.workers.priority import lower_thread, niceness_at

QUESTIONS_PER_BATCH = 32
FEW_INTEGRANDS = 4
QUICK_THREADS, SLOW_THREADS = 4, 16

Answer: TypeAlias = tuple[Proposals | None, float]  # None if time ran out, and the seconds that it took


class ModelDeployment:
    def __init__(self, name: str, sets: Sequence[SetKey], copies: Copies) -> None:
        """Holds the model of this name from each set, and from any that is promoted later."""
        log_to_stderr()
        receive(copies)
        self._name, self._meter, self._has_gpu = name, RayRecorder(), bool(ray.get_gpu_ids())
        self._quick = ThreadPoolExecutor(QUICK_THREADS)
        self._slow = ThreadPoolExecutor(SLOW_THREADS, initializer=lower_thread, initargs=(niceness_at(2),))
        self._model = lru_cache(maxsize=3 * len(sets))(self._load)
        for model_set in sets:
            self._model(model_set)

    def _load(self, model_set: SetKey) -> tuple[Codec, Backend]:
        from symint.models.runtime import OnnxBackend

        folder = model_set.open().models[self._name]
        return folder.codec, OnnxBackend(folder.read_graphs(), gpu=self._has_gpu)

    async def ping(self) -> None:
        """Long work is done on threads, so this is answered however busy the replica is."""

    async def __call__(self, question: ModelQuestion) -> Answer:
        """A question that may be long gets a thread of its own, and ends if its caller leaves."""
        if question.is_quick and question.beam == 1:
            return await self._answer_together(question)
        if question.beam == 1 and len(question.integrands) <= FEW_INTEGRANDS:
            return await self._answer_together_slowly(question)
        budget, threads = Budget(question.seconds), self._quick if question.is_quick else self._slow
        try:
            return (await asyncio.wrap_future(threads.submit(self._answer_alike, [question], budget)))[0]
        finally:
            budget.seconds = budget.deadline = -math.inf

    @serve.batch(max_batch_size=QUESTIONS_PER_BATCH, batch_wait_timeout_s=0)
    async def _answer_together(self, questions: list[ModelQuestion]) -> list[Answer]:
        if sum(len(question.integrands) for question in questions) <= FEW_INTEGRANDS:
            return self._answer(questions)  # in milliseconds, of which a thread would add a tenth
        return await asyncio.wrap_future(self._quick.submit(self._answer, questions))

    @serve.batch(max_batch_size=QUESTIONS_PER_BATCH, batch_wait_timeout_s=0)
    async def _answer_together_slowly(self, questions: list[ModelQuestion]) -> list[Answer]:
        """Requests spill into the slow lane under load, which is when batching matters most."""
        return await asyncio.to_thread(self._answer, questions)

    def _answer(self, questions: list[ModelQuestion]) -> list[Answer]:
        by_set: dict[SetKey, list[int]] = defaultdict(list)
        for index, question in enumerate(questions):
            by_set[question.model_set].append(index)
        answers: dict[int, Answer] = {}
        for indices in by_set.values():
            alike = [questions[index] for index in indices]
            budget = Budget(sum(question.seconds for question in alike))
            answers.update(zip(indices, self._answer_alike(alike, budget), strict=True))
        return [answers[index] for index in range(len(questions))]

    def _answer_alike(self, questions: list[ModelQuestion], budget: Budget) -> list[Answer]:
        """Answers questions that have the same set and beam."""
        integrands = [integrand for question in questions for integrand in question.integrands]
        model, proposals = self._model(questions[0].model_set), None
        with suppress(OutOfTimeError), budget:
            proposals = iter(propose(*model, integrands, questions[0].beam))
        self._meter.record(Metric.BATCH_SIZE, len(integrands), self._name)
        return [
            (
                [next(proposals) for _ in question.integrands] if proposals else None,
                budget.spent * len(question.integrands) / len(integrands),
            )
            for question in questions
        ]
