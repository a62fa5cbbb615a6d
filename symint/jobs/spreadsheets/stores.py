"""An object store that waits out an outage, and says plainly why it cannot be used."""

import logging
import os
import re
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import ContextVar
from itertools import count
from typing import Any

from fsspec.implementations.arrow import ArrowFSWrapper

from symint.errors import InputError, StoreError, StoreRefusedError

PATIENCE_VARIABLE = "SYMINT_STORE_PATIENCE"
PATIENCE_SECONDS = 300.0
PAUSE_SECONDS = 1.0
WRITER = "symint-store-writer"  # the name of a thread

# pyarrow raises a plain OSError for each of these, so only the text tells them apart.
_AWAY = re.compile(
    r"AWS Error (NETWORK_CONNECTION|REQUEST_TIMEOUT|SERVICE_UNAVAILABLE|INTERNAL_FAILURE|SLOW_DOWN|THROTTLING"
    r"|UNKNOWN \(HTTP status (408|429|50[0234]|52))|Status\((UNAVAILABLE|DEADLINE_EXCEEDED)"
)
_REFUSED = re.compile(
    r"AWS Error (ACCESS_DENIED|INVALID_ACCESS_KEY_ID|SIGNATURE_DOES_NOT_MATCH)"
    r"|Status\((PERMISSION_DENIED|UNAUTHENTICATED)"
)
_NO_BUCKET = re.compile(r"Bucket '[^']*' not found|AWS Error NO_SUCH_BUCKET")

_is_nested = ContextVar("is_nested", default=False)
_log = logging.getLogger(__name__)


def _patient(name: str) -> Callable[..., Any]:
    def method(store: "ObjectStore", *arguments: Any, **options: Any) -> Any:
        return store.patiently(lambda: getattr(ArrowFSWrapper, name)(store, *arguments, **options))

    return method


class ObjectStore(ArrowFSWrapper):  # type: ignore[misc]
    """Repeats a request while the store is away. One that has never answered is probably misnamed, and is an error."""

    def __init__(self, arrow: Any) -> None:
        super().__init__(arrow)
        self._patience, self._has_answered = _patience(), False

    info, ls, cat_file = map(_patient, ("info", "ls", "cat_file"))
    makedirs, put_file = map(_patient, ("makedirs", "put_file"))

    def pipe_file(self, path: str, content: bytes) -> None:
        """Writes on another thread, which Ctrl-C cannot cut short. A stream that is dropped leaves an empty file."""
        with ThreadPoolExecutor(1, WRITER) as writer:
            self.patiently(lambda: writer.submit(ArrowFSWrapper.pipe_file, self, path, content).result())

    def isdir(self, path: str) -> bool:
        """fsspec's own would take a folder for a file while the store is away."""
        return bool(self.exists(path) and self.info(path)["type"] == "directory")

    def rm(self, path: str, recursive: bool = False) -> None:
        """The file may be gone because a request was carried out, and only its answer was lost."""
        with suppress(FileNotFoundError):
            self.patiently(lambda: ArrowFSWrapper.rm(self, path, recursive))

    def mv(self, path: str, target: str) -> None:
        """A move whose answer was lost may have been carried out, and is then not repeated."""
        attempts = count()

        def move() -> None:
            if not next(attempts) or self.exists(path) or not self.exists(target):
                ArrowFSWrapper.mv(self, path, target)

        self.patiently(move)

    def nanoseconds(self, path: str) -> int:
        """Returns the time at which a file was written, which fsspec would round."""
        return int(self.patiently(lambda: self.fs.get_file_info(path)).mtime_ns)

    def patiently(self, request: Callable[[], Any]) -> Any:
        """A request may be made of others. Only the whole is repeated, so that it has one deadline."""
        if _is_nested.get():
            return request()
        token = _is_nested.set(True)
        try:
            return self._repeat(request)
        finally:
            _is_nested.reset(token)

    def _repeat(self, request: Callable[[], Any]) -> Any:
        deadline = None
        while True:
            try:
                answer = request()
            except OSError as error:
                if not _AWAY.search(str(error)):
                    self._has_answered = True
                    _raise_if_refused(str(error))
                    raise
                if deadline is None and self._has_answered and self._patience:
                    deadline = time.monotonic() + self._patience
                    _log.warning("warning: the store does not answer; trying again for up to %g s", self._patience)
                if deadline is None or time.monotonic() >= deadline:
                    self._has_answered = False  # so that clearing up does not wait all over again
                    raise StoreError(f"the store does not answer ({error})") from None
                time.sleep(PAUSE_SECONDS)
            else:
                self._has_answered = True
                return answer


def _raise_if_refused(cause: str) -> None:
    if _REFUSED.search(cause):
        advice = "check the credentials, and their rights to the bucket"
        raise StoreRefusedError(f"the store refuses access: {advice} ({cause})") from None
    if _NO_BUCKET.search(cause):
        cause = cause.partition(". To create")[0]  # the rest advises an option of pyarrow's
        raise StoreRefusedError(f"the bucket does not exist: make it first ({cause})") from None


def _patience() -> float:
    text = os.environ.get(PATIENCE_VARIABLE)
    if text and not re.fullmatch(r"[0-9]+(\.[0-9]+)?", text):
        raise InputError("bad_option", f"{PATIENCE_VARIABLE} must be a number of seconds, not {text!r}")
    return float(text or PATIENCE_SECONDS)
