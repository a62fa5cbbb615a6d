"""Talks to another program's prompt."""

import os
import signal
import socket
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from time import perf_counter

from pexpect.fdpexpect import fdspawn

END = "@@end"  # what each request has the program print last


class Console:
    def __init__(self, command: Sequence[str], replies: Mapping[str, str]) -> None:
        """`replies` answer the program's questions, by a pattern that each matches."""
        self._replies = replies
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)  # some write a history or a log
        environment = os.environ | {"HOME": self._folder.name, "LC_ALL": "C", "TERM": "dumb"}
        ours, theirs = socket.socketpair()  # on a terminal, FriCAS would start a line editor that loses input
        with theirs:
            its = theirs.fileno()
            self._process = subprocess.Popen(
                command, stdin=its, stdout=its, stderr=its, cwd=self._folder.name, env=environment, process_group=0
            )
        self._prompt = fdspawn(ours.detach(), maxread=65_536, encoding="utf-8", codec_errors="replace")
        self._prompt.delayafterread = None  # it would be timed as the program's work

    def ask(self, request: str, seconds: float) -> str:
        """What it prints before `END`, since its last question. Raises pexpect's `TIMEOUT` and `EOF`."""
        deadline, texts = perf_counter() + seconds, [request, *self._replies.values()]
        self._prompt.sendline(request)
        while heard := self._prompt.expect([END, *self._replies], max(0, deadline - perf_counter())):
            self._prompt.sendline(texts[heard])
        return str(self._prompt.before)

    def close(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)  # its whole group, since the command may be a wrapper
        self._process.wait()
        self._prompt.close()
        self._folder.cleanup()
