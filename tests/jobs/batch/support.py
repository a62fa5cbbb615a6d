import json

POISON = "666*x"
# Python runs this as it starts, in Ray's workers too. It stands for a crash in native code.
_CRASHING = f"""
import os, sys

if sys.orig_argv[1:3] == ["-m", "symint"] or "default_worker" in " ".join(sys.orig_argv):
    from symint.engine import task

    read = task.read_problem
    task.read_problem = lambda given, *rest: os._exit(9) if given == {POISON!r} else read(given, *rest)
"""


def crashing_on_poison(folder):
    (folder / "site").mkdir()
    (folder / "site" / "sitecustomize.py").write_text(_CRASHING)
    return {"PYTHONPATH": str(folder / "site")}


def records(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def saved_chunks(output):
    return {path.name: path.stat().st_mtime_ns for path in output.parent.glob(f".{output.name}.symint/results/*.jsonl")}
