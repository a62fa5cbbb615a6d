"""A derivation as data. A step is in SymPy's syntax, where `Subs(Integral(g, u), u, h)` is ∫g du at u = h."""

from collections.abc import Mapping, Sequence

from symint.core.expression import ZERO, Expression, Sum, X, rename, symbol
from symint.core.syntax.printing import to_latex, to_text
from symint.presenting.result import Step
from symint.presenting.simplify.polish import Polisher
from symint.presenting.simplify.spelling import spelled
from symint.presenting.steps import GUESSES, Written, grouped, integral, signed_sum, step
from symint.solving.rules.moves import Move
from symint.solving.search.best_first import Goal, Search

_LETTERS = "uvwtsrpq"


def write_steps(
    search: Search, root: Goal, given: Expression, answer: Expression, names: Mapping[str, str]
) -> list[Step]:
    """Writes a derivation as a flat list of steps.

    `given` and `answer` are in the caller's symbols already, which `names` leads back to.
    """
    derivation = list(search.derivation(root))
    whole = integral(given, names["x"]), Written.of(answer)
    if len(derivation) == 1:
        rule = derivation[0][1].rule
        return [step(name_of(rule, search), *whole, search.source_of(rule))]
    letters = unused_letters(names)
    variables, steps = {root.integrand: names["x"]}, []
    for integrand, (rule, move, _) in derivation:
        variable = variables[integrand]
        following = letters[(letters.index(variable) + 1) % len(letters) if variable in letters else 0]
        for lemma in move.lemmas:
            variables.setdefault(lemma, variable)
        for part in move.parts:
            variables.setdefault(part.integrand, variable if part.at is X else following)
        if not move.parts:
            move = Move(Polisher(integrand, search.samples).real(move.known))
        own = {**names, "x": variable}
        before = integral(given if integrand is root.integrand else shown(integrand, own), variable)
        steps.append(step(name_of(rule, search), before, write_move(move, own, following), search.source_of(rule)))
    return [*steps, step("put together and simplify", *whole, "rules")]


def name_of(rule: str, search: Search) -> str:
    """Returns the name that a step shows for the rule with this id."""
    return entry.name if (entry := search.entry(rule)) else GUESSES[rule]


def unused_letters(names: Mapping[str, str]) -> list[str]:
    letters = (*_LETTERS, *(f"u{index}" for index in range(len(names) + 2)))
    return [each for each in letters if each not in names.values()]


def shown(expression: Expression, names: Mapping[str, str]) -> Expression:
    return rename(spelled(expression), names)


def write_move(move: Move, names: Mapping[str, str], new_variable: str) -> Written:
    parts = []
    for coefficient, integrand, at in move.parts:
        variable = names["x"] if at is X else new_variable
        text, latex = integral(shown(integrand, {**names, "x": variable}), variable)
        if at is not X:
            text = f"Subs({text}, {variable}, {to_text(at := shown(at, names))})"
            latex = rf"\left. {latex} \right|_{{{to_latex(symbol(variable))} = {to_latex(at)}}}"
        parts.append((coefficient, Written(text, latex)))
    return write_sum(move.known, parts, names)


def write_sum(known: Expression, parts: Sequence[tuple[Expression, Written]], names: Mapping[str, str]) -> Written:
    """Writes the right side of a step: what is known, plus each integral that is left, times its coefficient."""
    known = shown(known, names)
    terms = [] if known is ZERO and parts else [Written.of(known)]
    terms += [scaled(shown(coefficient, names), part) for coefficient, part in parts]
    return signed_sum(terms)


def scaled(coefficient: Expression, part: Written) -> Written:
    if coefficient.label in (1, -1):
        return Written(*(f"-{each}" if coefficient.label < 0 else each for each in part))
    written = Written.of(coefficient)
    text, latex = grouped(written) if isinstance(coefficient, Sum) else written
    return Written(f"{text}*{part.text}", f"{latex} {part.latex}")
