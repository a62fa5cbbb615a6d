"""The bodies of requests and responses. Requests are checked against these; responses are only described."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from symint.arithmetic.options import SAMPLES


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)  # a misspelt option must not be ignored


_Symbols = Annotated[list[str] | str | None, Field(description="Names to read as plain symbols, such as `e` or `RC`")]
_Functions = Annotated[list[str] | str | None, Field(description="Names of unknown functions, such as `f` in `f'(x)`")]


class _Bounded(Request):
    variable: str | None = Field(None, description="Default: x if it occurs or nothing does, else the only symbol")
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


class IntegrateRequest(IntegrationOptions):
    integrand: str = Field(examples=["x*cos(x) + sin(x)"])


class BatchRequest(IntegrationOptions):
    integrands: list[Any] = Field(examples=[["1/x", "sec(x)^2"]], description="Texts. A bad one is only `invalid`")


class VerifyRequest(_Bounded):
    integrand: str = Field(examples=["sec(x)^2"])
    candidate: str = Field(examples=["tan(x) + C"])


class CalculateRequest(Request):
    expression: str = Field(examples=["((21-6)*2)"])
    checked: bool = Field(True, description="False is the paper's system, which may err or halt")
    samples: int = Field(SAMPLES, description="Unchecked: rewrites drawn for each step")
    combiner: Literal["filter-first", "vote-first"] = "filter-first"
    seed: int = 0


class ReadRequest(Request):
    expression: str = Field(examples=["x e^x"])
    variable: str | None = None
    symbols: _Symbols = None
    functions: _Functions = None


_Bound = Annotated[float, Field(ge=-1e6, le=1e6)]


class PlotRequest(Request):
    integrand: str = Field(examples=["cos(x)"])
    antiderivative: str = Field(examples=["sin(x)"])
    variable: str | None = None
    symbols: _Symbols = None
    start: _Bound = -5
    end: _Bound = 5


class Notice(BaseModel):
    code: str
    message: str


class Failure(Notice):
    column: int | None


class Refusal(BaseModel):
    error: Failure


class Step(BaseModel):
    rule: str
    before: str
    after: str
    source: str


Verdict = Literal["proved", "numeric", "refuted", "undecided"]


class Candidate(BaseModel):
    model: str
    expression: str | None
    verdict: Verdict


class Result(BaseModel):
    input: str
    integrand: str | None
    variable: str | None
    status: Literal["solved", "not_found", "timeout", "invalid", "error"]
    antiderivative: str | None
    latex: str | None
    verification: Verdict | None
    source: str | None
    model_set: str | None
    conditions: list[str]
    warnings: list[Notice]
    steps: list[Step]
    error: Failure | None
    seconds: float
    candidates: list[Candidate]


class Results(BaseModel):
    results: list[Result]


class Verification(BaseModel):
    verdict: Verdict
    accepted: bool
    witness: dict[str, float | str] | None
    conditions: list[str]
    warnings: list[Notice]


class Calculation(BaseModel):
    input: str
    status: Literal["solved", "halted"]
    value: str | None
    checked: bool
    steps: list[Step]


class Reading(BaseModel):
    expression: str
    latex: str
    variable_latex: str
    warnings: list[Notice]


class Plot(BaseModel):
    points: list[float]
    integrand: list[float | None]
    antiderivative: list[float | None]
    parameters: dict[str, int]


class Models(BaseModel):
    default: str
    models: list[dict[str, Any]] = Field(description="Each model's card, with its `model_set` and `name`")
    limits: dict[str, float]


class Health(BaseModel):
    status: Literal["ok", "degraded", "unavailable"]
    down: list[str]
