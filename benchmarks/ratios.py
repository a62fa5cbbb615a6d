"""Every ratio of speed that the manual reports, each with its peer in the same run, and solved against time.

python -m benchmarks.ratios FOLDER PICTURE [development | scoring] [PART...]

The parts are rubi, textbooks, paper, definite, hopeless, race, workers and proxy. The default is all, which takes
about an hour. All but the last two run on one core. symint's times include reading, verifying and the warnings. A
peer's are those of its integration alone, and any answer that it gives counts as solved, unchecked.
"""

import asyncio
import os
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from random import Random
from statistics import mean, median

from matplotlib.figure import Figure

import symint
from benchmarks import batch, definite, serving
from benchmarks.rows import OWN_SOURCES, Row, read_rows
from symint.budget import OutOfTimeError
from symint.core.expression import rename
from symint.core.syntax.names import standard_names
from symint.core.syntax.parser import parse
from symint.learning.analysis.peers import PEERS, Peer, open_peer
from symint.learning.analysis.pictures import save_picture

SECONDS = 5
RUBI_ROWS, HOPELESS_ROWS, RACE_ROWS, BATCH_ROWS = 400, 80, 200, 1_500


def by_symint(row: Row) -> float | None:
    """Seconds, or None if it finds no answer."""
    started = time.perf_counter()
    (result,) = symint.integrate_many([row["integrand"]], row.get("variable", "x"), using=OWN_SOURCES)
    return time.perf_counter() - started if result.status == "solved" else None


def by_peer(peer: Peer, row: Row) -> float | None:
    integrand = parse(row["integrand"], [variable := row.get("variable", "x")])
    with suppress(OutOfTimeError):
        answers, seconds = peer.integrate(rename(integrand, standard_names(integrand.symbols, variable)), SECONDS)
        return seconds if answers else None
    return None


def against_fricas(name: str, rows: Sequence[Row]) -> None:
    with closing(open_peer("fricas")) as fricas:
        times = [(by_symint(row), by_peer(fricas, row)) for row in rows]
    ours, theirs = zip(*(both for both in times if None not in both), strict=True)
    solved = [sum(each is not None for each in system) for system in zip(*times, strict=True)]
    print(f"{name}: of {len(rows)}, symint solves {solved[0]}, FriCAS {solved[1]} and both {len(ours)}")
    for average in (median, mean):
        own, other = 1000 * average(ours), 1000 * average(theirs)
        print(f"  {average.__name__}: {own:.1f} ms and {other:.1f}, ratio {own / other:.2f}")


class Parts:
    def __init__(self, folder: Path, picture: Path, half: str) -> None:
        self._folder, self._picture, self._half = folder, picture, half

    def _rows(self, name: str) -> list[Row]:
        return read_rows(self._folder / name, None if name == "kubota_test.csv" else self._half)

    def _of_rubi(self, count: int, is_wanted: Callable[[str], bool]) -> list[Row]:
        return Random(1).sample([row for row in self._rows("rubi.csv.gz") if is_wanted(row["tier"])], count)

    def rubi(self) -> None:
        against_fricas("Rubi's elementary rows", self._of_rubi(RUBI_ROWS, "elementary".__eq__))

    def textbooks(self) -> None:
        for name in ("textbook_calculus.csv", "textbook_hard.csv"):
            against_fricas(name, [row for row in self._rows(name) if row["antiderivative"]])

    def paper(self) -> None:
        rows, started = self._rows("kubota_test.csv"), time.perf_counter()
        results = symint.integrate_many([row["integrand"] for row in rows], "x")
        own = (time.perf_counter() - started) / len(rows)
        with closing(open_peer("fricas")) as fricas:
            other = mean(filter(None, map(partial(by_peer, fricas), rows)))
        print(f"the paper's: symint solves {sum(each.status == 'solved' for each in results)} in a batch")
        print(f"  mean: {1000 * own:.2f} ms and FriCAS's {1000 * other:.1f}, ratio {own / other:.3f}")

    def definite(self) -> None:
        definite.against_sympy(definite.report("definite.csv", self._rows("definite.csv"), shows_misses=False))

    def hopeless(self) -> None:
        """With the default sources, SymPy among them."""
        rows = self._of_rubi(HOPELESS_ROWS, "none".__eq__)
        results = [symint.integrate_many([row["integrand"]], row["variable"])[0] for row in rows]
        times = [result.seconds for result in results if result.status != "solved"]
        print(f"Rubi's rows without an answer: symint gives up on {len(times)} of {len(rows)}")
        print(f"  median: {median(times):.2f} s, {median(times) / SECONDS:.2f} of the limit; mean: {mean(times):.2f} s")

    def race(self) -> None:
        rows = self._of_rubi(RACE_ROWS, "none".__ne__)
        times = {"symint": list(map(by_symint, rows))}
        for name in PEERS:
            with closing(open_peer(name)) as peer:
                times[peer.title] = [by_peer(peer, row) for row in rows]
        axes = (figure := Figure(figsize=(7, 4), layout="constrained")).subplots()
        print(f"{len(rows)} of Rubi's rows with an answer, of any tier:")
        for system, each in times.items():
            solved = sorted(seconds for seconds in each if seconds is not None)
            shares = [100 * count / len(rows) for count in range(1, len(solved) + 1)]
            axes.step([*solved, SECONDS], [*shares, shares[-1]], where="post", label=system)
            print(f"  {system}: answers {len(solved)}, in a median of {1000 * median(solved):.0f} ms")
        axes.set(xscale="log", xlim=(1e-3, SECONDS), ylim=(0, 100), xlabel="seconds", ylabel="% answered in that time")
        axes.legend(loc="upper left")
        save_picture(figure, self._picture)

    def workers(self) -> None:
        texts = [row["integrand"] for row in self._of_rubi(BATCH_ROWS, "none".__ne__) if row["variable"] == "x"]
        using = "--using", ",".join(OWN_SOURCES)
        with tempfile.TemporaryDirectory() as folder:
            (start, _), (one, _), (two, _) = (
                batch.batch(Path(folder), part, *using, *options)
                for part, options in ((["x"], batch.TWO_WORKERS), (texts, ["--no-ray"]), (texts, batch.TWO_WORKERS))
            )
        print(f"{len(texts)} of Rubi's rows: {one:.0f} s in one process, and {two:.0f} s with two workers")
        print(f"  ratio {one / two:.2f}, or {one / (two - start):.2f} without the {start:.0f} s of Ray's start and end")

    def proxy(self) -> None:
        asyncio.run(serving.behind_the_proxy(self._folder / "kubota_test.csv"))


ON_ONE_CORE, ON_ALL = ("rubi", "textbooks", "paper", "definite", "hopeless", "race"), ("workers", "proxy")


def main(folder: str, picture: str, half: str = "scoring", *wanted: str) -> None:
    parts, cores = Parts(Path(folder), Path(picture), half), os.sched_getaffinity(0)
    symint.integrate_many(["x*cos(x) + sin(x)", "sqrt(a + b*x^3)", "exp(x^2)*log(x)/(x + 1)"], "x", timeout=1)
    symint.integrate("x*cos(x) + sin(x)", strategy="all")  # loads every model, as a peer's libraries are loaded
    for name in wanted or (*ON_ONE_CORE, *ON_ALL):
        os.sched_setaffinity(0, cores if name in ON_ALL else {max(cores)})
        getattr(parts, name)()
        sys.stdout.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
