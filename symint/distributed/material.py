"""A search's data, and the models that its trials start from, in Ray's object store."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import ray

from symint.distributed.parcels import send_set
from symint.learning.training.course import Course, Material
from symint.learning.training.settings import Plan
from symint.learning.training.spaces import Space


class Shared:
    """It lies on the driver's node, so the loss of a worker never loses it."""

    def __init__(self, material: Material, spaces: Iterable[Space]) -> None:
        self._stored = ray.put(material)
        self._starts = {start: send_set(start) for start in {space.start for space in spaces} if start}

    def course(self, plan: Plan) -> Course:
        start = plan.start and os.fspath(self._starts[plan.start])
        return _fetch(self._stored).course(replace(plan, start=start))


@lru_cache(maxsize=1)  # Tune reuses a worker for many trials
def _fetch(stored: Any) -> Material:
    material: Material = ray.get(stored)
    return material
