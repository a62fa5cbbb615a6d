import pytest
from hypothesis import HealthCheck, settings

from tests.machine import new_machine
from tests.support import run_symint

settings.register_profile(
    "seeded", derandomize=True, max_examples=150, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file stays on one worker, with its fixtures. Ray's tests all go to one, and first, since they take longest."""
    items.sort(key=lambda item: not item.get_closest_marker("ray"))
    for item in items:
        item.add_marker(pytest.mark.xdist_group("ray" if item.get_closest_marker("ray") else item.module.__name__))


@pytest.fixture(scope="session")
def small_corpus(tmp_path_factory):
    """Products of up to two factors: about 160 pairs."""
    folder = tmp_path_factory.mktemp("corpus") / "small"
    done = run_symint("generate", "--output", folder, "--max-factors", 2, "--no-ray")
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture(scope="session")
def untrained(tmp_path_factory):
    """A solver after one update, which writes nonsense."""
    from symint.learning.training.arithmetic import Drills
    from symint.learning.training.run import train_model
    from symint.learning.training.settings import Plan, SolverSettings

    settings = SolverSettings(width=16, layers=1, epochs=1, updates=1, learning_rate=1e-6)
    return train_model(Drills(), tmp_path_factory.mktemp("untrained"), Plan("solver", settings)).path.parent


@pytest.fixture
def machine():
    with new_machine() as machine:
        yield machine
