"""Adds a course's derivation to a Laplace transform or its inverse, if that ends at the verified answer."""

from contextlib import suppress
from dataclasses import replace

from symint.budget import Budget, OutOfTimeError
from symint.core.expression import Expression, rename, symbol
from symint.core.expression.collecting import collect
from symint.core.expression.sharing import sharing
from symint.errors import InputError
from symint.presenting.laplace_steps import Forward, Inverse
from symint.presenting.result import Result
from symint.presenting.steps import Written
from symint.reasoning.calculus.cases import FAILS
from symint.verification.problem import Problem
from symint.verification.verifier import proves

SECONDS = 1.0

_DERIVATIONS: dict[str, type[Forward | Inverse]] = {"laplace": Forward, "inverse_laplace": Inverse}


def with_derivation(result: Result, kind: str, problem: Problem, new: Expression) -> Result:
    if kind not in _DERIVATIONS or result._expression is None:
        return result
    swap = {problem.variable: "x", "x": problem.variable}
    with suppress(OutOfTimeError, InputError, *FAILS), sharing(), Budget(SECONDS):
        function = collect(rename(problem.integrand, swap))
        taken = problem.integrand.symbols | new.symbols
        derivation = _DERIVATIONS[kind](rename(new, swap), lambda each: Written.of(rename(each, swap)), taken)
        found = derivation.of(function)
        # Two expressions without x are equal if one is the derivative of the other times x.
        if proves(answer := rename(result._expression, swap), found * symbol("x")):
            derivation.conclude(function, found, answer)
            return replace(result, steps=derivation.steps)
    return result
