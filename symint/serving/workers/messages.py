"""What the server and a worker say to each other.

Messages are pickled, and only ever pass between these two processes. A caller's text is a string inside them.
"""

import asyncio
import pickle
import socket
import sys
from typing import Any, NamedTuple

from symint.errors import InputError
from symint.forking import ForkServer
from symint.serving.jobs import Job, Setback, SetKey

_LENGTH_BYTES = 8

# The system's libraries on macOS cannot be used after a fork, so there each worker loads for itself, as on Windows.
FORK_SERVER = ForkServer("symint.serving.workers.program", {"OPENBLAS_NUM_THREADS": "1"}, forks=sys.platform == "linux")


class Equipment(NamedTuple):
    """What a pool's workers load before they take work."""

    sets: tuple[SetKey, ...] = ()
    has_models: bool = False  # if not, other deployments have them
    has_sympy: bool = False
    has_calculator: bool = False


class Setup(NamedTuple):
    """The server's first message. The worker answers with its process id, once it is ready."""

    equipment: Equipment
    max_bytes: int
    server: int  # its process id


class Order(NamedTuple):
    job: Job
    niceness: int  # at its start
    is_quick: bool  # whether it is in the quick lane


class Row(NamedTuple):
    """The outcome for the job's next item."""

    outcome: Any


class End(NamedTuple):
    """The job is over. The last row comes with this, which saves a message."""

    rows: list[Any]
    error: InputError | Setback | None = None


class Ask(NamedTuple):
    """A worker's question for a model that runs elsewhere, or for SymPy."""

    number: int
    question: Any


class Answer(NamedTuple):
    number: int
    outcome: Any


def packed(message: Any) -> bytes:
    content = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return len(content).to_bytes(_LENGTH_BYTES) + content


async def read(reader: asyncio.StreamReader) -> Any:
    """Raises `EOFError` if the other side has ended."""
    return pickle.loads(await reader.readexactly(int.from_bytes(await reader.readexactly(_LENGTH_BYTES))))


def receive(connection: socket.socket) -> Any:
    """Like `read`, but it blocks. It buffers nothing, since the connection passes from a process to its fork."""

    def exactly(count: int) -> bytearray:
        content = bytearray()
        while len(content) < count:
            if not (part := connection.recv(count - len(content))):
                raise EOFError
            content += part
        return content

    return pickle.loads(exactly(int.from_bytes(exactly(_LENGTH_BYTES))))
