"""`symint import`."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import click

from symint.cli.batching import date_order_option, encoding_option
from symint.cli.support import PATH, column_option, json_flag, make_folder, note, print_json, sheet_option
from symint.errors import InputError
from symint.files import atomic_file


@click.command("import")
@click.argument("suite")
@click.option("--output", required=True, type=PATH, metavar="FILE.csv")
@click.option("--rejected", type=PATH, metavar="FILE.csv", help="Also list each row and answer that was left out.")
@column_option
@sheet_option
@encoding_option
@date_order_option
@click.option("--overwrite", is_flag=True, help="Replace the output if it exists.")
@json_flag
def import_suite(
    suite: str, output: Path, rejected: Path | None, overwrite: bool, as_json: bool, **layout: Any
) -> None:
    """Turn SUITE into one table in symint's syntax. It is a file or folder: a suite such as Rubi's, one of Lample and
    Charton's data sets, or anything else that `batch` reads."""
    from symint.jobs.spreadsheets.table import Wanted
    from symint.learning.analysis.importing import import_problems
    from symint.learning.corpus.omissions import Omission, commonest

    _check_outputs(Path(suite), [output, rejected] if rejected else [output], overwrite)
    columns, rows, omissions, remarks = import_problems(suite, Wanted(finds_limits=True, **layout))
    for remark in remarks:
        note(f"note: {remark}")
    for example in omissions.examples():
        note(f"warning: {example}")
    if rejected:
        _write(rejected, Omission._fields, omissions.faults)
    if not rows:
        raise InputError("empty", f"{suite} holds no problem that can be read")
    _write(output, columns, ([row.get(name) for name in columns] for row in rows))
    if as_json:
        dropped = {"dropped_rows": omissions.rows, "dropped_answers": omissions.answers}
        print_json({"rows": len(rows), "rows_in_file": len(rows) + omissions.rows.total(), **dropped})
        return
    print(f"{output}: {len(rows):,} problems; {omissions.rows.total():,} could not be read")
    for cause, count in commonest(omissions.rows):
        print(f"  {count:,}: {cause}")
    answered = sum(bool(row.get("antiderivative") or row.get("value")) for row in rows)
    print(f"{answered:,} of them have an answer; {omissions.answers.total():,} answers could not be read")
    for cause, count in commonest(omissions.answers):
        print(f"  {count:,}: {cause}")


def _check_outputs(suite: Path, outputs: Sequence[Path], overwrite: bool) -> None:
    if len({path.resolve() for path in (suite, *outputs)}) <= len(outputs):
        raise InputError("bad_option", "the suite, --output and --rejected must be different files")
    for path in outputs:
        if path.suffix.lower() != ".csv" or path.is_dir():
            raise InputError("bad_option", f"the output must be a file whose name ends in .csv, not {path}")
        if path.exists() and not overwrite:
            raise InputError("output_exists", f"{path} exists: pass --overwrite to replace it")


def _write(path: Path, headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    from symint.jobs.spreadsheets.writing import write_delimited

    make_folder(path.parent)
    with atomic_file(path) as temporary:
        write_delimited(temporary, headings, rows, ",")
