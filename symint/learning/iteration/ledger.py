"""A learning folder: how it began, each finished round, and the set that it stands for."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypedDict, cast

from symint.errors import InputError
from symint.files import read_document, write_document
from symint.models.folders import LEARNING, LEARNING_VERSION, promotions_in

ROUND = "round.json"


class Standing(TypedDict):
    """Records how one set of models did on the held-out problems."""

    score: float
    solved: int
    mean_ms: float


class Round(TypedDict):
    number: int
    problems: int
    solved: int
    given_solved: int  # of the user's own
    replaced: list[str]  # the models that are new in its set
    held_out: int
    before: Standing
    after: Standing
    is_promoted: bool


class Ledger:
    def __init__(self, path: Path) -> None:
        self.path = path

    @contextmanager
    def begun(self, recipe: Mapping[str, Any]) -> Iterator[None]:
        """Starts in an empty folder, or takes up the learning that the folder holds."""
        import filelock

        if any(folder.is_file() for folder in (self.path, *self.path.parents)):
            raise InputError("output_exists", f"{self.path} is a file, or inside one: name a folder")
        names = {path.name for path in self.path.glob("*") if not path.name.startswith(".")}
        if names and LEARNING not in names:
            raise InputError("output_exists", f"{self.path} holds other files, such as {min(names)}: name a new folder")
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = filelock.FileLock(self.path / ".lock").acquire(blocking=False)
        except filelock.Timeout:
            raise InputError("in_use", f"another symint learn is running in {self.path}") from None
        with lock:
            if not names:
                self._write({**recipe, "promotions": []})
            if changed := [name for name, value in recipe.items() if self._read().get(name) != value]:
                raise InputError("run_changed", f"{self.path} was begun with another {changed[0]}: name a new folder")
            yield

    def folder(self, number: int) -> Path:
        return self.path / "rounds" / str(number)

    @property
    def rounds(self) -> list[Round]:
        found: list[Round] = []
        while (file := self.folder(len(found) + 1) / ROUND).is_file():
            found.append(cast(Round, read_document(file, "round", LEARNING_VERSION)))
        return found

    @property
    def promotions(self) -> list[int]:
        """The last is the round whose set is in use."""
        return promotions_in(self.path)[1]

    def finish(self, outcome: Round) -> None:
        """A kill between the two writes repeats the round's comparison, and nothing else."""
        earlier = [number for number in self.promotions if number != outcome["number"]]
        self._write(self._read() | {"promotions": [*earlier, outcome["number"]] if outcome["is_promoted"] else earlier})
        write_document(self.folder(outcome["number"]) / ROUND, "round", LEARNING_VERSION, outcome)

    def go_back(self) -> None:
        if not (promotions := self.promotions):
            raise InputError(
                "bad_option", f"{self.path} stands for the set that it began with, so there is no going back"
            )
        self._write(self._read() | {"promotions": promotions[:-1]})

    def _read(self) -> dict[str, Any]:
        return read_document(self.path / LEARNING, "learning", LEARNING_VERSION)

    def _write(self, content: Mapping[str, Any]) -> None:
        write_document(self.path / LEARNING, "learning", LEARNING_VERSION, content)
