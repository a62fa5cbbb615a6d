"""`symint grade`."""

from typing import Any

import click
from click.core import ParameterSource

from symint.cli.batching import date_order_option, encoding_option, resumable
from symint.cli.integrating import claim_options, convention_option, take_limits
from symint.cli.pooling import Placement, pool_options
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
from symint.errors import InputError


@click.command()
@click.argument("source", metavar="INPUT")
@click.option("--output", "-o", required=True, metavar="OUTPUT", help="A .csv, .xlsx, .jsonl or .parquet, or a folder.")
@click.option("--gradebook", metavar="FILE", help="Also write a .csv, .xlsx or .jsonl with a row for each student.")
@click.option("--key", metavar="FILE", help="A table of the questions' labels and their integrals.")
@click.option("--key-sheet", metavar="NAME", help="Of a key in a workbook that has several.")
@click.option(
    "--attempts",
    type=click.Choice(["best", "first", "last"]),
    default="best",
    help="Which of a student's attempts counts. Default: best.",
)
@column_option
@click.option("--answer-column", metavar="NAME", help="The answers' column. Default: found by its name.")
@click.option(
    "--student-column", multiple=True, metavar="NAME", help="Whose each answer is. Repeatable. Default: found by name."
)
@lower_column_option
@upper_column_option
@sheet_option
@encoding_option
@date_order_option
@click.option("--overwrite", is_flag=True, help="Start again, and replace the output.")
@json_flag
@claim_options
@convention_option("textbook")
@pool_options
def grade(
    source: str,
    output: str,
    gradebook: str | None,
    key: str | None,
    key_sheet: str | None,
    attempts: str,
    column: str | None,
    answer_column: str | None,
    student_column: tuple[str, ...],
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
    """Mark every answer in INPUT, with a hint, and add up each student's marks.

    INPUT has a row for each answer, or a row for each student as Forms and Moodle export it.
    """
    from symint.jobs.batch.chunks import Defaults
    from symint.jobs.batch.destination import overlaps
    from symint.jobs.batch.gradebook import NEEDS_A_PERSON, Gradebook
    from symint.jobs.batch.grading import FIELDS, GradingJob
    from symint.jobs.batch.journal import Journal
    from symint.jobs.batch.output import Output
    from symint.jobs.classwork.key import Key
    from symint.jobs.classwork.layout import Marking, quoted
    from symint.jobs.classwork.sheet import ClassSheet
    from symint.jobs.spreadsheets.locations import Location
    from symint.jobs.spreadsheets.table import Wanted
    from symint.verification.problem import check_variable

    placement = Placement.take(settings)
    check_variable(variable, limits := take_limits(settings))
    options = Options.for_claims(**settings)
    ends = limit_columns(lower_column, upper_column)
    other_sheet = key_sheet if key and key == source else None
    wanted = Wanted(column, sheet, limits=ends, encoding=encoding, date_order=date_order, other_sheet=other_sheet)
    if key_sheet and not key:
        raise InputError("bad_option", "--key-sheet needs --key, which may name the same workbook as INPUT")
    target, book = Output(output, FIELDS), Gradebook(gradebook) if gradebook else None
    for each in filter(None, (source, key)):
        target.check_apart_from(given := Location.of("/dev/stdin" if each == "-" else each))
        if book and (overlaps(book.location, given) or overlaps(book.location, target.location)):
            raise InputError(
                "bad_option",
                f"the gradebook {book.location} would replace or join another file of this job: name another",
            )
    key_wanted = Wanted(sheet=key_sheet, encoding=encoding, date_order=date_order, sheet_option="--key-sheet")
    questions = Key(key, key_wanted, options.vocabulary) if key else None
    marking = Marking(answer_column, student_column, questions, options.vocabulary, limits is not None)
    with ClassSheet(source, wanted, marking) as problems, resumable(), (journal := Journal(target.location)).locked():
        target.check_fits(problems)
        for remark in problems.remarks:
            note(f"note: {remark}")
        if repeated := problems.with_attempts:
            note(
                f"note: {quoted(repeated[:10])} tried more than once, and the {attempts} counts: --attempts chooses "
                "another, and --student-column tells students of one name apart"
            )
        is_chosen = click.get_current_context().get_parameter_source("convention") is not ParameterSource.DEFAULT
        job = GradingJob(problems, Defaults(variable, limits), options, target, journal, overwrite, attempts, is_chosen)
        if job.keeps_old_convention:
            note(
                "note: this job was begun under --convention principal, and keeps to it: pass --overwrite to mark "
                "every answer again under the textbook convention"
            )
        if book:
            job.check_gradebook(book)
        if job.progress_so_far:
            note(job.progress_so_far)
        placement.finish(job)
        if book:
            job.write_gradebook(book)
    if doubtful := sum(job.statuses[verdict] for verdict in NEEDS_A_PERSON):
        note(f"note: {doubtful:,} of the answers could not be marked, and count as 0: symint_hint says why")
    if as_json:
        print_json({"rows": problems.count, "verdicts": job.statuses, "students": job.totals})
        return
    counts = ", ".join(f"{count:,} {verdict}" for verdict, count in job.statuses.most_common())
    print(f"{problems.count:,} {'row' if problems.count == 1 else 'rows'} in {target.location}: {counts}")
    unnamed = "no name" if len(job.totals) > 1 else "total"
    for student, total in job.totals.items():
        shown = "".join(each if each.isprintable() else " " for each in student) or unnamed
        print(f"{shown}: {total['right']} of {total['rows']}")
