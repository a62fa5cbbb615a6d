"""A command that is killed leaves nothing of its private Ray."""

import os
import signal

import pytest

from tests.support import SYMINT, wait_until


@pytest.mark.parametrize("moment", ["while Ray starts", "at work"])
def test_no_process_or_folder_outlives_a_killed_command(network, moment):
    host = network.add_host(moment.split()[0])
    command = ["generate", "--corpus", "general", "--pairs", 10**9, "--output", "corpus"]
    driver = host.start(*SYMINT, *command, log="job.log", start_new_session=True)
    if moment == "at work":
        wait_until(lambda: host.processes("ray::Map"), 240, pause=0.5)
    else:
        wait_until(lambda: any("agent.py" in " ".join(each.cmdline()[:3]) for each in host.processes()), 240, pause=0.2)
    (log,) = host.temporary.glob("symint-*/session_2*/logs/raylet.out")
    # The user's own programs are spared, even one that reads Ray's log.
    reader = host.start("sh", "-c", "exec 3< $TMPDIR/$0; echo reading; exec cat", log.relative_to(host.temporary))
    reader.stdout.readline()

    if moment == "at work":
        driver.kill()
    else:
        os.killpg(driver.pid, signal.SIGKILL)
    wait_until(lambda: host.processes() == [reader], 15, pause=0.2)
    assert list(host.temporary.glob("symint-*")) == []
