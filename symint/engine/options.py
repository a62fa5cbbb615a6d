"""The options of `integrate`, checked once for a whole batch."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from symint.core.syntax.vocabulary import NOTHING_DECLARED, Vocabulary
from symint.errors import InputError
from symint.models.variants import find_variant
from symint.reasoning.assumptions.statements import parse_relations
from symint.verification.regions import Region

SOURCES = ("models", "fit", "rules", "policy", "sympy")
STRATEGIES = ("first", "all")
NOTATIONS = ("sympy", "textbook")
CONVENTIONS = ("principal", "textbook")
METHODS = (
    "substitution",
    "parts",
    "partial fractions",
    "trigonometric substitution",
    "trigonometric identity",
    "complete the square",
    "long division",
    "tangent half-angle substitution",
)
DEFAULT_TIMEOUT = 5.0
DEFAULT_DIGITS = 15
MAX_BEAM, MAX_DIGITS = 128, 1_000


@dataclass(frozen=True)
class Options:
    timeout: float
    using: tuple[str, ...]
    models: str | Path | None
    model: str | None
    beam: int | None
    strategy: str
    assume: tuple[str, ...]
    symbols: tuple[str, ...] = ()
    functions: tuple[str, ...] = ()
    digits: int = DEFAULT_DIGITS
    principal_value: bool = False
    steps: bool = False
    method: str | None = None
    notation: str = NOTATIONS[0]
    convention: str = CONVENTIONS[0]

    @property
    def teaches(self) -> bool:
        """Whether the methods of a course go first. Only their answers have the forms that a textbook gives."""
        return (self.shows_steps or self.notation == "textbook") and self.asks_rules

    @property
    def shows_steps(self) -> bool:
        return self.steps or self.method is not None

    @property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(frozenset(self.symbols), frozenset(self.functions))

    def with_functions(self, names: Sequence[str]) -> "Options":
        """Returns these options with further unknown functions. The names are not checked."""
        return replace(self, functions=tuple(sorted({*self.functions, *names}))) if names else self

    @property
    def asks_models(self) -> bool:
        return "models" in self.using or "fit" in self.using

    @property
    def asks_rules(self) -> bool:
        """Whether the rules may answer, in their fixed order or in the policy's."""
        return "rules" in self.using or "policy" in self.using

    @property
    def needs_a_set(self) -> bool:
        return self.asks_models or "policy" in self.using

    @classmethod
    def checked(
        cls,
        *,
        timeout: Any,
        using: Any,
        models: Any,
        model: Any,
        beam: Any,
        strategy: Any,
        assume: Any,
        symbols: Any = None,
        functions: Any = None,
        digits: Any = DEFAULT_DIGITS,
        principal_value: Any = False,
        steps: Any = False,
        method: Any = None,
        notation: Any = NOTATIONS[0],
        convention: Any = CONVENTIONS[0],
    ) -> "Options":
        if using is None:
            using = SOURCES if model is None else ["models"]
        sources = tuple(name.strip() for item in _texts("using", using) for name in item.split(","))
        if not sources or not set(sources) <= set(SOURCES):
            raise _bad("using", f"one or more of {', '.join(SOURCES)}", using)
        if model is not None and find_variant(model) and not {"models", "fit"} & set(sources):
            raise InputError("bad_option", f"model names {model}, but using leaves out 'models'")
        if models is not None and not (isinstance(models, str | Path) and str(models) and "\0" not in str(models)):
            raise _bad("models", "a shipped set's name or a folder", models)
        if beam is not None and not (_is_a(Integral, beam) and 1 <= beam <= MAX_BEAM):
            raise _bad("beam", f"a whole number from 1 to {MAX_BEAM}", beam)
        if strategy not in STRATEGIES:
            raise _bad("strategy", " or ".join(map(repr, STRATEGIES)), strategy)
        if not (_is_a(Integral, digits) and 1 <= digits <= MAX_DIGITS):
            raise _bad("digits", f"a whole number from 1 to {MAX_DIGITS:,}", digits)
        for name, flag in (("principal_value", principal_value), ("steps", steps)):
            if not isinstance(flag, bool):
                raise _bad(name, "true or false", flag)
        if notation not in NOTATIONS:
            raise _bad("notation", " or ".join(map(repr, NOTATIONS)), notation)
        if method is not None and not {"rules", "policy"} & set(sources):
            raise InputError("bad_option", "a method is one of the rules, but using leaves out 'rules'")
        vocabulary = checked_vocabulary(symbols, functions)
        return cls(
            timeout=checked_timeout(timeout),
            using=sources,
            models=models,
            model=model,
            beam=beam and int(beam),
            strategy=strategy,
            assume=checked_assume(assume, vocabulary),
            symbols=tuple(sorted(vocabulary.symbols)),
            functions=tuple(sorted(vocabulary.functions)),
            digits=int(digits),
            principal_value=principal_value,
            steps=steps,
            method=None if method is None else _checked_method(method),
            notation=notation,
            convention=checked_convention(convention),
        )

    @classmethod
    def for_claims(cls, **given: Any) -> "Options":
        """Returns the checked options of `verify`, which asks no model."""
        return cls.checked(using=["rules"], models=None, model=None, beam=None, strategy="first", **given)


def checked_convention(convention: Any) -> str:
    if convention not in CONVENTIONS:
        raise _bad("convention", " or ".join(map(repr, CONVENTIONS)), convention)
    return str(convention)


def _checked_method(method: Any) -> str:
    """Hyphens and underscores may stand for spaces, as they do on a command line."""
    for name in METHODS:
        if isinstance(method, str) and re.split(r"[ _-]", name) == re.split(r"[ _-]", method.strip().lower()):
            return name
    raise _bad("method", f"one of {', '.join(map(repr, METHODS))}", method)


def checked_timeout(timeout: Any) -> float:
    if not (_is_a(Real, timeout) and 0 < timeout <= math.inf):
        raise _bad("timeout", "a number of seconds above 0", timeout)
    return float(min(timeout, 1e6))  # waits cannot be endless on every platform


def checked_vocabulary(symbols: Any, functions: Any) -> Vocabulary:
    if symbols is None and functions is None:
        return NOTHING_DECLARED
    return Vocabulary.of(_names("symbols", symbols), _names("functions", functions))


def _names(option: str, given: Any) -> list[str]:
    """Returns the names that an option gives.

    One text may hold several, between commas or spaces. A SymPy symbol or function counts as its name.
    """
    items = [] if given is None else given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    texts = _texts(option, [getattr(item, "name", item) for item in items])
    return [name for text in texts for name in text.replace(",", " ").split()]


def checked_assume(assume: Any, vocabulary: Vocabulary) -> tuple[str, ...]:
    texts = _texts("assume", () if assume is None else assume)
    for text in texts:
        parse_relations(text, (), vocabulary)
    return texts


def checked_variables(variable: Any, outer: Sequence[Any], over: Any) -> Any:
    """Returns the variable, the variables with their limits, or the region that `over` gives them."""
    if over is None:
        return (variable, *outer) if outer else variable
    if not (inequalities := _texts("over", over)):
        raise _bad("over", "one or more inequalities", over)
    return Region.checked([variable, *outer], inequalities)


def _texts(option: str, given: Any) -> tuple[str, ...]:
    """Returns the texts of an option that is one item or several. A SymPy inequality counts as its text."""
    items = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(item, str) or getattr(item, "is_Relational", False) for item in items):
        raise _bad(option, "text, or a list of texts", given)
    return tuple(item if isinstance(item, str) else f"{item.lhs} {item.rel_op} {item.rhs}" for item in items)


def _is_a(kind: type, value: object) -> bool:
    return isinstance(value, kind) and not isinstance(value, bool)


def _bad(option: str, expected: str, given: object) -> InputError:
    return InputError("bad_option", f"{option} must be {expected}, not {given!r}")
