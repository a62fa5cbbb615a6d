"""The entry point. Commands import what they need when they run, so that each starts quickly."""

import os
import sys
from typing import Annotated

import typer

from symint.cli import cards, generating, integrating, training, tuning
from symint.cli.support import Status, note, note_input_error
from symint.errors import InputError
from symint.version import __version__

app = typer.Typer(
    help="Find antiderivatives, and never return one unchecked.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (integrating.integrate, integrating.verify):
    app.command(context_settings={"ignore_unknown_options": True})(command)
app.command()(generating.generate)
app.command()(training.train)
app.command()(tuning.tune)
app.command()(cards.models)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"symint {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


def main() -> None:
    try:
        app(prog_name="symint")
    except InputError as error:
        note_input_error(error)
        sys.exit(Status.BAD_INPUT)
    except Exception as error:
        if os.environ.get("SYMINT_DEBUG"):
            raise
        note(f"error: {type(error).__name__}: {error} (set SYMINT_DEBUG=1 for a traceback)")
        sys.exit(Status.FAILURE)
