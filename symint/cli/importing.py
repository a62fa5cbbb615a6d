"""`symint import`."""

from pathlib import Path

import click

from symint.cli.support import PATH, make_folder, note
from symint.errors import InputError
from symint.files import atomic_file

LISTED = 10


@click.command("import")
@click.argument("suite", type=PATH)
@click.option("--output", required=True, type=PATH, metavar="FILE.csv")
@click.option("--overwrite", is_flag=True, help="Replace the output if it exists.")
def import_suite(suite: Path, output: Path, overwrite: bool) -> None:
    """Turn a local copy of a public test suite, in Mathematica's or Maxima's syntax, into a table for `evaluate`."""
    from symint.jobs.spreadsheets.writing import write_delimited
    from symint.learning.corpus.suites import Problem, Skipped, read_suite

    if output.suffix.lower() != ".csv" or output.is_dir():
        raise InputError("bad_option", f"the output must be a file whose name ends in .csv, not {output}")
    if output.exists() and not overwrite:
        raise InputError("output_exists", f"{output} exists: pass --overwrite to replace it")
    entries = list(read_suite(suite))
    problems, skipped = ([each for each in entries if isinstance(each, kind)] for kind in (Problem, Skipped))
    for place, reason in (each for each in skipped[:LISTED] if isinstance(each, Skipped)):
        note(f"warning: {place}: {reason}")
    if not problems:
        raise InputError("empty", f"{suite} holds no problem that can be read")
    make_folder(output.parent)
    with atomic_file(output) as temporary:
        write_delimited(temporary, Problem._fields, problems, ",")
    print(f"{output}: {len(problems):,} problems; {len(skipped):,} could not be read")
