"""A search's folder: what it was asked to do, its studies, and in the end its model set."""

import json
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Protocol
from urllib.parse import quote

import filelock
import optuna
from optuna.storages.journal import JournalFileBackend, JournalFileOpenLock, JournalStorage
from optuna.trial import FrozenTrial, TrialState

from symint.errors import InputError
from symint.files import read_document, write_document
from symint.jobs.spreadsheets.locations import Location
from symint.learning.training.checkpoints import missing_checkpoint
from symint.learning.training.course import Material
from symint.learning.training.run import Run
from symint.learning.training.settings import DEFAULTS, VALIDATION_SPLIT, Holdout, Plan
from symint.learning.training.spaces import Space
from symint.learning.training.studies import CHECKPOINT, SCORED, Study, value_of
from symint.models.folders import Described, ModelFolder

FORMAT_VERSION = 1
MANIFEST = "search.json"
LOCK = ".lock"
CHECKPOINTS = "checkpoints"  # in the output folder, unless there is other storage
_UNCHANGED = "resume it with the options that it began with, or remove that folder to start afresh"
REMEDY = "remove the search's folder to start afresh"


class Stock(Protocol):
    """A corpus's manifest, or the search's experience."""

    @property
    def digest(self) -> str: ...

    def count(self, split: str) -> int: ...


@dataclass(frozen=True)
class Search:
    output: Path
    corpus: Stock | None  # arithmetic has none
    scratch: Location  # this search's own part of the storage that all nodes share
    studies: dict[str, Study]  # of the models asked for this time
    records: dict[str, optuna.Study]  # of every model that the folder has searched

    def trials(self) -> dict[str, list[FrozenTrial]]:
        return {model: study.get_trials(deepcopy=False) for model, study in self.records.items()}

    def holdout(self, model: str) -> Holdout:
        return Holdout.usual(model, self.corpus.count("validation") > 0) if self.corpus else VALIDATION_SPLIT

    def plan(self, model: str, trial: FrozenTrial) -> Plan:
        space = self.studies[model].space
        return Plan(model, space.settings(trial.params), self.holdout(model), space.start)

    @staticmethod
    def stem(model: str, trial: FrozenTrial) -> str:
        """The name of each of the trial's checkpoints is this, a dot, and more."""
        return f"{model}.{trial.number}"

    def checkpoint(self, model: str, trial: FrozenTrial) -> Location:
        """The file that the trial goes on from, if it exists."""
        return self.scratch / str(trial.user_attrs.get(CHECKPOINT, f"{self.stem(model, trial)}.pt"))

    def discard_losers(self, model: str) -> None:
        """Only the checkpoints of running trials and of the best finished one can be needed again."""
        study = self.studies[model]
        best = max(study.trials(*SCORED), key=value_of, default=None)
        ended = tuple(f"{self.stem(model, trial)}." for trial in study.trials(*SCORED, TrialState.FAIL))
        for name in self.scratch.names():
            if name.startswith(ended) and not (best and name == self.checkpoint(model, best).name):
                (self.scratch / name).remove()

    def export(self, model: str, material: Material) -> ModelFolder[Described] | None:
        """Writes the model's best trial into the set; None if no trial has a score."""
        study = self.studies[model]
        self.discard_losers(model)  # a worker that was given up may have saved once more
        if (best := study.best) is None:
            return None
        if not (checkpoint := self.checkpoint(model, best)).is_file():
            raise missing_checkpoint(checkpoint)
        run = Run(material.course(self.plan(model, best)), checkpoint, gpu=False, remedy=REMEDY)
        return run.export(self.output, search={"trial": best.number, "trials": len(study.trials())})


@contextmanager
def open_search(
    corpus: Stock | None,
    output: Path,
    spaces: Sequence[Space],
    *,
    storage: Location | None,
    study_storage: str,
    seed: int,
    sampler: str,
) -> Iterator[Search]:
    """Starts a search in an empty folder, or takes up the one that the folder holds."""
    if any(folder.is_file() for folder in (output, *output.parents)):
        raise InputError("output_exists", f"{output} is a file, or inside one: name a folder")
    names = {path.name for path in output.glob("*") if not path.name.startswith(".")}
    if names and MANIFEST not in names:
        raise InputError("output_exists", f"{output} holds other files, such as {min(names)}: name a new folder")
    check_storages(storage, study_storage)
    output.mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(output / LOCK).acquire(blocking=False)
    except filelock.Timeout:
        raise InputError("in_use", f"another search is running in {output}") from None
    with lock:
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        asked = {
            "task": "integration" if corpus else "arithmetic",
            "data": corpus and corpus.digest,
            "sampler": sampler,
            "seed": seed,
            "storage": storage and str(storage),
            "study storage": _without_secrets(study_storage),
        } | {space_key(space): _describe(space) for space in spaces}
        identity = _check_unchanged(output, asked)
        database = _open_storage(output, study_storage)
        # Searches may share a database or a storage folder, and must not meet there.
        prefix = f"{identity['id']}-" if "://" in study_storage else ""
        local = Location.of(output) / CHECKPOINTS
        scratch = storage / identity["id"] if storage else local
        # A search that began without storage takes its checkpoints along.
        moving = [local / name for name in local.names() if name.endswith(".pt")] if storage else []
        for file in moving:
            (scratch / file.name).write_bytes(file.read_bytes())
        write_document(output / MANIFEST, "search", FORMAT_VERSION, identity)
        for file in moving:
            file.remove()
        studies = {
            space.model: Study(database, prefix + space.model, space, seed + 1000 * index, sampler)
            for index, space in enumerate(spaces)
        }
        stored = optuna.get_all_study_names(database)
        records = {
            model: optuna.load_study(study_name=prefix + model, storage=database)
            for model in dict.fromkeys([*DEFAULTS, *studies])
            if prefix + model in stored
        }
        yield Search(output, corpus, scratch, studies, records)


def check_storages(storage: Location | None, study_storage: str) -> None:
    """Finds storage that cannot be used now, and not after hours of other work."""
    if "://" in study_storage:
        _open_storage(Path(), study_storage)
    elif study_storage not in ("sqlite", "journal"):
        raise InputError("bad_option", "the study storage must be 'sqlite', 'journal' or a database URL")
    if storage:
        try:
            (probe := storage / f".probe-{uuid.uuid4().hex[:8]}").write_bytes(b"")
            probe.remove()
        except OSError as error:
            raise InputError("bad_storage", f"cannot write to {storage}: {error}") from None


def begun_with(output: Path) -> dict[str, Any]:
    """Returns what the folder's search was asked to do, or nothing if it holds none."""
    return read_document(output / MANIFEST, "search", FORMAT_VERSION) if (output / MANIFEST).exists() else {}


def space_key(space: Space) -> str:
    """Returns the key under which a search's manifest describes the space."""
    return f"space for {space.model}"


def _check_unchanged(output: Path, asked: dict[str, Any]) -> dict[str, Any]:
    """More trials, more models, or storage where there was none may be asked for later. Nothing else may change."""
    stored = {"id": uuid.uuid4().hex[:8]} | begun_with(output)
    stored["storage"] = stored.get("storage") or asked["storage"]
    if changed := [name for name, value in asked.items() if stored.get(name, value) != value]:
        raise InputError("run_changed", f"{output} holds a search with another {changed[0]}: {_UNCHANGED}")
    return stored | asked


def _describe(space: Space) -> Any:
    more = {"grace_epochs": space.grace_epochs} | ({"start": space.start} if space.start else {})
    return json.loads(json.dumps(space.dimensions | more, default=asdict))


def _without_secrets(study_storage: str) -> str:
    scheme, separator, rest = study_storage.partition("://")
    return scheme + separator + rest.rpartition("@")[2].partition("?")[0]


def _open_storage(output: Path, kind: str) -> optuna.storages.BaseStorage:
    try:
        if kind == "journal":
            file = str(output / "optuna.log")
            Path(f"{file}.lock").unlink(missing_ok=True)  # left by a killed driver, since this one holds the folder
            # The default lock is a link, which needs a privilege on Windows.
            return JournalStorage(JournalFileBackend(file, JournalFileOpenLock(file)))
        url = f"sqlite:///{quote(str(output.resolve() / 'optuna.db'))}" if kind == "sqlite" else kind
        # A server may drop the connection during a long epoch.
        return optuna.storages.RDBStorage(url, engine_kwargs={"pool_pre_ping": True})
    except Exception as error:  # each database driver has its own errors, and their texts may hold the password
        cause = error.__cause__ or error
        problem = f"cannot open the study storage {_without_secrets(kind)}"
        if isinstance(cause, ImportError):
            advice = "in symint's folder, pip install '.[databases]' serves postgresql:// and mysql+pymysql://"
            raise InputError("missing_extra", f"{problem}: the driver {cause.name} is missing; {advice}") from None
        raise InputError("bad_storage", f"{problem}: {type(cause).__name__}") from None
