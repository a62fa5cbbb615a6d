"""The service on real Ray Serve. Starting it is slow, so tests share it."""

import json
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
import yaml

import symint
from symint.models.variants import VARIANTS
from symint.serving.cluster import TUNING
from symint.serving.cluster.application import direct_replicas
from tests.distributed.autoscaling import AutoscalingCluster
from tests.learning.iteration.support import assert_it_swaps_and_goes_back_under_load, begin
from tests.machine import new_machine
from tests.serving import support
from tests.serving.support import EASY, HANGS, Server, free_port, load, serving
from tests.support import ROOT, SYMINT, data_rows, wait_until

pytestmark = [pytest.mark.slow, pytest.mark.ray, pytest.mark.alone]
FIRST = next(iter(VARIANTS))
LAST = list(VARIANTS)[-1]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """The application for a cluster, under `serve run`. The last model scales without patience, so that it is quick."""
    config, port = yaml.safe_load((ROOT / "deployments" / "laptop.yaml").read_text()), free_port()
    scaling = {"min_replicas": 1, "max_replicas": 2, "target_ongoing_requests": 2, "look_back_period_s": 2}
    scaling |= {"upscale_delay_s": 3, "downscale_delay_s": 3, "metrics_interval_s": 0.5}
    config["http_options"]["port"] = port
    fixed = [{"name": name, "autoscaling_config": {"max_replicas": 1}} for name in (FIRST, "slow-lane")]
    config["applications"][0]["deployments"] = [*fixed, {"name": LAST, "autoscaling_config": scaling}]
    (file := tmp_path_factory.mktemp("serve") / "config.yaml").write_text(yaml.safe_dump(config))
    with new_machine() as machine, machine.joined():
        machine.confine_ray()
        machine.environment |= TUNING | {"SPT_NOENV": "1", "RAY_metrics_report_interval_ms": "500"}
        yield Server(machine, [Path(sys.executable).with_name("serve"), "run", file], port)


def test_on_one_machine_one_replica_does_it_all_and_its_log_is_on_stderr():
    with serving(RAY_metrics_report_interval_ms="500") as server:
        support.assert_answers_as_the_library(server, [EASY, "x^2", "1/("])
        assert server.post("calculate", expression="1+2").json()["value"] == "3"
        assert [len(server.replicas(name)) for name in ("ensemble", FIRST)] == [direct_replicas(), 0]
        wait_until(lambda: server.metric("candidates_total", model=FIRST))
        with closing(support.send_and_hold(server, "integrate", integrand=HANGS, timeout=2)) as connection:
            support.worker_in_a_long_job(server).send_signal(signal.SIGSEGV)
            assert support.warnings_of(json.load(connection.getresponse())) == ["worker_lost"]
        wait_until(lambda: all(each in server.log.read_text() for each in ("Segmentation fault", "worker_lost")))
        support.assert_sigterm_finishes_short_work_and_leaves_nothing(server)


def test_on_a_cluster_with_no_workers_it_gets_one_serves_behind_the_proxy_and_leaves_it_running(machine, tmp_path):
    cluster, weights = AutoscalingCluster(machine, cpu=({"CPU": 1}, 1)), ROOT / "symint" / "weights"
    ledger = begin(models := tmp_path / "learnt", weights / "paper" / FIRST)
    machine.environment["SYMINT_TOKEN"] = "s3cret"  # the driver's alone: the nodes started without it
    with machine.joined():
        port = free_port()
        server = Server(
            machine, [*SYMINT, "serve", "--address", cluster.address, "--models", models, "--port", port], port
        )
        assert server.post("integrate", integrand=EASY).status_code == 401
        server.client.headers["Authorization"] = "Bearer s3cret"
        assert server.integrate(EASY)["antiderivative"] == "x*sin(x)"
        assert_it_swaps_and_goes_back_under_load(server, ledger, weights / "general" / FIRST)
        with closing(support.send_and_hold(server, "integrate/batch", integrands=[HANGS] * 200, timeout=30)):
            wait_until(lambda: support.is_at_work(server))
        wait_until(lambda: not support.is_at_work(server), 20)
        server.process.terminate()
        assert server.process.wait(120) == 0, server.log.read_text()
    assert cluster.workers() == ["cpu"]


def test_all_eight_deployments_answer_as_soon_as_it_is_healthy(server):
    result = server.integrate(EASY, strategy="all")
    assert ([candidate["model"] for candidate in result["candidates"]], result["warnings"]) == (list(VARIANTS), [])
    assert [len(server.replicas(name)) for name in (*VARIANTS, "slow-lane", "arithmetic")] == [1] * 10


def test_200_rows_of_the_papers_test_set_give_the_librarys_answers(server):
    integrands = [row["integrand"] for row in data_rows("kubota_test.csv")[::12][:200]]
    support.assert_answers_as_the_library(server, integrands, variable="x")
    support.assert_answers_as_the_library(server, integrands[:30], variable="x", strategy="all")


def test_the_slow_lane_and_the_calculator(server):
    support.assert_answers_as_the_library(server, ["x^2", "1/(", "x^n", "sin(" * 199 + "x" + ")" * 200])
    assert server.post("verify", integrand="1/x", candidate="log(x)").json()["verdict"] == "proved"
    answers = {"candidates": ["1/3", "1/2", "1/("], "limits": [["x", 0, 1]], "convention": "textbook", "hints": False}
    verdicts = server.post("verify/batch", integrand="x^2", **answers).json()["results"]
    assert [each["verdict"] for each in verdicts] == ["proved", "refuted", "undecided"]
    assert server.post("calculate", expression="1/3+2*4").json() == symint.calculate("1/3+2*4").to_dict()
    assert len(server.post("calculate", expression="1+" * 2000 + "1").content) > 2**22  # gRPC's usual limit
    assert server.post("calculate", expression="1/0").json()["error"]["code"] == "division_by_zero"


def test_a_transform_and_a_region(server):
    result = server.post("transform", kind="laplace", expression="t sin(a t)", variable="t", to="s", timeout=10).json()
    assert result["value"] == symint.transform("laplace", "t sin(a t)", "t", "s").value is not None
    assert server.integrate("x^2", variable="x, y", over=["x^2 + y^2 < 4"], timeout=10)["value"] == "4*pi"


def test_metrics_come_from_every_deployment(server):
    server.integrate(EASY)
    wait_until(
        lambda: server.metric("batch_size_count", stage=FIRST) and server.metric("candidates_total", model=FIRST)
    )


def test_hard_requests_and_hang_ups(server):
    support.assert_hard_requests_hold_up_none_and_end_with_their_clients(server)


def test_schemathesis_finds_no_fault(server, tmp_path):
    support.assert_schemathesis_finds_no_fault(server, tmp_path, examples=5, phases="examples,fuzzing")


def test_killing_the_first_models_replica_under_load_fails_no_request(server):
    with load(lambda: server.integrate(EASY), clients=16) as results:
        wait_until(lambda: len(results) > 100)
        (replica,) = server.replicas(FIRST)
        replica.kill()
        wait_until(lambda: set(server.replicas(FIRST)) - {replica}, 120)
        wait_until(lambda: server.integrate(EASY)["warnings"] == [])
    assert {(result["status"], result["source"]) for result in results} == {("solved", "models")}


def test_with_a_model_frozen_the_rest_answer_and_say_so(server):
    (replica,) = server.replicas(FIRST)
    replica.suspend()
    try:
        result = server.integrate(EASY, strategy="all")
        assert [candidate["model"] for candidate in result["candidates"]] == list(VARIANTS)[1:]
        for answer in (result, server.integrate(EASY)):
            assert (answer["status"], [warning["code"] for warning in answer["warnings"]]) == ("solved", ["model_down"])
        wait_until(lambda: server.client.get("/healthz").json() == {"status": "degraded", "down": [FIRST]})
    finally:
        replica.resume()
    wait_until(lambda: server.client.get("/healthz").json()["status"] == "ok")
    wait_until(lambda: server.integrate("x^2")["warnings"] == [])


def test_with_the_slow_lane_killed_its_work_is_done_again(server):
    (replica,) = server.replicas("slow-lane")
    with ThreadPoolExecutor(1) as client:
        in_flight = client.submit(server.post, "integrate", integrand=HANGS, timeout=6)
        support.worker_in_a_long_job(server)
        workers = replica.children(recursive=True)
        replica.kill()
        assert not in_flight.done()
        assert in_flight.result().json()["status"] == "timeout"
    assert not set(workers) & set(server.machine.processes())


def test_no_timeout_is_too_short(server):
    def status(timeout):
        return server.integrate("x^(46x)", timeout=timeout, using="models", beam=1)["status"]

    with ThreadPoolExecutor(8) as clients:
        assert set(clients.map(status, [1e-4 * 1.2**power for power in range(30)])) <= {"timeout", "not_found"}


def test_load_scales_a_model_to_two_replicas_and_back(server):
    def status():
        return server.post("integrate/batch", integrands=[EASY] * 8, models="paper", model=LAST, beam=32).status_code

    with load(status, 8) as statuses:
        wait_until(lambda: len(server.replicas(LAST)) == 2, 120)
    wait_until(lambda: len(server.replicas(LAST)) == 1, 120)
    assert (set(statuses), server.integrate(EASY, strategy="all")["warnings"]) == ({200}, [])
