"""Talks to another program's prompt, through pipes."""

import os
import re
import select
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from time import perf_counter

END = "@@end"  # what each request has the program print last
MAX_OUTPUT = 2**22


class SilenceError(Exception):
    """The program ran out of time."""


class CrashError(Exception):
    """The program ended, or would not stop printing."""


class Console:
    def __init__(self, command: Sequence[str], replies: Mapping[str, str]) -> None:
        """`replies` answer the program's questions, by a pattern that each matches."""
        self._replies = replies
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)  # some write a history or a log
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            cwd=self._folder.name,
            env=os.environ | {"HOME": self._folder.name, "LC_ALL": "C", "TERM": "dumb"},
            start_new_session=True,
        )

    def ask(self, request: str, seconds: float) -> str:
        """What it prints before `END`."""
        assert self._process.stdout
        deadline, output, answered = perf_counter() + seconds, "", 0
        self._send(request)
        while (end := output.find(END)) < 0:
            if not select.select([self._process.stdout], [], [], max(0, deadline - perf_counter()))[0]:
                raise SilenceError
            if not (chunk := self._process.stdout.read(65_536)) or len(output) > MAX_OUTPUT:
                raise CrashError
            output += chunk.decode(errors="replace")
            if reply := next(
                (text for question, text in self._replies.items() if re.search(question, output[answered:])), None
            ):
                answered = len(output)
                self._send(reply)
        return output[:end]

    def _send(self, text: str) -> None:
        assert self._process.stdin
        try:
            self._process.stdin.write(f"{text}\n".encode())
        except BrokenPipeError:
            raise CrashError from None

    def close(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)  # its own group, since the command may be a wrapper
        with self._process:
            self._folder.cleanup()
