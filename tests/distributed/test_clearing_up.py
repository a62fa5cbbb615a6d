"""What the reaper ends, and how Tune hears of a worker that was killed for its memory. No Ray is started."""

import signal
import subprocess
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from ray.air.execution._internal.actor_manager import RayActorManager
from ray.exceptions import OutOfMemoryError, RayActorError

from symint.distributed.losses import any_loss_fails_one_trial
from symint.distributed.reaper import reap


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lists its processes in /proc")
def test_the_reaper_spares_another_program_that_writes_in_the_home(tmp_path):
    (home := tmp_path / "home").mkdir()
    with ExitStack() as stack:
        log = stack.enter_context((home / "log").open("w"))

        def start(*command, **options):
            return stack.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE, **options))

        raylet = start("/bin/cat", env={"HOME": str(home)})
        agent = start(sys.executable, "-S", "-c", "input()", stdout=log)
        editor = start("/bin/cat", stdout=log)
        log.close()  # or this process would count as one of Ray's
        reap(home)
    assert [each.returncode for each in (raylet, agent, editor)] == [-signal.SIGKILL, -signal.SIGKILL, 0]
    assert not home.exists()


def test_tune_takes_a_kill_for_memory_for_the_death_of_one_worker():
    heard = []
    manager = SimpleNamespace(_failed_actor_ids=set(), _cleanup_actor=lambda tracked_actor: None)
    actor = SimpleNamespace(actor_id=1, _on_error=None)
    task = SimpleNamespace(_tracked_actor=actor, _on_error=lambda _, error: heard.append(error))
    with any_loss_fails_one_trial():
        RayActorManager._actor_task_failed(manager, tracked_actor_task=task, exception=OutOfMemoryError("low\nmore"))
    assert [(type(error), str(error)) for error in heard] == [(RayActorError, "OutOfMemoryError: low")]
    with pytest.raises(RuntimeError, match="unexpected exception"):  # as Ray is without it
        RayActorManager._actor_task_failed(manager, task, OutOfMemoryError("low"))


def test_a_ray_without_the_private_method_is_left_as_it_is(monkeypatch, caplog):
    monkeypatch.delattr(RayActorManager, "_actor_task_failed")
    with any_loss_fails_one_trial():
        assert not hasattr(RayActorManager, "_actor_task_failed")
    assert "killed for its memory" in caplog.text
