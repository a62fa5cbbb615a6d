"""How long an object store is waited for. tests/cluster has a real one that goes away."""

import signal
import threading

import pytest
from fsspec.implementations.local import LocalFileSystem
from pyarrow import fs

from symint.errors import InputError, StoreError
from symint.jobs.spreadsheets import stores
from symint.jobs.spreadsheets.locations import Location


class FailingUploads(fs.FSSpecHandler):
    """Answers every request but its first uploads."""

    def __init__(self, failures):
        super().__init__(LocalFileSystem())
        self.failures = failures

    def open_output_stream(self, path, metadata):
        if self.failures:
            self.failures -= 1
            raise OSError("AWS Error INTERNAL_FAILURE during PutObject operation")
        return super().open_output_stream(path, metadata)


def upload(tmp_path, monkeypatch, failures, patience):
    monkeypatch.setattr(stores, "PAUSE_SECONDS", 0.01)
    monkeypatch.setenv("SYMINT_STORE_PATIENCE", patience)
    (tmp_path / "draft").write_text("rows")
    store = stores.ObjectStore(fs.PyFileSystem(FailingUploads(failures)))
    store.info(str(tmp_path))
    store.put_file(tmp_path / "draft", str(tmp_path / "output"))


def test_an_upload_is_repeated_with_one_warning(tmp_path, monkeypatch, caplog):
    upload(tmp_path, monkeypatch, failures=3, patience="60")
    assert ((tmp_path / "output").read_text(), len(caplog.records)) == ("rows", 1)


def test_an_upload_that_keeps_failing_ends_although_other_requests_succeed(tmp_path, monkeypatch):
    with pytest.raises(StoreError, match="INTERNAL_FAILURE"):
        upload(tmp_path, monkeypatch, failures=1_000, patience="0.05")


def test_the_patience_must_be_a_number(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="SYMINT_STORE_PATIENCE"):
        upload(tmp_path, monkeypatch, failures=0, patience="5m")


class LostAnswers(fs.FSSpecHandler):
    """Carries out a move or a deletion, and then fails with `problem`."""

    def __init__(self, problem):
        super().__init__(LocalFileSystem())
        self.problem = problem

    def move(self, source, target):
        super().move(source, target)
        raise OSError(self.problem)

    def delete_file(self, path):
        super().delete_file(path)
        raise OSError(self.problem)


@pytest.mark.parametrize("problem", ["NETWORK_CONNECTION", "UNKNOWN (HTTP status 429)", "UNKNOWN (HTTP status 502)"])
def test_a_move_or_deletion_whose_answer_is_lost_succeeds(tmp_path, monkeypatch, problem):
    monkeypatch.setattr(stores, "PAUSE_SECONDS", 0.01)
    (tmp_path / "partial").write_text("rows")
    store = stores.ObjectStore(fs.PyFileSystem(LostAnswers(f"AWS Error {problem}")))
    assert store.isdir(str(tmp_path))
    store.mv(str(tmp_path / "partial"), str(tmp_path / "output"))
    assert (tmp_path / "output").read_text() == "rows"
    store.rm(str(tmp_path / "output"))
    assert not list(tmp_path.iterdir())


def test_a_full_store_is_not_waited_for(tmp_path, caplog):
    (tmp_path / "partial").write_text("rows")
    store = stores.ObjectStore(fs.PyFileSystem(LostAnswers("AWS Error UNKNOWN (HTTP status 507)")))
    assert store.isdir(str(tmp_path))
    with pytest.raises(OSError, match="507"):
        store.mv(str(tmp_path / "partial"), str(tmp_path / "output"))
    assert not caplog.records


@pytest.mark.parametrize("secret", ["/s3cret", "12/s3cret", "ab/s3cret"])
def test_a_secret_with_a_slash_is_not_taken_for_a_path(secret):
    with pytest.raises(InputError, match="%2F") as refusal:
        Location.of(f"s3://key:{secret}@bucket/a?endpoint_override=127.0.0.1:1&region=us-east-1")
    assert "s3cret" not in str(refusal.value)


def test_a_uri_may_hold_any_letter(tmp_path):
    assert Location.of(f"file://{tmp_path}/übung 1.csv").local == tmp_path / "übung 1.csv"


def test_an_interrupt_while_a_file_is_opened_does_not_leave_it_empty(tmp_path):
    class Interrupted(fs.FSSpecHandler):
        def open_output_stream(self, path, metadata):
            stream = super().open_output_stream(path, metadata)
            signal.pthread_kill(threading.main_thread().ident, signal.SIGUSR1)
            return stream

    store = stores.ObjectStore(fs.PyFileSystem(Interrupted(LocalFileSystem())))
    previous = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            store.pipe_file(str(tmp_path / "checkpoint"), b"weights")
    finally:
        signal.signal(signal.SIGUSR1, previous)
    for thread in threading.enumerate():
        if thread.name.startswith(stores.WRITER):
            thread.join()
    assert (tmp_path / "checkpoint").read_bytes() == b"weights"
