"""`symint generate`."""

from collections.abc import Callable, Generator, Iterable
from typing import Any

import click

from symint.cli.batching import encoding_option
from symint.cli.progress import progress
from symint.cli.support import PATH, address_option, no_ray_flag, note, require_extra, uses_ray
from symint.learning.corpus.generators import CORPORA, MAX_FACTORS


@click.command()
@click.option("--output", required=True, metavar="DIR", help="The folder or URI to write.")
@click.option("--corpus", type=click.Choice(CORPORA), default="paper", help="Which generators.")
@click.option("--exclude", type=PATH, multiple=True, metavar="FILE", help="Leave out its integrands. Repeatable.")
@click.option("--from", "imported", type=PATH, metavar="FILE", help="Import this file's pairs.")
@encoding_option
@click.option("--max-factors", type=click.IntRange(1, MAX_FACTORS), help="Default: 5, or what --pairs needs.")
@click.option("--pairs", type=click.IntRange(1), help="Stop at this many pairs. Default: all.")
@click.option("--seed", default=0, help="Decides the sample, the split and the folds.")
@click.option("--test-share", type=float, help="The test split's share. Default: 0.2, or 0.05 if general.")
@click.option("--pair-timeout", default=5.0, metavar="SECONDS", help="Drop a pair that takes longer.")
@address_option
@no_ray_flag
def generate(output: str, corpus: str, address: str | None, no_ray: bool, **options: Any) -> None:
    """Write a corpus of integrands with their antiderivatives."""
    require_extra("train", ["pyarrow"])
    from symint.distributed.cluster import connect
    from symint.learning.corpus.generate import describe, generate_corpus, map_in_process
    from symint.learning.corpus.storage import REJECTED
    from symint.solving.search.quick import antiderivative

    def map_on_cluster(function: Callable[[Any], Any], jobs: Iterable[Any]) -> Generator[Any, None, None]:
        with connect(address):  # only now, so that a bad option does not wait for Ray
            from symint.distributed.data import map_on_ray

            yield from map_on_ray(function, jobs)

    with progress("pairs") as show:
        manifest = generate_corpus(
            output,
            **options,
            solve=None if corpus == "paper" else antiderivative,
            corpus=corpus,
            mapper=map_on_cluster if uses_ray(address, no_ray) else map_in_process,
            on_progress=show,
            on_remark=lambda remark: note(f"note: {remark}"),
        )
    counts = {split: manifest.count(split) for split in manifest.shards}
    print(f"pairs: {describe(counts)}")
    if manifest.kinds:
        print(f"kinds: {describe(manifest.kinds)}")
    if manifest.dropped:
        print(f"dropped: {describe(manifest.dropped)}")
    if options["imported"] and set(manifest.dropped) - {"duplicate", "excluded"}:
        print(f"the rejected rows are listed in the corpus's {REJECTED}")
    if manifest.overlap:
        print(f"overlap between splits: {describe(manifest.overlap)}; each was kept in the later split only")
    if (pairs := options["pairs"]) and sum(counts.values()) < pairs:
        note(f"warning: the source ran out before {pairs:,} pairs")
