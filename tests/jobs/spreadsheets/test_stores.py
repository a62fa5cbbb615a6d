"""How long an object store is waited for. tests/cluster has a real one that goes away."""

import pytest
from fsspec.implementations.local import LocalFileSystem
from pyarrow import fs

from symint.errors import InputError, StoreError
from symint.jobs.spreadsheets import stores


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
