"""The entry point. Commands import what they need when they run, so that each starts quickly."""

import gc
import io
import os
import sys

import click

from symint.cli import (
    attending,
    batching,
    calculating,
    cards,
    dashboards,
    evaluating,
    generating,
    grading,
    importing,
    integrating,
    learning,
    serving,
    training,
    tuning,
    verifying,
)
from symint.cli.support import Status, note, note_input_error
from symint.errors import InputError, StoreError, StoreRefusedError
from symint.version import __version__


@click.group(
    commands=[
        integrating.integrate,
        verifying.verify,
        integrating.transform,
        calculating.calculate,
        batching.batch,
        grading.grade,
        serving.serve,
        generating.generate,
        importing.import_suite,
        training.train,
        tuning.tune,
        learning.learn,
        evaluating.evaluate,
        attending.attention,
        cards.models,
        dashboards.dashboard,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(__version__, message="symint %(version)s")
def commands() -> None:
    """Find antiderivatives, and never return one unchecked."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a console's encoding may lack the letters of a file's name
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        commands(prog_name="symint", standalone_mode=False)
    except click.UsageError as error:
        error.show()
        sys.exit(Status.BAD_INPUT)
    except click.Abort:
        note("interrupted")
        sys.exit(Status.INTERRUPTED)
    except InputError as error:
        note_input_error(error)
        sys.exit(Status.BAD_INPUT)
    except StoreError as error:
        note(f"error: {error}")
        sys.exit(Status.BAD_INPUT if isinstance(error, StoreRefusedError) else Status.FAILURE)
    except Exception as error:
        if os.environ.get("SYMINT_DEBUG"):
            raise
        note(f"error: {type(error).__name__}: {error} (set SYMINT_DEBUG=1 for a traceback)")
        sys.exit(Status.FAILURE)
    finally:
        gc.freeze()  # Python's last collection would take over a second once torch or Ray is loaded
