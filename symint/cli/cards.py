"""`symint models`."""

import click

from symint.cli.support import json_flag, print_json, task_option


@click.command()
@task_option
@click.option("--models", metavar="SET", help="A shipped set or a folder. Default: all shipped sets.")
@json_flag
def models(task: str, models: str | None, as_json: bool) -> None:
    """List the models and their cards."""
    from symint.calculator.solvers import open_solvers
    from symint.models.folders import ModelSet, shipped_sets

    sets = (
        [open_solvers(models)] if task == "arithmetic" else map(ModelSet.open, [models] if models else shipped_sets())
    )
    cards = [card for model_set in sets for card in model_set.cards()]
    if as_json:
        print_json(cards)
        return
    width = max(len(card["model_set"]) for card in cards)
    print(f"{'set':{width}}  {'model':26}  parameters      pairs  seed  minutes  validation     test")
    for card in cards:
        data, scores = card["data"], card["scores"]
        test = "-" if scores["test_accuracy"] is None else f"{scores['test_accuracy']:.2%}"
        print(
            f"{card['model_set']:{width}}  {card['name']:26}  {card['parameters']:10,}"
            f"  {data['training_pairs'] + data['validation_pairs']:9,}  {card['settings']['seed']:4}"
            f"  {card['training']['seconds'] / 60:7.1f}  {scores['validation_accuracy']:10.2%}  {test:>7}"
        )
