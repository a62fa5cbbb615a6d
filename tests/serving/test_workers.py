"""Workers that are killed, hang, or take too much memory. A stopped process stands for one inside a native call."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.serving.support import EASY, HANGS, send_and_hold, serving, warnings_of, worker_in_a_long_job
from tests.support import wait_until

SLOW_TO_VERIFY = "+".join(f"Abs(sin({k}*x) - a)" for k in range(1, 400))
LARGE_TO_CALCULATE = "1+" * 4_999 + "1"  # Each of its steps holds the whole text.


@pytest.fixture(scope="module")
def server():
    with serving("--no-ray", "--max-workers", 16) as server:
        yield server


def answer_after(server, sent, route, **body):
    with closing(send_and_hold(server, route, **body)) as connection:
        (worker := worker_in_a_long_job(server)).send_signal(sent)
        response = connection.getresponse()
        assert response.status == 200
        wait_until(lambda: worker not in server.workers())
        return json.load(response)


def test_a_batch_loses_only_the_row_whose_worker_hangs(server):
    batch = {"integrands": ["x^2", HANGS, "Abs(x - 1)*x"], "timeout": 1.5, "using": "rules,models"}
    results = answer_after(server, signal.SIGSTOP, "integrate/batch", **batch)["results"]
    assert [each["status"] for each in results] == ["solved", "timeout", "solved"]
    assert (warnings_of(results[1]), results[1]["complete"]) == (["overran"], False)


def test_a_killed_workers_request_is_tried_again_within_its_time(server):
    result = answer_after(server, signal.SIGKILL, "integrate", integrand=HANGS, timeout=2, using="rules,models")
    assert (result["status"], warnings_of(result)) == ("timeout", ["worker_lost"])
    assert 0 < result["seconds"] < 2
    assert result["integrand"] is not None  # Only the engine reads it, so this is the second try's result.


def test_a_crash_gives_no_verdict_and_is_in_the_log(server):
    claim = {"integrand": SLOW_TO_VERIFY, "candidates": ["x", ")"], "timeout": 1.5}
    first, second = answer_after(server, signal.SIGSEGV, "verify/batch", **claim)["results"]
    assert (first["verdict"], first["complete"], warnings_of(first)[-1]) == ("undecided", False, "worker_lost")
    assert second["verdict"] == "undecided"
    assert all(each in server.log.read_text() for each in ("Segmentation fault", "verifying a batch: worker_lost"))


def test_work_that_needs_too_much_memory_is_ended():
    with serving("--no-ray", "--max-worker-mib", 80, "--models", "paper") as server:
        response = server.post("calculate", expression=LARGE_TO_CALCULATE)
        assert (response.status_code, response.json()["value"]) == (200, None)
        assert warnings_of(response.json()) == ["out_of_memory"]
        assert server.post("calculate", expression="1+1").json()["value"] == "2"


def test_so_is_the_largest_when_all_together_need_too_much():
    with serving("--no-ray", "--max-total-mib", 256, "--models", "paper") as server, ThreadPoolExecutor(3) as clients:
        answers = list(clients.map(lambda text: server.post("calculate", expression=text), [LARGE_TO_CALCULATE] * 3))
        assert {each.status_code for each in answers} == {200}
        assert ["out_of_memory"] in [warnings_of(each.json()) for each in answers if len(each.content) < 100_000]


def test_a_plot_that_runs_out_of_time_is_no_bad_input(server):
    response = server.post("plot", integrand="sin(1/x)", timeout=1e-4)
    assert (response.status_code, response.json()["complete"]) == (200, False)
    assert warnings_of(response.json()) == ["timeout"]


def test_the_number_of_workers_is_bounded_and_only_long_jobs_lose_priority(server):
    def niceness(worker):
        return {os.getpriority(os.PRIO_PROCESS, each.id) - server.process.nice() for each in worker.threads()}

    held = [send_and_hold(server, "integrate/batch", integrands=[HANGS] * 9, using="rules") for _ in range(20)]
    wait_until(lambda: len(server.busy_workers()) == 8)
    assert server.integrate(EASY)["status"] == "solved"
    wait_until(lambda: all(min(each) == 0 < max(each) for each in map(niceness, server.busy_workers())))
    assert len(server.workers()) <= 16
    for connection in held:
        connection.close()
    wait_until(lambda: not server.busy_workers())


def test_it_outlives_all_its_workers_and_none_outlives_it(server):
    for process in server.process.children():
        process.kill()
    assert server.integrate(EASY)["status"] == server.integrate("x^2", using="sympy")["status"] == "solved"
    with closing(send_and_hold(server, "integrate", integrand=HANGS, timeout=30)):
        worker_in_a_long_job(server).suspend()
        server.process.kill()
        server.machine.assert_clean()
