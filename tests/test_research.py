"""What a researcher does: a new architecture, more training, metrics, outside predictions and public suites."""

import csv
import json
import re
import struct

import pytest
from tensorboardX.proto.event_pb2 import Event

import symint
from symint import research
from symint.models.folders import ModelSet
from tests.support import ROOT, run_symint

pytestmark = pytest.mark.slow

LSTM = "lstm-string-polish"


def test_the_manuals_new_architecture_trains_exports_and_integrates(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for code in re.findall(r"```python\n(.*?)```", (ROOT / "docs/research.md").read_text(), re.DOTALL):
        exec(code, names)
    assert [score["system"] for score in names["scores"]["models"]] == ["gru-string-polish", "all models"]
    # A new process has not seen the class, and needs only the model's folder.
    done = run_symint("evaluate", "runs/small", "--models", "runs/mine")
    assert (done.returncode, "gru-string-polish" in done.stdout, "rules" in done.stdout) == (0, True, False), (
        done.stderr
    )
    results = symint.integrate_many(["cos(x)", "exp(x)", "sin(x)", "1/x", "x"], models="runs/mine", using=["models"])
    assert "models" in [result.source for result in results]


def events_in(path):
    content = path.read_bytes()
    while content:
        (length,) = struct.unpack("<Q", content[:8])
        yield Event.FromString(content[12 : 12 + length])
        content = content[16 + length :]


def test_training_goes_on_for_more_epochs_and_logs_each_once(small_corpus, tmp_path):
    epochs = []
    for count in (2, 3):
        research.train(small_corpus, LSTM, tmp_path, width=16, epochs=count, on_epoch=epochs.append)
    assert [epoch.number for epoch in epochs] == [1, 2, 3]
    rows = csv.DictReader((tmp_path / "metrics" / LSTM / "epochs.csv").open())
    assert [float(row["training_loss"]) for row in rows] == [epoch.training_loss for epoch in epochs]
    events = events_in(next((tmp_path / "metrics" / LSTM).glob("events.out.tfevents.*")))
    losses = {
        each.step: each.summary.value[0].simple_value for each in events if each.summary.value[0].tag == "training_loss"
    }
    assert losses == pytest.approx({epoch.number: epoch.training_loss for epoch in epochs})
    with pytest.raises(symint.InputError, match="other epochs"):
        research.train(small_corpus, LSTM, tmp_path, width=16, epochs=2)


@pytest.mark.parametrize("name", [LSTM, "transformer-subtree-irpp"])
def test_training_starts_from_shipped_weights(small_corpus, tmp_path, name):
    card = research.train(small_corpus, name, tmp_path, start_from="paper", epochs=1, learning_rate=1e-6)
    assert card["scores"]["validation_accuracy"] > 0.8
    assert card["started_from"]["digest"] == ModelSet.open("paper").models[name].digest


@pytest.mark.parametrize(
    ("model", "options", "cause"),
    [
        (LSTM, {"widht": 3}, "no setting 'widht'"),
        ("mamba-string-polish", {}, "no network is registered as 'mamba'"),
        (LSTM, {"start_from": "general"}, "no token|another shape"),
        (LSTM, {"start_from": "paper", "width": 10}, "another shape"),
        ("policy", {}, "holds no experience"),
    ],
)
def test_bad_options(small_corpus, tmp_path, model, options, cause):
    with pytest.raises(symint.InputError, match=cause):
        research.train(small_corpus, model, tmp_path, **options)


def test_outside_predictions_are_scored_by_the_verifier(tmp_path):
    rows = ["2x,x^3", "2x,x^2 + C", "cos x,mul INT- 1 sin x", "abs(x),x^2/2", "exp(x),", "sin(x),cos(", "mul x x,x^3/3"]
    (tmp_path / "theirs.csv").write_text("\n".join(["integrand,guess", *rows]))
    scores = json.loads(run_symint("evaluate", tmp_path / "theirs.csv", "--predictions", "guess", "--json").stdout)
    assert scores["outcomes"] == {"solved": 2, "wrong": 1, "right for x > 0": 1, "not_found": 1, "unjudged": 1}
    assert "no column named 'other'" in run_symint("evaluate", tmp_path / "theirs.csv", "--predictions", "other").stderr
    (tmp_path / "theirs.csv").write_text("guess\nx^2\n")
    assert "column of integrands" in run_symint("evaluate", tmp_path / "theirs.csv", "--predictions", "guess").stderr


def test_a_suite_is_imported_from_either_syntax(tmp_path):
    (suite := tmp_path / "suite").mkdir()
    (suite / "1.2 Powers.m").write_text(
        "(* ::Section:: *)\n{Sin[e + f*x], x, 1, -(Cos[e + f*x]/f)}\n(* {x, x, 1, x^2/2}\n{1, x, 1, x} *)\n"
        "{(1 + t^3)^p, t, 1, t*Hypergeometric2F1[1/3, -p, 4/3, -t^3]}\n"
        "{x^x, x, 0, CannotIntegrate[x^x, x]}\n{Foo[x], x, 1, x}\n"
    )
    (suite / "8 Special.mac").write_text("lst: '[\n/* a comment */\n[%e^x/x,x,1,Ei(x)],\n[-x,x,1,-1/2*x^2]]$\n")
    done = run_symint("import", suite, "--output", tmp_path / "suite.csv")
    assert ("5 problems; 1 could not" in done.stdout, "line 7: unknown function 'Foo'" in done.stderr) == (True, True)
    rows = list(csv.DictReader((tmp_path / "suite.csv").open()))
    assert [(row["id"], row["tier"]) for row in rows] == [
        ("1.2-2", "elementary"),
        ("1.2-5", "hypergeometric"),
        ("1.2-6", "none"),
        ("8-3", "special"),
        ("8-4", "elementary"),
    ]
    assert symint.verify(rows[0]["integrand"], rows[0]["antiderivative"]) and "k" in rows[0]["integrand"]
    scores = run_symint("evaluate", tmp_path / "suite.csv", "--answered", "--engine-only", "--timeout", 60, "--json")
    assert json.loads(scores.stdout)["whole"]["solved"] == 4
    assert "exists" in run_symint("import", suite, "--output", tmp_path / "suite.csv").stderr
