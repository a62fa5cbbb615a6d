"""The Risch algorithm on generated problems, beside FriCAS in the same run, and without the `sympy` source.

python -m benchmarks.risch [derivatives | radicals | impossible] [ROWS] [SEED]

Derivatives have an elementary answer. The impossible ones are those that FriCAS leaves unevaluated, of which half are
random expressions, and half are derivatives with one term left out. Seed 0 is for development.
"""

import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import count, islice
from random import Random
from statistics import mean, median

import symint
from benchmarks.rows import OWN_SOURCES
from symint.budget import OutOfTimeError
from symint.core.algebra.shapes import calls, radicals
from symint.core.expression import Expression, add, factors_of, multiply, terms_of
from symint.core.expression.limits import GIVES_UP
from symint.core.syntax.printing import to_text
from symint.learning.analysis.peers import open_peer
from symint.learning.analysis.peers.running import Peer
from symint.learning.corpus.expanded import EXP_LOG, RADICAL, expanded_pair, over_one_denominator, random_tree
from symint.verification.verifier import require_defined

MAX_CHARACTERS, SECONDS = 2_000, 5


def draw(kind: str, random: Random) -> Expression:
    if kind == "radicals":
        return expanded_pair(random, random.randint(4, 10), RADICAL)[0]
    if kind == "impossible" and random.random() < 0.5:
        return over_one_denominator(random_tree(random, random.randint(4, 16), EXP_LOG))
    integrand = expanded_pair(random, random.randint(8, 24), EXP_LOG)[0]
    if kind == "derivatives":
        return integrand
    *others, longest = sorted(factors_of(integrand), key=lambda each: len(terms_of(each)))
    return multiply(*others, add(*random.sample(terms := terms_of(longest), len(terms) - 1)))


def problems(kind: str, seed: int) -> Iterator[Expression]:
    for number in count():
        with suppress(*GIVES_UP):
            require_defined(integrand := draw(kind, Random(f"{kind}:{seed}:{number}")))
            is_of_its_kind = radicals(integrand) if kind == "radicals" else calls(integrand, "exp", "log")
            if is_of_its_kind and len(to_text(integrand)) <= MAX_CHARACTERS:
                yield integrand


def ask(fricas: Peer, integrand: Expression) -> tuple[str, float]:
    try:
        answers, seconds = fricas.integrate(integrand, SECONDS)
    except OutOfTimeError:
        return "timeout", SECONDS
    return "answered" if answers else "unevaluated", seconds


def main(kind: str = "derivatives", rows: str = "2000", seed: str = "1") -> None:
    symint.integrate("x*exp(x)/(1 + x)**2")  # loads the models
    outcomes, theirs, own, lengths = Counter[str](), list[float](), list[float](), list[int]()
    with closing(open_peer("fricas")) as fricas:
        asked = ((each, *ask(fricas, each)) for each in problems(kind, int(seed)))
        kept = (each for each in asked if kind != "impossible" or each[1] == "unevaluated")
        for integrand, outcome, seconds in islice(kept, int(rows)):
            text, started = to_text(integrand), time.perf_counter()
            (result,) = symint.integrate_many([text], "x", using=OWN_SOURCES)
            own.append(time.perf_counter() - started)
            theirs.append(seconds)
            lengths.append(len(text))
            outcomes.update([f"FriCAS {outcome}", result.status, f"elementary {result.elementary}"])
            if seed == "0" and (result.elementary is not (kind != "impossible") or own[-1] > 1):
                print(f"{result.status}, {result.elementary}, {own[-1]:.2f} s: {text}", flush=True)
    print(dict(sorted(outcomes.items())), f"characters: median {median(lengths):.0f}, mean {mean(lengths):.0f}")
    for name, times in (("symint", own), ("FriCAS", theirs)):
        print(f"{name}: median {1000 * median(times):.1f} ms, mean {1000 * mean(times):.1f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
