"""A search's data in Ray's object store."""

from functools import lru_cache
from typing import Any

import ray

from symint.learning.training.course import Course, Material
from symint.learning.training.settings import Plan


class Shared:
    """It lies on the driver's node, so the loss of a worker never loses it."""

    def __init__(self, material: Material) -> None:
        self._stored = ray.put(material)

    def course(self, plan: Plan) -> Course:
        return _fetch(self._stored).course(plan)


@lru_cache(maxsize=1)  # Tune reuses a worker for many trials
def _fetch(stored: Any) -> Material:
    material: Material = ray.get(stored)
    return material
