import json
import re
import shutil
from contextlib import closing

import numpy as np
import pytest

from symint.learning.analysis.peers import open_peer
from symint.learning.analysis.published import FIGURE_4
from tests.learning.analysis.support import question
from tests.support import run_symint

pytestmark = pytest.mark.slow

PROBLEMS = "Integrand;Answer\ncos(x);sin(x)\nx^2;x^3/3\n1/(1+x^2);atan(x)\n<b>x</b>;\n"


@pytest.fixture
def problems(tmp_path):
    (tmp_path / "<i>.csv").write_text(PROBLEMS)
    return tmp_path / "<i>.csv"


def test_evaluate_writes_one_page_that_loads_nothing(problems, tmp_path):
    done = run_symint(
        "evaluate", problems, "--models", "paper", "--peers", "sympy", "--json", "--report", tmp_path / "r"
    )
    assert done.returncode == 0, done.stderr
    scores = json.loads(done.stdout)
    assert (scores["rows"], len(scores["models"]), scores["peers"][0]["solved"]) == (3, 9, 3)
    assert [score["solved"] for score in scores["sources"]] == [1, 2, 3, 3, 3, 3]
    assert scores["overlap"]["missed_by"]["8"] == 2
    page = (tmp_path / "r" / "report.html").read_text()
    assert all(words in page for words in ("98.80", "Mathematica (published)", "without it", "Whole expression"))
    assert page.count("<img") > 12 and set(re.findall(r'(?:src|href)="(\w+):', page)) == {"data"}
    assert "<b>" not in page and "<i>" not in page and "&lt;b&gt;" in page


@pytest.mark.parametrize("how", [["--engine-only"], ["--model", "lstm-string-polish"]])
def test_evaluate_reports_by_tier_and_by_section(tmp_path, how):
    (tmp_path / "suite.csv").write_text(
        "id,tier,integrand\n4.10.1-2,easy,sin(x)\n4.2-7,easy,x\n4.2.3a-1,none,x^x\nb,,x\n"
    )
    done = run_symint("evaluate", tmp_path / "suite.csv", "--using", "rules", "--timeout", 1, *how)
    assert re.findall(r"\| ((?:tier|section): \S+) +\| (\d) +\| (\d)", done.stdout) == [
        ("tier: easy", "2", "2"),
        ("tier: none", "1", "0"),
        ("section: 4.2", "2", "1"),
        ("section: 4.10", "1", "1"),
    ]


def test_evaluate_scores_a_corpus_test_split(small_corpus):
    done = run_symint("evaluate", small_corpus, "--model", "lstm-string-irpp", "--using", "models", "--rows", 5)
    assert done.returncode == 0, done.stderr
    assert re.search(r"\| lstm-string-irpp +\| [45] ", done.stdout)


@pytest.mark.parametrize(("integrand", "model_set"), [("x*cos(x) + sin(x)", "paper"), ("x*cos(x)", "general")])
def test_evaluate_studies_the_set_that_suits_the_problems(tmp_path, integrand, model_set):
    (tmp_path / "one.txt").write_text(integrand)
    done = run_symint("evaluate", tmp_path / "one.txt", "--model", "lstm-string-polish", "--using", "rules", "--json")
    scores = json.loads(done.stdout)
    assert (scores["model_set"].partition("@")[0], scores["models"][0]["solved"]) == (model_set, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["evaluate"], "FILE is missing"),
        (["evaluate", "FILE", "--peers", "maple"], "no peer"),
        (["evaluate", "FILE", "--nesting", "2"], "--nesting is for --task arithmetic"),
        (["evaluate", "FILE", "--model", "gru"], "has no gru"),
        (["attention", "x +", "--model", "lstm-string-polish", "--output", "OUT"], "ends too early"),
        (
            ["attention", "erf(x)", "--models", "paper", "--model", "lstm-string-polish", "--output", "OUT"],
            "cannot read",
        ),
    ],
)
def test_bad_input(arguments, message, problems, tmp_path):
    done = run_symint(*({"FILE": problems, "OUT": tmp_path / "out"}.get(each, each) for each in arguments))
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr


@pytest.mark.parametrize(("model", "pictures"), [("lstm-subtree-polish", 2), ("transformer-string-irpp", 5)])
def test_attention_writes_pictures_and_their_numbers(model, pictures, tmp_path):
    done = run_symint("attention", *FIGURE_4, "--models", "paper", "--model", model, "--output", tmp_path)
    assert done.returncode == 0, done.stderr
    study = json.loads((tmp_path / "attention.json").read_text())
    reading = study["readings"][0]
    assert reading["proposed"] == "cos(x)**3/x"
    assert np.shape(reading["cross"]) == (len(reading["target"]), len(reading["source"]))
    assert np.sum(reading["cross"], axis=1) == pytest.approx(1, abs=1e-4)
    assert ["3", "4"] in [unit["units"] for unit in study["divergence"]]
    assert len(list(tmp_path.glob("*.png"))) == pictures


@pytest.mark.parametrize("name", ["maxima", "fricas", "giac"])
def test_a_peer_is_answered_timed_out_and_started_again(name):
    if not shutil.which(name):
        pytest.skip(f"{name} is not installed")
    with closing(open_peer(name)) as peer:
        assert peer.attempt(question("1/(x^2 + a)"), 60).outcome == "solved"  # Maxima asks for the sign of a
        assert peer.attempt(question("x^n"), 60).outcome == "solved"  # and whether n is -1
        assert peer.attempt(question("x^x"), 60).outcome == "not_found"
        assert peer.attempt(question("x^400*sin(x)^60*exp(x)"), 0.05).outcome == "timeout"
        assert peer.attempt(question("x*exp(x)"), 60).outcome == "solved"
