"""`symint attention`."""

from pathlib import Path

import click

from symint.cli.support import PATH, TAKES_EXPRESSIONS, make_folder, not_a_flag, require_extra


@click.command(context_settings=TAKES_EXPRESSIONS)
@click.argument("first", metavar="EXPR", callback=not_a_flag)
@click.argument("second", metavar="[EXPR2]", default="", callback=not_a_flag)
@click.option("--model", required=True, metavar="NAME", help="Such as transformer-string-polish.")
@click.option("--models", default="paper", metavar="SET|DIR", help="A shipped set or a folder.")
@click.option("--variable", metavar="X")
@click.option("--output", required=True, type=PATH, metavar="DIR", help="For the pictures and their numbers.")
def attention(first: str, second: str, model: str, models: str, variable: str | None, output: Path) -> None:
    """Draw where a model looks as it integrates EXPR, and how that differs for EXPR2."""
    require_extra("report")
    from symint.engine.proposers import local_ensemble
    from symint.files import write_document
    from symint.learning.analysis.attention import study_attention
    from symint.learning.analysis.attention_figures import draw_attention
    from symint.learning.analysis.pictures import save_picture
    from symint.models.folders import ModelSet

    local_ensemble(models).choose(model)
    study = study_attention(ModelSet.open(models).models[model], [first, second] if second else [first], variable)
    write_document(numbers := make_folder(output) / "attention.json", "attention", 1, study)
    print(numbers)
    for name, figure in draw_attention(study).items():
        save_picture(figure, path := output / f"{name}.png")
        print(path)
