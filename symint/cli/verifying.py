"""`symint verify`."""

import io
import sys
from typing import Any, BinaryIO

import click

import symint
from symint.cli.batching import encoding_option
from symint.cli.integrating import claim_options, convention_option, over_option, print_conditions, with_limits
from symint.cli.support import TAKES_EXPRESSIONS, Status, json_flag, not_a_flag, note, note_warnings, print_json
from symint.errors import InputError
from symint.presenting.hints.letters import is_a_constant
from symint.presenting.result import INCOMPLETE


def _not_flags(context: click.Context, parameter: click.Parameter, texts: tuple[str, ...]) -> list[str]:
    return [not_a_flag(context, parameter, text) for text in texts]


@click.command(context_settings=TAKES_EXPRESSIONS)
@click.argument("integrand", callback=not_a_flag)
@click.argument("candidates", metavar="CANDIDATE...", nargs=-1, callback=_not_flags)
@click.option(
    "--answers",
    type=click.File("rb"),
    metavar="FILE",
    help="Candidates, one on each line. - is standard input.",
)
@encoding_option
@click.option("--hints/--no-hints", default=True, help="Say why a wrong answer is wrong, which takes longer.")
@json_flag
@claim_options
@convention_option("principal")
@over_option
def verify(
    integrand: str, candidates: list[str], answers: BinaryIO | None, encoding: str | None, as_json: bool, **options: Any
) -> None:
    """Check anyone's antiderivatives, or values of a definite integral. Several get a line each, in order."""
    is_single = len(candidates) == 1 and not answers
    if not (candidates or answers):
        raise click.UsageError("Missing argument 'CANDIDATE'.", click.get_current_context())
    try:
        verifications = symint.verify_many(
            integrand, [*candidates, *_lines_of(answers, encoding)], **with_limits(options)
        )
        if is_single and verifications[0].error:
            raise InputError(**verifications[0].error)
    except InputError as error:
        if as_json:
            print_json({"error": error.to_dict()})
        raise
    for verification in verifications:
        if as_json:
            print_json(verification.to_dict())
        elif is_single:
            _print_verification(verification)
        else:
            print(_on_one_line(verification))
    sys.exit(Status.DONE if all(verifications) else Status.NO_ANSWER)


def _lines_of(file: BinaryIO | None, encoding: str | None) -> list[str]:
    """A blank line is an answer that is missing, unless only blank lines follow it."""
    if file is None:
        return []
    from symint.jobs.spreadsheets.text import decode

    if not (text := decode("the file of answers", io.BytesIO(file.read()), encoding).read().rstrip()):
        raise InputError("empty", "the file of answers holds none")
    return [line.rstrip("\n") for line in io.StringIO(text, newline=None)]


def _verdict_with_witness(verification: symint.Verification) -> str:
    """A sampled value of the constant of integration would only puzzle, where a hint says what is wrong."""
    point = verification.witness or {}
    if verification.hint and any(map(is_a_constant, point)):
        return verification.verdict
    witness = ", ".join(f"{name} = {value}" for name, value in point.items())
    return f"{verification.verdict} at {witness}" if witness else verification.verdict


def _print_verification(verification: symint.Verification) -> None:
    print(_verdict_with_witness(verification))
    print_conditions(verification.conditions)
    if verification.hint:
        note(f"hint: {verification.hint}")
    note_warnings(verification.warnings)
    if not verification.complete:
        note(INCOMPLETE)


def _on_one_line(verification: symint.Verification) -> str:
    parts = [
        _verdict_with_witness(verification),
        verification.error and f"error: {InputError(**verification.error)}",
        verification.conditions and f"provided that {' and '.join(verification.conditions)}",
        verification.hint and f"hint: {verification.hint}",
        *(f"warning: {each['message']}" for each in verification.warnings),
        None if verification.complete else INCOMPLETE,
    ]
    return " ".join("; ".join(str(part) for part in parts if part).split())
