"""The routes over real HTTP, without Ray."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import symint
from tests.serving.support import (
    EASY,
    HANGS,
    assert_answers_as_the_library,
    assert_schemathesis_finds_no_fault,
    serving,
)
from tests.support import wait_until


@pytest.fixture(scope="module")
def server():
    caps = ["--max-timeout", 10, "--max-batch", 20, "--max-body-bytes", 20_000, "--max-beam", 16]
    with serving("--no-ray", *caps) as server:
        yield server


@pytest.mark.parametrize(
    "options",
    [{}, {"strategy": "all"}, {"beam": 3, "using": ["models"]}, {"model": "lstm-subtree-irpp"}, {"using": "sympy"}],
)
def test_answers_are_the_librarys(server, options):
    assert_answers_as_the_library(server, [EASY, "sec(t)^2", "x^n", "1/(", "0", "log(0)*x"], **options)


def test_symbols_and_functions(server):
    names = {"symbols": ["e"], "functions": "f"}
    assert server.integrate("e f'(x)", **names)["antiderivative"] == "e*f(x)"
    assert server.post("verify", integrand="e f'(x)", candidate="e f(x)", **names).json()["verdict"] == "proved"
    assert server.post("read", expression="e f'(x)", **names).json()["expression"] == "e*Derivative(f(x), x)"


def test_many_answers_to_one_problem(server):
    answers, limits = ["9/2", "4.5", "-9/2", "1/(", json.loads("[" * 600 + "]" * 600)], [["x", -1, 8]]
    problem = {"integrand": "x^(-1/3)", "limits": limits, "convention": "textbook"}
    results = server.post("verify/batch", candidates=answers, **problem).json()["results"]
    own = symint.verify_many("x^(-1/3)", answers, ("x", -1, 8), convention="textbook")
    assert results == [each.to_dict() for each in own]
    assert [each["verdict"] for each in results] == ["proved", "proved", "refuted", "undecided", "undecided"]
    assert [bool(each["error"]) for each in results] == [False, False, False, True, True]
    assert server.post("integrate", **problem).json()["value"] == "9/2"
    assert None not in server.post("plot", integrand="x^(1/3)", convention="textbook").json()["integrand"][:100]


def test_the_other_routes(server):
    claim = {"integrand": "1/x", "candidate": "log(x) + x"}
    assert server.post("verify", **claim).json() == symint.verify(**claim).to_dict()
    for checked in (True, False):
        calculation = server.post("calculate", expression="((21-6)*2)", checked=checked).json()
        assert calculation == symint.calculate("((21-6)*2)", checked=checked).to_dict()
    assert server.post("read", expression="t^2").json()["latex"] == "t^{2}"
    catalogue = server.client.get("/v1/models").json()
    labels = [card["model_set"] for card in catalogue["models"]]
    assert labels == [catalogue["default"]] * 8 + [symint.integrate(EASY, models="paper").model_set] * 8
    assert server.integrate(EASY, models=catalogue["default"])["model_set"] == catalogue["default"]


def test_a_transform(server):
    result = server.post("transform", kind="inverse_laplace", expression="1/(p^2 + a^2)", to="x", assume="a > 0").json()
    assert (result["value"], result["conditions"], result["verification"]) == ("sin(a*x)/a", [], "proved")


@pytest.mark.parametrize(
    ("kind", "expression", "candidate", "verdict"),
    [
        ("laplace", "t sin(a t)", "F(s) = 2 a s/(s^2 + a^2)^2", "proved"),
        ("laplace", "t", "1/s^2 + C", "refuted"),
        ("laplace", "t", "1/abs(s)^2", "undecided"),
        ("laplace", "sqrt(t)", "sqrt(pi) s^(-3/2)/2", "proved"),
        ("inverse_laplace", "1/s^2", "t Heaviside(t)", "proved"),
        ("inverse_laplace", "exp(-2s)/s^2", "t - 2", "refuted"),
        ("fourier", "1/(1 + x^2)", "pi exp(-k)", "refuted"),
        ("fourier", "Heaviside(x)", "pi DiracDelta(k) + 1/(I k)", "proved"),
        ("fourier", "Heaviside(x)", "1/(I k)", "undecided"),
        ("laplace", "t", "2/s^3 = 1/s^2", "refuted"),
        ("laplace", "t", "L{t} = 1!/s^2 = 1/s^2", "proved"),
        ("laplace", "sin(a t)", "|a|/(s^2 + a^2)", "refuted"),
        ("laplace", "Heaviside(t - a)", "exp(-a s)/s for a > 0", "proved"),
        ("laplace", "exp(2t)", "1/(s - 2), s > 2", "proved"),
        ("laplace", "exp(2t)", "1/(s - 2), s > 0", "undecided"),
        ("laplace", "t^n", "n!/s^(n + 1) for n > -1", "proved"),
        ("laplace", "t^n", "n!/s^(n + 1) for n > -3", "undecided"),
        ("laplace", "1", "(s^4)^(-1/4)", "undecided"),
        ("laplace", "log(t)", "-(gamma + ln(s))/s", "proved"),
        ("inverse_laplace", "1", "sign(t) DiracDelta(t)", "undecided"),
        ("fourier", "exp(-x) Heaviside(x)", "1/(1 + i k)", "proved"),
        ("fourier", "exp(-x^2)", "sqrt(pi) exp(-w^2/4)", "undecided"),
    ],
)
def test_an_answer_to_a_transform_is_checked(server, kind, expression, candidate, verdict):
    body = {"kind": kind, "expression": expression, "candidate": candidate, "timeout": 10}
    assert server.post("verify/transform", **body).json()["verdict"] == verdict


@pytest.mark.parametrize(
    ("kind", "expression", "lines"),
    [
        ("laplace", "e^(-2t) cos 3t", ["s/(s**2 + 9)", "(s + 2)/((s + 2)**2 + 9)"]),
        ("laplace", "t Heaviside(t - 1)", ["exp(-s)*L{t + 1}", "L{t} + L{1}", "1/s**2", "1/s"]),
        ("inverse_laplace", "1/(s^2 + s)", ["L^-1{1/s} - L^-1{1/(s + 1)}", "1", "exp(-t)", "1 - exp(-t)"]),
        ("inverse_laplace", "(s + 1)/(s^2 + 2s + 5)", ["cos(2*t)", "cos(2*t)*exp(-t)"]),
        ("laplace", "Heaviside(t - a)", []),  # The second shifting theorem needs a >= 0.
        ("laplace", "(1 - exp(-t))/t^(3/2)", []),  # Each term diverges on its own.
    ],
)
def test_a_laplace_transform_is_derived_from_the_table(server, kind, expression, lines):
    steps = server.post("transform", kind=kind, expression=expression, steps=True).json()["steps"]
    assert [each["after"] for each in steps][: len(lines) or None] == lines


def test_a_transform_is_not_misread(server):
    assert "Heaviside" in server.post("transform", kind="laplace", expression="t u(t-2)").json()["error"]["message"]
    assert server.post("transform", kind="laplace", expression="u (t-2)").json()["status"] == "solved"
    (warning,) = server.post("transform", kind="laplace", expression="y").json()["warnings"]
    assert warning["code"] == "constant_function"


def test_a_variable_may_be_a_greek_letter(server):
    limits = [["r", 0, "1 + cos θ"], ["θ", 0, "2π"]]
    assert server.post("integrate", integrand="r", limits=limits).json()["value"] == "3*pi/2"
    assert server.post("integrate", integrand="r", variable="r, θ", over=["0<r<1", "0<θ<4"]).json()["value"] == "2"
    assert "omega" in server.post("transform", kind="fourier", expression="exp(-|t|)", to="ω").json()["value"]


def test_a_plot_takes_pi_and_leaves_out_a_region_that_is_too_fine(server):
    plot = server.post("plot", integrand="a", limits=[["x", 0, 1]], value="a", parameters={"a": "pi"}).json()
    assert plot["value"] == "3.14159"
    assert server.post("plot", integrand="1", variable="x, y", over=["sin(100 x y) > 0"]).json()["region"] is None


def test_a_reading_has_only_the_assumptions_that_matter(server):
    body = {"expression": "a x", "limits": [["x", 0, 1]], "assume": ["a > b", "b > 1", "c > 0", "x > 0"]}
    assert [each["text"] for each in server.post("read", **body).json()["assumptions"]] == ["a > b", "b > 1"]


def test_a_reading_keeps_real_and_imaginary_parts(server):
    conditions = ["re(s) > 2", "Abs(im(k)) < 1", "re(a + s) > 0"]
    found = server.post("read", expression="x", relations=conditions).json()["relations"]
    assert [each["text"] for each in found] == conditions


def test_a_plot_has_gaps_where_the_integrand_is_not_real(server):
    plot = server.post("plot", integrand="a/sqrt(x)", antiderivative="2*a*sqrt(x)", start=-4, end=4).json()
    values = {
        point: pair for point, *pair in zip(plot["points"], plot["integrand"], plot["antiderivative"], strict=True)
    }
    assert (plot["parameters"], values[-1], values[0][0], values[4]) == ({"a": 2}, [None, None], None, [1, 8])


@pytest.mark.parametrize(
    ("route", "body", "status", "code"),
    [
        ("integrate", {"integrand": "1/("}, 422, "syntax"),
        ("integrate", {"integrand": "\ud800"}, 422, None),
        ("integrate", {"integrand": 3}, 422, "bad_request"),
        ("integrate", {"integrand": "x", "timeuot": 1}, 422, "bad_request"),
        ("integrate", {"integrand": "x", "timeout": float("nan")}, 422, "bad_option"),
        ("integrate", {"integrand": "x", "timeout": 11}, 422, "max_timeout"),
        ("integrate", {"integrand": "x", "beam": 17}, 422, "max_beam"),
        ("integrate", {"integrand": "x", "models": "./symint/weights/paper"}, 422, "unknown_models"),
        ("integrate", {"integrand": "x", "assume": ["x ="]}, 422, None),
        ("integrate", {"integrand": "x" * 20_000}, 413, "max_body_bytes"),
        ("integrate", ["x"], 422, "bad_request"),
        ("integrate", b"{", 400, "bad_json"),
        ("integrate", b"\xff\xfe\xfd", 400, "bad_json"),
        ("integrate", b"[" * 10_000, 400, "bad_json"),
        ("integrate/batch", {"integrands": ["x"] * 21}, 422, "max_batch"),
        ("transform", {"kind": "laplace", "expression": "s t"}, 422, "bad_variable"),
        ("transform", {"kind": "laplace", "expression": "t", "timeout": 11}, 422, "max_timeout"),
        ("verify", {"integrand": "x", "candidate": ")"}, 422, "syntax"),
        ("verify", {"integrand": "x", "candidate": "x", "timeout": 11}, 422, "max_timeout"),
        ("verify", {"integrand": "x", "candidate": "x", "convention": "school"}, 422, "bad_request"),
        ("verify/batch", {"integrand": "x", "candidates": ["x"] * 21}, 422, "max_batch"),
        ("verify/batch", {"integrand": "x", "candidates": ["x"], "timeout": 11}, 422, "max_timeout"),
        ("verify/batch", {"integrand": ")", "candidates": ["x"]}, 422, "syntax"),
        ("calculate", {"expression": "1/0"}, 422, "division_by_zero"),
        ("calculate", {"expression": "1", "models": "/"}, 422, "bad_request"),
        ("differentiate", {}, 404, "no_such_route"),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_bad_input_is_a_4xx_with_a_message(server, route, body, status, code):
    response = server.client.post(f"/v1/{route}", content=body if isinstance(body, bytes) else json.dumps(body))
    error = response.json()["error"]
    assert (response.status_code, error["code"], bool(error["message"])) == (status, code or error["code"], True)


def test_a_body_sent_in_chunks_meets_the_same_cap(server):
    assert server.client.post("/v1/integrate", content=iter([b" " * 9_000] * 3)).status_code == 413


def test_in_a_batch_only_the_bad_items_are_invalid(server):
    response = server.client.post(
        "/v1/integrate/batch", content=json.dumps({"integrands": [EASY, None, "1/(", [[1]], "\ud800", "1/x"]})
    )
    statuses = [result["status"] for result in response.json()["results"]]
    assert statuses == ["solved", *["invalid"] * 4, "solved"]


def test_no_answer_is_a_200(server):
    assert server.integrate("x^x", using="models", beam=1)["status"] == "not_found"
    assert server.integrate(HANGS, timeout=0.3)["status"] == "timeout"


def test_another_sites_page_cannot_use_a_server_that_has_no_token(server):
    response = server.client.post("/v1/integrate", json={"integrand": EASY}, headers={"Sec-Fetch-Site": "cross-site"})
    assert response.status_code == 403


def test_a_browser_keeps_no_stale_script(server):
    assert server.client.get("/page/app.js").headers["Cache-Control"] == "no-cache"


def test_metrics(server):
    series = [
        ("requests_total", {"route": "/v1/integrate", "code": "200"}),
        ("request_seconds_count", {"route": "/v1/calculate"}),
        ("integrals_total", {"status": "solved", "source": "models"}),
        ("candidates_total", {"model": "lstm-string-polish", "verdict": "proved"}),
        ("batch_size_sum", {"stage": "quick lane"}),
        ("calculations_total", {"status": "solved"}),
        ("arithmetic_steps_total", {"source": "solver"}),
    ]
    before = [server.metric(name, **labels) for name, labels in series]
    server.integrate(EASY)
    server.post("calculate", expression="(1+2)*3")
    after = [server.metric(name, **labels) for name, labels in series]
    assert [new - old for old, new in zip(before, after, strict=True)] == [1, 1, 1, 1, 1, 1, 2]


def test_concurrent_requests_share_batches(server):
    def counts():
        return [server.metric(f"batch_size_{part}", stage="quick lane") for part in ("sum", "count")]

    before = counts()
    with ThreadPoolExecutor(32) as clients:
        list(clients.map(server.integrate, [EASY] * 128))
    integrals, batches = (new - old for old, new in zip(before, counts(), strict=True))
    assert batches < integrals == 128


@pytest.mark.slow
def test_schemathesis_finds_no_fault(tmp_path):
    with serving("--no-ray", "--max-timeout", 0.5, "--max-batch", 20, "--max-body-bytes", 20_000) as server:
        assert_schemathesis_finds_no_fault(server, tmp_path, examples=25)


@pytest.mark.slow
def test_a_full_slow_lane_refuses_more_and_holds_up_no_quick_request():
    with serving("--no-ray", "--max-queue", 4, "--max-batch-seconds", 1) as server, ThreadPoolExecutor(1) as client:
        slow = client.submit(server.post, "integrate/batch", integrands=[HANGS] * 50, timeout=4, using="sympy")
        wait_until(lambda: server.metric("batch_size_count", stage="slow lane"))
        refused = server.post("integrate", integrand=HANGS)
        assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
        assert (server.integrate(EASY)["status"], slow.done()) == ("solved", False)
        assert slow.result().json()["results"][-1]["warnings"][0]["code"] == "max_batch_seconds"
        assert server.integrate("x^2")["status"] == "solved"


def test_limits(server):
    assert server.integrate("x*y", limits=[["y", 0, "x"], ["x", "0", 1]])["value"] == "1/8"
    assert server.integrate("x^2 from 0 to 1", digits=3)["decimal"] == "0.333"
    across = {"limits": [["x", -1, 2]]}
    assert server.integrate("1/x", **across)["status"] == "diverges"
    assert server.integrate("1/x", principal_value=True, **across)["value"] == "log(2)"
    assert server.post("verify", integrand="x^2", candidate="3", **across).json()["verdict"] == "proved"
    batch = server.post("integrate/batch", integrands=["x", "x^2"], **across).json()["results"]
    assert [each["value"] for each in batch] == ["3/2", "3"]
    assert server.post("plot", integrand="x", **across).json()["area"] == [-1, 2]
    assert server.post("integrate", integrand="x", limits=[["x", 0]]).status_code == 422


def test_a_region(server):
    disc = {"variable": "x, y", "over": ["x^2 + y^2 < 4"], "timeout": 10}
    assert server.integrate("x^2", **disc)["value"] == "4*pi"
    assert server.post("verify", integrand="1", candidate="4 pi", **disc).json()["verdict"] == "proved"
    assert "name each variable" in server.post("integrate", integrand="1", over="x < 1").json()["error"]["message"]
