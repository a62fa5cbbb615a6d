"""Builds a corpus: makes pairs through any `map`, keeps the distinct ones, and writes them."""

import json
from collections import Counter
from collections.abc import Callable, Container, Generator, Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, TypeAlias

from symint.errors import InputError
from symint.jobs.spreadsheets.locations import Location
from symint.learning.corpus.collection import Collection
from symint.learning.corpus.general import Solver
from symint.learning.corpus.pairs import Dropped, PairMaker
from symint.learning.corpus.sources import Source, file_source, general_source, paper_source, read_fingerprints
from symint.learning.corpus.storage import REJECTED, Manifest, new_corpus, write_pairs

# Like `map`: results come in the jobs' order, which is why the corpus is the same on any number of workers.
Mapper: TypeAlias = Callable[[Callable[[Any], Any], Iterable[Any]], Generator[Any, None, None]]


def map_in_process(function: Callable[[Any], Any], jobs: Iterable[Any]) -> Generator[Any, None, None]:
    yield from map(function, jobs)


def generate_corpus(
    output: str | Path,
    *,
    imported: Path | None = None,
    solve: Solver | None = None,
    corpus: str = "general",
    exclude: Sequence[Path] = (),
    encoding: str | None = None,
    seed: int = 0,
    test_share: float | None = None,
    max_factors: int | None = None,
    pairs: int | None = None,
    pair_timeout: float = 5.0,
    mapper: Mapper = map_in_process,
    on_progress: Callable[[int, int | None], None] = lambda _done, _total: None,
    on_remark: Callable[[str], None] = lambda _remark: None,
) -> Manifest:
    """Writes a corpus, without the pairs whose integrand is in an `exclude` file.

    The pairs come from the file `imported`, or with a solver from the generators that `corpus` names, or else from the
    paper's space.
    """
    test_share = (0.05 if solve else 0.2) if test_share is None else test_share
    if solve and (imported or max_factors or not pairs):
        raise InputError("bad_option", f"--corpus {corpus} needs --pairs, and does not go with --from or --max-factors")
    if not 0 <= test_share < 1:
        raise InputError("bad_option", f"the test share must be from 0 to below 1, not {test_share}")
    if not pair_timeout > 0:
        raise InputError("bad_option", f"the time for a pair must be above 0, not {pair_timeout}")
    if imported and max_factors:
        raise InputError("bad_option", "--max-factors is about generated pairs, and does not go with --from")
    excluded = {identity for path in exclude for identity in read_fingerprints(path, on_remark, encoding)}
    maker = PairMaker(seed, test_share, pair_timeout)
    if solve:
        source = general_source(maker, solve, corpus)
    elif imported:
        source = file_source(maker, imported, on_remark, encoding)
    else:
        source = paper_source(maker, max_factors, pairs, len(excluded))
    recipe = source.recipe | {"seed": seed, "test_share": test_share, "excluded_files": [path.name for path in exclude]}
    return write_corpus(output, source._replace(recipe=recipe), excluded, pairs, mapper, on_progress)


def write_corpus(
    output: str | Path,
    source: Source,
    excluded: Container[str],
    pairs: int | None,
    mapper: Mapper,
    on_progress: Callable[[int, int | None], None],
) -> Manifest:
    """Up to `pairs` of the source's pairs, less those whose fingerprint is `excluded`."""
    dropped, first_fault = Counter[str](), ""
    with new_corpus(Location.of(output)) as folder:
        with (
            closing(Collection(folder / "collection")) as collection,
            closing(mapper(source.make, source.jobs)) as outcomes,
            (folder / REJECTED).open("w", encoding="utf-8") as rejected,
        ):
            for done, outcome in enumerate(outcomes, 1):
                if isinstance(outcome, Dropped):
                    dropped[outcome.reason] += 1
                    if outcome.line:
                        first_fault = first_fault or f"; line {outcome.line}: {outcome.detail}"
                        listed = {name: value for name, value in outcome._asdict().items() if value is not None}
                        print(json.dumps(listed), file=rejected)
                elif outcome.fingerprint in excluded:
                    dropped["excluded"] += 1
                elif not collection.add(outcome):
                    dropped["duplicate"] += 1
                on_progress(collection.size if pairs else done, pairs or source.size)
                if collection.size == pairs:
                    break
            if not collection.size:
                raise InputError("empty", f"no pair was kept ({describe(dropped)}){first_fault}")
            manifest = write_pairs(folder, collection, source.recipe, dict(dropped), dict(collection.overlap))
        (folder / "collection").unlink()
        if not first_fault:
            (folder / REJECTED).unlink()
    return manifest


def describe(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
