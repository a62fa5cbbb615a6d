"""A small program that clears up after a private Ray whose command was killed. It needs only the standard library.

The kernel ends the processes that the command started itself. Ray's agents are its grandchildren, and would go on
trying to report the loss. The program's standard input closes when the command dies, however that happens.
"""

import os
import shutil
import signal
import stat
import sys
import time
from contextlib import suppress
from pathlib import Path

ROUNDS = 50  # of killing, since a process may start another as it dies


def _belongs(process: Path, home: Path) -> bool:
    """Whether a process has Ray's home, or is this same Python and writes a log there.

    Ray's Python processes set their titles, which wipes their environment. An editor with a log open is spared.
    """
    with suppress(OSError):
        if b"HOME=" + os.fsencode(home) in (process / "environ").read_bytes().split(b"\0"):
            return True
        if (process / "exe").readlink() != Path("/proc/self/exe").readlink():
            return False
        resolved = home.resolve()
        for descriptor in (process / "fd").iterdir():
            with suppress(OSError):
                if descriptor.lstat().st_mode & stat.S_IWUSR and descriptor.readlink().is_relative_to(resolved):
                    return True
    return False


def reap(home: Path) -> None:
    """Only Linux lists its processes in /proc. Elsewhere Ray ends its whole process group or job itself."""
    for _ in range(ROUNDS):
        if not (left := [int(each.name) for each in Path("/proc").glob("[0-9]*") if _belongs(each, home)]):
            break
        for pid in left:
            with suppress(OSError):
                os.kill(pid, signal.SIGKILL)
        time.sleep(0.1)
    shutil.rmtree(home, ignore_errors=True)


if __name__ == "__main__":
    sys.stdin.buffer.read()
    reap(Path(sys.argv[1]))
