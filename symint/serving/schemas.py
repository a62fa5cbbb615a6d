"""The bodies of requests and responses. Requests are checked against these; responses are only described."""

from typing import Annotated, Any, Literal

from pydantic import AliasChoices, BaseModel, ConfigDict, Field

from symint.calculator.options import SAMPLES
from symint.core.numerics.quadrature import Method
from symint.engine.options import DEFAULT_DIGITS
from symint.errors import InputError
from symint.presenting.result import Status
from symint.verification.values.outcomes import Check
from symint.verification.verdict import Verdict


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)  # a misspelt option must not be ignored


_Symbols = Annotated[list[str] | str | None, Field(description="Names to read as plain symbols, such as `e` or `RC`")]
_Functions = Annotated[list[str] | str | None, Field(description="Names of unknown functions, such as `f` in `f'(x)`")]


class OfAnIntegral(Request):
    variable: str | None = Field(None, description="Default: x if it occurs or nothing does, else the only symbol")
    limits: list[list[str | int | float | None]] | None = Field(
        None, description="A variable and its limits for each integral, innermost first", examples=[[["x", "0", "oo"]]]
    )
    over: list[str] | str | None = Field(
        None, description="Inequalities that bound a region, with `variable` as `x, y`"
    )
    convention: Literal["principal", "textbook"] = Field(
        "principal", description="Under `textbook`, odd roots are real, and answers are marked by a teacher's rules"
    )

    def variables(self) -> Any:
        """The variable, or the variables with their limits, as `symint.integrate` takes them."""
        if not self.limits:
            return self.variable
        first, *outer = map(tuple, self.limits)
        if self.variable and first and first[0] not in (None, self.variable):
            raise InputError("bad_variable", f"the limits are those of {first[0]}, but the variable is {self.variable}")
        return ((self.variable, *first[1:]) if self.variable else first, *outer)

    def arguments(self) -> dict[str, Any]:
        return {name: value for name, value in self if name != "limits"} | {"variable": self.variables()}


class _Bounded(OfAnIntegral):
    principal_value: bool = Field(False, description="Whether to take Cauchy's principal value")
    timeout: float | None = Field(None, description="Seconds for each integral. Default: 5, or the server's cap")
    assume: list[str] | str | None = Field(None, description="Such as `a > 0` or `n integer`")
    symbols: _Symbols = None
    functions: _Functions = None


class IntegrationOptions(_Bounded):
    using: list[str] | str | None = Field(None, description="The sources that may answer. Default: all")
    models: str | None = Field(None, description="A set that `/v1/models` lists")
    model: str | None = Field(None, description="Ask only this model")
    beam: int | None = Field(None, description="Candidates for each model. Default: as many as needed")
    strategy: Literal["first", "all"] = "first"
    digits: int = Field(DEFAULT_DIGITS, description="Of a definite integral's `decimal`")
    steps: bool = Field(False, description="Whether to prefer the methods of a calculus course, and show their working")
    method: str | None = Field(None, description="The method to start with, such as `parts`")
    notation: Literal["sympy", "textbook"] = Field("sympy", description="Of each `latex`")


class IntegrateRequest(IntegrationOptions):
    integrand: str = Field(examples=["x*cos(x) + sin(x)"])


class BatchRequest(IntegrationOptions):
    integrands: list[Any] = Field(examples=[["1/x", "sec(x)^2"]], description="Texts. A bad one is only `invalid`")


class VerifyRequest(_Bounded):
    integrand: str = Field(examples=["sec(x)^2"])
    candidate: str = Field(examples=["tan(x) + C"])


class VerifyBatchRequest(_Bounded):
    integrand: str = Field(examples=["x e^x"])
    candidates: list[Any] = Field(
        validation_alias=AliasChoices("candidates", "answers"),
        examples=[["(x-1)e^x", "x e^x"]],
        description="Texts. One that cannot be read is `undecided`, with an `error`. `timeout` is for each",
    )
    hints: bool = Field(True, description="Whether to say why a wrong answer is wrong, which takes longer")


_TransformKind = Literal["laplace", "fourier", "mellin", "inverse_laplace", "inverse_fourier"]


class OfATransform(Request):
    kind: _TransformKind
    expression: str = Field(examples=["t sin(a t)"])
    variable: str | None = Field(None, description="Default: the kind's usual one, such as `t` for `laplace`")
    to: str | None = Field(None, description="The new variable. Default: the usual one, such as `s` for `laplace`")
    timeout: float | None = Field(None, description="Seconds. Default: 5, or the server's cap")
    assume: list[str] | str | None = Field(None, description="Such as `a > 0` or `a complex`")
    symbols: _Symbols = None
    functions: _Functions = None


class TransformRequest(OfATransform):
    steps: bool = Field(False, description="Whether to derive a Laplace transform or its inverse from a table")
    notation: Literal["sympy", "textbook"] = Field("sympy", description="Of `latex`")


class VerifyTransformRequest(OfATransform):
    candidate: str = Field(examples=["2 a s/(s^2 + a^2)^2"])


class CalculateRequest(Request):
    expression: str = Field(examples=["((21-6)*2)"])
    checked: bool = Field(True, description="False is the paper's system, which may err or halt")
    samples: int = Field(SAMPLES, description="Unchecked: rewrites drawn for each step")
    combiner: Literal["filter-first", "vote-first"] = "filter-first"
    seed: int = 0
    working: bool = Field(False, description="Whether each step gets its `span`, and any `working`")


class ReadRequest(OfAnIntegral):
    expression: str = Field(examples=["x e^x"])
    relations: list[str] = Field([], max_length=100, description="Conditions or assumptions, to be typeset too")
    assume: list[str] | str | None = Field(None, description="The ones that matter come back as `assumptions`")
    answer: str | None = Field(None, description="Its special functions are explained")
    principal_value: bool = False
    transform: _TransformKind | None = Field(None, description="Read the question as this transform of the expression")
    to: str | None = Field(None, description="The transform's new variable")
    symbols: _Symbols = None
    functions: _Functions = None
    notation: Literal["sympy", "textbook"] = "sympy"


_Bound = Annotated[float, Field(ge=-1e100, le=1e100)]


class PlotRequest(OfAnIntegral):
    integrand: str = Field(examples=["cos(x)"])
    antiderivative: str | None = Field(None, examples=["sin(x)"])
    symbols: _Symbols = None
    value: str | None = Field(None, description="Of an integral with limits. It is worked out at the parameters")
    assume: list[str] | str | None = Field(None, description="The assumptions, and the answer's conditions")
    parameters: dict[str, int | float | str] | None = Field(None, description="Default: 2, 3... where `assume` allows")
    start: _Bound | None = Field(None, description="Default: chosen from the limits, and the breaks, peaks and mass")
    end: _Bound | None = None
    timeout: float | None = Field(None, description="Seconds. Default: 5, or the server's cap")


class Notice(BaseModel):
    code: str
    message: str


class Failure(Notice):
    column: int | None


class Refusal(BaseModel):
    error: Failure


class Line(BaseModel):
    text: str
    latex: str


class Triangle(BaseModel):
    angle: Line
    opposite: Line
    adjacent: Line
    hypotenuse: Line


class Step(BaseModel):
    rule: str
    before: str
    after: str
    source: str
    latex: str | None = None
    depth: int | None = None
    working: list[Line] | None = None
    up_to_a_constant: bool | None = Field(None, description="True if the sides differ by a constant on each interval")
    triangle: Triangle | None = Field(None, description="The right triangle that leads back from an angle")
    span: list[int] | None = None


_Complete = Annotated[bool, Field(description="False if time ran out before every case, or any check, was done")]


class Candidate(BaseModel):
    model: str
    expression: str | None
    verdict: Verdict


class Result(BaseModel):
    input: str
    integrand: str | None
    variable: str | None
    status: Status
    antiderivative: str | None
    latex: str | None
    verification: Check | None
    source: str | None
    model_set: str | None
    conditions: list[str]
    warnings: list[Notice]
    steps: list[Step]
    error: Failure | None
    seconds: float
    candidates: list[Candidate]
    value: str | None
    decimal: str | None
    limits: list[list[str]] | None
    quadrature: Method | None
    elementary: bool | None
    complete: _Complete


class Results(BaseModel):
    results: list[Result]


class Verification(BaseModel):
    verdict: Verdict
    accepted: bool
    witness: dict[str, float | str] | None
    conditions: list[str]
    warnings: list[Notice]
    hint: str | None
    complete: _Complete
    error: Failure | None = Field(description="In a batch, why this answer could not be read")


class Verifications(BaseModel):
    results: list[Verification]


class Calculation(BaseModel):
    input: str
    status: Literal["solved", "halted"]
    value: str | None
    decimal: str | None = Field(None, description="The exact value, if the question has decimals and its decimal ends")
    checked: bool
    steps: list[Step]
    warnings: list[Notice] | None = Field(None, description="Why it halted, if the server ended the work")


class SpecialFunction(BaseModel):
    name: str
    meaning: str
    latex: str


class Reading(BaseModel):
    expression: str
    latex: str
    variable: str
    variable_latex: str
    to: str | None
    integral: str
    integral_latex: str
    definition: Line | None = Field(description="The question as a plain integral, if it is one")
    principal_value: bool
    relations: list[Line]
    assumptions: list[Line]
    special_functions: list[SpecialFunction]
    relations_latex: list[str]
    limits: list[list[str]] | None
    warnings: list[Notice]


_Points = list[tuple[float, float]]


class Band(BaseModel):
    upper: _Points
    lower: _Points


class Outline(BaseModel):
    strokes: list[_Points] = Field(description="Unbroken lines, with closer points where the curve bends")
    bands: list[Band] = Field(description="What the curve fills where it oscillates too fast to be drawn")
    poles: list[float]


class Region(BaseModel):
    variables: list[str] = Field(description="The horizontal one, and the vertical one")
    window: list[tuple[float, float]]
    strips: list[tuple[float, float, float, float, int]] = Field(description="Left, right, bottom, top and sign")
    continues: bool


class Plot(BaseModel):
    points: list[float]
    integrand: list[float | None]
    antiderivative: list[float | None]
    parameters: dict[str, int | float]
    area: list[float] | None = Field(description="The part of the axis that lies between the limits")
    range: list[float] | None = Field(description="Of the vertical axis. Null if there is no real value")
    outlines: dict[str, Outline] = Field(description="Of `integrand`, and of any `antiderivative`")
    reversed: bool = Field(description="Whether the lower limit is the greater one")
    continues: list[bool] = Field(description="Whether the area goes on to the left, and to the right")
    not_real: bool = Field(description="Whether the integrand was seen to be complex between the limits")
    value: str | None
    region: Region | None = Field(description="Of a double integral")
    warnings: list[Notice]
    complete: bool = Field(description="False if the work was ended. The plot is then empty, and a warning says why")


class Models(BaseModel):
    default: str
    models: list[dict[str, Any]] = Field(description="Each model's card, with its `model_set` and `name`")
    limits: dict[str, float]


class Health(BaseModel):
    status: Literal["ok", "degraded", "unavailable"]
    down: list[str]
