"""Generate a corpus, train a model and evaluate it, from Python. These need the `train` extra, and start no Ray."""

from collections.abc import Callable, Iterable
from dataclasses import fields
from pathlib import Path
from typing import Any, Literal

from symint.engine.options import DEFAULT_TIMEOUT, Options
from symint.errors import InputError
from symint.jobs.spreadsheets.table import Wanted
from symint.learning.analysis import evaluation
from symint.learning.analysis.evaluation import Evaluation
from symint.learning.analysis.questions import groups_of, read_examination
from symint.learning.corpus.generate import generate_corpus
from symint.learning.corpus.generators import CORPORA
from symint.learning.corpus.storage import Manifest
from symint.learning.training.loop import Epoch
from symint.learning.training.plans import make_plan, material_for
from symint.learning.training.run import train_model
from symint.learning.training.settings import check_model, defaults_of
from symint.models.networks import Network, Shape, padding_bias, register
from symint.models.variants import POLICY
from symint.solving.search.quick import antiderivative

__all__ = ["Epoch", "Network", "Shape", "evaluate", "generate", "padding_bias", "register", "train"]


def generate(
    output: str | Path,
    *,
    corpus: Literal["paper", "general", "wide", "expanded", "long"] = "paper",
    pairs: int | None = None,
    max_factors: int | None = None,
    imported: str | Path | None = None,
    exclude: Iterable[str | Path] = (),
    seed: int = 0,
    test_share: float | None = None,
    encoding: str | None = None,
) -> Manifest:
    """Writes a corpus, as `symint generate` does. `imported` is its `--from`."""
    if corpus not in CORPORA:
        raise InputError("bad_option", f"corpus must be one of {', '.join(CORPORA)}, not {corpus!r}")
    return generate_corpus(
        output,
        imported=Path(imported) if imported else None,
        solve=None if corpus == "paper" else antiderivative,
        corpus=corpus,
        exclude=[Path(each) for each in ([exclude] if isinstance(exclude, str | Path) else exclude)],
        seed=seed,
        test_share=test_share,
        encoding=encoding,
        max_factors=max_factors,
        pairs=pairs,
    )


def train(
    data: str | Path,
    model: str,
    output: str | Path,
    *,
    start_from: str | Path | None = None,
    overwrite: bool = False,
    on_epoch: Callable[[Epoch], None] = lambda _: None,
    **settings: Any,
) -> dict[str, Any]:
    """Trains one model into the set `output`, as `symint train` does, and returns its card.

    `settings` are such as `epochs` and `width`. The same call with more epochs goes on from the checkpoint.
    """
    check_model(POLICY if model == POLICY else "integration", model)
    known = [item.name for item in fields(defaults_of(model))]
    if unknown := sorted(settings.keys() - known):
        raise InputError("bad_option", f"there is no setting {unknown[0]!r}; the names are {', '.join(known)}")
    plan = make_plan(model, data, settings, start_from=start_from)
    return train_model(material_for(model, data), Path(output), plan, overwrite=overwrite, on_epoch=on_epoch).card


def evaluate(
    problems: str | Path,
    models: str | Path,
    *,
    rows: int | None = None,
    seed: int = 0,
    timeout: float = DEFAULT_TIMEOUT,
    trained_on: str | Path | None = None,
) -> Evaluation:
    """Scores the set's models, and no other source, on a file or on a corpus's test split. The result is what
    `symint evaluate --json` prints: `result["models"]` has each model's score, and then that of all together."""
    options = Options.checked(
        timeout=timeout, using=None, models=models, model=None, beam=None, strategy="first", assume=None
    )
    examination = read_examination(str(problems), Wanted(), None, answered=False, rows=rows, seed=seed)
    groups = groups_of(examination.questions, (trained_on and str(trained_on)) or None)
    return evaluation.evaluate(examination, options, (), (), groups, lambda _: None, models_only=True)
