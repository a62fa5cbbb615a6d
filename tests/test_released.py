"""What release 44c6a25 stored still opens, and its models see and answer what they did then.

Each digest was taken by running the same few lines with that release.
"""

import hashlib
import json
import shutil

import pyarrow.parquet as pq
import pytest

import symint
from symint.core.expression import rename
from symint.core.expression.limits import GIVES_UP
from symint.core.syntax.names import standard_names
from symint.core.syntax.parser import parse
from symint.learning.corpus.fingerprint import fingerprint
from symint.learning.corpus.storage import read_pairs, read_shards
from symint.learning.iteration.ledger import Ledger
from symint.learning.training.experience import Experience
from symint.models.variants import VARIANTS
from symint.models.views import show
from tests.support import DATA, data_rows, run_symint

RELEASE = DATA.parent / "released" / "44c6a25"
LSTM = "lstm-string-polish"
INTEGRANDS = [
    "x*cos(x) + sin(x)",
    "exp(x)*(x + 1)",
    "log(x) + 1",
    "n*x**2",
    "x*exp(3*x)",
    "1/(x**2 + 4)",
    "sqrt(1 - x)",
]


def digest(lines):
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:16]


@pytest.fixture
def stored(tmp_path):
    if not RELEASE.exists():
        pytest.skip("the files of the first release are not beside this checkout")
    folder = shutil.copytree(RELEASE, tmp_path / "stored")
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o700)
    return folder


def shown(view, row):
    integrand = parse(row["integrand"], [row["variable"]])
    try:
        return repr(show(view, rename(integrand, standard_names(integrand.symbols, row["variable"]))).question)
    except GIVES_UP:
        return "none"


@pytest.mark.parametrize(("view", "expected"), [("normal form", "bbdcdaf73e632e08"), ("sketch", "87dc21cf19df4240")])
def test_the_models_see_what_they_were_trained_on(view, expected):
    rows = data_rows("textbook_calculus.csv")[::2] + data_rows("textbook_hard.csv")[::2]
    assert digest(shown(view, row) for row in rows) == expected


def proposals(integrands, models, names):
    for name in names:
        for result in symint.integrate_many(integrands, "x", models=models, model=name, beam=1, timeout=60):
            yield f"{result.antiderivative} {[each['expression'] for each in result.candidates]}"


@pytest.mark.parametrize(("models", "expected"), [("paper", "373ac578f2286a98"), ("general", "ac7404464c508632")])
def test_the_shipped_models_answer_as_they_did(models, expected):
    assert digest(proposals(INTEGRANDS, models, VARIANTS)) == expected


@pytest.mark.parametrize(("folder", "expected"), [("models", "a8cfbdeec5a893cc"), ("search", "44ac94742868463e")])
def test_stored_models_answer_as_they_did(stored, folder, expected):
    integrands = [pair.integrand for pair in read_pairs(stored / "corpus", "test")]
    assert digest(proposals(integrands, stored / folder, [LSTM])) == expected


def test_the_corpus_reads_whole_with_the_same_fingerprints(stored):
    rows = [row for _, shard in read_shards(stored / "corpus", "train", "test") for row in shard.to_pylist()]
    assert len(rows) == 400
    assert [fingerprint(parse(row["integrand"])) for row in rows] == [row["fingerprint"] for row in rows]


@pytest.mark.slow
def test_the_checkpoint_resumes_at_its_last_epoch(stored):
    card = stored / "models" / LSTM / "model.json"
    before = json.loads(card.read_text())["card"]
    shutil.rmtree(card.parent)
    options = ["--model", LSTM, "--epochs", 30, "--width", 48, "--layers", 1, "--no-ray"]
    done = run_symint("train", "--data", stored / "corpus", "--output", stored / "models", *options)
    assert (done.returncode, "epoch 1/30" in done.stderr) == (0, False), done.stderr
    assert json.loads(card.read_text())["card"]["scores"] == before["scores"]


@pytest.mark.slow
def test_the_search_resumes_with_its_trial(stored, machine):
    trials = (stored / "search" / "trials.csv").read_text()
    options = ["--preset", "quick", "--trials", 1, "--model", LSTM]
    done = machine.symint("tune", "--data", stored / "corpus", "--output", stored / "search", *options)
    assert (done.returncode, " ended at " in done.stderr) == (0, False), done.stderr
    assert (stored / "search" / "trials.csv").read_text() == trials


def test_a_stored_learning_folder_opens():
    """tests/cluster/search resumes it."""
    if not (learnt := RELEASE.parent / "431da3d" / "learnt").exists():
        pytest.skip("the files of that release are not beside this checkout")
    (outcome,) = Ledger(learnt).rounds
    assert sum(bool(each["antiderivative"]) for each in Experience.under(learnt)) == outcome["solved"] == 25
    for models in (learnt, learnt / "rounds/1/models"):
        assert symint.integrate("x*cos(x)", models=models, using=["policy"], timeout=60).status == "solved"


def test_the_batch_job_is_recognised_and_gives_the_same_rows(stored):
    def rows(name):
        released = pq.read_schema(stored / "answers.parquet").names
        return pq.read_table(stored / name, columns=released).drop_columns(["symint_seconds"]).to_pylist()

    # The journal knows its output by size and time, and a copy has another time.
    journal = stored / ".answers.parquet.symint" / "job.json"
    record, status = json.loads(journal.read_text()), (stored / "answers.parquet").stat()
    journal.write_text(json.dumps(record | {"output": [[status.st_size, status.st_mtime_ns]]}))
    again = run_symint("batch", stored / "exercises.csv", "--output", stored / "answers.parquet")
    assert (again.returncode, "up to date" in again.stderr) == (0, True), again.stderr
    assert run_symint("batch", stored / "exercises.csv", "--output", stored / "new.parquet").returncode == 0
    assert rows("new.parquet") == rows("answers.parquet")


def test_a_stored_job_of_marks_resumes(tmp_path):
    if not (release := RELEASE.parent / "431da3d").exists():
        pytest.skip("the files of that release are not beside this checkout")
    record = json.loads((release / ".marks.parquet.symint" / "job.json").read_text())
    (journal := tmp_path / ".marks.parquet.symint").mkdir()
    unfinished = {name: value for name, value in record.items() if name not in ("statuses", "output", "totals")}
    (journal / "job.json").write_text(json.dumps(unfinished))
    done = run_symint("grade", release / "class.csv", "--output", tmp_path / "marks.parquet")
    assert done.returncode == 0, done.stderr
    assert "begun under --convention principal" in done.stderr
    now, then = (pq.read_table(each / "marks.parquet").to_pylist() for each in (tmp_path, release))
    # The rows were still to be marked, so the wrong one gets today's hint.
    then[1]["symint_hint"] = "it looks as if the power rule went wrong on x: the exponent was not raised by one"
    assert now == then


def test_a_stored_job_with_limits_resumes_from_chunks_that_lack_a_field(tmp_path):
    if not (release := RELEASE.parent / "431da3d").exists():
        pytest.skip("the files of that release are not beside this checkout")
    record = json.loads((release / ".values.parquet.symint" / "job.json").read_text())
    rows = pq.read_table(release / "values.parquet").to_pylist()
    results = [{name[7:]: value for name, value in row.items() if name.startswith("symint_")} for row in rows]
    (chunks := tmp_path / ".values.parquet.symint" / "results").mkdir(parents=True)
    (chunks / "00000000.jsonl").write_text("".join(f"{json.dumps(result)}\n" for result in results))
    unfinished = {name: value for name, value in record.items() if name not in ("statuses", "output")}
    (chunks.parent / "job.json").write_text(json.dumps(unfinished))
    options = ["--output", tmp_path / "values.parquet", "--lower-column", "a", "--upper-column", "b"]
    done = run_symint("batch", release / "limits.csv", *options)
    assert (done.returncode, "resuming: 4 rows" in done.stderr) == (0, True), done.stderr
    assert pq.read_table(tmp_path / "values.parquet").to_pylist() == [row | {"symint_complete": None} for row in rows]
