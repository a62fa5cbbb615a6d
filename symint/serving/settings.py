"""What an operator can choose about the service."""

import hashlib
import ipaddress
import math
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

from symint.errors import InputError

if TYPE_CHECKING:
    from symint.models.folders import ModelSet
    from symint.models.model import Codec

TOKEN_VARIABLE = "SYMINT_TOKEN"


@dataclass(frozen=True)
class Limits:
    """What one request may ask for, how many may wait, and what the workers may use. Each replica has its own."""

    max_timeout: float = 30.0
    max_beam: int = 32
    max_batch: int = 1_000
    max_batch_seconds: float = 120.0
    max_body_bytes: int = 1_000_000
    max_queue: int = 256
    max_drain_seconds: float = 6.0  # for requests in flight, once the service is told to stop
    max_workers: int = 96
    max_worker_mib: int = 1_024  # of memory, beyond what all workers share
    max_total_mib: int = 4_096  # of all workers together

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if type(value) not in (int, float) or not 0 < value < math.inf:
                raise InputError("bad_option", f"{name} must be a number above 0, not {value!r}")
        for name, least in (("max_workers", 3), ("max_worker_mib", 64), ("max_total_mib", 256)):
            if (value := getattr(self, name)) < least:
                raise InputError("bad_option", f"{name} must be at least {least}, not {value!r}")

    @property
    def draining_seconds(self) -> int:
        """How long a request in flight can still take."""
        return math.ceil(self.max_batch_seconds + self.max_timeout)


@dataclass(frozen=True)
class Access:
    """Only the token's digest is kept, because Ray stores and shows a deployment's arguments."""

    token_digest: bytes | None
    anonymous: bool  # without a token, anyone may call, and not only this machine

    @classmethod
    def from_environment(cls, *, public: bool, anonymous: bool) -> "Access":
        token = os.environ.get(TOKEN_VARIABLE, "").strip()
        if token and anonymous:
            raise InputError("bad_option", f"{TOKEN_VARIABLE} is set, so anonymous callers cannot be allowed: unset it")
        if public and not token and not anonymous:
            message = f"to serve beyond this machine, set {TOKEN_VARIABLE} to a secret that callers must send"
            raise InputError("token_needed", f"{message}, or let anyone in with --allow-anonymous")
        return cls(digest(token.encode()) if token else None, anonymous)


def digest(token: bytes) -> bytes:
    return hashlib.sha256(token).digest()


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def open_sets(places: Sequence[str]) -> "dict[str, ModelSet[Codec]]":
    """Opens the model sets, and returns them by the place that each came from.

    The first is the default. No places stand for the library's default.
    """
    from symint.models.folders import DEFAULT_SET, SPECIALIST, ModelSet  # and NumPy, which `symint --help` does without

    sets = {place: ModelSet.open(place) for place in places or [DEFAULT_SET, SPECIALIST]}
    for folder in (folder for model_set in sets.values() for folder in model_set.folders):
        folder.read_graphs()  # damaged weights are an error now, and not in some request
    names = [model_set.name for model_set in sets.values()]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError("bad_option", f"two model sets are named {twice[0]}: rename the folder of one")
    return sets
