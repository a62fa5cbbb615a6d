"""The sets that a service holds. One that `symint learn` promotes takes over between requests."""

import asyncio
import logging
from collections.abc import Mapping
from typing import Any

from symint.errors import InputError
from symint.models.folders import LEARNING, SPECIALIST, ModelSet, locate_set, place_of, portable_place
from symint.models.model import Codec
from symint.serving.jobs import SetKey
from symint.serving.settings import open_sets

FOLLOW_SECONDS = 1.0

_log = logging.getLogger(__name__)


class Sets:
    """`sets` are by the place that each came from, and the first is the default. `has_specialist` is as in the
    library, where the operator named no set."""

    def __init__(self, sets: Mapping[str, ModelSet[Codec]], has_specialist: bool) -> None:
        self._sets, self._has_specialist = dict(sets), has_specialist
        self._following: list[asyncio.Task[None]] = []
        self._index()

    def __getstate__(self) -> dict[str, Any]:
        """Serve pickles a replica's arguments again once it has started, and a task cannot be pickled."""
        return vars(self) | {"_following": []}

    def _index(self) -> None:
        self.keys = tuple(map(SetKey.of, self._sets.values()))
        self.labels = [each.label for each in self._sets.values()]
        self.cards: list[dict[str, Any]] = [card for each in self._sets.values() for card in each.cards()]
        self.model_names = list(dict.fromkeys(name for each in self._sets.values() for name in each.models))

    def chosen(self, wanted: str | None) -> tuple[SetKey, ...]:
        """Returns the set that a request names, and then any specialist. A name is never taken for a path."""
        if wanted is None:
            return self.keys[0], *(key for key in self.keys if self._has_specialist and key.name == SPECIALIST)
        for key, label in zip(self.keys, self.labels, strict=True):
            if wanted in (key.name, label):
                return (key,)
        names = ", ".join(key.name for key in self.keys)
        raise InputError("unknown_models", f"models must name a set that this server holds: {names}")

    def follow(self) -> None:
        """Watches each learning folder, on the running loop."""
        learning = (place for place in self._sets if (place_of(place) / LEARNING).is_file())
        self._following = [asyncio.create_task(self._follow(place)) for place in learning]

    async def _follow(self, place: str) -> None:
        """A request keeps the set that it began with, and a round's files never change."""
        complaint = ""
        while True:
            try:
                if portable_place(await asyncio.to_thread(locate_set, place)) != self._sets[place].place:
                    self._sets |= await asyncio.to_thread(open_sets, [place])
                    self._index()
            except (InputError, OSError) as error:
                if complaint != (complaint := str(error)):
                    _log.warning("warning: %s stays in use: %s", self._sets[place].label, complaint)
            await asyncio.sleep(FOLLOW_SECONDS)
