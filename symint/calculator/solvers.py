"""Finds solvers on disk, and keeps them loaded."""

from functools import lru_cache
from pathlib import Path

from symint.calculator.options import MAIN
from symint.calculator.solver import Solver, SolverCodec
from symint.errors import InputError
from symint.models.folders import MANIFEST, SHIPPED, ModelFolder, ModelSet

SHIPPED_SET = "arithmetic"


def open_solvers(where: str | Path | None = None) -> ModelSet[SolverCodec]:
    """The models of the shipped set, of a folder of model folders, or of one model folder; the main one first."""
    path = _locate(where)
    files = [file for file in (path / MANIFEST, *sorted(path.glob(f"[!.]*/{MANIFEST}"))) if file.is_file()]
    if not files:
        raise InputError("unknown_models", f"{where} is not a folder of arithmetic models")
    folders = [ModelFolder.open(file.parent, SolverCodec) for file in files]
    folders.sort(key=lambda folder: (folder.codec.name != MAIN, folder.codec.end_to_end, folder.card["parameters"]))
    return ModelSet(path.name, {folder.codec.name: folder for folder in folders})


def find_solver(where: str | Path | None = None, name: str | None = None) -> ModelFolder[SolverCodec]:
    folders = (_open_shipped() if where is None else open_solvers(where)).models
    if name is not None and name not in folders:
        raise InputError("unknown_model", f"there is no solver {name!r}; the names are {', '.join(folders)}")
    folder = folders[name or next(iter(folders))]
    if folder.codec.end_to_end:
        raise InputError("unknown_model", f"{folder.codec.name} is a baseline, and proposes no steps")
    return folder


def load_solver(folder: ModelFolder[SolverCodec]) -> Solver:
    return _load(folder.path, folder.digest)


def _locate(where: str | Path | None) -> Path:
    return SHIPPED / SHIPPED_SET if where in (None, SHIPPED_SET) else Path(str(where)).expanduser().resolve()


_open_shipped = lru_cache(open_solvers)


@lru_cache(maxsize=4)
def _load(path: Path, _digest: str) -> Solver:
    from symint.models.runtime import OnnxBackend

    folder = ModelFolder.open(path, SolverCodec)
    return Solver(folder.codec, OnnxBackend(folder.read_graphs()))
