"""What to ask SymPy, and what to do with its answers."""

from collections.abc import Iterator
from typing import Any

from symint.core.expression import Call, Expression, nodes, rename
from symint.core.syntax.names import standard_names
from symint.core.syntax.parser import parse
from symint.core.syntax.printing import to_text
from symint.engine.last_resort.workers import borrow_worker
from symint.engine.task import Task
from symint.errors import InputError, Notice
from symint.reasoning.assumptions.relations import symbol_signs
from symint.verification.problem import Problem


def ask(task: Task) -> None:
    if task.problem.has_unknown_functions:
        return
    names = standard_names(task.problem.integrand.symbols, task.problem.variable)
    callers_names = {standard: own for own, standard in names.items()}
    setback = None
    try:
        with borrow_worker() as worker:
            for request in _requests(task.problem, names):
                for text in worker.ask(request):
                    setback = _offer(task, text, callers_names) or setback
                if task.answer:
                    return
    finally:
        if setback and not task.answer:
            task.warnings.append(Notice(code="unverified_answer", message=f"SymPy gave an answer, but {setback}"))


def _offer(task: Task, text: str, callers_names: dict[str, str]) -> str | None:
    """Offers one of SymPy's answers, and returns the reason if it was not taken."""
    try:
        candidate = rename(parse(text, callers_names), callers_names)
    except InputError as error:
        return f"symint cannot check it: {error.message.partition(';')[0]}"
    reasons = {"refuted": "the verifier refuted it", "undecided": "the verifier could not decide it"}
    return reasons.get(task.offer(candidate, "sympy"))


def _requests(problem: Problem, names: dict[str, str]) -> Iterator[dict[str, Any]]:
    """Yields the questions to put to SymPy, in order.

    Positive parameters give the answers that textbooks do, and the verifier adds any condition that they need. Real
    ones come next, and SymPy's step-by-step method last.
    """
    assumed = {
        names[name]: sign.name.lower() for name, sign in symbol_signs(problem.assumptions).items() if name in names
    }
    real = dict.fromkeys(names.values(), "real") | assumed
    signed = {names[name] for name in _under_modulus(problem.integrand)} | {"x"}
    positive = {name: "real" if name in signed else "positive" for name in real} | assumed
    integrand = to_text(rename(problem.integrand, names)).replace(" ", "")  # spaces count against the length limit
    for symbols in [positive] if positive == real else [positive, real]:
        yield {"integrand": integrand, "symbols": symbols, "manual": False}
    yield {"integrand": integrand, "symbols": positive, "manual": True}


def _under_modulus(integrand: Expression) -> set[str]:
    """Returns the symbols under `Abs` or `sign`, which the caller means to have either sign."""
    moduli = (node for node in nodes(integrand) if isinstance(node, Call) and node.label in ("Abs", "sign"))
    return {name for modulus in moduli for name in modulus.symbols}
