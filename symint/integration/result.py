"""What `integrate` returns."""

from copy import deepcopy
from dataclasses import dataclass, field, fields
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict

from symint.assumptions.relations import Relation
from symint.errors import Failure, InputError, Notice
from symint.expression import Expression
from symint.verification.verdict import Verdict

Status: TypeAlias = Literal["solved", "not_found", "timeout", "invalid", "error"]


class Candidate(TypedDict):
    """One model's proposal. A decoding that spells no expression has none, and is refuted."""

    model: str
    expression: str | None
    verdict: Verdict


class Step(TypedDict):
    rule: str
    before: str
    after: str
    source: str
    latex: NotRequired[str]  # of an integral's step, as an equation


@dataclass(frozen=True, kw_only=True)
class Result:
    input: str
    integrand: str | None = None
    variable: str | None = None
    status: Status
    antiderivative: str | None = None
    latex: str | None = None
    verification: Verdict | None = None
    source: str | None = None
    model_set: str | None = None
    conditions: list[str] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    error: Failure | None = None
    seconds: float = 0.0
    candidates: list[Candidate] = field(default_factory=list, repr=False)
    _expression: Expression | None = field(default=None, repr=False, compare=False)
    _relations: tuple[Relation, ...] = field(default=(), repr=False, compare=False)
    _sympy_symbols: dict[str, Any] = field(default_factory=dict, repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """Plain data, ready for JSON."""
        return deepcopy(self.as_plain())

    def as_plain(self) -> dict[str, Any]:
        """Like `to_dict`, but its lists are the result's own."""
        return {name: getattr(self, name) for name in FIELDS}

    def to_sympy(self) -> Any:
        """The antiderivative, in the caller's own symbols."""
        if self._expression is None:
            raise InputError("no_answer", f"there is no antiderivative to convert: the status is {self.status}")
        from symint.syntax.sympy_bridge import to_sympy

        return to_sympy(self._expression, self._sympy_symbols)

    def _repr_markdown_(self) -> str | None:
        """A notebook shows the steps of a derivation above the answer."""
        if len(self.steps) < 2:
            return None
        lines = [rf"1. {step['rule']}: $\displaystyle {step.get('latex')}$" for step in self.steps]
        return "\n".join([*lines, "", str(self._repr_latex_())])

    def _repr_latex_(self) -> str | None:
        if self.latex is None:
            return None
        remarks = [relation.to_latex() for relation in self._relations]
        # A warning's code stands for it, since its message may hold the user's text.
        remarks += [rf"\text{{warning: {warning['code'].replace('_', ' ')}}}" for warning in self.warnings]
        return r"$\displaystyle " + r", \quad ".join([self.latex, *remarks]) + "$"


FIELDS = tuple(item.name for item in fields(Result) if not item.name.startswith("_"))
