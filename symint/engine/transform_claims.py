"""Checks someone's answer to a transform, by comparing it with the verified transform."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from symint.budget import Budget, OutOfTimeError
from symint.core.expression import INFINITIES, ZERO, Expression, fold, nodes, rebuild, symbol
from symint.core.expression import replace as replace_nodes
from symint.core.expression.functions import IMPULSE_NAMES
from symint.core.expression.sharing import sharing
from symint.engine.options import checked_assume, checked_timeout, checked_vocabulary
from symint.engine.transforms import KINDS, read_transform, transform
from symint.errors import InputError, Notice
from symint.reasoning.assumptions.relations import Relation
from symint.verification.complex_antiderivatives import is_analytic
from symint.verification.problem import read_claim
from symint.verification.verdict import Verification
from symint.verification.verifier import judge

_LEFT_SIDE = re.compile(r"\A[^=<>!]*=(?!=)")  # as in F(s) = ...
_FACTOR = "(factor)"  # no text can name this symbol


def verify_transform(
    kind: str, f: str, candidate: str, variable: Any, to: Any, timeout: Any, assume: Any, symbols: Any, functions: Any
) -> Verification:
    """The two are compared at real values of the new variable, wherever the transform's conditions hold."""
    vocabulary = checked_vocabulary(symbols, functions)
    candidate = _LEFT_SIDE.sub(lambda match: " " * len(match[0]), candidate)  # Blanks keep the columns of errors.
    result = transform(kind, f, variable, to, timeout, assume, symbols, functions)
    try:
        with sharing(), Budget(checked_timeout(timeout) - result.seconds):
            problem, new = read_transform(KINDS[kind], f, variable, to, (), vocabulary)
            vocabulary = vocabulary._replace(symbols=vocabulary.symbols | {new.label})
            facts = (*checked_assume(assume, vocabulary), *result.conditions)
            stated, answer = read_claim(f, candidate, (problem.variable, *INFINITIES), facts, vocabulary)
            if problem.variable in answer.symbols:
                message = f"in the candidate: the transform is a function of {new.label}, with no {problem.variable}"
                raise InputError("bad_variable", message)
            if result.value is None:
                message = "the transform was not found, so there is nothing to compare the answer with"
                return Verification("undecided", warnings=[Notice(code=result.status, message=message)])
            known, image = read_claim(f, result.value, (problem.variable, *INFINITIES), facts, vocabulary)
            relations = [each for claim in (known, stated) for each in (*claim.assumptions, *claim.parts)]
            relations += [Relation(new, ">")] * (kind == "inverse_laplace")
            verdict = _compared(image, answer, new.label, list(dict.fromkeys(relations)))
            loose = {each.expression.label for each in relations if each.operator in ("complex", "nonreal")}
            loose |= {new.label} if KINDS[kind].is_complex else set()
            # Agreement at real values carries over to complex ones only for analytic functions.
            if (
                verdict.accepted
                and answer is not image
                and not all(is_analytic(each, frozenset(loose)) for each in (image, answer))
            ):
                verdict = Verification("undecided")
    except OutOfTimeError:
        notice = Notice(code="timeout", message=f"no verdict in {timeout:g} s")
        return Verification("undecided", warnings=[notice], complete=False)
    if verdict.accepted and result.verification != "proved":
        verdict = replace(verdict, verdict="numeric" if result.verification == "numeric" else "undecided")
    conditions = [*result.conditions, *verdict.conditions] if verdict.accepted else []
    return replace(verdict, conditions=conditions, warnings=stated.warnings)


def _compared(image: Expression, answer: Expression, new: str, relations: Sequence[Relation]) -> Verification:
    """Impulses are compared as they are written, so a difference in them alone decides nothing."""
    real = [each.mapped(_for_real_symbols) for each in relations if each.is_comparison or each.operator == "integer"]
    impulses = [node for node in nodes(image, answer) if node.label in IMPULSE_NAMES and node.arguments]

    def equal(images: dict[Expression, Expression]) -> Verification:
        """Two expressions are equal if one is the derivative of the other times a new symbol."""
        first, second = (replace_nodes(each, images) for each in (image, answer))
        claim = first, second * symbol(_FACTOR), _FACTOR
        verdict = judge(*claim, tuple(real))
        if needed := next((each for each in verdict.relations if new in each.expression.symbols and each.side), None):
            # That covers only some values of the new variable, so the others are judged on their own.
            rest = judge(*claim, (*real, Relation(needed.expression * -needed.side, ">")))
            verdict = rest if rest.verdict == "refuted" else Verification("undecided")
        witness = {name: value for name, value in (verdict.witness or {}).items() if not name.startswith("(")}
        return replace(verdict, witness=witness or None, hint=None)

    whole = equal({node: symbol(f"(impulse {index})") for index, node in enumerate(impulses)})
    if whole.accepted or not impulses:
        return whole
    rest = equal(dict.fromkeys(impulses, ZERO))
    return rest if rest.verdict == "refuted" else Verification("undecided")


def _for_real_symbols(side: Expression) -> Expression:
    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        return arguments[0] if node.label == "conjugate" and arguments else rebuild(node, arguments)

    return fold(side, visit)
