"""`symint batch`."""

import codecs
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, get_args

import click

from symint.cli.integrating import engine_options, take_limits
from symint.cli.pooling import Placement, pool_options
from symint.cli.support import (
    Status,
    column_option,
    json_flag,
    limit_columns,
    lower_column_option,
    note,
    print_json,
    sheet_option,
    upper_column_option,
)
from symint.engine.options import Options
from symint.presenting import result


def _text_encoding(_context: click.Context, _parameter: click.Parameter, name: str | None) -> str | None:
    try:
        "x".encode(name or "utf-8")
    except (LookupError, ValueError):
        raise click.BadParameter(f"{name!r} is no encoding of text: try cp1251, cp1250 or utf-8") from None
    return name and codecs.lookup(name).name.removesuffix("-sig")


encoding_option = click.option(
    "--encoding", metavar="NAME", callback=_text_encoding, help="Of a text file, such as cp1251. Default: found."
)
date_order_option = click.option(
    "--date-order",
    type=click.Choice(["month-first", "day-first"]),
    help="Reads a date such as 2-Jan as the fraction that was typed: 1/2 or 2/1.",
)


@click.command()
@click.argument("source", metavar="INPUT")
@click.option(
    "--output", "-o", required=True, metavar="OUTPUT", help="A table or folder, or an answer key: .tex, .md, .html."
)
@column_option
@lower_column_option
@upper_column_option
@sheet_option
@encoding_option
@date_order_option
@click.option("--overwrite", is_flag=True, help="Start again, and replace the output.")
@json_flag
@engine_options
@pool_options
@click.option("--gpus-per-worker", type=click.FloatRange(0, 1), help="Such as 0.25. Default: 0.")
def batch(
    source: str,
    output: str,
    column: str | None,
    lower_column: str | None,
    upper_column: str | None,
    sheet: str | None,
    encoding: str | None,
    date_order: str | None,
    overwrite: bool,
    as_json: bool,
    variable: str | None,
    **settings: Any,
) -> None:
    """Integrate every row of INPUT: a file, a folder, a URI, or - for standard input."""
    from symint.engine.proposers import ensemble_for
    from symint.jobs.batch.chunks import Defaults
    from symint.jobs.batch.job import Job
    from symint.jobs.batch.journal import Journal
    from symint.jobs.batch.output import Output
    from symint.jobs.remote_sets import local_set
    from symint.jobs.spreadsheets.locations import Location
    from symint.jobs.spreadsheets.problems import Problems
    from symint.jobs.spreadsheets.table import Wanted
    from symint.models.folders import portable_place
    from symint.verification.problem import check_variable

    placement = Placement.take(settings)
    limits, ends = take_limits(settings), limit_columns(lower_column, upper_column)
    wanted = Wanted(column, sheet, limits=ends, encoding=encoding, date_order=date_order)
    options, target = Options.checked(**settings), Output(output)
    models = click.get_current_context().with_resource(local_set(options.models))
    options = replace(options, models=models and portable_place(models))
    ensemble_for(options)  # a wrong name is an error before anything is read
    check_variable(variable, limits)
    target.check_apart_from(Location.of("/dev/stdin" if source == "-" else source))

    journal, started = Journal(target.location), time.perf_counter()
    with Problems(source, wanted) as problems:
        target.check_fits(problems)
        for remark in problems.remarks:
            note(f"note: {remark}")
        with resumable(), journal.locked():
            job = Job(problems, Defaults(variable, limits), options, target, journal, overwrite)
            resumed = job.statuses.total()
            if job.progress_so_far:
                note(job.progress_so_far)
            placement.finish(job)
    if invalid := job.statuses["invalid"]:
        note(f"note: {invalid:,} of the rows could not be read: the output gives the reason in each")
    listed = (each for each in get_args(result.Status) if job.statuses[each] or each not in result.ONLY_WITH_LIMITS)
    statuses = {status: job.statuses[status] for status in listed}
    if as_json:
        seconds = round(time.perf_counter() - started, 3)
        print_json({"rows": problems.count, "resumed": resumed, "statuses": statuses, "seconds": seconds})
    else:
        counts = ", ".join(f"{count:,} {status}" for status, count in statuses.items() if count)
        print(f"{problems.count:,} {'row' if problems.count == 1 else 'rows'} in {target.location}: {counts}")


@contextmanager
def resumable() -> Iterator[None]:
    advice = "finished rows are kept, and the same command resumes"
    try:
        yield
    except OSError as error:
        note(f"error: cannot write: {error}; {advice}")
        sys.exit(Status.BAD_INPUT if isinstance(error, PermissionError) else Status.FAILURE)
    except KeyboardInterrupt:
        note(f"\n{advice}")
        raise
