"""`symint learn`, and the folder that it writes."""

import json

import pytest

import symint
from symint.core.syntax.parser import parse
from symint.learning.corpus.skeleton import likeness
from symint.learning.iteration.ledger import Ledger
from symint.learning.iteration.practice import Exercise, Explorer, Player, Timing, drawn, likeness_in, standing
from symint.learning.training.experience import Experience
from symint.learning.training.search import begun_with
from symint.models.folders import SHIPPED, SHIPPED_POLICY, ModelSet
from tests.learning.iteration.support import assert_it_swaps_and_goes_back_under_load, begin, promote
from tests.serving.support import EASY, serving
from tests.support import SYMINT, run_symint, wait_until

pytestmark = pytest.mark.slow

LSTM = "lstm-string-polish"


@pytest.mark.ray
@pytest.mark.alone
def test_a_round_survives_a_kill_and_its_set_is_served(machine, tmp_path):
    (tmp_path / "own.txt").write_text("x^2*exp(x)\nx^x\n")
    (tmp_path / "tiny.yaml").write_text("policy: {epochs: 1}\n")
    output, first = tmp_path / "learnt", SHIPPED / "general" / LSTM
    command = ["learn", tmp_path / "own.txt", "--output", output, "--models", first, "--config", tmp_path / "tiny.yaml"]
    command += ["--problems", 62, "--timeout", 0.2, "--pairs", 150, "--trials", 1]
    command += ["--held-out", 8, "--held-out-timeout", 0.2]

    def shards():
        return {path: path.stat().st_mtime_ns for path in output.glob("rounds/1/experience-*")}

    machine.start(*SYMINT, *command)
    kept = wait_until(shards, 200)
    for process in machine.processes():
        process.kill()
    ledger = Ledger(output)
    assert not ledger.rounds
    done = machine.symint(*command)
    assert done.returncode == 0, done.stderr
    assert kept.items() <= shards().items()

    (outcome,), episodes = ledger.rounds, list(Experience.under(output))
    assert (len(episodes), outcome["given_solved"], "policy" in outcome["replaced"]) == (64, 1, True)
    assert ledger.promotions == [1] * (outcome["after"]["score"] > outcome["before"]["score"])
    card = json.loads((output / "rounds/1/search" / LSTM / "model.json").read_text())["card"]
    assert card["settings"]["seed"] == begun_with(output / "rounds/1/search")["seed"] != 0
    assert "| 1 " in (output / "rounds.md").read_text()
    assert json.loads((output / "solved.jsonl").read_text())["integrand"] == "x^2*exp(x)"
    assert machine.symint(*command).stderr == ""  # nothing is left to do

    served = begin(tmp_path / "served", first)
    with serving("--no-ray", "--models", served.path) as server:
        assert_it_swaps_and_goes_back_under_load(server, served, *(output / "rounds/1/models").iterdir())


def test_a_damaged_promotion_leaves_the_service_as_it_was(tmp_path):
    ledger = begin(tmp_path / "learnt", "paper")
    with serving("--no-ray", "--models", ledger.path) as server:
        before = server.integrate(EASY)["model_set"]
        ledger.folder(1).mkdir(parents=True)
        promote(ledger)
        wait_until(lambda: "stays in use" in server.log.read_text())
        assert server.integrate(EASY)["model_set"] == before


def test_a_folder_stands_for_its_last_promotion(tmp_path):
    ledger = begin(tmp_path / "learnt", "paper")
    labels = [symint.integrate(EASY, models=ledger.path).model_set]
    promote(ledger, SHIPPED_POLICY)
    labels.append(symint.integrate(EASY, models=ledger.path).model_set)
    assert list(ModelSet.open(ledger.path).models) == list(ModelSet.open("general").models)
    assert run_symint("learn", "--output", ledger.path, "--back").returncode == 0
    assert symint.integrate(EASY, models=ledger.path).model_set == labels[0] != labels[1]
    assert "no going back" in run_symint("learn", "--output", ledger.path, "--back").stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--problems", 0], "nothing to practise on"),
        (["--model", "gpt"], "has no gpt"),
        (["--models", "paper", "--model", LSTM], "writes no sketches"),
        (["--back"], "is not a learning"),
        ([], "holds other files"),
        (["--study-storage", "excel"], "the study storage must be"),
    ],
)
def test_bad_options(tmp_path, options, cause):
    (tmp_path / "thesis.tex").touch()
    done = run_symint("learn", "--output", tmp_path, *options)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


def test_an_excluded_problem_is_neither_drawn_nor_kept_as_a_goal():
    assert likeness_in(parse("3*sin(p*t + q)*t"), "t") == likeness(parse("x*sin(b + a*x)"))
    assert likeness(parse("x*sin(2*x)")) != likeness(parse("x*sin(3*x)"))
    usual = likeness(drawn("0", frozenset()))
    assert likeness(drawn("0", frozenset([usual]))) != usual

    def goals(*excluded):
        explore = Explorer(Player("general", has_policy=False), 60, frozenset(map(likeness, map(parse, excluded))))
        return {visit["goal"]: visit["solved_by"] for visit in explore(Exercise("0", ("x*cos(x)", "x")))["visits"]}

    assert goals()["x*cos(x)"] == "parts.usual_choice"
    assert goals().keys() - goals("sin(x)").keys() == {"sin(x)"}


def test_the_score_rewards_both_answers_and_speed():
    timings = [Timing(True, 0.001), Timing(True, 0.1), Timing(True, 1), Timing(False, 0.001)]
    assert standing(timings, limit=1)["score"] == pytest.approx((100 + 50 + 0 + 0) / 4)
