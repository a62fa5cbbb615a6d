import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from symint import InputError
from symint.core.syntax.parser import parse
from symint.core.syntax.printing import to_text
from symint.jobs.spreadsheets.prefix import as_infix, spell_out
from symint.learning.corpus.generate import generate_corpus
from symint.learning.corpus.storage import read_pairs
from tests.support import run_symint

PAIRS = """integrand,antiderivative,variable,split
cos(x),sin(x),,train
a*cos(t),a*sin(t) + C,t,Train
mul INT+ 1 2 x,mul INT+ 6 pow x INT+ 2,,valid
1/x,log(x),,train
sin(x),cos(x),,train
sin(x,x,,train
x,x^2/2,,holdout
x^-1,log(Abs(x)),,test
sin(x)/tan(x),sin(x),,train
"""


def spelled(folder, split):
    return [(pair.integrand, pair.antiderivative) for pair in read_pairs(folder, split)]


@pytest.mark.slow
def test_keeps_splits_and_reports_what_it_leaves_out(tmp_path):
    (tmp_path / "pairs.csv").write_text(PAIRS)
    corpus = tmp_path / "corpus"
    done = run_symint("generate", "--from", tmp_path / "pairs.csv", "--output", corpus, "--no-ray")
    assert spelled(corpus, "train") == [("cos(x)", "sin(x)"), ("n*cos(x)", "n*sin(x)")]
    assert spelled(corpus, "validation") == [("12*x", "6*x**2")]
    assert spelled(corpus, "test") == [("1/x", "log(Abs(x))")]
    assert "dropped: 1 unverified, 2 unreadable, 2 duplicate" in done.stdout
    assert "overlap between splits: 1 train/test" in done.stdout
    assert [json.loads(line)["line"] for line in (corpus / "rejected.jsonl").read_text().splitlines()] == [6, 7, 8]

    options = ["--model", "lstm-subtree-irpp", "--epochs", 1, "--width", 8]
    assert run_symint("train", "--data", corpus, "--output", tmp_path / "set", *options).returncode == 0
    (card,) = json.loads(run_symint("models", "--models", tmp_path / "set", "--json").stdout)
    assert [card["data"][key] for key in ("training_pairs", "validation_pairs", "validation_fold")] == [2, 1, None]


@pytest.mark.parametrize(
    ("prefix", "infix"),
    [
        ("add mul INT- 3 x ln x", "log(x) - 3*x"),
        ("div INT+ 1 sqrt sub INT+ 1 pow2 x", "1/sqrt(1 - x**2)"),
        ("3|sub Y' mul E asinh x", "E*asinh(x)"),
        ("INT+ 1 0 7", "107"),
        ("sin (x) - 1", "sin(x) - 1"),
    ],
)
def test_prefix_text(prefix, infix):
    assert to_text(parse(as_infix(prefix))) == infix


@pytest.mark.parametrize("text", ["add x", "sin x x", "mul INT+ x x", "add x $"])
def test_bad_prefix_text_is_not_read_as_a_product(text):
    with pytest.raises(InputError):
        spell_out(text)


def test_other_formats(tmp_path):
    record = {"Integrand": "cos(x)", "antiderivative": "sin(x)", "split": None}
    (tmp_path / "bare").write_text("1|sub Y' cos x\tsin x\n")
    (tmp_path / "lines").write_text(json.dumps(record) + "\n")
    pq.write_table(pa.Table.from_pylist([record]), tmp_path / "table")
    for name in ("bare", "lines", "table"):
        generate_corpus(tmp_path / "corpus", imported=tmp_path / name, test_share=0)
        assert spelled(tmp_path / "corpus", "train") == [("cos(x)", "sin(x)")]


def test_a_slow_pair_is_counted_and_dropped(tmp_path):
    deep = "sqrt(1 + " * 190 + "x" + ")" * 190
    (tmp_path / "pairs").write_text(f"1\tx + {deep} - {deep}\ncos(x)\tsin(x)\n")
    assert generate_corpus(tmp_path / "corpus", imported=tmp_path / "pairs", pair_timeout=0.3).dropped == {
        "too slow": 1
    }


@pytest.mark.parametrize(
    ("content", "cause"), [("integrand,notes\nx,x\n", "'antiderivative'"), ("a,b\nx,x\n", "no header")]
)
def test_a_file_of_something_else_is_a_clear_error(tmp_path, content, cause):
    (tmp_path / "pairs").write_text(content)
    with pytest.raises(InputError, match=cause):
        generate_corpus(tmp_path / "corpus", imported=tmp_path / "pairs")
    assert [path.name for path in tmp_path.iterdir()] == ["pairs"]
