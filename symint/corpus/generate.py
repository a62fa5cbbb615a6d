"""Makes a corpus from the paper's function space."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from symint.algebra.expression import Expression
from symint.algebra.names import choose_variable
from symint.algebra.parser import parse
from symint.corpus.fingerprint import fingerprint
from symint.corpus.generators import PAPER_MAX_FACTORS, paper_functions
from symint.corpus.pairs import make_pairs
from symint.corpus.storage import Manifest, write_corpus
from symint.errors import InputError, Notice
from symint.tables.reading import read_integrands


def generate_corpus(
    output: Path,
    *,
    exclude: Sequence[Path] = (),
    seed: int = 0,
    test_share: float = 0.2,
    max_factors: int = PAPER_MAX_FACTORS,
    track: Callable[[Sequence[Expression]], Iterable[Expression]] = iter,
) -> Manifest:
    """Leaves out each function whose integrand equals one in an `exclude` file. `track` can show progress."""
    if not 0 <= test_share < 1:
        raise InputError("bad_option", f"the test share must be from 0 to below 1, not {test_share}")
    excluded = {identity for path in exclude for identity in read_fingerprints(path)}
    dropped = Counter[str]()
    functions = track(list(paper_functions(max_factors)))
    pairs = make_pairs(functions, seed=seed, test_share=test_share, excluded=excluded, dropped=dropped)
    recipe = {
        "generator": "paper",
        "max_factors": max_factors,
        "seed": seed,
        "test_share": test_share,
        "excluded_files": [path.name for path in exclude],
    }
    return write_corpus(output, pairs, recipe, dropped)


def read_fingerprints(path: Path) -> list[str]:
    """A row that cannot be read for certain is an error: skipping it would let a test problem into training."""
    identities = []
    for line, text, variable in read_integrands(path):
        doubts: list[Notice] = []
        try:
            integrand = parse(text, [variable] if variable else [], doubts)
            if merged := [doubt["message"] for doubt in doubts if doubt["code"] == "long_name"]:
                raise InputError("ambiguous", merged[0])
            # As in the corpus, `n` alone is a constant and not the variable.
            identities.append(fingerprint(integrand, variable or choose_variable(integrand.symbols - {"n"})))
        except InputError as error:
            expected = "expected a column named 'integrand', or one integrand a line"
            raise InputError(error.code, f"{path}, line {line}: {error}; {expected}") from None
    if not identities:
        raise InputError("empty", f"{path} holds no integrands")
    return identities
