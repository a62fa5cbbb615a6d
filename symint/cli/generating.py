"""`symint generate`."""

from collections.abc import Callable, Generator, Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from symint.cli.support import Address, NoRay, note, require_extra, uses_ray
from symint.corpus.generators import MAX_FACTORS


def generate(
    output: Annotated[str, typer.Option(help="The folder or URI to write.", metavar="DIR")],
    exclude: Annotated[
        list[Path] | None, typer.Option(help="Leave out this file's integrands, by value. Repeatable.", metavar="FILE")
    ] = None,
    imported: Annotated[Path | None, typer.Option("--from", help="Import this file's pairs.", metavar="FILE")] = None,
    max_factors: Annotated[
        int | None, typer.Option(min=1, max=MAX_FACTORS, help="In one function. Default: 5, or what --pairs needs.")
    ] = None,
    pairs: Annotated[int | None, typer.Option(min=1, help="Stop at this many pairs. Default: all.")] = None,
    seed: Annotated[int, typer.Option(help="Decides the sample, the split and the folds.")] = 0,
    test_share: Annotated[float, typer.Option(help="The share of pairs in the test split.")] = 0.2,
    pair_timeout: Annotated[float, typer.Option(help="Drop a pair that takes longer.", metavar="SECONDS")] = 5.0,
    address: Address = None,
    no_ray: NoRay = False,
) -> None:
    """Write a corpus of verified pairs."""
    require_extra("train", ["pyarrow"])
    from rich.console import Console
    from rich.progress import Progress

    from symint.corpus.generate import describe, generate_corpus, map_in_process
    from symint.corpus.storage import REJECTED
    from symint.distributed.cluster import connect

    def map_on_cluster(function: Callable[[Any], Any], jobs: Iterable[Any]) -> Generator[Any, None, None]:
        with connect(address):  # only now, so that a bad option does not wait for Ray
            from symint.distributed.data import map_on_ray

            yield from map_on_ray(function, jobs)

    with Progress(console=Console(stderr=True), transient=True) as progress:
        bar = progress.add_task("Making pairs", total=None)
        manifest = generate_corpus(
            output,
            imported=imported,
            exclude=exclude or (),
            seed=seed,
            test_share=test_share,
            max_factors=max_factors,
            pairs=pairs,
            pair_timeout=pair_timeout,
            mapper=map_on_cluster if uses_ray(address, no_ray) else map_in_process,
            on_progress=lambda done, total: progress.update(bar, completed=done, total=total),
        )
    counts = {split: manifest.count(split) for split in manifest.shards}
    print(f"pairs: {describe(counts)}")
    if manifest.dropped:
        print(f"dropped: {describe(manifest.dropped)}")
    if imported and set(manifest.dropped) - {"duplicate", "excluded"}:
        print(f"the rejected rows are listed in the corpus's {REJECTED}")
    if manifest.overlap:
        print(f"overlap between splits: {describe(manifest.overlap)}; each was kept in the later split only")
    if pairs and sum(counts.values()) < pairs:
        note(f"warning: the source ran out before {pairs:,} pairs")
