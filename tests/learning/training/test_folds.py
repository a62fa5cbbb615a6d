"""Several starts of one fold, as when Ray gives up a worker that goes on running."""

from symint.jobs.spreadsheets.locations import Location
from symint.learning.training.cross_validation import train_fold
from symint.learning.training.data import Data
from symint.learning.training.integration import Integrals
from symint.learning.training.run import Run
from symint.learning.training.settings import Holdout, IntegratorSettings, Plan


def test_a_fold_goes_on_from_its_furthest_start_and_writes_to_no_other(small_corpus, tmp_path):
    data = Data.read(small_corpus, ["train"])
    plan = Plan("lstm-string-polish", IntegratorSettings(8, 1, epochs=3, learning_rate=0.01), Holdout(1, 10))
    folder, course = Location.of(tmp_path), Integrals(data).course(plan)
    given_up = Run(course, folder / "model.fold-1.pt", gpu=False)
    epochs = given_up.epochs()
    next(epochs)
    given_up.move_to(folder / "model.fold-1.given-up.pt")
    next(epochs)
    (tmp_path / "model.fold-10.pt").write_bytes(b"another fold's")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}

    finished = train_fold(data, plan, folder / "model.fold-1.pt", gpu=False)
    assert {path: path.read_bytes() for path in before} == before
    history = Run(course, folder / finished.file, gpu=False).trainer.history
    assert (len(history), history[:2]) == (3, given_up.trainer.history)  # with their times, so neither was repeated
