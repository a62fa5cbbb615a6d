import json
import shutil

import pytest

from symint import InputError
from symint.core.syntax.parser import parse
from symint.learning.corpus.fingerprint import fingerprint
from symint.learning.corpus.generate import generate_corpus
from symint.learning.corpus.generators import paper_function, paper_space_size
from symint.learning.corpus.pairs import PairMaker
from symint.learning.corpus.sources import paper_source
from symint.learning.corpus.storage import read_manifest, read_pairs
from tests import oracle
from tests.support import run_symint


def all_pairs(folder):
    return read_pairs(folder, "train") + read_pairs(folder, "test")


def test_the_paper_space_has_its_known_size():
    functions = set(map(paper_function, range(paper_space_size(5))))
    assert sum("x" in function.symbols for function in functions) == 13_036


def test_pairs_widen_the_space_as_far_as_needed(tmp_path):
    manifest = generate_corpus(tmp_path / "sample", max_factors=7, pairs=60)
    assert manifest.count("train") + manifest.count("test") == 60
    assert paper_source(PairMaker(0, 0.2, 5), None, 20_000).recipe["max_factors"] == 6
    with pytest.raises(InputError, match="at most"):
        generate_corpus(tmp_path / "sample", max_factors=2, pairs=1000)


def test_fingerprints_compare_by_value():
    assert fingerprint(parse("n*tan(x)*cos(x)")) == fingerprint(parse("a*sin(t)"), "t")
    assert fingerprint(parse("sin(x)^2 + cos(x)^2")) == fingerprint(parse("1"))
    assert fingerprint(parse("sin(x)")) != fingerprint(parse("sin(x) + 1/10^15"))


def test_pairs_are_right_and_distinct(small_corpus):
    pairs = all_pairs(small_corpus)
    assert all(oracle.is_antiderivative(pair.integrand, pair.antiderivative, n=1.3) for pair in pairs)
    values = {float(oracle.value(pair.integrand, {"x": 0.77, "n": 1.3})) for pair in pairs}
    assert len(values) == len(pairs) > 150
    assert {pair.fold for pair in pairs if pair.split == "train"} == set(range(10))
    assert {pair.fold for pair in pairs if pair.split == "test"} == {None}


def test_the_seed_decides_the_split_and_nothing_else(small_corpus, tmp_path):
    assert generate_corpus(tmp_path / "again", max_factors=2).digest == read_manifest(small_corpus).digest
    generate_corpus(tmp_path / "other", max_factors=2, seed=1)
    assert read_pairs(tmp_path / "other", "test") != read_pairs(small_corpus, "test")
    assert {pair.integrand for pair in all_pairs(tmp_path / "other")} == {p.integrand for p in all_pairs(small_corpus)}


def test_exclusion_is_by_value(small_corpus, tmp_path):
    (tmp_path / "held.csv").write_text("integrand\n1 + tan(t)^2\nsin(2*x)\nn\n")
    generate_corpus(tmp_path / "corpus", max_factors=2, exclude=[tmp_path / "held.csv"])
    missing = {pair.integrand for pair in all_pairs(small_corpus)} - {
        p.integrand for p in all_pairs(tmp_path / "corpus")
    }
    assert missing == {"1/cos(x)**2", "2*cos(x)*sin(x)", "n"}


@pytest.mark.parametrize(("content", "cause"), [("x\nsin(x\n", "line 2"), ("", "is empty"), ("heldout\nx\n", "line 1")])
def test_an_unreadable_exclusion_stops_the_job(tmp_path, content, cause):
    (tmp_path / "held.txt").write_text(content)
    done = run_symint("generate", "--output", tmp_path / "corpus", "--exclude", tmp_path / "held.txt")
    assert (done.returncode, cause in done.stderr, (tmp_path / "corpus").exists()) == (2, True, False)


def test_other_files_are_never_replaced(small_corpus, tmp_path):
    shutil.copytree(small_corpus, tmp_path / "corpus")
    (tmp_path / "corpus" / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match=r"notes\.txt"):
        generate_corpus(tmp_path / "corpus", max_factors=1)
    assert (tmp_path / "corpus" / "notes.txt").read_text() == "mine"


def truncate(path):
    path.write_bytes(path.read_bytes()[:100])


def make_newer(path):
    path.write_text(json.dumps(json.loads(path.read_text()) | {"version": 99}))


@pytest.mark.parametrize(
    ("name", "damage", "code"),
    [
        ("train-00000.parquet", truncate, "damaged_file"),
        ("train-00000.parquet", lambda path: path.unlink(), "damaged_file"),
        ("corpus.json", truncate, "damaged_file"),
        ("corpus.json", lambda path: path.unlink(), "not_found"),
        ("corpus.json", make_newer, "newer_format"),
    ],
)
def test_a_damaged_corpus_is_a_clear_error(small_corpus, tmp_path, name, damage, code):
    shutil.copytree(small_corpus, tmp_path / "corpus")
    damage(tmp_path / "corpus" / name)
    with pytest.raises(InputError) as raised:
        read_pairs(tmp_path / "corpus", "train")
    assert raised.value.code == code
