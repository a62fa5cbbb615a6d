"""An answer key, as LaTeX, Markdown or HTML. Formulas are symint's own, and any text of the user's is escaped."""

import html
import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from symint.budget import OutOfTimeError
from symint.engine.options import Options
from symint.engine.views import typeset
from symint.errors import InputError
from symint.presenting.result import Step, caveats_of
from symint.presenting.steps import escaped, formulas_of, steps_in_latex

TITLE = "Answer key"


class Item(NamedTuple):
    """One problem. If it could not be read, it has its text in place of a formula."""

    formula: str | None
    text: str | None
    remarks: list[str]
    steps: list[Step]


def write_key(path: Path, ending: str, results: Iterable[tuple[Mapping[str, Any], Options]]) -> None:
    """Writes the key. Each result comes with the options under which its row was read."""
    with path.open("w", encoding="utf-8", errors="backslashreplace") as file:
        file.writelines(f"{line}\n" for line in WRITERS[ending](_item(result, options) for result, options in results))


def _item(result: Mapping[str, Any], options: Options) -> Item:
    status, remarks = result["status"], [each["message"] for each in result["warnings"]]
    if result["error"] or not result["integrand"]:
        return Item(None, result["input"], [result["error"]["message"] if result["error"] else status], [])
    over = tuple(map(tuple, result["limits"])) if result.get("limits") else result["variable"]
    try:
        reading = typeset(
            result["integrand"], over, options.symbols, options.functions, result["conditions"], options.notation
        )
    except InputError as error:
        return Item(None, result["input"], [error.message], [])
    except OutOfTimeError:
        return Item(None, result["input"], ["it could not be typeset in time"], [])
    right = {"solved": f" = {result['latex']}", "approximate": rf" \approx {result['latex']}"}.get(status, "")
    conditions = "".join(rf", \quad {each}" for each in reading["relations_latex"])
    if result.get("elementary") is False:
        remarks.append("it has no elementary antiderivative")
    elif not right and status != "diverges":
        remarks.append("no answer was found")
    remarks += caveats_of(result)
    steps = result["steps"] if options.shows_steps else []
    return Item(reading["integral_latex"] + right + conditions, None, remarks, steps)


def _ascii(text: str) -> str:
    """pdfLaTeX stops at a character that it has no glyph for."""
    return escaped(" ".join(text.split()).encode("ascii", "backslashreplace").decode().replace("\0", ""))


def _latex(items: Iterable[Item]) -> Iterator[str]:
    yield from (r"\documentclass{article}", r"\usepackage[T1]{fontenc}", r"\usepackage[fleqn]{amsmath}")
    yield from (r"\usepackage[margin=2cm]{geometry}", r"\allowdisplaybreaks", r"\begin{document}")
    yield from (rf"\section*{{{TITLE}}}", r"\begin{enumerate}")
    for formula, text, remarks, steps in items:
        yield rf"\item $\displaystyle {formula}$" if formula else rf"\item \texttt{{{_ascii(text or '')}}}"
        yield from (rf"\par\emph{{{_ascii(each)}}}" for each in remarks)
        yield from [steps_in_latex(steps)] if steps else ()
    yield from (r"\end{enumerate}", r"\end{document}")


def _plain(text: str) -> str:
    """Escapes text for Markdown. A numeric reference is never markup, nor the start of a formula."""
    return re.sub(r"[^\w ,]|_", lambda match: f"&#{ord(match[0])};", " ".join(text.split()))


def _markdown(items: Iterable[Item]) -> Iterator[str]:
    yield f"# {TITLE}"
    for count, (formula, text, remarks, steps) in enumerate(items, 1):
        yield f"\n## {count}\n"
        yield f"$$\n{formula}\n$$" if formula else _plain(text or "")
        yield from (f"\n*{_plain(each)}*" for each in remarks)
        yield from [""] if steps else ()
        for step in steps:
            formulas = "; ".join(f"${each}$" for each in formulas_of(step))
            yield f"{'  ' * step.get('depth', 0)}- **{_plain(step['rule'])}** {formulas}"


def _math(latex: str) -> str:
    return f'<div class="math">{html.escape(latex)}</div>'


def _katex() -> Iterator[str]:
    """The page's own copy, with its fonts, so that the file needs nothing else."""
    folder = files("symint") / "serving" / "page" / "katex"

    def embedded(match: re.Match[str]) -> str:
        return f"src:url(data:font/woff2;base64,{b64encode((folder / match[1]).read_bytes()).decode()})"

    style = re.sub(r"src:url\(([^)]*woff2)\)[^}]*", embedded, (folder / "katex.min.css").read_text("utf-8"))
    yield f"<style>{style}</style><script>{(folder / 'katex.min.js').read_text('utf-8')}</script>"


def _html(items: Iterable[Item]) -> Iterator[str]:
    yield f'<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>{TITLE}</title>'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield "<style>body { max-width: 50rem; margin: auto; padding: 1rem; font-family: Georgia, serif }"
    yield "li { margin: 1rem 0; break-inside: avoid } .math { padding: 0.3rem 0; overflow: auto hidden }</style>"
    yield from _katex()
    yield f"<main><h1>{TITLE}</h1><ol>"
    for formula, text, remarks, steps in items:
        yield f"<li>{_math(formula)}" if formula else f"<li><code>{html.escape(text or '')}</code>"
        yield from (f"<p><em>{html.escape(each)}</em></p>" for each in remarks)
        for step in steps:
            yield f'<div style="margin-left: {1.5 * (step.get("depth", 0) + 1)}rem"><b>{html.escape(step["rule"])}</b>'
            yield from (*map(_math, formulas_of(step)), "</div>")
    yield '</ol></main><script>for (const each of document.querySelectorAll(".math"))'
    yield r'  katex.render("\\displaystyle " + each.textContent, each, { throwOnError: false, strict: "ignore" });'
    yield "</script>"


WRITERS: dict[str, Callable[[Iterable[Item]], Iterator[str]]] = {".tex": _latex, ".md": _markdown, ".html": _html}
