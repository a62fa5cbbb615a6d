"""Writes the manual's list of rules: `python -m symint.solving.listing > docs/rule-list.md`."""

from collections.abc import Iterator

from symint.solving.catalogue import CATALOGUE, in_order
from symint.solving.rules.patterns import Rule, Table

_INTRODUCTION = """\
# The list of rules

`python -m symint.solving.listing` writes this page from the code. [Rules](rules.md) explains it.
"""


def manual_page() -> str:
    return "\n".join(_lines()) + "\n"


def _lines() -> Iterator[str]:
    yield from (_INTRODUCTION, "## Patterns", "", "| id | integrand | integral | where |", "|---|---|---|---|")
    for entry in in_order(is_generic=False):
        if isinstance(entry.rule, Table):
            yield from map(_row, entry.rule.rules)
    yield from ("", "## Procedures", "", "| id | step | what it does |", "|---|---|---|")
    for entry in sorted(CATALOGUE.values(), key=lambda entry: entry.id):
        if not isinstance(entry.rule, Table):
            words = " ".join((entry.rule.__doc__ or "").split()).replace("*", r"\*").replace("|", r"\|")
            yield f"| `{entry.id}` | {entry.name} | {words} |"


def _row(rule: Rule) -> str:
    integral = rule.gives if rule.leaves == "0" else f"{rule.gives} + Integral({rule.leaves}, x)"
    clauses = filter(None, [rule.where, *(f"{name} = {text}" for name, text in rule.let.items())])
    return f"| `{rule.id}` | `{rule.pattern}` | `{integral}` | {', '.join(f'`{each}`' for each in clauses)} |"


if __name__ == "__main__":
    print(manual_page(), end="")
