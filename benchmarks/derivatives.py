"""Counts the long derivatives that the models, the rules, and both together solve.

python -m benchmarks.derivatives --file derivatives.csv --half scoring
python -m benchmarks.derivatives --operators 16 30 --rows 500 --seed 0
"""

import argparse
import statistics
from collections.abc import Iterator
from contextlib import suppress
from itertools import count, islice
from pathlib import Path
from random import Random

import symint
from benchmarks.rows import HALVES, OWN_SOURCES, read_rows
from symint.core.expression.limits import MAX_CHARACTERS
from symint.core.syntax.printing import to_text
from symint.learning.corpus.derivatives import random_derivative
from symint.verification.verifier import require_defined

SYSTEMS = {"models": ["models", "fit"], "rules": ["rules"], "both": OWN_SOURCES, "default": None}


def generated(fewest: int, most: int, seed: int) -> Iterator[str]:
    """A corpus seeds its draws with other texts, so these are new to the models."""
    for number in count():
        random = Random(f"benchmark:{seed}:{number}")
        with suppress(symint.InputError):
            integrand, function = random_derivative(random, random.randint(fewest, most))
            require_defined(integrand)
            if "x" in function.symbols and len(text := to_text(integrand)) <= MAX_CHARACTERS:
                yield text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--file", type=Path)
    parser.add_argument("--half", choices=HALVES, default="development")
    parser.add_argument("--operators", type=int, nargs=2, default=(16, 30))
    parser.add_argument("--rows", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--timeout", type=float, default=5)
    parser.add_argument("--models")
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=["models", "rules", "default"])
    parser.add_argument("--misses", action="store_true", help="Prints each integrand that is not solved.")
    given = parser.parse_args()
    rows = (row["integrand"] for row in read_rows(given.file, given.half)) if given.file else None
    integrands = list(islice(rows or generated(*given.operators, given.seed), given.rows))
    missed: dict[str, set[int]] = {}
    for name in given.systems:
        options = {"using": SYSTEMS[name], "timeout": given.timeout, "models": given.models}
        results = [symint.integrate(each, "x", **options) for each in integrands]
        missed[name] = {index for index, result in enumerate(results) if result.status != "solved"}
        seconds = [result.seconds for result in results]
        times = f"median {1000 * statistics.median(seconds):.0f} ms, mean {1000 * statistics.fmean(seconds):.0f} ms"
        by_models = sum(result.source in ("models", "fit") for result in results)
        print(f"{name}: {len(results) - len(missed[name])} of {len(results)} solved, {by_models} by models; {times}")
        for index in sorted(missed[name]) if given.misses else ():
            print(f"  {index} {results[index].status}: {integrands[index]}", flush=True)
    for name in missed.keys() - {"rules"} if "rules" in missed else ():
        print(f"{name} solves {len(missed['rules'] - missed[name])} of the {len(missed['rules'])} that the rules miss")


if __name__ == "__main__":
    main()
