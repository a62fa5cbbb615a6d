"""Typesets a question as it was read, and what a reader needs beside its answer."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from symint.budget import Budget
from symint.core.expression import (
    IMAGINARY_UNIT,
    INFINITY,
    MINUS_INFINITY,
    ZERO,
    Expression,
    Sum,
    call,
    nodes,
    replace,
    symbol,
)
from symint.core.expression.collecting import collect
from symint.core.expression.formulas import formula
from symint.core.syntax.bounds import Bounds
from symint.core.syntax.parser import parse
from symint.core.syntax.printing import to_latex, to_text, under_convention
from symint.core.syntax.textbook import in_notation
from symint.core.syntax.vocabulary import Vocabulary
from symint.engine import api
from symint.engine.options import DEFAULT_TIMEOUT, checked_assume, checked_variables, checked_vocabulary
from symint.engine.transform_lessons import with_derivation
from symint.engine.transforms import KINDS, read_transform
from symint.errors import InputError
from symint.presenting.glossary import special_functions
from symint.presenting.result import Line, Result
from symint.presenting.steps import Written, integral
from symint.reasoning.assumptions.relations import Relation, bearing_on
from symint.reasoning.assumptions.statements import parse_relations
from symint.verification.problem import Problem, read_problem
from symint.verification.regions import Region

# Each transform's sign, integrand and lower limit. The function is u, its variable v, and the new variable w.
_TRANSFORMS = {
    "laplace": (r"\mathcal{L}", "u*exp(-w*v)", ZERO),
    "fourier": (r"\mathcal{F}", "u*exp(-I*w*v)", MINUS_INFINITY),
    "mellin": (r"\mathcal{M}", "u*v**(w - 1)", ZERO),
    "inverse_fourier": (r"\mathcal{F}^{-1}", "u*exp(I*w*v)/(2*pi)", MINUS_INFINITY),
    "inverse_laplace": (r"\mathcal{L}^{-1}", None, ZERO),
}


def typeset(
    expression: str,
    variable: Any = None,
    symbols: Any = None,
    functions: Any = None,
    relations: Sequence[str] = (),
    notation: str = "sympy",
    convention: str = "principal",
    over: Any = None,
    principal_value: bool = False,
    assume: Any = None,
    answer: str | None = None,
    transform: str | None = None,
    to: str | None = None,
) -> dict[str, Any]:
    """The question is an integral, or with `transform`, that transform of the expression.

    Raises `OutOfTimeError` after the default timeout.
    """
    with Budget(DEFAULT_TIMEOUT), in_notation(notation), under_convention(convention):
        vocabulary, variables = checked_vocabulary(symbols, functions), checked_variables(variable, (), over)
        if transform:
            problem, new = read_transform(KINDS[transform], expression, variable, to, (), vocabulary)
            question, to = _transform(transform, problem, new), new.label
        else:
            problem = read_problem(expression, variables, (), vocabulary, convention)
            question, to = _integral(problem, expression, variables, vocabulary, principal_value), None
        names = problem.parameters | ({to} if to else set() if problem.limits else {problem.variable})
        declared = names | problem.integrand.symbols
        assumed = _relations(checked_assume(assume, vocabulary), declared, vocabulary)
        stated = _relations(relations, declared, vocabulary)
        return {
            "expression": to_text(problem.integrand),
            "latex": to_latex(problem.integrand),
            "variable": problem.variable,
            "variable_latex": to_latex(symbol(problem.variable)),
            "to": to,
            "relations_latex": [_with_parts(each).to_latex() for each in stated],
            "relations": _lines(stated),
            "assumptions": _lines(bearing_on(names, assumed)),
            "special_functions": special_functions(*_answer(answer, declared, vocabulary)),
            "limits": None if transform else problem.limits_as_text,
            "warnings": problem.warnings,
            **question,
        }


def transform_in_notation(notation: str, steps: bool, kind: str, f: str, **options: Any) -> Result:
    with in_notation(notation):
        result = api.transform(kind, f, **options)
        if not (steps and result.value):
            return result
        vocabulary = checked_vocabulary(options["symbols"], options["functions"])
        problem, new = read_transform(KINDS[kind], f, options["variable"], options["to"], (), vocabulary)
        return with_derivation(result, kind, problem, new)


def _relations(texts: Sequence[str], declared: frozenset[str], vocabulary: Vocabulary) -> list[Relation]:
    return [each for text in texts for each in parse_relations(text, declared, vocabulary)]


def _lines(relations: Sequence[Relation]) -> list[Line]:
    """Leaves out that s is complex where a relation on re(s) or im(s) says so already."""
    implied = {name for each in relations for part in _conjugated(each.expression) for name in part.symbols}
    shown = (each for each in relations if each.operator != "complex" or each.expression.label not in implied)
    return [Line(text=str(each), latex=each.to_latex()) for each in dict.fromkeys(map(_with_parts, shown))]


def _conjugated(expression: Expression) -> list[Expression]:
    return [node.arguments[0] for node in nodes(expression) if node.label == "conjugate" and node.arguments]


def _with_parts(relation: Relation) -> Relation:
    """Restores re(u) and im(u), which the parser writes out with the conjugate of u."""
    images = {}
    for part in _conjugated(relation.expression):
        images[formula("u + conjugate(u)", u=part)] = 2 * call("re", part)
        images[formula("u - conjugate(u)", u=part)] = 2 * IMAGINARY_UNIT * call("im", part)
    return relation.mapped(lambda side: collect(replace(side, images))) if images else relation


def _answer(text: str | None, declared: frozenset[str], vocabulary: Vocabulary) -> list[Expression]:
    """An answer that is too long to be read again only goes without its explanations."""
    if text:
        with suppress(InputError):  # The parser writes erfc out.
            return [parse(text, declared, [], vocabulary), *[call("erfc", symbol("z"))] * ("erfc(" in text)]
    return []


def _integral(
    problem: Problem, expression: str, variables: Any, vocabulary: Vocabulary, principal_value: bool
) -> dict[str, Any]:
    text, latex = plain = integral(problem.integrand, *problem.limits or [problem.variable])
    if isinstance(variables, Region):
        text, latex = _over_a_region(expression, variables, vocabulary, problem.convention)
    if is_principal := bool(problem.limits) and (principal_value or problem.principal_value):
        text, latex = f"PV {text}", rf"\operatorname{{PV}} {latex}"
    definition = Line(text=plain.text, latex=plain.latex)
    return {"integral": text, "integral_latex": latex, "definition": definition, "principal_value": is_principal}


def _over_a_region(expression: str, region: Region, vocabulary: Vocabulary, convention: str) -> Written:
    everywhere = tuple((name, "-oo", "oo") for name in region.variables)
    integrand = read_problem(expression, everywhere, (), vocabulary, convention).integrand
    bounds = _relations(region.inequalities, frozenset(region.variables), vocabulary)
    text, latex = Written.of(integrand)
    sign = rf"\{'i' * len(region.variables)}nt" if len(region.variables) <= 3 else r"\int \cdots \int"
    below = r" \\ ".join(each.to_latex() for each in bounds)
    body = rf"\left({latex}\right)" if isinstance(integrand, Sum) else latex
    differentials = "".join(rf" \, d{to_latex(symbol(name))}" for name in region.variables)
    return Written(
        f"Integral({text}, {', '.join(region.variables)}) over {' and '.join(map(str, bounds))}",
        rf"{sign}\limits_{{\substack{{{below}}}}} {body}{differentials}",
    )


def _transform(kind: str, problem: Problem, new: Expression) -> dict[str, Any]:
    sign, kernel, low = _TRANSFORMS[kind]
    text, latex = Written.of(problem.integrand)
    definition = None
    if kernel:
        bounds = Bounds(problem.variable, low, INFINITY)
        written = integral(formula(kernel, u=problem.integrand, v=symbol(problem.variable), w=new), bounds)
        definition = Line(text=written.text, latex=written.latex)
    return {
        "integral": f"{kind}_transform({text}, {problem.variable}, {to_text(new)})",
        "integral_latex": rf"{sign}\left\{{{latex}\right\}}({to_latex(new)})",
        "definition": definition,
        "principal_value": False,
    }
