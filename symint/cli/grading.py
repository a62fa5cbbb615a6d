"""`symint grade`."""

from typing import Any

import click

from symint.cli.batching import resumable
from symint.cli.integrating import claim_options, take_limits
from symint.cli.progress import progress
from symint.cli.support import (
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


@click.command()
@click.argument("source", metavar="INPUT")
@click.option("--output", "-o", required=True, metavar="OUTPUT", help="A .csv, .xlsx, .jsonl or .parquet, or a folder.")
@column_option
@click.option("--answer-column", metavar="NAME", help="The answers' column. Default: found by its name.")
@click.option("--student-column", metavar="NAME", help="Whose each answer is. Default: found by its name.")
@lower_column_option
@upper_column_option
@sheet_option
@click.option("--overwrite", is_flag=True, help="Start again, and replace the output.")
@json_flag
@claim_options
def grade(
    source: str,
    output: str,
    column: str | None,
    answer_column: str | None,
    student_column: str | None,
    lower_column: str | None,
    upper_column: str | None,
    sheet: str | None,
    overwrite: bool,
    as_json: bool,
    variable: str | None,
    **settings: Any,
) -> None:
    """Mark the answer in every row of INPUT, with a hint, and add up each student's marks."""
    from symint.jobs.batch.chunks import Defaults
    from symint.jobs.batch.grading import FIELDS, GradingJob
    from symint.jobs.batch.journal import Journal
    from symint.jobs.batch.output import Output
    from symint.jobs.spreadsheets.locations import Location
    from symint.jobs.spreadsheets.problems import Problems
    from symint.jobs.spreadsheets.table import Wanted
    from symint.verification.problem import check_variable

    check_variable(variable, limits := take_limits(settings))
    options = Options.checked(using=["rules"], models=None, model=None, beam=None, strategy="first", **settings)
    wanted = Wanted(
        column, sheet, limits=limit_columns(lower_column, upper_column), marking=(answer_column, student_column)
    )
    target = Output(output, FIELDS)
    target.check_apart_from(Location.of("/dev/stdin" if source == "-" else source))
    with Problems(source, wanted) as problems, resumable(), (journal := Journal(target.location)).locked():
        target.check_fits(problems)
        for remark in problems.remarks:
            note(f"note: {remark}")
        job = GradingJob(problems, Defaults(variable, limits), options, target, journal, overwrite)
        if job.progress_so_far:
            note(job.progress_so_far)
        if not job.is_finished:
            with progress("rows") as show:
                job.run(job.in_process, show)
    if as_json:
        print_json({"rows": problems.count, "verdicts": job.statuses, "students": job.totals})
        return
    counts = ", ".join(f"{count:,} {verdict}" for verdict, count in job.statuses.most_common())
    print(f"{problems.count:,} {'row' if problems.count == 1 else 'rows'} in {target.location}: {counts}")
    unnamed = "no name" if len(job.totals) > 1 else "total"
    for student, total in job.totals.items():
        shown = "".join(each if each.isprintable() else " " for each in student) or unnamed
        print(f"{shown}: {total['right']} of {total['rows']}")
