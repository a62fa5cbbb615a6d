"""One step of a derivation, in SymPy's syntax and in LaTeX."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from symint.core.expression import Expression, Sum, symbol
from symint.core.syntax.bounds import Bounds
from symint.core.syntax.printing import to_latex, to_text
from symint.presenting.result import Line, Step

# The rule of a step that was not derived, by its source.
GUESSES = {
    "models": "guessed by a model, and checked by differentiating",
    "fit": "terms guessed by the models, coefficients solved for, and checked by differentiating",
    "sympy": "found by SymPy, and checked by differentiating",
}
_ESCAPES = {ord(each): f"\\{each}" for each in "#$%&_{}"} | {
    ord(each): rf"\text{name}{{}}"
    for each, name in {
        "\\": "backslash",
        "^": "asciicircum",
        "~": "asciitilde",
        "<": "less",
        ">": "greater",
        "|": "bar",
    }.items()
}


class Written(NamedTuple):
    text: str
    latex: str

    @classmethod
    def of(cls, expression: Expression) -> "Written":
        return cls(to_text(expression), to_latex(expression))

    def as_line(self) -> Line:
        return Line(text=self.text, latex=self.latex)


def grouped(written: Written) -> Written:
    return Written(f"({written.text})", rf"\left({written.latex}\right)")


def joined(operator: str, parts: Sequence[Written]) -> Written:
    return Written(*(f" {operator} ".join(column) for column in zip(*parts, strict=True)))


def sentence(*parts: str | Written) -> Written:
    """Joins words and formulas. The words are symint's own, so they need no escaping."""
    written = (Written(each, rf"\text{{{each}}}") if isinstance(each, str) else each for each in parts)
    return Written(*map("".join, zip(*written, strict=True)))


def equalities(sides: Iterable[Written]) -> Written:
    """Joins the sides with equals signs, and leaves out any that repeats an earlier one."""
    return joined("=", list({each.text: each for each in sides}.values()))


def signed_sum(terms: Sequence[Written]) -> Written:
    """Adds the terms in this order, and writes a - b for a + -b."""
    return Written(*(each.replace(" + -", " - ") for each in joined("+", terms)))


def outside_brackets(text: str) -> str:
    """Returns what no round bracket encloses."""
    while (shorter := re.sub(r"\([^()]*\)", "", text)) != text:
        text = shorter
    return text


def integral(integrand: Expression, *variables: str | Bounds) -> Written:
    """Writes an integral whose variables are given from the innermost outwards."""
    text, latex = Written.of(integrand)
    latex = rf"\left({latex}\right)" if isinstance(integrand, Sum) else latex
    for each in variables:
        if isinstance(each, str):
            text, latex = f"{text}, {each}", rf"\int {latex} \, d{to_latex(symbol(each))}"
        else:
            name, low, high = map(Written.of, (symbol(each.variable), each.low, each.high))
            text += f", ({name.text}, {low.text}, {high.text})"
            latex = rf"\int_{{{low.latex}}}^{{{high.latex}}} {latex} \, d{name.latex}"
    return Written(f"Integral({text})", latex)


def step(rule: str, before: Written, after: Written, source: str) -> Step:
    return Step(rule=rule, before=before.text, after=after.text, source=source, latex=f"{before.latex} = {after.latex}")


def verdict(rule: str, before: Written, outcome: Written, source: str) -> Step:
    """Makes a step that says of an integral, for example, that it diverges. That is no equation."""
    return step(rule, before, outcome, source) | {"latex": rf"{before.latex} \quad {outcome.latex}"}


def remark(sentence: str, integrand: Expression, variable: str) -> Step:
    """Makes a step that says something about an integral, and leaves it as it is."""
    text, latex = integral(integrand, variable)
    return Step(rule=sentence, before=text, after=text, source="rules", latex=latex)


def is_remark(each: Step) -> bool:
    return each["before"] == each["after"]


def equation_of(each: Step) -> str:
    """Returns a step's line as text. That an integral diverges is no equation."""
    return f"{each['before']} {'' if each['after'] == 'diverges' else '= '}{each['after']}"


def formulas_of(each: Step) -> list[str]:
    """Returns a step's working, and then its equation, in LaTeX."""
    return [line["latex"] for line in each.get("working", ())] + ([] if is_remark(each) else [each["latex"]])


def steps_in_latex(steps: Sequence[Step]) -> str:
    """Writes steps as an `align*` environment."""
    rows = []
    for count, each in enumerate(steps, 1):
        indent = r"\quad " * each.get("depth", 0)
        rows.append(rf"& {indent}\text{{{count}. {escaped(each['rule'])}}}")
        rows += [rf"& {indent}\qquad {formula}" for formula in formulas_of(each)]
    return "\\begin{align*}\n" + " \\\\\n".join(rows) + "\n\\end{align*}"


def escaped(text: str) -> str:
    """Escapes text for LaTeX's text mode."""
    return text.translate(_ESCAPES)
