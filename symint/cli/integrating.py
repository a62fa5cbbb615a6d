"""`symint integrate` and `transform`, and the options that other commands share with them."""

import re
import sys
import textwrap
from collections.abc import Callable
from typing import Any

import click

import symint
from symint.cli.support import (
    TAKES_EXPRESSIONS,
    Status,
    json_flag,
    not_a_flag,
    note,
    note_input_error,
    note_warnings,
    print_json,
)
from symint.engine.options import DEFAULT_DIGITS, DEFAULT_TIMEOUT, SOURCES
from symint.errors import InputError
from symint.presenting.classroom.blackboard import on_the_board
from symint.presenting.result import ANSWERED
from symint.presenting.steps import equation_of, is_remark, steps_in_latex

_EXIT = {**dict.fromkeys(ANSWERED, Status.DONE), "invalid": Status.BAD_INPUT, "error": Status.FAILURE}
_DERIVATIVE_CHECKS = {
    "proved": "its derivative is the integrand: proved by exact algebra",
    "numeric": "its derivative is the integrand: checked to 60 digits in ball arithmetic",
}
_VALUE_CHECKS = {
    "proved": "proved: each step was decided exactly",
    "numeric": "confirmed to 25 digits by quadrature",
    "recognised": "not proved: it was guessed from digits, and numerical integration confirms twice as many",
}


def _split(_context: click.Context, _parameter: click.Parameter, texts: tuple[str, ...]) -> list[str]:
    """`--assume 'a > 0, b > 0'` is two assumptions; a comma inside parentheses divides nothing."""
    return [part for text in texts for part in re.split(r",(?![^(]*\))", text)]


def convention_option(default: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    help_text = "Under textbook, odd roots are real, and an answer may be rounded or hold for x > 0 alone."
    return click.option("--convention", default=default, metavar="principal|textbook", help=help_text)


_variable = click.option("--variable", metavar="X", help="Default: x if it occurs, else the only symbol.")
_timeout = click.option("--timeout", default=DEFAULT_TIMEOUT, metavar="SECONDS", help="Loading is not counted.")
_assume = click.option(
    "--assume", multiple=True, callback=_split, metavar="FACT", help="Such as 'a > 0' or 'n integer'. Repeatable."
)
_symbols = click.option("--symbols", multiple=True, metavar="A,B", help="Names to read as plain symbols, such as e,RC.")
_functions = click.option("--functions", multiple=True, metavar="F,G", help="Names of unknown functions.")
_lower = click.option("--from", "lower", metavar="A", help="The lower limit, such as 0 or -oo.")
_upper = click.option("--to", "upper", metavar="B", help="The upper limit.")
over_option = click.option(
    "--over", multiple=True, metavar="INEQUALITY", help="Bounds a region, with --variable x,y. Repeatable."
)
_principal_value = click.option("--principal-value", is_flag=True, help="Take Cauchy's principal value.")
_ENGINE_OPTIONS = (
    _variable,
    _lower,
    _upper,
    click.option("--digits", default=DEFAULT_DIGITS, metavar="N", help="Of a definite integral's decimal."),
    _principal_value,
    _timeout,
    click.option(
        "--using",
        multiple=True,
        callback=lambda _context, _parameter, names: names or None,
        metavar="A,B",
        help=f"Sources, from {','.join(SOURCES)}. Default: all.",
    ),
    click.option("--models", metavar="SET", help="A shipped set or a folder."),
    click.option("--model", metavar="NAME", help="Ask only this model."),
    click.option("--beam", type=int, metavar="N", help="Candidates for each model. Default: as many as needed."),
    click.option("--strategy", default="first", metavar="first|all", help="Stop at the first answer, or ask all."),
    click.option("--steps", is_flag=True, help="Prefer the methods of a calculus course, and show the working."),
    click.option("--method", metavar="NAME", help="The method to start with, such as parts or substitution."),
    click.option("--notation", default="sympy", metavar="sympy|textbook", help="A textbook has ln|x|, arctan and + C."),
    convention_option("principal"),
    _assume,
    _symbols,
    _functions,
)


def engine_options(command: Callable[..., None]) -> Callable[..., None]:
    """The options of `symint.integrate`, as flags."""
    for option in reversed(_ENGINE_OPTIONS):
        command = option(command)
    return command


def claim_options(command: Callable[..., None]) -> Callable[..., None]:
    """The options of `symint.verify`, as flags."""
    for option in reversed((_variable, _lower, _upper, _principal_value, _timeout, _assume, _symbols, _functions)):
        command = option(command)
    return command


def take_limits(options: dict[str, Any]) -> tuple[str, str] | None:
    """Removes `--from` and `--to` from the options."""
    lower, upper = options.pop("lower"), options.pop("upper")
    if (lower is None) != (upper is None):
        raise InputError("bad_limits", "--from and --to go together")
    return None if lower is None else (lower, upper)


def with_limits(options: dict[str, Any]) -> dict[str, Any]:
    limits, options["over"] = take_limits(options), options["over"] or None
    return options | {"variable": (options["variable"], *limits)} if limits else options


@click.command(context_settings=TAKES_EXPRESSIONS)
@click.argument("expression", metavar="EXPR", callback=not_a_flag)
@json_flag
@click.option("--latex", is_flag=True, help="Print the answer, and any steps, as LaTeX.")
@engine_options
@over_option
def integrate(expression: str, as_json: bool, latex: bool, **options: Any) -> None:
    """Find a verified antiderivative of EXPR, such as 'x e^x', or its integral between limits."""
    (result,) = symint.integrate_many([expression], **with_limits(options))
    steps = options["steps"] or options["method"]
    if as_json:
        print_json(result.to_dict())
    elif result.status in ANSWERED:
        if steps:
            _print_account(result, latex, options["notation"])
        _print_answer(result, latex)
        print_conditions(result.conditions)
        if result.elementary is False:
            note(f"{result.integrand} has no elementary antiderivative")
    elif result.elementary is False:
        if steps:
            _print_account(result, latex, options["notation"])
        note(
            f"{result.integrand} has no elementary antiderivative; for its integral between limits, add --from A --to B"
        )
    elif not result.error:
        reason = f" in {options['timeout']:g} s" if result.status == "timeout" else "; one may still exist"
        note(
            f"found no {'value for the integral' if result.limits else 'antiderivative'} of {result.integrand}{reason}"
        )
    if result.error:
        note_input_error(InputError(**result.error), expression)
    if not as_json:
        note_warnings(result.warnings)
        for caveat in result.caveats:
            note(caveat)
    sys.exit(_EXIT.get(result.status, Status.NO_ANSWER))


@click.command(context_settings=TAKES_EXPRESSIONS)
@click.argument("kind", callback=not_a_flag)
@click.argument("expression", callback=not_a_flag)
@click.option("--variable", metavar="T", help="Default: the kind's usual one, such as t for laplace.")
@click.option("--to", metavar="S", help="The new variable. Default: the kind's usual one, such as s for laplace.")
@json_flag
@click.option("--latex", is_flag=True, help="Print the answer as LaTeX.")
@_timeout
@_assume
@_symbols
@_functions
def transform(kind: str, expression: str, as_json: bool, latex: bool, **options: Any) -> None:
    """Find a verified transform of EXPRESSION. KIND is laplace, fourier, mellin, inverse_laplace or inverse_fourier."""
    try:
        result = symint.transform(kind, expression, **options)
    except InputError as error:
        if as_json:
            print_json({"error": error.to_dict()})
        raise
    if as_json:
        print_json(result.to_dict())
    else:
        if result.status == "solved":
            _print_answer(result, latex)
            print_conditions(result.conditions)
        else:
            reason = f" in {options['timeout']:g} s" if result.status == "timeout" else "; one may still exist"
            note(f"found no transform of {result.integrand}{reason}")
        note_warnings(result.warnings)
        for caveat in result.caveats:
            note(caveat)
    sys.exit(_EXIT.get(result.status, Status.NO_ANSWER))


def _print_answer(result: symint.Result, latex: bool) -> None:
    """The first line is the answer alone."""
    if result.status == "diverges":
        print(result.status)
    elif result.status == "approximate":
        print(result.latex if latex else result.decimal)
        note(f"found no closed form: these digits are from {result.quadrature} quadrature")
    else:
        print(result.latex if latex else result.as_written)
        if result.adds_decimal and not latex:
            print(f"about {result.decimal}")


def print_conditions(conditions: list[str]) -> None:
    if conditions:
        print(f"provided that {' and '.join(conditions)}")


def _print_account(result: symint.Result, latex: bool, notation: str) -> None:
    if latex:
        print(steps_in_latex(result.steps))
        return
    finders = [each["model"] for each in result.candidates if each["expression"] == result.antiderivative]
    ranges = [f"{name} from {low} to {high}" for name, low, high in result.limits or ()]
    print(f"read as: {result.integrand}, in {', then '.join(ranges) or result.variable}")
    reached: dict[int | None, str] = {}  # the last line at each depth
    for count, step in enumerate(result.steps, 1):
        names = f" ({', '.join(finders)})" if step["source"] in ("models", "fit") and finders else ""
        lines = [f"{count}. {step['rule']}{names}"]
        if not is_remark(step):
            goes_on = "depth" in step and reached.get(step["depth"]) == step["before"] and step["after"] != "diverges"
            lines.append(f"   = {step['after']}" if goes_on else f"   {equation_of(step)}")
        reached[step.get("depth")] = step["after"]
        lines += [f"   | {line['text']}" for line in step.get("working", ())]
        if notation == "textbook" and (sys.stdout.encoding or "").lower().startswith("utf"):
            lines[1:] = [on_the_board(line, hides_substitutions=not result.limits) for line in lines[1:]]
        print(textwrap.indent("\n".join(lines), "   " * step.get("depth", 0)))
    if result.verification:
        print((_VALUE_CHECKS if result.limits else _DERIVATIVE_CHECKS)[result.verification])
