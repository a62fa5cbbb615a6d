"""Keeps a Tune experiment going when Ray kills one of its workers for memory."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ray.exceptions import RayActorError, RayTaskError

_log = logging.getLogger(__name__)


@contextmanager
def any_loss_fails_one_trial() -> Iterator[None]:
    """Presents each unexpected error of a worker as its death, since Tune would end the whole experiment on it.

    Tune has no public hook for this. A Ray that lacks the private method is left as it is.
    """
    try:
        from ray.air.execution._internal.actor_manager import RayActorManager

        original: Any = RayActorManager._actor_task_failed
    except (ImportError, AttributeError):
        _log.warning("note: with this Ray, a worker killed for its memory may stop the search, which can be resumed")
        yield
        return

    def task_failed(*arguments: Any, **options: Any) -> Any:
        return original(*map(_as_death, arguments), **{name: _as_death(value) for name, value in options.items()})

    RayActorManager._actor_task_failed = task_failed  # type: ignore[method-assign]
    try:
        yield
    finally:
        RayActorManager._actor_task_failed = original  # type: ignore[method-assign]


def _as_death(value: Any) -> Any:
    if not isinstance(value, Exception) or isinstance(value, RayActorError | RayTaskError):
        return value
    summary = str(value).strip().partition("\n")[0]
    return RayActorError(error_msg=f"{type(value).__name__}: {summary}")
