import pytest
from hypothesis import HealthCheck, settings

from tests.support import run_symint

settings.register_profile(
    "seeded", derandomize=True, max_examples=150, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def small_corpus(tmp_path_factory):
    """Products of up to two factors: about 160 pairs."""
    folder = tmp_path_factory.mktemp("corpus") / "small"
    done = run_symint("generate", "--output", folder, "--max-factors", 2, "--no-ray")
    assert done.returncode == 0, done.stderr
    return folder
