"""`symint models`."""

import click

from symint.cli.support import json_flag, print_json


@click.command()
@click.option("--models", metavar="SET", help="A shipped set or a folder. Default: all shipped sets.")
@json_flag
def models(models: str | None, as_json: bool) -> None:
    """List the models and their cards."""
    from symint.neural.folders import ModelSet, shipped_sets

    sets = [ModelSet.open(where) for where in ([models] if models else shipped_sets())]
    cards = [
        {"model_set": model_set.label, "name": name, **folder.card}
        for model_set in sets
        for name, folder in model_set.models.items()
    ]
    if as_json:
        print_json(cards)
        return
    width = max(len(card["model_set"]) for card in cards)
    print(f"{'set':{width}}  {'model':26}  parameters  pairs  seed  minutes  validation     test")
    for card in cards:
        data, scores = card["data"], card["scores"]
        test = "-" if scores["test_accuracy"] is None else f"{scores['test_accuracy']:.2%}"
        print(
            f"{card['model_set']:{width}}  {card['name']:26}  {card['parameters']:10,}"
            f"  {data['training_pairs'] + data['validation_pairs']:5,}  {card['settings']['seed']:4}"
            f"  {card['training']['seconds'] / 60:7.1f}  {scores['validation_accuracy']:10.2%}  {test:>7}"
        )
