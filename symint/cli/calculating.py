"""`symint calculate`."""

import sys
from typing import Any

import click

import symint
from symint.calculator.combiners import COMBINERS
from symint.calculator.options import SAMPLES
from symint.cli.support import TAKES_EXPRESSIONS, Status, json_flag, not_a_flag, note, note_input_error, print_json


@click.command(context_settings=TAKES_EXPRESSIONS)
@click.argument("expression", metavar="EXPR", callback=not_a_flag)
@json_flag
@click.option("--unchecked", is_flag=True, help="The paper's system, which may err or halt.")
@click.option("--samples", default=SAMPLES, metavar="N", help="Unchecked: rewrites drawn for each step.")
@click.option("--combiner", type=click.Choice(list(COMBINERS)), default="filter-first", help="Unchecked.")
@click.option("--seed", default=0, help="Of the samples and the position labels.")
@click.option("--models", metavar="DIR", help="A folder of solvers. Default: the shipped ones.")
@click.option("--model", metavar="NAME", help="Which of them to ask.")
def calculate(expression: str, as_json: bool, unchecked: bool, **options: Any) -> None:
    """Work out EXPR, such as '((21-6)*2)', step by step. The last line is the value."""
    try:
        calculation = symint.calculate(expression, checked=not unchecked, working=not as_json, **options)
    except symint.InputError as error:
        if as_json:
            print_json({"error": error.to_dict()})
        note_input_error(error, expression)
        sys.exit(Status.BAD_INPUT)
    if as_json:
        print_json(calculation.to_dict())
    else:
        for step in calculation.steps:
            print(f"{step['before']}    [{step['rule']}: {step['source']}]")
        if calculation.value is None:
            left = calculation.steps[-1]["after"] if calculation.steps else expression
            note(f"halted at {left}: the combiner found no rewrite to apply")
        else:
            print(calculation.decimal or calculation.value)
    sys.exit(Status.DONE if calculation.status == "solved" else Status.NO_ANSWER)
