"""Object stores, through pyarrow's real clients and mock servers on loopback."""

import io
import json
import sys

import httpx
import pyarrow.parquet as pq
import pytest

from symint.jobs.spreadsheets.locations import Location
from symint.learning.corpus.storage import read_manifest
from tests.machine import new_machine
from tests.serving.support import EASY, free_port
from tests.support import answers, wait_until

pytestmark = pytest.mark.slow
LSTM = "lstm-string-polish"


class Bucket:
    def __init__(self, machine, scheme):
        port, self._start = free_port(), machine.start
        self.symint, self._query = machine.symint, f"?endpoint_override=127.0.0.1:{port}&scheme=http"
        if scheme == "s3":
            self._root, self._query = "s3://key:s3cret@bucket", f"{self._query}&region=us-east-1"
            server = ["moto.server", "--host", "127.0.0.1", "--port", port]
        else:
            self._root = "gs://anonymous@bucket"
            server = ["gcp_storage_emulator", "start", "--host", "127.0.0.1", "--port", port, "--in-memory"]
            server += ["--default-bucket", "bucket"]
        with (machine.temporary / "store.log").open("w") as log:
            machine.start(sys.executable, "-m", *server, stdout=log, stderr=log)
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as client:
            wait_until(lambda: answers(client, "/"))
            if scheme == "s3":
                client.put("/bucket").raise_for_status()

    def uri(self, path):
        return f"{self._root}/{path}{self._query}"

    def write(self, path, text):
        """From another process, since Arrow's own threads may have started outside the machine's network."""
        code = "import sys; from symint.jobs.spreadsheets.locations import Location\n"
        code += "Location.of(sys.argv[1]).write_bytes(sys.stdin.buffer.read())"
        writer = self._start(sys.executable, "-c", code, self.uri(path))
        assert (writer.communicate(text)[1], writer.returncode) == ("", 0)

    def __truediv__(self, path):
        return Location.of(self.uri(path))


@pytest.fixture(scope="module", params=["s3", "gs"])
def bucket(request):
    with new_machine() as machine, machine.joined(), pytest.MonkeyPatch.context() as patch:
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        machine.environment["AWS_EC2_METADATA_DISABLED"] = "true"
        yield Bucket(machine, request.param)


def test_a_batch_reads_and_writes_there(bucket):
    bucket.write("in/a b.csv", f"id,integrand\n1,{EASY}\n2,x^\n")
    command = ["batch", bucket.uri("in"), "--output", bucket.uri("r/out.jsonl")]
    done = bucket.symint(*command)
    assert (done.returncode, "s3cret" in done.stdout + done.stderr) == (0, False), done.stderr
    rows = map(json.loads, (bucket / "r/out.jsonl").read_bytes().splitlines())
    assert [(row["symint_file"], row["symint_status"]) for row in rows] == [
        ("a b.csv", "solved"),
        ("a b.csv", "invalid"),
    ]
    assert "up to date" in bucket.symint(*command).stderr
    assert not (bucket / "r/.out.jsonl.symint/results").is_folder()

    for _ in range(2):
        done = bucket.symint("batch", bucket.uri("in/a b.csv"), "--output", bucket.uri("shards"), "--overwrite")
        assert done.returncode == 0, done.stderr
    # Read on this thread, since Arrow's own threads are not on the machine's network.
    shard = io.BytesIO((bucket / "shards/part-00000.parquet").read_bytes())
    assert pq.read_table(shard)["symint_antiderivative"].to_pylist() == ["x*sin(x)", None]


def test_a_whole_bucket_or_a_malformed_uri_is_no_output(bucket):
    done = bucket.symint("batch", "-", "--output", bucket.uri(""), "--overwrite")
    assert (done.returncode, "whole bucket" in done.stderr) == (2, True), done.stderr
    done = bucket.symint("batch", "-", "--output", bucket.uri("{}.csv"))
    assert (done.returncode, "cannot open" in done.stderr, "s3cret" in done.stderr) == (2, True, False), done.stderr


def test_a_corpus_and_its_checkpoints_live_there(bucket, small_corpus, tmp_path):
    done = bucket.symint("generate", "--output", bucket.uri("corpus"), "--max-factors", 2, "--no-ray")
    assert done.returncode == 0, done.stderr
    assert read_manifest(bucket.uri("corpus")) == read_manifest(small_corpus)
    options = ["--model", LSTM, "--folds", 2, "--epochs", 1, "--width", 16, "--no-ray", "--overwrite"]
    options += ["--data", bucket.uri("corpus"), "--storage", bucket.uri("store")]
    done = bucket.symint("train", "--output", tmp_path, *options)
    assert done.returncode == 0, done.stderr
    assert (bucket / f"store/checkpoints/{LSTM}.fold-1.pt").is_file()
