"""The HTTP application. It is the same with Ray and without."""

from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, Response

from symint.errors import InputError
from symint.serving import schemas
from symint.serving.guard import RETRY_AFTER, Guard, passed_on, refuse, reply
from symint.serving.service import BusyError, Service
from symint.serving.settings import Access
from symint.version import __version__

PAGE = Path(__file__).parent / "page"

_PAGE_HEADERS = {
    # KaTeX places each symbol with a style attribute.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}
_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": schemas.Refusal, "description": description}
    for status, description in {
        400: "The body is not JSON",
        401: "The bearer token is missing or wrong",
        403: "The server has no token, and answers only its own machine",
        413: "The body is over its cap",
        422: "Bad input, or over a cap",
        429: "A queue is full: see Retry-After",
        503: "The part of the service that was needed is down, or a reading could not be finished",
    }.items()
}


class _PageFiles(StaticFiles):
    """A browser must ask whether each file has changed, or after an upgrade it would mix old scripts with new ones."""

    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        response.headers["Cache-Control"] = "no-cache"
        return response


def build_app(service: Service, access: Access) -> FastAPI:
    # FastAPI's own pages of documentation load scripts from other hosts.
    app = FastAPI(title="symint", version=__version__, docs_url=None, redoc_url=None)

    @app.post("/v1/integrate", response_model=schemas.Result, responses=_REFUSALS)
    async def integrate(request: schemas.IntegrateRequest) -> Response:
        """Finds a verified antiderivative, or a value. `not_found` and `timeout` are results, with status 200."""
        return passed_on(await service.integrate(request))

    @app.post("/v1/integrate/batch", response_model=schemas.Results, responses=_REFUSALS)
    async def integrate_batch(request: schemas.BatchRequest) -> Response:
        """One result for each integrand, in order."""
        return passed_on(await service.integrate_batch(request))

    @app.post("/v1/verify", response_model=schemas.Verification, responses=_REFUSALS)
    async def verify(request: schemas.VerifyRequest) -> Response:
        """Checks anyone's antiderivative, or value."""
        return passed_on(await service.verify(request))

    @app.post("/v1/verify/batch", response_model=schemas.Verifications, responses=_REFUSALS)
    async def verify_batch(request: schemas.VerifyBatchRequest) -> Response:
        """One verdict for each answer to one problem, in order. The problem is worked out once."""
        return passed_on(await service.verify_batch(request))

    @app.post("/v1/verify/transform", response_model=schemas.Verification, responses=_REFUSALS)
    async def verify_transform(request: schemas.VerifyTransformRequest) -> Response:
        """Checks anyone's transform, by comparing it with the verified one."""
        return passed_on(await service.verify_transform(request))

    @app.post("/v1/transform", response_model=schemas.Result, responses=_REFUSALS)
    async def transform(request: schemas.TransformRequest) -> Response:
        """Finds a verified Laplace, Fourier or Mellin transform, or an inverse one."""
        return passed_on(await service.transform(request))

    @app.post("/v1/calculate", response_model=schemas.Calculation, responses=_REFUSALS)
    async def calculate(request: schemas.CalculateRequest) -> Response:
        """Works out arithmetic step by step."""
        return passed_on(await service.calculate(request))

    @app.post("/v1/read", response_model=schemas.Reading, responses=_REFUSALS)
    async def read(request: schemas.ReadRequest) -> Response:
        """How a question is read, as text and as LaTeX."""
        return passed_on(await service.read(request))

    @app.post("/v1/plot", response_model=schemas.Plot, responses=_REFUSALS)
    async def plot(request: schemas.PlotRequest) -> Response:
        """The curves of f and F, or the region of a double integral. Other symbols take the values in `parameters`."""
        return passed_on(await service.plot(request))

    @app.get("/v1/models", response_model=schemas.Models, responses={code: _REFUSALS[code] for code in (401, 403)})
    async def models() -> Response:
        """The loaded models, and this server's caps."""
        return reply(service.models())

    @app.get("/healthz", response_model=schemas.Health, responses={503: {"model": schemas.Health}})
    async def health() -> Response:
        """200 while integrals can be answered, even with some parts down."""
        report = await service.health()
        return reply(report, 503 if report["status"] == "unavailable" else 200)

    @app.get("/metrics", include_in_schema=False)
    async def metrics() -> Response:
        return Response(await service.metrics(), media_type="text/plain; version=0.0.4")

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(PAGE / "index.html", headers=_PAGE_HEADERS)

    app.mount("/page", _PageFiles(directory=PAGE))
    for kind in (InputError, BusyError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _explain)
    routes = {getattr(route, "path", "") for route in app.routes}
    app.add_middleware(Guard, service, access, routes)
    _describe_token(app, required=access.token_digest is not None)
    return app


async def _explain(_request: Request, error: Exception) -> Response:
    match error:
        case InputError():
            return refuse(422, error.code, error.message, error.column)
        case BusyError():
            return refuse(429, "busy", str(error), headers=RETRY_AFTER)
        case RequestValidationError():
            first = error.errors()[0]
            if first["type"] == "json_invalid":
                return refuse(400, "bad_json", f"the body is not JSON: {first['ctx']['error']}")
            if len(first["loc"]) == 1:
                return refuse(422, "bad_request", "the body must be a JSON object")
            return refuse(422, "bad_request", f"{first['loc'][1]}: {first['msg'].lower()}")
        case HTTPException():
            code = {400: "bad_json", 404: "no_such_route", 405: "wrong_method"}.get(error.status_code, "bad_request")
            return refuse(error.status_code, code, error.detail, headers=error.headers)
    raise error


def _describe_token(app: FastAPI, required: bool) -> None:
    """The guard checks the token, so FastAPI does not know of it."""
    describe = app.openapi

    def with_token() -> dict[str, Any]:
        description = describe()
        description["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        for path, operations in description["paths"].items():
            for operation in operations.values():
                operation["security"] = [{"token": []}] if required and path.startswith("/v1/") else []
        return description

    app.openapi = with_token  # type: ignore[method-assign]
