"""What the commands share: exit statuses, output, and the check for an extra."""

import json
import re
import sys
from collections.abc import Iterable
from enum import IntEnum
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from symint.errors import InputError, Notice

PATH = click.Path(path_type=Path)

json_flag = click.option("--json", "as_json", is_flag=True, help="Print the whole result as JSON.")
task_option = click.option("--task", type=click.Choice(["integration", "arithmetic"]), default="integration")
data_option = click.option(
    "--data", metavar="DIR", help="For integration: what `symint generate` wrote, or for the policy `symint learn`."
)
config_option = click.option("--config", type=PATH, metavar="FILE", help="Settings in YAML.")
start_option = click.option("--start-from", metavar="SET", help="Begin with the weights of this set's model.")
column_option = click.option("--column", metavar="NAME|N", help="The integrands' column. Default: found by its name.")
lower_column_option = click.option("--lower-column", metavar="NAME", help="The column of each row's lower limit.")
upper_column_option = click.option("--upper-column", metavar="NAME", help="The column of each row's upper limit.")
sheet_option = click.option("--sheet", metavar="NAME", help="Of a workbook that has several.")
address_option = click.option("--address", metavar="HOST:PORT", help="Join this Ray cluster. Default: RAY_ADDRESS.")
no_ray_flag = click.option("--no-ray", is_flag=True, help="Do the work in this process.")
storage_option = click.option("--storage", metavar="PATH|URI", help="For checkpoints; every node must reach it.")
study_storage_option = click.option(
    "--study-storage", default="sqlite", metavar="sqlite|journal|URL", help="Where Optuna writes."
)
cpus_option = click.option("--cpus-per-trial", default=1.0, help="CPUs for each run.")
gpus_option = click.option("--gpus-per-trial", type=float, help="Such as 1 or 0.25. Default: 1 if there are any.")

_EXTRAS = {
    "train": ("torch", "onnx", "pyarrow", "yaml"),
    "report": ("jinja2", "matplotlib", "onnx"),
    "language": ("torch", "transformers"),
}
# Unknown options reach the arguments, so that `-cos(x)` can. Even -h cannot be an option: `-sinh(x)` holds it.
TAKES_EXPRESSIONS = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


class Status(IntEnum):
    DONE = 0
    NO_ANSWER = 1
    BAD_INPUT = 2
    FAILURE = 3
    INTERRUPTED = 130


def not_a_flag(context: click.Context, _parameter: click.Parameter, text: str) -> str:
    """A misspelt flag must not be read as an expression."""
    if text == "-h":
        print(context.get_help())
        context.exit()
    if re.fullmatch(r"--[a-z][a-z-]+(=.*)?", text):
        context.fail(f"No such option: {text}")
    return text


def check_data(task: str, data: str | None) -> None:
    if task == "integration" and not data:
        raise InputError("bad_option", "--data is missing: name a corpus that `symint generate` wrote")
    if task == "arithmetic" and data:
        raise InputError("bad_option", "--task arithmetic draws its own problems, so it does not go with --data")


def limit_columns(lower: str | None, upper: str | None) -> tuple[str, str] | None:
    if (lower is None) != (upper is None):
        raise InputError("bad_option", "--lower-column and --upper-column go together")
    return None if lower is None or upper is None else (lower, upper)


def make_folder(path: Path) -> Path:
    if blocked := next((each for each in (path, *path.parents) if each.is_file()), None):
        raise InputError("output_exists", f"{blocked} is a file: name a folder")
    path.mkdir(parents=True, exist_ok=True)
    return path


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


def uses_ray(address: str | None, no_ray: bool) -> bool:
    """For work that can do without: Ray is used where it is installed, and required where an address is given."""
    if address and no_ray:
        raise InputError("bad_option", "--address does not go with --no-ray")
    if address:
        require_extra("train", ["ray"])
    return not no_ray and find_spec("ray") is not None
