"""The sets that a service holds. One that `symint learn` promotes takes over between requests."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from symint.engine.options import Options
from symint.engine.proposers import Ensemble
from symint.errors import InputError
from symint.models.folders import LEARNING, SPECIALIST, ModelSet, locate_set, place_of, portable_place
from symint.models.model import Codec
from symint.serving.settings import open_sets

FOLLOW_SECONDS = 1.0

_log = logging.getLogger(__name__)


class Ensembles:
    """`sets` are by the place that each came from, and the first is the default. `has_specialist` is as in the
    library, where the operator named no set."""

    def __init__(
        self, sets: Mapping[str, ModelSet[Codec]], connect: Callable[[ModelSet[Codec]], Ensemble], has_specialist: bool
    ) -> None:
        self._sets, self._connect, self._has_specialist = dict(sets), connect, has_specialist
        self.by_name = {each.name: connect(each) for each in sets.values()}
        self.cards: list[dict[str, Any]] = self._cards()
        self._following: list[asyncio.Task[None]] = []

    @property
    def default(self) -> Ensemble:
        first = next(iter(self.by_name.values()))
        return first._replace(specialist=self.by_name[SPECIALIST]) if self._has_specialist else first

    def named(self, name: str | Path | None) -> Ensemble:
        return self.default if name is None else self.by_name[str(name)]

    def asked_by(self, options: Options) -> Ensemble | None:
        return self.named(options.models) if options.needs_a_set else None

    def follow(self) -> None:
        """Watches each learning folder, on the running loop."""
        learning = (place for place in self._sets if (place_of(place) / LEARNING).is_file())
        self._following = [asyncio.create_task(self._follow(place)) for place in learning]

    async def _follow(self, place: str) -> None:
        """A request keeps the ensemble that it began with, and a round's files never change."""
        complaint = ""
        while True:
            try:
                if portable_place(await asyncio.to_thread(locate_set, place)) != self._sets[place].place:
                    self._sets |= await asyncio.to_thread(open_sets, [place])
                    self.by_name[self._sets[place].name] = self._connect(self._sets[place])
                    self.cards[:] = self._cards()
            except (InputError, OSError) as error:
                if complaint != (complaint := str(error)):
                    _log.warning("warning: %s stays in use: %s", self._sets[place].label, complaint)
            await asyncio.sleep(FOLLOW_SECONDS)

    def _cards(self) -> list[dict[str, Any]]:
        return [card for each in self._sets.values() for card in each.cards()]
