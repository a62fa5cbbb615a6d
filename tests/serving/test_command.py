"""Starting, guarding and stopping `symint serve`."""

import shutil
import socket

import pytest
from starlette.testclient import TestClient

from symint.models.folders import SHIPPED
from symint.serving.local import LocalBackend
from symint.serving.routes import build_app
from symint.serving.service import Service
from symint.serving.sets import Sets
from symint.serving.settings import Access, Limits, open_sets
from symint.serving.standalone import LocalMeter
from tests.serving import support
from tests.serving.support import EASY, serving


@pytest.mark.parametrize("mode", [[], ["--no-ray"]])
def test_a_port_in_use(machine, mode):
    with machine.joined(), socket.create_server(("127.0.0.1", 0)) as taken:
        done = machine.symint("serve", "--port", taken.getsockname()[1], *mode)
    assert (done.returncode, "is in use" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--host", "0.0.0.0"], "set SYMINT_TOKEN"),
        (["--host", ""], "set SYMINT_TOKEN"),
        (["--models", "nowhere"], "nowhere is neither"),
        (["--models", "paper", "--models", SHIPPED / "paper"], "two model sets"),
        (["--max-queue", 0], "max_queue must be"),
    ],
)
def test_what_cannot_be_served_is_refused_at_once(machine, options, cause):
    done = machine.symint("serve", *options)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


def test_a_token_guards_the_work_and_the_metrics_but_not_the_page():
    with serving("--no-ray", SYMINT_TOKEN="s3cret") as server:

        def statuses(**headers):
            paths = ["/v1/models", "/metrics", "/", "/healthz", "/openapi.json"]
            work = server.client.post("/v1/integrate", json={"integrand": EASY}, headers=headers)
            return [work.status_code, *(server.client.get(path, headers=headers).status_code for path in paths)]

        assert statuses() == statuses(Authorization="Bearer s3cre") == [401, 401, 401, 200, 200, 200]
        assert statuses(Authorization="bearer s3cret") == [200] * 6
        assert "s3cret" not in server.log.read_text()


@pytest.mark.parametrize(
    ("caller", "anonymous", "status"), [("192.0.2.1", False, 403), ("192.0.2.1", True, 200), ("::1", False, 200)]
)
def test_without_a_token_other_machines_must_be_let_in_by_name(caller, anonymous, status):
    """The caller's address is only a label here: nothing leaves this process."""
    backend = LocalBackend(Sets(open_sets(["paper"]), has_specialist=False), Limits(), LocalMeter())
    app = build_app(Service(backend, Limits(), LocalMeter()), Access(None, anonymous))
    assert TestClient(app, client=(caller, 1)).get("/v1/models").status_code == status


def test_a_request_picks_among_the_loaded_sets(tmp_path):
    shutil.copytree(SHIPPED / "paper" / "lstm-string-irpp", tmp_path / "tuned" / "lstm-string-irpp")
    with serving("--no-ray", "--models", tmp_path / "tuned", "--models", "paper") as server:
        assert [server.integrate(EASY, models=name)["model_set"][:6] for name in (None, "paper")] == [
            "tuned@",
            "paper@",
        ]
        assert server.post("integrate", integrand=EASY, models=str(tmp_path / "tuned")).status_code == 422
        assert server.post("integrate", integrand=EASY, model="lstm-string-polish").status_code == 422


@pytest.mark.slow
def test_hard_requests_hang_ups_and_sigterm():
    with serving("--no-ray") as server:
        support.assert_hard_requests_hold_up_none_and_end_with_their_clients(server)
        support.assert_sigterm_finishes_short_work_and_leaves_nothing(server)
