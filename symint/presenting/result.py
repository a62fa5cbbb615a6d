"""What `integrate` returns."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, field, fields
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict

from symint.core.expression import Expression
from symint.core.numerics.decimals import decimal_of
from symint.core.numerics.quadrature import Method
from symint.errors import Failure, InputError, Notice
from symint.reasoning.assumptions.relations import Relation
from symint.verification.values.outcomes import Check
from symint.verification.verdict import Verdict

Status: TypeAlias = Literal["solved", "not_found", "timeout", "invalid", "error", "diverges", "approximate"]
ONLY_WITH_LIMITS = ("value", "decimal", "limits", "quadrature", "diverges", "approximate")  # fields and statuses
ANSWERED: tuple[Status, ...] = ("solved", "diverges", "approximate")
NOT_PROVED = "recognised from its digits, and not proved"
INCOMPLETE = "time ran out before all the work was done, so a longer timeout may give another result"
FLOAT_DIGITS = 20


class Candidate(TypedDict):
    """One model's proposal. A decoding that spells no expression has none, and is refuted."""

    model: str
    expression: str | None
    verdict: Verdict


class Line(TypedDict):
    text: str
    latex: str


class Triangle(TypedDict):
    """The right triangle that leads back from a trigonometric substitution. Its legs are named as seen from `angle`."""

    angle: Line
    opposite: Line
    adjacent: Line
    hypotenuse: Line


class Step(TypedDict):
    rule: str
    before: str
    after: str
    source: str
    latex: NotRequired[str]  # of an integral's step, as an equation
    depth: NotRequired[int]  # in a classroom derivation, how many steps it lies within
    working: NotRequired[list[Line]]  # what a student would write beside it
    up_to_a_constant: NotRequired[bool]  # present if the two sides differ by a constant on each interval
    triangle: NotRequired[Triangle]  # of a step that substitutes back for an angle
    span: NotRequired[list[int]]  # of an arithmetic step: the start and the end of what it replaces in `before`


@dataclass(frozen=True, kw_only=True)
class Result:
    input: str
    integrand: str | None = None
    variable: str | None = None
    status: Status
    antiderivative: str | None = None
    latex: str | None = None
    verification: Check | None = None
    source: str | None = None
    model_set: str | None = None
    conditions: list[str] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    error: Failure | None = None
    seconds: float = 0.0
    candidates: list[Candidate] = field(default_factory=list, repr=False)
    # These are None for an indefinite integral.
    value: str | None = None
    decimal: str | None = None
    limits: list[list[str]] | None = None
    quadrature: Method | None = None  # the rule that checked the value, or that gave the decimal
    elementary: bool | None = None  # True if the answer is elementary, False if it is proved that none is
    complete: bool = True  # False if time ran out before every case of the parameters, or any check, was done
    _textbook: str | None = field(default=None, repr=False, compare=False)  # the answer, if that notation is asked for
    _expression: Expression | None = field(default=None, repr=False, compare=False)
    _relations: tuple[Relation, ...] = field(default=(), repr=False, compare=False)
    _sympy_symbols: dict[str, Any] = field(default_factory=dict, repr=False, compare=False)

    @property
    def adds_decimal(self) -> bool:
        """Whether the decimal is worth showing beside the value. That of a whole number is not."""
        return bool(self.value and self.decimal and not self.value.lstrip("-").isdigit())

    @property
    def caveats(self) -> list[str]:
        """Sentences that say if the answer was only recognised, or if the work on it was cut short."""
        return caveats_of(self.as_plain())

    @property
    def as_written(self) -> str | None:
        """Returns the value or the antiderivative, in the notation that was asked for."""
        return self._textbook or self.value or self.antiderivative

    def to_dict(self) -> dict[str, Any]:
        """Returns plain data, ready for JSON."""
        return deepcopy(self.as_plain())

    def as_plain(self) -> dict[str, Any]:
        """Like `to_dict`, but its lists are the result's own."""
        return {name: getattr(self, name) for name in FIELDS}

    def to_sympy(self) -> Any:
        """Returns the antiderivative, or the value of a definite integral, in the caller's own symbols."""
        from symint.core.syntax.sympy_bridge import decimal_to_sympy, to_sympy

        if self._expression is None and self.decimal:
            return decimal_to_sympy(self.decimal)
        if self._expression is None:
            what = "value" if self.limits else "antiderivative"
            raise InputError("no_answer", f"there is no {what} to convert: the status is {self.status}")
        return to_sympy(self._expression, self._sympy_symbols)

    def __complex__(self) -> complex:
        if self.decimal is None:
            reason = f"the status is {self.status}" if self.status != "solved" else "the answer holds symbols"
            raise InputError("no_answer", f"there is no number to convert: {reason}")
        exact = self._expression and decimal_of(self._expression, FLOAT_DIGITS)
        return complex((exact or self.decimal).replace(" ", "").replace("*I", "j"))

    def __float__(self) -> float:
        if (number := complex(self)).imag:
            raise InputError("no_answer", "the value is not real: use complex()")
        return number.real

    def __str__(self) -> str:
        """Returns the answer on one line, with its conditions, warnings and caveats."""
        notes = [f"provided that {', '.join(self.conditions)}"] if self.conditions else []
        if self.status == "solved":
            answer = self.as_written
            head = f"{answer} ≈ {self.decimal}" if self.adds_decimal else str(answer)
        elif self.status == "approximate":
            head = f"≈ {self.decimal} (by {self.quadrature} quadrature; no closed form was found)"
        elif self.elementary is False:
            head = "not found: it has no elementary antiderivative"
        else:
            head = f"{self.status}: {self.error['message']}" if self.error else self.status.replace("_", " ")
        notes += [
            each["message"] if each["code"] == "diverges" else f"warning: {each['message']}" for each in self.warnings
        ]
        return " ".join("; ".join([head, *notes, *self.caveats]).split())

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
        remarks += [r"\text{not proved}"] if self.verification == "recognised" else []
        remarks += [] if self.complete else [r"\text{incomplete}"]
        return r"$\displaystyle " + r", \quad ".join([self.latex, *remarks]) + "$"


FIELDS = tuple(item.name for item in fields(Result) if not item.name.startswith("_"))


def caveats_of(result: Mapping[str, Any]) -> list[str]:
    """Returns the caveats of a result that is plain data. One from an older journal may lack `complete`."""
    caveats = [NOT_PROVED] if result["verification"] == "recognised" else []
    return [*caveats, INCOMPLETE] if result.get("complete") is False and result["status"] != "timeout" else caveats
