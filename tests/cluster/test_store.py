"""A real S3 server that refuses a command, or goes away under it."""

import json
import re

import pytest

from tests.cluster.network import DISK, finish
from tests.support import SYMINT, wait_until

SMALL_CORPUS = ["generate", "--no-ray", "--max-factors", 3, "--output"]


@pytest.fixture(scope="module")
def host(network, bucket):
    host = network.add_host("client")
    (host.data / "in.csv").write_text("integrand,answer\nx,x^2/2\n")
    bucket.write("in.csv", "integrand,answer\nx,x^2/2\n")
    return host


def commands(uri):
    yield "batch", "in.csv", "--output", uri("new/out.csv")
    yield "grade", "in.csv", "--output", uri("new/marks.csv")
    yield "generate", "--corpus", "general", "--pairs", 10**9, "--output", uri("new")  # It would never end.


def test_wrong_credentials_are_named_before_any_work(host, bucket):
    reading = ("batch", bucket.uri("in.csv"), "--output", "out.csv")
    for command in (*commands(bucket.uri), reading):
        done = host.symint(*command, environment={"AWS_SECRET_ACCESS_KEY": "mistyped"}, timeout=120)
        assert (done.returncode, "check the credentials" in done.stderr) == (2, True), done.stderr
        assert "mistyped" not in done.stderr
    assert bucket.files("new") == []


def test_a_missing_bucket_or_set_is_named_before_any_work(host, bucket):
    for command in commands(lambda path: bucket.uri(path, "absent")):
        done = host.symint(*command, timeout=120)
        assert (done.returncode, "the bucket does not exist" in done.stderr) == (2, True), done.stderr
    done = host.symint("batch", "in.csv", "--output", "out.csv", "--models", bucket.uri("absent"))
    assert (done.returncode, done.stderr) == (2, "error: there is no folder of models at s3://bucket/absent\n")


def test_a_corpus_that_cannot_be_uploaded_is_kept_and_blocks_no_later_run(host, bucket):
    driver = host.start(*SYMINT, *SMALL_CORPUS, bucket.uri("corpus"), environment={"SYMINT_STORE_PATIENCE": "0"})
    wait_until(lambda: list(host.temporary.glob("corpus-*")), 120)
    driver.suspend()
    bucket.write("corpus/train-00007.parquet", "left by an upload that was cut short")
    bucket.host.kill()
    driver.resume()
    done = finish(driver)
    bucket.start()
    kept = re.search(rf"the store does not answer.*the whole corpus is kept in {DISK}/tmp/(\S+)", done.stderr)
    assert (done.returncode, bool(kept)) == (3, True), done.stderr

    assert host.symint(*SMALL_CORPUS, bucket.uri("corpus")).returncode == 0
    files = {path.name: path.read_bytes() for path in (host.temporary / kept[1]).iterdir()}
    assert {path.removeprefix("corpus/"): bucket.read(path) for path in bucket.files("corpus/")} == files
    assert json.loads(files["corpus.json"])["shards"]["train"]
