"""How `symint generate` scales with the pairs, and a trial's speed against `symint train`'s.

python benchmarks/scaling.py [PAIRS]
"""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import pairwise
from os import environ
from pathlib import Path
from statistics import median

import psutil

SYMINT = [sys.executable, "-m", "symint"]
MODEL = "lstm-string-polish"
SETTINGS = "epochs: 4\nwidth: 128\nlayers: 1\nlearning_rate: 0.006\ndropout: 0\nbatch_size: 32\nweight_decay: 0.1\n"


def generate(output: Path, pairs: int) -> tuple[float, float]:
    """Seconds, and the peak memory in MB of the command and all of Ray's processes."""
    started, peak = time.perf_counter(), 0
    command = [*SYMINT, "generate", "--output", output, "--max-factors", "8", "--pairs", str(pairs)]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(member.memory_full_info().pss for member in [process, *process.children(True)]))
        time.sleep(1)
    assert process.returncode == 0
    return time.perf_counter() - started, peak / 2**20


def examples_per_second(arguments: list[str | Path], checkpoints: Path, folder: Path) -> float:
    """From the wall time between checkpoints, so validation, saving and Tune's reporting all count."""
    saved = set()
    process = subprocess.Popen([*SYMINT, *arguments], stdout=subprocess.DEVNULL, env=environ | {"OMP_NUM_THREADS": "1"})
    while process.poll() is None:
        saved.update(file.stat().st_mtime for file in checkpoints.glob("*.pt"))
        time.sleep(0.25)
    assert process.returncode == 0
    pairs = json.loads((folder / MODEL / "model.json").read_text())["card"]["data"]["training_pairs"]
    return pairs / median(later - earlier for earlier, later in pairwise(sorted(saved)))


def main() -> None:
    pairs = int(sys.argv[1]) if len(sys.argv) > 1 else 5_000
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        small, large = (generate(root / name, count) for name, count in (("small", pairs), ("large", 10 * pairs)))
        for count, (seconds, megabytes) in ((pairs, small), (10 * pairs, large)):
            print(f"generate {count:,} pairs: {seconds:.0f} s, {megabytes:.0f} MB")
        print(f"ratios: time {large[0] / small[0]:.1f}, memory {large[1] / small[1]:.2f}")

        (root / "settings.yaml").write_text(SETTINGS)
        rates = {}
        for command, options in (("train", []), ("tune", ["--trials", "1"])):
            common = ["--data", root / "small", "--model", MODEL, "--config", root / "settings.yaml"]
            output = root / command
            rates[command] = examples_per_second(
                [command, *common, "--output", output, *options], output / "checkpoints", output
            )
            print(f"{command}: {rates[command]:.0f} examples a second")
        print(f"ratio: {rates['tune'] / rates['train']:.2f}")


if __name__ == "__main__":
    main()
