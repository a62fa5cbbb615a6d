"""The report: one HTML page that loads nothing, with its pictures and numbers also in files beside it."""

import base64
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import jinja2
from matplotlib.figure import Figure

from symint.errors import InputError
from symint.files import atomic_file, write_document
from symint.learning.analysis import arithmetic_report, published
from symint.learning.analysis import integration_grids as grids
from symint.learning.analysis.arithmetic_scores import Score
from symint.learning.analysis.attention import study_attention
from symint.learning.analysis.attention_figures import draw_attention
from symint.learning.analysis.coverage import coverage_grid
from symint.learning.analysis.evaluation import FORMAT_VERSION, Evaluation
from symint.learning.analysis.findings import findings_on_attention, findings_on_mistakes
from symint.learning.analysis.grids import Grid
from symint.learning.analysis.integration_figures import draw_accuracy, draw_mistakes, draw_overlap
from symint.learning.analysis.pictures import save_picture
from symint.learning.analysis.rounds import draw_rounds, rounds_grid
from symint.learning.iteration.ledger import Round
from symint.models.folders import ModelSet
from symint.models.model import Codec
from symint.version import __version__

PAGE = "report.html"
LISTED_MISTAKES = 40


def write_report(
    folder: Path,
    evaluation: Evaluation,
    models: ModelSet[Codec],
    arithmetic: Sequence[Score],
    rounds: Sequence[Round] = (),
) -> Path:
    studies = []
    for name in filter(published.ATTENTION.get, models.models):
        with suppress(InputError):  # a model from another corpus may lack these tokens
            studies.append(study_attention(models.models[name], published.ATTENTION[name]))
    findings = [*findings_on_mistakes(evaluation), *findings_on_attention(studies)]

    def picture(name: str, figure: Figure) -> Mapping[str, str]:
        return {"name": name, "png": base64.b64encode(save_picture(figure, folder / f"{name}.png")).decode()}

    sections: dict[str, list[Any]] = {
        "Accuracy and time": [
            coverage_grid(evaluation),
            picture("accuracy", draw_accuracy(evaluation)),
            *(
                grid(evaluation)
                for grid in (grids.models_grid, grids.sources_grid, grids.groups_grid, grids.peers_grid)
            ),
            grids.parts_grid(evaluation["parts"]),
            grids.ablation_grid(evaluation),
        ],
        "Learning": [picture("rounds", draw_rounds(rounds)), rounds_grid(rounds)] if rounds else [],
        "Findings": [grids.findings_grid(findings)],
        "Mistakes": [
            picture("overlap", draw_overlap(evaluation)),
            grids.overlap_grid(evaluation),
            picture("mistakes", draw_mistakes(evaluation)),
            grids.kinds_grid(evaluation),
            _listed_mistakes(evaluation),
        ],
        "Attention": [
            picture(f"{study['model']}-{name}", figure)
            for study in studies
            for name, figure in draw_attention(study).items()
        ],
        "Arithmetic": [
            picture("arithmetic", arithmetic_report.draw_figure(arithmetic)),
            *arithmetic_report.arithmetic_grids(arithmetic),
        ],
    }
    numbers = {**evaluation, "findings": [finding._asdict() for finding in findings], "attention": studies}
    write_document(folder / "integration.json", "evaluation", FORMAT_VERSION, numbers)
    template = jinja2.Template(Path(__file__).with_name(f"{PAGE}.jinja").read_text("utf-8"), autoescape=True)
    problems = min(score["problems"] for score in arithmetic)
    page = template.render(evaluation=evaluation, sections=sections, version=__version__, arithmetic_problems=problems)
    with atomic_file(folder / PAGE) as temporary:
        temporary.write_text(page, encoding="utf-8", errors="replace")
    return folder / PAGE


def _listed_mistakes(evaluation: Evaluation) -> Grid:
    made = [mistake for mistake in evaluation["mistakes"] if mistake["kind"] != "not read"]
    shown = made[:: -(-len(made) // LISTED_MISTAKES) or 1]
    rows = [[each["model"], each["integrand"][:200], (each["proposed"] or "")[:200], each["kind"]] for each in shown]
    note = f"{len(shown):,} of {len(made):,}. All are in integration.json."
    return Grid("What the models wrote", ["model", "integrand", "proposed, and refused", "kind"], rows, note)
