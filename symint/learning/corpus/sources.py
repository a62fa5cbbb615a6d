"""Where a corpus's pairs come from: the paper's function space, the general generators, or a researcher's file."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice, permutations
from pathlib import Path
from typing import Any, NamedTuple

from symint.core.expression import ONE, Expression, rename
from symint.core.expression.real_roots import with_principal_roots, with_real_roots
from symint.core.syntax.names import choose_variable, standard_names
from symint.core.syntax.parser import parse, parse_whole
from symint.core.syntax.vocabulary import Vocabulary
from symint.errors import InputError, Notice
from symint.jobs.spreadsheets.problems import Entry, Problems
from symint.jobs.spreadsheets.references import REFERENCE_NAMES, reference_of
from symint.jobs.spreadsheets.table import Row, Wanted, tidy_name, unreadable
from symint.learning.corpus.fingerprint import fingerprint
from symint.learning.corpus.general import REVIEW_ROUND, ROUNDS, WIDE_ROUND, GeneralMaker, Job, Solver, general_jobs
from symint.learning.corpus.generators import (
    MAX_FACTORS,
    PAPER_MAX_FACTORS,
    paper_function,
    paper_space_size,
    scattered,
)
from symint.learning.corpus.omissions import place_of_row
from symint.learning.corpus.pairs import PAIR_COLUMNS, Dropped, Pair, PairMaker
from symint.models.pointers import POINTER_VERSION
from symint.models.sketches import SKETCH_VERSION

SPARE = 1.01  # of the space over the pairs asked for, since a few functions share a derivative
REORDERED = 3  # An excluded integrand with up to this many parameters is excluded in each order of their names.
_RECIPES: dict[str, dict[str, Any]] = {
    "expanded": {"only": "expanded"},
    "wide": {"wide": True},
    "long": {"pointers": POINTER_VERSION},
}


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


def general_source(maker: PairMaker, solve: Solver, corpus: str) -> Source:
    """Returns the source of one of the corpora in `ROUNDS`. It never runs out."""
    recipe = {"generator": "general", "sketch": SKETCH_VERSION, **_RECIPES.get(corpus, {})}
    return Source(GeneralMaker(maker, solve), general_jobs(maker.seed, ROUNDS[corpus]), None, recipe)


def found_source(
    maker: PairMaker,
    solve: Solver,
    found: Sequence[tuple[str, str, str]],
    draws: int,
    lot: int,
    excluded: frozenset[str],
    points: bool,
) -> Source:
    """Pairs that a search found, among generated ones, without which a model would forget what it knew. Each `lot`
    has other generated pairs. Long derivatives are among them if a model `points`."""
    generated = islice(general_jobs(maker.seed, REVIEW_ROUND if points else WIDE_ROUND), draws)
    jobs = [Job("found", 0, each) for each in found]
    jobs += [job if job.method == "paper" else job._replace(number=job.number + lot * 10**9) for job in generated]
    recipe = {"generator": "general", "sketch": SKETCH_VERSION, "wide": True, "found": len(found), "seed": maker.seed}
    return Source(
        GeneralMaker(maker, solve, excluded), jobs, len(jobs), recipe | _RECIPES["long"] if points else recipe
    )


def file_source(maker: PairMaker, path: Path, on_remark: Callable[[str], None], encoding: str | None = None) -> Source:
    def entries() -> Iterator[Entry]:
        with _opened(path, encoding, PAIR_COLUMNS) as problems:
            if not any(tidy_name(column.heading) in REFERENCE_NAMES for column in problems.columns.values()):
                raise unreadable(f"{path} needs a column named 'antiderivative'")
            for remark in problems.remarks:
                on_remark(remark)
            yield from problems

    rows = entries()
    first = next(rows)  # Reading one row finds a missing file or column before any work is done.
    return Source(maker.from_row, chain([first], rows), None, {"imported_from": path.name})


def _opened(path: Path, encoding: str | None, bare: Sequence[str] = ()) -> Problems:
    """Opens one of a command's several files. The reader may advise an option that no such file can be given."""
    try:
        return Problems(path, Wanted(bare=bare, encoding=encoding, shares_encoding=True))
    except InputError as error:
        if not (option := re.search("--(?:column|sheet)", error.message)):
            raise
        advice = f"give {option[0]} to `symint import`, and use the table that it writes"
        raise InputError(error.code, f"{error.message}; {advice}") from None


def read_fingerprints(
    path: Path,
    on_remark: Callable[[str], None],
    encoding: str | None = None,
    identify: Callable[[Expression, str], str] = fingerprint,
) -> list[str]:
    """A row that cannot be read for certain is an error: skipping it would let a test problem into training."""
    identities, faults = list[str](), []
    with _opened(path, encoding) as problems:
        for entry in problems:
            try:
                identities += (identify(form, "x") for form in _forms_in_a_corpus(*_integrand_of(entry)))
            except InputError as error:
                faults.append((error.code, f"{place_of_row(str(path), entry.file, entry.line)}: {error}"))
    if faults:
        code, first = faults[0]
        count = f"{len(faults):,} of {problems.count:,} rows to be excluded cannot be read"
        raise InputError(code, f"{first}; {count}: mend them, or exclude the table that `symint import` writes")
    for remark in [*problems.remarks, f"{path}: all {problems.count:,} rows were read, and will be excluded"]:
        on_remark(remark)
    return identities


def _forms_in_a_corpus(integrand: Expression, variable: str) -> list[Expression]:
    """Returns the integrand with the corpus's names, with either kind of root and its parameters in any order."""
    names = standard_names(integrand.symbols, variable)
    parameters = [name for name in names if name != variable]
    standard = [names[name] for name in parameters]
    orders = permutations(standard) if len(standard) <= REORDERED else [tuple(standard)]
    roots = dict.fromkeys((integrand, with_principal_roots(integrand), with_real_roots(integrand, ONE)))
    renamings = [names | dict(zip(parameters, order, strict=True)) for order in orders]
    return list(dict.fromkeys(rename(form, renaming) for form in roots for renaming in renamings))


def _integrand_of(entry: Entry) -> tuple[Expression, str]:
    """Returns a row's integrand and variable."""
    if entry.fault:
        raise InputError("unreadable_file", entry.fault)
    declared, doubts = [entry.variable] if entry.variable else [], list[Notice]()
    whole = parse_whole(entry.integrand, declared, doubts, Vocabulary.of((), entry.functions))
    if merged := [doubt["message"] for doubt in doubts if doubt["code"] in ("long_name", "run_together")]:
        raise InputError("ambiguous", merged[0])
    if variable := entry.variable or whole.variable:
        return whole.integrand, variable
    # As in `evaluate` and `--from`, the answer `a*x` shows that the integrand `a` is a constant.
    with suppress(InputError):
        given = reference_of(Row(entry.line, entry.cells)).removeprefix("'")
        if "x" in whole.integrand.symbols or "x" in parse(given).symbols:
            return whole.integrand, "x"
    # As in the corpus, `n` alone is a constant and not the variable.
    return whole.integrand, choose_variable(whole.integrand.symbols - {"n"})
