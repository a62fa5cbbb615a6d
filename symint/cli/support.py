"""What the commands share: exit statuses, output, and the check for an extra."""

import json
import sys
from collections.abc import Iterable
from enum import IntEnum
from importlib.util import find_spec
from typing import Annotated, Any

import typer

from symint.errors import InputError, Notice

Json = Annotated[bool, typer.Option("--json", help="Print the whole result as JSON.")]

_EXTRAS = {"train": ("torch", "onnx", "pyarrow")}


class Status(IntEnum):
    DONE = 0
    NO_ANSWER = 1
    BAD_INPUT = 2
    FAILURE = 3


def note(message: str) -> None:
    """Anything but a result goes to stderr."""
    print(message, file=sys.stderr, flush=True)


def print_json(content: Any) -> None:
    print(json.dumps(content))


def note_warnings(warnings: Iterable[Notice]) -> None:
    for warning in warnings:
        note(f"warning: {warning['message']}")


def note_input_error(error: InputError, text: str = "") -> None:
    """Points at the column, where the text fits on a line."""
    note(f"error: {error}")
    if error.column and text.isprintable() and 0 < len(text) < 200:
        note(f"  {text}\n  {'^':>{error.column}}")


def require_extra(extra: str, modules: Iterable[str] | None = None) -> None:
    if missing := [module for module in modules or _EXTRAS[extra] if find_spec(module) is None]:
        message = f"this command needs {', '.join(missing)}: in symint's folder, run pip install '.[{extra}]'"
        raise InputError("missing_extra", message)
