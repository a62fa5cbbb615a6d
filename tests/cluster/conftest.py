"""The tests of one file share a network, a bucket and a Ray cluster. A file may override `nodes` with other options."""

from contextlib import suppress

import psutil
import pytest

from tests.cluster.network import new_network
from tests.cluster.nodes import Cluster
from tests.cluster.storage import Bucket
from tests.support import SYMINT


@pytest.fixture(scope="module")
def network():
    with new_network() as network:
        yield network


@pytest.fixture(scope="module")
def bucket(network):
    return Bucket(network)


@pytest.fixture(scope="module")
def nodes(network, bucket):
    """The bucket comes first, so that Ray's processes have its credentials."""
    return Cluster(network)


@pytest.fixture
def cluster(nodes):
    """The file's cluster, with both workers alive. A command that the test leaves running on the head is killed."""
    nodes.heal()
    before = nodes.head.processes(" ".join(SYMINT))
    yield nodes
    for process in nodes.head.processes(" ".join(SYMINT)):
        if process not in before:
            with suppress(psutil.Error):
                process.kill()
