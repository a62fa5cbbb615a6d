"""Where a corpus's pairs come from: the paper's function space, the general generators, or a researcher's file."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from symint.core.expression import Expression
from symint.core.syntax.names import choose_variable
from symint.core.syntax.parser import parse_integral
from symint.errors import InputError, Notice
from symint.jobs.spreadsheets.reading import read_rows
from symint.learning.corpus.fingerprint import fingerprint
from symint.learning.corpus.general import ROUND, WIDE_ROUND, GeneralMaker, Job, Solver, general_jobs
from symint.learning.corpus.generators import (
    MAX_FACTORS,
    PAPER_MAX_FACTORS,
    paper_function,
    paper_space_size,
    scattered,
)
from symint.learning.corpus.pairs import PAIR_COLUMNS, Dropped, Pair, PairMaker
from symint.models.sketches import SKETCH_VERSION

SPARE = 1.01  # of the space over the pairs asked for, since a few functions share a derivative


class Source(NamedTuple):
    """`make` turns each job into a pair. Both can be sent to a worker."""

    make: Callable[[Any], Pair | Dropped]
    jobs: Iterable[Any]
    size: int | None  # the jobs, if known
    recipe: dict[str, Any]


def paper_source(maker: PairMaker, max_factors: int | None, pairs: int | None, excluded: int = 0) -> Source:
    """The whole space in order, or for a number of `pairs` a seeded sample, from a space as wide as that needs."""
    if max_factors is None:
        needed = ((pairs or 0) + excluded) * SPARE if pairs else 0
        wide_enough = (count for count in range(PAPER_MAX_FACTORS, MAX_FACTORS) if paper_space_size(count) >= needed)
        max_factors = next(wide_enough, MAX_FACTORS)
    size = paper_space_size(max_factors)
    if pairs and pairs > size:
        message = f"products of up to {max_factors} factors give at most {size:,} pairs, not {pairs:,}"
        raise InputError("bad_option", message)
    jobs = scattered(size, maker.seed) if pairs else range(size)
    return Source(
        partial(maker.from_function, paper_function), jobs, size, {"generator": "paper", "max_factors": max_factors}
    )


def general_source(maker: PairMaker, solve: Solver, expanded: bool, wide: bool = False) -> Source:
    """It never runs out."""
    methods, more = (
        (["expanded"], {"only": "expanded"}) if expanded else (WIDE_ROUND, {"wide": True}) if wide else (ROUND, {})
    )
    recipe = {"generator": "general", "sketch": SKETCH_VERSION, **more}
    return Source(GeneralMaker(maker, solve), general_jobs(maker.seed, methods), None, recipe)


def found_source(
    maker: PairMaker,
    solve: Solver,
    found: Sequence[tuple[str, str, str]],
    draws: int,
    lot: int,
    excluded: frozenset[str],
) -> Source:
    """Pairs that a search found, among generated ones, without which a model would forget what it knew. Each `lot`
    has other generated pairs."""
    generated = islice(general_jobs(maker.seed, WIDE_ROUND), draws)
    jobs = [Job("found", 0, each) for each in found]
    jobs += [job if job.method == "paper" else job._replace(number=job.number + lot * 10**9) for job in generated]
    recipe = {"generator": "general", "sketch": SKETCH_VERSION, "wide": True, "found": len(found), "seed": maker.seed}
    return Source(GeneralMaker(maker, solve, excluded), jobs, len(jobs), recipe)


def file_source(maker: PairMaker, path: Path) -> Source:
    rows = read_rows(path, PAIR_COLUMNS)
    if (first := next(rows, None)) is None:  # reading one row also finds a missing file or column, before any work
        raise InputError("empty", f"{path} holds no pairs")
    return Source(maker.from_row, chain([first], rows), None, {"imported_from": path.name})


def read_fingerprints(path: Path, identify: Callable[[Expression, str], str] = fingerprint) -> list[str]:
    """A row that cannot be read for certain is an error: skipping it would let a test problem into training."""
    identities = []
    for row in read_rows(path, ["integrand"]):
        variable, doubts = row.text("variable"), list[Notice]()
        try:
            if row.fault:
                raise InputError("unreadable_file", row.fault)
            integrand, named = parse_integral(row.text("integrand"), [variable] if variable else [], doubts)
            if merged := [doubt["message"] for doubt in doubts if doubt["code"] in ("long_name", "run_together")]:
                raise InputError("ambiguous", merged[0])
            # As in the corpus, `n` alone is a constant and not the variable.
            identities.append(identify(integrand, variable or named or choose_variable(integrand.symbols - {"n"})))
        except InputError as error:
            expected = "expected a column named 'integrand', or one integrand a line"
            raise InputError(error.code, f"{path}, line {row.line}: {error}; {expected}") from None
    if not identities:
        raise InputError("empty", f"{path} holds no integrands")
    return identities
