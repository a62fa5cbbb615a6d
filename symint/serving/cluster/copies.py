"""Brings a service's model sets to nodes that do not have them on their disks."""

import logging
import os
from collections.abc import Mapping
from typing import TypeAlias

from ray.exceptions import RayError

from symint.serving.jobs import COPY_VARIABLE

Copies: TypeAlias = Mapping[str, str | os.PathLike[str]]  # by digest; to ask for a path brings the set to this node

_log = logging.getLogger(__name__)


def receive(copies: Copies) -> None:
    """Makes `SetKey.open` find the sets, in this replica and in the workers that it starts afterwards."""
    for digest, copy in copies.items():
        try:
            os.environ[COPY_VARIABLE.format(digest)] = os.fspath(copy)
        except RayError as error:  # The command that sent it is gone, but this node may have the set's own folder.
            _log.warning("warning: the set %s could not be copied to this node: %s", digest, error)
