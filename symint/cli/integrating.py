"""`symint integrate` and `verify`."""

import re
from typing import Annotated

import typer

import symint
from symint.cli.support import Json, Status, note, note_input_error, note_warnings, print_json
from symint.integration.options import DEFAULT_TIMEOUT, SOURCES

Variable = Annotated[str | None, typer.Option(help="Default: x if it occurs, else the only symbol.", metavar="X")]
Timeout = Annotated[float, typer.Option(help="Seconds of work, not counting loading.", metavar="SECONDS")]
Assume = Annotated[list[str] | None, typer.Option(help="An inequality such as 'a > 0'. Repeatable.", metavar="BOUND")]

_EXIT = {"solved": Status.DONE, "invalid": Status.BAD_INPUT, "error": Status.FAILURE}


def _not_a_flag(context: typer.Context, text: str) -> str:
    """Unknown options reach the arguments, so that `-cos(x)` can. A misspelt flag must not be integrated."""
    if text == "-h":
        print(context.get_help())
        raise typer.Exit
    if re.fullmatch(r"--[a-z][a-z-]+(=.*)?", text):
        context.fail(f"No such option: {text}")
    return text


def integrate(
    expression: Annotated[
        str, typer.Argument(metavar="EXPR", callback=_not_a_flag, help="The integrand, such as 'x e^x'.")
    ],
    variable: Variable = None,
    as_json: Json = False,
    latex: Annotated[bool, typer.Option("--latex", help="Print the answer as LaTeX.")] = False,
    steps: Annotated[bool, typer.Option("--steps", help="Also say how the answer was found and checked.")] = False,
    timeout: Timeout = DEFAULT_TIMEOUT,
    using: Annotated[list[str] | None, typer.Option(help=f"Sources, from {','.join(SOURCES)}.", metavar="A,B")] = None,
    models: Annotated[str | None, typer.Option(help="A shipped set or a folder.", metavar="SET")] = None,
    model: Annotated[str | None, typer.Option(help="Ask only this model.", metavar="NAME")] = None,
    beam: Annotated[
        int | None, typer.Option(help="Candidates for each model. Default: as needed.", metavar="N")
    ] = None,
    strategy: Annotated[str, typer.Option(help="Stop at the first answer, or ask all.", metavar="first|all")] = "first",
    assume: Assume = None,
) -> None:
    """Find a verified antiderivative."""
    (result,) = symint.integrate_many(
        [expression],
        variable,
        timeout=timeout,
        using=using or None,
        models=models,
        model=model,
        beam=beam,
        strategy=strategy,
        assume=_split(assume),
    )
    if as_json:
        print_json(result.to_dict())
    elif result.status == "solved":
        if steps:
            _print_account(result)
        print(result.latex if latex else result.antiderivative)
        _print_conditions(result.conditions)
    elif not result.error:
        reason = f" in {timeout:g} s" if result.status == "timeout" else "; one may still exist"
        note(f"found no antiderivative of {result.integrand}{reason}")
    if result.error:
        note_input_error(symint.InputError(**result.error), expression)
    if not as_json:
        note_warnings(result.warnings)
    raise typer.Exit(_EXIT.get(result.status, Status.NO_ANSWER))


def verify(
    integrand: Annotated[str, typer.Argument(metavar="INTEGRAND", callback=_not_a_flag)],
    candidate: Annotated[str, typer.Argument(metavar="CANDIDATE", callback=_not_a_flag)],
    variable: Variable = None,
    as_json: Json = False,
    timeout: Timeout = DEFAULT_TIMEOUT,
    assume: Assume = None,
) -> None:
    """Check anyone's antiderivative."""
    try:
        verification = symint.verify(integrand, candidate, variable, timeout=timeout, assume=_split(assume))
    except symint.InputError as error:
        if as_json:
            print_json({"error": error.to_dict()})
        raise
    if as_json:
        print_json(verification.to_dict())
    else:
        witness = ", ".join(f"{name} = {value}" for name, value in (verification.witness or {}).items())
        print(f"{verification.verdict} at {witness}" if witness else verification.verdict)
        _print_conditions(verification.conditions)
        note_warnings(verification.warnings)
    raise typer.Exit(Status.DONE if verification else Status.NO_ANSWER)


def _split(assume: list[str] | None) -> list[str]:
    """`--assume 'a > 0, b > 0'` is two assumptions; a comma inside parentheses divides nothing."""
    return [part for text in assume or () for part in re.split(r",(?![^(]*\))", text)]


def _print_conditions(conditions: list[str]) -> None:
    if conditions:
        print(f"provided that {' and '.join(conditions)}")


def _print_account(result: symint.Result) -> None:
    finders = [
        candidate["model"] for candidate in result.candidates if candidate["expression"] == result.antiderivative
    ]
    checks = {"proved": "proved by exact algebra", "numeric": "checked to 60 digits in ball arithmetic"}
    print(f"read as: {result.integrand}, in {result.variable}")
    print(f"proposed whole by: {', '.join(finders) or result.source}")
    print(f"its derivative is the integrand: {checks[str(result.verification)]}")
