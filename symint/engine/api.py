"""The public functions."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from symint.engine.claims import Examiner
from symint.engine.options import (
    DEFAULT_DIGITS,
    DEFAULT_TIMEOUT,
    Options,
    checked_variables,
)
from symint.errors import InputError
from symint.presenting.result import Result
from symint.verification.verdict import Verification


def integrate(
    integrand: Any,
    variable: Any = None,
    *outer: Any,
    over: Iterable[str] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    using: Iterable[str] | None = None,
    models: str | Path | None = None,
    model: str | None = None,
    beam: int | None = None,
    strategy: str = "first",
    assume: Iterable[str] | None = None,
    symbols: Iterable[str] | None = None,
    functions: Iterable[str] | None = None,
    digits: int = DEFAULT_DIGITS,
    principal_value: bool = False,
    steps: bool = False,
    method: str | None = None,
    notation: str = "sympy",
    convention: str = "principal",
) -> Result:
    """Finds a verified antiderivative, or a definite integral's value. Bad input raises `InputError`.

    Args:
        integrand: Text such as "x e^x", or a SymPy expression.
        variable: A name or a SymPy symbol. By default `x` if it occurs or nothing does, else the only symbol.
            With its limits it is a tuple, such as ("x", 0, "oo").
        outer: The variables and limits of further integrals, from the inside out.
        over: Inequalities that bound a region, such as "x^2 + y^2 < 1". The variables are then named without limits.
        timeout: Seconds of work, not counting the loading of models and of SymPy.
        using: Which sources may answer: "models", "fit", "rules", "policy", "sympy". By default all, or with `model`,
            "models". "policy" tries the rules in a learned order, after the fixed order of "rules" or without it.
        models: A shipped set's name, or a folder written by `symint train` or `symint learn`.
        model: Ask only this model, such as "lstm-string-polish".
        beam: Candidates for each model. 1 is greedy; by default the beam widens as needed.
        strategy: "first" stops at the first verified answer; "all" asks every model and returns the simplest.
        assume: Such as "a > 0", "0 < x < pi", "a > b" or "n integer".
        symbols: Names to read as plain symbols, whatever else they could mean, such as "e", "I" or "RC".
        functions: Names of unknown functions, such as "f" in "f'(x) exp(f(x))".
        digits: Of a definite integral's `decimal`.
        principal_value: Whether to take Cauchy's principal value.
        steps: Whether to prefer the methods of a calculus course, and show their working.
        method: The one to start with, such as "parts" or "substitution". It implies `steps`.
        notation: "textbook" writes `latex`, and the result as text, with ln|x|, arctan and + C.
        convention: Under "textbook", a power such as x^(1/3), whose exponent has an odd denominator, is real.
    """
    (result,) = integrate_many(
        [integrand],
        variable,
        *outer,
        over=over,
        timeout=timeout,
        using=using,
        models=models,
        model=model,
        beam=beam,
        strategy=strategy,
        assume=assume,
        symbols=symbols,
        functions=functions,
        digits=digits,
        principal_value=principal_value,
        steps=steps,
        method=method,
        notation=notation,
        convention=convention,
    )
    if result.status == "invalid" and result.error:
        raise InputError(**result.error)
    return result


def integrate_many(
    integrands: Iterable[Any],
    variable: Any = None,
    *outer: Any,
    over: Iterable[str] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    using: Iterable[str] | None = None,
    models: str | Path | None = None,
    model: str | None = None,
    beam: int | None = None,
    strategy: str = "first",
    assume: Iterable[str] | None = None,
    symbols: Iterable[str] | None = None,
    functions: Iterable[str] | None = None,
    digits: int = DEFAULT_DIGITS,
    principal_value: bool = False,
    steps: bool = False,
    method: str | None = None,
    notation: str = "sympy",
    convention: str = "principal",
) -> list[Result]:
    """Like `integrate`, in batches and in order. `timeout` is for each integral, and a bad one is `invalid`."""
    if isinstance(integrands, str | bytes | Mapping) or not isinstance(integrands, Iterable):
        raise InputError("bad_type", f"expected a list of integrands, not {type(integrands).__name__}")
    options = Options.checked(
        timeout=timeout,
        using=using,
        models=models,
        model=model,
        beam=beam,
        strategy=strategy,
        assume=assume,
        symbols=symbols,
        functions=functions,
        digits=digits,
        principal_value=principal_value,
        steps=steps,
        method=method,
        notation=notation,
        convention=convention,
    )
    # These bring in NumPy, which `import symint` and `verify` can do without.
    from symint.engine.engine import solve_all
    from symint.engine.proposers import ensemble_for

    return list(solve_all(integrands, checked_variables(variable, outer, over), options, ensemble_for(options)))


def verify(
    integrand: Any,
    candidate: Any,
    variable: Any = None,
    *outer: Any,
    over: Iterable[str] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    assume: Iterable[str] | None = None,
    symbols: Iterable[str] | None = None,
    functions: Iterable[str] | None = None,
    principal_value: bool = False,
    convention: str = "principal",
) -> Verification:
    """Checks anyone's antiderivative, or value. The result is true if it is accepted; a timeout is `undecided`.

    Under the "textbook" convention, odd roots are real, an antiderivative need only be right where the variable is
    positive, and a correctly rounded decimal is `rounded`.
    """
    options = Options.for_claims(
        timeout=timeout,
        assume=assume,
        symbols=symbols,
        functions=functions,
        principal_value=principal_value,
        convention=convention,
    )
    verification = (
        Examiner(integrand, checked_variables(variable, outer, over), options).examine(candidate).verification
    )
    if verification.error:
        raise InputError(**verification.error)
    return verification


def verify_many(
    integrand: Any,
    answers: Iterable[Any],
    variable: Any = None,
    *outer: Any,
    over: Iterable[str] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    assume: Iterable[str] | None = None,
    symbols: Iterable[str] | None = None,
    functions: Iterable[str] | None = None,
    principal_value: bool = False,
    convention: str = "principal",
    hints: bool = True,
) -> list[Verification]:
    """Like `verify`, for many answers to one problem, which is worked out once. `timeout` is for each answer.

    An answer that cannot be read is `undecided`, and has an `error`. A bad problem raises `InputError`. Without
    `hints`, a wrong answer takes far less time.
    """
    if isinstance(answers, str | bytes | Mapping) or not isinstance(answers, Iterable):
        raise InputError("bad_type", f"expected a list of answers, not {type(answers).__name__}")
    if not isinstance(hints, bool):
        raise InputError("bad_option", f"hints must be true or false, not {hints!r}")
    options = Options.for_claims(
        timeout=timeout,
        assume=assume,
        symbols=symbols,
        functions=functions,
        principal_value=principal_value,
        convention=convention,
    )
    return Examiner(integrand, checked_variables(variable, outer, over), options, hints).verify_all(answers)


def transform(
    kind: str,
    f: Any,
    variable: Any = None,
    to: Any = None,
    *,
    timeout: float = DEFAULT_TIMEOUT,
    assume: Iterable[str] | None = None,
    symbols: Iterable[str] | None = None,
    functions: Iterable[str] | None = None,
) -> Result:
    """Finds a verified integral transform, as the result's `value`. Bad input raises `InputError`.

    Args:
        kind: "laplace", "fourier", "mellin", "inverse_laplace" or "inverse_fourier". Fourier's kernel is exp(-I*k*x),
            with 1/(2*pi) on the inverse.
        f: Text such as "t sin(a t)", or a SymPy expression.
        variable: A name or a SymPy symbol. By default the usual one: t, x, x, s or k.
        to: The new variable. By default the usual one: s, k, s, t or x.
        timeout: Seconds of work.
        assume: Such as "a > 0" or "a complex".
        symbols: Names to read as plain symbols.
        functions: Names of unknown functions.
    """
    from symint.engine import transforms  # it brings in NumPy, which `import symint` can do without

    return transforms.transform(kind, f, variable, to, timeout, assume, symbols, functions)
