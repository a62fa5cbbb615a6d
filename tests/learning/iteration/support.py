import shutil

from symint.learning.iteration.ledger import Ledger
from symint.models.folders import ModelSet
from tests.serving.support import EASY, load
from tests.support import run_symint, wait_until

STANDING = {"score": 50.0, "solved": 1, "mean_ms": 1.0}


def begin(folder, start):
    with (ledger := Ledger(folder)).begun({"start": str(start)}):
        return ledger


def promote(ledger, *models):
    """Finishes a round whose set holds these model folders, as if it had won."""
    number = len(ledger.rounds) + 1
    for model in models:
        shutil.copytree(model, ledger.folder(number) / "models" / model.name)
    counts = {"number": number, "problems": 1, "solved": 1, "given_solved": 0, "held_out": 1}
    ledger.finish(counts | {"replaced": [], "before": STANDING, "after": STANDING, "is_promoted": True})


def assert_it_swaps_and_goes_back_under_load(server, ledger, *models):
    def serves(label):
        batch = server.post("integrate/batch", integrands=[EASY]).json()["results"]
        return {each["model_set"] for each in (*batch, server.integrate(EASY))} == {label}

    before = ModelSet.open(ledger.path).label
    with load(lambda: server.integrate(EASY, using=["models", "fit"]), clients=4) as results:
        wait_until(lambda: results)
        promote(ledger, *models)
        after = ModelSet.open(ledger.path).label
        wait_until(lambda: serves(after) and results[-1]["model_set"] == after)
        assert server.client.get("/v1/models").json()["default"] == after != before
        assert run_symint("learn", "--output", ledger.path, "--back").returncode == 0
        wait_until(lambda: serves(before) and results[-1]["model_set"] == before)
    assert {(each["status"], len(each["warnings"])) for each in results} == {("solved", 0)}
