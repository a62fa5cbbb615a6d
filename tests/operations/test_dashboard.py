"""`symint dashboard`, through the real client, against a stand-in for Grafana's documented HTTP API."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.serving.support import free_port
from tests.support import run_symint

ADMIN, VIEWER = "glsa_admin_s3cret", "glsa_viewer_s3cret"


class Grafana(BaseHTTPRequestHandler):
    def answer(self):
        stored, token = self.server.stored, self.headers.get("Authorization", "").removeprefix("Bearer ")
        if not self.path.startswith("/grafana/api/"):
            return 200, "<html>Another site</html>"
        path = self.path.removeprefix("/grafana/api")
        if path == "/health":
            return 200, {"database": "ok", "version": "12.1.0"}
        if token not in (ADMIN, VIEWER):
            return 401, {"message": f"Invalid API key {token}"}
        if self.command == "GET":
            return (200, stored[path]) if path in stored else (404, {"message": "Not found"})
        if token != ADMIN:
            return 403, {"message": "Access denied"}
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.writes.append(path)
        if path == "/dashboards/db":
            if f"/folders/{body['folderUid']}" not in stored:
                return 400, {"message": "folder not found"}
            model = body["dashboard"] | {"id": len(stored), "version": len(self.server.writes)}
            stored[f"/dashboards/uid/{model['uid']}"] = {"dashboard": model, "meta": {"folderUid": body["folderUid"]}}
            return 200, {"status": "success"}
        place = {"/datasources": f"/datasources/uid/{body['uid']}", "/folders": f"/folders/{body['uid']}"}.get(
            path, path
        )
        if (place in stored) != (self.command == "PUT"):
            return 409, {"message": "already exists"}
        stored[place] = body | {"id": len(stored)}
        return 200, stored[place]

    def respond(self):
        status, body = self.answer()
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if isinstance(body, str) else "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    do_GET = do_POST = do_PUT = respond  # noqa: N815


@pytest.fixture
def grafana():
    with ThreadingHTTPServer(("127.0.0.1", 0), Grafana) as server:
        server.stored, server.writes, server.url = {}, [], f"http://127.0.0.1:{server.server_port}/grafana"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def install(url, token, *options):
    done = run_symint("dashboard", "--url", url, *options, env=os.environ | {"GRAFANA_TOKEN": token, "NO_PROXY": "*"})
    assert "s3cret" not in done.stdout + done.stderr
    return done


def test_a_second_run_changes_only_what_differs(grafana):
    assert install(grafana.url, ADMIN, "--prometheus", "http://prometheus:9090").stdout.count("created") == 6
    assert (install(grafana.url, ADMIN).stdout.count("unchanged"), len(grafana.writes)) == (6, 6)
    grafana.stored["/dashboards/uid/symint-batch"]["dashboard"]["panels"].pop()
    assert install(grafana.url, ADMIN, "--prometheus", "http://other:9090").stdout.count("updated") == 2
    assert grafana.writes[6:] == ["/datasources/uid/symint-prometheus", "/dashboards/db"]


@pytest.mark.slow
def test_a_wrong_token_or_address_is_named(grafana):
    for url, token, cause in [
        (grafana.url, "wrong_s3cret", "refused the token"),
        (grafana.url, VIEWER, "Admin role"),
        (grafana.url, "", "set GRAFANA_TOKEN"),
        (grafana.url, "s3cret\nmore", "characters"),
        (grafana.url.removesuffix("/grafana"), ADMIN, "not as Grafana does"),
        (f"http://127.0.0.1:{free_port()}", ADMIN, "cannot reach"),
        (grafana.url.replace("//", "//admin:s3cret@"), ADMIN, "no user or password"),
    ]:
        done = install(url, token)
        assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
    assert grafana.writes == []


def test_writing_a_folder_twice_changes_nothing(tmp_path):
    def write():
        assert run_symint("dashboard", "--output", tmp_path).returncode == 0
        return {path.name: path.stat().st_mtime_ns for path in tmp_path.iterdir()}

    first = write()
    assert (len(first), write()) == (4, first)
