"""The place where a job's output goes: what is there now, and moving the finished output in."""

import os
from pathlib import Path

from symint.jobs.spreadsheets.locations import Location


def stamps(place: Location) -> list[list[int]]:
    """The size and time of each file there. They change when a file does."""
    files = [place] if place.is_file() else [place / name for name in place.names()]
    return [[file.store.size(file.path), _nanoseconds(file)] for file in files]


def _nanoseconds(file: Location) -> int:
    """fsspec rounds a file's time."""
    return int(file.local.stat().st_mtime_ns if file.local else file.store.nanoseconds(file.path))


def overlaps(first: Location, second: Location) -> bool:
    """Whether two places are the same file, or one is inside the other."""
    paths = [path for path in (first.local, second.local) if path and path.exists()]
    outer, inner = sorted(f"{str(each).rstrip('/')}/" for each in (first, second))
    return inner.startswith(outer) or (len(paths) == 2 and paths[0].samefile(paths[1]))


def unused_beside(place: Location) -> Location:
    """`out.1.csv` for `out.csv`."""
    name, taken, number = Path(place.name), place.parent.names(), 1
    while (other := f"{name.stem}.{number}{name.suffix}") in taken:
        number += 1
    return place.parent / other


def move_in(draft: Path, place: Location) -> None:
    """An object store cannot move a folder, so there its files come one by one."""
    if place.local:
        for file in draft.iterdir() if draft.is_dir() else [draft]:
            with file.open("rb+") as written:
                os.fsync(written.fileno())
        if place.is_folder():
            place.local.rename(draft.with_name("replaced"))
        draft.replace(place.path)
    elif draft.is_dir():
        place.remove()
        for file in sorted(draft.iterdir()):
            move_in(file, place / file.name)
    else:
        partial = place.parent / f".{place.name}.partial"  # a stream that is cut short still closes
        place.store.put_file(draft, partial.path)
        place.store.mv(partial.path, place.path)
