"""Workers that are killed, hang, or take too much memory. A stopped process stands for one inside a native call."""

import json
import os
import select
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

import psutil
import pytest

from tests.serving.support import EASY, HANGS, load, send_and_hold, serving, warnings_of, worker_in_a_long_job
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


def test_a_request_is_told_when_its_sympy_worker_is_lost(server):
    """The request's own worker only waits, so the one that uses the processor is SymPy's."""

    def kill_sympy():
        for worker in server.busy_workers():
            with suppress(psutil.Error):
                if worker.cpu_times().user - before.get(worker, 0) > 0.2:
                    worker.kill()
        return answer.done()

    before = {worker: worker.cpu_times().user for worker in server.workers()}
    with ThreadPoolExecutor(1) as client:
        answer = client.submit(server.integrate, HANGS, using="sympy", timeout=30)
        wait_until(kill_sympy)
    assert (warnings_of(answer.result()), answer.result()["complete"]) == (["worker_lost"], False)


def niceness_of(server):
    """Returns the niceness of each busy worker's threads, counted from the server's."""
    found = []
    for worker in server.busy_workers():
        with suppress(psutil.Error, OSError):
            found += [{os.getpriority(os.PRIO_PROCESS, each.id) - server.process.nice() for each in worker.threads()}]
    return found


@pytest.mark.skipif(os.cpu_count() >= 14, reason="so few jobs would be no crowd")
@pytest.mark.skipif(os.nice(0) > 0, reason="the other programs would not have normal priority")
def test_long_jobs_keep_a_share_of_cores_that_other_programs_want(server):
    """Only the gentle steps end at a niceness of 8."""
    cores = server.process.cpu_affinity()
    with ExitStack() as stack:
        stack.callback(server.process.cpu_affinity, cores)
        server.process.cpu_affinity(cores[:1])  # so that it looks at one core only
        for _ in range(4):
            program = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            stack.callback(program.kill)
            os.sched_setaffinity(program.pid, cores[:1])
        with load(lambda: server.post("integrate", integrand=HANGS, using="sympy", timeout=2), len(cores) // 2 + 1):
            wait_until(lambda: {0, 8} in niceness_of(server))


def test_the_number_of_workers_is_bounded_and_only_long_jobs_lose_priority(server):
    held = [send_and_hold(server, "integrate/batch", integrands=[HANGS] * 9, using="rules") for _ in range(20)]
    wait_until(lambda: len(server.busy_workers()) == 7)
    assert server.integrate(EASY)["status"] == "solved"
    assert server.post("verify", integrand="1/x", candidate="log(x)").json()["verdict"] == "proved"
    assert select.select([connection.sock for connection in held], [], [], 0)[0] == []
    wait_until(lambda: [min(each) == 0 < max(each) for each in niceness_of(server)] == [True] * 7)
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
